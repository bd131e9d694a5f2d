//! Gates, statues, the door, towers, guards, catapults and Life Stones.

use super::*;

const LEVER: MonsterKind = MonsterKind(219);
const GAP: Tile = Tile::new(93, 115);
const AT_GATE: Tile = Tile::new(93, 113);
const AT_LEVER: Tile = Tile::new(93, 117);
const STONE: MonsterKind = MonsterKind(278);
const STONE_ITEM: ItemKind = ItemKind::new(13, 11);

fn is_open(kit: &Kit) -> bool {
    kit.world().is_walkable(kit.world().standing_instance(VALLEY).unwrap(), GAP)
}

fn pull(kit: &mut Kit, client: Client, open: bool) -> Vec<ServerMessage> {
    let gate = kit.nearest(client, GATE).object();
    kit.request(client, BattleRequest::MoveGate { gate, open }.into())
}

#[test]
fn between_battles_the_gates_are_open_cannot_be_hurt_and_obey_the_owner() {
    let mut siege = Siege::before(game());
    siege.kit.wait_seconds(1);
    let Siege { kit, lions, wolves, .. } = &mut siege;
    assert!(is_open(kit) && on_map(kit, GATE).iter().all(|gate| !gate.can_be_hurt()));
    assert_told(&pull(kit, lions[1], false), "too far");
    go(kit, wolves[0], GAP);
    assert_told(&pull(kit, wolves[0], false), "Only those who hold the castle");
    go(kit, lions[1], AT_LEVER);
    let gate = kit.nearest(lions[1], GATE).object();
    assert_eq!(news_in(&kit.talk_to(lions[1], LEVER)), [SiegeBattle::Lever(gate)]);
    assert!(news_in(&pull(kit, lions[1], false)).contains(&SiegeBattle::GateMoved { gate, is_open: false }));
    assert!(!is_open(kit));
    assert_eq!(kit.place(wolves[0]).1, Tile::new(93, 114), "nobody is walled in");
    kit.wait_seconds(5);
    kit.crash();
    kit.wait_seconds(1);
    assert!(!is_open(kit));
    assert_eq!([GATE, LEVER].map(|kind| on_map(kit, kind).len()), [6, 6]);
}

#[test]
fn a_gate_is_shut_until_a_defender_opens_it_or_an_attacker_breaks_it() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    assert!(!is_open(&kit));
    let can_be_struck = |gate: &&Monster| kit.world().is_walkable(gate.instance(), gate.tile());
    assert!(on_map(&kit, GATE).iter().all(can_be_struck), "MuMain does not strike into a wall");
    go(&mut kit, lions[0], AT_LEVER);
    let gate = kit.nearest(lions[0], GATE).object();
    assert_told(&strike(&mut kit, lions[0], gate), "on your side");
    pull(&mut kit, lions[0], true);
    assert!(is_open(&kit));
    let shown = go(&mut kit, wolves[0], AT_GATE);
    let appears_open = |it: &ServerMessage| matches!(it, ServerMessage::MonstersAppear(all) if all.iter().any(|it| it.id == gate && it.effect == Some(BuffId(13))));
    assert!(shown.iter().any(appears_open));
    pull(&mut kit, lions[0], false);
    strike(&mut kit, wolves[0], gate);
    assert!(kit.nearest(wolves[0], GATE).health() < 1_900_000);
    kit.kill(wolves[0], 1, |monster| monster.object() == gate);
    assert!(is_open(&kit));
    assert_told(&kit.received(lions[1]), "Gate 5 has fallen");
    assert_told(&kit.talk_to(lions[0], LEVER), "destroyed");
}

pub(super) fn drink_bless(kit: &mut Kit, client: Client) {
    give(kit, client, ItemKind::new(14, 7), 0);
    let slot = kit.slots_of(client, ItemKind::new(14, 7))[0];
    kit.send(client, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
}

#[test]
fn a_potion_of_bless_adds_a_fifth_against_a_gate_for_a_minute_and_nothing_against_a_player() {
    // Both sieges roll the same dice.
    let [sober, blessed] = [false, true].map(|drinks| {
        let Siege { mut kit, lions: [lion, _], wolves: [wolf, ..], .. } = Siege::new();
        kit.say(wolf, "/set str 3000");
        kit.say(wolf, "/set agi 30000");
        give(&mut kit, wolf, ItemKind::new(14, 7), 0);
        if drinks {
            let slot = kit.slots_of(wolf, ItemKind::new(14, 7))[0];
            kit.send(wolf, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
        }
        go(&mut kit, wolf, AT_GATE);
        go(&mut kit, lion, Tile::new(93, 112));
        let gate = kit.nearest(wolf, GATE).object();
        let lion = kit.player(lion).object();
        [(0, gate), (0, lion), (60, gate)].map(|(wait, target)| {
            kit.wait_seconds(wait);
            let dealt = |message: ServerMessage| match message {
                ServerMessage::Hit(hit) if hit.victim == target => hit.damage + hit.shield_damage,
                _ => 0,
            };
            strike(&mut kit, wolf, target).into_iter().map(dealt).sum::<u32>()
        })
    });
    assert!(sober.iter().all(|damage| *damage > 5), "{sober:?}");
    assert_eq!(blessed, [sober[0] * 6 / 5, sober[1], sober[2]]);
}

#[test]
fn gates_wear_a_weapon_unless_a_potion_of_bless_protects_it() {
    let lost = [false, true].map(|drinks| {
        let Siege { mut kit, wolves: [wolf, ..], .. } = Siege::new();
        kit.say(wolf, "/set str 200");
        let durability = |kit: &Kit| {
            kit.player(wolf).belongings().get(Storage::INVENTORY, Slot::WEAPON).unwrap().state.durability
        };
        let before = durability(&kit);
        go(&mut kit, wolf, AT_GATE);
        let gate = kit.nearest(wolf, GATE).object();
        for second in 0..110 {
            if drinks && second % 50 == 0 {
                drink_bless(&mut kit, wolf);
            }
            strike(&mut kit, wolf, gate);
        }
        before - durability(&kit)
    });
    assert_eq!(lost, [2, 0]);
}

#[test]
fn an_upgraded_statue_regains_life() {
    let upgrades = "seed-data/castle-siege/upgrades.csv";
    let regenerating = source(&[(upgrades, "statue,regeneration,0,0", "statue,regeneration,0,1")]);
    let Siege { mut kit, wolves: [wolf, ..], .. } = Siege::before(regenerating.load().unwrap()).begun();
    kit.say(wolf, "/set str 60000");
    go(&mut kit, wolf, Tile::new(82, 129));
    let statue = kit.nearest(wolf, STATUE).object();
    while kit.nearest(wolf, STATUE).health() > 1_470_000 {
        strike(&mut kit, wolf, statue);
    }
    let hurt = kit.nearest(wolf, STATUE).health();
    kit.wait_seconds(5);
    assert_eq!(kit.nearest(wolf, STATUE).health(), hurt + 15_000);
}

#[test]
fn the_door_admits_only_defenders_while_a_statue_stands() {
    let mut siege = Siege::new();
    let passes = |kit: &mut Kit, client| {
        go(kit, client, Tile::new(94, 241));
        kit.send(client, ClientMessage::EnterGate(GateId(96)));
        is_in(kit, client, [164, 198, 187, 209])
    };
    assert!(passes(&mut siege.kit, siege.lions[0]));
    siege.kit.kill(siege.wolves[0], 3, |monster| monster.kind() == STATUE);
    assert!(!passes(&mut siege.kit, siege.wolves[0]));
    assert_eq!(on_map(&siege.kit, MonsterKind(215)).len(), 1);
    siege.kit.kill(siege.wolves[0], 1, |monster| monster.kind() == STATUE);
    assert!(passes(&mut siege.kit, siege.wolves[0]));
    assert!(on_map(&siege.kit, MonsterKind(215)).is_empty());
}

fn was_hit(kit: &mut Kit, client: Client) -> bool {
    let me = kit.player(client).object();
    kit.received(client).iter().any(|it| matches!(it, ServerMessage::Hit(hit) if hit.victim == me))
}

#[test]
fn towers_and_hired_guards_strike_the_attackers_alone() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    kit.say(lions[0], "/setmoney 700000");
    kit.expect(lions[0], "/siege hire archer", "inside the walls");
    let yard = Tile::new(93, 150);
    for client in [lions[0], lions[1], wolves[0]] {
        go(&mut kit, client, yard);
    }
    kit.expect(lions[1], "/siege hire archer", "officers");
    kit.expect(wolves[0], "/siege hire archer", "officers");
    kit.expect(lions[0], "/siege hire archer", "1 of 40");
    kit.expect(lions[0], "/siege hire spearman", "500,000");
    assert_eq!(zen(&kit, lions[0]), 200_000);
    assert_eq!([286, 287].map(|kind| on_map(&kit, MonsterKind(kind)).len()), [1, 0]);
    go(&mut kit, lions[1], Tile::new(76, 130));
    go(&mut kit, wolves[1], Tile::new(72, 130));
    kit.wait_seconds(5);
    assert_eq!(
        [lions[0], lions[1], wolves[0], wolves[1]].map(|it| was_hit(&mut kit, it)),
        [false, false, true, true]
    );
}

#[test]
fn a_catapult_hurts_the_enemies_in_its_zone_and_needs_time_to_reload() {
    let one_tile = source(&[(FILE, "\"62,103-72,112\"", "\"93,92\"")]);
    let Siege { mut kit, lions, wolves, .. } = Siege::before(one_tile.load().unwrap()).begun();
    for client in [wolves[0], lions[1]] {
        go(&mut kit, client, Tile::new(63, 21));
    }
    let engine = MonsterKind(221);
    let catapult = kit.nearest(wolves[0], engine).object();
    let fire =
        |kit: &mut Kit, client, zone| kit.request(client, BattleRequest::Fire { catapult, zone }.into());
    let kind = Catapult::Attackers;
    assert_eq!(news_in(&kit.talk_to(wolves[0], engine)), [SiegeBattle::CatapultWindow { catapult, kind }]);
    assert_told(&fire(&mut kit, lions[1], 1), "not for your side");
    assert_told(&fire(&mut kit, wolves[1], 1), "too far");
    for zone in [0, 5] {
        assert_eq!(news_in(&fire(&mut kit, wolves[0], zone)), []);
    }
    let at = Tile::new(93, 92);
    assert_eq!(news_in(&fire(&mut kit, wolves[0], 1)), [SiegeBattle::CatapultFired { catapult, kind, at }]);
    assert_told(&fire(&mut kit, wolves[0], 1), "ready again in 5 s");
    assert!(heard(&mut kit, lions[0]).contains(&SiegeBattle::StoneFalls { kind, at }));
    kit.wait_seconds(2);
    assert_eq!([lions[0], wolves[1], lions[1]].map(|it| was_hit(&mut kit, it)), [true, false, false]);
}

#[test]
fn the_defenders_catapult_has_three_zones_and_hurts_the_attackers() {
    let one_tile = source(&[(FILE, "\"84,52-102,66\"", "\"93,92\"")]);
    let Siege { mut kit, lions, wolves, .. } = Siege::before(one_tile.load().unwrap()).begun();
    for client in [lions[0], wolves[1]] {
        go(&mut kit, client, Tile::new(78, 191));
    }
    let engine = MonsterKind(222);
    let catapult = kit.nearest(lions[0], engine).object();
    let fire =
        |kit: &mut Kit, client, zone| kit.request(client, BattleRequest::Fire { catapult, zone }.into());
    let kind = Catapult::Defenders;
    assert_eq!(news_in(&kit.talk_to(lions[0], engine)), [SiegeBattle::CatapultWindow { catapult, kind }]);
    assert_told(&fire(&mut kit, wolves[1], 3), "not for your side");
    assert_eq!(news_in(&fire(&mut kit, lions[0], 4)), []);
    let at = Tile::new(93, 92);
    assert_eq!(news_in(&fire(&mut kit, lions[0], 3)), [SiegeBattle::CatapultFired { catapult, kind, at }]);
    kit.wait_seconds(2);
    assert_eq!([wolves[0], wolves[2], lions[1]].map(|it| was_hit(&mut kit, it)), [true, true, false]);
}

pub(super) fn place_stone(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    if kit.count(client, STONE_ITEM) == 0 {
        give(kit, client, STONE_ITEM, 1);
    }
    let slot = kit.slots_of(client, STONE_ITEM)[0];
    kit.request(client, ClientMessage::UseItem { slot, target: Slot(0), removes: false })
}

#[test]
fn a_life_stone_is_built_in_a_minute_and_then_takes_its_sides_dead() {
    let mut siege = Siege::before(game());
    assert_told(&place_stone(&mut siege.kit, siege.wolves[2]), "only in the battle");
    let Siege { mut kit, lions, wolves, .. } = siege.begun();
    assert_told(&place_stone(&mut kit, lions[0]), "attackers' officers");
    assert_eq!(kit.count(lions[0], STONE_ITEM), 1);
    place_stone(&mut kit, wolves[2]);
    assert_eq!(kit.count(wolves[2], STONE_ITEM), 0);
    assert_told(&place_stone(&mut kit, wolves[1]), "already");
    slay(&mut kit, lions[0], wolves[0]);
    assert!(is_in_attackers_camp(&kit, wolves[0]));
    kit.wait_seconds(60);
    let stone = kit.nearest(wolves[2], STONE).object();
    let mut steps = heard(&mut kit, wolves[2]);
    steps.retain(|news| matches!(news, SiegeBattle::Building { .. }));
    steps.dedup();
    assert_eq!(steps, (0..=5).map(|step| SiegeBattle::Building { stone, step }).collect::<Vec<_>>());
    slay(&mut kit, lions[0], wolves[0]);
    assert!(kit.place(wolves[0]).1.distance(FIELD) <= 1);

    let [lion, wolf] = [lions[0], wolves[0]].map(|client| kit.id(client));
    kit.act(|world| world.hurt_foe(lion, wolf, 100_000) && world.hurt_foe(wolf, lion, 100_000));
    let lives = |kit: &Kit| [lions[0], wolves[0]].map(|client| kit.player(client).character().vitals.health);
    let before = lives(&kit);
    kit.wait_seconds(1);
    let percent = kit.player(wolves[0]).maximum().health / 100;
    assert!(lives(&kit)[0] < before[0] + percent && lives(&kit)[1] >= before[1] + percent);

    for answer in ["finished in", "finished in", "used all"] {
        assert_eq!(kit.kill(lions[0], 1, |monster| monster.kind() == STONE), 1);
        assert_told(&place_stone(&mut kit, wolves[1]), answer);
    }
}

#[test]
fn a_wizard_cannot_teleport_past_a_shut_gate() {
    let mut siege = Siege::new();
    let kit = &mut siege.kit;
    let wizard = kit.join_as("Wiz", ClassId(0), devias::world::Role::GameMaster);
    for command in ["/setlevel 300", "/set vit 60000", "/set ene 3000", "/item 15 5"] {
        kit.say(wizard, command);
    }
    let slot = kit.slots_of(wizard, ItemKind::new(15, 5))[0];
    kit.send(wizard, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    go(kit, wizard, Tile::new(93, 112));
    kit.act(|world| {
        let valley = world.standing_instance(VALLEY).unwrap();
        for (from, to) in [(80, 91), (96, 105)] {
            let wall = Rect::new(Tile::new(from, 114), Tile::new(to, 115));
            world.change_terrain(valley, wall, TerrainFlags::WALL, true);
        }
    });
    let jump = |kit: &mut Kit, y| {
        kit.wait_seconds(3);
        kit.send(wizard, ClientMessage::Teleport(Tile::new(93, y)));
        kit.place(wizard).1.y
    };
    assert_eq!([117, 113].map(|y| jump(kit, y)), [112, 113]);
    kit.kill(siege.wolves[0], 1, |monster| monster.kind() == GATE && monster.tile() == Tile::new(93, 114));
    assert_eq!(jump(kit, 117), 117);
}
