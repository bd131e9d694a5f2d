//! What all mini-games share: admission, stakes, teams, and resuming or refunding after a restart.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use devias_world::host::Order;
use devias_world::mini_games::*;
use devias_world::protocol::{ClassId, MapId, Zen};
use devias_world::saving::{Currency, Owner, Purse, SavedState};
use devias_world::testkit::notices;
use devias_world::{AccountId, Event, Plugin, PluginError, Registry, Role, World};
use serde::{Deserialize, Serialize};

use crate::{BLESS, Client, Game, GameSource, Kit, blow_at, loner, source};

const SHELLS: Currency = Currency("Shells");
const FILE: &str = "seed-data/mini-games/test.toml";

struct Rules {
    map: Option<MapId>,
    shells: Option<u64>,
}

struct Idle;

impl MiniGame for Idle {
    fn handle(&mut self, _: &mut World, _: SessionEvent) {}
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
        Box::new(Idle)
    }

    fn standing_map(&self) -> Option<MapId> {
        self.map
    }

    fn amend_entry(&self, entry: &mut Entry) {
        entry.stake = self.shells.map(|amount| Stake { currency: SHELLS, amount });
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Board;

impl SavedState for Board {
    const KEY: &str = "test.board";

    fn upgrade(_: u32, _: &str) -> Option<Board> {
        panic!("in upgrade")
    }
}

impl SavedGame for Board {
    fn resume(_: SessionId) -> Box<dyn MiniGame> {
        Box::new(Idle)
    }

    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        panic!("in the list of members")
    }
}

/// Characters play a `brawl`, and accounts a `board`.
struct Games;

impl Plugin for Games {
    fn name(&self) -> &'static str {
        "games"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        fn read(
            record: &devias_world::seed::Record,
            _: &MiniGameDefinition,
            data: &devias_world::GameData,
        ) -> Rules {
            Rules {
                map: record.optional_as("map", &data.maps),
                shells: record.optional_as("shells", 1..=100u64),
            }
        }
        registry.mini_game_kind("brawl", read)?;
        registry.resumable_kind::<Board, _>("board", read)
    }
}

fn load(plugin: impl Plugin + 'static, kind: &str, keys: &str) -> Game {
    let mut source = GameSource { plugins: vec![Arc::new(plugin)], ..source() };
    source.files.add_edited(FILE, format!("[[game]]\nid = 'g'\nname = 'The game'\nkind = '{kind}'\n{keys}"));
    source.load().unwrap()
}

fn account(kit: &Kit, client: Client) -> AccountId {
    kit.player(client).character().account
}

fn enter(kit: &mut Kit, client: Client) -> Result<SessionId, EntryRefusal> {
    let player = kit.id(client);
    let definition = kit.world().data().mini_games[0].clone();
    kit.act(|world| world.enter_mini_game(player, &definition))
}

fn open(kit: &mut Kit, client: Client) -> Result<SessionId, EntryRefusal> {
    let account = account(kit, client);
    let definition = kit.world().data().mini_games[0].clone();
    kit.act(|world| world.open_match(&definition, Some(account), Board)).map(|opened| opened.id())
}

fn join(kit: &mut Kit, session: SessionId, client: Client) -> Result<(), EntryRefusal> {
    let account = account(kit, client);
    kit.act(|world| world.join_match(session, account))
}

fn give_shells(kit: &mut Kit, client: Client, amount: u64) {
    let way = (Purse::Mint, Purse::Account(account(kit, client)));
    kit.act(|world| world.transfer(SHELLS, way, amount, "test")).unwrap();
}

/// Jewels of Bless, Zen and Shells.
fn holdings(kit: &Kit, client: Client) -> (u32, u32, u64) {
    let shells = kit.world().balance(SHELLS, Purse::Account(account(kit, client)));
    (kit.count(client, BLESS), kit.player(client).character().zen.0, shells)
}

fn attack(kit: &mut Kit, attacker: Client, victim: Client) -> String {
    kit.wait_seconds(1);
    notices(&kit.request(attacker, blow_at(kit.player(victim).object())))
}

#[test]
fn only_other_teams_may_be_struck_and_a_kill_makes_no_outlaw() {
    let mut kit = Kit::new(load(Games, "brawl", "map = 'Silent Map'"));
    let [ann, bob, cid, dan] = ["Ann", "Bob", "Cid", "Dan"].map(|name| loner(&mut kit, name));
    for line in ["/set str 30000", "/set agi 30000"] {
        kit.say(ann, line);
    }
    let session = enter(&mut kit, ann).unwrap();
    assert_eq!([enter(&mut kit, bob), enter(&mut kit, cid)], [Ok(session); 2]);
    for (client, team) in [(ann, 1), (bob, 1), (cid, 2)] {
        let account = account(&kit, client);
        kit.act(|world| world.set_team(session, account, Some(Team(team))));
    }
    assert!(attack(&mut kit, ann, cid).contains("level"), "the usual rules hold until the game sets its own");
    kit.act(|world| world.set_hostility(session, Hostility::Nobody));
    assert!(attack(&mut kit, ann, cid).contains("not your foe"));
    kit.act(|world| world.set_hostility(session, Hostility::OtherTeams));
    assert!(attack(&mut kit, ann, bob).contains("not your foe"));
    assert!(attack(&mut kit, ann, dan).contains("level"));
    let has_killed = (0..50).any(|_| {
        attack(&mut kit, ann, cid);
        kit.player(cid).is_dead()
    });
    assert!(has_killed && kit.player(ann).character().sentence.is_zero());
    assert_eq!(kit.world().members(session), [kit.id(ann), kit.id(bob)]);
    kit.say(bob, "/move Lorencia 130 130");
    assert_eq!(kit.world().members(session), [kit.id(ann)]);
    kit.say(bob, "/move Silent Map 100 100");
    assert!(attack(&mut kit, ann, bob).contains("level"), "whoever has left is under the usual rules again");
}

#[test]
fn a_game_that_resumes_honours_every_entry_key() {
    for (entry, refusal) in [
        ("masters_only = true", EntryRefusal::MastersOnly),
        ("min_level = 5", EntryRefusal::LevelTooLow(5)),
        ("min_party = 2", EntryRefusal::PartyNeeded(2)),
        ("ticket = 'Jewel of Bless'", EntryRefusal::TicketMissing(BLESS, None)),
        ("fee = 9", EntryRefusal::FeeMissing(Zen(9))),
    ] {
        let mut kit = Kit::new(load(Games, "board", &format!("entry = {{ {entry} }}")));
        let ann = kit.join("Ann");
        assert_eq!(open(&mut kit, ann), Err(refusal));
        assert_eq!(kit.world().sessions().count(), 0);
    }

    let mut kit = Kit::new(load(Games, "board", "entry = { shared = false, discounted_levels = [7, 9] }"));
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| loner(&mut kit, name));
    kit.form_party(&[ann, bob]);
    let session = open(&mut kit, ann).unwrap();
    assert_eq!(join(&mut kit, session, cid), Err(EntryRefusal::PartyHasBegun));
    assert_eq!(join(&mut kit, session, bob), Ok(()));
    kit.say(cid, "/setlevel 400");
    let character = devias_world::protocol::Name::new("Glad").unwrap();
    kit.disconnect(cid);
    let cid = kit.connect("Cid");
    kit.log_in(cid);
    kit.send(
        cid,
        devias_world::protocol::ClientMessage::CreateCharacter { name: character, class: ClassId(12) },
    );
    kit.send(cid, devias_world::protocol::ClientMessage::SelectCharacter(character));
    assert_eq!(open(&mut kit, Client { name: character, ..cid }), Err(EntryRefusal::LevelTooLow(7)));
}

const PRICED: &str = "shells = 5\nentry = { ticket = 'Jewel of Bless', fee = 70, cooldown = '1h' }";

fn able_to_pay(kit: &mut Kit) -> Client {
    let ann = kit.join_as("Ann", ClassId(4), Role::GameMaster);
    for line in ["/item 14 13", "/setmoney 100"] {
        kit.say(ann, line);
    }
    give_shells(kit, ann, 8);
    ann
}

#[test]
fn a_resumed_match_keeps_its_stakes_and_teams_until_it_is_called_off() {
    let mut kit = Kit::new(load(Games, "board", PRICED));
    let ann = able_to_pay(&mut kit);
    let session = open(&mut kit, ann).unwrap();
    let account = account(&kit, ann);
    kit.act(|world| world.set_team(session, account, Some(Team(3))));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), (0, 30, 3));
    assert_eq!(kit.world().team_of(session, account), Some(Team(3)));
    kit.order(Order::CallOff("g".into()));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), (1, 100, 8));

    let session = open(&mut kit, ann).expect("a stake that came back starts no cooldown");
    kit.act(|world| world.end_session(session));
    assert_eq!((holdings(&kit, ann), kit.world().balance(SHELLS, Purse::House)), ((0, 30, 3), 5));
    assert_eq!(open(&mut kit, ann), Err(EntryRefusal::TooSoon(std::time::Duration::from_hours(1))));
}

#[test]
fn a_match_that_cannot_resume_gives_every_kind_of_stake_back_once() {
    let mut kit = Kit::new(load(Games, "brawl", PRICED));
    let mut ann = able_to_pay(&mut kit);
    enter(&mut kit, ann).unwrap();
    assert_eq!(holdings(&kit, ann), (0, 30, 3));
    for _ in 0..2 {
        kit.crash();
        kit.wait_seconds(1);
        ann = kit.return_as(ann);
        assert_eq!((holdings(&kit, ann), kit.world().sessions().count()), ((1, 100, 8), 0));
    }
}

#[test]
fn a_match_whose_definition_is_gone_resumes_but_admits_nobody() {
    let mut kit = Kit::new(load(Games, "board", ""));
    let ann = kit.join("Ann");
    let session = open(&mut kit, ann).unwrap();
    kit.restart_with(load(Games, "brawl", ""));
    let ann = kit.return_as(ann);
    let bob = kit.join("Bob");
    assert!(kit.world().match_of::<Board>(account(&kit, ann)).is_some());
    assert_eq!(join(&mut kit, session, bob), Err(EntryRefusal::Closed(None)));
}

#[test]
fn a_panic_while_a_match_is_restored_is_blamed_on_its_plugin() {
    for (version, message) in [(0, "in upgrade"), (1, "in the list of members")] {
        let mut kit = Kit::new(load(Games, "board", ""));
        let ann = kit.join("Ann");
        let session = open(&mut kit, ann).unwrap();
        let record =
            kit.store.states.get_mut(&(Owner::Channel, format!("test.board/{}", session.0))).unwrap();
        record.version = version;
        record.json = r#"{"head":{"id":7,"number":1,"version":8,"definition":"g"},"game":null}"#.into();
        let panic = catch_unwind(AssertUnwindSafe(|| kit.crash())).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&message));
        assert_eq!(kit.channel().plugin_to_blame(), Some("games"));
    }
}

#[test]
fn a_game_that_a_hook_enters_starts_after_that_hook_has_returned() {
    static IS_IN_HOOK: AtomicBool = AtomicBool::new(false);
    static CALLS: AtomicUsize = AtomicUsize::new(0);

    fn note_call() {
        assert!(!IS_IN_HOOK.load(Ordering::Relaxed), "the plugin was called inside its own hook");
        CALLS.fetch_add(1, Ordering::Relaxed);
    }

    struct Eager;

    impl MiniGame for Eager {
        fn handle(&mut self, _: &mut World, _: SessionEvent) {
            note_call();
        }
    }

    impl MiniGameRules for Eager {
        fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
            note_call();
            Box::new(Eager)
        }
    }

    impl Plugin for Eager {
        fn name(&self) -> &'static str {
            "eager"
        }

        fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
            registry.on_event(|world, event| {
                if let Event::LevelGained(player) = *event {
                    IS_IN_HOOK.store(true, Ordering::Relaxed);
                    let definition = world.data().mini_games[0].clone();
                    _ = world.enter_mini_game(player, &definition);
                    IS_IN_HOOK.store(false, Ordering::Relaxed);
                }
            });
            registry.mini_game_kind("eager", |_, _, _| Eager)
        }
    }

    let mut kit = Kit::new(load(Eager, "eager", ""));
    let ann = kit.join("Ann");
    let player = kit.id(ann);
    kit.act(|world| world.give_experience(player, 1000));
    assert!(kit.player(ann).session().is_some());
    assert_eq!(CALLS.load(Ordering::Relaxed), 2, "it starts, and hears who has joined");
}

#[test]
fn a_game_that_keeps_causing_its_own_events_is_stopped_and_blamed() {
    struct Restless(SessionId);
    struct Looping;

    impl MiniGame for Restless {
        fn handle(&mut self, world: &mut World, event: SessionEvent) {
            match event {
                SessionEvent::AccountJoined(account) => world.leave_match(self.0, account),
                SessionEvent::AccountLeft(account) => world.join_match(self.0, account).unwrap(),
                _ => {}
            }
        }
    }

    impl MiniGameRules for Looping {
        fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
            Box::new(Restless(session))
        }
    }

    impl Plugin for Looping {
        fn name(&self) -> &'static str {
            "looping"
        }

        fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
            registry.resumable_kind::<Board, _>("board", |_, _, _| Looping)
        }
    }

    let mut kit = Kit::new(load(Looping, "board", ""));
    let ann = kit.join("Ann");
    assert!(catch_unwind(AssertUnwindSafe(|| open(&mut kit, ann))).is_err());
    assert_eq!(kit.channel().plugin_to_blame(), Some("looping"));
}
