//! Battles on an ordinary map: its teams, its fallen, and the skills that it lends.

use devias_protocol::{Rect, SkillId};

use crate::actors::{Combatant, Team};
use crate::data::GameData;
use crate::data::pools::Pool;
use crate::features::{combat, learning, respawn_places};
use crate::kernel::{MonsterId, PlayerId};
use crate::plugins::World;
use crate::seed::{Chance, Parser};

impl GameData {
    /// Returns a parser that reads a skill's name or number.
    pub fn skills(&self) -> impl Parser<Value = SkillId> {
        &self.skills
    }
}

/// # Battles on an ordinary map
impl World {
    /// Puts a player into a team of the map where it is, until it leaves that map or the world.
    ///
    /// Between two players who both have one, only the teams and the vetoes decide: different teams may strike each
    /// other, area skills catch them, and a kill makes no outlaw. Safe zones still hold.
    pub fn set_map_team(&mut self, id: PlayerId, team: Option<Team>) {
        if let Some(player) = self.cx.players.get_mut(id) {
            player.map_team = team;
        }
    }

    /// Changes a monster's [team](crate::monsters::NewMonster::team).
    pub fn set_monster_team(&mut self, id: MonsterId, team: Option<Team>) {
        if let Some(monster) = self.cx.monsters.get_mut(id) {
            monster.team = team;
        }
    }

    /// Lets a dead player return in this area of the map where it lies, instead of in a town. It holds for this one
    /// death, so call it at [`Event::PlayerDied`](crate::Event::PlayerDied). An area without a walkable tile is ignored.
    pub fn respawn_in(&mut self, id: PlayerId, area: Rect) {
        respawn_places::respawn_in(&mut self.cx, id, area);
    }

    /// Sets the skills that one `source`, such as `"arena.ranks"`, lends to a player, in place of those that it lent
    /// before. The player gets only those of its class. They are not saved.
    pub fn lend_skills(&mut self, id: PlayerId, source: &'static str, skills: &[SkillId]) {
        learning::lend_skills(&mut self.cx, id, source, skills);
    }

    /// Makes one player deal exactly this damage to another on its map, however far away. Returns false, and does
    /// nothing, unless an area skill of the first would catch the other.
    pub fn hurt_foe(&mut self, by: PlayerId, victim: PlayerId, damage: u32) -> bool {
        combat::hurt_foe(&mut self.cx, by, victim, damage)
    }

    /// Gives a living player this share of its full life, mana and AG.
    pub fn restore_vitals(&mut self, id: PlayerId, share: Chance) {
        let Some(mut maximum) = self.player(id).map(|player| player.maximum()) else { return };
        for pool in [Pool::Health, Pool::Mana, Pool::Ability] {
            let amount = f64::from(*pool.of(&mut maximum)) * share.value();
            self.cx.restore(id, pool, amount.ceil() as u32);
        }
    }

    /// Ends the buffs that a player has from friends, from potions and from plugins. Ailments and stuns stay.
    pub fn dispel(&mut self, id: PlayerId) {
        let bearer = Combatant::Player(id);
        if self.player(id).is_some() {
            self.cx.end_buffs(bearer, |buff| buff.source.attacker == bearer && !buff.definition.stuns);
        }
    }
}
