//! The skills of the guilds' officers, which cost kill points.

use devias_world::protocol::SkillId;
use devias_world::{PlayerId, Text, World, text};

use super::fight::Battle;
use super::rules::{RankSkill, Rules};

impl Battle {
    fn is_affected(&self, rules: &RankSkill, caster: PlayerId, other: PlayerId) -> bool {
        self.soldiers.contains_key(&other)
            && (self.side_of(caster) == self.side_of(other)) == rules.is_for_allies
    }

    pub fn check_skill(
        &self,
        world: &World,
        player: PlayerId,
        skill: SkillId,
        target: PlayerId,
    ) -> Result<(), Text> {
        let Some((rules, soldier)) =
            Rules::of(world.data()).rank_skill(skill).zip(self.soldiers.get(&player))
        else {
            return Ok(());
        };
        if soldier.points < rules.points {
            return Err(text!("castle-battle.points_needed", count = rules.points));
        }
        // Clients draw the effect on the target, whoever that is.
        if target != player && !self.is_affected(rules, player, target) {
            return Err(if rules.is_for_allies {
                text!("castle-battle.for_allies")
            } else {
                text!("castle-battle.for_enemies")
            });
        }
        Ok(())
    }

    /// Applies a cast to those of the right sides who stand around its target.
    pub fn apply_skill(&mut self, world: &mut World, player: PlayerId, skill: SkillId, target: PlayerId) {
        let data = world.data().clone();
        let Some(rules) = Rules::of(&data).rank_skill(skill).filter(|_| self.side_of(player).is_some())
        else {
            return;
        };
        let Some(centre) = world.player(target).map(|it| it.tile()) else { return };
        self.set_points(world, player, |points| points.saturating_sub(rules.points));
        let mut affected =
            if rules.radius == 0 { vec![target] } else { self.players_near(world, centre, rules.radius) };
        affected.retain(|other| {
            self.is_affected(rules, player, *other) && (rules.is_for_allies || !world.is_in_safe_zone(*other))
        });
        if let Some(buff) = &rules.ends {
            // Clients take it off the target by themselves, even if that is the caster.
            world.end_buff(target, buff);
        }
        for other in affected {
            if let Some(buff) = &rules.ends {
                world.end_buff(other, buff);
            }
            if rules.dispels {
                world.dispel(other);
                self.mark(world, other);
            }
            // Nobody can be kept stunned by renewing it.
            if let Some(buff) = &rules.gives
                && (rules.is_for_allies || world.buff_time_left(other, buff).is_none())
            {
                world.give_buff(other, buff, None);
            }
        }
    }
}
