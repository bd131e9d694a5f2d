//! One `[[game]]` of the kind `blood_castle`.

use std::sync::Arc;
use std::time::Duration;

use devias_world::items::ItemDefinition;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward};
use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::{Direction, ItemKind, MonsterKind, Rect, Tile};
use devias_world::seed::Record;
use devias_world::{GameData, InstanceId, MonsterId, SessionId, World};

use crate::siege::Siege;

/// The gate or the statue.
pub(crate) struct Structure {
    /// The kinds of monster that it can be. If there are several, each session has one of them.
    pub kinds: Vec<MonsterKind>,
    pub tile: Tile,
    health: u32,
    /// The reward for whoever breaks it.
    pub reward: Reward,
}

impl Structure {
    fn read(record: &Record, data: &GameData) -> Structure {
        let kinds: Vec<_> = record.list_as("monster", &data.monsters);
        let can_break =
            |kind: &MonsterKind| data.monsters.get(*kind).is_some_and(|it| it.behaviour.can_be_attacked());
        let is_sound = !kinds.is_empty() && kinds.iter().all(can_break);
        record.require(is_sound, "monster", "this could never be broken", "name a structure of monsters.csv");
        let tile = record.get("at");
        let health = record.get_as("health", 1..=u32::MAX);
        Structure { kinds, tile, health, reward: Reward::read(&record.section("reward"), data) }
    }

    /// Spawns the structure as the kind with the index `which`. Returns `None` if there is no such kind, or if it
    /// cannot be spawned.
    pub fn raise(&self, world: &mut World, instance: InstanceId, which: u8) -> Option<MonsterId> {
        let mut new = NewMonster::new(*self.kinds.get(usize::from(which))?, self.tile, FACING_THE_BRIDGE);
        new.figures = Some(Figures { health: self.health, ..Figures::default() });
        new.ordinary_loot = false;
        world.spawn_monster(instance, new)
    }
}

pub(crate) const FACING_THE_BRIDGE: Direction = Direction::new(1);

/// What members get at the end. A member can get several of these rewards.
pub(crate) struct Rewards {
    pub experience_per_second_left: u32,
    pub winner: Reward,
    pub winners_party: Reward,
    /// The reward for the winner and for its party alike.
    pub winning_side: Reward,
    pub others: Reward,
    pub all_on_a_win: Reward,
    pub all_on_a_loss: Reward,
}

/// The rules of one Blood Castle.
pub(crate) struct Castle {
    pub standby: Duration,
    pub fight: Duration,
    pub exit: Duration,
    pub archangel: (MonsterKind, Tile),
    pub weapon: ItemKind,
    /// The areas that are opened when the fight begins.
    pub entrances: Vec<Rect>,
    pub bridge: Rect,
    pub bridge_kills_per_player: u16,
    pub gate: Structure,
    pub gateway: Rect,
    pub sorcerer: MonsterKind,
    pub sorcerers_per_player: u16,
    pub statue: Structure,
    pub rewards: Rewards,
}

impl Castle {
    /// Reads one castle, and checks that it can be won and that its weapon is no item that players can own.
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Castle {
        let [phases, archangel, bridge, gate, sorcerers, statue, rewards] =
            ["phases", "archangel", "bridge", "gate", "sorcerers", "statue", "rewards"]
                .map(|key| record.section(key));
        let reward = |key| Reward::read(&rewards.section(key), data);
        let castle = Castle {
            standby: phases.time("standby"),
            fight: phases.time("fight"),
            exit: phases.time("exit"),
            archangel: (archangel.get_as("npc", data.monsters.npcs()), archangel.get("at")),
            weapon: archangel.get_as("weapon", &data.items),
            entrances: record.list("entrances"),
            bridge: bridge.get("area"),
            bridge_kills_per_player: bridge.get_as("kills_per_player", 1..=1000u16),
            gate: Structure::read(&gate, data),
            gateway: gate.get("opens"),
            sorcerer: sorcerers.get_as("monster", &data.monsters),
            sorcerers_per_player: sorcerers.get_as("kills_per_player", 1..=1000u16),
            statue: Structure::read(&statue, data),
            rewards: Rewards {
                experience_per_second_left: rewards.or_default("experience_per_second_left"),
                winner: reward("winner"),
                winners_party: reward("winners_party"),
                winning_side: reward("winning_side"),
                others: reward("others"),
                all_on_a_win: reward("all_on_a_win"),
                all_on_a_loss: reward("all_on_a_loss"),
            },
        };
        let mut spawns = game.waves.iter().filter(|wave| wave.until.is_none()).flat_map(|wave| &wave.spawns);
        sorcerers.require(
            spawns.any(|spawn| spawn.monster == castle.sorcerer),
            "monster",
            "no wave keeps bringing this monster, so the statue might never come",
            "add it to one without `until`",
        );
        let bounds = game.venue.as_ref().map_or(&[][..], |venue| &venue.bounds);
        for (section, tile) in
            [(&archangel, castle.archangel.1), (&gate, castle.gate.tile), (&statue, castle.statue.tile)]
        {
            let is_inside = bounds.is_empty() || bounds.iter().any(|part| part.contains(tile));
            section.require(is_inside, "at", "this is outside the game's `bounds`", "move it, or widen them");
        }
        // The weapon is taken from whoever has one outside a castle, so it must not be an ordinary item.
        let is_a_token =
            |item: &ItemDefinition| item.slots.is_empty() && item.value == 0 && !item.random_drop;
        let is_traded = !data.sellers_of(castle.weapon).is_empty()
            || data.drops.iter().any(|group| group.items.contains(&castle.weapon));
        archangel.require(
            data.items.get(castle.weapon).is_none_or(is_a_token) && !is_traded,
            "weapon",
            "players can own this item, and would lose it outside the castle",
            "use \"Absolute Weapon of Archangel\"",
        );
        statue.require(
            castle.statue.kinds.len() <= 3,
            "monster",
            "the client knows three weapons",
            "name three at most",
        );
        castle
    }
}

impl MiniGameRules for Castle {
    fn start(self: Arc<Castle>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Siege::start(self, world, session))
    }

    fn prizes(&self) -> Vec<ItemKind> {
        let Rewards { winner, winners_party, winning_side, others, all_on_a_win, all_on_a_loss, .. } =
            &self.rewards;
        let rewards = [winner, winners_party, winning_side, others, all_on_a_win, all_on_a_loss];
        rewards.into_iter().chain([&self.gate.reward, &self.statue.reward]).flat_map(Reward::kinds).collect()
    }
}
