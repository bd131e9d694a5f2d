//! Guilds in the kit's store, which decides by the same rules as the real one.

use devias_protocol::{Emblem, GuildId, Name};

use super::{Client, Kit, MemoryStore};
use crate::kernel::{AccountId, CharacterId};
use crate::ledger::{
    FeeRefund, GuildAnswer, GuildChange, GuildFacts, GuildRequest, Guilds, News, SanctionKind,
};

/// All guilds, and the last id that one was given.
#[derive(Debug, Default)]
pub(super) struct StoredGuilds {
    all: Guilds,
    last_id: GuildId,
}

impl MemoryStore {
    /// Returns the guilds as they are saved.
    pub fn guilds(&self) -> &Guilds {
        &self.stored_guilds.all
    }

    /// Decides a request, as the store does for another channel or for an admin. The kit's channel does not hear of it
    /// before [`Kit::hear_of_guilds`], or before its own next request.
    pub fn decide_guild_request(&mut self, request: GuildRequest) -> GuildAnswer {
        let decision = self.guilds().decide(&request, &self.guild_facts(&request.change));
        let answer = decision.map(|(subject, update)| {
            self.stored_guilds.last_id = self.stored_guilds.last_id.max(subject);
            self.stored_guilds.all.apply(update);
            subject
        });
        assert_eq!(self.guilds().faults(), [""; 0], "after {request:?}");
        if let Some(refund) = request.refund.filter(|_| answer.is_err()) {
            let FeeRefund { delivery, payment } = *refund;
            self.deliveries.insert(delivery.id, delivery);
            self.payments.push(payment);
        }
        answer
    }

    fn guild_facts(&self, change: &GuildChange) -> GuildFacts {
        let ban_of =
            |account| self.sanctions.get(&(account, SanctionKind::Ban)).filter(|ban| ban.holds_at(self.now));
        let named = change.subjects().characters.into_iter().filter_map(|id| self.characters.get(&id));
        let available = named
            .map(|record| &record.character)
            .filter(|character| ban_of(character.account).is_none_or(|ban| ban.until.is_some()));
        let accounts = self.sanctions.keys().map(|(account, _)| *account);
        GuildFacts {
            now: self.now,
            next_id: GuildId(self.stored_guilds.last_id.0 + 1),
            characters: available
                .map(|character| (character.id, (character.account, character.name)))
                .collect(),
            banned: accounts.filter(|account| ban_of(*account).is_some()).collect(),
        }
    }

    /// Takes a character that is being deleted out of its guild, if it has one.
    pub(super) fn remove_from_guild(&mut self, character: CharacterId) {
        _ = self.decide_guild_request(GuildRequest::by_admin(GuildChange::Remove(character)));
    }

    /// Does to the account's guilds what its ban calls for, if it has one.
    pub(super) fn apply_ban_to_guilds(&mut self, account: AccountId) {
        let Some(ban) = self.sanctions.get(&(account, SanctionKind::Ban)) else { return };
        let own = self.characters.iter().filter(|(_, record)| record.character.account == account);
        let changes: Vec<_> = own.filter_map(|(id, _)| GuildChange::for_ban(*id, ban, self.now)).collect();
        for change in changes {
            _ = self.decide_guild_request(GuildRequest::by_admin(change));
        }
    }
}

impl Kit {
    /// Tells the world how the guilds are in the store, as the news of a real store would.
    pub fn hear_of_guilds(&mut self) {
        self.hear(News { social: Some(self.store.social_update()), ..News::default() });
    }

    /// Changes the guilds as an admin would, and tells the world at once.
    pub fn change_guilds(&mut self, change: GuildChange) -> GuildAnswer {
        let answer = self.store.decide_guild_request(GuildRequest::by_admin(change));
        self.hear_of_guilds();
        answer
    }

    /// Puts these clients into a new guild, whatever their levels and wherever they are. The first is its master. Panics
    /// if the name is bad or taken, or if one of them has a guild.
    pub fn form_guild(&mut self, name: &str, clients: &[Client]) -> GuildId {
        let characters: Vec<_> = clients.iter().map(|client| self.player(*client).character().id).collect();
        let founding =
            GuildChange::Found(characters[0], Name::new(name).expect("a name"), Emblem([0x12; 32]));
        let guild = self.change_guilds(founding).expect("the guild can be founded");
        for character in &characters[1..] {
            self.change_guilds(GuildChange::Admit(guild, *character)).expect("the client can join");
        }
        guild
    }
}
