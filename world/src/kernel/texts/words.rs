//! Turning a text into words.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use super::arguments::Thousands;
use super::{Content, Keyed, Text};
use crate::seed::{Complaint, Seed};
use crate::text;

/// The words of all texts, and the names of the things that texts can mention.
#[derive(Debug, Default)]
pub struct Texts {
    templates: BTreeMap<String, String>,
    items: BTreeMap<ItemKind, String>,
    monsters: BTreeMap<MonsterKind, String>,
    maps: BTreeMap<MapId, String>,
}

/// Where words are read.
#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Chat,
    Page,
}

fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl Texts {
    /// A key with this ending holds other words for a browser, where nobody can type a chat command.
    pub const ON_PAGE: &str = "_on_page";

    /// Reads the shipped texts and the admin's changes to them. An admin's file replaces single texts, so it keeps
    /// working when an upgrade adds more.
    pub(crate) fn load(seed: &Seed) -> Texts {
        const FOLDER: &str = "seed-data/texts";
        /// Version 0.1.0's `init` copied these into homes, which must still load. Nothing shows them any more.
        const RETIRED: &[&str] = &[
            "crumble.for_stake",
            "crumble.for_refund",
            "poker.being_cancelled",
            "raids.raid",
            "saucer.earlier",
        ];
        let mut texts = BTreeMap::new();
        for path in seed.documents_in(FOLDER) {
            let Some(shipped) = seed.built_in_document(&path) else { continue };
            let shipped: BTreeMap<String, String> = shipped.into_pairs(|_, _| Ok(())).into_iter().collect();
            let file = &path[FOLDER.len() + 1..path.len() - ".toml".len()];
            let edited = seed.document(&path).into_pairs(|key, template: &String| {
                if RETIRED.contains(&format!("{file}.{key}").as_str()) {
                    return Ok(());
                }
                let unknown =
                    || Complaint::unknown("text", key, shipped.keys().map(String::as_str), "remove it");
                let original = shipped.get(key).ok_or_else(unknown)?;
                match placeholders(template).find(|name| !placeholders(original).any(|known| known == *name))
                {
                    Some(name) => {
                        Err(Complaint::unknown("placeholder", name, placeholders(original), "remove it"))
                    }
                    None => Ok(()),
                }
            });
            texts.extend(
                shipped.into_iter().chain(edited).map(|(key, words)| (format!("{file}.{key}"), words)),
            );
        }
        Texts { templates: texts, ..Texts::default() }
    }

    /// Adds the names by which items, monsters and maps are shown.
    pub(crate) fn with_names(
        self,
        items: impl Iterator<Item = (ItemKind, String)>,
        monsters: impl Iterator<Item = (MonsterKind, String)>,
        maps: impl Iterator<Item = (MapId, String)>,
    ) -> Texts {
        Texts { items: items.collect(), monsters: monsters.collect(), maps: maps.collect(), ..self }
    }

    /// Returns [`Text::span`]. As an argument of [`text!`](crate::text), the `Duration` itself does the same.
    pub fn span(&self, time: Duration) -> Text {
        Text::span(time)
    }

    /// Whether a key such as `core.too_far` has words.
    pub fn has(&self, key: &str) -> bool {
        self.templates.contains_key(key)
    }

    /// Returns a text's words, on one line. This is for the edge of the server and for tests: rules and plugins pass
    /// the text on instead.
    ///
    /// Values are put in once, so braces in a player's words stay braces. An unknown key shows as itself.
    pub fn render(&self, text: &Text) -> String {
        self.render_for(Medium::Chat, text)
    }

    /// Works like [`render`](Self::render), but prefers the words that are [meant for a browser](Self::ON_PAGE).
    pub fn render_for_page(&self, text: &Text) -> String {
        self.render_for(Medium::Page, text)
    }

    fn render_for(&self, medium: Medium, text: &Text) -> String {
        let mut words = String::new();
        self.write(medium, text, &mut words);
        words.replace(char::is_control, " ")
    }

    fn write(&self, medium: Medium, text: &Text, out: &mut String) {
        match &text.0 {
            Content::Keyed(keyed) => self.fill_in(medium, keyed, out),
            Content::Joined(joined) => {
                for (place, part) in joined.parts.iter().enumerate() {
                    if place > 0 {
                        self.write(medium, &joined.separator, out);
                    }
                    self.write(medium, part, out);
                }
            }
            Content::Words(words) => out.push_str(words),
            Content::Number(number) => out.push_str(&number.to_string()),
            Content::Amount(amount) => out.push_str(&Thousands(*amount).to_string()),
            Content::Zen(zen) => out.push_str(&zen.to_string()),
            Content::Seconds(seconds) => self.write(medium, &in_units(*seconds), out),
            Content::Time(time) => {
                let date = time.strftime("%Y-%m-%d");
                let clock = time.strftime("%H:%M");
                self.write(
                    medium,
                    &text!("core.time", day = time.weekday(), date = date, clock = clock),
                    out,
                );
            }
            Content::Item(kind) => match self.items.get(kind) {
                Some(name) => out.push_str(name),
                None => out.push_str(&kind.to_string()),
            },
            Content::Monster(kind) => out.push_str(self.monsters.get(kind).map_or("", String::as_str)),
            Content::Map(map) => out.push_str(self.maps.get(map).map_or("", String::as_str)),
        }
    }

    fn template(&self, medium: Medium, key: &str) -> Option<&String> {
        let for_page = match medium {
            Medium::Page => self.templates.get(&format!("{key}{}", Texts::ON_PAGE)),
            Medium::Chat => None,
        };
        for_page.or_else(|| self.templates.get(key))
    }

    fn fill_in(&self, medium: Medium, keyed: &Keyed, out: &mut String) {
        let Some(template) = self.template(medium, &keyed.key) else { return out.push_str(&keyed.key) };
        let mut pieces = template.split('{');
        out.push_str(pieces.next().unwrap_or_default());
        for piece in pieces {
            if let Some((name, rest)) = piece.split_once('}')
                && let Some((_, value)) = keyed.arguments.iter().find(|(known, _)| known == name)
            {
                self.write(medium, value, out);
                out.push_str(rest);
            } else {
                out.push('{');
                out.push_str(piece);
            }
        }
    }
}

fn in_units(seconds: u64) -> Text {
    let minutes = seconds / 60;
    if seconds <= Text::MOST_SECONDS {
        text!("core.seconds", seconds = seconds)
    } else if minutes < 60 {
        text!("core.minutes", minutes = minutes)
    } else if minutes <= Text::MOST_MINUTES {
        text!("core.hours", hours = minutes / 60, minutes = minutes % 60)
    } else {
        let hours = minutes / 60;
        text!("core.days", days = hours / 24, hours = hours % 24)
    }
}
