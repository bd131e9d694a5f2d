//! The plain workload. In each second, each client walks two steps and hits twice.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use devias_protocol::ClientMessage;
use tokio::time::{Instant, sleep};

use super::client::{Beat, Client, Stage};
use super::crowd::{Build, Group, HuntingGrounds, KNIGHT, Recruit};

/// A knight who hits softly and does not die.
const HUNTER: Build = Build { class: KNIGHT, attributes: [300, 5_000, 30_000, 10, 0], skill: None, bag: &[] };
/// How far a hunter goes from where it began.
pub(super) const LEASH: u8 = 6;
const REACH: u8 = 2;

pub(super) fn recruit(grounds: &mut HuntingGrounds, group: Group, number: u32) -> Recruit {
    let (map, tile) = grounds.draw();
    Recruit { group, number, build: HUNTER, map, tile }
}

/// Without a time to leave, it returns only if something fails.
pub(super) async fn hunt(mut client: Client, leave: Option<Instant>) -> Result<()> {
    let bounds = client.bot.sight.tile.around(LEASH);
    while leave.is_none_or(|leave| Instant::now() < leave) {
        let beat = client.next_beat().await?;
        let here = client.bot.sight.tile;
        match (beat, client.prey()) {
            (Beat::Move, prey) => client.stroll(bounds, prey.map(|(_, tile)| tile)).await?,
            (Beat::Strike, Some((target, tile))) if tile.distance(here) <= REACH => {
                let facing = here.towards(tile).unwrap_or_default();
                client.attack(ClientMessage::Hit { target, animation: 120, facing }).await?;
            }
            (Beat::Strike, _) => {}
        }
    }
    Ok(())
}

/// Logs in while the test measures, and hunts.
pub(super) async fn visit(
    stage: Arc<Stage>,
    recruit: Recruit,
    wait: Duration,
    stay: Option<Duration>,
) -> Result<()> {
    sleep(wait).await;
    let began = Instant::now();
    let bot = stage.enter(recruit.name(), recruit.number as usize).await?;
    stage.tally().logins.add(began.elapsed());
    hunt(Client::new(bot, stage, rand::random()), stay.map(|stay| Instant::now() + stay)).await
}
