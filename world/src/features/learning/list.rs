//! A player's skills by their places in the client's list, which is how hot keys know them.

use devias_protocol::{ServerMessage, SkillId};

/// The number of places that a client's list has for skills. MuMain keeps the raven's orders in the places after them.
pub(super) const PLACES: usize = 120;

#[derive(Debug, Clone, Copy)]
struct Place {
    /// The ordinary skill that the place is for. A master skill that replaces it keeps the place, and so its hot key.
    ordinary: SkillId,
    /// The number by which the skill is cast.
    skill: SkillId,
    /// Whether the player has the skill now. A skill that was lost with its weapon keeps its place until logout.
    is_held: bool,
}

/// One player's skills, in the places that they have in its client's list.
#[derive(Debug, Default)]
pub(crate) struct SkillList(Vec<Place>);

impl SkillList {
    /// Returns the skills that the player has now.
    pub fn iter(&self) -> impl Iterator<Item = SkillId> {
        self.0.iter().filter(|place| place.is_held).map(|place| place.skill)
    }

    /// Returns the message with the whole list. Clients take skill 0 for an empty place.
    pub(super) fn message(&self) -> ServerMessage {
        let shown = |place: &Place| if place.is_held { place.skill } else { SkillId(0) };
        ServerMessage::Skills(self.0.iter().map(shown).collect())
    }

    /// Makes the list hold exactly these skills, of which there are [`PLACES`] at most. Returns the messages that tell
    /// the client of the changes. Each pair is an ordinary skill and the number by which it is cast.
    pub(super) fn change_to(&mut self, skills: &[(SkillId, SkillId)]) -> Vec<ServerMessage> {
        let mut changes = Vec::new();
        for (at, place) in self.0.iter_mut().enumerate() {
            if place.is_held && !skills.iter().any(|(ordinary, _)| *ordinary == place.ordinary) {
                place.is_held = false;
                changes.push(ServerMessage::SkillLost { place: at as u8, skill: place.skill });
            }
        }
        for (ordinary, skill) in skills.iter().copied() {
            let at = self.place_for(ordinary);
            if !self.0[at].is_held || self.0[at].skill != skill {
                self.0[at] = Place { ordinary, skill, is_held: true };
                changes.push(ServerMessage::SkillGained { place: at as u8, skill });
            }
        }
        changes
    }

    /// Returns the skill's earlier place, or else a new one. In a full list, it takes the place of a skill that was
    /// lost.
    fn place_for(&mut self, skill: SkillId) -> usize {
        let own = self.0.iter().position(|place| place.ordinary == skill);
        let left = self.0.iter().position(|place| !place.is_held).filter(|_| self.0.len() >= PLACES);
        own.or(left).unwrap_or_else(|| {
            self.0.push(Place { ordinary: skill, skill, is_held: false });
            self.0.len() - 1
        })
    }
}
