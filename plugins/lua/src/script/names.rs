//! Finding the names of items, monsters and maps in a script's source, so that a wrong one is reported before it is reached.

use devias_world::GameData;
use devias_world::protocol::{ItemKind, MapId, Rect};
use devias_world::seed::{Complaint, Finding, Parser, Seed};

use super::Script;
use crate::sandbox::tokens::Token;

/// What a name is the name of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Item,
    Monster,
    Map,
    /// A map, or an entry of the move list.
    Place,
    Buff,
    Stat,
    Game,
}

impl Subject {
    /// Returns what the first argument of a function names.
    fn of_function(name: &str) -> Option<Subject> {
        Some(match name {
            "give" | "take" | "has" | "count" | "drop" => Subject::Item,
            "spawn" => Subject::Monster,
            "players" | "monsters" | "respawn_wait" => Subject::Map,
            "warp" => Subject::Place,
            "buff" | "end_buff" | "buff_left" => Subject::Buff,
            "stat" => Subject::Stat,
            "join" => Subject::Game,
            _ => return None,
        })
    }

    /// Returns what a key such as `items` or `boss_monster` names.
    pub fn of_key(key: &str) -> Option<Subject> {
        Some(match key.rsplit('_').next()? {
            "item" | "items" => Subject::Item,
            "monster" | "monsters" => Subject::Monster,
            "map" | "maps" => Subject::Map,
            "place" | "places" if !key.contains('_') => Subject::Place,
            "buff" | "buffs" => Subject::Buff,
            _ => return None,
        })
    }

    /// Fails if the data has nothing of this name.
    pub fn check(self, name: &str, data: &GameData) -> Result<(), Complaint> {
        match self {
            Subject::Item => items_called(name, data).map(drop),
            Subject::Monster => data.monsters.parse(name).map(drop),
            Subject::Map => data.maps.parse(name).map(drop),
            Subject::Place => place_called(name, data).map(drop),
            Subject::Buff => data.buffs().parse(name).map(drop),
            Subject::Stat => data.stats.parse(name).map(drop),
            Subject::Game => data.games_called(name).map(drop),
        }
    }
}

/// Returns the kinds and levels that a text in the items' notation can give.
fn items_called(name: &str, data: &GameData) -> Result<Vec<(ItemKind, u8)>, Complaint> {
    if let Some(items) = data.items.notation().find(name) {
        return Ok(items.iter().take(1).map(|item| (item.kind, item.level)).collect());
    }
    let pattern = data.items.patterns().parse(name)?;
    Ok(pattern.levels().map(|level| (pattern.kind(), level)).collect())
}

/// Where `warp` leads.
pub(crate) struct Place {
    pub map: MapId,
    /// `None` on a map where nobody ever arrives.
    pub area: Option<Rect>,
}

/// Finds an entry of the move list, or else a map.
pub(crate) fn place_called(name: &str, data: &GameData) -> Result<Place, Complaint> {
    let maps = &data.maps;
    if let Some(warp) = maps.warps.values().find(|warp| warp.name.eq_ignore_ascii_case(name.trim())) {
        let arrival = maps.arrival(warp.to);
        return Ok(Place { map: arrival.map, area: Some(arrival.area) });
    }
    let map = maps.parse(name)?;
    Ok(Place { map, area: maps.arrivals_on(map).next().map(|arrival| arrival.area) })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// It is given to one of the server's functions, so it is surely meant as a name.
    Argument,
    /// It stands after a key such as `item`, which the script may mean otherwise.
    Value,
    /// It is compared with a name, so it must be spelled exactly.
    Comparison,
}

/// A string of the source that names something.
pub(super) struct Mention {
    subject: Subject,
    name: String,
    line: usize,
    used_as: Use,
    /// Whether players may get the item from the script, or be taken to the map.
    may_be_given: bool,
}

pub(super) fn mentions(tokens: &[Token]) -> Vec<Mention> {
    let text_at = |place: usize| tokens.get(place).map_or("", |token| token.text);
    let mut found = Vec::new();
    let mut place = 1;
    while place < tokens.len() {
        let word = text_at(place);
        let (subject, used_as, value) = match [text_at(place - 1), text_at(place + 1)] {
            [".", "(" | "{"] if word == "texts" => {
                place = after_brackets(tokens, place + 1);
                continue;
            }
            ["{" | "," | ";", "="] => (Subject::of_key(word), Use::Value, place + 2),
            [".", "==" | "~="] => {
                let subject = match [text_at(place.wrapping_sub(2)), word] {
                    [_, "map"] => Some(Subject::Map),
                    ["monster", "name"] => Some(Subject::Monster),
                    ["item", "name"] => Some(Subject::Item),
                    _ => None,
                };
                (subject, Use::Comparison, place + 2)
            }
            [before, after]
                if before == ":" || before == "." && text_at(place.wrapping_sub(2)) == "devias" =>
            {
                let subject = match (before, word) {
                    // The table that `devias.drop` takes is read by the seed reader.
                    (".", "drop") => None,
                    (":", "monsters") => Some(Subject::Monster),
                    _ => Subject::of_function(word),
                };
                (subject, Use::Argument, place + 1 + usize::from(after == "("))
            }
            _ => (None, Use::Value, place),
        };
        if let Some(subject) = subject {
            let may_be_given = used_as == Use::Value || ["give", "drop", "warp"].contains(&word);
            for (name, line) in strings_at(tokens, value) {
                found.push(Mention { subject, name: name.into(), line, used_as, may_be_given });
            }
        }
        place += 1;
    }
    found
}

/// Returns the place after the bracket that closes the one at `opening`.
fn after_brackets(tokens: &[Token], opening: usize) -> usize {
    let mut depth = 0;
    let closing = tokens[opening..].iter().position(|token| {
        depth += i32::from(["(", "{", "["].contains(&token.text));
        depth -= i32::from([")", "}", "]"].contains(&token.text));
        depth == 0
    });
    closing.map_or(tokens.len(), |length| opening + length + 1)
}

/// Returns the string at this place, or those that a list there begins with. One that is joined to more is left out.
fn strings_at<'s>(tokens: &[Token<'s>], place: usize) -> Vec<(&'s str, usize)> {
    let whole_string = |place: usize| {
        let is_joined = tokens.get(place + 1).is_some_and(|next| next.text == "..");
        let token = tokens.get(place).filter(|_| !is_joined)?;
        Some((token.plain_string()?, token.line))
    };
    if tokens.get(place).is_some_and(|token| token.text == "{") {
        let is_member = |place: &usize| tokens.get(place - 1).is_some_and(|it| ["{", ","].contains(&it.text));
        return (place + 1..).step_by(2).take_while(is_member).map_while(whole_string).collect();
    }
    whole_string(place).into_iter().collect()
}

impl Mention {
    /// Games are read after the scripts' data, so their names can only be judged later.
    fn is_sure(&self) -> bool {
        self.used_as == Use::Argument && self.subject != Subject::Game
    }

    fn check(&self, data: &GameData) -> Result<(), Complaint> {
        self.subject.check(&self.name, data)?;
        let exact = match self.subject {
            _ if self.used_as != Use::Comparison => None,
            Subject::Item => items_called(&self.name, data)?.first().map(|(kind, _)| data.items.name(*kind)),
            Subject::Monster => Some(data.monsters.name(data.monsters.parse(&self.name)?).to_owned()),
            _ => data.maps.get(data.maps.parse(&self.name)?).map(|map| map.name.clone()),
        };
        match exact.filter(|exact| *exact != self.name) {
            Some(exact) => Err(Complaint::new("no name is equal to this one", format!("write \"{exact}\""))),
            None => Ok(()),
        }
    }
}

impl Script {
    /// Reports each unknown name that the script gives to a function, and notes the items that it can hand out and
    /// the maps that it can lead to.
    pub(super) fn check_names(&self, seed: &Seed, data: &mut GameData) {
        for mention in &self.mentions {
            if mention.is_sure()
                && let Err(complaint) = mention.check(data)
            {
                seed.complain(self.path(), mention.line, complaint);
            }
            if mention.subject == Subject::Item && mention.may_be_given {
                let given = items_called(&mention.name, data).unwrap_or_default();
                data.supply.add([], given);
            }
            if matches!(mention.subject, Subject::Map | Subject::Place)
                && mention.may_be_given
                && let Ok(place) = place_called(&mention.name, data)
            {
                data.maps.add_way_to(place.map);
            }
        }
    }

    /// Returns the other unknown names. They fail `devias check`, but not a server, since they may be meant otherwise.
    pub fn doubtful_names(&self, data: &GameData) -> Vec<Finding> {
        let finding = |mention: &Mention| {
            let Complaint { problem, suggestion, .. } = mention.check(data).err()?;
            Some(Finding { file: self.path().into(), line: mention.line, problem, suggestion })
        };
        self.mentions.iter().filter(|mention| !mention.is_sure()).filter_map(finding).collect()
    }
}
