//! The client's tables as they lie in its files. Numbers are little-endian, and each record is masked by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use devias_protocol::{ClassId, GateId, ItemKind, MapId, QuestStep, Rect, SkillId, Tile};

use super::rate::Rate;

const MASK: [u8; 3] = [0xFC, 0xCF, 0xAB];
const ITEMS_IN_GROUP: u16 = 512;
const GATES: u16 = 512;

/// One of the client's tables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Table {
    /// Names, sizes, requirements and some prices of items.
    Items,
    /// Costs, ranges and requirements of skills.
    Skills,
    /// The move list.
    Warps,
    /// Where the gates are, and the levels that they ask for.
    Gates,
    /// What the machines take, with fees and chances.
    Mixes,
    /// The places of master skills, and what they need.
    MasterTree,
    /// The pages of the quests in the T window.
    Quests,
}

/// Why a file cannot be read as a table.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    /// No table of this kind has the file's size.
    #[error(
        "it has {0} bytes, which no such table of Season 6 Episode 3 has; it is cut short, or of another version"
    )]
    WrongSize(usize),
    /// The file does not match its own checksum.
    #[error("its checksum is wrong; it is damaged, or of another version")]
    WrongChecksum,
    /// The file is whole, but its values make no sense.
    #[error("its items have impossible sizes; it is of another version")]
    OtherLayout,
    /// A record, counted from 0, holds something that the client could not use.
    #[error("record {0} has an impossible {1}; the file is damaged, or of another version")]
    Impossible(usize, &'static str),
}

/// For each of the seven lines of classes, the lowest step (1 to 3) that is allowed, or 0 if none is.
pub(super) type ClassSteps = [u8; 7];

#[derive(Debug)]
pub(super) struct ClientItem {
    pub name: String,
    /// Whether the name fills its field, and so may have lost its end.
    pub is_name_cut: bool,
    pub two_handed: bool,
    pub drop_level: u16,
    pub slot: u8,
    pub skill: u16,
    pub width: u8,
    pub height: u8,
    pub min_damage: u8,
    pub max_damage: u8,
    pub defense_rate: u8,
    pub defense: u8,
    pub attack_speed: u8,
    pub durability: u8,
    pub magic_durability: u8,
    pub magic_power: u8,
    /// In the order of `Attribute::ALL`.
    pub needs: [u16; 5],
    pub needs_level: u16,
    pub value: u8,
    pub price: u32,
    pub classes: ClassSteps,
}

#[derive(Debug)]
pub(super) struct ClientSkill {
    pub name: String,
    pub needs_level: u16,
    pub damage: u16,
    pub mana: u16,
    pub ability: u16,
    pub range: u32,
    pub delay_ms: u32,
    /// With a level it is a factor, and without one the energy itself.
    pub energy: u32,
    pub command: u16,
    pub classes: ClassSteps,
}

#[derive(Debug)]
pub(super) struct ClientMasterSkill {
    pub place: u16,
    pub first_points: u8,
    pub max_level: u8,
    /// A 0 stands for no skill.
    pub needs: [SkillId; 2],
    pub first_figure: f32,
}

#[derive(Debug)]
pub(super) struct ClientWarp {
    /// The name in the list, and another that the command takes.
    pub names: [String; 2],
    pub level: u32,
    pub fee: u32,
    pub gate: u32,
}

#[derive(Debug)]
pub(super) struct ClientGate {
    /// Whether players step on it. Otherwise they arrive there.
    pub is_entrance: bool,
    pub map: MapId,
    pub area: Rect,
    pub to: GateId,
    pub level: u16,
}

/// How a mix's fee is reckoned.
#[derive(Debug, Clone, Copy)]
pub(super) enum Fee {
    Fixed(u32),
    PerPercent(u32),
    /// It stands in the table of harmony options.
    Elsewhere,
}

#[derive(Debug)]
pub(super) struct ClientMix {
    /// The place of its list among the lists of the file. Each list belongs to a window.
    pub list: usize,
    pub number: u32,
    pub min_level: u32,
    pub fee: Fee,
    pub rate: Rate,
    pub ingredients: Vec<ClientIngredient>,
}

#[derive(Debug)]
pub(super) struct ClientIngredient {
    pub kinds: RangeInclusive<ItemKind>,
    pub levels: RangeInclusive<u32>,
    pub with_option: bool,
    pub least_durability: u32,
    pub least_count: u32,
    pub excellent: bool,
    pub needs_level_380: bool,
    pub ancient: bool,
    pub with_harmony: bool,
    pub with_sockets: bool,
}

/// The tables that have been read of one client.
#[derive(Debug, Default)]
pub struct ClientTables {
    pub(super) items: Option<BTreeMap<ItemKind, ClientItem>>,
    pub(super) skills: Option<BTreeMap<SkillId, ClientSkill>>,
    pub(super) warps: Option<BTreeMap<u16, ClientWarp>>,
    pub(super) gates: Option<BTreeMap<GateId, ClientGate>>,
    pub(super) mixes: Option<Vec<ClientMix>>,
    pub(super) master_tree: Option<BTreeMap<(ClassId, SkillId), ClientMasterSkill>>,
    pub(super) quest_pages: Option<BTreeSet<QuestStep>>,
    /// The tables whose names are not compared, since they are not in English.
    pub(super) translated: Vec<Table>,
}

impl Table {
    /// Every table.
    pub const ALL: [Table; 7] = [
        Table::Items,
        Table::Skills,
        Table::Warps,
        Table::Gates,
        Table::Mixes,
        Table::MasterTree,
        Table::Quests,
    ];

    /// Returns where the table may lie below a client's `Data` folder, in any letter case. The first is in English.
    pub fn paths(self) -> &'static [&'static str] {
        match self {
            Table::Items => &["Local/Eng/item_eng.bmd", "Local/Por/item_por.bmd", "Local/Spn/item_spn.bmd"],
            Table::Skills => {
                &["Local/Eng/skill_eng.bmd", "Local/Por/skill_por.bmd", "Local/Spn/skill_spn.bmd"]
            }
            Table::Warps => {
                &["Local/Eng/MoveReq_eng.bmd", "Local/Por/MoveReq_por.bmd", "Local/Spn/MoveReq_spn.bmd"]
            }
            Table::Gates => &["gate.bmd"],
            Table::Mixes => &["Local/mix.bmd"],
            Table::MasterTree => &["Local/MasterSkillTreeData.bmd"],
            Table::Quests => &["Local/QuestProgress.bmd"],
        }
    }
}

impl ClientTables {
    /// Reads one table from its file's bytes. After a failure the tables are as they were.
    pub fn read(&mut self, table: Table, file: &[u8], is_in_english: bool) -> Result<(), TableError> {
        match table {
            Table::Items => self.items = Some(read_items(file)?),
            Table::Skills => self.skills = Some(read_skills(file)?),
            Table::Warps => self.warps = Some(read_warps(file)?),
            Table::Gates => self.gates = Some(read_gates(file)?),
            Table::Mixes => self.mixes = Some(read_mixes(file)?),
            Table::MasterTree => self.master_tree = Some(read_master_tree(file)?),
            Table::Quests => self.quest_pages = Some(read_quest_pages(file)?),
        }
        self.translated.retain(|other| *other != table);
        self.translated.extend((!is_in_english).then_some(table));
        Ok(())
    }
}

/// One record without its mask. Its size has been checked, so every field lies within it.
struct Fields(Vec<u8>);

impl Fields {
    fn unmasked(record: &[u8]) -> Fields {
        Fields(record.iter().zip(MASK.iter().cycle()).map(|(byte, mask)| byte ^ mask).collect())
    }

    fn bytes<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|offset| self.0[at + offset])
    }

    fn u16(&self, at: usize) -> u16 {
        u16::from_le_bytes(self.bytes(at))
    }

    fn u32(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.bytes(at))
    }

    /// Names are printed to a terminal, so control characters are left out.
    fn text(&self, at: usize, room: usize) -> String {
        let letters = self.0[at..at + room].split(|byte| *byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(letters).trim().chars().filter(|letter| !letter.is_control()).collect()
    }
}

fn records(bytes: &[u8], size: usize) -> impl Iterator<Item = (usize, Fields)> {
    bytes.chunks_exact(size).map(Fields::unmasked).enumerate()
}

fn require(holds: bool, record: usize, field: &'static str) -> Result<(), TableError> {
    if holds { Ok(()) } else { Err(TableError::Impossible(record, field)) }
}

/// Returns the checksum of masked records. Words are in turn added and XORed, and every fourth stirs the sum.
fn checksum(body: &[u8], key: u32) -> u32 {
    let words = body.chunks_exact(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]));
    words.zip(0u32..).fold(key << 9, |sum, (word, place)| {
        let sum = if (place + key).is_multiple_of(2) { sum ^ word } else { sum.wrapping_add(word) };
        if place.is_multiple_of(4) { sum ^ (sum.wrapping_add(key) >> (place % 8 + 1)) } else { sum }
    })
}

/// Returns the records of a table that ends in a checksum. It has `count` of them, of one of the `sizes`.
fn summed_records(
    file: &[u8],
    count: usize,
    sizes: [usize; 2],
    key: u32,
) -> Result<impl Iterator<Item = (usize, Fields)>, TableError> {
    let size = sizes.into_iter().find(|size| count * size + 4 == file.len());
    let size = size.ok_or(TableError::WrongSize(file.len()))?;
    let (body, sum) = file.split_at(count * size);
    if sum != checksum(body, key).to_le_bytes() {
        return Err(TableError::WrongChecksum);
    }
    Ok(records(body, size))
}

fn kind_at(index: u16) -> ItemKind {
    ItemKind::new((index / ITEMS_IN_GROUP) as u8, index % ITEMS_IN_GROUP)
}

fn read_items(file: &[u8]) -> Result<BTreeMap<ItemKind, ClientItem>, TableError> {
    let mut items = BTreeMap::new();
    // The original client has 30 bytes for a name, and MuMain's editor saves 50.
    for (index, record) in summed_records(file, 16 * usize::from(ITEMS_IN_GROUP), [84, 104], 0xE2F1)? {
        let start = record.0.len() - 54;
        let byte = |at: usize| record.0[start + at];
        let word = |at: usize| record.u16(start + at);
        let item = ClientItem {
            name: record.text(0, start),
            is_name_cut: record.0[start - 2] != 0,
            two_handed: byte(0) != 0,
            drop_level: word(2),
            slot: byte(4),
            skill: word(6),
            width: byte(8),
            height: byte(9),
            min_damage: byte(10),
            max_damage: byte(11),
            defense_rate: byte(12),
            defense: byte(13),
            attack_speed: byte(15),
            durability: byte(17),
            magic_durability: byte(18),
            magic_power: byte(19),
            needs: [20, 22, 26, 24, 28].map(word),
            needs_level: word(30),
            value: byte(32),
            price: record.u32(start + 34),
            classes: record.bytes(start + 39),
        };
        // Some entries have a name and nothing else. The client cannot lay those into a bag.
        if item.width > 0 && item.height > 0 {
            items.insert(kind_at(index as u16), item);
        }
    }
    // Another version has this size and checksum, but its fields lie elsewhere. It shows in sizes that fit no bag.
    let too_large = items.values().filter(|item| item.width > 8 || item.height > 8).count();
    if 10 * too_large >= items.len() {
        return Err(TableError::OtherLayout);
    }
    Ok(items)
}

fn read_skills(file: &[u8]) -> Result<BTreeMap<SkillId, ClientSkill>, TableError> {
    let mut skills = BTreeMap::new();
    for (index, record) in summed_records(file, 650, [88, 108], 0x5A18)? {
        // After the longer name, two bytes of padding come before the range.
        let (start, range_at) = if record.0.len() == 88 { (32, 40) } else { (50, 60) };
        let skill = ClientSkill {
            name: record.text(0, start),
            needs_level: record.u16(start),
            damage: record.u16(start + 2),
            mana: record.u16(start + 4),
            ability: record.u16(start + 6),
            range: record.u32(range_at),
            delay_ms: record.u32(range_at + 4),
            energy: record.u32(range_at + 8),
            command: record.u16(range_at + 12),
            classes: record.bytes(range_at + 24),
        };
        if !skill.name.is_empty() {
            skills.insert(SkillId(index as u16), skill);
        }
    }
    Ok(skills)
}

fn read_master_tree(file: &[u8]) -> Result<BTreeMap<(ClassId, SkillId), ClientMasterSkill>, TableError> {
    /// The third classes, in the order of their bits.
    const CLASSES: [u8; 7] = [7, 3, 11, 23, 13, 17, 25];
    let mut tree = BTreeMap::new();
    for (_, record) in summed_records(file, 512, [24, 24], 0x2BC1)? {
        let owners = CLASSES.into_iter().enumerate().filter(|(bit, _)| record.u16(2) & (1 << bit) != 0);
        for (_, class) in owners {
            let skill = ClientMasterSkill {
                place: record.u16(0),
                first_points: record.0[5],
                max_level: record.0[6],
                needs: [8, 12].map(|at| SkillId(record.u16(at))),
                first_figure: f32::from_le_bytes(record.bytes(20)),
            };
            tree.insert((ClassId(class), SkillId(record.u16(16))), skill);
        }
    }
    Ok(tree)
}

fn read_quest_pages(file: &[u8]) -> Result<BTreeSet<QuestStep>, TableError> {
    const SIZE: usize = 41;
    if file.is_empty() || !file.len().is_multiple_of(SIZE) {
        return Err(TableError::WrongSize(file.len()));
    }
    let mut pages = BTreeSet::new();
    for (place, page) in records(file, SIZE) {
        // Clients have two windows in which a page can open.
        let [window] = page.bytes(4);
        require(window <= 1, place, "window")?;
        pages.insert(QuestStep { number: page.u16(0), group: page.u16(2) });
    }
    Ok(pages)
}

fn read_warps(file: &[u8]) -> Result<BTreeMap<u16, ClientWarp>, TableError> {
    const SIZE: usize = 84;
    let wrong_size = TableError::WrongSize(file.len());
    let (count, body) = file.split_first_chunk().ok_or(wrong_size.clone())?;
    let count = u32::from_le_bytes(*count) as usize;
    // The file may have room for more entries than it counts.
    if count == 0 || !body.len().is_multiple_of(SIZE) || count > body.len() / SIZE {
        return Err(wrong_size);
    }
    let mut warps = BTreeMap::new();
    for (place, record) in records(body, SIZE).take(count) {
        let warp = ClientWarp {
            names: [record.text(4, 32), record.text(36, 32)],
            level: record.u32(68),
            fee: record.u32(76),
            gate: record.u32(80),
        };
        require(warp.level <= u16::MAX.into(), place, "level")?;
        require(warp.gate < GATES.into(), place, "gate")?;
        let is_new = u16::try_from(record.u32(0)).is_ok_and(|index| warps.insert(index, warp).is_none());
        require(is_new, place, "index")?;
    }
    Ok(warps)
}

fn read_gates(file: &[u8]) -> Result<BTreeMap<GateId, ClientGate>, TableError> {
    const SIZE: usize = 14;
    if file.len() != usize::from(GATES) * SIZE {
        return Err(TableError::WrongSize(file.len()));
    }
    let mut gates = BTreeMap::new();
    for (index, record) in records(file, SIZE) {
        let [kind, map, x1, y1, x2, y2] = record.bytes(0);
        require(kind <= 2, index, "kind of gate")?;
        require(record.u16(6) < GATES, index, "destination")?;
        if record.bytes(0) != [0; 6] {
            let gate = ClientGate {
                is_entrance: kind == 1,
                map: MapId(map),
                area: Rect::new(Tile::new(x1, y1), Tile::new(x2, y2)),
                to: GateId(record.u16(6)),
                level: record.u16(10),
            };
            gates.insert(GateId(index as u16), gate);
        }
    }
    Ok(gates)
}

fn read_mixes(file: &[u8]) -> Result<Vec<ClientMix>, TableError> {
    const LISTS: usize = 14;
    const SIZE: usize = 656;
    let wrong_size = TableError::WrongSize(file.len());
    let (header, body) = file.split_at_checked(4 * LISTS).ok_or(wrong_size.clone())?;
    let header = Fields::unmasked(header);
    let counts: Vec<u32> = (0..LISTS).map(|list| header.u32(4 * list)).collect();
    if counts.iter().map(|count| u64::from(*count) * SIZE as u64).sum::<u64>() != body.len() as u64 {
        return Err(wrong_size);
    }
    let lists = counts.iter().enumerate().flat_map(|(list, count)| (0..*count).map(move |_| list));
    records(body, SIZE).zip(lists).map(|((place, record), list)| read_mix(&record, place, list)).collect()
}

fn read_mix(record: &Fields, place: usize, list: usize) -> Result<ClientMix, TableError> {
    let fee = match record.0[56] {
        b'A' | b'C' => Fee::Fixed(record.u32(60)),
        b'B' => Fee::PerPercent(record.u32(60)),
        b'D' => Fee::Elsewhere,
        _ => return Err(TableError::Impossible(place, "kind of fee")),
    };
    let token_count = record.u32(64) as usize;
    require(token_count <= 32, place, "formula")?;
    let token = |index| (record.u32(68 + 8 * index), f32::from_le_bytes(record.bytes(72 + 8 * index)));
    let tokens: Vec<_> = (0..token_count).map(token).collect();
    let rate = Rate::parse(&tokens, record.u32(324)).ok_or(TableError::Impossible(place, "formula"))?;
    let ingredient_count = record.u32(652) as usize;
    require((1..=8).contains(&ingredient_count), place, "number of ingredients")?;
    let mut ingredients = Vec::new();
    for at in (0..ingredient_count).map(|index| 332 + 40 * index) {
        let is_flagged = |bit: u32| record.u32(at + 36) & bit != 0;
        let ingredient = ClientIngredient {
            kinds: kind_at(record.u16(at))..=kind_at(record.u16(at + 2)),
            levels: record.u32(at + 4)..=record.u32(at + 8),
            with_option: record.u32(at + 12) > 0,
            least_durability: record.u32(at + 20),
            least_count: record.u32(at + 28),
            excellent: is_flagged(1),
            needs_level_380: is_flagged(2),
            ancient: is_flagged(4),
            with_harmony: is_flagged(8),
            with_sockets: is_flagged(16),
        };
        let is_sound = !ingredient.kinds.is_empty() && !ingredient.levels.is_empty();
        require(is_sound && ingredient.least_count <= 255, place, "ingredient")?;
        ingredients.push(ingredient);
    }
    Ok(ClientMix { list, number: record.u32(4), min_level: record.u32(52), fee, rate, ingredients })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a whole table with one item, whose width lies at this place of its record.
    fn table_of_one(record_size: usize, width_at: usize, size: [u8; 2]) -> Vec<u8> {
        let mut plain = vec![0; 8192 * record_size];
        plain[width_at..width_at + 2].copy_from_slice(&size);
        let mut file: Vec<u8> = records(&plain, record_size).flat_map(|(_, masked)| masked.0).collect();
        file.extend(checksum(&file, 0xE2F1).to_le_bytes());
        file
    }

    #[test]
    fn a_table_of_items_may_have_long_names_but_not_another_layout() {
        let long_names = read_items(&table_of_one(104, 58, [1, 2])).unwrap();
        assert_eq!(long_names[&ItemKind::new(0, 0)].height, 2);
        // An older version has the Kris's damage where its size is now.
        assert_eq!(read_items(&table_of_one(84, 38, [6, 11])).err(), Some(TableError::OtherLayout));
    }
}
