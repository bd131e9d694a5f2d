//! The protocol against bytes that other programs produced.

mod castle;
mod ciphers;
mod code_pages;
mod contests;
mod crywolf;
mod events;
mod gens;
mod guilds;
mod helper;
mod item_options;
mod kalima;
mod master;
mod messenger;
mod personal_stores;
mod replies;
mod requests;
mod side_quests;
mod siege_battle;
mod temple;
mod vault;

fn hex(text: &str) -> Vec<u8> {
    let digits: Vec<u8> = text.chars().filter_map(|c| c.to_digit(16)).map(|digit| digit as u8).collect();
    digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect()
}

fn name(text: &str) -> devias_protocol::Name {
    devias_protocol::Name::new(text).unwrap()
}

fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    }
}
