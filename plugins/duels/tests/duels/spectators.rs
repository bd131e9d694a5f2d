//! Titus's list, and those who watch.

use devias_world::Role;

use crate::*;

const TITUS: MonsterKind = MonsterKind(479);
const VULCANUS: MapId = MapId(63);

fn talk_to_titus(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    kit.go_to_npc(client, TITUS);
    kit.talk_to(client, TITUS)
}

fn watch(kit: &mut Kit, client: Client, room: u8) -> Vec<ServerMessage> {
    talk_to_titus(kit, client);
    ask(kit, client, DuelRequest::Watch { room })
}

/// Returns whether the last of these messages that switches the spectators' frame switches it on.
fn frame(messages: &[ServerMessage]) -> Option<bool> {
    messages.iter().rev().find_map(|message| match message {
        ServerMessage::Buff { buff: BuffId(98), on, .. } => Some(*on),
        _ => None,
    })
}

fn sees(kit: &Kit, viewer: Client, other: Client) -> bool {
    kit.world().player_seen_by(kit.id(viewer), kit.player(other).object()).is_some()
}

#[test]
fn titus_keeps_his_list_fresh_while_it_is_open() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    let answer = talk_to_titus(&mut kit, cid);
    assert!(matches!(answer[0], ServerMessage::Window { window: NpcWindow::DuelWatch, .. }));
    assert_eq!(news(&answer), [Duel::Rooms([None; 4])]);
    begin(&mut kit, ann, bob);
    let room = DuelRoom { names: [ann.name, bob.name], admits_spectators: true };
    assert_eq!(news(&kit.received(cid)), [Duel::Rooms([Some(room), None, None, None])]);
    kit.send(cid, ClientMessage::CloseWindow);
    kit.wait_seconds(5);
    assert_eq!(news(&kit.received(cid)), []);
    assert_told(&ask(&mut kit, cid, DuelRequest::Watch { room: 0 }), "talk to Gatekeeper Titus");
}

#[test]
fn spectators_come_follow_the_fight_and_go() {
    let mut kit = kit();
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    begin(&mut kit, ann, bob);
    let duellists = [ann, bob].map(|client| duellist(&kit, client));
    let ids = duellists.map(|it| it.id);
    let answer = watch(&mut kit, cid, 0);
    let told = news(&answer);
    assert_eq!(told[0], Duel::Entered { room: 0, duellists });
    assert!(matches!(told[1], Duel::Bars { health: [100, 100], .. }));
    assert_eq!(told[2..], [Duel::Score(ids, [0, 0]), Duel::Spectators(vec![cid.name])]);
    assert_eq!(
        (frame(&answer), kit.place(cid), zen(&kit, cid)),
        (Some(true), (ARENA, Tile::new(100, 70)), PURSE)
    );

    watch(&mut kit, dan, 0);
    assert_eq!(frame(&ask(&mut kit, dan, DuelRequest::StopWatching)), Some(false));
    assert_eq!(news(&kit.received(cid)), [Duel::SpectatorCame(dan.name), Duel::SpectatorLeft(dan.name)]);
    assert_eq!(kit.place(dan).0, VULCANUS);

    kill(&mut kit, ann, bob);
    kit.wait_seconds(1);
    let told = news(&kit.received(cid));
    assert!(told.contains(&Duel::Score(ids, [1, 0])));
    assert!(matches!(told.last(), Some(Duel::Bars { health: [100, 0], .. })), "{told:?}");

    ask(&mut kit, bob, DuelRequest::Stop);
    kit.wait_seconds(10);
    let heard = kit.received(cid);
    assert!(news(&heard).contains(&Duel::Won { winner: ann.name, loser: bob.name }));
    assert_eq!((frame(&heard), kit.place(cid).0), (Some(false), VULCANUS));
    assert!(sees(&kit, dan, cid) && sees(&kit, cid, dan));
}

#[test]
fn a_spectator_is_not_seen_and_can_change_nothing() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    let jewel = ItemKind::new(14, 13);
    kit.say(cid, "/item 14 13");
    begin(&mut kit, ann, bob);
    watch(&mut kit, cid, 0);
    score(&mut kit, bob, ann);
    step_up(&mut kit, cid, ann);
    assert!(sees(&kit, cid, ann) && !sees(&kit, ann, cid));

    kit.received(ann);
    let target = kit.player(ann).object();
    let drop = ClientMessage::Drop { slot: kit.slots_of(cid, jewel)[0], at: kit.player(cid).tile() };
    let chat = ClientMessage::Chat(ChatLine::new("Behind you!"));
    for request in
        [blow_at(&kit, ann), drop, chat, ClientMessage::ProposeTrade(target), DuelRequest::Stop.into()]
    {
        kit.send(cid, request);
    }
    assert_eq!(kit.received(ann), []);
    assert_eq!((kit.count(cid, jewel), kit.place(cid).0), (1, ARENA));
    kit.received(cid);
    kit.send(ann, blow_at(&kit, cid));
    assert_eq!(kit.received(cid), []);
}

#[test]
fn an_elf_cannot_heal_from_the_stands() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    let elf = kit.join_as("Elf", ClassId(8), Role::GameMaster);
    for line in ["/setlevel 100", "/set ene 500", "/item 12 8"] {
        kit.say(elf, line);
    }
    let orb = kit.slots_of(elf, ItemKind::new(12, 8))[0];
    kit.send(elf, ClientMessage::UseItem { slot: orb, target: Slot(0), removes: false });
    gather(&mut kit, elf);
    kit.wait_seconds(30);
    let heals = |kit: &mut Kit| {
        let cast = ClientMessage::Cast {
            skill: SkillId(26),
            target: kit.player(ann).object(),
            casting: Casting::Targeted,
        };
        kit.request(elf, cast).iter().any(|message| matches!(message, ServerMessage::Cast(_)))
    };
    assert!(heals(&mut kit));
    begin(&mut kit, ann, bob);
    watch(&mut kit, elf, 0);
    step_up(&mut kit, elf, ann);
    assert!(!heals(&mut kit));
}

#[test]
fn an_empty_or_full_room_is_refused() {
    let mut kit = kit_with(&[("most = 10", "most = 1")]);
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    begin(&mut kit, ann, bob);
    for room in [1, 4, 255] {
        assert_eq!(news(&watch(&mut kit, cid, room)), [Duel::WatchRefused(WatchRefusal::NoDuel)]);
    }
    watch(&mut kit, cid, 0);
    let list = news(&talk_to_titus(&mut kit, dan));
    assert!(matches!(list[..], [Duel::Rooms([Some(DuelRoom { admits_spectators: false, .. }), ..])]));
    assert_eq!(news(&watch(&mut kit, dan, 0)), [Duel::WatchRefused(WatchRefusal::Full)]);
    kit.disconnect(cid);
    watch(&mut kit, dan, 0);
    assert_eq!(kit.place(dan).0, ARENA);
}

#[test]
fn no_spectator_is_left_behind_or_invisible() {
    let mut kit = kit();
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    begin(&mut kit, ann, bob);
    watch(&mut kit, cid, 0);
    let cid = kit.return_as(cid);
    assert_home(&kit, cid, PURSE);

    watch(&mut kit, cid, 0);
    kit.say(dan, "/event stop duel");
    assert_eq!((frame(&kit.received(cid)), kit.place(cid).0), (Some(false), VULCANUS));
    assert!(!kit.player(cid).is_spectator());

    for client in [ann, bob] {
        gather(&mut kit, client);
    }
    begin(&mut kit, ann, bob);
    watch(&mut kit, cid, 0);
    kit.wait_seconds(2);
    kit.crash();
    let cid = kit.return_as(cid);
    assert_home(&kit, cid, PURSE);
}

#[test]
fn the_live_map_leaves_spectators_out() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    begin(&mut kit, ann, bob);
    watch(&mut kit, cid, 0);
    kit.wait_seconds(2);
    let shown = format!("{:?}", kit.world().live_map(kit.player(ann).session().unwrap()));
    assert!(shown.contains("Ann") && shown.contains("Bob") && !shown.contains("Cid"), "{shown}");
}
