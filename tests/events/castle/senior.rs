//! Gates and statues, and the lord's mix.

use super::*;

const GATE: StructureId = StructureId { kind: 277, number: 2 };
const STATUE: StructureId = StructureId { kind: 283, number: 4 };

fn row(kit: &mut Kit, client: Client, id: StructureId) -> StructureRow {
    let request = if id.kind == GATE.kind { CastleRequest::ListGates } else { CastleRequest::ListStatues };
    let CastleNews::Structures(Ok(rows)) = ask(kit, client, request) else { panic!("no list") };
    rows[id.number as usize - 1]
}

/// As a battle would leave it.
fn damage_gate(kit: &mut Kit, defense_level: u8, life: u32) {
    let json = format!(
        r#"[[{{"kind":"gate","number":2}},{{"defense_level":{defense_level},"regeneration_level":0,"life_level":0,"life":{life}}}]]"#
    );
    kit.on_another_channel(|store| store.set_server_value("castle-siege/rehearsal/structures", Some(&json)));
}

fn give_jewels(kit: &mut Kit, client: Client, count: usize) {
    for _ in 0..count {
        give(kit, client, GUARDIAN, 0);
    }
}

#[test]
fn the_structures_are_numbered_as_in_the_clients_picture() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    let places = [GATE, STATUE].map(|id| row(&mut kit, lord, StructureId { number: 1, ..id }).at);
    assert_eq!(places, [Tile::new(93, 204), Tile::new(94, 227)], "the first is nearest to the throne");
}

#[test]
fn repairs_and_new_gates_cost_what_the_client_shows() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    let failed = CastleRefusal::Failed;
    assert_eq!(ask(&mut kit, lord, CastleRequest::Repair(GATE)), CastleNews::Repaired(Err(failed)));
    assert_eq!(ask(&mut kit, lord, CastleRequest::Buy(GATE)), CastleNews::Bought(Err(failed)));
    damage_gate(&mut kit, 2, 900_000);
    assert_eq!(ask(&mut kit, lord, CastleRequest::Repair(GATE)), CastleNews::Repaired(Ok((GATE, 1_900_000))));
    assert_eq!(zen(&kit, lord), 93_000_000);
    kit.wait_seconds(1);

    damage_gate(&mut kit, 0, 0);
    assert_eq!(ask(&mut kit, lord, CastleRequest::Repair(GATE)), CastleNews::Repaired(Err(failed)));
    kit.say(lord, "/setmoney 9499999");
    assert_eq!(
        ask(&mut kit, lord, CastleRequest::Buy(GATE)),
        CastleNews::Bought(Err(CastleRefusal::TooLittleZen))
    );
    kit.say(lord, "/setmoney 9500000");
    assert_eq!(ask(&mut kit, lord, CastleRequest::Buy(GATE)), CastleNews::Bought(Ok(GATE)));
    assert_eq!((row(&mut kit, lord, GATE).life, zen(&kit, lord)), (1_900_000, 0));
}

#[test]
fn an_upgrade_takes_its_jewels_and_zen_once_or_not_at_all() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    let upgrade = |kit: &mut Kit, id, upgrade, value| match ask(
        kit,
        lord,
        CastleRequest::Upgrade(id, upgrade, value),
    ) {
        CastleNews::Upgraded(result) => result.map(|(_, _, value)| value),
        other => panic!("{other:?}"),
    };
    give_jewels(&mut kit, lord, 2);
    assert_eq!(upgrade(&mut kit, STATUE, Upgrade::Life, 2_200_000), Err(CastleRefusal::TooFewJewels));
    give_jewels(&mut kit, lord, 12);
    assert_eq!(upgrade(&mut kit, STATUE, Upgrade::Life, 2_200_000), Ok(2_200_000));
    assert_eq!(upgrade(&mut kit, STATUE, Upgrade::Regeneration, 1), Ok(1));
    for (id, what, value) in [
        (STATUE, Upgrade::Life, 2_200_000),
        (STATUE, Upgrade::Regeneration, 1),
        (STATUE, Upgrade::Defense, 3),
        (GATE, Upgrade::Regeneration, 1),
        (StructureId { number: 0, ..GATE }, Upgrade::Defense, 1),
        (StructureId { number: 5, ..STATUE }, Upgrade::Defense, 1),
    ] {
        assert_eq!(upgrade(&mut kit, id, what, value), Err(CastleRefusal::Failed), "{id:?} {what:?}");
    }
    kit.pause_store(true);
    kit.send(lord, CastleRequest::Upgrade(GATE, Upgrade::Defense, 1).into());
    kit.crash();
    let lord = kit.return_as(lord);
    assert_eq!((zen(&kit, lord), kit.count(lord, GUARDIAN)), (94_000_000, 8));
    let statue = row(&mut kit, lord, STATUE);
    assert_eq!((statue.life, statue.max_life, statue.regeneration_level), (2_200_000, 2_200_000, 1));
    assert_eq!(row(&mut kit, lord, GATE).defense_level, 0);
}

#[test]
fn the_assistant_builds_but_takes_no_zen_and_nobody_builds_during_the_battle() {
    let mut kit = kit();
    let lords = owner(&mut kit);
    let [helper, member] = ["Helper", "Member"].map(|name| hero(&mut kit, name, 200, SENIOR));
    admit(&mut kit, lords, helper, GuildRank::Assistant);
    admit(&mut kit, lords, member, GuildRank::BattleMaster);
    let opens =
        |messages: Vec<ServerMessage>| messages.iter().any(|it| matches!(it, ServerMessage::Window { .. }));
    assert!(opens(kit.talk_to(helper, SENIOR)) && !opens(kit.talk_to(member, SENIOR)));
    let forbidden = CastleRefusal::NotAllowed;
    assert_eq!(ask(&mut kit, member, CastleRequest::ListGates), CastleNews::Structures(Err(forbidden)));
    assert_eq!(ask(&mut kit, helper, CastleRequest::TakeZen(Zen(0))), CastleNews::ZenTaken(Err(forbidden)));
    assert_eq!(
        ask(&mut kit, helper, CastleRequest::SetLevy(Levy::ShopTax, 1)),
        CastleNews::LevySet(Err(forbidden))
    );
    kit.say(helper, "/setmoney 50000000");
    give_jewels(&mut kit, helper, 5);
    let request = |level| CastleRequest::Upgrade(GATE, Upgrade::Defense, level);
    assert!(matches!(ask(&mut kit, helper, request(1)), CastleNews::Upgraded(Ok(_))));

    house(&mut kit, "Reds");
    kit.say(helper, "/siege enlist Reds");
    kit.say(helper, "/event start castle siege");
    kit.wait_seconds(1);
    kit.go_to_npc(helper, SENIOR);
    assert_told(&kit.request(helper, request(2).into()), "not possible during the siege");
}

/// Turns to the Senior's page for mixing as a client does, and puts the ingredients in.
fn fill_machine(kit: &mut Kit, client: Client) {
    kit.say(client, "/setmoney 1000000000");
    give_jewels(kit, client, 30);
    give(kit, client, ItemKind::new(12, 30), 2);
    give(kit, client, ItemKind::new(12, 31), 2);
    kit.talk_to(client, SENIOR);
    kit.send(client, ClientMessage::CloseChaosMachine);
    let kinds = [GUARDIAN, ItemKind::new(12, 30), ItemKind::new(12, 31)];
    let slots: Vec<Slot> = kinds.into_iter().flat_map(|kind| kit.slots_of(client, kind)).collect();
    for (slot, cell) in slots.into_iter().zip(0..) {
        let to = (Storage::CHAOS_MACHINE, Slot(cell));
        kit.send(client, ClientMessage::MoveItem { from: (Storage::INVENTORY, slot), to });
    }
    assert_eq!(kit.count(client, GUARDIAN), 0);
}

#[test]
fn only_the_lord_mixes_an_ancient_item() {
    let mut kit = kit();
    let lords = owner(&mut kit);
    let helper = hero(&mut kit, "Helper", 200, SENIOR);
    admit(&mut kit, lords, helper, GuildRank::Assistant);
    let mix = ClientMessage::Mix { recipe: 18, socket: 0 };
    fill_machine(&mut kit, helper);
    assert_told(&kit.request(helper, mix.clone()), "Only the castle's lord");
    fill_machine(&mut kit, lords.master);
    let replies = kit.request(lords.master, mix);
    let is_ancient = |message: &ServerMessage| matches!(message, ServerMessage::Mixed { result: MixResult::Succeeded, item } if item.ancient.is_some());
    assert!(replies.iter().any(is_ancient), "{replies:?}");
    assert_eq!((zen(&kit, lords.master), zen(&kit, helper)), (0, 1_000_000_000));
}
