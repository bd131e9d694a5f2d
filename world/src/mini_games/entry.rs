//! Admission.

use std::sync::Arc;

use devias_protocol::{ItemKind, Zen};

use super::session::Member;
use super::{KindRules, MiniGameDefinition, SessionEvent, SessionId};
use crate::saving::Goods;
use crate::{GameData, PlayerId, Text, World, text};

/// Why a player was not let in. Nothing was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryRefusal {
    AlreadyPlaying,
    /// Dead, between maps, trading, or at the chaos machine.
    Busy,
    NotBesideNpc,
    Outlaw,
    Closed,
    /// The party's session admits nobody more, or began before this player joined the party.
    PartyHasBegun,
    Full,
    LevelTooLow(u16),
    LevelTooHigh(u16),
    PartyNeeded(u8),
    TicketMissing(ItemKind),
    FeeMissing(Zen),
}

impl EntryRefusal {
    pub fn text(self, data: &GameData) -> Text {
        match self {
            Self::AlreadyPlaying => text!("core.entry_already_playing"),
            Self::Busy => text!("core.not_now"),
            Self::NotBesideNpc => text!("core.too_far"),
            Self::Outlaw => text!("core.entry_outlaw"),
            Self::Closed => text!("core.entry_closed"),
            Self::PartyHasBegun => text!("core.entry_party_has_begun"),
            Self::Full => text!("core.entry_full"),
            Self::LevelTooLow(level) => text!("core.level_needed", level = level),
            Self::LevelTooHigh(level) => text!("core.entry_level_too_high", level = level),
            Self::PartyNeeded(size) => text!("core.entry_party_needed", size = size),
            Self::TicketMissing(ticket) => {
                text!("core.entry_ticket_missing", ticket = data.items.name(ticket))
            }
            Self::FeeMissing(zen) => text!("core.zen_needed", zen = zen),
        }
    }
}

impl World {
    /// The undecided session of this kind that the player's party is in.
    pub fn party_session(&self, id: PlayerId, kind: &str) -> Option<SessionId> {
        let party = self.players.get(id)?.party?;
        let mut of_party =
            self.sessions.iter().filter(|(_, session)| session.party == Some(party) && !session.decided);
        of_party.find(|(_, session)| session.definition().kind == kind).map(|(id, _)| id)
    }

    /// Admits a player to its party's session of this kind, under that session's own definition even if its day
    /// has passed, or else to a new session of this definition.
    ///
    /// The ticket and the fee are held until the session settles them, and come back if the server stops first.
    pub fn enter_mini_game(
        &mut self,
        id: PlayerId,
        wanted: &Arc<MiniGameDefinition>,
    ) -> Result<SessionId, EntryRefusal> {
        let running = self.party_session(id, wanted.kind);
        let definition = running.map_or(wanted, |session| self.sessions[session].definition()).clone();
        self.check_entry(id, &definition, running)?;
        let goods = self.take_stake(id, &definition)?;
        let stake = (!goods.is_empty())
            .then(|| self.hold_in_escrow(id, goods, text!("core.entry_refund", game = definition.name)));

        let session = running.unwrap_or_else(|| self.open_session(definition.clone(), id));
        self.sessions[session].members.push(Member {
            player: id,
            stake,
            has_arrived: definition.venue.is_none(),
        });
        if let Some((venue, instance)) = definition.venue.zip(self.sessions[session].instance()) {
            let (_, tile) = self.arrival_place(venue.arrival_gate, Some(instance));
            self.teleport(id, instance, tile, self.data.maps.arrival(venue.arrival_gate).facing);
        }
        self.players[id].session = Some(session);
        self.notify_session(session, SessionEvent::Joined(id));
        if let (None, Some(KindRules::Session(rules))) = (running, definition.rules.clone()) {
            let game = self.run_as(definition.plugin, |world| rules.start(world, session));
            self.put_game_back(session, game);
        }
        Ok(session)
    }

    fn check_entry(
        &self,
        id: PlayerId,
        definition: &MiniGameDefinition,
        running: Option<SessionId>,
    ) -> Result<(), EntryRefusal> {
        let require = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
        let (player, entry) = (self.players.get(id).ok_or(EntryRefusal::Busy)?, &definition.entry);
        require(player.session.is_none(), EntryRefusal::AlreadyPlaying)?;
        require(player.can_act() && !player.is_busy(), EntryRefusal::Busy)?;
        require(entry.npcs.is_empty() || self.is_beside_npc(id, &entry.npcs), EntryRefusal::NotBesideNpc)?;
        require(entry.outlaws || !self.is_outlaw(id), EntryRefusal::Outlaw)?;
        match running.map(|session| &self.sessions[session]) {
            Some(session) => {
                require(session.invited.contains(&player.character().id), EntryRefusal::PartyHasBegun)?;
                require(session.members.len() < entry.max_players.into(), EntryRefusal::Full)?;
            }
            None => require(definition.schedule.is_open(&self.calendar), EntryRefusal::Closed)?,
        }
        require(player.level() >= *entry.levels.start(), EntryRefusal::LevelTooLow(*entry.levels.start()))?;
        require(player.level() <= *entry.levels.end(), EntryRefusal::LevelTooHigh(*entry.levels.end()))?;
        require(self.party_of(id).len() >= entry.min_party.into(), EntryRefusal::PartyNeeded(entry.min_party))
    }

    /// The server finds the ticket itself, since clients number slots in different ways or not at all.
    fn take_stake(&mut self, id: PlayerId, definition: &MiniGameDefinition) -> Result<Goods, EntryRefusal> {
        let (player, fee) = (&self.players[id], definition.entry.fee);
        let mut belongings = player.belongings().clone();
        let take = |kind| {
            belongings
                .take_piece(kind, &self.data.items, &mut self.serials)
                .ok_or(EntryRefusal::TicketMissing(kind))
        };
        let ticket = definition.entry.ticket.map(take).transpose()?;
        let purse = player.character().zen.checked_sub(fee).ok_or(EntryRefusal::FeeMissing(fee))?;
        self.replace_belongings(id, belongings);
        if fee > Zen(0) {
            self.set_zen(id, purse);
        }
        Ok(Goods { zen: fee, items: ticket.into_iter().collect() })
    }
}
