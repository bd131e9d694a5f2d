//! What members put up to play: a ticket, a fee in Zen, and an amount of a currency.
//!
//! A stake is held until it is either spent or given back. Spending it starts the game's cooldown.

use std::collections::BTreeMap;

use devias_protocol::Zen;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::entry::{self, Applicant};
use super::refusal::EntryRefusal;
use super::session::Sessions;
use super::{saved, session};
use crate::actors::{Ctx, Event};
use crate::data::games::{Entry, MiniGameDefinition, Stake};
use crate::data::items::ItemState;
use crate::features::saved_state::{SavedState, StateError};
use crate::features::{deliveries, purses, saved_state};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, Currency, DeliveryId, PlayerId, SessionId};
use crate::ledger::{Goods, Owner, Purse, Reason, Recipient};
use crate::text;

/// One member's stake, while the session holds it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct HeldStake {
    /// The ticket and the fee of a session that does not resume. The store gives an escrow back after a restart.
    #[serde(skip)]
    escrow: Option<DeliveryId>,
    /// The ticket of a session that resumes. It is made anew if it is given back.
    ticket: Option<ItemState>,
    /// The fee of a session that resumes.
    fee: Zen,
    /// A currency's name, and this member's part of what lies in the session's purse.
    currency: Option<(String, u64)>,
}

impl HeldStake {
    pub fn of_currency(stake: Option<Stake>) -> HeldStake {
        let currency = stake.map(|stake| (stake.currency.0.into(), stake.amount));
        HeldStake { currency, ..HeldStake::default() }
    }

    pub fn has_currency(&self) -> bool {
        self.currency.is_some()
    }
}

/// When an account's latest cooldown began, for each kind of game.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cooldowns(BTreeMap<String, Timestamp>);

impl SavedState for Cooldowns {
    const KEY: &str = "core.cooldowns";
    const IS_DATED: bool = true;
}

/// Whether the applicant's cooldown is over, and it has all that it must put up.
pub(super) fn check_stake(
    cx: &Ctx,
    applicant: Applicant,
    definition: &MiniGameDefinition,
) -> Result<(), EntryRefusal> {
    let entry = &definition.entry;
    if let Some(length) = entry.cooldown {
        let Cooldowns(began) =
            saved_state::state(cx, Owner::Account(applicant.account)).map_err(|error| {
                tracing::error!("{error}");
                EntryRefusal::StateUnreadable
            })?;
        if let Some(left) = cx.calendar.cooldown_left(began.get(definition.kind).copied(), length) {
            return Err(EntryRefusal::TooSoon(left));
        }
    }
    if let Some(ticket) = entry.ticket
        && !applicant.player.is_some_and(|id| entry::has_ticket(cx, id, entry))
    {
        return Err(EntryRefusal::TicketMissing(ticket, entry.ticket_level));
    }
    if applicant.player.map_or(Zen(0), |id| cx.players[id].character().zen) < entry.fee {
        return Err(EntryRefusal::FeeMissing(entry.fee));
    }
    match entry.stake {
        Some(stake)
            if purses::balance(cx, stake.currency, Purse::Account(applicant.account)) < stake.amount =>
        {
            Err(EntryRefusal::StakeMissing(stake))
        }
        _ => Ok(()),
    }
}

/// The server finds the ticket itself, since clients number slots in different ways or not at all.
fn take_goods(cx: &mut Ctx, player: Option<PlayerId>, entry: &Entry) -> Goods {
    let Some(id) = player.filter(|_| entry.ticket.is_some() || entry.fee > Zen(0)) else {
        return Goods::default();
    };
    let player = &cx.players[id];
    let items = &cx.data.items;
    let serials = &mut cx.serials;
    let mut belongings = player.belongings().clone();
    let purse = player.character().zen;
    let ticket = belongings
        .take_piece_of(|item| entry.is_ticket(item), items, serials)
        .or_else(|| belongings.take_piece_of(|item| entry.is_pass(item), items, serials));
    cx.book_bag(id, &belongings, &Reason::Entry.into());
    cx.replace_belongings(id, belongings);
    if let Some(rest) = purse.checked_sub(entry.fee).filter(|rest| *rest != purse) {
        cx.set_zen(id, rest);
    }
    cx.confirm_when_saved();
    Goods { zen: entry.fee, items: ticket.into_iter().collect() }
}

/// Takes what [`check_stake`] has found to be there.
pub(super) fn take_stake(
    cx: &mut Ctx,
    applicant: Applicant,
    definition: &MiniGameDefinition,
    id: SessionId,
) -> HeldStake {
    let mut held = HeldStake::default();
    let goods = take_goods(cx, applicant.player, &definition.entry);
    if definition.resumes() {
        held.ticket = goods.items.first().map(|item| item.state);
        held.fee = goods.zen;
    } else if let Some(player) = applicant.player.filter(|_| !goods.is_empty()) {
        let note = text!("core.entry_refund", game = Text::phrase(&definition.name));
        held.escrow = Some(deliveries::hold_in_escrow(cx, player, goods, note));
    }
    if let Some(Stake { currency, amount }) = definition.entry.stake {
        let way = (Purse::Account(applicant.account), Purse::Session(id));
        if purses::transfer(
            cx,
            currency,
            way,
            amount,
            text!("core.for_stake", game = Text::phrase(&definition.name)),
        )
        .is_ok()
        {
            held.currency = Some((currency.0.into(), amount));
            cx.notify(Event::StakeMoved(applicant.account));
        }
    }
    held
}

/// Takes and spends the ticket and the fee of a game that has no session.
pub(super) fn pay_for_one_play(cx: &mut Ctx, applicant: Applicant, definition: &MiniGameDefinition) {
    take_goods(cx, applicant.player, &definition.entry);
    start_own_cooldown(cx, applicant.account, definition);
}

/// Spends a stake for good. While its session is being called off, it is given back instead.
pub(super) fn spend(cx: &mut Ctx, id: SessionId, account: AccountId, stake: HeldStake) {
    let session = &cx.features.get::<Sessions>()[id];
    if session.is_called_off {
        return give_back(cx, id, account, stake);
    }
    let definition = session.definition.clone();
    if !session.waives_cooldown {
        start_own_cooldown(cx, account, &definition);
    }
    if let Some(escrow) = stake.escrow {
        deliveries::close_escrow(cx, escrow);
    }
    if let Some((currency, amount)) = stake.currency {
        // If the house can hold no more, the amount stays in the purse, which is emptied when the session ends.
        let reason = text!("core.for_stake", game = Text::phrase(&definition.name));
        _ = purses::move_money(cx, &currency, (Purse::Session(id), Purse::House), amount, reason);
    }
    saved::note_change(cx, id);
}

pub(super) fn give_back(cx: &mut Ctx, id: SessionId, account: AccountId, stake: HeldStake) {
    let definition = cx.features.get::<Sessions>()[id].definition.clone();
    if let Some(escrow) = stake.escrow {
        deliveries::release_escrow(cx, escrow);
    }
    if stake.ticket.is_some() || stake.fee > Zen(0) {
        let ticket = stake.ticket.map(|ticket| ticket.view());
        let key = format!("stake/{}", cx.serials.issue());
        let note = text!("core.entry_refund", game = Text::phrase(&definition.name));
        deliveries::refund(
            cx,
            Recipient { account, character: None },
            &key,
            stake.fee,
            ticket.as_slice(),
            note,
        );
    }
    if let Some((currency, amount)) = stake.currency {
        let reason = text!("core.for_refund", game = Text::phrase(&definition.name));
        match purses::pay_or_owe(cx, &currency, (Purse::Session(id), account), amount, reason) {
            Ok(()) => cx.notify(Event::StakeMoved(account)),
            Err(error) => {
                tracing::error!("account {} did not get {amount} {currency} back: {error}", account.0)
            }
        }
    }
    saved::note_change(cx, id);
}

/// Takes away all stakes that the session holds, for the caller to spend or give back.
pub(super) fn take_all(cx: &mut Ctx, id: SessionId) -> Vec<(AccountId, HeldStake)> {
    session::remove_leavers(cx, id);
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return Vec::new() };
    session.members.iter_mut().filter_map(|member| Some((member.account, member.stake.take()?))).collect()
}

/// See [`World::settle_stakes`](crate::World::settle_stakes).
pub(crate) fn settle_stakes(cx: &mut Ctx, id: SessionId) {
    for (account, stake) in take_all(cx, id) {
        spend(cx, id, account, stake);
    }
}

/// See [`World::waive_cooldown`](crate::World::waive_cooldown).
pub(crate) fn waive_cooldown(cx: &mut Ctx, id: SessionId) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.waives_cooldown = true;
        saved::note_change(cx, id);
    }
}

fn start_own_cooldown(cx: &mut Ctx, account: AccountId, definition: &MiniGameDefinition) {
    if definition.entry.cooldown.is_some()
        && let Err(error) = start_cooldown(cx, account, definition.kind, cx.calendar.instant())
    {
        tracing::error!("account {} got no cooldown for {}: {error}", account.0, definition.name);
    }
}

/// See [`World::start_cooldown`](crate::World::start_cooldown).
pub(crate) fn start_cooldown(
    cx: &mut Ctx,
    account: AccountId,
    kind: &str,
    began: Timestamp,
) -> Result<(), StateError> {
    let mut cooldowns: Cooldowns = saved_state::state(cx, Owner::Account(account))?;
    cooldowns.0.insert(kind.into(), began);
    saved_state::save_state(cx, Owner::Account(account), &cooldowns)
}

/// See [`World::at_stake`](crate::World::at_stake).
pub(crate) fn at_stake(cx: &Ctx, currency: Currency, account: AccountId) -> u64 {
    let of_character = cx.accounts.player_here_or_away(account).and_then(|id| cx.players.get(id)?.session);
    let sessions = session::sessions_of(cx, account).map(|(id, _)| id).chain(of_character);
    sessions.map(|id| purses::balance(cx, currency, Purse::Session(id))).fold(0, u64::saturating_add)
}
