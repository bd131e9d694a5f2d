use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemKind, LoginResult, Name, Password, Storage};
use jiff::Timestamp;

use super::Kit;
use super::guilds::StoredGuilds;
use super::server_state::ServerStream;
use crate::data::items::{Item, PlacedItem};
use crate::kernel::texts::Language;
use crate::kernel::{AccountId, CharacterId, DeliveryId, Role, RunNumber};
use crate::ledger::{
    AccountOrder, AccountRecord, AdminAction, Balance, Cause, CharacterRecord, Checkpoint, Claim,
    Credentials, Delivery, DeliveryState, Generation, Holder, ItemMove, Movement, News, NotLoaded, Owner,
    Payment, Place, Purse, Ranking, Run, Score, StateRecord, StoreListing, StoreReply, StoreRequest,
    VaultRecord,
};
use crate::ledger::{AccountStatus, Sanction, SanctionKind, SanctionOutcome, SanctionRequest, Term};
use crate::step::Input;

/// A store in memory that keeps the same promises as the real one, and panics where that would refuse.
#[derive(Debug, Default)]
pub struct MemoryStore {
    pub(super) runs: i64,
    pub(super) server_stream: ServerStream,
    pub(super) stored_guilds: StoredGuilds,
    pub(super) accounts: Vec<(Name, Password, Role)>,
    /// The time by which bans and mutes end.
    pub(super) now: Timestamp,
    /// The bans and mutes, also those that have ended.
    pub sanctions: BTreeMap<(AccountId, SanctionKind), Sanction>,
    /// The generation of each account that is past its first.
    pub generations: BTreeMap<AccountId, Generation>,
    /// The language of each account that has chosen one.
    pub languages: BTreeMap<AccountId, Language>,
    /// The admins' log, in order.
    pub admin_actions: Vec<AdminAction>,
    /// The admins' orders for accounts that have not been carried out yet, the oldest first.
    pub orders: Vec<AccountOrder>,
    /// All characters, with their items.
    pub characters: BTreeMap<CharacterId, CharacterRecord>,
    /// The deleted characters as they were at their end, in order. Unlike a database, this store frees their names at once.
    pub deleted_characters: Vec<crate::ledger::WholeCharacter>,
    /// The friends and letters of all characters.
    pub messengers: super::StoredMessengers,
    /// The vault of each account.
    pub vaults: BTreeMap<AccountId, VaultRecord>,
    /// The PIN of each vault that has one, and the wrong ones that were typed for it.
    pub vault_pins: BTreeMap<AccountId, (devias_protocol::Pin, crate::ledger::WrongPins)>,
    /// All stored deliveries, including closed ones that have a key.
    pub deliveries: BTreeMap<DeliveryId, Delivery>,
    /// The saved states, by owner and key.
    pub states: BTreeMap<(Owner, String), StateRecord>,
    /// The balances above zero, by purse and currency.
    pub balances: BTreeMap<(Purse, String), u64>,
    /// The movements of plugins' currencies, in order.
    pub ledger: Vec<Movement>,
    /// The scores of all rankings.
    pub scores: BTreeMap<(Ranking, Owner), Score>,
    /// The payments of Zen, in order.
    pub payments: Vec<Payment>,
    /// The causes of the payments that belong to a deal, by the payment's id.
    pub payment_causes: BTreeMap<i64, Cause>,
    /// The steps of items that the rules have explained, in order.
    pub item_moves: Vec<ItemMove>,
    /// The personal stores that are listed as open, by their keepers.
    pub store_listings: BTreeMap<CharacterId, StoreListing>,
    /// The granted claims, by key.
    pub claims: BTreeMap<String, Claim>,
    /// Accounts that the kit's channel holds.
    pub held: BTreeSet<AccountId>,
    /// The accounts that another channel is pretended to hold. They cannot be loaded.
    pub elsewhere: BTreeSet<AccountId>,
}

impl Kit {
    /// Tells the world what other channels have done.
    pub fn hear(&mut self, news: News) {
        self.input(Input::Store(StoreReply::News(Box::new(news))));
    }
}

impl MemoryStore {
    /// Adds an account without characters.
    pub fn add_account(&mut self, name: Name, password: Password, role: Role) {
        self.accounts.push((name, password, role));
    }

    /// Returns the id and the role of the account with this login name, if there is one.
    pub(super) fn account_called(&self, wanted: Name) -> Option<(AccountId, Role)> {
        self.accounts
            .iter()
            .zip(1..)
            .find(|((name, ..), _)| *name == wanted)
            .map(|((.., role), id)| (AccountId(id), *role))
    }

    fn role_of(&self, account: AccountId) -> Role {
        let mut numbered = self.accounts.iter().zip(1..);
        numbered.find(|(_, id)| AccountId(*id) == account).map_or(Role::Player, |((.., role), _)| *role)
    }

    fn term_left(&self, account: AccountId, kind: SanctionKind) -> Option<Term> {
        self.sanctions.get(&(account, kind))?.left_at(self.now)
    }

    fn sanction(&mut self, request: &SanctionRequest) -> SanctionOutcome {
        let mut characters = self.characters.values().map(|record| &record.character);
        let named = characters.find(|character| character.name.lowercase() == request.name.lowercase());
        let Some(account) = named.map(|character| character.account) else {
            return SanctionOutcome::UnknownName;
        };
        if self.role_of(account) >= request.moderator_role {
            return SanctionOutcome::NotSubordinate;
        }
        match &request.term {
            Some(term) => self.sanctions.insert((account, request.kind), term.starting_at(self.now)),
            None if self.term_left(account, request.kind).is_none() => return SanctionOutcome::NotInForce,
            None => self.sanctions.remove(&(account, request.kind)),
        };
        if request.kind == SanctionKind::Ban {
            self.apply_ban_to_guilds(account);
        }
        SanctionOutcome::Stored(account)
    }

    fn generation_of(&self, account: AccountId) -> Generation {
        self.generations.get(&account).copied().unwrap_or_default()
    }

    fn balances_of(&self, is_wanted: impl Fn(Purse) -> bool) -> Vec<Balance> {
        let wanted = self.balances.iter().filter(|((purse, _), _)| is_wanted(*purse));
        wanted
            .map(|((purse, currency), amount)| Balance {
                purse: *purse,
                currency: currency.clone(),
                amount: *amount,
            })
            .collect()
    }

    /// Works the balances out from the ledger, and so checks those that the world reports.
    fn book(&mut self, movements: Vec<Movement>, reported: Vec<Balance>) {
        for Movement { currency, from, to, amount, .. } in &movements {
            for (purse, change) in [(*from, -i128::from(*amount)), (*to, i128::from(*amount))] {
                if purse != Purse::Mint {
                    let balance = self.balances.entry((purse, currency.clone())).or_default();
                    *balance = (i128::from(*balance) + change).try_into().expect("no purse is overdrawn");
                    assert!(reported.iter().any(|new| (new.purse, &new.currency) == (purse, currency)));
                }
            }
        }
        for Balance { purse, currency, amount } in reported {
            assert_eq!(self.balances.get(&(purse, currency)).copied().unwrap_or(0), amount, "{purse:?}");
        }
        self.balances.retain(|_, amount| *amount > 0);
        self.ledger.extend(movements);
    }

    fn zen(&self) -> BTreeMap<Place, i64> {
        let purses = self.characters.iter().map(|(id, record)| (Place::Character(*id), record.character.zen));
        let vaults = self.vaults.iter().map(|(id, vault)| (Place::Vault(*id), vault.zen));
        let deliveries =
            self.deliveries.iter().map(|(id, delivery)| (Place::Delivery(*id), delivery.goods.zen));
        let all = purses.chain(vaults).chain(deliveries);
        all.filter(|(_, zen)| zen.0 > 0).map(|(place, zen)| (place, zen.0.into())).collect()
    }

    /// Checks that the payments explain every change of Zen since `before`.
    fn book_zen(&mut self, mut before: BTreeMap<Place, i64>, payments: Vec<Payment>) {
        for payment in &payments {
            *before.entry(payment.from).or_default() -= payment.amount as i64;
            *before.entry(payment.to).or_default() += payment.amount as i64;
        }
        before.retain(|place, zen| *place != Place::Mint && *zen != 0);
        assert_eq!(before, self.zen(), "Zen changed without a line in the ledger");
        self.payments.extend(payments);
    }

    /// Returns every stored item, whether a character, a vault or a delivery has it.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let owned = self
            .characters
            .values()
            .flat_map(|record| &record.items)
            .chain(self.vaults.values().flat_map(|vault| &vault.items))
            .map(|placed| placed.item);
        owned.chain(self.deliveries.values().flat_map(|delivery| &delivery.goods.items).copied())
    }

    /// Counts the items or stacks of this kind that are stored anywhere.
    pub fn count(&self, kind: ItemKind) -> usize {
        self.items().filter(|item| item.state.kind == kind).count()
    }

    /// Starts a new run, as the real store does: no account is held, and escrows become due.
    pub(super) fn begin_run(&mut self) -> Run {
        self.runs += 1;
        self.held.clear();
        self.store_listings.clear();
        for delivery in
            self.deliveries.values_mut().filter(|delivery| delivery.state == DeliveryState::Escrow)
        {
            delivery.state = DeliveryState::Due;
        }
        Run {
            number: RunNumber(self.runs),
            states: self.states_of(None),
            balances: self.balances_of(|purse| !matches!(purse, Purse::Account(_))),
            claims: self.claims.values().cloned().collect(),
            server_values: self.server_stream.load(),
            social: self.social_update(),
        }
    }

    fn states_of(&self, account: Option<AccountId>) -> Vec<StateRecord> {
        self.states.values().filter(|state| state.owner.account() == account).cloned().collect()
    }

    /// Carries out one request, and returns the reply.
    pub(super) fn serve(&mut self, request: StoreRequest) -> StoreReply {
        match request {
            StoreRequest::Authenticate { connection, account, password } => {
                let outcome = match self.accounts.iter().zip(1..).find(|((name, ..), _)| *name == account) {
                    Some(((_, right, _), id))
                        if *right == password
                            && self.term_left(AccountId(id), SanctionKind::Ban).is_some() =>
                    {
                        Err(LoginResult::Banned)
                    }
                    Some(((_, right, role), id)) if *right == password => {
                        let account = AccountId(id);
                        Ok(Credentials { account, role: *role, generation: self.generation_of(account) })
                    }
                    Some(_) => Err(LoginResult::WrongPassword),
                    None => Err(LoginResult::UnknownAccount),
                };
                StoreReply::Authenticated { connection, outcome }
            }
            StoreRequest::VaultPin(asker, action) => {
                StoreReply::VaultPin(asker, self.serve_pin(asker.account, action))
            }
            StoreRequest::Sanction(request) => {
                let outcome = self.sanction(&request);
                StoreReply::Sanctioned(request, outcome)
            }
            StoreRequest::ReadMessenger(question) => StoreReply::MessengerRead(self.read_messenger(question)),
            StoreRequest::ReleaseAccounts(accounts) => {
                self.held.retain(|account| !accounts.contains(account));
                StoreReply::AccountsReleased
            }
            StoreRequest::LoadAccount(id) if self.elsewhere.contains(&id) => {
                StoreReply::AccountLoaded(id, Err(NotLoaded::Elsewhere))
            }
            StoreRequest::LoadAccount(id) => {
                self.held.insert(id);
                let is_due =
                    |delivery: &&Delivery| delivery.to.account == id && delivery.state == DeliveryState::Due;
                let record = AccountRecord {
                    generation: self.generation_of(id),
                    status: AccountStatus {
                        role: self.role_of(id),
                        mute: self.term_left(id, SanctionKind::Mute),
                    },
                    display_name: None,
                    language: self.languages.get(&id).copied(),
                    balances: self.balances_of(|purse| purse == Purse::Account(id)),
                    characters: self
                        .characters
                        .values()
                        .filter(|record| record.character.account == id)
                        .cloned()
                        .collect(),
                    deliveries: self.deliveries.values().filter(is_due).cloned().collect(),
                    orders: self.orders.iter().filter(|order| order.account == id).cloned().collect(),
                    states: self.states_of(Some(id)),
                    vault: VaultRecord {
                        has_pin: self.vault_pins.contains_key(&id),
                        ..self.vaults.get(&id).cloned().unwrap_or_default()
                    },
                };
                StoreReply::AccountLoaded(id, Ok(record))
            }
            StoreRequest::CreateCharacter(record) => {
                let name = record.character.name.lowercase();
                let stored = self.characters.values().all(|other| other.character.name.lowercase() != name);
                if stored {
                    self.characters.insert(record.character.id, record.clone());
                }
                StoreReply::CharacterCreated { record, stored }
            }
        }
    }

    /// Writes a checkpoint, and returns the reply. Panics if the checkpoint breaks a guarantee, such as an item in two
    /// places.
    pub(super) fn write(&mut self, mut checkpoint: Checkpoint) -> StoreReply {
        let zen_before = self.zen();
        let owners = checkpoint.characters.iter().map(|character| character.account);
        for account in owners.chain(checkpoint.states.iter().filter_map(|state| state.owner.account())) {
            assert!(self.held.contains(&account), "{account:?} is saved, but not held");
        }
        self.orders.retain(|order| !checkpoint.orders_done.contains(&(order.account, order.key.clone())));
        self.languages.extend(checkpoint.languages);
        for line in checkpoint.admin_actions {
            if line.key.is_none() || self.admin_actions.iter().all(|other| other.key != line.key) {
                self.admin_actions.push(line);
            }
        }
        let is_social = !checkpoint.social.is_empty() || !checkpoint.deleted_characters.is_empty();
        self.deleted_characters.extend(checkpoint.kept_characters);
        for id in checkpoint.deleted_characters {
            self.remove_from_guild(id);
            self.characters.remove(&id);
            self.scores
                .retain(|(_, owner), _| !matches!(owner, Owner::Character(_, character) if *character == id));
            self.states
                .retain(|(owner, _), _| !matches!(owner, Owner::Character(_, character) if *character == id));
        }
        for character in checkpoint.characters {
            let id = character.id;
            self.record(id).character = character;
        }
        for (owner, item) in checkpoint.items_removed {
            let removed = self.items_of(owner).extract_if(.., |placed| placed.item.id == item).count();
            assert_eq!(removed, 1, "{item:?} was not where the checkpoint says");
        }
        for (owner, placed) in checkpoint.items_placed {
            let items = self.items_of(owner);
            assert!(
                items.iter().all(|other| (other.storage, other.slot) != (placed.storage, placed.slot)),
                "{placed:?}"
            );
            items.push(placed);
        }
        for (account, zen) in checkpoint.vault_zen {
            self.vaults.entry(account).or_default().zen = zen;
        }
        let mut repeated = Vec::new();
        for delivery in checkpoint.deliveries {
            self.deliveries.remove(&delivery.id);
            let same_key =
                |other: &Delivery| (other.to.account, &other.key) == (delivery.to.account, &delivery.key);
            if delivery.key.is_some() && self.deliveries.values().any(same_key) {
                repeated.push(delivery.id);
            } else if delivery.key.is_some() || delivery.state != DeliveryState::Closed {
                self.deliveries.insert(delivery.id, delivery);
            }
        }
        self.states
            .extend(checkpoint.states.into_iter().map(|state| ((state.owner, state.key.clone()), state)));
        for key in checkpoint.deleted_states {
            _ = self.states.remove(&(Owner::Channel, key));
        }
        self.scores.extend(checkpoint.scores.into_iter().map(|score| ((score.ranking, score.owner), score)));
        self.book(checkpoint.movements, checkpoint.balances);
        self.list_stores(checkpoint.store_listings);
        let mut ids = BTreeSet::new();
        for item in self.items() {
            assert!(ids.insert(item.id), "{item:?} is in two places");
        }
        checkpoint
            .payments
            .retain(|payment| !matches!(payment.to, Place::Delivery(id) if repeated.contains(&id)));
        self.book_zen(zen_before, checkpoint.payments);
        self.payment_causes.extend(checkpoint.payment_causes);
        self.item_moves.extend(checkpoint.item_moves);
        let winner = |claim: Claim| self.claims.entry(claim.key.clone()).or_insert(claim).clone();
        let claims = checkpoint.claims.into_iter().map(winner).collect();
        let server_values = self.server_stream.write(&checkpoint.server_changes);
        let social = is_social.then(|| self.decide_social(checkpoint.social));
        StoreReply::Saved { number: checkpoint.number, repeated, claims, server_values, social }
    }

    /// Also checks that each listed store offers just what its keeper has in it.
    fn list_stores(&mut self, changes: BTreeMap<CharacterId, Option<StoreListing>>) {
        for (keeper, listing) in changes {
            self.store_listings.remove(&keeper);
            self.store_listings.extend(listing.map(|listing| (keeper, listing)));
        }
        for (keeper, listing) in &self.store_listings {
            let record = &self.characters[keeper];
            let stock = record.items.iter().filter(|placed| placed.storage == Storage::PERSONAL_STORE);
            let stock: BTreeSet<_> = stock.map(|placed| placed.item.id).collect();
            assert_eq!(stock, listing.offers.iter().map(|(item, _)| item.id).collect(), "{listing:?}");
            assert!(self.held.contains(&record.character.account), "{listing:?} is open on no channel");
        }
    }

    fn items_of(&mut self, holder: Holder) -> &mut Vec<PlacedItem> {
        match holder {
            Holder::Character(id) => &mut self.record(id).items,
            Holder::Vault(account) => &mut self.vaults.entry(account).or_default().items,
        }
    }

    fn record(&mut self, id: CharacterId) -> &mut CharacterRecord {
        self.characters.get_mut(&id).expect("a checkpoint names only stored characters")
    }
}
