//! Every request and command, well-formed but with arbitrary fields, in every state of a session.
//!
//! Besides what is asserted here, the kit's store refuses an item in two places, and Zen or Cookies without a ledger line.

use std::collections::HashSet;
use std::mem::discriminant;
use std::time::Duration;

use bytes::BytesMut;
use devias::world::host::GuildChange;
use devias::world::rand::rngs::ChaCha8Rng;
use devias::world::rand::seq::IndexedRandom;
use devias::world::rand::{RngExt, SeedableRng};

use crate::*;

const REQUESTS_PER_STATE: usize = 600;
const WORDS: [&str; 30] = [
    "0",
    "1",
    "1",
    "2",
    "10",
    "14",
    "100",
    "255",
    "256",
    "65535",
    "4294967295",
    "9223372036854775807",
    "18446744073709551616",
    "-1",
    "1e9",
    "all",
    "Ann",
    "Bob",
    "#0",
    "#1",
    "{x}",
    "é",
    "A1",
    "Z99",
    "1d20",
    "20:00",
    "9999-12-31T23:59",
    "2027-03-28T02:30",
    "gaion",
    "Lorencia",
];

/// Makes requests as the decoder would hand them on.
struct Vandal {
    rng: ChaCha8Rng,
    /// A code and a subcode of each kind of request.
    codes: Vec<[u8; 2]>,
    menu: Vec<MenuEntry>,
}

impl Vandal {
    fn new(seed: u64) -> Vandal {
        let mut kit = kit();
        let ann = kit.join("Ann");
        let [ServerMessage::Menu(menu)] = &kit.request(ann, ClientMessage::ListCommands)[..] else {
            panic!()
        };
        let mut kinds = HashSet::new();
        let all = (0..=u16::MAX).map(u16::to_be_bytes);
        let mut codes: Vec<_> = all
            .filter(|code| {
                let packet = [&[0xC1, 60][..], code, &[1; 56]].concat();
                ClientMessage::decode(Dialect::Extended, &packet)
                    .is_ok_and(|it| kinds.insert(discriminant(&it)))
            })
            .collect();
        assert!(codes.len() > 50 && menu.len() > 80, "{} requests, {} commands", codes.len(), menu.len());
        // The other requests about guilds.
        codes.extend(
            [0x51, 0x52, 0x53, 0x54, 0x55, 0x57, 0x66, 0xE1, 0xE5, 0xE6, 0xE9, 0xEB].map(|code| [code, 1]),
        );
        // The other ways to cast, and the plugins' own.
        codes.extend([[0x1E, 0], [0x4A, 0], [0xF7, 1], [0xBF, 0x0E], [0x90, 0], [0x91, 0], [0x9A, 0]]);
        codes.extend([1, 2, 3, 7, 9].map(|duel_request| [0xAA, duel_request]));
        codes.push([0x61, 1]);
        codes.extend([0x0B, 0x0D, 0x0F, 0x1A, 0x1B, 0x30, 0x31].map(|quest_request| [0xF6, quest_request]));
        codes.extend([0x03, 0x09, 0x0B].map(|gens_request| [0xF8, gens_request]));
        // The messenger's requests are all of one kind.
        codes.extend((0xC1..=0xCB).map(|code| [code, 0]));
        Vandal { rng: ChaCha8Rng::seed_from_u64(seed), codes, menu: menu.clone() }
    }

    fn command(&mut self) -> ClientMessage {
        let entry = self.menu.choose(&mut self.rng).unwrap();
        let mut line = entry.command.clone();
        for input in &entry.boxes {
            let offered = input.choices.choose(&mut self.rng).filter(|_| self.rng.random_ratio(3, 4));
            line += &format!(" {}", offered.map_or(*WORDS.choose(&mut self.rng).unwrap(), String::as_str));
        }
        ClientMessage::Chat(ChatLine::new(line))
    }

    /// Most bytes are small, as slots and storages are, and many requests name something that is there.
    fn packet(&mut self, objects: &[ObjectId]) -> Option<ClientMessage> {
        let rng = &mut self.rng;
        let mut packet: Vec<u8> = (0..60)
            .map(|_| match rng.random_range(0..10) {
                0..4 => rng.random_range(0..4),
                4..7 => rng.random_range(0..24),
                7 => u8::MAX,
                _ => rng.random(),
            })
            .collect();
        let [code, subcode] = *self.codes.choose(rng).unwrap();
        if let Some(object) = objects.choose(rng).filter(|_| rng.random()) {
            let at = *[3, 3, 3, 4, 5, 6, 10].choose(rng).unwrap();
            packet[at..at + 2].copy_from_slice(&object.0.to_be_bytes());
        }
        packet[..3].copy_from_slice(&[0xC1, 60, code]);
        if matches!(code, 0x3F | 0x81 | 0x8E | 0xAA | 0xBC | 0xBF | 0xD0 | 0xF1 | 0xF3 | 0xF5..=0xF8) {
            packet[3] = subcode;
        }
        // Many requests name a player.
        if (0xC1..=0xCB).contains(&code) && rng.random() {
            let at = if code == 0xC2 { 4 } else { 3 };
            packet[at..at + 4].copy_from_slice([b"Ann\0", b"Bob\0"].choose(rng).unwrap().as_slice());
        }
        // A letter has a longer head, and more fields.
        if code == 0xC5 {
            let letter = [&[0xC4, 0, 122, code, 1, 0, 0, 0][..], &packet[3..], &packet[3..]].concat();
            return ClientMessage::decode(Dialect::Extended, &letter).ok();
        }
        packet.truncate(if rng.random_ratio(1, 10) { rng.random_range(3..12) } else { 60 });
        ClientMessage::decode(Dialect::Extended, &packet).ok()
    }

    fn request(&mut self, kit: &Kit, client: Client) -> Option<ClientMessage> {
        let mut objects: Vec<_> = kit.world().players().map(|(_, player)| player.object()).collect();
        if kit.world().player_called(client.name).is_some() {
            let near = kit.monsters(client).filter(|monster| kit.player(client).reach_to(monster.tile()) < 8);
            objects.extend(near.map(|monster| monster.object()).take(4));
        }
        if self.rng.random_ratio(1, 3) { Some(self.command()) } else { self.packet(&objects) }
    }

    /// A request may end the state, so `enter` is called again after every few.
    fn run_riot(
        &mut self,
        kit: &mut Kit,
        mut clients: [Client; 2],
        enter: impl Fn(&mut Kit, &mut [Client; 2]),
    ) {
        let witness = kit.join("Witness");
        kit.say(witness, "/move Silent Map 200 200");
        let before = kit.player(witness).belongings().all().to_vec();
        for _ in 0..REQUESTS_PER_STATE / 30 {
            enter(kit, &mut clients);
            for _ in 0..30 {
                let client = *clients.choose(&mut self.rng).unwrap();
                if let Some(request) = self.request(kit, client) {
                    println!("{}: {request:?}", client.name);
                    kit.send(client, request);
                }
                kit.wait(Duration::from_millis(self.rng.random_range(0..200)));
                for client in clients.iter() {
                    kit.received(*client).iter().for_each(assert_fits_a_client);
                }
            }
            kit.pause_store(false);
            kit.pause_loading(false);
            for client in &mut clients {
                if kit.is_closed(*client) || kit.world().player_called(client.name).is_none() {
                    *client = kit.return_as(*client);
                }
                kit.send(*client, ClientMessage::Ready);
            }
        }
        kit.expect(witness, "/cookies", "You have");
        kit.crash();
        let [witness, ann, bob] = [witness, clients[0], clients[1]].map(|client| kit.return_as(client));
        assert_eq!(kit.player(witness).belongings().all(), before);
        assert!(kit.player(ann).can_act() && kit.player(bob).can_act());
    }
}

fn assert_fits_a_client(message: &ServerMessage) {
    for dialect in Dialect::ALL {
        let mut bytes = BytesMut::new();
        message.encode(dialect, &mut bytes);
        let fitting = packets(&bytes).filter(|packet| packet.len() <= Codec::MAX_PACKET);
        assert_eq!(fitting.map(<[u8]>::len).sum::<usize>(), bytes.len(), "{message:?}");
    }
}

/// `DEVIAS_SEED` tries other requests.
fn vandal() -> Vandal {
    Vandal::new(std::env::var("DEVIAS_SEED").map_or(6, |seed| seed.parse().unwrap()))
}

/// `enter` gets two living game masters with goods, who have just logged in and stand together.
fn in_each(states: &[fn(&mut Kit, &mut [Client; 2])]) {
    let mut vandal = vandal();
    for enter in states {
        let mut kit = kit();
        let clients = ["Ann", "Bob"].map(|name| kit.join(name));
        for line in
            ["/item 14 13 0 4", "/item 12 15", "/item 14 1 0 3", "/item 15 3", "/item 14 102", "/item 14 11"]
        {
            for client in clients.iter() {
                _ = kit.say(*client, line);
            }
        }
        vandal.run_riot(&mut kit, clients, |kit, clients| {
            for client in &mut *clients {
                *client = kit.return_as(*client);
                for line in ["/move Noria 176 117", "/setlevel 100", "/setmoney 1000000"] {
                    kit.say(*client, line);
                }
            }
            enter(kit, clients);
        });
    }
}

fn both(kit: &mut Kit, clients: &mut [Client; 2], act: impl Fn(&mut Kit, &mut Client)) {
    for client in clients.iter_mut() {
        act(kit, client);
    }
}

fn reconnect(kit: &mut Kit, client: &mut Client) {
    kit.disconnect(*client);
    *client = kit.connect(client.name.as_str());
}

fn open_window(kit: &mut Kit, clients: &[Client; 2], npc: MonsterKind) {
    for client in clients {
        kit.go_to_npc(*client, npc);
        assert!(
            kit.talk_to(*client, npc).iter().any(|message| matches!(message, ServerMessage::Window { .. }))
        );
    }
}

fn say_in_turn(kit: &mut Kit, clients: &[Client; 2], lines: &[&str]) {
    for (line, client) in lines.iter().zip(clients.iter().cycle()) {
        _ = kit.say(*client, line);
    }
}

#[test]
fn on_the_way_into_the_world() {
    in_each(&[
        |kit, clients| both(kit, clients, reconnect),
        |kit, clients| {
            kit.pause_store(true);
            both(kit, clients, reconnect);
            both(kit, clients, |kit, client| assert_eq!(kit.log_in(*client), None));
        },
        |kit, clients| {
            both(kit, clients, |kit, client| {
                kit.send(*client, ClientMessage::Logout(Logout::ToCharacterList))
            })
        },
        |kit, clients| {
            kit.pause_loading(true);
            say_in_turn(kit, clients, &["/move Lorencia 140 120"; 2]);
            assert!(!kit.player(clients[0]).can_act());
        },
    ]);
}

#[test]
fn in_the_field_alive_dead_and_unsaved() {
    in_each(&[
        |kit, clients| say_in_turn(kit, clients, &["/move Lorencia 180 125"; 2]),
        |kit, clients| {
            say_in_turn(kit, clients, &["/move Silent Map 100 100"; 2]);
            both(kit, clients, |kit, client| die(kit, *client));
        },
        |kit, _| kit.pause_store(true),
    ]);
}

#[test]
fn as_guild_masters_with_a_question_open() {
    in_each(&[|kit, &mut [ann, bob]| {
        for (master, name) in [(ann, "Ravens"), (bob, "Wolves")] {
            kit.say(master, "/move Devias 214 45");
            kit.send(
                master,
                ClientMessage::Guild(GuildAction::Found {
                    name: Name::new(name).unwrap(),
                    emblem: Emblem::default(),
                }),
            );
            assert!(kit.world().guild_of(kit.id(master)).is_some());
        }
        let to = kit.player(bob).object();
        kit.send(ann, ClientMessage::Guild(GuildAction::Propose { treaty: Treaty::Ally, to }));
    }]);
}

#[test]
fn at_each_window_and_in_a_trade() {
    in_each(&[
        |kit, clients| open_window(kit, clients, MonsterKind(253)),
        |kit, clients| open_window(kit, clients, MonsterKind(240)),
        |kit, clients| open_window(kit, clients, MonsterKind(238)),
        |kit, clients| open_window(kit, clients, JERINT),
        |kit, &mut [ann, bob]| {
            kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
            kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
            assert!(kit.player(ann).is_busy());
        },
    ]);
}

#[test]
fn at_tables_and_in_group_games() {
    in_each(&[
        |kit, clients| say_in_turn(kit, clients, &["/blackjack 10"; 2]),
        |kit, clients| say_in_turn(kit, clients, &["/poker open", "/poker join 1", "/poker deal"]),
        |kit, clients| {
            say_in_turn(kit, clients, &["/crumble spawn tank", "/crumble join 1 dps", "/crumble start"])
        },
        |kit, clients| {
            say_in_turn(
                kit,
                clients,
                &["/siati join", "/siati join", "/siati start", "/raid post gaion 23:00"],
            )
        },
    ]);
}

#[test]
fn in_each_dungeon() {
    every_dungeon::each_dungeon_and_chaos_castle(|kit, dungeon| {
        let clients = dungeon.party_inside(kit);
        kit.wait_seconds(85);
        vandal().run_riot(kit, clients, |_, _| {});
    });
}

#[test]
fn in_a_duel_and_on_the_soccer_pitch() {
    in_each(&[
        |kit, [ann, bob]| {
            kit.say(*ann, "/event reopen duel");
            kit.send(*ann, DuelRequest::Challenge(kit.player(*bob).object()).into());
            kit.send(*bob, DuelRequest::Answer { accepted: true, challenger: ann.name }.into());
            kit.wait_seconds(4);
        },
        |kit, [ann, bob]| {
            for (master, name) in [(*ann, "Reds"), (*bob, "Blues")] {
                let character = kit.player(master).character().id;
                let founding = GuildChange::Found(character, Name::new(name).unwrap(), Emblem([1; 32]));
                // The guild is there already, unless a request has disbanded it.
                _ = kit.change_guilds(founding);
            }
            kit.say(*ann, "/event reopen battle soccer");
            kit.say(*ann, "/battlesoccer Blues");
            kit.send(*bob, WarAnswer { accepted: true }.into());
            kit.wait_seconds(9);
        },
    ]);
}
