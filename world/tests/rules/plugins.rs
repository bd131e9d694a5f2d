//! The plugin API, used as someone outside the project would.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGame, MiniGameRules, SessionEvent};
use devias_world::protocol::*;
use devias_world::saving::{Owner, SavedState, StateError};
use devias_world::testkit::notices;
use devias_world::*;
use serde::{Deserialize, Serialize};

use crate::{BLESS, Kit, assert_told, source};

type Registration = fn(&mut Registry) -> Result<(), PluginError>;

struct Named(&'static str, Registration);

impl Plugin for Named {
    fn name(&self) -> &'static str {
        self.0
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        self.1(registry)
    }
}

fn with(plugins: &[(&'static str, Registration)]) -> GameSource {
    let plugins = plugins.iter().map(|(name, register)| Arc::new(Named(name, *register)) as Arc<dyn Plugin>);
    GameSource { plugins: plugins.collect(), ..source() }
}

#[test]
fn a_conflict_or_a_missing_dependency_names_both_sides() {
    let error = |plugins: &[(&'static str, Registration)]| with(plugins).load().err().unwrap().to_string();
    let vault: Registration = |registry| registry.npc_window(NpcWindow::SeedMaster, |_, _, _| {});
    assert_eq!(
        error(&[("bank", vault), ("safe", vault)]),
        "the NPC window SeedMaster is claimed by both \"bank\" and \"safe\"; switch one of them off"
    );
    let help: Registration = |registry| registry.command(Command::new("help", text!("x")), |_, _, _| Ok(()));
    assert!(
        error(&[("manual", help)])
            .starts_with("the command /help is claimed by both \"core\" and \"manual\"")
    );
    let whole_code: Registration =
        |registry| registry.packet(PacketCode { code: 0xF7, subcode: None }, |_, _, _| {});
    let one_subcode: Registration = |registry| registry.packet(PacketCode::ENTER_FORTRESS, |_, _, _| {});
    assert!(
        error(&[("a", whole_code), ("b", one_subcode)])
            .starts_with("the packet F7 01 is claimed by both \"a\" and \"b\"")
    );

    let mut needy = with(&[("bank", vault), ("loans", |registry| registry.depends_on("bank"))]);
    assert!(needy.load().is_ok());
    needy.switched_off.push("bank".into());
    assert!(needy.load().err().unwrap().to_string().starts_with("the plugin \"loans\" needs \"bank\""));
}

#[derive(Default, Serialize, Deserialize)]
struct Visits(u32);

impl SavedState for Visits {
    const KEY: &str = "guestbook.visits";
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct NewVisits {
    count: u32,
}

impl SavedState for NewVisits {
    const KEY: &str = "guestbook.visits";
    const VERSION: u32 = 2;

    fn upgrade(_: u32, json: &str) -> Option<NewVisits> {
        Some(NewVisits { count: json.parse().ok()? })
    }
}

fn guestbook(registry: &mut Registry) -> Result<(), PluginError> {
    registry.seed_file(
        "seed-data/texts/guestbook.toml",
        b"welcome = 'Visit {number}.'\nstay = 'Stay a while.'",
    )?;
    registry.saved_state::<Visits>()?;
    registry.on_event(|world, event| {
        if let Event::Entered(player) = *event {
            let owner = Owner::character(world.player(player).unwrap());
            let number = world.state::<Visits>(owner).unwrap().0 + 1;
            world.save_state(owner, &Visits(number)).unwrap();
            world.tell(player, text!("guestbook.welcome", number = number));
        }
    });
    registry.veto(|_, attempt| {
        if matches!(attempt, Attempt::Travel { .. }) { Err(text!("guestbook.stay")) } else { Ok(()) }
    });
    registry.packet(PacketCode { code: 0xFA, subcode: None }, |world, player, packet| {
        world.send(player, ServerMessage::Other(packet.to_vec()));
    })
}

#[test]
fn saved_state_outlasts_the_plugin_being_off_and_can_be_upgraded() {
    let mut source = with(&[("guestbook", guestbook)]);
    let on = source.load().unwrap();
    source.switched_off.push("guestbook".into());
    let mut kit = Kit::new(on.clone());
    let mut ann = kit.join("Ann");
    for (game, greeting) in [(source.load().unwrap(), ""), (on, "Visit 2.")] {
        kit.restart_with(game);
        ann = kit.return_as(ann);
        assert_eq!(notices(&kit.received(ann)), greeting);
    }
    let owner = Owner::character(kit.player(ann));
    assert_eq!(kit.world().state::<NewVisits>(owner).unwrap(), NewVisits { count: 2 });
    kit.act(|world| world.save_state(owner, &NewVisits { count: 3 })).unwrap();
    assert!(matches!(kit.world().state::<Visits>(owner), Err(StateError::Unreadable { version: 2, .. })));
    kit.disconnect(ann);
    assert!(matches!(kit.world().state::<Visits>(owner), Err(StateError::NotHeld)));
}

#[test]
fn a_veto_refuses_with_its_reason_and_a_plugin_may_have_a_packet() {
    let mut kit = Kit::new(with(&[("guestbook", guestbook)]).load().unwrap());
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 50");
    kit.say(ann, "/setmoney 9000");
    assert_eq!(notices(&kit.request(ann, ClientMessage::Warp { index: 3 })), "Stay a while.");
    assert_eq!((kit.place(ann).0, kit.player(ann).character().zen), (MapId(0), Zen(9000)));
    let mut send = |packet: &[u8]| kit.request(ann, ClientMessage::decode(Dialect::Classic, packet).unwrap());
    assert_eq!(send(&[0xC1, 4, 0xFA, 9]), [ServerMessage::Other(vec![0xC1, 4, 0xFA, 9])]);
    assert_eq!(send(&[0xC1, 4, 0xFB, 9]), []);
}

#[test]
fn a_panic_is_blamed_on_its_plugin() {
    let clumsy: Registration =
        |registry| registry.command(Command::new("oops", text!("x")), |_, _, _| panic!("on purpose"));
    let mut kit = Kit::new(with(&[("guestbook", guestbook), ("clumsy", clumsy)]).load().unwrap());
    let ann = kit.join("Ann");
    assert_eq!(kit.channel().plugin_to_blame(), None);
    assert!(catch_unwind(AssertUnwindSafe(|| kit.say(ann, "/oops"))).is_err());
    assert_eq!(kit.channel().plugin_to_blame(), Some("clumsy"));
}

/// A game without a map, which ends after its `length`.
struct Vigil(std::time::Duration);

impl MiniGameRules for Vigil {
    fn start(self: Arc<Vigil>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        world.set_deadline(session, self.0);
        Box::new(RunningVigil(session))
    }
}

struct RunningVigil(SessionId);

impl MiniGame for RunningVigil {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        if event == SessionEvent::Deadline {
            world.end_session(self.0);
        }
    }
}

#[test]
fn a_game_without_a_map_takes_its_stake_and_returns_it_if_cut_short() {
    let vigil: Registration = |registry| {
        let definition = b"[[game]]\nid = 'v'\nname = 'the vigil'\nkind = 'vigil'\nlength = '1m'\n\
                           entry = { fee = 70, ticket = 'Jewel of Bless', max_level = 9 }";
        registry.seed_file("seed-data/mini-games/vigil.toml", definition)?;
        registry.mini_game_kind("vigil", |record, _, _| Vigil(record.get("length")))
    };
    let game = with(&[("vigil", vigil)]).load().unwrap();
    let mut kit = Kit::new(game.clone());
    let ann = kit.join("Ann");
    let enter = |kit: &mut Kit, client| {
        let player = kit.id(client);
        kit.act(|world| world.enter_mini_game(player, &game.data.mini_games[0])).map(drop)
    };
    let holdings = |kit: &Kit, client| (kit.count(client, BLESS), kit.player(client).character().zen.0);
    kit.say(ann, "/item 14 13");
    assert_eq!((enter(&mut kit, ann), holdings(&kit, ann)), (Err(EntryRefusal::FeeMissing(Zen(70))), (1, 0)));
    kit.say(ann, "/setmoney 100");
    assert_eq!((enter(&mut kit, ann), holdings(&kit, ann)), (Ok(()), (0, 30)));

    kit.crash();
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "Delivered: your entry to the vigil");
    assert_eq!((holdings(&kit, ann), enter(&mut kit, ann)), ((1, 100), Ok(())));
    kit.wait_seconds(60);
    assert_eq!(kit.world().sessions().count(), 0);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(holdings(&kit, ann), (0, 30));
    kit.say(ann, "/setlevel 10");
    assert_eq!(enter(&mut kit, ann), Err(EntryRefusal::LevelTooHigh(9)));
}
