//! That's Fairly Mysterious: find the stray fairies, lead them to their fountain, and free it with dice.

mod boss;
mod choosing;
mod commands;
mod directing;
mod escort;
mod hidden_grid;
mod hunt;
mod joining;
mod journey;
mod panel;
mod quest;
mod results;
mod rules;

use devias_world::panels::PanelId;
use devias_world::{Event, MonsterId, Npc, PlayerId, Plugin, PluginError, Registry, Talk, World, text};
use quest::with_scene;
pub use quest::{Phase, Quest};
pub use rules::Rules;

/// The page of the quests.
pub const PANEL: PanelId = PanelId("siati");
/// The page on which a game master reads and prints a quest's hidden grid.
pub const GRID_PANEL: PanelId = PanelId("siati-grid");

/// The plugin.
pub struct Siati;

impl Plugin for Siati {
    fn name(&self) -> &'static str {
        "siati"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let fortunes = registry.seed_data(rules::Fortune::load);
        registry.resumable_kind::<Quest, _>("fairy_quest", move |record, _, data| {
            Rules::read(record, data, data.plugin(fortunes).to_vec())
        })?;
        registry.saved_state::<choosing::Watching>()?;
        registry.daily_limit(results::REWARDS.key)?;
        registry.daily_limit(rules::FINDS)?;
        registry.panel(PANEL, panel::draw)?;
        registry.panel(GRID_PANEL, hidden_grid::draw)?;
        registry.list_on_site(PANEL, text!("siati.menu"));
        registry.on_talk(talk);
        registry.stand_ins(|data| {
            data.mini_games_of::<Rules>().flat_map(|(_, rules)| [rules.fairy, rules.fountain]).collect()
        });
        registry.on_event(|world, event| {
            if let Event::BlowWarded { monster, attacker } = *event {
                strike_boss(world, monster, attacker);
            }
        });
        commands::register(registry)?;
        directing::register(registry)
    }
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let is_pleading = world.data().mini_games_of::<Rules>().any(|(_, rules)| rules.fairy.is(world, npc));
    let is_on_stage = world.matches::<Quest>().any(|quest| {
        let stage = &quest.game.stage;
        stage.actors.contains(&npc.id) || stage.fairies.contains(&npc.id)
    });
    if is_on_stage {
        world.speak(npc.id, player, text!("siati.thanks"));
    } else if let Some(visitor) = world.visitor(player).filter(|_| is_pleading) {
        world.speak(npc.id, player, text!("siati.plea"));
        if let Err(reason) = joining::join_any(world, visitor) {
            world.tell(player, reason);
        }
    } else {
        return Talk::Ignored;
    }
    Talk::Replaced
}

/// Makes an attack on a boss a roll in the attacker's own quest. The bosses of several quests look alike and stand side
/// by side, so it does not matter which of them was struck.
fn strike_boss(world: &mut World, monster: MonsterId, attacker: PlayerId) {
    let is_boss = world.matches::<Quest>().any(|quest| quest.game.stage.actors.contains(&monster));
    let Some(account) = world.visitor(attacker).filter(|_| is_boss).map(|visitor| visitor.account) else {
        return;
    };
    let own = world.match_of::<Quest>(account).filter(|own| matches!(own.game.phase, Phase::Boss { .. }));
    if let Some(id) = own.map(|own| own.id()) {
        // Blows come faster than rolls, so a refusal is silent.
        _ = with_scene(world, id, |scene| scene.roll(account));
    }
}
