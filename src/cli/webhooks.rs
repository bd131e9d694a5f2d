//! `devias webhook`.

use anyhow::{Result, ensure};

use super::say;
use crate::home::Home;
use crate::server::try_webhook;
use crate::settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Post one line to each webhook of the settings, and say how that went
    Test,
}

pub fn run(home: &Home, Command::Test: Command) -> Result<()> {
    let webhooks = home.settings().webhooks;
    ensure!(!webhooks.is_empty(), "{} has no [[webhooks]]", home.root.join(settings::FILE).display());
    let mut failures = 0;
    for webhook in &webhooks {
        let outcome = try_webhook(webhook);
        failures += usize::from(outcome.is_err());
        let outcome = outcome.map_or_else(|cause| format!("has failed: {cause}"), |()| "works".into());
        say!("Webhook {} ({}) {outcome}.", webhook.number, webhook.topics());
    }
    ensure!(failures == 0, "{failures} of {} webhooks have failed", webhooks.len());
    Ok(())
}
