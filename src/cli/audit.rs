//! `devias audit`.

use anyhow::{Result, ensure};
use devias_world::ItemId;

use super::{account, data, say};
use crate::home::Home;
use crate::store::{ItemStep, Store};

#[derive(clap::Args)]
pub struct Flags {
    /// Tell this item's history instead
    #[arg(long, value_name = "ID")]
    item: Option<i64>,
    /// List this account's items with their ids instead
    #[arg(long, value_name = "NAME", conflicts_with = "item")]
    account: Option<String>,
}

pub async fn run(home: &Home, flags: Flags) -> Result<()> {
    let mut store = home.open_existing_store(true).await?;
    let outcome = match (flags.item, flags.account) {
        (Some(item), _) => tell_history(home, &mut store, ItemId(item)).await,
        (_, Some(name)) => list_items(home, &mut store, &name).await,
        _ => check(&mut store).await,
    };
    store.close().await?;
    outcome
}

pub async fn check(store: &mut Store) -> Result<()> {
    let audit = store.audit().await?;
    say!(
        "Checked {} items and all balances against {} lines of the ledger; {} ordinary items were used up without one.",
        audit.items,
        audit.lines,
        audit.used_up
    );
    for (currency, total) in &audit.money {
        say!("{}: {total} in all.", currency.escape_debug());
    }
    for fault in audit.faults.iter() {
        eprintln!("fault: {fault}");
    }
    ensure!(audit.fault_count == 0, "the audit found {} faults", audit.fault_count);
    say!("No faults: each item has one place, and the balances add up.");
    Ok(())
}

async fn tell_history(home: &Home, store: &mut Store, item: ItemId) -> Result<()> {
    let steps = store.history_of(item).await?;
    ensure!(
        !steps.is_empty(),
        "the ledger has no line about item {}; `devias audit --account NAME` lists ids",
        item.0
    );
    let game = data::load(home, &home.edited_source()?)?;
    let zone = home.settings().timezone;
    for ItemStep { at, kind, level, what } in steps {
        say!(
            "{}  {} +{level}  {what}",
            zone.to_datetime(at).strftime("%Y-%m-%d %H:%M:%S"),
            game.data.items.name(kind)
        );
    }
    Ok(())
}

async fn list_items(home: &Home, store: &mut Store, name: &str) -> Result<()> {
    let account = account::find(store, name).await?;
    let game = data::load(home, &home.edited_source()?)?;
    for (place, item) in store.items_of(account.id).await? {
        say!("{}  {place:<10}  {}", item.id.0, game.data.items.write(&item.state.view()));
    }
    Ok(())
}
