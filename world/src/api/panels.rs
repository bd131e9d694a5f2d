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

use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId};
use crate::plugins::World;
use crate::screens;

pub use crate::kernel::{
    Badge, Bar, Button, Card, Colour, Entry, Grid, GridCell, Hand, Handout, Input, Look, Note, Panel,
    PanelId, Part, Pocket, Suit, Symbol, Tone,
};
pub use crate::plugins::Visitor;

/// # Panels
impl World {
    /// The player as the visitor of its game client.
    pub fn visitor(&self, id: PlayerId) -> Option<Visitor> {
        screens::visitor(&self.cx, id)
    }

    /// Puts this panel on the visitor's screen, as it is when the step ends.
    pub fn show_panel(&mut self, visitor: Visitor, panel: PanelId) {
        screens::show_panel(&mut self.cx, visitor, panel);
    }

    /// Draws this panel again on every page that shows it, and in every client in which it [is live](Panel::is_live).
    /// If those are many, some are drawn a moment later.
    pub fn redraw(&mut self, panel: PanelId) {
        screens::redraw(&mut self.cx, panel);
    }

    /// Draws again whatever an account's screens show. A change of its table or its purse does this by itself.
    pub fn redraw_for(&mut self, account: AccountId) {
        screens::redraw_for(&mut self.cx, account);
    }

    /// A line for this screen alone.
    pub fn reply(&mut self, visitor: Visitor, text: Text, tone: Tone) {
        screens::reply(&mut self.cx, visitor, text, tone);
    }

    /// Good news for an account's client, in gold, and for its pages.
    pub fn congratulate(&mut self, account: AccountId, text: Text) {
        screens::congratulate(&mut self.cx, account, text);
    }

    /// A line for an account's client and its pages.
    pub fn tell_account(&mut self, account: AccountId, text: Text) {
        screens::tell_account(&mut self.cx, account, text);
    }

    /// A line for those of an account's screens that do not show the panel which says the same.
    pub fn alert(&mut self, account: AccountId, unless_showing: PanelId, text: Text) {
        screens::alert(&mut self.cx, account, unless_showing, text);
    }

    /// In gold to all players, and to every open page.
    pub fn announce_to_all(&mut self, text: Text) {
        screens::announce_to_all(&mut self.cx, text);
    }
}
