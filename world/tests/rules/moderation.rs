use devias_world::Role;
use devias_world::host::{AccountStatus, Generation, News, Term};
use devias_world::protocol::*;
use devias_world::testkit::notices;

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
        let unknown = if command == "kick" { "not in the world" } else { "Nobody is called" };
        assert_told(&kit.say(ann, &format!("/{command} Somebody_far_too_long")), unknown);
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

#[test]
fn an_offline_account_is_muted_and_banned_for_a_time() {
    let (mut kit, ann, bob) = ann_and_bob();
    kit.disconnect(bob);
    kit.expect(ann, "/ban Bob cheating", "write it like 30m");
    kit.expect(ann, "/ban Bob 7", "write it like 30m");
    kit.expect(ann, "/unban Bob", "is not banned");
    kit.expect(ann, "/mute Bob forever selling {gold} for money", "until somebody lifts it");
    kit.expect(ann, "/ban Bob 30s", "is banned for 30 s");
    let again = kit.connect("Bob");
    assert_eq!(kit.log_in(again), Some(LoginResult::Banned));
    kit.wait_seconds(30);
    let bob = kit.return_as(again);
    assert_told(&kit.received(bob), "You are muted. Reason: selling {gold} for money");
    kit.expect(ann, "/charinfo bob", "Reason: selling");
}

#[test]
fn a_banned_player_reads_why_on_the_list_of_characters_and_can_do_nothing_there() {
    let reason = "duping ".repeat(11);
    for tries_to_delete in [false, true] {
        let (mut kit, ann, bob) = ann_and_bob();
        let account = kit.player(bob).character().account;
        kit.say(ann, &format!("/ban Bob 3d {reason}"));
        assert!(kit.received(bob).contains(&ServerMessage::LoggedOut(Logout::ToCharacterList)));
        assert_eq!(kit.world().player_called(bob.name), None);
        // The store goes on reporting the ban, and the generation that it began.
        let banned = vec![(account, Term::parse("3d", &reason).unwrap())];
        kit.hear(News { banned, generations: vec![(account, Generation(1))], ..News::default() });
        assert_eq!(kit.received(bob), []);
        let shown = notices(&kit.request(bob, ClientMessage::ListCharacters));
        assert!(shown.contains("banned for 3 days") && shown.matches("duping").count() == 11, "{shown}");
        assert!(shown.lines().all(|line| line.len() <= 82), "MuMain would write past its buffer: {shown}");
        if tries_to_delete {
            kit.send(
                bob,
                ClientMessage::DeleteCharacter { name: bob.name, code: Password::new("Bob").unwrap() },
            );
        } else {
            kit.wait_seconds(15);
        }
        assert_eq!(kit.received(bob), [ServerMessage::LoggedOut(Logout::ToServerList)]);
        assert_eq!(kit.store.characters.len(), 2);
    }
}

#[test]
fn a_demoted_game_master_loses_its_commands_and_is_seen_at_once() {
    let (mut kit, ann, bob) = ann_and_bob();
    kit.say(ann, "/hide");
    let status = |client, role| (kit.player(client).character().account, AccountStatus { role, mute: None });
    let statuses = vec![status(ann, Role::Player), status(bob, Role::GameMaster)];
    kit.hear(News { statuses, ..News::default() });
    assert!(!kit.player(ann).is_hidden());
    kit.expect(ann, "/online", "no such command");
    kit.send(bob, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(bob, ClientMessage::SelectCharacter(bob.name));
    kit.expect(bob, "/online", "1 player and 1 game master");
}

#[test]
fn a_game_master_looks_a_player_up_and_brings_it_over() {
    let (mut kit, ann, bob) = ann_and_bob();
    let info = kit.expect(ann, "/charinfo Bob", "Bob (player): Dark Knight, level 1, 0 resets");
    assert!(info.contains("Str 28") && info.contains("In Lorencia at"), "{info}");
    kit.say(ann, "/move Silent Map 100 100");
    kit.expect(ann, "/track Bob", "at your side");
    assert_eq!(kit.place(bob).0, kit.place(ann).0);
    assert_eq!(kit.player(bob).reach_to(kit.place(ann).1), 1);
    let boss = kit.join_as("Boss", ClassId(4), Role::Admin);
    kit.expect(ann, "/track Boss", "not below yours");
    assert_ne!(kit.place(boss).0, kit.place(ann).0);
}
