//! Slowing down those who guess passwords and codes.
//!
//! Nobody is refused for earlier mistakes, since a stranger could then lock the owner out, and a whole town may share an
//! address. Attempts instead wait their turn in a queue, which moves more slowly the more of them were wrong.
//!
//! A neighbour can make the queue of a network as long as it likes. So whoever has hardly guessed yet also waits in that
//! network's side lane, which takes a fixed time and has room for many, and goes on by whichever is done first.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use devias_protocol::Name;
use tokio::sync::{OwnedMutexGuard, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until};

const STEP: Duration = Duration::from_millis(250);
const AT_ONE_ACCOUNT_FROM_ONE_NETWORK: Slowing = Slowing { free: 10, longest: Duration::from_secs(5) };
const AT_ONE_ACCOUNT: Slowing = Slowing { free: 20, longest: Duration::from_secs(5) };
const FROM_ONE_NETWORK: Slowing = Slowing { free: 20, longest: Duration::from_secs(2) };
/// A queue that has had no guess for this long moves at full speed again.
const FORGOTTEN_AFTER: Duration = Duration::from_mins(15);
/// Queues of one kind that are kept while nobody waits in them.
const MOST_IDLE_QUEUES: usize = 50_000;
/// How many of the networks that an account has signed in from are remembered.
const USUAL_NETWORKS: usize = 4;
/// After this many wrong passwords for an account from a network, its attempts lose the use of the side lane.
const TYPING_MISTAKES: u32 = 3;
/// How long the side lane takes. It is longer than the queue's pause, so that a lone guesser gains nothing by it.
const SIDE_LANE_WAIT: Duration = Duration::from_secs(4);
/// How many are in one network's side lane at once. This bounds how fast a guesser can go through a list of names.
const SIDE_LANE_PLACES: usize = 32;

/// After `free` guesses, each makes the pause before the next attempt one [`STEP`] longer.
#[derive(Clone, Copy)]
struct Slowing {
    free: u32,
    longest: Duration,
}

impl Slowing {
    fn pause_after(self, guesses: u32) -> Duration {
        STEP.saturating_mul(guesses.saturating_add(1).saturating_sub(self.free)).min(self.longest)
    }
}

struct Tally {
    guesses: u32,
    last: Instant,
}

impl Tally {
    fn recent_guesses(&self) -> u32 {
        if self.last.elapsed() < FORGOTTEN_AFTER { self.guesses } else { 0 }
    }

    fn count_guess(&mut self) {
        self.guesses = self.recent_guesses().saturating_add(1);
        self.last = Instant::now();
    }
}

/// Tokio's mutex serves those who wait for it in order, which makes it the queue.
type Queue = Arc<tokio::sync::Mutex<Tally>>;

struct Queues<K> {
    slowing: Slowing,
    all: Mutex<HashMap<K, Queue>>,
}

impl<K: Hash + Eq> Queues<K> {
    fn new(slowing: Slowing) -> Queues<K> {
        Queues { slowing, all: Mutex::default() }
    }

    /// Waits for those who came earlier, and then for the pause. The next one's turn comes when the result is dropped.
    async fn turn(&self, key: K) -> OwnedMutexGuard<Tally> {
        let tally = self.queue(key).lock_owned().await;
        let pause = self.slowing.pause_after(tally.recent_guesses());
        if !pause.is_zero() {
            sleep_until(tally.last + pause).await;
        }
        tally
    }

    fn queue(&self, key: K) -> Queue {
        let mut all = self.all.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == all.capacity() {
            Self::make_room(&mut all);
        }
        let new = || Arc::new(Tally { guesses: 0, last: Instant::now() }.into());
        all.entry(key).or_insert_with(new).clone()
    }

    /// Forgets the idle queues with the fewest guesses first, so that a flood of made-up names does not free a real one.
    fn make_room(all: &mut HashMap<K, Queue>) {
        let guesses_if_idle = |queue: &mut Queue| Some(Arc::get_mut(queue)?.get_mut().recent_guesses());
        let mut counts: Vec<u32> = all.values_mut().filter_map(guesses_if_idle).collect();
        counts.sort_unstable_by(|one, other| other.cmp(one));
        let too_few = counts.get(MOST_IDLE_QUEUES).copied().unwrap_or(0);
        all.retain(|_, queue| guesses_if_idle(queue).is_none_or(|guesses| guesses > too_few));
        // Room for as many again, so that this is not needed at every attempt.
        all.shrink_to_fit();
        all.reserve(all.len());
    }
}

/// The side lane of each network. One lasts only while somebody waits in it.
#[derive(Default)]
struct SideLanes(Mutex<HashMap<IpAddr, Weak<Semaphore>>>);

impl SideLanes {
    async fn pass(&self, network: IpAddr) {
        let lane = self.lane(network);
        let _place = lane.acquire().await;
        sleep(SIDE_LANE_WAIT).await;
    }

    fn lane(&self, network: IpAddr) -> Arc<Semaphore> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lane) = all.get(&network).and_then(Weak::upgrade) {
            return lane;
        }
        if all.len() == all.capacity() {
            all.retain(|_, lane| lane.strong_count() > 0);
        }
        let lane = Arc::new(Semaphore::new(SIDE_LANE_PLACES));
        all.insert(network, Arc::downgrade(&lane));
        lane
    }
}

/// The recent guesses at one way in: the game, the site or the console.
pub struct Guesses {
    at_account_from_network: Queues<(Name, IpAddr)>,
    at_account: Queues<Name>,
    from_network: Queues<IpAddr>,
    side_lanes: SideLanes,
    /// The latest first.
    usual_networks: Mutex<HashMap<Name, VecDeque<IpAddr>>>,
    /// A place for each password that is being checked.
    checking: Semaphore,
}

/// The right to check one password or code. If it is dropped unjudged, it counts as neither right nor wrong.
pub struct Turn<'g> {
    guesses: &'g Guesses,
    network: IpAddr,
    account: Option<(Name, OwnedMutexGuard<Tally>)>,
    /// `None` if the account is at a network that it has signed in from, or if the side lane was faster.
    of_network: Option<OwnedMutexGuard<Tally>>,
    _checking: Option<SemaphorePermit<'g>>,
}

impl Default for Guesses {
    fn default() -> Guesses {
        Guesses::checking_at_once(Semaphore::MAX_PERMITS)
    }
}

impl Guesses {
    /// Lets only so many passwords be checked at a time, for a way in that must not crowd the others out.
    pub fn checking_at_once(most: usize) -> Guesses {
        Guesses {
            at_account_from_network: Queues::new(AT_ONE_ACCOUNT_FROM_ONE_NETWORK),
            at_account: Queues::new(AT_ONE_ACCOUNT),
            from_network: Queues::new(FROM_ONE_NETWORK),
            side_lanes: SideLanes::default(),
            usual_networks: Mutex::default(),
            checking: Semaphore::new(most),
        }
    }

    /// Waits until a password for this account may be checked.
    ///
    /// Where the account has signed in before, only guesses at it from the same network hold it up.
    pub async fn turn_for_password(&self, account: Name, network: IpAddr) -> Turn<'_> {
        let name = account.lowercase();
        // This comes first, so that one network has at most one place in the account's queue.
        let tally = self.at_account_from_network.turn((name, network)).await;
        let is_guessing = tally.recent_guesses() >= TYPING_MISTAKES;
        let account = Some((name, tally));
        if self.is_usual(name, network) {
            let _checking = self.checking.acquire().await.ok();
            return Turn { guesses: self, network, account, of_network: None, _checking };
        }
        // Counted in advance, because a wait in one network's queue must not hold up the other networks.
        self.at_account.turn(name).await.count_guess();
        let of_network = if is_guessing {
            Some(self.from_network.turn(network).await)
        } else {
            self.queue_or_side_lane(network).await
        };
        let _checking = self.checking.acquire().await.ok();
        Turn { guesses: self, network, account, of_network, _checking }
    }

    /// Waits until a code, which names no account, may be checked.
    pub async fn turn_for_code(&self, network: IpAddr) -> Turn<'_> {
        let of_network = self.queue_or_side_lane(network).await;
        Turn { guesses: self, network, account: None, of_network, _checking: None }
    }

    /// Returns `None` if the side lane was faster. Such a guess need not be counted, since the queue is slow already.
    async fn queue_or_side_lane(&self, network: IpAddr) -> Option<OwnedMutexGuard<Tally>> {
        tokio::select! {
            biased;
            tally = self.from_network.turn(network) => Some(tally),
            () = self.side_lanes.pass(network) => None,
        }
    }

    fn is_usual(&self, account: Name, network: IpAddr) -> bool {
        let usual = self.usual_networks.lock().unwrap_or_else(PoisonError::into_inner);
        usual.get(&account).is_some_and(|networks| networks.contains(&network))
    }
}

impl Turn<'_> {
    pub fn was_right(self) {
        let Some((account, _)) = self.account else { return };
        let mut usual = self.guesses.usual_networks.lock().unwrap_or_else(PoisonError::into_inner);
        let networks = usual.entry(account).or_default();
        networks.retain(|network| *network != self.network);
        networks.push_front(self.network);
        networks.truncate(USUAL_NETWORKS);
    }

    pub fn was_wrong(self) {
        if let Some((_, mut tally)) = self.account {
            tally.count_guess();
        }
        if let Some(mut tally) = self.of_network {
            tally.count_guess();
            if tally.guesses == FROM_ONE_NETWORK.free {
                tracing::warn!("{} made {} wrong logins, and is slowed down", self.network, tally.guesses);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn name(text: &str) -> Name {
        Name::new(text).unwrap()
    }

    fn network(number: u8) -> IpAddr {
        [192, 0, 2, number].into()
    }

    /// As if the queue had just had a long run of guesses.
    fn flood<K: Hash + Eq>(queues: &Queues<K>, key: K) {
        *queues.queue(key).try_lock().unwrap() = Tally { guesses: 1000, last: Instant::now() };
    }

    fn has_to_wait(guesses: &Guesses, account: &str, from: u8) -> bool {
        guesses.turn_for_password(name(account), network(from)).now_or_never().is_none()
    }

    #[test]
    fn the_pause_grows_from_the_tenth_guess_to_five_seconds() {
        let pause = |guesses| AT_ONE_ACCOUNT_FROM_ONE_NETWORK.pause_after(guesses).as_millis();
        assert_eq!([0, 9, 10, 11, 29, u32::MAX].map(pause), [0, 0, 250, 500, 5000, 5000]);
    }

    #[tokio::test]
    async fn only_guesses_at_the_same_account_from_its_own_network_hold_a_regular_up() {
        let guesses = Guesses::default();
        guesses.turn_for_password(name("Ann"), network(1)).await.was_right();
        flood(&guesses.at_account, name("ann"));
        flood(&guesses.from_network, network(1));
        assert!(!has_to_wait(&guesses, "ANN", 1));
        assert!(has_to_wait(&guesses, "ann", 2), "a new network waits in the account's queue");
        assert!(has_to_wait(&guesses, "bob", 1), "a new account waits in the network's queue");
        assert!(!has_to_wait(&guesses, "bob", 2));
        flood(&guesses.at_account_from_network, (name("ann"), network(1)));
        assert!(has_to_wait(&guesses, "ann", 1));
    }

    #[tokio::test]
    async fn guesses_that_come_at_once_are_checked_one_by_one() {
        let guesses = Guesses::default();
        let first = guesses.turn_for_password(name("ann"), network(1)).await;
        assert!(has_to_wait(&guesses, "ann", 1) && has_to_wait(&guesses, "bob", 1));
        first.was_wrong();
        assert!(!has_to_wait(&guesses, "ann", 1));
    }

    #[tokio::test]
    async fn a_queue_that_stands_still_lets_a_limited_number_of_first_attempts_by_and_no_guesser() {
        let guesses = Guesses::default();
        for _ in 0..TYPING_MISTAKES {
            guesses.turn_for_password(name("ann"), network(1)).await.was_wrong();
        }
        let _ahead = guesses.turn_for_code(network(1)).await;
        let gets_by = async |account: String| {
            let turn = guesses.turn_for_password(name(&account), network(1));
            tokio::time::timeout(SIDE_LANE_WAIT * 3 / 2, turn).await.is_ok()
        };
        let newcomers =
            futures_util::future::join_all((0..100).map(|number| gets_by(format!("new{number}"))));
        let (guesser, newcomers) = tokio::join!(biased; gets_by("ann".into()), newcomers);
        assert!(!guesser);
        assert_eq!(newcomers.into_iter().filter(|got_by| *got_by).count(), SIDE_LANE_PLACES);
    }

    #[tokio::test]
    async fn only_so_many_strangers_are_checked_at_once() {
        let guesses = Guesses::checking_at_once(1);
        let first = guesses.turn_for_password(name("ann"), network(1)).await;
        assert!(has_to_wait(&guesses, "bob", 2));
        first.was_right();
        assert!(!has_to_wait(&guesses, "bob", 2));
    }

    #[tokio::test]
    async fn guesses_from_many_networks_count_against_the_account() {
        let guesses = Guesses::default();
        for number in 0..20 {
            guesses.turn_for_password(name("ann"), network(number)).await.was_wrong();
        }
        assert_eq!(guesses.at_account.queue(name("ann")).try_lock().unwrap().guesses, 20);
    }

    #[tokio::test]
    async fn made_up_names_neither_fill_the_memory_nor_free_a_real_one() {
        let queues = Queues::new(AT_ONE_ACCOUNT);
        flood(&queues, 0);
        for key in 1..=4 * MOST_IDLE_QUEUES {
            queues.turn(key).await.count_guess();
        }
        assert!(queues.all.lock().unwrap().len() < 3 * MOST_IDLE_QUEUES);
        assert_eq!(queues.queue(0).try_lock().unwrap().guesses, 1000);
    }
}
