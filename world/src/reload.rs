//! Changing the data under a running world.

use crate::mini_games::Timetable;
use std::sync::Arc;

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
        self.forget_drop_tables();
        self.features.get_mut::<Timetable>().plan_anew();
        self.renew_standing_maps(&old);
        for id in players {
            self.renew_player(id, &old);
        }
        for gone in old.maps.iter().filter(|map| game.data.maps.get(map.id).is_none()) {
            self.return_dropped_items(self.standing_instance(gone.id).unwrap_or_default());
            self.close_standing_map(gone.id);
        }
        for panel in self.registry().clone().panels.keys() {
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
        let maximum = player.maximum();
        let speeds = player.speeds();
        // Its client shows the old goods, and would buy whatever has taken their slots.
        let has_new_goods = |merchant| old.shops.goods(merchant) != self.data.shops.goods(merchant);
        if player.merchant().is_some_and(has_new_goods) || self.has_tangled_items(id) {
            self.dismiss_window(id);
        }
        if self.untangle_items(id) {
            self.send(id, self.players[id].belongings().inventory_message());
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
