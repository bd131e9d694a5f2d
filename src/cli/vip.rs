//! `devias account vip`.

use anyhow::{Result, anyhow, ensure};
use devias_rates::vip::{self, Change};
use jiff::Timestamp;

use super::account::{find, log_line};
use super::{data, say};
use crate::home::Home;
use crate::store::Store;

const LONGEST_KEY: usize = 100;

#[derive(clap::Args)]
pub struct Flags {
    /// The account's login name
    name: String,
    /// A tier of rates.toml, to add time of
    #[arg(requires = "length", group = "change")]
    tier: Option<String>,
    /// How much time to add, such as 30d or 12h
    length: Option<String>,
    /// Take all the account's time, of every tier
    #[arg(long, group = "change")]
    take: bool,
    /// Such as a payment's number; a second command with this key for this account does nothing
    #[arg(long, requires = "change")]
    key: Option<String>,
}

pub async fn run(home: &Home, store: &mut Store, flags: Flags) -> Result<()> {
    let data = data::load(home, &home.edited_source()?)?.data;
    let account = find(store, &flags.name).await?;
    let change = match flags.tier.zip(flags.length) {
        Some((tier, length)) => {
            Some(Change::give(&data, &tier, &length).map_err(|complaint| anyhow!("{complaint}"))?)
        }
        None => flags.take.then_some(Change::Take),
    };
    if let Some(change) = change {
        let key = flags.key.unwrap_or_else(|| rand::random::<u128>().to_string());
        // An empty key is most likely a script's variable that was not set, and would swallow all later orders.
        ensure!((1..=LONGEST_KEY).contains(&key.len()), "--key must have 1 to {LONGEST_KEY} bytes");
        let order = change.order(account.id, format!("command line/{key}"));
        let words = format!("for {}: {}", account.name, data.texts.render(&change.words()));
        if store.add_order(&order, &log_line(format!("ordered {words}"))).await? {
            say!("Ordered {words}.");
        } else {
            say!("{} has had an order with this key before, so nothing was changed.", account.name);
        }
    }
    for line in vip::report(&store.peek_at(account.id).await?, Timestamp::now()) {
        say!("{}", data.texts.render(&line));
    }
    Ok(())
}
