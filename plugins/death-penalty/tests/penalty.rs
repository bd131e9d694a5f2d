//! What deaths cost, played through the test kit. Its store checks every change of Zen against the ledger.

use std::sync::Arc;

use devias_death_penalty::DeathPenalty;
use devias_world::characters::experience_for_level;
use devias_world::mini_games::{MiniGame, MiniGameRules, SessionEvent};
use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Chance, GameSource, Plugin, PluginError, Registry, SessionId, World};

const LOSSES: &str = r#"
[[loss]]
min_level = 200
experience = "10%"
zen = "50%"
most_zen = 300
killers = ["monster", "nothing"]
in_mini_games = true

[[loss]]
min_level = 10
experience = "1%"
zen = "5%"
"#;

/// A mini-game on the Silent Map in which nothing happens.
struct Idle;

impl MiniGame for Idle {
    fn handle(&mut self, _: &mut World, _: SessionEvent) {}
}

impl MiniGameRules for Idle {
    fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
        Box::new(Idle)
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(MapId(40))
    }
}

impl Plugin for Idle {
    fn name(&self) -> &'static str {
        "idle"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.seed_file(
            "seed-data/mini-games/idle.toml",
            b"[[game]]\nid = 'idle'\nname = 'Idle'\nkind = 'idle'",
        )?;
        registry.mini_game_kind("idle", |_, _, _| Idle)
    }
}

fn source(losses: &str) -> GameSource {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut source = source_with(root, vec![Arc::new(DeathPenalty), Arc::new(Idle)], &[], &[]);
    source.files.add_patch("seed-data/death-penalty.toml", losses);
    source
}

fn kit(losses: &str) -> Kit {
    Kit::new(source(losses).load().unwrap())
}

/// Returns a player outside any safe zone, who has 1,000 Zen and this much experience within its level.
fn hero(kit: &mut Kit, name: &str, level: u16, experience: u32) -> Client {
    let client = kit.join(name);
    for line in ["/move Silent Map 100 100", "/setmoney 1000", &format!("/setlevel {level}")] {
        kit.say(client, line);
    }
    let id = kit.id(client);
    kit.act(|world| world.give_experience(id, experience));
    client
}

fn fall_to_monster(kit: &mut Kit, client: Client) {
    let id = kit.id(client);
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(MonsterKind(3), Tile::new(100, 101), Direction::default());
    monster.figures = Some(Figures { level: 1, health: 1, ..Figures::default() });
    kit.act(|world| {
        let monster = world.spawn_monster(instance, monster).unwrap();
        world.wound(monster, id, Chance::CERTAIN);
        world.remove_monster(monster);
    });
    assert!(kit.player(client).is_dead());
}

/// Returns the experience within the player's level, and its Zen.
fn left(kit: &Kit, client: Client) -> (u64, u32) {
    let character = kit.player(client).character();
    (character.experience - experience_for_level(character.level), character.zen.0)
}

#[test]
fn a_death_costs_nothing_by_default() {
    let mut kit = kit("");
    let ann = hero(&mut kit, "Ann", 300, 5000);
    fall_to_monster(&mut kit, ann);
    assert_eq!(left(&kit, ann), (5000, 1000));
}

#[test]
fn the_first_loss_that_fits_is_taken_shown_and_booked_and_never_takes_a_level() {
    let mut kit = kit(LOSSES);
    // Level 10 takes 4,420 experience.
    for (name, level, expected) in [("Ann", 9, (500, 1000)), ("Bob", 200, (0, 700)), ("Cid", 10, (456, 950))]
    {
        let client = hero(&mut kit, name, level, 500);
        fall_to_monster(&mut kit, client);
        assert_eq!((kit.player(client).level(), left(&kit, client)), (level, expected));
    }
    let dan = hero(&mut kit, "Dan", 10, 500);
    fall_to_monster(&mut kit, dan);
    kit.wait_seconds(4);
    let messages = kit.received(dan);
    assert_eq!(notices(&messages), "Your death has cost you 44 experience.\nYour death has cost you 50 Zen.");
    let total = experience_for_level(10) + 456;
    assert!(messages.iter().any(
        |message| matches!(message, ServerMessage::Respawned { experience, zen: Zen(950), .. } if *experience == total)
    ));
    let booked = kit.store.payments.iter().filter(|payment| payment.reason == "death");
    assert_eq!(booked.map(|payment| payment.amount).sum::<u64>(), 400);
}

#[test]
fn a_loss_applies_only_to_its_killers() {
    let mut kit =
        kit("[[loss]]\nkillers = 'player'\nzen = '10%'\n[[loss]]\nkillers = 'nothing'\nzen = '20%'");
    let [ann, bob, cid, dan] = ["Ann", "Bob", "Cid", "Dan"].map(|name| hero(&mut kit, name, 10, 0));
    fall_to_monster(&mut kit, ann);
    let id = kit.id(bob);
    kit.act(|world| world.kill_player(id));
    for line in ["/set str 30000", "/set agi 30000"] {
        kit.say(dan, line);
    }
    for _ in 0..50 {
        let target = kit.player(cid).object();
        kit.send(dan, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
        kit.wait_seconds(1);
    }
    assert_eq!([ann, bob, cid].map(|client| left(&kit, client).1), [1000, 800, 900]);
}

#[test]
fn a_death_in_a_mini_game_costs_something_only_if_the_loss_says_so() {
    let mut kit = kit(LOSSES);
    let game = kit.world().data().mini_games[0].clone();
    for (name, level, zen) in [("Ann", 100, 1000), ("Bob", 200, 700)] {
        let client = hero(&mut kit, name, level, 0);
        let id = kit.id(client);
        kit.act(|world| world.enter_mini_game(id, &game)).unwrap();
        fall_to_monster(&mut kit, client);
        assert_eq!(left(&kit, client).1, zen);
    }
}

#[test]
fn a_death_cancels_a_trade_before_any_zen_is_taken() {
    let mut kit = kit(LOSSES);
    let [ann, bob] = ["Ann", "Bob"].map(|name| hero(&mut kit, name, 10, 0));
    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
    kit.send(ann, ClientMessage::OfferZen(Zen(1000)));
    kit.wait_seconds(2);
    kit.send(ann, ClientMessage::AgreeToTrade(true));
    assert_eq!(kit.player(ann).offered_zen(), Zen(1000));
    fall_to_monster(&mut kit, ann);
    kit.send(bob, ClientMessage::AgreeToTrade(true));
    assert_eq!([ann, bob].map(|client| left(&kit, client).1), [950, 1000]);
}

#[test]
fn mistakes_and_a_loss_that_never_applies_are_named() {
    let wrong = "[[loss]]\nzen = 5\n[[loss]]\nkillers = 'monstre'\n[[loss]]\nmin_level = 9\nmax_level = 8";
    let found = source(wrong).load().unwrap_err().to_string();
    for words in
        [":2: zen: \"5\" is not between 0% and 100%", "did you mean \"monster\"", ":7: `max_level` is below"]
    {
        assert!(found.contains(words), "{found}");
    }
    let hidden = source("[[loss]]\nzen = '1%'\n[[loss]]\nmin_level = 9\nzen = '2%'").load().unwrap();
    assert!(hidden.gaps().iter().any(|gap| gap.line == 4 && gap.problem.contains("never applies")));
}

/// The first master level takes 35,507,050 experience.
#[test]
fn a_loss_can_be_for_masters_and_is_then_a_share_of_their_master_level() {
    let mut source = source("[[loss]]\nmasters = true\nexperience = \"1%\"");
    assert!(source.files.replace("seed-data/classes.csv", "Blade Master,,", "Blade Master,yes,"));
    let mut kit = Kit::new(source.load().unwrap());
    let ann = kit.join_as("Ann", ClassId(7), devias_world::Role::GameMaster);
    kit.say(ann, "/move Silent Map 100 100");
    kit.say(ann, "/setlevel 400");
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, 1_000_000));
    fall_to_monster(&mut kit, ann);
    assert_eq!(kit.player(ann).character().mastery.experience, 1_000_000 - 355_070);

    let bob = hero(&mut kit, "Bob", 300, 5000);
    fall_to_monster(&mut kit, bob);
    assert_eq!(left(&kit, bob), (5000, 1000));
}
