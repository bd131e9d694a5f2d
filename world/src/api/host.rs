//! What a server process needs to drive a world and to store it. Plugins need none of this.
//!
//! The process gives each [`Input`] to a [`Channel`], and carries out each [`Output`] that comes back. It writes each
//! [`Checkpoint`] to its store in one transaction, and answers each [`StoreRequest`] with a [`StoreReply`].

pub use crate::data::gens::{MOST_CONTRIBUTION, MOST_GENS_PLACES};
pub use crate::data::messenger::{MessengerLimits, MessengerRules};
pub use crate::data::vault::PinLimit;
pub use crate::features::extensions::{ExtensionOrder, saved_bag_extensions, saved_vault_pages};
pub use crate::features::gens::{GensOrder, saved_gens};
pub use crate::features::resets::saved_resets;
pub use crate::features::side_quests::{RunningQuest, saved_side_quests};
pub use crate::games::EventState;
pub use crate::kernel::{
    ChannelId, ConnectionId, DeliveryId, Now, PageRequest, PageUpdate, RunNumber, Serials,
};
pub use crate::ledger::{
    AccountOrder, AccountRecord, AdminAction, Balance, CharacterRecord, Checkpoint, CheckpointNumber,
    Credentials, Delivery, DeliveryState, Generation, Goods, Holder, Movement, News, NotLoaded, Output,
    Payment, Place, Run, Score, SignInOffer, StateRecord, StoreReply, StoreRequest, VaultRecord,
    WholeCharacter,
};
pub use crate::ledger::{AccountStatus, Sanction, SanctionKind, SanctionOutcome, SanctionRequest, Term};
pub use crate::ledger::{Addition, ChangeNumber, ServerChanges, ServerUpdate, ValueChange};
pub use crate::ledger::{
    AskingFacts, Contact, LetterBody, LetterHeader, LetterId, LetterWriter, MailboxFacts, MessengerChange,
    MessengerChanges, MessengerQuestion, MessengerReading, MessengerRecord, MessengerRefusal, NewLetter,
    next_letter_number,
};
pub use crate::ledger::{CLOSE_STORE_TOPIC, StoreListing};
pub use crate::ledger::{Cause, ItemMove, Reason};
pub use crate::ledger::{
    FeeRefund, GuildAnswer, GuildChange, GuildFacts, GuildRefusal, GuildRequest, GuildSubjects, GuildTalk,
    GuildUpdate, ImportedGuild,
};
pub use crate::ledger::{GensCensus, GensPlace};
pub use crate::ledger::{Guest, HostNews, HostRequest, MessengerNews, RoomId};
pub use crate::ledger::{Hiding, KickRequest, PresenceNews, RelayMessage, Whisper};
pub use crate::ledger::{Occasion, Publication};
pub use crate::ledger::{PinAction, PinAsker, PinOutcome, WrongPins};
pub use crate::ledger::{SocialAnswers, SocialReply, SocialRequests, SocialUpdate};
pub use crate::step::{Channel, ChannelSettings, Input, Order, Urgency};

/// Comparing the data with a game client's own tables.
pub mod client {
    pub use crate::loading::client::{
        ACCEPTED_FILE, ClientTables, Comparison, Difference, Table, TableError,
    };
}

/// Fitting what another server has saved to this server's data.
pub mod importing {
    pub use crate::api::importing::{
        Arrangement, arrange, can_use_skill, knows_combo, quest_log, saved_extensions, saved_resets,
        without_unknown_options,
    };
    pub use crate::features::side_quests::SideQuestLog;
}
