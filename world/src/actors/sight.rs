//! Keeping track of who sees what, and telling clients when that changes.

use devias_protocol::{MonsterView, PersonalStore, PlayerView, ServerMessage, Tile};

use super::combatant::Combatant;
use super::context::Ctx;
use super::monster::Monster;
use super::notices::Notice;
use crate::kernel::{DropId, InstanceId, PlayerId, Role};
use crate::space::{CAPACITY, Entity, FURTHEST, RANGE, View, block_of, blocks_around, can_see};

fn unless_empty<T>(list: Vec<T>, message: fn(Vec<T>) -> ServerMessage) -> Option<ServerMessage> {
    (!list.is_empty()).then(|| message(list))
}

impl Ctx {
    /// Puts an entity on its map for all to see.
    pub(crate) fn enter_view(&mut self, entity: Entity) {
        let Some(body) = self.body_mut(entity) else { return };
        body.placed = true;
        let instance = body.instance;
        let tile = body.tile;
        self.instances[instance].grid.insert(entity, tile);
        match entity {
            Entity::Drop(drop) => self.show_at_drop(drop, self.appearances(&[entity], true)),
            _ => self.find_observers(entity, true),
        }
    }

    /// Sends the messages to all who see the drop's tile.
    fn show_at_drop(&mut self, drop: DropId, messages: Vec<ServerMessage>) {
        let Some(body) = self.body(Entity::Drop(drop)) else { return };
        let near = self.instances[body.instance].grid.near(body.tile, FURTHEST).filter_map(Entity::player);
        let viewers: Vec<_> = near.filter(|id| self.players[*id].view.covers(body.tile)).collect();
        for message in messages {
            self.send_to_each(viewers.iter().copied(), message);
        }
    }

    /// The drops that one view of an instance covers and the other does not.
    fn drops_only_in(&self, instance: InstanceId, view: &View, other: &View) -> Vec<Entity> {
        let blocks = view.blocks.iter().flat_map(|blocks| blocks.tiles());
        let new_blocks = blocks.filter(|block| other.blocks.is_none_or(|known| !known.contains(*block)));
        let grid = &self.instances[instance].grid;
        let entities = new_blocks.flat_map(|block| grid.in_block(block)).copied();
        entities.filter(|entity| matches!(entity, Entity::Drop(_))).collect()
    }

    /// Keeps an entity from coming into anyone's view. Those who see it now still do.
    pub(crate) fn remove_from_grid(&mut self, entity: Entity) {
        let Some(body) = self.body_mut(entity).filter(|body| body.placed) else { return };
        body.placed = false;
        body.stop();
        let instance = body.instance;
        let tile = body.tile;
        self.instances[instance].grid.remove(entity, tile);
    }

    /// Takes an entity off its map and out of everyone's view.
    pub(crate) fn remove_from_map(&mut self, entity: Entity) {
        self.remove_from_grid(entity);
        let Some(body) = self.body(entity) else { return };
        if let Entity::Drop(drop) = entity {
            return self.show_at_drop(drop, self.disappearances(&[entity]));
        }
        let observers = body.observers.clone();
        self.lose_observers(entity, observers);
    }

    /// Takes a player off its map, and empties its view without telling it. Its client is about to clear its own view.
    pub(crate) fn leave_view(&mut self, id: PlayerId) {
        self.remove_from_map(Entity::Player(id));
        for entity in std::mem::take(self.players.view_mut(id)).seen {
            self.remove_observer(entity, id);
        }
    }

    /// Moves an entity to another tile of its map, and updates who sees what. The move itself is not shown.
    pub(crate) fn relocate(&mut self, entity: Entity, to: Tile) {
        let Some(body) = self.body_mut(entity) else { return };
        let instance = body.instance;
        let from = std::mem::replace(&mut body.tile, to);
        if block_of(from) != block_of(to) {
            let observers = body.observers.clone();
            let grid = &mut self.instances[instance].grid;
            grid.remove(entity, from);
            grid.insert(entity, to);
            let too_far = observers.into_iter().filter(|id| !can_see(self.players[*id].tile(), to)).collect();
            self.lose_observers(entity, too_far);
            self.find_observers(entity, false);
        }
        if let Entity::Player(id) = entity
            && blocks_around(from, RANGE) != blocks_around(to, RANGE)
        {
            self.look_around(id);
        }
    }

    /// Updates a player's view if something was left out of it for lack of room.
    pub(crate) fn look_again_if_crowded(&mut self, id: PlayerId) {
        if self.players[id].view.crowded {
            self.look_around(id);
        }
    }

    /// Brings a player's view up to date. In a crowd, the player sees those who are nearest.
    pub(crate) fn look_around(&mut self, id: PlayerId) {
        let player = &self.players[id];
        let here = player.tile();
        let instance = player.instance();
        let is_seen = |entity: &Entity| match *entity {
            Entity::Player(other) => other != id && !self.players[other].is_unseen(),
            Entity::Monster(_) => true,
            Entity::Drop(_) => false,
        };
        let mut seen: Vec<_> = self.instances[instance].grid.near(here, RANGE).filter(is_seen).collect();
        let crowded = seen.len() > CAPACITY;
        if crowded {
            seen.sort_by_cached_key(|entity| self.body(*entity).map(|body| body.tile.distance(here)));
            seen.truncate(CAPACITY);
        }
        seen.sort_unstable();
        let view = View { seen, crowded, blocks: Some(blocks_around(here, RANGE)) };
        let gained = view.without(&player.view);
        let lost = player.view.without(&view);
        let appearing = [&gained[..], &self.drops_only_in(instance, &view, &player.view)].concat();
        let disappearing = [&lost[..], &self.drops_only_in(instance, &player.view, &view)].concat();
        *self.players.view_mut(id) = view;
        for message in
            self.disappearances(&disappearing).into_iter().chain(self.appearances(&appearing, false))
        {
            self.send(id, message);
        }
        for entity in lost {
            self.remove_observer(entity, id);
        }
        let seen: Vec<_> = gained.iter().filter_map(|entity| entity.player()).collect();
        if !seen.is_empty() {
            self.notices.push_back(Notice::PlayersAppeared { viewers: vec![id], seen });
        }
        for entity in gained {
            self.gain_observers(entity, &[id]);
        }
    }

    fn is_hidden_player(&self, entity: Entity) -> bool {
        entity.player().is_some_and(|id| self.players[id].is_unseen())
    }

    /// Hides a game master from everyone, or shows it again.
    pub(crate) fn set_hidden(&mut self, id: PlayerId, hidden: bool) {
        self.players[id].hidden = hidden;
        if hidden {
            self.lose_observers(Entity::Player(id), self.players[id].body.observers.clone());
        } else if self.players[id].body.placed {
            self.find_observers(Entity::Player(id), true);
        }
    }

    fn find_observers(&mut self, entity: Entity, fresh: bool) {
        let Some(body) = self.body(entity).filter(|_| !self.is_hidden_player(entity)) else { return };
        let near =
            self.instances[body.instance].grid.near(body.tile, FURTHEST).filter(|other| *other != entity);
        let is_new = |id: &PlayerId| {
            can_see(self.players[*id].tile(), body.tile) && !self.players[*id].view.contains(entity)
        };
        let mut found: Vec<PlayerId> = near.filter_map(Entity::player).filter(is_new).collect();
        found.retain(|id| {
            let view = self.players.view_mut(*id);
            let has_room = view.seen.len() < CAPACITY;
            match view.seen.binary_search(&entity) {
                Err(at) if has_room => view.seen.insert(at, entity),
                _ => view.crowded = true,
            }
            has_room
        });
        if !found.is_empty() {
            for message in self.appearances(&[entity], fresh) {
                self.send_to_each(found.iter().copied(), message);
            }
            self.gain_observers(entity, &found);
            if let Entity::Player(id) = entity {
                self.notices.push_back(Notice::PlayersAppeared { viewers: found, seen: vec![id] });
            }
        }
    }

    fn gain_observers(&mut self, entity: Entity, new: &[PlayerId]) {
        self.edit_observers(entity, |observers| observers.extend(new));
        if let Entity::Monster(monster) = entity {
            self.wake(monster);
        }
    }

    fn lose_observers(&mut self, entity: Entity, mut lost: Vec<PlayerId>) {
        if lost.is_empty() {
            return;
        }
        for id in &lost {
            let seen = &mut self.players.view_mut(*id).seen;
            if let Ok(at) = seen.binary_search(&entity) {
                seen.remove(at);
            }
        }
        lost.sort_unstable();
        self.edit_observers(entity, |observers| {
            observers.retain(|observer| lost.binary_search(observer).is_err())
        });
        for message in self.disappearances(&[entity]) {
            self.send_to_each(lost.iter().copied(), message);
        }
    }

    fn remove_observer(&mut self, entity: Entity, id: PlayerId) {
        self.edit_observers(entity, |observers| {
            if let Some(at) = observers.iter().rposition(|observer| *observer == id) {
                observers.remove(at);
            }
        });
    }

    fn edit_observers(&mut self, entity: Entity, edit: impl FnOnce(&mut Vec<PlayerId>)) {
        let observers = match entity {
            Entity::Player(id) => self.players.observers_mut(id),
            other => self.body_mut(other).map(|body| &mut body.observers),
        };
        observers.map(edit);
    }

    /// Returns the messages that make these entities and their buffs appear on a client.
    pub(crate) fn appearances(&self, entities: &[Entity], fresh: bool) -> Vec<ServerMessage> {
        let mut players = Vec::new();
        let mut monsters = Vec::new();
        let mut drops = Vec::new();
        // These have a message each.
        let mut others = Vec::new();
        let mut titles = Vec::new();
        let mut shown = Vec::new();
        for entity in entities {
            let Some(body) = self.body(*entity) else { continue };
            let id = body.object;
            let at = body.tile;
            let heading = body.heading();
            let facing = body.facing;
            match *entity {
                Entity::Player(player) => {
                    shown.extend(self.effects_on(player));
                    let standing = self.standing(player);
                    let player = &self.players[player];
                    let name = player.name();
                    titles.extend(player.store().map(|store| (id, store.title)));
                    let appearance =
                        player.hero.appearance(&self.data.items, player.role >= Role::GameMaster);
                    let view = PlayerView {
                        id,
                        name,
                        appearance,
                        at,
                        heading,
                        facing,
                        speeds: player.speeds(),
                        standing,
                        fresh,
                    };
                    match player.shape() {
                        Some(shape) => {
                            others.push(ServerMessage::TransformedAppears { player: Box::new(view), shape })
                        }
                        None => players.push(view),
                    }
                }
                Entity::Monster(monster) if self.monsters[monster].is_hidden() => {}
                Entity::Monster(monster) => {
                    let Monster { definition, owner, summoner, effects, .. } = &self.monsters[monster];
                    shown.extend(effects.messages(id));
                    let effect = effects.all().first().copied();
                    let monster =
                        MonsterView { id, kind: definition.kind, at, heading, facing, fresh, effect };
                    match owner.and_then(|owner| self.players.get(owner)).map(|it| it.name()).or(*summoner) {
                        Some(owner) => others.push(ServerMessage::SummonAppears { monster, owner }),
                        None => monsters.push(monster),
                    }
                }
                Entity::Drop(drop) => drops.push(self.ground[drop].view(fresh)),
            }
        }
        let lists = [
            unless_empty(players, ServerMessage::PlayersAppear),
            unless_empty(monsters, ServerMessage::MonstersAppear),
            unless_empty(drops, ServerMessage::DropsAppear),
        ];
        let buffs =
            entities.iter().filter_map(|entity| Combatant::of(*entity)).flat_map(|one| self.buffs_on(one));
        let titles =
            unless_empty(titles, |titles| ServerMessage::PersonalStore(PersonalStore::Titles(titles)));
        lists.into_iter().flatten().chain(others).chain(titles).chain(buffs).chain(shown).collect()
    }

    fn disappearances(&self, entities: &[Entity]) -> Vec<ServerMessage> {
        let mut actors = Vec::new();
        let mut drops = Vec::new();
        for entity in entities {
            match *entity {
                Entity::Drop(drop) => drops.push(self.ground[drop].ground_id()),
                Entity::Monster(monster) if self.monsters[monster].is_hidden() => {}
                actor => actors.extend(self.body(actor).map(|body| body.object)),
            }
        }
        let lists = [
            unless_empty(actors, ServerMessage::Disappear),
            unless_empty(drops, ServerMessage::DropsDisappear),
        ];
        lists.into_iter().flatten().collect()
    }
}
