//! The monsters that a definition sends into its map, and when.

use crate::mini_games::Sessions;
use std::time::Duration;

use super::{SessionId, Venue};
use crate::maps::Spawn;
use crate::seed::Record;
use crate::{GameData, World};

/// Far more than a client can show.
const MOST_OF_A_KIND: u16 = 500;

/// One of a definition's `waves`. Its times count from [`World::start_waves`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Wave {
    /// When it comes.
    pub from: Duration,
    /// The dead come back until then; with `None`, for as long as the waves run.
    pub until: Option<Duration>,
    /// Who comes, and where.
    pub spawns: Vec<Spawn>,
}

impl Wave {
    pub(super) fn read(record: &Record, venue: Option<&Venue>, data: &GameData) -> Wave {
        let (from, until) = (record.or_default("from"), record.optional("until"));
        record.require(
            until.is_none_or(|until| from <= until),
            "until",
            "the wave ends before it begins",
            "swap the times",
        );
        record.require(
            venue.is_some(),
            "monsters",
            "a game without a map has no waves",
            "give it an `arrival_gate`",
        );
        let bounds = venue.map_or(&[][..], |venue| &venue.bounds);
        let area = record.optional("area").or(bounds.first().copied());
        let is_inside =
            area.is_some_and(|area| bounds.is_empty() || bounds.iter().any(|part| part.overlaps(area)));
        record.require(is_inside, "area", "the wave has no area inside the game's `bounds`", "give it one");
        let count = record.optional_as("count", 1..=MOST_OF_A_KIND).unwrap_or(1);
        let spawn = |monster| Spawn::new(monster, area.unwrap_or_default(), count);
        let spawns: Vec<_> = record.list_as("monsters", &data.monsters).into_iter().map(spawn).collect();
        record.require(!spawns.is_empty(), "monsters", "the wave has no monsters", "name some");
        Wave { from, until, spawns }
    }
}

impl World {
    /// Sets the definition's waves going, once in a session.
    pub fn start_waves(&mut self, id: SessionId) {
        let Some(session) =
            self.features.get_mut::<Sessions>().get_mut(id).filter(|session| session.crews.is_none())
        else {
            return;
        };
        session.crews = Some(Vec::new());
        for (index, wave) in session.definition().clone().waves.iter().enumerate() {
            self.after(wave.from, move |cx| cx.send_wave(id, index));
        }
    }

    /// No more waves come, and every monster and structure leaves the session's map. NPCs stay.
    pub fn clear_field(&mut self, id: SessionId) {
        let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) else { return };
        session.waves_are_over = true;
        let (crews, instance) = (session.crews.replace(Vec::new()), session.instance().unwrap_or_default());
        crews.into_iter().flatten().for_each(|crew| self.stand_down(crew));
        let fighters = self.monsters_in(instance).filter(|(_, monster)| monster.is_fair_game());
        fighters.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| self.remove_monster(id));
    }

    pub(crate) fn send_wave(&mut self, id: SessionId, index: usize) {
        let Some(session) = self.features.get::<Sessions>().get(id).filter(|session| !session.waves_are_over)
        else {
            return;
        };
        let (wave, instance) =
            (session.definition().waves[index].clone(), session.instance().unwrap_or_default());
        let crew = self.man_posts(instance, &wave.spawns);
        self.features.get_mut::<Sessions>()[id].crews.get_or_insert_default().push(crew);
        if let Some(until) = wave.until {
            self.after(until - wave.from, move |cx| cx.stand_down(crew));
        }
    }
}
