//! Plans for taking Zen.

use devias_protocol::Zen;
use devias_world::host::{DeliveryId, Holder};
use devias_world::{AccountId, CharacterId};

use super::plan::{Change, Destination, Planner, Purse};
use super::{Person, lookup};
use crate::store::deleted_characters;
use crate::store::sql::query;

impl Planner<'_> {
    pub(super) async fn take_zen(
        &mut self,
        from: Holder,
        amount: Zen,
        to: Option<CharacterId>,
    ) -> sqlx::Result<()> {
        let (account, holder) = match from {
            Holder::Character(id) => match self.living_person(id).await? {
                Some(person) => (person.account, person.name.to_string()),
                None => return Ok(()),
            },
            Holder::Vault(account) => match lookup::account_name(self.db, account).await? {
                Some(name) => (account, format!("the vault of {name}")),
                None => return self.refuse(format!("There is no account {}.", account.0)),
            },
        };
        let mut receiver = None;
        if let Some(id) = to {
            let Some(person) = self.living_person(id).await? else { return Ok(()) };
            receiver = Some(person);
        }
        let mut purses = self.purses_of(account).await?;
        purses.retain(|(purse, _)| match (*purse, from) {
            (Purse::Of(holder), _) => holder == from,
            (Purse::Waiting(_, meant_for), Holder::Character(id)) => {
                meant_for.is_none_or(|other| other == id)
            }
            (Purse::Waiting(..), Holder::Vault(_)) => false,
        });
        let taken = self.take_from_purses(account, &holder, &purses, amount, receiver, None);
        let gift = receiver.map(|person| format!(", and gave it to {}", person.name)).unwrap_or_default();
        self.plan.summary = format!("Took {taken} Zen from {holder}{gift}.");
        Ok(())
    }

    /// Plans to take Zen that a character owes: from its purse, then from its vault, from the other characters of its
    /// account, and from its deliveries. It goes to `to`, or else is destroyed.
    pub(super) async fn collect_zen(
        &mut self,
        debtor: Person,
        amount: Zen,
        to: Option<Person>,
        reverses: Option<i64>,
    ) -> sqlx::Result<()> {
        let mut purses = self.purses_of(debtor.account).await?;
        purses.sort_by_key(|(purse, _)| *purse != Purse::Of(Holder::Character(debtor.id)));
        let holder = format!("the account of {}", debtor.name);
        let taken = self.take_from_purses(debtor.account, &holder, &purses, amount, to, reverses);
        if taken < amount
            && let Some(deleted) = deleted_characters::load(self.db, debtor.id, self.now).await?
        {
            self.plan.note(format!(
                "{} is deleted, with {} Zen. Bring it back first if that is to be taken too.",
                debtor.name, deleted.copy.whole.record.character.zen
            ));
        }
        Ok(())
    }

    /// Returns all places in which an account has Zen: the vault first, and the deliveries last.
    async fn purses_of(&mut self, account: AccountId) -> sqlx::Result<Vec<(Purse, Zen)>> {
        let held = query(
            "SELECT CAST(NULL AS BIGINT) AS id, vault_zen AS zen, -1 AS slot FROM accounts WHERE id = $1
             UNION ALL SELECT id, zen, slot FROM characters WHERE account = $1 ORDER BY slot",
        );
        let waiting =
            query("SELECT * FROM deliveries WHERE account = $1 AND state = 'due' AND zen > 0 ORDER BY id");
        let mut purses = Vec::new();
        for row in held.bind(account.0).fetch_all(self.db).await? {
            let character = row.optional_number("id")?.map(CharacterId);
            let holder = character.map_or(Holder::Vault(account), Holder::Character);
            purses.push((Purse::Of(holder), Zen(row.number("zen")?)));
        }
        for row in waiting.bind(account.0).fetch_all(self.db).await? {
            let meant_for = row.optional_number("character_id")?.map(CharacterId);
            purses.push((Purse::Waiting(DeliveryId(row.number("id")?), meant_for), Zen(row.number("zen")?)));
        }
        Ok(purses)
    }

    /// Plans to take the amount from the purses in their order, or as much as they hold. Returns how much that is.
    fn take_from_purses(
        &mut self,
        account: AccountId,
        holder: &str,
        purses: &[(Purse, Zen)],
        wanted: Zen,
        to: Option<Person>,
        reverses: Option<i64>,
    ) -> Zen {
        let mut missing = wanted;
        for (from, has) in purses {
            let amount = missing.min(*has);
            if amount > Zen(0) {
                missing.0 -= amount.0;
                let to = to.map_or(Destination::Mint, |person| self.delivery_to(person));
                self.plan.changes.push(Change::TakeZen { from: *from, amount, to, reverses });
            }
        }
        let taken = Zen(wanted.0 - missing.0);
        if missing > Zen(0) {
            self.plan.obstacle(format!(
                "{missing} of the {wanted} Zen cannot be taken, since {holder} has only {taken}."
            ));
        }
        if taken > Zen(0) {
            let fate = to.map_or("destroy it".into(), |person| format!("deliver it to {}", person.name));
            let step = format!("Take {taken} Zen from {holder}, and {fate}.");
            self.plan.step(step.clone(), step);
            self.plan.accounts.insert(account);
        }
        taken
    }
}
