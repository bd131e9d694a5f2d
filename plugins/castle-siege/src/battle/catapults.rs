//! The catapults of both sides.

use devias_world::monsters::NewMonster;
use devias_world::protocol::{Catapult, ObjectId, SiegeBattle, Tile};
use devias_world::{Moment, MonsterId, PlayerId, Text, World, text};

use super::fight::Battle;
use super::rules::{CatapultRules, Rules};
use super::{news, running};
use crate::Side;

/// How far from a catapult a player can fire it. That is as far as it can talk.
const REACH: u8 = 6;
/// Those who are this near to its target see a stone come down.
const WARNING_RANGE: u8 = 6;

impl Battle {
    pub fn raise_catapults(&mut self, world: &mut World) {
        let data = world.data().clone();
        for rules in &Rules::of(&data).catapults {
            for at in &rules.places {
                let catapult =
                    world.spawn_monster(self.instance, NewMonster::new(rules.monster, *at, rules.facing));
                self.catapults.extend(catapult.map(|catapult| (catapult, Moment::default())));
            }
        }
    }

    /// Fails unless the player stands at a catapult of its own side.
    fn check_crew<'r>(
        &self,
        world: &World,
        rules: &'r Rules,
        player: PlayerId,
        catapult: MonsterId,
    ) -> Result<(&'r CatapultRules, ObjectId), Text> {
        let engine = world.monster(catapult).ok_or(text!("core.not_available"))?;
        let rules = rules.catapults.iter().find(|rules| rules.monster == engine.kind());
        let rules = rules.ok_or(text!("core.not_available"))?;
        let is_defenders = rules.kind == Catapult::Defenders;
        if self.side_of(player).is_none_or(|side| (side == Side::DEFENDERS) != is_defenders) {
            return Err(text!("castle-battle.catapult_not_yours"));
        }
        if world.player(player).is_none_or(|it| !it.can_act() || it.reach_to(engine.tile()) > REACH) {
            return Err(text!("core.too_far"));
        }
        Ok((rules, engine.object()))
    }

    pub fn open_catapult_window(
        &self,
        world: &mut World,
        player: PlayerId,
        catapult: MonsterId,
    ) -> Result<(), Text> {
        let data = world.data().clone();
        let (rules, catapult) = self.check_crew(world, Rules::of(&data), player, catapult)?;
        world.send(player, news(SiegeBattle::CatapultWindow { catapult, kind: rules.kind }));
        Ok(())
    }

    pub fn fire(
        &mut self,
        world: &mut World,
        player: PlayerId,
        object: ObjectId,
        zone: u8,
    ) -> Result<(), Text> {
        let is_meant =
            |(id, _): &(MonsterId, Moment)| world.monster(*id).is_some_and(|it| it.object() == object);
        let index = self.catapults.iter().position(is_meant).ok_or(text!("core.not_available"))?;
        let (catapult, ready_at) = self.catapults[index];
        let data = world.data().clone();
        let (rules, _) = self.check_crew(world, Rules::of(&data), player, catapult)?;
        let zone = usize::from(zone).checked_sub(1).and_then(|zone| rules.zones.get(zone));
        let zone = *zone.ok_or(text!("core.not_available"))?;
        if world.now() < ready_at {
            return Err(text!("castle-battle.reloading", time = ready_at - world.now()));
        }
        self.catapults[index].1 = world.now() + rules.reload;

        let at = world.random_walkable(self.instance, zone).unwrap_or(zone.centre());
        let CatapultRules { kind, damage, radius, .. } = *rules;
        world.show_at_monster(catapult, news(SiegeBattle::CatapultFired { catapult: object, kind, at }));
        let warned = self.players_near(world, at, WARNING_RANGE);
        world.send_to_each(warned, news(SiegeBattle::StoneFalls { kind, at }));
        world.after(rules.flight, move |world| {
            let struck = running(world).map(|battle| battle.players_near(world, at, radius));
            for victim in struck.unwrap_or_default() {
                world.hurt_foe(player, victim, damage);
            }
        });
        Ok(())
    }

    /// Returns the living players around a tile. Walls do not count.
    pub fn players_near(&self, world: &World, centre: Tile, radius: u8) -> Vec<PlayerId> {
        let is_near = |id: &PlayerId| {
            world.player(*id).is_some_and(|it| {
                it.can_act() && it.instance() == self.instance && it.tile().distance(centre) <= radius
            })
        };
        self.soldiers.keys().copied().filter(is_near).collect()
    }
}
