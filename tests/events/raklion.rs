//! Raklion, which is a built-in script. Its own tests are in `scripts/tests/`.

use devias::world::testkit::{Adventurer, Market};

use crate::*;

const RANKING: Ranking = Ranking("raklion");
const ICE_FIELD: MapId = MapId(57);
const HATCHERY: MapId = MapId(58);
const SELUPAN: MonsterKind = MonsterKind(459);
const SCRIPT: &str = "scripts/raklion.lua";
const SETTINGS: &str = "seed-data/mini-games/raklion.toml";
const PRIZE: u32 = 500_000;

fn patched(patch: &str) -> GameSource {
    let mut source = source(&[]);
    source.files.add_patch(SETTINGS, format!("[[game]]\nid = 'raklion'\n{patch}"));
    source
}

fn walk_through_gate(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    kit.say(client, "/move 57 171 24");
    kit.request(client, ClientMessage::EnterGate(GateId(290)))
}

fn fighter(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 400, CHARON);
    kit.wait_seconds(1);
    walk_through_gate(kit, client);
    assert_eq!(kit.place(client).0, HATCHERY);
    client
}

fn call_selupan(kit: &mut Kit, client: Client) {
    assert_eq!(kit.kill(client, 100, |_| true), 15);
    kit.wait_seconds(8);
}

fn go_to_selupan(kit: &mut Kit, client: Client) {
    let tile = kit.nearest(client, SELUPAN).tile();
    step_to(kit, client, tile);
}

fn kill_selupan(kit: &mut Kit, client: Client) {
    go_to_selupan(kit, client);
    assert_eq!(kit.kill(client, 1, |monster| monster.kind() == SELUPAN), 1);
}

fn winnings(kit: &Kit, client: Client) -> (u64, u32) {
    (kit.world().points(kit.id(client), RANKING), zen(kit, client))
}

#[test]
fn the_script_passes_its_own_tests() {
    let tests = include_str!("../../scripts/tests/raklion.lua");
    let verdicts = devias_lua::testing::run(&game(), "raklion.lua", tests);
    let failed = Vec::from_iter(verdicts.iter().filter(|verdict| verdict.failure.is_some()));
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn the_states_have_the_clients_layout_in_both_dialects() {
    let mut kit = kit();
    let ann = fighter(&mut kit, "Ann");
    kit.received(ann);
    kit.kill(ann, 10, |_| true);
    let messages = kit.received(ann);
    for dialect in Dialect::ALL {
        let mut bytes = Default::default();
        for message in &messages {
            message.encode(dialect, &mut bytes);
        }
        let states = Vec::from_iter(packets(&bytes).filter(|packet| packet[0] == 0xC1 && packet[2] == 0xD1));
        assert_eq!(states, [[0xC1, 6, 0xD1, 0x12, 1, 0]]);
    }
}

/// Plays a round with parties of level 400 in gear at +9. They have no resets, master levels or excellent items, and nobody
/// who falls comes back. Returns whether they win.
fn parties_win(parties: usize) -> bool {
    let mut kit = Kit::at(game(), "2027-01-04T20:30", "Europe/Berlin", 0);
    let market = Market::at(kit.world().data(), 400);
    let mut bots = Vec::new();
    for party in 0..parties {
        let outfit = |class| market.well_equipped(&mut kit, &format!("Bot{party}x{class}"), ClassId(class));
        let members = [4, 8, 0, 12, 16].map(outfit);
        kit.form_party(&members.each_ref().map(|bot| bot.client));
        bots.extend(members);
    }
    for bot in &bots {
        walk_through_gate(&mut kit, bot.client);
    }
    for turn in 0..6000 {
        bots.retain(|bot| kit.place(bot.client).0 == HATCHERY);
        if bots.is_empty() {
            return false;
        }
        if bots.iter().any(|bot| winnings(&kit, bot.client).0 == 1) {
            println!("won after {:?}, with {} left", Adventurer::TURN * turn, bots.len());
            return true;
        }
        for bot in &mut bots {
            if bot.prepare(&mut kit) && !bot.go_for(&mut kit, SELUPAN) {
                bot.fight(&mut kit, 40);
            }
        }
        kit.wait(Adventurer::TURN);
    }
    panic!("undecided");
}

#[test]
fn four_parties_with_honest_figures_win() {
    assert!(parties_win(4));
}

#[test]
fn one_party_with_honest_figures_loses() {
    assert!(!parties_win(1));
}

#[test]
fn only_those_near_selupan_whose_party_has_hurt_him_are_paid() {
    let mut kit = kit();
    let all = ["Ann", "Mate", "Far", "Idle"].map(|name| fighter(&mut kit, name));
    let [ann, mate, far, idle] = all;
    kit.form_party(&all[..3]);
    call_selupan(&mut kit, ann);
    step_to(&mut kit, far, Tile::new(166, 26));
    for client in [mate, idle] {
        go_to_selupan(&mut kit, client);
    }
    kill_selupan(&mut kit, ann);
    assert_eq!(all.map(|client| winnings(&kit, client)), [(1, PRIZE), (1, PRIZE), (0, 0), (0, 0)]);
}

#[test]
fn selupan_leaves_ten_drops_of_zen_or_socket_gear() {
    let mut kit = kit();
    let ann = fighter(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let mut gear = Vec::new();
    for _ in 0..4 {
        call_selupan(&mut kit, ann);
        let before = Vec::from_iter(kit.world().loot_in(instance));
        kill_selupan(&mut kit, ann);
        kit.wait_seconds(2);
        let fallen = Vec::from_iter(kit.world().loot_in(instance).filter(|loot| !before.contains(loot)));
        assert_eq!(fallen.len(), 10);
        gear.extend(
            fallen
                .iter()
                .filter_map(|(_, loot)| if let Loot::Item(item) = loot { Some(*item) } else { None }),
        );
        kit.say(ann, "/event start Raklion");
        kit.wait_seconds(2);
    }
    assert!(!gear.is_empty());
    assert!(gear.iter().all(|item| (3..=5).contains(&item.level) && item.sockets.count() > 0), "{gear:?}");
    assert_eq!(score(&kit, ann, RANKING), Some(4));
}

#[test]
fn a_low_level_is_refused_and_a_death_on_the_last_tick_and_a_full_bag_are_paid() {
    let mut kit = Kit::new(patched("settings.reward.items = ['Jewel of Soul']").load().unwrap());
    let cid = hero(&mut kit, "Cid", 200, CHARON);
    assert_told(&walk_through_gate(&mut kit, cid), "270");
    let ann = fighter(&mut kit, "Ann");
    let bob = fighter(&mut kit, "Bob");
    kit.form_party(&[ann, bob]);
    call_selupan(&mut kit, ann);
    kit.fill_bag(ann);
    go_to_selupan(&mut kit, bob);
    die(&mut kit, bob);
    kill_selupan(&mut kit, ann);
    kit.wait_seconds(400);
    let soul = ItemKind::new(14, 14);
    assert_eq!([ann, bob, cid].map(|client| winnings(&kit, client)), [(1, PRIZE), (1, PRIZE), (0, 0)]);
    assert_eq!([ann, bob].map(|client| kit.count(client, soul)), [0, 1]);
    let id = kit.id(ann);
    kit.act(|world| world.exchange(id, &[(ItemKind::new(14, 13), 5)], &[])).unwrap();
    kit.disconnect(ann);
    let ann = kit.return_as(ann);
    kit.wait_seconds(5);
    assert_eq!((kit.place(ann).0, kit.count(ann, soul)), (ICE_FIELD, 1));
}

#[test]
fn a_win_that_an_outage_has_not_saved_is_fought_again_and_paid_once() {
    let mut kit = kit();
    let ann = fighter(&mut kit, "Ann");
    call_selupan(&mut kit, ann);
    kit.wait_seconds(70);
    kit.pause_store(true);
    kit.received(ann);
    kill_selupan(&mut kit, ann);
    kit.wait_seconds(2);
    assert!(!notices(&kit.received(ann)).contains("has defeated"));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(winnings(&kit, ann), (0, 0));
    kill_selupan(&mut kit, ann);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(winnings(&kit, ann), (1, PRIZE));
    assert!(kit.monsters(ann).all(|monster| monster.kind() != SELUPAN));
}

#[test]
fn the_gate_stays_shut_when_a_reload_replaces_the_script_in_mid_fight() {
    let mut source = patched("settings.times.gate_open = '10s'");
    let mut kit = Kit::new(source.load().unwrap());
    let ann = fighter(&mut kit, "Ann");
    let bob = hero(&mut kit, "Bob", 400, CHARON);
    call_selupan(&mut kit, ann);
    kit.wait_seconds(11);
    assert!(source.files.replace(SCRIPT, "zen = 500000", "zen = 7"));
    kit.reload(source.load().unwrap());
    assert_told(&walk_through_gate(&mut kit, bob), "gate is shut");
    kill_selupan(&mut kit, ann);
    assert_eq!(winnings(&kit, ann), (1, PRIZE));
    kit.wait_seconds(305);
    walk_through_gate(&mut kit, bob);
    call_selupan(&mut kit, bob);
    kill_selupan(&mut kit, bob);
    assert_eq!(winnings(&kit, bob), (1, 7));
}

#[test]
fn switched_off_or_removed_it_leaves_an_open_and_empty_hatchery() {
    let short = || patched("settings.times.gate_open = '1s'");
    for without in
        [GameSource { switched_off: vec!["raklion".into()], ..short() }, patched("patch = 'remove'")]
    {
        let mut kit = Kit::new(short().load().unwrap());
        let ann = fighter(&mut kit, "Ann");
        call_selupan(&mut kit, ann);
        kit.wait_seconds(3);
        kit.restart_with(without.load().unwrap());
        let bob = fighter(&mut kit, "Bob");
        assert_eq!(kit.monsters(bob).count(), 0);
    }
}

#[test]
fn each_mistake_in_its_settings_is_named_with_its_line() {
    for (patch, problem) in [
        ("settings.actions.poison.radius = 40", "0 to 15"),
        ("settings.actions.heal.weight = -1", "0 to 1000"),
        ("settings.actions.poison.buff = 'Poisson'", "Poison"),
        ("settings.boss.at = '145'", "145"),
        ("settings.boss.monster = 'Selupam'", "Selupan"),
        ("settings.times.rest = 'long'", "long"),
        ("settings.times.rests = '1m'", "rest"),
        ("settings.reward.items = ['Jewel of Sole']", "Jewel of Soul"),
    ] {
        let error = patched(patch).load().expect_err(patch).to_string();
        assert!(error.contains(&format!("{SETTINGS}:3")) && error.contains(problem), "{patch}: {error}");
    }
}

#[test]
fn a_mistyped_id_does_not_make_a_second_selupan() {
    let mut source = source(&[]);
    source.files.add_patch(SETTINGS, "[[game]]\nid = 'raklon'\nsettings.times.rest = '6h'");
    let error = source.load().unwrap_err().to_string();
    assert!(error.contains(&format!("{SETTINGS}:2")) && error.contains("raklion already runs"), "{error}");
}

#[test]
fn under_a_timetable_the_winners_have_their_minute_and_the_next_round_waits_for_its_start() {
    let mut kit = Kit::new(patched("starts = ['20:00']\nopen_for = '1h'").load().unwrap());
    let ann = fighter(&mut kit, "Ann");
    call_selupan(&mut kit, ann);
    kill_selupan(&mut kit, ann);
    kit.wait_seconds(58);
    assert_eq!(kit.place(ann).0, HATCHERY);
    kit.wait_seconds(4);
    assert_eq!((kit.place(ann).0, winnings(&kit, ann)), (ICE_FIELD, (1, PRIZE)));
    kit.wait_seconds(260);
    walk_through_gate(&mut kit, ann);
    assert_eq!((kit.place(ann).0, kit.monsters(ann).count()), (HATCHERY, 0));
}

#[test]
fn the_fight_can_be_watched_with_selupans_life() {
    let mut kit = kit();
    let ann = fighter(&mut kit, "Ann");
    step_to(&mut kit, ann, Tile::new(150, 30));
    call_selupan(&mut kit, ann);
    kit.wait_seconds(1);
    let bob = kit.join("Bob");
    let shown = notices(&kit.say(bob, "/watch Ann"));
    assert!(shown.contains("Selupan at 100%, gate open"), "{shown}");
}
