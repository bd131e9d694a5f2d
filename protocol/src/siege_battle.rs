//! The packets of Castle Siege's battle. Both dialects have the same.

use std::time::Duration;

use bytes::BytesMut;

use crate::guild::name_field;
use crate::wire::{C1, C2, Reader, Writer};
use crate::{ClientMessage, Name, ObjectId, PacketCode, Tile};

/// Clients show the switch with this id in their first line, and any other in their second.
const FIRST_SWITCH: u16 = 322;
/// The time that a client's bar for the crown is built for.
const CROWN_BAR: Duration = Duration::from_secs(60);

/// A commander's mark on the minimap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SiegeOrder {
    group: u8,
    at: Tile,
    command: u8,
}

impl SiegeOrder {
    /// Returns `None` unless the group is 0 to 6 and the command is 0 (attack), 1 (defend) or 2 (wait). Clients use the
    /// group as an index without checking it.
    pub fn new(group: u8, at: Tile, command: u8) -> Option<SiegeOrder> {
        (group < 7 && command < 3).then_some(SiegeOrder { group, at, command })
    }

    fn bytes(self) -> [u8; 6] {
        [0xB2, 0x1D, self.group, self.at.x, self.at.y, self.command]
    }
}

/// What a client asks for at the gates, the catapults and the minimap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BattleRequest {
    MoveGate {
        gate: ObjectId,
        open: bool,
    },
    Order(SiegeOrder),
    /// The zones are numbered from 1.
    Fire {
        catapult: ObjectId,
        zone: u8,
    },
}

impl BattleRequest {
    pub const CODES: [PacketCode; 3] = [
        PacketCode { code: 0xB2, subcode: Some(0x12) },
        PacketCode { code: 0xB2, subcode: Some(0x1D) },
        PacketCode { code: 0xB7, subcode: Some(0x01) },
    ];

    /// Returns `None` for a packet that is too short, or is no such request.
    pub fn read(packet: &[u8]) -> Option<BattleRequest> {
        let p = Reader(packet);
        let code = p.code().ok()?;
        match (code.code, code.subcode?) {
            (0xB2, 0x12) => Some(Self::MoveGate { gate: p.id(5).ok()?, open: p.u8(4).ok()? != 0 }),
            (0xB2, 0x1D) => SiegeOrder::new(p.u8(4).ok()?, p.tile(5).ok()?, p.u8(7).ok()?).map(Self::Order),
            (0xB7, 0x01) => Some(Self::Fire { catapult: p.id(4).ok()?, zone: p.u8(6).ok()? }),
            _ => None,
        }
    }
}

impl From<BattleRequest> for ClientMessage {
    fn from(request: BattleRequest) -> ClientMessage {
        let mut out = BytesMut::new();
        match request {
            BattleRequest::MoveGate { gate, open } => {
                Writer::new(&mut out, C1, &[0xB2, 0x12, open.into()]).id(gate);
            }
            BattleRequest::Order(order) => {
                Writer::new(&mut out, C1, &order.bytes());
            }
            BattleRequest::Fire { catapult, zone } => {
                Writer::new(&mut out, C1, &[0xB7, 0x01]).id(catapult).u8(zone);
            }
        }
        ClientMessage::Other {
            code: PacketCode { code: out[2], subcode: Some(out[3]) },
            packet: out.to_vec(),
        }
    }
}

/// Who stands on one of the crown's switches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SwitchHolder {
    pub side: u8,
    pub guild: Name,
    pub name: Name,
}

/// What has become of a player's hold on the crown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CrownHold {
    Begun = 0,
    Done = 1,
    Broken = 2,
    HeldByAnother = 3,
    OpenToAnotherSide = 4,
}

/// Whose catapult it is. Each has its own window and its own stones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Catapult {
    Attackers = 1,
    Defenders = 2,
}

/// What a client is told of the battle.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SiegeBattle {
    /// Whether the battle is on. On the castle's map the client loads its terrain anew, and forgets all barriers.
    Running(bool),
    /// The player's own side: 0 none, 1 the defenders, 2 to 4 the attackers. Give none to a player without a guild,
    /// whose client would read from an empty list of skills.
    Side(u8),
    /// The client shows hours and minutes, and counts down by itself.
    TimeLeft(Duration),
    /// Opens a lever's window. The client must see the gate.
    Lever(ObjectId),
    /// The answer to that window.
    LeverMoved {
        gate: ObjectId,
        is_open: bool,
    },
    /// Only for those who see the gate.
    GateMoved {
        gate: ObjectId,
        is_open: bool,
    },
    /// Who holds switch 0 or 1. The first of these after a player has entered the throne room loses its names.
    Switch {
        number: u8,
        holder: Option<SwitchHolder>,
    },
    /// Tells a player that it holds a switch now.
    SwitchHeld(u8),
    /// Tells a player that it has let go. The client crashes unless it is in the throne room and has had a `Switch` there.
    SwitchReleased(u8),
    /// Tells a player that another holds the switch. The client must see both.
    SwitchTaken {
        switch: ObjectId,
        holder: ObjectId,
    },
    /// Whether the crown has its shield. Only for those who see the crown.
    CrownShield(bool),
    /// Closes all of the client's message boxes, and shows one. `left` is the time that the side still needs.
    Crown {
        hold: CrownHold,
        left: Duration,
    },
    /// Names the guild whose master has taken hold of the crown.
    Sealing(Name),
    /// Names the guild that has captured the castle. The client guesses everyone's new mark, so send the marks after it.
    Captured(Name),
    Order(SiegeOrder),
    /// For a commander's minimap. It clears the structures too.
    Allies(Vec<Tile>),
    /// For a commander's minimap.
    Structures {
        gates: Vec<Tile>,
        statues: Vec<Tile>,
    },
    CatapultWindow {
        catapult: ObjectId,
        kind: Catapult,
    },
    /// Only for those who see the catapult. It asks for no report of the impact.
    CatapultFired {
        catapult: ObjectId,
        kind: Catapult,
        at: Tile,
    },
    /// Shows a stone that comes down, to those who are near its target.
    StoneFalls {
        kind: Catapult,
        at: Tile,
    },
    KillPoints(u8),
    /// How far a Life Stone is built. Only for those who see it.
    Building {
        stone: ObjectId,
        step: u8,
    },
}

impl SiegeBattle {
    /// A Life Stone is finished at this step, which hides its bar.
    pub const BUILDING_STEPS: u8 = 5;

    pub(crate) fn encode(&self, out: &mut BytesMut) {
        let header = if matches!(self, Self::Allies(_) | Self::Structures { .. }) { C2 } else { C1 };
        let mut packet = Writer::new(out, header, &[]);
        let switch_id = |number: u8| FIRST_SWITCH + u16::from(number);
        match self {
            Self::Running(is_on) => packet.push(&[0xB2, 0x17, (*is_on).into()]),
            Self::Side(side) => packet.push(&[0xB2, 0x19, *side]),
            Self::TimeLeft(left) => {
                let minutes = left.as_secs().div_ceil(60);
                packet.push(&[0xB2, 0x1E, (minutes / 60).min(255) as u8, (minutes % 60) as u8])
            }
            Self::Lever(gate) => packet.push(&[0xB2, 0x11, 1]).id(*gate),
            Self::LeverMoved { gate, is_open } => packet.push(&[0xB2, 0x12, 1, (*is_open).into()]).id(*gate),
            Self::GateMoved { gate, is_open } => packet.push(&[0xB2, 0x13, (*is_open).into()]).id(*gate),
            Self::Switch { number, holder } => {
                packet.push(&[0xB2, 0x20]).be16(switch_id(*number));
                if let Some(holder) = holder {
                    packet.push(&[1, holder.side]).push(name_field(&holder.guild)).name(holder.name);
                }
                packet.pad(27)
            }
            Self::SwitchHeld(number) => packet.push(&[0xB2, 0x14]).be16(switch_id(*number)).pad(8).u8(1),
            Self::SwitchReleased(number) => packet.push(&[0xB2, 0x14]).be16(switch_id(*number)).pad(9),
            Self::SwitchTaken { switch, holder } => packet.push(&[0xB2, 0x14]).id(*switch).id(*holder).u8(2),
            Self::CrownShield(is_up) => packet.push(&[0xB2, 0x16, (*is_up).into()]),
            Self::Crown { hold, left } => {
                let held = CROWN_BAR.saturating_sub(*left).as_millis() as u32;
                packet.push(&[0xB2, 0x15, *hold as u8]).pad(8).le32(held)
            }
            Self::Sealing(guild) => packet.push(&[0xB2, 0x18, 0]).push(name_field(guild)),
            Self::Captured(guild) => packet.push(&[0xB2, 0x18, 1]).push(name_field(guild)),
            Self::Order(order) => packet.push(&order.bytes()),
            Self::Allies(tiles) => {
                packet.u8(0xB6).le32(tiles.len() as u32);
                tiles.iter().fold(&mut packet, |packet, tile| packet.tile(*tile))
            }
            Self::Structures { gates, statues } => {
                let all = gates.iter().map(|at| (0, *at)).chain(statues.iter().map(|at| (1, *at)));
                let count = (gates.len() + statues.len()).min(u8::MAX.into());
                packet.push(&[0xBB, count as u8]);
                all.take(count).fold(&mut packet, |packet, (kind, at)| packet.u8(kind).tile(at))
            }
            Self::CatapultWindow { catapult, kind } => {
                packet.push(&[0xB7, 0x00, 1, *kind as u8]).id(*catapult)
            }
            Self::CatapultFired { catapult, kind, at } => {
                packet.push(&[0xB7, 0x01, 2]).id(*catapult).u8(*kind as u8).tile(*at)
            }
            Self::StoneFalls { kind, at } => packet.push(&[0xB7, 0x02, *kind as u8]).tile(*at),
            Self::KillPoints(points) => packet.push(&[0xB8, 0x01, *points]),
            Self::Building { stone, step } => packet.push(&[0xB9, 0x01]).id(*stone).u8(*step),
        };
    }
}
