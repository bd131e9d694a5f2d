//! Who may strike whom among the members of a mini-game, and among the teams of a map.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::actors::{Ctx, Team};
use crate::kernel::{AccountId, InstanceId, PlayerId, SessionId};
use crate::ledger::FeatureState;

/// Which of a session's members may strike each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hostility {
    /// No member may strike another.
    Nobody,
    /// Members of different teams may. A member without a team neither strikes nor is struck.
    OtherTeams,
    /// Each member may strike every other.
    Everyone,
}

/// Where one member stands in a session that has set its hostility.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub hostility: Hostility,
    pub team: Option<Team>,
    /// The hostility holds only here, or everywhere if this is `None`.
    pub venue: Option<InstanceId>,
}

#[derive(Default)]
pub(crate) struct Sides(BTreeMap<(AccountId, SessionId), Side>);

impl FeatureState for Sides {}

pub(crate) fn set_side(cx: &mut Ctx, account: AccountId, session: SessionId, side: Option<Side>) {
    let Sides(sides) = cx.features.get_mut();
    match side {
        Some(side) => sides.insert((account, session), side),
        None => sides.remove(&(account, session)),
    };
}

/// Whether a game that both are playing makes them foes. `None` if no game has a say, so that the usual rules hold.
pub(super) fn are_foes(cx: &Ctx, id: PlayerId, other: PlayerId) -> Option<bool> {
    if let Some((own, other)) = cx.players[id].map_team.zip(cx.players[other].map_team) {
        return Some(own != other);
    }
    let Sides(sides) = cx.features.get();
    let account = cx.players[id].character().account;
    let other_account = cx.players[other].character().account;
    let here = cx.players[id].instance();
    let own = sides.range((account, SessionId(i64::MIN))..=(account, SessionId(i64::MAX)));
    own.filter(|(_, side)| side.venue.is_none_or(|venue| venue == here)).find_map(|((_, session), side)| {
        let other_side = sides.get(&(other_account, *session))?;
        Some(match side.hostility {
            Hostility::Nobody => false,
            Hostility::OtherTeams => side.team.zip(other_side.team).is_some_and(|(own, other)| own != other),
            Hostility::Everyone => true,
        })
    })
}
