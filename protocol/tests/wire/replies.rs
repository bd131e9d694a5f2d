//! What OpenMU sent in the two recorded sessions, and event packets that MuMain was seen to accept.

use std::time::Duration;

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::ServerMessage as M;
use devias_protocol::*;

use crate::{hex, name};

fn bytes(dialect: Dialect, message: &M) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    message.encode(dialect, &mut bytes);
    bytes.to_vec()
}

#[track_caller]
pub fn writes(dialect: Dialect, message: M, packet: &str) {
    assert_eq!(format!("{:02X?}", bytes(dialect, &message)), format!("{:02X?}", hex(packet)));
}

/// Also checks that our bots read it.
#[track_caller]
pub fn is(dialect: Dialect, message: M, packet: &str) {
    assert_eq!(M::decode(dialect, &hex(packet)).as_ref(), Ok(&message));
    writes(dialect, message, packet);
}

pub fn item(group: u8, number: u16, level: u8, durability: u8) -> ItemView {
    ItemView { kind: ItemKind::new(group, number), level, durability, ..ItemView::default() }
}

const NO_FRUIT: FruitPoints = FruitPoints { added: 0, removed: 0, limit: 2 };

fn pools(health: u32, mana: u32, shield: u32, ability: u32) -> Vitals {
    Vitals { health, mana, shield, ability }
}

pub fn wearing(class: u8, items: &[(usize, ItemView)]) -> Appearance {
    let mut appearance = Appearance { class: ClassId(class), ..Appearance::default() };
    for (slot, item) in items {
        appearance.worn[*slot] = Some(Worn::from(*item));
    }
    appearance
}

fn new_knight(at: Tile) -> M {
    M::EnteredWorld(Box::new(CharacterSheet {
        at,
        next_level_at: 100,
        fruit: NO_FRUIT,
        attributes: [28, 20, 25, 10, 0],
        current: pools(110, 20, 102, 12),
        maximum: pools(112, 20, 102, 25),
        speeds: Speeds { attack: 21, magic: 21 },
        ..CharacterSheet::default()
    }))
}

fn starting_items() -> M {
    M::Inventory(vec![
        (Slot(0), item(1, 0, 0, 18)),
        (Slot(12), item(13, 20, 1, 30)),
        (Slot(13), item(13, 20, 2, 30)),
    ])
}

pub fn player(id: u16, called: &str, at: Tile, appearance: Appearance, fresh: bool) -> M {
    let id = ObjectId(id);
    let name = name(called);
    let speeds = Speeds { attack: 29, magic: 29 };
    M::PlayersAppear(vec![PlayerView {
        id,
        name,
        appearance,
        at,
        heading: at,
        facing: NW,
        speeds,
        standing: Standing::Commoner,
        fresh,
    }])
}

fn drop_of(id: u16, x: u8, y: u8, loot: Loot) -> M {
    M::DropsAppear(vec![DropView { id: GroundId(id), at: Tile::new(x, y), loot, fresh: true }])
}

fn hit(victim: u16, damage: u32) -> M {
    let kind = DamageKind::Normal;
    M::Hit(Hit {
        is_double: false,
        victim: ObjectId(victim),
        damage,
        shield_damage: 0,
        kind,
        health_left: 0xF9,
        shield_left: Some(0xCF),
    })
}

const NW: Direction = Direction::new(0);
const ME: ObjectId = ObjectId(0x200);

#[test]
fn the_connect_server() {
    for (reply, packet) in [
        (ConnectReply::Hello, "C1040001"),
        (ConnectReply::ServerList(vec![ServerLoad { server: 0, percent: 0 }]), "C2000BF406000100000000"),
        (
            ConnectReply::Address("127.0.0.1:47002".parse().unwrap()),
            "C116F4033132372E302E302E31000000000000009AB7",
        ),
    ] {
        let mut bytes = BytesMut::new();
        reply.encode(&mut bytes);
        assert_eq!(bytes, hex(packet));
        assert_eq!(ConnectReply::decode(&bytes), Ok(reply));
    }
}

/// The recordings have standing 0, "new"; we send 3, "ordinary", which only changes the name's colour.
#[test]
fn entering_the_world_in_the_classic_dialect() {
    is(Classic, M::Welcome(ME), "C10CF1000102003130343034");
    is(Classic, M::Login(LoginResult::Accepted), "C105F10101");
    is(
        Classic,
        M::CharacterCreated { name: name("Nbcla6"), slot: 4, class: ClassId(4) },
        "C12AF301014E62636C6136000000000401002000FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF",
    );
    writes(Classic, M::CharacterDeleted(DeletionResult::Deleted), "C105F30201");
    writes(
        Classic,
        new_knight(Tile::new(0x88, 0x82)),
        "C348F303 88820000 0000000000000000 0000000000000064 0000 1C00140019000A00 6E0070001400140066006600\
         0C001900 0000 00000000 03 00 0000 0200 0000 0000 0200 00000000",
    );
    is(
        Classic,
        starting_items(),
        "C4002DF31003 0000001200001000FFFFFFFFFF 0C14081E0000D000FFFFFFFFFF 0D14101E0000D000FFFFFFFFFF",
    );
    writes(Classic, M::Skills(vec![SkillId(44)]), "C10AF3110100002C0000");
    writes(Classic, M::SkillGained { place: 1, skill: SkillId(76) }, "C10AF311FE00014C0000");
    let caster = ObjectId(0x200);
    let aim = Aim { at: Tile::new(21, 87), angle: 42 };
    writes(
        Classic,
        M::Cast(Cast {
            skill: SkillId(22),
            caster,
            target: ObjectId(0x25C),
            casting: Casting::Targeted,
            took_effect: false,
        }),
        "C3091900160200025C",
    );
    writes(
        Extended,
        M::Cast(Cast {
            skill: SkillId(42),
            caster,
            target: ObjectId::NOBODY,
            casting: Casting::Area(aim),
            took_effect: false,
        }),
        "C30A1E002A020015572A",
    );
    writes(Classic, M::Buff { id: caster, buff: BuffId(28), on: true }, "C107070102001C");
    writes(Classic, M::Quest(Quest::States([QuestState::NotBegun; 7])), "C106A007FF3F");
    writes(
        Classic,
        M::Master(Master::Sheet {
            level: 0,
            experience: 0,
            next_level_at: 35_507_050,
            points: 0,
            maximum: pools(0x456, 0x1A4, 0x1F60, 0x11D),
        }),
        "C120F350 0000 0000000000000000 00000000021DCB6A 0000 5604A401601F1D01",
    );
    writes(
        Classic,
        player(0x33B, "Nbcla6", Tile::new(0x88, 0x82), wearing(4, &[(0, item(1, 0, 0, 18))]), true),
        "C200291201 833B8882 2000FFFFFFF3000000F8000020FFFFFF0000 4E62636C613600000000 8882 03 00",
    );
}

#[test]
fn a_fully_dressed_classic_character_list() {
    let plus_15 = |group, number| item(group, number, 15, 0);
    let mut worn =
        vec![(0, plus_15(0, 19)), (1, plus_15(0, 22)), (7, plus_15(12, 36)), (8, item(13, 37, 0, 0))];
    worn.extend((2..7).map(|slot| (slot, plus_15(slot as u8 + 5, 29))));
    let knight = CharacterSummary {
        slot: 0,
        name: name("testgmDk"),
        level: 400,
        appearance: wearing(7, &worn),
        guild_rank: None,
    };
    writes(
        Classic,
        M::Characters { characters: vec![knight], unlocked: 1, has_second_vault_page: false },
        "C12AF30001000100 00 74657374676D446B0000 00 9001 00 381316DDDDDF1FFFFFF900000400000000 00 FF C105DE0001",
    );
}

#[test]
fn entering_the_world_in_the_extended_dialect() {
    writes(
        Extended,
        new_knight(Tile::new(0x8C, 0x7D)),
        "C35CF303 8C7D0000 0000000000000000 0000000000000064 0000 1C00140019000A000000 6E00000070000000\
         1400000014000000 6600000066000000 0C00000019000000 00000000 03 00 0000020000000200 15001500C800 00000000",
    );
    is(Extended, starting_items(), "C40018F310030010000012000CD014011E000DD014021E00");
    let leather = |group, excellent| ItemView { excellent, ..item(group, 5, 0, 30) };
    let worn = [
        (0, item(1, 0, 0, 18)),
        (2, leather(7, 0)),
        (3, leather(8, 0)),
        (4, leather(9, 0)),
        (5, leather(10, 4)),
        (6, leather(11, 4)),
    ];
    let appearance = wearing(4, &worn);
    writes(
        Extended,
        player(0x200, "test9Dk", Tile::new(0x8D, 0x84), appearance, false),
        "C200361200028D848D84 03 001D001D007465737439446B000000\
         0400100000FFFF00700500800500900500A00508B00508FFFFFFFF 00",
    );
    writes(
        Extended,
        M::Characters {
            has_second_vault_page: false,
            characters: vec![CharacterSummary {
                slot: 0,
                name: name("test9Dk"),
                level: 91,
                appearance,
                guild_rank: None,
            }],
            unlocked: 0,
        },
        "C134F30000000100 007465737439446B000000005B0000 0400100000FFFF00700500800500900500A00508B00508FFFFFFFF FF00",
    );
}

#[test]
fn moving_and_seeing() {
    let id = ObjectId(0x201);
    let at = Tile::new(0x92, 0x6E);
    let facing = Direction::new(3);
    let vault =
        MonsterView { id, kind: MonsterKind(240), at, heading: at, facing, fresh: false, effect: None };
    is(Extended, M::MonstersAppear(vec![vault]), "C2000F1301020100F0926E926E3000");
    is(Extended, M::Disappear(vec![ObjectId(0x207), ObjectId(0x202)]), "C108140202070202");
    let from = Tile::new(0x8D, 0x84);
    let to = Tile::new(0x8D, 0x87);
    is(Extended, M::Walked { id: ME, from, to, facing: Direction::new(4) }, "C10AD402008D848D8740");
    writes(
        Classic,
        M::Walked { id: ObjectId(0x33B), from, to: Tile::new(0x95, 0x74), facing: NW },
        "C108D4033B957400",
    );
    is(Extended, M::Placed { id: ME, at: Tile::new(0x13, 0x58), facing: NW }, "C108150200135800");
    let arrival = M::MapChanged { map: MapId(1), at: Tile::new(0x6D, 0xF7), facing: NW };
    is(Extended, arrival, "C30F1C0F0100016DF7000000000000");
    let line = ChatLine::new("hello");
    writes(Classic, M::Chat { sender: name("Nbcla6"), line }, "C113004E62636C61360000000068656C6C6F00");
    let notice = M::Notice { style: NoticeStyle::Blue, text: "Hi".into() };
    is(Extended, notice, "C1100D01 000000000000000000 486900");
}

#[test]
fn fighting() {
    let spider = ObjectId(0x27F);
    let facing = Direction::new(4);
    writes(Classic, hit(0x27F, 4), "C10A11027F0004000000");
    writes(Extended, hit(0x200, 1), "C11011000002F9CF0100000000000000");
    writes(Classic, M::Animated { id: spider, facing, animation: 120, target: ME }, "C10918027F04780200");
    is(Classic, M::Killed { victim: spider, killer: ME }, "C10917027F00000200");
    writes(Classic, M::Experience { gained: 0x2F, victim: spider, killer: ME }, "C30916827F002F0000");
    let gain = M::Experience { gained: 12, victim: ObjectId(0x222), killer: ME };
    writes(Extended, gain, "C31016010C0000000000000022020002");
    let level_up =
        M::LevelUp { level: 2, points: 5, maximum: pools(0x72, 0x15, 0x67, 0x19), fruit: NO_FRUIT };
    writes(Classic, level_up, "C118F3050200050072001500670019000000020000000200");
    writes(Classic, M::Effect { id: ME, effect: Effect::LevelUp }, "C10648020010");
    writes(Classic, M::MaximumVitals(pools(0x72, 0x15, 0x67, 0x19)), "C10926FE0072000067 C10827FE00150019");
    writes(
        Extended,
        M::MaximumVitals(pools(0x124, 0x41, 0x192, 0x19)),
        "C11426FE24010000920100004100000019000000",
    );
    let current =
        M::Vitals { current: pools(0x73, 0x41, 0x191, 0x13), speeds: Speeds { attack: 29, magic: 29 } };
    writes(Extended, current, "C11826FF730000009101000041000000130000001D001D00");
    let point = |attribute, maximum| M::PointAdded { attribute, added: true, maximum };
    writes(Classic, point(Attribute::Vitality, pools(0x75, 0x15, 0x68, 0x1A)), "C10CF3061200750068001A00");
    writes(
        Extended,
        point(Attribute::Strength, pools(0x124, 0x41, 0x192, 0x19)),
        "C118F3060000010024010000410000009201000019000000",
    );
    let respawn =
        |map, at, vitals, experience, zen| M::Respawned { map, at, facing: NW, vitals, experience, zen };
    writes(
        Classic,
        respawn(MapId(8), Tile::new(0xC4, 0x44), pools(0x75, 0x15, 0x68, 0x1A), 0x75, Zen(0x18330)),
        "C11CF304C44408007500150068001A00000000000000007530830100",
    );
    writes(
        Extended,
        respawn(MapId(0), Tile::new(0x85, 0x85), pools(0x124, 0x41, 0x2FA, 0x46), 0x7A5C38, Zen(0x96EF51)),
        "C124F304858500002401000041000000FA02000046000000385C7A000000000051EF9600",
    );
}

#[test]
fn classic_figures_above_16_bits_still_add_up() {
    writes(Classic, hit(0x27F, 0x1_0001), "C10A11027FFFFF000000 C10A11027F0002000000");
    let gain = M::Experience { gained: 0x0008_3D60, victim: ObjectId::NOBODY, killer: ME };
    writes(Classic, gain, "C30C9C800000 0800 603D 0000");
}

#[test]
fn items() {
    let axe = item(1, 0, 0, 18);
    let potions = item(14, 1, 0, 2);
    let moved = M::ItemMoved { storage: Storage::INVENTORY, slot: Slot(40), item: axe };
    is(Classic, moved, "C31124002800001200001000FFFFFFFFFF");
    is(Classic, M::MoveRefused(axe), "C31124FF0000001200001000FFFFFFFFFF");
    let equipped = |item| M::Equipped { id: ObjectId(0x33B), slot: Slot(0), item, full_ancient_set: false };
    writes(Classic, equipped(Some(axe)), "C11125033B00001200001000FFFFFFFFFF");
    writes(Classic, equipped(None), "C11125033BFF00FFFFFFFFFFFFFFFFFFFF");
    is(Classic, M::Dropped { slot: Slot(14), accepted: true }, "C10523010E");
    is(Classic, drop_of(0, 0x7F, 0x58, Loot::Item(potions)), "C20015200180007F580100020000E000FFFFFFFFFF");
    is(Classic, drop_of(3, 0xC9, 0x8A, Loot::Zen(Zen(7))), "C2001520018003C98A0F00000007E0000000000000");
    is(Extended, drop_of(0, 0x80, 0x56, Loot::Item(item(13, 17, 1, 1))), "C2000E200180008056D011010100");
    is(Classic, M::DropsDisappear(vec![GroundId(0)]), "C2000721010000");
    is(Classic, M::PickedUp { slot: Slot(14), item: potions }, "C310220E0100020000E000FFFFFFFFFF");
    is(Extended, M::PickedUp { slot: Slot(0x24), item: item(14, 0, 0, 3) }, "C3092224E000000300");
    is(Classic, M::ZenTotal(Zen(100_000)), "C30822FE000186A0");
    is(Classic, M::SlotEmptied(Slot(15)), "C105280F01");
    is(Classic, M::Durability { slot: Slot(14), durability: 2, used: true }, "C1062A0E0201");
    writes(Extended, M::UseRefused(pools(0x456, 0, 0x1F60, 0)), "C10C26FD56040000601F0000");
    is(Classic, M::Window { window: NpcWindow::ChaosMachine, parameter: 0 }, "C30B300300000000000000");
    writes(Classic, M::ChaosMachineItems(Vec::new()), "C20006310300");
}

#[test]
fn a_party() {
    is(Classic, M::Invited(ObjectId(0x33A)), "C10540033A");
    let member = |called, at, health, maximum_health| PartyMember {
        name: name(called),
        map: MapId(0),
        at,
        health,
        maximum_health,
    };
    is(
        Classic,
        M::Party(vec![
            member("testgmDk", Tile::new(0x92, 0x71), 0x8F, 0x456),
            member("Nbcla6", Tile::new(0x95, 0x74), 0x70, 0x70),
        ]),
        "C135420102 74657374676D446B00000000927100008F00000056040000 4E62636C6136000000000100957400007000000070000000",
    );
    writes(Classic, M::PartyHealth(vec![1, 10]), "C1064402011A");
    is(Classic, M::NoParty, "C1044300");
}

#[test]
fn the_fortress() {
    let minute = Duration::from_secs(60);
    for dialect in Dialect::ALL {
        is(
            dialect,
            M::Window { window: NpcWindow::JerintGaionEventEntry, parameter: 0 },
            "C30B302400000000000000",
        );
        let entered = FortressEntry::Entered { day: 1, zone: 1, weather: Weather::Fog, left: minute };
        is(dialect, M::FortressEntry(entered), "C10CF7020001010260EA0000");
        let timer = M::FortressTimer { phase: FortressPhase::Fight, left: 10 * minute, monsters: 7 };
        is(dialect, timer, "C110F70402000000C027090007000000");
        is(
            dialect,
            M::FortressOutcome(FortressOutcome::Won { experience: 140_000 }),
            "C10CF70602000000E0220200",
        );
        let area = Rect::new(Tile::new(232, 28), Tile::new(236, 31));
        is(
            dialect,
            M::TerrainChanged { area, flags: TerrainFlags::BARRIER, set: false },
            "C10B4600100101E81CEC1F",
        );
    }
}

#[test]
fn the_sky_says_first_whether_dragons_fly_and_then_which() {
    for dialect in [Classic, Extended] {
        let sky = |dragons, are_flying| bytes(dialect, &M::Sky { dragons, are_flying });
        assert_eq!(sky(devias_protocol::Dragons::Golden, true)[..], [0xC1, 5, 0x0B, 1, 3]);
        assert_eq!(sky(devias_protocol::Dragons::Red, false)[..], [0xC1, 5, 0x0B, 0, 1]);
    }
}

#[test]
fn long_lists_and_texts_stay_within_a_packet() {
    let crowd = bytes(Classic, &M::Disappear((1..=399).map(ObjectId).collect()));
    let counts: Vec<_> = packets(&crowd).map(|packet| (packet[3], packet.len())).collect();
    assert_eq!(counts, [(100, 204), (100, 204), (100, 204), (99, 202)]);
    let notice = bytes(Extended, &M::Notice { style: NoticeStyle::Golden, text: "é".repeat(500) });
    let parts: Vec<_> = packets(&notice).map(|packet| (packet.len(), packet[1], packet[253])).collect();
    assert_eq!(parts, [(254, 254, 0); 4]);
}

/// The recording has the partner's level big-endian, but clients read it little-endian.
#[test]
fn shops_the_vault_and_trade() {
    writes(
        Classic,
        M::Bought { slot: Slot(14), item: item(14, 1, 0, 1) },
        "C110320E0100010000E000FFFFFFFFFF",
    );
    writes(Extended, M::Bought { slot: Slot(12), item: item(14, 3, 0, 3) }, "C109320CE003000300");
    writes(Classic, M::Sold { accepted: true, purse: Zen(0x18380) }, "C308330180830100");
    writes(Classic, M::VaultZen { vault: Zen(500), purse: Zen(99_500) }, "C10C8101F4010000AC840100");
    writes(Classic, M::VaultLock(VaultLock::NoPin), "C1048300");
    for (step, packet) in [
        (Trade::Proposed(name("testgmDk")), "C30D3674657374676D446B0000"),
        (
            Trade::Opened { partner: name("testgmDk"), level: 400, guild: None },
            "C114370174657374676D446B0000900100000000",
        ),
        (Trade::ItemAdded(Slot(0), item(1, 0, 0, 18)), "C110390000001200001000FFFFFFFFFF"),
        (Trade::ItemRemoved(Slot(0)), "C1043800"),
        (Trade::OwnZenSet, "C1043A01"),
        (Trade::PartnersZen(Zen(100_000)), "C1083B00A0860100"),
        (Trade::Button(TradeButton::Reset), "C1043C02"),
        (Trade::Ended(TradeResult::Done), "C1043D01"),
    ] {
        writes(Classic, M::Trade(step), packet);
    }
}

/// No recording has these. The bytes follow OpenMU's packet definitions and MuMain's structures.
#[test]
fn quests_outlaws_summons_and_the_rarer_skills() {
    use QuestState::*;
    let me = ObjectId(0x200);
    let other = ObjectId(0x25C);
    let skill = SkillId(263);
    let states = [Done, Done, Done, NotBegun, Done, Begun, NotBegun];
    let monster = MonsterView {
        id: other,
        kind: MonsterKind(150),
        at: Tile::new(1, 2),
        heading: Tile::new(3, 4),
        facing: Direction::new(5),
        fresh: true,
        effect: None,
    };
    let shielded = Hit {
        is_double: false,
        victim: me,
        damage: 7,
        shield_damage: 0x140,
        kind: DamageKind::Reflected,
        health_left: 9,
        shield_left: Some(8),
    };
    let kills = format!("C130A4000105000099010000140000009A01000003000000{}", "00".repeat(24));
    for (message, packet) in [
        (M::Quest(Quest::States(states)), "C106A007EA36"),
        (M::Quest(Quest::Offered(QuestId(5), states)), "C105A10536"),
        (M::Quest(Quest::Advanced(QuestId(2), states)), "C106A20200EA"),
        (M::Quest(Quest::Rewarded(me, QuestReward::SecondClass(ClassId(6)))), "C107A30200C930"),
        (M::Quest(Quest::Kills(QuestId(5), vec![(MonsterKind(409), 20), (MonsterKind(410), 3)])), &kills),
        (M::StandingChanged(me, Standing::Outlaw), "C107F308020005"),
        (
            M::SummonAppears { monster, owner: name("Elf") },
            "C200191F01825C00960102030450456C660000000000000000",
        ),
        (M::Victims { skill, victims: vec![other] }, "C1104B0007015C021027102710271027"),
        (M::Chain { skill: SkillId(215), caster: me, victims: vec![other] }, "C10CBF0A00D7000201005C02"),
        (M::Charged { skill: SkillId(40), caster: me, stage: 3 }, "C107BA02002803"),
        (
            M::Cast(Cast { skill, caster: me, target: other, casting: Casting::Rage, took_effect: false }),
            "C3094A01070200025C",
        ),
        (
            M::AteFruit { result: FruitResult::Removed, attribute: Attribute::Strength, points: 5 },
            "C1072C03050003",
        ),
        (M::Hit(shielded), "C10A1102000007040140"),
    ] {
        writes(Classic, message, packet);
    }
    writes(Extended, M::Hit(shielded), "C1101104000209080700000040010000");
    let wings = ItemView { option: 3, option_kind: 2, excellent: 1, ..item(12, 5, 0, 200) };
    is(Classic, M::SlotFilled { slot: Slot(12), item: wings }, "C111F3140C0503C82100C000FFFFFFFFFF");
    is(Extended, M::SlotFilled { slot: Slot(12), item: wings }, "C10CF3140CC00500C8092301");
}

/// At the offsets that MuMain's `ChatCommandCatalog` reads.
#[test]
fn a_menu_is_one_packet_for_each_entry() {
    let choices = vec!["red".into(), "black".into()];
    let boxes = vec![MenuBox { name: "BET".into(), required: true, is_number: false, choices }];
    let entry =
        MenuEntry { command: "/roulette".into(), name: "Spin".into(), description: "Go.".into(), boxes };
    let packets = bytes(Extended, &M::Menu(vec![MenuEntry { boxes: Vec::new(), ..entry.clone() }, entry]));
    let (first, second) = packets.split_at(345);
    assert_eq!(
        (&first[..9], &second[..9]),
        (&hex("C2 01 59 F5 01 00 02 00 00")[..], &hex("C2 01 BF F5 01 01 02 00 01")[..])
    );
    for (at, text) in [
        (9, "/roulette\0"),
        (41, "Spin\0"),
        (89, "Go.\0"),
        (345, "\x01\0BET\0"),
        (379, "\0"),
        (399, "red|black\0"),
    ] {
        assert!(second[at..].starts_with(text.as_bytes()), "{text}");
    }
}

#[test]
fn a_bot_reads_every_step_of_a_trade() {
    let ann = Name::new("Ann").unwrap();
    let item = ItemView { kind: ItemKind::new(14, 13), durability: 1, ..ItemView::default() };
    let steps = [
        Trade::Proposed(ann),
        Trade::Declined,
        Trade::Busy,
        Trade::Opened { partner: ann, level: 300, guild: Some(GuildId(7)) },
        Trade::ItemAdded(Slot(3), item),
        Trade::ItemRemoved(Slot(3)),
        Trade::OwnZenSet,
        Trade::PartnersZen(Zen(1_000_001)),
        Trade::Button(TradeButton::Reset),
        Trade::Ended(TradeResult::NoRoom),
    ];
    for (dialect, step) in Dialect::ALL.into_iter().flat_map(|dialect| steps.map(|step| (dialect, step))) {
        let mut packet = bytes::BytesMut::new();
        ServerMessage::Trade(step).encode(dialect, &mut packet);
        assert_eq!(ServerMessage::decode(dialect, &packet), Ok(ServerMessage::Trade(step)));
    }
}

/// An entry is 38 bytes in the classic dialect. MuMain's is 47, and it wants room for 16 buffs after them.
#[test]
fn a_transformed_player() {
    let M::PlayersAppear(players) = player(0x201, "Ann", Tile::new(3, 4), Appearance::default(), false)
    else {
        unreachable!()
    };
    let message = M::TransformedAppears { player: Box::new(players[0]), shape: MonsterKind(503) };
    for (dialect, entry) in [(Classic, 38), (Extended, 47 + 16)] {
        let bytes = bytes(dialect, &message);
        assert_eq!(bytes.len(), 5 + entry);
        assert_eq!(bytes[3..24], hex("4501 0201 0304 01F7 416E6E00000000000000 0304 03")[..]);
    }
    // MuMain passes the equipment to `ChangeCharacterExt`, which reads the classic layout.
    let nothing_worn = hex("FF FF FF FF F3 00 00 00 F8 00 00 F0 FF FF FF 00 00");
    assert_eq!(bytes(Extended, &message)[26..43], nothing_worn[..]);
}

/// They are the last field of MuMain's `PRECEIVE_JOIN_MAP_SERVER_EXTENDED`.
#[test]
fn resets_end_the_extended_character_sheet() {
    let sheet = M::EnteredWorld(Box::new(CharacterSheet { resets: 0x0102, ..CharacterSheet::default() }));
    assert_eq!(bytes(Extended, &sheet)[88..], hex("0000 0201")[..]);
}

#[test]
fn a_monsters_skill_names_its_target_without_a_flag() {
    let fall = M::SpecialAttack { animation: 37, attacker: ObjectId(0x1234), target: ObjectId(0x0201) };
    for dialect in [Classic, Extended] {
        writes(dialect, fall.clone(), "C1 0A 69 00 25 00 34 12 01 02");
    }
}
