use std::collections::BTreeSet;

use devias_world::protocol::*;
use devias_world::saving::Recipient;
use devias_world::testkit::{Client, Kit};
use devias_world::text;

use crate::*;

fn drop_jewel(kit: &Kit, client: Client) -> ClientMessage {
    ClientMessage::Drop { slot: kit.slots_of(client, BLESS)[0], at: Tile::default() }
}

fn deliver_prize(kit: &mut Kit, to: Recipient) {
    let jewels = [kit.world().data().items.fresh(BLESS, 0); 2];
    kit.act(|world| world.deliver(to, "prize", Zen(100), &jewels, text!("core.monday")));
}

fn holdings(kit: &Kit, client: Client) -> (u32, u32) {
    (kit.count(client, BLESS), kit.player(client).character().zen.0)
}

#[test]
fn nobody_hears_of_a_drop_until_it_is_saved_and_order_is_kept() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    let far = kit.join("Far");
    kit.say(ann, "/item 14 13");
    kit.received(bob);
    kit.pause_store(true);
    assert_eq!(kit.request(ann, drop_jewel(&kit, ann)), []);
    assert_eq!(kit.say(bob, "what was that?"), [], "it would overtake the drop");
    assert_eq!(kit.say(far, "all quiet").len(), 1, "others are not held up");
    assert!(kit.store.deliveries.is_empty());

    kit.pause_store(false);
    assert_eq!((kit.store.count(BLESS), kit.store.deliveries.len()), (1, 1));
    assert!(matches!(kit.received(bob)[..], [ServerMessage::DropsAppear(_), ServerMessage::Chat { .. }]));
}

#[test]
fn a_crash_at_any_point_of_a_hand_over_never_leaves_two() {
    for (saved_steps, owners) in [(0, [1, 0]), (1, [1, 0]), (2, [0, 1])] {
        let mut kit = kit();
        let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
        kit.say(ann, "/item 14 13");
        kit.pause_store(saved_steps < 1);
        kit.send(ann, drop_jewel(&kit, ann));
        kit.pause_store(saved_steps < 2);
        let was_told = !kit.request(bob, ClientMessage::PickUp(kit.drops(bob)[0].id)).is_empty();
        assert_eq!((kit.count(bob, BLESS), was_told), (1, saved_steps == 2));
        kit.crash();
        assert_eq!(
            [ann, bob].map(|client| {
                let client = kit.return_as(client);
                kit.count(client, BLESS)
            }),
            owners
        );
    }
}

#[test]
fn ordinary_progress_is_not_held_back_and_is_saved_within_two_seconds() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kit.say(ann, "/createmonster Spider");
    kit.pause_store(true);
    assert!(kit.say(ann, "/smite").iter().any(|message| matches!(message, ServerMessage::Experience { .. })));
    kit.pause_store(false);
    kit.wait_seconds(2);
    let before = kit.player(ann).character().clone();
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(kit.player(ann).character(), &before);
    assert_eq!(kit.place(ann), (MapId(40), Tile::new(100, 100)));
}

#[test]
fn a_login_during_a_slow_save_finds_the_newest_state() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.pause_store(true);
    kit.say(ann, "/item 14 13");
    kit.say(ann, "/setmoney 5");
    kit.disconnect(ann);
    let ann = kit.connect("Ann");
    assert_eq!(kit.log_in(ann), None);
    kit.pause_store(false);
    kit.send(ann, ClientMessage::SelectCharacter(ann.name));
    assert_eq!((holdings(&kit, ann), kit.store.count(BLESS)), ((1, 5), 1));
}

#[test]
fn no_item_id_is_issued_twice_across_crashes() {
    let mut kit = kit();
    let mut ann = kit.join("Ann");
    let mut ids = BTreeSet::new();
    for round in 1..=5 {
        // Every other round's items are lost with the crash.
        kit.pause_store(round % 2 == 0);
        kit.say(ann, "/item 14 13 0 3");
        ids.extend(kit.player(ann).belongings().all().iter().map(|placed| placed.item.id));
        assert_eq!(ids.len(), 3 + 3 * round);
        kit.crash();
        ann = kit.return_as(ann);
    }
    assert_eq!(kit.count(ann, BLESS), 9);
}

#[test]
fn a_delivery_lands_once_however_often_it_is_made() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let to = kit.player(ann).into();
    kit.pause_store(true);
    for _ in 0..3 {
        deliver_prize(&mut kit, to);
    }
    kit.pause_store(false);
    assert_eq!(holdings(&kit, ann), (2, 100));
    kit.crash();
    deliver_prize(&mut kit, to);
    let ann = kit.return_as(ann);
    deliver_prize(&mut kit, to);
    assert_eq!((holdings(&kit, ann), kit.store.count(BLESS)), ((2, 100), 2));
}

#[test]
fn a_delivery_waits_for_its_player_and_for_room() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let to = kit.player(ann).into();
    kit.fill_bag(ann);
    kit.say(ann, "/setmoney 2147483607");
    kit.disconnect(ann);
    deliver_prize(&mut kit, to);
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "Waiting for room");
    assert_eq!(holdings(&kit, ann), (62, Zen::MAX.0));
    for _ in 0..3 {
        kit.send(ann, drop_jewel(&kit, ann));
    }
    assert_told(&kit.say(ann, "/setmoney 0"), "Delivered");
    assert_eq!(holdings(&kit, ann), (61, 60));
}

#[test]
fn a_delivery_is_for_its_character_unless_that_is_deleted() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let to = kit.player(ann).into();
    let twin = Client { name: Name::new("Twin").unwrap(), ..ann };
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    deliver_prize(&mut kit, to);
    kit.send(ann, ClientMessage::CreateCharacter { name: twin.name, class: ClassId(0) });
    kit.send(ann, ClientMessage::SelectCharacter(twin.name));
    assert_eq!(holdings(&kit, twin), (0, 0));
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::DeleteCharacter { name: ann.name, code: Password::new("Ann").unwrap() });
    kit.send(ann, ClientMessage::SelectCharacter(twin.name));
    assert_eq!(holdings(&kit, twin), (2, 100));
}

#[test]
fn a_daily_limit_counts_an_action_inside_an_action_and_not_a_failed_one() {
    use devias_world::saving::{Daily, DailyLimit, Owner};
    use devias_world::{Text, World};

    const TWICE: DailyLimit = DailyLimit { key: "test.twice", per_day: 2 };
    /// Returns how often it got through.
    fn again_and_again(world: &mut World) -> Result<u32, Text> {
        Ok(match world.within_daily_limit(Owner::Channel, TWICE, again_and_again)? {
            Daily::Done(times) => times + 1,
            Daily::Reached(_) => 0,
        })
    }
    let mut kit = kit();
    let failing = |_: &mut World| Err::<(), _>(Text::plain("no"));
    assert!(kit.act(|world| world.within_daily_limit(Owner::Channel, TWICE, failing)).is_err());
    assert_eq!(kit.act(again_and_again), Ok(2));
}

#[test]
fn a_refund_gives_exactly_the_zen_that_a_delivery_would_multiply() {
    let mut kit = Kit::new(edited(&[("seed-data/rules.toml", "zen = 1", "zen = 10")]).load().unwrap());
    let ann = kit.join("Ann");
    let to = kit.player(ann).into();
    kit.act(|world| world.refund(to, "fee", Zen(7), &[], devias_world::Text::plain("a fee")));
    assert_eq!(kit.player(ann).character().zen, Zen(7));
    kit.act(|world| world.deliver(to, "prize", Zen(100), &[], devias_world::Text::plain("a prize")));
    assert_eq!(kit.player(ann).character().zen, Zen(1007));
}
