//! Changing the data under a running world.

use std::sync::Arc;

use devias_protocol::NpcWindow;

use crate::combat::Combatant;
use crate::maps::MapDefinition;
use crate::{Event, Game, GameData, Output, PlayerId, World, text};

impl World {
    /// Puts new data in force, in one step. It must have been loaded for the same plugins.
    ///
    /// Sessions and tables go on with the data that they began with. Only a session whose map or gates are gone is
    /// cancelled.
    pub(crate) fn reload(&mut self, game: &Game) {
        let lost_its_map = |(_, session): &(_, &crate::mini_games::Session)| {
            session.definition().venue.as_ref().is_some_and(|venue| !venue.is_on(&game.data.maps))
        };
        for (session, name) in self
            .sessions()
            .filter(lost_its_map)
            .map(|(id, it)| (id, it.definition().name.clone()))
            .collect::<Vec<_>>()
        {
            self.announce_to_members(session, text!("core.event_called_off", game = name));
            self.cancel_session(session);
        }
        let players: Vec<_> = self.players.iter().map(|(id, _)| id).collect();
        if !self.data.stats.are_numbered_as(&game.data.stats) {
            // A buff names its stats by their numbers.
            let monsters = self.monsters.keys().map(Combatant::Monster);
            for bearer in players.iter().copied().map(Combatant::Player).chain(monsters).collect::<Vec<_>>() {
                self.end_buffs(bearer, |_| true);
            }
        }
        let old = std::mem::replace(&mut self.data, game.data.clone());
        self.drop_tables.clear();
        self.timetable.plan_anew();
        self.renew_standing_maps(&old);
        players.into_iter().for_each(|id| self.renew_player(id, &old));
        old.maps
            .iter()
            .filter(|map| game.data.maps.get(map.id).is_none())
            .for_each(|map| self.close_standing_map(map.id));
        for panel in self.registry.clone().panels.keys() {
            self.redraw(*panel);
        }
        self.notify(Event::Reloaded);
    }

    fn renew_standing_maps(&mut self, old: &GameData) {
        let data = Arc::clone(&self.data);
        let is_same = |map: &MapDefinition| {
            old.maps.get(map.id).is_some_and(|was| was.spawns == map.spawns && was.terrain == map.terrain)
        };
        data.maps.iter().filter(|map| !is_same(map)).for_each(|map| self.populate_standing_map(map));
        // The living keep their figures, and the next of their kind has the new ones.
        for monster in
            self.monsters.values_mut().filter(|monster| self.instances[monster.instance()].session.is_none())
        {
            if let Some(definition) = data.monsters.get(monster.kind()) {
                monster.definition = definition.clone();
            }
        }
    }

    fn renew_player(&mut self, id: PlayerId, old: &GameData) {
        let player = &self.players[id];
        let (maximum, speeds, merchant) = (player.maximum(), player.speeds(), player.merchant);
        // Its client shows the old goods, and would buy whatever has taken their slots.
        if old.shops.goods(merchant) != self.data.shops.goods(merchant) {
            self.close_window_if(id, |window| window == NpcWindow::Merchant);
        }
        self.recalculate(id);
        self.update_skill_list(id);
        let player = &self.players[id];
        if (player.maximum(), player.speeds()) != (maximum, speeds) {
            self.send_maxima_and_vitals(id);
        }
        let player = &self.players[id];
        if self.data.maps.get(self.instances[player.instance()].map).is_none() {
            let home = self.data.classes.get(player.character().class).or(self.data.classes.iter().next());
            self.teleport_to_standing_map(id, home.map(|class| class.home_gate).unwrap_or_default());
        }
    }

    /// Asks the server to read the files again. It tells the player how that went.
    pub(crate) fn ask_for_reload(&mut self, player: PlayerId) {
        self.outbox.push(Output::Reload(player));
    }
}
