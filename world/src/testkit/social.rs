//! Guilds, friends and letters in the kit's store.

use super::MemoryStore;
use crate::ledger::{SocialAnswers, SocialReply, SocialRequests, SocialUpdate};

impl MemoryStore {
    /// Returns all that the kit's channel keeps a copy of. Tests have little of it, so the kit always sends it whole.
    pub(super) fn social_update(&self) -> SocialUpdate {
        let guilds = self.guilds().iter().map(|guild| (guild.id, Some(guild.clone()))).collect();
        SocialUpdate { is_complete: true, guilds, ..SocialUpdate::default() }
    }

    /// Decides a checkpoint's requests, as the real store does.
    pub(super) fn decide_social(&mut self, requests: SocialRequests) -> SocialReply {
        let guilds = requests.guilds.into_iter().map(|request| self.decide_guild_request(request)).collect();
        let answers = SocialAnswers { guilds, messenger: self.decide_messenger(requests.messenger) };
        SocialReply { answers, update: Some(self.social_update()) }
    }
}
