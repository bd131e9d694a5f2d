//! The MU Helper, which plays a character by itself. Its packets are the same in both dialects.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::text::until_zero;
use crate::wire::{C1, C2, C3, Malformed, Reader, Writer};
use crate::{RavenOrder, SkillId, Zen};

const SETTINGS: u8 = 0xAE;
const STATUS: [u8; 2] = [0xBF, 0x51];

/// The Helper's settings as a client has saved them. They go back to the client unchanged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub struct HelperSettings(Box<[u8; HelperSettings::BYTES]>);

impl HelperSettings {
    /// The length of the settings in a packet.
    pub const BYTES: usize = 257;

    /// Fills short settings up with zeros, and drops what is past [`HelperSettings::BYTES`].
    pub fn new(bytes: &[u8]) -> HelperSettings {
        HelperSettings(Box::new(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))))
    }

    /// Returns what the settings tell the Helper to do. Any bytes have a meaning.
    pub fn plan(&self) -> HelperPlan {
        const NAMES_AT: usize = 65;
        const NAMES: usize = 12;
        const NAME_BYTES: usize = 15;
        let bytes = &self.0;
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let is_set = |at: usize, bit: u8| bytes[at] & (1 << bit) != 0;
        let skill = |at| Some(SkillId(word(at))).filter(|skill| skill.0 != 0);
        let seconds = |at| Some(word(at)).filter(|seconds| *seconds != 0);
        let percent = |tenths: u8| (tenths & 15) * 10;
        // Five bits of one byte say when such a skill is used.
        let extra_skill = |at: usize, flags: u8| {
            let crowd = Crowd { at_least: 2 + ((flags >> 3) & 3), only_attackers: flags & 4 != 0 };
            Some(ExtraSkill {
                skill: skill(at)?,
                every_seconds: seconds(at + 2).filter(|_| flags & 1 != 0),
                against: (flags & 2 != 0).then_some(crowd),
            })
        };
        let names = bytes[NAMES_AT..].chunks(NAME_BYTES).take(NAMES).map(until_zero);
        let names = names.filter(|name| is_set(1, 7) && !name.is_empty());
        HelperPlan {
            hunting_range: bytes[2] & 15,
            counters_from_afar: is_set(25, 3),
            returns_after_seconds: is_set(25, 4).then_some(word(3)),
            basic_skill: skill(5),
            extra_skills: [extra_skill(7, bytes[26] >> 3), extra_skill(11, bytes[27])],
            uses_combo: is_set(25, 5),
            falls_back_to_blows: is_set(29, 3),
            buffs: [skill(17), skill(19), skill(21)],
            buffs_party: is_set(25, 6),
            rebuffs_self_after_seconds: seconds(15).filter(|_| !is_set(26, 2)),
            rebuffs_party_after_seconds: seconds(15).filter(|_| !is_set(26, 0)),
            drinks_at: is_set(25, 0).then_some(percent(bytes[23])),
            heals_at: is_set(25, 1).then_some(percent(bytes[23] >> 4)),
            heals_party_at: is_set(25, 7).then_some(percent(bytes[24])),
            drains_at: is_set(25, 2).then_some(percent(bytes[24] >> 4)),
            raven: is_set(26, 1).then_some(match bytes[28] {
                1 => RavenOrder::AttackAnything,
                2 => RavenOrder::AttackWithOwner,
                _ => RavenOrder::Rest,
            }),
            repairs: is_set(27, 5),
            gathering: Gathering {
                range: bytes[2] >> 4,
                everything: is_set(27, 6),
                zen: is_set(1, 6),
                jewels: is_set(1, 3),
                ancient: is_set(1, 4),
                excellent: is_set(1, 5),
                names: names.map(|name| String::from_utf8_lossy(name).into_owned()).collect(),
            },
        }
    }
}

impl From<Vec<u8>> for HelperSettings {
    fn from(bytes: Vec<u8>) -> HelperSettings {
        HelperSettings::new(&bytes)
    }
}

impl From<HelperSettings> for Vec<u8> {
    /// Leaves out the zeros at the end, which most of the settings are.
    fn from(settings: HelperSettings) -> Vec<u8> {
        let length = settings.0.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        settings.0[..length].to_vec()
    }
}

/// What [`HelperSettings`] mean. Ranges are in tiles. A field that ends in `_at` is a percentage of life, at or below
/// which the Helper acts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HelperPlan {
    pub hunting_range: u8,
    /// Whether it also goes for an attacker that is outside the hunting range.
    pub counters_from_afar: bool,
    /// How long it may be away from the tile on which it began.
    pub returns_after_seconds: Option<u16>,
    pub basic_skill: Option<SkillId>,
    pub extra_skills: [Option<ExtraSkill>; 2],
    /// Whether it casts the basic skill and the two extra ones in turn.
    pub uses_combo: bool,
    /// Whether it strikes ordinary blows while it cannot cast. Only MuMain has this setting.
    pub falls_back_to_blows: bool,
    pub buffs: [Option<SkillId>; 3],
    pub buffs_party: bool,
    /// Without this, a buff is cast again only when it has ended.
    pub rebuffs_self_after_seconds: Option<u16>,
    pub rebuffs_party_after_seconds: Option<u16>,
    pub drinks_at: Option<u8>,
    pub heals_at: Option<u8>,
    pub heals_party_at: Option<u8>,
    pub drains_at: Option<u8>,
    pub raven: Option<RavenOrder>,
    pub repairs: bool,
    pub gathering: Gathering,
}

impl HelperPlan {
    /// Returns what MuMain's window shows to a player who has never saved any settings.
    pub fn unsaved() -> HelperPlan {
        HelperPlan { hunting_range: 6, returns_after_seconds: Some(10), ..HelperPlan::default() }
    }
}

/// An attack that takes the basic skill's place from time to time, or against a crowd.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ExtraSkill {
    pub skill: SkillId,
    pub every_seconds: Option<u16>,
    pub against: Option<Crowd>,
}

/// A number of monsters within the hunting range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crowd {
    pub at_least: u8,
    pub only_attackers: bool,
}

/// What the Helper picks up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gathering {
    pub range: u8,
    pub everything: bool,
    pub zen: bool,
    pub jewels: bool,
    pub ancient: bool,
    pub excellent: bool,
    /// Parts of items' names.
    pub names: Vec<String>,
}

/// What a client asks about its Helper.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum HelperRequest {
    /// The client does not start before it is answered.
    Start,
    /// MuMain also sends this by itself at each death and each change of maps.
    Stop,
    Save(HelperSettings),
}

impl HelperRequest {
    /// Returns `None` for a packet that is not about the Helper.
    pub(crate) fn decode(p: Reader) -> Result<Option<HelperRequest>, Malformed> {
        Ok(match p.0 {
            [C2, _, _, SETTINGS, ..] => Some(Self::Save(HelperSettings(Box::new(p.array(4)?)))),
            [C1 | C3, _, code, subcode, ..] if [*code, *subcode] == STATUS => {
                Some(if p.u8(4)? == 0 { Self::Start } else { Self::Stop })
            }
            _ => None,
        })
    }

    pub(crate) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Start | Self::Stop => _ = Writer::new(out, C1, &STATUS).u8(u8::from(*self == Self::Stop)),
            Self::Save(settings) => _ = Writer::new(out, C2, &[SETTINGS]).push(&settings.0[..]),
        }
    }
}

/// What a client is told about its Helper.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HelperNews {
    Running,
    /// This also starts a Helper that is not running. The client adds the charge to the sum that it shows.
    Charged(Zen),
    Stopped,
    Settings(HelperSettings),
}

impl HelperNews {
    pub(crate) fn decode_status(p: Reader) -> Result<HelperNews, Malformed> {
        Ok(match (p.u8(4)?, p.u8(12)?) {
            (_, 1..) => Self::Stopped,
            (1.., _) => Self::Charged(Zen(p.le32(8)?)),
            _ => Self::Running,
        })
    }

    pub(crate) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Running => _ = Writer::new(out, C1, &STATUS).pad(16),
            Self::Charged(zen) => _ = Writer::new(out, C1, &STATUS).le32(1).le32(zen.0).pad(16),
            Self::Stopped => _ = Writer::new(out, C1, &STATUS).pad(12).le32(1),
            Self::Settings(settings) => _ = Writer::new(out, C2, &[SETTINGS]).push(&settings.0[..]),
        }
    }
}
