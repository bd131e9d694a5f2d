//! Teams on an ordinary map, their monsters, their fallen and their lent skills.

use devias_world::mini_games::Team;
use devias_world::monsters::NewMonster;
use devias_world::protocol::*;
use devias_world::seed::Parser;

use crate::pvp::{bully, commoner, kill};
use crate::*;

fn enlist(kit: &mut Kit, client: Client, team: u8) {
    let id = kit.id(client);
    kit.act(|world| world.set_map_team(id, Some(Team(team))));
}

#[test]
fn teams_of_a_map_fight_each_other_without_blame_and_return_where_they_are_wanted() {
    let mut kit = kit();
    let ann = bully(&mut kit, "Ann");
    let [bob, cid] = ["Bob", "Cid"].map(|name| commoner(&mut kit, name));
    for (client, team) in [(ann, 1), (bob, 2), (cid, 1)] {
        enlist(&mut kit, client, team);
    }
    let [anns, bobs, cids] = [ann, bob, cid].map(|client| kit.id(client));
    assert!(!kit.act(|world| world.hurt_foe(anns, cids, 5)));
    let before = vitals(&kit, bob);
    assert!(kit.act(|world| world.hurt_foe(anns, bobs, 20)));
    let after = vitals(&kit, bob);
    assert_eq!(before.health + before.shield - after.health - after.shield, 20);

    kill(&mut kit, ann, bob);
    assert!(!kit.world().is_outlaw(anns));
    let camp = Tile::new(60, 60);
    kit.act(|world| world.respawn_in(bobs, camp.around(0)));
    kit.wait_seconds(10);
    assert_eq!(kit.place(bob), (kit.place(ann).0, camp));
    assert_eq!(kit.player(bob).map_team(), Some(Team(2)));

    kit.act(|world| world.kill_player(bobs));
    kit.wait_seconds(10);
    assert_ne!(kit.place(bob).1, camp, "the area was for one death");
    kit.say(cid, "/move Noria 172 107");
    assert_eq!(kit.player(cid).map_team(), None);
}

#[test]
fn a_monster_and_its_team_spare_each_other() {
    let mut kit = kit();
    let ann = commoner(&mut kit, "Ann");
    enlist(&mut kit, ann, 1);
    let instance = kit.player(ann).instance();
    let mut new = NewMonster::new(SPIDER, Tile::new(100, 101), Direction::default());
    new.team = Some(Team(1));
    let spider = kit.act(|world| world.spawn_monster(instance, new)).unwrap();
    let object = kit.world().monster(spider).unwrap().object();
    assert_told(&kit.request(ann, blow_at(object)), "on your side");
    let is_struck = |kit: &mut Kit| {
        kit.wait_seconds(15);
        kit.received(ann).iter().any(|message| matches!(message, ServerMessage::Hit(_)))
    };
    assert!(!is_struck(&mut kit));
    kit.act(|world| world.set_monster_team(spider, Some(Team(2))));
    assert!(is_struck(&mut kit));
}

#[test]
fn a_lent_skill_can_be_cast_until_it_is_taken_back() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    for command in ["/setlevel 100", "/set ene 1000", "/set agi 1000"] {
        kit.say(ann, command);
    }
    kit.wait_seconds(120);
    let id = kit.id(ann);
    let skill = kit.world().data().skills().parse("Swell Mana").unwrap();
    let is_cast = |kit: &mut Kit| {
        kit.wait_seconds(1);
        let replies = kit.request(ann, at(skill.0, kit.player(ann).object()));
        replies.iter().any(|reply| matches!(reply, ServerMessage::Cast(cast) if cast.skill == skill))
    };
    assert!(!is_cast(&mut kit));
    kit.act(|world| world.lend_skills(id, "test", &[skill]));
    assert!(is_cast(&mut kit));
    kit.act(|world| world.lend_skills(id, "test", &[]));
    assert!(!is_cast(&mut kit));
}

#[test]
fn invisibility_ends_with_a_blow_and_a_dispel_leaves_a_stun() {
    let mut kit = kit();
    let ann = bully(&mut kit, "Ann");
    let id = kit.id(ann);
    let [cloak, stun, blessing] =
        ["Invisibility", "Stun", "Elf Soldier"].map(|name| kit.world().data().buffs().parse(name).unwrap());
    kit.act(|world| world.give_buff(id, &cloak, None));
    let spider = brute(&mut kit, ann, SPIDER, 1);
    kit.wait_seconds(10);
    assert!(!kit.received(ann).iter().any(|message| matches!(message, ServerMessage::Hit(_))));
    kit.send(ann, blow_at(spider));
    assert_eq!(kit.world().buff_time_left(id, &cloak), None);

    kit.wait_seconds(1);
    kit.act(|world| {
        world.give_buff(id, &stun, None);
        world.give_buff(id, &blessing, None);
        world.dispel(id);
    });
    assert_eq!(kit.world().buff_time_left(id, &blessing), None);
    assert_eq!(hits(&kit.request(ann, blow_at(spider))), [], "she is stunned");
}
