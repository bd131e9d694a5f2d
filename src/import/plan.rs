//! What is settled before the first account is read whole: who comes along, and under which name.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use devias_protocol::Name;

use super::accounts::has_name_as_password;
use super::names::{self, Rule};
use super::report::{Fate, Notes, Report};
use super::source::{AccountEntry, Source};
use crate::store::Taken;

/// The accounts that OpenMU offers to create with a new database. Each one's password is its name.
const TEST_ACCOUNTS: &str = "test0 test1 test2 test3 test4 test5 test6 test7 test8 test9 test300 test400 ancient socket \
    quest1 quest2 quest3 testgm testgm2 testunlock";

pub struct Plan {
    /// The accounts to import, the oldest first.
    pub accounts: Vec<AccountEntry>,
    /// The new names, by OpenMU's ids.
    login_names: HashMap<String, Name>,
    character_names: HashMap<String, Name>,
    /// The names of the guilds that are here already, in lower case.
    pub(super) taken_guild_names: HashSet<String>,
}

/// Decides whether an account is imported, and notes what the admin should know of that.
fn comes_along(account: &AccountEntry, with_test_accounts: bool, notes: &mut Notes) -> bool {
    if account.is_bot {
        notes.add(Fate::LeftOut, "bot account", "OpenMU played it itself");
        return false;
    }
    if account.is_template {
        notes.add(
            Fate::LeftOut,
            "template account",
            "many could play it at once, and nothing of it was saved",
        );
        return false;
    }
    let has_test_name = TEST_ACCOUNTS.split(' ').any(|name| name == account.name);
    if has_test_name && has_name_as_password(&account.name, &account.password_hash) {
        let fate = if with_test_accounts { Fate::Check } else { Fate::LeftOut };
        notes.add(fate, "test account", "everyone knows its password");
        return with_test_accounts;
    }
    true
}

impl Plan {
    /// Lists in the report those who stay behind. Fails if any of the accounts has been imported before.
    pub async fn make(
        source: &mut Source,
        taken: Taken,
        with_test_accounts: bool,
        report: &mut Report,
    ) -> Result<Plan> {
        let all = source.accounts().await?;
        // Not even the new accounts may come, since they can have got items from those that are here already.
        let repeated = all.iter().filter(|account| taken.source_ids.contains(&account.id)).count();
        ensure!(
            repeated == 0,
            "this OpenMU database has been imported before, with {repeated} of its accounts. To import it afresh, \
             first use `devias restore` with the before-import backup"
        );
        let mut accounts = Vec::new();
        for account in all {
            let mut notes = Notes::default();
            let comes_along = comes_along(&account, with_test_accounts, &mut notes);
            report.list(&account.name, notes)?;
            if comes_along {
                accounts.push(account);
            }
        }

        let logins: Vec<_> =
            accounts.iter().map(|account| (account.id.as_str(), account.name.as_str())).collect();
        let coming: HashSet<_> = accounts.iter().map(|account| account.id.as_str()).collect();
        let all_characters = source.characters().await?;
        let mut characters = Vec::new();
        for character in &all_characters {
            match character.account.as_deref() {
                Some(account) if coming.contains(account) => {
                    characters.push((character.id.as_str(), character.name.as_str()));
                }
                Some(_) => {}
                None => {
                    let mut notes = Notes::default();
                    notes.turn_to(&character.name, None);
                    notes.add(Fate::LeftOut, "character without account", "nobody could play it");
                    report.list("", notes)?;
                }
            }
        }
        let login_names = names::assign(Rule::Login, &logins, taken.logins);
        let character_names = names::assign(Rule::Character, &characters, taken.characters);
        Ok(Plan { accounts, login_names, character_names, taken_guild_names: taken.guilds })
    }

    /// Returns the new name of one of the plan's accounts.
    pub(super) fn login_name(&self, id: &str) -> Name {
        self.login_names[id]
    }

    /// Returns the new name of a character of one of the plan's accounts.
    pub(super) fn character_name(&self, id: &str) -> Name {
        self.character_names[id]
    }

    /// Returns the old and the new name of each account that cannot keep its name.
    pub fn renamed_logins(&self) -> Vec<(&str, Name)> {
        let names = self.accounts.iter().map(|account| (account.name.as_str(), self.login_name(&account.id)));
        names.filter(|(old, new)| *old != new.as_str()).collect()
    }
}
