//! Changing a membership, and keeping the two families out of one guild or alliance.

use devias_protocol::{Family, Name};

use super::marks;
use crate::actors::Ctx;
use crate::features::known_gens::Membership;
use crate::features::saved_state::StateError;
use crate::features::{known_gens, known_guilds, saved_state, scores};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{GensCensus, Guild, Owner};
use crate::text;

pub(super) fn load(cx: &Ctx, id: PlayerId) -> Result<Membership, StateError> {
    saved_state::state(cx, Owner::character(&cx.players[id]))
}

/// Saves a character's membership together with its scores. Fails, and changes nothing, if the old one cannot be read.
pub(super) fn save(cx: &mut Ctx, owner: Owner, name: Name, new: Membership) -> Result<(), StateError> {
    let old: Membership = saved_state::state(cx, owner)?;
    saved_state::save_state(cx, owner, &new)?;
    for (family, score) in [(old.family, 0), (new.family, new.contribution)] {
        if let Some(family) = family {
            scores::set_score(cx, GensCensus::ranking_of(family), owner, name, score.into());
        }
    }
    Ok(())
}

/// Saves a player's membership, and shows it.
pub(super) fn change(cx: &mut Ctx, id: PlayerId, new: Membership) -> Result<(), StateError> {
    let before = known_gens::standing_of(cx, id);
    save(cx, Owner::character(&cx.players[id]), cx.players[id].name(), new)?;
    known_gens::read_membership(cx, id);
    marks::show_change(cx, id, before);
    Ok(())
}

/// Returns whether the guild or one of its allies has a member of this family. One who is not on this channel is known
/// from the census, and so only some seconds after joining.
pub(super) fn is_on_side_of(cx: &Ctx, guild: &Guild, family: Family) -> bool {
    let has_member = |guild: &Guild| {
        let mut here = known_guilds::players_of(cx, guild.id).into_iter();
        known_gens::is_counted_in_guild(cx, guild.id, family)
            || here.any(|id| known_gens::family_of(cx, id) == Some(family))
    };
    cx.data.gens.enabled && known_guilds::all(cx).side_of(guild).any(has_member)
}

/// Fails if the player would meet its rivals in this guild or its alliance.
pub(crate) fn check_guild_applicant(cx: &Ctx, id: PlayerId, guild: &Guild) -> Result<(), Text> {
    match known_gens::family_of(cx, id) {
        Some(family) if is_on_side_of(cx, guild, family.rival()) => Err(text!("gens.rivals_in_guild")),
        _ => Ok(()),
    }
}

/// Fails if an alliance of these two guilds would bring rivals together.
pub(crate) fn check_alliance(cx: &Ctx, own: &Guild, other: &Guild) -> Result<(), Text> {
    let clashes = |family: Family| is_on_side_of(cx, own, family) && is_on_side_of(cx, other, family.rival());
    if Family::ALL.into_iter().any(clashes) { Err(text!("gens.rivals_in_guild")) } else { Ok(()) }
}
