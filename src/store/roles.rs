//! Promoting and demoting accounts.

use devias_world::host::AdminAction;
use devias_world::{AccountId, Role};

use super::sql::{Db, Row, damaged, query};
use super::{ROLE_NAMES, Store, accounts};

/// Reads one of the [`ROLE_NAMES`].
pub fn parse_role(name: &str) -> Option<Role> {
    ROLE_NAMES.iter().find(|(_, known)| *known == name).map(|(role, _)| *role)
}

pub(super) fn in_row(row: &Row) -> sqlx::Result<Role> {
    parse_role(&row.text("role")?).ok_or_else(|| damaged("role"))
}

/// Returns whether this account is an admin, and no other admin could open the console. The answer holds until the
/// transaction ends.
pub(super) async fn is_last_admin(db: &mut Db, account: AccountId) -> sqlx::Result<bool> {
    // Of two admins who remove each other at once, the second waits for these rows, and then sees what the first did.
    let lock = if db.is_postgres() { "FOR NO KEY UPDATE" } else { "" };
    let admins = query(format!("SELECT * FROM accounts WHERE role = 'admin' ORDER BY id {lock}"));
    let admins: Vec<_> =
        admins.fetch_all(db).await?.iter().map(accounts::account).collect::<Result<_, _>>()?;
    Ok(admins.iter().any(|admin| admin.id == account)
        && admins.iter().all(|admin| admin.id == account || admin.banned))
}

impl Store {
    /// Gives an account another role, of which its channel hears with its next news. Returns `false`, and changes
    /// nothing, if that would leave no admin.
    pub async fn set_role(
        &mut self,
        account: AccountId,
        role: Role,
        action: &AdminAction,
    ) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        if role != Role::Admin && is_last_admin(&mut db, account).await? {
            return db.roll_back().await.map(|()| false);
        }
        let set = query("UPDATE accounts SET role = $1 WHERE id = $2");
        set.bind(ROLE_NAMES[role as usize].1).bind(account.0).execute(&mut db).await?;
        db.commit_as(action).await.map(|()| true)
    }
}
