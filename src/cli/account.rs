//! `devias account`.

use std::io::IsTerminal;

use anyhow::{Context, Result, ensure};
use devias_world::Role;
use devias_world::host::AdminAction;
use devias_world::host::SanctionKind::{Ban, Mute};

use super::moderation::{self, TermFlags};
use super::{account_import, say, vip};
use crate::home::Home;
use crate::passwords;
use crate::store::{Account, NewAccount, ROLE_NAMES, Store, parse_account_name};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create an account
    Create {
        name: String,
        /// Asked for if left out
        #[arg(long, allow_hyphen_values = true)]
        password: Option<String>,
        /// May use the game masters' commands
        #[arg(long)]
        gm: bool,
        /// A game master who also administers the server
        #[arg(long)]
        admin: bool,
    },
    /// List the accounts and their characters
    List,
    /// Set an account's password, and log it out everywhere
    Password {
        name: String,
        /// Asked for if left out
        #[arg(long, allow_hyphen_values = true)]
        password: Option<String>,
    },
    /// Log an account out everywhere, and refuse its logins
    Ban {
        name: String,
        #[command(flatten)]
        term: TermFlags,
    },
    /// Lift a ban
    Unban { name: String },
    /// Keep an account from chatting
    Mute {
        name: String,
        #[command(flatten)]
        term: TermFlags,
    },
    /// Lift a mute
    Unmute { name: String },
    /// Promote or demote an account
    Role {
        name: String,
        #[arg(value_parser = ROLE_NAMES.map(|(_, name)| name))]
        role: String,
    },
    /// Show an account's ban and mute, its addresses, and who shares them
    Show { name: String },
    /// Show an account's VIP time, add to it, or take it
    Vip(vip::Flags),
    /// Create accounts from a CSV file, each with a character of its name, and print their passwords
    Import(account_import::Flags),
}

pub async fn run(home: &Home, command: Command) -> Result<()> {
    let mut store = match command {
        Command::Create { .. } | Command::Import(_) | Command::List => home.open_store().await?,
        _ => home.open_store_of_existing_home().await?,
    };
    match command {
        Command::Create { name, password, gm, admin } => {
            let role = [(admin, Role::Admin), (gm, Role::GameMaster)].into_iter().find(|(wanted, _)| *wanted);
            let role = role.map_or(Role::Player, |(_, role)| role);
            let name = parse_account_name(&name)?;
            let account = NewAccount { name, password_hash: hash(password)?, role, character: None };
            let made = format!("the {} account {name}", ROLE_NAMES[role as usize].1);
            store.create_accounts_as(vec![account], &log_line(format!("created {made}"))).await?;
            say!("Created {made}.");
        }
        Command::List => {
            for (account, characters) in store.accounts().await? {
                let role = ROLE_NAMES[account.role as usize].1;
                let banned = match (&account.ban, &account.mute) {
                    (Some(_), _) => "banned",
                    (None, Some(_)) => "muted",
                    (None, None) => "",
                };
                say!("{}", format!("{:<10}  {role:<6}  {banned:<6}  {characters}", account.name).trim_end());
            }
        }
        Command::Password { name, password } => {
            let account = find(&mut store, &name).await?;
            let line = log_line(format!("set the password of {}", account.name));
            store.set_password(account.id, &hash(password)?, &line).await?;
            say!("Set the password of {}.", account.name);
        }
        Command::Ban { name, term } => moderation::sanction(&mut store, &name, Ban, Some(term)).await?,
        Command::Unban { name } => moderation::sanction(&mut store, &name, Ban, None).await?,
        Command::Mute { name, term } => moderation::sanction(&mut store, &name, Mute, Some(term)).await?,
        Command::Unmute { name } => moderation::sanction(&mut store, &name, Mute, None).await?,
        Command::Role { name, role } => moderation::set_role(&mut store, &name, &role).await?,
        Command::Show { name } => moderation::show_account(&mut store, &name).await?,
        Command::Vip(flags) => vip::run(home, &mut store, flags).await?,
        Command::Import(flags) => account_import::run(home, &mut store, flags).await?,
    }
    Ok(store.close().await?)
}

/// The name under which the admins' log shows a command.
pub const ACTOR: &str = "(command line)";

/// For the admins' log.
pub fn log_line(action: String) -> AdminAction {
    AdminAction::new(ACTOR, action)
}

pub async fn find(store: &mut Store, name: &str) -> Result<Account> {
    let account = store.account(parse_account_name(name)?).await?;
    account.with_context(|| format!("there is no account called {name}; `devias account list` shows them"))
}

/// Asks at a terminal, or reads a line from a pipe.
fn hash(given: Option<String>) -> Result<String> {
    let password = match given {
        Some(password) => password,
        None if std::io::stdin().is_terminal() => {
            let password = rpassword::prompt_password("Password: ")?;
            ensure!(password == rpassword::prompt_password("Once more: ")?, "the two passwords differ");
            password
        }
        None => std::io::stdin()
            .lines()
            .next()
            .context("no password on standard input; give one with --password")??,
    };
    passwords::hash(&passwords::parse(&password)?)
}
