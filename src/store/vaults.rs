use devias_protocol::Zen;
use devias_world::AccountId;
use devias_world::saving::{Holder, VaultRecord};

use super::{Db, items, number};

pub(super) async fn set_zen(db: &mut Db, account: AccountId, zen: Zen) -> sqlx::Result<()> {
    let query = sqlx::query("UPDATE accounts SET vault_zen = $1 WHERE id = $2")
        .bind(i64::from(zen.0))
        .bind(account.0);
    query.execute(db).await.map(drop)
}

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<VaultRecord> {
    let row = sqlx::query("SELECT vault_zen FROM accounts WHERE id = $1")
        .bind(account.0)
        .fetch_one(&mut *db)
        .await?;
    Ok(VaultRecord {
        zen: Zen(number(&row, "vault_zen")?),
        items: items::load_owned(db, Holder::Vault(account)).await?,
    })
}
