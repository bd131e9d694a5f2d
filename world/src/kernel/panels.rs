//! The description of a panel, which a game client and a browser can both show.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::handouts::Layout;
use super::ids::AccountId;
use super::panel_list::List;
use super::panel_parts::{Part, Tone};
use super::roles::Role;
use super::texts::Text;
use super::time::Moment;
use crate::text;

/// The name of a panel, and of its page on the site. It is made of lower-case letters and hyphens.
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

/// What one visitor sees: a title, some parts, and buttons.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// The panel's heading.
    pub title: Text,
    /// Change this number to make earlier buttons stale. A button works only while the panel would still be drawn with
    /// the same number.
    pub version: u64,
    /// Whether a game client is sent changes that others cause. Browsers always are.
    pub is_live: bool,
    /// The panel's contents. A game client shows six lines, of which the title and the buttons take one each.
    pub parts: Vec<Part>,
    /// A countdown, as its label and the moment at which it ends.
    pub countdown: Option<(Text, Moment)>,
    /// The buttons for what the visitor can do now.
    pub buttons: Vec<Button>,
    /// Further parts that only browsers show, below the buttons.
    pub details: Vec<Part>,
    /// How the panel is laid out if it is a sheet of a [`Handout`](super::Handout).
    pub layout: Layout,
}

impl Panel {
    /// Creates a panel that has a title and nothing else.
    pub fn new(title: Text) -> Panel {
        Panel {
            title,
            version: 0,
            is_live: false,
            parts: Vec::new(),
            countdown: None,
            buttons: Vec::new(),
            details: Vec::new(),
            layout: Layout::default(),
        }
    }

    /// Adds a sentence.
    pub fn line(&mut self, text: Text) {
        self.parts.push(Part::Line(text));
    }

    /// Returns the lists among the parts and the details.
    pub fn lists(&self) -> impl Iterator<Item = &List> {
        self.parts.iter().chain(&self.details).filter_map(|part| match part {
            Part::List(list) => Some(list),
            _ => None,
        })
    }

    /// Returns every button that can be pressed: the panel's own, and then those of its lists.
    pub fn all_buttons(&self) -> impl Iterator<Item = &Button> {
        self.buttons.iter().chain(self.lists().flat_map(List::buttons))
    }
}

/// A button that runs a chat command. It may have input boxes for the command's last arguments.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Button {
    /// The text on the button.
    pub label: Text,
    /// The command, without the slash. MuMain's command window has room for 25 characters.
    pub command: String,
    /// The input boxes, in the order of the command's arguments.
    pub inputs: Vec<Input>,
    /// How a browser draws the button.
    pub look: Look,
    /// Whether a browser goes back to the usual choices after a press that has worked. Otherwise the visitor's stay.
    pub forgets_choices: bool,
    question: Option<Text>,
}

impl Button {
    /// Creates a plain button without input boxes.
    pub fn new(label: Text, command: impl Into<String>) -> Button {
        Button {
            label,
            command: command.into(),
            inputs: Vec::new(),
            look: Look::Plain,
            forgets_choices: false,
            question: None,
        }
    }

    /// Returns the button with one more input box.
    pub fn with(mut self, label: Text, entry: Entry) -> Button {
        self.inputs.push(Input { label, entry });
        self
    }

    /// Returns the button with another look.
    pub fn looking(self, look: Look) -> Button {
        Button { look, ..self }
    }

    /// Returns a button that a browser presses only after the visitor has agreed to this question. Name in it what
    /// will be lost, as in "Stake all your 2,000 Cookies?".
    pub fn asking(self, question: Text) -> Button {
        Button { question: Some(question), ..self }
    }

    /// Returns a button whose press uses its choices up, as an answer does the question that was chosen. A browser
    /// then shows the usual choices again.
    pub fn forgetting_choices(self) -> Button {
        Button { forgets_choices: true, ..self }
    }

    /// Returns what a browser asks before the press. A [risky](Look::Risky) button always has a question.
    pub fn question(&self) -> Option<Text> {
        match &self.question {
            None if self.look == Look::Risky => Some(text!("core.are_you_sure", action = self.label)),
            question => question.clone(),
        }
    }
}

/// How a browser draws a button.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Look {
    /// An ordinary button, for one choice among others.
    Plain,
    /// The button for the usual next step.
    Main,
    /// A button for an action that cannot be undone. A browser [asks first](Button::asking).
    Risky,
    /// A link to another panel.
    Link,
    /// A large button with a [picture](super::Symbol::picture) and a sentence.
    Tile(String, Text),
    /// A shortcut for browsers. A client's log leaves it out, since typing the argument is as quick there.
    Chip,
    /// A button that is shown only as a cell of a [`Grid`](super::Grid).
    Cell,
}

/// An input box beside a button.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// Says what the box is for.
    pub label: Text,
    /// What can be entered in the box.
    pub entry: Entry,
}

/// What an input box accepts. The command must still check the value that it gets.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// A whole number.
    Number {
        /// The lowest number that a browser allows.
        least: u64,
        /// The highest number that a browser allows.
        most: u64,
        /// The number that is filled in at first.
        usual: u64,
    },
    /// Any short text.
    Words,
    /// One of several options.
    Choice {
        /// The options in the order shown, each as it is typed and as it is shown.
        options: Vec<(String, Text)>,
        /// The index of the option that is chosen at first.
        usual: usize,
    },
    /// A date and a time in the server's zone.
    Time,
}

/// What a browser's page asks.
#[derive(Debug, Serialize, Deserialize)]
pub enum PageRequest {
    /// A page has opened, and the site has checked who is signed in. The page stays open until
    /// [`Input::Disconnected`](crate::host::Input::Disconnected).
    Open {
        /// The account that is signed in.
        account: AccountId,
        /// The account's role.
        role: Role,
        /// The panel that the page wants to show.
        panel: PanelId,
    },
    /// A button was pressed.
    Press {
        /// The account that is signed in.
        account: AccountId,
        /// The button's command, then `#` and the drawing's ticket, and then what was entered in the boxes.
        line: String,
    },
}

/// What a browser's page is sent.
#[derive(Debug, Clone, PartialEq)]
pub enum PageUpdate {
    /// A new drawing of the panel, which replaces the last one.
    Drawn {
        /// Which panel this is.
        id: PanelId,
        /// What the panel shows now.
        panel: Arc<Panel>,
        /// The number that the page must send back with each press, so that a stale press is recognised.
        ticket: u16,
        /// The time until the panel's countdown ends, if it has one.
        time_left: Option<Duration>,
    },
    /// A line to show beside the panel.
    News(Text, Tone),
    /// A line about something that happens on another panel, to be shown with a link to it.
    Alert(Text, PanelId),
}
