//! An admin's corrections.

mod characters;
mod goods;
mod personal_stores;

use devias_world::CharacterId;

use super::*;
use crate::store::undo::{Approval, Preview, Request, Verdict};

const ARMOR: ItemKind = ItemKind::new(8, 1);
const POTION: ItemKind = ItemKind::new(14, 1);

/// A lucky Dragon Armor +9.
fn armor(id: i64) -> Item {
    Item { id: ItemId(id), state: ItemState { luck: true, ..GAME.data.items.fresh(ARMOR, 9).into() } }
}

fn potions(id: i64) -> Item {
    Item { id: ItemId(id), state: ItemState { durability: 3, ..GAME.data.items.fresh(POTION, 0).into() } }
}

fn approval(preview: &Preview) -> Approval {
    Approval::new("boss", "a test", rand::random::<u128>().to_string(), &preview.code).unwrap()
}

fn trade(deal: i64) -> Cause {
    Cause { deal: Some(deal), ..Reason::Trade.into() }
}

impl Fixture {
    fn places(&self) -> [Place; 2] {
        [&self.ann, &self.bob].map(|record| Place::Character(record.character.id))
    }

    /// Logs both accounts in, saves the checkpoint that `fill` makes of their characters, and logs them out.
    async fn play(&mut self, fill: impl FnOnce(&mut Checkpoint, Vec<CharacterRecord>)) {
        let mut records = Vec::new();
        for account in [ANN, BOB] {
            records.extend(self.channel.take_account(account).await.unwrap().unwrap().characters);
        }
        let fence = self.store.fetch(query("SELECT * FROM fences WHERE channel = 1")).await.unwrap();
        let number = fence[0].number::<i64>("last_checkpoint").unwrap() + 1;
        let mut checkpoint = Checkpoint { at: Timestamp::now(), ..self.checkpoint(number) };
        fill(&mut checkpoint, records);
        self.channel.save(&checkpoint).await;
        self.channel.release_accounts(&[ANN, BOB]).await.unwrap();
    }

    /// Plays a move of items between characters and the mint. An item's slot follows from its id.
    async fn move_items(&mut self, items: &[Item], (from, to): (Place, Place), cause: impl Into<Cause>) {
        let cause = cause.into();
        self.play(|checkpoint, _| {
            for item in items {
                if let Place::Character(id) = from {
                    checkpoint.items_removed.push((Holder::Character(id), item.id));
                }
                if let Place::Character(id) = to {
                    let placed = PlacedItem { slot: Slot(40 + item.id.0 as u8), ..in_bag(*item) };
                    checkpoint.items_placed.push((Holder::Character(id), placed));
                }
                checkpoint.item_moves.push(ItemMove::new((from, to), *item, cause.clone()));
            }
        })
        .await;
    }

    /// Plays a payment between characters and the mint.
    async fn pay(&mut self, amount: u32, (from, to): (Place, Place), cause: impl Into<Cause>) {
        let cause = cause.into();
        self.play(|checkpoint, records| {
            for CharacterRecord { mut character, .. } in records {
                if from == Place::Character(character.id) {
                    character.zen.0 -= amount;
                } else if to == Place::Character(character.id) {
                    character.zen.0 += amount;
                }
                checkpoint.characters.push(character);
            }
            let id = checkpoint.number.0;
            checkpoint.payments.push(Payment {
                id,
                from,
                to,
                amount: amount.into(),
                reason: cause.reason.as_str(),
            });
            checkpoint.payment_causes.insert(id, cause);
        })
        .await;
    }

    async fn preview(&mut self, request: &Request) -> Preview {
        self.store.preview_undo(&GAME.data, request).await.unwrap()
    }

    async fn attempt(&mut self, request: &Request, approval: &Approval) -> Verdict {
        self.store.try_undo(&GAME.data, request, approval).await.unwrap()
    }

    /// Carries the request out, checks the audit, and returns the preview.
    async fn undo(&mut self, request: Request) -> Preview {
        let preview = self.preview(&request).await;
        let verdict = self.attempt(&request, &approval(&preview)).await;
        assert!(matches!(verdict, Verdict::Done(_)), "{verdict:?} after {preview:?}");
        assert_eq!(self.store.faults().await, "");
        preview
    }

    async fn refuses(&mut self, request: Request, words: &str) {
        let preview = self.preview(&request).await;
        assert!(
            preview.steps.is_empty() && preview.obstacles.concat().contains(words),
            "{words}: {preview:?}"
        );
        assert_eq!(self.attempt(&request, &approval(&preview)).await, Verdict::Changed);
    }

    /// Returns the Zen and the ids of the items that wait for the account in deliveries.
    async fn delivered(&mut self, account: AccountId) -> (u32, Vec<i64>) {
        let deliveries = self.store.record_of(account).await.deliveries;
        let items = deliveries.iter().flat_map(|delivery| &delivery.goods.items).map(|item| item.id.0);
        (deliveries.iter().map(|delivery| delivery.goods.zen.0).sum(), items.collect())
    }

    async fn character(&mut self, account: AccountId) -> CharacterRecord {
        self.store.record_of(account).await.characters.remove(0)
    }
}
