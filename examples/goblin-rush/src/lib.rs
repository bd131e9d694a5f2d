//! Goblin Rush: twice a day, a Rena buys three minutes in a square full of goblins.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias::world::drops::DropGroup;
use devias::world::mini_games::{MiniGame, MiniGameRules, Reward, SessionEvent};
use devias::world::panels::{Panel, PanelId, Visitor};
use devias::world::saving::{Owner, SavedState, StateError};
use devias::world::{
    Command, Npc, PlayerId, Plugin, PluginError, Ranking, Registry, SessionId, StandIn, Talk, Text, World,
    text,
};
use serde::{Deserialize, Serialize};

pub const PANEL: PanelId = PanelId("rush");
const RANKING: Ranking = Ranking("goblin-rush");

pub struct GoblinRush;

impl Plugin for GoblinRush {
    fn name(&self) -> &'static str {
        "goblin-rush"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.seed_file("seed-data/mini-games/rush.toml", include_bytes!("../game.toml"))?;
        registry.seed_file("seed-data/texts/rush.toml", include_bytes!("../texts.toml"))?;
        registry.mini_game_kind("goblin_rush", |record, _, data| Rules {
            host: StandIn::read(&record.section("host"), data),
            fight: record.time("fight"),
            reward_per_kill: Reward::read(&record.section("reward_per_kill"), data),
        })?;

        registry.stand_ins(|data| data.mini_games_of::<Rules>().map(|(_, rules)| rules.host).collect());
        registry.on_talk(let_in);

        registry.seed_file("seed-data/rush/drops.toml", include_bytes!("../drops.toml"))?;
        registry.seed_data(|seed, data| {
            for record in seed.document("seed-data/rush/drops.toml").sections("drop") {
                data.drops.push(DropGroup::read(&record, data));
            }
        });

        registry.saved_state::<Best>()?;
        registry.ranking(RANKING, text!("rush.title"))?;

        registry.panel(PANEL, draw)?;
        registry.list_on_site(PANEL, text!("rush.title"));
        registry.panel_command(Command::new("rush", text!("rush.help")), |world, visitor, _| {
            world.show_panel(visitor, PANEL);
            Ok(())
        })
    }
}

struct Rules {
    host: StandIn,
    fight: Duration,
    reward_per_kill: Reward,
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        world.set_deadline(session, world.lobby_time(session, Duration::from_secs(30)));
        Box::new(Rush { rules: self, session, phase: Phase::Lobby, kills: BTreeMap::new() })
    }
}

fn let_in(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let is_host = |rules: &Rules| rules.host.is(world, npc);
    let game = world.data().dungeons().find(|game| game.rules().is_some_and(is_host)).cloned();
    let Some(game) = game else { return Talk::Ignored };
    if let Err(refusal) = world.enter_mini_game(player, &game) {
        world.speak(npc.id, player, refusal.text(world.data()));
    }
    Talk::Replaced
}

enum Phase {
    Lobby,
    Fight,
}

struct Rush {
    rules: Arc<Rules>,
    session: SessionId,
    phase: Phase,
    kills: BTreeMap<PlayerId, u32>,
}

impl MiniGame for Rush {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match (&self.phase, event) {
            (Phase::Lobby, SessionEvent::Deadline) => {
                self.phase = Phase::Fight;
                world.close_admission(self.session);
                world.start_waves(self.session);
                world.set_deadline(self.session, self.rules.fight);
                world.announce_to_members(self.session, text!("rush.go"));
            }
            (Phase::Fight, SessionEvent::MonsterKilled(_, killer)) => {
                *self.kills.entry(killer).or_default() += 1
            }
            (Phase::Fight, SessionEvent::Deadline) => {
                for player in world.members(self.session) {
                    let (kills, mut reward) = (self.kills.remove(&player).unwrap_or(0), Reward::default());
                    (0..kills).for_each(|_| reward += &self.rules.reward_per_kill);
                    world.reward(self.session, player, &reward, RANKING);
                    let news = note_best(world, player, kills).map(|()| text!("rush.over", kills = kills));
                    world.tell(player, news.unwrap_or_else(Text::from));
                }
                world.end_session(self.session);
            }
            _ => {}
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Best(u32);

impl SavedState for Best {
    const KEY: &str = "rush.best";
}

fn note_best(world: &mut World, player: PlayerId, kills: u32) -> Result<(), StateError> {
    let account = world.visitor(player).ok_or(StateError::NotHeld)?.account;
    let Best(best) = world.state(Owner::Account(account))?;
    world.redraw(PANEL);
    world.save_state(Owner::Account(account), &Best(best.max(kills)))
}

fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let (Best(kills), mut panel) =
        (world.state(Owner::Account(visitor.account))?, Panel::new(text!("rush.title")));
    panel.line(text!("rush.best", kills = kills));
    match world.data().mini_games_of::<Rules>().filter_map(|(game, _)| world.opens_in(game)).min() {
        Some(Duration::ZERO) => panel.line(text!("rush.open")),
        Some(wait) => panel.line(text!("rush.next", time = world.data().texts.span(wait))),
        None => {}
    }
    Ok(panel)
}
