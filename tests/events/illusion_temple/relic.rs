//! The statue, the storages, and all the ways in which the relic could get lost or out.

use devias::world::panels::{PanelId, Part};

use super::*;

#[test]
fn the_relic_goes_from_the_statue_to_the_own_storage_and_a_new_statue_comes() {
    let (mut kit, [ally, foe]) = fight();
    let statue = kit.nearest(ally, STATUE).tile();
    assert!([Tile::new(207, 47), Tile::new(134, 121)].contains(&statue));
    assert_told(&hold(&mut kit, foe, STORAGES[1]), "Bring the relic");
    take_relic(&mut kit, ally);
    let (_, tile) = kit.place(ally);
    assert_eq!(panel(&mut kit, foe).carrier, Some((kit.player(ally).object(), tile)));
    assert!(!has_statue(&kit, ally));
    assert_told(&hold(&mut kit, ally, STORAGES[1]), "other team's storage");

    let page = kit.browse("guest", PanelId("watch"));
    kit.wait_seconds(1);
    kit.press(page, "watch Guest0", "");
    assert!(matches!(&kit.panel(page).parts[0], Part::LiveMap(map) if map.party.len() == 2));
    assert!(kit.page_text(page).contains(&format!("Relic {}", ally.name)), "{}", kit.page_text(page));

    let slot = relic_slot(&kit, ally).unwrap();
    assert!(hold(&mut kit, ally, STORAGES[0]).contains(&ServerMessage::SlotEmptied(slot)));
    assert_told(&kit.talk_to(ally, STORAGES[0]), "Bring the relic");
    let state = panel(&mut kit, foe);
    assert_eq!((state.points, state.carrier, state.own_team), ([1, 0], None, TempleTeam::Illusion));
    kit.wait_seconds(3);
    assert!(!has_statue(&kit, ally));
    kit.wait_seconds(2);
    assert!(has_statue(&kit, ally));
}

#[test]
fn a_client_cannot_skip_the_bar_and_a_full_bag_leaves_the_statue_standing() {
    let (mut kit, [ally, _]) = fight();
    let statue = kit.nearest(ally, STATUE).tile();
    step_to(&mut kit, ally, statue);
    kit.wait_seconds(7);
    assert_told(&kit.talk_to(ally, STATUE), "until the bar is full");
    kit.fill_bag(ally);
    assert_told(&hold(&mut kit, ally, STATUE), "no room");
    assert!(has_statue(&kit, ally) && relic_slot(&kit, ally).is_none());
}

#[test]
fn however_its_carrier_goes_the_relic_stays_in_the_temple_once() {
    let ways: [fn(&mut Kit, Client); 5] = [
        die,
        |kit, client| kit.disconnect(client),
        |kit, client| kit.send(client, ClientMessage::Logout(Logout::ToCharacterList)),
        |kit, client| _ = kit.say(client, "/move Lorencia 130 130"),
        |kit, client| {
            let slot = relic_slot(kit, client).unwrap();
            kit.send(client, ClientMessage::Drop { slot, at: QUIET });
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        println!("way {number}");
        let (mut kit, [carrier, _, foe, _]) = fight();
        take_relic(&mut kit, carrier);
        for client in [carrier, foe] {
            step_to(&mut kit, client, QUIET);
        }
        kit.wait_seconds(2);
        way(&mut kit, carrier);
        assert_eq!(panel(&mut kit, foe).carrier, None);
        let [relic] = lying(&kit, foe, RELIC)[..] else { panic!("one relic lies there") };
        kit.send(foe, ClientMessage::PickUp(relic));
        assert_told(&hold(&mut kit, foe, STORAGES[1]), "scores for Illusion Sorcery");
        let all_items = kit.world().players().flat_map(|(_, player)| player.belongings().all());
        assert_eq!(all_items.filter(|placed| placed.item.state.kind == RELIC).count(), 0);
        assert_eq!(kit.store.count(RELIC), 0);
    }
}

#[test]
fn a_relic_that_nobody_picks_up_returns_to_a_statue() {
    let (mut kit, [ally, foe]) = fight();
    take_relic(&mut kit, ally);
    for client in [ally, foe] {
        step_to(&mut kit, client, QUIET);
    }
    die(&mut kit, ally);
    kit.wait_seconds(50);
    assert!(!has_statue(&kit, foe) && lying(&kit, foe, RELIC).len() == 1);
    kit.wait_seconds(12);
    assert!(has_statue(&kit, foe) && lying(&kit, foe, RELIC).is_empty());
}

#[test]
fn no_ending_of_the_game_or_the_server_lets_the_relic_out() {
    let endings: [fn(&mut Kit, Client); 4] = [
        |kit, _| kit.crash(),
        |kit, _| kit.restart_with(short_game()),
        |kit, client| _ = kit.say(client, "/event stop Illusion Temple"),
        wait_for_next_phase,
    ];
    for (number, ending) in endings.into_iter().enumerate() {
        let (mut kit, [ally, _]) = fight();
        take_relic(&mut kit, ally);
        // Something else of this bag is saved meanwhile.
        give(&mut kit, ally, MIRROR, 0);
        kit.wait_seconds(2);
        assert_eq!([MIRROR, RELIC].map(|kind| kit.store.count(kind)), [1, 0]);
        ending(&mut kit, ally);
        let ally = if number < 2 { kit.return_as(ally) } else { ally };
        assert_eq!((relic_slot(&kit, ally), kit.store.count(RELIC)), (None, 0));
        assert_eq!(kit.count(ally, SCROLL), u32::from(number < 3), "ending {number}");
    }
}

#[test]
fn a_short_cut_takes_everyone_but_the_carrier() {
    let (mut kit, [ally, foe]) = fight();
    take_relic(&mut kit, ally);
    let [carrier, other] = [ally, foe].map(|client| {
        step_to(&mut kit, client, Tile::new(136, 100));
        kit.request(client, ClientMessage::EnterGate(GateId(160)))
    });
    assert_told(&carrier, "cannot go through a portal");
    assert!(kit.place(ally).1.x < 140 && relic_slot(&kit, ally).is_some());
    // Its panel is not opened anew, which would reset it.
    assert_eq!((kit.place(foe).1.x, is_playing(&kit, foe), phases(&other)), (170, true, vec![]));
}

#[test]
fn no_spirit_pushes_a_player_away_from_the_bar() {
    let (mut kit, [ally, _]) = fight();
    kit.say(ally, "/set agi 20");
    let beside_spirit = kit.nearest(ally, MonsterKind(386)).tile();
    step_to(&mut kit, ally, beside_spirit);
    let place = kit.place(ally);
    kit.wait_seconds(30);
    let messages = kit.received(ally);
    assert!(messages.iter().any(|message| matches!(message, ServerMessage::Hit(hit) if hit.damage > 0)));
    assert_eq!(kit.place(ally), place);
}
