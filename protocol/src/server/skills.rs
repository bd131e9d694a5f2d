//! The pictures of skills.

use bytes::BytesMut;

use crate::wire::{C1, C3, Writer};
use crate::{Casting, ObjectId, SkillId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cast {
    pub skill: SkillId,
    pub caster: ObjectId,
    pub target: ObjectId,
    pub casting: Casting,
    pub took_effect: bool,
}

impl Cast {
    pub(super) fn encode(&self, out: &mut BytesMut) {
        let (code, [first, second]) = match self.casting {
            Casting::Targeted => (0x19, self.target.flagged(self.took_effect).to_be_bytes()),
            Casting::Rage => (0x4A, self.target.flagged(self.took_effect).to_be_bytes()),
            Casting::Area(aim) => (0x1E, [aim.at.x, aim.at.y]),
        };
        let mut packet = Writer::new(out, C3, &[code]);
        packet.be16(self.skill.0).id(self.caster).push(&[first, second]);
        if let Casting::Area(aim) = self.casting {
            packet.u8(aim.angle);
        }
    }
}

pub(super) fn victims(skill: SkillId, victims: &[ObjectId], out: &mut BytesMut) {
    const PLACES: usize = 5;
    const EMPTY: u16 = 10_000;
    let mut packet = Writer::new(out, C1, &[0x4B, 0]);
    packet.le16(skill.0);
    for place in 0..PLACES {
        packet.le16(victims.get(place).map_or(EMPTY, |victim| victim.0));
    }
}

pub(super) fn chain(skill: SkillId, caster: ObjectId, victims: &[ObjectId], out: &mut BytesMut) {
    let mut packet = Writer::new(out, C1, &[0xBF, 0x0A]);
    packet.be16(skill.0).le16(caster.0).u8(victims.len() as u8).pad(10);
    for victim in victims {
        packet.le16(victim.0);
    }
}
