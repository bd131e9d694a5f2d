//! Each player's share of the channel. Past it, that player's requests wait, and nobody else's do.
//!
//! The world has no clock, so work is estimated from what a step produces. The same inputs then wait the same time.

use crate::panels::Screens;
use crate::saving::SavedStates;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use devias_protocol::ClientMessage;

use crate::panels::{PageRequest, PageUpdate, Tone};
use crate::{AccountId, ConnectionId, Moment, Output, World, text};

/// One account gets a hundredth of the channel's time. Real play takes under a tenth of that.
const SHARES: u32 = 100;
/// So much work may come at once.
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

/// Estimates of a release build's time.
pub(crate) mod cost {
    use std::time::Duration;

    /// Reading, decoding and answering any request.
    pub const REQUEST: Duration = Duration::from_micros(5);

    fn nanoseconds(count: usize) -> Duration {
        Duration::from_nanos(count as u64)
    }

    /// It is built and encoded once, and copied for each recipient.
    pub fn of_output(bytes: usize, recipients: usize) -> Duration {
        nanoseconds(300 + 3 * bytes + recipients * (60 + bytes / 2))
    }

    /// Drawing a panel, or parsing a saved state.
    pub fn of_building(bytes: usize) -> Duration {
        nanoseconds(1000 + 5 * bytes)
    }

    /// It is more than that of reading, since everyone's checkpoints wait while the database writes it.
    pub fn of_saving(bytes: usize) -> Duration {
        nanoseconds(20 * bytes)
    }

    /// Finding the screens that show a panel.
    pub fn of_visiting(screens: usize) -> Duration {
        nanoseconds(100 * screens)
    }
}

/// An account pays for its client and all its pages, so that reconnecting brings no new budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Payer {
    Account(AccountId),
    BeforeLogin(ConnectionId),
}

/// When all that a payer has used would be used up at the allowed pace.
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

#[derive(Default)]
pub(crate) struct Budgets {
    spent: BTreeMap<Payer, Spent>,
    /// The requests of paused connections, in order.
    queues: BTreeMap<ConnectionId, VecDeque<ClientMessage>>,
    /// When to look at each paused connection again.
    turns: BTreeSet<(Moment, ConnectionId)>,
    next_sweep: Moment,
    /// Nobody is made to wait. Tests send an hour's requests in one instant.
    pub are_lifted: bool,
}

impl World {
    /// The estimated time of all steps so far.
    pub(crate) fn work_done(&self) -> Duration {
        self.outbox.work() + self.features.get::<SavedStates>().work() + self.features.get::<Screens>().work()
    }

    /// Each new item, delivery and ledger line takes a serial. The books count the lines that take none.
    fn rows_made(&self) -> i64 {
        self.serials.last() + self.books.items_moved()
    }

    fn payer(&self, connection: ConnectionId) -> Payer {
        self.accounts.account_of(connection).map_or(Payer::BeforeLogin(connection), Payer::Account)
    }
}

impl Budgets {
    fn wait(&self, world: &World, payer: Payer, connection: ConnectionId) -> Duration {
        if self.are_lifted {
            return Duration::ZERO;
        }
        let wait = self.spent.get(&payer).map_or(Duration::ZERO, |spent| spent.wait(world.now));
        if world.outbox.held_bytes(connection) > MOST_HELD { wait.max(LOOK_AGAIN) } else { wait }
    }

    /// Runs one step at the payer's expense.
    fn charge(&mut self, world: &mut World, payer: Payer, step: impl FnOnce(&mut World)) {
        let work_before = world.work_done();
        let rows_before = world.rows_made();
        step(world);
        world.finish_step();
        if self.are_lifted {
            return;
        }
        let work = cost::REQUEST + (world.work_done() - work_before);
        let rows = u32::try_from(world.rows_made() - rows_before).unwrap_or(u32::MAX);
        let spent = self.spent.entry(payer).or_default();
        spent.work = spent.work.max(world.now) + work * SHARES;
        spent.rows = spent.rows.max(world.now) + TIME_PER_ROW * rows;
    }

    /// Serves the request now, or queues it and has its socket paused.
    pub fn take_request(&mut self, world: &mut World, connection: ConnectionId, request: ClientMessage) {
        if let Some(queue) = self.queues.get_mut(&connection) {
            queue.push_back(request);
            if queue.len() == MOST_QUEUED {
                self.forget(connection);
                world.close(connection);
                world.finish_step();
            }
            return;
        }
        let payer = world.payer(connection);
        let wait = self.wait(world, payer, connection);
        if wait.is_zero() {
            return self.charge(world, payer, |world| world.handle_request(connection, request));
        }
        self.queues.insert(connection, VecDeque::from([request]));
        self.turns.insert((world.now + wait, connection));
        world.outbox.push(Output::Pause(connection));
        world.finish_step();
    }

    /// A browser cannot be paused, so what it asks past the budget is refused.
    pub fn take_page_request(&mut self, world: &mut World, page: ConnectionId, request: PageRequest) {
        let (PageRequest::Open { account, .. } | PageRequest::Press { account, .. }) = request;
        let payer = Payer::Account(account);
        if self.wait(world, payer, page).is_zero() {
            return self.charge(world, payer, |world| world.handle_page(page, request));
        }
        match request {
            PageRequest::Open { .. } => world.outbox.push(Output::Close(page)),
            PageRequest::Press { .. } if world.features.get::<Screens>().of(account).contains(&page) => {
                world.outbox.update_page(page, PageUpdate::News(text!("core.too_fast"), Tone::Bad));
            }
            PageRequest::Press { .. } => {}
        }
        world.finish_step();
    }

    pub fn next_turn(&self) -> Option<Moment> {
        self.turns.first().map(|(due, _)| *due)
    }

    /// Serves the queued requests that their budgets allow by now.
    pub fn serve_waiting(&mut self, world: &mut World) {
        while let Some(&(due, connection)) = self.turns.first()
            && due <= world.now
        {
            self.turns.pop_first();
            self.serve_queue(world, connection);
        }
        if world.now >= self.next_sweep {
            self.next_sweep = world.now + SWEEP_INTERVAL;
            self.spent.retain(|_, spent| spent.work.max(spent.rows) > world.now);
        }
    }

    fn serve_queue(&mut self, world: &mut World, connection: ConnectionId) {
        let Some(mut queue) = self.queues.remove(&connection) else { return };
        loop {
            let payer = world.payer(connection);
            let wait = self.wait(world, payer, connection);
            if !wait.is_zero() {
                self.queues.insert(connection, queue);
                self.turns.insert((world.now + wait, connection));
                return;
            }
            let Some(request) = queue.pop_front() else { break };
            self.charge(world, payer, |world| world.handle_request(connection, request));
        }
        world.outbox.push(Output::Resume(connection));
        world.finish_step();
    }

    /// The socket is gone, and its unanswered requests with it.
    pub fn forget(&mut self, connection: ConnectionId) {
        self.queues.remove(&connection);
    }
}
