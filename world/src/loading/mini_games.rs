//! Reading each `[[game]]` with the help of its kind's plugin.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::data::GameData;
use crate::data::drops::add_season_drops;
use crate::data::games::MiniGameDefinition;
use crate::data::supply::Need;
use crate::plugins::Registry;
use crate::seed::{NameIndex, Origin, Seed};

/// Returns whether two different world events of one kind would always run together on one map.
fn are_twins(one: &MiniGameDefinition, other: &MiniGameDefinition) -> bool {
    let is_lasting = |game: &MiniGameDefinition| game.is_world_event && game.schedule.never_closes();
    one.id != other.id
        && one.kind == other.kind
        && one.standing_map.is_some()
        && one.standing_map == other.standing_map
        && is_lasting(one)
        && is_lasting(other)
}

impl MiniGameDefinition {
    pub(crate) fn load(
        seed: &Seed,
        data: &mut GameData,
        registry: &Registry,
    ) -> Vec<Arc<MiniGameDefinition>> {
        let mut kinds = NameIndex::new("mini-game kind", "the docs of the plugins that this server has");
        for kind in registry.kinds.keys().chain(&registry.dormant_kinds) {
            kinds.add(kind, *kind);
        }
        let mut games: Vec<Arc<MiniGameDefinition>> = Vec::new();
        let mut ids = BTreeSet::new();
        for path in seed.documents_in("seed-data/mini-games") {
            let records = seed.document(&path).sections_with_defaults("game", "defaults");
            if records.is_empty() {
                data.warnings.push(
                    Origin::of_file(&path).finding(
                        "the file defines no game".into(),
                        "delete it to get the built-in ones back",
                    ),
                );
            }
            for record in records {
                let Some((kind, reader)) = registry.kinds.get_key_value(record.get_as("kind", &kinds)) else {
                    record.skip();
                    continue;
                };
                let mut game = MiniGameDefinition::read(&record, data, kind, reader.plugin);
                game.rules = Some((reader.inner)(&record, &game, data));
                game.resumes = registry.saved_games.values().any(|saved| saved.inner.kind == *kind);
                if let Some(rules) = game.session_rules().cloned() {
                    game.standing_map = rules.standing_map();
                    game.is_world_event = rules.is_world_event();
                    game.is_contest = rules.is_contest();
                    game.visiting_monsters = rules.visiting_monsters();
                    rules.amend_entry(&mut game.entry);
                }
                game.fit_to_kind(&record);
                add_season_drops(&record, &game, data);
                let levels = game.entry.ticket_level.map_or(0..=15, |level| level..=level);
                let ticket = game
                    .entry
                    .ticket
                    .map(|ticket| Need::any_of(vec![ticket], levels).named_at(&record, "entry"));
                if let Some(rules) = game.session_rules() {
                    data.supply.add(ticket, rules.prizes().into_iter().map(|prize| (prize, 0)));
                }

                record.require_new(ids.insert(game.id.clone()), "id", &game.id);
                // A patch with a mistyped id gets all else from `[defaults]`, and would double the event.
                if let Some(twin) = games.iter().find(|other| are_twins(other, &game)) {
                    let problem = format!("the game {} already runs on this map all day", twin.id);
                    record.require(false, "id", problem, "to change that game, use its id");
                }
                games.push(Arc::new(game));
            }
        }
        games
    }
}
