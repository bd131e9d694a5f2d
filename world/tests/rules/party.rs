use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

fn party<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    let clients = names.map(|name| loner(kit, name));
    kit.form_party(&clients);
    clients
}

fn invite(kit: &mut Kit, host: Client, guest: Client) -> Vec<ServerMessage> {
    kit.request(host, ClientMessage::InviteToParty(kit.player(guest).object()))
}

#[test]
fn invitations_are_refused_with_their_reason() {
    let mut kit = kit();
    let [ann, bob, ..] = party(&mut kit, ["Ann", "Bob", "Cat", "Dan", "Eve"]);
    let sixth = loner(&mut kit, "Sixth");
    let other = loner(&mut kit, "Other");
    let far = kit.join("Far");
    for (host, guest, result) in [
        (ann, sixth, InvitationResult::PartyFull),
        (bob, sixth, InvitationResult::Failed),
        (sixth, bob, InvitationResult::AlreadyInParty),
        (sixth, far, InvitationResult::PlayerLeft),
        (sixth, sixth, InvitationResult::PlayerLeft),
    ] {
        assert_eq!(invite(&mut kit, host, guest)[0], ServerMessage::InvitationFailed(result));
    }
    let inviter = kit.player(sixth).object();
    kit.send(other, ClientMessage::AnswerInvitation { inviter, accepted: true });
    assert_eq!(kit.player(other).party(), None, "it was never invited");
    invite(&mut kit, sixth, other);
    kit.send(other, ClientMessage::AnswerInvitation { inviter, accepted: false });
    assert_eq!(kit.received(sixth), [ServerMessage::InvitationFailed(InvitationResult::Declined)]);
}

#[test]
fn the_next_member_leads_and_the_last_is_left_without_a_party() {
    let mut kit = kit();
    let [ann, bob, cat] = party(&mut kit, ["Ann", "Bob", "Cat"]);
    assert_told(&kit.request(bob, ClientMessage::RemoveFromParty { index: 2 }), "Only the party's leader");
    kit.disconnect(ann);
    let [ServerMessage::Party(members)] = &kit.request(cat, ClientMessage::ListParty)[..] else {
        panic!("no list")
    };
    assert_eq!(members.iter().map(|member| member.name).collect::<Vec<_>>(), [bob.name, cat.name]);
    assert_eq!(kit.request(bob, ClientMessage::RemoveFromParty { index: 1 }), [ServerMessage::NoParty]);
    assert_eq!(kit.received(cat), [ServerMessage::NoParty]);
}

/// Levels 100 and 50 have a mean of 75. An Iron Wheel of level 80 is then worth 1.25 x (2800 + 320) = 3900, and
/// to two players 2 x 1.05 times that.
#[test]
fn members_in_sight_share_experience_by_level() {
    let fixed = [
        ("seed-data/class-stats.csv", "max_multiplier,add,1.2", "max_multiplier,add,1"),
        ("seed-data/class-stats.csv", "min_multiplier,add,0.8", "min_multiplier,add,1"),
    ];
    let mut kit = Kit::new(edited(&fixed).load().unwrap());
    let [ann, bob, far] = party(&mut kit, ["Ann", "Bob", "Far"]);
    for (client, command) in [
        (ann, "/setlevel 100"),
        (bob, "/setlevel 50"),
        (far, "/move Silent Map 10 10"),
        (ann, "/createmonster 57"),
    ] {
        kit.say(client, command);
    }
    let experience = |kit: &Kit| [ann, bob, far].map(|client| kit.player(client).character().experience);
    let before = experience(&kit);
    kit.say(bob, "/smite");
    assert_eq!(experience(&kit), [before[0] + 5460, before[1] + 2730, 0]);
}

#[test]
fn party_zen_has_the_servers_rate_and_its_shares_add_up() {
    let only_zen = [
        ("seed-data/drops.toml", "chance = \"50%\"", "chance = \"100%\""),
        ("seed-data/rules.toml", "zen = 1", "zen = 100"),
    ];
    let game = edited(&only_zen).load().unwrap();
    let purses = |in_party: bool| {
        let mut kit = Kit::new(game.clone());
        let clients = ["Ann", "Bob", "Cat"].map(|name| loner(&mut kit, name));
        if in_party {
            kit.form_party(&clients);
        }
        kit.say(clients[0], "/createmonster Spider");
        kit.say(clients[0], "/smite");
        kit.wait_seconds(1);
        kit.send(clients[0], ClientMessage::PickUp(kit.drops(clients[0])[0].id));
        clients.map(|client| kit.player(client).character().zen.0)
    };
    let ([alone, 0, 0], shares) = (purses(false), purses(true)) else { panic!("strangers got Zen") };
    assert!((2500..=3400).contains(&alone), "{alone}");
    assert_eq!(shares, [alone / 3 + alone % 3, alone / 3, alone / 3]);
}

#[test]
fn life_bars_are_sent_when_they_change() {
    let mut kit = kit();
    let [ann, bob] = party(&mut kit, ["Ann", "Bob"]);
    kit.say(ann, "/move Lorencia 140 120");
    kit.wait_seconds(5);
    kit.say(bob, "/createmonster Iron Wheel");
    kit.wait_seconds(10);
    let bars = kit.received(ann).into_iter().filter_map(|message| match message {
        ServerMessage::PartyHealth(bars) => Some(bars),
        _ => None,
    });
    assert_eq!(bars.collect::<Vec<_>>(), [[10, 10], [10, 0], [10, 10]]);
}
