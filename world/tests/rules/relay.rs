//! What crosses channels without being saved. Two kits play two channels, and the tests carry their messages.

use std::sync::{Arc, Mutex};

use devias_world::host::{Hiding, PresenceNews, RelayMessage};
use devias_world::protocol::*;
use devias_world::testkit::notices;
use devias_world::{
    Audience, ChannelId, ChannelMessage, CharacterId, Event, NotSent, Plugin, PluginError, Registry, Role,
    Text,
};

use crate::*;

const FAR: CharacterId = CharacterId(77);

/// Carries the messages of channels 1 and 2 to each other, and then the answers.
fn exchange(one: &mut Kit, two: &mut Kit) {
    for _ in 0..2 {
        two.hear_from(1, one);
        one.hear_from(2, two);
    }
}

/// Ann is a game master on channel 1, and Bob is a player on channel 2. Bob's account has the same number on both.
fn two_channels(game: Game) -> (Kit, Client, Kit, Client) {
    let mut one = Kit::new(game.clone());
    let mut two = Kit::new(game).as_channel(2);
    one.add_account("Bob", Role::Player);
    let ann = one.join("Ann");
    let bob = two.join_as("Bob", ClassId(4), Role::Player);
    exchange(&mut one, &mut two);
    two.received(bob);
    (one, ann, two, bob)
}

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn whisper(to: &str, words: &str) -> ClientMessage {
    ClientMessage::Whisper { to: name(to), line: ChatLine::new(words) }
}

fn channel_of(kit: &Kit, character: &str) -> Option<u8> {
    kit.world().online_called(name(character)).map(|online| online.channel.0)
}

/// Notes who comes and goes and what is sent as `spy/news`, and refuses whispers of "gold".
#[derive(Clone, Default)]
struct Spy(Arc<Mutex<Vec<String>>>);

impl Spy {
    fn game(&self) -> Game {
        GameSource { plugins: vec![Arc::new(self.clone())], ..source() }.load().unwrap()
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Plugin for Spy {
    fn name(&self) -> &'static str {
        "spy"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let heard = self.0.clone();
        registry.on_event(move |_, event| {
            if let Event::PresenceChanged { name, channel, .. } = event {
                heard.lock().unwrap().push(format!("{name} {}", channel.map_or(0, |channel| channel.0)));
            }
        });
        let heard = self.0.clone();
        registry.on_channel_message("spy/news", move |world, message| {
            heard.lock().unwrap().push(format!(
                "{} to {}: {}",
                message.from.0,
                world.channel().0,
                message.body
            ));
            if message.body == "echo" {
                _ = world.send_to_channels("spy/news", "echo");
            }
        });
        registry.veto_chat(|_, chat| match (chat.audience, chat.receiver) {
            (Audience::Whisper(_), Some(to)) if chat.words() == "gold" => {
                Err(Text::plain(format!("Not to {}.", to.name)))
            }
            _ => Ok(()),
        });
        Ok(())
    }
}

#[test]
fn a_character_is_found_on_any_channel_by_id_and_by_name_in_any_case() {
    let (mut one, ann, mut two, bob) = two_channels(game());
    assert_eq!(
        [channel_of(&one, "aNN"), channel_of(&one, "BOB"), channel_of(&two, "ann")],
        [Some(1), Some(2), Some(1)]
    );
    let id = two.player(bob).character().id;
    assert_eq!(one.world().online(id).unwrap().name, name("Bob"));
    assert_eq!(
        [one.world(), two.world()].map(|world| world.player_of_character(id)),
        [None, Some(two.id(bob))]
    );
    one.request(ann, ClientMessage::Logout(Logout::ToCharacterList));
    two.disconnect(bob);
    exchange(&mut one, &mut two);
    assert_eq!([channel_of(&one, "Ann"), channel_of(&one, "Bob"), channel_of(&two, "Ann")], [None; 3]);
}

#[test]
fn a_change_of_channel_ends_right_even_if_the_coming_overtakes_the_going() {
    let spy = Spy::default();
    let mut kit = Kit::new(spy.game());
    kit.come_online_on(2, FAR, "Far");
    kit.come_online_on(3, FAR, "Far");
    kit.go_offline_on(2, FAR);
    assert_eq!(channel_of(&kit, "Far"), Some(3));
    assert_eq!(spy.take(), ["Far 2", "Far 3"]);
}

#[test]
fn a_whole_list_replaces_what_was_known_and_only_its_differences_are_noticed() {
    let spy = Spy::default();
    let mut kit = Kit::new(spy.game());
    let ann = kit.join("Ann");
    for (id, name) in [(1, "Stays"), (2, "Goes"), (3, "Old")] {
        kit.come_online_on(2, CharacterId(id), name);
    }
    spy.take();
    let list = [(1, "Stays"), (3, "Renamed"), (4, "Old")]
        .map(|(id, text)| (CharacterId(id), name(text), Hiding::default()));
    kit.relay_from(2, RelayMessage::Presence(PresenceNews::Everyone(list.into())));
    assert_eq!(spy.take(), ["Goes 0", "Renamed 2", "Old 2"]);
    assert_eq!(kit.world().online_called(name("old")).unwrap().character, CharacterId(4));

    kit.relayed();
    kit.relay_from(2, RelayMessage::Presence(PresenceNews::Wanted));
    let own = vec![(kit.player(ann).character().id, ann.name, Hiding::default())];
    assert_eq!(kit.relayed(), [RelayMessage::Presence(PresenceNews::Everyone(own))]);
}

#[test]
fn a_whisper_crosses_channels_and_is_refused_if_its_receiver_has_just_left() {
    let (mut one, ann, mut two, bob) = two_channels(game());
    assert_eq!(one.request(ann, whisper("bOB", "psst")), []);
    exchange(&mut one, &mut two);
    assert_eq!(two.received(bob), [ServerMessage::Whisper { sender: ann.name, line: ChatLine::new("psst") }]);
    assert_eq!(one.received(ann), []);

    two.disconnect(bob);
    assert_eq!(one.request(ann, whisper("Bob", "psst")), []);
    exchange(&mut one, &mut two);
    assert_eq!(one.received(ann), [ServerMessage::NobodyToWhisperTo]);
    assert_eq!(one.request(ann, whisper("Bob", "psst")), [ServerMessage::NobodyToWhisperTo]);
    assert_eq!(one.relayed(), []);
}

#[test]
fn a_hidden_game_master_seems_offline_to_all_but_the_staff_and_whoever_it_whispers_to() {
    let spy = Spy::default();
    let (mut one, ann, mut two, bob) = two_channels(spy.game());
    let cid = one.join_as("Cid", ClassId(4), Role::Player);
    let boss = two.join_as("Boss", ClassId(4), Role::Admin);
    exchange(&mut one, &mut two);
    one.form_guild("Ravens", &[ann, cid]);
    let masters_channel = |kit: &mut Kit| {
        let answer = kit.request(cid, ClientMessage::Guild(GuildAction::ListMembers));
        let Some(ServerMessage::Guild(GuildNews::Members(Some(list)))) = answer.last() else { panic!() };
        list.members[0].server
    };
    assert_eq!(masters_channel(&mut one), Some(0));
    spy.take();

    one.say(ann, "/hide");
    exchange(&mut one, &mut two);
    assert_eq!(spy.take(), ["Ann 0", "Ann 0"]);
    assert_eq!([channel_of(&one, "Ann"), channel_of(&two, "Ann"), masters_channel(&mut one)], [None; 3]);
    two.received(bob);
    assert_eq!(one.request(cid, whisper("Ann", "there?")), [ServerMessage::NobodyToWhisperTo]);
    assert_eq!(two.request(bob, whisper("Ann", "there?")), [ServerMessage::NobodyToWhisperTo]);

    one.request(ann, whisper("Bob", "Are you a bot?"));
    exchange(&mut one, &mut two);
    for speaker in [bob, boss] {
        two.request(speaker, whisper("Ann", "no"));
        exchange(&mut one, &mut two);
        let heard = ServerMessage::Whisper { sender: speaker.name, line: ChatLine::new("no") };
        assert_eq!(one.received(ann), [heard]);
    }

    // A channel that starts now gets the whole list.
    let mut three = Kit::new(game()).as_channel(3);
    one.relay_from(3, RelayMessage::Presence(PresenceNews::Wanted));
    three.hear_from(1, &mut one);
    assert_eq!([channel_of(&three, "Ann"), channel_of(&three, "Cid")], [None, Some(1)]);
    two.expect(boss, "/kick Ann", "Ann is on channel 1");

    one.say(ann, "/hide");
    two.hear_from(1, &mut one);
    assert_eq!(spy.take(), ["Ann 1", "Ann 1"]);
}

#[test]
fn neither_a_vetoed_nor_a_muted_line_leaves_its_channel() {
    let mut kit = Kit::new(Spy::default().game());
    let ann = kit.join("Ann");
    let bob = kit.join_as("Bob", ClassId(4), Role::Player);
    kit.come_online_on(2, FAR, "Far");
    kit.relayed();
    assert_told(&kit.request(bob, whisper("far", "gold")), "Not to Far.");
    kit.say(ann, "/mute Bob");
    assert_told(&kit.request(bob, whisper("Far", "psst")), "muted");
    assert_told(&kit.say(bob, "/post hello"), "muted");
    assert_eq!(kit.relayed(), []);
}

#[test]
fn posts_and_golden_notices_reach_other_channels() {
    let (mut one, ann, mut two, bob) = two_channels(game());
    one.say(ann, "/post {name} sells");
    one.say(ann, "/goldnotice Restart soon");
    exchange(&mut one, &mut two);
    let notice = |style, text: &str| ServerMessage::Notice { style, text: text.into() };
    let expected =
        [notice(NoticeStyle::Blue, "[Post] Ann: {name} sells"), notice(NoticeStyle::Golden, "Restart soon")];
    assert_eq!(two.received(bob), expected);
}

#[test]
fn a_kick_is_decided_where_its_target_is_and_bars_the_account_everywhere() {
    let (mut one, ann, mut two, bob) = two_channels(game());
    let cid = two.join("Cid");
    exchange(&mut one, &mut two);
    one.expect(ann, "/kick Nobody", "Nobody is not in the world");
    one.expect(ann, "/kick cid", "Cid is on channel 2");
    exchange(&mut one, &mut two);
    assert!(!notices(&one.received(ann)).is_empty() && two.world().player_called(cid.name).is_some());

    one.say(ann, "/kick bob");
    exchange(&mut one, &mut two);
    assert_told(&one.received(ann), "Bob is logged out");
    assert!(two.received(bob).contains(&ServerMessage::LoggedOut(Logout::ToServerList)));
    for (seconds, result) in [(0, LoginResult::Banned), (61, LoginResult::Accepted)] {
        one.wait_seconds(seconds);
        let bob = one.connect("Bob");
        assert_eq!(one.log_in(bob), Some(result));
    }
}

#[test]
fn a_message_waits_for_its_checkpoint_and_only_presence_overtakes_it() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.relayed();
    kit.pause_store(true);
    kit.act(|world| {
        world.confirm_when_saved();
        world.send_to_channels("spy/news", "saved").unwrap();
    });
    kit.say(ann, "/goldnotice later");
    kit.disconnect(ann);
    assert!(matches!(kit.relayed()[..], [RelayMessage::Presence(PresenceNews::Went(_))]));
    kit.pause_store(false);
    assert!(matches!(kit.relayed()[..], [RelayMessage::FromPlugin { .. }, RelayMessage::GoldenNotice(_)]));
}

#[test]
fn a_plugins_message_reaches_the_hooks_of_its_topic_on_every_channel() {
    let spy = Spy::default();
    let (mut one, _, mut two, _) = two_channels(spy.game());
    spy.take();
    for topic in ["spy/news", "spy/other"] {
        one.act(|world| world.send_to_channels(topic, "hello")).unwrap();
    }
    exchange(&mut one, &mut two);
    assert_eq!(spy.take(), ["1 to 1: hello", "1 to 2: hello"]);
    assert_eq!(two.world().channel(), ChannelId(2));
}

#[test]
fn a_plugins_messages_are_limited_in_size_and_number_so_that_an_echo_ends() {
    let spy = Spy::default();
    let mut kit = Kit::new(spy.game());
    let mut send = |topic: &str, body: String| kit.act(|world| world.send_to_channels(topic, body));
    assert_eq!(send("spy/news", "a".repeat(ChannelMessage::LARGEST_BODY + 1)), Err(NotSent::TooLarge));
    assert_eq!(send(&"a".repeat(65), String::new()), Err(NotSent::TooLarge));
    assert_eq!(send("spy/news", "echo".into()), Ok(()));
    assert_eq!(spy.take().len(), 50);
    let accepted = (0..300).filter(|topic| send(&topic.to_string(), String::new()).is_ok());
    assert_eq!(accepted.count(), 150);
    assert_eq!(kit.relayed().len(), 200);
    kit.wait_seconds(1);
    assert_eq!(kit.world().channel_messages_left("spy/news"), 50);
}
