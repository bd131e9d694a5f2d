use devias_world::Role;
use devias_world::protocol::*;

use crate::*;

/// A game master and an ordinary player, in each other's view.
fn ann_and_bob() -> (Kit, Client, Client) {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bob = kit.join_as("Bob", ClassId(4), Role::Player);
    (kit, ann, bob)
}

#[test]
fn a_post_reaches_every_map_once_in_ten_seconds() {
    let (mut kit, _, bob) = ann_and_bob();
    let far = loner(&mut kit, "Far");
    kit.say(bob, "/post selling {name}");
    assert_told(&kit.received(far), "[Post] Bob: selling {name}");
    kit.wait_seconds(7);
    assert_told(&kit.say(bob, "/post again"), "in 3 seconds");
    kit.wait_seconds(3);
    assert_told(&kit.say(bob, "/post again"), "Bob: again");
}

#[test]
fn a_mute_stops_every_kind_of_talk_and_outlasts_a_crash() {
    let (mut kit, ann, bob) = ann_and_bob();
    kit.say(ann, "/mute bob 2");
    kit.crash();
    let ann = kit.return_as(ann);
    let bob = kit.return_as(bob);
    kit.form_party(&[ann, bob]);
    kit.received(ann);
    for line in ["hello", "~hello", "/post hello"] {
        assert_told(&kit.say(bob, line), "muted for 2 more minutes");
    }
    assert_told(
        &kit.request(bob, ClientMessage::Whisper { to: ann.name, line: ChatLine::new("hello") }),
        "muted",
    );
    assert_eq!(kit.received(ann), []);
    kit.wait_seconds(120);
    assert_told(&kit.say(bob, "/post back"), "Bob: back");
    kit.say(ann, "/mute Bob");
    assert_told(&kit.say(bob, "hello"), "60 more minutes");
    kit.say(ann, "/unmute Bob");
    assert!(matches!(kit.say(bob, "hello")[..], [ServerMessage::Chat { .. }]));
}

#[test]
fn a_kick_lasts_a_minute_and_a_ban_outlasts_a_crash() {
    let (mut kit, ann, bob) = ann_and_bob();
    kit.say(ann, "/kick Bob");
    assert!(kit.received(bob).contains(&ServerMessage::LoggedOut(Logout::ToServerList)));
    let again = kit.connect("Bob");
    assert_eq!(kit.log_in(again), Some(LoginResult::Banned));
    kit.wait_seconds(60);
    kit.return_as(again);
    assert_told(&kit.say(ann, "/ban Bob"), "banned");
    assert_eq!(kit.world().player_called(bob.name), None);
    kit.crash();
    let again = kit.connect("Bob");
    assert_eq!(kit.log_in(again), Some(LoginResult::Banned));
}

#[test]
fn only_those_of_a_lesser_role_can_be_punished() {
    let (mut kit, ann, bob) = ann_and_bob();
    kit.join("Cid");
    for command in ["mute", "kick", "ban"] {
        assert_told(&kit.say(ann, &format!("/{command} Cid")), "not below yours");
        assert_told(&kit.say(ann, &format!("/{command} Somebody_far_too_long")), "not in the world");
        assert_told(&kit.say(bob, &format!("/{command} Ann")), "no such command");
    }
    assert_eq!(kit.world().players().count(), 3);
}

#[test]
fn a_hidden_game_master_follows_unseen_and_unharmed() {
    let (mut kit, ann, bob) = ann_and_bob();
    let sees_someone = |news: Vec<_>| news.iter().any(|one| matches!(one, ServerMessage::PlayersAppear(_)));
    kit.say(ann, "/hide");
    assert!(kit.received(bob).contains(&ServerMessage::Disappear(vec![kit.player(ann).object()])));
    kit.say(ann, "/move Silent Map 100 100");
    kit.say(ann, "/createmonster Iron Wheel");
    kit.wait_seconds(20);
    assert_eq!(kit.player(ann).character().vitals.health, kit.player(ann).maximum().health);
    assert!(sees_someone(kit.say(ann, "/trace Bob")));
    assert_eq!(kit.place(ann), kit.place(bob));
    assert!(!sees_someone(kit.received(bob)));
    let bob = kit.return_as(bob);
    assert!(!sees_someone(kit.received(bob)));
    kit.say(ann, "/hide");
    assert!(sees_someone(kit.received(bob)));
}
