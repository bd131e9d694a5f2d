//! The threads that hash passwords. One is always there, and a rush of logins gets one for each core.

use std::thread::JoinHandle;
use std::time::Duration;

use flume::RecvTimeoutError;

use crate::passwords::Verifier;

/// The checks that can wait for a worker. A queue this long is a rush.
const WAITING: usize = 16;
/// Each needs the memory of one hash while it works.
const MOST_WORKERS: usize = 8;
/// The first worker gives its memory back after this long without a login.
const IDLE: Duration = Duration::from_secs(5);

type Check = Box<dyn FnOnce(&mut Verifier) + Send>;

pub(super) struct PasswordWorkers {
    checks: flume::Sender<Check>,
    waiting: flume::Receiver<Check>,
    /// The workers that have come for a rush. Each ends when no check is waiting.
    extras: Vec<JoinHandle<()>>,
    most_extras: usize,
}

impl PasswordWorkers {
    pub fn start() -> PasswordWorkers {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        PasswordWorkers::with_extras(cores.min(MOST_WORKERS) - 1)
    }

    fn with_extras(most_extras: usize) -> PasswordWorkers {
        let (checks, waiting) = flume::bounded(WAITING);
        let for_first = waiting.clone();
        std::thread::spawn(move || work_always(&for_first));
        PasswordWorkers { checks, waiting, extras: Vec::new(), most_extras }
    }

    /// Returns once the check is among those that wait for a worker.
    pub async fn add(&mut self, check: impl FnOnce(&mut Verifier) + Send + 'static) {
        self.extras.retain(|extra| !extra.is_finished());
        if self.checks.is_full() && self.extras.len() < self.most_extras {
            let waiting = self.waiting.clone();
            self.extras.push(std::thread::spawn(move || work_off(&waiting)));
        }
        _ = self.checks.send_async(Box::new(check)).await;
    }
}

fn work_always(waiting: &flume::Receiver<Check>) {
    let mut verifier = Verifier::default();
    loop {
        match waiting.recv_timeout(IDLE) {
            Ok(check) => check(&mut verifier),
            Err(RecvTimeoutError::Timeout) => verifier = Verifier::default(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn work_off(waiting: &flume::Receiver<Check>) {
    // Those who are playing come first. Elsewhere this call would slow the whole process, and not only this thread.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
    let mut verifier = Verifier::default();
    for check in waiting.try_iter() {
        check(&mut verifier);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_rush_gets_past_a_worker_that_is_busy_and_a_few_logins_start_no_thread() {
        let mut workers = PasswordWorkers::with_extras(1);
        let (release, held) = flume::bounded::<()>(0);
        let (done, results) = flume::unbounded();
        let began = done.clone();
        workers.add(move |_| _ = (began.send(0), held.recv())).await;
        assert_eq!(results.recv_async().await, Ok(0));
        for number in 1..=WAITING + 1 {
            assert!(workers.extras.is_empty());
            let done = done.clone();
            workers.add(move |_| _ = done.send(number)).await;
        }
        for number in 1..=WAITING {
            assert_eq!(results.recv_async().await, Ok(number));
        }
        drop(release);
        assert_eq!(results.recv_async().await, Ok(WAITING + 1));
    }
}
