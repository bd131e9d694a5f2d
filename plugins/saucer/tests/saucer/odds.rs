//! The games' odds, against figures that were worked out elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use devias_saucer::blackjack::{Ending, Hand, Move, Rules, total};
use devias_saucer::poker::Strength;
use devias_saucer::roulette::{Bet, Payouts};
use devias_saucer::slots::Reels;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::seed::Seed;

use crate::*;

#[test]
fn all_8000_spins_return_7596() {
    let reels = Reels::load(&Seed::new(&source(&[]).files));
    assert_eq!(reels.stops(), 20);
    let paid: Vec<_> =
        (0..8000).map(|spin| reels.pays([spin / 400, spin / 20 % 20, spin % 20], Cookies(1)).0).collect();
    let above = |least| paid.iter().filter(|paid| **paid > least).count();
    assert_eq!((paid.iter().sum::<u64>(), above(0), above(1), above(399)), (7596, 2765, 872, 1));
}

#[test]
fn every_roulette_bet_returns_36_in_37() {
    const RED: [u8; 18] = [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36];
    let source = source(&[]);
    let seed = Seed::new(&source.files);
    let payouts = Payouts::read(&seed.document(SETTINGS).section("roulette"));
    let paid = |bet, number| payouts.pays(bet, number, Cookies(10)).0;
    assert_eq!(Bet::NAMES.map(|(bet, _)| paid(bet, 0)), [0, 0, 0, 0, 360]);
    for number in 1..=36 {
        let wins = [RED.contains(&number), !RED.contains(&number), number % 2 == 1, number % 2 == 0, false];
        assert_eq!(
            Bet::NAMES.map(|(bet, _)| paid(bet, number)),
            wins.map(|wins| if wins { 20 } else { 0 }),
            "{number}"
        );
    }
}

fn basic_strategy(hand: &Hand) -> Move {
    let dealer = total(&hand.dealer[..1]).0;
    let (total, is_soft) = total(&hand.player);
    match (is_soft, total, dealer) {
        (false, 9, 3..=6)
        | (false, 10, 2..=9)
        | (false, 11, 2..=10)
        | (true, 13..=14, 5..=6)
        | (true, 15..=16, 4..=6)
        | (true, 17..=18, 3..=6)
            if hand.allows(Move::Double) =>
        {
            Move::Double
        }
        (false, 12, 4..=6)
        | (false, 13..=16, 2..=6)
        | (false, 17.., _)
        | (true, 18, 2..=8)
        | (true, 19.., _) => Move::Stand,
        _ => Move::Hit,
    }
}

/// The exact edge is 0.975%, and 4.749% of hands are naturals. Both margins are four standard errors.
#[test]
fn a_million_hands_of_basic_strategy_lose_about_one_percent() {
    let source = source(&[]);
    let seed = Seed::new(&source.files);
    let rules = Rules::read(&seed.document(SETTINGS).section("blackjack"));
    let rng = &mut ChaCha8Rng::seed_from_u64(21);
    let wager = Cookies(100);
    let mut lost = 0.0;
    let mut naturals = 0;
    for _ in 0..1_000_000 {
        let mut hand = Hand::deal(rules, rng);
        naturals += i32::from(total(&hand.player).0 == 21);
        while hand.ending.is_none() {
            hand.play(basic_strategy(&hand), rng);
        }
        lost += hand.staked(wager).0 as f64 - hand.pays(wager).0 as f64;
        if matches!(hand.ending, Some(Ending::Higher | Ending::Lower | Ending::DealerBust)) {
            let before_last = total(&hand.dealer[..hand.dealer.len() - 1]).0;
            assert!(
                total(&hand.dealer).0 >= 17 && before_last < 17,
                "the dealer stands on every 17: {hand:?}"
            );
        } else if hand.ending == Some(Ending::Natural) {
            assert_eq!(hand.pays(Cookies(15)), Cookies(15 + 22));
        }
    }
    let edge = lost / 1e6;
    println!("edge {edge:.3}%, naturals {naturals}");
    assert!((edge - 0.975).abs() < 0.45 && (naturals - 47_490).abs() < 850, "{edge}% and {naturals}");
}

#[test]
fn the_five_card_hands_are_as_many_as_they_should_be() {
    fn deal(cards: &mut Vec<Card>, from: usize, found: &mut std::collections::HashMap<Strength, u32>) {
        if cards.len() == 5 {
            return *found.entry(Strength::of(cards).unwrap()).or_default() += 1;
        }
        for place in from..Card::IN_A_DECK {
            cards.push(Card::at(place));
            deal(cards, place + 1, found);
            cards.pop();
        }
    }
    let mut found = Default::default();
    deal(&mut Vec::new(), 0, &mut found);
    let found: Vec<_> =
        BTreeMap::from_iter(found).into_iter().map(|(strength, hands)| (strength.name(), hands)).collect();
    let classes = found
        .chunk_by(|a, b| a.0 == b.0)
        .map(|class| (class[0].0.key().unwrap(), class.iter().map(|rank| rank.1).sum(), class.len()));
    assert_eq!(
        classes.collect::<Vec<(_, u32, _)>>(),
        [
            ("poker.high_card", 1_302_540, 1277),
            ("poker.pair", 1_098_240, 2860),
            ("poker.two_pair", 123_552, 858),
            ("poker.three_of_a_kind", 54_912, 858),
            ("poker.straight", 10_200, 10),
            ("poker.flush", 5108, 1277),
            ("poker.full_house", 3744, 156),
            ("poker.four_of_a_kind", 624, 156),
            ("poker.straight_flush", 36, 9),
            ("poker.royal_flush", 4, 1),
        ]
    );
}

#[test]
fn the_wheel_reaches_every_pocket_and_pays_by_the_one_that_it_shows() {
    let mut kit = kit();
    let page = kit.browse("ann", devias_saucer::roulette::PANEL);
    let mut seen = BTreeSet::new();
    for _ in 0..400 {
        let before = stored(&kit, Purse::Account(page.account));
        kit.press(page, "roulette", "odd 10");
        let Part::Wheel { pockets, ball: Some(ball), .. } = &kit.panel(page).parts[1] else { panic!() };
        let number = pockets[*ball].number;
        assert_eq!(stored(&kit, Purse::Account(page.account)), before - 10 + 20 * u64::from(number % 2));
        seen.insert(number);
    }
    assert!(seen.into_iter().eq(0..=36));
}

#[test]
fn the_returns_of_the_admins_own_tables_are_worked_out() {
    let returns =
        |all: &[String]| Vec::from_iter(all.iter().filter(|it| it.contains(" of what is ")).cloned());
    let data = game().data;
    assert_eq!(
        returns(&data.remarks)[..2],
        [
            "The slots return 94.95% of what is wagered.",
            "Roulette bets on red return 97.30% of what is wagered."
        ]
    );
    assert_eq!(data.warnings, []);
    let data =
        source(&[(REELS, "400,5", "805,5"), (SETTINGS, "zero = 35", "zero = 37")]).load().unwrap().data;
    let remarks = returns(&data.remarks);
    assert!(remarks[0].contains("100.01%") && remarks[5].contains("102.70%"), "{remarks:?}");
    assert_eq!(
        data.warnings.iter().map(|warning| warning.file.as_str()).collect::<Vec<_>>(),
        [REELS, SETTINGS]
    );
}
