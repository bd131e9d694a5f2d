use devias_world::protocol::*;

use crate::*;

fn throw(kit: &mut Kit, client: Client, item: ItemView) -> Vec<ServerMessage> {
    let slot = give(kit, client, item);
    kit.request(client, ClientMessage::Drop { slot, at: HERE })
}

/// A Box of Kundun +1 holds an excellent item one time in five, and otherwise 50,000 Zen.
#[test]
fn a_box_yields_at_its_odds() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let mut excellent = 0;
    let kundun = fresh(&kit, "Box of Luck", 8);
    for _ in 0..300 {
        _ = throw(&mut kit, ann, kundun);
    }
    for drop in kit.drops(ann) {
        match drop.loot {
            Loot::Item(item) if item.excellent != 0 && item.level == 0 => excellent += 1,
            other => assert_eq!(other, Loot::Zen(Zen(50_000))),
        }
    }
    assert!(kit.drops(ann).len() == 300 && (40..=80).contains(&excellent), "{excellent}");
    assert_eq!(kit.store.count(kundun.kind), 0);
}

#[test]
fn a_box_or_its_prize_survives_a_crash_but_never_both() {
    for saved in [false, true] {
        let mut kit = kit();
        let ann = loner(&mut kit, "Ann");
        let pumpkin = fresh(&kit, "Pumpkin of Luck", 0);
        let slot = give(&mut kit, ann, pumpkin);
        kit.pause_store(!saved);
        assert_eq!(kit.request(ann, ClientMessage::Drop { slot, at: HERE }).is_empty(), !saved);
        kit.crash();
        let ann = kit.return_as(ann);
        let treats: u32 = (46..=50).map(|number| kit.count(ann, ItemKind::new(14, number))).sum();
        assert_eq!([kit.count(ann, pumpkin.kind), treats], if saved { [0, 1] } else { [1, 0] });
    }
}

#[test]
fn the_starting_ring_opens_at_level_40_and_a_firecracker_only_bangs() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let throw_ring = ClientMessage::Drop { slot: Slot(12), at: HERE };
    assert_told(&kit.request(ann, throw_ring.clone()), "level 40");
    let cracker = fresh(&kit, "Firecracker", 0);
    assert!(throw(&mut kit, ann, cracker).contains(&ServerMessage::Fireworks { kind: 0, at: HERE }));
    kit.say(ann, "/setlevel 40");
    kit.send(ann, throw_ring);
    assert!(matches!(kit.drops(ann)[..], [DropView { loot: Loot::Item(ItemView { level: 6..=9, .. }), .. }]));
}
