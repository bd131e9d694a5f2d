//! Which player is in which family of the Gens, and where the families fight. `gens` has the rules that change this.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{Family, GensStanding, GuildId, MapId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::features::saved_state;
use crate::features::saved_state::SavedState;
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId};
use crate::ledger::{FeatureState, GensCensus, GensPlace, Owner, SideTable};
use crate::text;

/// What is saved of a character's part in the Gens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub family: Option<Family>,
    pub contribution: u32,
    /// When the wait for joining again began.
    pub left: Option<Timestamp>,
}

impl SavedState for Membership {
    const KEY: &str = "gens.member";
}

/// The members on this channel, and the store's last census of all of them.
#[derive(Default)]
pub(crate) struct KnownGens {
    /// Copies of the saved states, since every blow and every new view asks for them.
    members: SideTable<PlayerId, Membership>,
    places: BTreeMap<CharacterId, GensPlace>,
    guilds: BTreeSet<(GuildId, Family)>,
}

impl FeatureState for KnownGens {}

/// Copies what is saved for a player. Call it when the player enters the world, and after each change.
pub(crate) fn read_membership(cx: &mut Ctx, id: PlayerId) {
    let saved = saved_state::state(cx, Owner::character(&cx.players[id])).unwrap_or_default();
    cx.features.get_mut::<KnownGens>().members.insert(id, saved);
}

/// Replaces the census.
pub(crate) fn set_census(cx: &mut Ctx, census: GensCensus) {
    let known = cx.features.get_mut::<KnownGens>();
    known.places = census.places.into_iter().map(|place| (place.character, place)).collect();
    known.guilds = census.guilds.into_iter().collect();
}

/// Returns the places of both families, as of the census.
pub(crate) fn places(cx: &Ctx) -> impl Iterator<Item = &GensPlace> {
    cx.features.get::<KnownGens>().places.values()
}

/// Returns whether the census has a member of this family in the guild.
pub(crate) fn is_counted_in_guild(cx: &Ctx, guild: GuildId, family: Family) -> bool {
    cx.features.get::<KnownGens>().guilds.contains(&(guild, family))
}

/// Returns the player's family, or `None` if it has none or the server has no Gens.
pub(crate) fn family_of(cx: &Ctx, id: PlayerId) -> Option<Family> {
    cx.features.get::<KnownGens>().members.get(id)?.family.filter(|_| cx.data.gens.enabled)
}

/// See [`World::gens_of`](crate::World::gens_of).
pub(crate) fn standing_of(cx: &Ctx, id: PlayerId) -> Option<GensStanding> {
    let family = family_of(cx, id)?;
    let known = cx.features.get::<KnownGens>();
    let contribution = known.members[id].contribution;
    let counted = known.places.get(&cx.players.get(id)?.character().id);
    let place = counted.filter(|counted| counted.family == family).map(|counted| counted.place);
    Some(GensStanding { family, rank: cx.data.gens.rank(contribution, place), place, contribution })
}

/// Returns whether the two are of different families.
pub(crate) fn are_rivals(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    family_of(cx, id).is_some_and(|own| family_of(cx, other) == Some(own.rival()))
}

fn is_battle_zone(cx: &Ctx, map: MapId) -> bool {
    cx.data.gens.enabled && cx.data.rules.pvp.enabled && cx.data.gens.battle_zones.contains(&map)
}

/// A mini-game's copy of a map has its own rules, and is never a battle zone.
fn is_in_battle_zone(cx: &Ctx, id: PlayerId) -> bool {
    let instance = &cx.instances[cx.players[id].instance()];
    instance.session.is_none() && is_battle_zone(cx, instance.map)
}

/// Returns whether the two are rivals in one battle zone, where they fight without blame.
pub(crate) fn are_at_war(cx: &Ctx, id: PlayerId, other: PlayerId) -> bool {
    cx.players[id].instance() == cx.players[other].instance()
        && is_in_battle_zone(cx, id)
        && are_rivals(cx, id, other)
}

/// Returns whether the player is where it can be in no party.
pub(crate) fn forbids_party(cx: &Ctx, id: PlayerId) -> bool {
    !cx.data.gens.has_parties_in_zones && is_in_battle_zone(cx, id)
}

/// Fails if the map is a battle zone and the player is in no family. One who is there already may move within it.
pub(crate) fn check_entry(cx: &Ctx, id: PlayerId, map: MapId) -> Result<(), Text> {
    let is_there = cx.instances[cx.players[id].instance()].map == map;
    if is_battle_zone(cx, map) && !is_there && family_of(cx, id).is_none() {
        return Err(text!("gens.members_only"));
    }
    Ok(())
}
