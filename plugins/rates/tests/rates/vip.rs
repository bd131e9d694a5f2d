use std::time::Duration;

use devias_rates::vip::{Change, grant, is_tier, tier_of};
use devias_world::host::News;
use devias_world::protocol::ClassId;
use devias_world::seed::Parser;
use devias_world::testkit::notices;
use devias_world::{AccountId, Role};

use crate::*;

const TIERS: &str = r#"
[[vip]]
name = "Silver"
experience = 1.2

[[vip]]
name = "Gold"
experience = 1.5
drops = 1.2
buff = "Elf Soldier"
stats = [{ stat = "maximum_health", value = 100 }]

[[bonus]]
name = "VIP Monday"
vip = ["Silver", "Gold"]
weekdays = "monday"
zen = 2
"#;
const ANN: AccountId = AccountId(1);
const HOUR: Duration = Duration::from_hours(1);

fn has_buff(kit: &Kit, client: Client) -> bool {
    let buff = kit.world().data().buffs().parse("Elf Soldier").unwrap();
    kit.world().buff_time_left(kit.id(client), &buff).is_some()
}

/// Starts a server that is no rehearsal, with Ann's account offline.
fn real_server() -> (Kit, Client) {
    let mut kit = Kit::new(game(TIERS));
    let ann = kit.join("Ann");
    kit.restart_at("2027-01-04T20:00", BERLIN);
    (kit, ann)
}

fn store_order(kit: &mut Kit, key: &str, change: Change) {
    kit.store.orders.push(change.order(ANN, key.into()));
}

fn a_week_of_gold() -> Change {
    Change::Give { tier: "Gold".into(), seconds: 7 * 86_400 }
}

#[test]
fn a_tier_gives_its_benefits_and_ends_on_time_while_online() {
    let mut kit = Kit::new(game(TIERS));
    let ann = kit.join_as("Ann", ClassId(4), Role::Player);
    let boss = kit.join("Boss");
    let life = kit.player(ann).maximum().health;
    kit.expect(ann, "/vip give Ann Gold 1h", "/vip");
    assert_eq!(tier_of(kit.world(), ANN), None);

    kit.expect(boss, "/vip give ann gold 10s", "VIP Gold: 10 s left.");
    assert_eq!(
        notices(&kit.received(ann)),
        "You have received 10 s of VIP Gold.\nYou are VIP Gold for 10 s."
    );
    kit.expect(ann, "/vip", "Gold gives experience x1.5, drops x1.2, better stats");
    kit.expect(ann, "/rates", "Your rates here: experience x1.5, Zen x2, drops x1.2.");
    kit.expect(boss, "/rates", "Your rates here: experience x1, Zen x1, drops x1.");
    kit.wait_seconds(9);
    assert!(has_buff(&kit, ann) && kit.player(ann).maximum().health == life + 100);
    assert_eq!(experience_rate(&kit, ann), 1.5);

    kit.wait_seconds(1);
    assert_eq!(experience_rate(&kit, ann), 1.0);
    kit.wait_seconds(2);
    assert_eq!(notices(&kit.received(ann)), "Your time as VIP Gold is over.");
    assert!(!has_buff(&kit, ann) && kit.player(ann).maximum().health == life);
}

#[test]
fn the_buff_has_no_gap_and_returns_after_a_death() {
    let mut kit = Kit::new(game(TIERS));
    let ann = loner(&mut kit, "Ann");
    kit.say(ann, "/vip give Ann Gold 1h");
    for _ in 0..620 {
        kit.wait(Duration::from_millis(500));
        assert!(has_buff(&kit, ann));
    }
    let id = kit.id(ann);
    kit.act(|world| world.kill_player(id));
    assert!(!has_buff(&kit, ann));
    kit.wait_seconds(5);
    assert!(has_buff(&kit, ann));
    kit.expect(ann, "/vip take Ann", "Your time as VIP Gold is over.");
    assert!(!has_buff(&kit, ann));
}

#[test]
fn time_adds_up_and_a_lower_tier_waits_without_losing_any() {
    let mut kit = Kit::new(game(TIERS));
    let ann = kit.join("Ann");
    kit.say(ann, "/vip give Ann Silver 5h");
    kit.say(ann, "/clock 2027-01-04T21:00");
    for line in ["/vip give Ann Gold 1h", "/vip give Ann Silver 1h", "/vip give Ann Gold 2h"] {
        kit.say(ann, line);
    }
    kit.expect(ann, "/vip show Ann", "VIP Gold: 3 h 0 min left.\nThen VIP Silver: 5 h 0 min.");

    kit.restart_as_rehearsal("2027-01-05T01:00", BERLIN);
    let ann = kit.return_as(ann);
    assert_eq!(notices(&kit.received(ann)), "You are VIP Silver for 4 h 0 min.");
    kit.restart_as_rehearsal("2027-02-01T00:00", BERLIN);
    let ann = kit.return_as(ann);
    assert_eq!(notices(&kit.received(ann)), "Your time as VIP Silver is over.");
    kit.expect(ann, "/vip give Ann Silver 1h", "VIP Silver: 1 h 0 min left.");
}

#[test]
fn a_grant_is_saved_before_it_is_shown_and_a_refused_one_changes_nothing() {
    let mut kit = Kit::new(game(TIERS));
    let ann = kit.join("Ann");
    assert!(is_tier(kit.world().data(), "gold") && !is_tier(kit.world().data(), "Tin"));
    for (account, tier, length, words) in [
        (ANN, "Tin", HOUR, "There is no VIP tier called Tin."),
        (ANN, "Gold", Duration::ZERO, "at least a second"),
        (ANN, "Gold", Duration::MAX, "that much VIP time"),
        (AccountId(9), "Gold", HOUR, "not on this channel"),
    ] {
        let refusal = kit.act(|world| grant(world, account, tier, length)).unwrap_err();
        assert!(kit.world().data().texts.render(&refusal).contains(words), "{refusal:?}");
    }
    kit.expect(ann, "/vip give Bob Gold 1h", "Bob is not in the world");
    kit.expect(ann, "/vip give Ann Gld 1h", "did you mean \"Gold\"");
    kit.expect(ann, "/vip give Ann Gold 30", "is not a length of time");
    assert_eq!(tier_of(kit.world(), ANN), None);

    kit.pause_store(true);
    kit.act(|world| grant(world, ANN, "gold", HOUR)).unwrap();
    assert_eq!(kit.received(ann), []);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(tier_of(kit.world(), ANN), None);
    kit.act(|world| grant(world, ANN, "gold", HOUR)).unwrap();
    kit.crash();
    let ann = kit.return_as(ann);
    assert!(tier_of(kit.world(), ANN) == Some("Gold") && has_buff(&kit, ann));
}

#[test]
fn a_reload_changes_and_removes_a_tiers_benefits_but_keeps_its_time() {
    let mut kit = Kit::new(game(TIERS));
    let ann = kit.join("Ann");
    let life = kit.player(ann).maximum().health;
    kit.say(ann, "/vip give Ann Gold 5h");
    kit.reload(game(""));
    assert_eq!((kit.player(ann).maximum().health, experience_rate(&kit, ann)), (life, 1.0));
    kit.reload(game(&TIERS.replace("value = 100", "mode = 'mul', value = 2")));
    assert_eq!((kit.player(ann).maximum().health, experience_rate(&kit, ann)), (2 * life, 1.5));
}

#[test]
fn an_admins_order_takes_effect_once_through_repeats_and_crashes() {
    let (mut kit, ann) = real_server();
    for (key, change) in [("a", a_week_of_gold()), ("b", Change::Take), ("c", a_week_of_gold())] {
        store_order(&mut kit, key, change);
    }
    let news = |kit: &Kit| News { orders: kit.store.orders.clone(), ..News::default() };
    kit.hear(news(&kit));
    assert_eq!(kit.store.orders.len(), 3, "the channel does not hold the account");
    let ann = kit.return_as(ann);
    kit.expect(ann, "/vip", "VIP Gold: 7 days 0 h left.");

    store_order(&mut kit, "d", a_week_of_gold());
    kit.pause_store(true);
    kit.hear(news(&kit));
    assert_eq!(kit.received(ann), []);
    kit.crash();
    let ann = kit.return_as(ann);
    kit.expect(ann, "/vip", "VIP Gold: 14 days 0 h left.");

    store_order(&mut kit, "e", a_week_of_gold());
    kit.pause_store(true);
    for _ in 0..3 {
        kit.hear(news(&kit));
    }
    kit.pause_store(false);
    kit.crash();
    let ann = kit.return_as(ann);
    kit.expect(ann, "/vip", "VIP Gold: 21 days 0 h left.");
    assert_eq!(kit.store.orders, []);
}

#[test]
fn an_order_waits_while_the_plugin_is_off_and_during_a_rehearsal() {
    let (mut kit, ann) = real_server();
    store_order(&mut kit, "a", a_week_of_gold());
    kit.restart_with(GameSource { switched_off: vec!["rates".into()], ..source(TIERS) }.load().unwrap());
    let ann = kit.return_as(ann);
    assert!(!is_tier(kit.world().data(), "Gold"));
    kit.restart_with(game(TIERS));
    kit.restart_as_rehearsal("2027-06-01T00:00", BERLIN);
    let ann = kit.return_as(ann);
    assert_eq!(kit.store.orders.len(), 1);
    kit.restart_at("2027-01-05T00:00", BERLIN);
    let ann = kit.return_as(ann);
    kit.expect(ann, "/vip", "VIP Gold: 7 days 0 h left.");
}
