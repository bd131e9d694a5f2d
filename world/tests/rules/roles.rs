//! What a game gives its players for a while: looks, a party, and items that are only lent.

use std::sync::Arc;

use devias_world::items::BagError;
use devias_world::mini_games::{MiniGame, MiniGameRules, SessionEvent};
use devias_world::protocol::*;
use devias_world::{Chance, Plugin, PluginError, Registry, SessionId, World};

use crate::*;

struct Idle;

impl MiniGame for Idle {
    fn handle(&mut self, _: &mut World, _: SessionEvent) {}
}

impl MiniGameRules for Idle {
    fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
        Box::new(Idle)
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(LORENCIA)
    }
}

impl Plugin for Idle {
    fn name(&self) -> &'static str {
        "idle"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind("idle", |_, _, _| Idle)
    }
}

/// Returns players who stand together in Lorencia, where a game is open.
fn town<const N: usize>(names: [&str; N]) -> (Kit, [Client; N]) {
    static GAME: OnceLock<Game> = OnceLock::new();
    let game = GAME.get_or_init(|| {
        let mut source = GameSource { plugins: vec![Arc::new(Idle)], ..source() };
        let file =
            "[[game]]\nid = 'g'\nname = 'Flags'\nkind = 'idle'\nentry = { shared = true, max_players = 9 }";
        source.files.add_edited("seed-data/mini-games/test.toml", file.to_owned());
        source.load().unwrap()
    });
    let mut kit = Kit::new(game.clone());
    let clients = names.map(|name| kit.join(name));
    for client in clients {
        kit.say(client, "/move Lorencia 135 125");
    }
    (kit, clients)
}

fn enter(kit: &mut Kit, client: Client) -> SessionId {
    let id = kit.id(client);
    let definition = kit.world().data().mini_games[0].clone();
    kit.act(|world| world.enter_mini_game(id, &definition)).unwrap()
}

fn party(kit: &Kit, client: Client) -> String {
    let members = kit.world().party_of(kit.id(client));
    members.iter().map(|id| kit.world().player(*id).unwrap().name().to_string()).collect::<Vec<_>>().join(" ")
}

fn form_party(kit: &mut Kit, session: SessionId, clients: &[Client]) {
    let ids: Vec<_> = clients.iter().map(|client| kit.id(*client)).collect();
    kit.act(|world| world.form_party(session, &ids));
}

fn lent_slots(kit: &Kit, client: Client) -> Vec<Slot> {
    kit.player(client).belongings().lent().map(|placed| placed.slot).collect()
}

fn lend_jewel(kit: &mut Kit, client: Client) -> Result<(), BagError> {
    let id = kit.id(client);
    let jewel = kit.world().data().items.fresh(BLESS, 0);
    kit.act(|world| world.lend_item(id, jewel))
}

#[test]
fn a_games_party_is_fixed_and_its_members_return_to_their_seats() {
    let (mut kit, [ann, bob, cid, dee]) = town(["Ann", "Bob", "Cid", "Dee"]);
    kit.form_party(&[ann, bob, cid]);
    let [session, ..] = [ann, bob, dee].map(|client| enter(&mut kit, client));
    form_party(&mut kit, session, &[dee, ann, cid]);
    form_party(&mut kit, session, &[bob]);
    assert_eq!([ann, bob, cid].map(|it| party(&kit, it)), ["Dee Ann", "Bob", "Cid"]);
    kit.wait_seconds(2);
    assert_told(&kit.request(ann, ClientMessage::RemoveFromParty { index: 1 }), "cannot change your party");
    let guest = kit.player(cid).object();
    assert_told(&kit.request(bob, ClientMessage::InviteToParty(guest)), "cannot change your party");

    kit.say(bob, "/move Devias 200 40");
    assert_eq!(party(&kit, cid), "Bob Cid");
    kit.act(|world| world.end_session(session));
    assert_eq!([ann, dee].map(|it| party(&kit, it)), ["Ann Bob Cid", "Dee"]);
}

#[test]
fn a_party_that_broke_up_meanwhile_takes_nobody_back() {
    for quitter_is_playing in [false, true] {
        let (mut kit, [ann, bob, cid]) = town(["Ann", "Bob", "Cid"]);
        kit.form_party(&[ann, bob]);
        let [session, _] = [ann, cid].map(|client| enter(&mut kit, client));
        form_party(&mut kit, session, &[ann, cid]);
        let (quitter, other) = if quitter_is_playing { (ann, bob) } else { (bob, ann) };
        kit.disconnect(quitter);
        kit.wait_seconds(2);
        assert_eq!(kit.player(other).party().is_some(), !quitter_is_playing);
        kit.act(|world| world.end_session(session));
        assert_eq!([other, cid].map(|it| kit.player(it).party()), [None; 2]);
    }
}

#[test]
fn a_lent_item_can_only_be_carried_or_passed_to_a_member() {
    let (mut kit, [ann, bob, cid]) = town(["Ann", "Bob", "Cid"]);
    assert_eq!(lend_jewel(&mut kit, ann), Err(BagError::NoSuchPlayer));
    let [session, _] = [ann, bob].map(|client| enter(&mut kit, client));
    lend_jewel(&mut kit, ann).unwrap();
    let slot = lent_slots(&kit, ann)[0];
    let move_to = |to| ClientMessage::MoveItem { from: (Storage::INVENTORY, slot), to };
    let attempts = [
        (None, ClientMessage::UseItem { slot, target: slot, removes: false }),
        (None, move_to((Storage::PERSONAL_STORE, Slot(204)))),
        (Some(MonsterKind(240)), move_to((Storage::VAULT, Slot(0)))),
        (Some(MonsterKind(253)), ClientMessage::Sell(slot)),
    ];
    for (npc, attempt) in attempts {
        if let Some(npc) = npc {
            let beside = kit.nearest(ann, npc).tile();
            kit.say(ann, &format!("/move Lorencia {} {}", beside.x, beside.y));
            kit.talk_to(ann, npc);
        }
        assert_told(&kit.request(ann, attempt), "only lent");
    }
    let id = kit.id(ann);
    assert_eq!(kit.act(|world| world.exchange(id, &[(BLESS, 1)], &[])), Err(BagError::Missing(BLESS)));

    kit.say(ann, "/move Lorencia 135 125");
    kit.send(ann, ClientMessage::Drop { slot, at: Tile::new(135, 125) });
    let lying = kit.drops(bob)[0].id;
    assert!(kit.request(cid, ClientMessage::PickUp(lying)).contains(&ServerMessage::PickUpRefused));
    kit.send(bob, ClientMessage::PickUp(lying));
    assert_eq!([ann, bob, cid].map(|it| lent_slots(&kit, it).len()), [0, 1, 0]);

    let jewel = kit.world().data().items.fresh(BLESS, 0);
    kit.act(|world| world.lay_lent_item(session, Tile::new(135, 125), jewel));
    assert_eq!(kit.drops(cid).len(), 1);
    kit.act(|world| world.end_session(session));
    assert!(kit.drops(cid).is_empty() && lent_slots(&kit, bob).is_empty());
}

#[test]
fn a_lent_item_is_never_saved_and_does_not_leave_the_game() {
    let (mut kit, [ann, bob]) = town(["Ann", "Bob"]);
    for client in [ann, bob] {
        enter(&mut kit, client);
        lend_jewel(&mut kit, client).unwrap();
        kit.say(client, "/item 14 14");
    }
    kit.wait_seconds(5);
    assert_eq!([BLESS, ItemKind::new(14, 14)].map(|kind| kit.store.count(kind)), [0, 2]);
    let slot = lent_slots(&kit, ann)[0];
    assert!(kit.say(ann, "/move Devias 200 40").contains(&ServerMessage::SlotEmptied(slot)));
    kit.crash();
    let bob = kit.return_as(bob);
    assert!(lent_slots(&kit, bob).is_empty() && kit.store.count(BLESS) == 0);
}

#[test]
fn a_disguise_and_an_effect_are_shown_to_newcomers_and_end_with_the_map() {
    let (mut kit, [ann, bob]) = town(["Ann", "Bob"]);
    let id = kit.id(ann);
    let object = kit.player(ann).object();
    let crown = |on| ServerMessage::Buff { id: object, buff: BuffId(20), on };
    let is_dressed = |messages: Vec<ServerMessage>| {
        let is_spider =
            |it: &ServerMessage| matches!(it, ServerMessage::TransformedAppears { shape: SPIDER, .. });
        [messages.iter().any(is_spider), messages.contains(&crown(true))]
    };
    kit.act(|world| {
        world.set_disguise(id, Some(SPIDER));
        world.set_player_effect(id, BuffId(20), true);
    });
    assert_eq!([ann, bob].map(|it| is_dressed(kit.received(it))), [[true; 2]; 2]);
    kit.act(|world| world.kill_player(id));
    kit.wait_seconds(5);
    assert_eq!(is_dressed(kit.received(ann)), [true; 2]);
    kit.say(ann, "/move Lorencia 135 125");
    kit.say(bob, "/move Devias 200 40");
    assert_eq!(is_dressed(kit.say(bob, "/move Lorencia 135 125")), [true; 2]);

    let leaving = kit.say(ann, "/move Devias 200 40");
    let is_herself =
        |it: &ServerMessage| matches!(it, ServerMessage::PlayersAppear(all) if all[0].id == object);
    assert!(leaving.contains(&crown(false)) && leaving.iter().any(is_herself));
    assert_eq!(is_dressed(kit.say(ann, "/move Lorencia 135 125")), [false; 2]);
}

#[test]
fn a_drain_takes_its_share_of_the_shield_that_is_left() {
    let (mut kit, [ann]) = town(["Ann"]);
    let id = kit.id(ann);
    let shield = vitals(&kit, ann).shield;
    assert!(shield > 1);
    assert_eq!(kit.act(|world| world.drain_shield(id, Chance::new(0.5))), shield / 2);
    assert_eq!(vitals(&kit, ann).shield, shield - shield / 2);
}

#[test]
fn a_lent_item_does_not_count_against_the_limit_of_its_kind() {
    let (mut kit, [ann]) = town(["Ann"]);
    let session = enter(&mut kit, ann);
    let tear = fresh(&kit, "Tear of Elf", 0);
    give(&mut kit, ann, tear);
    for _ in 0..2 {
        kit.act(|world| world.lay_lent_item(session, Tile::new(135, 125), tear));
        let lying = kit.drops(ann)[0].id;
        kit.send(ann, ClientMessage::PickUp(lying));
        assert_eq!(lent_slots(&kit, ann).len(), 1, "the limit holds among lent items too");
    }
}

#[test]
fn no_zen_is_spent_on_repairing_a_lent_item() {
    let (mut kit, [ann]) = town(["Ann"]);
    enter(&mut kit, ann);
    let id = kit.id(ann);
    let blunt = ItemView { durability: 1, ..fresh(&kit, "Kris", 0) };
    kit.act(|world| world.lend_item(id, blunt)).unwrap();
    kit.say(ann, "/setmoney 100000");
    let purse = kit.player(ann).character().zen;
    assert!(purse >= Zen(100_000));
    let slot = lent_slots(&kit, ann)[0];
    kit.send(ann, ClientMessage::Repair(Some(slot)));
    assert_eq!(kit.player(ann).character().zen, purse);
}

#[test]
fn a_player_and_a_monster_show_at_most_sixteen_effects() {
    let (mut kit, [ann]) = town(["Ann"]);
    let id = kit.id(ann);
    let instance = kit.player(ann).instance();
    let new = devias_world::monsters::NewMonster::new(SPIDER, Tile::new(136, 125), Direction::default());
    let spider = kit.act(|world| world.spawn_monster(instance, new)).unwrap();
    kit.wait_seconds(1);
    kit.received(ann);
    kit.act(|world| {
        for effect in (1..=u8::MAX).map(BuffId) {
            world.set_player_effect(id, effect, true);
            world.set_monster_effect(spider, effect, true);
        }
    });
    assert_eq!(kit.received(ann).iter().filter(|it| matches!(it, ServerMessage::Buff { .. })).count(), 32);
}
