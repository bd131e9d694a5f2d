//! The packets of the castle outside its battle: the windows of the Guardsman, the Senior and the Guard, and taxes.
//!
//! Clients align each number of four bytes, so several replies have padding after their result.

use bytes::BytesMut;

use crate::wire::{C1, C2, Malformed, Reader, Writer};
use crate::{ClientMessage, Emblem, GuildId, MonsterKind, Name, PacketCode, Tile, Zen};

/// What a tax is added to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tax {
    /// The fees of mixes.
    Mix = 1,
    /// The prices of merchants.
    Shop = 2,
}

/// A figure that the castle's lord sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Levy {
    MixTax = 1,
    ShopTax = 2,
    TrialsFee = 3,
}

/// What can be improved in a gate or a statue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Upgrade {
    #[default]
    Defense = 1,
    Regeneration = 2,
    Life = 3,
}

/// A gate or a statue, as clients name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StructureId {
    pub kind: u32,
    /// From 1. Clients use it as an index without a check.
    pub number: u32,
}

impl StructureId {
    pub const GATE: MonsterKind = MonsterKind(277);
    pub const STATUE: MonsterKind = MonsterKind(283);
}

/// What a client asks of the castle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CastleRequest {
    Status,
    Register,
    Withdraw,
    Standing,
    /// The packet names a slot too, which MuMain gets wrong in a bag's extension.
    HandInSign,
    ListContenders,
    ListSides,
    ListGates,
    ListStatues,
    Buy(StructureId),
    Repair(StructureId),
    /// The number is the new level, or for [`Upgrade::Life`] the new life.
    Upgrade(StructureId, Upgrade, u32),
    Finances,
    SetLevy(Levy, u32),
    TakeZen(Zen),
    OpenTrials(bool),
    /// With the fee that the client has shown.
    EnterTrials(Zen),
    Emblem,
}

impl CastleRequest {
    /// Returns the codes of all these requests.
    pub fn codes() -> impl Iterator<Item = PacketCode> {
        let subcodes = (0x00..=0x09).chain([0x10, 0x1F]).map(|subcode| (0xB2, Some(subcode)));
        let others = [(0xB3, None), (0xB4, None), (0xB5, None), (0xB9, Some(0x02)), (0xB9, Some(0x05))];
        subcodes.chain(others).map(|(code, subcode)| PacketCode { code, subcode })
    }

    /// Reads a plain packet. Fails if it is none of these, or too short.
    pub fn decode(packet: &[u8]) -> Result<CastleRequest, Malformed> {
        let fields = Reader(packet);
        let code = fields.code()?;
        let structure = || Ok::<_, Malformed>(StructureId { kind: fields.le32(4)?, number: fields.le32(8)? });
        Ok(match (code.code, code.subcode) {
            (0xB2, Some(0x00)) => Self::Status,
            (0xB2, Some(0x01)) => Self::Register,
            (0xB2, Some(0x02)) => Self::Withdraw,
            (0xB2, Some(0x03)) => Self::Standing,
            (0xB2, Some(0x04)) => Self::HandInSign,
            (0xB2, Some(0x05)) => Self::Buy(structure()?),
            (0xB2, Some(0x06)) => Self::Repair(structure()?),
            (0xB2, Some(0x07)) => {
                let upgrades = [Upgrade::Defense, Upgrade::Regeneration, Upgrade::Life];
                Self::Upgrade(structure()?, fields.one_of(12, &upgrades, |it| it as u8)?, fields.le32(16)?)
            }
            (0xB2, Some(0x08)) => Self::Finances,
            (0xB2, Some(0x09)) => {
                let levy =
                    fields.one_of(4, &[Levy::MixTax, Levy::ShopTax, Levy::TrialsFee], |it| it as u8)?;
                Self::SetLevy(levy, u32::from_be_bytes(fields.array(5)?))
            }
            (0xB2, Some(0x10)) => Self::TakeZen(Zen(u32::from_be_bytes(fields.array(4)?))),
            (0xB2, Some(0x1F)) => Self::OpenTrials(fields.u8(4)? != 0),
            (0xB3, Some(0x01)) => Self::ListGates,
            (0xB3, Some(0x02)) => Self::ListStatues,
            (0xB4, _) => Self::ListContenders,
            (0xB5, _) => Self::ListSides,
            (0xB9, Some(0x02)) => Self::Emblem,
            (0xB9, Some(0x05)) => Self::EnterTrials(Zen(fields.le32(4)?)),
            _ => return Err(fields.malformed()),
        })
    }

    fn encode(self, out: &mut BytesMut) {
        let start: &[u8] = match self {
            Self::Status => &[0xB2, 0x00],
            Self::Register => &[0xB2, 0x01],
            Self::Withdraw => &[0xB2, 0x02, 1],
            Self::Standing => &[0xB2, 0x03],
            Self::HandInSign => &[0xB2, 0x04, 0],
            Self::Buy(_) => &[0xB2, 0x05],
            Self::Repair(_) => &[0xB2, 0x06],
            Self::Upgrade(..) => &[0xB2, 0x07],
            Self::Finances => &[0xB2, 0x08],
            Self::SetLevy(..) => &[0xB2, 0x09],
            Self::TakeZen(_) => &[0xB2, 0x10],
            Self::OpenTrials(_) => &[0xB2, 0x1F],
            Self::ListGates => &[0xB3, 0x01],
            Self::ListStatues => &[0xB3, 0x02],
            Self::ListContenders => &[0xB4],
            Self::ListSides => &[0xB5],
            Self::Emblem => &[0xB9, 0x02],
            Self::EnterTrials(_) => &[0xB9, 0x05],
        };
        let mut packet = Writer::new(out, C1, start);
        match self {
            Self::Buy(id) | Self::Repair(id) => _ = packet.le32(id.kind).le32(id.number),
            Self::Upgrade(id, upgrade, value) => {
                packet.le32(id.kind).le32(id.number).le32(upgrade as u32).le32(value);
            }
            Self::SetLevy(levy, value) => _ = packet.u8(levy as u8).push(&value.to_be_bytes()),
            Self::TakeZen(zen) => _ = packet.push(&zen.0.to_be_bytes()),
            Self::OpenTrials(is_open) => _ = packet.u8(is_open.into()),
            Self::EnterTrials(fee) => _ = packet.le32(fee.0),
            _ => {}
        }
    }
}

impl From<CastleRequest> for ClientMessage {
    fn from(request: CastleRequest) -> ClientMessage {
        let mut packet = BytesMut::new();
        request.encode(&mut packet);
        let code = PacketCode { code: packet[2], subcode: packet.get(3).copied() };
        ClientMessage::Other { code, packet: packet.to_vec() }
    }
}

/// A local date and time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct WallTime {
    pub year: u16,
    pub month: u8,
    pub day: u8,
    pub hour: u8,
    pub minute: u8,
}

/// What the first page of the Guardsman's window shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CastleStatus {
    /// The phase of the week, from 0 to 9.
    pub phase: u8,
    pub began: WallTime,
    pub ends: WallTime,
    pub battle: WallTime,
    /// The guild and its master.
    pub owner: Option<(Name, Name)>,
    pub seconds_left: u32,
}

/// What became of a registration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Registered {
    Failed = 0,
    Done = 1,
    Already = 2,
    Defender = 3,
    LevelTooLow = 5,
    NoGuild = 6,
    OutOfTime = 7,
    TooFewMembers = 8,
}

/// What became of withdrawing a registration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Withdrawn {
    Failed = 0,
    Done = 1,
    NotRegistered = 2,
    OutOfTime = 3,
}

/// Why a Sign of Lord was not taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignRefusal {
    Failed = 0,
    NotRegistered = 2,
    NoSign = 3,
}

/// Why the Senior or the Guard refuses. Only purchases can lack Zen, and only upgrades jewels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CastleRefusal {
    Failed = 0,
    NotAllowed = 2,
    TooLittleZen = 3,
    TooFewJewels = 4,
}

/// A guild that has registered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContenderRow {
    pub guild: Name,
    pub signs: u32,
    pub has_withdrawn: bool,
    /// The order of its registration, from 1.
    pub place: u8,
}

/// A guild that will fight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SideRow {
    pub side: u8,
    pub is_leader: bool,
    pub guild: Name,
    pub score: u32,
}

/// A gate or a statue in the Senior's window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StructureRow {
    pub id: StructureId,
    pub defense_level: u8,
    pub regeneration_level: u8,
    pub max_life: u32,
    pub life: u32,
    pub at: Tile,
}

/// The taxes, as percentages, and what they have brought.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Finances {
    pub mix_tax: u8,
    pub shop_tax: u8,
    pub treasury: u64,
}

/// Who stands before the Guard of the Land of Trials. Each gets another window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrialsVisitor {
    Outsider = 1,
    Ally = 2,
    Lord = 3,
}

/// What a client is told about the castle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CastleNews {
    /// Opens the Guardsman's window.
    Status(CastleStatus),
    Registered(Registered, Name),
    Withdrawn(Withdrawn, Name),
    /// The registration of the player's guild, if it has one.
    Standing(Option<ContenderRow>),
    /// The guild, and how many signs it has now.
    SignTaken(Result<(Name, u32), SignRefusal>),
    Contenders(Vec<ContenderRow>),
    /// `None` until the sides are drawn.
    Sides(Option<Vec<SideRow>>),
    Structures(Result<Vec<StructureRow>, CastleRefusal>),
    Bought(Result<StructureId, CastleRefusal>),
    /// With the structure's life, which is full.
    Repaired(Result<(StructureId, u32), CastleRefusal>),
    /// With the new level, or for [`Upgrade::Life`] the new life.
    Upgraded(Result<(StructureId, Upgrade, u32), CastleRefusal>),
    Finances(Result<Finances, CastleRefusal>),
    LevySet(Result<(Levy, u32), CastleRefusal>),
    /// With what is left in the treasury.
    ZenTaken(Result<u64, CastleRefusal>),
    /// Opens the Guard's window.
    TrialsGuard {
        visitor: TrialsVisitor,
        is_open: bool,
        fee: Zen,
        max_fee: Zen,
        fee_step: Zen,
    },
    TrialsOpened(Result<bool, CastleRefusal>),
    TrialsEntered(bool),
    /// The picture on the castle's flags.
    Emblem(Emblem),
}

fn guild_field(name: &Name) -> &[u8] {
    &name.field()[..GuildId::LONGEST_NAME]
}

/// Writes a reply of the Senior or the Guard that has `length` bytes, whether or not it is a refusal.
fn reply<T>(
    out: &mut BytesMut,
    (subcode, length): (u8, usize),
    result: &Result<T, CastleRefusal>,
    write: impl FnOnce(&mut Writer, &T),
) {
    let code = result.as_ref().map_or_else(|refusal| *refusal as u8, |_| 1);
    let mut packet = Writer::new(out, C1, &[0xB2, subcode, code]);
    if let Ok(value) = result {
        write(&mut packet, value);
    }
    packet.pad(length);
}

fn list<T>(out: &mut BytesMut, (code, result): (u8, u8), rows: &[T], write: impl Fn(&mut Writer, &T)) {
    let mut packet = Writer::new(out, C2, &[code, result]);
    packet.pad(8).le32(rows.len() as u32);
    for row in rows {
        write(&mut packet, row);
    }
}

impl CastleStatus {
    fn encode(&self, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[0xB2, 0x00, 1, self.phase]);
        for time in [self.began, self.ends, self.battle] {
            packet.be16(time.year).push(&[time.month, time.day, time.hour, time.minute]);
        }
        match &self.owner {
            Some((guild, master)) => packet.push(guild_field(guild)).name(*master),
            // MuMain locks its button to register if the owner's name equals that of the player's alliance, and both
            // would be empty for a guild without allies.
            None => packet.u8(b'-').pad(42),
        };
        packet.push(&self.seconds_left.to_be_bytes());
    }
}

impl ContenderRow {
    fn write(&self, packet: &mut Writer) {
        packet.push(guild_field(&self.guild)).push(&self.signs.to_be_bytes());
        packet.u8(self.has_withdrawn.into()).u8(self.place);
    }
}

impl CastleNews {
    pub(crate) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Status(status) => status.encode(out),
            Self::Registered(result, guild) => {
                Writer::new(out, C1, &[0xB2, 0x01, *result as u8]).push(guild_field(guild));
            }
            Self::Withdrawn(result, guild) => {
                Writer::new(out, C1, &[0xB2, 0x02, *result as u8, 1]).push(guild_field(guild));
            }
            Self::Standing(Some(row)) => row.write(&mut Writer::new(out, C1, &[0xB2, 0x03, 1])),
            Self::Standing(None) => _ = Writer::new(out, C1, &[0xB2, 0x03, 0]).pad(19),
            Self::SignTaken(Ok((guild, signs))) => {
                Writer::new(out, C1, &[0xB2, 0x04, 1]).push(guild_field(guild)).push(&signs.to_be_bytes());
            }
            Self::SignTaken(Err(refusal)) => _ = Writer::new(out, C1, &[0xB2, 0x04, *refusal as u8]).pad(17),
            Self::Contenders(rows) => list(out, (0xB4, 1), rows, |packet, row| row.write(packet)),
            Self::Sides(rows) => {
                let result = if rows.is_some() { 1 } else { 2 };
                list(out, (0xB5, result), rows.as_deref().unwrap_or_default(), |packet, row| {
                    packet.u8(row.side).u8(row.is_leader.into()).push(guild_field(&row.guild));
                    packet.push(&[0, 0]).le32(row.score);
                });
            }
            Self::Structures(rows) => {
                let result = rows.as_ref().map_or_else(|refusal| *refusal as u8, |_| 1);
                list(out, (0xB3, result), rows.as_deref().unwrap_or_default(), |packet, row| {
                    packet.le32(row.id.kind).le32(row.id.number);
                    packet.le32(row.defense_level.into()).le32(row.regeneration_level.into());
                    packet.le32(row.max_life).le32(row.life).tile(row.at).push(&[u8::from(row.life > 0), 0]);
                });
            }
            Self::Bought(result) => reply(out, (0x05, 16), result, |packet, id| {
                packet.pad(8).le32(id.kind).le32(id.number);
            }),
            Self::Repaired(result) => reply(out, (0x06, 24), result, |packet, (id, life)| {
                packet.pad(8).le32(id.kind).le32(id.number).le32(*life).le32(*life);
            }),
            Self::Upgraded(result) => reply(out, (0x07, 24), result, |packet, (id, upgrade, value)| {
                packet.pad(8).le32(id.kind).le32(id.number).le32(*upgrade as u32).le32(*value);
            }),
            Self::Finances(result) => reply(out, (0x08, 15), result, |packet, finances| {
                packet.u8(finances.mix_tax).u8(finances.shop_tax).push(&finances.treasury.to_be_bytes());
            }),
            Self::LevySet(result) => reply(out, (0x09, 10), result, |packet, (levy, value)| {
                packet.u8(*levy as u8).push(&value.to_be_bytes());
            }),
            Self::ZenTaken(result) => reply(out, (0x10, 13), result, |packet, left| {
                packet.push(&left.to_be_bytes());
            }),
            Self::TrialsOpened(result) => reply(out, (0x1F, 6), result, |packet, is_open| {
                packet.u8(u8::from(*is_open));
            }),
            Self::TrialsGuard { visitor, is_open, fee, max_fee, fee_step } => {
                let mut packet = Writer::new(out, C1, &[0xB9, 0x03, *visitor as u8, u8::from(*is_open)]);
                packet.pad(8).le32(fee.0).le32(max_fee.0).le32(fee_step.0);
            }
            Self::TrialsEntered(has_entered) => {
                _ = Writer::new(out, C1, &[0xB9, 0x05, u8::from(*has_entered)])
            }
            Self::Emblem(emblem) => _ = Writer::new(out, C1, &[0xB9, 0x02]).push(&emblem.0),
        }
    }
}
