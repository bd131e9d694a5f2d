//! The Saucer, played through the test kit on the shipped data.

mod economy;
mod odds;
mod random_poker;
mod screens;
mod tables;
mod wagers;

use std::sync::{Arc, OnceLock};

use devias_saucer::Saucer;
use devias_saucer::cookies::{self, CURRENCY, Cookies};
use devias_world::panels::{Card, Part};
use devias_world::saving::Purse;
use devias_world::testkit::{Client, Kit, Page, notices, source_with};
use devias_world::{AccountId, Game, GameSource, text};

const SETTINGS: &str = "seed-data/saucer/saucer.toml";
const REELS: &str = "seed-data/saucer/slots.csv";

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    source_with(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../.."),
        vec![Arc::new(Saucer)],
        &["poker.toml", "saucer.toml"],
        edits,
    )
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[]).load().unwrap()).clone()
}

fn kit() -> Kit {
    Kit::new(game())
}

/// Reels of one symbol, so that every spin pays this multiple.
fn rigged(pays: u16) -> Game {
    let mut source = source(&[]);
    source.files.add_edited(
        REELS,
        format!("symbol,picture,stops,triple_pays,pair_pays,jackpot\nCrown,crown,1,{pays},0,"),
    );
    source.load().unwrap()
}

fn account(kit: &Kit, client: Client) -> AccountId {
    kit.player(client).character().account
}

/// What the store has, and so what a crash would leave.
fn stored(kit: &Kit, purse: Purse) -> u64 {
    kit.store.balances.get(&(purse, CURRENCY.0.into())).copied().unwrap_or(0)
}

fn balance(kit: &Kit, client: Client) -> u64 {
    stored(kit, Purse::Account(account(kit, client)))
}

fn set_balance(kit: &mut Kit, client: Client, amount: u64) {
    say(kit, client, "/cookies");
    let account = account(kit, client);
    let old = Cookies(balance(kit, client));
    kit.act(|world| {
        cookies::transfer(world, (Purse::Account(account), Purse::Mint), old, text!("test")).unwrap();
        cookies::give(world, account, Cookies(amount), text!("test")).unwrap();
    });
    say(kit, client, "/cookies");
}

fn say(kit: &mut Kit, client: Client, line: &str) -> String {
    notices(&kit.say(client, line))
}

/// Also checks that nothing was saved.
#[track_caller]
fn refuses(kit: &mut Kit, client: Client, line: &str, words: &str) {
    let before = (kit.store.states.clone(), kit.store.ledger.len());
    kit.expect(client, line, words);
    kit.wait_seconds(1);
    assert!(before == (kit.store.states.clone(), kit.store.ledger.len()), "{line} changed something");
}

fn commands(kit: &Kit, page: Page) -> Vec<String> {
    kit.panel(page).all_buttons().map(|button| button.command.clone()).collect()
}

fn cards_in(parts: &[Part]) -> Vec<Card> {
    let hands = parts.iter().flat_map(|part| if let Part::Hands(hands) = part { &hands[..] } else { &[] });
    hands.flat_map(|hand| &hand.cards).flatten().copied().collect()
}
