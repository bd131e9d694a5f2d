//! Guilds, friends and letters: deciding a checkpoint's requests, and telling channels what has changed.
//!
//! Whoever changes any of them first calls [`stream::take_turn`], so a rule can read, check and write without a race.
//! It then calls [`stream::note_changes`]. That holds for a channel, and for the console and the command line too.

pub(super) mod guilds;
pub(super) mod messenger;
pub(super) mod stream;

use devias_world::CharacterId;
use devias_world::host::{ChangeNumber, ChannelId, Checkpoint, SocialAnswers, SocialReply, SocialUpdate};

use super::sql::{Db, Value, damaged, query};
use super::{ChannelStore, WriteError};
use stream::Missed;

impl ChannelStore {
    /// Notes that the world is about to get this update, so that the next news begins after it.
    pub(super) fn note_social_update(&mut self, update: Option<&SocialUpdate>) {
        if let Some(update) = update {
            self.known_social = update.up_to;
        }
    }
}

/// Takes characters out of everything here. Call it before their rows are deleted, and before the transaction locks
/// anything of theirs: whoever has the turn may be about to refer to them.
pub(super) async fn remove_characters(db: &mut Db, characters: &[CharacterId]) -> sqlx::Result<()> {
    if characters.is_empty() {
        return Ok(());
    }
    stream::take_turn(db).await?;
    guilds::remove_characters(db, characters).await?;
    for character in characters {
        messenger::remove_character(db, *character).await?;
    }
    Ok(())
}

/// Carries out or refuses each request. A refusal is an answer, and not an error.
async fn decide(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
) -> Result<SocialAnswers, WriteError> {
    let guilds = guilds::decide_all(db, channel, checkpoint).await?;
    let messenger = messenger::decide(db, channel, checkpoint).await?;
    Ok(SocialAnswers { guilds, messenger })
}

/// Reads what a channel has missed, or with `None` all that it keeps a copy of.
async fn read(
    db: &mut Db,
    _channel: ChannelId,
    up_to: ChangeNumber,
    missed: Option<Missed>,
) -> sqlx::Result<SocialUpdate> {
    let guilds = guilds::read(db, missed).await?;
    let messengers = messenger::changed(db, missed).await?;
    Ok(SocialUpdate { up_to, is_complete: missed.is_none(), guilds, messengers })
}

/// Returns all that a starting channel keeps a copy of. It takes the turn, so that what it reads is of one moment.
pub(super) async fn load(db: &mut Db, channel: ChannelId) -> sqlx::Result<SocialUpdate> {
    stream::take_turn(db).await?;
    let up_to = stream::last_change(db).await?;
    read(db, channel, up_to, None).await
}

/// Returns what has changed after `seen`, or `None` if nothing has. The transaction must see one moment of the database,
/// or have the turn.
pub(super) async fn update_since(
    db: &mut Db,
    channel: ChannelId,
    seen: ChangeNumber,
) -> sqlx::Result<Option<SocialUpdate>> {
    let up_to = stream::last_change(db).await?;
    if up_to == seen {
        return Ok(None);
    }
    // A channel is ahead only if the database has gone back to an earlier moment.
    let missed = (seen < up_to).then_some(Missed { after: seen, up_to });
    read(db, channel, up_to, missed).await.map(Some)
}

/// Decides a checkpoint's requests, unless an earlier try has. Returns `None` if the checkpoint has no requests and
/// deletes no character. It comes late in the transaction, because other channels wait for their turn until the commit.
pub(super) async fn write(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
    is_repeat: bool,
) -> Result<Option<SocialReply>, WriteError> {
    if checkpoint.social.is_empty() && checkpoint.deleted_characters.is_empty() {
        return Ok(None);
    }
    stream::take_turn(db).await?;
    let answers = if is_repeat {
        recall_answers(db, channel).await?
    } else {
        let answers = decide(db, channel, checkpoint).await?;
        remember_answers(db, channel, &answers).await?;
        answers
    };
    let update = update_since(db, channel, checkpoint.social_seen).await?;
    Ok(Some(SocialReply { answers, update }))
}

async fn remember_answers(db: &mut Db, channel: ChannelId, answers: &SocialAnswers) -> sqlx::Result<()> {
    let bytes = postcard::to_stdvec(answers).map_err(|error| sqlx::Error::Encode(error.into()))?;
    let keep = query(
        "INSERT INTO social_answers (channel, answers) VALUES ($1, $2)
         ON CONFLICT (channel) DO UPDATE SET answers = excluded.answers",
    );
    keep.bind(channel.0).bind(Value::Bytes(bytes)).execute(db).await.map(drop)
}

async fn recall_answers(db: &mut Db, channel: ChannelId) -> sqlx::Result<SocialAnswers> {
    let kept = query("SELECT answers FROM social_answers WHERE channel = $1");
    let bytes = kept.bind(channel.0).fetch_one(db).await?.bytes("answers")?;
    postcard::from_bytes(&bytes).map_err(|_| damaged("answers"))
}
