//! `devias demo`: a throw-away server, and bots that play Gaion's week on it.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::{ClassId, Dialect, GateId, Name, Zen};
use devias_world::characters::experience_for_level;
use devias_world::host::{CharacterRecord, Serials};
use devias_world::{AccountId, GameData, Plugin, Role};
use jiff::tz::TimeZone;

use super::say;
use super::signals::Signals;
use crate::bots::{Bot, Week};
use crate::home::Home;
use crate::journal::Recording;

use crate::server::Server;
use crate::settings::{Listen, ServeSettings};
use crate::store::NewAccount;
use crate::{passwords, web};

/// How the week is played.
struct Pace {
    /// How many times faster than real time the server runs.
    speed: f64,
    /// The bots' strength, which decides how long a monster lasts.
    strength: u16,
    /// Changes to the data, beside the raised rates.
    edits: &'static [(&'static str, &'static str, &'static str)],
}

/// At this speed a fight's ten minutes would be five seconds, which a busy machine can take from the bots.
const QUICKLY: Pace = Pace {
    speed: 120.0,
    strength: 30_000,
    edits: &[("seed-data/mini-games/gaion.toml", "fight = \"10m\"", "fight = \"60m\"")],
};
/// Fights last long enough to see, and nobody watches a party wait for a minute.
const FOR_WATCHING: Pace = Pace {
    speed: 5.0,
    strength: 4_000,
    edits: &[("seed-data/mini-games/gaion.toml", "standby = \"60s\"", "standby = \"10s\"")],
};
/// How long the page stays up after the week, so that its end can be read.
const LAST_LOOK: Duration = Duration::from_secs(20);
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
    /// Play at a pace that a person can follow, and show it on a page of this machine
    #[arg(long)]
    watch: bool,
    /// Write a journal to this new file, for `devias replay`
    #[arg(long, value_name = "PATH")]
    record: Option<PathBuf>,
}

pub async fn run(plugins: Vec<Arc<dyn Plugin>>, flags: Flags) -> Result<()> {
    let started = Instant::now();
    let mut signals = Signals::listen()?;
    let pace = if flags.watch { FOR_WATCHING } else { QUICKLY };
    let speed = pace.speed;
    let folder = tempfile::tempdir()?;
    let home = Home::open(folder.path().to_owned(), None, plugins)?;
    let mut source = home.built_in_source();
    for (file, from, to) in RAISED_RATES.iter().chain(pace.edits) {
        ensure!(source.files.replace(file, from, to), "{file} no longer says {from}");
    }
    // The party hunts in Devias at 20:00, when all three invasions would come upon it.
    source.switched_off.push(devias_invasions::NAME.into());
    let game = source.load()?;
    let data = game.data.clone();
    let password = passwords::generate();
    let leader = create_cast(&home, &data, &password, pace.strength).await?;
    let settings = ServeSettings {
        bind: Ipv4Addr::LOCALHOST.into(),
        connect_ports: vec![0],
        game_port: 0,
        chat_port: 0,
        timezone: TimeZone::UTC,
        clock: Some(MONDAY),
        speed,
        web: if flags.watch { Listen::On((Ipv4Addr::LOCALHOST, 0).into()) } else { Listen::Off },
        admin: Listen::Off,
        record: flags.record,
        ..home.settings()
    };
    let recording = Recording::as_set(&settings, &home)?;
    let journal = recording.as_ref().map(Recording::journal).unwrap_or_default();
    // No home has the raised rates. As a change to the built-in data, they go into the journal itself.
    journal.add_data(&home.built_in_source())?;
    let store = home.open_store().await?;
    let site_store = store.another();
    let mut server = Server::start(&home, store, &settings, source, game, journal).await?;
    let address = server.connect_addresses[0];
    say!(
        "A throw-away server is up on {address}, at {speed} times the speed and with raised rates of scraps and Zen."
    );
    if let Some(page) = web::start_showcase(&mut server, &settings, site_store, leader, devias_gaion::PANEL)?
    {
        say!("Watch the week at {page}");
    }

    let mut outcome = Ok(());
    let play = async {
        let enter = async |name, dialect| Bot::enter(address, dialect, name, &password, speed).await;
        let mut party = Vec::new();
        for (name, _, dialect) in PARTY {
            party.push(enter(name, dialect).await?);
        }
        let timekeeper = enter(TIMEKEEPER, Dialect::Classic).await?;
        Week { party, timekeeper, data: &data, narrate: &|line| say!("{line}") }.play(MONDAY).await?;
        say!("The whole week took {:.0} seconds.", started.elapsed().as_secs_f64());
        if flags.watch {
            say!("The page stays up for {} more seconds.", LAST_LOOK.as_secs());
            tokio::time::sleep(LAST_LOOK).await;
        }
        anyhow::Ok(())
    };
    // Ctrl-C stops the server in order, so that its folder is removed.
    let until_done = async {
        tokio::select! {
            played = play => outcome = played,
            () = signals.stop() => outcome = if flags.watch { Ok(()) } else { Err(anyhow!("it was interrupted")) },
        }
    };
    server.run_until(until_done).await?;
    outcome.context("the demo failed")
}

/// Creates strong characters with their class's starting items, and enough Zen for the warp list. Returns the account of
/// the party's leader.
async fn create_cast(home: &Home, data: &GameData, password: &str, strength: u16) -> Result<AccountId> {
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
        character.attributes = [strength, 3_000, 10_000, 100, 0];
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
    let leader = accounts[0].name;
    store.create_accounts(accounts).await?;
    let leader = store.account(leader).await?.context("the leader's account is missing")?;
    store.close().await?;
    Ok(leader.id)
}
