//! A lost connection, in every dungeon.

use std::time::Duration;

use devias::world::monsters::NewMonster;
use devias::world::{Chance, PlayerId, Role};

use crate::every_dungeon::{Dungeon, each_dungeon, each_dungeon_with};
use crate::*;

/// Plays with a first phase that is so long that no game ends by itself.
fn each_lobby(test: impl Fn(&mut Kit, &Dungeon)) {
    each_dungeon_with(&long_lobbies(&[]), test);
}

fn long_lobbies(more: &[(&str, &str, &str)]) -> Game {
    let edits = [
        ("seed-data/mini-games/gaion.toml", "standby = \"60s\"", "standby = \"10m\""),
        ("seed-data/mini-games/doppelganger.toml", "standby = \"60s\"", "standby = \"10m\""),
        ("seed-data/mini-games/blood-castle.toml", "standby = \"30s\"", "standby = \"10m\""),
        ("seed-data/mini-games/devil-square.toml", "standby = \"30s\"", "standby = \"10m\""),
    ];
    source(&[&edits, more].concat()).load().unwrap()
}

/// Takes a share of the player's full life. Returns false if nothing can hurt it.
fn wound(kit: &mut Kit, id: PlayerId, share: f64) -> bool {
    kit.act(|world| {
        let life = |world: &devias::world::World| world.player(id).unwrap().character().vitals.health;
        let before = life(world);
        let player = world.player(id).unwrap();
        let spider = NewMonster::new(MonsterKind(3), player.tile(), Direction::default());
        let spider = world.spawn_monster(player.instance(), spider).unwrap();
        world.wound(spider, id, Chance::new(share));
        world.remove_monster(spider);
        life(world) < before
    })
}

fn at_character_list(kit: &mut Kit, old: Client) -> Client {
    let client = kit.connect(old.name.as_str());
    assert_eq!(kit.log_in(client), Some(LoginResult::Accepted));
    client
}

#[track_caller]
fn assert_out(kit: &mut Kit, dungeon: &Dungeon, old: Client, tickets: u32) -> Client {
    let client = kit.return_as(old);
    assert_eq!((kit.place(client).0, is_playing(kit, client)), (dungeon.town, false));
    assert_eq!(kit.count(client, dungeon.ticket.0), tickets);
    client
}

#[test]
fn a_leader_who_is_back_in_time_is_where_and_as_it_was() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        let id = kit.id(ann);
        kit.act(|world| world.heal(id));
        assert!(wound(kit, id, 0.5));
        let state = |kit: &Kit| {
            let player = kit.player(ann);
            (kit.id(ann), player.session(), player.instance(), player.tile(), player.character().vitals)
        };
        let before = state(kit);
        let object = kit.player(ann).object();
        kit.disconnect(ann);
        let told = kit.received(bob);
        assert_told(&told, "Ann has lost the connection.");
        assert!(told.contains(&ServerMessage::Disappear(vec![object])));
        assert!(!wound(kit, id, 1.0) && kit.world().player_called(ann.name).is_none());
        kit.wait_seconds(119);

        let ann = kit.return_as(ann);
        assert_eq!(state(kit), before);
        assert_eq!(kit.world().party_of(id), [id, kit.id(bob)]);
        assert!(
            kit.received(ann).iter().any(|it| matches!(it, ServerMessage::Party(list) if list.len() == 2))
        );
        assert_told(&kit.received(bob), "Ann is back.");
        kit.wait_seconds(130);
        assert!(is_playing(kit, ann) && kit.player(ann).can_act());
        assert_eq!(kit.count(ann, dungeon.ticket.0), 0);
    });
}

#[test]
fn a_party_that_was_all_away_comes_back_wins_and_is_paid_once() {
    each_dungeon(|kit, dungeon| {
        let party = dungeon.party_inside(kit);
        for client in party {
            kit.disconnect(client);
        }
        let party = party.map(|client| kit.return_as(client));
        (dungeon.win)(kit, &party);
        let party = party.map(|client| kit.return_as(client));
        kit.crash();
        let party = party.map(|client| kit.return_as(client));
        assert_eq!(party.map(|client| (dungeon.prize)(kit, client)), dungeon.prizes);
        assert_eq!(kit.store.count(dungeon.ticket.0), 0);
    });
}

#[test]
fn whoever_is_too_late_is_out_and_is_told_once() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        kit.disconnect(ann);
        kit.wait_seconds(121);
        assert_told(&kit.received(bob), "Ann has not come back in time");
        assert!(is_playing(kit, bob) && kit.player(bob).party().is_none());
        kit.disconnect(bob);
        kit.wait_seconds(121);
        assert_eq!(games_with_members(kit), 0);
        let ann = assert_out(kit, dungeon, ann, 0);
        assert_told(&kit.received(ann), "ended while you were away");
        let ann = kit.return_as(ann);
        assert!(!notices(&kit.received(ann)).contains("while you were away"));
    });
}

#[test]
fn all_absences_together_last_two_grace_times() {
    each_lobby(|kit, dungeon| {
        let [mut ann, _] = dungeon.party_inside(kit);
        for _ in 0..2 {
            kit.disconnect(ann);
            kit.wait_seconds(110);
            ann = kit.return_as(ann);
            assert!(is_playing(kit, ann));
        }
        kit.disconnect(ann);
        kit.wait_seconds(21);
        assert_out(kit, dungeon, ann, 0);
    });
}

#[test]
fn the_definition_sets_the_grace_time() {
    for (grace, away, is_kept) in [("0s", 0, false), ("10s", 11, false), ("5m", 290, true)] {
        let key = format!("grace = \"{grace}\"");
        let mut kit = Kit::new(long_lobbies(&[("seed-data/mini-games/gaion.toml", "grace = \"2m\"", &key)]));
        let [ann, _] = every_dungeon::DUNGEONS[0].party_inside(&mut kit);
        kit.disconnect(ann);
        kit.wait_seconds(away);
        let ann = kit.return_as(ann);
        assert_eq!(is_playing(&kit, ann), is_kept, "{grace}");
    }
}

#[test]
fn dropping_the_connection_does_not_dodge_the_blow_that_kills_or_undo_it() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        let id = kit.id(ann);
        kit.act(|world| world.heal(id));
        wound(kit, id, 0.9);
        kit.disconnect(ann);
        kit.wait(Duration::from_millis(2900));
        assert!(wound(kit, id, 0.2));
        assert_out(kit, dungeon, ann, 0);
        die(kit, bob);
        assert_out(kit, dungeon, bob, 0);
    });
}

#[test]
fn one_near_death_who_outlasts_the_last_blows_comes_back_no_better() {
    each_lobby(|kit, dungeon| {
        let [ann, _] = dungeon.party_inside(kit);
        let id = kit.id(ann);
        kit.act(|world| world.heal(id));
        wound(kit, id, 0.9);
        let vitals = kit.player(ann).character().vitals;
        kit.disconnect(ann);
        kit.wait_seconds(3);
        assert!(!wound(kit, id, 1.0));
        kit.wait_seconds(100);
        let ann = kit.return_as(ann);
        assert_eq!((is_playing(kit, ann), kit.player(ann).character().vitals), (true, vitals));
    });
}

#[test]
fn a_new_login_takes_over_from_a_half_open_connection() {
    each_lobby(|kit, dungeon| {
        let [old, _] = dungeon.party_inside(kit);
        let new = kit.connect("Ann");
        assert_eq!(kit.log_in(new), Some(LoginResult::AlreadyConnected));
        kit.wait_seconds(5);
        assert_eq!(kit.log_in(new), Some(LoginResult::Accepted));
        kit.send(new, ClientMessage::SelectCharacter(new.name));
        assert!(kit.is_closed(old) && is_playing(kit, new));
        kit.disconnect(old);
        assert!(kit.player(new).can_act());
    });
}

#[test]
fn the_waiting_character_is_listed_and_choosing_another_gives_up_its_place() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        kit.disconnect(ann);
        let ann = at_character_list(kit, ann);
        let other = Name::new("Other").unwrap();
        kit.send(ann, ClientMessage::CreateCharacter { name: other, class: ClassId(0) });
        let replies = kit.request(ann, ClientMessage::ListCharacters);
        let [ServerMessage::Characters { characters, .. }] = &replies[..] else { panic!("{replies:?}") };
        assert_eq!(
            Vec::from_iter(characters.iter().map(|it| (it.slot, it.name))),
            [(0, ann.name), (1, other)]
        );
        kit.send(ann, ClientMessage::SelectCharacter(other));
        assert!(!is_playing(kit, Client { name: other, ..ann }));
        assert_eq!(kit.world().members(kit.player(bob).session().unwrap()), [kit.id(bob)]);
        assert_out(kit, dungeon, ann, 0);
    });
}

#[test]
fn a_waiting_character_can_be_deleted() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        kit.disconnect(ann);
        let ann = at_character_list(kit, ann);
        let delete = ClientMessage::DeleteCharacter { name: ann.name, code: Password::new("Ann").unwrap() };
        assert_eq!(kit.request(ann, delete), [ServerMessage::CharacterDeleted(DeletionResult::Deleted)]);
        kit.wait_seconds(130);
        assert_eq!(kit.world().members(kit.player(bob).session().unwrap()), [kit.id(bob)]);
        assert!(kit.store.characters.values().all(|it| it.character.name != ann.name));
    });
}

#[test]
fn a_member_who_is_away_can_be_expelled_like_any_other() {
    each_lobby(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        let session = kit.world().session(kit.player(ann).session().unwrap()).unwrap();
        let is_shared = session.definition().entry.shared;
        kit.disconnect(bob);
        kit.send(ann, ClientMessage::RemoveFromParty { index: 1 });
        let bob = kit.return_as(bob);
        assert_eq!((kit.player(bob).party(), is_playing(kit, bob)), (None, is_shared));
    });
}

#[test]
fn whatever_the_server_cuts_short_gives_an_absent_members_ticket_back_once() {
    let endings: [fn(&mut Kit, &Dungeon); 4] = [
        |kit, _| kit.crash(),
        |kit, _| kit.restart_at("2027-01-04T21:00", "Europe/Berlin"),
        |kit, dungeon| {
            let master = kit.join_as("Master", ClassId(4), Role::GameMaster);
            kit.say(master, &format!("/event stop {}", dungeon.name));
        },
        |kit, _| {
            let bystander = kit.join("Bystander");
            kit.pause_store(true);
            kit.say(bystander, "/item 14 13");
            kit.wait_seconds(200);
            kit.pause_store(false);
        },
    ];
    let game = long_lobbies(&[]);
    for end in endings {
        each_dungeon_with(&game, |kit, dungeon| {
            let party = dungeon.party_inside(kit);
            for client in party {
                kit.disconnect(client);
            }
            kit.wait_seconds(5);
            end(kit, dungeon);
            for client in party {
                assert_out(kit, dungeon, client, 1);
            }
            kit.crash();
            assert_eq!(kit.store.count(dungeon.ticket.0), 2);
        });
    }
}

#[test]
fn a_game_that_is_lost_meanwhile_gives_no_ticket_back() {
    each_dungeon(|kit, dungeon| {
        let [ann, _] = dungeon.party_inside(kit);
        let session = kit.player(ann).session().unwrap();
        kit.wait_seconds(if dungeon.npc == JERINT { 61 } else { 91 });
        kit.disconnect(ann);
        kit.act(|world| world.end_session(session));
        kit.crash();
        assert_out(kit, dungeon, ann, 0);
    });
}

#[test]
fn a_client_that_comes_back_is_shown_the_fight_again() {
    each_dungeon(|kit, dungeon| {
        let [ann, _] = dungeon.party_inside(kit);
        kit.wait_seconds(if dungeon.npc == JERINT { 61 } else { 91 });
        let ann = kit.return_as(ann);
        let shows_fight = |message: &ServerMessage| match message {
            ServerMessage::FortressEntry(FortressEntry::Entered { zone: 1, .. }) => true,
            ServerMessage::Doppelganger(Doppelganger::Phase(DoppelgangerPhase::Playing)) => true,
            ServerMessage::Castle(state) => state.phase == CastlePhase::Begins,
            // Devil Square has no window of its own.
            ServerMessage::MonstersAppear(_) => dungeon.npc == CHARON,
            _ => false,
        };
        let shown = kit.received(ann);
        let entered = shown.iter().position(|it| matches!(it, ServerMessage::EnteredWorld(_))).unwrap();
        assert!(shown[entered..].iter().any(shows_fight), "{shown:?}");
    });
}

#[test]
fn devil_square_ranks_nobody_who_hides_from_its_end() {
    each_dungeon(|kit, dungeon| {
        if dungeon.npc == CHARON {
            let [ann, bob] = dungeon.party_inside(kit);
            kit.wait_seconds(100);
            kit.disconnect(ann);
            kit.wait_seconds(11);
            let ann = kit.return_as(ann);
            assert_told(&kit.received(ann), "Only those who last to the end are ranked.");
            assert_eq!([ann, bob].map(|client| zen(kit, client)), [0, dungeon.prizes[0] as u32]);
        }
    });
}

/// Devil Square counts kills by `PlayerId` and does nothing about absences, like a plugin written for 0.1.0.
#[test]
fn a_score_that_a_game_keeps_by_player_outlasts_the_absence() {
    each_dungeon(|kit, dungeon| {
        if dungeon.npc == CHARON {
            let [ann, bob] = dungeon.party_inside(kit);
            kit.wait_seconds(100);
            assert_eq!(kit.kill(bob, 3, |_| true), 3);
            let bob = kit.return_as(bob);
            kit.wait_seconds(11);
            assert_eq!([bob, ann].map(|client| (dungeon.prize)(kit, client)), dungeon.prizes);
        }
    });
}

#[test]
fn a_member_whom_an_admin_recalls_gets_its_ticket_back_whether_it_is_there_or_away() {
    each_lobby(|kit, dungeon| {
        let party = dungeon.party_inside(kit);
        let recalled = party.map(|client| kit.player(client).character().account).to_vec();
        kit.disconnect(party[0]);
        kit.hear(devias::world::host::News { recalled, ..Default::default() });
        assert!(kit.store.held.is_empty());
        for client in party {
            assert_out(kit, dungeon, client, 1);
        }
    });
}
