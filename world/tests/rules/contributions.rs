//! Plugins giving buffs, contributing to stats and rates, and taking experience.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_world::buffs::StatBoost;
use devias_world::characters::experience_for_level;
use devias_world::drops::{Drop, DropTable};
use devias_world::protocol::*;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rates::Rates;
use devias_world::saving::Recipient;
use devias_world::seed::Parser;
use devias_world::stats::Stat;
use devias_world::{Plugin, PluginError, Registry, Text};

use crate::*;

#[test]
fn a_plugins_buff_is_shown_changes_stats_and_ends() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    let buff = game().data.buffs().parse("swell life").unwrap();
    let life = |kit: &Kit| kit.player(ann).maximum().health;
    let plain = life(&kit);
    let shown = |on| ServerMessage::Buff { id: kit.player(ann).object(), buff: BuffId(8), on };
    let [switched_on, switched_off] = [true, false].map(shown);

    assert!(kit.act(|world| world.give_buff(id, &buff, Some(Duration::from_secs(5)))));
    assert!(kit.received(ann).contains(&switched_on) && life(&kit) > plain);
    kit.wait_seconds(2);
    assert_eq!(kit.world().buff_time_left(id, &buff), Some(Duration::from_secs(3)));
    kit.wait_seconds(3);
    assert!(kit.received(ann).contains(&switched_off) && life(&kit) == plain);

    kit.act(|world| world.give_buff(id, &buff, None));
    assert_eq!(kit.world().buff_time_left(id, &buff).unwrap().as_secs(), 60);
    kit.act(|world| world.end_buff(id, &buff));
    assert_eq!(life(&kit), plain);
    kit.act(|world| world.kill_player(id));
    assert!(!kit.act(|world| world.give_buff(id, &buff, None)));
}

#[test]
fn boosts_of_several_sources_add_up_and_outlast_death() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    let life = |kit: &Kit| kit.player(ann).maximum().health;
    let plain = life(&kit);
    let more = [StatBoost::adding(Stat::MAXIMUM_HEALTH, 50.0)];
    kit.act(|world| world.set_stat_boosts(id, "test.more", &more));
    assert!(kit.received(ann).contains(&ServerMessage::MaximumVitals(kit.player(ann).maximum())));
    kit.act(|world| world.set_stat_boosts(id, "test.more", &more));
    assert_eq!(kit.received(ann), []);
    assert_eq!(life(&kit), plain + 50);

    kit.act(|world| {
        world.set_stat_boosts(id, "test.double", &[StatBoost::multiplying(Stat::MAXIMUM_HEALTH, 2.0)])
    });
    kit.act(|world| world.kill_player(id));
    kit.wait_seconds(4);
    assert_eq!(vitals(&kit, ann).health, 2 * (plain + 50));
    kit.act(|world| world.set_stat_boosts(id, "test.more", &[]));
    assert_eq!(life(&kit), 2 * plain);
}

#[test]
fn taking_experience_never_takes_a_level_and_is_shown() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    kit.say(ann, "/setlevel 50");
    kit.act(|world| world.give_experience(id, 100));
    assert_eq!(kit.act(|world| world.take_experience(id, 30)), 30);
    let left = experience_for_level(50) + 70;
    let shows_it = |message: &ServerMessage| matches!(message, ServerMessage::EnteredWorld(sheet) if sheet.experience == left);
    assert!(kit.received(ann).iter().any(shows_it));
    assert_eq!(kit.act(|world| world.take_experience(id, u64::MAX)), 70);
    assert_eq!(kit.player(ann).level(), 50);
}

/// Gives players five times the experience and Zen, and then offers factors that make no sense.
struct Generous;

impl Plugin for Generous {
    fn name(&self) -> &'static str {
        "generous"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.rates(|_, earner, factors| {
            if earner.player.is_some() {
                factors.multiply(Rates { experience: 5.0, zen: 5.0, drops: 1.0 }, || Text::plain("Luck"));
            }
            factors
                .multiply(Rates { experience: f64::NAN, zen: 1.0, drops: -3.0 }, || Text::plain("Nonsense"));
        });
        Ok(())
    }
}

#[test]
fn every_way_to_give_zen_or_experience_applies_a_plugins_factor_once() {
    let mut source =
        edited(&[("seed-data/rules.toml", "experience = 1\nzen = 1", "experience = 3\nzen = 2")]);
    source.plugins.push(Arc::new(Generous));
    let mut kit = Kit::new(source.load().unwrap());
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    let instance = kit.player(ann).instance();
    let to = Recipient::from(kit.player(ann));
    assert_eq!(kit.world().rates_of(id), Rates { experience: 15.0, zen: 10.0, drops: 0.0 });
    kit.act(|world| {
        world.give_experience(id, 2);
        world.refund(to, "refund", Zen(7), &[], Text::plain("refund"));
        world.deliver(to, "prize", Zen(1), &[], Text::plain("prize"));
        world.drop_loot(instance, HERE, Loot::Zen(Zen(20)), Some(id));
        world.drop_reserved(id, Loot::Zen(Zen(300)), Text::plain("prize"));
        world.drop_loot(instance, HERE, Loot::Zen(Zen(20_000)), None);
    });
    for drop in kit.drops(ann) {
        kit.send(ann, ClientMessage::PickUp(drop.id));
    }
    let character = kit.player(ann).character();
    assert_eq!((character.experience, character.zen), (30, Zen(43_217)));
    kit.disconnect(ann);
    assert_eq!(kit.world().rates_of_delivery(to).zen, 2.0);
}

#[test]
fn rolling_at_a_rate_has_the_odds_of_a_server_with_that_rate() {
    const KILLS: u32 = 100_000;
    let raised = edited(&[("seed-data/rules.toml", "drops = 1", "drops = 20")]).load().unwrap();
    let [plain, raised] =
        [game(), raised].map(|game| DropTable::for_monster(&game.data, MapId(4), MonsterKind(39), 50));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut counts: BTreeMap<Drop, u32> = BTreeMap::new();
    for _ in 0..KILLS {
        for prize in plain.roll_at(20.0, &mut rng) {
            *counts.entry(prize.into()).or_default() += 1;
        }
    }
    assert_ne!(plain.odds(), raised.odds());
    for (drop, chance) in raised.odds() {
        let expected = chance * f64::from(KILLS);
        let found = f64::from(counts.get(&drop).copied().unwrap_or(0));
        assert!((found - expected).abs() < 5.0 * expected.sqrt() + 2.0, "{drop:?}: {found}, not {expected}");
    }
    assert!(plain.roll_at(0.0, &mut rng).is_empty());
}
