//! Who wins, what is paid, and what a lost connection, a crash, an outage or a reload does to that.

use devias_illusion_temple::RANKING;

use super::*;

/// Returns a fight in which the first player, an ally, has scored twice.
fn decided<const N: usize>() -> (Kit, [Client; N]) {
    let (mut kit, clients) = fight::<N>();
    for _ in 0..2 {
        score_point(&mut kit, clients[0]);
    }
    (kit, clients)
}

/// Jewels, scrolls and points for the ranking.
fn holdings(kit: &Kit, client: Client) -> (u32, u32, u64) {
    (kit.count(client, BLESS), kit.count(client, SCROLL), kit.world().points(kit.id(client), RANKING))
}

#[test]
fn closing_the_box_fetches_the_prize_once_and_one_who_never_closes_it_gets_it_too() {
    let (mut kit, [ally, mate, foe, _]) = decided();
    let experience = kit.player(mate).character().experience;
    wait_for_next_phase(&mut kit, ally);
    let messages = kit.received(foe);
    let (points, rows) = outcome(&messages).unwrap();
    assert_eq!((points, phases(&messages).pop()), ([2, 0], Some(TemplePhase::Over)));
    for row in &rows {
        assert_eq!(row.experience, if row.team == TempleTeam::Allies { 100_000 } else { 0 });
    }
    assert_eq!((rows.len(), kit.player(mate).character().experience - experience), (4, 100_000));
    for client in [ally, ally, foe] {
        kit.send(client, TempleRequest::ClaimPrize.into());
    }
    assert_eq!([ally, mate, foe].map(|it| holdings(&kit, it)), [(1, 0, 12), (0, 0, 10), (0, 0, 2)]);
    wait_for_next_phase(&mut kit, ally);
    kit.wait_seconds(2);
    kit.send(mate, TempleRequest::ClaimPrize.into());
    assert_eq!([ally, mate].map(|it| (kit.place(it).0, kit.count(it, BLESS))), [(DEVIAS, 1); 2]);
    assert_eq!(score(&kit, ally, RANKING), Some(12));
}

#[test]
fn a_lead_of_one_point_and_a_tie_win_nothing() {
    for scorers in [&[0][..], &[0, 1, 0, 1][..]] {
        let (mut kit, clients) = fight::<2>();
        for scorer in scorers {
            score_point(&mut kit, clients[*scorer]);
        }
        wait_for_next_phase(&mut kit, clients[0]);
        assert_told(&kit.received(clients[0]), "Nobody has won");
        wait_for_next_phase(&mut kit, clients[0]);
        assert_eq!([BLESS, SCROLL].map(|kind| kit.store.count(kind)), [0, 0]);
    }
}

#[test]
fn a_winner_is_paid_once_after_a_reload_with_a_full_bag_and_two_crashes() {
    let (mut kit, [ally, _]) = decided();
    kit.reload(game());
    let soul = ItemKind::new(14, 14);
    let id = kit.id(ally);
    let jewel = [kit.world().data().items.fresh(soul, 0)];
    kit.act(|world| while world.exchange(id, &[], &jewel).is_ok() {});
    wait_for_next_phase(&mut kit, ally);
    assert_told(&kit.request(ally, TempleRequest::ClaimPrize.into()), "room");
    for _ in 0..2 {
        kit.crash();
        let ally = kit.return_as(ally);
        let slot = kit.slots_of(ally, soul)[0];
        kit.send(ally, ClientMessage::Drop { slot, at: kit.place(ally).1 });
        assert_eq!((holdings(&kit, ally), kit.store.count(BLESS)), ((1, 0, 12), 1));
    }
}

#[test]
fn a_winner_who_dies_on_the_last_instant_is_paid_and_wakes_up() {
    let (mut kit, [ally, _]) = decided();
    let session = kit.player(ally).session().unwrap();
    kit.wait(kit.world().time_left(session) - std::time::Duration::from_millis(1));
    die(&mut kit, ally);
    kit.wait_seconds(62);
    assert_eq!(outcome(&kit.received(ally)).map(|(points, _)| points), Some([2, 0]));
    assert!(kit.player(ally).can_act());
    assert_eq!((kit.place(ally).0, holdings(&kit, ally)), (DEVIAS, (1, 0, 12)));
}

#[test]
fn a_result_that_was_never_saved_is_never_shown_and_the_ticket_comes_back() {
    let (mut kit, [ally, _]) = decided();
    kit.pause_store(true);
    wait_for_next_phase(&mut kit, ally);
    assert!(outcome(&kit.received(ally)).is_none());
    kit.crash();
    let ally = kit.return_as(ally);
    assert_eq!((kit.place(ally).0, holdings(&kit, ally)), (DEVIAS, (0, 1, 0)));
}

#[test]
fn a_team_whose_opponents_leave_wins_by_its_points_or_gets_its_tickets_back() {
    let (mut kit, [ally, foe]) = decided();
    kit.say(foe, "/move Lorencia 130 130");
    assert_told(&kit.received(ally), "MU Alliance has won");
    kit.send(ally, TempleRequest::ClaimPrize.into());
    assert_eq!([ally, foe].map(|it| holdings(&kit, it)), [(1, 0, 12), (0, 0, 0)]);

    let (mut kit, [ally, foe]) = fight();
    score_point(&mut kit, ally);
    kit.say(foe, "/move Lorencia 130 130");
    assert_told(&kit.received(ally), "The other team has left");
    assert_eq!([ally, foe].map(|it| holdings(&kit, it)), [(0, 1, 0), (0, 0, 0)]);
    assert_eq!(kit.place(ally).0, DEVIAS);
}

#[test]
fn a_member_who_comes_back_gets_its_panel_its_points_and_its_team_again() {
    let (mut kit, [ally, mate, ..]) = fight::<4>();
    score_point(&mut kit, ally);
    kit.kill(ally, 1, |_| true);
    kit.disconnect(ally);
    assert_eq!(panel(&mut kit, mate).mates.len(), 1);
    let ally = kit.return_as(ally);
    let messages = kit.received(ally);
    assert_eq!(phases(&messages), [TemplePhase::Ready, TemplePhase::Fight]);
    assert!(news(&messages).contains(&Temple::SkillPoints(12)));
    let state = panel(&mut kit, ally);
    assert_eq!((state.points, state.mates.len(), state.map), ([1, 0], 2, FIRST_TEMPLE));
    assert_eq!(kit.player(ally).party(), kit.player(mate).party());
}

#[test]
fn a_long_outage_calls_the_game_off_and_the_tickets_come_back() {
    let (mut kit, [ally, foe]) = decided();
    kit.pause_store(true);
    give(&mut kit, ally, ItemKind::new(14, 14), 0);
    kit.wait_seconds(15);
    kit.pause_store(false);
    assert_told(&kit.received(ally), "called off");
    assert_eq!([ally, foe].map(|it| holdings(&kit, it)), [(0, 1, 0); 2]);
    assert_eq!(kit.place(ally).0, DEVIAS);
}
