//! The quest's status, and the grid as a picture and as text.

use devias_world::panels::{Bar, Button, Grid, GridCell, Look, Panel, Part, Symbol, Tone, Visitor};
use devias_world::{Text, World, text};

use crate::hunt::{Cell, Find};
use crate::quest::{Phase, Quest, rules_of};
use crate::{Rules, first_definition};

fn mark(cell: &Cell) -> Option<Symbol> {
    let (find, name) = cell.found()?;
    let (picture, words) = match find {
        Find::Stray => ("fairy", text!("siati.mark_stray", name = name)),
        Find::Fairy => ("star", text!("siati.mark_fairy", name = name)),
        Find::Item(..) => ("gift", text!("siati.mark_item", name = name)),
        Find::Nothing => ("·", text!("siati.mark_nothing", name = name)),
    };
    Some(Symbol { name: words, picture: picture.into() })
}

/// A line for each row, in which a searched cell has a sign in place of its name.
pub(crate) fn rows(quest: &Quest, rules: &Rules) -> Vec<Text> {
    let board = &rules.hunt.board;
    let show = |(place, cell): (usize, &Cell)| match cell.found() {
        None => Text::plain(board.label(place)),
        Some((Find::Stray, _)) => text!("siati.sign_stray"),
        Some(_) => text!("siati.sign_searched"),
    };
    let cells: Vec<_> = quest.cells.iter().enumerate().map(show).collect();
    cells.chunks(board.columns.into()).map(|row| Text::join(row, "   ")).collect()
}

fn add_grid(panel: &mut Panel, quest: &Quest, rules: &Rules, may_search: bool) {
    let board = &rules.hunt.board;
    let cell = |(place, cell): (usize, &Cell)| {
        let label = board.label(place);
        let mark = mark(cell);
        GridCell {
            command: (may_search && mark.is_none()).then(|| format!("siati search {label}")),
            label,
            mark,
        }
    };
    let cells: Vec<_> = quest.cells.iter().enumerate().map(cell).collect();
    let buttons = cells.iter().filter_map(|cell| {
        Some(Button::new(Text::plain(&cell.label), cell.command.clone()?).looking(Look::Cell))
    });
    panel.buttons.extend(buttons);
    panel.parts.push(Part::Grid(Grid {
        map: rules.fairy.map,
        area: board.area,
        picture: board.picture.clone(),
        columns: board.columns,
        cells,
    }));
}

fn status(panel: &mut Panel, quest: &Quest, rules: &Rules) {
    let (found, all) = quest.tally();
    panel.parts.push(Part::Figures(vec![
        (text!("siati.strays"), Text::plain(format!("{found}/{all}"))),
        (text!("siati.players"), Text::plain(quest.members.len())),
    ]));
    panel.line(match quest.phase {
        Phase::Lobby => text!("siati.lobby_story"),
        Phase::Hunt => text!("siati.hunt_story", strays = all),
        Phase::Escort { step } => text!(
            "siati.next_step",
            step = step + 1,
            steps = rules.escort.steps.len(),
            tile = rules.escort.steps[step].tile
        ),
        Phase::Boss { .. } => text!("siati.boss_story", tile = rules.boss.tile),
        Phase::Finale => text!("siati.finale_story"),
    });
    if let Phase::Boss { life, full_life } = quest.phase {
        panel.parts.push(Part::Bars(vec![Bar {
            label: text!("siati.boss_life"),
            value: life.into(),
            full: full_life.into(),
            tone: Tone::Bad,
        }]));
    }
}

pub(crate) fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let data = world.data();
    let (definition, usual) = first_definition(world, data)?;
    let mut panel = Panel::new(Text::plain(&definition.name));
    let join = Button::new(text!("siati.join"), "siati join").looking(Look::Main);
    let running = world.matches::<Quest>().next();
    let Some((running, rules)) = running.and_then(|it| Some((it, rules_of(it.definition(), &it.game)?)))
    else {
        panel.line(text!("siati.idle", map = usual.fairy.map, tile = usual.fairy.tile));
        panel.buttons.push(join);
        return Ok(panel);
    };
    let quest = &running.game;
    let is_member = quest.members.iter().any(|member| member.account == visitor.account);
    panel.version = running.id().number();
    status(&mut panel, quest, rules);
    panel.countdown = world.deadline(running.id()).map(|end| (text!("siati.time_left"), end));
    if !is_member && matches!(quest.phase, Phase::Lobby | Phase::Hunt) {
        panel.buttons.push(join);
    }
    if visitor.player.is_none() {
        add_grid(&mut panel, quest, rules, is_member && quest.phase == Phase::Hunt);
        let rows = quest
            .members
            .iter()
            .map(|member| vec![Text::plain(&member.name), Text::plain(member.strays_found)])
            .collect();
        panel.details.push(Part::Table {
            caption: text!("siati.players"),
            head: vec![text!("siati.name"), text!("siati.strays")],
            rows,
        });
    }
    Ok(panel)
}
