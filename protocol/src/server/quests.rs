//! The class quests.

use bytes::BytesMut;

use crate::wire::{C1, Writer};
use crate::{ClassId, MonsterKind, ObjectId, QuestId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestState {
    Begun = 1,
    Done = 2,
    NotBegun = 3,
}

/// By quest.
pub type QuestStates = [QuestState; QuestId::LAST.0 as usize + 1];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Quest {
    States(QuestStates),
    /// Opens the dialogue.
    Offered(QuestId, QuestStates),
    /// Shows the dialogue's next page.
    Advanced(QuestId, QuestStates),
    /// Up to [`Quest::MOST_QUARRIES`] kinds, and how many of each are killed.
    Kills(QuestId, Vec<(MonsterKind, u16)>),
    Rewarded(ObjectId, QuestReward),
}

/// The player's own client adds points up itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestReward {
    Points(u8),
    SecondClass(ClassId),
    /// With the points for the levels that are already past.
    HeroStatus(u8),
    Combo,
    ThirdClass(ClassId),
}

/// The byte that holds this quest and its neighbours, two bits each.
fn packed(states: &QuestStates, quest: QuestId) -> u8 {
    let four = states.chunks(4).nth(usize::from(quest.0 / 4)).unwrap_or_default();
    four.iter().rev().fold(0, |byte, state| byte << 2 | *state as u8)
}

impl Quest {
    pub const MOST_QUARRIES: usize = 5;

    pub(super) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::States(states) => {
                let [first, last] = [QuestId(0), QuestId::LAST].map(|quest| packed(states, quest));
                Writer::new(out, C1, &[0xA0, states.len() as u8, first, last]);
            }
            Self::Offered(quest, states) => {
                _ = Writer::new(out, C1, &[0xA1, quest.0, packed(states, *quest)])
            }
            Self::Advanced(quest, states) => {
                _ = Writer::new(out, C1, &[0xA2, quest.0, 0, packed(states, *quest)])
            }
            Self::Kills(quest, kills) => {
                let mut packet = Writer::new(out, C1, &[0xA4, 0, 1, quest.0, 0, 0]);
                for (monster, count) in kills.iter().take(Self::MOST_QUARRIES) {
                    packet.le32(monster.0.into()).le32((*count).into());
                }
                packet.pad(48);
            }
            Self::Rewarded(player, reward) => {
                let reward = match *reward {
                    QuestReward::Points(points) => [200, points],
                    QuestReward::SecondClass(class) => [201, class.0 << 3],
                    QuestReward::HeroStatus(points) => [202, points],
                    QuestReward::Combo => [203, 0],
                    QuestReward::ThirdClass(class) => [204, class.0 << 3],
                };
                Writer::new(out, C1, &[0xA3]).id(*player).push(&reward);
            }
        }
    }
}
