//! What everything else is made of: ids, time, texts and the description of a panel. It knows no rule of the game.

mod calendar;
pub(crate) mod cost;
mod handouts;
mod ids;
mod illustration;
mod live_map;
mod pace;
mod panel_as_text;
mod panel_list;
mod panel_parts;
mod panels;
mod roles;
pub(crate) mod texts;
mod time;
mod timers;
mod track;
mod wording;

pub use calendar::Calendar;
pub(crate) use calendar::ClockRefusal;
pub use handouts::{Handout, Layout};
pub use ids::{
    AccountId, ChannelId, CharacterId, ConnectionId, Crew, Currency, DeliveryId, InstanceId, ItemId,
    MonsterId, PartyId, PlayerId, RunNumber, Serials, SessionId,
};
pub(crate) use ids::{DropId, MONSTER_IDS, PLAYER_IDS, WireIds};
pub use illustration::{Illustration, Point, Rgb, Shape, Stroke};
pub use live_map::{Life, LiveMap, Mark, Member, Passage, Piece};
pub(crate) use pace::Pace;
pub(crate) use panel_as_text::pack_lines;
pub use panel_list::{List, Row};
pub use panel_parts::{
    Badge, Bar, Card, Colour, Grid, GridCell, Hand, Note, Outcome, Part, Pocket, Suit, Symbol, Tone,
};
pub use panels::{Button, Entry, Input, Look, PageRequest, PageUpdate, Panel, PanelId};
pub use roles::Role;
pub use time::{Moment, Now};
pub(crate) use timers::Timers;
pub use track::Stop;
pub(crate) use wording::{Unworded, UnwordedBox, UnwordedEntry};
