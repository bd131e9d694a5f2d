use devias_world::protocol::*;

use crate::*;

/// Kills any other in one blow that lands.
pub fn bully(kit: &mut Kit, name: &str) -> Client {
    let client = loner(kit, name);
    for command in ["/setlevel 10", "/set str 30000", "/set agi 30000"] {
        kit.say(client, command);
    }
    client
}

pub fn commoner(kit: &mut Kit, name: &str) -> Client {
    let client = loner(kit, name);
    kit.say(client, "/setlevel 10");
    client
}

fn attack(kit: &mut Kit, attacker: Client, victim: Client) -> Vec<ServerMessage> {
    kit.request(attacker, blow_at(kit.player(victim).object()))
}

pub fn kill(kit: &mut Kit, attacker: Client, victim: Client) {
    for _ in 0..200 {
        attack(kit, attacker, victim);
        if kit.player(victim).is_dead() {
            return;
        }
        kit.wait(std::time::Duration::from_millis(400));
    }
    panic!("{} lives", victim.name);
}

fn standing(kit: &Kit, client: Client) -> Standing {
    kit.world().standing(kit.id(client))
}

fn outlaw(kit: &mut Kit) -> Client {
    let ann = bully(kit, "Ann");
    for name in ["First", "Second"] {
        let victim = commoner(kit, name);
        kill(kit, ann, victim);
    }
    ann
}

#[test]
fn the_shield_takes_nine_tenths_until_it_is_gone() {
    let mut kit = kit();
    let ann = commoner(&mut kit, "Ann");
    let bob = commoner(&mut kit, "Bob");
    for (client, command) in [(ann, "/set str 2000"), (ann, "/set agi 30000"), (bob, "/set vit 1000")] {
        kit.say(client, command);
    }
    let mut emptied = false;
    while !emptied {
        let before = vitals(&kit, bob);
        let [ServerMessage::Hit(hit)] = attack(&mut kit, ann, bob)
            .into_iter()
            .filter(|it| matches!(it, ServerMessage::Hit(_)))
            .collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        let after = vitals(&kit, bob);
        let total = hit.damage + hit.shield_damage;
        assert_eq!(hit.shield_damage, (total * 9 / 10).min(before.shield));
        assert_eq!(
            (before.health - after.health, before.shield - after.shield),
            (hit.damage, hit.shield_damage)
        );
        assert!(kit.received(bob).contains(&ServerMessage::Hit(hit)));
        emptied = after.shield == 0;
    }
}

#[test]
fn towns_novices_parties_and_the_admin_keep_the_peace() {
    let mut kit = kit();
    let ann = bully(&mut kit, "Ann");
    let bob = commoner(&mut kit, "Bob");
    let novice = loner(&mut kit, "Novice");
    assert_told(&attack(&mut kit, ann, novice), "below level 6");
    assert_eq!(attack(&mut kit, ann, ann), []);
    kit.form_party(&[ann, bob]);
    assert_told(&attack(&mut kit, ann, bob), "your party");
    kit.send(bob, ClientMessage::RemoveFromParty { index: 1 });
    for client in [ann, bob] {
        _ = kit.say(client, "/move Lorencia 140 125");
    }
    assert_eq!(attack(&mut kit, ann, bob), []);
    for edit in [
        ("seed-data/rules.toml", "[pvp]\nenabled = true", "[pvp]\nenabled = false"),
        ("maps/40-silent-map.toml", "name =", "peaceful = true\nname ="),
    ] {
        let mut kit = Kit::new(edited(&[edit]).load().unwrap());
        let ann = bully(&mut kit, "Ann");
        let bob = commoner(&mut kit, "Bob");
        assert_told(&attack(&mut kit, ann, bob), "cannot fight each other here");
    }
}

#[test]
fn each_murder_is_a_step_and_each_hour_of_play_takes_one_back() {
    let mut kit = kit();
    let ann = bully(&mut kit, "Ann");
    let witness = loner(&mut kit, "Witness");
    for (name, expected) in
        [("One", Standing::Warned), ("Two", Standing::Outlaw), ("Three", Standing::Murderer)]
    {
        let victim = commoner(&mut kit, name);
        kill(&mut kit, ann, victim);
        assert!(
            kit.received(witness)
                .contains(&ServerMessage::StandingChanged(kit.player(ann).object(), expected))
        );
        kit.disconnect(victim);
    }
    kit.disconnect(ann);
    kit.wait_seconds(3600);
    let ann = kit.return_as(ann);
    assert!(
        kit.received(ann).iter().any(
            |it| matches!(it, ServerMessage::EnteredWorld(sheet) if sheet.standing == Standing::Murderer)
        )
    );
    assert!(kit.received(witness).iter().any(
        |it| matches!(it, ServerMessage::PlayersAppear(seen) if seen[0].standing == Standing::Murderer)
    ));
    kit.wait_seconds(3590);
    assert_eq!(standing(&kit, ann), Standing::Murderer);
    // A monster is worth a second for each of its levels.
    kit.say(ann, "/createmonster Lich");
    kit.say(ann, "/smite");
    assert_eq!(standing(&kit, ann), Standing::Outlaw);
    kit.say(witness, "/pkclear Ann");
    assert_eq!(standing(&kit, ann), Standing::Commoner);
}

#[test]
fn whoever_was_struck_first_may_kill_for_a_minute_and_the_attacker_may_not() {
    for (wait, defender_wins, expected) in
        [(50, true, Standing::Commoner), (61, true, Standing::Warned), (1, false, Standing::Warned)]
    {
        let mut kit = kit();
        let ann = commoner(&mut kit, "Ann");
        let bob = commoner(&mut kit, "Bob");
        for (attacker, victim) in [(ann, bob), (bob, ann)] {
            let full = vitals(&kit, victim);
            while vitals(&kit, victim) == full {
                kit.wait_seconds(1);
                attack(&mut kit, attacker, victim);
            }
        }
        kit.wait_seconds(wait);
        let (winner, loser) = if defender_wins { (bob, ann) } else { (ann, bob) };
        kit.say(winner, "/set str 30000");
        kit.say(winner, "/set agi 30000");
        kill(&mut kit, winner, loser);
        assert_eq!(standing(&kit, winner), expected, "after {wait} s");
    }
}

#[test]
fn an_outlaw_is_fair_game() {
    let mut kit = kit();
    let ann = outlaw(&mut kit);
    let hunter = bully(&mut kit, "Hunter");
    kit.say(ann, "/set agi 20");
    kill(&mut kit, hunter, ann);
    assert_eq!(standing(&kit, hunter), Standing::Commoner);
}

#[test]
fn guards_kill_outlaws_outside_the_walls_and_return_to_their_posts() {
    let mut kit = kit();
    let ann = outlaw(&mut kit);
    let bob = commoner(&mut kit, "Bob");
    let guard = MonsterKind(249);
    kit.say(ann, "/set agi 20");
    kit.say(bob, "/move Lorencia 131 85");
    let post = kit.nearest(bob, guard).tile();
    let killer = kit.nearest(bob, guard).object();
    kit.say(ann, "/move Lorencia 131 82");
    assert!(!kit.world().is_in_safe_zone(kit.id(ann)));
    kit.wait_until(|kit| kit.player(ann).is_dead());
    let messages = kit.received(bob);
    let is_guard = |id| kit.monsters(bob).any(|it| it.object() == id && [247, 249].contains(&it.kind().0));
    assert!(
        messages.iter().any(|it| matches!(it, ServerMessage::Killed { killer, .. } if is_guard(*killer)))
    );
    assert!(!messages.iter().any(|it| matches!(it, ServerMessage::Animated { id, target, .. } if is_guard(*id) && *target == kit.player(bob).object())));
    assert_eq!(hits(&kit.request(bob, blow_at(killer))), []);
    kit.wait_seconds(10);
    assert!(kit.monsters(bob).any(|it| it.object() == killer && it.tile() == post));
}

#[test]
fn an_area_skill_spares_bystanders_but_not_its_target_or_an_assailant() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", WIZARD, 300);
    let [chosen, assailant, bystander] =
        ["Chosen", "Assailant", "Bystander"].map(|name| caster(&mut kit, name, KNIGHT, 10));
    kit.say(assailant, "/set agi 30000");
    assert_told(&attack(&mut kit, assailant, ann), "who may fight back");
    kit.send(ann, around(9, kit.player(chosen).object()));
    let was_struck = |client| {
        let me = kit.player(client).object();
        kit.received(client).iter().any(|it| matches!(it, ServerMessage::Hit(hit) if hit.victim == me))
    };
    assert_eq!([chosen, assailant, bystander].map(was_struck), [true, true, false]);
}

#[test]
fn a_frozen_player_is_put_back_until_the_ice_melts() {
    let mut kit = kit_of_masters();
    let elf = caster(&mut kit, "Elf", ClassId(10), 100);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    kit.say(elf, "/set agi 20000");
    let bow = fresh(&kit, "Short Bow", 0);
    let arrows = fresh(&kit, "Arrow", 0);
    wear(&mut kit, elf, bow, Slot::OFF_HAND);
    wear(&mut kit, elf, arrows, Slot::WEAPON);
    kit.send(elf, at(51, kit.player(bob).object()));
    let step = |kit: &mut Kit| {
        kit.send(
            bob,
            ClientMessage::Walk { from: HERE, steps: vec![Direction::new(3)], facing: Direction::new(3) },
        );
        kit.wait_seconds(5);
        kit.player(bob).tile().x
    };
    assert_eq!([step(&mut kit), step(&mut kit)], [100, 101]);
}

#[test]
fn dying_of_a_reflection_is_nobodys_murder() {
    let mut kit = kit_of_masters();
    let ann = outlaw(&mut kit);
    let witch = caster(&mut kit, "Witch", SUMMONER, 5800);
    let weakling = commoner(&mut kit, "Weak");
    for command in ["/set agi 15", "/set vit 30000"] {
        kit.say(ann, command);
    }
    for command in ["/set str 30000", "/set agi 30000"] {
        kit.say(weakling, command);
    }
    kit.send(witch, at(217, kit.player(ann).object()));
    let before = standing(&kit, ann);
    for _ in 0..20 {
        if !kit.player(weakling).is_dead() {
            attack(&mut kit, weakling, ann);
            kit.wait_seconds(1);
        }
    }
    assert!(kit.player(weakling).is_dead());
    assert_eq!(standing(&kit, ann), before);
}

#[test]
fn asking_for_a_gate_that_is_not_there_is_no_way_out_of_a_fight() {
    let mut kit = kit();
    let ann = bully(&mut kit, "Ann");
    let bob = commoner(&mut kit, "Bob");
    kit.pause_loading(true);
    kit.send(bob, ClientMessage::EnterGate(GateId(9999)));
    kill(&mut kit, ann, bob);
}
