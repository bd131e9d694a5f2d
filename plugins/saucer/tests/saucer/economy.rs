//! Where Cookies come from and go.

use crate::*;

#[test]
fn the_start_is_given_once_and_the_gift_once_a_day() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.expect(ann, "/cookies", "You have 2,000 Cookies.");
    kit.expect(ann, "/cookies daily", "have 2,200");
    kit.crash();
    let ann = kit.return_as(ann);
    refuses(&mut kit, ann, "/cookies daily", "4 h 0 min");
    kit.say(ann, "/clock 2027-01-05T00:00");
    kit.expect(ann, "/cookies daily", "have 2,400");
    let texts = &kit.world().data().texts;
    let ledger: Vec<_> =
        kit.store.ledger.iter().map(|line| (line.amount, texts.render(&line.reason))).collect();
    let ledger: Vec<_> = ledger.iter().map(|(amount, reason)| (*amount, reason.as_str())).collect();
    assert_eq!(
        ledger,
        [(25_000, "The vault is stocked"), (2000, "Welcome"), (200, "Daily gift"), (200, "Daily gift")]
    );
}

#[test]
fn the_vaults_shortfall_is_made_and_recorded_and_nothing_overflows() {
    let mut kit = Kit::new(rigged(1000));
    let ann = kit.join("Ann");
    kit.expect(ann, "/slots 100", "100,000");
    let texts = &kit.world().data().texts;
    let made =
        kit.store.ledger.iter().find(|line| texts.render(&line.reason) == "The vault fell short").unwrap();
    assert_eq!((made.from, made.amount, stored(&kit, Purse::House)), (Purse::Mint, 100_000 - 25_100, 0));
    set_balance(&mut kit, ann, Cookies::LIMIT.0);
    say(&mut kit, ann, "/slots all");
    assert_eq!(balance(&kit, ann), 1_000_000_000_000_000_000);
    refuses(&mut kit, ann, "/slots all", "no more wagers");
    set_balance(&mut kit, ann, i64::MAX as u64);
    kit.expect(ann, "/cookies daily", "keeps 200 Cookies for you");
}

#[test]
fn heists_share_one_cooldown_and_pay_by_the_vault() {
    let edits = [
        (SETTINGS, "\"60%\"", "\"100%\""),
        (SETTINGS, "\"20%\"", "\"0%\""),
        (SETTINGS, "starting_vault = 25_000", "starting_vault = 12_000"),
    ];
    let mut kit = Kit::new(source(&edits).load().unwrap());
    let ann = kit.join("Ann");
    kit.expect(ann, "/heist smash", "fined 500");
    kit.crash();
    let ann = kit.return_as(ann);
    kit.say(ann, "/clock 2027-01-04T23:59");
    refuses(&mut kit, ann, "/heist sneak", "Try again in 60 s");
    refuses(&mut kit, ann, "/heist snek", "did you mean \"Sneak\"");
    kit.say(ann, "/clock 2027-01-05T00:00");
    kit.expect(ann, "/heist Sneak", "got away with 125");
    assert_eq!((balance(&kit, ann), stored(&kit, Purse::House)), (1625, 12_375));
    kit.say(ann, "/clock 2027-01-06T00:00");
    set_balance(&mut kit, ann, 449);
    refuses(&mut kit, ann, "/heist hack", "fine of 450");
}

#[test]
fn bankruptcy_is_for_those_with_nothing_anywhere_and_recovery_is_the_balance() {
    let mut kit = Kit::new(rigged(1));
    let ann = kit.join("Ann");
    set_balance(&mut kit, ann, 1009);
    say(&mut kit, ann, "/slots 10");
    refuses(&mut kit, ann, "/bankrupt", "you have 1,009");
    say(&mut kit, ann, "/poker open");
    refuses(&mut kit, ann, "/bankrupt", "at a table");
    say(&mut kit, ann, "/poker leave");
    set_balance(&mut kit, ann, 9);
    kit.expect(ann, "/bankrupt", "you have 500");
    refuses(&mut kit, ann, "/again", "no wager");
    for _ in 0..5 {
        say(&mut kit, ann, "/slots 500");
    }
    kit.expect(ann, "/saucer profile", "Recovery 500/2000");
    set_balance(&mut kit, ann, 0);
    refuses(&mut kit, ann, "/bankrupt", "again in 24 h");
    set_balance(&mut kit, ann, 1800);
    kit.expect(ann, "/cookies daily", "You have recovered");
    kit.expect(ann, "/saucer profile", "Recoveries 1 of 1");
}

#[test]
fn mistakes_in_the_data_are_named() {
    for (edit, words) in [
        ((SETTINGS, "least = 10", "least = 0"), "saucer.toml:16: the least wager is 0"),
        ((SETTINGS, "decks = 6", "decks = 0"), "use 1 to 8"),
        ((REELS, "Milk,", "Crumb,"), "slots.csv:3: Crumb is defined twice"),
        (("seed-data/saucer/achievements.csv", "jackpots", "jakpots"), "did you mean \"jackpots\""),
        (("seed-data/mini-games/poker.toml", "max_players = 6", "max_players = 30"), "seats 2 to 6"),
        (
            ("seed-data/mini-games/poker.toml", "buy_in =", "arrival_gate = 17\nexit_gate = 17\nbuy_in ="),
            "no map of its own",
        ),
        (
            (
                "seed-data/mini-games/saucer.toml",
                "id = \"slots\"",
                "id = \"slots\"\nentry = { shared = true }",
            ),
            "played alone",
        ),
        (
            ("seed-data/mini-games/saucer.toml", "id = \"slots\"", "id = \"slots\"\nmost_wager = 0"),
            "no wager would be",
        ),
    ] {
        let error = source(&[edit]).load().err().unwrap().to_string();
        assert!(error.starts_with("1 mistake") && error.contains(words), "{error}");
    }
}

#[test]
fn cookies_that_came_from_elsewhere_count_for_a_recovery_even_if_the_next_wager_is_lost() {
    let mut kit = Kit::new(rigged(0));
    let ann = kit.join("Ann");
    set_balance(&mut kit, ann, 0);
    say(&mut kit, ann, "/bankrupt");
    let account = account(&kit, ann);
    kit.act(|world| cookies::give(world, account, Cookies(1500), text!("test"))).unwrap();
    kit.expect(ann, "/slots 1000", "You have recovered");
}

#[test]
fn what_overfills_a_purse_is_kept_and_paid_when_there_is_room() {
    const MOST: u64 = devias_world::saving::Currency::MOST;
    let mut kit = kit();
    let ann = kit.join("Ann");
    set_balance(&mut kit, ann, MOST - 50);
    let owner = account(&kit, ann);
    kit.act(|world| cookies::pay(world, owner, Cookies(800), text!("test"))).unwrap();
    assert!(notices(&kit.received(ann)).contains("keeps 750 Cookies for you"));
    kit.crash();
    let ann = kit.return_as(ann);
    for (spent, left) in [(500, MOST), (1000, MOST - 750), (1, MOST - 751)] {
        kit.act(|world| cookies::collect(world, owner, Cookies(spent), text!("test"))).unwrap();
        assert_eq!(balance(&kit, ann), left);
    }
}
