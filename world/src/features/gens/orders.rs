//! An admin's change to the membership of a character that may be offline.

use devias_protocol::Family;
use serde::{Deserialize, Serialize};

use super::membership;
use crate::actors::Ctx;
use crate::data::gens::MOST_CONTRIBUTION;
use crate::features::known_gens::Membership;
use crate::features::saved_state::SavedState;
use crate::features::{known_gens, party};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId};
use crate::ledger::{AccountOrder, AccountRecord, Character, Owner};

/// Sets a character's family and contribution, whatever the rules of joining say. Orders hold it as JSON, so its names
/// must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GensOrder {
    /// The character, which must be of the order's account.
    pub character: CharacterId,
    /// With `None` the character leaves, and may join again at once.
    pub family: Option<Family>,
    /// A member gets at least 1.
    pub contribution: u32,
}

impl GensOrder {
    pub(crate) const TOPIC: &str = "core.gens";

    /// Returns the order to store. An account gets at most one order with each `key`.
    pub fn for_account(self, account: AccountId, key: String) -> AccountOrder {
        let details = serde_json::to_string(&self).expect("numbers and names can be written as JSON");
        AccountOrder { account, key, topic: Self::TOPIC.into(), details }
    }

    fn membership(self) -> Membership {
        let contribution = self.family.map_or(0, |_| self.contribution.clamp(1, MOST_CONTRIBUTION));
        Membership { family: self.family, contribution, left: None }
    }
}

/// Carries an order out. One for a character that has been deleted since does nothing.
pub(crate) fn obey_order(cx: &mut Ctx, account: AccountId, details: &str) -> Result<(), Text> {
    let order: GensOrder = serde_json::from_str(details).map_err(Text::plain)?;
    let playing = cx.accounts.player_here_or_away(account);
    if let Some(id) = playing.filter(|id| cx.players[*id].character().id == order.character) {
        membership::change(cx, id, order.membership())?;
        if party::party_of(cx, id).into_iter().any(|other| known_gens::are_rivals(cx, id, other)) {
            super::leave_party(cx, id);
        }
        return Ok(());
    }
    let resting = cx.accounts.held.get(&account).into_iter().flat_map(|held| &held.resting);
    let found = resting.map(|hero| &hero.character).find(|character| character.id == order.character);
    if let Some(name) = found.map(|character| character.name) {
        membership::save(cx, Owner::Character(account, order.character), name, order.membership())?;
    }
    Ok(())
}

/// Returns the family and the contribution of a stored character, once the orders that wait are carried out.
pub fn saved_gens(record: &AccountRecord, character: &Character) -> Option<(Family, u32)> {
    let waiting = record.orders.iter().filter(|order| order.topic == GensOrder::TOPIC);
    let mut orders = waiting.filter_map(|order| serde_json::from_str::<GensOrder>(&order.details).ok());
    let ordered = orders.rfind(|order| order.character == character.id).map(GensOrder::membership);
    let owner = Owner::Character(character.account, character.id);
    let state = record.states.iter().find(|state| state.owner == owner && state.key == Membership::KEY);
    let own = ordered.or_else(|| serde_json::from_str(&state?.json).ok())?;
    Some((own.family?, own.contribution))
}
