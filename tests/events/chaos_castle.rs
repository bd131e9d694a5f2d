//! Chaos Castle, against the figures of OpenMU b29338b and the edges that MuMain draws. What it shares with the
//! other dungeons is tried in `every_dungeon`.

use devias::world::testkit::{Adventurer, Market};
use devias_chaos_castle::RANKING;

use crate::*;

pub const FILE: &str = "seed-data/mini-games/chaos-castle.toml";
pub const NO_BLASTS: (&str, &str, &str) = (FILE, "chance = \"50%\"\nthrows", "chance = \"0%\"\nthrows");
const ARMOR: ItemKind = ItemKind::new(13, 29);
const BLESS: ItemKind = ItemKind::new(14, 13);
const SOUL: ItemKind = ItemKind::new(14, 14);
const DEVIAS: MapId = MapId(2);
/// The fee of the second castle, which takes levels 50 to 119.
pub const FEE: u32 = 80_000;
/// Between the two pits, where no edge falls.
const MIDDLE: Tile = Tile::new(33, 91);
/// From the opening of the door to the fight.
const LOBBY: u64 = 5 * 60 + 30;

fn calm_kit() -> Kit {
    static GAME: OnceLock<Game> = OnceLock::new();
    Kit::new(GAME.get_or_init(|| source(&[NO_BLASTS]).load().unwrap()).clone())
}

fn request(code: PacketCode) -> ClientMessage {
    ClientMessage::Other { code, packet: vec![0xC1, 6, code.code, code.subcode.unwrap(), 0, 12] }
}

fn enter(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::enter_chaos_castle())
}

fn guest(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 100, CHARON);
    give(kit, client, ARMOR, 0);
    kit.say(client, &format!("/setmoney {FEE}"));
    client
}

/// Returns players in the middle of the second castle, at the start of the fight.
fn fighters<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    let clients = names.map(|name| guest(kit, name));
    for client in clients {
        _ = enter(kit, client);
        step_to(kit, client, MIDDLE);
    }
    kit.wait_seconds(LOBBY);
    clients
}

fn news(messages: &[ServerMessage]) -> Vec<ChaosCastle> {
    let of_castle = |message: &ServerMessage| match message {
        ServerMessage::ChaosCastle(news) => Some(*news),
        _ => None,
    };
    messages.iter().filter_map(of_castle).collect()
}

fn has_won(messages: &[ServerMessage]) -> Option<bool> {
    news(messages).into_iter().find_map(|news| match news {
        ChaosCastle::Outcome { won, .. } => Some(won),
        _ => None,
    })
}

fn strike(kit: &mut Kit, client: Client, victim: Client) {
    let target = kit.player(victim).object();
    kit.send(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
}

#[test]
fn the_level_and_the_class_pick_the_castle_and_its_fee() {
    let mut kit = kit();
    let knight = ClassId(4);
    let gladiator = ClassId(12);
    let master = ClassId(7);
    let cases = [
        (knight, 15, 18, 25_000),
        (knight, 49, 18, 25_000),
        (gladiator, 30, 19, 80_000),
        (knight, 120, 20, 150_000),
        (knight, 239, 21, 250_000),
        (knight, 240, 22, 400_000),
        (knight, 400, 23, 650_000),
        (master, 400, 53, 1_000_000),
    ];
    for (number, (class, level, map, fee)) in cases.into_iter().enumerate() {
        let client = guest(&mut kit, &format!("Case{number}"));
        kit.say(client, "/setmoney 1000000");
        kit.disconnect(client);
        let record = kit.store.characters.values_mut().find(|it| it.character.name == client.name).unwrap();
        record.character.class = class;
        record.character.level = level;
        let client = kit.return_as(client);
        assert_eq!(news(&enter(&mut kit, client)), [ChaosCastle::Entry(ChaosCastleEntry::Entered)]);
        assert_eq!(kit.place(client).0, MapId(map));
        assert_eq!((zen(&kit, client), kit.count(client, ARMOR)), (1_000_000 - fee, 0));
    }
}

#[test]
fn a_refusal_has_the_answer_that_the_client_shows() {
    let mut kit = kit_with(&[(FILE, "max_players = 70", "max_players = 1")]);
    let ann = guest(&mut kit, "Ann");
    let refused = |kit: &mut Kit, reason: &str, answer: Option<ChaosCastleEntry>| {
        let before = zen(kit, ann);
        let replies = enter(kit, ann);
        assert_told(&replies, reason);
        assert_eq!(news(&replies).pop(), answer.map(ChaosCastle::Entry));
        assert_eq!((is_playing(kit, ann), kit.count(ann, ARMOR), zen(kit, ann)), (false, 1, before));
    };
    kit.say(ann, "/setlevel 14");
    refused(&mut kit, "level 15", None);
    kit.say(ann, "/setlevel 100");
    kit.say(ann, "/setmoney 79999");
    refused(&mut kit, "80,000", Some(ChaosCastleEntry::FeeMissing));
    kit.say(ann, "/setmoney 80000");

    let uniria = ItemKind::new(13, 2);
    give(&mut kit, ann, uniria, 0);
    let in_bag = (Storage::INVENTORY, kit.slots_of(ann, uniria)[0]);
    let worn = (Storage::INVENTORY, Slot::PET);
    kit.send(ann, ClientMessage::MoveItem { from: in_bag, to: worn });
    refused(&mut kit, "Uniria", None);
    kit.send(ann, ClientMessage::MoveItem { from: worn, to: in_bag });

    let bob = guest(&mut kit, "Bob");
    _ = enter(&mut kit, bob);
    refused(&mut kit, "full", Some(ChaosCastleEntry::Full));
    let ask = |kit: &mut Kit| news(&kit.request(ann, request(PacketCode::ASK_ABOUT_CHAOS_CASTLE)));
    assert_eq!(ask(&mut kit), [ChaosCastle::Opening { wait: Default::default(), entered: 1 }]);
    kit.wait_seconds(5 * 60 + 1);
    refused(&mut kit, "is closed", Some(ChaosCastleEntry::NotOpen));
    assert!(matches!(ask(&mut kit)[..], [ChaosCastle::Opening { wait, .. }] if wait.as_secs() / 60 == 54));
}

#[test]
fn a_player_is_told_how_long_it_must_wait_inside_and_outside() {
    let mut kit = calm_kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| guest(&mut kit, name));
    let ask = |kit: &mut Kit| kit.request(bob, request(PacketCode::ASK_ABOUT_CHAOS_CASTLE));
    assert!(notices(&ask(&mut kit)).is_empty());
    kit.wait_seconds(90);
    assert_told(&enter(&mut kit, ann), "The fight begins in 4 min");
    kit.wait_seconds(LOBBY - 90);
    assert_eq!(countdowns(&kit.received(ann)), [Countdown::ChaosEntryCloses, Countdown::ChaosBegins]);
    assert_told(&ask(&mut kit), "It opens in 5");
}

#[test]
fn everyone_is_alone_inside_and_fights_only_after_the_start() {
    let mut kit = calm_kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| guest(&mut kit, name));
    kit.form_party(&[ann, bob]);
    kit.say(ann, "/set str 60000");
    kit.say(bob, "/set vit 20");
    kit.say(bob, "/set agi 20");
    for client in [ann, bob] {
        _ = enter(&mut kit, client);
        step_to(&mut kit, client, MIDDLE);
    }
    assert_eq!(kit.player(ann).party(), None);
    let guest = kit.player(bob).object();
    assert_told(&kit.request(ann, ClientMessage::InviteToParty(guest)), "alone");
    strike(&mut kit, ann, bob);
    assert!(!kit.player(bob).is_dead());

    kit.wait_seconds(LOBBY);
    assert_eq!(kit.monsters(ann).count(), 98);
    assert_eq!(kit.kill(ann, 98, |_| true), 98);
    while !kit.player(bob).is_dead() {
        strike(&mut kit, ann, bob);
        kit.wait_seconds(1);
    }
    assert!(!kit.world().is_outlaw(kit.id(ann)));
    let outcome = ChaosCastle::Outcome { won: true, experience: 0, monsters_killed: 98, players_killed: 1 };
    assert_eq!(news(&kit.received(ann)).pop(), Some(outcome));
    assert_eq!(has_won(&kit.received(bob)), Some(false));
    assert_eq!(score(&kit, ann, RANKING), Some(98 * 2 + 1));
    let loot = kit.world().loot_in(kit.player(ann).instance());
    let kinds: Vec<_> = loot
        .filter_map(|(_, loot)| if let Loot::Item(item) = loot { Some(item.kind) } else { None })
        .collect();
    assert!(kinds.contains(&BLESS) && kinds.contains(&SOUL) && kinds.len() <= 4, "{kinds:?}");
    kit.wait_seconds(60);
    assert_eq!([ann, bob].map(|client| kit.place(client).0), [DEVIAS; 2]);
}

#[test]
fn the_edges_fall_as_the_client_draws_them_however_fast_the_monsters_die() {
    let mut kit = calm_kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    let instance = kit.player(ann).instance();
    step_to(&mut kit, bob, Tile::new(24, 90));
    kit.kill(ann, 59, |_| true);
    kit.wait_seconds(10);
    assert!(is_playing(&kit, bob));

    _ = kit.received(ann);
    kit.kill(ann, 30, |_| true);
    kit.wait_seconds(20);
    assert_eq!(kit.place(bob).0, DEVIAS);
    let mut shown = 0;
    let mut falls = Vec::new();
    for news in news(&kit.received(ann)) {
        match news {
            ChaosCastle::State { living, .. } => shown = living,
            ChaosCastle::EdgeFalls(edge) => falls.push((edge, shown)),
            _ => {}
        }
    }
    assert_eq!((falls, shown), (vec![(0, 41), (1, 31), (2, 21)], 10));
    // MuMain's innermost edge is 27,79-40,80, 39,81-40,104, 27,103-38,104 and 27,81-28,102.
    let rest = Rect::new(Tile::new(29, 81), Tile::new(38, 102));
    let pits = [84, 96].map(|y| Rect::new(Tile::new(32, y), Tile::new(35, y + 3)));
    for tile in (20..50).flat_map(|x| (70..112).map(move |y| Tile::new(x, y))) {
        let is_floor = rest.contains(tile) && !pits.iter().any(|pit| pit.contains(tile));
        assert_eq!(kit.world().is_walkable(instance, tile), is_floor, "{tile}");
    }
    assert_eq!(kit.monsters(ann).filter(|monster| rest.contains(monster.tile())).count(), 9);
}

#[test]
fn a_blast_throws_those_near_it_outwards_and_off_the_floor() {
    let mut kit = kit_with(&[(FILE, NO_BLASTS.1, "chance = \"100%\"\nthrows")]);
    let [near, far, edge] = fighters(&mut kit, ["Near", "Far", "Edge"]);
    let blast = Tile::new(26, 91);
    let places = [(near, Tile::new(27, 92)), (far, Tile::new(30, 91)), (edge, Tile::new(24, 91))];
    for (client, tile) in places {
        step_to(&mut kit, client, tile);
    }
    let instance = kit.player(near).instance();
    let killer = kit.id(far);
    kit.act(|world| {
        let monsters: Vec<_> = world.monsters_in(instance).map(|(id, _)| id).collect();
        for other in &monsters[1..] {
            world.remove_monster(*other);
        }
        world.place_monster(monsters[0], blast);
        world.kill_monster(monsters[0], killer);
    });
    assert!(Rect::new(Tile::new(30, 95), Tile::new(31, 96)).contains(kit.player(near).tile()));
    assert_eq!(kit.player(far).tile(), Tile::new(30, 91));
    assert!(kit.player(edge).is_dead() && kit.player(edge).tile().x < 23);
}

#[test]
fn when_time_ends_the_best_survivor_wins_once_even_with_a_full_bag_and_a_crash() {
    let certain = (FILE, "chance = \"90%\"", "chance = \"100%\"");
    let mut kit = kit_with(&[NO_BLASTS, certain, (FILE, "fight = \"10m\"", "fight = \"20s\"")]);
    let [ann, bob, cat] = fighters(&mut kit, ["Ann", "Bob", "Cat"]);
    for (client, kills) in [(ann, 2), (bob, 5), (cat, 9)] {
        kit.kill(client, kills, |_| true);
    }
    kit.fill_bag(bob);
    let filling = kit.count(bob, BLESS) as usize;
    let session = kit.player(cat).session().unwrap();
    kit.wait(kit.world().time_left(session) - std::time::Duration::from_millis(1));
    die(&mut kit, cat);
    kit.wait_seconds(1);
    assert_eq!([ann, bob, cat].map(|it| has_won(&kit.received(it))), [Some(false), Some(true), Some(false)]);

    let prizes = [(12, 15), (14, 13), (14, 14), (14, 22), (14, 16)].map(|(group, n)| ItemKind::new(group, n));
    for _ in 0..2 {
        kit.crash();
        let clients = [ann, bob, cat].map(|client| kit.return_as(client));
        assert_eq!(clients.map(|it| score(&kit, it, RANKING)), [Some(4), Some(10), Some(18)]);
        assert_eq!(prizes.iter().map(|kind| kit.store.count(*kind)).sum::<usize>(), filling + 1);
        assert_eq!((kit.store.count(ARMOR), zen(&kit, clients[1])), (0, 0));
    }
}

#[test]
fn the_winner_of_a_higher_castle_can_get_an_ancient_item() {
    let mut kit = kit_with(&[NO_BLASTS, (FILE, "chance = \"20%\"", "chance = \"100%\"")]);
    let [ann] = fighters(&mut kit, ["Ann"]);
    kit.kill(ann, 99, |_| true);
    kit.wait_seconds(1);
    let is_ancient = |drop: &&DropView| matches!(drop.loot, Loot::Item(item) if item.ancient.is_some());
    assert_eq!(kit.drops(ann).iter().filter(is_ancient).count(), 1);
}

#[test]
fn a_lost_connection_is_a_loss() {
    let mut kit = calm_kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    kit.kill(ann, 98, |_| true);
    kit.disconnect(bob);
    kit.wait_seconds(5);
    assert_eq!((has_won(&kit.received(ann)), score(&kit, ann, RANKING)), (Some(true), Some(196)));
    let bob = kit.return_as(bob);
    assert_eq!((is_playing(&kit, bob), kit.count(bob, ARMOR), zen(&kit, bob)), (false, 0, 0));
}

/// Lets a knight of level 110 fight alone by ordinary requests, and returns whether it has won.
fn lone_run(is_well_equipped: bool, seed: u8) -> bool {
    let mut kit = Kit::at(game(), "2027-01-04T20:00", "Europe/Berlin", seed);
    let market = Market::at(kit.world().data(), 110);
    let outfit = if is_well_equipped { Market::well_equipped } else { Market::ill_equipped };
    let mut bot = outfit(&market, &mut kit, "Ann", ClassId(4));
    let ann = bot.client;
    let potion = ItemKind::new(14, 3);
    let id = kit.id(ann);
    while kit.count(ann, ARMOR) == 0 {
        kit.act(|world| world.exchange(id, &[(potion, 3)], &[])).unwrap();
        give(&mut kit, ann, ARMOR, 0);
    }
    kit.say(ann, &format!("/setmoney {FEE}"));
    _ = enter(&mut kit, ann);
    let session = kit.player(ann).session().unwrap();
    while kit.monsters(ann).count() == 0 {
        kit.wait_seconds(1);
    }
    let account = kit.player(ann).character().account;
    loop {
        let won = kit.world().session(session).is_some_and(|session| session.has_paid(account));
        if won || !is_playing(&kit, ann) {
            let points = kit.world().points(id, RANKING);
            println!(
                "seed {seed}: won {won} at {}, {points} points, {} potions",
                kit.place(ann).1,
                bot.deeds.potions
            );
            return won;
        }
        // It waits in the middle for the monsters, as a careful player does.
        if bot.prepare(&mut kit) && !bot.walk_towards(&mut kit, MIDDLE, 1) {
            bot.fight(&mut kit, 1);
        }
        kit.wait(Adventurer::TURN);
    }
}

#[test]
fn a_bot_with_honest_figures_wins_in_good_gear_and_loses_in_none() {
    // Even a good knight is blasted into a pit in most runs.
    assert!((1..=20).any(|seed| lone_run(true, seed)));
    assert!(!lone_run(false, 1));
}
