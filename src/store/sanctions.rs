//! Bans and mutes of accounts. They end by the real time, also on a server that rehearses another date.

use std::time::Duration;

use devias_protocol::Name;
use devias_world::host::{
    AccountStatus, AdminAction, Sanction, SanctionKind, SanctionOutcome, SanctionRequest, Term,
};
use devias_world::{AccountId, Role};
use jiff::Timestamp;
use serde::Deserialize;

use super::sql::{Db, Row, damaged, query};
use super::{Account, ChannelStore, Store, WriteError, accounts, roles, social};

/// The flag's column. Those of the end and the reason have `_until` and `_reason` added.
fn column(kind: SanctionKind) -> &'static str {
    match kind {
        SanctionKind::Ban => "banned",
        SanctionKind::Mute => "muted",
    }
}

/// Reads the end and the reason, whether or not that end has come.
pub(super) fn read(row: &Row, kind: SanctionKind) -> sqlx::Result<Sanction> {
    let until_column = format!("{}_until", column(kind));
    let until = row.optional_number(&until_column)?.map(Timestamp::from_millisecond).transpose();
    Ok(Sanction {
        until: until.map_err(|_| damaged(&until_column))?,
        reason: row.text(&format!("{}_reason", column(kind)))?,
    })
}

/// Reads an account's ban or mute, if it is in force.
pub(super) fn in_row(row: &Row, kind: SanctionKind) -> sqlx::Result<Option<Sanction>> {
    if !row.flag(column(kind))? {
        return Ok(None);
    }
    Ok(Some(read(row, kind)?).filter(|sanction| sanction.holds_at(Timestamp::now())))
}

/// An account's role and mute as they are stored. Unlike an [`AccountStatus`], it does not change as time passes.
#[derive(Clone, Default, PartialEq)]
pub(super) struct StoredStatus {
    role: Role,
    mute: Option<Sanction>,
}

impl StoredStatus {
    pub fn in_row(row: &Row) -> sqlx::Result<StoredStatus> {
        Ok(StoredStatus { role: roles::in_row(row)?, mute: in_row(row, SanctionKind::Mute)? })
    }

    pub async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<StoredStatus> {
        StoredStatus::in_row(
            &query("SELECT * FROM accounts WHERE id = $1").bind(account.0).fetch_one(db).await?,
        )
    }

    pub fn for_world(&self) -> AccountStatus {
        AccountStatus {
            role: self.role,
            mute: self.mute.as_ref().and_then(|it| it.left_at(Timestamp::now())),
        }
    }
}

/// Replaces the account's ban or mute, or lifts it. A ban also ends the account's logins, sessions and codes for good.
pub(super) async fn set(
    db: &mut Db,
    account: AccountId,
    kind: SanctionKind,
    sanction: Option<&Sanction>,
) -> sqlx::Result<()> {
    let flag = column(kind);
    let set = query(format!(
        "UPDATE accounts SET {flag} = $1, {flag}_until = $2, {flag}_reason = $3, generation = generation + $4
         WHERE id = $5"
    ));
    set.bind(sanction.is_some())
        .bind(sanction.and_then(|it| it.until).map(|until| until.as_millisecond()))
        .bind(sanction.map_or("", |it| it.reason.as_str()))
        .bind(kind == SanctionKind::Ban && sanction.is_some())
        .bind(account.0)
        .execute(db)
        .await?;
    if let (SanctionKind::Ban, Some(ban)) = (kind, sanction) {
        social::guilds::apply_ban(db, account, ban).await?;
        social::messenger::ban_account(db, account).await?;
    }
    Ok(())
}

/// Writes a length in the largest unit that it is a whole number of.
fn describe_length(length: Duration) -> String {
    let seconds = length.as_secs();
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds.is_multiple_of(*size)).unwrap_or((1, "second"));
    let count = seconds / size;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// Says what was done to an account or an address, for the admins' log. A `term` of `None` was lifted.
pub fn describe_sanction(whom: &str, kind: SanctionKind, term: Option<&Term>) -> String {
    let (imposed, lifted) = match kind {
        SanctionKind::Ban => ("Banned", "Unbanned"),
        SanctionKind::Mute => ("Muted", "Unmuted"),
    };
    let Some(term) = term else { return format!("{lifted} {whom}.") };
    let length = term.length.map_or("forever".into(), |length| format!("for {}", describe_length(length)));
    let reason = if term.reason.is_empty() { String::new() } else { format!(" Reason: {}", term.reason) };
    format!("{imposed} {whom} {length}.{reason}")
}

impl Account {
    /// Returns the account's ban or mute, if it is in force.
    pub fn sanction(&self, kind: SanctionKind) -> Option<&Sanction> {
        match kind {
            SanctionKind::Ban => self.ban.as_ref(),
            SanctionKind::Mute => self.mute.as_ref(),
        }
    }
}

/// Finds the account that players know by this name: a character's name, or else a display name.
async fn account_known_as(db: &mut Db, name: Name) -> sqlx::Result<Option<Account>> {
    let by_character = "SELECT accounts.* FROM characters JOIN accounts ON accounts.id = account
                        WHERE lower(characters.name) = $1 ORDER BY characters.name = $2 DESC LIMIT 1";
    let lowercase = name.lowercase();
    let by_character = query(by_character).bind_all([lowercase.as_str(), name.as_str()]);
    let mut found = by_character.fetch_optional(db).await?;
    if found.is_none() {
        let by_display_name = query("SELECT * FROM accounts WHERE lower(display_name) = $1");
        found = by_display_name.bind(lowercase.as_str()).fetch_optional(db).await?;
    }
    found.as_ref().map(accounts::account).transpose()
}

impl Store {
    /// Bans or mutes an account, or lifts that. Returns `false`, and changes nothing, if it would ban the last admin.
    pub async fn set_sanction(
        &mut self,
        account: AccountId,
        kind: SanctionKind,
        sanction: Option<&Sanction>,
        action: &AdminAction,
    ) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        if kind == SanctionKind::Ban && sanction.is_some() && roles::is_last_admin(&mut db, account).await? {
            return db.roll_back().await.map(|()| false);
        }
        set(&mut db, account, kind, sanction).await?;
        db.commit_as(action).await.map(|()| true)
    }

    /// Bans even the last admin. It is for the command line, which can also lift that ban.
    pub async fn ban_even_last_admin(
        &mut self,
        account: AccountId,
        ban: &Sanction,
        action: &AdminAction,
    ) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        set(&mut db, account, SanctionKind::Ban, Some(ban)).await?;
        db.commit_as(action).await
    }

    /// Returns the account that has a character or a display name like this one.
    pub async fn account_known_as(&mut self, name: Name) -> sqlx::Result<Option<Account>> {
        let mut db = self.read().await?;
        let account = account_known_as(&mut db, name).await?;
        db.commit().await.map(|()| account)
    }

    /// Returns the first accounts, by name, that are banned or muted now.
    pub async fn sanctioned_accounts(&mut self, most: u16) -> sqlx::Result<Vec<Account>> {
        let in_force = query(
            "SELECT * FROM accounts WHERE banned <> 0 AND (banned_until IS NULL OR banned_until > $1)
                OR muted <> 0 AND (muted_until IS NULL OR muted_until > $1)
             ORDER BY name LIMIT $2",
        );
        let rows = self.fetch(in_force.bind(Timestamp::now().as_millisecond()).bind(most)).await?;
        rows.iter().map(accounts::account).collect()
    }
}

impl ChannelStore {
    /// Carries out a game master's ban or mute, together with its line in the log.
    pub async fn sanction(&mut self, request: &SanctionRequest) -> Result<SanctionOutcome, WriteError> {
        let SanctionRequest { kind, term, .. } = request;
        let (mut db, ..) = self.write().await?;
        let checked = match account_known_as(&mut db, request.name).await? {
            None => Err(SanctionOutcome::UnknownName),
            Some(account) if account.role >= request.moderator_role => Err(SanctionOutcome::NotSubordinate),
            Some(account) if term.is_none() && account.sanction(*kind).is_none() => {
                Err(SanctionOutcome::NotInForce)
            }
            Some(account) => Ok(account),
        };
        let account = match checked {
            Ok(account) => account,
            Err(refusal) => return Ok(db.roll_back().await.map(|()| refusal)?),
        };
        let sanction = term.as_ref().map(|term| term.starting_at(Timestamp::now()));
        set(&mut db, account.id, *kind, sanction.as_ref()).await?;
        let stored = StoredStatus::load(&mut db, account.id).await?;
        let done = describe_sanction(&account.name, *kind, term.as_ref());
        db.commit_as(&AdminAction::new(request.moderator_name, done)).await?;
        if *kind == SanctionKind::Mute {
            // The world takes the mute from this answer, and would tell the player again if it were news too.
            self.known_statuses.entry(account.id).or_default().mute = stored.mute;
        }
        Ok(SanctionOutcome::Stored(account.id))
    }
}

/// The part of migration 10 that SQL cannot do. Release 0.1.0 kept a mute as a saved state of its account.
pub(super) async fn adopt_saved_mutes(db: &mut Db) -> sqlx::Result<()> {
    #[derive(Deserialize)]
    struct SavedMute {
        until: Timestamp,
    }
    for row in query("SELECT account, json FROM plugin_states WHERE key = 'core.mute'").fetch_all(db).await? {
        // One that cannot be read did not mute anybody.
        let Ok(SavedMute { until }) = serde_json::from_str(&row.text("json")?) else { continue };
        let mute = Sanction { until: Some(until), reason: String::new() };
        set(db, AccountId(row.number("account")?), SanctionKind::Mute, Some(&mute)).await?;
    }
    db.run_script("DELETE FROM plugin_states WHERE key IN ('core.mute', 'core.mute@rehearsal')").await
}
