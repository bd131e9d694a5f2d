//! This channel's copy of all guilds. The database owns them, and `guilds` keeps the copy up to date.

use devias_protocol::{GuildId, GuildRank, GuildRelation};

use crate::actors::Ctx;
use crate::features::presence;
use crate::kernel::PlayerId;
use crate::ledger::{FeatureState, Guild, GuildUpdate, Guilds, Run};

/// The guilds as the store last reported them.
#[derive(Default)]
pub(crate) struct KnownGuilds(Guilds);

impl FeatureState for KnownGuilds {
    fn adopt_run(&mut self, run: &mut Run) {
        self.0 = run.social.guilds.drain(..).filter_map(|(_, guild)| guild).collect();
    }
}

/// Returns all guilds.
pub(crate) fn all(cx: &Ctx) -> &Guilds {
    &cx.features.get::<KnownGuilds>().0
}

/// Changes the copy, and returns those guilds as they were before.
pub(crate) fn apply(cx: &mut Ctx, update: GuildUpdate) -> GuildUpdate {
    cx.features.get_mut::<KnownGuilds>().0.apply(update)
}

/// See [`World::guild_of`](crate::World::guild_of).
pub(crate) fn guild_of(cx: &Ctx, id: PlayerId) -> Option<&Guild> {
    all(cx).of(cx.players.get(id)?.character().id)
}

/// See [`World::guild_rank`](crate::World::guild_rank).
pub(crate) fn rank_of(cx: &Ctx, id: PlayerId) -> Option<GuildRank> {
    guild_of(cx, id)?.rank_of(cx.players[id].character().id)
}

/// Returns the player's guild, if the player is its master.
pub(crate) fn guild_led_by(cx: &Ctx, id: PlayerId) -> Option<&Guild> {
    guild_of(cx, id).filter(|_| rank_of(cx, id) == Some(GuildRank::Master))
}

/// See [`World::guild_players`](crate::World::guild_players).
pub(crate) fn players_of(cx: &Ctx, guild: GuildId) -> Vec<PlayerId> {
    let members = all(cx).get(guild).into_iter().flat_map(|guild| &guild.members);
    members.filter_map(|member| presence::player_here(cx, member.character)).collect()
}

/// See [`World::guild_relation`](crate::World::guild_relation).
pub(crate) fn relation(cx: &Ctx, id: PlayerId, other: PlayerId) -> GuildRelation {
    match (guild_of(cx, id), guild_of(cx, other)) {
        (Some(own), Some(other)) => all(cx).relation(own, other),
        _ => GuildRelation::Neutral,
    }
}
