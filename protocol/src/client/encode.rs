use bytes::BytesMut;

use super::ClientMessage;
use crate::wire::{C1, C3, Writer, xor3};
use crate::{Casting, Dialect, Name, PacketFormat, Password};

const SERIAL: &[u8] = b"k1Pk2jcET48mxL3b";

fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

impl ClientMessage {
    /// Appends the plain packet as that client would send it, less what the server ignores.
    pub fn encode(&self, format: impl Into<PacketFormat>, out: &mut BytesMut) {
        let PacketFormat { dialect, code_page } = format.into();
        let classic = dialect == Dialect::Classic;
        let guarded = if classic { C3 } else { C1 };

        match self {
            Self::Login(login) => {
                Writer::new(out, C3, &[0xF1, 0x01])
                    .push(&xor3(padded::<{ Name::MAX }>(login.account.field())))
                    .push(&xor3(padded::<{ Password::MAX }>(login.password.as_bytes())))
                    .pad(38)
                    .push(&login.version)
                    .push(SERIAL)
                    .pad(if classic { 59 } else { 60 });
            }
            Self::Logout(logout) => _ = Writer::new(out, C3, &[0xF1, 0x02, *logout as u8]),
            Self::Ping => _ = Writer::new(out, C3, &[0x0E]).pad(12),
            Self::Distrusted { kind } => _ = Writer::new(out, C3, &[0xF1, 0x03, *kind, 0]),
            Self::ListCharacters => _ = Writer::new(out, C1, &[0xF3, 0x00, 0]),
            Self::CreateCharacter { name, class } => {
                _ = Writer::new(out, C1, &[0xF3, 0x01]).name(*name).u8(class.0 << 2)
            }
            Self::DeleteCharacter { name, code } => {
                let code = padded::<20>(code.as_bytes());
                Writer::new(out, C1, &[0xF3, 0x02]).name(*name).push(&code[..if classic { 20 } else { 10 }]);
            }
            Self::SelectCharacter(name) => _ = Writer::new(out, C1, &[0xF3, 0x03]).name(*name),
            Self::Ready => _ = Writer::new(out, C1, &[0xF3, 0x12]),
            Self::SaveKeys(keys) => _ = Writer::new(out, C1, &[0xF3, 0x30]).push(keys),
            Self::AddPoint(attribute) => _ = Writer::new(out, C1, &[0xF3, 0x06, *attribute as u8]),
            Self::AddMasterPoint(skill) => _ = Writer::new(out, C1, &[0xF3, 0x52]).le16(skill.0),
            Self::Walk { from, steps, facing } => {
                let steps = &steps[..steps.len().min(15)];
                let mut packet =
                    Writer::new(out, C1, &[0xD4, from.x, from.y, facing.number() << 4 | steps.len() as u8]);
                for pair in steps.chunks(2) {
                    packet.u8(pair[0].number() << 4 | pair.get(1).map_or(0, |step| step.number()));
                }
            }
            Self::Animate { facing, animation } => {
                _ = Writer::new(out, C1, &[0x18, facing.number(), *animation])
            }
            Self::EnterGate(gate) => _ = Writer::new(out, C3, &[0x1C, 0]).le16(gate.0).pad(8),
            Self::Teleport(to) => _ = Writer::new(out, C3, &[0x1C]).pad(6).tile(*to),
            Self::Lunge(to) => _ = Writer::new(out, C1, &[0x15]).tile(*to),
            Self::Cast { skill, target, casting: Casting::Rage } => {
                _ = Writer::new(out, C3, &[0x4A]).be16(skill.0).pad(6).id(*target)
            }
            Self::AskVictims { skill, target } => _ = Writer::new(out, C1, &[0x4B]).be16(skill.0).id(*target),
            Self::CancelBuff(skill) => _ = Writer::new(out, C1, &[0x1B]).be16(skill.0).pad(7),
            Self::TeleportAlly { ally, to } => _ = Writer::new(out, C3, &[0xB0]).le16(ally.0).tile(*to),
            Self::OrderRaven { order, target } => {
                _ = Writer::new(out, C1, &[0xA7, 0, *order as u8]).id(*target)
            }
            Self::AskAboutPet(which) => _ = Writer::new(out, C1, &[0xA9]).push(which),
            Self::Cast { skill, target, casting: Casting::Targeted } => {
                _ = Writer::new(out, C3, &[0x19]).be16(skill.0).id(*target)
            }
            Self::Cast { skill, target, casting: Casting::Area(aim) } => {
                Writer::new(out, C3, &[0x1E])
                    .be16(skill.0)
                    .tile(aim.at)
                    .u8(aim.angle)
                    .pad(10)
                    .id(*target)
                    .u8(0);
            }
            Self::Warp { index } => _ = Writer::new(out, C1, &[0x8E, 0x02]).pad(8).le16(*index),
            Self::Hit { target, animation, facing } => {
                Writer::new(out, C1, &[0x11]).id(*target).push(&[*animation, facing.number()]);
            }
            Self::Chat(line) => _ = Writer::new(out, C1, &[0x00]).pad(13).text(&line.field(code_page)),
            Self::Whisper { to, line } => {
                _ = Writer::new(out, C1, &[0x02]).name(*to).text(&line.field(code_page))
            }
            Self::Messenger(request) => request.encode(code_page, out),
            Self::PickUp(id) => _ = Writer::new(out, C3, &[0x22]).be16(id.0),
            Self::Drop { slot, at } => _ = Writer::new(out, C3, &[0x23, at.x, at.y, slot.0]),
            Self::MoveItem { from, to } => {
                Writer::new(out, C3, &[0x24, from.0.0, from.1.0])
                    .pad(if classic { 17 } else { 5 })
                    .push(&[to.0.0, to.1.0]);
            }
            Self::UseItem { slot, target, removes } => {
                _ = Writer::new(out, C3, &[0x26, slot.0, target.0, u8::from(*removes)])
            }
            Self::ListInventory => _ = Writer::new(out, C3, &[0xF3, 0x10]),
            Self::Talk(npc) => _ = Writer::new(out, C3, &[0x30]).id(*npc),
            Self::CloseWindow => _ = Writer::new(out, C1, &[0x31]),
            Self::Buy(slot) => _ = Writer::new(out, C3, &[0x32, slot.0]),
            Self::Sell(slot) => _ = Writer::new(out, C3, &[0x33, slot.0]),
            Self::RepairWithoutSmith(slot) => _ = Writer::new(out, guarded, &[0x34, slot.0, 1]),
            Self::Repair(slot) => _ = Writer::new(out, guarded, &[0x34, slot.map_or(0xFF, |slot| slot.0), 0]),
            Self::Deposit(zen) => _ = Writer::new(out, C1, &[0x81, 0]).le32(zen.0),
            Self::Withdraw(zen) => _ = Writer::new(out, C1, &[0x81, 1]).le32(zen.0),
            Self::CloseVault => _ = Writer::new(out, C1, &[0x82]),
            Self::UnlockVault(pin) => _ = Writer::new(out, C1, &[0x83, 0]).le16(pin.0).pad(7),
            Self::SetVaultPin { pin, password } => {
                Writer::new(out, C1, &[0x83, 1]).le16(pin.0).push(password.as_bytes()).pad(27);
            }
            Self::RemoveVaultPin(password) => {
                Writer::new(out, C1, &[0x83, 2]).pad(6).push(password.as_bytes()).pad(27);
            }
            Self::WarpToMarket => _ = Writer::new(out, C1, &[0xBF, 0x17]),
            Self::ProposeTrade(player) => _ = Writer::new(out, C3, &[0x36]).id(*player),
            Self::AnswerTrade { accepted } => _ = Writer::new(out, C1, &[0x37, u8::from(*accepted)]),
            Self::OfferZen(zen) => _ = Writer::new(out, C1, &[0x3A, 0]).le32(zen.0),
            Self::AgreeToTrade(agreed) => _ = Writer::new(out, guarded, &[0x3C, u8::from(*agreed)]),
            Self::CancelTrade => _ = Writer::new(out, guarded, &[0x3D]),
            Self::SetPrice { slot, price } => _ = Writer::new(out, C3, &[0x3F, 0x01, slot.0]).le32(price.0),
            Self::OpenStore(title) => _ = Writer::new(out, C3, &[0x3F, 0x02]).push(&title.field(code_page)),
            Self::CloseStore => _ = Writer::new(out, C3, &[0x3F, 0x03]),
            Self::BrowseStore { keeper, name } => {
                _ = Writer::new(out, C3, &[0x3F, 0x05]).id(*keeper).name(*name)
            }
            Self::BuyFromStore { keeper, name, slot } => {
                Writer::new(out, C3, &[0x3F, 0x06]).id(*keeper).name(*name).u8(slot.0);
            }
            Self::LeaveStore { keeper, name } => {
                _ = Writer::new(out, C3, &[0x3F, 0x07]).id(*keeper).name(*name)
            }
            Self::Mix { recipe, socket } => _ = Writer::new(out, C1, &[0x86, *recipe, *socket]),
            Self::CloseChaosMachine => _ = Writer::new(out, C1, &[0x87]),
            Self::PackJewels { jewel, size } => _ = Writer::new(out, C1, &[0xBC, 0, *jewel, *size, 0]),
            Self::UnpackJewels(slot) => _ = Writer::new(out, C1, &[0xBC, 1, 0, 0, slot.0]),
            Self::ListCommands => _ = Writer::new(out, C1, &[0xF5, 0x00]),
            Self::ListQuests => _ = Writer::new(out, C1, &[0xA0]),
            Self::AdvanceQuest(quest) => _ = Writer::new(out, C1, &[0xA2, quest.0, 1]),
            Self::PassQuestDoor => _ = Writer::new(out, C1, &[0xD0, 0x07]),
            Self::Gens(request) => request.encode(out),
            Self::SideQuest(request) => request.encode(out),
            Self::InviteToParty(player) => _ = Writer::new(out, guarded, &[0x40]).id(*player),
            Self::AnswerInvitation { inviter, accepted } => {
                Writer::new(out, guarded, &[0x41, u8::from(*accepted)]).id(*inviter);
            }
            Self::ListParty => _ = Writer::new(out, C1, &[0x42]),
            Self::RemoveFromParty { index } => _ = Writer::new(out, C1, &[0x43, *index]),
            Self::Guild(action) => action.encode(out),
            Self::Helper(request) => request.encode(out),
            Self::Other { packet: bytes, .. } => out.extend_from_slice(bytes),
        }
    }
}
