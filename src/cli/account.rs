//! `devias account`.

use std::io::IsTerminal;

use anyhow::{Context, Result, ensure};
use devias_world::Role;
use devias_world::host::AdminAction;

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
    /// Refuse an account's logins from now on
    Ban { name: String },
    /// Lift a ban
    Unban { name: String },
    /// Show an account's VIP time, add to it, or take it
    Vip(vip::Flags),
    /// Create accounts from a CSV file, each with a character of its name, and print their passwords
    Import(account_import::Flags),
}

pub async fn run(home: &Home, command: Command) -> Result<()> {
    let mut store = home.open_store().await?;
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
                let banned = if account.banned { "banned" } else { "" };
                say!("{}", format!("{:<10}  {role:<6}  {banned:<6}  {characters}", account.name).trim_end());
            }
        }
        Command::Password { name, password } => {
            let account = find(&mut store, &name).await?;
            let line = log_line(format!("set the password of {}", account.name));
            store.set_password(account.id, &hash(password)?, &line).await?;
            say!("Set the password of {}.", account.name);
        }
        Command::Ban { name } => set_banned(&mut store, &name, true).await?,
        Command::Unban { name } => set_banned(&mut store, &name, false).await?,
        Command::Vip(flags) => vip::run(home, &mut store, flags).await?,
        Command::Import(flags) => account_import::run(home, &mut store, flags).await?,
    }
    Ok(store.close().await?)
}

/// For the admins' log.
pub fn log_line(action: String) -> AdminAction {
    AdminAction::new("(command line)", action)
}

pub async fn find(store: &mut Store, name: &str) -> Result<Account> {
    let account = store.account(parse_account_name(name)?).await?;
    account.with_context(|| format!("there is no account called {name}; `devias account list` shows them"))
}

async fn set_banned(store: &mut Store, name: &str, banned: bool) -> Result<()> {
    let account = find(store, name).await?;
    let line = log_line(format!("{} {}", if banned { "banned" } else { "unbanned" }, account.name));
    store.set_banned(account.id, banned, &line).await?;
    say!("{} {} log in from now on.", account.name, if banned { "cannot" } else { "can" });
    Ok(())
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
