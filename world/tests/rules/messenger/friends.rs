use devias_world::host::{Hiding, PresenceNews, RelayMessage};

use super::*;

fn added(client: Client) -> Messenger {
    Messenger::FriendResult(client.name, FriendResult::Added)
}

#[test]
fn a_friendship_begins_and_ends_on_both_sides() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    assert_eq!(ask(&mut kit, ann, AskFriend(name("bOB"))), [added(bob)]);
    assert_eq!(shown(&mut kit, bob), [Messenger::AskedBy(ann.name)]);
    assert!(!kit.world().are_friends(kit.id(ann), kit.id(bob)));

    let yes = AnswerFriend { asker: ann.name, accepted: true };
    assert_eq!(ask(&mut kit, bob, yes.clone()), [added(ann), is_on(ann, Some(0))]);
    assert_eq!(shown(&mut kit, ann), [is_on(bob, Some(0))]);
    assert_eq!(kit.world().friends_of(kit.id(ann)).collect::<Vec<_>>(), [(character(&kit, bob), bob.name)]);

    let gone = |client| [is_on(client, None), Messenger::FriendRemoved(client.name)];
    assert_eq!(ask(&mut kit, ann, RemoveFriend(bob.name)), gone(bob));
    assert_eq!(shown(&mut kit, bob), gone(ann));
    assert_eq!(ask(&mut kit, bob, yes), [], "nobody can accept what was not asked");
    assert_eq!(ask(&mut kit, ann, RemoveFriend(bob.name)), [Messenger::FriendNotRemoved(bob.name)]);
    assert!(kit.store.messengers.friends.is_empty());
}

#[test]
fn a_request_waits_for_the_next_login_and_shows_the_asker_nothing() {
    let mut kit = kit();
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, bob, cid);
    kit.disconnect(bob);
    assert_eq!(shown(&mut kit, cid), [is_on(bob, None)]);
    ask(&mut kit, ann, AskFriend(bob.name));

    let bob = kit.return_as(bob);
    let opened = Messenger::Opened { friends: vec![cid.name], letters: 0, mailbox_size: 50 };
    assert_eq!(shown(&mut kit, bob), [opened, Messenger::AskedBy(ann.name), is_on(cid, Some(0))]);
    assert_eq!(shown(&mut kit, cid), [is_on(bob, Some(0))]);
    assert_eq!(shown(&mut kit, ann), []);

    // Asking in return is as good as accepting.
    assert_eq!(ask(&mut kit, bob, AskFriend(ann.name)), [added(ann), is_on(ann, Some(0))]);
}

#[test]
fn each_refusal_has_its_number() {
    let mut kit = limited("most = 50", "most = 1");
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| citizen(&mut kit, name));
    kit.join("Novice");
    let refuses = |kit: &mut Kit, asked, result| {
        assert_eq!(ask(kit, ann, AskFriend(name(asked))), [Messenger::FriendResult(name(asked), result)]);
    };
    refuses(&mut kit, "Nobody", FriendResult::NoSuchName);
    refuses(&mut kit, "ann", FriendResult::Oneself);
    refuses(&mut kit, "Novice", FriendResult::LevelTooLow);
    ask(&mut kit, ann, AskFriend(bob.name));
    refuses(&mut kit, "Bob", FriendResult::AlreadyListed);
    refuses(&mut kit, "Cid", FriendResult::ListFull);

    ask(&mut kit, cid, AskFriend(ann.name));
    let answer = ask(&mut kit, ann, AnswerFriend { asker: cid.name, accepted: true });
    assert_eq!(answer, [Messenger::FriendResult(cid.name, FriendResult::ListFull)]);
    assert!(kit.store.messengers.friends.is_empty());
}

#[test]
fn nobody_can_be_flooded_with_requests() {
    let mut kit = limited("waiting_requests = 10", "waiting_requests = 2");
    let [ann, bob, cid, dan] = ["Ann", "Bob", "Cid", "Dan"].map(|name| citizen(&mut kit, name));
    ask(&mut kit, bob, AskFriend(ann.name));
    ask(&mut kit, cid, AskFriend(ann.name));
    assert_told(&request(&mut kit, dan, AskFriend(ann.name)), "Too many requests are waiting for Ann.");

    ask(&mut kit, bob, RemoveFriend(ann.name));
    ask(&mut kit, ann, AnswerFriend { asker: cid.name, accepted: false });
    assert_eq!(shown(&mut kit, cid).last(), Some(&Messenger::FriendRemoved(ann.name)));
    for asker in [bob, cid] {
        assert_told(&request(&mut kit, asker, AskFriend(ann.name)), "You must wait");
    }
    assert_eq!(shown(&mut kit, ann), []);
    kit.wait_seconds(600);
    assert_eq!(ask(&mut kit, cid, AskFriend(ann.name)), [added(ann)]);
}

#[test]
fn one_account_cannot_keep_the_store_busy_with_requests_that_fail() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    let nobody = name("Nobody");
    let stores_answer = [Messenger::FriendResult(nobody, FriendResult::NoSuchName)];
    for expected in [24, 4] {
        let decided = (0..100).filter(|_| ask(&mut kit, ann, AskFriend(nobody)) == stores_answer);
        assert_eq!(decided.count(), expected);
        kit.wait_seconds(1);
    }
}

#[test]
fn feigning_to_be_offline_reaches_other_channels_and_ends_with_the_login() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, ann, bob);
    let id = character(&kit, bob);
    let news = RelayMessage::Presence;
    let feigning = Hiding { from_friends: true, from_everyone: false };
    kit.relayed();
    ask(&mut kit, bob, Hide(true));
    assert_eq!(shown(&mut kit, ann), [is_on(bob, None)]);
    assert_eq!(kit.relayed(), [news(PresenceNews::Hides(id, feigning))]);

    kit.disconnect(bob);
    kit.come_online_on(3, id, "Bob");
    assert_eq!(shown(&mut kit, ann), [is_on(bob, Some(2))]);
    kit.relay_from(3, news(PresenceNews::Hides(id, feigning)));
    assert_eq!(shown(&mut kit, ann), [is_on(bob, None)]);
    // The news that it has stopped was lost.
    kit.relay_from(3, news(PresenceNews::Everyone(vec![(id, bob.name, Hiding::default())])));
    assert_eq!(shown(&mut kit, ann), [is_on(bob, Some(2))]);
}

#[test]
fn a_hidden_game_master_is_offline_to_its_friends_and_keeps_its_own_messenger() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, ann, bob);
    kit.say(bob, "/hide");
    assert_eq!(shown(&mut kit, ann), [is_on(bob, None)]);
    assert_eq!(ask(&mut kit, ann, OpenRoom(bob.name)), [Messenger::NoRoom(bob.name)]);
    ask(&mut kit, ann, Hide(true));
    assert_eq!(shown(&mut kit, bob), [is_on(ann, None)]);

    // Each way of hiding ends by itself.
    ask(&mut kit, bob, Hide(true));
    kit.say(bob, "/hide");
    assert_eq!(shown(&mut kit, ann), []);
    ask(&mut kit, bob, Hide(false));
    assert_eq!(shown(&mut kit, ann), [is_on(bob, Some(0))]);
}

#[test]
fn a_deleted_character_leaves_its_friends_lists() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, ann, bob);
    kit.send(bob, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(bob, ClientMessage::DeleteCharacter { name: bob.name, code: Password::new("Bob").unwrap() });
    assert_eq!(shown(&mut kit, ann).last(), Some(&Messenger::FriendRemoved(bob.name)));
}

#[test]
fn a_mistake_in_the_limits_is_reported_with_its_line() {
    let source = edited(&[("seed-data/messenger.toml", "mailbox = 50", "mailbox = 5")]);
    let report = source.load().err().unwrap().to_string();
    assert!(report.contains("messenger.toml:17: ") && report.contains("more places are kept"), "{report}");
}
