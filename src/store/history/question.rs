//! A search as an admin writes it, in the console's form or on the command line.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use devias_protocol::ItemKind;
use devias_world::{CharacterId, GameData};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::Deserialize;

use super::{Search, Show, Who};

/// Each kind of item is one range to read, so a name may fit this many.
const MOST_KINDS: usize = 150;

/// Every part may be empty.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Question {
    /// A character's or an account's name, `@ACCOUNT`, or `#CHARACTER_ID`.
    pub who: String,
    /// A part of an item's name, or its group and number. A level may follow.
    pub item: String,
    pub address: String,
    pub from: String,
    pub to: String,
    pub show: String,
    pub before: String,
}

fn given(part: &str) -> Option<&str> {
    Some(part.trim()).filter(|part| !part.is_empty())
}

/// Returns the first instant of a day, minute or second, and the first one after it.
fn span_of(written: &str, zone: &TimeZone) -> Result<(Timestamp, Timestamp)> {
    let read = || -> Result<_, jiff::Error> {
        let start: DateTime = written.parse()?;
        let length = match written.matches(':').count() {
            0 if written.contains([' ', 'T']) => Span::new().hours(1),
            0 => Span::new().days(1),
            1 => Span::new().minutes(1),
            _ => Span::new().seconds(1),
        };
        Ok((zone.to_timestamp(start)?, zone.to_timestamp(start.checked_add(length)?)?))
    };
    read().ok().with_context(|| format!("{written:?} is not a time; write 2027-01-04 or 2027-01-04 20:30"))
}

/// Returns the kinds that a name fits, and the level that follows it.
fn items(written: &str, data: &GameData) -> Result<(Vec<ItemKind>, Option<u8>)> {
    let (name, level) = match written.rsplit_once('+') {
        Some((name, level)) => {
            let level = level
                .trim()
                .parse()
                .ok()
                .context("only a level may follow the name, as in Dragon Armor +9")?;
            (name.trim(), Some(level))
        }
        None => (written, None),
    };
    // The numbers also find a kind that the data no longer has.
    if let Some((group, number)) = name.split_once('/')
        && let (Ok(group), Ok(number)) = (group.parse(), number.parse())
    {
        return Ok((vec![ItemKind::new(group, number)], level));
    }
    let letters = name.to_lowercase();
    let kinds_that = |fits: &dyn Fn(String) -> bool| -> Vec<_> {
        data.items.iter().filter(|item| fits(item.name.to_lowercase())).map(|item| item.kind).collect()
    };
    let mut kinds = kinds_that(&|name| name == letters);
    if kinds.is_empty() {
        kinds = kinds_that(&|name| letters.split_whitespace().all(|word| name.contains(word)));
    }
    ensure!(!kinds.is_empty(), "no item has {name:?} in its name");
    ensure!(kinds.len() <= MOST_KINDS, "{name:?} fits {} kinds of item; write more of the name", kinds.len());
    Ok((kinds, level))
}

impl Question {
    /// Returns whose timeline is asked for, if anyone's.
    pub fn who(&self) -> Option<Who> {
        let who = given(&self.who)?;
        Some(match (who.strip_prefix('@'), who.strip_prefix('#').map(str::parse)) {
            (Some(account), _) => Who::Account(account.into()),
            (_, Some(Ok(id))) => Who::Character(CharacterId(id)),
            _ => Who::Named(who.into()),
        })
    }

    /// Returns the complaint for a [`who`](Self::who) that the store does not know.
    pub fn nobody(&self) -> String {
        format!("there is no character or account called {:?}", self.who.trim())
    }

    /// Returns the search, still without its subject, or what is wrong with the question.
    pub fn search(&self, data: &GameData, zone: &TimeZone) -> Result<Search> {
        let (kinds, level) = given(&self.item).map(|item| items(item, data)).transpose()?.unwrap_or_default();
        let since = given(&self.from).map(|from| span_of(from, zone)).transpose()?.map(|(start, _)| start);
        let until = given(&self.to).map(|to| span_of(to, zone)).transpose()?.map(|(_, end)| end);
        if let (Some(since), Some(until)) = (since, until) {
            ensure!(since < until, "the time to search from is after the time to search to");
        }
        let show = match given(&self.show).map(|show| Show::from_str(show, true)) {
            Some(Err(_)) => bail!("{:?} is not a sort of entry", self.show),
            Some(Ok(show)) => show,
            None => Show::Everything,
        };
        Ok(Search {
            subject: None,
            address: given(&self.address).map(str::parse).transpose()?,
            kinds,
            level,
            show,
            since,
            until,
            before: given(&self.before).map(str::parse).transpose()?,
        })
    }
}
