//! Plans for taking, returning and restoring an item, and for reversing a trade.

use devias_protocol::Zen;
use devias_world::host::{Place, Reason};
use devias_world::items::Item;
use devias_world::{CharacterId, ItemId};

use super::Person;
use super::lookup::{self, Line, Whereabouts};
use super::plan::{Change, Destination, Planner};
use crate::store::deleted_characters;
use crate::store::sql::query;

fn unknown(item: ItemId) -> String {
    format!("There is no item {}, and the ledger has no line about it.", item.0)
}

/// Whether the item came to its present account by a correction. The owner before that is often the thief.
fn was_last_moved_by_admin(history: &[Line]) -> bool {
    let changes_account =
        |line: &&Line| line.from != line.to && !matches!(line.reason, Reason::Delivery | Reason::Vault);
    history.iter().find(changes_account).is_some_and(|line| line.reason == Reason::Undo)
}

impl Planner<'_> {
    pub(super) async fn take_item(&mut self, id: ItemId) -> sqlx::Result<()> {
        let Some(found) = lookup::locate(self.db, id).await? else {
            let words = match lookup::history(self.db, id).await?.first() {
                Some(end) => format!("{} is gone: it {}.", self.describe(end.item), end.ending()),
                None => unknown(id),
            };
            return self.refuse(words);
        };
        self.plan.summary = format!("Took {} from {}.", self.describe(found.item), found.holder);
        self.move_item(&found, None, None);
        Ok(())
    }

    pub(super) async fn return_item(&mut self, id: ItemId, to: Option<CharacterId>) -> sqlx::Result<()> {
        let Some(found) = lookup::locate(self.db, id).await? else {
            return self.restore_item(id, to, false).await;
        };
        let item = self.describe(found.item);
        if to.is_some() && to == found.character && !found.is_in_escrow {
            return self.refuse(format!("{item} is with {} already.", found.holder));
        }
        let history = lookup::history(self.db, id).await?;
        if was_last_moved_by_admin(&history) {
            let words = format!("An admin has already given {item} to its present owner.");
            if to.is_none() {
                return self
                    .refuse(format!("{words} To move it once more, name the character that is to get it."));
            }
            self.plan.note(words);
        }
        let Some(owner) = self.choose_owner(&item, &history, Some(&found), to).await? else { return Ok(()) };
        let parting =
            history.iter().find(|line| line.from == Place::Character(owner.id) && line.from != line.to);
        if let Some(parting) = parting.filter(|line| line.has_whole_state) {
            self.note_difference(parting.item, found.item);
        }
        self.plan.summary = format!("Returned {item} from {} to {}.", found.holder, owner.name);
        self.move_item(&found, Some(owner), parting.map(|line| line.step));
        Ok(())
    }

    pub(super) async fn restore_item(
        &mut self,
        id: ItemId,
        to: Option<CharacterId>,
        takes_price: bool,
    ) -> sqlx::Result<()> {
        if let Some(found) = lookup::locate(self.db, id).await? {
            let item = self.describe(found.item);
            return self
                .refuse(format!("{item} exists, so it cannot be restored. It is with {}.", found.holder));
        }
        let history = lookup::history(self.db, id).await?;
        let Some(end) = history.first() else { return self.refuse(unknown(id)) };
        if let Some(obstacle) = self.obstacle_to_restoring(end).await? {
            return self.refuse(obstacle);
        }
        let item = self.describe(end.item);
        let Some(owner) = self.choose_owner(&item, &history, None, to).await? else { return Ok(()) };
        self.plan.summary = format!("Restored {item} to {}.", owner.name);
        self.restore_to(self.as_it_ended(end), owner, end.ending(), Some(end.step));
        if !end.has_whole_state {
            self.plan.note(
                "The ledger of that time has no luck and no skill, so the item comes back without them.",
            );
        }
        match (end.price, end.from) {
            (Some(price), Place::Character(seller)) if end.reason == Reason::Sale => {
                self.settle_price(seller, price, takes_price).await?
            }
            _ if end.reason == Reason::Mix => self.plan.note("Whatever the mix made stays with its owner."),
            _ => {}
        }
        Ok(())
    }

    async fn settle_price(&mut self, seller: CharacterId, price: Zen, takes_price: bool) -> sqlx::Result<()> {
        let Some(seller) = lookup::person(self.db, seller).await? else { return Ok(()) };
        if takes_price {
            return self.collect_zen(seller, price, None, None).await;
        }
        self.plan.note(format!("{} keeps the price of {price} Zen.", seller.name));
        Ok(())
    }

    /// Returns why the item that ended with this line must not come back by itself, if there is a cause.
    pub(super) async fn obstacle_to_restoring(&mut self, end: &Line) -> sqlx::Result<Option<String>> {
        let item = self.describe(end.item);
        if let Some(name) = deleted_characters::keeper_of_item(self.db, end.item.id, self.now).await? {
            return Ok(Some(format!(
                "{item} belongs to the deleted character {name}. Bring that back instead."
            )));
        }
        let stacks = self.data.items.get(end.item.state.kind).is_some_and(|kind| kind.stacks());
        Ok(if !matches!(end.to, Place::Mint | Place::Ground) {
            Some(format!("{item} is missing, although the ledger has no end of it. Run `devias audit`."))
        } else if end.reason == Reason::Merged || end.reason == Reason::Bundle {
            Some(format!("{item} {}, so restoring it would make a second copy.", end.ending()))
        } else if stacks && (end.reason == Reason::Unknown || !end.has_whole_state) {
            Some(format!("The ledger does not say whether {item} joined another stack."))
        } else {
            None
        })
    }

    /// Returns the item of a last line. One that wore out is repaired, since it would otherwise end again at once.
    pub(super) fn as_it_ended(&self, end: &Line) -> Item {
        let mut item = end.item;
        match self.data.items.get(item.state.kind) {
            Some(kind) if kind.stacks() => item.state.durability = item.state.durability.max(1),
            Some(kind) if end.reason == Reason::WornOut || !end.has_whole_state => {
                item.state.durability = kind.maximum_durability(item.state);
            }
            _ => {}
        }
        item
    }

    /// Plans the delivery of an item that has ended. It keeps its id, so it can exist only once.
    pub(super) fn restore_to(&mut self, item: Item, owner: Person, ending: &str, reverses: Option<i64>) {
        let words = self.describe(item);
        let step = format!("Restore {words}, which {ending}, and deliver it to {}.", owner.name);
        self.plan.step(step, ("restore", words, owner.id, reverses));
        let to = self.delivery_to(owner);
        self.plan.changes.push(Change::MoveItem { item, from: Place::Mint, to, reverses });
    }

    /// Returns the chosen earlier owner, or else the usual one. If there is none, it says so in the plan.
    async fn choose_owner(
        &mut self,
        item: &str,
        history: &[Line],
        found: Option<&Whereabouts>,
        chosen: Option<CharacterId>,
    ) -> sqlx::Result<Option<Person>> {
        if let Some(found) = found.filter(|found| found.is_in_escrow) {
            self.refuse_escrow(found);
            return Ok(None);
        }
        let owners = lookup::earlier_owners(self.db, history, found).await?;
        let owner = owners.into_iter().find(|owner| chosen.is_none_or(|chosen| chosen == owner.id));
        match (owner, chosen) {
            (None, None) => self.plan.obstacle(format!("The ledger knows no earlier owner of {item}.")),
            (None, Some(_)) => self.plan.obstacle(format!("That character is no earlier owner of {item}.")),
            (Some(_), _) => {}
        }
        Ok(owner)
    }

    fn refuse_escrow(&mut self, found: &Whereabouts) {
        self.plan.obstacle(format!(
            "{} lies on the ground, or is the ticket of a running game. Try again when that is over.",
            self.describe(found.item)
        ));
    }

    /// Plans to take a stored item, and to deliver it to `to` or else to destroy it.
    fn move_item(&mut self, found: &Whereabouts, to: Option<Person>, reverses: Option<i64>) {
        if found.is_in_escrow {
            return self.refuse_escrow(found);
        }
        let item = self.describe(found.item);
        let fate = to.map_or("destroy it".into(), |owner| format!("deliver it to {}", owner.name));
        let step = format!("Take {item} from {}, and {fate}.", found.holder);
        self.plan.step(step, ("take", item, found.account, to.map(|owner| owner.id)));
        let to = to.map_or(Destination::Mint, |owner| self.delivery_to(owner));
        self.plan.accounts.insert(found.account);
        self.plan.changes.push(Change::MoveItem { item: found.item, from: found.place, to, reverses });
    }

    fn note_difference(&mut self, then: Item, now: Item) {
        let then = self.describe(then);
        if then != self.describe(now) {
            self.plan.note(format!("{then} has changed since, and goes back as it is now."));
        }
    }

    pub(super) async fn reverse_trade(&mut self, trade: i64) -> sqlx::Result<()> {
        let reversal = query("SELECT at FROM corrections WHERE trade = $1").bind(trade);
        if reversal.fetch_optional(self.db).await?.is_some() {
            return self.refuse("This trade has been reversed already.");
        }
        let of_trade =
            |sql| query(sql).bind(trade).bind_all([Reason::Trade, Reason::StoreSale].map(Reason::as_str));
        let items = of_trade(
            "SELECT * FROM item_ledger WHERE deal = $1 AND reason IN ($2, $3) ORDER BY from_owner, item",
        );
        let items = items.fetch_all(self.db).await?;
        let payments =
            of_trade("SELECT * FROM ledger WHERE deal = $1 AND reason IN ($2, $3) ORDER BY amount DESC, id");
        let payments = payments.fetch_all(self.db).await?;
        // Of an old trade only each item's last line is left, and nothing says what was paid for it.
        for row in &items {
            if row.flag("rolled_up")? {
                return self
                    .refuse("The ledger no longer has all of this trade. Return its items one by one.");
            }
        }
        let Some(first) = items.first().or(payments.first()) else {
            return self.refuse(format!("The ledger has no trade {trade}."));
        };
        let one = self.party(lookup::place_in(first, "from")?).await?;
        let other = self.party(lookup::place_in(first, "to")?).await?;
        let Some((one, other)) = one.zip(other) else {
            return self.refuse("One of the two characters is no longer known.");
        };
        let giver_and_taker =
            |from| if from == Place::Character(one.id) { (one, other) } else { (other, one) };

        self.plan.trade = Some(trade);
        self.plan.summary = format!("Reversed trade {trade} between {} and {}.", one.name, other.name);
        for row in &items {
            let line = lookup::line_in(row)?;
            let (giver, taker) = giver_and_taker(line.from);
            self.reverse_item(&line, giver, taker).await?;
        }
        // If both sides paid, only the difference goes back.
        if let Some(larger) = payments.first() {
            let smaller = payments.get(1).map_or(Ok(0), |line| line.number("amount"))?;
            let amount = Zen(larger.number::<u32>("amount")? - smaller);
            let (giver, taker) = giver_and_taker(lookup::place_in(larger, "from")?);
            self.collect_zen(taker, amount, Some(giver), Some(larger.number("id")?)).await?;
        }
        if self.plan.has_obstacles() {
            self.plan.summary =
                format!("Reversed a part of trade {trade} between {} and {}.", one.name, other.name);
            self.plan.note(
                "A trade is reversed only once. What is left can still be returned or restored by itself.",
            );
        }
        Ok(())
    }

    async fn party(&mut self, place: Place) -> sqlx::Result<Option<Person>> {
        let Place::Character(id) = place else { return Ok(None) };
        lookup::person(self.db, id).await
    }

    /// Plans to return a traded item, if the account that got it still has it.
    async fn reverse_item(&mut self, traded: &Line, giver: Person, taker: Person) -> sqlx::Result<()> {
        let item = self.describe(traded.item);
        match lookup::locate(self.db, traded.item.id).await? {
            Some(found) if found.account == taker.account => {
                self.note_difference(traded.item, found.item);
                self.move_item(&found, Some(giver), Some(traded.step));
            }
            Some(found) if found.account == giver.account => {
                self.plan.obstacle(format!("{item} is back with {} already.", found.holder));
            }
            Some(found) => {
                self.plan.obstacle(format!("{item} has gone on to {}, and stays there.", found.holder))
            }
            None => {
                let history = lookup::history(self.db, traded.item.id).await?;
                let ending = history.first().map_or("ended", Line::ending);
                self.plan.obstacle(format!("{item} cannot go back to {}: it {ending}.", giver.name));
            }
        }
        Ok(())
    }
}
