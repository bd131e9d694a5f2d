//! Master levels and the master skill tree.

use bytes::BytesMut;

use super::character::{self, Vitals};
use crate::wire::{C1, C2, C3, Writer};
use crate::{Dialect, ObjectId, SkillId};

/// What a client is told of its character's master levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Master {
    /// Every third class needs this, since the original client takes its maxima from here.
    Sheet { level: u16, experience: u64, next_level_at: u64, points: u16, maximum: Vitals },
    /// Like [`ServerMessage::Experience`](super::ServerMessage::Experience), but for the master level.
    Experience { gained: u32, victim: ObjectId, killer: ObjectId },
    /// `gained` is what this level adds to `points`, and `most_points` is what all levels give.
    LevelUp { level: u16, gained: u16, points: u16, most_points: u16, maximum: Vitals },
    /// All that has been learnt. Until this comes, a client's window shows no tree.
    Tree(Vec<MasterSkillView>),
    /// The answer to a request that succeeded. `points` are those that are left.
    Learnt { skill: SkillId, view: MasterSkillView, points: u16 },
}

/// A learnt skill, as the tree's window shows it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MasterSkillView {
    /// Where the skill is in the tree of its class.
    pub place: u8,
    pub level: u8,
    /// The figure in the skill's description. It is a finite number.
    pub value: f32,
    /// The same figure at the next level.
    pub next_value: f32,
}

impl Eq for MasterSkillView {}

impl MasterSkillView {
    fn encode_values(self, packet: &mut Writer) {
        packet.le32(self.value.to_bits()).le32(self.next_value.to_bits());
    }
}

impl Master {
    pub(super) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        match *self {
            Self::Sheet { level, experience, next_level_at, points, maximum } => {
                let mut packet = Writer::new(out, C1, &[0xF3, 0x50]);
                packet.le16(level).push(&experience.to_be_bytes()).push(&next_level_at.to_be_bytes());
                character::figures(dialect, maximum.in_order(), packet.le16(points));
            }
            Self::Experience { gained, victim, killer } if dialect == Dialect::Extended => {
                Writer::new(out, C3, &[0x16, 2]).le32(gained).pad(12).le16(victim.0).le16(killer.0);
            }
            // The original client knows by itself which experience its character earns.
            Self::Experience { gained, victim, killer } => {
                character::experience(dialect, gained, victim, killer, out);
            }
            Self::LevelUp { level, gained, points, most_points, maximum } => {
                let mut packet = Writer::new(out, C1, &[0xF3, 0x51]);
                packet.le16(level).le16(gained).le16(points).le16(most_points);
                character::figures(dialect, maximum.in_order(), &mut packet);
            }
            Self::Tree(ref skills) => {
                let mut packet = Writer::new(out, C2, &[0xF3, 0x53]);
                packet.pad(8).le32(skills.len() as u32);
                for view in skills {
                    view.encode_values(packet.push(&[view.place, view.level, 0, 0]));
                }
            }
            Self::Learnt { skill, view, points } => {
                let mut packet = Writer::new(out, C1, &[0xF3, 0x52, 1, 0]);
                packet.le16(points).le32(view.place.into()).le32(skill.0.into()).le32(view.level.into());
                view.encode_values(&mut packet);
            }
        }
    }
}
