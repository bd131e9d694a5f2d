//! The state of one quest, and going from phase to phase.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::mini_games::{
    Match, MiniGame, MiniGameDefinition, MiniGameRules, SavedGame, SessionEvent, Stake,
};
use devias_world::monsters::NewMonster;
use devias_world::protocol::{Direction, MapId, MonsterKind, Tile};
use devias_world::saving::SavedState;
use devias_world::{AccountId, InstanceId, Moment, MonsterId, PlayerId, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::hunt::Cell;
use crate::{PANEL, Rules, with_scene};

/// A fight is lost when nobody alive is this near it.
pub(crate) const FIELD: u8 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Lobby,
    Hunt,
    /// On the way to this step of the route, from 0.
    Escort {
        step: usize,
    },
    Boss {
        life: u32,
        full_life: u32,
    },
    /// Won.
    Finale,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub account: AccountId,
    pub name: String,
    /// It has searched or rolled.
    pub has_helped: bool,
    pub strays_found: u8,
    pub rerolls: u8,
}

/// What stands on the map, and the short waits. A restart clears it, and it is set again from the rest.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Stage {
    pub fairies: Vec<MonsterId>,
    /// A wave, the boss, or Siati.
    pub actors: Vec<MonsterId>,
    /// When the fight that is under way began.
    pub fight: Option<Moment>,
    /// When the first reached this step.
    pub waiting_since: Option<Moment>,
    pub next_blow: Moment,
    pub next_turn: BTreeMap<AccountId, Moment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    pub phase: Phase,
    /// A game master runs the escort and the boss.
    pub(crate) is_manual: bool,
    pub(crate) members: Vec<Member>,
    pub(crate) cells: Vec<Cell>,
    /// Fights lost in this phase.
    pub(crate) losses: u8,
    /// What the table roll has added to the next wave.
    pub(crate) extra_monsters: u8,
    #[serde(skip)]
    pub(crate) stage: Stage,
}

impl SavedState for Quest {
    const KEY: &str = "siati.quest";
}

impl Quest {
    fn accounts(&self) -> Vec<AccountId> {
        self.members.iter().map(|member| member.account).collect()
    }
}

impl SavedGame for Quest {
    fn resume(_: SessionId) -> Box<dyn MiniGame> {
        Box::new(Narrator)
    }

    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        self.members.iter().map(|member| (member.account, None)).collect()
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
        Box::new(Narrator)
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.fairy.map)
    }
}

/// Moves the quest on as time passes. It needs no session's id, since only one quest runs at a time.
struct Narrator;

impl MiniGame for Narrator {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let act: fn(&mut Scene) = match event {
            SessionEvent::Second => |scene| scene.pass_second(),
            SessionEvent::Deadline => |scene| scene.run_out_of_time(),
            SessionEvent::CalledOff => |scene| scene.call_off(),
            _ => return,
        };
        _ = with_scene(world, |scene| {
            act(scene);
            Ok(())
        });
    }
}

/// A quest with all that its rules need, for the length of one step. Dropping it unsaved leaves its state as it was.
pub(crate) struct Scene<'a> {
    pub world: &'a mut World,
    pub rules: &'a Rules,
    pub quest: Match<Quest>,
    pub instance: InstanceId,
    is_over: bool,
}

/// The definition's rules, unless the admin has changed them so that the quest no longer fits.
pub(crate) fn rules_of<'d>(definition: &'d MiniGameDefinition, quest: &Quest) -> Option<&'d Rules> {
    let rules: &Rules = definition.rules()?;
    let has_step = !matches!(quest.phase, Phase::Escort { step } if step >= rules.escort.steps.len());
    (has_step && quest.cells.len() == rules.hunt.board.cells()).then_some(rules)
}

impl<'a> Scene<'a> {
    /// Cancels a quest that no longer fits the admin's data.
    pub fn of(
        world: &'a mut World,
        definition: &'a MiniGameDefinition,
        quest: Match<Quest>,
    ) -> Option<Scene<'a>> {
        let Some((rules, instance)) = rules_of(definition, &quest.game).zip(world.venue_of(quest.id()))
        else {
            world.cancel_session(quest.id());
            return None;
        };
        Some(Scene { world, rules, quest, instance, is_over: false })
    }

    pub fn save(self) {
        let saved = self.world.matches::<Quest>().next();
        if self.is_over {
            self.world.end_session(self.quest.id());
        } else if saved.is_some_and(|saved| saved.game != self.quest.game) {
            self.world.save_match(self.quest);
        } else {
            return;
        }
        self.world.redraw(PANEL);
    }

    /// The time by the match's clock, which stands still while the players can see nothing.
    pub fn now(&self) -> Moment {
        self.world.session_time(self.quest.id())
    }

    fn run_out_of_time(&mut self) {
        match self.quest.game.phase {
            Phase::Lobby if !self.quest.game.members.is_empty() => self.enter(Phase::Hunt),
            Phase::Finale => self.end(text!("siati.farewell")),
            Phase::Boss { .. } => self.lose_to_boss(),
            _ => self.end(text!("siati.out_of_time")),
        }
    }

    /// Ends the quest through no fault of its members, who get back what they paid to join.
    pub fn call_off(&mut self) {
        self.end(text!("siati.cancelled"));
        for account in self.quest.game.accounts() {
            self.world.withdraw(self.quest.id(), account);
        }
    }

    pub fn tell_all(&mut self, text: Text) {
        for account in self.quest.game.accounts() {
            self.world.tell_account(account, text.clone());
        }
    }

    /// A golden headline, and the story in the log.
    fn announce(&mut self, headline: Text, story: Text) {
        self.world.announce(self.world.members(self.quest.id()), headline);
        self.tell_all(story);
    }

    /// The members who are alive on the quest's map, and where.
    pub fn present(&self) -> Vec<(PlayerId, Tile)> {
        let players =
            self.quest.game.members.iter().filter_map(|member| self.world.player_of(member.account));
        let place = |id| {
            self.world
                .player(id)
                .filter(|player| player.can_act() && player.instance() == self.instance)
                .map(|player| (id, player.tile()))
        };
        players.filter_map(place).collect()
    }

    pub fn near(&self, tile: Tile, reach: u8) -> Vec<PlayerId> {
        self.present().into_iter().filter(|(_, at)| at.distance(tile) <= reach).map(|(id, _)| id).collect()
    }

    /// Refuses unless the member's pause since its last search or roll is over.
    pub fn take_turn(&mut self, account: AccountId, pause: std::time::Duration) -> Result<(), Text> {
        let now = self.now();
        let next = self.quest.game.stage.next_turn.entry(account).or_default();
        if now < *next {
            return Err(text!("siati.too_soon", time = *next - now));
        }
        *next = now + pause;
        Ok(())
    }

    pub fn spawn(
        &mut self,
        kind: MonsterKind,
        tile: Tile,
        adjust: impl FnOnce(&mut NewMonster),
    ) -> Option<MonsterId> {
        let mut monster = NewMonster::new(kind, tile, Direction::default());
        monster.ordinary_loot = false;
        adjust(&mut monster);
        self.world.spawn_monster(self.instance, monster)
    }

    pub fn clear_actors(&mut self) {
        let stage = &mut self.quest.game.stage;
        // A corpse goes by itself, after its fall has been seen.
        stage.actors.retain(|id| self.world.monster(*id).is_some_and(|monster| monster.is_alive()));
        for id in stage.actors.drain(..) {
            self.world.remove_monster(id);
        }
        stage.fight = None;
    }

    fn clear_fairies(&mut self) {
        for id in self.quest.game.stage.fairies.drain(..) {
            self.world.remove_monster(id);
        }
    }

    pub fn full_boss(&self) -> Phase {
        let further = self.quest.game.members.len().saturating_sub(1) as u32;
        let life = u32::from(self.rules.boss.life) + further * u32::from(self.rules.boss.life_per_player);
        Phase::Boss { life, full_life: life }
    }

    pub fn enter(&mut self, phase: Phase) {
        self.clear_actors();
        let rules = self.rules;
        let game = &mut self.quest.game;
        game.phase = phase;
        game.losses = 0;
        if phase == Phase::Hunt {
            // If a game master turns back to it, fairies must not stand in cells that nobody has searched.
            self.clear_fairies();
        }
        let (time, headline, story) = match phase {
            Phase::Lobby => (rules.lobby_time, text!("siati.lobby"), text!("siati.lobby_story")),
            Phase::Hunt => {
                (rules.hunt.time, text!("siati.hunt"), text!("siati.hunt_story", strays = rules.hunt.strays))
            }
            Phase::Escort { step } => (
                rules.escort.time,
                text!("siati.escort"),
                text!("siati.escort_story", tile = rules.escort.steps[step].tile),
            ),
            Phase::Boss { .. } => {
                (rules.boss.time, text!("siati.boss"), text!("siati.boss_story", tile = rules.boss.tile))
            }
            Phase::Finale => (rules.finale_time, text!("siati.finale"), text!("siati.finale_story")),
        };
        if self.quest.game.is_manual && matches!(phase, Phase::Escort { .. } | Phase::Boss { .. }) {
            self.world.set_deadline(self.quest.id(), rules.manual_time);
        } else {
            self.world.set_deadline(self.quest.id(), time);
        }
        self.announce(headline, story);
        self.set_stage();
    }

    pub fn end(&mut self, why: Text) {
        self.clear_actors();
        self.clear_fairies();
        self.tell_all(why);
        self.is_over = true;
    }

    /// Puts on the map whatever the phase has and the map lacks.
    pub fn set_stage(&mut self) {
        match self.quest.game.phase {
            Phase::Lobby => {}
            Phase::Hunt | Phase::Escort { .. } => self.place_fairies(),
            Phase::Boss { .. } => {
                self.place_fairies();
                self.place_boss();
            }
            Phase::Finale => {
                self.clear_fairies();
                if self.quest.game.stage.actors.is_empty() {
                    self.quest.game.stage.actors.extend(self.rules.siati.spawn(self.world));
                }
            }
        }
    }

    fn pass_second(&mut self) {
        self.set_stage();
        match self.quest.game.phase {
            Phase::Escort { step } => self.escort(step),
            Phase::Boss { .. } => self.fight_boss(),
            _ => {}
        }
    }
}
