//! The switches, the crown and the capture.

use std::time::Duration;

use super::*;

fn hold(hold: CrownHold, seconds: u64) -> SiegeBattle {
    SiegeBattle::Crown { hold, left: Duration::from_secs(seconds) }
}

#[test]
fn the_crown_needs_fallen_statues_both_switches_and_the_commander() {
    let mut siege = Siege::new();
    let [wolf, wim, wen] = siege.wolves;
    assert_told(&siege.seal(siege.wolves), "Still standing: 4");
    siege.break_statues();
    assert_told(&siege.kit.talk_to(wolf, CROWN), "both switches");
    go(&mut siege.kit, siege.lions[0], SWITCHES[0].1);
    assert_told(&siege.kit.talk_to(siege.lions[0], SWITCHES[0].0), "Only the attackers");
    assert_told(&siege.seal([wim, wolf, wen]), "commander");
    go(&mut siege.kit, wim, SWITCHES[0].1);
    let replies = news_in(&siege.kit.talk_to(wim, SWITCHES[0].0));
    assert!(matches!(replies[..], [SiegeBattle::SwitchTaken { .. }]), "{replies:?}");
}

#[test]
fn a_broken_hold_keeps_its_time_and_never_sends_what_would_crash_a_client() {
    let mut siege = Siege::new();
    let [wolf, wim, wen] = siege.wolves;
    siege.break_statues();
    assert!(news_in(&siege.seal(siege.wolves)).contains(&hold(CrownHold::Begun, 60)));
    siege.kit.wait_seconds(20);
    siege.kit.received(wim);
    go(&mut siege.kit, wim, Tile::new(175, 200));
    go(&mut siege.kit, wen, FIELD);
    siege.kit.wait_seconds(10);
    let news = heard(&mut siege.kit, wim);
    let released = news.iter().position(|it| *it == SiegeBattle::SwitchReleased(0)).unwrap();
    assert_eq!(news[released - 1], SiegeBattle::Switch { number: 0, holder: None });
    assert!(!heard(&mut siege.kit, wen).contains(&SiegeBattle::SwitchReleased(1)), "she has left the room");
    let news = heard(&mut siege.kit, wolf);
    let holds: Vec<_> = news.iter().filter(|it| matches!(it, SiegeBattle::Crown { .. })).collect();
    assert!(
        matches!(holds[..], [SiegeBattle::Crown { hold: CrownHold::Broken, left }] if (39..=41).contains(&left.as_secs()))
    );
    assert!(news.contains(&SiegeBattle::CrownShield(true)));

    siege.seal(siege.wolves);
    siege.kit.wait_seconds(38);
    assert_eq!(side(&siege.kit, wolf), Some(2));
    siege.kit.wait_seconds(4);
    assert_eq!(side(&siege.kit, wolf), Some(1));
}

#[test]
fn a_death_in_the_last_second_or_a_lost_connection_saves_the_castle() {
    for dies in [true, false] {
        let mut siege = Siege::new();
        siege.break_statues();
        siege.seal(siege.wolves);
        siege.kit.wait(Duration::from_millis(59_500));
        if dies {
            slay(&mut siege.kit, siege.lions[0], siege.wolves[1]);
        } else {
            siege.kit.disconnect(siege.wolves[1]);
        }
        siege.kit.wait_seconds(5);
        siege.end();
        assert_eq!(siege.holder(), Some(siege.owner));
    }
}

#[test]
fn a_capture_swaps_the_sides_and_the_battle_goes_on() {
    let mut siege = Siege::new();
    let lucy = soldier(&mut siege.kit, "Lucy");
    let character = siege.kit.player(lucy).character().id;
    siege.kit.change_guilds(GuildChange::Admit(siege.owner, character)).unwrap();
    defences::place_stone(&mut siege.kit, siege.wolves[2]);
    go(&mut siege.kit, siege.lions[0], Tile::new(176, 200));
    siege.capture();
    let Siege { kit, lions, wolves, .. } = &mut siege;
    assert_eq!(kit.place(wolves[0]).1, AT_CROWN);
    assert!(lions.iter().all(|lion| side(kit, *lion) == Some(2) && is_in_attackers_camp(kit, *lion)));
    assert!(on_map(kit, MonsterKind(278)).is_empty());
    let news = heard(kit, wolves[0]);
    let captured =
        news.iter().position(|it| *it == SiegeBattle::Captured(Name::new("Wolves").unwrap())).unwrap();
    assert!(news[captured..].contains(&SiegeBattle::Side(1)));
    assert_eq!(siege.holder(), Some(siege.owner), "only the end decides");

    assert!(
        news_in(&siege.seal([siege.lions[0], siege.lions[1], lucy])).contains(&hold(CrownHold::Begun, 60))
    );
    siege.kit.wait_seconds(61);
    siege.end();
    assert_eq!(siege.holder(), Some(siege.owner));
}

#[test]
fn two_attacking_sides_do_not_open_the_crown_for_each_other() {
    let mut siege = Siege::before(game());
    let bear = soldier(&mut siege.kit, "Bear");
    siege.kit.form_guild("Bears", &[bear]);
    siege.kit.say(bear, "/siege enlist Bears");
    let mut siege = siege.begun();
    siege.break_statues();
    let [wolf, wim, wen] = siege.wolves;
    assert_told(&siege.seal([wolf, wim, bear]), "both switches");
    go(&mut siege.kit, bear, AT_CROWN);
    assert_eq!(news_in(&siege.seal([bear, wim, wen])), [hold(CrownHold::OpenToAnotherSide, 60)]);
}

/// MuMain walks over these tiles when the crown is clicked, and gives up if the server stops it.
#[test]
fn the_furniture_before_the_crown_is_gone_during_the_battle() {
    let table = Tile::new(176, 209);
    let mut file = [vec![0x00, 0xFF, 0xFF], vec![0; 65536]].concat();
    file[3 + 256 * 209 + 176] = TerrainFlags::WALL.bits();
    let terrain = [(VALLEY, devias::world::maps::Terrain::from_file(&file).unwrap())].into();
    let is_free = |kit: &Kit| kit.world().is_walkable(kit.world().standing_instance(VALLEY).unwrap(), table);
    let siege = Siege::before(GameSource { terrain, ..source(&[]) }.load().unwrap());
    assert!(!is_free(&siege.kit));
    let mut siege = siege.begun();
    assert!(is_free(&siege.kit));
    go(&mut siege.kit, siege.lions[0], table);
    siege.end();
    assert!(!is_free(&siege.kit));
    assert!((1..=2).contains(&siege.kit.place(siege.lions[0]).1.distance(table)));
}
