//! The five altars, their contracts, and the statue's shield.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::monsters::NewMonster;
use devias_world::protocol::{
    Altar as AltarView, AltarState, ClassId, Crywolf, Direction, ItemKind, MonsterKind, ObjectId,
    ServerMessage, Tile,
};
use devias_world::seed::{Origin, Record};
use devias_world::{
    AccountId, GameData, InstanceId, Moment, MonsterId, PlayerId, SessionId, Text, World, text,
};

const STATUE: MonsterKind = MonsterKind(204);
/// The client knows an altar's place on its gauge by its kind.
pub(crate) const KINDS: [MonsterKind; Crywolf::ALTARS] =
    [MonsterKind(205), MonsterKind(206), MonsterKind(207), MonsterKind(208), MonsterKind(209)];

pub(crate) struct AltarRules {
    statue: Tile,
    pub places: Vec<Tile>,
    pub origin: Origin,
    classes: Vec<ClassId>,
    pub min_level: u16,
    mounts: Vec<ItemKind>,
    /// How far from an altar its elf may stand.
    reach: u8,
    attempts: u8,
    /// At all altars together. Without this limit, one elf could use up every attempt before the battle begins.
    attempts_per_elf: u8,
    takes: Duration,
    rest: Duration,
}

impl AltarRules {
    pub fn read(record: &Record, data: &GameData) -> AltarRules {
        let rules = AltarRules {
            statue: record.get("statue"),
            places: record.list("places"),
            origin: record.origin("places"),
            classes: record.list_as("classes", &data.classes),
            min_level: record.get_as("min_level", 1..=400u16),
            mounts: record.list_as("mounts", &data.items),
            reach: record.get_as("reach", 0..=3u8),
            attempts: record.get_as("attempts", 1..=15u8),
            attempts_per_elf: record.get_as("attempts_per_elf", 1..=75u8),
            takes: record.interval("takes"),
            rest: record.interval("rest"),
        };
        let has_five = rules.places.len() == Crywolf::ALTARS;
        record.require(has_five, "places", "clients know five altars", "list five tiles");
        let has_classes = !rules.classes.is_empty();
        record.require(has_classes, "classes", "nobody could make a contract", "name the elves' classes");
        let has_npcs = KINDS.iter().chain([&STATUE]).all(|kind| data.monsters.get(*kind).is_some());
        let problem = "the statue and the altars are the NPCs 204 to 209, and one of them is missing";
        record.require(has_npcs, "places", problem, "put it back into seed-data/monsters.csv");
        data.rules.flag_unreachable_level(record, "min_level", rules.min_level);
        rules
    }

    fn is_riding(&self, world: &World, id: PlayerId) -> bool {
        let mut worn = world.player(id).into_iter().flat_map(|player| player.belongings().worn());
        worn.any(|placed| self.mounts.contains(&placed.item.state.kind))
    }
}

#[derive(Clone, Copy)]
enum Bond {
    /// Nobody is at the altar. It takes no contract before this moment.
    Free(Moment),
    /// An elf has asked, and the contract holds from this moment.
    Attempt(PlayerId, Moment),
    /// The contract holds for as long as the elf stays on this tile.
    Contract(PlayerId, Tile),
}

struct Altar {
    npc: MonsterId,
    tile: Tile,
    bond: Bond,
    /// The attempts that have ended.
    used: u8,
}

impl Altar {
    fn elf(&self) -> Option<PlayerId> {
        match self.bond {
            Bond::Free(_) => None,
            Bond::Attempt(elf, _) | Bond::Contract(elf, _) => Some(elf),
        }
    }

    fn view(&self, rules: &AltarRules) -> AltarView {
        let attempts_left = rules.attempts.saturating_sub(self.used + u8::from(self.elf().is_some()));
        let state = match self.bond {
            Bond::Free(_) if attempts_left == 0 => AltarState::Spent,
            Bond::Free(_) => AltarState::Free,
            Bond::Attempt(..) => AltarState::Attempting,
            Bond::Contract(..) => AltarState::Contracted,
        };
        AltarView { state, attempts_left }
    }

    /// Lets the elf's client fight again.
    fn release_elf(&self, world: &mut World) {
        if let Some((elf, id)) = self.elf().and_then(|elf| Some((elf, world.player(elf)?.object()))) {
            world.send(elf, ServerMessage::Buff { id, buff: Crywolf::CONTRACTED, on: false });
        }
    }

    fn set_bond(&mut self, world: &mut World, rules: &AltarRules, bond: Bond) {
        world.set_monster_effect(self.npc, self.view(rules).state.effect(), false);
        if matches!(bond, Bond::Free(_)) {
            self.used += 1;
            self.release_elf(world);
        }
        self.bond = bond;
        world.set_monster_effect(self.npc, self.view(rules).state.effect(), true);
    }
}

/// The altars of one battle. There are none before the army has come.
#[derive(Default)]
pub(crate) struct Altars {
    instance: InstanceId,
    statue: Option<MonsterId>,
    altars: Vec<Altar>,
    /// The attempts that each account has made. A restart forgets them.
    attempts_made: BTreeMap<AccountId, u8>,
}

impl Altars {
    pub fn raise(
        world: &mut World,
        rules: &AltarRules,
        session: SessionId,
        attempts_used: [u8; Crywolf::ALTARS],
    ) -> Altars {
        let instance = world.venue_of(session).unwrap_or_default();
        let spawn = |world: &mut World, kind, tile| {
            let mut new = NewMonster::new(kind, tile, Direction::default());
            new.session = Some(session);
            world.spawn_monster(instance, new)
        };
        let statue = spawn(world, STATUE, rules.statue);
        let mut altars = Vec::new();
        for ((kind, tile), used) in KINDS.into_iter().zip(&rules.places).zip(attempts_used) {
            let npc = spawn(world, kind, *tile).unwrap_or_default();
            let altar = Altar { npc, tile: *tile, bond: Bond::Free(world.now()), used };
            world.set_monster_effect(npc, altar.view(rules).state.effect(), true);
            altars.push(altar);
        }
        Altars { instance, statue, altars, attempts_made: BTreeMap::new() }
    }

    /// Takes the statue and the altars away, which ends all contracts.
    pub fn remove(self, world: &mut World) {
        for altar in &self.altars {
            altar.release_elf(world);
        }
        for npc in self.npcs() {
            world.remove_monster(npc);
        }
    }

    /// Returns the statue and the altars.
    pub fn npcs(&self) -> impl Iterator<Item = MonsterId> {
        self.altars.iter().map(|altar| altar.npc).chain(self.statue)
    }

    pub fn attempts_used(&self) -> [u8; Crywolf::ALTARS] {
        std::array::from_fn(|index| self.altars.get(index).map_or(0, |altar| altar.used))
    }

    /// Returns the elves whose contracts hold.
    pub fn elves(&self) -> Vec<PlayerId> {
        let held = self.altars.iter().filter(|altar| matches!(altar.bond, Bond::Contract(..)));
        held.filter_map(Altar::elf).collect()
    }

    /// Returns whether no altar has a contract, or one that is being made.
    pub fn are_deserted(&self) -> bool {
        self.altars.iter().all(|altar| altar.elf().is_none())
    }

    /// Returns the life of the elves whose contracts hold, in per cent of their full life.
    pub fn shield(&self, world: &World) -> u8 {
        let mut life = 0u64;
        let mut full = 0u64;
        for elf in self.elves().into_iter().filter_map(|elf| world.player(elf)) {
            life += u64::from(elf.character().vitals.health);
            full += u64::from(elf.maximum().health);
        }
        (100 * life).div_ceil(full.max(1)).min(100) as u8
    }

    pub fn gauge(&self, world: &World, rules: &AltarRules) -> Crywolf {
        let view = |index: usize| self.altars.get(index).map(|altar| altar.view(rules)).unwrap_or_default();
        Crywolf::Altars { shield: self.shield(world), altars: std::array::from_fn(view) }
    }

    /// Answers a request for a contract. One that names no altar of the player's map is ignored.
    pub fn ask(&mut self, world: &mut World, rules: &AltarRules, player: PlayerId, object: ObjectId) {
        let is_here = world.player(player).is_some_and(|player| player.instance() == self.instance);
        let is_meant = |altar: &Altar| world.monster(altar.npc).is_some_and(|npc| npc.object() == object);
        let Some(index) = self.altars.iter().position(is_meant).filter(|_| is_here) else { return };
        // A second click must not be refused, or her client would forget the contract.
        if self.altars[index].elf() == Some(player) {
            return;
        }
        let verdict = self.check(world, rules, player, &self.altars[index]);
        let altar = &mut self.altars[index];
        let accepted = verdict.is_ok();
        match verdict {
            Ok(account) => {
                *self.attempts_made.entry(account).or_default() += 1;
                let holds_at = world.now() + rules.takes;
                altar.set_bond(world, rules, Bond::Attempt(player, holds_at));
            }
            Err(reason) => world.tell(player, reason),
        }
        let answer = Crywolf::Contract { accepted, index: index as u8, altar: altar.view(rules) };
        world.send(player, ServerMessage::Crywolf(answer));
    }

    /// Returns the account of a player who may make an attempt at this altar.
    fn check(
        &self,
        world: &World,
        rules: &AltarRules,
        id: PlayerId,
        altar: &Altar,
    ) -> Result<AccountId, Text> {
        let player = world.player(id).filter(|player| player.can_act()).ok_or(text!("core.not_now"))?;
        if !rules.classes.contains(&player.character().class) || player.level() < rules.min_level {
            return Err(text!("crywolf.only_elves", level = rules.min_level));
        }
        if rules.is_riding(world, id) {
            return Err(text!("crywolf.dismount"));
        }
        if player.reach_to(altar.tile) > rules.reach {
            return Err(text!("crywolf.step_onto_altar"));
        }
        if self.altars.iter().any(|other| other.elf() == Some(id)) {
            return Err(text!("crywolf.one_altar"));
        }
        let account = player.character().account;
        if self.attempts_made.get(&account).is_some_and(|made| *made >= rules.attempts_per_elf) {
            return Err(text!("crywolf.no_more_attempts", count = rules.attempts_per_elf));
        }
        match altar.bond {
            Bond::Free(_) if altar.used >= rules.attempts => Err(text!("crywolf.altar_spent")),
            Bond::Free(from) if from > world.now() => {
                let wait = from - world.now();
                Err(text!("crywolf.altar_rests", time = wait))
            }
            Bond::Free(_) => Ok(account),
            _ => Err(text!("crywolf.altar_taken")),
        }
    }

    /// Makes the contracts whose time has come, and breaks those whose elves have moved, died or left. Returns the news.
    pub fn watch(&mut self, world: &mut World, rules: &AltarRules) -> Vec<Text> {
        let now = world.now();
        let mut news = Vec::new();
        for (index, altar) in self.altars.iter_mut().enumerate() {
            let Some(elf) = altar.elf() else { continue };
            let number = index + 1;
            let present = world.player(elf).filter(|player| {
                let is_playing = !player.is_dead() && !player.is_away() && !rules.is_riding(world, elf);
                is_playing && player.instance() == self.instance && player.reach_to(altar.tile) <= rules.reach
            });
            match (altar.bond, present.map(|player| (player.name(), player.tile()))) {
                (Bond::Attempt(_, holds_at), Some((name, tile))) if holds_at <= now => {
                    altar.set_bond(world, rules, Bond::Contract(elf, tile));
                    news.push(text!("crywolf.contract_made", name = name, altar = number));
                }
                (Bond::Attempt(..), Some(_)) => {}
                (Bond::Contract(_, place), Some((_, tile))) if tile == place => {}
                _ => {
                    altar.set_bond(world, rules, Bond::Free(now + rules.rest));
                    let left = altar.view(rules).attempts_left;
                    news.push(text!("crywolf.contract_broken", altar = number, count = left));
                }
            }
        }
        news
    }
}
