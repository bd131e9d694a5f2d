//! Bans, mutes, roles and addresses on the command line.

use anyhow::{Context, Result, anyhow, ensure};
use devias_world::host::{Sanction, SanctionKind, Term};
use jiff::Timestamp;

use super::account::{find, log_line};
use super::say;
use crate::addresses::AddressRange;
use crate::home::Home;
use crate::store::{AddressBan, AddressUse, MOST_ADDRESS_BANS, Store, describe_sanction, parse_role};

/// The most lines of one list.
const LISTED: u16 = 1000;

#[derive(clap::Args)]
pub struct TermFlags {
    /// How long it lasts, such as 30m, 12h or 7d
    #[arg(long = "for", value_name = "LENGTH", default_value = Term::FOREVER)]
    length: String,
    /// What the player is told
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
}

impl TermFlags {
    fn term(&self) -> Result<Term> {
        let reason = self.reason.as_deref().unwrap_or_default();
        Term::parse(&self.length, reason).map_err(|complaint| anyhow!("{complaint}"))
    }
}

#[derive(clap::Subcommand)]
pub enum AddressCommand {
    /// Keep an address or a range out of the game and the site, and end its connections
    Ban {
        /// Such as 203.0.113.5, 203.0.113.0/24 or 2001:db8::/48
        addresses: String,
        #[command(flatten)]
        term: TermFlags,
    },
    /// Lift the ban of an address or a range
    Unban { addresses: String },
    /// List the bans of addresses that are in force
    List,
    /// List the accounts that have logged in from an address or a range
    Show { addresses: String },
}

fn when(instant: Timestamp) -> String {
    instant.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

fn describe(sanction: &Sanction) -> String {
    let end = sanction.until.map_or("forever".into(), |until| format!("until {}", when(until)));
    if sanction.reason.is_empty() { end } else { format!("{end}: {}", sanction.reason) }
}

fn print_uses(uses: &[AddressUse]) {
    for AddressUse { account, address, first, last, count } in uses {
        say!("  {account:<10}  {address:<15}  {count} ×, from {} to {}", when(*first), when(*last));
    }
    if uses.is_empty() {
        say!("  none");
    } else if uses.len() == usize::from(LISTED) {
        say!("  These are the latest {LISTED}.");
    }
}

/// Bans or mutes an account. With `flags` of `None` it lifts that.
pub async fn sanction(
    store: &mut Store,
    name: &str,
    kind: SanctionKind,
    flags: Option<TermFlags>,
) -> Result<()> {
    let term = flags.map(|flags| flags.term()).transpose()?;
    let account = find(store, name).await?;
    let done = describe_sanction(&account.name, kind, term.as_ref());
    let line = log_line(done.clone());
    let sanction = term.map(|term| term.starting_at(Timestamp::now()));
    if !store.set_sanction(account.id, kind, sanction.as_ref(), &line).await?
        && let Some(ban) = &sanction
    {
        // The owner may have to shut a thief out of the only admin account.
        store.ban_even_last_admin(account.id, ban, &line).await?;
        say!("This is the last admin. `devias account unban {}` opens the console again.", account.name);
    }
    say!("{done}");
    Ok(())
}

pub async fn set_role(store: &mut Store, name: &str, role_name: &str) -> Result<()> {
    let role = parse_role(role_name).context("the roles are player, gm and admin")?;
    let account = find(store, name).await?;
    let done = format!("Gave {} the role {role_name}.", account.name);
    let is_done = store.set_role(account.id, role, &log_line(done.clone())).await?;
    ensure!(is_done, "{} is the last admin; make another account an admin first", account.name);
    say!("{done}");
    Ok(())
}

/// Prints an account's ban and mute, its addresses, and who else has used them.
pub async fn show_account(store: &mut Store, name: &str) -> Result<()> {
    let account = find(store, name).await?;
    say!("Banned: {}", account.ban.as_ref().map_or("no".into(), describe));
    say!("Muted: {}", account.mute.as_ref().map_or("no".into(), describe));
    say!("Logins:");
    print_uses(&store.addresses_of(account.id, LISTED).await?);
    say!("Other accounts at those addresses:");
    print_uses(&store.accounts_sharing_addresses(account.id, LISTED).await?);
    Ok(())
}

pub async fn run_address_command(home: &Home, command: AddressCommand) -> Result<()> {
    let mut store = home.open_store_of_existing_home().await?;
    match command {
        AddressCommand::Ban { addresses, term } => {
            let addresses: AddressRange = addresses.parse()?;
            addresses.check_can_be_banned()?;
            let term = term.term()?;
            let done = describe_sanction(&addresses.to_string(), SanctionKind::Ban, Some(&term));
            let ban = AddressBan { addresses, sanction: term.starting_at(Timestamp::now()) };
            let is_done = store.ban_addresses(&ban, &log_line(done.clone())).await?;
            ensure!(is_done, "{MOST_ADDRESS_BANS} addresses and ranges are banned already; lift some first");
            say!("{done}");
        }
        AddressCommand::Unban { addresses } => {
            let addresses: AddressRange = addresses.parse()?;
            let done = describe_sanction(&addresses.to_string(), SanctionKind::Ban, None);
            let is_done = store.unban_addresses(addresses, &log_line(done.clone())).await?;
            ensure!(is_done, "there is no ban of exactly {addresses}; `devias address list` shows the bans");
            say!("{done}");
        }
        AddressCommand::List => {
            for AddressBan { addresses, sanction } in store.address_bans().await? {
                say!("{:<18}  {}", addresses.to_string(), describe(&sanction));
            }
        }
        AddressCommand::Show { addresses } => {
            let addresses: AddressRange = addresses.parse()?;
            say!("Logins from {addresses}:");
            print_uses(&store.logins_from(addresses, LISTED).await?);
        }
    }
    Ok(store.close().await?)
}
