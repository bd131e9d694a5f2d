//! The sheet from which a game master runs a quest by hand: the hidden grid, the route and the boss.
//!
//! Whoever reads a grid cannot play in its quest, and the members are told of it.

use devias_world::mini_games::Match;
use devias_world::panels::{Button, Entry, GridCell, Look, Note, Panel, Part, Visitor};
use devias_world::protocol::ItemKind;
use devias_world::{AccountId, Role, Text, ToText, World, text};
use serde::{Deserialize, Serialize};

use crate::hunt::Find;
use crate::quest::{Phase, Quest, Scene, rules_of};
use crate::{Rules, choosing, panel};

/// A game master who has read the hidden grid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reader {
    pub account: AccountId,
    pub name: String,
}

impl Quest {
    pub(crate) fn was_read_by(&self, account: AccountId) -> bool {
        self.readers.iter().any(|reader| reader.account == account)
    }
}

impl Scene<'_> {
    /// Lets a game master read the grid from now on. Fails if they are a member.
    pub fn note_reader(&mut self, visitor: Visitor) -> Result<(), Text> {
        if self.place_of(visitor.account).is_ok() {
            return Err(text!("siati.plays_in_it"));
        }
        if !self.quest.game.was_read_by(visitor.account) {
            self.quest.game.readers.push(Reader { account: visitor.account, name: visitor.name.to_string() });
            self.tell_all(text!("siati.grid_read", names = visitor.name));
        }
        Ok(())
    }
}

pub(crate) fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    if visitor.role < Role::GameMaster {
        return Err(text!("siati.masters_only"));
    }
    let running = choosing::watched(world, visitor.account).filter(|it| it.game.was_read_by(visitor.account));
    let Some((running, rules)) = running.and_then(|it| Some((it, rules_of(it.definition(), &it.game)?)))
    else {
        let mut panel = Panel::new(text!("siati.read_grid"));
        panel.line(text!("siati.choose_grid"));
        panel.buttons.push(Button::new(text!("siati.all_quests"), "siati status").looking(Look::Link));
        return Ok(panel);
    };
    let mut panel = Panel::new(text!("siati.grid_title", quest = running.number()));
    panel.version = running.id().number();
    if visitor.player.is_some() {
        let places = places(&running.game, rules).into_iter();
        panel.parts.extend(
            places.map(|(what, cells)| text!("siati.lie_in", what = what, cells = cells)).map(Part::Line),
        );
    } else {
        add_sheet(&mut panel, running, rules);
        add_buttons(&mut panel, running);
    }
    Ok(panel)
}

/// Lists the cells of the strays, of the ordinary fairies and of the items.
fn places(quest: &Quest, rules: &Rules) -> [(Text, Text); 3] {
    let mut strays = Vec::new();
    let mut fairies = Vec::new();
    let mut items = Vec::new();
    for (place, cell) in quest.cells.iter().enumerate() {
        let label = rules.hunt.board.label(place).to_text();
        let label = match cell.found() {
            Some((_, finder)) => text!("siati.cell_found", cell = label, name = finder),
            None => label,
        };
        match cell.secret() {
            Find::Stray => strays.push(label),
            Find::Fairy => fairies.push(label),
            Find::Item(group, number) => {
                items.push(text!("siati.cell_item", cell = label, item = ItemKind::new(group, number)));
            }
            Find::Nothing => {}
        }
    }
    [
        (text!("siati.strays"), strays),
        (text!("siati.ordinary_fairies"), fairies),
        (text!("siati.items"), items),
    ]
    .map(|(what, cells)| (what, Text::join(cells, ", ")))
}

fn add_sheet(panel: &mut Panel, running: &Match<Quest>, rules: &Rules) {
    let quest = &running.game;
    let (found, all) = quest.tally();
    panel.line(text!(
        "siati.grid_story",
        game = Text::phrase(&running.definition().name),
        found = found,
        all = all
    ));
    let cells = quest.cells.iter().enumerate().map(|(place, cell)| GridCell {
        label: rules.hunt.board.label(place),
        mark: (cell.secret() != Find::Nothing || cell.found().is_some()).then(|| cell.secret().symbol()),
        command: None,
    });
    panel.parts.push(panel::grid(rules, cells.collect()));
    let note = |title, lines| Note { title, lines, answer: None };
    let mut notes: Vec<_> = places(quest, rules).map(|(what, cells)| note(what, vec![cells])).into();

    let steps = rules.escort.steps.iter().zip(1usize..).map(|(step, number)| match step.wave[..] {
        [] => text!("siati.sheet_step", step = number, tile = step.tile),
        _ => text!("siati.sheet_wave", step = number, tile = step.tile, wave = Text::join(&step.wave, ", ")),
    });
    let fortunes = rules.escort.fortunes.iter().map(|row| {
        text!(
            "siati.sheet_roll",
            from = row.rolls.start(),
            to = row.rolls.end(),
            story = Text::phrase(&row.story)
        )
    });
    let boss = &rules.boss;
    let fight = text!(
        "siati.sheet_boss",
        boss = boss.monster,
        tile = boss.tile,
        life = boss.life,
        more = boss.life_per_player
    );
    notes.push(note(text!("siati.boss_life"), vec![fight]));
    notes.push(note(text!("siati.route"), steps.collect()));
    notes.push(note(text!("siati.road_rolls"), fortunes.collect()));
    panel.details.push(Part::Notes(notes));
}

/// The button that searches names no quest, since its command means the watched one. That is the one on the sheet.
fn add_buttons(panel: &mut Panel, running: &Match<Quest>) {
    let quest = &running.game;
    panel.parts.push(Part::Print(text!("siati.print")));
    if quest.phase == Phase::Hunt && !quest.members.is_empty() {
        let options =
            quest.members.iter().map(|member| (member.name.clone(), member.name.to_text())).collect();
        let credit = Button::new(text!("siati.credit"), "siati credit")
            .with(text!("siati.name"), Entry::Choice { options, usual: 0 })
            .with(text!("siati.cell"), Entry::Words);
        panel.buttons.push(credit);
    }
    panel.buttons.push(Button::new(text!("siati.back"), "siati status").looking(Look::Link));
}
