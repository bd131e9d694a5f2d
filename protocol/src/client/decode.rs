use super::messenger::MessengerRequest;
use super::{ClientMessage, GuildAction, Login, Logout};
use crate::wire::{C1, C3, Malformed, Reader, xor3};
use crate::{
    Aim, Attribute, Casting, ChatLine, ClassId, Dialect, Direction, GateId, GroundId, Name, ObjectId,
    PacketFormat, Password, Pin, QuestId, RavenOrder, SkillId, Slot, Storage, StoreTitle, Zen,
};

impl ClientMessage {
    /// Reads a plain packet. The code alone decides, since the clients differ on what they encrypt.
    pub fn decode(format: impl Into<PacketFormat>, packet: &[u8]) -> Result<ClientMessage, Malformed> {
        let PacketFormat { dialect, code_page } = format.into();
        let p = Reader(packet);
        let code = p.code()?;
        let other = || Self::Other { code, packet: packet.to_vec() };
        if let Some(request) = MessengerRequest::decode(p, code_page)? {
            return Ok(Self::Messenger(request));
        }
        if let Some(request) = crate::HelperRequest::decode(p)? {
            return Ok(Self::Helper(request));
        }
        if !matches!(packet[0], C1 | C3) {
            return Ok(other());
        }
        let slot = |at| p.u8(at).map(Slot);
        let facing = |at| p.u8(at).map(Direction::new);
        Ok(match (code.code, code.subcode) {
            (0x00, _) => Self::Chat(ChatLine::from_field(p.rest(13)?, code_page)),
            (0x02, _) => Self::Whisper { to: p.name(3)?, line: ChatLine::from_field(p.rest(13)?, code_page) },
            (0x0E, _) => Self::Ping,
            (0x11, _) => Self::Hit { target: p.id(3)?, animation: p.u8(5)?, facing: facing(6)? },
            (0x18, _) => Self::Animate { facing: facing(3)?, animation: p.u8(4)? },
            (0x15, _) => Self::Lunge(p.tile(3)?),
            (0x19, _) => {
                Self::Cast { skill: SkillId(p.be16(3)?), target: p.id(5)?, casting: Casting::Targeted }
            }
            (0x4A, _) => Self::Cast { skill: SkillId(p.be16(3)?), target: p.id(6)?, casting: Casting::Rage },
            (0x4B, _) => Self::AskVictims { skill: SkillId(p.be16(3)?), target: p.id(5)? },
            (0x1B, _) => Self::CancelBuff(SkillId(p.be16(3)?)),
            (0xB0, _) => Self::TeleportAlly { ally: ObjectId::unflagged(p.le16(3)?), to: p.tile(5)? },
            (0xA7, _) => Self::OrderRaven {
                order: p.one_of(4, &RavenOrder::ALL, |order| order as u8)?,
                target: p.id(5)?,
            },
            (0xA9, _) => Self::AskAboutPet(p.array(3)?),
            (0x1E, _) => Self::Cast {
                skill: SkillId(p.be16(3)?),
                target: p.id(10)?,
                casting: Casting::Area(Aim { at: p.tile(5)?, angle: p.u8(7)? }),
            },
            (0x1C, _) if p.le16(4)? == 0 => Self::Teleport(p.tile(6)?),
            (0x1C, _) => Self::EnterGate(GateId(p.le16(4)?)),
            (0x22, _) => Self::PickUp(GroundId(p.be16(3)?)),
            (0x23, _) => Self::Drop { at: p.tile(3)?, slot: slot(5)? },
            (0x24, _) => {
                // The classic request describes the item in between, which the server knows better.
                let to = if dialect == Dialect::Classic { 17 } else { 5 };
                Self::MoveItem {
                    from: (Storage(p.u8(3)?).at(slot(4)?), slot(4)?),
                    to: (Storage(p.u8(to)?).at(slot(to + 1)?), slot(to + 1)?),
                }
            }
            (0x26, _) => Self::UseItem { slot: slot(3)?, target: slot(4)?, removes: p.u8(5) == Ok(1) },
            (0x30, _) => Self::Talk(p.id(3)?),
            (0x31, _) => Self::CloseWindow,
            (0x32, _) => Self::Buy(slot(3)?),
            (0x33, _) => Self::Sell(slot(3)?),
            (0x34, _) if slot(3)?.0 != 0xFF && p.u8(4).is_ok_and(|own| own == 1) => {
                Self::RepairWithoutSmith(slot(3)?)
            }
            (0x34, _) => Self::Repair(Some(slot(3)?).filter(|slot| slot.0 != 0xFF)),
            (0x36, _) => Self::ProposeTrade(p.id(3)?),
            (0x37, _) => Self::AnswerTrade { accepted: p.u8(3)? != 0 },
            (0x3A, _) => Self::OfferZen(Zen(p.le32(4)?)),
            (0x3C, _) => Self::AgreeToTrade(p.u8(3)? == 1),
            (0x3D, _) => Self::CancelTrade,
            (0x3F, Some(0x01)) => Self::SetPrice { slot: slot(4)?, price: Zen(p.le32(5)?) },
            (0x3F, Some(0x02)) => Self::OpenStore(StoreTitle::from_field(p.rest(4)?, code_page).into()),
            (0x3F, Some(0x03)) => Self::CloseStore,
            (0x3F, Some(0x05)) => Self::BrowseStore { keeper: p.id(4)?, name: p.name(6)? },
            (0x3F, Some(0x06)) => Self::BuyFromStore { keeper: p.id(4)?, name: p.name(6)?, slot: slot(16)? },
            (0x3F, Some(0x07)) => Self::LeaveStore { keeper: p.id(4)?, name: p.name(6)? },
            (0x81, Some(0)) => Self::Deposit(Zen(p.le32(4)?)),
            (0x81, Some(1)) => Self::Withdraw(Zen(p.le32(4)?)),
            (0x82, _) => Self::CloseVault,
            (0x83, Some(0)) => Self::UnlockVault(Pin(p.le16(4)?)),
            (0x83, Some(1)) => Self::SetVaultPin {
                pin: Pin(p.le16(4)?),
                password: Password::from_field(&p.array::<{ Password::MAX }>(6)?),
            },
            (0x83, Some(2)) => Self::RemoveVaultPin(Password::from_field(&p.array::<{ Password::MAX }>(6)?)),
            (0xBF, Some(0x17)) => Self::WarpToMarket,
            (0x40, _) => Self::InviteToParty(p.id(3)?),
            (0x41, _) => Self::AnswerInvitation { accepted: p.u8(3)? != 0, inviter: p.id(4)? },
            (0x42, _) => Self::ListParty,
            (0x43, _) => Self::RemoveFromParty { index: p.u8(3)? },
            (0x50..=0x55 | 0x57 | 0x66 | 0xE1 | 0xE5 | 0xE6 | 0xE9, _) | (0xEB, Some(0x01)) => {
                GuildAction::decode(p)?.map_or_else(other, Self::Guild)
            }
            (0x86, subcode) => Self::Mix { recipe: subcode.unwrap_or(0), socket: p.u8(4).unwrap_or(0) },
            (0x87, _) => Self::CloseChaosMachine,
            (0xBC, Some(0)) => Self::PackJewels { jewel: p.u8(4)?, size: p.u8(5)? },
            (0xBC, Some(1)) => Self::UnpackJewels(slot(6)?),
            (0xA0, _) => Self::ListQuests,
            (0xF5, Some(0x00)) => Self::ListCommands,
            (0xA2, _) => Self::AdvanceQuest(QuestId(p.u8(3)?)),
            (0xD0, Some(0x07 | 0x08)) => Self::PassQuestDoor,
            (0xF8, Some(subcode)) => {
                crate::GensRequest::with_subcode(subcode, dialect).map_or_else(other, Self::Gens)
            }
            (0xF6, _) => crate::SideQuestRequest::decode(p)?.map_or_else(other, Self::SideQuest),
            (0x8E, Some(0x02)) => Self::Warp { index: p.le16(8)? },
            (0xD4, _) => walk(p)?,
            (0xF1, Some(0x01)) => Self::Login(Login {
                account: Name::from_field(&xor3(p.array::<{ Name::MAX }>(4)?)),
                password: Password::from_field(&xor3(p.array::<{ Password::MAX }>(14)?)),
                version: p.array(38)?,
            }),
            (0xF1, Some(0x02)) => Self::Logout(p.one_of(4, &Logout::ALL, |logout| logout as u8)?),
            (0xF1, Some(0x03)) => Self::Distrusted { kind: p.u8(4)? },
            (0xF3, Some(0x00)) => Self::ListCharacters,
            (0xF3, Some(0x01)) => Self::CreateCharacter { name: p.name(4)?, class: ClassId(p.u8(14)? >> 2) },
            (0xF3, Some(0x02)) => {
                Self::DeleteCharacter { name: p.name(4)?, code: Password::from_field(p.rest(14)?) }
            }
            (0xF3, Some(0x03)) => Self::SelectCharacter(p.name(4)?),
            (0xF3, Some(0x06)) => {
                Attribute::ALL.get(usize::from(p.u8(4)?)).copied().map_or_else(other, Self::AddPoint)
            }
            (0xF3, Some(0x52)) => Self::AddMasterPoint(SkillId(p.le16(4)?)),
            (0xF3, Some(0x10)) => Self::ListInventory,
            (0xF3, Some(0x12)) => Self::Ready,
            (0xF3, Some(0x30)) => Self::SaveKeys(p.rest(4)?.to_vec()),
            _ => other(),
        })
    }
}

fn walk(p: Reader) -> Result<ClientMessage, Malformed> {
    let from = p.tile(3)?;
    let facing_and_count = p.u8(5)?;
    let nibbles = p.rest(6)?.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let steps = nibbles.take(usize::from(facing_and_count & 15)).map(Direction::new).collect();
    Ok(ClientMessage::Walk { from, steps, facing: Direction::new(facing_and_count >> 4) })
}
