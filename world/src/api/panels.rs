//! Panels: one description of what a player sees, shown in the game client and in the browser.
//!
//! A plugin registers a function that draws a [`Panel`] for one [`Visitor`], so nobody is sent what is not theirs
//! to see. The core draws it again after each of the visitor's commands, and whenever the plugin
//! [says so](crate::World::redraw).
//!
//! ```
//! # use devias_world::panels::{Button, Panel, PanelId, Tone};
//! # use devias_world::{Command, PluginError, Registry, Text};
//! # fn register(registry: &mut Registry) -> Result<(), PluginError> {
//! registry.panel(PanelId("bell"), |_world, visitor| {
//!     let mut panel = Panel::new(Text::plain("The bell"));
//!     panel.line(Text::plain(format!("Good day, {}.", visitor.name)));
//!     panel.buttons.push(Button::new(Text::plain("Ring"), "ring"));
//!     Ok(panel)
//! })?;
//! registry.panel_command(Command::new("ring", Text::plain("rings the bell")), |world, visitor, _| {
//!     world.reply(visitor, Text::plain("Ding!"), Tone::Good);
//!     Ok(())
//! })
//! # }
//! ```
//!
//! Open a panel with [`show_panel`](crate::World::show_panel), and update it with [`redraw`](crate::World::redraw) or
//! [`redraw_for`](crate::World::redraw_for). [`visitor`](crate::World::visitor) gives the visitor for a player. To send
//! a line of text to game clients and browsers alike, use [`reply`](crate::World::reply),
//! [`tell_account`](crate::World::tell_account), [`congratulate`](crate::World::congratulate),
//! [`alert`](crate::World::alert) or [`announce_to_all`](crate::World::announce_to_all).

use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId};
use crate::plugins::World;
use crate::screens;

pub use crate::kernel::{
    Badge, Bar, Button, Card, Colour, Entry, Grid, GridCell, Hand, Handout, Input, List, Look, Note, Outcome,
    Panel, PanelId, Part, Pocket, Row, Stop, Suit, Symbol, Tone,
};
pub use crate::kernel::{Illustration, Layout, Point, Rgb, Shape, Stroke};
pub use crate::plugins::Visitor;

/// # Panels
impl World {
    /// Returns the visitor that stands for the player's game client, or `None` if the player has left.
    pub fn visitor(&self, id: PlayerId) -> Option<Visitor> {
        screens::visitor(&self.cx, id)
    }

    /// Opens a panel on the visitor's screen. It is drawn when the step ends, so it shows all changes of the step.
    pub fn show_panel(&mut self, visitor: Visitor, panel: PanelId) {
        screens::show_panel(&mut self.cx, visitor, panel);
    }

    /// Closes the panel that a player's game client shows, as `/close` does.
    pub fn close_panel(&mut self, id: PlayerId) {
        if self.cx.players.connection_of(id).is_some() {
            screens::close_panel(&mut self.cx, id);
        }
    }

    /// Draws this panel again on every page that shows it, and in every client in which it [is live](Panel::is_live).
    /// If those are many, some are drawn a moment later.
    pub fn redraw(&mut self, panel: PanelId) {
        screens::redraw(&mut self.cx, panel);
    }

    /// Draws again whatever an account's screens show. You need not call this after a change to the account's table or
    /// purse.
    pub fn redraw_for(&mut self, account: AccountId) {
        screens::redraw_for(&mut self.cx, account);
    }

    /// Saves how an account's latest game on a panel has ended, in place of the one before. Call it for every way in
    /// which a game can end, so that the panel never shows an older result. The first of at most 32 lines stands out.
    ///
    /// It does nothing if the account is not on this channel. The members of a match always are.
    pub fn set_outcome(&mut self, account: AccountId, panel: PanelId, tone: Tone, lines: Vec<Text>) {
        screens::set_outcome(&mut self.cx, account, panel, tone, lines);
    }

    /// Returns what [`set_outcome`](Self::set_outcome) last saved for this panel, with its time, as a part to show.
    pub fn outcome(&self, account: AccountId, panel: PanelId) -> Option<Part> {
        screens::outcome(&self.cx, account, panel)
    }

    /// Sends a line of text to this visitor's screen only. The tone sets its colour in a browser.
    pub fn reply(&mut self, visitor: Visitor, text: Text, tone: Tone) {
        screens::reply(&mut self.cx, visitor, text, tone);
    }

    /// Sends good news to an account's game client, as a golden notice, and to its open pages.
    pub fn congratulate(&mut self, account: AccountId, text: Text) {
        screens::congratulate(&mut self.cx, account, text);
    }

    /// Sends a line of text to an account's game client and to its open pages.
    pub fn tell_account(&mut self, account: AccountId, text: Text) {
        screens::tell_account(&mut self.cx, account, text);
    }

    /// Sends a line of text to an account's screens, except those that show the panel `unless_showing`. Use it for news
    /// that this panel already shows. A browser adds a link to the panel.
    pub fn alert(&mut self, account: AccountId, unless_showing: PanelId, text: Text) {
        screens::alert(&mut self.cx, account, unless_showing, text);
    }

    /// Sends a text to all players, as a golden notice, and to every open page.
    pub fn announce_to_all(&mut self, text: Text) {
        screens::announce_to_all(&mut self.cx, text);
    }
}
