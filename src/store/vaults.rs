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

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<VaultRecord> {
    let sql = "SELECT vault_zen, (SELECT count(*) FROM vault_pins WHERE account = $1) AS pins FROM accounts WHERE id = $1";
    let row = query(sql).bind(account.0).fetch_one(db).await?;
    Ok(VaultRecord {
        zen: Zen(row.number("vault_zen")?),
        has_pin: row.number::<i64>("pins")? > 0,
        items: items::load_owned(db, Holder::Vault(account)).await?,
    })
}
