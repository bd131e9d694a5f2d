//! Faults that other servers have shipped in their events, tried on each of ours.

use devias::world::Role;

use crate::*;

pub struct Dungeon {
    pub name: &'static str,
    pub npc: MonsterKind,
    pub ticket: (ItemKind, u8),
    /// Its Enter button, with a slot.
    request: fn(u8) -> ClientMessage,
    /// In these tests.
    room: usize,
    pub town: MapId,
    /// From the lobby to the end, up to the step that pays.
    pub win: fn(&mut Kit, &[Client]),
    /// What each of two winners has been paid, as a number that a second payment would change.
    pub prize: fn(&Kit, Client) -> u64,
    pub prizes: [u64; 2],
}

fn raw(code: PacketCode, slot: u8) -> ClientMessage {
    ClientMessage::Other { code, packet: vec![0xC1, 5, code.code, code.subcode.unwrap(), slot] }
}

pub const DUNGEONS: [Dungeon; 4] = [
    Dungeon {
        name: "Gaion's Event",
        npc: JERINT,
        ticket: (ItemKind::new(14, 102), 0),
        request: |slot| raw(PacketCode::ENTER_FORTRESS, slot),
        room: 4,
        town: MapId(2),
        win: clear_fortress,
        prize: |kit, client| kit.count(client, ItemKind::new(14, 103)).into(),
        prizes: [1, 1],
    },
    Dungeon {
        name: "Doppelganger",
        npc: LUGARD,
        ticket: (MIRROR, 0),
        request: |slot| raw(PacketCode::ENTER_DOPPELGANGER, slot),
        room: 4,
        town: MapId(51),
        win: |kit, clients| {
            doppelganger::hold(kit, clients[0], 90 + 20, &[]);
            doppelganger::open_final_chest(kit, clients[0]);
        },
        prize: |kit, client| kit.world().points(kit.id(client), devias_doppelganger::RANKING),
        prizes: [1, 1],
    },
    Dungeon {
        name: "Blood Castle",
        npc: MESSENGER,
        ticket: (CLOAK, 1),
        request: |slot| Tournament::BloodCastle.entry_request(1, slot),
        room: 10,
        town: MapId(2),
        win: |kit, clients| {
            kit.wait_seconds(90);
            blood_castle::break_statue(kit, clients);
            blood_castle::take_weapon(kit, clients[0]);
            blood_castle::hand_in(kit, clients[0]);
        },
        prize: |kit, client| zen(kit, client).into(),
        prizes: [20_000, 20_000],
    },
    Dungeon {
        name: "Devil Square",
        npc: CHARON,
        ticket: (INVITATION, 1),
        request: |slot| Tournament::DevilSquare.entry_request(1, slot),
        room: 10,
        town: MapId(3),
        win: |kit, _| kit.wait_seconds(90 + 20),
        prize: |kit, client| zen(kit, client).into(),
        prizes: [30_000, 25_000],
    },
];

/// It has no parties and keeps no place for a lost connection, so the tests of rejoining leave it out.
const CHAOS_CASTLE: Dungeon = Dungeon {
    name: "Chaos Castle",
    npc: CHARON,
    ticket: (ItemKind::new(13, 29), 0),
    request: |_| ClientMessage::enter_chaos_castle(),
    room: 10,
    town: MapId(2),
    win: |kit, clients| {
        kit.wait_seconds(90);
        kit.kill(clients[0], 5, |_| true);
        kit.kill(clients[1], 2, |_| true);
        kit.wait_seconds(20);
    },
    prize: |kit, client| kit.world().points(kit.id(client), devias_chaos_castle::RANKING),
    prizes: [10, 4],
};

/// Through the first Varka map.
pub fn clear_fortress(kit: &mut Kit, clients: &[Client]) {
    for portal in [Some((308, Tile::new(210, 81))), Some((310, Tile::new(154, 61))), None] {
        kit.wait_seconds(60);
        kit.kill(clients[0], 100, |monster| (504..=521).contains(&monster.kind().0));
        for (client, (gate, tile)) in clients.iter().zip(portal.into_iter().cycle()) {
            step_to(kit, *client, tile);
            kit.send(*client, ClientMessage::EnterGate(GateId(gate)));
        }
    }
}

/// With short fights, and room for fewer than a party.
fn short_games() -> &'static Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| {
        let short = [
            ("seed-data/mini-games/doppelganger.toml", "fight = \"10m\"", "fight = \"20s\""),
            ("seed-data/mini-games/devil-square.toml", "fight = \"20m\"", "fight = \"20s\""),
            ("seed-data/mini-games/blood-castle.toml", "fight = \"20m\"", "fight = \"2m\""),
            ("seed-data/mini-games/gaion.toml", "fight = \"10m\"", "fight = \"20s\""),
            ("seed-data/mini-games/doppelganger.toml", "max_players = 5", "max_players = 4"),
            ("seed-data/mini-games/gaion.toml", "max_players = 5", "max_players = 4"),
            (chaos_castle::FILE, "open_for = \"5m\"", "open_for = \"1m\""),
            (chaos_castle::FILE, "fight = \"10m\"", "fight = \"20s\""),
            (chaos_castle::FILE, "max_players = 70", "max_players = 10"),
            chaos_castle::NO_BLASTS,
        ];
        source(&short).load().unwrap()
    })
}

pub fn each_dungeon(test: impl Fn(&mut Kit, &Dungeon)) {
    each_dungeon_with(short_games(), test);
}

pub fn each_dungeon_and_chaos_castle(test: impl Fn(&mut Kit, &Dungeon)) {
    each_dungeon(&test);
    println!("in Chaos Castle");
    test(&mut Kit::new(short_games().clone()), &CHAOS_CASTLE);
}

pub fn each_dungeon_with(game: &Game, test: impl Fn(&mut Kit, &Dungeon)) {
    for dungeon in &DUNGEONS {
        println!("in {}", dungeon.name);
        test(&mut Kit::new(game.clone()), dungeon);
    }
}

impl Dungeon {
    /// At level 80.
    fn fee(&self) -> u32 {
        if self.name == CHAOS_CASTLE.name { chaos_castle::FEE } else { 0 }
    }

    /// Has the fee, and no ticket.
    fn visitor(&self, kit: &mut Kit, name: &str) -> Client {
        let client = hero(kit, name, 80, self.npc);
        kit.say(client, &format!("/setmoney {}", self.fee()));
        client
    }

    #[track_caller]
    fn assert_has_stake(&self, kit: &Kit, client: Client) {
        assert_eq!((kit.count(client, self.ticket.0), zen(kit, client)), (1, self.fee()));
    }

    fn guest(&self, kit: &mut Kit, name: &str) -> Client {
        let client = self.visitor(kit, name);
        give(kit, client, self.ticket.0, self.ticket.1);
        client
    }

    fn enter(&self, kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
        kit.request(client, (self.request)(0xFF))
    }

    pub fn party_inside(&self, kit: &mut Kit) -> [Client; 2] {
        let clients = ["Ann", "Bob"].map(|name| self.guest(kit, name));
        kit.form_party(&clients);
        for client in clients {
            _ = self.enter(kit, client);
        }
        assert_eq!(kit.world().members(kit.player(clients[0]).session().unwrap()).len(), 2);
        clients
    }

    #[track_caller]
    fn assert_refused(&self, kit: &mut Kit, client: Client, reason: &str) {
        let replies = self.enter(kit, client);
        assert_told(&replies, reason);
        let says_yes = |reply: &ServerMessage| {
            use ServerMessage::*;
            matches!(
                reply,
                MapChanged { .. }
                    | TournamentEntry(_, crate::TournamentEntry::Entered)
                    | Doppelganger(crate::Doppelganger::Entry(DoppelgangerEntry::Entered))
                    | ChaosCastle(crate::ChaosCastle::Entry(ChaosCastleEntry::Entered))
                    | FortressEntry(crate::FortressEntry::Entered { .. })
            )
        };
        assert!(!replies.iter().any(says_yes) && !is_playing(kit, client));
        self.assert_has_stake(kit, client);
    }
}

#[test]
fn the_server_finds_the_ticket_whatever_slot_is_named_and_takes_one() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let ann = dungeon.visitor(kit, "Ann");
        assert_told(&dungeon.enter(kit, ann), "You need this to enter");
        for _ in 0..2 {
            give(kit, ann, dungeon.ticket.0, dungeon.ticket.1);
        }
        let slot = kit.slots_of(ann, dungeon.ticket.0)[0].0;
        for _ in 0..2 {
            kit.send(ann, (dungeon.request)(slot - 12));
        }
        assert!(is_playing(kit, ann));
        assert_eq!(kit.count(ann, dungeon.ticket.0), 1);
    });
}

#[test]
fn a_refusal_gives_its_true_reason_and_takes_nothing() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let killer = dungeon.guest(kit, "Killer");
        kit.say(killer, "/set str 60000");
        for victim in ["One", "Two"].map(|name| kit.join(name)) {
            kit.say(victim, "/setlevel 6");
            for client in [killer, victim] {
                _ = kit.say(client, "/move Silent Map 100 100");
            }
            let target = kit.player(victim).object();
            kit.send(killer, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
        }
        kit.go_to_npc(killer, dungeon.npc);
        dungeon.assert_refused(kit, killer, "Outlaws are not let in");

        let child = dungeon.guest(kit, "Child");
        kit.say(child, "/setlevel 9");
        dungeon.assert_refused(kit, child, "level 1");
        kit.say(child, "/setlevel 80");
        // Chaos Castle is entered from anywhere.
        if dungeon.name != CHAOS_CASTLE.name {
            kit.say(child, "/move Lorencia 130 130");
            dungeon.assert_refused(
                kit,
                child,
                if dungeon.npc == JERINT { "Stand beside" } else { "too far" },
            );
        }

        let room = dungeon.room;
        let guests: Vec<_> = (0..=room).map(|number| dungeon.guest(kit, &format!("Guest{number}"))).collect();
        kit.form_party(&guests[..5]);
        for guest in guests[..room].iter() {
            _ = dungeon.enter(kit, *guest);
        }
        dungeon.assert_refused(kit, guests[room], "full");
        kit.wait_seconds(61);
        dungeon.assert_refused(kit, guests[room], if room == 4 { "has begun" } else { "is closed" });
    });
}

#[test]
fn the_dead_wake_in_town_with_full_life_even_from_the_last_instant() {
    for on_last_instant in [false, true] {
        each_dungeon_and_chaos_castle(|kit, dungeon| {
            let [ann, bob] = dungeon.party_inside(kit);
            let session = kit.player(ann).session().unwrap();
            kit.wait_seconds(if dungeon.npc == JERINT { 61 } else { 91 });
            if on_last_instant {
                kit.wait(kit.world().time_left(session) - std::time::Duration::from_millis(1));
            }
            die(kit, ann);
            assert!(is_playing(kit, bob));
            kit.wait_seconds(4);
            let player = kit.player(ann);
            assert!(
                player.can_act()
                    && player.session().is_none()
                    && player.character().vitals.health == player.maximum().health
            );
            assert_eq!(
                (kit.place(ann).0, kit.count(ann, dungeon.ticket.0), (dungeon.prize)(kit, ann)),
                (dungeon.town, 0, 0)
            );
        });
    }
}

#[test]
fn winners_are_paid_once_though_the_party_breaks_up_and_the_server_crashes() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        (dungeon.win)(kit, &[ann, bob]);
        kit.send(ann, ClientMessage::RemoveFromParty { index: 0 });
        assert!(is_playing(kit, ann) && is_playing(kit, bob));
        for _ in 0..2 {
            kit.crash();
            let winners = [ann, bob].map(|client| kit.return_as(client));
            assert_eq!(winners.map(|it| (dungeon.prize)(kit, it)), dungeon.prizes);
            assert_eq!((kit.store.count(dungeon.ticket.0), kit.place(winners[0]).0), (0, dungeon.town));
        }
    });
}

#[test]
fn a_party_that_breaks_up_in_the_castle_keeps_its_share() {
    let mut kit = kit();
    let castle = &DUNGEONS[2];
    let [ann, bob] = castle.party_inside(&mut kit);
    kit.wait_seconds(91);
    kit.send(ann, ClientMessage::RemoveFromParty { index: 0 });
    assert_eq!(kit.player(bob).party(), None);
    (castle.win)(&mut kit, &[ann, bob]);
    assert_eq!([ann, bob].map(|it| zen(&kit, it)), [20_000; 2]);
}

#[test]
fn an_end_that_was_never_saved_is_never_told_and_the_ticket_comes_back() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        kit.pause_store(true);
        kit.wait_seconds(if dungeon.npc == JERINT { 61 } else { 91 });
        let session = kit.player(ann).session().unwrap();
        kit.wait(kit.world().time_left(session));
        assert!(!kit.received(bob).iter().any(|it| matches!(it, ServerMessage::Scores(_))));
        kit.crash();
        let bob = kit.return_as(bob);
        dungeon.assert_has_stake(kit, bob);
        assert_eq!((dungeon.prize)(kit, bob), 0);
    });
}

#[test]
fn a_long_outage_calls_the_game_off_and_the_stake_comes_back() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, _] = dungeon.party_inside(kit);
        kit.wait_seconds(2);
        kit.pause_store(true);
        give(kit, ann, ItemKind::new(14, 13), 0);
        kit.wait_seconds(15);
        kit.pause_store(false);
        assert_told(&kit.received(ann), "called off");
        dungeon.assert_has_stake(kit, ann);
    });
}

#[test]
fn a_reload_changes_no_running_game() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        // The shipped fights are far too long for the waits of `win`.
        kit.reload(game());
        (dungeon.win)(kit, &[ann, bob]);
        kit.crash();
        let winners = [ann, bob].map(|client| kit.return_as(client));
        assert_eq!(winners.map(|it| (dungeon.prize)(kit, it)), dungeon.prizes);
    });
}

#[test]
fn a_game_master_calls_an_event_off_and_the_tickets_come_back() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        kit.wait_seconds(65);
        let master = kit.join("Master");
        let player = kit.join_as("Player", ClassId(4), Role::Player);
        kit.say(player, &format!("/event stop {}", dungeon.name));
        assert!(is_playing(kit, ann));
        kit.expect(master, &format!("/event stop {}", dungeon.name), "called off");
        for client in [ann, bob] {
            dungeon.assert_has_stake(kit, client);
            assert_eq!(kit.place(client).0, dungeon.town);
        }
        assert_eq!(games_with_members(kit), 0);
    });
}

#[test]
fn a_winner_can_be_deleted_and_its_account_still_saves() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, bob] = dungeon.party_inside(kit);
        (dungeon.win)(kit, &[ann, bob]);
        kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
        let replies = kit.request(
            ann,
            ClientMessage::DeleteCharacter { name: ann.name, code: Password::new("Ann").unwrap() },
        );
        assert_eq!(replies, [ServerMessage::CharacterDeleted(DeletionResult::Deleted)]);
        kit.send(ann, ClientMessage::CreateCharacter { name: Name::new("Anew").unwrap(), class: ClassId(0) });
        kit.wait_seconds(2);
        assert!(kit.store.characters.values().any(|it| it.character.name.as_str() == "Anew"));
        assert!(kit.store.scores.values().all(|score| score.name != ann.name));
    });
}

#[test]
fn whoever_logs_out_inside_comes_back_in_town() {
    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [ann, _] = dungeon.party_inside(kit);
        kit.wait_seconds(2);
        kit.send(ann, ClientMessage::Logout(Logout::ToServerList));
        let ann = kit.return_as(ann);
        assert_eq!((kit.place(ann).0, is_playing(kit, ann)), (dungeon.town, false));
    });
}

#[test]
fn each_dungeon_can_be_watched_until_a_member_forbids_it() {
    use devias::world::panels::{PanelId, Part};

    each_dungeon_and_chaos_castle(|kit, dungeon| {
        let [_, bob] = dungeon.party_inside(kit);
        let page = kit.browse("guest", PanelId("watch"));
        kit.wait_seconds(1);
        kit.press(page, "watch Ann", "");
        let Part::LiveMap(map) = &kit.panel(page).parts[0] else { panic!("{}", kit.page_text(page)) };
        assert_eq!(map.party.iter().filter(|member| member.tile.is_some()).count(), 2);
        kit.say(bob, "/watchers off");
        assert!(!kit.page_text(page).contains("Ann"));
    });
}
