//! What a channel does so that an admin can correct an account.

use devias_world::AccountId;
use devias_world::host::News;
use devias_world::protocol::*;

use crate::*;

const ANN: AccountId = AccountId(1);

#[test]
fn a_recalled_account_leaves_its_trade_and_is_released_once_it_is_saved() {
    let mut kit = kit();
    let [ann, bob] = trade::traders(&mut kit, 6);
    let character = kit.player(ann).character().id;
    let items = kit.player(ann).belongings().all().len();
    let second = kit.connect("Ann");
    kit.pause_store(true);
    for _ in 0..2 {
        kit.hear(News { recalled: vec![ANN], ..News::default() });
    }
    assert!(kit.store.held.contains(&ANN));
    kit.pause_store(false);
    assert!(!kit.store.held.contains(&ANN));

    let told = kit.received(ann);
    assert_eq!(devias_world::testkit::notices(&told).matches("An admin is correcting").count(), 1);
    assert!(told.contains(&ServerMessage::LoggedOut(Logout::ToServerList)));
    assert!(kit.received(bob).contains(&ServerMessage::Trade(Trade::Ended(TradeResult::Cancelled))));
    let stored = &kit.store.characters[&character].items;
    assert_eq!(stored.iter().filter(|placed| placed.storage == Storage::INVENTORY).count(), items);
    assert_eq!(kit.log_in(second), Some(LoginResult::Accepted));
}

#[test]
fn a_login_cannot_keep_a_recalled_account_on_the_channel() {
    let mut kit = kit();
    kit.join("Ann");
    let second = kit.connect("Ann");
    kit.pause_store(true);
    // The password's verdict then comes before the answer to the account's last checkpoint.
    assert_eq!(kit.log_in(second), None);
    kit.hear(News { recalled: vec![ANN], ..News::default() });
    kit.pause_store(false);
    assert!(kit.received(second).contains(&ServerMessage::Login(LoginResult::AlreadyConnected)));
    assert!(kit.store.held.is_empty());
}

#[test]
fn a_deleted_character_is_kept_as_it_was_at_its_end_and_not_as_it_was_last_saved() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.pause_store(true);
    kit.say(ann, "/setmoney 5");
    kit.wait_seconds(3);
    // That checkpoint is stuck, so all that follows goes into the next one together with the deletion.
    kit.say(ann, "/setmoney 77");
    kit.say(ann, "/item Jewel of Bless");
    let items = kit.player(ann).belongings().all().to_vec();
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::DeleteCharacter { name: ann.name, code: Password::new("Ann").unwrap() });
    kit.pause_store(false);
    let [kept] = &kit.store.deleted_characters[..] else { panic!("one character is kept") };
    assert!(items.iter().any(|placed| placed.item.state.kind == BLESS));
    assert_eq!((kept.record.character.zen, &kept.record.items), (Zen(77), &items));
}
