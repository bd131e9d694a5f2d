//! What only one account on the whole server can have, such as a badge for being first.

use std::collections::BTreeMap;

use crate::actors::{Ctx, Event, Notice};
use crate::kernel::AccountId;
use crate::kernel::texts::Text;
use crate::ledger::{Checkpoint, Claim, FeatureState, Run};

/// The claims that the store has granted, and those that this channel has made and that are not decided yet.
#[derive(Default)]
pub(crate) struct Claims {
    settled: BTreeMap<String, Claim>,
    /// This channel's undecided claims, each with any text to announce if it wins.
    open: BTreeMap<String, (Claim, Option<Text>)>,
}

/// Where an account stands with one of a limited number of places. See [`World::claim_place`](crate::World::claim_place).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum PlaceClaim {
    /// The account has a place, and keeps it for ever.
    Held,
    /// The store is being asked. Ask again at [`Event::ClaimDecided`].
    Asked,
    /// Others have all the places.
    NoneLeft,
}

impl FeatureState for Claims {
    fn adopt_run(&mut self, run: &mut Run) {
        self.settled = run.claims.drain(..).map(|claim| (claim.key.clone(), claim)).collect();
    }

    /// An open claim is settled by the answer to its checkpoint, so it is sent only once.
    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.claims = self.open.values().map(|(claim, _)| claim.clone()).collect();
    }
}

/// See [`World::claim`](crate::World::claim).
pub(crate) fn claim(cx: &mut Ctx, key: &str, account: AccountId, announcement: Text) {
    let Some(name) = cx.name_of(account).filter(|_| claimant(cx, key).is_none()) else { return };
    let claim = Claim { key: key.into(), account, name };
    cx.features.get_mut::<Claims>().open.entry(key.into()).or_insert((claim, Some(announcement)));
    cx.confirm_when_saved();
}

/// See [`World::claim_place`](crate::World::claim_place).
///
/// Each place is the claim of a numbered key. Every channel asks for the lowest number that it knows to be free, so the
/// numbers that are taken have no gap, and counting them gives the next one.
pub(crate) fn claim_place(cx: &mut Ctx, key: &str, places: u16, account: AccountId) -> PlaceClaim {
    let prefix = format!("{key}/");
    let Claims { settled, open } = cx.features.get::<Claims>();
    let mut taken = 0;
    for claim in claims_under(cx, &prefix) {
        if claim.account == account {
            return PlaceClaim::Held;
        }
        taken += 1;
    }
    let undecided = open.range(prefix.clone()..).take_while(|(key, _)| key.starts_with(&prefix));
    for (_, (claim, _)) in undecided {
        if claim.account == account {
            return PlaceClaim::Asked;
        }
        taken += 1;
    }
    let is_free = |key: &String| !settled.contains_key(key) && !open.contains_key(key);
    let free = (taken..usize::from(places)).map(|number| format!("{prefix}{number}")).find(is_free);
    let Some((key, name)) = free.zip(cx.name_of(account)) else { return PlaceClaim::NoneLeft };
    cx.features.get_mut::<Claims>().open.insert(key.clone(), (Claim { key, account, name }, None));
    cx.confirm_when_saved();
    PlaceClaim::Asked
}

/// See [`World::claimant`](crate::World::claimant).
pub(crate) fn claimant<'cx>(cx: &'cx Ctx, key: &str) -> Option<&'cx Claim> {
    cx.features.get::<Claims>().settled.get(key)
}

/// See [`World::claims_under`](crate::World::claims_under).
pub(crate) fn claims_under<'cx>(cx: &'cx Ctx, prefix: &str) -> impl Iterator<Item = &'cx Claim> {
    let from_prefix = cx.features.get::<Claims>().settled.range(prefix.to_owned()..);
    from_prefix.map(|(_, claim)| claim).take_while(move |claim| claim.key.starts_with(prefix))
}

/// Notes who has each key. Returns the announcements of the claims that this channel made and won.
pub(crate) fn settle_claims(cx: &mut Ctx, winners: Vec<Claim>) -> Vec<Text> {
    let mut announcements = Vec::new();
    for winner in winners {
        let own = cx.features.get_mut::<Claims>().open.remove(&winner.key);
        if let Some((own, announcement)) = own {
            cx.notify(Event::ClaimDecided(own.account));
            if own == winner {
                announcements.extend(announcement);
                cx.notices.push_back(Notice::AccountChanged(winner.account));
            }
        }
        cx.features.get_mut::<Claims>().settled.insert(winner.key.clone(), winner);
    }
    announcements
}
