//! `cargo bench --bench requests`: the ten costliest requests, on a channel at its limits. See docs/performance.md.

mod cases;
mod crowd;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use cases::Case;
use crowd::Crowd;

fn main() {
    // Nobody is made to wait, so that each request is served in the call that is timed.
    let (mut crowd, scenery) = Crowd::gather(cases::ACTORS, false);
    let mut costs: BTreeMap<String, Duration> = BTreeMap::new();
    for (case, actor) in cases::all(scenery, &crowd::all_commands()).iter().zip(crowd.actors.clone()) {
        let length = if let Case::Requests(round) = case { round.len() } else { 1 };
        let mut times = vec![Vec::new(); length];
        for turn in 0..cases::REPEATS {
            let input = case.input(actor, turn);
            let start = Instant::now();
            crowd.channel.handle(crowd.now, input);
            times[turn % length].push(start.elapsed());
            // Long enough that blows and steps are not refused for their pace.
            crowd.wait(Duration::from_millis(if turn < 20 { 400 } else { 5 }));
        }
        for (turn, mut times) in times.into_iter().enumerate() {
            // The slowest may be the machine's doing. One that is slow only now and then is still seen.
            times.sort();
            let cost = costs.entry(case.name(turn)).or_default();
            *cost = times[times.len().saturating_sub(3)].max(*cost);
        }
    }
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by_key(|(_, cost)| std::cmp::Reverse(*cost));
    println!("The ten costliest of {} requests and commands, each by its third slowest run:", costs.len());
    for (name, cost) in &costs[..10] {
        println!("{:>6} µs  {name}", cost.as_micros());
    }
}
