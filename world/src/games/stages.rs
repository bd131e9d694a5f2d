//! Events that have a life between their sessions, such as a week of preparations.

use crate::actors::Ctx;
use crate::data::games::MiniGameDefinition;
use crate::kernel::texts::Text;
use crate::plugins;

/// See [`World::outlook_of`](crate::World::outlook_of).
pub(crate) fn outlook_of(cx: &Ctx, game: &MiniGameDefinition) -> Vec<Text> {
    let Some(rules) = game.session_rules() else { return Vec::new() };
    plugins::ask_as(cx, game.plugin, |world| rules.outlook(world))
}

/// See [`World::next_stage_of`](crate::World::next_stage_of).
pub(crate) fn next_stage_of(cx: &Ctx, game: &MiniGameDefinition) -> Option<Text> {
    let rules = game.session_rules()?;
    plugins::ask_as(cx, game.plugin, |world| rules.next_stage(world))
}

/// Moves the first of these games that has a next stage on to it, and returns that stage's name.
pub(crate) fn advance(cx: &mut Ctx, games: &[std::sync::Arc<MiniGameDefinition>]) -> Option<Text> {
    let (game, stage) = games.iter().find_map(|game| Some((game, next_stage_of(cx, game)?)))?;
    let rules = game.session_rules()?;
    plugins::run_as(cx, game.plugin, |world| rules.advance(world));
    Some(stage)
}
