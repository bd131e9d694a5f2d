//! Several quests on one map.

use crate::*;

const WAVE: [MonsterKind; 3] = [MonsterKind(26), MonsterKind(27), MonsterKind(33)];

fn phase_of(kit: &Kit, number: u16) -> Option<Phase> {
    kit.world().matches::<Quest>().find(|quest| quest.number() == number).map(|quest| quest.game.phase)
}

/// Ann is on quest 1, and Bob on quest 2.
fn two_quests(kit: &mut Kit) -> [Client; 2] {
    let ann = member(kit, "Ann");
    let bob = in_town(kit, "Bob");
    kit.expect(bob, "/siati new", "It is quest 2");
    [ann, bob]
}

fn blow_at(target: ObjectId) -> ClientMessage {
    ClientMessage::Hit { target, animation: 120, facing: Direction::new(0) }
}

#[test]
fn each_quest_has_its_number_its_grid_and_its_clock_also_after_a_crash() {
    let mut kit = kit();
    let [ann, bob] = two_quests(&mut kit);
    kit.say(ann, "/siati start");
    assert_eq!([1, 2].map(|number| phase_of(&kit, number)), [Some(Phase::Hunt), Some(Phase::Lobby)]);
    kit.crash();
    let [ann, bob] = [ann, bob].map(|client| kit.return_as(client));
    kit.wait_seconds(121);
    kit.received(bob);

    kit.expect(ann, "/minigame siati-search 2 B3", "You are on quest 1");
    kit.expect(ann, "/siati search B3 7", "no quest 7");
    kit.expect(ann, "/siati search B3 B4", "/siati search [CELL] [QUEST]");
    kit.expect(ann, "/minigame siati-search 1 B3", "in B3");
    assert_eq!(notices(&kit.received(bob)), "");
    assert!(kit.expect(bob, "/siati map", "B2").contains("B3"));
    kit.expect(bob, "/siati search B3 2", "Bob finds");
    kit.expect(bob, "/siati status 1", "Quest 1: Hunting");

    kit.say(ann, "/siati cancel");
    assert_eq!([1, 2].map(|number| phase_of(&kit, number)), [None, Some(Phase::Hunt)]);
}

#[test]
fn a_player_joins_a_quest_with_room_or_begins_one_up_to_the_limit() {
    let file = "seed-data/mini-games/siati.toml";
    let edits = [(file, "max_players = 15", "max_players = 2"), (file, "most_quests = 4", "most_quests = 2")];
    let mut kit = Kit::new(source(&edits).load().unwrap());
    let [ann, bob, cid, dee, eve] = ["Ann", "Bob", "Cid", "Dee", "Eve"].map(|name| in_town(&mut kit, name));
    kit.expect(ann, "/siati join", "(1/2). It is quest 1");
    kit.expect(bob, "/siati join", "(2/2). It is quest 1");
    kit.expect(cid, "/siati join 1", "its 2 players");
    kit.expect(cid, "/siati join", "(1/2). It is quest 2");
    kit.expect(cid, "/siati new", "on the quest already");
    kit.expect(dee, "/siati new", "room for 2 at a time");
    kit.expect(dee, "/siati create", "room for 2 at a time");
    kit.expect(dee, "/siati", "/siati join 2");

    // Going out and in again takes the same lobby, and calls nobody.
    kit.say(cid, "/siati leave");
    kit.received(eve);
    kit.expect(cid, "/siati new", "It is quest 2");
    assert_eq!(notices(&kit.received(eve)), "");

    kit.say(cid, "/siati phase escort");
    kit.expect(dee, "/siati join 2", "have left town");
    kit.expect(dee, "/siati join", "room for 2 at a time");

    let error = source(&[(file, "most_quests = 4", "most_quests = 9")]).load().err().unwrap().to_string();
    assert!(error.contains("most_quests"), "{error}");
}

#[test]
fn a_game_master_must_name_the_quest_where_there_is_doubt() {
    let mut kit = kit();
    let [ann, _] = two_quests(&mut kit);
    let master = kit.join("Mod");
    kit.expect(master, "/siati cancel", "Add the number of one: 1, 2");
    kit.expect(master, "/mod minigame start 2", "Mysterious #2");
    kit.expect(master, "/siati advance", "Step 1 of 5");
    kit.expect(master, "/mod minigame create nonsense", "Say manual");
    kit.expect(master, "/mod minigame create siati manual", "Mysterious #3");
    kit.say(master, "/siati start");
    let phases = [1, 2, 3].map(|number| phase_of(&kit, number).unwrap());
    assert_eq!(phases, [Phase::Lobby, Phase::Escort { step: 0 }, Phase::Hunt]);

    kit.expect(ann, "/siati create", "/siati join 4");
    kit.expect(ann, "/siati cancel", "Add the number of one");
}

#[test]
fn a_wave_fights_only_its_own_party_and_moves_only_its_own_quest_on() {
    let mut kit = kit();
    let [ann, bob] = two_quests(&mut kit);
    for client in [ann, bob] {
        for line in ["/set str 30000", "/set agi 30000", "/siati phase escort"] {
            kit.say(client, line);
        }
    }
    kit.say(ann, "/siati advance");
    assert!(go_to(&mut kit, ann, ROUTE[1]).contains("monsters attack"));
    let bobs_account = kit.player(bob).character().account;
    let wave = |kit: &Kit| -> Vec<_> {
        let wave = kit.monsters(ann).filter(|monster| !monster.fights(bobs_account));
        wave.map(|monster| (monster.object(), monster.tile(), monster.kind())).collect()
    };
    let before = wave(&kit);
    assert!(before.len() >= 5 && before.iter().all(|(_, _, kind)| WAVE.contains(kind)), "{before:?}");

    // Ann stays near enough not to lose the wave, while Bob stands in the midst of it.
    kit.say(ann, "/move Noria 214 160");
    let (target, tile, _) = before[0];
    kit.say(bob, &format!("/move Noria {} {}", tile.x, tile.y));
    assert!(notices(&kit.request(bob, blow_at(target))).contains("another party's"));
    kit.wait_seconds(20);
    let me = kit.player(bob).object();
    let is_attack = |message: &ServerMessage| {
        matches!(message, ServerMessage::Animated { id, target, .. }
            if *target == me && before.iter().any(|(monster, ..)| monster == id))
    };
    assert!(!kit.received(bob).iter().any(is_attack));
    assert_eq!(wave(&kit).len(), before.len());

    go_to(&mut kit, ann, ROUTE[1]);
    kit.kill(ann, usize::MAX, |monster| !monster.fights(bobs_account));
    kit.wait_seconds(2);
    let phases = [1, 2].map(|number| phase_of(&kit, number).unwrap());
    assert_eq!(phases, [Phase::Escort { step: 2 }, Phase::Escort { step: 0 }]);
}

#[test]
fn a_blow_at_any_boss_counts_only_in_ones_own_quest() {
    let mut kit = kit();
    let [ann, bob] = two_quests(&mut kit);
    kit.say(ann, "/siati phase boss");
    let anns_boss = kit.nearest(ann, MonsterKind(38)).object();
    let whole = Some(Phase::Boss { life: 100, full_life: 100 });
    kit.say(bob, "/move Noria 226 187");
    assert_eq!(notices(&kit.request(bob, blow_at(anns_boss))), "");

    kit.say(bob, "/siati phase boss");
    kit.wait_seconds(1);
    assert!(notices(&kit.request(bob, blow_at(anns_boss))).contains("Bob rolls"));
    assert!(phase_of(&kit, 1) == whole && phase_of(&kit, 2) != whole);

    while phase_of(&kit, 2) != Some(Phase::Finale) {
        kit.say(bob, "/set vit 20000");
        kit.wait_seconds(5);
        kit.expect(bob, "/minigame siati-boss-roll 2", "Bob rolls");
    }
    kit.wait_seconds(3);
    assert_eq!([ann, bob].map(|client| kit.count(client, BLESS)), [0, 1]);
    assert_eq!((phase_of(&kit, 1), kit.nearest(ann, MonsterKind(38)).object()), (whole, anns_boss));
}
