use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

/// Returns what the vault holds.
pub fn open(kit: &mut Kit, client: Client) -> (Vec<(u8, ItemKind)>, Zen) {
    kit.say(client, "/move Lorencia 147 111");
    let [_, ServerMessage::WindowItems(items), ServerMessage::VaultZen { vault, .. }, _] =
        &kit.talk_to(client, MonsterKind(240))[..]
    else {
        panic!("no vault")
    };
    (items.iter().map(|(slot, item)| (slot.0, item.kind)).collect(), *vault)
}

pub fn moves(kit: &mut Kit, client: Client, from: (Storage, u8), to: (Storage, u8)) -> bool {
    let request = ClientMessage::MoveItem { from: (from.0, Slot(from.1)), to: (to.0, Slot(to.1)) };
    matches!(kit.request(client, request)[0], ServerMessage::ItemMoved { .. })
}

#[test]
fn an_accounts_characters_share_a_vault_that_outlives_them() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let stranger = kit.join("Stranger");
    let axe = ItemKind::new(1, 0);
    kit.say(ann, "/setmoney 700");
    open(&mut kit, ann);
    assert!(
        !moves(&mut kit, ann, (Storage::INVENTORY, 0), (Storage::VAULT, 104)),
        "it would cross the bottom edge"
    );
    assert!(!moves(&mut kit, ann, (Storage::INVENTORY, 12), (Storage::VAULT, 0)), "the ring is bound");
    assert!(moves(&mut kit, ann, (Storage::INVENTORY, 0), (Storage::VAULT, 103)));
    assert_eq!(
        kit.request(ann, ClientMessage::Deposit(Zen(500))),
        [ServerMessage::VaultZen { vault: Zen(500), purse: Zen(200) }]
    );

    let twin = Client { name: Name::new("Twin").unwrap(), ..ann };
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::CreateCharacter { name: twin.name, class: ClassId(0) });
    kit.send(ann, ClientMessage::DeleteCharacter { name: ann.name, code: Password::new("Ann").unwrap() });
    assert_eq!(open(&mut kit, stranger), (vec![], Zen(0)));
    kit.crash();
    let twin = Client { connection: kit.connect("Ann").connection, ..twin };
    kit.log_in(Client { name: ann.name, ..twin });
    kit.send(twin, ClientMessage::SelectCharacter(twin.name));
    assert!(!moves(&mut kit, twin, (Storage::VAULT, 103), (Storage::INVENTORY, 20)), "the vault is not open");
    assert_eq!(open(&mut kit, twin), (vec![(103, axe)], Zen(500)));
    assert!(moves(&mut kit, twin, (Storage::VAULT, 103), (Storage::INVENTORY, 20)));
    kit.wait_seconds(2);
    assert_eq!(
        (kit.store.count(axe), kit.store.vaults.values().flat_map(|vault| &vault.items).count()),
        (2, 0),
        "one is the stranger's"
    );
}

#[test]
fn zen_moves_only_if_both_sides_can_take_it() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 1000");
    assert_told(&kit.request(ann, ClientMessage::Deposit(Zen(1000))), "cannot do that right now");
    open(&mut kit, ann);
    kit.send(ann, ClientMessage::Deposit(Zen(1000)));
    let purse = Zen(Zen::MAX.0 - 10);
    kit.say(ann, &format!("/setmoney {}", purse.0));
    for (request, reason) in [
        (ClientMessage::Withdraw(Zen(100)), "cannot carry that much"),
        (ClientMessage::Withdraw(Zen(u32::MAX)), "does not hold that much"),
        (ClientMessage::Deposit(purse), "cannot hold that much"),
        (ClientMessage::Deposit(Zen(u32::MAX)), "You need 4,294,967,295 Zen"),
    ] {
        let replies = kit.request(ann, request);
        assert_told(&replies, reason);
        assert_eq!(replies.last(), Some(&ServerMessage::VaultZen { vault: Zen(1000), purse }));
    }
}

#[test]
fn taking_an_item_out_costs_what_the_client_shows() {
    // The figures are worked out from the formula in MuMain's vault window.
    for (level, has_pin, fee) in
        [(1, false, 1), (55, false, 120), (55, true, 230), (399, false, 6300), (400, true, 7200)]
    {
        let mut kit = kit();
        let ann = kit.join("Ann");
        kit.say(ann, &format!("/setlevel {level}"));
        kit.say(ann, "/setmoney 10000");
        open(&mut kit, ann);
        if has_pin {
            kit.send(
                ann,
                ClientMessage::SetVaultPin { pin: Pin(1), password: Password::new("Ann").unwrap() },
            );
        }
        assert!(moves(&mut kit, ann, (Storage::INVENTORY, 0), (Storage::VAULT, 0)));
        assert!(moves(&mut kit, ann, (Storage::VAULT, 0), (Storage::VAULT, 4)));
        assert!(!moves(&mut kit, ann, (Storage::VAULT, 4), (Storage::INVENTORY, 12)), "a ring lies there");
        assert_eq!(kit.player(ann).character().zen, Zen(10000));
        assert!(moves(&mut kit, ann, (Storage::VAULT, 4), (Storage::INVENTORY, 20)));
        assert_eq!(kit.player(ann).character().zen, Zen(10000 - fee), "level {level}");
    }
}

#[test]
fn the_vault_pays_what_the_purse_lacks_and_its_zen_comes_out_for_free() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 100");
    kit.say(ann, "/setmoney 700");
    open(&mut kit, ann);
    kit.send(ann, ClientMessage::Deposit(Zen(600)));
    let take =
        ClientMessage::MoveItem { from: (Storage::VAULT, Slot(0)), to: (Storage::INVENTORY, Slot(20)) };
    assert!(moves(&mut kit, ann, (Storage::INVENTORY, 0), (Storage::VAULT, 0)));
    assert!(
        kit.request(ann, take.clone()).contains(&ServerMessage::VaultZen { vault: Zen(300), purse: Zen(0) })
    );
    assert!(moves(&mut kit, ann, (Storage::INVENTORY, 20), (Storage::VAULT, 0)));
    assert_told(&kit.request(ann, take), "costs 400 Zen");
    assert_eq!(
        kit.request(ann, ClientMessage::Withdraw(Zen(300))),
        [ServerMessage::VaultZen { vault: Zen(0), purse: Zen(300) }]
    );
    kit.wait_seconds(2);
    let fees = kit.store.payments.iter().filter(|payment| payment.reason == "fees");
    assert_eq!(fees.map(|payment| payment.amount).sum::<u64>(), 400);

    kit.reload(edited(&[("seed-data/vault.toml", "charged = true", "charged = false")]).load().unwrap());
    assert!(moves(&mut kit, ann, (Storage::VAULT, 0), (Storage::INVENTORY, 20)));
    assert_eq!(kit.player(ann).character().zen, Zen(300));
}
