//! JSON for servers' own websites. Anyone may ask, from any origin.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use devias_world::World;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::layout::Problem;
use super::{Shared, Site};

/// The worlds are asked no more often than this.
const FRESH_FOR: Duration = Duration::from_secs(2);

pub(super) type CensusCache = Mutex<Option<(Instant, Arc<Census>)>>;

/// The answers of `/api/status` and `/api/online`, as JSON text.
pub(super) struct Census {
    status: String,
    online: String,
}

fn answer(json: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json"), (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], json)
        .into_response()
}

/// Where a player is would be news to those who hunt it, and is left out.
fn players(world: &World) -> Vec<Value> {
    let class = |id| world.data().classes.get(id).map(|class| class.name.as_str());
    let seen = world.players().map(|(_, player)| player).filter(|player| !player.is_hidden());
    seen.map(|player| json!({ "name": player.name().as_str(), "class": class(player.character().class), "level": player.level() })).collect()
}

fn events(world: &World) -> Vec<Value> {
    let event = |(name, wait): (String, Duration)| json!({ "name": name, "open": wait.is_zero(), "opens_in_seconds": wait.as_secs() });
    world.coming_events().into_iter().map(event).collect()
}

impl Site {
    async fn take_census(&self) -> anyhow::Result<Census> {
        let control = &self.gateway.control;
        let mut online = Vec::new();
        for (channel, players) in control.ask_all(players).await? {
            for mut player in players {
                player["channel"] = channel.0.into();
                online.push(player);
            }
        }
        let mut channels: Vec<_> = control
            .channels
            .iter()
            .map(|own| (own.id, own.metrics.players.get() as usize, own.max_players))
            .collect();
        let listed = self.store.lock().await.running_channels().await.unwrap_or_default();
        channels.extend(
            listed
                .iter()
                .filter(|it| control.channel(it.channel).is_none())
                .map(|it| (it.channel, it.players, it.max_players)),
        );
        channels.sort();
        let status = json!({
            "online": channels.iter().map(|(_, players, _)| players).sum::<usize>(),
            "channels": Vec::from_iter(channels.iter().map(|(id, players, most)| json!({ "number": id.0, "online": players, "max_players": most }))),
            "events": control.channels[0].ask(events).await?,
            "uptime_seconds": control.started.elapsed().as_secs(),
            "time_zone": self.zone.iana_name(),
        });
        Ok(Census { status: status.to_string(), online: json!({ "players": online }).to_string() })
    }

    async fn census(&self) -> anyhow::Result<Arc<Census>> {
        let mut cache = self.census.lock().await;
        Ok(match cache.as_ref().filter(|(taken, _)| taken.elapsed() < FRESH_FOR) {
            Some((_, census)) => census.clone(),
            None => cache.insert((Instant::now(), self.take_census().await?.into())).1.clone(),
        })
    }
}

pub(super) async fn status(State(site): Shared) -> Result<Response, Problem> {
    Ok(answer(site.census().await?.status.clone()))
}

pub(super) async fn online(State(site): Shared) -> Result<Response, Problem> {
    Ok(answer(site.census().await?.online.clone()))
}

pub(super) async fn rankings(State(site): Shared) -> Result<Response, Problem> {
    let lists = site.rankings().await?;
    let lists = lists.iter().map(|list| {
        let places = list.places.iter().map(|(name, class, score)| json!({ "name": name, "class": Some(class).filter(|it| !it.is_empty()), "score": score.0 }));
        json!({ "id": list.id, "title": list.title, "places": Vec::from_iter(places) })
    });
    Ok(answer(json!({ "rankings": Vec::from_iter(lists) }).to_string()))
}
