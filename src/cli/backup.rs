//! `devias backup`, `restore` and `unpack`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{audit, say};
use crate::home::{Home, unpack_files};
use crate::store::Store;

pub async fn back_up(home: &Home, file: &Path) -> Result<()> {
    let mut store = home.open_existing_store(false).await?;
    let own = home.own_files();
    store.back_up_with(file, &own.files).await?;
    for left_out in &own.left_out {
        tracing::warn!("the backup was made without {left_out}");
    }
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
    let files = Store::files_in_backup(file).await?;
    if !files.is_empty() && files != home.own_files().files {
        say!(
            "It has other settings, patches or scripts than this home. `devias unpack FILE DIR` gets them out."
        );
    }
    let audited = audit::check(&mut store).await;
    store.close().await?;
    audited.context("it was restored as it is")
}

pub async fn unpack(file: &Path, folder: &Path) -> Result<()> {
    let files = Store::files_in_backup(file).await?;
    ensure!(!files.is_empty(), "{} holds only a database; `devias restore` brings that back", file.display());
    unpack_files(&files, folder)?;
    for name in files.keys() {
        say!("{}", name.escape_debug());
    }
    say!("These files are in {} now.", folder.display());
    Ok(())
}
