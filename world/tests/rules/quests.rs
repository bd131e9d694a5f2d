use devias_world::Role;
use devias_world::protocol::*;

use crate::*;

const SEVINA: MonsterKind = MonsterKind(235);
const MARLON: MonsterKind = MonsterKind(229);
const DEVIN: MonsterKind = MonsterKind(406);
const RICH: u32 = 100_000_000;

/// Every quest item drops at once.
fn generous() -> Kit {
    static GAME: OnceLock<Game> = OnceLock::new();
    Kit::new(
        GAME.get_or_init(|| edited(&[("seed-data/rules.toml", "drops = 1", "drops = 1000")]).load().unwrap())
            .clone(),
    )
}

fn hero(kit: &mut Kit, name: &str, class: ClassId, level: u16) -> Client {
    let client = kit.join_as(name, class, Role::GameMaster);
    for command in [&format!("/setlevel {level}"), "/set vit 60000", &format!("/setmoney {RICH}")] {
        kit.say(client, command);
    }
    client
}

fn advance(kit: &mut Kit, client: Client, npc: MonsterKind, quest: u8) -> Vec<ServerMessage> {
    visit(kit, client, "Devias", npc);
    kit.request(client, ClientMessage::AdvanceQuest(QuestId(quest)))
}

/// Kills these monsters, and picks up the quest items that they leave.
fn hunt(kit: &mut Kit, client: Client, monsters: &[u16]) {
    kit.say(client, "/move Silent Map 100 100");
    for monster in monsters {
        kit.say(client, &format!("/createmonster {monster}"));
        kit.say(client, "/smite");
        for drop in kit.drops(client) {
            if matches!(drop.loot, Loot::Item(item) if kit.world().data().items.get(item.kind).unwrap().bound)
            {
                kit.send(client, ClientMessage::PickUp(drop.id));
            }
        }
    }
}

/// By quest: who gives it, and what to kill for it.
fn course(quest: u8) -> (MonsterKind, Vec<u16>) {
    match quest {
        0 => (SEVINA, vec![10]),
        1 => (SEVINA, vec![48]),
        2 | 3 => (MARLON, vec![58]),
        4 => (DEVIN, vec![63, 309, 77]),
        5 => (DEVIN, [409, 410, 411].repeat(20)),
        _ => (DEVIN, vec![412]),
    }
}

fn finish(kit: &mut Kit, client: Client, quest: u8) -> Vec<ServerMessage> {
    let (npc, monsters) = course(quest);
    advance(kit, client, npc, quest);
    hunt(kit, client, &monsters);
    let replies = advance(kit, client, npc, quest);
    assert_told(&replies, "You have finished");
    replies
}

#[test]
fn every_class_reaches_its_third_by_its_own_quests() {
    // The class, its quests, what it becomes, and their fees in millions and their points.
    let careers: [(u8, &[u8], u8, u32, u16); 7] = [
        (0, &[0, 1, 2, 4, 5, 6], 3, 28, 80 + 180),
        (4, &[0, 1, 2, 3, 4, 5, 6], 7, 30, 80 + 180),
        (8, &[0, 1, 2, 4, 5, 6], 11, 28, 80 + 180),
        (20, &[0, 1, 2, 4, 5, 6], 23, 28, 80 + 180),
        (12, &[4, 5, 6], 13, 22, 60),
        (16, &[4, 5, 6], 17, 22, 60),
        (24, &[4, 5, 6], 25, 22, 60),
    ];
    for (class, quests, third, millions, points) in careers {
        let mut kit = generous();
        let ann = hero(&mut kit, "Ann", ClassId(class), 400);
        let items = kit.store.items().count();
        let before = kit.player(ann).character().points;
        let last = quests.iter().map(|quest| finish(&mut kit, ann, *quest)).last().unwrap();
        assert!(last.contains(&ServerMessage::Quest(Quest::Rewarded(
            kit.player(ann).object(),
            QuestReward::ThirdClass(ClassId(third))
        ))));
        kit.crash();
        let ann = kit.return_as(ann);
        let character = kit.player(ann).character();
        assert_eq!(
            (character.class.0, RICH - character.zen.0, character.points - before),
            (third, millions * 1_000_000, u32::from(points))
        );
        assert_eq!((kit.store.items().count(), character.skills.contains(&SkillId(77))), (items, class == 8));
    }
}

#[test]
fn a_quest_needs_its_turn_its_level_its_fee_its_npc_and_its_item() {
    let mut kit = generous();
    let ann = hero(&mut kit, "Ann", KNIGHT, 149);
    let log = |kit: &Kit| kit.player(ann).character().quests.clone();
    assert!(
        visit(&mut kit, ann, "Devias", SEVINA)
            .contains(&ServerMessage::Quest(Quest::Offered(QuestId(0), [QuestState::NotBegun; 7])))
    );
    assert_told(&advance(&mut kit, ann, SEVINA, 0), "level 150");
    kit.say(ann, "/setlevel 150");
    assert_eq!(advance(&mut kit, ann, SEVINA, 1), []);
    assert_told(&advance(&mut kit, ann, MARLON, 0), "cannot do that");
    kit.say(ann, "/setmoney 999999");
    assert_told(&advance(&mut kit, ann, SEVINA, 0), "1,000,000 Zen");
    hunt(&mut kit, ann, &[10]);
    assert_eq!((log(&kit), kit.count(ann, ItemKind::new(14, 23))), (Default::default(), 0));
    kit.say(ann, "/setmoney 1000000");
    advance(&mut kit, ann, SEVINA, 0);
    hunt(&mut kit, ann, &[3, 58]);
    assert_told(&advance(&mut kit, ann, SEVINA, 0), "yet to bring");
    hunt(&mut kit, ann, &[10]);
    let points = kit.player(ann).character().points;
    for _click in 0..2 {
        advance(&mut kit, ann, SEVINA, 0);
    }
    assert_eq!((log(&kit).done, kit.player(ann).character().points), (vec![QuestId(0)], points + 10));
}

#[test]
fn a_quest_item_drops_at_its_odds_and_for_its_seeker_alone() {
    let mut kit = Kit::new(edited(&[("seed-data/rules.toml", "drops = 1", "drops = 100")]).load().unwrap());
    let ann = hero(&mut kit, "Ann", KNIGHT, 400);
    let bob = loner(&mut kit, "Bob");
    advance(&mut kit, ann, SEVINA, 0);
    kit.say(ann, "/move Silent Map 100 100");
    for _ in 0..500 {
        kit.say(ann, "/createmonster 10");
        kit.say(ann, "/smite");
        kit.wait(std::time::Duration::from_millis(20));
    }
    let mut scrolls = kit.drops(ann);
    scrolls.retain(|drop| matches!(drop.loot, Loot::Item(item) if item.kind == ItemKind::new(14, 23)));
    assert!((30..=70).contains(&scrolls.len()), "{} of 500 at 10%", scrolls.len());
    kit.wait_seconds(30);
    assert_told(&kit.request(bob, ClientMessage::PickUp(scrolls[0].id)), "someone else");
}

#[test]
fn hero_status_gives_a_sixth_point_for_each_level_above_220() {
    let mut kit = generous();
    let ann = hero(&mut kit, "Ann", WIZARD, 230);
    for quest in 0..=2 {
        _ = finish(&mut kit, ann, quest);
    }
    let id = kit.id(ann);
    let before = kit.player(ann).character().clone();
    assert_eq!(before.points, 229 * 5 + 20 + 10);
    let missing = devias_world::characters::experience_for_level(231) - before.experience;
    kit.act(|world| world.give_experience(id, missing as u32));
    assert_eq!(kit.player(ann).character().points, before.points + 6);
}

#[test]
fn the_combo_needs_its_quest_three_different_skills_and_three_seconds() {
    let mut kit = generous();
    let ann = hero(&mut kit, "Ann", KNIGHT, 220);
    for quest in 0..=2 {
        _ = finish(&mut kit, ann, quest);
    }
    for command in ["/set str 2000", "/set agi 2000", "/set ene 2000", "/move Silent Map 100 100"] {
        kit.say(ann, command);
    }
    let sword = ItemView { skill: true, ..fresh(&kit, "Gladius", 0) };
    wear(&mut kit, ann, sword, Slot::OFF_HAND);
    read(&mut kit, ann, 12, 7);
    read(&mut kit, ann, 12, 19);
    let bonus = |kit: &mut Kit, skills: [u16; 3], pause| {
        kit.say(ann, "/move Silent Map 100 100");
        let gate = brute(kit, ann, GATE, 0);
        let last = skills.map(|skill| {
            kit.wait_seconds(pause);
            kit.request(ann, if skill == 41 { around(41, gate) } else { at(skill, gate) })
        });
        assert!(last.iter().all(|replies| !hits(replies).is_empty()));
        kit.say(ann, "/smite");
        last[2]
            .iter()
            .any(|reply| matches!(reply, ServerMessage::Cast(cast) if cast.skill == SkillId::COMBO))
            .then(|| hits(&last[2])[0].damage)
    };
    assert_eq!(bonus(&mut kit, [20, 41, 43], 1), None);
    finish(&mut kit, ann, 3);
    assert_eq!(
        [
            bonus(&mut kit, [20, 41, 41], 1),
            bonus(&mut kit, [41, 43, 41], 1),
            bonus(&mut kit, [20, 41, 43], 2)
        ],
        [None; 3]
    );
    // Half of the three attributes, on top of at most (2 x 540 + 105) x 4.
    assert!(bonus(&mut kit, [20, 41, 43], 1).is_some_and(|damage| damage > 3000 + 2000));
}

#[test]
fn the_werewolf_lets_a_seeker_and_its_party_into_the_barracks() {
    let mut kit = generous();
    let ann = hero(&mut kit, "Ann", LORD, 400);
    let bob = hero(&mut kit, "Bob", KNIGHT, 400);
    let werewolf = MonsterKind(407);
    finish(&mut kit, ann, 4);
    advance(&mut kit, ann, DEVIN, 5);
    assert_told(&kit.request(ann, ClientMessage::PassQuestDoor), "too far");
    for client in [ann, bob] {
        _ = visit(&mut kit, client, "Crywolf Fortress", werewolf);
    }
    assert_told(&kit.request(bob, ClientMessage::PassQuestDoor), "Only those on the quest");
    kit.form_party(&[ann, bob]);
    for client in [ann, bob] {
        kit.send(client, ClientMessage::PassQuestDoor);
    }
    assert_eq!(
        ([ann, bob].map(|client| kit.place(client).0.0), kit.player(bob).character().zen.0),
        ([41; 2], RICH - 3_000_000)
    );
    assert_eq!(kit.player(ann).character().quests.kills, [0u16; 0]);
    let killer = kit.id(bob);
    let instance = kit.player(bob).instance();
    let (balram, _) = kit.world().monsters_in(instance).find(|(_, it)| it.kind().0 == 409).unwrap();
    kit.act(|world| world.kill_monster(balram, killer));
    assert_eq!(kit.player(ann).character().quests.kills, [1, 0, 0]);
    visit(&mut kit, ann, "Barracks of Balgass", MonsterKind(408));
    assert_told(&kit.request(ann, ClientMessage::PassQuestDoor), "Only those on the quest");
}

#[test]
fn a_reset_keeps_the_points_of_a_quest_that_cannot_be_repeated() {
    let mut kit = generous();
    let ann = hero(&mut kit, "Ann", ClassId(0), 150);
    advance(&mut kit, ann, SEVINA, 0);
    hunt(&mut kit, ann, &course(0).1);
    advance(&mut kit, ann, SEVINA, 0);
    let id = kit.id(ann);
    kit.act(|world| world.start_over(id, 300, Zen(0))).unwrap();
    assert_eq!(kit.player(ann).character().points, 310);
}

#[test]
fn the_journal_is_filled_in_without_being_asked_for() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert!(kit.received(ann).contains(&ServerMessage::SideQuest(SideQuestNews::Running(Vec::new()))));
}
