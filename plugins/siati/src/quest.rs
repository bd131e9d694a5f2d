//! The state of one quest, and going from phase to phase.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{
    Match, MiniGame, MiniGameDefinition, MiniGameRules, SavedGame, SessionEvent, Stake,
};
use devias_world::monsters::NewMonster;
use devias_world::panels::{Tone, Visitor};
use devias_world::protocol::{Direction, MapId, MonsterKind, Tile};
use devias_world::saving::SavedState;
use devias_world::{AccountId, InstanceId, Moment, MonsterId, PlayerId, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::hidden_grid::Reader;
use crate::hunt::Cell;
use crate::results::Reward;
use crate::{GRID_PANEL, PANEL, Rules, journey};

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
    /// Whether the member has searched, or rolled against the boss.
    pub has_helped: bool,
    pub strays_found: u8,
    pub rerolls: u8,
    /// The cell that the member has searched last.
    #[serde(default)]
    pub last_search: Option<usize>,
    /// The items that the member has found, each by its group and number.
    #[serde(default)]
    pub items: Vec<(u8, u16)>,
    /// The sum of the member's rolls against the boss.
    #[serde(default)]
    pub damage: u32,
    /// What became of the member's reward, once the quest is won.
    #[serde(default)]
    pub reward: Option<Reward>,
}

impl Member {
    pub fn new(visitor: Visitor) -> Member {
        Member {
            account: visitor.account,
            name: visitor.name.to_string(),
            has_helped: false,
            strays_found: 0,
            rerolls: 0,
            last_search: None,
            items: Vec::new(),
            damage: 0,
            reward: None,
        }
    }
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
    /// Whether a game master runs the quest by hand.
    pub(crate) is_manual: bool,
    pub(crate) members: Vec<Member>,
    pub(crate) cells: Vec<Cell>,
    /// Fights lost in this phase.
    pub(crate) losses: u8,
    /// What the table roll has added to the next wave.
    pub(crate) extra_monsters: u8,
    /// The game masters who have read the hidden grid.
    #[serde(default)]
    pub(crate) readers: Vec<Reader>,
    #[serde(skip)]
    pub(crate) stage: Stage,
}

impl SavedState for Quest {
    const KEY: &str = "siati.quest";
}

impl Quest {
    pub(crate) fn accounts(&self) -> Vec<AccountId> {
        self.members.iter().map(|member| member.account).collect()
    }

    /// Returns the members who are alive on the quest's map, and where they stand.
    pub(crate) fn present(&self, world: &World, instance: InstanceId) -> Vec<(PlayerId, Tile)> {
        let place = |member: &Member| {
            let id = world.player_of(member.account)?;
            let player = world.player(id)?;
            (player.can_act() && player.instance() == instance).then(|| (id, player.tile()))
        };
        self.members.iter().filter_map(place).collect()
    }
}

impl SavedGame for Quest {
    fn resume(session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Narrator(session))
    }

    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        self.members.iter().map(|member| (member.account, None)).collect()
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Narrator(session))
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.fairy.map)
    }
}

/// Moves one quest on as time passes.
struct Narrator(SessionId);

impl MiniGame for Narrator {
    fn scene(&self, world: &World) -> Option<devias_world::watching::Scene> {
        journey::scene(world, self.0)
    }

    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let act: fn(&mut Scene) = match event {
            SessionEvent::Second => |scene| scene.pass_second(),
            SessionEvent::Deadline => |scene| scene.run_out_of_time(),
            SessionEvent::CalledOff => |scene| scene.call_off(),
            _ => return,
        };
        _ = with_scene(world, self.0, |scene| {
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

/// Acts on a quest, and saves it unless the action is refused. A quest that no longer fits the admin's data is
/// cancelled.
pub(crate) fn with_scene(
    world: &mut World,
    id: SessionId,
    action: impl FnOnce(&mut Scene) -> Result<(), Text>,
) -> Result<(), Text> {
    let quest = world.copy_match::<Quest>(id)?;
    let definition = quest.definition().clone();
    let Some((rules, instance)) = rules_of(&definition, &quest.game).zip(world.venue_of(id)) else {
        let ending = text!("siati.ending", quest = quest.number(), ending = text!("siati.rules_changed"));
        for member in &quest.game.members {
            world.set_outcome(member.account, PANEL, Tone::Plain, vec![ending.clone(), member.result()]);
        }
        world.cancel_session(id);
        world.redraw(PANEL);
        return Err(ending);
    };
    let mut scene = Scene { world, rules, quest, instance, is_over: false };
    action(&mut scene)?;
    scene.save();
    Ok(())
}

impl Scene<'_> {
    fn save(self) {
        let id = self.quest.id();
        let has_changed =
            self.world.matches::<Quest>().any(|saved| saved.id() == id && saved.game != self.quest.game);
        if self.is_over {
            self.world.end_session(id);
        } else if has_changed {
            self.world.save_match(self.quest);
        } else {
            return;
        }
        self.world.redraw(PANEL);
        self.world.redraw(GRID_PANEL);
    }

    /// Returns the account's place in the list of members.
    pub fn place_of(&self, account: AccountId) -> Result<usize, Text> {
        let place = self.quest.game.members.iter().position(|member| member.account == account);
        place.ok_or(text!("siati.stranger"))
    }

    /// The time by the match's clock, which stands still while the players can see nothing.
    pub fn now(&self) -> Moment {
        self.world.session_time(self.quest.id())
    }

    fn run_out_of_time(&mut self) {
        match self.quest.game.phase {
            Phase::Lobby if self.quest.game.is_manual || !self.quest.game.members.is_empty() => {
                self.enter(Phase::Hunt);
            }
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

    /// Shows the members' clients a golden headline, and the story in the log. The page tells the story by itself.
    fn announce(&mut self, headline: Text, story: Text) {
        let players = self.world.members(self.quest.id());
        self.world.announce(players.clone(), headline);
        for player in players {
            self.world.tell_at_length(player, &story);
        }
    }

    /// See [`Quest::present`].
    pub fn present(&self) -> Vec<(PlayerId, Tile)> {
        self.quest.game.present(self.world, self.instance)
    }

    /// Returns the living members within `reach` of a tile.
    pub fn near(&self, tile: Tile, reach: u8) -> Vec<PlayerId> {
        self.present().into_iter().filter(|(_, at)| at.distance(tile) <= reach).map(|(id, _)| id).collect()
    }

    /// Refuses unless the member's pause since its last search or roll is over.
    pub fn take_turn(&mut self, account: AccountId, pause: Duration) -> Result<(), Text> {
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
        game.stage.waiting_since = None;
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
        self.allow(time);
        self.announce(headline, story);
        self.set_stage();
    }

    /// Sets the time limit of the phase. A phase that a game master runs by hand has a longer one.
    pub fn allow(&mut self, time: Duration) {
        let game = &self.quest.game;
        let is_by_hand = game.is_manual && !matches!(game.phase, Phase::Lobby | Phase::Finale);
        self.world.set_deadline(self.quest.id(), if is_by_hand { self.rules.manual_time } else { time });
    }

    /// Ends the quest. Unless it was won, the reason stays on the members' pages.
    pub fn end(&mut self, why: Text) {
        if self.quest.game.phase != Phase::Finale {
            self.record_outcome(why.clone(), Tone::Bad);
        }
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
            _ => return,
        }
        // The pages show where everyone stands, which is no part of the saved quest.
        self.world.redraw(PANEL);
    }
}
