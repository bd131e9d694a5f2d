//! The Helper of a player who is online.

use std::time::Duration;

use HelperNews::{Charged, Running, Stopped};
use HelperRequest::{Save, Start, Stop};

use super::*;

#[test]
fn settings_come_back_at_once_and_at_each_login_of_that_character() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert_eq!(news(&kit.received(ann)), []);
    let settings = HelperSettings::new(&Settings::new().byte(256, 9).0);
    let shown = [HelperNews::Settings(settings.clone())];
    assert_eq!(news(&ask(&mut kit, ann, Save(settings))), shown);
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(news(&kit.received(ann)), shown);

    let name = Name::new("Other").unwrap();
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::CreateCharacter { name, class: ELF });
    assert_eq!(news(&kit.request(ann, ClientMessage::SelectCharacter(name))), []);
}

#[test]
fn the_charge_is_due_at_the_start_and_every_five_minutes_and_rises_every_200() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    kit.say(ann, "/setmoney 100000000");
    let started = ask(&mut kit, ann, Start);
    assert_eq!(started[0], ServerMessage::ZenTotal(Zen(99_996_000)));
    assert_eq!(news(&started), [Running, Charged(Zen(4000))]);
    assert_eq!(news(&ask(&mut kit, ann, Start)), [Running]);
    kit.wait_seconds(299);
    assert_eq!(news(&kit.received(ann)), []);
    kit.wait_seconds(1);
    assert_eq!(news(&kit.received(ann)), [Charged(Zen(4000))]);
    kit.wait_seconds(195 * 60);
    assert_eq!(news(&kit.received(ann)), [vec![Charged(Zen(4000)); 38], vec![Charged(Zen(10_000))]].concat());

    kit.wait_seconds(2);
    let booked = kit.store.payments.iter().filter(|payment| payment.reason == "helper");
    assert_eq!(booked.map(|payment| payment.amount).sum::<u64>(), 40 * 4000 + 10_000);
    let rules = &kit.world().data().rules.helper;
    let factors =
        [199, 200, 400, 600, 800, 99_999].map(|minutes| rules.charge(1, Duration::from_mins(minutes)).0);
    assert_eq!(factors, [20, 50, 80, 100, 120, 120]);
}

#[test]
fn master_levels_are_charged_for_too() {
    let mut kit = kit_of_masters();
    let blade_master = ClassId(7);
    let ann = hunter(&mut kit, "Ann", blade_master);
    kit.say(ann, "/setlevel 400");
    kit.say(ann, "/setmasterlevel 35");
    assert_eq!(news(&ask(&mut kit, ann, Start)), [Running, Charged(Zen(435 * 20))]);
}

#[test]
fn a_stop_a_death_and_a_logout_end_the_charges() {
    let endings: [fn(&mut Kit, Client) -> Client; 3] = [
        |kit, ann| {
            assert_eq!(news(&ask(kit, ann, Stop)), [Stopped]);
            ann
        },
        |kit, ann| {
            let id = kit.id(ann);
            kit.act(|world| world.kill_player(id));
            assert_eq!(news(&kit.received(ann)), [Stopped]);
            assert_told(&ask(kit, ann, Start), "now");
            ann
        },
        |kit, ann| kit.return_as(ann),
    ];
    for end in endings {
        let mut kit = kit();
        let ann = hunter(&mut kit, "Ann", KNIGHT);
        ask(&mut kit, ann, Start);
        let ann = end(&mut kit, ann);
        kit.wait_seconds(301);
        assert_eq!(purse(&kit, ann), 996_000);
    }
}

#[test]
fn a_new_start_has_its_own_five_minutes() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    ask(&mut kit, ann, Start);
    kit.wait_seconds(200);
    ask(&mut kit, ann, Stop);
    ask(&mut kit, ann, Start);
    kit.wait_seconds(299);
    assert_eq!(purse(&kit, ann), 992_000);
    kit.wait_seconds(1);
    assert_eq!(purse(&kit, ann), 988_000);
}

#[test]
fn it_stops_without_zen_and_never_takes_what_is_offered_in_a_trade() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = hunter(&mut kit, "Bob", KNIGHT);
    kit.say(ann, "/setmoney 3999");
    let refused = ask(&mut kit, ann, Start);
    assert_told(&refused, "needs 4,000 Zen");
    assert_eq!((news(&refused), purse(&kit, ann)), (vec![], 3999));

    kit.say(ann, "/setmoney 10000");
    ask(&mut kit, ann, Start);
    kit.wait_seconds(290);
    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
    kit.request(ann, ClientMessage::OfferZen(Zen(2001)));
    kit.wait_seconds(10);
    let told = kit.received(ann);
    assert_told(&told, "needs 4,000 Zen");
    assert_eq!((news(&told), purse(&kit, ann)), (vec![Stopped], 6000));
}

#[test]
fn the_rules_can_ask_for_a_level_or_switch_it_off() {
    let mut kit = kit_with_rule("min_level = 1\n", "min_level = 201\n");
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    assert_told(&ask(&mut kit, ann, Start), "201");
    kit.say(ann, "/setlevel 201");
    ask(&mut kit, ann, Start);
    kit.reload(
        edited(&[(RULES, "enabled = true\nmin_level = 1\n", "enabled = false\nmin_level = 1\n")])
            .load()
            .unwrap(),
    );
    assert_eq!(news(&kit.received(ann)), [Stopped]);
    assert_told(&ask(&mut kit, ann, Start), "no MU Helper");
}

#[test]
fn mistakes_in_the_rules_are_named() {
    for (from, to, words) in [
        ("[20, 50, 80, 100, 120]", "[]", "has no stage"),
        ("charge_interval = \"5m\"", "charge_interval = \"0s\"", "less than a second"),
        ("\"24h\"", "\"31d\"", "too long"),
        ("\"Jewel of Guardian\"", "\"Jewel of Gardian\"", "Jewel of Guardian"),
    ] {
        let error = edited(&[(RULES, from, to)]).load().err().unwrap().to_string();
        assert!(error.contains("rules.toml") && error.contains(words), "{error}");
    }
}
