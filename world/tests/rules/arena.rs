//! Casters and things to cast at, on the Silent Map.

use devias_world::Role;
use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;

use crate::*;

pub const WIZARD: ClassId = ClassId(0);
pub const KNIGHT: ClassId = ClassId(4);
pub const ELF: ClassId = ClassId(8);
pub const HERE: Tile = Tile::new(100, 100);
/// It neither walks nor strikes.
pub const GATE: MonsterKind = MonsterKind(131);

pub fn caster(kit: &mut Kit, name: &str, class: ClassId, energy: u16) -> Client {
    let client = kit.join_as(name, class, Role::GameMaster);
    for command in
        ["/move Silent Map 100 100", "/setlevel 200", "/set vit 5000", &format!("/set ene {energy}")]
    {
        kit.say(client, command);
    }
    client
}

pub fn read(kit: &mut Kit, client: Client, group: u8, number: u16) -> Vec<ServerMessage> {
    kit.say(client, &format!("/item {group} {number}"));
    let slot = kit.slots_of(client, ItemKind::new(group, number))[0];
    kit.request(client, ClientMessage::UseItem { slot, target: Slot(0), removes: false })
}

/// With 10,000 life and no defense.
pub fn dummy(kit: &mut Kit, client: Client, kind: MonsterKind, (dx, dy): (i8, i8)) -> ObjectId {
    let tile = Tile::new(HERE.x.wrapping_add_signed(dx), HERE.y.wrapping_add_signed(dy));
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(kind, tile, Direction::default());
    monster.figures = Some(Figures {
        level: 1,
        health: 10_000,
        min_damage: 0,
        max_damage: 0,
        defense: 0,
        attack_rate: 0,
        defense_rate: 0,
    });
    kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    kit.monsters(client).find(|monster| monster.tile() == tile).unwrap().object()
}

pub fn at(skill: u16, target: ObjectId) -> ClientMessage {
    ClientMessage::Cast { skill: SkillId(skill), target, casting: Casting::Targeted }
}

pub fn hits(messages: &[ServerMessage]) -> Vec<Hit> {
    let on_monsters = messages.iter().filter_map(|message| match message {
        ServerMessage::Hit(hit) if hit.shield_left.is_none() => Some(*hit),
        _ => None,
    });
    on_monsters.collect()
}

pub const LORD: ClassId = ClassId(16);
pub const SUMMONER: ClassId = ClassId(20);
pub const FIGHTER: ClassId = ClassId(24);

/// A world in which the promoted classes can be created, and every class knows all its skills.
pub fn kit_of_masters() -> Kit {
    static GAME: OnceLock<Game> = OnceLock::new();
    let load = || {
        let mut source = source();
        for (file, from, to) in [("seed-data/skills.csv", 3, 4), ("seed-data/classes.csv", usize::MAX, 3)] {
            let text = String::from_utf8(source.files.get(file).unwrap().to_vec()).unwrap();
            let rows = text.lines().enumerate().map(|(line, row)| {
                let mut cells: Vec<_> = row.split(',').collect();
                if line > 0 {
                    cells[to] = cells.get(from).copied().unwrap_or("yes");
                }
                cells.join(",") + "\n"
            });
            source.files.add_edited(file, rows.collect::<String>());
        }
        source.load().unwrap()
    };
    Kit::new(GAME.get_or_init(load).clone())
}

pub fn around(skill: u16, target: ObjectId) -> ClientMessage {
    ClientMessage::Cast { skill: SkillId(skill), target, casting: Casting::Area(Aim { at: HERE, angle: 64 }) }
}

pub fn blow_at(target: ObjectId) -> ClientMessage {
    ClientMessage::Hit { target, animation: 120, facing: Direction::default() }
}

pub fn fresh(kit: &Kit, name: &str, level: u8) -> ItemView {
    let items = &kit.world().data().items;
    items.fresh(devias_world::seed::Parser::parse(items, name).unwrap(), level)
}

/// Returns where it lies.
pub fn give(kit: &mut Kit, client: Client, item: ItemView) -> Slot {
    let id = kit.id(client);
    kit.act(|world| world.exchange(id, &[], &[item])).unwrap();
    let bag = kit.player(client).belongings().bag();
    bag.filter(|placed| placed.item.state.kind == item.kind).max_by_key(|placed| placed.item.id).unwrap().slot
}

#[track_caller]
pub fn wear(kit: &mut Kit, client: Client, item: ItemView, slot: Slot) {
    let from = (Storage::INVENTORY, give(kit, client, item));
    let replies = kit.request(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, slot) });
    assert!(matches!(replies[0], ServerMessage::ItemMoved { .. }), "{replies:?}");
}

pub fn consume(kit: &mut Kit, client: Client, item: ItemView) -> Vec<ServerMessage> {
    let slot = give(kit, client, item);
    kit.request(client, ClientMessage::UseItem { slot, target: Slot(0), removes: false })
}

pub fn vitals(kit: &Kit, client: Client) -> Vitals {
    kit.player(client).character().vitals
}

/// Moves a game master next to the first NPC of this kind on a map.
pub fn visit(kit: &mut Kit, client: Client, map: &str, npc: MonsterKind) -> Vec<ServerMessage> {
    kit.say(client, &format!("/move {map} 128 128"));
    let tile = kit.nearest(client, npc).tile();
    kit.say(client, &format!("/move {map} {} {}", tile.x + 1, tile.y));
    kit.talk_to(client, npc)
}

/// One that strikes for exactly this much, and always hits, beside the client.
pub fn brute(kit: &mut Kit, client: Client, kind: MonsterKind, damage: u32) -> ObjectId {
    let instance = kit.player(client).instance();
    let tile = Tile::new(HERE.x, HERE.y + 1);
    let mut monster = NewMonster::new(kind, tile, Direction::default());
    let min_damage = damage;
    let max_damage = damage;
    monster.figures = Some(Figures {
        level: 1,
        health: 1_000_000,
        min_damage,
        max_damage,
        attack_rate: u32::MAX,
        ..Figures::default()
    });
    let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    kit.world().monster(id).unwrap().object()
}
