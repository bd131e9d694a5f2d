//! Stores whose keepers have left the game.

use devias_world::host::{AccountOrder, CLOSE_STORE_TOPIC, Generation, News, Order, Term};
use devias_world::{AccountId, Role};

use super::*;

const ANN: AccountId = AccountId(1);

fn order_to_close() -> News {
    let order = AccountOrder {
        account: ANN,
        key: "1".into(),
        topic: CLOSE_STORE_TOPIC.into(),
        details: String::new(),
    };
    News { orders: vec![order], ..News::default() }
}

#[test]
fn an_offline_store_sells_and_its_owner_learns_of_it_once() {
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    kit.disconnect(ann);
    assert_eq!(kit.world().player_called(ann.name), None);
    assert_eq!((kit.channel().population(), kit.world().players().count()), (1, 1));
    assert_eq!(kit.world().players_in(kit.player(bob).instance()), [kit.id(bob)]);
    assert!(kit.store.store_listings.values().all(|listing| listing.offline_until.is_some()));
    // Nobody else gets the keeper's id meanwhile.
    for _ in 0..200 {
        let passer_by = kit.connect("Nobody");
        assert_ne!(kit.received(passer_by), [ServerMessage::Welcome(stall.keeper)]);
        kit.disconnect(passer_by);
    }
    stall.sells(&mut kit, bob, FIRST);

    let ann = kit.return_as(ann);
    let told = kit.received(ann);
    assert_told(
        &told,
        "Bob bought Jewel of Bless for 300 Zen.\nWhile you were offline, your store sold 1 item for 300 Zen.",
    );
    assert_eq!((zen(&kit, ann), prices(&kit, ann), open_stores(&kit)), (1300, vec![(SECOND, 500)], 0));
    let ann = kit.return_as(ann);
    assert!(!notices(&kit.received(ann)).contains("bought"));
    let greets_with_it = |_| {
        let passer_by = kit.connect("Nobody");
        let greeting = kit.received(passer_by);
        kit.disconnect(passer_by);
        greeting == [ServerMessage::Welcome(stall.keeper)]
    };
    assert!((0..200).any(greets_with_it), "the keeper's id is never free again");
}

#[test]
fn whatever_ends_an_offline_store_frees_its_account_and_keeps_its_stock() {
    let endings: [fn(&mut Kit); 8] = [
        |kit| kit.wait_seconds(61),
        |kit| kit.hear(News { wanted: vec![ANN], ..News::default() }),
        |kit| kit.hear(News { recalled: vec![ANN], ..News::default() }),
        |kit| kit.hear(News { banned: vec![(ANN, Term::default())], ..News::default() }),
        |kit| kit.hear(News { generations: vec![(ANN, Generation(1))], ..News::default() }),
        |kit| kit.hear(order_to_close()),
        |kit| kit.order(Order::Kick(Name::new("ann").unwrap())),
        |kit| {
            let boss = kit.join_as("Boss", KNIGHT, Role::Admin);
            kit.expect(boss, "/kick Ann", "Ann");
        },
    ];
    let game = edited(&[("seed-data/rules.toml", "\"12h\"", "\"1m\"")]).load().unwrap();
    for (number, end) in endings.into_iter().enumerate() {
        let mut kit = Kit::new(game.clone());
        let (ann, bob, stall) = market(&mut kit);
        kit.send(ann, ClientMessage::Logout(Logout::ToServerList));
        kit.wait_seconds(1);
        assert_eq!((kit.store.store_listings.len(), kit.store.held.contains(&ANN)), (1, true));
        end(&mut kit);
        kit.wait_seconds(1);
        assert_eq!(
            (kit.store.store_listings.len(), kit.store.held.contains(&ANN)),
            (0, false),
            "ending {number}"
        );
        let seen = kit.received(bob);
        assert!(news(&seen).contains(&PersonalStore::WindowClosed(stall.keeper)));
        assert!(seen.contains(&ServerMessage::Disappear(vec![stall.keeper])));
        stall.refuses(&mut kit, bob, FIRST, PurchaseRefusal::Closed, "closed");
        kit.crash();
        let ann = kit.return_as(ann);
        assert_eq!(prices(&kit, ann), [(FIRST, 300), (SECOND, 500)]);
    }
}

#[test]
fn a_keeper_who_is_sold_out_leaves_the_world() {
    let mut kit = kit();
    let (ann, bob, stall) = market(&mut kit);
    kit.disconnect(ann);
    stall.sells(&mut kit, bob, FIRST);
    stall.sells(&mut kit, bob, SECOND);
    kit.wait_seconds(1);
    assert!(!kit.store.held.contains(&ANN));
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "sold 2 items for 800 Zen");
}

#[test]
fn a_keeper_who_is_thrown_out_or_changes_characters_leaves_no_store() {
    let endings: [fn(&mut Kit, Client); 4] = [
        |kit, ann| kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList)),
        |kit, ann| kit.order(Order::Kick(ann.name)),
        |kit, _| kit.hear(News { banned: vec![(ANN, Term::default())], ..News::default() }),
        |kit, _| kit.restart_with(game()),
    ];
    for end in endings {
        let mut kit = kit();
        let (ann, ..) = market(&mut kit);
        end(&mut kit, ann);
        kit.disconnect(ann);
        assert_eq!((open_stores(&kit), kit.store.store_listings.len()), (0, 0));
    }
}

#[test]
fn a_store_stays_open_only_in_a_safe_zone_and_within_the_channels_limit() {
    let mut kit = kit_with_rule("most_offline = 200", "most_offline = 1");
    let (ann, bob, _) = market(&mut kit);
    stock(&mut kit, bob, BLESS, FIRST, 1);
    kit.say(bob, "/move Silent Map 100 100");
    open(&mut kit, bob);
    let bob = kit.return_as(bob);
    assert_told(&kit.received(bob), "not in a safe zone");

    kit.disconnect(ann);
    kit.say(bob, "/move Lorencia 130 130");
    open(&mut kit, bob);
    let bob = kit.return_as(bob);
    assert_told(&kit.received(bob), "too many offline stores");
    assert_eq!(open_stores(&kit), 1);

    kit.reload(edited(&[("seed-data/rules.toml", "\"12h\"", "\"0s\"")]).load().unwrap());
    open(&mut kit, bob);
    kit.disconnect(bob);
    assert_eq!(open_stores(&kit), 0);
}

#[test]
fn a_wrong_password_leaves_the_store_open_and_its_owner_hears_of_an_admins_order() {
    let mut kit = kit();
    let (ann, ..) = market(&mut kit);
    kit.disconnect(ann);
    let guesser = kit.connect("Ann");
    let login = Login {
        account: ann.name,
        password: Password::new("guess").unwrap(),
        version: Dialect::Classic.version(),
    };
    kit.send(guesser, ClientMessage::Login(login));
    kit.disconnect(guesser);
    assert_eq!(open_stores(&kit), 1);
    kit.hear(order_to_close());
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "An admin has closed your store.");
}

#[test]
fn a_kick_from_another_channel_ends_an_offline_store() {
    let mut here = kit();
    let mut there = kit().as_channel(2);
    // Ann's account has the same number on both channels.
    here.add_account("Ann", Role::GameMaster);
    let boss = here.join_as("Boss", KNIGHT, Role::Admin);
    let (ann, ..) = market(&mut there);
    there.disconnect(ann);
    here.hear_from(2, &mut there);
    here.say(boss, "/kick ann");
    there.hear_from(1, &mut here);
    here.hear_from(2, &mut there);
    assert_eq!(open_stores(&there), 0);
    assert_told(&here.received(boss), "Ann is logged out");
}
