//! The lasting effects, and how channels share them.

use super::*;

/// Returns the life of Crywolf's Hammer Scouts, which have 45,000 in the data, and the bonus that a mixing window is told.
fn effects(kit: &mut Kit, client: Client) -> (u32, Vec<Crywolf>) {
    let bonus = news(&kit.request(client, request(Crywolf::ASK_MIX_BONUS)));
    (kit.nearest(client, SCOUT).health(), bonus)
}

fn is_blessed(kit: &mut Kit, client: Client) -> bool {
    let effects = effects(kit, client);
    assert!(effects == (40_500, vec![Crywolf::MixBonus(5)]) || effects == (45_000, vec![]), "{effects:?}");
    effects.0 == 40_500
}

fn is_occupied(kit: &mut Kit, client: Client) -> bool {
    go(kit, client, Tile::new(140, 20));
    let is_occupied = state(kit, client).0 == Occupation::Occupied;
    assert_eq!(kit.world().is_in_safe_zone(kit.id(client)), !is_occupied);
    assert_eq!(all(kit, SMITH).is_empty(), is_occupied);
    is_occupied
}

/// Returns a channel on which nobody has fought, just after the event.
fn unopposed() -> (Kit, Client) {
    let mut kit = ready(game());
    kit.wait_seconds(180);
    let ann = knight(&mut kit, "Ann");
    (kit, ann)
}

#[test]
fn a_victory_weakens_monsters_and_helps_tickets_through_a_restart_until_the_next_defeat() {
    let (mut kit, _, ann) = battle();
    slay(&mut kit, ann, 1, BALGASS);
    kit.wait_seconds(30);
    assert!(is_blessed(&mut kit, ann) && !is_occupied(&mut kit, ann));
    assert_eq!([2, 8, 1].map(|recipe| kit.world().mix_bonus(recipe).value()), [0.05, 0.05, 0.0]);
    kit.restart_as_rehearsal("2027-01-09T20:39", ZONE);
    let ann = kit.return_as(ann);
    assert!(is_blessed(&mut kit, ann));
    kit.expect(ann, "/crywolf", "monsters have 90% of their life");
    kit.say(ann, "/move Lorencia 130 130");
    kit.wait_seconds(9 * 60);
    go(&mut kit, ann, CAMP);
    assert!(!is_blessed(&mut kit, ann) && is_occupied(&mut kit, ann));
}

#[test]
fn where_nobody_fights_the_occupation_keeps_the_quests_npcs_and_ends_after_a_day() {
    let (mut kit, ann) = unopposed();
    assert!(is_occupied(&mut kit, ann) && !is_blessed(&mut kit, ann));
    assert_eq!([406, 407].map(|npc| all(&kit, MonsterKind(npc)).len()), [1, 1]);
    go(&mut kit, ann, CAMP);
    assert!(kit.world().is_in_safe_zone(kit.id(ann)));
    kit.restart_as_rehearsal("2027-01-07T20:44", ZONE);
    let ann = kit.return_as(ann);
    assert!(is_occupied(&mut kit, ann));
    kit.wait_seconds(80);
    assert_eq!(states(&kit.received(ann)), [(Occupation::Peace, CrywolfPhase::Idle)]);
    assert!(!is_occupied(&mut kit, ann));
}

#[test]
fn a_victory_on_one_channel_counts_for_all_whichever_finishes_first() {
    let (mut winner, _, bob) = battle();
    slay(&mut winner, bob, 1, BALGASS);
    let (mut loser, ann) = unopposed();
    let carry = |from: &Kit, to: &mut Kit, key: &str| {
        let value = from.store.server_value(key).unwrap().to_owned();
        to.on_another_channel(|store| store.set_server_value(key, Some(&value)));
        to.wait_seconds(30);
    };
    carry(&loser, &mut winner, "crywolf/rehearsal/lost");
    assert!(is_blessed(&mut winner, bob) && !is_occupied(&mut winner, bob));
    assert!(is_occupied(&mut loser, ann));
    carry(&winner, &mut loser, "crywolf/rehearsal/won");
    assert!(is_blessed(&mut loser, ann) && !is_occupied(&mut loser, ann));
}

#[test]
fn a_rehearsal_does_not_occupy_the_real_fortress_and_a_reload_can_end_an_occupation() {
    let (mut kit, ann) = unopposed();
    kit.reload(source(&[(FORTRESS, "lasts = \"24h\"", "lasts = \"0s\"")]).load().unwrap());
    assert!(!is_occupied(&mut kit, ann));
    kit.reload(game());
    assert!(is_occupied(&mut kit, ann));
    kit.restart_at("2027-01-06T22:00", ZONE);
    let ann = kit.return_as(ann);
    assert!(!is_occupied(&mut kit, ann));
}

#[test]
fn the_offline_keeper_of_a_store_stays_safe_when_the_fortress_does_not() {
    let mut kit = wednesday(game(), "20:39:50");
    let ann = defender(&mut kit, "Ann", ClassId(4), Tile::new(121, 36));
    let id = kit.id(ann);
    give(&mut kit, ann, BLESS, 0);
    let slot = kit.slots_of(ann, BLESS)[0];
    kit.send(ann, ClientMessage::SetPrice { slot, price: Zen(1000) });
    let to = (Storage::PERSONAL_STORE, Slot(204));
    kit.send(ann, ClientMessage::MoveItem { from: (Storage::INVENTORY, slot), to });
    kit.send(ann, ClientMessage::OpenStore(StoreTitle::new("Gems").into()));
    kit.disconnect(ann);
    kit.wait_seconds(15);
    assert!(all(&kit, SMITH).is_empty());
    assert!(kit.world().player(id).unwrap().is_away() && kit.world().is_in_safe_zone(id));
}
