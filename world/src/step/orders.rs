//! What admins tell a world to do. Orders are data, like every other input, so that a journal can hold them.

use devias_protocol::{ItemView, Name, Zen};
use serde::{Deserialize, Serialize};

use super::{kicks, logins, reload};
use crate::actors::{Ctx, HuntEnding};
use crate::features::{admin_log, deliveries, helper};
use crate::games::EventState;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{AdminAction, Recipient};
use crate::plugins::as_world;
use crate::plugins::{Game, World};
use crate::{games, screens, text};

/// One thing that an admin has asked for. It reaches a world as [`Input::Order`](crate::host::Input::Order).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Order {
    /// Changes nothing. It carries the log line of something that was done outside the world.
    Note,
    /// Shows these words to all players, and on all pages.
    Notice(String),
    /// Logs the character of this name out or ends its offline store or hunt, and refuses its account's logins for a minute.
    Kick(Name),
    /// Ends the offline hunt of the character of this name. Its account may log in at once.
    EndHunt(Name),
    /// Delivers new items.
    Give {
        /// Who gets the items.
        to: Recipient,
        /// An account gets at most one delivery with each key.
        key: String,
        /// The item to give.
        item: ItemView,
        /// How many of that item to give.
        count: u8,
    },
    /// Opens the games of this name now, whatever their schedules say.
    OpenDoors(String),
    /// Shuts the doors of the games of this name, cancels their sessions, and gives the tickets back.
    CallOff(String),
    /// Calls the games of this name off, and keeps them closed until they are reopened, also across restarts.
    Close(String),
    /// Lets the closed games of this name follow their schedules again.
    Reopen(String),
    /// Puts new data in force. It must have been loaded for the same plugins, switched on and off alike.
    ///
    /// The data is left out when the order is serialized. Whoever reads the order back must fill it in, or the order
    /// has no effect.
    Reload(#[serde(skip)] Option<Game>),
    /// Tells a game master how its `/reload` went.
    ReportReload {
        /// Who typed the command.
        player: PlayerId,
        /// Why the old data stays in force, or `None` if the new data does.
        refusal: Option<String>,
        /// Mistakes and warnings, one to a line.
        findings: Vec<String>,
    },
    /// Moves the game of this name on to its next stage.
    Advance(String),
}

impl Order {
    /// Returns whether the order would be carried out now. A kick, for example, needs its character to be online.
    pub fn has_effect(&self, world: &World) -> bool {
        let cx = &world.cx;
        match self {
            Order::Kick(name) => kicks::target_called(cx, *name).is_some(),
            Order::EndHunt(name) => helper::hunter_called(cx, *name).is_some(),
            Order::OpenDoors(name) | Order::Close(name) => !EventState::of(world, name).is_closed(),
            Order::CallOff(name) => EventState::of(world, name).can_be_stopped(),
            Order::Reopen(name) => EventState::of(world, name).closed_games > 0,
            Order::Advance(name) => EventState::of(world, name).has_next_stage,
            Order::Reload(game) => game.is_some(),
            Order::Note | Order::Notice(_) | Order::Give { .. } | Order::ReportReload { .. } => true,
        }
    }
}

/// Carries the order out, and saves `line` in the same checkpoint. An order that has no effect is not logged.
pub(crate) fn obey(cx: &mut Ctx, order: Order, line: Option<AdminAction>) {
    if !order.has_effect(as_world(cx)) {
        return;
    }
    carry_out(cx, order);
    if let Some(line) = line {
        admin_log::log_admin_action(cx, line);
    }
}

fn carry_out(cx: &mut Ctx, order: Order) {
    match order {
        Order::Note | Order::Reload(None) => {}
        Order::Notice(words) => screens::announce_to_all(cx, text!("core.notice", words = words)),
        Order::Kick(name) => {
            if let Some(player) = kicks::target_called(cx, name) {
                logins::kick(cx, player);
            }
        }
        Order::EndHunt(name) => {
            if let Some(hunter) = helper::hunter_called(cx, name) {
                helper::stop(cx, hunter, HuntEnding::Stopped);
            }
        }
        Order::Give { to, key, item, count } => {
            let note = text!("core.gift", item = cx.data.items.describe(&item));
            deliveries::deliver(cx, to, &key, Zen(0), &vec![item; count.into()], note);
        }
        Order::OpenDoors(name) => {
            let games = cx.data.games_called(&name).unwrap_or_default();
            games::open_doors(cx, &games);
        }
        Order::CallOff(name) => {
            for game in cx.data.games_called(&name).unwrap_or_default() {
                games::call_off(cx, &game);
            }
        }
        Order::Close(name) => {
            for game in cx.data.games_called(&name).unwrap_or_default() {
                games::close(cx, &game);
            }
        }
        Order::Reopen(name) => {
            for game in cx.data.games_called(&name).unwrap_or_default() {
                games::reopen(cx, &game);
            }
        }
        Order::Advance(name) => {
            let games = cx.data.games_called(&name).unwrap_or_default();
            games::advance(cx, &games);
        }
        Order::Reload(Some(game)) => reload::reload(cx, &game),
        Order::ReportReload { player, refusal, findings } => {
            let outcome = match refusal {
                None => text!("core.reloaded"),
                Some(reason) => text!("core.not_reloaded", reason = reason),
            };
            cx.tell(player, outcome);
            for finding in findings {
                cx.tell(player, Text::plain(finding));
            }
        }
    }
}
