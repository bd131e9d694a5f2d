//! Crashes, outages and reloads in the middle of a battle.

use devias::world::monsters::Figures;

use super::*;

#[test]
fn after_a_crash_the_army_waits_and_the_scores_the_dead_and_balgasss_wounds_remain() {
    let (mut kit, elf, ann) = battle();
    slay(&mut kit, ann, 2, DARK_ELF);
    kit.act(|world| {
        let instance = world.standing_instance(MAP).unwrap();
        let (id, balgass) = world.monsters_in(instance).find(|(_, it)| it.kind() == BALGASS).unwrap();
        let figures = balgass.figures();
        world.set_figures(id, Figures { health: 1234, ..figures });
        world.set_figures(id, figures);
    });
    kit.wait_seconds(15);
    kit.crash();
    kit.wait_seconds(60);
    let elf = kit.return_as(elf);
    let ann = kit.return_as(ann);
    assert_eq!(state(&mut kit, ann), (Occupation::War, CrywolfPhase::Battle));
    assert_eq!((all(&kit, DARK_ELF).len(), kit.nearest(ann, BALGASS).health()), (10, 1234));
    assert_eq!(kit.kill(ann, 1, |_| true), 0, "nobody fights during the truce");
    let altar = Altar { state: AltarState::Attempting, attempts_left: 1 };
    assert_eq!(news(&ask(&mut kit, elf, 0)), [Crywolf::Contract { accepted: true, index: 0, altar }]);
    kit.wait_seconds(62);
    slay(&mut kit, ann, 1, BALGASS);
    assert_eq!([ann, elf].map(|client| score(&kit, client, RANKING)), [Some(13_000), Some(6000)]);
}

#[test]
fn a_restart_that_leaves_no_time_to_fight_counts_neither_way() {
    for time in ["21:01", "21:02:40", "22:00"] {
        let (mut kit, _, ann) = battle();
        kit.restart_as_rehearsal(&format!("2027-01-06T{time}"), ZONE);
        let ann = kit.return_as(ann);
        kit.wait_seconds(2);
        assert_eq!(state(&mut kit, ann), (Occupation::Peace, CrywolfPhase::Idle), "{time}");
        assert_eq!((all(&kit, DARK_ELF).len(), all(&kit, SMITH).len()), (0, 1));
    }
}

#[test]
fn a_victory_that_was_never_saved_is_neither_shown_nor_paid() {
    let (mut kit, _, ann) = battle();
    kit.pause_store(true);
    kit.received(ann);
    slay(&mut kit, ann, 1, BALGASS);
    kit.wait_seconds(3);
    assert_eq!(states(&kit.received(ann)), []);
    kit.crash();
    kit.pause_store(false);
    let ann = kit.return_as(ann);
    assert_eq!((score(&kit, ann, RANKING), all(&kit, BALGASS).len()), (None, 1));
    assert_eq!(kit.world().mix_bonus(2).value(), 0.0);
}

#[test]
fn an_outage_that_blinds_an_elf_calls_the_battle_off() {
    let (mut kit, elf, ann) = battle();
    kit.pause_store(true);
    let id = kit.id(elf);
    kit.act(|world| {
        world.tell(id, devias::world::Text::plain("This waits for the store."));
        world.confirm_when_saved();
    });
    kit.wait_seconds(15);
    kit.pause_store(false);
    kit.wait_seconds(1);
    assert_told(&kit.received(elf), "This battle does not count");
    assert_eq!(state(&mut kit, ann), (Occupation::Peace, CrywolfPhase::Idle));
}

#[test]
fn a_battle_keeps_its_rules_and_its_empty_map_through_a_reload() {
    let (mut kit, elf, ann) = battle();
    let one_more = "spawns = [\n    { monster = \"Spider\", area = \"30,110\" },";
    let edits = [
        (FORTRESS, "altar_points = 6000", "altar_points = 1"),
        ("maps/34-crywolf-fortress.toml", "spawns = [", one_more),
    ];
    kit.reload(source(&edits).load().unwrap());
    kit.wait_seconds(2);
    assert_eq!([SCOUT, SMITH, MonsterKind(3), DARK_ELF].map(|kind| all(&kit, kind).len()), [0, 0, 0, 12]);
    slay(&mut kit, ann, 1, BALGASS);
    assert_eq!(score(&kit, elf, RANKING), Some(6000));
    kit.wait_seconds(30);
    assert_eq!([SMITH, MonsterKind(3), DARK_ELF].map(|kind| all(&kit, kind).len()), [1, 1, 0]);
}

#[test]
fn a_start_while_it_is_running_changes_nothing() {
    let (mut kit, _, ann) = battle();
    kit.say(ann, "/event start Crywolf");
    kit.wait_seconds(2);
    assert_eq!(state(&mut kit, ann), (Occupation::War, CrywolfPhase::Battle));
    assert_eq!(all(&kit, DARK_ELF).len(), 12);
}
