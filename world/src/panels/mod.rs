//! Panels: one description of what a player sees, shown in the game client and in the browser.
//!
//! A plugin registers a function that draws a [`Panel`] for one [`Visitor`], so nobody is sent what is not theirs
//! to see. The core draws it again after each of the visitor's commands, and whenever the plugin
//! [says so](crate::World::redraw).

mod as_text;
mod parts;
mod screens;

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::Name;
pub use parts::*;
pub(crate) use screens::Screens;

use crate::{AccountId, ConnectionId, Moment, PlayerId, Role, Text};

/// Names a panel, and its page on the site: lower-case letters and hyphens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PanelId(pub &'static str);

/// Someone at one screen: a game client or a browser's page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visitor {
    pub account: AccountId,
    /// What others know them by; see [`World::name_of`](crate::World::name_of).
    pub name: Name,
    pub role: Role,
    /// `None` in a browser, even while the account is in the game too.
    pub player: Option<PlayerId>,
    pub(crate) screen: ConnectionId,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    pub title: Text,
    /// Buttons work only while the panel would still be drawn with this number.
    pub version: u64,
    /// Whether a game client is sent changes that others cause. Browsers always are.
    pub is_live: bool,
    /// A game client shows six lines, and the title and the buttons take one each.
    pub parts: Vec<Part>,
    pub countdown: Option<(Text, Moment)>,
    pub buttons: Vec<Button>,
    /// For browsers alone, below the buttons.
    pub details: Vec<Part>,
}

impl Panel {
    pub fn new(title: Text) -> Panel {
        let (parts, buttons, details) = Default::default();
        Panel { title, version: 0, is_live: false, parts, countdown: None, buttons, details }
    }

    pub fn line(&mut self, text: Text) {
        self.parts.push(Part::Line(text));
    }
}

/// A chat command, with boxes for its last arguments.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Button {
    pub label: Text,
    /// Without the slash. MuMain's command window has room for 25 characters.
    pub command: String,
    pub inputs: Vec<Input>,
    pub look: Look,
}

impl Button {
    pub fn new(label: Text, command: impl Into<String>) -> Button {
        Button { label, command: command.into(), inputs: Vec::new(), look: Look::Plain }
    }

    pub fn with(mut self, label: Text, entry: Entry) -> Button {
        self.inputs.push(Input { label, entry });
        self
    }

    pub fn looking(self, look: Look) -> Button {
        Button { look, ..self }
    }
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Look {
    Plain,
    /// The usual next step.
    Main,
    Risky,
    /// A way to another panel.
    Link,
    /// A large choice with a [picture](Symbol::picture) and a sentence.
    Tile(String, Text),
    /// For browsers alone, since typing the argument is as quick in a client.
    Chip,
    /// Shown only as a cell of a [`Grid`].
    Cell,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    pub label: Text,
    pub entry: Entry,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    Number {
        least: u64,
        most: u64,
        usual: u64,
    },
    Words,
    /// Each as it is typed and as it is shown, with the one that is chosen at first.
    Choice {
        options: Vec<(String, Text)>,
        usual: usize,
    },
    /// A date and a time in the server's zone.
    Time,
}

/// A file to print, with a sheet for each panel.
#[derive(Debug, Clone)]
pub struct Handout {
    pub name: String,
    pub sheets: Vec<Panel>,
}

/// What a browser's page asks.
#[derive(Debug)]
pub enum PageRequest {
    /// The site has checked who it is. Only [`Input::Disconnected`](crate::Input::Disconnected) ends it.
    Open { account: AccountId, role: Role, panel: PanelId },
    /// `line` is a button's command, `#` and the drawing's ticket, and what was entered.
    Press { account: AccountId, line: String },
}

/// What a browser's page is sent.
#[derive(Debug, Clone, PartialEq)]
pub enum PageUpdate {
    Drawn { id: PanelId, panel: Arc<Panel>, ticket: u16, time_left: Option<Duration> },
    News(Text, Tone),
}
