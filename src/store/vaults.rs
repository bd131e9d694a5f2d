use devias_protocol::Zen;
use devias_world::AccountId;
use devias_world::host::{Holder, VaultRecord};

use super::items;
use super::sql::{Db, query};

pub(super) async fn set_zen(db: &mut Db, account: AccountId, zen: Zen) -> sqlx::Result<()> {
    let set =
        query("UPDATE accounts SET vault_zen = $1 WHERE id = $2").bind(i64::from(zen.0)).bind(account.0);
    set.execute(db).await.map(drop)
}

/// Returns what the vault holds. It leaves the PIN out, since it also reads backups that are too old to have one.
pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<VaultRecord> {
    let row = query("SELECT vault_zen FROM accounts WHERE id = $1").bind(account.0).fetch_one(db).await?;
    Ok(VaultRecord {
        zen: Zen(row.number("vault_zen")?),
        has_pin: false,
        items: items::load_owned(db, Holder::Vault(account)).await?,
    })
}
