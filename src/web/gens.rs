//! What the site, the console and the API share about the Gens.

use devias_protocol::Family;
use devias_world::host::{GensCensus, GensOrder};
use devias_world::{GameData, Text, Thousands, text};

use super::records::{List, PLACES, Place};
use crate::store::Store;

/// Returns the ranking of each family, or none if the server has no Gens.
pub(super) async fn rankings(store: &mut Store, data: &GameData) -> sqlx::Result<Vec<List>> {
    let mut lists = Vec::new();
    if !data.has_gens() {
        return Ok(lists);
    }
    for family in Family::ALL {
        let leaders = store.gens_leaders(family, PLACES).await?;
        let places = leaders.into_iter().zip(1..).map(|(leader, place)| Place {
            name: leader.name.to_string(),
            class: data.classes.get(leader.class).map(|class| class.name.clone()),
            rank: data.gens_rank_name(leader.contribution, Some(place)).map(String::from),
            score: Thousands(leader.contribution.into()),
        });
        let title = text!("gens.family", family = Text::plain(family.name()));
        lists.push(List { id: GensCensus::ranking_of(family).0, title, places: places.collect() });
    }
    Ok(lists)
}

/// Returns the line for the admins' log.
pub(super) fn describe_order(name: &str, order: GensOrder) -> String {
    match order.family {
        Some(family) => {
            format!("Put {name} in Gens {} with {} contribution.", family.name(), order.contribution)
        }
        None => format!("Took {name} out of the Gens."),
    }
}
