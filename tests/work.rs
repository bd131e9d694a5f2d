//! No request makes a channel do unbounded work. Work is counted in allocations, so this test has a process of its own.

#[path = "../benches/requests/cases.rs"]
mod cases;
#[path = "../benches/requests/crowd.rs"]
mod crowd;

use std::alloc::System;
use std::time::Duration;

use crowd::Crowd;
use devias::world::host::{Input, Output};
use devias::world::protocol::{ClientMessage, ServerMessage};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// An allocation and the work that goes with it take about 100 ns, so this is half a millisecond.
const MOST_IN_A_REQUEST: usize = 5000;
const MOST_BYTES_IN_A_REQUEST: usize = 1 << 20;
/// For a second of one player's requests. It includes the drawing of others' screens, which all players share.
const MOST_IN_A_SECOND: usize = 1_000_000;

fn allocations(region: &Region<System>) -> usize {
    region.change().allocations + region.change().reallocations
}

#[test]
fn every_request_at_the_allowed_rate_costs_little_and_delays_nobody_else() {
    let (mut crowd, scenery) = Crowd::gather(cases::ACTORS, true);
    let bystander = scenery.stranger.connection;
    let mut paused_cases = Vec::new();
    let mut too_costly = Vec::new();
    for (case, actor) in cases::all(scenery, &crowd::all_commands()).iter().zip(crowd.actors.clone()) {
        let second = Region::new(HEAP);
        let mut is_paused = false;
        let mut turn = 0;
        for _ in 0..cases::REPEATS {
            if !is_paused {
                let input = case.input(actor, turn);
                let request = Region::new(HEAP);
                crowd.channel.handle(crowd.now, input);
                let count = allocations(&request);
                // A list that grows doubles its room, which pays for many later requests.
                let change = request.change();
                let bytes = change.bytes_allocated.saturating_sub(change.bytes_reallocated.max(0) as usize);
                if count > MOST_IN_A_REQUEST || bytes > MOST_BYTES_IN_A_REQUEST {
                    too_costly.push(format!("{}: {count} allocations of {bytes} bytes", case.name(turn)));
                }
                turn += 1;
            }
            crowd.channel.handle(crowd.now, Input::Request(bystander, ClientMessage::ListInventory));
            let mut is_answered = false;
            for output in crowd.wait(Duration::from_secs(1) / cases::REPEATS as u32) {
                match output {
                    Output::Pause(paused) => {
                        assert_eq!(paused, actor.0.connection, "{}", case.name(0));
                        is_paused = true;
                        paused_cases.push(case.name(0));
                    }
                    Output::Resume(resumed) if resumed == actor.0.connection => is_paused = false,
                    Output::Send { to, message: ServerMessage::Inventory(_) } => {
                        is_answered |= to[0] == bystander
                    }
                    _ => {}
                }
            }
            assert!(is_answered, "the bystander waits behind {}", case.name(turn));
        }
        let count = allocations(&second);
        if count > MOST_IN_A_SECOND {
            too_costly.push(format!("a second of {}: {count} allocations", case.name(0)));
        }
    }
    assert!(too_costly.is_empty(), "{too_costly:#?}");
    assert!(paused_cases.contains(&"/raid join 1 dps".into()), "{paused_cases:?}");
    assert!(!paused_cases.contains(&"Walk".into()), "{paused_cases:?}");
}
