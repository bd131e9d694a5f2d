//! What is saved, and the output that waits until it is saved.
//!
//! Between two steps the world hands over everything that changed as one [`Checkpoint`], which is written in one
//! transaction. After a crash, the world therefore returns to a moment that really happened.

mod account_order;
mod admin_action;
mod books;
mod causes;
mod character;
mod checkpoint;
mod credentials;
mod feature_state;
mod gens;
mod guilds;
mod messenger;
mod outbox;
mod publication;
mod records;
mod relay;
mod rooms;
mod sanctions;
mod server_state;
pub(crate) mod sizes;
mod social;
mod store;
mod store_listing;
mod vault_pin;

pub use crate::kernel::Currency;
pub use account_order::AccountOrder;
pub use admin_action::AdminAction;
pub(crate) use books::Books;
pub use books::{Payment, Place};
pub use causes::{Cause, ItemMove, Reason};
pub use character::{Character, CharacterRecord, WholeCharacter};
pub use checkpoint::{Checkpoint, CheckpointNumber, Holder};
pub(crate) use checkpoint::{NOTICEABLE, Saving};
pub use credentials::{Credentials, Generation};
pub(crate) use feature_state::{FeatureState, FeatureStates, SideTable};
pub use gens::{GensCensus, GensPlace};
pub use guilds::{
    Guild, GuildAnswer, GuildChange, GuildFacts, GuildMember, GuildRefusal, GuildRequest, GuildSubjects,
    GuildUpdate, Guilds, ImportedGuild,
};
pub use messenger::{
    AskingFacts, Contact, LetterBody, LetterHeader, LetterId, LetterWriter, MailboxFacts, MessengerChange,
    MessengerChanges, MessengerQuestion, MessengerReading, MessengerRecord, MessengerRefusal, NewLetter,
    next_letter_number,
};
pub(crate) use outbox::{Outbox, Queued, Recipients};
pub use outbox::{Output, SignInOffer};
pub use publication::{Occasion, Publication, Topic};
pub use records::{
    Balance, Claim, Delivery, DeliveryState, FeeRefund, Goods, Movement, Owner, Purse, Ranking, Recipient,
    Score, StateRecord,
};
pub use relay::{GuildTalk, Hiding, KickRequest, PresenceNews, RelayMessage, Whisper};
pub use rooms::{Guest, HostNews, HostRequest, MessengerNews, RoomId};
pub use sanctions::{AccountStatus, Sanction, SanctionKind, SanctionOutcome, SanctionRequest, Term};
pub use server_state::{Addition, ChangeNumber, ServerChanges, ServerUpdate, ValueChange};
pub use social::{SocialAnswers, SocialReply, SocialRequests, SocialUpdate};
pub use store::{AccountRecord, News, NotLoaded, Run, StoreReply, StoreRequest, VaultRecord};
pub use store_listing::{CLOSE_STORE_TOPIC, StoreListing};
pub use vault_pin::{PinAction, PinAsker, PinOutcome, WrongPins};
