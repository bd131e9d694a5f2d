use std::collections::{BTreeMap, BTreeSet};

use devias::world::monsters::Monster;
use devias_doppelganger::RANKING;

use crate::*;

const GAMES: &str = "seed-data/mini-games/doppelganger.toml";
const SIGN: ItemKind = ItemKind::new(14, 110);
const SLAUGHTERER: MonsterKind = MonsterKind(530);
const ICE_WALKER: MonsterKind = MonsterKind(531);
const LARVA: MonsterKind = MonsterKind(532);
const BOMB: MonsterKind = MonsterKind(533);
const ELF: MonsterKind = MonsterKind(534);
const INTERIM_CHEST: MonsterKind = MonsterKind(541);
const FINAL_CHEST: MonsterKind = MonsterKind(542);

fn entered<const N: usize>(kit: &mut Kit, names: [&str; N], level: u16) -> [Client; N] {
    let clients = names.map(|name| hero(kit, name, level, LUGARD));
    kit.form_party(&clients);
    for client in clients {
        give(kit, client, MIRROR, 0);
        let replies = kit.request(client, ClientMessage::enter_doppelganger());
        assert_eq!(news(&replies)[0], Doppelganger::Entry(DoppelgangerEntry::Entered));
    }
    clients
}

fn news(messages: &[ServerMessage]) -> Vec<Doppelganger> {
    messages
        .iter()
        .filter_map(|it| if let ServerMessage::Doppelganger(news) = it { Some(news.clone()) } else { None })
        .collect()
}

fn count(kit: &Kit, client: Client, kind: MonsterKind) -> usize {
    kit.monsters(client).filter(|monster| monster.kind() == kind).count()
}

/// Kills all that come but those spared, for so many seconds. Returns how many of each kind.
pub fn hold(kit: &mut Kit, client: Client, seconds: u64, spared: &[MonsterKind]) -> BTreeMap<u16, usize> {
    let mut killed = BTreeMap::new();
    for _ in 0..seconds {
        let is_victim = |monster: &Monster| monster.can_be_hurt() && !spared.contains(&monster.kind());
        for it in kit.monsters(client).filter(|it| is_victim(it)) {
            *killed.entry(it.kind().0).or_default() += 1;
        }
        kit.kill(client, usize::MAX, is_victim);
        kit.wait_seconds(1);
    }
    killed
}

pub fn open_final_chest(kit: &mut Kit, client: Client) {
    step_to(kit, client, kit.nearest(client, FINAL_CHEST).tile());
    kit.talk_to(client, FINAL_CHEST);
}

#[test]
fn five_signs_become_a_mirror_and_lugard_still_takes_scraps() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann", 50, LUGARD);
    kit.say(ann, "/item 14 110 0 4");
    assert_eq!([SIGN, MIRROR].map(|kind| kit.count(ann, kind)), [4, 0]);
    kit.say(ann, "/item 14 110 0 7");
    assert_eq!([SIGN, MIRROR].map(|kind| kit.count(ann, kind)), [1, 2]);
    kit.say(ann, "/item 14 101 0 5");
    let window = ServerMessage::Window { window: NpcWindow::LugardDoppelgangerEntry, parameter: 0 };
    assert_eq!(kit.talk_to(ann, LUGARD).pop(), Some(window));
    assert_eq!(kit.count(ann, ItemKind::new(14, 102)), 1);
}

#[test]
fn a_lone_defender_meets_the_exact_horde_and_wins_one_chest() {
    let mut kit = kit();
    let [ann] = entered(&mut kit, ["Ann"], 400);
    kit.wait_seconds(90);
    let before = news(&kit.received(ann));
    let playing = Doppelganger::Phase(DoppelgangerPhase::Playing);
    assert_eq!(
        before[..3],
        [
            Doppelganger::Phase(DoppelgangerPhase::Preparing),
            playing,
            Doppelganger::Through { count: 0, limit: 3 }
        ]
    );
    let killed = hold(&mut kit, ann, 600, &[]);
    let in_groups: usize = [533, 534, 535, 536, 537, 539].map(|kind| killed[&kind]).iter().sum();
    assert_eq!((in_groups, [530, 529, 538, 531].map(|kind| killed[&kind])), (419, [2, 1, 3, 1]));

    let heard = news(&kit.received(ann));
    assert_eq!(heard.iter().filter(|it| matches!(it, Doppelganger::Clock { .. })).count(), 599);
    let last =
        [Doppelganger::Outcome(DoppelgangerOutcome::Defended), Doppelganger::Phase(DoppelgangerPhase::Over)];
    assert_eq!((&heard[heard.len() - 2..], count(&kit, ann, FINAL_CHEST)), (&last[..], 1));
    open_final_chest(&mut kit, ann);
    assert_eq!(count(&kit, ann, FINAL_CHEST), 0);
    kit.wait_seconds(60);
    assert_eq!(
        (kit.place(ann).0, kit.count(ann, MIRROR), score(&kit, ann, RANKING)),
        (MapId(51), 0, Some(1))
    );
}

#[test]
fn each_further_player_adds_199_and_the_table_sets_their_strength() {
    let mut kit = kit();
    let [ann, ..] = entered(&mut kit, ["Ann", "Bob", "Cat", "Dan", "Eve"], 400);
    kit.wait_seconds(90);
    let mut killed = 0;
    while count(&kit, ann, ELF) == 0 {
        killed += hold(&mut kit, ann, 1, &[]).values().sum::<usize>();
    }
    assert_eq!(kit.nearest(ann, ELF).health(), 19_900);
    let left = kit.world().time_left(kit.player(ann).session().unwrap()).as_secs();
    killed += hold(&mut kit, ann, left, &[]).values().sum::<usize>();
    assert_eq!(killed, 419 + 4 * 199 + 3 + 3 + 5);
}

#[test]
fn on_each_map_the_third_monster_at_the_circle_loses_the_game() {
    let mut seen = BTreeSet::new();
    for seed in 0..40 {
        let mut kit = Kit::at(game(), "2027-01-04T21:00", "Europe/Berlin", seed);
        let [ann] = entered(&mut kit, ["Ann"], 10);
        if !seen.insert(kit.place(ann).0.0) {
            continue;
        }
        kit.say(ann, "/hide");
        kit.wait_until(|kit| !is_playing(kit, ann));
        let heard = news(&kit.received(ann));
        let through = heard
            .iter()
            .filter_map(|it| if let Doppelganger::Through { count, .. } = it { Some(*count) } else { None });
        assert!(through.clone().is_sorted() && through.max() == Some(3), "{heard:?}");
        assert!(heard.contains(&Doppelganger::Outcome(DoppelgangerOutcome::Overrun)));
        assert!(heard.iter().any(|it| matches!(it, Doppelganger::Front(GaugePosition(18..)))));
        assert_eq!((kit.store.count(MIRROR), score(&kit, ann, RANKING)), (0, None));
        if seen.len() == 4 {
            break;
        }
    }
    assert_eq!(Vec::from_iter(seen), [65, 66, 67, 68]);
}

#[test]
fn the_barrier_stands_until_the_fight_and_latecomers_are_told_that_it_has_begun() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| hero(&mut kit, name, 50, LUGARD));
    kit.form_party(&[ann, bob]);
    for client in [ann, bob] {
        give(&mut kit, client, MIRROR, 0);
    }
    let barriers = |messages: Vec<ServerMessage>| -> Vec<bool> {
        messages
            .into_iter()
            .filter_map(
                |it| if let ServerMessage::TerrainChanged { set, .. } = it { Some(set) } else { None },
            )
            .collect()
    };
    assert_eq!(barriers(kit.request(ann, ClientMessage::enter_doppelganger())), [true]);
    kit.wait_seconds(30);
    assert_eq!(
        news(&kit.request(bob, ClientMessage::enter_doppelganger())),
        [Doppelganger::Entry(DoppelgangerEntry::HasBegun)]
    );
    kit.wait_seconds(59);
    assert!(barriers(kit.received(ann)).is_empty());
    kit.wait_seconds(1);
    assert_eq!((barriers(kit.received(ann)), kit.count(bob, MIRROR)), (vec![false], 1));
}

#[test]
fn a_slaughterer_sweeps_players_aside_and_comes_back_as_hurt_as_it_was() {
    let mut kit = kit_with(&[(GAMES, "at = \"1m\"", "at = \"4s\"")]);
    let [ann] = entered(&mut kit, ["Ann"], 100);
    kit.say(ann, "/set agi 20");
    kit.wait_seconds(90);
    hold(&mut kit, ann, 5, &[SLAUGHTERER]);
    let object = kit.nearest(ann, SLAUGHTERER).object();
    let tile = kit.nearest(ann, SLAUGHTERER).tile();
    step_to(&mut kit, ann, tile);
    kit.say(ann, "/set agi 60000");
    kit.say(ann, "/set str 2000");
    kit.send(ann, ClientMessage::Hit { target: object, animation: 120, facing: Direction::default() });
    let left = kit.nearest(ann, SLAUGHTERER).health();
    let full = kit.nearest(ann, SLAUGHTERER).figures().health;
    assert!(left < full);

    hold(&mut kit, ann, 1, &[SLAUGHTERER]);
    let mut was_thrown = false;
    while !was_thrown {
        let ahead = kit.received(ann).into_iter().rev().find_map(|it| match it {
            ServerMessage::Walked { id, to, .. } if id == object => Some(to),
            _ => None,
        });
        let tile = ahead.unwrap_or(kit.nearest(ann, SLAUGHTERER).tile());
        step_to(&mut kit, ann, tile);
        let stood = kit.place(ann).1;
        hold(&mut kit, ann, 1, &[SLAUGHTERER]);
        was_thrown = kit.place(ann).1 != stood;
    }
    while !news(&kit.received(ann)).contains(&Doppelganger::Through { count: 1, limit: 3 }) {
        hold(&mut kit, ann, 1, &[SLAUGHTERER]);
    }
    hold(&mut kit, ann, 4, &[SLAUGHTERER]);
    assert_eq!((count(&kit, ann, SLAUGHTERER), kit.nearest(ann, SLAUGHTERER).health()), (1, left));
}

#[test]
fn a_bomb_blows_itself_up_beside_a_player_and_is_not_counted() {
    let mut kit = kit();
    let [ann] = entered(&mut kit, ["Ann"], 100);
    kit.wait_seconds(90);
    while count(&kit, ann, BOMB) == 0 {
        hold(&mut kit, ann, 1, &[BOMB]);
    }
    let bomb = kit.nearest(ann, BOMB).object();
    let tile = kit.nearest(ann, BOMB).tile();
    step_to(&mut kit, ann, tile);
    hold(&mut kit, ann, 10, &[BOMB]);
    let heard = kit.received(ann);
    assert!(
        heard
            .iter()
            .any(|it| matches!(it, ServerMessage::Cast(cast) if (cast.skill.0, cast.caster) == (239, bomb)))
    );
    assert!(heard.contains(&ServerMessage::Killed { victim: bomb, killer: bomb }));
    assert!(!news(&heard).iter().any(|it| matches!(it, Doppelganger::Through { .. })));
}

#[test]
fn ice_walkers_hold_their_place_and_their_escape_doubles_the_horde() {
    for escapes in [false, true] {
        let mut kit = kit_with(&[(GAMES, "at = \"5m 55s\"", "at = \"5s\"")]);
        let [ann, _] = entered(&mut kit, ["Ann", "Bob"], 10);
        kit.wait_seconds(90);
        hold(&mut kit, ann, 5, &[]);
        let tiles = |kit: &Kit| {
            kit.monsters(ann).filter(|it| it.kind() == ICE_WALKER).map(Monster::tile).collect::<Vec<_>>()
        };
        let first = tiles(&kit);
        let marker = news(&kit.received(ann))
            .into_iter()
            .find_map(|it| if let Doppelganger::IceWalker(at) = it { at } else { None });
        assert!(first.len() == 2 && (3..=18).contains(&marker.unwrap().0));
        step_to(&mut kit, ann, first[0]);
        hold(&mut kit, ann, 40, &[ICE_WALKER]);
        assert_eq!(tiles(&kit), first);
        hold(&mut kit, ann, 21, if escapes { &[ICE_WALKER] } else { &[] });
        let heard = kit.received(ann);
        assert!(tiles(&kit).is_empty() && news(&heard).contains(&Doppelganger::IceWalker(None)));
        assert!(countdowns(&heard).contains(&Countdown::IceWalkerLeaves));
        hold(&mut kit, ann, 1, &[]);
        while count(&kit, ann, ELF) == 0 {
            hold(&mut kit, ann, 1, &[]);
        }
        assert_eq!(kit.nearest(ann, ELF).health(), if escapes { 2000 } else { 1000 });
    }
}

#[test]
fn of_a_slaughterers_three_chests_one_opens_for_one_player() {
    const SETTINGS: &str = "seed-data/doppelganger/doppelganger.toml";
    for larvae in [0, 2] {
        let chance = format!("larva_chance = {}", larvae / 2);
        let only_chaos = (
            "seed-data/doppelganger/chests.csv",
            "interim,,,100%,,,,,,14/13 14/14 14/16 14/22\ninterim,,,10%,1,,,,,Loch's Feather\n",
            "",
        );
        let mut kit = kit_with(&[
            (GAMES, "at = \"1m\"", "at = \"2s\""),
            (GAMES, "at = \"4m\"", "at = \"10s\""),
            (SETTINGS, "larva_chance = \"60%\"", &chance),
            only_chaos,
        ]);
        let [ann, bob] = entered(&mut kit, ["Ann", "Bob"], 10);
        kit.wait_seconds(90);
        hold(&mut kit, ann, 3, &[]);
        let chests: Vec<_> = kit
            .monsters(ann)
            .filter(|it| it.kind() == INTERIM_CHEST)
            .map(|it| (it.object(), it.tile()))
            .collect();
        assert_eq!(chests.len(), 3);
        for client in [ann, bob] {
            step_to(&mut kit, client, chests[0].1);
        }
        kit.fill_bag(ann);
        for (client, chest) in [(ann, 0), (bob, 0), (bob, 1)] {
            kit.send(client, ClientMessage::Talk(chests[chest].0));
        }
        assert_eq!([INTERIM_CHEST, LARVA].map(|kind| count(&kit, ann, kind)), [0, larvae]);
        assert_eq!(kit.store.count(ItemKind::new(12, 15)), usize::from(larvae == 0));
        hold(&mut kit, ann, 10, &[]);
        assert_eq!(count(&kit, ann, INTERIM_CHEST), 3);
        hold(&mut kit, ann, 60, &[]);
        assert_eq!(count(&kit, ann, INTERIM_CHEST), 0);
    }
}

#[test]
fn the_final_chest_draws_by_the_table() {
    let settings = "seed-data/doppelganger/doppelganger.toml";
    let mut kit = kit_with(&[
        (GAMES, "fight = \"10m\"", "fight = \"1s\""),
        (GAMES, "\"30s\", standby = \"60s\"", "\"1s\", standby = \"1s\""),
        (settings, "draws = 5", "draws = 49"),
    ]);
    let mut prizes = Vec::new();
    for number in 0..100 {
        let [client] = entered(&mut kit, [&format!("Hero{number}")], 250);
        kit.wait_seconds(3);
        open_final_chest(&mut kit, client);
        let loot = kit.world().loot_in(kit.player(client).instance());
        prizes
            .extend(loot.filter_map(|(_, loot)| if let Loot::Item(item) = loot { Some(item) } else { None }));
        kit.disconnect(client);
    }
    // 5,000 draws. Weapons and armour each come in 10% and jewels in 1.7%, give or take three deviations.
    let [weapons, armour, jewels] = [0..=5, 7..=11, 14..=14]
        .map(|groups| prizes.iter().filter(|it| groups.contains(&it.kind.group)).count());
    assert!(
        (436..=564).contains(&weapons) && (436..=564).contains(&armour) && (56..=111).contains(&jewels),
        "{weapons} {armour} {jewels}"
    );
    let sets: BTreeSet<_> = prizes.iter().filter(|it| it.kind.group == 8).map(|it| it.kind.number).collect();
    assert_eq!(Vec::from_iter(sets), [15, 17, 18, 19, 27, 41]);
    assert_eq!(prizes.iter().map(|it| it.level).max(), Some(7));
    let [lucky, excellent] = [|it: &&ItemView| it.luck, |it: &&ItemView| it.excellent != 0]
        .map(|has| prizes.iter().filter(has).count());
    assert!((70..=130).contains(&lucky) && (25..=65).contains(&excellent), "{lucky} {excellent}");
}

#[test]
fn a_win_counts_once_whether_the_chest_is_left_shut_or_the_server_crashes() {
    let mut kit = kit_with(&[
        (GAMES, "fight = \"10m\"", "fight = \"1s\""),
        ("seed-data/doppelganger/doppelganger.toml", "draws = 5", "draws = 49"),
    ]);
    let [ann] = entered(&mut kit, ["Ann"], 250);
    kit.wait_seconds(95);
    assert_eq!(count(&kit, ann, FINAL_CHEST), 1);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((kit.count(ann, MIRROR), score(&kit, ann, RANKING)), (1, None));

    let [bob, cat] = entered(&mut kit, ["Bob", "Cat"], 250);
    let owned = kit.player(bob).belongings().all().len();
    kit.wait_seconds(95);
    kit.disconnect(cat);
    kit.wait_seconds(65);
    assert_eq!([bob, cat].map(|client| score(&kit, client, RANKING)), [Some(1); 2]);
    assert!(!is_playing(&kit, bob) && kit.player(bob).belongings().all().len() > owned);
}

#[test]
fn without_terrain_nobody_walks_round_the_barrier() {
    let mut kit = kit();
    let [ann] = entered(&mut kit, ["Ann"], 100);
    let definition = kit.world().session(kit.player(ann).session().unwrap()).unwrap().definition().clone();
    let bounds = definition.venue.as_ref().unwrap().bounds[0];
    let start = Tile::new(bounds.max().x, kit.place(ann).1.y);
    let distance_walked = |kit: &mut Kit| {
        step_to(kit, ann, start);
        let facing = Direction::new(5);
        for _ in 0..25 {
            kit.send(ann, ClientMessage::Walk { from: kit.place(ann).1, steps: vec![facing], facing });
            kit.wait(std::time::Duration::from_millis(500));
        }
        kit.place(ann).1.distance(start)
    };
    assert!((3..18).contains(&distance_walked(&mut kit)));
    kit.wait_seconds(80);
    assert_eq!(distance_walked(&mut kit), 25);
}
