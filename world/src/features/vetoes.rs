//! Asking the plugins whether a player may do something.

use devias_protocol::{GateId, GuildId, Loot, MapId, MonsterKind, Name, SkillId, Treaty, Zen};

use crate::actors::{Chat, Ctx};
use crate::data::items::ItemState;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId, Role};
use crate::ledger::{FeatureState, GuildMember};

/// Something that a player is about to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attempt {
    /// A player is about to attack another, where the rules would allow it.
    Attack {
        /// The player who would strike.
        player: PlayerId,
        /// The player who would be struck.
        victim: PlayerId,
    },
    /// A player is about to travel by a gate, the warp list, a scroll or a summons.
    Travel {
        /// The player who would travel.
        player: PlayerId,
        /// The map that the player would go to.
        to: MapId,
    },
    /// A player is about to go through a gate of its map. [`Travel`](Self::Travel) has been asked before.
    PassGate {
        /// The player who stands at the gate.
        player: PlayerId,
        /// The gate's number in the map's file.
        gate: GateId,
    },
    /// A player is about to cast a skill whose `kind` is `plugin`.
    Cast {
        /// The caster.
        player: PlayerId,
        /// The skill.
        skill: SkillId,
        /// The living player at whom it is cast, which is the caster if it has chosen nobody within the skill's range.
        target: PlayerId,
    },
    /// A player is about to pick something up from the ground.
    PickUp {
        /// The player who would take it.
        player: PlayerId,
        /// The item or Zen that lies there.
        loot: Loot,
    },
    /// A player is about to drop an item on the ground.
    Drop {
        /// The player who would drop it.
        player: PlayerId,
        /// The item that would be dropped.
        item: ItemState,
    },
    /// An account that has logged in is about to bring a character into the world.
    ///
    /// This is asked when the client is sent its list of characters, where it can show the refusal. It is asked again
    /// when a character is chosen, and a refusal then sends the client back to the list of servers.
    Enter {
        /// The account, whose saved states can be read.
        account: AccountId,
        /// The account's role.
        role: Role,
    },
    /// A player is about to ask another for a trade.
    ProposeTrade {
        /// The player who asks.
        player: PlayerId,
        /// The player who would be asked.
        partner: PlayerId,
    },
    /// Both players have agreed to a trade. A refusal cancels it, and both are told why.
    ///
    /// Each side's offer is its [`offered_zen`](crate::Player::offered_zen), and what its belongings have in
    /// [`Storage::TRADE`](devias_protocol::Storage::TRADE).
    CompleteTrade {
        /// The player who agreed last.
        player: PlayerId,
        /// The other player.
        partner: PlayerId,
    },
    /// A player is about to found a guild.
    FoundGuild {
        /// The founder.
        player: PlayerId,
        /// The name that the guild would have.
        name: Name,
    },
    /// A player is about to join a guild. This is asked when it applies, and again when the master accepts.
    JoinGuild {
        /// The applicant.
        player: PlayerId,
        /// The guild.
        guild: GuildId,
    },
    /// A player is about to leave its guild.
    LeaveGuild {
        /// The member.
        player: PlayerId,
        /// The guild.
        guild: GuildId,
    },
    /// A guild's master is about to expel a member.
    ExpelFromGuild {
        /// The master.
        player: PlayerId,
        /// The guild.
        guild: GuildId,
        /// The member, who may be offline.
        member: GuildMember,
    },
    /// A guild's master is about to make another member the master.
    HandOverGuild {
        /// The master.
        player: PlayerId,
        /// The guild.
        guild: GuildId,
        /// The member, who may be offline.
        member: GuildMember,
    },
    /// A guild's master is about to disband it.
    DisbandGuild {
        /// The master.
        player: PlayerId,
        /// The guild.
        guild: GuildId,
    },
    /// A guild's master is about to begin or end an alliance or a rivalry. If another master must agree, this is asked
    /// again when it does.
    GuildTreaty {
        /// The master who asks.
        player: PlayerId,
        /// What would happen.
        treaty: Treaty,
        /// The other guild. For [`Treaty::LeaveAlliance`] it is the guild that would leave, which may be the player's own.
        other: GuildId,
    },
    /// A player is about to open its personal store, or to change its title. The title goes to the chat's vetoes.
    OpenStore {
        /// The player who would keep the store.
        player: PlayerId,
    },
    /// A player is about to buy an item from another's personal store. Only the buyer is told of a refusal.
    StoreSale {
        /// The buyer.
        player: PlayerId,
        /// The seller, who [is away](crate::Player::is_away) if the store is open offline.
        keeper: PlayerId,
        /// What would be bought.
        item: ItemState,
        /// What the buyer would pay.
        price: Zen,
    },
    /// A player is about to start its MU Helper.
    StartHelper {
        /// The player who would start it.
        player: PlayerId,
    },
    /// A player is about to leave its character hunting with `/offlevel`.
    HuntOffline {
        /// The player who would leave.
        player: PlayerId,
    },
    /// A player is about to buy something in a shop. For an offer of several items, this is asked about each.
    Buy {
        /// The buyer.
        player: PlayerId,
        /// The merchant whose shop it is.
        merchant: MonsterKind,
        /// What would be bought.
        item: ItemState,
    },
    /// A player is about to sell something to a shop.
    Sell {
        /// The seller.
        player: PlayerId,
        /// The merchant, or `None` if a plugin opened the shop's window.
        merchant: Option<MonsterKind>,
        /// What would be sold.
        item: ItemState,
    },
    /// A player is about to mix what lies in a machine.
    Mix {
        /// The player who would mix.
        player: PlayerId,
        /// The recipe's `number` in `recipes.toml`.
        recipe: u8,
    },
}

/// The functions that ask the plugins' vetoes. They only answer a question, so a rule may ask them at any time.
pub(crate) struct Vetoes {
    pub on_attempt: fn(&Ctx, Attempt) -> Result<(), Text>,
    pub on_chat: fn(&Ctx, &Chat) -> Result<(), Text>,
}

impl FeatureState for Vetoes {}

/// Fails with the words of the first plugin that refuses.
pub(crate) fn check_vetoes(cx: &Ctx, attempt: Attempt) -> Result<(), Text> {
    (cx.features.get::<Vetoes>().on_attempt)(cx, attempt)
}

/// Fails with the words of the first plugin that refuses a line of chat.
pub(crate) fn check_chat_vetoes(cx: &Ctx, chat: &Chat) -> Result<(), Text> {
    (cx.features.get::<Vetoes>().on_chat)(cx, chat)
}
