//! Extensions and the vault's PIN, from the API and the console to a client.

use devias::world::protocol::*;

use super::*;

/// Sends a request about the PIN, and returns the state of the lock that answers it.
async fn ask_lock(bot: &mut Bot, request: ClientMessage) -> u8 {
    bot.send(request).await.unwrap();
    // Bots do not decode this reply.
    let lock = |message: &ServerMessage| match message {
        ServerMessage::Other(packet) if packet[2] == 0x83 => Some(packet[3]),
        _ => None,
    };
    bot.expect("the lock", lock).await.unwrap()
}

async fn open_vault(bot: &mut Bot) -> u8 {
    bot.say("/move Lorencia 147 111").await.unwrap();
    bot.catch_up().await.unwrap();
    bot.wait_for("the vault's keeper", |sight| {
        sight.monsters.values().any(|(kind, _)| *kind == MonsterKind(240))
    })
    .await
    .unwrap();
    let (&keeper, _) = bot.sight.monsters.iter().find(|(_, (kind, _))| *kind == MonsterKind(240)).unwrap();
    ask_lock(bot, ClientMessage::Talk(keeper)).await
}

#[tokio::test]
async fn admins_grant_extensions_and_clear_a_pin_that_outlives_a_crash() {
    let home = home_with_admin();
    home.add_game_master("Ann");
    let token = new_token(&home, &["shop"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &token);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    assert_eq!(api.send("PUT /characters/ann/bag", json!({ "extensions": 3 })).0, 204);
    assert_refused(api.send("PUT /characters/ann/bag", json!({ "extensions": 5 })), 400, "0 to 4");
    let is_sheet = |message: &ServerMessage| matches!(message, ServerMessage::EnteredWorld(_)).then_some(());
    ann.expect("the larger bag", is_sheet).await.unwrap();
    assert_eq!(api.send("PUT /accounts/ann/vault", json!({ "pages": 2 })).0, 204);
    assert_eq!(api.get("/accounts/ann")["vault_pages"], 2);
    assert_eq!(open_vault(&mut ann).await, 0);
    let set = ClientMessage::SetVaultPin { pin: Pin(4821), password: Password::new(PASSWORD).unwrap() };
    assert_eq!(ask_lock(&mut ann, set).await, 12);
    drop(server);

    let server = home.serve(&[]);
    let api = Client::new(&server, &token);
    assert_eq!(api.get("/characters/ann")["bag_extensions"], 3);
    assert_eq!(api.get("/accounts/ann")["vault_has_pin"], true);
    assert_refused(api.send("DELETE /accounts/ann/vault-pin", Value::Null), 403, "in the console");
    let mut ann = Bot::enter(server.connect, Dialect::Extended, "Ann", PASSWORD, 1.0).await.unwrap();
    assert_eq!(open_vault(&mut ann).await, 1);
    for pin in [0, 1, 2, 3, 4, 4821] {
        assert_eq!(ask_lock(&mut ann, ClientMessage::UnlockVault(Pin(pin))).await, 10);
    }

    let mut admin = admin(&server);
    for path in ["/accounts/ann/bag", "/accounts/ann/vault", "/accounts/ann/vault-pin"] {
        assert_eq!(crate::site::Surfer::at(server.console(), "/sign-in").post(path, &[]).0, 401, "{path}");
        assert_eq!(admin.post(path, &[("form", "forged")]).0, 403, "{path}");
    }
    admin.post("/accounts/ann/bag", &[("character", "Ann"), ("extensions", "1"), ("key", "1")]);
    admin.post("/accounts/ann/vault", &[("pages", "1"), ("key", "1")]);
    assert!(admin.get("/accounts/ann").1.contains("Ann has 1."));
    admin.post("/accounts/ann/vault-pin", &[]);
    assert!(admin.get("/log").1.contains("Cleared the vault PIN of ann."));
    assert_eq!(ask_lock(&mut ann, ClientMessage::UnlockVault(Pin(0))).await, 12);
    let account = api.get("/accounts/ann");
    assert_eq!((&account["vault_pages"], &account["vault_has_pin"]), (&json!(1), &json!(false)));
}
