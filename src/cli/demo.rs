//! `devias demo`: a throw-away server, and bots that play Gaion's week on it.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use devias_protocol::{ClassId, Dialect, GateId, Name, Zen};
use devias_world::characters::experience_for_level;
use devias_world::host::{CharacterRecord, Serials};
use devias_world::{AccountId, GameData, Plugin, Role};
use jiff::tz::TimeZone;

use super::say;
use crate::bots::{Bot, Week};
use crate::home::Home;
use crate::journal::Recording;
use crate::passwords;
use crate::server::Server;
use crate::settings::{Listen, ServeSettings};
use crate::store::NewAccount;

const SPEED: f64 = 120.0;
const MONDAY: jiff::civil::DateTime = jiff::civil::datetime(2027, 1, 4, 20, 0, 0, 0);
const DEVIAS_TOWN: GateId = GateId(22);
/// Ordinary players, who have no commands with which to make items.
const PARTY: [(&str, ClassId, Dialect); 3] = [
    ("Aldric", ClassId(4), Dialect::Classic),
    ("Brenna", ClassId(12), Dialect::Extended),
    ("Corwin", ClassId(24), Dialect::Extended),
];
/// A game master who stays in town, and only moves the calendar.
const TIMEKEEPER: &str = "Timekeeper";
const RAISED_RATES: [(&str, &str, &str); 2] = [
    ("seed-data/gaion/gaion.toml", "drop_chance = \"1%\"", "drop_chance = \"80%\""),
    ("seed-data/rules.toml", "zen = 1", "zen = 30"),
];

#[derive(clap::Args)]
pub struct Flags {
    /// Write a journal to this new file, for `devias replay`
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
}

pub async fn run(plugins: Vec<Arc<dyn Plugin>>, flags: Flags) -> Result<()> {
    let started = Instant::now();
    let folder = tempfile::tempdir()?;
    let home = Home::open(folder.path().to_owned(), None, plugins)?;
    let mut source = home.built_in_source();
    for (file, from, to) in RAISED_RATES {
        ensure!(source.files.replace(file, from, to), "{file} no longer says {from}");
    }
    let game = source.load()?;
    let data = game.data.clone();
    let password = passwords::generate();
    create_cast(&home, &data, &password).await?;
    let settings = ServeSettings {
        bind: Ipv4Addr::LOCALHOST.into(),
        connect_ports: vec![0],
        game_port: 0,
        timezone: TimeZone::UTC,
        clock: Some(MONDAY),
        speed: SPEED,
        web: Listen::Off,
        admin: Listen::Off,
        record: flags.record,
        ..home.settings()
    };
    let recording = Recording::as_set(&settings, &home)?;
    let journal = recording.as_ref().map(Recording::journal).unwrap_or_default();
    // No home has the raised rates. As a change to the built-in data, they go into the journal itself.
    journal.add_data(&home.built_in_source())?;
    let server = Server::start(&home, home.open_store().await?, &settings, source, game, journal).await?;
    let address = server.connect_addresses[0];
    say!(
        "A throw-away server is up on {address}, at {SPEED} times the speed and with raised rates of scraps and Zen."
    );

    let mut outcome = Ok(());
    let play = async {
        let enter = async |name, dialect| Bot::enter(address, dialect, name, &password, SPEED).await;
        let mut party = Vec::new();
        for (name, _, dialect) in PARTY {
            party.push(enter(name, dialect).await?);
        }
        let timekeeper = enter(TIMEKEEPER, Dialect::Classic).await?;
        Week { party, timekeeper, data: &data, narrate: &|line| say!("{line}") }.play(MONDAY).await
    };
    server.run_until(async { outcome = play.await }).await?;
    outcome.context("the demo failed")?;
    say!("The whole week took {:.0} seconds.", started.elapsed().as_secs_f64());
    Ok(())
}

/// Strong characters with their class's starting items, and enough Zen for the warp list.
async fn create_cast(home: &Home, data: &GameData, password: &str) -> Result<()> {
    const LEVEL: u16 = 100;
    let mut store = home.open_store().await?;
    let mut serials = Serials::new(store.claim_run().await?);
    let password_hash = passwords::hash(&passwords::parse(password)?)?;
    let players = PARTY.into_iter().map(|(name, class, _)| (name, class, Role::Player));
    let mut accounts = Vec::new();
    for (name, class, role) in players.chain([(TIMEKEEPER, ClassId(0), Role::GameMaster)]) {
        let (name, class) =
            Name::new(name).zip(data.classes.get(class)).context("a bot's class is missing")?;
        let mut record = CharacterRecord::new(data, &mut serials, AccountId(0), 0, name, class);
        let character = &mut record.character;
        let town = data.maps.arrival(DEVIAS_TOWN);
        character.level = LEVEL;
        character.experience = experience_for_level(LEVEL);
        character.attributes = [30_000, 3_000, 10_000, 100, 0];
        character.zen = Zen(20_000);
        character.map = town.map;
        character.tile = town.area.centre();
        accounts.push(NewAccount {
            name,
            password_hash: password_hash.clone(),
            role,
            character: Some(record),
        });
    }
    store.create_accounts(accounts).await?;
    Ok(store.close().await?)
}
