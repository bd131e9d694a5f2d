//! The end and its pay, crashes, outages, reloads and practices.

use devias_castle_siege::{Structure, StructureKind, Structures};

use super::*;

const BLESS: ItemKind = ItemKind::new(14, 13);
const SOUL: ItemKind = ItemKind::new(14, 14);

fn statue_life(kit: &Kit) -> u32 {
    Structures::of(kit.world())
        .get(kit.world().data(), Structure { kind: StructureKind::Statue, number: 1 })
        .life
}

#[test]
fn the_side_that_defends_at_the_end_wins_and_those_who_fought_a_minute_are_paid_once() {
    let mut siege = Siege::new();
    slay(&mut siege.kit, siege.wolves[0], siege.lions[0]);
    siege.kit.say(siege.lions[1], "/move Lorencia 130 130");
    siege.kit.fill_bag(siege.wolves[2]);
    siege.capture();
    siege.kit.disconnect(siege.wolves[1]);
    die(&mut siege.kit, siege.lions[0]);
    siege.end();
    assert_eq!((siege.holder(), statue_life(&siege.kit)), (Some(siege.attacker), 0));
    assert_eq!(side(&siege.kit, siege.wolves[0]), None);
    assert!(heard(&mut siege.kit, siege.wolves[0]).contains(&SiegeBattle::Running(false)));
    assert_eq!(
        [GATE, MonsterKind(288), MonsterKind(221)].map(|kind| on_map(&siege.kit, kind).len()),
        [6, 0, 0]
    );
    for _ in 0..2 {
        siege.kit.wait_seconds(10);
        siege.kit.crash();
        siege.log_all_in();
    }
    siege.kit.wait_seconds(5);
    let Siege { kit, lions, wolves, .. } = &mut siege;
    assert_eq!(
        [wolves[0], wolves[1], lions[0], lions[1]].map(|it| zen(kit, it)),
        [2_000_000, 2_000_000, 500_000, 0]
    );
    assert_eq!(
        [wolves[0], wolves[1], lions[0]].map(|it| score(kit, it, RANKING)),
        [Some(101), Some(100), Some(25)]
    );
    assert_eq!(kit.count(wolves[2], SOUL), 0, "her bag is full");
    let id = kit.id(wolves[2]);
    kit.act(|world| world.exchange(id, &[(BLESS, 5)], &[])).unwrap();
    let wen = kit.return_as(wolves[2]);
    kit.wait_seconds(5);
    assert_eq!(kit.count(wen, SOUL), 1);
}

#[test]
fn a_crash_resumes_with_the_sides_the_damage_and_the_time_that_was_left() {
    let mut siege = Siege::new();
    siege.capture();
    let [wolf, ..] = siege.wolves;
    let [leo, _] = siege.lions;
    go(&mut siege.kit, leo, Tile::new(93, 113));
    let gate = siege.kit.nearest(leo, GATE).object();
    strike(&mut siege.kit, leo, gate);
    defences::place_stone(&mut siege.kit, leo);
    siege.kit.say(wolf, "/setmoney 500000");
    go(&mut siege.kit, wolf, Tile::new(93, 150));
    siege.kit.expect(wolf, "/siege hire spearman", "1 of 40");
    siege.kit.kill(leo, 1, |monster| monster.kind() == GATE && monster.tile().x == 67);
    siege.kit.wait_seconds(90);
    let standing = |kit: &Kit| {
        [277, 283, 288, 287, 278, 215].map(|kind| {
            let mut all: Vec<_> =
                on_map(kit, MonsterKind(kind)).iter().map(|it| (it.tile(), it.health())).collect();
            all.sort_unstable();
            all
        })
    };
    let before = standing(&siege.kit);
    assert_eq!(before.each_ref().map(Vec::len), [5, 0, 6, 1, 1, 0]);
    assert!(before[0].iter().any(|(_, life)| *life < 1_900_000));
    let left = time_left(&siege.kit).unwrap();

    siege.kit.crash();
    siege.log_all_in();
    assert_eq!(standing(&siege.kit), before);
    assert!(time_left(&siege.kit).unwrap().abs_diff(left) <= 5);
    assert_eq!([siege.wolves[0], siege.lions[0]].map(|it| side(&siege.kit, it)), [Some(1), Some(2)]);
    siege.end();
    assert_eq!(siege.holder(), Some(siege.attacker));
}

#[test]
fn the_clock_stands_still_for_up_to_half_an_hour_while_the_server_is_down() {
    for (back_at, minutes_left) in [("20:20", Some(119)), ("22:10", Some(20)), ("22:40", None)] {
        let mut siege = Siege::new();
        siege.capture();
        siege.kit.restart_as_rehearsal(&format!("2027-01-09T{back_at}"), "UTC");
        siege.kit.wait_seconds(2);
        assert_eq!(time_left(&siege.kit).map(|seconds| (seconds + 30) / 60), minutes_left, "{back_at}");
        siege.kit.wait_seconds(if minutes_left == Some(20) { 21 * 60 } else { 0 });
        let is_over = minutes_left != Some(119);
        assert_eq!(siege.holder(), Some(if is_over { siege.attacker } else { siege.owner }), "{back_at}");
    }
}

#[test]
fn the_battle_outlasts_an_outage_of_the_database_and_a_reload() {
    let mut siege = Siege::new();
    siege.break_statues();
    siege.seal(siege.wolves);
    siege.kit.pause_store(true);
    siege.kit.wait_seconds(20);
    siege.kit.pause_store(false);
    siege.kit.reload(source(&[(FILE, "hold_for = \"60s\"", "hold_for = \"30s\"")]).load().unwrap());
    assert_eq!([GATE, CROWN].map(|kind| on_map(&siege.kit, kind).len()), [6, 1]);
    siege.kit.wait_seconds(12);
    siege.end();
    assert_eq!(siege.holder(), Some(siege.attacker));
}

#[test]
fn a_battle_that_is_called_off_changes_nothing() {
    let mut siege = Siege::new();
    siege.capture();
    siege.kit.say(siege.lions[0], "/event stop Castle Siege");
    siege.kit.wait_seconds(3);
    assert_eq!((siege.holder(), statue_life(&siege.kit)), (Some(siege.owner), 1_500_000));
    assert_eq!((side(&siege.kit, siege.wolves[0]), zen(&siege.kit, siege.wolves[0])), (None, 0));
    siege.kit.crash();
    assert_eq!(time_left(&siege.kit), None);
}

#[test]
fn a_practice_decides_nothing_and_gives_way_to_the_real_battle() {
    let quick = source(&[(FILE, "hold_for = \"60s\"", "hold_for = \"5s\"")]);
    let mut siege = Siege::before(quick.load().unwrap());
    let [wolf, ..] = siege.wolves;
    siege.kit.expect(wolf, "/siege battle Lions Bears", "Bears");
    siege.kit.expect(wolf, "/siege battle Lions Lions", "on a side already");
    siege.kit.expect(wolf, "/siege battle - Lions Wolves", "practice has begun");
    siege.kit.expect(wolf, "/siege battle Lions Wolves", "running already");
    assert_eq!([siege.lions[0], wolf].map(|it| side(&siege.kit, it)), [Some(2), Some(3)]);
    siege.break_statues();
    siege.seal(siege.wolves);
    siege.kit.wait_seconds(6);
    assert_eq!(side(&siege.kit, wolf), Some(1));
    siege.end();
    assert_eq!((siege.holder(), statue_life(&siege.kit)), (Some(siege.owner), 1_500_000));

    siege.kit.expect(wolf, "/siege battle Wolves Lions", "practice has begun");
    siege.break_statues();
    let mut siege = siege.begun();
    assert_eq!([siege.lions[0], wolf].map(|it| side(&siege.kit, it)), [Some(1), Some(2)]);
    assert_eq!(on_map(&siege.kit, STATUE).len(), 4);
    siege.capture();
    siege.end();
    assert_eq!(siege.holder(), Some(siege.attacker));
}

#[test]
fn the_live_view_shows_the_sides_and_what_stands() {
    let mut siege = Siege::new();
    siege.break_statues();
    siege.kit.wait_seconds(1);
    let world = siege.kit.world();
    let games = world.watchable_games();
    let game = games.iter().find(|game| game.kind == KIND).unwrap();
    let Some(devias::world::panels::Part::LiveMap(map)) = world.live_map(game.session) else { panic!() };
    assert_eq!((map.party.len(), map.pieces.len(), map.figures.len()), (5, 6 + 6, 2 + 1 + 1));
    assert_eq!(map.barriers.iter().filter(|barrier| !barrier.is_open).count(), 6);
    siege.kit.expect(siege.lions[0], "/events", "Lions holds the castle");
}

#[test]
fn mistakes_in_the_battles_data_are_named() {
    let skills = "seed-data/castle-siege/skills.csv";
    for (file, from, to, words) in [
        (FILE, "\"62,103-72,112\", ", "", "has 4 buttons"),
        (FILE, "monster = \"Canon Tower\"", "monster = \"Crown\"", "nobody could attack this"),
        (FILE, "\"62,27-121,38\"", "\"62,27-121,138\"", "overlaps the `castle`"),
        (FILE, "gate = 96", "gate = 9999", "no map has this gate"),
        (skills, "Stun,battle_master", "Stun,general", "general"),
    ] {
        let error = source(&[(file, from, to)]).load().err().unwrap().to_string();
        assert!(error.contains(words) && error.contains(file), "{error}");
    }
}

#[test]
fn new_characters_get_no_prize_and_a_willing_victim_is_worth_three_kills() {
    let mut siege = Siege::new();
    siege.kit.say(siege.wolves[1], "/setlevel 149");
    siege.kit.say(siege.wolves[2], "/setlevel 150");
    for victim in [0, 0, 0, 0, 0, 1] {
        slay(&mut siege.kit, siege.wolves[0], siege.lions[victim]);
    }
    siege.kit.wait_seconds(60);
    siege.end();
    assert_eq!(siege.wolves.map(|it| score(&siege.kit, it, RANKING)), [Some(25 + 3 + 1), None, Some(25)]);
    assert_eq!(siege.wolves.map(|it| zen(&siege.kit, it)), [500_000, 0, 500_000]);
}

#[test]
fn the_gates_are_open_after_a_battle_that_has_ended_while_the_server_was_down() {
    let mut siege = Siege::new();
    let is_open = |kit: &Kit| {
        kit.world().is_walkable(kit.world().standing_instance(VALLEY).unwrap(), Tile::new(93, 115))
    };
    siege.kit.wait_seconds(5);
    assert!(!is_open(&siege.kit));
    siege.kit.restart_as_rehearsal("2027-01-10T09:00", "UTC");
    siege.kit.wait_seconds(2);
    assert_eq!((Round::of(siege.kit.world()).number, is_open(&siege.kit)), (1, true));
}
