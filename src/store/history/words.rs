//! The ledgers' lines as sentences.

use std::fmt::{self, Write};

use devias_world::host::Reason;
use devias_world::items::{ItemDefinition, ItemState};
use devias_world::{CharacterId, GameData, ItemId, Text, Thousands};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Entry, ItemLine, Line, LoginLine, Moved, Party, Whereabouts};

/// What a part of a sentence names.
#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    Character(CharacterId),
    Account(String),
    Item(ItemId),
    Address(String),
}

/// Words, some of which name something that has a page.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sentence(pub Vec<(String, Option<Link>)>);

impl Sentence {
    fn link(words: impl Into<String>, link: Link) -> Sentence {
        Sentence(vec![(words.into(), Some(link))])
    }

    /// Puts the parts into the places of `{0}`, `{1}` and so on.
    fn of(pattern: &'static str, parts: &[&Sentence]) -> Sentence {
        let mut sentence = Sentence::default();
        for (position, piece) in pattern.split(['{', '}']).enumerate() {
            match piece.parse().ok().filter(|_| position % 2 == 1).and_then(|at: usize| parts.get(at)) {
                Some(part) => sentence.0.extend(part.0.iter().cloned()),
                None => sentence.0.push((piece.into(), None)),
            }
        }
        sentence
    }

    fn add(&mut self, pattern: &'static str, part: impl Into<Sentence>) {
        self.0.extend(Sentence::of(pattern, &[&part.into()]).0);
    }

    /// Ends it with a full stop, and starts it with a capital letter unless it starts with a name.
    fn finished(mut self) -> Sentence {
        self.0.retain(|(words, _)| !words.is_empty());
        if let Some((words, None)) = self.0.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self.0.push((".".into(), None));
        self
    }
}

impl From<String> for Sentence {
    fn from(words: String) -> Sentence {
        Sentence(vec![(words, None)])
    }
}

impl fmt::Display for Sentence {
    /// A reason or a note cannot steer a terminal, or add a line to its output.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut letters = self.0.iter().flat_map(|(words, _)| words.chars());
        letters.try_for_each(|letter| f.write_char(if letter.is_control() { ' ' } else { letter }))
    }
}

fn party(party: &Party) -> Sentence {
    let account = |name: &String| Sentence::link(name, Link::Account(name.clone()));
    match party {
        Party::Character(character) => {
            let name = Sentence::link(&character.name, Link::Character(character.id));
            if character.is_deleted { Sentence::of("{0} (deleted)", &[&name]) } else { name }
        }
        Party::Vault(name) => Sentence::of("the vault of {0}", &[&account(name)]),
        Party::Account(name) => Sentence::of("the account {0}", &[&account(name)]),
        Party::Delivery { account: Some(name), .. } => Sentence::of("a delivery for {0}", &[&account(name)]),
        Party::Delivery { account: None, .. } => Sentence::of("a delivery", &[]),
        Party::House => Sentence::of("the house", &[]),
        Party::Nobody => Sentence::of("nobody", &[]),
    }
}

/// What a line means for the players at its ends.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Gained,
    Lost,
    Passed,
    Changed,
    /// No player had it before or after.
    Outside,
}

fn way(line: &Line) -> Way {
    let growth = line.of_item().map_or(0, |item| item.growth);
    match (line.from.is_player(), line.to.is_player()) {
        (false, false) => Way::Outside,
        (false, true) => Way::Gained,
        (true, false) => Way::Lost,
        _ if line.from != line.to => Way::Passed,
        _ if growth > 0 => Way::Gained,
        _ if growth < 0 => Way::Lost,
        _ => Way::Changed,
    }
}

/// `{0}` is the giver, `{1}` the item and `{2}` the taker.
fn item_pattern(line: &Line) -> &'static str {
    use Way::*;
    match (line.reason(), way(line)) {
        (Reason::Created, Gained) => "{2} started with {1}",
        (Reason::Import, _) => "{1} was imported for {2}",
        (Reason::Loot, Gained) => "{2} picked up {1} as loot",
        (Reason::Purchase, Gained) => "{2} bought {1}",
        (Reason::Purchase, Lost) => "{0} paid with {1}",
        (Reason::Sale, _) => "{0} sold {1} to a merchant",
        (Reason::Trade, _) => "{0} traded {1} to {2}",
        (Reason::StoreSale, _) => "{0} sold {1} to {2}",
        (Reason::Drop, _) => "{0} dropped {1}",
        (Reason::PickUp, _) => "{2} picked up {1}",
        (Reason::Faded, _) => "{1} faded on the ground",
        (Reason::Mix, Lost) => "{0} used up {1} in a mix",
        (Reason::Mix, Gained) => "{2} got {1} from a mix",
        (Reason::Mix, Changed) => "the mix left {2} with {1}",
        (Reason::Jewel, Changed) => "the jewel left {2} with {1}",
        (Reason::Trained, Changed) => "{2} trained a pet to {1}",
        (Reason::Bundle, Lost) => "{0} gave Lahap {1}",
        (Reason::Bundle, Gained) => "{2} got {1} from Lahap",
        (Reason::Delivery, Gained) => "{2} got {1} from a delivery",
        (Reason::Vault, _) if matches!(line.to, Party::Vault(_)) => "{0} put {1} into {2}",
        (Reason::Vault, _) => "{2} took {1} out of {0}",
        (Reason::Used | Reason::Jewel, Lost) => "{0} used up {1}",
        (Reason::WornOut, _) => "{0} wore out {1}",
        (Reason::Merged, Gained) => "{2} added {1} to a stack",
        (Reason::Merged, _) => "{0} moved {1} onto another stack",
        (Reason::Quest, _) => "{0} handed in {1} for a quest",
        (Reason::Entry, Outside) => "{1} was spent on the entry to a game",
        (Reason::Entry, _) => "{0} entered a game with {1}",
        (Reason::Exchange, Gained) => "{2} got {1} from an event or a plugin",
        (Reason::Exchange, Lost) => "{0} gave {1} to an event or a plugin",
        (Reason::GameMaster, _) => "{2} made {1} as a game master",
        (Reason::Deleted, _) => "{1} was deleted together with {0}",
        (Reason::Undo, Changed) => "an admin left {2} with {1}",
        (Reason::Undo, Lost) if !matches!(line.to, Party::Delivery { .. }) => "an admin took {1} from {0}",
        (Reason::Undo, _) if line.to == Party::Nobody => "an admin took {1} from {0}",
        (Reason::Undo, _) if line.from == Party::Nobody || line.from == line.to => {
            "an admin restored {1} to {2}"
        }
        (Reason::Undo, _) => "an admin moved {1} from {0} to {2}",
        (_, Changed) => "{2} changed an item to {1}",
        (_, Lost) if line.to == Party::Nobody => "{0} used up, sold or deleted {1}",
        (_, Outside) if line.to == Party::Nobody => "{1} faded, joined a stack or was spent",
        _ if line.from == Party::Nobody => "{1} was made for {2}",
        _ => "{1} went from {0} to {2}",
    }
}

/// `{3}` is the reason. What a player can repeat at will is summed by the hour.
fn zen_pattern(reason: &str, way: Way) -> &'static str {
    match (reason, way) {
        ("trade", _) => "{0} traded {1} to {2}",
        ("store", _) => "{0} paid {1} to {2}",
        ("loot", _) => "{2} picked up {1} in this hour",
        ("shop", Way::Gained) => "{2} earned {1} from merchants in this hour",
        ("shop", _) => "{0} spent {1} at merchants in this hour",
        ("fees", _) => "{0} paid {1} in fees in this hour",
        ("helper", _) => "{0} paid {1} for the MU Helper in this hour",
        ("vault", _) => "{1} went from {0} to {2} in this hour",
        ("mix", _) => "{0} paid {1} for a mix",
        ("delivery", Way::Gained) => "{2} got {1} from a delivery",
        ("delivery", _) => "{1} went into {2}",
        ("undo", Way::Gained) => "an admin gave {1} to {2}",
        ("undo", Way::Lost | Way::Outside) => "an admin took {1} from {0}",
        ("undo", _) => "an admin moved {1} from {0} to {2}",
        _ => money_pattern(way),
    }
}

fn money_pattern(way: Way) -> &'static str {
    match way {
        Way::Gained => "{2} got {1} ({3})",
        Way::Lost => "{0} paid {1} ({3})",
        Way::Outside => "{1} left {0} ({3})",
        Way::Passed | Way::Changed => "{1} went from {0} to {2} ({3})",
    }
}

/// Words lines with a server's names for items and maps, and by its clock.
pub struct Words<'d> {
    pub data: &'d GameData,
    pub zone: &'d TimeZone,
}

impl Words<'_> {
    fn time(&self, at: Timestamp) -> String {
        self.zone.to_datetime(at).strftime("%Y-%m-%d %H:%M:%S").to_string()
    }

    /// Returns when an entry happened.
    pub fn when(&self, entry: &Entry) -> String {
        match entry {
            Entry::Line(line) => self.time(line.at),
            Entry::Deal { lines, .. } => lines.first().map_or_else(String::new, |line| self.time(line.at)),
            Entry::Login(login) => self.time(login.at),
        }
    }

    /// Returns the item of a line with all its options.
    pub fn item(&self, line: &ItemLine) -> String {
        let items = &self.data.items;
        let mut state = line.item.state;
        if !line.is_whole {
            // Neither wear nor a count is shown where the line does not know it.
            let is_single = |kind: &&ItemDefinition| !kind.stacks();
            state.durability =
                items.get(state.kind).filter(is_single).map_or(1, |kind| kind.maximum_durability(state));
        }
        items.write(&state.view())
    }

    /// Returns what a line moved. For a stack that grew or shrank, that is the difference.
    fn goods(&self, line: &ItemLine) -> Sentence {
        let mut moved = line.clone();
        if let Ok(pieces @ 1..) = u8::try_from(line.growth.unsigned_abs()) {
            moved.item.state = ItemState { durability: pieces, ..line.item.state };
        }
        Sentence::link(self.item(&moved), Link::Item(line.item.id))
    }

    fn add_spot(&self, sentence: &mut Sentence, line: &ItemLine) {
        if let Some((map, tile)) = line.spot {
            let name =
                self.data.maps.get(map).map_or_else(|| format!("map {}", map.0), |map| map.name.clone());
            sentence.add(" in {0}", format!("{name} at {tile}"));
        }
    }

    fn add_detail(&self, sentence: &mut Sentence, line: &Line) {
        if let Some(detail) = &line.detail {
            sentence.add(" ({0})", self.data.texts.render(detail).trim_end_matches('.').to_owned());
        }
    }

    /// Words a line. Within a deal, what all its lines share is left to the [headline](Self::headline).
    pub fn line(&self, line: &Line, is_in_deal: bool) -> Sentence {
        let from = party(&line.from);
        let to = party(&line.to);
        let mut sentence = match &line.moved {
            Moved::Item(item) => Sentence::of(item_pattern(line), &[&from, &self.goods(item), &to]),
            Moved::Money { currency, amount, reason } => {
                let pattern =
                    if currency == "Zen" { zen_pattern(reason, way(line)) } else { money_pattern(way(line)) };
                let sum = format!("{} {currency}", Thousands(*amount)).into();
                let reason = self.data.texts.render(&Text::from_column(reason)).into();
                Sentence::of(pattern, &[&from, &sum, &to, &reason])
            }
        };
        if let Some(item) = line.of_item().filter(|_| !is_in_deal) {
            if let Some(price) = item.price {
                sentence.add(" for {0} Zen", price.to_string());
            }
            self.add_spot(&mut sentence, item);
            if let Some(dropper) = &item.dropped_by {
                sentence.add(", after {0} had dropped it", party(dropper));
            }
            match &item.sequel {
                Some(next) if next.with == Party::Nobody => {
                    sentence.add(", and it faded", Sentence::default())
                }
                Some(next) if next.reason == Reason::PickUp => {
                    sentence.add(", and {0} picked it up", party(&next.with))
                }
                Some(next) => sentence.add(", and it went to {0}", party(&next.with)),
                None => {}
            }
        }
        if !is_in_deal {
            self.add_detail(&mut sentence, line);
        }
        sentence.finished()
    }

    /// Says what a deal's lines have in common.
    pub fn headline(&self, lines: &[Line]) -> Sentence {
        let Some(first) = lines.first() else { return Sentence::default() };
        let actor = party(if first.from.is_player() { &first.from } else { &first.to });
        let pattern = match first.reason() {
            Reason::Trade => "{0} and {1} traded",
            Reason::StoreSale => "{0} and {1} dealt in a personal store",
            Reason::Mix => "{0} mixed",
            Reason::Jewel => "{0} used a jewel",
            Reason::Bundle => "{0} packed or unpacked jewels",
            Reason::Undo => "an admin stepped in",
            _ => "{0} made an exchange",
        };
        let mut sentence = Sentence::of(pattern, &[&actor, &party(&first.to)]);
        if let Some(item) = lines.iter().find_map(Line::of_item) {
            self.add_spot(&mut sentence, item);
        }
        self.add_detail(&mut sentence, first);
        sentence.finished()
    }

    pub fn login(&self, login: &LoginLine) -> Sentence {
        let account = party(&Party::Account(login.account.clone()));
        let address = Sentence::link(&login.address, Link::Address(login.address.clone()));
        Sentence::of("{0} logged in to the {1} from {2}", &[&account, &login.place.clone().into(), &address])
            .finished()
    }

    /// Says where an item is today, or how it ended.
    pub fn whereabouts(&self, now: &Whereabouts) -> Sentence {
        let stack = now.merged_into.map(|stack| Sentence::link("another stack", Link::Item(stack)));
        let account = match &now.with {
            Party::Delivery { account: Some(name), .. } => Sentence::link(name, Link::Account(name.clone())),
            _ => Sentence::default(),
        };
        let pattern = match (&now.with, now.reason) {
            (Party::Nobody, Reason::Merged) if stack.is_some() => "it is now part of {2} of {1}",
            (Party::Nobody, Reason::Merged) => "it is now part of another stack of {1}",
            (Party::Nobody, Reason::Sale) => "it is gone: {1} sold it",
            (Party::Nobody, Reason::Faded | Reason::Drop) => "it is gone: it faded on the ground",
            (Party::Nobody, Reason::Mix) => "it is gone: {1} used it in a mix",
            (Party::Nobody, Reason::Deleted) => "it is gone: it was deleted together with {1}",
            (Party::Nobody, Reason::Undo) => "it is gone: an admin took it from {1}",
            (Party::Nobody, _) if now.from.is_player() => "it is gone: {1} had it last",
            (Party::Nobody, _) => "it is gone",
            (Party::Delivery { is_escrow: true, .. }, Reason::Drop) => "it now lies on the ground",
            (Party::Delivery { is_escrow: true, .. }, _) => "it is now in escrow for {3}",
            (Party::Delivery { .. } | Party::Vault(_), _) => "it is now in {0}",
            _ => "{0} has it now",
        };
        Sentence::of(pattern, &[&party(&now.with), &party(&now.from), &stack.unwrap_or_default(), &account])
            .finished()
    }

    /// Says where a line's item is today, unless the line itself says that it has ended.
    pub fn today(&self, line: &Line) -> Option<Sentence> {
        let item = line.of_item()?;
        let has_ended_here =
            item.now.step == item.step && line.to == Party::Nobody && item.now.merged_into.is_none();
        let has_faded_next =
            item.sequel.as_ref().is_some_and(|next| *next == item.now && next.with == Party::Nobody);
        (!has_ended_here && !has_faded_next).then(|| self.whereabouts(&item.now))
    }
}
