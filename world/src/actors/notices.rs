//! What has happened in a step, for later layers and for plugins.

use devias_protocol::{GateId, MonsterKind, Name, QuestStep, SkillId, Zen};

use super::channels::ChannelMessage;
use super::chat::Chat;
use super::context::Ctx;
use super::guild_events::GuildEvent;
use super::hunt_ending::HuntEnding;
use crate::data::items::{Item, ItemState};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ChannelId, CharacterId, MonsterId, PanelId, PlayerId, SessionId};

/// Something that has happened in the world, which plugins can hear of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The channel has started, with its saved state and its resumed sessions, and nobody is in it yet.
    Started,
    /// New seed data is in force.
    Reloaded,
    /// A panel was opened on one of the account's screens. It is drawn after the hooks have run.
    PanelOpened(AccountId, PanelId),
    /// A game client has logged in to this account, whose saved states can now be read. No character is chosen yet.
    LoggedIn(AccountId),
    /// A character has come into the world.
    Entered(PlayerId),
    /// A player's client has loaded a map: after entering the world, travelling or respawning.
    Arrived(PlayerId),
    /// A player is leaving the world. It is still there while the hooks run. If a dungeon
    /// [keeps its place](SessionEvent::Away), it may enter again under the same id.
    Leaving(PlayerId),
    /// A player has typed `/offlevel`, and its client is gone. Its character stays in the world and hunts.
    HuntBegan(PlayerId),
    /// An offline hunt is over. [`Leaving`](Self::Leaving) follows.
    HuntEnded {
        /// The hunter.
        player: PlayerId,
        /// Why it is over.
        ending: HuntEnding,
    },
    /// Something came into the bag, or the player entered the world with it.
    ItemsGained(PlayerId),
    /// A session has taken a stake from the account's purse, or has given one back.
    StakeMoved(AccountId),
    /// The account has paid in a shop with a plugin's currency.
    CurrencySpent(AccountId),
    /// The store has decided a claim that this channel made for the account, for it or against it. The account may have
    /// left meanwhile.
    ClaimDecided(AccountId),
    /// Another channel has changed what [`World::server_value`](crate::World::server_value) returns for one key or more.
    ServerStateChanged,
    /// A guild has changed, on this channel or elsewhere.
    Guild(GuildEvent),
    /// A character has come online or gone offline, on this channel or on another. A game master who hides seems to go
    /// offline.
    PresenceChanged {
        /// The character's id.
        character: CharacterId,
        /// The character's name.
        name: Name,
        /// The channel that it is on now, or `None` if it is offline.
        channel: Option<ChannelId>,
    },
    /// A player has gained a level. This comes once for each level.
    LevelGained(PlayerId),
    /// A player has gained a master level. This comes once for each.
    MasterLevelGained(PlayerId),
    /// A player has handed in a quest. Its goods may still be on their way.
    QuestFinished {
        /// The player whose quest it was.
        player: PlayerId,
        /// The quest's group and number. The class quests have the group 0. See
        /// [`GameData::quest_name`](crate::GameData::quest_name).
        quest: QuestStep,
    },
    /// A player has died. It still lies where it fell, and any trade that it had open is cancelled.
    PlayerDied {
        /// The player who died.
        player: PlayerId,
        /// Who dealt the last blow, or `None` if a plugin [killed](crate::World::kill_player) the player.
        killer: Option<Killer>,
        /// The session that the player was in. The death may have ended its part in that.
        session: Option<SessionId>,
    },
    /// Two players have completed a trade. An [`ItemTraded`](Self::ItemTraded) has come before for each of its items.
    Traded {
        /// The player who agreed last.
        player: PlayerId,
        /// The other player.
        partner: PlayerId,
        /// The Zen that went from `player` to `partner`.
        paid: Zen,
        /// The Zen that went from `partner` to `player`.
        received: Zen,
    },
    /// An item has changed hands in a trade.
    ItemTraded {
        /// The player who gave it.
        from: PlayerId,
        /// The player who got it.
        to: PlayerId,
        /// The item as it was offered. It may have joined a stack since.
        item: Item,
    },
    /// A player has bought an item from another's personal store.
    StoreSale {
        /// The buyer.
        player: PlayerId,
        /// The seller, who [is away](crate::Player::is_away) if the store is open offline.
        keeper: PlayerId,
        /// The item, which is in the buyer's bag now.
        item: Item,
        /// The Zen that went from the buyer to the seller.
        price: Zen,
    },
    /// A player has bought something in a shop. For an offer of several items, this comes once for each.
    Bought {
        /// The buyer.
        player: PlayerId,
        /// The merchant whose shop it is.
        merchant: MonsterKind,
        /// What was bought.
        item: ItemState,
    },
    /// A player has sold something to a shop.
    Sold {
        /// The seller.
        player: PlayerId,
        /// The merchant, or `None` if a plugin opened the shop's window.
        merchant: Option<MonsterKind>,
        /// What was sold.
        item: ItemState,
    },
    /// A player has mixed items at a machine. What came of it still lies in the machine.
    Mixed {
        /// The player who mixed.
        player: PlayerId,
        /// The recipe's `number` in `recipes.toml`.
        recipe: u8,
        /// Whether the mix gave its product.
        succeeded: bool,
    },
    /// A player has paid a [tax](crate::World::set_tax).
    TaxPaid {
        /// Whose tax it is.
        source: &'static str,
        /// The player who paid.
        player: PlayerId,
        /// What it was added to.
        tax: devias_protocol::Tax,
        /// The part of the price that was this source's tax.
        zen: Zen,
    },
    /// A player has struck at a monster that is [immune](crate::World::set_immune).
    BlowWarded {
        /// The monster that was struck at.
        monster: MonsterId,
        /// The player who struck.
        attacker: PlayerId,
    },
    /// A player has cast and paid for a skill whose `kind` is `plugin`. The cast has been shown, and has no other effect.
    Cast {
        /// The caster.
        player: PlayerId,
        /// The skill.
        skill: SkillId,
        /// The player at whom it was cast, which is the caster if it chose nobody within the skill's range.
        target: PlayerId,
    },
    /// A player has killed a monster, on any map.
    MonsterKilled {
        /// The monster, whose corpse can still be looked up.
        monster: MonsterId,
        /// The monster's kind.
        kind: MonsterKind,
        /// The player who dealt the last blow, or who owns the summon that did.
        killer: PlayerId,
    },
}

/// Who has killed a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Killer {
    /// Another player, by its own blow, by its summon, or by damage that it reflected.
    Player(PlayerId),
    /// A monster, a guard or a trap, with its kind.
    Monster(MonsterId, MonsterKind),
}

/// Something that a later layer must hear of. Notices wait for the end of the step, so that a rule never calls upwards,
/// and no plugin is called in the middle of a rule or of itself.
pub(crate) enum Notice {
    /// An event for all plugins.
    Everyone(Event),
    /// A line of chat that has been passed on, for the plugins that listen to chat.
    Chat(Chat),
    /// A character has come online on any channel, or has gone offline if `channel` is `None`.
    PresenceChanged { character: CharacterId, channel: Option<ChannelId> },
    /// A character that is online on any channel has begun or ended hiding that.
    HidingChanged(CharacterId),
    /// A plugin's message to every channel, for the hooks of its topic.
    ChannelMessage(ChannelMessage),
    /// An event for the game of one session.
    Session(SessionId, SessionEvent),
    /// The session has been opened, and its game is to begin.
    SessionOpened(SessionId),
    /// The session's record in the store is out of date.
    SessionChanged(SessionId),
    /// The channel is at its first step.
    Starting,
    /// These players have appeared on the viewers' clients, which may need to be told more of them.
    PlayersAppeared { viewers: Vec<PlayerId>, seen: Vec<PlayerId> },
    /// A player's blow has stunned its victim.
    Stunned { attacker: PlayerId, victim: super::Combatant },
    /// The monster is to begin thinking.
    MonsterWoke(MonsterId),
    /// A marching monster has taken a step.
    MonsterMarched(MonsterId),
    /// What the player has begun is over without its effect. Sleep, death and travel do this.
    Interrupted(PlayerId),
    /// A player who is away has lost its session, its store or its hunt, and has nothing to wait for.
    PlaceLost(PlayerId),
    /// The player may no longer have what its map needs.
    GearChanged(PlayerId),
    /// What the account's screens show may be out of date.
    AccountChanged(AccountId),
    /// A line for the account's client and its pages.
    ForAccount(AccountId, Text),
    /// The player's client has been sent its character again.
    CharacterResent(PlayerId),
}

/// Something that has happened in a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEvent {
    /// A player was admitted. For the first player, this comes after
    /// [`MiniGameRules::start`](crate::mini_games::MiniGameRules::start).
    Joined(PlayerId),
    /// A member's client has loaded the map, on joining or after any move within it.
    Arrived(PlayerId),
    /// A member has left. When the last member has left, the session ends by itself.
    Left(PlayerId, Leaving),
    /// A member has died and is still a member: it has a [respawn place](crate::World::set_respawn_place), or the
    /// session has no venue. There is no killer if a plugin [killed](crate::World::kill_player) it.
    Died(PlayerId, Option<Killer>),
    /// A member has lost its connection, and its place is kept for the definition's
    /// [`grace`](crate::mini_games::Entry::grace). It stays a member under the same id, until `Returned` or `Left`.
    Away(PlayerId),
    /// A member is back where it was, with a client that knows nothing of the game. `Arrived` follows.
    Returned(PlayerId),
    /// An account was admitted to a session that resumes.
    AccountJoined(AccountId),
    /// An account is no longer a member of a session that resumes.
    AccountLeft(AccountId),
    /// An admin has called the game off, or the server cannot go on with a contest. After this event the session is cancelled and its stakes go back, so pay out
    /// whatever else its purse holds.
    CalledOff,
    /// A member went through a gate of the map.
    PassedGate(PlayerId, GateId),
    /// The time given to [`World::set_deadline`](crate::World::set_deadline) is up.
    Deadline,
    /// The next start of a world event has come while it is still running. Its deadline has moved to the new end.
    StartedAgain,
    /// Another second has passed.
    Second,
    /// A monster of the session's instance has died, or one that [names the session](crate::monsters::NewMonster::session).
    /// The player is the one who dealt it most damage, of those who are there.
    MonsterKilled(MonsterId, PlayerId),
    /// A player has struck at an [immune](crate::World::set_immune) monster of the session. A skill of several blows
    /// raises this for each.
    BlowWarded {
        /// The monster that was struck at.
        monster: MonsterId,
        /// The player who struck.
        attacker: PlayerId,
        /// Whether it was a skill, rather than an ordinary blow.
        is_skill: bool,
    },
    /// A monster of the instance that had no target has seen this player.
    MonsterNoticed(MonsterId, PlayerId),
    /// A member has talked to an NPC of the instance.
    Talked(PlayerId, Npc),
}

/// Why a member has left a session. Its ticket and fee are spent, unless it disconnected before it ever arrived, or
/// [was waiting for the store](crate::World::is_waiting_for_store).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaving {
    /// The member died, and respawns in the map's town.
    Died,
    /// The member left the map by a warp, a scroll or a gate.
    LeftTheMap,
    /// The member left its party before the game was decided.
    LeftTheParty,
    /// The member was expelled from the party by a leader who is in the session too.
    Expelled,
    /// The member logged out, or lost its connection and did not come back in time.
    Disconnected,
    /// The game sent the member out with [`World::send_out`](crate::World::send_out).
    SentOut,
}

/// The NPC that a player is talking to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Npc {
    /// The id of this very NPC.
    pub id: MonsterId,
    /// The NPC's kind.
    pub kind: MonsterKind,
}

impl Ctx {
    /// Queues an event, which all plugins hear of at the end of the step.
    pub(crate) fn notify(&mut self, event: Event) {
        self.notices.push_back(Notice::Everyone(event));
    }

    /// Takes the player out of its session, if it is in one. The session settles its stake before it next acts.
    pub(crate) fn leave_session(&mut self, id: PlayerId, why: Leaving) {
        if let Some(session) = self.players[id].session.take() {
            self.players[id].venue = None;
            self.players[id].is_spectator = false;
            self.take_back_lent_items(id);
            self.notify_session(session, SessionEvent::Left(id, why));
            if self.players[id].is_away() {
                self.notices.push_back(Notice::PlaceLost(id));
            }
        }
    }

    /// Queues an event, which the session's game hears of at the end of the step.
    pub(crate) fn notify_session(&mut self, id: SessionId, event: SessionEvent) {
        self.notices.push_back(Notice::Session(id, event));
    }

    /// Ends a charge, a combo and a swing without their effect. Sleep, death and travel do this.
    pub(crate) fn interrupt(&mut self, id: PlayerId) {
        self.notices.push_back(Notice::Interrupted(id));
    }
}
