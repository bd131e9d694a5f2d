//! Recording all that reaches the worlds of a server, and replaying it.
//!
//! A world is deterministic, so its seed, its data and its steps decide all that it does. A journal holds those, and
//! after each step a digest of what came out. A replay takes the same steps and compares the digests.

mod build;
mod data;
mod digest;
mod entry;
mod file;
mod recorder;
mod replay;
mod secrets;
mod writer;

pub use entry::{DataChoice, DataNumber, Ending, Step};
pub use recorder::Recorder;
pub use replay::{Replay, Replayed, Wishes};
pub use writer::{FLUSH_INTERVAL, Journal, Recording};
