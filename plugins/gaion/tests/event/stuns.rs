//! The leaders' stuns.

use std::time::Duration;

use crate::*;

const ATTACKS: &str = "seed-data/gaion/special-attacks.csv";
const QUARTERMASTER: MonsterKind = MonsterKind(512);
const STUN: BuffId = BuffId(61);

/// Returns whether these messages last switched the client's own stun on or off.
fn shown(kit: &Kit, client: Client, messages: &[ServerMessage]) -> Option<bool> {
    let me = kit.player(client).object();
    messages.iter().rev().find_map(|message| match message {
        ServerMessage::Buff { id, buff: STUN, on } if *id == me => Some(*on),
        _ => None,
    })
}

/// Puts a hero that is easy to hit beside a leader, and waits until it is stunned.
fn wait_for_stun(kit: &mut Kit, client: Client, leader: MonsterKind) {
    kill(kit, client, |kind| is_guard(kind) && kind != leader);
    kit.say(client, "/set agi 20");
    let tile = kit.nearest(client, leader).tile();
    move_to(kit, client, kit.place(client).0, tile);
    for _ in 0..5000 {
        kit.wait(Duration::from_millis(100));
        let messages = kit.received(client);
        if shown(kit, client, &messages) == Some(true) {
            return;
        }
    }
    panic!("no stun came");
}

/// Returns a party whose first member has just been stunned for five seconds.
fn stunned() -> (Kit, [Client; 2]) {
    let mut kit = kit_with(&[(ATTACKS, "Quartermaster,47,6,,,", "Quartermaster,47,,,100%,5s")]);
    let party = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    kit.wait_seconds(60);
    kill(&mut kit, party[0], |kind| kind == MonsterKind(525));
    wait_for_stun(&mut kit, party[0], QUARTERMASTER);
    (kit, party)
}

fn can_strike(kit: &mut Kit, client: Client) -> bool {
    let target = kit.nearest(client, QUARTERMASTER).object();
    let replies =
        kit.request(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
    replies.iter().any(|reply| matches!(reply, ServerMessage::Hit(hit) if hit.victim == target))
}

#[test]
fn a_stun_stops_all_but_drinking_and_no_blow_ends_it_early() {
    let (mut kit, [ann, _]) = stunned();
    let (map, from) = kit.place(ann);
    let facing = Direction::default();
    kit.say(ann, "/setmoney 2000");
    give(&mut kit, ann, ItemKind::new(14, 3), 1);
    let slot = kit.slots_of(ann, ItemKind::new(14, 3))[0];
    kit.send(ann, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    assert_eq!(kit.count(ann, ItemKind::new(14, 3)), 0);
    kit.send(ann, ClientMessage::Walk { from, steps: vec![facing], facing });
    kit.send(ann, ClientMessage::Warp { index: 4 });
    kit.wait(Duration::from_millis(4800));
    let messages = kit.received(ann);
    assert!(messages.iter().any(|message| matches!(message, ServerMessage::Hit(hit) if hit.damage > 0)));
    assert_eq!((kit.place(ann), shown(&kit, ann, &messages)), ((map, from), None));
    assert!(!can_strike(&mut kit, ann));

    kit.wait(Duration::from_millis(200));
    let messages = kit.received(ann);
    assert_eq!(shown(&kit, ann, &messages), Some(false));
    assert!(can_strike(&mut kit, ann));
}

#[test]
fn a_stun_waits_for_one_who_drops_the_connection() {
    let (mut kit, [ann, _]) = stunned();
    kit.wait_seconds(1);
    kit.disconnect(ann);
    kit.wait_seconds(60);
    let ann = kit.return_as(ann);
    kit.wait(Duration::from_millis(3800));
    let messages = kit.received(ann);
    assert_eq!(shown(&kit, ann, &messages), Some(true));
    kit.wait(Duration::from_millis(200));
    let messages = kit.received(ann);
    assert!(messages.contains(&ServerMessage::Buff { id: kit.player(ann).object(), buff: STUN, on: false }));
}

#[test]
fn saturdays_raymond_stuns_with_the_shipped_figures() {
    let mut kit = kit_at("2027-01-09T20:00");
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    reach_boss(&mut kit, &[ann]);
    kill(&mut kit, ann, |kind| kind == MonsterKind(525));
    wait_for_stun(&mut kit, ann, MonsterKind(506));
}

#[test]
fn a_stun_needs_both_its_chance_and_its_time() {
    let edit = (ATTACKS, "Quartermaster,47,6,,,", "Quartermaster,47,6,,10%,");
    let error = source(&[edit]).load().unwrap_err().to_string();
    assert!(error.contains("`stun_chance` and `stun_time` go together"), "{error}");
}
