use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

#[test]
fn a_scroll_teaches_once_and_only_those_who_qualify() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 39);
    let bob = caster(&mut kit, "Bob", KNIGHT, 500);
    let fire_ball = ItemKind::new(15, 3);
    assert_told(&read(&mut kit, bob, 15, 3), "class cannot learn");
    assert_told(&read(&mut kit, ann, 15, 3), "requirements");
    kit.say(ann, "/set ene 40");
    assert!(read(&mut kit, ann, 15, 3).contains(&ServerMessage::SkillGained { place: 1, skill: SkillId(4) }));
    assert_told(&read(&mut kit, ann, 15, 3), "already");
    assert_eq!((kit.count(ann, fire_ball), kit.count(bob, fire_ball)), (2, 1));
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    assert!(kit.received(ann).contains(&ServerMessage::Skills(vec![SkillId(4), SkillId(17)])));
    assert_eq!(kit.count(ann, fire_ball), 2);
}

/// At 360 energy a wizard's range is 40 to 90. Fire Ball adds 8 and 12, and costs 3 mana.
#[test]
fn a_spell_follows_the_formula_and_needs_knowledge_range_and_mana() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 360);
    let near = dummy(&mut kit, ann, GATE, (6, 0));
    let far = dummy(&mut kit, ann, GATE, (9, 0));
    assert_eq!(kit.request(ann, at(4, near)), []);
    read(&mut kit, ann, 15, 3);
    assert_eq!(kit.request(ann, at(4, far)), []);
    let mana = |kit: &Kit| kit.player(ann).character().vitals.mana;
    let mut damage = Vec::new();
    for _ in 0..100 {
        let before = mana(&kit);
        damage.extend(hits(&kit.request(ann, at(4, near))).iter().map(|hit| hit.damage));
        assert_eq!(before - mana(&kit), 3);
        kit.wait_seconds(1);
    }
    damage.sort_unstable();
    assert!((48..52).contains(&damage[0]) && (98..=102).contains(&damage[99]), "{damage:?}");

    read(&mut kit, ann, 15, 9);
    let hellfire = ClientMessage::Cast {
        skill: SkillId(10),
        target: near,
        casting: Casting::Area(Aim { at: HERE, angle: 0 }),
    };
    let before = mana(&kit);
    let casts = (0..12).filter(|_| !kit.request(ann, hellfire.clone()).is_empty()).count() as u32;
    assert_eq!((casts, mana(&kit)), (before / 160, before % 160));
}

#[test]
fn area_skills_strike_a_circle_or_a_cone() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 1000);
    let [east, far_east, _too_far, north, south] =
        [(2, 0), (8, 1), (10, 0), (0, -5), (0, 3)].map(|place| dummy(&mut kit, ann, GATE, place));
    read(&mut kit, ann, 15, 9);
    read(&mut kit, ann, 15, 11);
    for (skill, angle, struck) in
        [(10, 0, vec![east]), (12, 64, vec![east, far_east]), (12, 0, vec![north]), (12, 128, vec![south])]
    {
        let cast = ClientMessage::Cast {
            skill: SkillId(skill),
            target: ObjectId::NOBODY,
            casting: Casting::Area(Aim { at: HERE, angle }),
        };
        let victims: Vec<_> = hits(&kit.request(ann, cast)).iter().map(|hit| hit.victim).collect();
        assert_eq!(victims, struck, "skill {skill} at {angle}");
    }
}

#[test]
fn a_weapon_lends_its_skill_while_it_is_worn() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    kit.say(ann, "/set str 500");
    let id = kit.id(ann);
    let gladius = ItemKind::new(0, 6);
    let sword = ItemView { skill: true, ..kit.world().data().items.fresh(gladius, 0) };
    kit.act(|world| world.exchange(id, &[], &[sword])).unwrap();
    let bag = (Storage::INVENTORY, kit.slots_of(ann, gladius)[0]);
    let hand = (Storage::INVENTORY, Slot::OFF_HAND);
    let lunge = SkillId(20);
    let target = dummy(&mut kit, ann, GATE, (1, 0));
    let worn = kit.request(ann, ClientMessage::MoveItem { from: bag, to: hand });
    assert!(worn.contains(&ServerMessage::SkillGained { place: 0, skill: lunge }));
    assert_eq!(hits(&kit.request(ann, at(20, target))).len(), 1);
    let taken_off = kit.request(ann, ClientMessage::MoveItem { from: hand, to: bag });
    assert!(taken_off.contains(&ServerMessage::SkillLost { place: 0, skill: lunge }));
    assert_eq!(kit.request(ann, at(20, target)), []);
}

/// At 400 energy Greater Defense gives 2 + 50 for a minute, and Heal restores 5 + 80.
#[test]
fn an_elf_heals_and_her_buffs_are_seen_renewed_and_end() {
    let mut kit = kit();
    let elf = caster(&mut kit, "Elf", ELF, 400);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    read(&mut kit, elf, 12, 8);
    read(&mut kit, elf, 12, 9);
    let target = kit.player(bob).object();
    let defense = |kit: &Kit| kit.player(bob).sheet().whole(Stat::DEFENSE);
    let bare = defense(&kit);
    let shown = |on| ServerMessage::Buff { id: target, buff: BuffId(2), on };
    assert!(kit.request(elf, at(27, target)).contains(&shown(true)));
    kit.wait_seconds(30);
    kit.send(elf, at(27, target));
    kit.wait_seconds(59);
    assert_eq!(defense(&kit), bare + 52);
    assert!(kit.say(elf, "/move Silent Map 101 100").contains(&shown(true)));
    kit.wait_seconds(1);
    assert!(kit.received(elf).contains(&shown(false)) && defense(&kit) == bare);

    kit.say(elf, "/hide");
    kit.say(bob, "/createmonster Iron Wheel");
    let health = |kit: &Kit| kit.player(bob).character().vitals.health;
    kit.wait_until(|kit| health(kit) + 100 < kit.player(bob).maximum().health);
    let before = health(&kit);
    kit.send(elf, at(26, target));
    assert_eq!(health(&kit), before + 85);
}

#[test]
fn poison_bites_every_three_seconds_for_twenty_and_ice_shows() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 360);
    read(&mut kit, ann, 15, 0);
    read(&mut kit, ann, 15, 6);
    let gate = dummy(&mut kit, ann, GATE, (2, 0));
    let spider = dummy(&mut kit, ann, SPIDER, (1, 0));
    let shown = |buff, on| ServerMessage::Buff { id: spider, buff, on };
    kit.send(ann, at(1, gate));
    assert!(kit.request(ann, at(7, spider)).contains(&shown(BuffId(56), true)));
    assert!(kit.request(ann, at(1, spider)).contains(&shown(BuffId(55), true)));
    kit.wait_seconds(30);
    let later = kit.received(ann);
    // 3% would be nearly 300; the spell's hardest blow is 90 + 18.
    let bites: Vec<_> = hits(&later).iter().map(|hit| (hit.victim, hit.damage, hit.kind)).collect();
    assert_eq!(bites, [(spider, 108, DamageKind::Poison); 6]);
    assert!(later.contains(&shown(BuffId(55), false)) && later.contains(&shown(BuffId(56), false)));
}

#[test]
fn a_teleport_is_always_answered_and_goes_only_so_far() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 360);
    let jump = |kit: &mut Kit, x| match kit.request(ann, ClientMessage::Teleport(Tile::new(x, 100))).last() {
        Some(ServerMessage::Teleported { at, .. }) if *at == kit.player(ann).tile() => at.x,
        other => panic!("{other:?}"),
    };
    assert_eq!(jump(&mut kit, 106), 100);
    read(&mut kit, ann, 15, 5);
    assert_eq!([109, 106].map(|x| jump(&mut kit, x)), [100, 106]);
}

#[test]
fn shops_sell_no_scrolls_of_skills_that_the_server_lacks() {
    let pasi = MonsterKind(254);
    let fire_ball = ItemKind::new(15, 3);
    let sold = [source(), edited(&[("seed-data/skills.csv", "4,Fire Ball,", "#")])].map(|source| {
        let mut kit = Kit::new(source.load().unwrap());
        let ann = kit.join("Ann");
        let shop = kit.nearest(ann, pasi).tile();
        kit.say(ann, &format!("/move Lorencia {} {}", shop.x + 1, shop.y));
        let goods = kit.talk_to(ann, pasi).into_iter().find_map(|reply| match reply {
            ServerMessage::WindowItems(goods) => Some(goods),
            _ => None,
        });
        goods.unwrap().iter().any(|(_, item)| item.kind == fire_ball)
    });
    assert_eq!(sold, [true, false]);
}

#[test]
fn a_skill_keeps_its_place_and_its_key_for_the_whole_stay() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    kit.send(ann, ClientMessage::SaveKeys(vec![7; 30]));
    kit.say(ann, "/setlevel 400");
    kit.send(ann, ClientMessage::Drop { slot: Slot::OFF_HAND, at: HERE });
    kit.say(ann, "/set str 500");
    let shield = ItemView { skill: true, ..fresh(&kit, "Buckler", 0) };
    wear(&mut kit, ann, shield, Slot::OFF_HAND);
    kit.send(ann, ClientMessage::Drop { slot: Slot::OFF_HAND, at: HERE });
    // Swell Life is skill 48, and Twisting Slash 41.
    read(&mut kit, ann, 12, 14);
    read(&mut kit, ann, 12, 7);
    let shown = kit.say(ann, "/addstr 1001");
    assert!(shown.contains(&ServerMessage::Skills([0, 48, 41].map(SkillId).into())), "{shown:?}");
    assert!(!shown.iter().any(|message| matches!(message, ServerMessage::Keys(_))));
    wear(&mut kit, ann, shield, Slot::OFF_HAND);
    assert!(kit.say(ann, "/set str 600").contains(&ServerMessage::Skills([18, 48, 41].map(SkillId).into())));
}
