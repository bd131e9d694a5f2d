//! That's Fairly Mysterious: find the stray fairies, lead them to their fountain, and free it with dice.

mod boss;
mod commands;
mod escort;
mod hunt;
mod panel;
mod quest;
mod rules;

use std::time::Duration;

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
        registry.table_kind::<Quest, _>("fairy_quest", move |record, _, data| {
            Rules::read(record, data, data.plugin(fortunes).to_vec())
        })?;
        registry.daily_limit(boss::REWARDS.key)?;
        registry.daily_limit(rules::FINDS)?;
        registry.panel(PANEL, panel::draw)?;
        registry.list_on_site(PANEL, text!("siati.menu"));
        registry.every(Duration::from_secs(1), |world| {
            _ = with_scene(world, |scene| {
                scene.pass_second();
                Ok(())
            })
        });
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

/// The one that is open, or else the first.
fn first_definition<'d>(
    world: &World,
    data: &'d GameData,
) -> Result<(&'d MiniGameDefinition, &'d Rules), Text> {
    let all = data.mini_games_of::<Rules>();
    all.min_by_key(|(game, _)| !world.is_open(game)).ok_or(text!("core.not_available"))
}

/// Acts on the running quest, and saves it unless the action is refused.
fn with_scene(world: &mut World, action: impl FnOnce(&mut Scene) -> Result<(), Text>) -> Result<(), Text> {
    let table = world.copy_table(world.tables().next().ok_or(text!("siati.no_quest"))?)?;
    let data = table.data().clone();
    let mut scene = Scene::of(world, &data, table).ok_or(text!("siati.no_quest"))?;
    action(&mut scene)?;
    scene.save();
    Ok(())
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let is_pleading = world.data().mini_games_of::<Rules>().any(|(_, rules)| rules.fairy.is(world, npc));
    let stage = world.tables::<Quest>().next().map(|table| &table.game.stage);
    if stage.is_some_and(|stage| stage.actors.contains(&npc.id) || stage.fairies.contains(&npc.id)) {
        world.speak(npc.id, player, text!("siati.thanks"));
    } else if let Some(visitor) = world.visitor(player).filter(|_| is_pleading) {
        world.speak(npc.id, player, text!("siati.plea"));
        commands::join(world, visitor).unwrap_or_else(|reason| world.tell(player, reason));
    } else {
        return Talk::Ignored;
    }
    Talk::Replaced
}

/// An attack on the boss is a roll. Blows come faster than rolls, so a refusal is silent.
fn strike_boss(world: &mut World, monster: MonsterId, attacker: PlayerId) {
    let is_boss = world.tables::<Quest>().any(|table| table.game.stage.actors.contains(&monster));
    if let Some(visitor) = world.visitor(attacker).filter(|_| is_boss) {
        _ = with_scene(world, |scene| scene.roll(attacker, scene.place_of(visitor)?));
    }
}
