//! What maps demand of equipment, and the rules of the move list.

use devias_world::Role;
use devias_world::protocol::*;

use crate::*;

const LOST_TOWER: MapId = MapId(4);
const ATLANS: MapId = MapId(7);
const ICARUS: MapId = MapId(10);
const TO_ATLANS: ClientMessage = ClientMessage::Warp { index: 11 };
const TO_ICARUS: ClientMessage = ClientMessage::Warp { index: 23 };

fn traveller(kit: &mut Kit, class: ClassId, gear: &[(&str, Slot)]) -> Client {
    let ann = caster(kit, "Ann", class, 10);
    kit.say(ann, "/setlevel 400");
    kit.say(ann, "/setmoney 100000");
    for (name, slot) in gear {
        wear(kit, ann, fresh(kit, name, 0), *slot);
    }
    ann
}

fn take_off(kit: &mut Kit, client: Client, slot: Slot, to: u8) -> Vec<ServerMessage> {
    let from = (Storage::INVENTORY, slot);
    kit.request(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot(to)) })
}

#[test]
fn warps_heed_mounts_wings_and_rings_as_the_clients_list_does() {
    let cape = ("Cape of Lord", Slot::WINGS);
    for (gear, atlans, icarus) in [
        (&[][..], true, false),
        (&[cape], true, true),
        (&[("Horn of Uniria", Slot::PET), cape], false, false),
        (&[("Horn of Dinorant", Slot::PET)], false, true),
        (&[("Dark Horse", Slot::PET)], true, true),
        (&[("Horn of Fenrir", Slot::PET)], true, true),
        (&[("Snowman Transformation Ring", Slot(10)), cape], true, false),
        (&[("Panda Ring", Slot(10)), cape], true, true),
    ] {
        let mut kit = kit_of_masters();
        let ann = traveller(&mut kit, LORD, gear);
        let arrived = [(TO_ATLANS, ATLANS), (TO_ICARUS, ICARUS)].map(|(warp, map)| {
            kit.send(ann, warp);
            kit.place(ann).0 == map
        });
        assert_eq!(arrived, [atlans, icarus], "{gear:?}");
    }
}

#[test]
fn the_discount_on_levels_is_the_clients_third() {
    let game = game();
    let lord = game.data.classes.get(LORD).unwrap();
    assert!((0..400).all(|level| lord.gate_level(level) == level * 2 / 3));
}

#[test]
fn the_last_means_of_flight_stays_on_in_icarus() {
    let mut kit = kit();
    let ann =
        traveller(&mut kit, KNIGHT, &[("Wings of Satan", Slot::WINGS), ("Horn of Dinorant", Slot::PET)]);
    kit.send(ann, TO_ICARUS);
    assert!(matches!(take_off(&mut kit, ann, Slot::PET, 75)[0], ServerMessage::ItemMoved { .. }));
    assert_told(&take_off(&mut kit, ann, Slot::WINGS, 44), "cannot be in Icarus without");
    let drop = ClientMessage::Drop { slot: Slot::WINGS, at: kit.place(ann).1 };
    assert_told(&kit.request(ann, drop), "cannot be in Icarus without");
    let uniria = fresh(&kit, "Horn of Uniria", 0);
    let from = (Storage::INVENTORY, give(&mut kit, ann, uniria));
    let mount = ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot::PET) };
    assert_told(&kit.request(ann, mount), "Horn of Uniria cannot be worn in Icarus");
    kit.wait_seconds(1);
    assert_eq!(kit.place(ann).0, ICARUS);
}

#[test]
fn a_rider_whose_dinorant_dies_falls_out_of_icarus() {
    let edit = ("seed-data/rules.toml", "pet_wear = 100000", "pet_wear = 1");
    let mut kit = Kit::new(edited(&[edit]).load().unwrap());
    let ann = traveller(&mut kit, KNIGHT, &[("Horn of Dinorant", Slot::PET)]);
    kit.send(ann, TO_ICARUS);
    kit.say(ann, "/createmonster Iron Wheel");
    kit.wait_until(|kit| kit.player(ann).belongings().get(Storage::INVENTORY, Slot::PET).is_none());
    assert_eq!(kit.place(ann).0, LOST_TOWER);
    assert_told(&kit.received(ann), "lack the equipment");
}

#[test]
fn a_reload_or_a_login_removes_whoever_may_not_stay() {
    let mut kit = kit();
    let ann = traveller(&mut kit, KNIGHT, &[("Wings of Satan", Slot::WINGS)]);
    kit.send(ann, TO_ICARUS);
    kit.reload(
        edited(&[("seed-data/item-stats.csv", "Wings of Satan,can_fly,add,1,\n", "")]).load().unwrap(),
    );
    kit.wait_seconds(1);
    assert_eq!(kit.place(ann).0, LOST_TOWER);

    // The town of this tower is in the tower, so the way out is home.
    let closed = "respawn_gate = 133\nneeds = \"moonstone_pendant_equipped\"";
    kit.reload(
        edited(&[("maps/39-kanturu-tower.toml", "respawn_gate = 137\nevent_only = true", closed)])
            .load()
            .unwrap(),
    );
    kit.say(ann, "/move Kanturu Tower 197 56");
    kit.wait_seconds(5);
    assert_eq!(kit.place(ann).0, MapId(39), "a game master may look round");
    let ann = kit.return_as(ann);
    kit.wait_seconds(1);
    assert_eq!(kit.place(ann).0, LORENCIA);
}

#[test]
fn a_map_that_forbids_no_known_item_is_a_mistake() {
    let error = edited(&[("maps/07-atlans.toml", "\"13/2\"", "\"Horn of Unira\"")]).load().err().unwrap();
    assert!(error.to_string().contains("07-atlans.toml:6: there is no item"), "{error}");
}

#[test]
fn an_ordinary_player_moves_by_the_rules_of_the_list() {
    let free_from_level_one = ("seed-data/warps.csv", "Devias2,72,20,2500", "Devias2,72,1,0");
    let dear = ("seed-data/warps.csv", "Elveland,267,10", "Elveland,267,1");
    let mut kit = Kit::new(edited(&[free_from_level_one, dear]).load().unwrap());
    let ann = kit.join_as("Ann", KNIGHT, Role::Player);
    kit.expect(ann, "/move Noria", "level 10");
    kit.expect(ann, "/move Elveland", "Zen");
    kit.expect(ann, "/move Norya", "did you mean \"Noria\"");
    kit.expect(ann, "/move Noria 170 110", "there is no place");
    assert_eq!(kit.place(ann).0, LORENCIA);
    kit.say(ann, "/move devias 2");
    assert_eq!(kit.place(ann).0, MapId(2));

    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    kit.say(bob, "/setmoney 5500");
    kit.say(bob, "/move Lost Tower 2");
    assert_eq!((kit.place(bob).0, kit.player(bob).character().zen), (LOST_TOWER, Zen(0)));
}

#[test]
fn an_outlaw_cannot_use_the_move_list() {
    let mut kit = kit();
    let ann = traveller(&mut kit, KNIGHT, &[]);
    kit.say(ann, "/set str 60000");
    kit.say(ann, "/set agi 5000");
    for name in ["Bob", "Cid"] {
        let victim = loner(&mut kit, name);
        kit.say(victim, "/setlevel 10");
        while !kit.player(victim).is_dead() {
            kit.send(ann, blow_at(kit.player(victim).object()));
        }
    }
    assert_told(&kit.request(ann, TO_ATLANS), "Outlaws cannot");
    kit.expect(ann, "/move Atlans", "Outlaws cannot");
}
