use devias_world::host::{ChannelId, Guest, HostNews, HostRequest, MessengerNews, RelayMessage, RoomId};

use super::*;

const ROOM: RoomId = RoomId { host: ChannelId(2), number: 0x0102 };

fn for_hosts(kit: &mut Kit) -> Vec<HostRequest> {
    let request = |message| match message {
        RelayMessage::Messenger(MessengerNews::ForHost(request)) => Some(request),
        _ => None,
    };
    kit.relayed().into_iter().filter_map(request).collect()
}

fn from_host(kit: &mut Kit, news: HostNews) {
    kit.relay_from(2, RelayMessage::Messenger(MessengerNews::FromHost(news)));
}

/// Plays a host that grants the one request for a ticket that the channel has made.
fn grant(kit: &mut Kit) -> Guest {
    let [HostRequest::Open(guest) | HostRequest::Admit(ROOM, guest)] = for_hosts(kit)[..] else { panic!() };
    from_host(kit, HostNews::Admitted { guest, room: ROOM, address: None, ticket: Ticket(5) });
    guest
}

fn offered(role: RoomRole, friend: Client) -> Messenger {
    Messenger::RoomOffered(RoomPass {
        host: None,
        room: ROOM.number,
        ticket: Ticket(5),
        role,
        friend: friend.name,
    })
}

#[test]
fn friends_get_tickets_for_one_room_and_only_its_members_can_invite() {
    let mut kit = kit();
    let [ann, bob, cid] = ["Ann", "Bob", "Cid"].map(|name| citizen(&mut kit, name));
    befriend(&mut kit, ann, bob);
    befriend(&mut kit, bob, cid);
    let invite = |friend: Client| InviteToRoom { friend: friend.name, room: ROOM.number, window: 9 };
    let answer = |is_invited| [Messenger::InvitationResult { window: 9, is_invited }];
    assert_eq!(ask(&mut kit, bob, invite(cid)), answer(false));

    assert_eq!(ask(&mut kit, ann, OpenRoom(bob.name)), []);
    let asker = grant(&mut kit);
    grant(&mut kit);
    // A second host has answered too.
    from_host(&mut kit, HostNews::Admitted { guest: asker, room: ROOM, address: None, ticket: Ticket(6) });
    kit.wait_seconds(6);
    assert_eq!(shown(&mut kit, ann), [offered(RoomRole::Asker, bob)]);
    assert_eq!(shown(&mut kit, bob), [offered(RoomRole::Asked, ann)]);

    assert_eq!(ask(&mut kit, ann, invite(cid)), answer(false), "Cid is no friend of Ann's");
    assert_eq!(ask(&mut kit, bob, invite(cid)), answer(true));
    let invited = grant(&mut kit);
    assert_eq!(shown(&mut kit, cid), [offered(RoomRole::Invited, bob)]);
    kit.disconnect(cid);
    assert_eq!(for_hosts(&mut kit), [HostRequest::Gone(invited.contact.character)]);
}

#[test]
fn every_request_for_a_room_is_answered() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| citizen(&mut kit, name));
    let refusal = [Messenger::NoRoom(bob.name)];
    assert_eq!(ask(&mut kit, ann, OpenRoom(bob.name)), refusal, "a stranger");
    befriend(&mut kit, ann, bob);
    ask(&mut kit, bob, Hide(true));
    assert_eq!(ask(&mut kit, ann, OpenRoom(bob.name)), refusal, "a friend who hides");
    ask(&mut kit, bob, Hide(false));
    ask(&mut kit, ann, OpenRoom(bob.name));
    kit.wait_seconds(5);
    assert_eq!(shown(&mut kit, ann), refusal, "no host");
}

#[test]
fn a_muted_players_line_does_not_go_back_to_the_room() {
    let mut kit = kit();
    let ann = citizen(&mut kit, "Ann");
    let bob = commoner(&mut kit, "Bob");
    let speaker = character(&kit, bob);
    let line = PrivateText::line("hello");
    from_host(&mut kit, HostNews::Typed(ROOM, speaker, line.clone()));
    assert_eq!(for_hosts(&mut kit), [HostRequest::Say(ROOM, speaker, line.clone())]);
    kit.say(ann, "/mute Bob 10");
    kit.received(bob);
    from_host(&mut kit, HostNews::Typed(ROOM, speaker, line));
    assert_eq!(for_hosts(&mut kit), []);
    assert_told(&kit.received(bob), "muted");
}
