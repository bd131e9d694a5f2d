//! Friends, letters and chat rooms on running servers: across channels and processes, in a journal, and in the console.

use bytes::BytesMut;
use devias::world::protocol::MessengerRequest::*;
use devias::world::protocol::*;
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use crate::browser::Driver;
use crate::console::admin;
use crate::*;

/// The test of the console's guard tries these too.
pub const PAGES: [&str; 1] = ["/accounts/ann/messenger"];
pub const ACTIONS: [&str; 1] = ["/accounts/ann/messenger/remove"];

pub const MARKUP: &str = "<img src=x onerror=alert(1)>";

fn chat_port(server: &Server) -> Option<u16> {
    server.greeting.split_once("Chat rooms are on port ")?.1.lines().next()?.parse().ok()
}

async fn request(bot: &mut Bot, request: MessengerRequest) {
    bot.send(ClientMessage::Messenger(request)).await.unwrap();
}

/// Waits for a packet of the messenger that has this code, and returns it.
async fn packet(bot: &mut Bot, code: u8) -> Vec<u8> {
    let with_code = |message: &ServerMessage| match message {
        ServerMessage::Other(packet) if PacketCode::of(packet)?.code == code => Some(packet.clone()),
        _ => None,
    };
    bot.expect(&format!("the packet {code:02X}"), with_code).await.unwrap()
}

/// A new game master who is old and rich enough for friends and letters, and is saved so.
pub async fn citizen(home: &Home, server: &Server, name: &str, dialect: Dialect) -> Bot {
    home.add_game_master(name);
    let mut bot = server.newcomer(name, dialect, 1.0).await;
    for line in ["/setlevel 10", "/setmoney 5000", "/item 14 13"] {
        bot.say(line).await.unwrap();
    }
    bot
}

pub async fn write(bot: &mut Bot, to: &str, text: &str) {
    let title = PrivateText::title(text);
    let draft = Draft {
        window: 1,
        to: Name::new(to).unwrap(),
        title,
        text: PrivateText::letter(text),
        pose: Pose::default(),
    };
    request(bot, SendLetter(draft.into())).await;
    let sent = ServerMessage::Messenger(Messenger::LetterResult { window: 1, result: LetterResult::Sent });
    bot.expect("the letter to be sent", |message| (*message == sent).then_some(())).await.unwrap();
}

/// Returns the servers on which the asker and the asked see each other.
pub async fn befriend(asker: &mut Bot, asked: &mut Bot) -> [u8; 2] {
    request(asker, AskFriend(asked.name)).await;
    packet(asked, 0xC2).await;
    request(asked, AnswerFriend { asker: asker.name, accepted: true }).await;
    [packet(asker, 0xC4).await[13], packet(asked, 0xC4).await[13]]
}

fn xor3(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().zip([0xFC, 0xCF, 0xAB].iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}

struct Room {
    stream: Framed<TcpStream, Codec>,
    ticket: u32,
}

impl Room {
    /// Waits for the offer of a room, and enters it.
    async fn enter(bot: &mut Bot, port: u16) -> Room {
        let offer = packet(bot, 0xCA).await;
        assert!(offer[3..].starts_with(b"127.0.0.1\0") && offer[35] == 1, "{offer:?}");
        let ticket = u32::from_le_bytes(offer[20..24].try_into().unwrap());
        let stream =
            Framed::new(TcpStream::connect(("127.0.0.1", port)).await.unwrap(), Codec::game_client());
        let mut room = Room { stream, ticket };
        room.send(&[&[0x00, 0], &offer[18..20], &xor3(ticket.to_string().as_bytes())].concat()).await;
        assert_eq!(room.read().await.unwrap()[3], 0x02);
        room
    }

    async fn send(&mut self, body: &[u8]) {
        self.stream.send(&[&[0xC1, 2 + body.len() as u8], body].concat()[..]).await.unwrap();
    }

    async fn say(&mut self, line: &[u8]) {
        self.send(&[&[0x04, 0, line.len() as u8], &xor3(line)[..]].concat()).await;
    }

    /// Returns `None` once the host has closed the connection.
    async fn read(&mut self) -> Option<BytesMut> {
        tokio::time::timeout(Duration::from_secs(30), self.stream.next()).await.unwrap()?.ok()
    }

    async fn next_line(&mut self) -> Vec<u8> {
        loop {
            let packet = self.read().await.unwrap();
            if packet[2] == 0x04 {
                return xor3(&packet[5..]);
            }
        }
    }
}

/// Ann has the classic client and plays on channel 1. Bob has MuMain and plays on channel 3.
async fn meet_across_channels(ann: &mut Bot, bob: &mut Bot, port: u16) -> [Room; 2] {
    assert_eq!(befriend(ann, bob).await, [2, 0]);
    write(ann, "Bob", "meet-at-dawn").await;
    let number = packet(bob, 0xC6).await[4];
    request(bob, ReadLetter(number.into())).await;
    assert_eq!(packet(bob, 0xC7).await[50..], *b"meet-at-dawn\0");
    for (hides, server) in [(true, 0xFF), (false, 2)] {
        request(bob, Hide(hides)).await;
        assert_eq!(packet(ann, 0xC4).await[13], server);
    }

    request(bob, OpenRoom(ann.name)).await;
    let mut rooms = [Room::enter(ann, port).await, Room::enter(bob, port).await];
    for (speaker, line) in [&b"secret a\xE7\xE3o"[..], "secret ação".as_bytes()].into_iter().enumerate() {
        rooms[speaker].say(line).await;
        assert_eq!(rooms[0].next_line().await, b"secret a\xE7\xE3o");
        assert_eq!(rooms[1].next_line().await, "secret ação".as_bytes());
    }
    rooms
}

#[cfg(unix)]
#[tokio::test]
async fn two_channels_share_a_room_and_their_journal_replays_without_private_text() {
    let home = Home::new();
    home.write("devias.toml", "[[channels]]\nnumber = 3\ngame_port = 0\n");
    let journal = home.path("journal");
    let mut server = home.serve(&["--record", journal.to_str().unwrap()]);
    let mut ann = citizen(&home, &server, "Ann", Dialect::Classic).await;
    server.game = Bot::list_channels(server.connect).await.unwrap()[1].1;
    let mut bob = citizen(&home, &server, "Bob", Dialect::Extended).await;
    let [mut anns, mut bobs] = meet_across_channels(&mut ann, &mut bob, chat_port(&server).unwrap()).await;

    home.succeeds(&["account", "ban", "Bob"]);
    assert_eq!(bobs.read().await, None);
    assert_eq!(anns.read().await.unwrap()[2..4], [0x01, 1]);
    assert!(server.signal("TERM").success());
    let steps = home.succeeds(&["replay", journal.to_str().unwrap(), "--steps", "--player", "Bob"]);
    assert!(steps.contains("ends where the server stopped") && steps.contains("Admitted"), "{steps}");

    let recorded = std::fs::read(&journal).unwrap();
    let ticket = postcard::to_stdvec(&bobs.ticket).unwrap();
    let has = |bytes: &[u8]| recorded.windows(bytes.len()).any(|window| window == bytes);
    assert!(has(b"************") && !has(b"meet-at-dawn") && !has(b"secret a") && !has(&ticket));
}

#[tokio::test]
async fn two_processes_share_a_room_and_the_second_takes_the_port_when_the_first_dies() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other_home] = ["lease_seconds = 2", "channel = 3"].map(|more| Home::on(&database, more));
    let first = home.serve(&[]);
    let port = chat_port(&first).unwrap();
    let second = other_home.serve(&["--chat-port", &port.to_string()]);
    assert_eq!(chat_port(&second), None);
    let mut ann = citizen(&home, &first, "Ann", Dialect::Classic).await;
    let mut bob = citizen(&home, &second, "Bob", Dialect::Extended).await;
    let [_anns, mut bobs] = meet_across_channels(&mut ann, &mut bob, port).await;

    write(&mut ann, "Bob", "my last words").await;
    drop(first);
    assert_eq!(bobs.read().await, None);
    assert!(packet(&mut bob, 0xC6).await[46..].starts_with(b"my last words\0"));
    second.logged("now hosts chat rooms", 1).await;
    let mut ann = crate::channels::enter_at(second.game, "Ann").await;
    assert_eq!(ann.sight.zen, Zen(3000));
    // Bob may first hear that she went, and then hears that she is here.
    while packet(&mut bob, 0xC4).await[13] != 2 {}
    request(&mut bob, OpenRoom(ann.name)).await;
    let mut rooms = [Room::enter(&mut ann, port).await, Room::enter(&mut bob, port).await];
    rooms[0].say(b"back").await;
    assert_eq!(rooms[1].next_line().await, b"back");
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn an_admin_reads_and_removes_a_letter_and_the_log_says_so() {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let server = home.serve(&[]);
    let mut ann = citizen(&home, &server, "Ann", Dialect::Classic).await;
    let mut bob = citizen(&home, &server, "Bob", Dialect::Extended).await;
    befriend(&mut ann, &mut bob).await;
    write(&mut ann, "Bob", &format!("Hello!\n{}", "Come to Lorencia tonight. ".repeat(8))).await;
    write(&mut bob, "Ann", &format!("{MARKUP}{}", "x".repeat(200))).await;
    if let Some(driver) = Driver::start() {
        let tab = driver.open(&server).await.at(server.console());
        tab.go(PAGES[0]).await;
        tab.fill("[name=account]", "boss").await;
        tab.fill("[name=password]", PASSWORD).await;
        tab.click("Sign in").await;
        tab.shows(&[MARKUP, "Friends: Bob"]).await;
        tab.inspect("console-messenger").await;
    }

    let mut admin = admin(&server);
    let page = admin.get(PAGES[0]).1;
    assert!(page.contains("img src=x") && !page.contains(MARKUP), "{page}");
    let id = page.split("name=\"letter\" value=\"").nth(1).unwrap().split('"').next().unwrap();
    admin.post(ACTIONS[0], &[("letter", id), ("key", "1")]);
    assert_eq!(packet(&mut ann, 0xC8).await[3..], [1, 1, 0]);
    admin.post(ACTIONS[0], &[("letter", id), ("key", "2")]);
    let page = admin.get(PAGES[0]).1;
    assert!(page.contains("gone already") && !page.contains("img src=x"), "{page}");
    let log = admin.get("/log").1;
    assert_eq!(log.matches("Removed a letter from Bob to Ann.").count(), 1, "{log}");
    assert!(log.contains("Looked at the letters of ann.") && !log.contains("src=x"), "{log}");
}
