//! `/kalima`: how to get in, and which bosses are there.

use devias_world::panels::{Panel, Row, Visitor};
use devias_world::{Text, World, text};

use crate::boss;
use crate::depth::Depth;
use crate::symbols::Symbols;

pub(crate) fn draw(world: &World, visitor: Visitor, symbols: &Symbols) -> Panel {
    let data = world.data();
    let player = visitor.player.and_then(|player| world.player(player));
    let mut panel = Panel::new(text!("kalima.title"));
    panel.line(text!("kalima.how", count = symbols.per_map, symbol = symbols.item, item = symbols.lost_map));
    panel.parts.push(visitor.list(data.mini_games_of::<Depth>(), |(game, depth)| {
        let level = player.map_or(depth.min_level, |player| depth.level_for(player, data));
        let title = text!("kalima.from_level", game = Text::phrase(&game.name), level = level);
        let state =
            if world.is_open(game) { boss::whereabouts(world, depth) } else { text!("core.entry_closed") };
        Row::new(title, state)
    }));
    panel
}
