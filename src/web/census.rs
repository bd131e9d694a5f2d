//! What anyone may know of the running worlds. However many ask, the worlds are asked only now and then.

use std::sync::Arc;
use std::time::{Duration, Instant};

use devias_world::host::ChannelId;
use devias_world::{Text, World};
use jiff::Timestamp;
use tokio::sync::Mutex;

use super::Site;

const FRESH_FOR: Duration = Duration::from_secs(2);
/// If the database takes longer than this to list other processes' channels, they are left out.
const LONGEST_LOOK_UP: Duration = Duration::from_secs(2);

/// The latest census and when it ended. A failure is kept too, or each visitor would wait in turn for a stuck world.
pub(super) type CensusCache = Mutex<Option<(Instant, Option<Arc<Census>>)>>;

pub(super) struct Census {
    /// The time by the worlds' calendar, which a rehearsal moves.
    pub now: Timestamp,
    pub uptime: Duration,
    /// The channels of all processes, by number.
    pub channels: Vec<Population>,
    /// The players of this process's channels, the highest first. Hidden game masters are left out.
    pub players: Vec<Online>,
    /// Every series of games that is open or will be, the soonest first.
    pub events: Vec<Event>,
}

pub(super) struct Population {
    pub channel: ChannelId,
    pub online: usize,
    pub max_players: usize,
}

/// Where a player is would be news to those who hunt it, and is left out.
#[derive(serde::Serialize)]
pub(super) struct Online {
    pub name: String,
    pub class: Option<String>,
    pub level: u16,
    pub master_level: u16,
    pub channel: ChannelId,
}

pub(super) struct Event {
    pub series: String,
    /// It is zero while the event is open.
    pub wait: Duration,
    pub never_closes: bool,
    /// What its games that are open now say of themselves, such as today's boss.
    pub highlights: Vec<Text>,
}

impl Census {
    pub fn online(&self) -> usize {
        self.channels.iter().map(|channel| channel.online).sum()
    }
}

fn players(world: &World, channel: ChannelId) -> Vec<Online> {
    let seen = world.players().map(|(_, player)| player).filter(|player| !player.is_hidden());
    seen.map(|player| Online {
        name: player.name().to_string(),
        class: world.data().classes.get(player.character().class).map(|class| class.name.clone()),
        level: player.level(),
        master_level: player.master_level(),
        channel,
    })
    .collect()
}

fn events(world: &World) -> Vec<Event> {
    let data = world.data();
    let describe = |(series, wait): (String, Duration)| {
        let games: Vec<_> = data.mini_games.iter().filter(|game| game.series == series).collect();
        let open = games.iter().filter(|game| world.is_open(game));
        let mut statuses: Vec<_> = games.iter().filter_map(|game| world.status_of(game)).collect();
        // Several statuses would not say which game each is about.
        if statuses.len() > 1 {
            statuses.clear();
        }
        let outlooks: Vec<_> = games.iter().flat_map(|game| world.outlook_of(game)).collect();
        let has_news = !wait.is_zero() || !statuses.is_empty();
        Event {
            highlights: open.filter_map(|game| game.highlight()).chain(statuses).chain(outlooks).collect(),
            never_closes: !has_news && games.iter().all(|game| game.schedule.never_closes()),
            series,
            wait,
        }
    };
    let events = world.coming_events().into_iter().filter(|(series, _)| !data.is_standing_contest(series));
    events.map(describe).collect()
}

impl Site {
    async fn populations(&self) -> Vec<Population> {
        let control = &self.gateway.control;
        let mut channels = Vec::new();
        for own in &control.channels {
            let online = own.metrics.players.get() as usize;
            channels.push(Population { channel: own.id, online, max_players: own.max_players });
        }
        let listed = async { self.store.lock().await.running_channels().await };
        let listed = tokio::time::timeout(LONGEST_LOOK_UP, listed).await.ok().and_then(Result::ok);
        for other in listed.iter().flatten().filter(|other| control.channel(other.channel).is_none()) {
            channels.push(Population {
                channel: other.channel,
                online: other.players,
                max_players: other.max_players,
            });
        }
        channels.sort_by_key(|population| population.channel);
        channels
    }

    async fn take_census(&self) -> anyhow::Result<Census> {
        let control = &self.gateway.control;
        let mut online = Vec::new();
        for own in &control.channels {
            let channel = own.id;
            online.extend(own.ask(move |world| players(world, channel)).await?);
        }
        online.sort_by_key(|player| std::cmp::Reverse((player.level, player.master_level)));
        let (now, events) =
            control.channels[0].ask(|world| (world.calendar().instant(), events(world))).await?;
        let channels = self.populations().await;
        Ok(Census { now, uptime: control.started.elapsed(), channels, players: online, events })
    }

    /// Returns `None` if a world does not answer.
    pub(super) async fn census(self: &Arc<Site>) -> Option<Arc<Census>> {
        // In a task of its own, so that visitors who hang up cannot have the worlds asked again and again.
        let mut cache = self.census.clone().lock_owned().await;
        if let Some((_, census)) = cache.as_ref().filter(|(taken, _)| taken.elapsed() < FRESH_FOR) {
            return census.clone();
        }
        let site = self.clone();
        let taking = tokio::spawn(async move {
            let census = site.take_census().await;
            let census = census.inspect_err(|error| tracing::error!("the site has no status: {error:#}"));
            cache.insert((Instant::now(), census.ok().map(Arc::new))).1.clone()
        });
        taking.await.ok()?
    }
}
