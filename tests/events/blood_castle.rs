use devias_blood_castle::RANKING;

use crate::*;

const ARCHANGEL: MonsterKind = MonsterKind(232);
const GATE: MonsterKind = MonsterKind(131);
const SORCERER: MonsterKind = MonsterKind(89);
const WEAPON: ItemKind = ItemKind::new(13, 19);
const CHAOS: ItemKind = ItemKind::new(12, 15);
const STATUE: Tile = Tile::new(14, 95);

fn fighting<const N: usize>(kit: &mut Kit, names: [&str; N], party: usize) -> [Client; N] {
    let clients = names.map(|name| hero(kit, name, 80, MESSENGER));
    kit.form_party(&clients[..party]);
    for client in clients {
        give(kit, client, CLOAK, 1);
        kit.send(client, Tournament::BloodCastle.entry_request(1, 0xFF));
    }
    kit.wait_seconds(90);
    clients
}

fn is_walkable(kit: &Kit, client: Client, x: u8, y: u8) -> bool {
    kit.world().is_walkable(kit.player(client).instance(), Tile::new(x, y))
}

fn is_statue(kind: MonsterKind) -> bool {
    (132..=134).contains(&kind.0)
}

/// Returns with the weapon on the ground, and everyone beside it.
pub fn break_statue(kit: &mut Kit, clients: &[Client]) {
    while !kit.monsters(clients[0]).any(|monster| is_statue(monster.kind())) {
        kit.kill(clients[0], 100, |monster| !is_statue(monster.kind()));
        kit.wait_seconds(11);
    }
    for client in clients.iter() {
        step_to(kit, *client, STATUE);
    }
    kit.kill(clients[0], 1, |monster| is_statue(monster.kind()));
}

pub fn take_weapon(kit: &mut Kit, client: Client) {
    kit.send(client, ClientMessage::PickUp(lying(kit, client, WEAPON)[0]));
}

pub fn hand_in(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    step_to(kit, client, Tile::new(12, 9));
    kit.talk_to(client, ARCHANGEL)
}

fn states(messages: &[ServerMessage]) -> Vec<CastleState> {
    messages
        .iter()
        .filter_map(|message| if let ServerMessage::Castle(it) = message { Some(*it) } else { None })
        .collect()
}

fn result(messages: &[ServerMessage]) -> (bool, i32, u32, u32) {
    let rows = messages.iter().filter_map(|message| match message {
        ServerMessage::Scores(ScoreTable::Castle { won, own }) => {
            Some((*won, own.points, own.experience, own.zen.0))
        }
        _ => None,
    });
    let [row] = rows.collect::<Vec<_>>()[..] else { panic!("not one result") };
    row
}

#[test]
fn each_stage_opens_the_next_and_the_winners_are_paid_by_the_table() {
    let mut kit = kit();
    let [ann, bob, cat] = fighting(&mut kit, ["Ann", "Bob", "Cat"], 2);
    let heard = kit.received(ann);
    assert_eq!(countdowns(&heard), [Countdown::CastleEntryCloses, Countdown::CastleBegins]);
    assert_eq!(
        states(&heard).first().map(|it| (it.phase, it.kills_needed)),
        Some((CastlePhase::Begins, 120))
    );
    assert_eq!(kit.monsters(ann).count(), 95 + 2);
    assert!(
        is_walkable(&kit, ann, 14, 20) && !is_walkable(&kit, ann, 14, 72) && !is_walkable(&kit, ann, 16, 40)
    );

    assert_eq!(kit.kill(ann, 200, |_| true), 95, "the gate cannot be hurt yet");
    kit.wait_seconds(10);
    kit.kill(bob, 24, |monster| monster.kind() != SORCERER);
    assert!(!is_walkable(&kit, ann, 14, 72));
    kit.kill(bob, 1, |monster| monster.kind() != SORCERER);
    assert!(is_walkable(&kit, ann, 14, 72) && !is_walkable(&kit, ann, 14, 76));
    assert_eq!(states(&kit.received(ann)).last().unwrap().phase, CastlePhase::BridgeFalls);

    assert_eq!(kit.nearest(ann, GATE).health(), 150_000);
    kit.kill(cat, 1, |monster| monster.kind() == GATE);
    assert!(is_walkable(&kit, ann, 14, 76));
    kit.kill(ann, 20, |monster| monster.kind() != SORCERER);
    kit.kill(ann, 5, |monster| monster.kind() == SORCERER);
    assert!(!kit.monsters(ann).any(|monster| is_statue(monster.kind())));
    kit.kill(ann, 1, |monster| monster.kind() == SORCERER);
    assert_eq!(kit.monsters(ann).find(|monster| is_statue(monster.kind())).unwrap().health(), 65_000);
    break_statue(&mut kit, &[bob, ann]);
    take_weapon(&mut kit, ann);
    kit.wait_seconds(1);
    assert_eq!(states(&kit.received(cat)).last().unwrap().bearer.unwrap().0, kit.player(ann).object());

    // 11 seconds have passed, and each that is left is worth 160.
    let haste = (20 * 60 - 11) * 160;
    assert_eq!(result(&hand_in(&mut kit, ann)), (true, 600 + 400, 5000 + haste, 20_000));
    assert_eq!(result(&kit.received(bob)), (true, 600 + 200, 20_000 + 5000 + haste, 20_000));
    assert_eq!(result(&kit.received(cat)), (true, 600, 20_000 + haste, 10_000));
    kit.talk_to(ann, ARCHANGEL);
    kit.wait_seconds(61);
    let ends = [ann, bob, cat]
        .map(|it| (zen(&kit, it), kit.count(it, CHAOS), score(&kit, it, RANKING), kit.place(it).0.0));
    assert_eq!(ends, [(20_000, 1, Some(1000), 2), (20_000, 1, Some(800), 2), (10_000, 0, Some(600), 2)]);
    assert_eq!(kit.store.count(WEAPON), 0);
}

#[test]
fn when_time_runs_out_the_weapon_is_taken_and_points_are_lost_down_to_zero() {
    let mut kit =
        kit_with(&[("seed-data/mini-games/blood-castle.toml", "fight = \"20m\"", "fight = \"2m\"")]);
    let [ann, bob] = fighting(&mut kit, ["Ann", "Bob"], 1);
    let id = kit.id(bob);
    kit.act(|world| world.add_points(id, RANKING, 1000));
    break_statue(&mut kit, &[ann, bob]);
    take_weapon(&mut kit, ann);
    assert_eq!(kit.count(ann, WEAPON), 1);
    kit.wait_seconds(120);
    assert_eq!(result(&kit.received(bob)), (false, -300, 0, 10_000));
    assert_eq!([ann, bob].map(|it| score(&kit, it, RANKING)), [Some(0), Some(700)]);
    assert_eq!((kit.store.count(WEAPON), kit.store.count(CHAOS), kit.store.count(CLOAK)), (0, 0, 0));
}

#[test]
fn one_of_two_gets_the_weapon_and_a_full_bag_makes_none() {
    let mut kit = kit();
    let [ann, bob, cat] = fighting(&mut kit, ["Ann", "Bob", "Cat"], 3);
    break_statue(&mut kit, &[ann, bob, cat]);
    kit.fill_bag(ann);
    let [weapon] = lying(&kit, ann, WEAPON)[..] else { panic!() };
    for client in [ann, bob, cat] {
        kit.send(client, ClientMessage::PickUp(weapon));
    }
    kit.wait_seconds(2);
    assert_eq!([ann, bob, cat].map(|it| kit.count(it, WEAPON)), [0, 1, 0]);
    assert_eq!((kit.store.count(WEAPON), lying(&kit, ann, WEAPON).len()), (1, 0));
}

#[test]
fn the_weapon_stays_in_the_castle_whatever_happens_to_its_bearer() {
    let mut kit = kit();
    let [ann, bob, cat, dan] = fighting(&mut kit, ["Ann", "Bob", "Cat", "Dan"], 4);
    break_statue(&mut kit, &[ann, bob, cat, dan]);
    kit.wait_seconds(200);
    let leavings: [fn(&mut Kit, Client); 3] =
        [die, Kit::disconnect, |kit, it| _ = kit.say(it, "/move Devias 210 40")];
    for (bearer, leave) in [ann, bob, cat].into_iter().zip(leavings) {
        assert_eq!(lying(&kit, dan, WEAPON).len(), 1);
        take_weapon(&mut kit, bearer);
        kit.wait_seconds(1);
        leave(&mut kit, bearer);
        kit.wait_seconds(2);
        assert_eq!(kit.store.count(WEAPON), 0);
    }
    take_weapon(&mut kit, dan);
    assert_eq!(kit.store.count(WEAPON), 1);
    kit.crash();
    let dan = kit.return_as(dan);
    assert_eq!([WEAPON, CLOAK].map(|kind| kit.count(dan, kind)), [0, 1]);
}

#[test]
fn a_personal_store_does_not_carry_the_weapon_out() {
    let mut kit = kit();
    let [ann] = fighting(&mut kit, ["Ann"], 1);
    break_statue(&mut kit, &[ann]);
    take_weapon(&mut kit, ann);
    let from = (Storage::INVENTORY, kit.slots_of(ann, WEAPON)[0]);
    let to = (Storage::PERSONAL_STORE, Slot::FIRST_IN_STORE);
    let answer = kit.request(ann, ClientMessage::MoveItem { from, to });
    assert!(matches!(answer[0], ServerMessage::MoveRefused(_)), "{answer:?}");
    kit.say(ann, "/move Devias 210 40");
    kit.wait_seconds(2);
    assert_eq!(kit.store.count(WEAPON), 0);
}

#[test]
fn a_weapon_that_did_not_come_from_the_statue_wins_nothing() {
    let mut kit = kit();
    let [ann] = fighting(&mut kit, ["Ann"], 1);
    give(&mut kit, ann, WEAPON, 0);
    assert!(matches!(hand_in(&mut kit, ann)[..], [ServerMessage::Speech { .. }]));
}

#[test]
fn leaving_the_fight_costs_the_points_of_a_loss_unless_it_is_called_off() {
    let mut kit = kit();
    let [ann, bob, cat] = fighting(&mut kit, ["Ann", "Bob", "Cat"], 1);
    for id in [ann, bob, cat].map(|client| kit.id(client)) {
        kit.act(|world| world.add_points(id, RANKING, 1000));
    }
    kit.disconnect(ann);
    die(&mut kit, bob);
    kit.wait_seconds(121);
    kit.say(cat, "/event stop blood castle");
    kit.wait_seconds(2);
    assert_eq!([ann, bob, cat].map(|client| score(&kit, client, RANKING)), [700, 700, 1000].map(Some));
}

#[test]
fn a_castle_that_could_not_be_won_or_would_eat_items_is_refused() {
    for (from, to, problem) in [
        ("\"Absolute Weapon of Archangel\"", "\"Sword of Destruction\"", "players can own this item"),
        ("\"Absolute Weapon of Archangel\"", "\"Jewel of Bless\"", "players can own this item"),
        ("at = \"14,95\"", "at = \"140,95\"", "outside the game's `bounds`"),
        ("at = \"10,9\"", "at = \"100,9\"", "outside the game's `bounds`"),
        (
            "monsters = [\"Magic Skeleton 1\"]",
            "until = \"1s\", monsters = [\"Magic Skeleton 1\"]",
            "no wave keeps bringing",
        ),
    ] {
        let error =
            source(&[("seed-data/mini-games/blood-castle.toml", from, to)]).load().err().unwrap().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn of_two_castles_with_one_cloak_a_player_gets_the_one_of_its_band() {
    let mut kit =
        kit_with(&[("seed-data/mini-games/blood-castle.toml", "ticket_level = 2", "ticket_level = 1")]);
    let ann = hero(&mut kit, "Ann", 100, MESSENGER);
    give(&mut kit, ann, CLOAK, 1);
    kit.send(ann, Tournament::BloodCastle.entry_request(1, 0xFF));
    assert_eq!(kit.place(ann).0, MapId(12));
}
