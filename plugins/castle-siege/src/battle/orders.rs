//! A commander's minimap, and the orders that it gives on it.

use devias_world::protocol::{SiegeBattle, SiegeOrder};
use devias_world::{PlayerId, Text, World, text};

use super::fight::Battle;
use super::news;
use crate::StructureKind;

impl Battle {
    pub fn give_order(&self, world: &mut World, player: PlayerId, order: SiegeOrder) -> Result<(), Text> {
        let commander = self.soldiers.get(&player).filter(|soldier| soldier.is_commander);
        let side = commander.ok_or(text!("castle-battle.only_commander_orders"))?.side;
        world.send_to_each(self.players_of(side), news(SiegeBattle::Order(order)));
        Ok(())
    }

    /// Shows each commander where its side is, and what still stands.
    pub fn show_minimaps(&self, world: &mut World) {
        for (commander, soldier) in self.soldiers.iter().filter(|(_, soldier)| soldier.is_commander) {
            let allies = self.players_of(soldier.side).filter(|ally| ally != commander);
            let seen =
                allies.filter_map(|ally| world.player(ally).filter(|it| it.can_act() && !it.is_hidden()));
            let allies = seen.map(|ally| ally.tile()).collect();
            let gates = self.standing(world, StructureKind::Gate).map(|unit| unit.at).collect();
            let statues = self.standing(world, StructureKind::Statue).map(|unit| unit.at).collect();
            world.send(*commander, news(SiegeBattle::Allies(allies)));
            world.send(*commander, news(SiegeBattle::Structures { gates, statues }));
        }
    }
}
