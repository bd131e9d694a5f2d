//! The description of a panel, which a game client and a browser can both show.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ids::AccountId;
use super::panel_parts::{Part, Tone};
use super::roles::Role;
use super::texts::Text;
use super::time::Moment;

/// Names a panel, and its page on the site: lower-case letters and hyphens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PanelId(pub &'static str);

impl<'de> Deserialize<'de> for PanelId {
    /// Each different name that is read stays in memory for good, so read only what a server wrote.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<PanelId, D::Error> {
        static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let name = String::deserialize(deserializer)?;
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
        names.insert(name);
        Ok(PanelId(name))
    }
}

/// What one visitor sees.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// Its heading.
    pub title: Text,
    /// Buttons work only while the panel would still be drawn with this number.
    pub version: u64,
    /// Whether a game client is sent changes that others cause. Browsers always are.
    pub is_live: bool,
    /// A game client shows six lines, and the title and the buttons take one each.
    pub parts: Vec<Part>,
    /// A label, and the moment that is counted down to.
    pub countdown: Option<(Text, Moment)>,
    /// What the visitor can do now.
    pub buttons: Vec<Button>,
    /// For browsers alone, below the buttons.
    pub details: Vec<Part>,
}

impl Panel {
    /// With nothing on it.
    pub fn new(title: Text) -> Panel {
        Panel {
            title,
            version: 0,
            is_live: false,
            parts: Vec::new(),
            countdown: None,
            buttons: Vec::new(),
            details: Vec::new(),
        }
    }

    /// Adds a sentence.
    pub fn line(&mut self, text: Text) {
        self.parts.push(Part::Line(text));
    }
}

/// A chat command, with boxes for its last arguments.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Button {
    /// What it says.
    pub label: Text,
    /// Without the slash. MuMain's command window has room for 25 characters.
    pub command: String,
    /// In the order of the command's arguments.
    pub inputs: Vec<Input>,
    /// How a browser draws it.
    pub look: Look,
}

impl Button {
    /// A plain one, without boxes.
    pub fn new(label: Text, command: impl Into<String>) -> Button {
        Button { label, command: command.into(), inputs: Vec::new(), look: Look::Plain }
    }

    /// Adds a box.
    pub fn with(mut self, label: Text, entry: Entry) -> Button {
        self.inputs.push(Input { label, entry });
        self
    }

    /// With another look.
    pub fn looking(self, look: Look) -> Button {
        Button { look, ..self }
    }
}

/// How a browser draws a button.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// One choice among others.
    Plain,
    /// The usual next step.
    Main,
    /// For what cannot be undone.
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

/// A box beside a button.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// What it is for.
    pub label: Text,
    /// What can be put in.
    pub entry: Entry,
}

/// What a box takes. The command must still check it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// A whole number.
    Number {
        /// That a browser allows.
        least: u64,
        /// That a browser allows.
        most: u64,
        /// Filled in at first.
        usual: u64,
    },
    /// Any short text.
    Words,
    /// Each as it is typed and as it is shown, with the one that is chosen at first.
    Choice {
        /// In the order shown.
        options: Vec<(String, Text)>,
        /// A place in `options`.
        usual: usize,
    },
    /// A date and a time in the server's zone.
    Time,
}

/// A file to print, with a sheet for each panel.
#[derive(Debug, Clone)]
pub struct Handout {
    /// Of the file, without an ending.
    pub name: String,
    /// Drawn for no visitor.
    pub sheets: Vec<Panel>,
}

/// What a browser's page asks.
#[derive(Debug, Serialize, Deserialize)]
pub enum PageRequest {
    /// The site has checked who it is. Only [`Input::Disconnected`](crate::Input::Disconnected) ends it.
    Open {
        /// Who is signed in.
        account: AccountId,
        /// Its role.
        role: Role,
        /// What it wants to see.
        panel: PanelId,
    },
    /// `line` is a button's command, `#` and the drawing's ticket, and what was entered.
    Press {
        /// Who is signed in.
        account: AccountId,
        /// The button's command, with its ticket.
        line: String,
    },
}

/// What a browser's page is sent.
#[derive(Debug, Clone, PartialEq)]
pub enum PageUpdate {
    /// In place of the last drawing.
    Drawn {
        /// Which panel this is.
        id: PanelId,
        /// What it shows now.
        panel: Arc<Panel>,
        /// Goes back with each press.
        ticket: u16,
        /// Until its deadline, if it has one.
        time_left: Option<Duration>,
    },
    /// A line to show beside the panel.
    News(Text, Tone),
}
