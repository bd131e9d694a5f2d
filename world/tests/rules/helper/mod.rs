//! The MU Helper, and hunting offline.

mod charges;
mod endings;
mod hunting;

use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices};
use devias_world::{Player, PlayerId};

use crate::*;

const RULES: &str = "seed-data/rules.toml";

/// Settings, by the places that MuMain gives them.
#[derive(Clone, Copy)]
struct Settings([u8; HelperSettings::BYTES]);

impl Settings {
    /// Both ranges are 6 tiles, and nothing else is set.
    fn new() -> Settings {
        Settings([0; _]).byte(2, 0x66)
    }

    /// Sets these bits of a byte.
    fn byte(mut self, at: usize, bits: u8) -> Settings {
        self.0[at] |= bits;
        self
    }

    fn word(self, at: usize, word: u16) -> Settings {
        let [low, high] = word.to_le_bytes();
        self.byte(at, low).byte(at + 1, high)
    }

    fn basic_skill(self, skill: u16) -> Settings {
        self.word(5, skill)
    }
}

fn ask(kit: &mut Kit, client: Client, request: HelperRequest) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::Helper(request))
}

fn news(messages: &[ServerMessage]) -> Vec<HelperNews> {
    let of_helper = messages.iter().filter_map(|message| match message {
        ServerMessage::Helper(news) => Some(news.clone()),
        _ => None,
    });
    of_helper.collect()
}

/// A game master of level 200 with a million Zen, on the Silent Map.
fn hunter(kit: &mut Kit, name: &str, class: ClassId) -> Client {
    let client = caster(kit, name, class, 1000);
    kit.say(client, "/setmoney 1000000");
    client
}

/// Saves the settings, starts the Helper, and leaves the character hunting.
#[track_caller]
fn leave(kit: &mut Kit, client: Client, settings: Settings) -> PlayerId {
    let id = kit.id(client);
    ask(kit, client, HelperRequest::Save(HelperSettings::new(&settings.0)));
    ask(kit, client, HelperRequest::Start);
    let answer = kit.say(client, "/offlevel");
    assert_eq!(answer.last(), Some(&ServerMessage::LoggedOut(Logout::Quit)), "{answer:?}");
    assert!(kit.is_closed(client) && body(kit, id).is_hunting_offline());
    id
}

#[track_caller]
fn body(kit: &Kit, id: PlayerId) -> &Player {
    kit.world().player(id).expect("it is in the world")
}

fn purse(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn kit_with_rule(from: &str, to: &str) -> Kit {
    Kit::new(edited(&[(RULES, from, to)]).load().unwrap())
}
