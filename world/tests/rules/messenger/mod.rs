//! Friends, letters and chat rooms.

mod friends;
mod letters;
mod rooms;

use devias_world::protocol::MessengerRequest::*;
use devias_world::protocol::*;
use devias_world::{CharacterId, Role};

use crate::*;

const PURSE: u32 = 100_000;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn limited(from: &str, to: &str) -> Kit {
    Kit::new(edited(&[("seed-data/messenger.toml", from, to)]).load().unwrap())
}

/// A character of level 10 with some Zen, which has read all that it was sent.
fn citizen(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    kit.say(client, "/setlevel 10");
    kit.say(client, &format!("/setmoney {PURSE}"));
    kit.wait_seconds(1);
    kit.received(client);
    client
}

fn character(kit: &Kit, client: Client) -> CharacterId {
    kit.player(client).character().id
}

fn in_messenger(messages: Vec<ServerMessage>) -> Vec<Messenger> {
    let change = |message| if let ServerMessage::Messenger(change) = message { Some(change) } else { None };
    messages.into_iter().filter_map(change).collect()
}

/// Takes what the client's messenger has been sent.
fn shown(kit: &mut Kit, client: Client) -> Vec<Messenger> {
    in_messenger(kit.received(client))
}

fn request(kit: &mut Kit, client: Client, request: MessengerRequest) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::Messenger(request))
}

fn ask(kit: &mut Kit, client: Client, wish: MessengerRequest) -> Vec<Messenger> {
    in_messenger(request(kit, client, wish))
}

fn befriend(kit: &mut Kit, one: Client, other: Client) {
    ask(kit, one, AskFriend(other.name));
    ask(kit, other, AnswerFriend { asker: one.name, accepted: true });
    assert!(kit.world().are_friends(kit.id(one), kit.id(other)));
    kit.received(one);
}

fn is_on(client: Client, server: Option<u8>) -> Messenger {
    Messenger::FriendIsOn { name: client.name, server }
}

/// An ordinary player with some Zen, whom a game master can mute.
fn commoner(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join_as(name, ClassId(4), Role::Player);
    let id = character(kit, client);
    kit.disconnect(client);
    kit.wait_seconds(2);
    let stored = &mut kit.store.characters.get_mut(&id).unwrap().character;
    stored.level = 10;
    stored.zen = Zen(PURSE);
    kit.return_as(client)
}
