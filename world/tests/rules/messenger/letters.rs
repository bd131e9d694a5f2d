use std::sync::Arc;

use devias_world::{Plugin, PluginError, Registry, Text};

use super::*;

const FEE: u32 = 1000;
const WINDOW: u32 = 77;

fn letter(to: &str, text: &str) -> MessengerRequest {
    let pose = Pose { rotation: 5, animation: 6 };
    let title = PrivateText::title("Hello");
    SendLetter(Box::new(Draft { window: WINDOW, to: name(to), title, text: PrivateText::letter(text), pose }))
}

fn result(result: LetterResult) -> Messenger {
    Messenger::LetterResult { window: WINDOW, result }
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn rows(changes: Vec<Messenger>) -> Vec<(u16, LetterState)> {
    let row =
        |change| if let Messenger::LetterListed(row) = change { Some((row.number, row.state)) } else { None };
    changes.into_iter().filter_map(row).collect()
}

#[test]
fn a_letter_is_paid_for_read_and_deleted_and_keeps_its_number() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    let sent =
        [ServerMessage::Messenger(result(LetterResult::Sent)), ServerMessage::ZenTotal(Zen(PURSE - FEE))];
    assert_eq!(request(&mut kit, ann, letter("bob", "first")), sent);
    let [Messenger::LetterListed(row)] = &shown(&mut kit, bob)[..] else { panic!() };
    assert_eq!(
        (row.number, row.sender, row.title.as_str(), row.state),
        (1, ann.name, "Hello", LetterState::New)
    );
    assert_eq!(row.date, "2027-01-04 20:00:02");

    ask(&mut kit, ann, letter("Bob", "second"));
    ask(&mut kit, ann, letter("Bob", "third"));
    assert_eq!(ask(&mut kit, bob, DeleteLetter(1)), [Messenger::LetterDeleted(1)]);
    assert_eq!(ask(&mut kit, bob, DeleteLetter(1)), [Messenger::LetterNotDeleted(1)]);
    assert_told(&request(&mut kit, bob, ReadLetter(1)), "That letter is gone.");
    assert_told(&request(&mut kit, ann, ReadLetter(2)), "That letter is gone.");
    let [Messenger::LetterOpened { number: 2, portrait, text }] = &ask(&mut kit, bob, ReadLetter(2))[..]
    else {
        panic!()
    };
    assert_eq!(
        (text.as_str(), portrait.pose.animation, portrait.appearance.class),
        ("second", 6, ClassId(4))
    );

    kit.crash();
    let bob = kit.return_as(bob);
    assert_eq!(rows(shown(&mut kit, bob)), [(2, LetterState::Read), (3, LetterState::Unread)]);
}

#[test]
fn a_whole_mailbox_is_deleted_at_once() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    for _ in 0..50 {
        kit.act(|world| world.send_letter(name("Santa"), ann.name, "A gift", "Ho ho"));
    }
    assert_eq!(rows(shown(&mut kit, ann)).len(), 50);
    // A client sends one request for each checked letter, and all arrive before the store has answered any.
    kit.pause_store(true);
    for number in (1..=50).chain([1]) {
        assert_eq!(request(&mut kit, ann, DeleteLetter(number)), []);
    }
    kit.pause_store(false);
    assert_eq!(shown(&mut kit, ann), Vec::from_iter((1..=50).map(Messenger::LetterDeleted)));
}

#[test]
fn a_refused_letter_costs_nothing() {
    let mut kit = kit();
    let [ann, _] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    assert_eq!(ask(&mut kit, ann, letter("ANN", "text")), [result(LetterResult::Oneself)]);
    assert_eq!(ask(&mut kit, ann, letter("Nobody", "text")), [result(LetterResult::NoSuchName)]);
    assert_eq!(zen(&kit, ann), PURSE);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(zen(&kit, ann), PURSE);

    kit.say(ann, "/setmoney 999");
    assert_eq!(ask(&mut kit, ann, letter("Bob", "text")), [result(LetterResult::NotEnoughZen)]);
    assert!(kit.store.messengers.letters.is_empty() && zen(&kit, ann) == 999);
}

#[test]
fn strangers_cannot_fill_a_mailbox_and_nobody_can_overfill_it() {
    let edits =
        [("mailbox = 50", "mailbox = 5"), ("friends = 10", "friends = 2"), ("stranger = 10", "stranger = 2")];
    let mut kit =
        Kit::new(edited(&edits.map(|(from, to)| ("seed-data/messenger.toml", from, to))).load().unwrap());
    let [ann, bob, cid, dan] = ["Ann", "Bob", "Cid", "Dan"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, ann, dan);
    for (writer, fitting) in [(bob, 2), (cid, 1), (dan, 2)] {
        for _ in 0..fitting {
            assert_eq!(ask(&mut kit, writer, letter("Ann", "text")), [result(LetterResult::Sent)]);
        }
        assert_eq!(ask(&mut kit, writer, letter("Ann", "text")), [result(LetterResult::MailboxFull)]);
        assert_eq!(zen(&kit, writer), PURSE - fitting * FEE);
    }
    kit.received(ann);
    assert!(kit.act(|world| world.send_letter(name("Santa"), name("ann"), "A gift", "Ho ho")));
    assert_eq!(rows(shown(&mut kit, ann)), [(6, LetterState::New)]);
}

#[test]
fn the_send_button_is_freed_once_during_an_outage_and_the_letter_arrives_afterwards() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    kit.pause_store(true);
    assert_eq!(ask(&mut kit, ann, letter("Bob", "text")), []);
    // All else that Ann is sent now waits behind this item.
    assert_eq!(kit.say(ann, "/item 14 13"), []);
    kit.wait_seconds(5);
    assert_eq!(shown(&mut kit, ann), [result(LetterResult::TryAgain)]);
    assert_eq!(ask(&mut kit, ann, letter("Bob", "again")), [result(LetterResult::TryAgain)]);

    kit.pause_store(false);
    let late = kit.received(ann);
    assert_told(&late, "Your letter to Bob has been sent.");
    assert_eq!(in_messenger(late), []);
    assert_eq!((rows(shown(&mut kit, bob)).len(), zen(&kit, ann)), (1, PURSE - FEE));
}

#[test]
fn a_crash_before_the_checkpoint_leaves_neither_the_letter_nor_its_fee() {
    let mut kit = kit();
    let [ann, _] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    kit.pause_store(true);
    ask(&mut kit, ann, letter("Bob", "text"));
    kit.crash();
    let ann = kit.return_as(ann);
    assert!(kit.store.messengers.letters.is_empty() && zen(&kit, ann) == PURSE);
}

struct Censor;

impl Plugin for Censor {
    fn name(&self) -> &'static str {
        "censor"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.veto_chat(
            |_, chat| if chat.words().contains("darn") { Err(Text::plain("Tut.")) } else { Ok(()) },
        );
        Ok(())
    }
}

#[test]
fn mutes_and_vetoes_hold_for_letters() {
    let mut kit = Kit::new(GameSource { plugins: vec![Arc::new(Censor)], ..source() }.load().unwrap());
    let ann = citizen(&mut kit, "Ann");
    let bob = commoner(&mut kit, "Bob");
    // The word lies across the end of the first line of chat.
    let told = request(&mut kit, bob, letter("Ann", &format!("{} darn", "x".repeat(86))));
    assert_told(&told, "Tut.");
    assert_eq!(in_messenger(told), [result(LetterResult::TryAgain)]);
    kit.say(ann, "/mute Bob 10");
    assert_told(&request(&mut kit, bob, letter("Ann", "text")), "muted");
    assert!(kit.store.messengers.letters.is_empty() && zen(&kit, bob) == PURSE);
}
