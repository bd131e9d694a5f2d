//! The command line.

mod account;
mod account_import;
mod audit;
mod backup;
mod client_tables;
mod data;
mod demo;
mod doctor;
mod drops;
mod first_admin;
mod history;
mod import;
mod load;
mod logging;
mod maps;
mod moderation;
mod patches;
mod print;
mod rates;
mod replay;
mod schedule;
mod script;
mod serve;
mod signals;
mod simulate;
mod token;
mod undo;
mod vip;
mod webhooks;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use devias_world::Plugin;

use crate::home::Home;
use crate::settings::GivenSettings;

/// Prints a line to standard output. A reader that has gone away is no reason to stop, or to panic.
macro_rules! say {
    ($($line:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stdout(), $($line)*);
    }};
}
use say;

/// A MU Online Season 6 server whose events are plugins. Without a command, it serves.
#[derive(Parser)]
#[command(name = "devias", version)]
struct Cli {
    /// The folder with devias.toml, the database, terrain and edited data
    #[arg(long, global = true, env = "DEVIAS_HOME", default_value = "devias-home", value_name = "DIR")]
    home: PathBuf,
    /// The path of an SQLite file, or `postgres://USER:PASSWORD@HOST/NAME` [default: devias.db in the home]
    #[arg(long, global = true, env = "DEVIAS_DATABASE", hide_env_values = true, value_name = "URL")]
    database: Option<String>,
    #[command(flatten)]
    logging: logging::Flags,
    #[command(flatten)]
    serve: GivenSettings,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the connect server and the game server
    Serve(Box<GivenSettings>),
    /// Watch bots play Gaion's whole week on a throw-away server
    Demo(demo::Flags),
    /// Run a recorded server's steps again, and check that they come out the same
    Replay(replay::Flags),
    /// Create and manage accounts
    #[command(subcommand)]
    Account(account::Command),
    /// Move in from another server
    #[command(subcommand)]
    Import(import::Command),
    /// Ban addresses, and see who has logged in from them
    #[command(subcommand)]
    Address(moderation::AddressCommand),
    /// Make, list and revoke the tokens of the API
    #[command(subcommand)]
    Token(token::Command),
    /// Check that each item has one place and that all balances add up
    Audit(audit::Flags),
    #[command(flatten)]
    History(history::Command),
    /// Take, return or restore items and Zen, and repair characters; servers may be running
    Undo(undo::Flags),
    /// Copy the database, settings, patches and scripts into a new file; servers may be running
    Backup { file: PathBuf },
    /// Replace the database with a backup of either kind of database
    Restore { file: PathBuf },
    /// Write a backup's settings, patches and scripts into a folder
    Unpack { file: PathBuf, dir: PathBuf },
    /// Try the webhooks
    #[command(subcommand)]
    Webhook(webhooks::Command),
    /// Crash a throw-away server again and again while bots play, and check that nothing is lost or doubled
    Simulate(simulate::Flags),
    /// Write a home with the settings, and with examples of patches to the data
    Init {
        /// [default: the home]
        dir: Option<PathBuf>,
    },
    /// Check a home's settings and data without serving
    Check {
        /// Also compare the data with the tables in this client's Data folder
        #[arg(long, value_name = "DATA_DIR")]
        client: Option<PathBuf>,
    },
    /// Show the data that is in force, and tidy your patches
    #[command(subcommand)]
    Data(patches::Command),
    /// Write and test events in Lua
    #[command(subcommand)]
    Script(script::Command),
    /// Print what a monster drops, or what drops an item, with the odds and the rates in force
    Drops(drops::Flags),
    /// List the coming starts of events
    Schedule(schedule::Flags),
    /// Take a client's first steps, and name the one that breaks
    Doctor(doctor::Flags),
    /// Measure how many players this machine holds, on a throw-away server
    Load(load::Flags),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the games' printable cards, signs, posters and guides as HTML files
    Print(print::Flags),
    /// Manage terrain
    #[command(subcommand)]
    Maps(maps::Command),
}

/// The whole program, with these plugins.
pub fn run(plugins: Vec<Arc<dyn Plugin>>) -> ExitCode {
    run_with_arguments(plugins, std::env::args_os())
}

/// The same with another command line, whose first word is the program's name.
pub fn run_with_arguments(
    plugins: Vec<Arc<dyn Plugin>>,
    arguments: impl IntoIterator<Item: Into<OsString> + Clone>,
) -> ExitCode {
    let cli = Cli::try_parse_from(arguments).unwrap_or_else(|error| without_urls(error).exit());
    let logging = cli.logging;
    logging.start(matches!(cli.command, None | Some(Command::Serve(_))));
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(execute(cli, plugins));
        runtime.shutdown_background();
        outcome
    });
    outcome.map_or_else(
        |error: anyhow::Error| {
            logging.report(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// An error repeats the word that is out of place, and a database's URL may hold a password.
fn without_urls(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidSubcommand, ContextKind::InvalidArg, ContextKind::InvalidValue] {
        if matches!(error.get(kind), Some(ContextValue::String(word)) if word.contains("://") && word.contains(['@', '=']))
        {
            error.insert(kind, ContextValue::String("(a URL)".into()));
        }
    }
    error
}

async fn execute(cli: Cli, plugins: Vec<Arc<dyn Plugin>>) -> Result<()> {
    let open = |root| Home::open(root, cli.database.as_deref(), plugins.clone());
    match cli.command {
        None => serve::run(&open(cli.home)?, cli.serve).await,
        Some(Command::Serve(flags)) => serve::run(&open(cli.home)?, flags.or(cli.serve)).await,
        Some(Command::Demo(flags)) => demo::run(plugins, flags).await,
        Some(Command::Replay(flags)) => replay::run(&open(cli.home)?, flags),
        Some(Command::Account(command)) => account::run(&open(cli.home)?, command).await,
        Some(Command::Import(command)) => import::run(&open(cli.home)?, command).await,
        Some(Command::Address(command)) => moderation::run_address_command(&open(cli.home)?, command).await,
        Some(Command::Audit(flags)) => audit::run(&open(cli.home)?, flags).await,
        Some(Command::History(command)) => history::run(&open(cli.home)?, command).await,
        Some(Command::Undo(flags)) => undo::run(&open(cli.home)?, flags).await,
        Some(Command::Backup { file }) => backup::back_up(&open(cli.home)?, &file).await,
        Some(Command::Restore { file }) => backup::restore(&open(cli.home)?, &file).await,
        Some(Command::Unpack { file, dir }) => backup::unpack(&file, &dir).await,
        Some(Command::Webhook(command)) => webhooks::run(&open(cli.home)?, command),
        Some(Command::Token(command)) => token::run(&open(cli.home)?, command).await,
        Some(Command::Simulate(flags)) => simulate::run(plugins, flags).await,
        Some(Command::Init { dir }) => {
            let home = open(dir.unwrap_or(cli.home))?;
            data::init(&home).inspect(|()| home.make_settings_private())
        }
        Some(Command::Check { client }) => data::check(&open(cli.home)?, client.as_deref()),
        Some(Command::Data(command)) => patches::run(&open(cli.home)?, command),
        Some(Command::Script(command)) => script::run(&open(cli.home)?, command),
        Some(Command::Drops(flags)) => drops::run(&open(cli.home)?, flags),
        Some(Command::Schedule(flags)) => schedule::run(&open(cli.home)?, flags),
        Some(Command::Doctor(flags)) => doctor::run(&open(cli.home)?, flags).await,
        Some(Command::Load(flags)) => load::run(&open(cli.home)?, flags).await,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "devias", &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(())
        }
        Some(Command::Print(flags)) => print::run(&open(cli.home)?, flags),
        Some(Command::Maps(command)) => maps::run(&open(cli.home)?, command),
    }
}
