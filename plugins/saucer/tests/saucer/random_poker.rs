//! Thousands of hands of nonsense, from clients and browsers at one table.

use std::collections::BTreeSet;

use devias_saucer::poker::{Hand, PANEL, Poker, Strength};
use devias_world::host::PageUpdate;
use devias_world::panels::Suit;
use devias_world::protocol::{ChatLine, ClientMessage};
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rand::seq::IndexedRandom;
use devias_world::rand::{RngExt, SeedableRng};

use crate::*;

const NAMES: [&str; 6] = ["Ann", "Bob", "Cid", "dan", "eve", "fay"];
const START: u64 = 1_000_000;

#[derive(Clone, Copy)]
enum Screen {
    Client(Client),
    Page(Page),
}

struct Room {
    kit: Kit,
    rng: ChaCha8Rng,
    screens: Vec<(AccountId, Screen)>,
    old_presses: Vec<(Page, String)>,
    hands: u32,
    showdowns: u32,
    was_playing: bool,
}

fn printed(card: Card) -> String {
    let suit = match card.suit() {
        Suit::Clubs => '♣',
        Suit::Diamonds => '♦',
        Suit::Hearts => '♥',
        Suit::Spades => '♠',
    };
    format!("{}{suit}", card.index())
}

impl Room {
    fn new(game: Game, seed: u8) -> Room {
        let mut kit = Kit::at(game, "2027-01-04T20:00", "UTC", seed);
        let mut screens = Vec::new();
        for name in &NAMES[..3] {
            let client = kit.join(name);
            say(&mut kit, client, "/poker");
            screens.push((account(&kit, client), Screen::Client(client)));
        }
        screens.extend(
            NAMES[3..]
                .iter()
                .map(|name| kit.browse(name, PANEL))
                .map(|page| (page.account, Screen::Page(page))),
        );
        Room {
            kit,
            rng: ChaCha8Rng::seed_from_u64(seed.into()),
            screens,
            old_presses: Vec::new(),
            hands: 0,
            showdowns: 0,
            was_playing: false,
        }
    }

    fn table(&self) -> Option<&Poker> {
        self.kit.world().matches::<Poker>().next().map(|table| &table.game)
    }

    fn reconnect(&mut self, who: usize) {
        self.screens[who].1 = match self.screens[who].1 {
            Screen::Client(client) => {
                let client = self.kit.return_as(client);
                self.kit.send(client, ClientMessage::Chat(ChatLine::new("/poker")));
                Screen::Client(client)
            }
            Screen::Page(page) => {
                self.kit.close_page(page);
                Screen::Page(self.kit.browse(NAMES[who], PANEL))
            }
        };
    }

    fn send(&mut self, who: usize, command: &str, entered: &str) {
        match self.screens[who].1 {
            Screen::Client(client) => {
                let line = ChatLine::new(format!("/poker {command} {entered}"));
                self.kit.send(client, ClientMessage::Chat(line));
            }
            Screen::Page(page) => {
                let line = self.kit.press_line(page, &format!("poker {command}"), entered);
                self.old_presses.push((page, line.clone()));
                self.kit.send_press(page, line);
            }
        }
    }

    /// Mostly the one whose turn it is, and mostly something that might be allowed.
    fn make_a_move(&mut self) {
        let next = self.table().and_then(Poker::to_act).map(|next| next.account);
        let anyone = self.rng.random_range(0..6);
        let is_in_turn = self.rng.random_bool(0.9);
        let who = self
            .screens
            .iter()
            .position(|(account, _)| Some(*account) == next && is_in_turn)
            .unwrap_or(anyone);
        let choices: &[&str] = match (self.table(), next) {
            (None, _) => &["open"],
            (_, Some(_)) if is_in_turn => {
                &["fold", "fold", "fold", "call", "call", "check", "allin", "bet", "raise"]
            }
            _ => &[
                "deal", "deal", "deal", "deal", "deal", "join 1", "join 1", "back", "leave", "cancel",
                "keep", "confirm", "call",
            ],
        };
        let command = *choices.choose(&mut self.rng).unwrap();
        let amount = [0, 7, 21, 45, 133, 400, 999, u64::MAX].choose(&mut self.rng).unwrap().to_string();
        self.send(who, command, if ["bet", "raise"].contains(&command) { &amount } else { "" });
    }

    fn step(&mut self) {
        match self.rng.random_range(0..1000) {
            0..3 => {
                self.kit.pause_store(true);
                self.make_a_move();
                self.kit.crash();
                for who in 0..6 {
                    self.reconnect(who);
                }
            }
            3..10 => self.kit.wait_seconds(self.rng.random_range(60..100)),
            10..30 => {
                let who = self.rng.random_range(0..6);
                self.reconnect(who)
            }
            30..80 => {
                let Some((page, line)) =
                    self.old_presses.iter().rev().nth(self.rng.random_range(0..4)).cloned()
                else {
                    return;
                };
                self.kit.send_press(page, line);
            }
            _ => self.make_a_move(),
        }
    }

    fn check_money(&self) {
        let store = &self.kit.store;
        let world = self.kit.world();
        assert_eq!(store.balances.values().sum::<u64>(), 6 * START + 25_000);
        assert_eq!(stored(&self.kit, Purse::House), 25_000, "there is no rake");
        for table in world.matches::<Poker>() {
            let pot = table.game.to_act().and(table.game.hand.as_ref()).map_or(0, Hand::pot);
            let stacks: u64 = table.game.seats.iter().map(|seat| table.game.stack(seat)).sum();
            assert_eq!(stacks + pot, stored(&self.kit, Purse::Session(table.id())));
        }
    }

    fn check_cards(&mut self) {
        let hand = self.table().and_then(|table| table.hand.clone());
        let contenders = hand.iter().flat_map(|hand| &hand.contenders);
        let is_over = hand.as_ref().is_some_and(|hand| hand.to_act().is_none());
        let is_showdown = is_over && contenders.clone().filter(|contender| !contender.has_folded).count() > 1;
        for (account, screen) in self.screens.clone() {
            let hidden = contenders
                .clone()
                .filter(|other| other.account != account && (other.has_folded || !is_showdown));
            let sent = match screen {
                Screen::Client(client) => format!("{:?}", self.kit.received(client)),
                Screen::Page(page) => (self.kit.page_updates(page).iter())
                    .map(|update| match update {
                        PageUpdate::Drawn { panel, .. } => {
                            cards_in(&[&panel.parts[..], &panel.details].concat())
                                .into_iter()
                                .map(printed)
                                .collect()
                        }
                        news => format!("{news:?}"),
                    })
                    .collect(),
            };
            let leaked = hidden
                .flat_map(|other| &other.hole)
                .map(|card| printed(*card))
                .find(|card| sent.contains(card));
            assert_eq!(leaked, None, "{account:?} was sent {sent}");
        }
        if let Some(hand) = hand.as_ref().filter(|_| is_over && self.was_playing) {
            self.hands += 1;
            self.showdowns += u32::from(is_showdown);
            check_award(hand);
        }
        self.was_playing = hand.is_some() && !is_over;
    }
}

fn check_award(hand: &Hand) {
    let all: Vec<_> =
        hand.contenders.iter().flat_map(|contender| &contender.hole).chain(&hand.board).collect();
    assert_eq!(BTreeSet::from_iter(&all).len(), all.len(), "{hand:?}");
    assert!(hand.contenders.iter().all(|contender| contender.committed <= hand.cap), "{hand:?}");
    let staying: Vec<_> = hand.contenders.iter().filter(|contender| !contender.has_folded).collect();
    let strengths: Vec<_> =
        staying.iter().map(|contender| Strength::of(&[&contender.hole[..], &hand.board].concat())).collect();
    let is_best = |place: &usize| strengths[*place] == *strengths.iter().max().unwrap();
    let won: Vec<_> = (0..staying.len()).filter(is_best).map(|place| staying[place].won).collect();
    let share = hand.pot() / won.len() as u64;
    assert!(won.iter().sum::<u64>() == hand.pot() && won[1..].iter().all(|won| *won == share), "{hand:?}");
    assert!(
        staying.len() == 1
            || (hand.board.len() == 5 && staying.iter().all(|other| other.committed == staying[0].committed))
    );
}

#[test]
fn random_play_conserves_chips_and_shows_nobody_anothers_cards() {
    let game = source(&[(SETTINGS, "starting_balance = 2000", &format!("starting_balance = {START}"))])
        .load()
        .unwrap();
    for seed in [1, 2] {
        let mut room = Room::new(game.clone(), seed);
        while room.hands < 1000 {
            room.step();
            room.check_money();
            room.check_cards();
        }
        println!("seed {seed}: {} showdowns", room.showdowns);
        assert!(room.showdowns > 100);
        room.kit.wait_seconds(3000);
        assert!(
            room.table().is_none()
                && room.kit.store.balances.keys().all(|(purse, _)| !matches!(purse, Purse::Session(_)))
        );
        room.check_money();
    }
}
