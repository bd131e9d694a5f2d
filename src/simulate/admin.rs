//! Gifts through the API and an admin's corrections. They reach the database from outside the channels, and so go on
//! through crashes.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use devias_protocol::{Name, Zen};
use devias_world::host::{AdminAction, Holder, Serials};
use devias_world::saving::Recipient;
use devias_world::{AccountId, CharacterId, ItemId, Text};

use super::Count;
use super::assets::Asset;
use super::errands::RENA;
use super::model::{Change, Side, exactly};
use super::pair::{Errand, Pair};
use crate::store::undo::{Approval, Request, Verdict};
use crate::store::{DeliveryKey, Parcel, Receipt, Sent, Store};

const ACTOR: &str = "simulator";
/// After this time the admin restores what it has taken.
const SECOND_THOUGHT: Duration = Duration::from_secs(1);

/// What a pair has asked the admin for.
#[derive(Clone, Copy)]
pub enum Wish {
    /// A Rena and some Zen, from a shop that sends its request twice.
    Gift(Side, u32),
    /// Zen from this side to the other.
    MoveZen(Side, u32),
    /// One of this side's Rena is taken away, and later restored.
    TakeRena(Side),
    RestoreRena(Side, ItemId),
}

impl Wish {
    fn change(self) -> Change {
        match self {
            Wish::Gift(to, zen) => vec![(to, Asset::Rena, 1), (to, Asset::Zen, zen.into())],
            Wish::MoveZen(from, zen) => {
                vec![(from, Asset::Zen, -i64::from(zen)), (1 - from, Asset::Zen, zen.into())]
            }
            Wish::TakeRena(from) => vec![(from, Asset::Rena, -1)],
            Wish::RestoreRena(to, _) => vec![(to, Asset::Rena, 1)],
        }
    }
}

impl Pair {
    /// The bots play on while the admin works. What comes of it is a delivery, which only a census can count.
    pub async fn ask_admin(&self, side: Side) -> Errand {
        let zen = self.roll(1..100_000);
        let wish =
            [Wish::Gift(side, zen), Wish::MoveZen(side, zen), Wish::TakeRena(side)][self.roll(0..3_usize)];
        self.provide(side, RENA, 0).await?;
        let delay = Duration::from_millis(self.roll(0..4000));
        let due = self.state().now + delay;
        self.state().wish = Some((due, wish));
        match wish {
            Wish::MoveZen(..) => self.trade(side).await,
            _ => self.visit_vault(side).await,
        }
    }
}

pub struct Admin {
    pub database: Store,
    serials: Serials,
    wishes_granted: u32,
}

impl Admin {
    pub async fn new(mut database: Store) -> Result<Admin> {
        let serials = Serials::new(database.claim_run().await?);
        Ok(Admin { database, serials, wishes_granted: 0 })
    }

    /// Makes one attempt at the pair's wish, if that is due.
    pub async fn attend_to(&mut self, pair: &Pair) -> Result<()> {
        let now = pair.state().now;
        let Some((_, wish)) = pair.state().wish.filter(|(due, _)| *due <= now) else { return Ok(()) };
        let names = pair.names();
        let request = match wish {
            Wish::Gift(to, zen) => {
                self.give(pair, names[to], Zen(zen)).await?;
                return self.note_granted(pair, wish, Count::ApiGifts);
            }
            Wish::MoveZen(from, zen) => Request::TakeZen {
                from: Holder::Character(self.find(names[from]).await?.1),
                amount: Zen(zen),
                to: Some(self.find(names[1 - from]).await?.1),
            },
            Wish::TakeRena(from) => {
                let (account, _) = self.find(names[from]).await?;
                let items = self.database.items_of(account).await?;
                let rena = items.iter().find(|(place, item)| item.state.kind == RENA && place != "escrow");
                let (_, rena) = rena.context("a Rena that a bot was shown is not in the database")?;
                Request::TakeItem(rena.id)
            }
            Wish::RestoreRena(to, item) => {
                Request::RestoreItem { item, to: Some(self.find(names[to]).await?.1), takes_price: false }
            }
        };
        let preview = self.database.preview_undo(&pair.data, &request).await?;
        ensure!(preview.obstacles.is_empty(), "a correction is refused: {}", preview.obstacles.join(" "));
        let key = self.wishes_granted.to_string();
        let approval =
            Approval::new(ACTOR, "A bot has asked.", key, &preview.code).map_err(|it| anyhow!(it))?;
        match self.database.try_undo(&pair.data, &request, &approval).await? {
            Verdict::Held(_) | Verdict::Changed => Ok(()),
            Verdict::DoneBefore => bail!("a new correction counts as done before"),
            Verdict::Done(_) => {
                let again = self.database.try_undo(&pair.data, &request, &approval).await?;
                ensure!(again == Verdict::DoneBefore, "a repeated correction came to {again:?}");
                self.note_granted(pair, wish, Count::Corrections)?;
                if let (Wish::TakeRena(side), Request::TakeItem(item)) = (wish, request) {
                    pair.state().wish = Some((now + SECOND_THOUGHT, Wish::RestoreRena(side, item)));
                }
                Ok(())
            }
        }
    }

    async fn find(&mut self, name: Name) -> Result<(AccountId, CharacterId)> {
        let account = self.database.account(name).await?.context("a bot's account is gone")?.id;
        let record = self.database.peek_at(account).await?;
        Ok((account, record.characters.first().context("a bot's character is gone")?.character.id))
    }

    async fn give(&mut self, pair: &Pair, name: Name, zen: Zen) -> Result<()> {
        let (account, character) = self.find(name).await?;
        let key = DeliveryKey { token: ACTOR.into(), key: self.wishes_granted.to_string() };
        let parcel = Parcel {
            to: Recipient { account, character: Some(character) },
            note: Text::plain("A gift"),
            zen,
            items: vec![pair.data.items.fresh(RENA, 0)],
            orders: Vec::new(),
        };
        let receipt = Receipt { account, request: "{}".into(), answer: "{}".into() };
        let line = AdminAction::new(ACTOR, format!("Sent {name} a gift."));
        for expected in [Sent::Now, Sent::Before(receipt.clone())] {
            let sent = self.database.send_parcel(&mut self.serials, &key, &parcel, &receipt, &line).await?;
            ensure!(sent == expected, "a gift came to {sent:?}, and not to {expected:?}");
        }
        Ok(())
    }

    fn note_granted(&mut self, pair: &Pair, wish: Wish, count: Count) -> Result<()> {
        self.wishes_granted += 1;
        pair.count(count);
        let state = &mut *pair.state();
        state.wish = None;
        let change = wish.change();
        let question = state.model.ask(vec![exactly(&change)]);
        state.model.confirm(question, &change).map_err(|fault| anyhow!(fault))
    }
}
