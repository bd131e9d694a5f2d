//! `devias backup` and `restore`.

use std::path::Path;

use anyhow::{Context, Result};

use super::{audit, say};
use crate::home::Home;
use crate::store::Store;

pub async fn back_up(home: &Home, file: &Path) -> Result<()> {
    let mut store = home.open_existing_store(false).await?;
    store.back_up(file).await?;
    say!("Backed up {} to {}.", store.location(), file.display());
    Ok(store.close().await?)
}

pub async fn restore(home: &Home, file: &Path) -> Result<()> {
    Store::check_backup(file).await?;
    let mut store = home.open_or_create_store().await?;
    if let Some(replaced) = store.restore(file, &home.backups()).await? {
        say!("What was there before is in {}.", replaced.display());
    }
    say!("Restored {} from {}.", store.location(), file.display());
    let audited = audit::check(&mut store).await;
    store.close().await?;
    audited.context("it was restored as it is")
}
