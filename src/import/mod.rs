//! Importing the players of an OpenMU server.
//!
//! `source` reads each account as one document, `accounts`, `characters` and `items` turn that into our records, and
//! the store writes them. What has no place in a record goes through [`report::Notes`], which lists it and may keep it.
//! To carry one more thing, replace its call of `keep` by a field of the record.

mod accounts;
mod characters;
mod guilds;
mod items;
mod names;
mod plan;
mod report;
mod rows;
mod source;

use anyhow::{Context, Result};
use devias_world::GameData;
use devias_world::host::Serials;
use indicatif::ProgressBar;

use crate::store::{Import, OldGuilds};
pub use plan::Plan;
pub use report::{Report, Totals};
pub use source::Source;

/// Only two batches are in memory at a time.
const ACCOUNTS_IN_BATCH: usize = 50;

/// Where converted accounts go.
pub struct Destination<'a, 's> {
    /// It is `None` in a dry run.
    pub import: Option<&'a mut Import<'s>>,
    pub serials: Serials,
    pub report: &'a mut Report,
    pub progress: &'a ProgressBar,
}

impl Destination<'_, '_> {
    async fn take(
        &mut self,
        data: &GameData,
        plan: &Plan,
        batch: Vec<rows::Account>,
        guilds: &mut OldGuilds,
    ) -> Result<()> {
        for old in batch {
            let old_name = old.login_name.clone();
            let (account, notes) = accounts::convert(data, plan, old, &mut self.serials, guilds);
            self.report.list(&old_name, notes)?;
            self.report.count(&account);
            if let Some(import) = &mut self.import {
                import.add(account, &mut self.serials).await?;
            }
            self.progress.inc(1);
        }
        Ok(())
    }
}

/// Reads, converts and writes all accounts of the plan, and then their guilds.
pub async fn carry(
    data: &GameData,
    source: &mut Source,
    plan: &Plan,
    mut to: Destination<'_, '_>,
) -> Result<()> {
    let mut guilds = OldGuilds::default();
    let mut batch = Vec::new();
    for next in plan.accounts.chunks(ACCOUNTS_IN_BATCH) {
        // OpenMU's database works on the next batch while ours takes this one.
        let read = async { source.read(next).await.context("cannot read the OpenMU database") };
        (batch, ()) = tokio::try_join!(read, to.take(data, plan, batch, &mut guilds))?;
    }
    to.take(data, plan, batch, &mut guilds).await?;
    let guilds = guilds.plan(plan.taken_guild_names.clone());
    guilds::list(&guilds, to.report)?;
    match to.import {
        Some(import) => import.add_guilds(guilds).await,
        None => Ok(()),
    }
}
