//! That's Fairly Mysterious: find the stray fairies, lead them to their fountain, and free it with dice.

mod boss;
mod commands;
mod escort;
mod hunt;
mod panel;
mod quest;
mod rules;

use std::sync::Arc;

use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::PanelId;
use devias_world::{
    Event, GameData, MonsterId, Npc, PlayerId, Plugin, PluginError, Registry, Talk, Text, World, text,
};
use quest::Scene;
pub use quest::{Phase, Quest};
pub use rules::Rules;

pub const PANEL: PanelId = PanelId("siati");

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
        registry.daily_limit(boss::REWARDS.key)?;
        registry.daily_limit(rules::FINDS)?;
        registry.panel(PANEL, panel::draw)?;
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
        commands::register(registry)
    }
}

/// The first definition of a quest that is open now, or else the first of all.
fn first_definition<'d>(
    world: &World,
    data: &'d GameData,
) -> Result<(&'d Arc<MiniGameDefinition>, &'d Rules), Text> {
    let all = data.mini_games.iter().filter_map(|game| Some((game, game.rules::<Rules>()?)));
    all.min_by_key(|(game, _)| !world.is_open(game)).ok_or(text!("core.not_available"))
}

/// Acts on the running quest, and saves it unless the action is refused.
fn with_scene(world: &mut World, action: impl FnOnce(&mut Scene) -> Result<(), Text>) -> Result<(), Text> {
    let running = world.matches::<Quest>().next().ok_or(text!("siati.no_quest"))?;
    let quest = world.copy_match(running.id())?;
    let definition = running.definition().clone();
    let mut scene = Scene::of(world, &definition, quest).ok_or(text!("siati.no_quest"))?;
    action(&mut scene)?;
    scene.save();
    Ok(())
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let is_pleading = world.data().mini_games_of::<Rules>().any(|(_, rules)| rules.fairy.is(world, npc));
    let stage = world.matches::<Quest>().next().map(|quest| &quest.game.stage);
    if stage.is_some_and(|stage| stage.actors.contains(&npc.id) || stage.fairies.contains(&npc.id)) {
        world.speak(npc.id, player, text!("siati.thanks"));
    } else if let Some(visitor) = world.visitor(player).filter(|_| is_pleading) {
        world.speak(npc.id, player, text!("siati.plea"));
        if let Err(reason) = commands::join(world, visitor) {
            world.tell(player, reason);
        }
    } else {
        return Talk::Ignored;
    }
    Talk::Replaced
}

/// An attack on the boss is a roll. Blows come faster than rolls, so a refusal is silent.
fn strike_boss(world: &mut World, monster: MonsterId, attacker: PlayerId) {
    let is_boss = world.matches::<Quest>().any(|quest| quest.game.stage.actors.contains(&monster));
    if let Some(visitor) = world.visitor(attacker).filter(|_| is_boss) {
        _ = with_scene(world, |scene| scene.roll(attacker, scene.place_of(visitor)?));
    }
}
