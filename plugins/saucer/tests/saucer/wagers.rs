//! Slots, blackjack and Run It Back.

use crate::*;

#[test]
fn a_bad_amount_gets_its_reason_and_changes_nothing() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    say(&mut kit, ann, "/cookies");
    for game in ["/slots", "/blackjack", "/roulette red"] {
        for (amount, words) in [
            ("0", "10 to 10,000"),
            ("-5", "out of range"),
            ("9", "10 to 10,000"),
            ("10001", "10 to 10,000"),
            ("2001", "you have 2,000"),
            ("99999999999999999999999", "out of range"),
            ("1e400", "not a number"),
            ("10.5", "not a whole number"),
            ("lots", "not a number"),
            ("10 10", "/"),
        ] {
            refuses(&mut kit, ann, &format!("{game} {amount}"), words);
        }
    }
    refuses(&mut kit, ann, "/roulette green 10", "not one of the choices");
    refuses(&mut kit, ann, "/roulette red", "[AMOUNT]");
    refuses(&mut kit, ann, "/blackjack stand", "no hand");
}

#[test]
fn only_running_it_back_extends_the_chain_whatever_the_result() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    say(&mut kit, ann, "/roulette red 10");
    let results: Vec<_> = (1..=10).map(|_| say(&mut kit, ann, "/again")).collect();
    assert!(
        results.iter().any(|said| said.contains("You lose"))
            && results.iter().any(|said| said.contains("comes back"))
    );
    assert!(
        results
            .iter()
            .zip(1..)
            .all(|(said, chain)| said.contains(&format!("Chain {chain}")) && said.contains("bet on Red"))
    );
    assert!(results[9].contains("Achievement: Just One More") && !results[8].contains("Just One More"));
    refuses(&mut kit, ann, "/slots 5", "A wager is");
    kit.expect(ann, "/again", "Chain 11");
    say(&mut kit, ann, "/roulette red 10");
    kit.expect(ann, "/saucer profile", "Chain 0  |  Best chain 11");
}

#[test]
fn a_wager_keeps_the_facts_of_its_moment() {
    let mut kit = Kit::new(rigged(3));
    let ann = kit.join("Ann");
    set_balance(&mut kit, ann, 50_000);
    kit.expect(ann, "/slots all", "All-In! Your 50,000 comes back as 150,000!");
    kit.expect(ann, "/slots", "All-In! Your 50,000");
    kit.expect(ann, "/again", "\nYour 50,000 comes back as 150,000!");
    assert_eq!(balance(&kit, ann), 250_000);
    kit.expect(ann, "/saucer profile", "All-Ins won 1 of 1");
    kit.expect(ann, "/saucer profile", "Slots / 2 / 2 / +200,000 / 100,000");
}

#[test]
fn the_first_triple_is_one_players_badge_and_a_jackpot_is_news_for_all() {
    let mut source = source(&[]);
    source
        .files
        .add_edited(REELS, "symbol,picture,stops,triple_pays,pair_pays,jackpot\nCrown,crown,1,2,0,yes");
    let mut kit = Kit::new(source.load().unwrap());
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    say(&mut kit, ann, "/slots 10");
    assert_eq!(
        notices(&kit.received(bob)),
        "JACKPOT! Ann wins 20 Cookies.\nAnn is the first to spin three of Crown!"
    );
    kit.crash();
    let ann = kit.return_as(ann);
    let bob = kit.return_as(bob);
    assert!(!say(&mut kit, bob, "/slots 10").contains("the first"));
    assert_eq!(
        [ann, bob].map(|client| say(&mut kit, client, "/saucer profile").ends_with("1 of 1  |  Crown")),
        [true, false]
    );
}

fn deal_open_hand(kit: &mut Kit, client: Client, amount: &str) -> String {
    loop {
        set_balance(kit, client, 1000);
        let said = say(kit, client, &format!("/blackjack {amount}"));
        if said.contains("/blackjack stand") {
            return said;
        }
    }
}

#[test]
fn a_hand_survives_a_crash_and_is_paid_once() {
    let mut kit = kit();
    let mut ann = kit.join("Ann");
    let mut endings = std::collections::BTreeSet::new();
    for _ in 0..25 {
        let dealt = deal_open_hand(&mut kit, ann, "100");
        assert!(dealt.contains(" ?? "), "{dealt}");
        refuses(&mut kit, ann, "/again", "Finish your hand");
        kit.pause_store(true);
        assert_eq!(say(&mut kit, ann, "/blackjack double"), "", "nothing is told before it is saved");
        kit.crash();
        ann = kit.return_as(ann);
        assert_eq!(balance(&kit, ann), 900);
        assert!(dealt.ends_with(&say(&mut kit, ann, "/blackjack")));
        let said = say(&mut kit, ann, "/blackjack double");
        refuses(&mut kit, ann, "/blackjack stand", "no hand");
        let told = [("You lose 200", 800), ("You get your 200 back", 1000), ("comes back as 400", 1200)];
        assert_eq!(
            told.iter().find(|(words, _)| said.contains(words)).map(|(_, left)| *left),
            Some(balance(&kit, ann)),
            "{said}"
        );
        endings.insert(balance(&kit, ann));
    }
    assert!(endings.len() >= 2);
}

#[test]
fn doubling_needs_two_cards_and_the_cookies() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    deal_open_hand(&mut kit, ann, "all");
    refuses(&mut kit, ann, "/blackjack double", "you have 0");
    refuses(&mut kit, ann, "/bankrupt", "in a hand");
    while !say(&mut kit, ann, "/blackjack hit").contains("/blackjack stand") {
        deal_open_hand(&mut kit, ann, "10");
    }
    refuses(&mut kit, ann, "/blackjack double", "first two cards");
}
