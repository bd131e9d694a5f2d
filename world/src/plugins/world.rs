//! The world as plugins are given it.

use ref_cast::{RefCastCustom, ref_cast_custom};

use crate::actors::Ctx;

/// One channel's whole game, as a plugin sees it. The methods below are grouped by subject.
///
/// Ids of players, monsters and sessions that are gone are harmless: a question gives `None`, and an action does nothing.
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct World {
    pub(crate) cx: Ctx,
}

/// The same state, with the plugins' methods in place of the rules' own.
#[ref_cast_custom]
pub(crate) fn as_world(cx: &Ctx) -> &World;

#[ref_cast_custom]
pub(crate) fn as_world_mut(cx: &mut Ctx) -> &mut World;
