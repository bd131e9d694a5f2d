//! The core's rules, played through the test kit on the shipped data.

mod absent;
mod accounts;
mod area_skills;
mod arena;
mod battlefields;
mod boxes;
mod budgets;
mod buffs;
mod channels;
mod characters;
mod chat;
mod class_skills;
mod combat;
mod companions;
mod conditions;
mod contributions;
mod corrections;
mod crafting;
mod drop_bags;
mod drops;
mod extensions;
mod gaps;
mod gens;
mod guilds;
mod harmony_jewels;
mod helper;
mod item_moves;
mod item_options;
mod items;
mod kills;
mod languages;
mod late_mixes;
mod layers;
mod leaving;
mod levelling;
mod losses;
mod map_events;
mod map_gear;
mod maps;
mod market;
mod master;
mod matches;
mod messenger;
mod moderation;
mod monsters;
mod notation;
mod party;
mod personal_stores;
mod pets;
mod plugins;
mod powers;
mod pvp;
mod quests;
mod random_play;
mod recalls;
mod recipes;
mod relay;
mod rings;
mod roles;
mod saving;
mod seed;
mod server_state;
mod shops;
mod side_quests;
mod skills;
mod states;
mod stats;
mod taxes;
mod texts;
mod throwing;
mod trade;
mod upkeep;
mod vault;
mod vault_pin;
mod vetoes;

use std::path::Path;
use std::sync::OnceLock;

use arena::*;
use devias_world::protocol::{ItemKind, MapId, MonsterKind, ServerMessage};
use devias_world::seed::SeedFiles;
use devias_world::testkit::{Client, Kit};
use devias_world::{Game, GameSource};

const LORENCIA: MapId = MapId(0);
const SPIDER: MonsterKind = MonsterKind(3);
const CHAOS_GOBLIN: MonsterKind = MonsterKind(238);
const BLESS: ItemKind = ItemKind::new(14, 13);
const POTION: ItemKind = ItemKind::new(14, 1);

fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The shipped data, less the mini-games of plugins that this crate does not know.
fn source() -> GameSource {
    let mut files = SeedFiles::built_in_from(checkout()).unwrap();
    files.keep_mini_games(&[]);
    GameSource { files, ..GameSource::default() }
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source().load().unwrap()).clone()
}

/// With edits of the form (file, from, to).
fn edited(edits: &[(&str, &str, &str)]) -> GameSource {
    let mut source = source();
    for (file, from, to) in edits {
        assert!(source.files.replace(file, from, to), "{file} does not say {from}");
    }
    source
}

fn kit() -> Kit {
    Kit::new(game())
}

/// A game master on the Silent Map, which has no monsters and no safe zone there.
fn loner(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    kit.say(client, "/move Silent Map 100 100");
    client
}

#[track_caller]
fn assert_told(messages: &[ServerMessage], words: &str) {
    let notices = devias_world::testkit::notices(messages);
    assert!(notices.contains(words), "expected {words:?} in {notices:?}");
}
