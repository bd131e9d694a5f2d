//! Gaion's Event: scraps buy an Order, the Order opens a weekday's fortress, its boss drops a fragment, and six
//! fragments open Sunday's.

mod entry;
mod fortress;
mod fragments;
mod panel;
mod scraps;
mod status;
mod times;
mod wiring;

use std::time::Duration;

use devias_world::panels::PanelId;
use devias_world::protocol::{NpcWindow, PacketCode};
use devias_world::seed::Seed;
use devias_world::{Command, Event, GameData, Plugin, PluginError, Registry, text};
pub use fortress::{Day, GateOpens, Layout, Zone, ZoneGate};

/// The mini-game kind of the fortress.
pub const KIND: &str = "fortress";

/// The event's panel, which is `/play/gaion` on the site.
pub const PANEL: PanelId = PanelId("gaion");

/// How often open pages are brought up to date. A page is sent something only if it has changed.
const REFRESH: Duration = Duration::from_secs(5);

/// The plugin for Gaion's Event.
pub struct Gaion;

/// Everything that is read from `seed-data/gaion/`.
struct GaionData {
    scraps: scraps::Scraps,
    fragments: fragments::Fragments,
    fortress: fortress::Fortress,
}

impl GaionData {
    fn load(seed: &Seed, data: &mut GameData) -> GaionData {
        let settings = seed.document("seed-data/gaion/gaion.toml");
        GaionData {
            scraps: scraps::Scraps::read(&settings.section("scraps"), data),
            fragments: fragments::Fragments::read(&settings.section("fragments"), data),
            fortress: fortress::Fortress::load(seed, &settings, data),
        }
    }
}

impl Plugin for Gaion {
    fn name(&self) -> &'static str {
        "gaion"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let gaion = registry.seed_data(GaionData::load);
        registry.check(move |data| wiring::gaps(data, &data.plugin(gaion)));
        registry.daily_limit(scraps::EXCHANGES)?;
        registry.mini_game_kind(KIND, move |record, game, data| {
            Day::read(record, game, data, data.plugin(gaion))
        })?;

        // This is a talk hook and not a window, because Lugard's window belongs to Doppelganger.
        registry.on_talk(move |world, player, npc| {
            let gaion = world.data().plugin(gaion);
            gaion.scraps.hand_in(world, player, npc, &gaion)
        });
        registry.on_event(move |world, event| {
            if let Event::ItemsGained(player) = *event {
                let gaion = world.data().plugin(gaion);
                gaion.scraps.convert_stacks(world, player);
                gaion.fragments.combine(world, player);
            }
        });

        let window = NpcWindow::JerintGaionEventEntry;
        registry.npc_window(window, move |world, player, _| world.open_window(player, window, 0))?;
        registry.packet(PacketCode::ENTER_FORTRESS, |world, player, _| entry::enter(world, player))?;

        registry.saved_state::<times::OwnTimes>()?;
        registry
            .panel(PANEL, move |world, visitor| panel::draw(world, &world.data().plugin(gaion), visitor))?;
        registry.list_on_site(PANEL, text!("gaion.menu"));
        registry.every(REFRESH, |world| world.redraw(PANEL));
        registry.panel_command(Command::new("gaion", text!("gaion.help_status")), |world, visitor, _| {
            world.show_panel(visitor, PANEL);
            Ok(())
        })?;
        registry.panel_command(Command::new("gaion enter", text!("gaion.help_enter")), |world, visitor, _| {
            entry::enter(world, visitor.player.ok_or(text!("core.only_in_game"))?);
            Ok(())
        })
    }
}
