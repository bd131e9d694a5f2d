//! Ranking the members of the Gens, for the site and for the channels.

use devias_protocol::{ClassId, Family, GuildId, Name};
use devias_world::CharacterId;
use devias_world::host::{GensCensus, GensPlace, MOST_GENS_PLACES};
use jiff::Timestamp;

use super::Store;
use super::sql::{Db, Query, Row, query};

/// A channel reads its news twice a second, and takes a census at every so many of those readings.
pub(super) const READINGS_PER_CENSUS: u32 = 20;

/// One line of a family's ranking on the site.
pub struct GensLeader {
    pub name: Name,
    pub class: ClassId,
    pub contribution: u32,
}

/// Staff and banned accounts are left out, as in every ranking.
fn leaders(family: Family, count: u16) -> Query {
    let leaders = query(
        "SELECT character_id, characters.name, class, value
         FROM scores JOIN characters ON characters.id = character_id JOIN accounts ON accounts.id = scores.account
         WHERE ranking = $1 AND value > 0 AND role = 'player' AND (banned = 0 OR banned_until <= $3)
         ORDER BY value DESC, character_id LIMIT $2",
    );
    leaders.bind(GensCensus::ranking_of(family).0).bind(count).bind(Timestamp::now().as_millisecond())
}

async fn take_census(db: &mut Db) -> sqlx::Result<GensCensus> {
    let mut census = GensCensus::default();
    for family in Family::ALL {
        for (row, place) in leaders(family, MOST_GENS_PLACES).fetch_all(db).await?.iter().zip(1..) {
            let character = CharacterId(row.number("character_id")?);
            census.places.push(GensPlace { character, family, place, contribution: row.number("value")? });
        }
        let guilds = query(
            "SELECT DISTINCT guild FROM scores JOIN guild_members ON guild_members.character_id = scores.character_id
             WHERE ranking = $1 AND value > 0 ORDER BY guild",
        );
        for row in guilds.bind(GensCensus::ranking_of(family).0).fetch_all(db).await? {
            census.guilds.push((GuildId(row.number("guild")?), family));
        }
    }
    Ok(census)
}

/// The census that a channel has been told of, and when it is to take the next.
#[derive(Default)]
pub(super) struct KnownCensus {
    told: GensCensus,
    readings_to_skip: u32,
}

/// Returns a new census if one is due and differs from the known one.
pub(super) async fn changed_census(db: &mut Db, known: &KnownCensus) -> sqlx::Result<Option<GensCensus>> {
    if known.readings_to_skip > 0 {
        return Ok(None);
    }
    Ok(Some(take_census(db).await?).filter(|census| *census != known.told))
}

impl KnownCensus {
    /// Notes that a reading of the news has succeeded, with what it tells the world of the Gens.
    pub fn note_reading(&mut self, census: Option<&GensCensus>) {
        self.readings_to_skip = self.readings_to_skip.checked_sub(1).unwrap_or(READINGS_PER_CENSUS - 1);
        if let Some(census) = census {
            self.told.clone_from(census);
        }
    }
}

impl Store {
    /// Returns the members of a family with the most contribution, the first place first.
    pub async fn gens_leaders(&mut self, family: Family, count: u16) -> sqlx::Result<Vec<GensLeader>> {
        let read = |row: &Row| {
            let class = ClassId(row.number("class")?);
            Ok(GensLeader { name: row.name("name")?, class, contribution: row.number("value")? })
        };
        self.fetch(leaders(family, count)).await?.iter().map(read).collect()
    }
}
