//! The client's side of the wire, for bots.

use super::character::Vitals;
use super::fortress::read_time;
use super::{
    CharacterSheet, DropView, FortressEntry, FortressOutcome, FortressPhase, GuildNews, LoginResult, Loot,
    MixResult, MonsterView, NoticeStyle, PartyMember, PersonalStore, ServerMessage, Trade, TradeButton,
    TradeResult,
};
use crate::text::until_zero;
use crate::wire::{Malformed, Reader};
use crate::{
    ClassId, Dialect, Direction, GroundId, GuildId, ItemKind, ItemView, Logout, MapId, MonsterKind,
    NpcWindow, ObjectId, PacketFormat, Rect, Slot, Storage, TerrainFlags, Zen,
};

impl ServerMessage {
    /// Reads the packets that a bot acts on. All others come back as [`ServerMessage::Other`].
    pub fn decode(format: impl Into<PacketFormat>, packet: &[u8]) -> Result<ServerMessage, Malformed> {
        let PacketFormat { dialect, code_page } = format.into();
        let p = Reader(packet);
        let code = p.code()?;
        let classic = dialect == Dialect::Classic;
        let slot = |at| p.u8(at).map(Slot);
        let item = |at| ItemView::read(dialect, p, at).map(|(item, _)| item);
        Ok(match (code.code, code.subcode) {
            (0x0D, Some(style)) => Self::Notice {
                style: if style == 0 { NoticeStyle::Golden } else { NoticeStyle::Blue },
                text: code_page.decode(until_zero(p.rest(13)?)).into_owned(),
            },
            (0x13, _) => Self::MonstersAppear(entries(p, 4, |at| monster(p, at))?),
            (0x14, _) => Self::Disappear(entries(p, 3, |at| Ok((p.id(at)?, at + 2)))?),
            (0x15, _) => Self::Placed { id: p.id(3)?, at: p.tile(5)?, facing: Direction::new(p.u8(7)?) },
            (0x17, _) => Self::Killed { victim: p.id(3)?, killer: p.id(7)? },
            (0x1C, _) if p.le16(4)? != 0 => {
                Self::MapChanged { map: MapId(p.u8(6)?), at: p.tile(7)?, facing: Direction::new(p.u8(9)?) }
            }
            (0x20, _) => Self::DropsAppear(entries(p, 4, |at| ground(dialect, p, at))?),
            (0x21, _) => Self::DropsDisappear(entries(p, 4, |at| Ok((GroundId(p.be16(at)?), at + 2)))?),
            (0x22, Some(0xFD)) => Self::PickedUpOntoStack,
            (0x22, Some(0xFE)) => Self::ZenTotal(Zen(u32::from_be_bytes(p.array(4)?))),
            (0x22, Some(0xFF)) => Self::PickUpRefused,
            (0x22, _) => Self::PickedUp { slot: slot(3)?, item: item(4)? },
            (0x23, _) => Self::Dropped { accepted: p.u8(3)? != 0, slot: slot(4)? },
            (0x24, Some(0xFF)) => Self::MoveRefused(item(5)?),
            (0x24, _) => {
                Self::ItemMoved { storage: Storage(p.u8(3)?).at(slot(4)?), slot: slot(4)?, item: item(5)? }
            }
            (0x28, _) => Self::SlotEmptied(slot(3)?),
            (0x2A, _) => Self::Durability { slot: slot(3)?, durability: p.u8(4)?, used: p.u8(5)? != 0 },
            (0x2F, _) => Self::DropsAppear(vec![DropView {
                id: GroundId(p.le16(4)?),
                at: p.tile(6)?,
                loot: Loot::Zen(Zen(p.le32(8)?)),
                fresh: p.u8(3)? != 0,
            }]),
            (0x30, _) => Self::Window {
                window: p.one_of(3, &NpcWindow::NAMES.map(|(window, _)| window), |window| window as u8)?,
                parameter: p.u8(4)?,
            },
            (0x36, _) => Self::Trade(Trade::Proposed(p.name(3)?)),
            (0x37, Some(0)) => Self::Trade(Trade::Declined),
            (0x37, Some(1)) => Self::Trade(Trade::Opened {
                partner: p.name(4)?,
                level: p.le16(14)?,
                guild: Some(GuildId(p.le32(16)?)).filter(|guild| guild.0 != 0),
            }),
            (0x37, _) => Self::Trade(Trade::Busy),
            (0x38, _) => Self::Trade(Trade::ItemRemoved(slot(3)?)),
            (0x39, _) => Self::Trade(Trade::ItemAdded(slot(3)?, item(4)?)),
            (0x3A, _) => Self::Trade(Trade::OwnZenSet),
            (0x3B, _) => Self::Trade(Trade::PartnersZen(Zen(p.le32(4)?))),
            (0x3C, _) => Self::Trade(Trade::Button(p.one_of(3, &TradeButton::ALL, |button| button as u8)?)),
            (0x3D, _) => Self::Trade(Trade::Ended(p.one_of(3, &TradeResult::ALL, |result| result as u8)?)),
            (0x3F, Some(subcode)) => PersonalStore::decode(PacketFormat { dialect, code_page }, subcode, p)?
                .map_or_else(|| Self::Other(packet.to_vec()), Self::PersonalStore),
            (0x40, _) => Self::Invited(p.id(3)?),
            (0x42, _) => Self::Party(entries(p, 4, |at| member(p, at))?),
            (0x43, _) => Self::NoParty,
            (0x50 | 0x51 | 0x54 | 0x56 | 0x65, _) => Self::Guild(GuildNews::decode(p)?),
            (0x46, _) => Self::TerrainChanged {
                area: Rect::new(p.tile(7)?, p.tile(9)?),
                flags: TerrainFlags::from_bits_truncate(p.u8(4)?),
                set: p.u8(5)? == 0,
            },
            (0x86, _) => {
                Self::Mixed { result: p.one_of(3, &MixResult::ALL, |result| result as u8)?, item: item(4)? }
            }
            (0xBF, Some(0x51)) => Self::Helper(crate::HelperNews::decode_status(p)?),
            (0xC5, _) => Self::Messenger(super::Messenger::decode_letter_result(p)?),
            (0xD4, _) => {
                let to = if classic { 5 } else { 7 };
                let facing = Direction::new(p.u8(to + 2)? >> 4);
                Self::Walked { id: p.id(3)?, from: p.tile(5)?, to: p.tile(to)?, facing }
            }
            (0xF1, Some(0x00)) => Self::Welcome(p.id(5)?),
            (0xF1, Some(0x01)) => Self::Login(p.one_of(4, &LoginResult::ALL, |result| result as u8)?),
            (0xF1, Some(0x02)) => Self::LoggedOut(p.one_of(4, &Logout::ALL, |logout| logout as u8)?),
            (0xF3, Some(0x01)) if p.u8(4)? == 1 => {
                Self::CharacterCreated { name: p.name(5)?, slot: p.u8(15)?, class: ClassId(p.u8(18)? >> 3) }
            }
            (0xF3, Some(0x03)) => Self::EnteredWorld(Box::new(CharacterSheet {
                at: p.tile(4)?,
                map: MapId(p.u8(6)?),
                experience: u64::from_be_bytes(p.array(8)?),
                zen: Zen(p.le32(if classic { 52 } else { 68 })?),
                ..CharacterSheet::default()
            })),
            (0xF3, Some(0x04)) => Self::Respawned {
                at: p.tile(4)?,
                map: MapId(p.u8(6)?),
                facing: Direction::new(p.u8(7)?),
                vitals: Vitals::default(),
                experience: if classic {
                    u64::from_be_bytes(p.array(16)?)
                } else {
                    u64::from_le_bytes(p.array(24)?)
                },
                zen: Zen(p.le32(if classic { 24 } else { 32 })?),
            },
            (0xF3, Some(0x10)) => Self::Inventory(entries(p, 5, |at| {
                let (item, end) = ItemView::read(dialect, p, at + 1)?;
                Ok(((slot(at)?, item), end))
            })?),
            (0xF3, Some(0x14)) => Self::SlotFilled { slot: slot(4)?, item: item(5)? },
            (0xF7, Some(0x02)) => Self::FortressEntry(FortressEntry::decode(p)?),
            (0xF7, Some(0x04)) => Self::FortressTimer {
                phase: p.one_of(4, &FortressPhase::ALL, |phase| phase as u8)?,
                left: read_time(p)?,
                monsters: p.u8(12)?,
            },
            (0xF7, Some(0x06)) => Self::FortressOutcome(FortressOutcome::decode(p)?),
            _ => Self::Other(packet.to_vec()),
        })
    }
}

/// A count at `count_at`, then that many entries. `entry` returns one and the offset of the next.
pub(super) fn entries<T>(
    p: Reader,
    count_at: usize,
    entry: impl Fn(usize) -> Result<(T, usize), Malformed>,
) -> Result<Vec<T>, Malformed> {
    let mut at = count_at + 1;
    (0..p.u8(count_at)?)
        .map(|_| {
            let (value, next) = entry(at)?;
            at = next;
            Ok(value)
        })
        .collect()
}

fn is_fresh(p: Reader, at: usize) -> Result<bool, Malformed> {
    Ok(p.be16(at)? & ObjectId::FLAG != 0)
}

fn monster(p: Reader, at: usize) -> Result<(MonsterView, usize), Malformed> {
    let monster = MonsterView {
        id: p.id(at)?,
        kind: MonsterKind(p.be16(at + 2)?),
        at: p.tile(at + 4)?,
        heading: p.tile(at + 6)?,
        facing: Direction::new(p.u8(at + 8)? >> 4),
        fresh: is_fresh(p, at)?,
        effect: if p.u8(at + 9)? == 0 { None } else { Some(crate::BuffId(p.u8(at + 10)?)) },
    };
    Ok((monster, at + 10 + usize::from(p.u8(at + 9)?)))
}

fn ground(dialect: Dialect, p: Reader, at: usize) -> Result<(DropView, usize), Malformed> {
    let (item, end) = ItemView::read(dialect, p, at + 4)?;
    let loot = match item.kind {
        ItemKind::ZEN => Loot::Zen(Zen(u32::from(p.be16(at + 5)?) << 8 | u32::from(p.u8(at + 8)?))),
        _ => Loot::Item(item),
    };
    Ok((DropView { id: GroundId(p.id(at)?.0), at: p.tile(at + 2)?, loot, fresh: is_fresh(p, at)? }, end))
}

fn member(p: Reader, at: usize) -> Result<(PartyMember, usize), Malformed> {
    let member = PartyMember {
        name: p.name(at)?,
        map: MapId(p.u8(at + 11)?),
        at: p.tile(at + 12)?,
        health: p.le32(at + 16)?,
        maximum_health: p.le32(at + 20)?,
    };
    Ok((member, at + 24))
}
