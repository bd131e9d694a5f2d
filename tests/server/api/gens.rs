//! The Gens and the side quests, between a client, the API, the console and the site.

use devias::world::protocol::*;

use super::*;
use crate::browser::Driver;

/// Waits for a packet that bots do not decode and that starts like this.
async fn expect_packet(bot: &mut Bot, start: &[u8]) {
    let fits = |message: &ServerMessage| {
        matches!(message, ServerMessage::Other(packet) if packet.starts_with(start)).then_some(())
    };
    bot.expect("the packet", fits).await.unwrap()
}

async fn click_npc(bot: &mut Bot, place: &str, kind: MonsterKind) {
    bot.say(&format!("/move {place}")).await.unwrap();
    bot.catch_up().await.unwrap();
    bot.wait_for("the NPC", |sight| sight.monsters.values().any(|(seen, _)| *seen == kind)).await.unwrap();
    let (&npc, _) = bot.sight.monsters.iter().find(|(_, (seen, _))| *seen == kind).unwrap();
    bot.send(ClientMessage::Talk(npc)).await.unwrap();
}

#[tokio::test]
async fn a_member_and_its_quest_reach_the_api_the_console_and_the_ranking() {
    let home = home_with_admin();
    home.add_game_master("Ann");
    let token = new_token(&home, &["shop"]);
    let server = home.serve(&[]);
    let api = Client::new(&server, &token);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    click_npc(&mut ann, "Noria 168 118", MonsterKind(257)).await;
    let offer = QuestStep { group: 18, number: 0 };
    ann.send(ClientMessage::SideQuest(SideQuestRequest::Answer { offer, accepts: true })).await.unwrap();
    expect_packet(&mut ann, &[0xC2, 0x01, 0x10, 0xF6, 0x0C]).await;
    ann.say("/setlevel 50").await.unwrap();
    click_npc(&mut ann, "Noria 186 125", MonsterKind(544)).await;
    ann.send(ClientMessage::Gens(GensRequest::JoinOrAskForReward)).await.unwrap();
    expect_packet(&mut ann, &[0xC1, 0x06, 0xF8, 0x02, 0, 2]).await;
    let shown = api.get("/characters/ann");
    assert_eq!(shown["gens"], json!({ "family": "Vanert", "contribution": 10 }));
    let kills = json!([{ "monster": "Spider", "done": 0, "wanted": 10 }]);
    assert_eq!(
        shown["quests"],
        json!([{ "group": 18, "number": 1, "name": "Spider Hunt!", "kills": kills }])
    );

    let put = |family, contribution| {
        api.send("PUT /characters/ann/gens", json!({ "family": family, "contribution": contribution }))
    };
    assert_refused(put("Vanert", 0), 400, "1 to 1000000000");
    assert_refused(put("Elves", 5), 422, "Duprian or Vanert");
    assert_eq!(api.send("DELETE /characters/ann/gens", Value::Null).0, 204);
    assert_eq!(api.get("/characters/ann")["gens"], Value::Null);
    assert_eq!(put("duprian", 600).0, 204);
    expect_packet(&mut ann, &[0xC1, 0x18, 0xF8, 0x07, 1]).await;

    let mut admin = admin(&server);
    assert_eq!(admin.post("/accounts/ann/gens", &[("form", "forged")]).0, 403);
    admin.post("/accounts/ann/role", &[("role", "player"), ("key", "1")]);
    let form = [("character", "Ann"), ("family", "Duprian"), ("contribution", "12000"), ("key", "2")];
    admin.post("/accounts/ann/gens", &form);
    let page = admin.get("/accounts/ann").1;
    assert!(page.contains("Ann is in Gens Duprian with 12000") && page.contains("Spider 0 of 10"), "{page}");
    // The census gives her the first place, and with it the first rank.
    expect_packet(&mut ann, &[0xC1, 0x18, 0xF8, 0x07, 1, 0, 0, 0, 1, 0, 0, 0, 1]).await;
    let rankings: Value =
        serde_json::from_str(&crate::site::Surfer::new(&server).get("/api/rankings").1).unwrap();
    let places = |id: &str| {
        rankings["rankings"].as_array().unwrap().iter().find(|list| list["id"] == id).unwrap()["places"]
            .clone()
    };
    assert_eq!(places("gens_vanert"), json!([]));
    let first = &places("gens_duprian")[0];
    assert_eq!(json!([first["name"], first["rank"], first["score"]]), json!(["Ann", "Grand Duke", 12000]));

    let Some(driver) = Driver::start() else { return };
    let mut tab = driver.open(&server).await;
    tab.go("/rankings").await;
    tab.shows(&["Grand Duke"]).await;
    tab.inspect("gens-rankings").await;
    tab = tab.at(server.console());
    tab.go("/sign-in").await;
    tab.fill("input[name=account]", "boss").await;
    tab.fill("input[name=password]", PASSWORD).await;
    tab.run("document.querySelector('input[name=password]').form.submit()").await;
    tab.shows(&["Sign out", "Menu"]).await;
    tab.go("/accounts/ann").await;
    tab.run("document.querySelector('[action$=gens]').scrollIntoView()").await;
    tab.inspect("console-gens").await;
}
