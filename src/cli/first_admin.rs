//! The admin account that a server makes when it has none.

use std::io::{IsTerminal, Write};

use anyhow::{Context, Result};
use devias_world::Role;
use tempfile::NamedTempFile;

use super::say;
use crate::home::Home;
use crate::passwords;
use crate::store::{NewAccount, Store, parse_account_name};

const PASSWORD_FILE: &str = "admin-password.txt";

/// Shows the password at a terminal. Any other output is likely a log, so there it goes to a private file instead.
pub async fn create(home: &Home, store: &mut Store) -> Result<()> {
    let name = parse_account_name("admin")?;
    if store.has_admin().await? || store.account(name).await?.is_some() {
        return Ok(());
    }
    let password = passwords::generate();
    let password_hash = passwords::hash(&passwords::parse(&password)?)?;
    let path = home.root.join(PASSWORD_FILE);
    let cannot_write = || format!("cannot write the admin's password to {}", path.display());
    // The file comes first, so that a full disk leaves no account whose password nobody has.
    let file = (!std::io::stdout().is_terminal()).then(|| unnamed_file_with(home, &password));
    let file = file.transpose().with_context(cannot_write)?;

    let admin = NewAccount { name, password_hash, role: Role::Admin, character: None };
    if let Err(error) = store.create_accounts(vec![admin]).await {
        // Another server on this database may have been quicker.
        return if store.has_admin().await? { Ok(()) } else { Err(error) };
    }
    if let Some(file) = file {
        file.persist(&path).with_context(cannot_write)?;
        say!(
            "Created the account {name}. Its password is in {}; delete that file once you have it.",
            path.display()
        );
    } else {
        say!("Created an admin account. Its password is shown only this once:");
        say!("  account:  {name}\n  password: {password}");
    }
    Ok(())
}

/// Only its owner may read it, and it is deleted when dropped.
fn unnamed_file_with(home: &Home, password: &str) -> std::io::Result<NamedTempFile> {
    let mut file = NamedTempFile::with_prefix_in(".unfinished-", &home.root)?;
    writeln!(file, "{password}")?;
    file.as_file().sync_all()?;
    Ok(file)
}
