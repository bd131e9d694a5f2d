//! The four skills that everyone has in the temple, and the points that they cost.

use std::time::Duration;

use devias_world::buffs::BuffKind;
use devias_world::protocol::{ServerMessage, Temple, TempleSkill, Tile};
use devias_world::seed::Record;
use devias_world::{Chance, GameData, Player, PlayerId, Text, World, text};

/// A target may have taken a step that the caster's client has not shown yet.
const SLACK: u8 = 1;

pub(crate) struct Skills {
    pub first_points: u8,
    pub most_points: u8,
    pub points_per_player: u8,
    pub points_per_spirit: u8,
    /// From one skill to the next. A client repeats its request for as long as the mouse button is down.
    pub pause: Duration,
    /// In the order of [`TempleSkill::ALL`].
    costs: [u8; 4],
    /// Of the two skills that are cast at an enemy.
    range: u8,
    protection: BuffKind,
    restriction: BuffKind,
    burnt_share: Chance,
}

/// Whom a skill can be about.
pub(crate) struct Cast {
    pub caster: PlayerId,
    /// The caster's enemies.
    pub enemies: Vec<PlayerId>,
    /// The low byte of the id that the client has chosen.
    pub target: u8,
    pub carrier: Option<PlayerId>,
}

impl Skills {
    pub fn read(record: &Record, data: &GameData) -> Skills {
        let points = record.section("points");
        let skills = ["protection", "restriction", "pursuit", "shield_burn"].map(|key| record.section(key));
        let [protection, restriction, _, shield_burn] = &skills;
        let most_points: u8 = points.get("most");
        Skills {
            first_points: points.get_as("first", 0..=most_points),
            most_points,
            points_per_player: points.get("per_player"),
            points_per_spirit: points.get("per_spirit"),
            pause: record.time("pause"),
            costs: skills.each_ref().map(|skill| skill.get("cost")),
            range: record.get_as("range", 1..=12u8),
            protection: protection.get_as("buff", data.buffs()),
            restriction: restriction.get_as("buff", data.buffs()),
            burnt_share: shield_burn.get("share"),
        }
    }

    pub fn cost(&self, skill: TempleSkill) -> u8 {
        self.costs[skill as usize - TempleSkill::Protection as usize]
    }

    /// Carries a skill out, and shows it. After a refusal nothing has changed.
    pub fn cast(&self, world: &mut World, skill: TempleSkill, cast: &Cast) -> Result<(), Text> {
        let caster = world.player(cast.caster).filter(|it| it.can_fight()).ok_or(text!("core.not_now"))?;
        let caster_object = caster.object();
        let mut target = cast.caster;
        match skill {
            TempleSkill::Protection if world.buff_time_left(target, &self.protection).is_some() => {
                return Err(text!("illusion-temple.already_protected"));
            }
            TempleSkill::Protection => _ = world.give_buff(target, &self.protection, None),
            TempleSkill::Restriction => {
                target = self.find_enemy(world, caster, cast)?;
                if world.buff_time_left(target, &self.restriction).is_some() {
                    return Err(text!("illusion-temple.already_held"));
                }
                world.give_buff(target, &self.restriction, None);
            }
            TempleSkill::Pursuit => {
                let carrier = cast.carrier.filter(|id| *id != cast.caster).and_then(|id| world.player(id));
                let tile = carrier.ok_or(text!("illusion-temple.no_carrier"))?.tile();
                // On one tile the two would hide each other.
                let is_free = |near: &Tile| *near != tile && world.is_walkable(caster.instance(), *near);
                let beside = tile.around(1).tiles().find(is_free).filter(|_| caster.can_move());
                world.throw_player(cast.caster, beside.ok_or(text!("core.not_now"))?);
            }
            TempleSkill::ShieldBurn => {
                target = self.find_enemy(world, caster, cast)?;
                world.drain_shield(target, self.burnt_share);
            }
        }
        let target = world.player(target).map_or(caster_object, Player::object);
        let shown = Temple::SkillUsed { skill, caster: caster_object, target };
        world.show_at_player(cast.caster, ServerMessage::Temple(shown));
        Ok(())
    }

    /// Returns the nearest enemy in range whose id ends as the client says.
    fn find_enemy(&self, world: &World, caster: &Player, cast: &Cast) -> Result<PlayerId, Text> {
        let enemies = cast.enemies.iter().filter_map(|id| Some((*id, world.player(*id)?)));
        let meant = enemies.filter(|(id, enemy)| {
            enemy.can_act()
                && enemy.object().0.to_le_bytes()[0] == cast.target
                && world.player_seen_by(cast.caster, enemy.object()) == Some(*id)
        });
        let nearest =
            meant.map(|(id, enemy)| (id, caster.reach_to(enemy.tile()))).min_by_key(|(_, way)| *way);
        let in_range = nearest.filter(|(_, way)| *way <= self.range + SLACK);
        in_range.map(|(id, _)| id).ok_or(text!("illusion-temple.no_enemy", tiles = self.range))
    }
}

/// Tells a client that its skill has failed. Without this it would never use another.
pub(crate) fn refuse(world: &mut World, player: PlayerId, reason: Option<Text>) {
    if let Some(caster) = world.player(player).map(Player::object) {
        world.send(player, ServerMessage::Temple(Temple::SkillRefused { caster }));
        if let Some(reason) = reason {
            world.tell(player, reason);
        }
    }
}
