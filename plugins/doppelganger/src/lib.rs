//! Lugard's Doppelganger: a party holds a corridor while monsters march on the magic circle behind it.

mod chests;
mod corridor;
mod defence;
mod entry;
mod horde;
mod scaling;
mod trial;

use devias_world::mini_games::TicketPieces;
use devias_world::protocol::{NpcWindow, PacketCode};
use devias_world::seed::Seed;
use devias_world::{Event, GameData, Plugin, PluginError, Ranking, Registry, text};

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "doppelganger";
/// The ranking of characters by their wins.
pub const RANKING: Ranking = Ranking("doppelganger");

/// The plugin for Doppelganger.
pub struct Doppelganger;

/// Everything that is read from `seed-data/doppelganger/`.
struct Tables {
    signs: TicketPieces,
    corridors: corridor::Corridors,
    scaling: scaling::Scaling,
    chests: chests::Chests,
}

impl Tables {
    fn load(seed: &Seed, data: &mut GameData) -> Tables {
        let settings = seed.document("seed-data/doppelganger/doppelganger.toml");
        Tables {
            signs: TicketPieces::read(&settings.section("signs"), data),
            corridors: corridor::load(seed, data),
            scaling: scaling::Scaling::load(seed),
            chests: chests::Chests::load(seed, &settings.section("chests"), data),
        }
    }
}

impl Plugin for Doppelganger {
    fn name(&self) -> &'static str {
        "doppelganger"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let tables = registry.seed_data(Tables::load);
        registry.mini_game_kind(KIND, move |record, game, data| {
            trial::Trial::read(record, game, data, data.plugin(tables))
        })?;
        registry.on_event(move |world, event| {
            if let Event::ItemsGained(player) = *event {
                world.data().plugin(tables).signs.combine(world, player);
            }
        });
        registry.npc_window(NpcWindow::LugardDoppelgangerEntry, |world, player, _| {
            entry::open_window(world, player)
        })?;
        registry.packet(PacketCode::ENTER_DOPPELGANGER, |world, player, _| entry::enter(world, player))?;
        registry.ranking(RANKING, text!("doppelganger.ranking"))
    }
}
