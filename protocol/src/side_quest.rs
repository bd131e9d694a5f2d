//! The `F6` packets of the quests in the T window, and the dialogue in which they are offered.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::wire::{C1, C2, C3, Malformed, Reader, Writer};
use crate::{Dialect, ItemView, MonsterKind, Zen};

const CODE: u8 = 0xF6;

/// One page of the client's own quest texts: an offer, a running quest or a refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct QuestStep {
    pub group: u16,
    pub number: u16,
}

impl QuestStep {
    fn read(packet: Reader) -> Result<QuestStep, Malformed> {
        Ok(QuestStep { number: packet.le16(4)?, group: packet.le16(6)? })
    }

    fn write(self, packet: &mut Writer) {
        packet.le16(self.number).le16(self.group);
    }
}

/// What a client asks about the quests of its T window. Both dialects use the same packets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SideQuestRequest {
    /// Locks the NPC's dialogue until [`SideQuestNews::Offers`] comes.
    ListOffers,
    /// Locks the NPC's dialogue until a list, a step or a quest comes.
    Choose(QuestStep),
    /// Locks the quest's window until a step or a quest comes, or the window is closed.
    Answer {
        offer: QuestStep,
        accepts: bool,
    },
    /// Locks the quest's window in the same way.
    HandIn(QuestStep),
    GiveUp(QuestStep),
    ListRunning,
    /// A click on a quest in the T window.
    AskProgress(QuestStep),
    /// The first line of the Elf Soldier's dialogue.
    AskForBuff,
}

impl SideQuestRequest {
    /// Reads a packet with the code `F6`. Returns `None` if its subcode is none of these.
    pub(crate) fn decode(packet: Reader) -> Result<Option<SideQuestRequest>, Malformed> {
        let step = || QuestStep::read(packet);
        Ok(Some(match packet.code()?.subcode {
            Some(0x0A) => Self::Choose(step()?),
            Some(0x0B) => Self::Answer { offer: step()?, accepts: packet.u8(8)? == 1 },
            Some(0x0D) => Self::HandIn(step()?),
            Some(0x0F) => Self::GiveUp(step()?),
            Some(0x1A) => Self::ListRunning,
            Some(0x1B) => Self::AskProgress(step()?),
            Some(0x30) => Self::ListOffers,
            Some(0x31) => Self::AskForBuff,
            _ => return Ok(None),
        }))
    }

    pub(crate) fn encode(self, out: &mut BytesMut) {
        let (subcode, step, answer) = match self {
            Self::Choose(step) => (0x0A, Some(step), Some(1)),
            Self::Answer { offer, accepts } => (0x0B, Some(offer), Some(if accepts { 1 } else { 2 })),
            Self::HandIn(step) => (0x0D, Some(step), None),
            Self::GiveUp(step) => (0x0F, Some(step), None),
            Self::ListRunning => (0x1A, None, None),
            Self::AskProgress(step) => (0x1B, Some(step), None),
            Self::ListOffers => (0x30, None, None),
            Self::AskForBuff => (0x31, None, None),
        };
        let mut packet = Writer::new(out, C1, &[CODE, subcode]);
        if let Some(step) = step {
            step.write(&mut packet);
        }
        packet.push(answer.as_slice());
    }
}

/// Something that a quest asks for, and how much of it the player has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestTask {
    Kill { monster: MonsterKind, wanted: u32, done: u32 },
    Bring { item: ItemView, wanted: u32, done: u32 },
}

/// One line of a quest's reward.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestPrize {
    Experience(u32),
    Zen(Zen),
    Item { item: ItemView, count: u32 },
}

/// A running quest. The client enables its Complete button when all tasks are done.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuestSheet {
    pub step: QuestStep,
    pub tasks: Vec<QuestTask>,
    pub prizes: Vec<QuestPrize>,
}

/// Returns the number by which clients look an item up in their own table.
fn type_number(item: &ItemView) -> u16 {
    u16::from(item.kind.group) << 9 | item.kind.number
}

/// Where the parts of a [`QuestSheet`] lie in one dialect.
struct SheetLayout {
    first_task: usize,
    task_size: usize,
    prize_size: usize,
    /// The bytes that come before a line's number. The first of them holds its kind.
    kind_size: usize,
    kind_of_item_task: u8,
}

impl QuestSheet {
    /// How many tasks a client shows, and how many prizes.
    pub const MOST_LINES: usize = 5;

    fn encode(&self, subcode: u8, dialect: Dialect, out: &mut BytesMut) {
        let tasks = &self.tasks[..self.tasks.len().min(Self::MOST_LINES)];
        let prizes = &self.prizes[..self.prizes.len().min(Self::MOST_LINES)];
        let counts = [tasks.len() as u8, prizes.len() as u8, 0];
        let mut packet =
            Writer::new(out, if dialect == Dialect::Classic { C1 } else { C2 }, &[CODE, subcode]);
        let layout = match dialect {
            Dialect::Classic => {
                self.step.write(&mut packet);
                packet.push(&counts);
                SheetLayout {
                    first_task: 11,
                    task_size: 26,
                    prize_size: 22,
                    kind_size: 4,
                    kind_of_item_task: 4,
                }
            }
            Dialect::Extended => {
                self.step.write(packet.push(&counts));
                SheetLayout {
                    first_task: 12,
                    task_size: 28,
                    prize_size: 24,
                    kind_size: 2,
                    kind_of_item_task: 3,
                }
            }
        };
        // MuMain reads these items in the classic form too, although their fields have room for its own.
        for (index, task) in tasks.iter().enumerate() {
            let start = layout.first_task + index * layout.task_size;
            let kind = if matches!(task, QuestTask::Kill { .. }) { 1 } else { layout.kind_of_item_task };
            packet.pad(start).u8(kind).pad(start + layout.kind_size);
            match *task {
                QuestTask::Kill { monster, wanted, done } => packet.le16(monster.0).le32(wanted).le32(done),
                QuestTask::Bring { item, wanted, done } => {
                    packet.le16(type_number(&item)).le32(wanted).le32(done).push(&item.classic_bytes())
                }
            };
        }
        let first_prize = layout.first_task + Self::MOST_LINES * layout.task_size;
        for (index, prize) in prizes.iter().enumerate() {
            let start = first_prize + index * layout.prize_size;
            let number_at = start + layout.kind_size;
            packet.pad(start);
            match *prize {
                QuestPrize::Experience(amount) => packet.u8(1).pad(number_at).le16(0).le32(amount),
                QuestPrize::Zen(zen) => packet.u8(2).pad(number_at).le16(0).le32(zen.0),
                QuestPrize::Item { item, count } => packet
                    .u8(4)
                    .pad(number_at)
                    .le16(type_number(&item))
                    .le32(count)
                    .push(&item.classic_bytes()),
            };
        }
        packet.pad(first_prize + Self::MOST_LINES * layout.prize_size);
    }
}

/// What a client is told about the quests of its T window.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SideQuestNews {
    /// Opens the client's own dialogue of this NPC. Only the Gens' stewards show the contribution.
    Dialogue {
        npc: MonsterKind,
        contribution: u32,
    },
    /// Lists quests in the open dialogue.
    Offers(MonsterKind, Vec<QuestStep>),
    /// Opens the quest's window at this page. The client also puts the page into its T window, in place of its group's quest.
    Step(QuestStep),
    /// Opens the quest's window with the tasks and the reward.
    Quest(QuestSheet),
    /// Shows the tasks and the reward in the T window.
    Progress(QuestSheet),
    /// Closes the quest's window without a word, and takes the step's group out of the T window.
    Closed(QuestStep),
    GivenUp(QuestStep),
    /// All that the T window lists.
    Running(Vec<QuestStep>),
}

impl SideQuestNews {
    /// MuMain writes past the end of its list if it gets more offers than this.
    pub const MOST_OFFERS: usize = 20;
    /// How many running quests fit into one packet.
    pub const MOST_RUNNING: usize = 62;

    pub(crate) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        match self {
            Self::Dialogue { npc, contribution } => {
                Writer::new(out, C3, &[0xF9, 0x01]).le16(npc.0).pad(8).le32(*contribution);
            }
            Self::Offers(npc, steps) => {
                let steps = &steps[..steps.len().min(Self::MOST_OFFERS)];
                let mut packet = Writer::new(out, C1, &[CODE, 0x0A]);
                packet.le16(npc.0).le16(steps.len() as u16);
                for step in steps {
                    step.write(&mut packet);
                }
            }
            Self::Step(step) => {
                let mut packet = Writer::new(out, C1, &[CODE, 0x0B]);
                step.write(&mut packet);
                packet.pad(11);
            }
            Self::Quest(sheet) => sheet.encode(0x0C, dialect, out),
            Self::Progress(sheet) => sheet.encode(0x1B, dialect, out),
            Self::Closed(step) => {
                let mut packet = Writer::new(out, C1, &[CODE, 0x0D]);
                step.write(&mut packet);
                packet.u8(1);
            }
            Self::GivenUp(step) => step.write(&mut Writer::new(out, C1, &[CODE, 0x0F])),
            Self::Running(steps) => {
                let steps = &steps[..steps.len().min(Self::MOST_RUNNING)];
                let mut packet = Writer::new(out, C1, &[CODE, 0x1A, steps.len() as u8]);
                for step in steps {
                    step.write(&mut packet);
                }
            }
        }
    }
}
