//! The skills that have rules of their own.

use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

const SOUL_MASTER: ClassId = ClassId(2);

/// How MuMain asks for each: by the area packet, by the Rage Fighter's, or else by the targeted one.
const BY_AREA: [u16; 33] = [
    5, 8, 9, 10, 12, 13, 14, 24, 38, 39, 41, 42, 52, 55, 56, 62, 65, 76, 78, 214, 215, 221, 222, 223, 224,
    225, 230, 232, 235, 236, 237, 238, 264,
];
const BY_RAGE: [u16; 4] = [261, 262, 263, 265];

#[test]
fn every_attack_and_aid_works_when_asked_for_as_mumain_does() {
    let mut worked = 0;
    for row in std::fs::read_to_string(checkout().join("seed-data/skills.csv")).unwrap().lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        let skill = cells[0].parse().unwrap();
        let name = cells[1];
        let kind = cells[2];
        let gear = cells[8];
        let is_aid = kind.starts_with("aid");
        if !is_aid && !["targeted", "area"].contains(&kind) {
            continue;
        }
        let mut kit = kit_of_masters();
        let class = devias_world::seed::Parser::parse(
            &kit.world().data().classes,
            cells[3].split(' ').next().unwrap(),
        );
        let ann = caster(&mut kit, "Ann", class.unwrap(), 5000);
        for command in ["/setlevel 400", "/set cmd 2000"] {
            kit.say(ann, command);
        }
        if gear == "is_mounted" {
            let horn = fresh(&kit, "Horn of Uniria", 0);
            wear(&mut kit, ann, horn, Slot::PET);
        } else if gear == "is_glove_weapon_equipped" {
            put_on_gloves(&mut kit, ann);
        } else if !gear.is_empty() && kit.player(ann).belongings().worn().count() == 0 {
            let bow = fresh(&kit, "Short Bow", 0);
            let arrows = fresh(&kit, "Arrow", 0);
            wear(&mut kit, ann, bow, Slot::OFF_HAND);
            wear(&mut kit, ann, arrows, Slot::WEAPON);
        }
        // These three are sure to strike only at no distance.
        let place = if [5, 8, 9].contains(&skill) { (0, 0) } else { (1, 0) };
        let target = if is_aid { kit.player(ann).object() } else { dummy(&mut kit, ann, SPIDER, place) };
        let request = match skill {
            _ if BY_AREA.contains(&skill) => around(skill, target),
            _ if BY_RAGE.contains(&skill) => {
                ClientMessage::Cast { skill: SkillId(skill), target, casting: Casting::Rage }
            }
            _ => at(skill, target),
        };
        let before = vitals(&kit, ann);
        let mut replies = kit.request(ann, request);
        if BY_RAGE.contains(&skill) && name != "Dark Side" {
            assert!(hits(&replies).is_empty() && vitals(&kit, ann) == before, "{name}'s wind-up is free");
            replies = kit.request(ann, at(skill, target));
        }
        let is_shown =
            replies.iter().any(|reply| matches!(reply, ServerMessage::Cast(cast) if cast.skill.0 == skill));
        let paid = [before.mana - vitals(&kit, ann).mana, before.ability - vitals(&kit, ann).ability];
        if hits(&replies).is_empty() && !is_aid {
            kit.wait_seconds(2);
            replies.extend(kit.received(ann));
        }
        let landed = hits(&replies).iter().any(|hit| hit.victim == target && hit.damage > 0)
            || replies
                .iter()
                .any(|reply| matches!(reply, ServerMessage::Buff { id, on: true, .. } if *id == target));
        assert!(is_shown && (is_aid || landed), "{name}: {replies:?}");
        assert_eq!(paid, [cells[9], cells[10]].map(|cost| cost.parse().unwrap_or(0)), "{name}");
        worked += 1;
    }
    assert_eq!(worked, 81);
}

/// With 1,800 energy the range is 200 to 450. Nova adds half of 18 strength and its stage, and half as much again to
/// the most.
#[test]
fn nova_grows_each_half_second_and_goes_off_by_itself_at_the_twelfth_stage() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SOUL_MASTER, 1800);
    let me = kit.player(ann).object();
    let near = dummy(&mut kit, ann, GATE, (6, 0));
    let _far = dummy(&mut kit, ann, GATE, (7, 0));
    assert_eq!(kit.request(ann, at(40, me)), [], "nothing was charged");
    let full = vitals(&kit, ann);
    kit.send(ann, at(58, me));
    kit.wait_seconds(1);
    assert!(kit.received(ann).contains(&ServerMessage::Charged { skill: SkillId(40), caster: me, stage: 3 }));
    assert_eq!([full.mana - vitals(&kit, ann).mana, full.ability - vitals(&kit, ann).ability], [45, 45]);
    let [hit] = hits(&kit.request(ann, at(40, me)))[..] else { panic!() };
    assert!(hit.victim == near && (200 + 108..=450 + 162).contains(&hit.damage), "{hit:?}");

    kit.send(ann, at(58, me));
    kit.wait_seconds(10);
    let [hit] = hits(&kit.received(ann))[..] else { panic!() };
    assert!((200 + 1329..=450 + 1993).contains(&hit.damage), "{hit:?}");
}

#[test]
fn chain_lightning_leaps_twice_and_weakens() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 900);
    let [first, second, third, _beyond] =
        [(2, 0), (4, 0), (6, 1), (8, 1)].map(|place| dummy(&mut kit, ann, GATE, place));
    let mut totals = [0; 3];
    for _ in 0..20 {
        let replies = kit.request(ann, around(215, first));
        let caster = kit.player(ann).object();
        assert!(replies.contains(&ServerMessage::Chain {
            skill: SkillId(215),
            caster,
            victims: vec![first, second, third]
        }));
        for (hit, total) in hits(&replies).iter().zip(&mut totals) {
            *total += hit.damage;
        }
        kit.wait_seconds(1);
    }
    let percent = totals.map(|total| 100 * total / totals[0]);
    assert!((62..78).contains(&percent[1]) && (44..56).contains(&percent[2]), "{percent:?}");
}

/// 900 energy / 15, and less than one for a victim of level 1.
#[test]
fn drain_life_heals_its_caster() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 900);
    let spider = brute(&mut kit, ann, SPIDER, 2000);
    kit.wait_until(|kit| vitals(kit, ann).health + 100 < kit.player(ann).maximum().health);
    let before = vitals(&kit, ann).health;
    kit.send(ann, around(214, spider));
    assert_eq!(vitals(&kit, ann).health, before + 60);
}

#[test]
fn dark_side_names_five_victims_and_then_strikes_each_twice() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", FIGHTER, 500);
    let row = [1, 2, 3, 4, 5, -3].map(|x| dummy(&mut kit, ann, GATE, (x, 0)));
    let skill = SkillId(263);
    let target = row[0];
    assert_eq!(
        kit.request(ann, ClientMessage::AskVictims { skill, target }),
        [ServerMessage::Victims { skill, victims: row[..5].to_vec() }]
    );
    let struck = hits(&kit.request(ann, ClientMessage::Cast { skill, target, casting: Casting::Rage }));
    assert!(struck.iter().map(|hit| hit.victim).eq(row[..5].iter().flat_map(|victim| [*victim; 2])));
}

#[test]
fn infinity_arrow_spares_the_quiver_until_it_is_given_up_and_a_bow_skill_needs_a_bow() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", ClassId(10), 500);
    kit.say(ann, "/setlevel 220");
    let me = kit.player(ann).object();
    let gate = dummy(&mut kit, ann, GATE, (3, 0));
    assert_told(&kit.request(ann, at(51, gate)), "needs another weapon");
    let bow = fresh(&kit, "Short Bow", 0);
    let arrows = fresh(&kit, "Arrow", 0);
    wear(&mut kit, ann, bow, Slot::OFF_HAND);
    wear(&mut kit, ann, arrows, Slot::WEAPON);
    let left_after_shot = |kit: &mut Kit| {
        assert_eq!(hits(&kit.request(ann, at(51, gate))).len(), 1);
        kit.player(ann).belongings().get(Storage::INVENTORY, Slot::WEAPON).unwrap().state.durability
    };
    kit.send(ann, at(77, me));
    assert_eq!(left_after_shot(&mut kit), 255);
    kit.send(ann, ClientMessage::CancelBuff(SkillId(77)));
    assert_eq!(left_after_shot(&mut kit), 254);
}

#[test]
fn teleport_ally_fetches_only_a_member() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SOUL_MASTER, 700);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    kit.say(bob, "/move Silent Map 106 100");
    let fetch = |kit: &mut Kit, x| {
        kit.send(ann, ClientMessage::TeleportAlly { ally: kit.player(bob).object(), to: Tile::new(x, 100) });
        kit.player(bob).tile().x
    };
    assert_eq!(fetch(&mut kit, 101), 106);
    kit.form_party(&[ann, bob]);
    assert_eq!([110, 101].map(|x| fetch(&mut kit, x)), [106, 101]);
    assert!(kit.received(bob).iter().any(|reply| matches!(reply, ServerMessage::Teleported { .. })));
}

#[test]
fn a_party_is_summoned_by_the_rules_of_any_other_warp() {
    let mut kit = kit_of_masters();
    let lord = caster(&mut kit, "Lord", LORD, 500);
    let [fit, novice, trader, stranger] =
        ["Fit", "Novice", "Trader", "Stranger"].map(|name| caster(&mut kit, name, KNIGHT, 10));
    kit.form_party(&[lord, fit, novice, trader]);
    kit.say(novice, "/setlevel 1");
    kit.say(lord, "/set cmd 500");
    kit.send(trader, ClientMessage::ProposeTrade(kit.player(stranger).object()));
    kit.send(stranger, ClientMessage::AnswerTrade { accepted: true });
    let me = kit.player(lord).object();
    for closed in ["Balgass Refuge 104 180", "69 232 16"] {
        kit.say(lord, &format!("/move {closed}"));
        assert_told(&kit.request(lord, at(63, me)), "Nobody can be summoned");
    }
    kit.say(lord, "/move Tarkan 195 60");
    kit.send(lord, at(63, me));
    kit.wait_seconds(5);
    assert_eq!([fit, novice, trader].map(|member| kit.place(member).0.0), [8, 40, 40]);
    assert_told(&kit.received(novice), "You need to be level");
    assert!(kit.player(trader).is_busy());
}

#[test]
fn one_swing_counts_once_though_mumain_asks_twice() {
    for (skill, blows, mana) in [(261, 2, 9), (262, 4, 15)] {
        let mut kit = kit_of_masters();
        let ann = caster(&mut kit, "Ann", FIGHTER, 500);
        put_on_gloves(&mut kit, ann);
        let target = brute(&mut kit, ann, GATE, 0);
        let full = vitals(&kit, ann).mana;
        kit.received(ann);
        for _ in 0..3 {
            kit.send(ann, ClientMessage::Cast { skill: SkillId(skill), target, casting: Casting::Rage });
            kit.send(ann, at(skill, target));
            kit.send(ann, at(skill, target));
            // With the allowance for lag, this is enough for Chain Drive's delay.
            kit.wait(std::time::Duration::from_millis(200));
        }
        assert_eq!((hits(&kit.received(ann)).len(), full - vitals(&kit, ann).mana), (3 * blows, 3 * mana));
    }
}

fn put_on_gloves(kit: &mut Kit, client: Client) {
    kit.say(client, "/set str 500");
    kit.say(client, "/set agi 500");
    kit.send(client, ClientMessage::Drop { slot: Slot::WEAPON, at: HERE });
    wear(kit, client, fresh(kit, "Sacred Glove", 0), Slot::WEAPON);
}

fn put_to_sleep(kit: &mut Kit, sleeper: Client) {
    let summoner = caster(kit, "Sue", SUMMONER, 5000);
    let replies = kit.request(summoner, at(219, kit.player(sleeper).object()));
    assert!(replies.iter().any(|reply| matches!(reply, ServerMessage::Buff { on: true, .. })), "{replies:?}");
}

#[test]
fn sleep_ends_a_charge_of_nova() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SOUL_MASTER, 1800);
    let me = kit.player(ann).object();
    dummy(&mut kit, ann, GATE, (2, 0));
    kit.send(ann, at(58, me));
    kit.wait_seconds(1);
    put_to_sleep(&mut kit, ann);
    kit.received(ann);
    kit.wait_seconds(30);
    kit.send(ann, at(40, me));
    let news = kit.received(ann);
    assert!(hits(&news).is_empty() && !news.iter().any(|it| matches!(it, ServerMessage::Charged { .. })));
}

#[test]
fn sleep_rests_the_raven_and_calls_off_a_summons() {
    let mut kit = kit_of_masters();
    let lord = caster(&mut kit, "Lord", LORD, 500);
    let member = caster(&mut kit, "Member", KNIGHT, 10);
    kit.form_party(&[lord, member]);
    kit.say(lord, "/set cmd 500");
    kit.send(lord, ClientMessage::Drop { slot: Slot::OFF_HAND, at: HERE });
    let raven = fresh(&kit, "Dark Raven", 0);
    wear(&mut kit, lord, raven, Slot::OFF_HAND);
    let target = brute(&mut kit, lord, GATE, 0);
    kit.send(lord, ClientMessage::OrderRaven { order: RavenOrder::AttackTarget, target });
    put_to_sleep(&mut kit, lord);
    kit.wait_seconds(19);
    assert_eq!(hits(&kit.received(lord)), []);
    kit.wait_seconds(5);
    assert_ne!(hits(&kit.received(lord)), []);

    let sue = caster(&mut kit, "Sal", SUMMONER, 5000);
    for client in [lord, sue] {
        kit.say(client, "/move Arena 200 200");
    }
    kit.send(lord, at(63, kit.player(lord).object()));
    assert_told(&kit.received(member), "Lord");
    kit.send(sue, at(219, kit.player(lord).object()));
    kit.wait_seconds(6);
    assert_eq!(kit.place(member).0, MapId(40));
}

#[test]
fn a_reset_ends_summons_and_buffs() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", ELF, 2000);
    let me = kit.player(ann).object();
    for slot in [Slot::WEAPON, Slot::OFF_HAND] {
        kit.send(ann, ClientMessage::Drop { slot, at: HERE });
    }
    for skill in [28, 36] {
        kit.send(ann, at(skill, me));
    }
    let has_summon = |news: Vec<_>| news.iter().any(|it| matches!(it, ServerMessage::SummonAppears { .. }));
    assert!(has_summon(kit.received(ann)) && kit.player(ann).sheet().whole(Stat::GREATER_DAMAGE) > 0);
    let id = kit.id(ann);
    kit.act(|world| world.start_over(id, 0, Zen(0))).unwrap();
    assert!(!has_summon(kit.received(ann)));
    assert_eq!(kit.player(ann).sheet().whole(Stat::GREATER_DAMAGE), 0);
}

#[test]
fn a_weak_buff_does_not_replace_a_strong_one() {
    let mut kit = kit_of_masters();
    let [weak, strong] =
        [("Weak", 92), ("Strong", 5000)].map(|(name, energy)| caster(&mut kit, name, ELF, energy));
    let knight = caster(&mut kit, "Knight", KNIGHT, 10);
    let mut bonus_after = |elf, seconds| {
        kit.send(elf, at(28, kit.player(knight).object()));
        kit.wait_seconds(seconds);
        kit.player(knight).sheet().whole(Stat::GREATER_DAMAGE)
    };
    // 3 + energy / 7, for 60 seconds, which only a cast of the same strength renews.
    let casts = [(weak, 1), (strong, 40), (strong, 40), (weak, 10), (weak, 11), (weak, 1)];
    assert_eq!(casts.map(|(elf, seconds)| bonus_after(elf, seconds)), [16, 717, 717, 717, 0, 16]);
}
