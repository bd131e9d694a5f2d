//! Admission.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemKind, Zen};

use super::session::{Member, Sessions};
use super::{session, timetable};
use crate::actors::{Action, Ctx, Notice, SessionEvent};
use crate::data::GameData;
use crate::data::games::{Entry, MiniGameDefinition};
use crate::data::items::ItemState;
use crate::features::{deliveries, npcs, party, travel};
use crate::kernel::texts::{Text, ToText};
use crate::kernel::{PlayerId, SessionId};
use crate::ledger::Goods;
use crate::text;

/// Why a player was not let in. Nothing was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryRefusal {
    /// In any session.
    AlreadyPlaying,
    /// Dead, asleep, between maps, trading, or at the chaos machine.
    Busy,
    /// A whole bag of earlier prizes is waiting for room.
    DeliveriesWaiting,
    /// Of those that the entry names.
    NotBesideNpc,
    /// And the game takes none.
    Outlaw,
    /// With the time until it opens, if it ever does.
    Closed(Option<Duration>),
    /// The party's session admits nobody more, or began before this player joined the party.
    PartyHasBegun,
    /// The session has its `max_players`.
    Full,
    /// With the least.
    LevelTooLow(u16),
    /// With the most.
    LevelTooHigh(u16),
    /// The character is not of a third class.
    MastersOnly,
    /// With the least size.
    PartyNeeded(u8),
    /// With the level that it must have.
    TicketMissing(ItemKind, Option<u8>),
    /// With the fee.
    FeeMissing(Zen),
}

impl EntryRefusal {
    /// What to tell the player.
    pub fn text(self, _data: &GameData) -> Text {
        match self {
            Self::AlreadyPlaying => text!("core.entry_already_playing"),
            Self::Busy => text!("core.not_now"),
            Self::DeliveriesWaiting => text!("core.too_many_deliveries"),
            Self::NotBesideNpc => text!("core.too_far"),
            Self::Outlaw => text!("core.entry_outlaw"),
            Self::Closed(None) => text!("core.entry_closed"),
            Self::Closed(Some(wait)) => text!("core.entry_opens_in", time = wait),
            Self::MastersOnly => text!("core.entry_masters_only"),
            Self::PartyHasBegun => text!("core.entry_party_has_begun"),
            Self::Full => text!("core.entry_full"),
            Self::LevelTooLow(level) => text!("core.level_needed", level = level),
            Self::LevelTooHigh(level) => text!("core.entry_level_too_high", level = level),
            Self::PartyNeeded(size) => text!("core.entry_party_needed", size = size),
            Self::TicketMissing(ticket, level) => {
                let mut name = vec![ToText::to_text(&ticket)];
                if let Some(level @ 1..) = level {
                    name.push(format!("+{level}").into());
                }
                text!("core.entry_ticket_missing", ticket = Text::join(name, " "))
            }
            Self::FeeMissing(zen) => text!("core.zen_needed", zen = zen),
        }
    }
}

impl Entry {
    fn is_ticket(&self, item: ItemState) -> bool {
        self.ticket == Some(item.kind) && self.ticket_level.is_none_or(|level| level == item.level)
    }

    fn is_pass(&self, item: ItemState) -> bool {
        self.pass == Some(item.kind)
    }
}

/// See [`World::party_session`](crate::World::party_session).
pub(crate) fn party_session(cx: &Ctx, id: PlayerId, kind: &str) -> Option<SessionId> {
    let party = cx.players.get(id)?.party?;
    let mut of_party = cx
        .features
        .get::<Sessions>()
        .iter()
        .filter(|(_, session)| session.party == Some(party) && !session.decided);
    of_party.find(|(_, session)| session.definition().kind == kind).map(|(id, _)| id)
}

/// The session that the player would join, if there is one, and the definition that would apply.
fn session_to_join(
    cx: &Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> (Option<SessionId>, Arc<MiniGameDefinition>) {
    let running = if wanted.entry.shared {
        let mut admitting = cx.features.get::<Sessions>().iter().filter(|(_, session)| session.is_admitting);
        admitting.find(|(_, session)| session.definition().id == wanted.id).map(|(id, _)| id)
    } else {
        party_session(cx, id, wanted.kind)
    };
    (running, running.map_or(wanted, |session| cx.features.get::<Sessions>()[session].definition()).clone())
}

/// See [`World::enter_mini_game`](crate::World::enter_mini_game).
pub(crate) fn enter_mini_game(
    cx: &mut Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> Result<SessionId, EntryRefusal> {
    check_entry(cx, id, wanted)?;
    let (running, definition) = session_to_join(cx, id, wanted);
    if let Some(session) = running {
        session::remove_leavers(cx, session);
    }
    let goods = take_stake(cx, id, &definition.entry);
    let stake = (!goods.is_empty()).then(|| {
        deliveries::hold_in_escrow(cx, id, goods, text!("core.entry_refund", game = definition.name))
    });

    let session = running.unwrap_or_else(|| session::open_session(cx, definition.clone(), id));
    let has_arrived = definition.venue.is_none();
    cx.features.get_mut::<Sessions>()[session].members.push(Member {
        player: id,
        stake,
        has_arrived,
        is_paid: false,
    });
    if let Some((venue, instance)) =
        definition.venue.as_ref().zip(cx.features.get::<Sessions>()[session].instance())
    {
        let (_, tile) = travel::arrival_place(cx, venue.arrival_gate, Some(instance));
        travel::teleport(cx, id, instance, tile, cx.data.maps.arrival(venue.arrival_gate).facing);
    }
    cx.players[id].session = Some(session);
    if running.is_none() {
        cx.notices.push_back(Notice::SessionOpened(session));
    }
    cx.notify_session(session, SessionEvent::Joined(id));
    Ok(session)
}

/// See [`World::check_entry`](crate::World::check_entry).
pub(crate) fn check_entry(
    cx: &Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> Result<(), EntryRefusal> {
    let require = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    let (running, definition) = session_to_join(cx, id, wanted);
    let player = cx.players.get(id).ok_or(EntryRefusal::Busy)?;
    let entry = &definition.entry;
    require(player.session.is_none(), EntryRefusal::AlreadyPlaying)?;
    require(player.allows(Action::Deal), EntryRefusal::Busy)?;
    require(deliveries::check_few_deliveries_wait(cx, id).is_ok(), EntryRefusal::DeliveriesWaiting)?;
    require(entry.npcs.is_empty() || npcs::is_beside_npc(cx, id, &entry.npcs), EntryRefusal::NotBesideNpc)?;
    require(entry.outlaws || !cx.is_outlaw(id), EntryRefusal::Outlaw)?;
    let members = running.map_or(0, |session| session::members(cx, session).len());
    let running = running.map(|session| &cx.features.get::<Sessions>()[session]);
    if let Some(session) = running.filter(|_| !entry.shared) {
        let is_invited = session.is_admitting && session.invited.contains(&player.character().id);
        require(is_invited, EntryRefusal::PartyHasBegun)?;
    } else if !timetable::is_open(cx, &definition) {
        return Err(EntryRefusal::Closed(timetable::opens_in(cx, &definition)));
    }
    require(members < entry.max_players.into(), EntryRefusal::Full)?;

    let class = cx.data.classes.get(player.character().class);
    let has_discount = class.is_some_and(|class| class.gate_discount.value() > 0.0);
    let levels = entry.discounted_levels.as_ref().filter(|_| has_discount).unwrap_or(&entry.levels);
    require(!entry.masters_only || class.is_some_and(|class| class.master), EntryRefusal::MastersOnly)?;
    require(player.level() >= *levels.start(), EntryRefusal::LevelTooLow(*levels.start()))?;
    require(player.level() <= *levels.end(), EntryRefusal::LevelTooHigh(*levels.end()))?;
    require(
        party::party_of(cx, id).len() >= entry.min_party.into(),
        EntryRefusal::PartyNeeded(entry.min_party),
    )?;
    if let Some(ticket) = entry.ticket {
        require(has_ticket(cx, id, entry), EntryRefusal::TicketMissing(ticket, entry.ticket_level))?;
    }
    require(player.character().zen >= entry.fee, EntryRefusal::FeeMissing(entry.fee))
}

/// See [`World::has_ticket`](crate::World::has_ticket).
pub(crate) fn has_ticket(cx: &Ctx, id: PlayerId, entry: &Entry) -> bool {
    let mut bag = cx.players.get(id).into_iter().flat_map(|player| player.belongings().bag());
    entry.ticket.is_none()
        || bag.any(|placed| entry.is_ticket(placed.item.state) || entry.is_pass(placed.item.state))
}

/// The server finds the ticket itself, since clients number slots in different ways or not at all.
fn take_stake(cx: &mut Ctx, id: PlayerId, entry: &Entry) -> Goods {
    let player = &cx.players[id];
    let items = &cx.data.items;
    let serials = &mut cx.serials;
    let mut belongings = player.belongings().clone();
    let purse = player.character().zen;
    let ticket = belongings
        .take_piece_of(|item| entry.is_ticket(item), items, serials)
        .or_else(|| belongings.take_piece_of(|item| entry.is_pass(item), items, serials));
    cx.replace_belongings(id, belongings);
    if let Some(rest) = purse.checked_sub(entry.fee).filter(|rest| *rest != purse) {
        cx.set_zen(id, rest);
    }
    Goods { zen: entry.fee, items: ticket.into_iter().collect() }
}
