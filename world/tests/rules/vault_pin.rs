use devias_world::protocol::ClientMessage::{RemoveVaultPin, SetVaultPin, UnlockVault, Withdraw};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::vault::{moves, open};
use crate::*;

const PIN: Pin = Pin(731);

fn password(text: &str) -> Password {
    Password::new(text).unwrap()
}

fn locks(messages: &[ServerMessage]) -> Vec<VaultLock> {
    let lock = |message: &ServerMessage| match message {
        ServerMessage::VaultLock(lock) => Some(*lock),
        _ => None,
    };
    messages.iter().filter_map(lock).collect()
}

fn log_in_again(kit: &mut Kit, ann: Client) -> Client {
    kit.disconnect(ann);
    let ann = kit.return_as(ann);
    open(kit, ann);
    ann
}

/// Returns Ann at her locked vault, which holds an axe and 500 Zen.
fn at_locked_vault(kit: &mut Kit) -> Client {
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 1000");
    open(kit, ann);
    assert!(moves(kit, ann, (Storage::INVENTORY, 0), (Storage::VAULT, 0)));
    kit.send(ann, ClientMessage::Deposit(Zen(500)));
    assert_eq!(
        locks(&kit.request(ann, SetVaultPin { pin: PIN, password: password("Ann") })),
        [VaultLock::Open]
    );
    log_in_again(kit, ann)
}

#[test]
fn a_locked_vault_takes_things_in_and_lets_nothing_out() {
    let mut kit = kit();
    let ann = at_locked_vault(&mut kit);
    assert_eq!(locks(&kit.talk_to(ann, MonsterKind(240))), [VaultLock::Locked]);
    for to in
        [(Storage::INVENTORY, 20), (Storage::INVENTORY, 0), (Storage::TRADE, 0), (Storage::CHAOS_MACHINE, 0)]
    {
        assert!(!moves(&mut kit, ann, (Storage::VAULT, 0), to), "{to:?}");
    }
    assert_told(&kit.request(ann, Withdraw(Zen(1))), "locked");
    kit.send(ann, ClientMessage::Deposit(Zen(100)));
    assert!(moves(&mut kit, ann, (Storage::VAULT, 0), (Storage::VAULT, 1)));
    assert_eq!(locks(&kit.request(ann, UnlockVault(Pin(732)))), [VaultLock::WrongPin]);
    let other = SetVaultPin { pin: Pin(1), password: password("Ann") };
    assert_eq!(locks(&kit.request(ann, other)), [VaultLock::HasPinAlready]);
    assert_eq!(open(&mut kit, ann), (vec![(1, ItemKind::new(1, 0))], Zen(600)));

    assert_eq!(locks(&kit.request(ann, UnlockVault(PIN))), [VaultLock::Open]);
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::SelectCharacter(ann.name));
    assert_eq!(locks(&kit.talk_to(ann, MonsterKind(240))), [VaultLock::Open], "it is the same login");
    assert!(moves(&mut kit, ann, (Storage::VAULT, 1), (Storage::INVENTORY, 20)));
}

#[test]
fn a_new_login_locks_a_vault_that_the_channel_has_kept_open() {
    let mut kit = kit();
    let ann = at_locked_vault(&mut kit);
    kit.send(ann, UnlockVault(PIN));
    // A client that has been silent for so long is replaced, without the account leaving the channel.
    kit.wait_seconds(31);
    let second = kit.return_as(ann);
    assert_eq!(locks(&kit.talk_to(second, MonsterKind(240))), [VaultLock::Locked]);
}

#[test]
fn wrong_pins_are_slowed_across_logins_and_crashes() {
    let mut kit = kit();
    let mut ann = at_locked_vault(&mut kit);
    for guess in 0..5 {
        assert_eq!(
            kit.request(ann, UnlockVault(Pin(guess))),
            [ServerMessage::VaultLock(VaultLock::WrongPin)]
        );
        ann = log_in_again(&mut kit, ann);
    }
    kit.crash();
    let ann = kit.return_as(ann);
    open(&mut kit, ann);
    assert_told(&kit.request(ann, UnlockVault(PIN)), "Too many wrong PINs");
    for (pin, answer) in [(Pin(5), VaultLock::WrongPin), (PIN, VaultLock::Open)] {
        assert_told(&kit.request(ann, Withdraw(Zen(1))), "locked");
        assert_told(&kit.request(ann, UnlockVault(pin)), "Too many wrong PINs");
        for _ in 0..15 {
            kit.wait_seconds(60);
            kit.send(ann, ClientMessage::Ping);
        }
        assert_eq!(locks(&kit.request(ann, UnlockVault(pin))), [answer]);
    }
}

#[test]
fn only_the_password_sets_and_removes_a_pin() {
    let mut kit = kit();
    let ann = at_locked_vault(&mut kit);
    assert_eq!(locks(&kit.request(ann, RemoveVaultPin(password("ann")))), [VaultLock::WrongPassword]);
    assert_told(&kit.request(ann, Withdraw(Zen(1))), "locked");
    assert_eq!(locks(&kit.request(ann, RemoveVaultPin(password("Ann")))), [VaultLock::NoPin]);
    assert!(moves(&mut kit, ann, (Storage::VAULT, 0), (Storage::INVENTORY, 20)));
    assert_told(
        &kit.request(ann, SetVaultPin { pin: Pin(10_000), password: password("Ann") }),
        "four digits",
    );
    for guess in 2..=5 {
        let replies = kit.request(ann, SetVaultPin { pin: PIN, password: password("guess") });
        assert_eq!(locks(&replies), [VaultLock::WrongPassword]);
        assert_eq!(replies.contains(&ServerMessage::LoggedOut(Logout::ToServerList)), guess == 5);
    }
    assert!(kit.store.vault_pins.is_empty());
}

#[test]
fn any_digits_open_a_vault_whose_pin_an_admin_has_cleared() {
    let mut kit = kit();
    let ann = at_locked_vault(&mut kit);
    kit.store.vault_pins.clear();
    assert_eq!(locks(&kit.request(ann, UnlockVault(Pin(0)))), [VaultLock::Open, VaultLock::NoPin]);
    assert!(moves(&mut kit, ann, (Storage::VAULT, 0), (Storage::INVENTORY, 20)));
}

#[test]
fn an_item_that_has_grown_is_moved_only_once_its_vault_is_unlocked() {
    let mut kit = kit();
    let ann = at_locked_vault(&mut kit);
    let backpack = ItemKind::new(14, 162);
    kit.say(ann, "/item Magic Backpack");
    let slot = kit.slots_of(ann, backpack)[0].0;
    assert!(moves(&mut kit, ann, (Storage::INVENTORY, slot), (Storage::VAULT, 7)));
    kit.reload(
        edited(&[("seed-data/items.csv", "Magic Backpack,1,1", "Magic Backpack,2,1")]).load().unwrap(),
    );
    assert_eq!(open(&mut kit, ann).0[1], (7, backpack));
    kit.send(ann, UnlockVault(PIN));
    assert_eq!(open(&mut kit, ann).0[1], (1, backpack));
}
