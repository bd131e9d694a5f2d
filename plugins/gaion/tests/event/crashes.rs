use crate::*;

/// Orders and fragments after a crash, twice over: a second crash must give nothing more.
#[track_caller]
fn after_crashes<const N: usize>(kit: &mut Kit, mut clients: [Client; N]) -> [(u32, u32); N] {
    let [first, second] = [(); 2].map(|()| {
        kit.crash();
        clients = clients.map(|client| kit.return_as(client));
        clients.map(|client| (kit.count(client, ORDER), kit.count(client, FIRST_FRAGMENT)))
    });
    assert_eq!(first, second);
    second
}

#[test]
fn an_entry_that_was_not_saved_was_not_shown() {
    let mut kit = kit();
    let [ann] = ticket_holders(&mut kit, ["Ann"], ORDER);
    kit.pause_store(true);
    assert_eq!(enter(&mut kit, ann), []);
    assert_eq!(after_crashes(&mut kit, [ann]), [(1, 0)]);
}

#[test]
fn a_crash_in_mid_run_gives_each_ticket_back_once() {
    let mut kit = kit();
    let party = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    reach_boss(&mut kit, &party);
    kill(&mut kit, party[0], |kind| is_guard(kind) && kind != DESTLER);
    assert_eq!(after_crashes(&mut kit, party), [(1, 0); 2]);
    assert_in_town(&kit, party[0]);
}

#[test]
fn the_bosss_death_gives_the_fragment_or_the_ticket_and_never_both() {
    for (saved, expected) in [(false, (1, 0)), (true, (0, 1))] {
        let mut kit = kit();
        let party = run_of(&mut kit, ["Ann", "Bob"], ORDER);
        reach_boss(&mut kit, &party);
        move_to(&mut kit, party[1], MapId(69), Tile::new(180, 85));
        kit.pause_store(!saved);
        // The escort is still alive, so the run is settled but not yet won.
        kill(&mut kit, party[0], |kind| kind == DESTLER);
        let saw_it_die =
            kit.received(party[1]).iter().any(|message| matches!(message, ServerMessage::Killed { .. }));
        assert_eq!(saw_it_die, saved);
        assert_eq!(after_crashes(&mut kit, party), [expected; 2]);
    }
}

#[test]
fn a_crash_around_the_pick_up_leaves_one_fragment() {
    for saved in [false, true] {
        let mut kit = kit();
        let [ann] = run_of(&mut kit, ["Ann"], ORDER);
        win(&mut kit, &[ann]);
        kit.pause_store(!saved);
        kit.send(ann, ClientMessage::PickUp(lying(&kit, ann, FIRST_FRAGMENT)[0]));
        assert_eq!(after_crashes(&mut kit, [ann]), [(0, 1)]);
    }
}

#[test]
fn stopping_the_server_returns_the_ticket_even_to_a_full_bag_and_without_the_plugin() {
    let mut kit = kit();
    let [ann, full] = run_of(&mut kit, ["Ann", "Full"], ORDER);
    kit.fill_bag(full);
    let mut off = source(&[]);
    off.switched_off.push("gaion".into());
    kit.restart_with(off.load().unwrap());
    let [ann, full] = [ann, full].map(|client| kit.return_as(client));
    assert_told(&kit.received(full), "Waiting for room in your bag: your entry to Monday's fortress");
    kit.send(full, ClientMessage::Drop { slot: Slot(75), at: Tile::default() });
    assert_told(&enter(&mut kit, ann), "not available");
    assert_eq!(after_crashes(&mut kit, [ann, full]), [(1, 0); 2]);
}
