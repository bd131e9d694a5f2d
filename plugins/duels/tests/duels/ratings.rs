//! The ranking, and attempts to farm it.

use crate::*;

/// Plays a duel that the loser gives up, and returns what the winner was told.
fn beat(kit: &mut Kit, winner: Client, loser: Client) -> Vec<ServerMessage> {
    for client in [winner, loser] {
        gather(kit, client);
    }
    begin(kit, winner, loser);
    ask(kit, loser, DuelRequest::Stop);
    kit.wait_seconds(10);
    kit.received(winner)
}

#[test]
fn the_winner_gains_what_elos_formula_says_and_the_loser_loses_it() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    assert_told(&beat(&mut kit, ann, bob), "now 1016 (+16)");
    // At 32 points behind, the chance to win is 45.4%, and 32 × 0.546 is 17.
    assert_told(&beat(&mut kit, bob, ann), "now 1001 (+17)");
    assert_eq!([ann, bob].map(|client| rating(&kit, client)), [Some(999), Some(1001)]);
}

#[test]
fn one_account_can_give_only_so_much_even_with_new_characters() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    for _ in 0..4 {
        beat(&mut kit, ann, bob);
    }
    assert_eq!([ann, bob].map(|client| rating(&kit, client)), [Some(1050), Some(950)]);

    kit.crash();
    let [ann, bob, cid] = [ann, bob, cid].map(|client| kit.return_as(client));
    let second = Client { name: Name::new("Second").unwrap(), ..bob };
    kit.send(bob, ClientMessage::Logout(Logout::ToCharacterList));
    kit.wait_seconds(6);
    kit.send(bob, ClientMessage::CreateCharacter { name: second.name, class: ClassId(4) });
    kit.send(bob, ClientMessage::SelectCharacter(second.name));
    for line in ["/setlevel 30", "/setmoney 30000"] {
        kit.say(second, line);
    }
    assert_told(&beat(&mut kit, ann, second), "changes no rating");
    assert_eq!([ann, second].map(|client| rating(&kit, client)), [Some(1050), None]);

    assert_told(&beat(&mut kit, ann, cid), "now 1064 (+14)");
}

#[test]
fn a_room_can_be_unrated() {
    let mut kit = kit_with(&[("most_per_duel = 32", "most_per_duel = 0")]);
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    assert!(!notices(&beat(&mut kit, ann, bob)).contains("rating"));
    assert_eq!(rating(&kit, ann), None);
}
