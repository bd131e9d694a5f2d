//! Why someone is not let into a game.

use std::time::Duration;

use devias_protocol::{ItemKind, MapId, Zen};

use crate::data::GameData;
use crate::data::games::Stake;
use crate::kernel::texts::{Text, Thousands, ToText};
use crate::plugins::CommandError;
use crate::text;

/// Why a player was not let in. Nothing was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryRefusal {
    /// The character is in a session, or the account is in a match of this kind.
    AlreadyPlaying,
    /// Dead, asleep, between maps, trading, or at the chaos machine.
    Busy,
    /// A whole bag of earlier prizes is waiting for room.
    DeliveriesWaiting,
    /// The character is beside none of the NPCs that the entry names.
    NotBesideNpc,
    /// The character is an outlaw, and the game takes none.
    Outlaw,
    /// The game is closed. It opens after this time, if it ever does.
    Closed(Option<Duration>),
    /// The party's session admits nobody more, or began before this player joined the party.
    PartyHasBegun,
    /// The session has its `max_players`.
    Full,
    /// The character is below this level.
    LevelTooLow(u16),
    /// The character is above this level.
    LevelTooHigh(u16),
    /// The character is not of a third class.
    MastersOnly,
    /// The party has fewer than this many members.
    PartyNeeded(u8),
    /// The character wears this item, which this map forbids.
    GearForbidden(ItemKind, MapId),
    /// The bag lacks this ticket, of this level if one is given.
    TicketMissing(ItemKind, Option<u8>),
    /// The character has less than this fee.
    FeeMissing(Zen),
    /// The account's purse holds less than this stake.
    StakeMissing(Stake),
    /// The account's cooldown for this kind of game has this long to run.
    TooSoon(Duration),
    /// The account's cooldowns are saved in a form that cannot be read.
    StateUnreadable,
    /// The channel has as many matches of this kind as it allows.
    TooManyMatches,
}

impl EntryRefusal {
    /// What to tell the player.
    pub fn text(self, _data: &GameData) -> Text {
        self.into()
    }
}

impl From<EntryRefusal> for CommandError {
    fn from(refusal: EntryRefusal) -> CommandError {
        CommandError::Refused(refusal.into())
    }
}

impl From<EntryRefusal> for Text {
    fn from(refusal: EntryRefusal) -> Text {
        match refusal {
            EntryRefusal::AlreadyPlaying => text!("core.entry_already_playing"),
            EntryRefusal::Busy => text!("core.not_now"),
            EntryRefusal::DeliveriesWaiting => text!("core.too_many_deliveries"),
            EntryRefusal::NotBesideNpc => text!("core.too_far"),
            EntryRefusal::Outlaw => text!("core.entry_outlaw"),
            EntryRefusal::Closed(None) => text!("core.entry_closed"),
            EntryRefusal::Closed(Some(wait)) => text!("core.entry_opens_in", time = wait),
            EntryRefusal::MastersOnly => text!("core.entry_masters_only"),
            EntryRefusal::PartyHasBegun => text!("core.entry_party_has_begun"),
            EntryRefusal::Full => text!("core.entry_full"),
            EntryRefusal::LevelTooLow(level) => text!("core.level_needed", level = level),
            EntryRefusal::LevelTooHigh(level) => text!("core.entry_level_too_high", level = level),
            EntryRefusal::PartyNeeded(size) => text!("core.entry_party_needed", size = size),
            EntryRefusal::TicketMissing(ticket, level) => {
                let mut name = vec![ToText::to_text(&ticket)];
                if let Some(level @ 1..) = level {
                    name.push(format!("+{level}").into());
                }
                text!("core.entry_ticket_missing", ticket = Text::join(name, " "))
            }
            EntryRefusal::GearForbidden(item, map) => text!("core.map_forbids_gear", item = item, map = map),
            EntryRefusal::FeeMissing(zen) => text!("core.zen_needed", zen = zen),
            EntryRefusal::StakeMissing(stake) => {
                text!(
                    "core.entry_stake_missing",
                    amount = Thousands(stake.amount),
                    currency = Text::currency(stake.currency.0, stake.amount)
                )
            }
            EntryRefusal::TooSoon(wait) => text!("core.entry_too_soon", time = wait),
            EntryRefusal::StateUnreadable => text!("core.state_unreadable"),
            EntryRefusal::TooManyMatches => text!("core.too_many_tables"),
        }
    }
}
