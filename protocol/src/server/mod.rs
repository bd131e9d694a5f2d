//! What a game server tells a client.

mod account;
mod chaos_castle;
mod character;
mod crywolf;
mod decode;
mod doppelganger;
mod encode;
mod fortress;
mod guild;
mod items;
mod kanturu;
mod master;
mod menu;
mod messenger;
mod party;
mod personal_store;
mod quests;
mod scope;
mod skills;
mod tournaments;
mod trade;

pub use account::{CharacterSummary, CreationRefusal, DeletionResult, LoginResult};
pub use chaos_castle::{ChaosCastle, ChaosCastleEntry};
pub use character::{CharacterSheet, FruitPoints, FruitResult, Speeds, Vitals};
pub use crywolf::{Altar, AltarState, Crywolf, CrywolfHero, CrywolfPhase, Occupation};
pub use doppelganger::{
    Doppelganger, DoppelgangerEntry, DoppelgangerOutcome, DoppelgangerPhase, GaugePosition,
};
pub use fortress::{FortressEntry, FortressOutcome, FortressPhase, Weather};
pub use guild::{
    AlliedGuild, ApplicationResult, FoundingResult, GuildBadge, GuildDescription, GuildList, GuildNews,
    ListedMember, RankResult, RemovalResult, TreatyResult,
};
pub use items::MixResult;
pub use kanturu::{Kanturu, KanturuRefusal, KanturuStage};
pub use master::{Master, MasterSkillView};
pub use menu::{MenuBox, MenuEntry};
pub use messenger::{
    FriendResult, LetterResult, LetterState, ListedLetter, Messenger, Portrait, RoomPass, RoomRole,
};
pub use party::{InvitationResult, PartyMember};
pub use personal_store::{PersonalStore, PriceResult, PurchaseRefusal, StoreGoods};
pub use quests::{Quest, QuestReward, QuestState, QuestStates};
pub use scope::{DamageKind, DropView, Effect, Hit, Loot, MonsterView, PlayerView};
pub use skills::Cast;
pub use tournaments::{
    CastlePhase, CastleState, Countdown, ScoreRow, ScoreTable, Tournament, TournamentEntry,
};
pub use trade::{Trade, TradeButton, TradeResult};

use std::time::Duration;

use crate::{
    Attribute, BuffId, ChatLine, ClassId, Direction, GroundId, ItemView, Logout, MapId, Name, NpcWindow,
    ObjectId, RavenOrder, Rect, SkillId, Slot, Standing, Storage, TerrainFlags, Tile, VaultLock, Zen,
};

/// One thing that happened. Depending on the dialect and its size it becomes one packet or several.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerMessage {
    /// The greeting, and the only time that a client learns its own id.
    Welcome(ObjectId),
    Login(LoginResult),
    LoggedOut(Logout),
    /// `unlocked` holds the flags of the classes that this account has earned.
    Characters {
        characters: Vec<CharacterSummary>,
        unlocked: u8,
        /// No other message tells a client that its vault has a second page.
        has_second_vault_page: bool,
    },
    CharacterCreated {
        name: Name,
        slot: u8,
        class: ClassId,
    },
    CharacterNotCreated(CreationRefusal),
    CharacterDeleted(DeletionResult),

    /// Loads the map, and wipes the inventory and everything in view.
    EnteredWorld(Box<CharacterSheet>),
    Master(Master),
    Skills(Vec<SkillId>),
    SkillGained {
        place: u8,
        skill: SkillId,
    },
    SkillLost {
        place: u8,
        skill: SkillId,
    },
    Cast(Cast),
    /// Whom the caster's own client is to show as struck; five at most.
    Victims {
        skill: SkillId,
        victims: Vec<ObjectId>,
    },
    /// A bolt that leaps from one victim to the next.
    Chain {
        skill: SkillId,
        caster: ObjectId,
        victims: Vec<ObjectId>,
    },
    Charged {
        skill: SkillId,
        caster: ObjectId,
        stage: u8,
    },
    /// In percent. At 0 the bar goes.
    SummonHealth(u8),
    RavenOrdered {
        order: RavenOrder,
        target: ObjectId,
    },
    RavenAttack {
        owner: ObjectId,
        target: ObjectId,
    },
    /// `which` is the request's, or comes from [`PetPlace::bytes`](crate::PetPlace::bytes).
    Pet {
        which: [u8; 3],
        level: u8,
        experience: u32,
        durability: u8,
    },
    Buff {
        id: ObjectId,
        buff: BuffId,
        on: bool,
    },
    /// The answer to the skill. Unlike a map change, the client keeps its view and confirms nothing.
    Teleported {
        map: MapId,
        at: Tile,
        facing: Direction,
    },
    Keys(Vec<u8>),
    Quest(Quest),
    StandingChanged(ObjectId, Standing),
    Vitals {
        current: Vitals,
        speeds: Speeds,
    },
    MaximumVitals(Vitals),
    /// Also kills `victim` on that client.
    Experience {
        gained: u32,
        victim: ObjectId,
        killer: ObjectId,
    },
    LevelUp {
        level: u16,
        points: u16,
        maximum: Vitals,
        fruit: FruitPoints,
    },
    PointAdded {
        attribute: Attribute,
        added: bool,
        maximum: Vitals,
    },
    /// The client clears its view, and does not confirm.
    Respawned {
        map: MapId,
        at: Tile,
        facing: Direction,
        vitals: Vitals,
        experience: u64,
        zen: Zen,
    },
    /// The client clears its view, closes its windows, and confirms with `Ready`.
    MapChanged {
        map: MapId,
        at: Tile,
        facing: Direction,
    },
    /// Sets or clears flags in the client's copy of the map, until it loads another.
    TerrainChanged {
        area: Rect,
        flags: TerrainFlags,
        set: bool,
    },

    PlayersAppear(Vec<PlayerView>),
    /// A player in the shape that a transformation ring gives it.
    TransformedAppears {
        player: Box<PlayerView>,
        shape: crate::MonsterKind,
    },
    MonstersAppear(Vec<MonsterView>),
    SummonAppears {
        monster: MonsterView,
        owner: Name,
    },
    Disappear(Vec<ObjectId>),
    DropsAppear(Vec<DropView>),
    DropsDisappear(Vec<GroundId>),
    Walked {
        id: ObjectId,
        from: Tile,
        to: Tile,
        facing: Direction,
    },
    /// Puts an object on a tile at once.
    Placed {
        id: ObjectId,
        at: Tile,
        facing: Direction,
    },
    Animated {
        id: ObjectId,
        facing: Direction,
        animation: u8,
        target: ObjectId,
    },
    /// The picture of a monster's special attack. The damage follows as a `Hit`.
    SpecialAttack {
        animation: u16,
        attacker: ObjectId,
        target: ObjectId,
    },
    Hit(Hit),
    Killed {
        victim: ObjectId,
        killer: ObjectId,
    },
    Effect {
        id: ObjectId,
        effect: Effect,
    },
    /// Another player put something on, or took it off.
    Equipped {
        id: ObjectId,
        slot: Slot,
        item: Option<ItemView>,
        /// Whether that player now wears a full ancient set. Only the extended packet says so.
        full_ancient_set: bool,
    },

    Chat {
        sender: Name,
        line: ChatLine,
    },
    Whisper {
        sender: Name,
        line: ChatLine,
    },
    NobodyToWhisperTo,
    Messenger(Messenger),
    /// Replaces the whole command window. Only for clients that asked for it.
    Menu(Vec<MenuEntry>),
    /// A bubble over an NPC.
    Speech {
        id: ObjectId,
        line: ChatLine,
    },
    Notice {
        style: NoticeStyle,
        text: String,
    },

    Inventory(Vec<(Slot, ItemView)>),
    ZenTotal(Zen),
    PickedUp {
        slot: Slot,
        item: ItemView,
    },
    /// What was picked up joined a stack, whose new size follows.
    PickedUpOntoStack,
    PickUpRefused,
    Dropped {
        slot: Slot,
        accepted: bool,
    },
    ItemMoved {
        storage: Storage,
        slot: Slot,
        item: ItemView,
    },
    /// Puts the lifted item back. Merging stacks is answered with this too, and corrections follow.
    MoveRefused(ItemView),
    /// Replaces whatever a bag slot holds.
    SlotFilled {
        slot: Slot,
        item: ItemView,
    },
    SlotEmptied(Slot),
    /// `used` lets the client use items again.
    Durability {
        slot: Slot,
        durability: u8,
        used: bool,
    },
    UseRefused(Vitals),
    /// The client changes the attribute, and the points to spend, by itself.
    AteFruit {
        result: FruitResult,
        attribute: Attribute,
        points: u8,
    },
    /// The original client applies Ale and its like only on hearing this.
    Drank {
        drink: u8,
        lasts: Duration,
    },
    /// Dragons fly over the map, or stop. Stopping either kind clears the sky, and so does a change of map.
    Sky {
        dragons: Dragons,
        are_flying: bool,
    },
    /// `kind` picks the picture.
    Fireworks {
        kind: u8,
        at: Tile,
    },

    Window {
        window: NpcWindow,
        parameter: u8,
    },
    ChaosMachineItems(Vec<(Slot, ItemView)>),
    /// On success the client empties the machine and shows the item in its first slot.
    Mixed {
        result: MixResult,
        item: ItemView,
    },
    /// What an open shop or vault holds.
    WindowItems(Vec<(Slot, ItemView)>),
    Bought {
        slot: Slot,
        item: ItemView,
    },
    /// Also ends a purchase that joined a stack.
    BuyRefused,
    Sold {
        accepted: bool,
        purse: Zen,
    },
    Repaired {
        purse: Zen,
    },
    VaultZen {
        vault: Zen,
        purse: Zen,
    },
    VaultLock(VaultLock),

    Trade(Trade),
    PersonalStore(PersonalStore),

    Invited(ObjectId),
    InvitationFailed(InvitationResult),
    /// The leader comes first.
    Party(Vec<PartyMember>),
    /// Each member's life in tenths, in the order of the list.
    PartyHealth(Vec<u8>),
    NoParty,
    Guild(GuildNews),
    Gens(crate::GensNews),
    CastleAffairs(crate::CastleNews),
    /// The percentage that the client adds to the prices that it shows. It forgets a shop's when the shop closes.
    TaxRate {
        tax: crate::Tax,
        percent: u8,
    },
    SideQuest(crate::SideQuestNews),

    FortressEntry(FortressEntry),
    /// The client does not count down by itself.
    FortressTimer {
        phase: FortressPhase,
        left: Duration,
        monsters: u8,
    },
    FortressOutcome(FortressOutcome),
    Doppelganger(Doppelganger),
    Crywolf(Crywolf),
    Kanturu(Kanturu),
    Helper(crate::HelperNews),
    Duel(crate::Duel),
    Temple(crate::Temple),
    War(crate::War),
    SiegeBattle(crate::SiegeBattle),
    TournamentEntry(Tournament, TournamentEntry),
    /// Answers the use of a ticket. The client shows 255 minutes at most, and none as "now".
    TournamentOpensIn(Tournament, Duration),
    Countdown(Countdown),
    Castle(CastleState),
    ChaosCastle(ChaosCastle),
    Scores(ScoreTable),

    /// Plain packets of a plugin's own making.
    Other(Vec<u8>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoticeStyle {
    /// Blinking, in the middle of the screen.
    Golden = 0,
    /// In the log at the top left.
    Blue = 1,
    /// In the middle of the screen, and in the guild's window.
    Guild = 2,
}

/// What a client can show in the sky during an invasion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Dragons {
    Red = 1,
    Golden = 3,
}

pub(crate) fn whole_seconds(time: Duration) -> u16 {
    time.as_millis().div_ceil(1000).min(u16::MAX.into()) as u16
}

impl ServerMessage {
    /// The refusal that a client is waiting for with its window locked, after a request that nothing handles.
    pub fn unlocking(request: crate::PacketCode) -> Option<ServerMessage> {
        let refusal = Doppelganger::Entry(DoppelgangerEntry::Refused);
        (request == crate::PacketCode::ENTER_DOPPELGANGER).then_some(ServerMessage::Doppelganger(refusal))
    }
}
