//! A player's quest card, and what happens to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_saucer::Prize;
use devias_world::jiff::Timestamp;
use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::Tone;
use devias_world::protocol::Zen;
use devias_world::saving::{Owner, Recipient, SavedState};
use devias_world::{AccountId, GameData, PlayerId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::PANEL;
use crate::hunt::{Hunt, LONGEST_ANSWER, Puzzle};

const MARK_REACH: u8 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Station {
    pub answer: String,
    pub marks_found: usize,
    /// How many clues the player had heard before this one.
    #[serde(default)]
    pub heard_after: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Credit {
    #[default]
    None,
    Partial,
    Full,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Card {
    year: i16,
    /// Those that were visited, by title, so that an admin may reorder them.
    pub stations: BTreeMap<String, Station>,
    pub last_check: Option<Timestamp>,
    pub credit: Credit,
}

/// An account's cards, by the ids of their hunts.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cards(BTreeMap<String, Card>);

impl SavedState for Cards {
    const KEY: &str = "santa.cards";
    const IS_DATED: bool = true;
}

/// An account at the hunt that is open.
pub(crate) struct Guest<'d> {
    pub definition: &'d Arc<MiniGameDefinition>,
    pub hunt: &'d Hunt,
    pub account: AccountId,
    pub card: Card,
}

pub(crate) fn open_hunt<'d>(
    world: &World,
    data: &'d GameData,
) -> Result<(&'d Arc<MiniGameDefinition>, &'d Hunt), Text> {
    let mut hunts = data.mini_games.iter().filter_map(|game| Some((game, game.rules::<Hunt>()?)));
    hunts.find(|(game, _)| world.is_open(game)).ok_or(text!("santa.closed"))
}

impl<'d> Guest<'d> {
    /// Each season begins with an empty card.
    pub fn load(world: &World, data: &'d GameData, account: AccountId) -> Result<Guest<'d>, Text> {
        let (definition, hunt) = open_hunt(world, data)?;
        let year = definition.schedule.year_of(world.calendar().today());
        let card = world
            .state::<Cards>(Owner::Account(account))?
            .0
            .remove(&definition.id)
            .filter(|card| card.year == year);
        Ok(Guest { definition, hunt, account, card: card.unwrap_or(Card { year, ..Card::default() }) })
    }

    pub fn of_player(world: &World, data: &'d GameData, player: PlayerId) -> Result<Guest<'d>, Text> {
        let visitor = world.visitor(player).ok_or(text!("core.not_now"))?;
        Guest::load(world, data, visitor.account)
    }

    fn save(&self, world: &mut World) -> Result<(), Text> {
        let mut cards: Cards = world.state(Owner::Account(self.account))?;
        cards.0.insert(self.definition.id.clone(), self.card.clone());
        world.save_state(Owner::Account(self.account), &cards)?;
        world.confirm_when_saved();
        world.redraw_for(self.account);
        Ok(())
    }

    pub fn visited(&self, place: usize) -> Result<(&'d Puzzle, &Station), Text> {
        let puzzle = &self.hunt.puzzles[place];
        let station = self.card.stations.get(&puzzle.title);
        Ok((puzzle, station.ok_or(text!("santa.visit_first", room = puzzle.room, tile = puzzle.tile))?))
    }

    /// Tells the clue, the marks that were found, and what the picture shows.
    pub fn tell_clue(&self, world: &mut World, player: PlayerId, place: usize) -> Result<(), Text> {
        let (puzzle, station) = self.visited(place)?;
        world.tell(
            player,
            text!("santa.station", number = puzzle.number, title = Text::phrase(&puzzle.title)),
        );
        let picture = puzzle.picture.as_ref().map(|picture| picture.after(station.marks_found));
        let in_words = picture.and_then(|picture| picture.description.clone());
        for line in puzzle.known_after(station.marks_found).chain(in_words) {
            world.tell_at_length(player, &line);
        }
        Ok(())
    }

    /// Notes the hosts and the marks that the player has come near.
    pub fn look_around(&mut self, world: &mut World, player: PlayerId) -> Result<(), Text> {
        let Some(here) = world.player(player).map(|player| player.tile()) else { return Ok(()) };
        for (place, puzzle) in self.hunt.puzzles.iter().enumerate() {
            match self.card.stations.get_mut(&puzzle.title) {
                None if world.is_beside_npc(player, &[puzzle.host]) => {
                    let station = Station { heard_after: self.card.stations.len(), ..Station::default() };
                    self.card.stations.insert(puzzle.title.clone(), station);
                    self.tell_clue(world, player, place)?;
                }
                Some(station)
                    if let Some(mark) = puzzle
                        .marks
                        .get(station.marks_found)
                        .filter(|mark| mark.tile.distance(here) <= MARK_REACH) =>
                {
                    station.marks_found += 1;
                    world.tell_at_length(player, &Text::phrase(&mark.words));
                }
                _ => continue,
            }
            self.save(world)?;
        }
        Ok(())
    }

    pub fn write(&mut self, world: &mut World, place: usize, answer: String) -> Result<(), Text> {
        let (puzzle, station) = self.visited(place)?;
        if answer.chars().count() > LONGEST_ANSWER {
            return Err(text!("santa.too_long", most = LONGEST_ANSWER));
        }
        self.card.stations.insert(puzzle.title.clone(), Station { answer, ..*station });
        self.save(world)
    }

    /// Gives each prize once. Returns how many are right but not which, and then what was won.
    pub fn check(&mut self, world: &mut World) -> Result<Vec<Text>, Text> {
        let hunt = self.hunt;
        let card = &mut self.card;
        if card.credit == Credit::Full {
            return Err(text!("santa.done_already"));
        } else if let Some(left) = world.calendar().cooldown_left(card.last_check, hunt.check_interval) {
            return Err(text!("santa.too_soon", time = left));
        }
        let is_right = |puzzle: &&Puzzle| {
            card.stations
                .get(&puzzle.title)
                .is_some_and(|station| puzzle.is_solved_by(&station.answer, &world.data().texts))
        };
        let right = hunt.puzzles.iter().filter(is_right).count();
        let all = hunt.puzzles.len();
        let (verdict, won) = if right == all {
            card.credit = Credit::Full;
            (text!("santa.all_right", all = all), Some((&hunt.prize, "full")))
        } else if right >= hunt.partial_from && card.credit == Credit::None {
            card.credit = Credit::Partial;
            (text!("santa.nearly", right = right, all = all), Some((&hunt.partial_prize, "partial")))
        } else {
            (text!("santa.some_right", right = right, all = all), None)
        };
        let mut lines = vec![verdict];
        if let Some((prize, part)) = won {
            // A rehearsal of next December must not use up that year's prize.
            let kind = if world.calendar().is_rehearsal() { "santa-rehearsal" } else { "santa" };
            let key = format!("{kind}/{}/{}/{part}", self.definition.id, card.year);
            let note = text!("santa.prize", game = Text::phrase(&self.definition.name));
            prize.give(world, self.account, &key, note);
            lines.extend(winnings(world, self.account, prize));
        }
        card.last_check = Some(world.calendar().instant());
        self.save(world)?;
        let tone = if won.is_some() { Tone::Good } else { Tone::Plain };
        world.set_outcome(self.account, PANEL, tone, lines.clone());
        Ok(lines)
    }
}

/// Says what a prize holds, unless it is empty.
fn winnings(world: &World, account: AccountId, prize: &Prize) -> Option<Text> {
    let mut things = world.data().items.describe_all(&prize.items);
    let zen = world.rates_of_delivery(Recipient { account, character: None }).zen_from(prize.zen);
    if zen > Zen(0) {
        things.push(text!("santa.zen", zen = zen));
    }
    if prize.cookies.0 > 0 {
        things.push(text!("santa.cookies", cookies = prize.cookies));
    }
    (!things.is_empty()).then(|| text!("santa.won", things = Text::join(things, ", ")))
}
