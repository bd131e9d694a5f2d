//! Each player's share of the channel's time. A player who has used its share must wait, and nobody else does.
//!
//! The world has no clock, so work is estimated from what a step produces. The same inputs therefore always wait for
//! the same time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use devias_protocol::ClientMessage;

use super::{logins, notices, requests};
use crate::actors::Ctx;
use crate::kernel::{AccountId, ConnectionId, Moment, PageRequest, PageUpdate, Tone, cost};
use crate::ledger::Output;
use crate::screens::Screens;
use crate::{screens, text};

/// One account gets a hundredth of the channel's time. Real play takes under a tenth of that.
const SHARES: u32 = 100;
/// An account may cause this much work at once.
const WORK_BURST: Duration = Duration::from_millis(20);
/// One account adds four rows a second to the database's ledgers, on average.
const TIME_PER_ROW: Duration = Duration::from_millis(250);
const ROW_BURST: u32 = 10_000;
/// A client that has this many bytes waiting for the store is not served until they have gone out.
const MOST_HELD: usize = 256 << 10;
const LOOK_AGAIN: Duration = Duration::from_millis(100);
/// A paused socket is not read, so only what was already on its way is queued. More means that pausing failed.
const MOST_QUEUED: usize = 8192;
const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

/// An account pays for its client and all its pages, so that reconnecting brings no new budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Payer {
    Account(AccountId),
    BeforeLogin(ConnectionId),
}

/// The moments at which a payer's work and rows so far would be paid off, at the allowed pace.
#[derive(Debug, Clone, Copy, Default)]
struct Spent {
    work: Moment,
    rows: Moment,
}

impl Spent {
    fn wait(self, now: Moment) -> Duration {
        let for_work = (self.work - now).saturating_sub(WORK_BURST * SHARES);
        let for_rows = (self.rows - now).saturating_sub(TIME_PER_ROW * ROW_BURST);
        for_work.max(for_rows)
    }
}

/// What each account has used of its share, and the requests that wait because of it.
#[derive(Default)]
pub(crate) struct Budgets {
    spent: BTreeMap<Payer, Spent>,
    /// The requests of paused connections, in order.
    queues: BTreeMap<ConnectionId, VecDeque<ClientMessage>>,
    /// When to look at each paused connection again.
    turns: BTreeSet<(Moment, ConnectionId)>,
    next_sweep: Moment,
    /// Whether the budgets are off, so that nobody must wait. Tests send an hour's requests in one instant.
    pub are_lifted: bool,
}

impl Budgets {
    fn wait(&self, cx: &Ctx, payer: Payer, connection: ConnectionId) -> Duration {
        if self.are_lifted {
            return Duration::ZERO;
        }
        let wait = self.spent.get(&payer).map_or(Duration::ZERO, |spent| spent.wait(cx.now));
        if cx.outbox.held_bytes(connection) > MOST_HELD { wait.max(LOOK_AGAIN) } else { wait }
    }

    /// Runs one step at the payer's expense.
    fn charge(&mut self, cx: &mut Ctx, payer: Payer, step: impl FnOnce(&mut Ctx)) {
        let work_before = screens::work_done(cx);
        let rows_before = rows_made(cx);
        step(cx);
        notices::finish_step(cx);
        if self.are_lifted {
            return;
        }
        let work = cost::REQUEST + (screens::work_done(cx) - work_before);
        let rows = u32::try_from(rows_made(cx) - rows_before).unwrap_or(u32::MAX);
        let spent = self.spent.entry(payer).or_default();
        spent.work = spent.work.max(cx.now) + work * SHARES;
        spent.rows = spent.rows.max(cx.now) + TIME_PER_ROW * rows;
    }

    /// Serves the request now, or queues it and has its socket paused.
    pub fn take_request(&mut self, cx: &mut Ctx, connection: ConnectionId, request: ClientMessage) {
        if let Some(queue) = self.queues.get_mut(&connection) {
            queue.push_back(request);
            if queue.len() == MOST_QUEUED {
                self.forget(connection);
                logins::close(cx, connection);
                notices::finish_step(cx);
            }
            return;
        }
        let payer = self::payer(cx, connection);
        let wait = self.wait(cx, payer, connection);
        if wait.is_zero() {
            return self.charge(cx, payer, |cx| requests::handle_request(cx, connection, request));
        }
        self.queues.insert(connection, VecDeque::from([request]));
        self.turns.insert((cx.now + wait, connection));
        cx.outbox.push(Output::Pause(connection));
        notices::finish_step(cx);
    }

    /// Serves a page's request, or refuses it if the account is past its budget. A browser cannot be paused.
    pub fn take_page_request(&mut self, cx: &mut Ctx, page: ConnectionId, request: PageRequest) {
        let (PageRequest::Open { account, .. } | PageRequest::Press { account, .. }) = request;
        let payer = Payer::Account(account);
        if self.wait(cx, payer, page).is_zero() {
            return self.charge(cx, payer, |cx| screens::handle_page(cx, page, request));
        }
        match request {
            PageRequest::Open { .. } => cx.outbox.push(Output::Close(page)),
            PageRequest::Press { .. } if cx.features.get::<Screens>().of(account).contains(&page) => {
                cx.outbox.update_page(page, PageUpdate::News(text!("core.too_fast"), Tone::Bad));
            }
            PageRequest::Press { .. } => {}
        }
        notices::finish_step(cx);
    }

    /// Returns when a paused connection is next to be looked at, or `None` if none is paused.
    pub fn next_turn(&self) -> Option<Moment> {
        self.turns.first().map(|(due, _)| *due)
    }

    /// Serves the queued requests that their budgets allow by now.
    pub fn serve_waiting(&mut self, cx: &mut Ctx) {
        while let Some(&(due, connection)) = self.turns.first()
            && due <= cx.now
        {
            self.turns.pop_first();
            self.serve_queue(cx, connection);
        }
        if cx.now >= self.next_sweep {
            self.next_sweep = cx.now + SWEEP_INTERVAL;
            self.spent.retain(|_, spent| spent.work.max(spent.rows) > cx.now);
        }
    }

    fn serve_queue(&mut self, cx: &mut Ctx, connection: ConnectionId) {
        let Some(mut queue) = self.queues.remove(&connection) else { return };
        loop {
            let payer = self::payer(cx, connection);
            let wait = self.wait(cx, payer, connection);
            if !wait.is_zero() {
                self.queues.insert(connection, queue);
                self.turns.insert((cx.now + wait, connection));
                return;
            }
            let Some(request) = queue.pop_front() else { break };
            self.charge(cx, payer, |cx| requests::handle_request(cx, connection, request));
        }
        cx.outbox.push(Output::Resume(connection));
        notices::finish_step(cx);
    }

    /// Drops the waiting requests of a socket that is gone.
    pub fn forget(&mut self, connection: ConnectionId) {
        self.queues.remove(&connection);
    }
}

/// Counts the database rows that this run has made. Each new item, delivery and ledger line takes a serial, and the
/// books count the lines that take none.
fn rows_made(cx: &Ctx) -> i64 {
    cx.serials.last() + cx.books.items_moved()
}

fn payer(cx: &Ctx, connection: ConnectionId) -> Payer {
    cx.accounts.account_of(connection).map_or(Payer::BeforeLogin(connection), Payer::Account)
}
