//! Kalima: seven maps under water, to which a thrown Lost Map opens a portal, and Kundun at the end of the last.

mod boss;
mod depth;
mod panel;
mod portal;
mod symbols;

use std::time::Duration;

use devias_world::panels::PanelId;
use devias_world::{Command, Event, Plugin, PluginError, Ranking, Registry, text};

use crate::depth::Depth;
use crate::portal::{PortalRules, Throwers};
use crate::symbols::Symbols;

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "kalima";
/// The ranking of characters by their points for Kundun and his Illusions.
pub const RANKING: Ranking = Ranking("kalima");
const PANEL: PanelId = PanelId("kalima");

/// The plugin for Kalima.
pub struct Kalima;

impl Plugin for Kalima {
    fn name(&self) -> &'static str {
        "kalima"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let settings = registry.seed_data(|seed, data| {
            let file = seed.document("seed-data/kalima.toml");
            (Symbols::read(&file.section("symbols"), data), PortalRules::read(&file.section("portal")))
        });
        registry.mini_game_kind(KIND, Depth::read)?;
        registry.check(move |data| depth::gaps(data, &data.plugin(settings).0));
        registry.memory::<Throwers>();
        registry.on_throw(move |world, throw| {
            let (symbols, rules) = &*world.data().plugin(settings);
            let item = throw.item.state;
            let game =
                depth::opened_by(world.data(), item.level).filter(|_| item.kind == symbols.lost_map)?;
            Some(portal::open(world, throw, game, *rules))
        });
        registry.on_event(move |world, event| match *event {
            Event::ItemsGained(player) => world.data().plugin(settings).0.combine(world, player),
            Event::MonsterKilled { monster, kind, killer } => boss::note_kill(world, monster, kind, killer),
            Event::PlayerDied { player, .. } | Event::Leaving(player) | Event::HuntBegan(player) => {
                portal::close(world, player)
            }
            _ => {}
        });
        registry.panel(PANEL, move |world, visitor| {
            Ok(panel::draw(world, visitor, &world.data().plugin(settings).0))
        })?;
        // The page shows waits in minutes.
        registry.every(Duration::from_mins(1), |world| world.redraw(PANEL));
        registry.list_on_site(PANEL, text!("kalima.title"));
        registry.panel_command(Command::new("kalima", text!("kalima.help")), |world, visitor, _| {
            world.show_panel(visitor, PANEL);
            Ok(())
        })?;
        registry.ranking(RANKING, text!("kalima.title"))
    }
}
