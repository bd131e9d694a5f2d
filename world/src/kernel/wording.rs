//! Messages for game clients whose texts are still keys. They wait in the outbox like this, and get their words in
//! [`Unworded::to_messages`] as they leave the channel.

use std::sync::Arc;

use devias_protocol::{ChatLine, MenuBox, MenuEntry, NoticeStyle, ObjectId, ServerMessage};

use super::panel_as_text::pack_lines;
use super::panels::Panel;
use super::texts::{Text, Texts};
use super::time::Moment;

/// A message for game clients whose texts have not been turned into words yet.
#[derive(Debug, Clone)]
pub(crate) enum Unworded {
    Notice(NoticeStyle, Text),
    /// A notice that takes as many lines of the blue log as its words need.
    LongNotice(Text),
    /// A notice for the window above the list of characters, whose lines are short.
    NarrowNotice(Text),
    /// A bubble over an NPC.
    Speech(ObjectId, Text),
    /// A panel as lines of the blue log, and the moment at which it was drawn.
    Panel(Arc<Panel>, Moment),
    /// MuMain's command window.
    Menu(Vec<UnwordedEntry>),
}

/// A [`MenuEntry`] without its words.
#[derive(Debug, Clone)]
pub(crate) struct UnwordedEntry {
    pub command: String,
    pub name: Text,
    pub description: Text,
    pub boxes: Vec<UnwordedBox>,
}

/// A [`MenuBox`] without its words.
#[derive(Debug, Clone)]
pub(crate) struct UnwordedBox {
    pub name: Text,
    pub required: bool,
    pub is_number: bool,
    /// The choices are what is typed, so they are not texts.
    pub choices: Vec<String>,
}

impl Unworded {
    /// Turns the texts into words, and returns the finished messages. This is the only place where a game client's
    /// texts become words. It runs once for all recipients who share a language.
    pub fn to_messages(&self, texts: &Texts) -> Vec<ServerMessage> {
        match self {
            Unworded::Notice(style, text) => {
                vec![ServerMessage::Notice { style: *style, text: texts.render(text) }]
            }
            Unworded::LongNotice(text) => blue_notices(pack_lines(vec![texts.render(text)])),
            Unworded::NarrowNotice(text) => blue_notices(narrow_lines(&texts.render(text))),
            Unworded::Speech(id, text) => {
                vec![ServerMessage::Speech { id: *id, line: ChatLine::new(texts.render(text)) }]
            }
            Unworded::Panel(panel, drawn_at) => blue_notices(texts.lines_of(panel, *drawn_at)),
            Unworded::Menu(entries) => {
                vec![ServerMessage::Menu(entries.iter().map(|entry| menu_entry(entry, texts)).collect())]
            }
        }
    }
}

/// Breaks words into lines for the list of characters. MuMain copies each into room for 82 UTF-16 units, without
/// checking its length.
fn narrow_lines(words: &str) -> Vec<String> {
    const WIDTH: usize = 80;
    let mut lines = Vec::new();
    let mut line = String::new();
    for letter in words.chars() {
        if line.encode_utf16().count() >= WIDTH {
            let carried = line.split_off(line.rfind(' ').unwrap_or(line.len()));
            lines.push(std::mem::replace(&mut line, carried.trim_start().into()));
        }
        line.push(letter);
    }
    lines.push(line);
    lines
}

fn blue_notices(lines: Vec<String>) -> Vec<ServerMessage> {
    lines.into_iter().map(|text| ServerMessage::Notice { style: NoticeStyle::Blue, text }).collect()
}

fn menu_entry(entry: &UnwordedEntry, texts: &Texts) -> MenuEntry {
    let menu_box = |unworded: &UnwordedBox| MenuBox {
        name: texts.render(&unworded.name),
        required: unworded.required,
        is_number: unworded.is_number,
        choices: unworded.choices.clone(),
    };
    MenuEntry {
        command: entry.command.clone(),
        name: texts.render(&entry.name),
        description: texts.render(&entry.description),
        boxes: entry.boxes.iter().map(menu_box).collect(),
    }
}
