use bytes::BytesMut;

use super::{ServerMessage, account, character, fortress, items, menu, party, scope, skills, tournaments};
use crate::text::{MOST_PARTS, until_zero};
use crate::wire::{C1, C2, C3, C4, Writer};
use crate::{Dialect, PacketFormat, Storage};

/// What is left of a C1 packet after the notice's 13 leading bytes and its terminator.
const NOTICE_LIMIT: usize = 241;

impl ServerMessage {
    /// Appends the message's plain packets, which [`Codec`](crate::Codec) then encrypts.
    pub fn encode(&self, format: impl Into<PacketFormat>, out: &mut BytesMut) {
        let PacketFormat { dialect, code_page } = format.into();
        match self {
            // The classic version suits both: MuMain accepts any up to its own.
            Self::Welcome(id) => {
                Writer::new(out, C1, &[0xF1, 0x00, 1]).id(*id).push(&Dialect::Classic.version());
            }
            Self::Login(result) => _ = Writer::new(out, C1, &[0xF1, 0x01, *result as u8]),
            Self::LoggedOut(logout) => _ = Writer::new(out, C3, &[0xF1, 0x02, *logout as u8]),
            Self::Characters { characters, unlocked, has_second_vault_page } => {
                account::list(dialect, characters, *unlocked, *has_second_vault_page, out)
            }
            Self::CharacterCreated { name, slot, class } => account::created(*name, *slot, *class, out),
            Self::CharacterNotCreated(refusal) => _ = Writer::new(out, C1, &[0xF3, 0x01, *refusal as u8]),
            Self::CharacterDeleted(result) => _ = Writer::new(out, C1, &[0xF3, 0x02, *result as u8]),

            Self::EnteredWorld(sheet) => sheet.encode(dialect, out),
            Self::Master(news) => news.encode(dialect, out),
            Self::Skills(skills) => {
                let mut packet = Writer::new(out, C1, &[0xF3, 0x11, skills.len() as u8, 0]);
                for (index, skill) in skills.iter().enumerate() {
                    packet.u8(index as u8).le16(skill.0).u8(0);
                }
            }
            Self::SkillGained { place, skill } => {
                _ = Writer::new(out, C1, &[0xF3, 0x11, 0xFE, 0, *place]).le16(skill.0).u8(0)
            }
            Self::SkillLost { place, skill } => {
                _ = Writer::new(out, C1, &[0xF3, 0x11, 0xFF, 0, *place]).le16(skill.0).u8(0)
            }
            Self::Cast(cast) => cast.encode(out),
            Self::Victims { skill, victims } => skills::victims(*skill, victims, out),
            Self::Chain { skill, caster, victims } => skills::chain(*skill, *caster, victims, out),
            Self::Charged { skill, caster, stage } => {
                _ = Writer::new(out, C1, &[0xBA]).id(*caster).push(&[skill.0 as u8, *stage])
            }
            Self::SummonHealth(percent) => _ = Writer::new(out, C1, &[0xF3, 0x20, *percent]),
            Self::RavenOrdered { order, target } => {
                _ = Writer::new(out, C1, &[0xA7, 0, *order as u8]).id(*target)
            }
            Self::RavenAttack { owner, target } => {
                _ = Writer::new(out, C1, &[0xA8, 0, 0]).id(*owner).id(*target)
            }
            Self::Pet { which, level, experience, durability } => {
                Writer::new(out, C1, &[0xA9]).push(which).u8(*level).pad(8).le32(*experience).u8(*durability);
            }
            Self::Buff { id, buff, on } => {
                _ = Writer::new(out, C1, &[0x07, u8::from(*on)]).id(*id).u8(buff.0)
            }
            Self::Teleported { map, at, facing } => {
                Writer::new(out, C3, &[0x1C, 0x0F, 0, 0, map.0, at.x, at.y, facing.number()]).pad(15);
            }
            Self::Keys(keys) => _ = Writer::new(out, C1, &[0xF3, 0x30]).push(keys),
            Self::Quest(step) => step.encode(out),
            Self::StandingChanged(id, standing) => {
                _ = Writer::new(out, C1, &[0xF3, 0x08]).id(*id).u8(*standing as u8)
            }
            Self::Vitals { current, speeds } => character::vitals(dialect, *current, Some(*speeds), out),
            Self::MaximumVitals(maximum) => character::vitals(dialect, *maximum, None, out),
            Self::Experience { gained, victim, killer } => {
                character::experience(dialect, *gained, *victim, *killer, out);
            }
            Self::LevelUp { level, points, maximum, fruit } => {
                character::level_up(dialect, *level, *points, *maximum, *fruit, out)
            }
            Self::PointAdded { attribute, added, maximum } => {
                character::point_added(dialect, *attribute, *added, *maximum, out);
            }
            Self::Respawned { map, at, facing, vitals, experience, zen } => {
                let mut packet = Writer::new(out, C1, &[0xF3, 0x04, at.x, at.y, map.0, facing.number()]);
                character::respawn_figures(dialect, *vitals, *experience, *zen, &mut packet);
            }
            Self::MapChanged { map, at, facing } => {
                Writer::new(out, C3, &[0x1C, 0x0F, 1, 0, map.0, at.x, at.y, facing.number()]).pad(15);
            }
            Self::TerrainChanged { area, flags, set } => {
                Writer::new(out, C1, &[0x46, 0, flags.bits(), u8::from(!set), 1])
                    .tile(area.min())
                    .tile(area.max());
            }

            Self::PlayersAppear(players) => scope::players_appear(dialect, players, out),
            Self::TransformedAppears { player, shape } => {
                scope::transformed_appears(dialect, player, *shape, out)
            }
            Self::MonstersAppear(monsters) => scope::monsters_appear(monsters, out),
            Self::SummonAppears { monster, owner } => scope::summon_appears(dialect, monster, *owner, out),
            Self::Disappear(ids) => scope::disappear(C1, 0x14, ids, |id| id.0, out),
            Self::DropsAppear(drops) => scope::drops_appear(dialect, drops, out),
            Self::DropsDisappear(ids) => scope::disappear(C2, 0x21, ids, |id| id.0, out),
            Self::Walked { id, from, to, facing } => {
                let mut packet = Writer::new(out, C1, &[0xD4]);
                packet.id(*id);
                if dialect == Dialect::Extended {
                    packet.tile(*from);
                }
                // Clients find their own path, so the steps are left out.
                packet.tile(*to).u8(facing.number() << 4);
            }
            Self::Placed { id, at, facing } => {
                _ = Writer::new(out, C1, &[0x15]).id(*id).tile(*at).u8(facing.number())
            }
            Self::Animated { id, facing, animation, target } => {
                Writer::new(out, C1, &[0x18]).id(*id).push(&[facing.number(), *animation]).id(*target);
            }
            Self::SpecialAttack { animation, attacker, target } => {
                // MuMain looks the target up without clearing the flag for success, and shows nothing if it is set.
                Writer::new(out, C1, &[0x69]).be16(*animation).pad(6).le16(attacker.0).le16(target.0);
            }
            Self::Hit(hit) => hit.encode(dialect, out),
            Self::Killed { victim, killer } => {
                _ = Writer::new(out, C1, &[0x17]).id(*victim).pad(7).id(*killer)
            }
            Self::Effect { id, effect } => _ = Writer::new(out, C1, &[0x48]).id(*id).u8(*effect as u8),
            Self::Equipped { id, slot, item, full_ancient_set } => {
                scope::equipped(dialect, *id, *slot, *item, *full_ancient_set, out)
            }

            Self::Chat { sender, line } => {
                for field in line.fields(code_page) {
                    Writer::new(out, C1, &[0x00]).name(*sender).text(&field);
                }
            }
            Self::Whisper { sender, line } => {
                for field in line.fields(code_page) {
                    Writer::new(out, C1, &[0x02]).name(*sender).text(&field);
                }
            }
            Self::Messenger(change) => change.encode(PacketFormat { dialect, code_page }, out),
            Self::Menu(entries) => menu::encode(entries, code_page, out),
            Self::NobodyToWhisperTo => _ = Writer::new(out, C1, &[0x0C, 0]),
            Self::Speech { id, line } => {
                _ = Writer::new(out, C1, &[0x01]).id(*id).text(&line.field(code_page))
            }
            Self::Notice { style, text } => {
                let mut rest = text.as_str();
                for _ in 0..MOST_PARTS {
                    let (part, after) = code_page.encode_start(rest, NOTICE_LIMIT);
                    Writer::new(out, C1, &[0x0D, *style as u8]).pad(13).text(until_zero(&part));
                    if after.is_empty() {
                        break;
                    }
                    rest = after;
                }
            }

            Self::Inventory(list) => items::list(dialect, list, &mut Writer::new(out, C4, &[0xF3, 0x10])),
            Self::ZenTotal(zen) => _ = Writer::new(out, C3, &[0x22, 0xFE]).push(&zen.0.to_be_bytes()),
            Self::PickedUp { slot, item } => item.write(dialect, &mut Writer::new(out, C3, &[0x22, slot.0])),
            Self::PickedUpOntoStack => _ = Writer::new(out, C3, &[0x22, 0xFD]),
            Self::PickUpRefused => _ = Writer::new(out, C3, &[0x22, 0xFF]),
            Self::Dropped { slot, accepted } => {
                _ = Writer::new(out, C1, &[0x23, u8::from(*accepted), slot.0])
            }
            Self::ItemMoved { storage, slot, item } => {
                // A client asks with the store's own number, but ignores an answer that has it.
                let storage = if *storage == Storage::PERSONAL_STORE { Storage::INVENTORY } else { *storage };
                item.write(dialect, &mut Writer::new(out, C3, &[0x24, storage.0, slot.0]));
            }
            Self::MoveRefused(item) => item.write(dialect, &mut Writer::new(out, C3, &[0x24, 0xFF, 0])),
            Self::SlotFilled { slot, item } => {
                item.write(dialect, &mut Writer::new(out, C1, &[0xF3, 0x14, slot.0]))
            }
            Self::SlotEmptied(slot) => _ = Writer::new(out, C1, &[0x28, slot.0, 1]),
            Self::Durability { slot, durability, used } => {
                Writer::new(out, C1, &[0x2A, slot.0, *durability, u8::from(*used)]);
            }
            Self::UseRefused(vitals) => character::health_and_shield(dialect, 0xFD, *vitals, out),
            Self::AteFruit { result, attribute, points } => {
                character::ate_fruit(*result, *attribute, *points, out)
            }
            Self::Drank { drink, lasts } => {
                _ = Writer::new(out, C3, &[0x29, *drink]).le16(lasts.as_secs().min(u16::MAX.into()) as u16)
            }
            Self::Sky { dragons, are_flying } => {
                _ = Writer::new(out, C1, &[0x0B, u8::from(*are_flying), *dragons as u8])
            }
            Self::Fireworks { kind, at } => _ = Writer::new(out, C1, &[0xF3, 0x40, *kind]).tile(*at),

            Self::Window { window, parameter } => {
                _ = Writer::new(out, C3, &[0x30, *window as u8, *parameter]).pad(11)
            }
            Self::ChaosMachineItems(list) => {
                items::list(dialect, list, &mut Writer::new(out, C2, &[0x31, 3]))
            }
            Self::Mixed { result, item } => {
                item.write(dialect, &mut Writer::new(out, C1, &[0x86, *result as u8]))
            }
            Self::BuyRefused => _ = Writer::new(out, C1, &[0x32, 0xFF]),
            Self::WindowItems(list) => items::list(dialect, list, &mut Writer::new(out, C2, &[0x31, 0])),
            Self::Bought { slot, item } => item.write(dialect, &mut Writer::new(out, C1, &[0x32, slot.0])),
            Self::Sold { accepted, purse } => {
                _ = Writer::new(out, C3, &[0x33, u8::from(*accepted)]).le32(purse.0)
            }
            Self::Repaired { purse } => _ = Writer::new(out, C1, &[0x34, 0]).le32(purse.0),
            Self::VaultZen { vault, purse } => {
                _ = Writer::new(out, C1, &[0x81, 1]).le32(vault.0).le32(purse.0)
            }
            Self::VaultLock(lock) => _ = Writer::new(out, C1, &[0x83, *lock as u8]),
            Self::Trade(step) => step.encode(dialect, out),
            Self::PersonalStore(news) => news.encode(PacketFormat { dialect, code_page }, out),

            Self::Invited(inviter) => _ = Writer::new(out, C1, &[0x40]).id(*inviter),
            Self::InvitationFailed(result) => _ = Writer::new(out, C1, &[0x41, *result as u8]),
            Self::Party(members) => party::list(members, out),
            Self::PartyHealth(tenths) => party::health(tenths, out),
            Self::NoParty => _ = Writer::new(out, C1, &[0x43, 0]),
            Self::Guild(news) => news.encode(out),
            Self::Gens(news) => news.encode(out),
            Self::CastleAffairs(news) => news.encode(out),
            Self::TaxRate { tax, percent } => _ = Writer::new(out, C1, &[0xB2, 0x1A, *tax as u8, *percent]),
            Self::SideQuest(news) => news.encode(dialect, out),

            Self::FortressEntry(entry) => entry.encode(out),
            Self::FortressTimer { phase, left, monsters } => fortress::timer(*phase, *left, *monsters, out),
            Self::FortressOutcome(outcome) => outcome.encode(out),
            Self::Doppelganger(news) => news.encode(out),
            Self::Crywolf(news) => news.encode(dialect, out),
            Self::Kanturu(news) => news.encode(out),
            Self::Helper(news) => news.encode(out),
            Self::Temple(news) => news.encode(dialect, out),
            Self::Duel(news) => news.encode(out),
            Self::SiegeBattle(news) => news.encode(out),
            Self::War(news) => news.encode(dialect, out),
            Self::TournamentEntry(of, entry) => tournaments::entry(*of, *entry, out),
            Self::TournamentOpensIn(of, wait) => tournaments::opening(*of, *wait, out),
            Self::Countdown(countdown) => _ = Writer::new(out, C1, &[0x92, *countdown as u8]),
            Self::Castle(state) => state.encode(out),
            Self::ChaosCastle(news) => news.encode(out),
            Self::Scores(table) => table.encode(out),
            Self::Other(packets) => out.extend_from_slice(packets),
        }
    }
}
