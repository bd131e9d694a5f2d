//! Well-formed requests with arbitrary fields, in every state, amid disconnects and crashes.

use std::time::Duration;

use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::*;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

#[derive(Debug, Clone)]
enum Action {
    Request(ClientMessage),
    TalkToGoblin,
    Wait(u64),
    Return,
    Crash,
}

fn action() -> impl Strategy<Value = Action> {
    use ClientMessage::*;
    let slot = || prop_oneof![4 => 0u8..24, 1 => any::<u8>()].prop_map(Slot);
    let place = move || (prop::sample::select(&[0, 0, 0, 0, 3, 3, 2, 1, 1][..]).prop_map(Storage), slot());
    let tile = || prop_oneof![(177u8..184, 102u8..108), any::<(u8, u8)>()].prop_map(|(x, y)| Tile::new(x, y));
    let object = || prop_oneof![0x4000u16..0x4008, 0u16..1100].prop_map(ObjectId);
    let direction = || any::<u8>().prop_map(Direction::new);
    let commands = [
        "/move Noria 180 105",
        "/move 40 0 255",
        "/createmonster 57",
        "/smite",
        "/setlevel 30",
        "/set vit 1",
    ];
    let request = prop_oneof![
           6 => (place(), place()).prop_map(|(from, to)| MoveItem { from, to }),
           3 => (slot(), tile()).prop_map(|(slot, at)| Drop { slot, at }),
           4 => (0u16..8).prop_map(|id| PickUp(GroundId(id))),
           1 => (slot(), slot()).prop_map(|(slot, target)| UseItem { slot, target, removes: false }),
           2 => (tile(), prop::collection::vec(direction(), 0..16), direction()).prop_map(|(from, steps, facing)| Walk { from, steps, facing }),
           1 => (object(), direction()).prop_map(|(target, facing)| Hit { target, animation: 120, facing }),
           1 => (0u16..30).prop_map(|gate| EnterGate(GateId(gate))),
           1 => object().prop_map(Talk),
        2 => (0u16..64, object()).prop_map(|(skill, target)| Cast { skill: SkillId(skill), target, casting: Casting::Targeted }),
        1 => any::<(u8, u8)>().prop_map(|(x, y)| Teleport(Tile::new(x, y))),
        1 => (any::<u8>(), any::<u8>()).prop_map(|(jewel, size)| PackJewels { jewel, size }),
    4 => (0x4000u16..0x4004).prop_map(|id| ProposeTrade(ObjectId(id))),
    6 => prop::sample::select(vec![AnswerTrade { accepted: true }, AgreeToTrade(true), AgreeToTrade(true), OfferZen(Zen(0)), Repair(None)]),
           2 => object().prop_map(InviteToParty),
           2 => (object(), any::<bool>()).prop_map(|(inviter, accepted)| AnswerInvitation { inviter, accepted }),
           1 => (0u8..6).prop_map(|index| RemoveFromParty { index }),
           3 => prop::sample::select(commands.to_vec()).prop_map(|line| Chat(ChatLine::new(line))),
           2 => prop::sample::select(vec![Mix { recipe: 46, socket: 0 }, Buy(Slot(0)), Sell(Slot(12)), CloseWindow, CloseChaosMachine, Ready, ListCharacters]),
           1 => Just(Logout(devias_world::protocol::Logout::ToCharacterList)),
       ];
    prop_oneof![
        30 => request.prop_map(Action::Request),
        3 => Just(Action::TalkToGoblin),
        3 => (0u64..2500).prop_map(Action::Wait),
        2 => Just(Action::Return),
        1 => Just(Action::Crash),
    ]
}

/// Whether these replies free a client that locked itself for this request.
fn unlocks(request: &ClientMessage, replies: &[ServerMessage], in_world: bool) -> bool {
    use ServerMessage as S;
    let frees = |reply: &S| match request {
        ClientMessage::PickUp(_) => {
            matches!(reply, S::PickedUp { .. } | S::PickedUpOntoStack | S::PickUpRefused | S::ZenTotal(_))
        }
        ClientMessage::Drop { .. } => matches!(reply, S::Dropped { .. }),
        ClientMessage::MoveItem { .. } => matches!(reply, S::ItemMoved { .. } | S::MoveRefused(_)),
        ClientMessage::UseItem { .. } => {
            matches!(reply, S::UseRefused(_) | S::SlotEmptied(_) | S::Durability { used: true, .. })
        }
        ClientMessage::Buy(_) => matches!(reply, S::BuyRefused | S::Bought { .. }),
        ClientMessage::Sell(_) => matches!(reply, S::Sold { .. }),
        ClientMessage::Mix { .. } => matches!(reply, S::Mixed { .. }),
        ClientMessage::Logout(_) => matches!(reply, S::LoggedOut(_)),
        ClientMessage::EnterGate(_) if in_world => matches!(reply, S::MapChanged { .. }),
        _ => true,
    };
    replies.iter().any(frees) || frees(&S::NoParty)
}

const RENA: ItemKind = ItemKind::new(14, 21);
const SCRAP: ItemKind = ItemKind::new(14, 101);

/// Pieces of the two kinds that nothing here creates or uses up.
fn stored_pieces(kit: &Kit) -> u32 {
    kit.store
        .items()
        .filter(|item| [RENA, SCRAP].contains(&item.state.kind))
        .map(|item| u32::from(item.state.durability))
        .sum()
}

/// Plays the actions, and returns everything that was received.
fn play(actions: &[(usize, Action)]) -> Vec<ServerMessage> {
    let mut kit = kit();
    let mut log = Vec::new();
    let mut clients: [Client; 3] = ["Ann", "Bob", "Cat"].map(|name| kit.join(name));
    for (client, command) in clients.iter().flat_map(|client| {
        ["/move Noria 180 105", "/item 14 21 0 3", "/item 14 101 0 7", "/item 14 1 0 4"]
            .map(|command| (*client, command))
    }) {
        kit.say(client, command);
    }
    let mut ever_dropped = false;
    for (who, action) in actions {
        let client = clients[*who];
        let in_world = kit.world().player_called(client.name).is_some();
        match action {
            Action::Request(request) => {
                let replies = kit.request(client, request.clone());
                assert!(unlocks(request, &replies, in_world), "{request:?} got {replies:?}");
                ever_dropped |= replies
                    .iter()
                    .any(|reply| matches!(reply, ServerMessage::Dropped { accepted: true, .. }));
                log.extend(replies);
            }
            Action::TalkToGoblin if in_world && kit.place(client).0 == MapId(3) => {
                log.extend(kit.talk_to(client, CHAOS_GOBLIN))
            }
            Action::TalkToGoblin => {}
            Action::Wait(milliseconds) => kit.wait(Duration::from_millis(*milliseconds)),
            Action::Return => clients[*who] = kit.return_as(client),
            Action::Crash => {
                kit.crash();
                clients = clients.map(|client| kit.return_as(client));
            }
        }
        // The kit's store also refuses any item that is in two places.
        assert!(stored_pieces(&kit) == 30 || ever_dropped && stored_pieces(&kit) < 30, "after {action:?}");
    }
    log
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_locking_request_is_answered_and_nothing_multiplies(actions in prop::collection::vec((0usize..3, action()), 150)) {
        play(&actions);
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn the_same_inputs_give_the_same_outputs(actions in prop::collection::vec((0usize..3, action()), 300)) {
        prop_assert!(play(&actions) == play(&actions));
    }
}

/// Skills, summons, ravens and murders, among players who come, go, travel and die.
#[test]
fn a_brawl_of_every_class_with_every_skill_breaks_nothing() {
    use devias_world::rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
    let mut kit = kit_of_masters();
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let mut deaths = 0;
    let mut clients = [3, 7, 11, 13, 17, 23, 25].map(|class| {
        let client = caster(&mut kit, &format!("Class{class}"), ClassId(class), 3000);
        for command in
            ["/setlevel 400", "/set cmd 900", "/set vit 100", "/item 13 5", "/item 4 0", "/item 4 15"]
        {
            kit.say(client, command);
        }
        client
    });
    kit.form_party(&clients[..3]);
    for _ in 0..20_000 {
        let who = rng.random_range(0..clients.len());
        let client = clients[who];
        let monsters = kit.monsters(client).take(20).map(|monster| monster.object());
        let targets: Vec<_> =
            monsters.chain(clients.map(|other| kit.player(other).object())).chain([ObjectId(1)]).collect();
        let target = *targets.choose(&mut rng).unwrap();
        let skill = *[rng.random_range(1..80), rng.random_range(214..271)].choose(&mut rng).unwrap();
        let commands = [
            "/move Silent Map 100 100",
            "/move Silent Map 101 99",
            "/move Lorencia 131 85",
            "/createmonster 57",
            "/createmonster 8",
            "/smite",
            "/hide",
            "/set vit 100",
        ];
        let request = match rng.random_range(0..40) {
            0..12 => at(skill, target),
            12..24 => around(skill, target),
            24..27 => blow_at(target),
            27..31 => ClientMessage::Chat(ChatLine::new(commands.choose(&mut rng).unwrap())),
            31 => ClientMessage::OrderRaven { order: RavenOrder::AttackAnything, target },
            32 => ClientMessage::TeleportAlly { ally: target, to: HERE },
            33 => ClientMessage::AskVictims { skill: SkillId(skill), target },
            34 => ClientMessage::MoveItem {
                from: (Storage::INVENTORY, Slot(rng.random_range(0..20))),
                to: (Storage::INVENTORY, Slot(rng.random_range(0..2))),
            },
            35 if rng.random_bool(0.1) => {
                clients[who] = kit.return_as(client);
                continue;
            }
            _ => {
                kit.wait(Duration::from_millis(300));
                continue;
            }
        };
        let me = kit.player(client).object();
        deaths += kit
            .received(client)
            .iter()
            .filter(|it| matches!(it, ServerMessage::Killed { victim, .. } if *victim == me))
            .count();
        kit.send(client, request);
        for player in clients.map(|client| kit.player(client)) {
            let now = player.character().vitals;
            let most = player.maximum();
            assert!(
                player.is_dead() == (now.health == 0) && now.health <= most.health && now.mana <= most.mana,
                "{now:?}"
            );
        }
    }
    assert!(deaths > 20, "{deaths}");
}
