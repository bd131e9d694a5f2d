//! The Elf Soldier's quests.

use devias_world::Role;
use devias_world::protocol::SideQuestNews::*;
use devias_world::protocol::SideQuestRequest::*;
use devias_world::protocol::*;

use crate::*;

const ELF_SOLDIER: MonsterKind = MonsterKind(257);
const QUESTS: &str = "seed-data/side-quests.csv";
const SPIDER_HUNT: &str = "18,1,0,2,Spider Hunt!,all,1,14,Spider x10,,2000,,";
const OFFER: QuestStep = QuestStep { group: 18, number: 0 };
const HUNT: QuestStep = QuestStep { group: 18, number: 1 };
const CHAOS: ItemKind = ItemKind::new(12, 15);

/// Returns a world in which the first quest has these columns, from `kills` on.
fn with_first_quest(columns: &str) -> Kit {
    let row = format!("18,1,0,2,Spider Hunt!,all,1,400,{columns}");
    Kit::new(edited(&[(QUESTS, SPIDER_HUNT, &row)]).load().unwrap())
}

fn ask(kit: &mut Kit, client: Client, request: SideQuestRequest) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::SideQuest(request))
}

fn news(messages: Vec<ServerMessage>) -> Vec<SideQuestNews> {
    let of_quests = |message| if let ServerMessage::SideQuest(news) = message { Some(news) } else { None };
    messages.into_iter().filter_map(of_quests).collect()
}

fn offers(kit: &mut Kit, client: Client) -> Vec<QuestStep> {
    visit(kit, client, "Lorencia", ELF_SOLDIER);
    let [Offers(ELF_SOLDIER, steps)] = &news(ask(kit, client, ListOffers))[..] else { panic!("no list") };
    steps.clone()
}

fn accept(kit: &mut Kit, client: Client, offer: QuestStep) -> QuestSheet {
    visit(kit, client, "Lorencia", ELF_SOLDIER);
    let answers = news(ask(kit, client, Answer { offer, accepts: true }));
    let [Step(_), SideQuestNews::Quest(sheet)] = &answers[..] else { panic!("{answers:?}") };
    sheet.clone()
}

fn slay(kit: &mut Kit, client: Client, monster: MonsterKind, count: u32) {
    kit.say(client, "/move Silent Map 100 100");
    for _ in 0..count {
        kit.say(client, &format!("/createmonster {}", monster.0));
        kit.say(client, "/smite");
    }
}

fn hand_in(kit: &mut Kit, client: Client, step: QuestStep) -> Vec<ServerMessage> {
    visit(kit, client, "Lorencia", ELF_SOLDIER);
    ask(kit, client, HandIn(step))
}

fn spiders_counted(kit: &mut Kit, client: Client) -> u32 {
    let answers = news(ask(kit, client, AskProgress(HUNT)));
    let [Progress(sheet)] = &answers[..] else { panic!("{answers:?}") };
    let [QuestTask::Kill { monster: SPIDER, done, .. }] = sheet.tasks[..] else { panic!("{sheet:?}") };
    done
}

#[test]
fn a_newcomer_takes_a_quest_and_is_paid_once() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let dialogue = Dialogue { npc: ELF_SOLDIER, contribution: 0 };
    assert_eq!(news(visit(&mut kit, ann, "Lorencia", ELF_SOLDIER)), [dialogue]);
    assert_eq!(offers(&mut kit, ann), [OFFER]);
    assert_eq!(news(ask(&mut kit, ann, Choose(OFFER))), [Step(OFFER), Running(vec![])]);
    let declined = ask(&mut kit, ann, Answer { offer: OFFER, accepts: false });
    assert_eq!(news(declined), [Step(QuestStep { number: 2, ..OFFER }), Running(vec![])]);
    let sheet = accept(&mut kit, ann, OFFER);
    assert_eq!(sheet.tasks, [QuestTask::Kill { monster: SPIDER, wanted: 10, done: 0 }]);
    assert_eq!(sheet.prizes, [QuestPrize::Experience(2000)]);

    slay(&mut kit, ann, SPIDER, 9);
    slay(&mut kit, ann, MonsterKind(2), 1);
    assert_told(&hand_in(&mut kit, ann, HUNT), "Spider: 9 of 10");
    slay(&mut kit, ann, SPIDER, 2);
    assert_eq!(spiders_counted(&mut kit, ann), 10);
    assert_told(&ask(&mut kit, ann, HandIn(HUNT)), "too far");
    let before = kit.player(ann).character().experience;
    assert_eq!(news(hand_in(&mut kit, ann, HUNT)), [Closed(HUNT)]);
    assert_told(&hand_in(&mut kit, ann, HUNT), "do not have that quest");
    assert_eq!(kit.player(ann).character().experience, before + 2000);

    assert_eq!(offers(&mut kit, ann), []);
    assert_told(&ask(&mut kit, ann, Answer { offer: OFFER, accepts: true }), "not open to you");
    kit.restart_as_rehearsal("2027-01-05T00:01", "Europe/Berlin");
    let ann = kit.return_as(ann);
    assert_eq!(offers(&mut kit, ann), [OFFER]);
}

#[test]
fn kills_are_saved_and_are_lost_by_giving_up() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    accept(&mut kit, ann, OFFER);
    slay(&mut kit, ann, SPIDER, 4);
    kit.restart_with(game());
    let ann = kit.return_as(ann);
    assert_eq!(news(kit.received(ann)), [Running(vec![HUNT])]);
    assert_eq!(spiders_counted(&mut kit, ann), 4);
    assert_eq!(news(ask(&mut kit, ann, GiveUp(HUNT))), [GivenUp(HUNT), Running(vec![])]);
    accept(&mut kit, ann, OFFER);
    assert_eq!(spiders_counted(&mut kit, ann), 0);
}

#[test]
fn a_reward_waits_for_room_and_a_crash_neither_loses_nor_repeats_it() {
    let mut kit = with_first_quest(",,,700,Jewel of Chaos");
    let ann = kit.join("Ann");
    kit.fill_bag(ann);
    accept(&mut kit, ann, OFFER);
    let zen = kit.player(ann).character().zen.0;
    kit.pause_store(true);
    assert_eq!(news(ask(&mut kit, ann, HandIn(HUNT))), []);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((kit.store.count(CHAOS), kit.player(ann).character().zen.0), (0, zen));

    assert_told(&hand_in(&mut kit, ann, HUNT), "You have finished");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_told(&hand_in(&mut kit, ann, HUNT), "do not have that quest");
    assert_eq!(kit.count(ann, CHAOS), 0);
    kit.say(ann, "/move Silent Map 100 100");
    kit.send(ann, ClientMessage::Drop { slot: kit.slots_of(ann, BLESS)[0], at: HERE });
    kit.wait_seconds(2);
    assert_eq!((kit.count(ann, CHAOS), kit.store.count(CHAOS)), (1, 1));
    assert_eq!(kit.player(ann).character().zen.0, zen + 700);
}

#[test]
fn the_cheapest_fitting_items_are_taken_and_only_if_all_are_there() {
    let mut kit = with_first_quest(",Kris +2 x2,100,,");
    let ann = kit.join("Ann");
    accept(&mut kit, ann, OFFER);
    let precious = ItemView { excellent: 1, ..fresh(&kit, "Kris", 2) };
    for item in [fresh(&kit, "Kris", 1), fresh(&kit, "Kris", 2), precious] {
        give(&mut kit, ann, item);
    }
    assert_told(&hand_in(&mut kit, ann, HUNT), "yet to bring");
    assert_eq!(kit.count(ann, precious.kind), 3);
    for item in [fresh(&kit, "Kris", 9), fresh(&kit, "Kris", 3)] {
        give(&mut kit, ann, item);
    }
    assert_told(&hand_in(&mut kit, ann, HUNT), "You have finished");
    let bag = kit.player(ann).belongings().bag().map(|placed| placed.item.state);
    let mut levels: Vec<_> = bag.filter(|item| item.kind == precious.kind).map(|item| item.level).collect();
    levels.sort();
    assert_eq!(levels, [1, 2, 9]);
}

#[test]
fn a_quest_for_gear_goes_by_class_and_comes_only_once() {
    let mut kit = kit();
    let offer = QuestStep { group: 15, number: 5 };
    let bob = kit.join_as("Bob", LORD, Role::GameMaster);
    kit.say(bob, "/setlevel 91");
    assert!(!offers(&mut kit, bob).contains(&offer));
    let ann = kit.join_as("Ann", ELF, Role::GameMaster);
    kit.say(ann, "/setlevel 91");
    let sheet = accept(&mut kit, ann, offer);
    for task in sheet.tasks {
        let QuestTask::Kill { monster, wanted, .. } = task else { panic!("{task:?}") };
        slay(&mut kit, ann, monster, wanted);
    }
    hand_in(&mut kit, ann, sheet.step);
    assert_eq!(kit.count(ann, fresh(&kit, "Guardian Gloves", 8).kind), 1);
    kit.restart_as_rehearsal("2027-02-01T12:00", "Europe/Berlin");
    let ann = kit.return_as(ann);
    kit.say(ann, "/setlevel 91");
    assert!(!offers(&mut kit, ann).contains(&offer));
}

#[test]
fn a_random_quest_varies_and_cannot_be_drawn_again_and_again() {
    let mut kit = kit();
    let offer = QuestStep { group: 19, number: 3 };
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 260");
    let mut drawn = std::collections::BTreeSet::new();
    for _ in 0..3 {
        let step = accept(&mut kit, ann, offer).step;
        drawn.insert(step);
        ask(&mut kit, ann, GiveUp(step));
    }
    assert!(drawn.len() > 1, "{drawn:?}");
    assert_eq!(offers(&mut kit, ann), []);
    assert_told(&ask(&mut kit, ann, ListOffers), "They come back in");
}

#[test]
fn a_party_shares_kills_only_if_the_group_says_so() {
    for (cell, counted) in [("", 0), ("yes", 1)] {
        let row = format!("18,Elf Soldier,,1,{cell},");
        let source = edited(&[("seed-data/side-quest-groups.csv", "18,Elf Soldier,,1,,", &row)]);
        let mut kit = Kit::new(source.load().unwrap());
        let ann = kit.join("Ann");
        accept(&mut kit, ann, OFFER);
        kit.say(ann, "/move Silent Map 100 100");
        let bob = loner(&mut kit, "Bob");
        kit.form_party(&[ann, bob]);
        slay(&mut kit, bob, SPIDER, 1);
        assert_eq!(spiders_counted(&mut kit, ann), counted);
    }
}

#[test]
fn each_refusal_frees_the_window_that_asked() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let unknown = QuestStep { group: 999, number: 7 };
    for request in [ListOffers, Choose(OFFER), Choose(unknown)] {
        assert!(matches!(&news(ask(&mut kit, ann, request))[..], [Offers(_, steps)] if steps.is_empty()));
    }
    for step in [OFFER, unknown] {
        for request in [Answer { offer: step, accepts: true }, HandIn(step)] {
            assert_eq!(news(ask(&mut kit, ann, request)), [Closed(step), Running(vec![])]);
        }
    }
    assert_told(&ask(&mut kit, ann, AskForBuff), "too far");
}

#[test]
fn mistakes_in_the_table_are_named() {
    for (row, words) in [
        ("18,1,0,2,A,all,9,3,Spider,,,,", "below `min_level`"),
        ("18,1,1,2,A,all,1,3,Spider,,,,", "a page of its own"),
        ("77,1,0,2,A,all,1,3,Spider,,,,", "there is no group 77"),
        ("18,1,0,2,A,all,1,3,Spyder x3,,,,", "Spider"),
        ("18,1,0,2,A,all,1,3,Spider x2; Spider x3,,,,", "named twice"),
        ("18,1,0,2,A,all,1,3,0; 1; 2; 3; 4; 5,,,,", "has 6 tasks"),
    ] {
        let error = edited(&[(QUESTS, SPIDER_HUNT, row)]).load().expect_err(row).to_string();
        assert!(error.contains(words) && error.contains("side-quests.csv"), "{error}");
    }
}
