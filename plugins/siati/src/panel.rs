//! The page of the quests: a list of them all, or how one of them stands.

use devias_world::mini_games::Match;
use devias_world::panels::{Button, Grid, GridCell, Look, Panel, Part, Row, Symbol, Tone, Visitor};
use devias_world::saving::Owner;
use devias_world::{Role, Text, ToText, World, text};

use crate::hunt::{Cell, Find};
use crate::quest::{Member, Phase, Quest, rules_of};
use crate::{PANEL, Rules, choosing, joining, journey};

pub(crate) fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let shown =
        world.match_of::<Quest>(visitor.account).or_else(|| choosing::watched(world, visitor.account));
    match shown.and_then(|running| Some((running, rules_of(running.definition(), &running.game)?))) {
        Some((running, rules)) => Ok(View::new(world, visitor, running, rules).draw()),
        None => draw_list(world, visitor),
    }
}

/// Returns a line for each row of the grid, in which a searched cell has a sign in place of its name.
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

/// Lays these cells over the town.
pub(crate) fn grid(rules: &Rules, cells: Vec<GridCell>) -> Part {
    let board = &rules.hunt.board;
    let picture = board.picture.clone();
    Part::Grid(Grid { map: rules.fairy.map, area: board.area, picture, columns: board.columns, cells })
}

/// Says in one line which quest this is, and how it stands.
pub(crate) fn summary(running: &Match<Quest>) -> Text {
    Text::join([text!("siati.quest", quest = running.number()), standing(running)], ": ")
}

fn standing(running: &Match<Quest>) -> Text {
    let quest = &running.game;
    let (found, all) = quest.tally();
    let phase = match quest.phase {
        Phase::Lobby => text!("siati.in_lobby"),
        Phase::Hunt => text!("siati.in_hunt", found = found, all = all),
        Phase::Escort { step } => text!("siati.in_escort", step = step + 1),
        Phase::Boss { life, full_life } => text!("siati.in_fight", life = life, full = full_life),
        Phase::Finale => text!("siati.finale"),
    };
    let most = running.definition().entry.max_players;
    text!("siati.standing", phase = phase, players = quest.members.len(), most = most)
}

fn join_button(running: &Match<Quest>) -> Button {
    Button::new(text!("siati.join"), format!("siati join {}", running.number())).looking(Look::Main)
}

fn draw_list(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let (definition, rules) = choosing::first_definition(world, world.data())?;
    let mut panel = Panel::new(Text::phrase(&definition.name));
    // A number is used again after its quest, but then by a quest with a higher id than all before.
    panel.version = world.matches::<Quest>().map(|quest| quest.id().number()).max().unwrap_or_default();
    let mut outcome = world.outcome(visitor.account, PANEL);
    if visitor.player.is_some() {
        // A client's log has room only for the ending and the player's own result.
        if let Some(Part::Outcome(outcome)) = &mut outcome {
            outcome.lines.truncate(2);
        }
        panel.parts.extend(outcome);
    } else {
        panel.details.extend(outcome);
    }
    if world.matches::<Quest>().next().is_none() {
        panel.line(text!("siati.idle", map = rules.fairy.map, tile = rules.fairy.tile));
        panel.buttons.push(Button::new(text!("siati.join"), "siati join").looking(Look::Main));
    } else {
        panel.parts.push(visitor.list(world.matches::<Quest>(), |running| {
            let mut row = Row::new(text!("siati.quest", quest = running.number()), standing(running));
            if joining::check_place(running, visitor.account).is_ok() {
                row.buttons.push(join_button(running));
            }
            row.with(Button::new(text!("siati.watch"), format!("siati status {}", running.number())))
        }));
        match joining::check_room_for_quest(world, rules) {
            Ok(()) => panel.buttons.push(Button::new(text!("siati.begin"), "siati new")),
            Err(reason) => panel.line(reason),
        }
    }
    let is_directing = visitor.player.is_none() && visitor.role >= Role::GameMaster;
    if is_directing && joining::check_room_for_quest(world, rules).is_ok() {
        panel.buttons.push(Button::new(text!("siati.create_manual"), "siati create manual"));
    }
    Ok(panel)
}

/// One quest, as one visitor sees it.
struct View<'w> {
    world: &'w World,
    visitor: Visitor,
    running: &'w Match<Quest>,
    quest: &'w Quest,
    rules: &'w Rules,
    /// The visitor as a member, or `None` for one who only watches.
    member: Option<&'w Member>,
    panel: Panel,
}

impl<'w> View<'w> {
    fn new(world: &'w World, visitor: Visitor, running: &'w Match<Quest>, rules: &'w Rules) -> View<'w> {
        let quest = &running.game;
        let member = quest.members.iter().find(|member| member.account == visitor.account);
        let title =
            text!("siati.title", game = Text::phrase(&running.definition().name), quest = running.number());
        View { world, visitor, running, quest, rules, member, panel: Panel::new(title) }
    }

    fn is_page(&self) -> bool {
        self.visitor.player.is_none()
    }

    fn draw(mut self) -> Panel {
        self.panel.version = self.version();
        self.panel.countdown =
            self.world.deadline(self.running.id()).map(|end| (text!("siati.time_left"), end));
        match self.quest.phase {
            Phase::Lobby | Phase::Hunt => self.add_hunt(),
            Phase::Escort { .. } | Phase::Boss { .. } => {
                journey::add(&mut self.panel, self.world, self.running, self.rules, self.visitor);
            }
            Phase::Finale => self.add_finale(),
        }
        if self.member.is_none() && joining::check_place(self.running, self.visitor.account).is_ok() {
            self.panel.buttons.push(join_button(self.running));
        }
        // In a client, buttons would take the place of the commands in its command window.
        if self.is_page() {
            self.add_buttons();
            self.add_details();
        }
        self.panel
    }

    /// A button holds for one step of one quest. Others' searches and rolls leave it as it is.
    fn version(&self) -> u64 {
        let step = match self.quest.phase {
            Phase::Lobby => 0,
            Phase::Hunt => 1,
            Phase::Boss { .. } => 2,
            Phase::Finale => 3,
            Phase::Escort { step } => 4 + step as u64,
        };
        (self.running.id().number() << 10).wrapping_add(step)
    }

    /// Nothing above the grid changes its height during the hunt, so that the cells stay where a finger expects them.
    fn add_hunt(&mut self) {
        let (found, all) = self.quest.tally();
        let is_hunt = self.quest.phase == Phase::Hunt;
        let share = |part: usize, whole: usize| text!("siati.share", part = part, whole = whole);
        let searched = self.quest.cells.iter().filter(|cell| cell.found().is_some()).count();
        let most = self.running.definition().entry.max_players;
        let second = if is_hunt {
            (text!("siati.searched"), share(searched, self.quest.cells.len()))
        } else {
            (text!("siati.players"), share(self.quest.members.len(), most.into()))
        };
        self.panel.parts.push(Part::Figures(vec![(text!("siati.strays"), share(found, all)), second]));
        self.panel.line(match self.member {
            _ if !is_hunt => text!("siati.lobby_story"),
            Some(_) => text!("siati.hunt_story", strays = all),
            None => text!("siati.hunt_watched", strays = all),
        });
        if self.is_page() {
            self.add_grid(is_hunt && self.member.is_some());
        }
        if is_hunt && let Some(member) = self.member.filter(|_| self.is_page()) {
            self.add_own_search(member);
        }
    }

    fn add_grid(&mut self, may_search: bool) {
        let cell = |(place, cell): (usize, &Cell)| {
            let label = self.rules.hunt.board.label(place);
            let mark = mark(cell);
            let command = (may_search && mark.is_none()).then(|| format!("siati search {label}"));
            GridCell { label, mark, command }
        };
        let cells: Vec<_> = self.quest.cells.iter().enumerate().map(cell).collect();
        for cell in &cells {
            if let Some(command) = &cell.command {
                self.panel.buttons.push(Button::new(Text::plain(&cell.label), command).looking(Look::Cell));
            }
        }
        // A grid that is only looked at must not push the buttons out of view.
        let place = if may_search { &mut self.panel.parts } else { &mut self.panel.details };
        place.push(grid(self.rules, cells));
    }

    /// With many players, the notice of one's own search is soon replaced by the others'.
    fn add_own_search(&mut self, member: &Member) {
        let last = member.last_search.and_then(|cell| Some((cell, self.quest.cells.get(cell)?.found()?.0)));
        self.panel.line(match last {
            Some((cell, find)) => {
                text!(
                    "siati.last_search",
                    cell = self.rules.hunt.board.label(cell),
                    find = find.symbol().name
                )
            }
            None => text!("siati.no_search_yet", map = self.rules.fairy.map),
        });
        let limit = self.rules.hunt.finds;
        if let Ok(Some(_)) = self.world.daily_limit_wait(Owner::Account(member.account), limit) {
            self.panel.line(text!("siati.no_more_finds", most = limit.per_day));
        }
    }

    fn add_finale(&mut self) {
        self.panel.parts.push(Part::Headline(text!("siati.finale"), Tone::Good));
        self.panel.line(text!("siati.finale_story"));
        self.panel.parts.extend(self.member.map(|member| Part::Headline(member.result(), Tone::Plain)));
        let others = self.quest.members.iter().filter(|other| other.account != self.visitor.account);
        if self.is_page() {
            self.panel.parts.extend(others.map(|other| Part::Line(other.result())));
        }
    }

    fn add_buttons(&mut self) {
        let phase = self.quest.phase;
        let is_fight = matches!(phase, Phase::Boss { .. });
        // A game master who runs the escort calls for rolls.
        let is_called_for = self.quest.is_manual && matches!(phase, Phase::Escort { .. });
        if self.member.is_some() && (is_fight || is_called_for) {
            self.panel.buttons.push(Button::new(text!("siati.roll"), "r 1d20").looking(Look::Main));
        }
        if self.visitor.role >= Role::GameMaster && phase != Phase::Finale {
            self.add_masters_buttons();
        }
        let way_out = match self.member {
            None => Button::new(text!("siati.all_quests"), "siati list"),
            Some(_) if phase == Phase::Finale => Button::new(text!("siati.leave"), "siati leave"),
            Some(_) => Button::new(text!("siati.leave"), "siati leave").asking(text!("siati.ask_leave")),
        };
        self.panel.buttons.push(way_out.looking(Look::Link));
    }

    fn add_masters_buttons(&mut self) {
        let quest = self.running.number();
        let order = |label, name| Button::new(label, format!("siati {name} {quest}"));
        let buttons = &mut self.panel.buttons;
        let advance = order(text!("siati.advance"), "advance");
        match self.quest.phase {
            Phase::Lobby => buttons.push(order(text!("siati.start"), "start")),
            Phase::Escort { step } if !self.rules.escort.steps[step].wave.is_empty() => {
                buttons.extend([order(text!("siati.release_wave"), "wave"), advance]);
            }
            Phase::Escort { .. } => buttons.push(advance),
            Phase::Hunt => buttons.push(advance.asking(text!("siati.ask_end_hunt"))),
            Phase::Boss { .. } | Phase::Finale => buttons.push(advance.asking(text!("siati.ask_win"))),
        }
        let read = order(text!("siati.read_grid"), "grid");
        if self.quest.was_read_by(self.visitor.account) {
            buttons.push(read);
        } else if self.member.is_none() {
            buttons.push(read.asking(text!("siati.ask_read_grid")));
        }
        let cancel = order(text!("siati.cancel"), "cancel").looking(Look::Risky);
        buttons.push(cancel.asking(text!("siati.ask_cancel", quest = quest)));
    }

    fn add_details(&mut self) {
        if !self.quest.readers.is_empty() {
            let names = Text::join(self.quest.readers.iter().map(|reader| &reader.name), ", ");
            self.panel.details.push(Part::Line(text!("siati.grid_read", names = names)));
        }
        let row = |member: &Member| {
            vec![member.name.to_text(), member.strays_found.to_text(), member.damage.to_text()]
        };
        if !self.quest.members.is_empty() {
            self.panel.details.push(Part::Table {
                caption: text!("siati.players"),
                head: vec![text!("siati.name"), text!("siati.strays"), text!("siati.damage")],
                rows: self.quest.members.iter().map(row).collect(),
            });
        }
    }
}

/// Returns the picture of what was found in a cell, or `None` if nobody has searched it.
fn mark(cell: &Cell) -> Option<Symbol> {
    let (find, name) = cell.found()?;
    let symbol = find.symbol();
    let words = match find {
        Find::Stray => text!("siati.mark_stray", name = name),
        Find::Fairy => text!("siati.mark_fairy", name = name),
        Find::Item(..) => text!("siati.mark_item", name = name, item = symbol.name),
        Find::Nothing => text!("siati.mark_nothing", name = name),
    };
    Some(Symbol { name: words, ..symbol })
}
