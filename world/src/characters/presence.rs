//! Entering and leaving the world.

use crate::plugins::Notice;
use devias_protocol::{CharacterSheet, ObjectId, Quest, ServerMessage};

use super::{Hero, Player, PlayerId, Presence, experience_for_level};
use crate::combat::Combatant;
use crate::maps::Body;
use crate::npcs::Vault;
use crate::{ConnectionId, Event, Leaving, Role, World};

impl World {
    pub(crate) fn enter_world(
        &mut self,
        connection: ConnectionId,
        object: ObjectId,
        role: Role,
        hero: Hero,
        vault: Vault,
    ) -> PlayerId {
        let was_dead = hero.character.vitals.health == 0;
        let (instance, tile) = self.place_of_return(&hero.character, was_dead);
        let body = Body::new(object, instance, tile, hero.character.facing);
        let id = self.players.insert(Player::new(connection, role, hero, vault, body));
        self.instances[instance].players.push(id);
        self.untangle_items(id);
        self.recalculate(id);
        if was_dead {
            self.refill(id);
        }
        self.present_character(id, self.players[id].character().keys.clone());
        self.after(self.data.rules.recovery_interval, move |cx| cx.recover(id));
        // The server may have stopped during a trade or a mix.
        self.return_loose_items(id);
        self.notify(Event::Entered(id));
        self.notify(Event::ItemsGained(id));
        id
    }

    /// The classic dialect has no lesser way to change attributes or to lower experience.
    pub(crate) fn present_character_again(&mut self, id: PlayerId) {
        self.close_window(id);
        self.pack_summon(id);
        self.leave_view(id);
        // MuMain would otherwise keep the old character beside the new one, under the same id.
        self.send(id, ServerMessage::Disappear(vec![self.players[id].object()]));
        self.notices.push_back(Notice::CharacterResent(id));
        // The saved keys are those of the last logout, and would undo what the player has bound since.
        self.present_character(id, Vec::new());
    }

    /// Sends the whole character and its surroundings.
    fn present_character(&mut self, id: PlayerId, keys: Vec<u8>) {
        let skills = self.new_skill_list(id);
        let player = &self.players[id];
        let (character, maximum) = (player.character(), player.maximum());
        let mut messages = vec![ServerMessage::EnteredWorld(Box::new(CharacterSheet {
            map: self.instances[player.instance()].map,
            at: player.tile(),
            facing: player.body.facing,
            experience: character.experience,
            next_level_at: experience_for_level(character.level + 1),
            points: character.shown_points(),
            attributes: character.attributes,
            current: character.vitals,
            maximum,
            speeds: player.speeds(),
            zen: character.zen,
            standing: self.standing(id),
            fruit: self.fruit_points(id),
            game_master: player.role >= Role::GameMaster,
            resets: self.resets(id).unwrap_or(0),
        }))];
        if self.data.classes.get(character.class).is_some_and(|class| class.master) {
            messages.push(ServerMessage::MasterSheet { maximum });
        }
        messages.extend([player.belongings().inventory_message(), skills]);
        if !keys.is_empty() {
            messages.push(ServerMessage::Keys(keys));
        }
        messages.push(self.quest_list(id));
        // MuMain never asks for this, and without it can freeze when the journal is opened.
        messages.push(ServerMessage::Quest(Quest::EmptyJournal));
        messages.extend(self.buffs_on(Combatant::Player(id)));
        for message in messages {
            self.send(id, message);
        }
        self.players[id].presence = Presence::Travelling;
        self.arrive(id);
    }

    /// Returns the character and the vault, to rest in their account.
    pub(crate) fn leave_world(&mut self, id: PlayerId) -> Option<(Hero, Vault)> {
        self.close_window(id);
        self.leave_session_by_disconnecting(id);
        self.leave_party(id, Leaving::Disconnected);
        self.notify(Event::Leaving(id));
        // Hooks must hear of this while the player still exists.
        self.handle_notices();
        self.pack_summon(id);
        self.leave_view(id);
        let mut player = self.players.remove(id)?;
        player.note_position(&self.instances);
        self.leave_instance(id, player.instance());
        Some((player.hero, player.vault))
    }

    pub(crate) fn save_keys(&mut self, id: PlayerId, keys: Vec<u8>) {
        const LONGEST: usize = 64;
        if keys.len() <= LONGEST {
            self.players[id].hero.character.keys = keys;
        }
    }
}

impl Player {
    /// Copies where the body is into what gets saved.
    pub(crate) fn note_position(&mut self, instances: &crate::maps::Instances) {
        let character = &mut self.hero.character;
        (character.map, character.tile) = (instances[self.body.instance].map, self.body.tile);
        character.facing = self.body.facing;
    }
}
