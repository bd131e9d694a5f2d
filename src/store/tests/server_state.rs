//! The state that belongs to the whole server, with several channels.

use std::collections::BTreeMap;

use super::*;
use crate::store::server_state::CHANGES_REMEMBERED;

on_both!(
    racing_channels_lose_no_addition_and_end_up_agreeing,
    a_repeated_or_failed_checkpoint_adds_once,
    a_channel_that_is_far_behind_hears_of_forgotten_deletions,
    any_text_survives_a_backup_into_either_database,
);

/// A channel with the copy that its world would keep.
struct Follower {
    channel: ChannelStore,
    copy: BTreeMap<String, String>,
    seen: ChangeNumber,
    checkpoints: i64,
}

fn set(key: &str, json: &str) -> (String, ValueChange) {
    (key.into(), ValueChange::Set(Some(json.into())))
}

fn delete(key: &str) -> (String, ValueChange) {
    (key.into(), ValueChange::Set(None))
}

fn add(key: &str, amount: i64) -> (String, ValueChange) {
    (key.into(), ValueChange::adding(amount))
}

/// Returns a value as a replay would read it.
fn through_journal<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(&value).unwrap()).unwrap()
}

impl Follower {
    async fn start(store: &Store, number: u8) -> Follower {
        let (channel, run) = store.another().take_channel(terms(number)).await.unwrap();
        let mut follower = Follower { channel, copy: BTreeMap::new(), seen: ChangeNumber(0), checkpoints: 0 };
        follower.take(through_journal(run).server_values);
        follower
    }

    fn take(&mut self, update: ServerUpdate) {
        if update.is_complete {
            self.copy.clear();
        }
        for (key, json) in update.values {
            match json {
                Some(json) => self.copy.insert(key, json),
                None => self.copy.remove(&key),
            };
        }
        self.seen = update.up_to;
    }

    fn next_checkpoint(&mut self, changes: Vec<(String, ValueChange)>) -> Checkpoint {
        self.checkpoints += 1;
        let server_changes = ServerChanges { seen: self.seen, changes };
        Checkpoint { server_changes, ..self.channel.checkpoint(self.checkpoints) }
    }

    async fn write(&mut self, checkpoint: &Checkpoint) {
        let reply = through_journal(self.channel.write_checkpoint(checkpoint).await.unwrap());
        let StoreReply::Saved { server_values, .. } = reply else { unreachable!() };
        self.take(server_values.unwrap());
    }

    async fn save(&mut self, changes: Vec<(String, ValueChange)>) {
        let checkpoint = self.next_checkpoint(changes);
        self.write(&checkpoint).await;
    }

    /// Reads the news, and returns how many keys it named.
    async fn poll(&mut self) -> usize {
        let news = through_journal(self.channel.news().await.unwrap());
        let Some(update) = news.server_values else { return 0 };
        let named = update.values.len();
        self.take(update);
        named
    }
}

async fn racing_channels_lose_no_addition_and_end_up_agreeing(f: Fixture) {
    const ROUNDS: usize = 15;
    let mut racers = Vec::new();
    for number in 2..=4 {
        racers.push(Follower::start(&f.store, number).await);
    }
    let mut watcher = Follower::start(&f.store, 5).await;
    let race = racers.iter_mut().zip(0..).map(async |(racer, lane): (&mut Follower, usize)| {
        for round in 0..ROUNDS {
            let mark = format!("[{lane},{round}]");
            let mut changes = vec![add("count", 1), set("a", &mark), set("b", &mark), set(&mark, "true")];
            // Rows that were locked in these different orders would deadlock, and so would the claim's row.
            changes.rotate_left(lane);
            let mut checkpoint = racer.next_checkpoint(changes);
            checkpoint.claims.push(Claim { key: "first".into(), account: ANN, name: f.ann.character.name });
            checkpoint.claims.truncate((lane + round) % 2);
            racer.write(&checkpoint).await;
            assert_eq!(racer.copy["a"], mark);
        }
    });
    let watch = async {
        for _ in 0..3 * ROUNDS {
            watcher.poll().await;
            // Each checkpoint leaves one key of its own, so a skipped or half-seen one shows here.
            if let Some(count) = watcher.copy.get("count") {
                assert_eq!(*count, (watcher.copy.len() - 3).to_string());
                assert_eq!(watcher.copy["a"], watcher.copy["b"]);
            }
        }
    };
    tokio::join!(futures_util::future::join_all(race), watch);

    let stored = Follower::start(&f.store, 6).await.copy;
    assert_eq!(stored["count"], (3 * ROUNDS).to_string());
    assert_eq!(stored.len(), 3 * ROUNDS + 3);
    racers.push(watcher);
    for follower in &mut racers {
        follower.poll().await;
        assert_eq!(follower.copy, stored);
        assert_eq!(follower.channel.news().await.unwrap().server_values, None);
    }
    racers[0].save(vec![delete("a")]).await;
    assert_eq!(racers[0].poll().await, 0, "the answer to the checkpoint has told it");
    assert_eq!(racers[1].poll().await, 1, "news names only what has changed");
    assert!(!racers[1].copy.contains_key("a"));
}

async fn a_repeated_or_failed_checkpoint_adds_once(f: Fixture) {
    let mut first = Follower::start(&f.store, 2).await;
    let mut second = Follower::start(&f.store, 3).await;
    second.save(vec![set("earlier", "1")]).await;
    let checkpoint = first.next_checkpoint(vec![add("count", 5), set("leader", "1")]);
    let mut doomed = checkpoint.clone();
    doomed.claims.push(Claim { key: "doomed".into(), account: AccountId(-1), name: Name::default() });
    first.channel.write_checkpoint(&doomed).await.unwrap_err();
    assert_eq!(second.poll().await, 0);

    // The answer to this try is lost.
    first.channel.write_checkpoint(&checkpoint).await.unwrap();
    second.save(vec![add("count", 100), set("leader", "2")]).await;
    first.write(&checkpoint).await;
    assert_eq!(first.copy["count"], "105");
    assert_eq!(first.copy["leader"], "2");
    assert_eq!(second.poll().await, 0);
    assert_eq!(first.copy, second.copy);

    // A world that starts after a panic gets everything, and follows on from there.
    second.save(vec![add("count", 1)]).await;
    let run = first.channel.begin_next_run().await.unwrap();
    first.take(run.server_values);
    assert_eq!(first.copy, second.copy);
    assert_eq!(first.poll().await, 0);
}

async fn a_channel_that_is_far_behind_hears_of_forgotten_deletions(mut f: Fixture) {
    let mut writer = Follower::start(&f.store, 2).await;
    writer.save(vec![set("deleted", "1"), set("kept", "2")]).await;
    let mut just_in_time = Follower::start(&f.store, 3).await;
    let mut late = Follower::start(&f.store, 4).await;
    writer.save(vec![delete("deleted")]).await;
    let skipped = CHANGES_REMEMBERED - 2;
    f.store.edit(&format!("UPDATE server_stream SET last_change = last_change + {skipped}")).await;

    writer.save(vec![add("count", 1)]).await;
    assert_eq!(f.store.count("server_values WHERE json IS NULL").await, 1);
    just_in_time.poll().await;
    assert_eq!(just_in_time.copy, writer.copy);

    writer.save(vec![add("count", 1)]).await;
    assert_eq!(f.store.count("server_values WHERE json IS NULL").await, 0);
    late.poll().await;
    assert_eq!(Vec::from_iter(late.copy.keys()), ["count", "kept"]);
    assert_eq!(late.copy, writer.copy);
}

async fn any_text_survives_a_backup_into_either_database(mut f: Fixture) {
    let texts = ["", "007", "a\0", "a\u{FFFD}", "\"\\u0000 \\ud800\"", "\\x ' \u{FFFF} ж 🍪"];
    let expected = BTreeMap::from(texts.map(|text| (text.to_owned(), text.to_owned())));
    let mut writer = Follower::start(&f.store, 2).await;
    writer.save(vec![delete("missing")]).await;
    writer.save(texts.map(|text| set(text, text)).into()).await;
    assert_eq!(writer.copy, expected);

    let file = f.folder.path().join("backup.db");
    f.store.back_up(&file).await.unwrap();
    let postgres = TestDatabase::new();
    for target in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let mut store = Store::open(&location(target, &f.folder, "other.db"), CREATE).await.unwrap();
        store.restore(&file, &f.folder.path().join("backups")).await.unwrap();
        let mut first = Follower::start(&store, 1).await;
        let mut second = Follower::start(&store, 2).await;
        assert_eq!(first.copy, expected);
        first.save(vec![add("count", 1)]).await;
        assert_eq!(second.poll().await, 1);
        assert_eq!(second.copy, first.copy);
    }
}
