use crate::*;

/// Away from the others, whom the monster might prefer.
fn die(kit: &mut Kit, client: Client) {
    let (map, tile) = kit.place(client);
    move_to(kit, client, map, Tile::new(tile.x, tile.y + 9));
    for command in ["/set vit 1", "/set agi 1", "/setlevel 15", "/createmonster Iron Wheel"] {
        kit.say(client, command);
    }
    kit.wait_until(|kit| kit.player(client).is_dead());
}

/// No ticket comes back, even after a crash.
#[track_caller]
fn assert_all_spent(kit: &mut Kit) {
    assert_eq!(kit.world().sessions().count(), 0);
    kit.crash();
    assert_eq!(kit.store.count(ORDER), 0);
}

#[test]
fn the_party_fails_when_the_fight_timer_ends_with_a_guard_alive() {
    let mut kit = kit();
    let party = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    let instance = kit.player(party[0]).instance();
    kit.wait_seconds(60);
    kill(&mut kit, party[0], |kind| is_guard(kind) && kind.0 != 512);
    kit.wait_seconds(599);
    assert_eq!(outcomes(&kit.received(party[0])), []);
    kit.wait_seconds(1);
    for client in party {
        assert_eq!(outcomes(&kit.received(client)), [FortressOutcome::Failed]);
        assert_in_town(&kit, client);
    }
    assert_eq!(kit.world().map_of(instance), None, "the instance is gone");
    assert_all_spent(&mut kit);
}

#[test]
fn the_portal_must_be_reached_within_the_rest_of_the_fight_and_the_loot_time() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.wait_seconds(160);
    kill(&mut kit, ann, is_guard);
    kit.wait_seconds(559);
    assert_eq!(outcomes(&kit.received(ann)), [FortressOutcome::ZoneCleared]);
    kit.wait_seconds(1);
    assert_eq!(outcomes(&kit.received(ann)), [FortressOutcome::Failed]);
    assert_in_town(&kit, ann);
}

#[test]
fn whoever_misses_the_next_zones_standby_is_out() {
    let mut kit = kit();
    let [ann, bob, slow] = run_of(&mut kit, ["Ann", "Bob", "Slow"], ORDER);
    kit.wait_seconds(60);
    kill(&mut kit, ann, is_guard);
    take_portal(&mut kit, ann);
    kit.wait_seconds(59);
    assert!(matches!(entries(&take_portal(&mut kit, bob))[..], [FortressEntry::Entered { zone: 2, .. }]));
    kit.wait_seconds(1);
    assert_told(&kit.received(slow), "The next zone began without you.");
    assert_in_town(&kit, slow);
    assert_eq!(kit.world().members(kit.player(ann).session().unwrap()).len(), 2);
}

#[test]
fn one_who_dies_quits_warps_or_leaves_the_party_is_out_and_the_rest_carry_on() {
    let mut kit = kit();
    let [ann, dies, quits, warps, leaves] =
        run_of(&mut kit, ["Ann", "Dies", "Quits", "Warps", "Leaves"], ORDER);
    let told = kit.request(leaves, ClientMessage::RemoveFromParty { index: 4 });
    assert_eq!(outcomes(&told), [FortressOutcome::Failed]);
    kit.say(warps, "/setmoney 2000");
    assert_eq!(outcomes(&kit.request(warps, ClientMessage::Warp { index: 4 })), [FortressOutcome::Failed]);
    kit.send(quits, ClientMessage::Logout(Logout::ToServerList));
    let quits = kit.return_as(quits);
    die(&mut kit, dies);
    kit.wait_seconds(3);
    assert_eq!(outcomes(&kit.received(dies)), [FortressOutcome::Failed]);
    for client in [dies, quits, warps, leaves] {
        assert_in_town(&kit, client);
    }

    win(&mut kit, &[ann]);
    kit.wait_seconds(60);
    assert_eq!(
        [ann, dies, quits, warps, leaves].map(|client| kit.count(client, FIRST_FRAGMENT)),
        [1, 0, 0, 0, 0]
    );
    assert_all_spent(&mut kit);
}

#[test]
fn the_last_player_dying_ends_the_run_and_wakes_in_town_with_full_life() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    let instance = kit.player(ann).instance();
    die(&mut kit, ann);
    assert_eq!(kit.world().sessions().count(), 0);
    kit.wait_seconds(3);
    assert_in_town(&kit, ann);
    assert_eq!(
        (kit.player(ann).character().vitals, kit.world().map_of(instance)),
        (kit.player(ann).maximum(), None)
    );
    assert_all_spent(&mut kit);
}

#[test]
fn a_party_of_two_that_parts_leaves_the_other_to_finish() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    kit.send(ann, ClientMessage::RemoveFromParty { index: 0 });
    assert_in_town(&kit, ann);
    win(&mut kit, &[bob]);
    assert_eq!(lying(&kit, bob, FIRST_FRAGMENT).len(), 1);
}

#[test]
fn disbanding_or_dying_after_the_win_costs_nothing() {
    let mut kit = kit();
    let party @ [ann, bob, cat] = run_of(&mut kit, ["Ann", "Bob", "Cat"], ORDER);
    win(&mut kit, &party);
    for client in [ann, bob] {
        assert_eq!(outcomes(&kit.request(client, ClientMessage::RemoveFromParty { index: 0 })), []);
        assert_eq!(kit.place(client).0, MapId(69));
    }
    kit.wait_seconds(57);
    die(&mut kit, cat);
    assert_eq!(kit.world().sessions().count(), 1, "the run ends while Cat lies dead");
    kit.wait_seconds(5);
    assert_eq!(outcomes(&kit.received(cat)), []);
    for client in party {
        assert_in_town(&kit, client);
        assert_eq!(kit.count(client, FIRST_FRAGMENT), 1);
    }
}

#[test]
fn only_a_leader_who_is_in_the_run_can_expel_a_member_from_it() {
    let mut kit = kit();
    let [ann, bob] = ticket_holders(&mut kit, ["Ann", "Bob"], ORDER);
    enter(&mut kit, bob);
    assert_told(
        &kit.request(ann, ClientMessage::RemoveFromParty { index: 1 }),
        "in an event that you are not in",
    );
    assert_eq!(kit.place(bob).0, MapId(69));
    enter(&mut kit, ann);
    kit.send(ann, ClientMessage::RemoveFromParty { index: 1 });
    assert_told(&kit.received(bob), "You were expelled");
    assert_in_town(&kit, bob);
}

#[test]
fn a_client_that_goes_before_it_ever_saw_the_fortress_keeps_its_ticket() {
    let mut kit = kit();
    let [ann] = ticket_holders(&mut kit, ["Ann"], ORDER);
    kit.pause_store(true);
    enter(&mut kit, ann);
    kit.disconnect(ann);
    kit.pause_store(false);
    let ann = kit.return_as(ann);
    assert_eq!((kit.count(ann, ORDER), kit.store.count(ORDER), kit.world().sessions().count()), (1, 1, 0));
}
