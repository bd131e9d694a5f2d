//! Who may hunt offline, and all that ends a hunt.

use devias_world::host::{Generation, News, Order, Term};
use devias_world::{AccountId, Role};

use super::*;

const ANN: AccountId = AccountId(1);

#[test]
fn whatever_ends_a_hunt_frees_its_account_keeps_its_gains_and_is_told_once() {
    const REMOVED: &str = "your account was logged out";
    const STOPPED: &str = "stopped by the server or an admin";
    type Ending = fn(&mut Kit, PlayerId);
    let endings: [(Ending, &str); 13] = [
        (|kit, _| kit.wait_seconds(600), "its time was up"),
        (|kit, id| _ = kit.act(|world| world.kill_player(id)), "when you died"),
        (|kit, _| kit.hear(News { wanted: vec![ANN], ..News::default() }), "gained 0 levels"),
        (|kit, _| kit.hear(News { recalled: vec![ANN], ..News::default() }), REMOVED),
        (|kit, _| kit.hear(News { banned: vec![(ANN, Term::default())], ..News::default() }), REMOVED),
        (|kit, _| kit.hear(News { generations: vec![(ANN, Generation(1))], ..News::default() }), REMOVED),
        (|kit, _| kit.order(Order::Kick(Name::new("ann").unwrap())), REMOVED),
        (
            |kit, _| {
                let boss = kit.join_as("Boss", KNIGHT, Role::Admin);
                kit.expect(boss, "/kick Ann", "Ann is logged out");
            },
            REMOVED,
        ),
        (|kit, _| kit.order(Order::EndHunt(Name::new("ANN").unwrap())), STOPPED),
        (|kit, id| kit.act(|world| world.stop_helper(id)), STOPPED),
        (|kit, _| kit.reload(edited(&[(RULES, "\"24h\"", "\"0s\"")]).load().unwrap()), STOPPED),
        (|kit, id| kit.act(|world| world.teleport_to_gate(id, GateId(17))), "moved away"),
        (|kit, _| kit.restart_with(game()), "when the server stopped"),
    ];
    let game = edited(&[(RULES, "\"24h\"", "\"10m\"")]).load().unwrap();
    for (number, (end, words)) in endings.into_iter().enumerate() {
        let mut kit = Kit::new(game.clone());
        let ann = hunter(&mut kit, "Ann", KNIGHT);
        kit.say(ann, "/set str 30000");
        let experience = kit.player(ann).character().experience;
        kit.say(ann, "/createmonster Yeti");
        let id = leave(&mut kit, ann, Settings::new());
        kit.wait_until(|kit| kit.world().offline_hunt(id).unwrap().kills == 1);
        assert!(kit.store.held.contains(&ANN));
        end(&mut kit, id);
        kit.wait_seconds(1);
        assert_eq!(
            (kit.world().offline_hunters().len(), kit.store.held.contains(&ANN)),
            (0, false),
            "{number}"
        );
        kit.crash();
        let ann = kit.return_as(ann);
        let told = notices(&kit.received(ann));
        assert!(told.contains("You killed 1 monster,") && told.contains(words), "{number}: {told}");
        assert!(kit.player(ann).character().experience > experience && kit.player(ann).can_act());
        // The hunt of ten minutes has paid once more, and not for a third interval.
        assert_eq!(purse(&kit, ann), if number == 0 { 992_000 } else { 996_000 }, "{number}");
        let ann = kit.return_as(ann);
        assert!(!notices(&kit.received(ann)).contains("hunt"));
    }
}

#[test]
fn the_charges_go_on_rising_and_the_hunt_ends_with_the_zen() {
    let mut kit = kit_with_rule("\"200m\"", "\"10m\"");
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    kit.say(ann, "/setmoney 27999");
    ask(&mut kit, ann, HelperRequest::Start);
    kit.wait_seconds(360);
    let id = leave(&mut kit, ann, Settings::new());
    kit.wait_seconds(539);
    assert_eq!(body(&kit, id).character().zen, Zen(27_999 - 4000 - 4000 - 10_000));
    kit.wait_seconds(2);
    assert!(kit.world().player(id).is_none());
    let ann = kit.return_as(ann);
    let told = kit.received(ann);
    assert_told(&told, "You hunted offline for 9 min, which cost 10,000 Zen.");
    assert_told(&told, "ran out of Zen");
}

#[test]
fn a_crash_ends_the_hunt_and_keeps_what_was_saved() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let id = leave(&mut kit, ann, Settings::new().byte(1, 1 << 3));
    let instance = body(&kit, id).instance();
    let jewel = Loot::Item(fresh(&kit, "Jewel of Bless", 0));
    kit.act(|world| world.drop_loot(instance, HERE, jewel, None));
    kit.wait_seconds(1);
    kit.crash();
    assert_eq!(kit.world().offline_hunters().len(), 0);
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "when the server stopped");
    assert_eq!((kit.count(ann, BLESS), kit.store.count(BLESS), purse(&kit, ann)), (1, 1, 996_000));
}

#[test]
fn a_login_ends_the_hunt_and_a_wrong_password_does_not() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = hunter(&mut kit, "Bob", KNIGHT);
    let id = leave(&mut kit, ann, Settings::new());
    let object = body(&kit, id).object();
    assert_eq!((kit.channel().population(), kit.world().players().count()), (1, 1));
    for _ in 0..200 {
        let guesser = kit.connect("Ann");
        assert_ne!(kit.received(guesser), [ServerMessage::Welcome(object)]);
        let password = Password::new("guess").unwrap();
        let login = Login { account: ann.name, password, version: Dialect::Classic.version() };
        kit.send(guesser, ClientMessage::Login(login));
        kit.disconnect(guesser);
    }
    kit.wait_seconds(5);
    assert!(!kit.received(bob).contains(&ServerMessage::Disappear(vec![object])));

    let ann = kit.return_as(ann);
    assert!(kit.received(bob).contains(&ServerMessage::Disappear(vec![object])));
    assert_told(&kit.received(ann), "You hunted offline for 5 s, which cost 0 Zen.");
    assert!(!kit.world().is_helper_running(kit.id(ann)) && !kit.player(ann).is_hunting_offline());
    assert_eq!((kit.world().offline_hunters().len(), kit.player(ann).tile()), (0, HERE));
}

#[test]
fn a_refusal_says_why_and_leaves_the_player_in_the_game() {
    let mut kit = kit_with_rule("most_offline = 500", "most_offline = 1");
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = hunter(&mut kit, "Bob", KNIGHT);
    kit.expect(ann, "/offlevel", "Start your MU Helper first.");
    ask(&mut kit, ann, HelperRequest::Start);
    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
    kit.expect(ann, "/offlevel", "now");
    kit.send(ann, ClientMessage::CancelTrade);
    kit.say(ann, "/move Lorencia 130 130");
    kit.expect(ann, "/offlevel", "safe zone");
    kit.say(ann, "/move 11 14 20");
    kit.expect(ann, "/offlevel", "during an event");
    kit.say(ann, "/move Silent Map 100 100");
    leave(&mut kit, bob, Settings::new());
    kit.expect(ann, "/offlevel", "no room");
    kit.reload(edited(&[(RULES, "\"24h\"", "\"0s\"")]).load().unwrap());
    kit.expect(ann, "/offlevel", "no offline hunting");
    assert!(!kit.is_closed(ann) && kit.world().is_helper_running(kit.id(ann)));
}

#[test]
fn another_player_can_kill_a_hunter_who_never_strikes_back() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = hunter(&mut kit, "Bob", KNIGHT);
    kit.say(bob, "/set str 30000");
    kit.say(bob, "/set agi 30000");
    let id = leave(&mut kit, ann, Settings::new().byte(25, 1 << 3).byte(29, 1));
    let target = body(&kit, id).object();
    for _ in 0..200 {
        kit.send(bob, blow_at(target));
        kit.wait(std::time::Duration::from_millis(300));
    }
    assert!(kit.world().player(id).is_none() && !kit.player(bob).character().sentence.is_zero());
    assert!(!kit.received(bob).iter().any(|it| matches!(it, ServerMessage::Animated { .. })));
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "when you died");
    assert_eq!(kit.place(ann).0, LORENCIA);
}
