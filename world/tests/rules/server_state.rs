//! The state that belongs to the whole server, as one channel sees it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use devias_world::host::{ChangeNumber, News, ServerUpdate};
use devias_world::saving::{
    LARGEST_SERVER_VALUE, LONGEST_SERVER_KEY, MOST_SERVER_BYTES, MOST_SERVER_KEYS, StateError,
};
use devias_world::{Event, Plugin, PluginError, Registry};

use crate::*;

/// Counts how often it hears that the state has changed.
struct Listener(Arc<AtomicUsize>);

impl Plugin for Listener {
    fn name(&self) -> &'static str {
        "listener"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let heard = self.0.clone();
        registry.on_event(move |_, event| {
            if *event == Event::ServerStateChanged {
                heard.fetch_add(1, Ordering::Relaxed);
            }
        });
        Ok(())
    }
}

/// Returns a kit, and a function that says how many events came since it was last called.
fn listening_kit() -> (Kit, impl Fn() -> usize) {
    let heard = Arc::new(AtomicUsize::new(0));
    let source = GameSource { plugins: vec![Arc::new(Listener(heard.clone()))], ..source() };
    (Kit::new(source.load().unwrap()), move || heard.swap(0, Ordering::Relaxed))
}

fn set(kit: &mut Kit, key: &str, json: Option<&str>) {
    kit.act(|world| world.set_server_value(key, json.map(String::from))).unwrap();
}

fn add(kit: &mut Kit, key: &str, amount: i64) {
    kit.act(|world| world.add_to_server_value(key, amount)).unwrap();
}

/// Waits for the part of a second that is left before the other channels read the news.
fn let_it_save(kit: &mut Kit) {
    kit.wait(Duration::from_millis(400));
}

fn all(kit: &Kit) -> Vec<(&str, &str)> {
    kit.world().server_values_under("").collect()
}

#[test]
fn own_changes_show_at_once_and_a_crash_keeps_those_that_were_saved() {
    let (mut kit, events) = listening_kit();
    for key in ["fish/b", "fish/a", "fish", "fisher", "gone"] {
        set(&mut kit, key, Some("true"));
    }
    set(&mut kit, "gone", None);
    add(&mut kit, "fish/c", 2);
    add(&mut kit, "fish/c", 3);
    let listed = Vec::from_iter(kit.world().server_values_under("fish/"));
    assert_eq!(listed, [("fish/a", "true"), ("fish/b", "true"), ("fish/c", "5")]);
    assert_eq!(kit.store.server_value("fish/c"), None, "a change does not cost a checkpoint of its own");
    let_it_save(&mut kit);
    assert_eq!(kit.store.server_value("fish/c"), Some("5"));

    // This one is saved with the rest of its step, without waiting.
    kit.act(|world| {
        world.set_server_value("fisher", None).unwrap();
        world.confirm_when_saved();
    });
    kit.pause_store(true);
    add(&mut kit, "fish/c", 10);
    let_it_save(&mut kit);
    set(&mut kit, "fish/a", None);
    assert_eq!(all(&kit), [("fish", "true"), ("fish/b", "true"), ("fish/c", "15")]);
    kit.crash();
    assert_eq!(all(&kit), [("fish", "true"), ("fish/a", "true"), ("fish/b", "true"), ("fish/c", "5")]);

    add(&mut kit, "fish/c", 1);
    kit.restart_with(game());
    assert_eq!(kit.world().server_value("fish/c"), Some("6"));
    assert_eq!(events(), 0, "a channel's own changes are no news to it");
}

#[test]
fn news_goes_under_the_changes_that_are_unsaved_or_being_written() {
    let (mut kit, events) = listening_kit();
    kit.pause_store(true);
    add(&mut kit, "count", 1);
    set(&mut kit, "writing", Some("1"));
    let_it_save(&mut kit);
    add(&mut kit, "count", 10);
    set(&mut kit, "unsaved", None);

    kit.on_another_channel(|store| {
        store.set_server_value("writing", Some("2"));
        store.set_server_value("unsaved", Some("2"));
    });
    assert_eq!(all(&kit), [("count", "11"), ("writing", "1")]);
    assert_eq!(events(), 0);
    kit.on_another_channel(|store| store.add_to_server_value("count", 100));
    assert_eq!(kit.world().server_value("count"), Some("111"));
    assert_eq!(events(), 1);

    // The channel hears of these only in the answer to its checkpoint.
    kit.store.add_to_server_value("count", 1000);
    kit.store.set_server_value("other", Some("3"));
    kit.pause_store(false);
    assert_eq!(all(&kit), [("count", "1111"), ("other", "3"), ("writing", "1")]);
    assert_eq!(events(), 1);
    let_it_save(&mut kit);
    for key in ["count", "other", "unsaved", "writing"] {
        assert_eq!(kit.store.server_value(key), kit.world().server_value(key), "{key}");
    }
    assert_eq!(kit.store.server_value("count"), Some("1111"));
    assert_eq!(events(), 0);

    kit.on_another_channel(|store| store.set_server_value("writing", None));
    assert_eq!(kit.world().server_value("writing"), None);
    assert_eq!(events(), 1);

    // After a long gap the store sends all keys, and says nothing of those that are gone.
    add(&mut kit, "count", 7);
    let values = vec![("new".into(), Some("4".into()))];
    let update = ServerUpdate { up_to: ChangeNumber(1_000_000), is_complete: true, values };
    kit.hear(News { server_values: Some(update), ..News::default() });
    assert_eq!(all(&kit), [("count", "7"), ("new", "4")]);
    assert_eq!(events(), 1);
}

#[test]
fn an_addition_counts_other_values_as_zero_and_stops_at_the_ends() {
    let mut kit = kit();
    let cases: [(&str, &[i64], i64); 8] = [
        (" -5", &[2], -3),
        ("5.0", &[2], 7),
        ("5.5", &[2], 2),
        ("\"5\"", &[2], 2),
        ("not JSON", &[2], 2),
        ("99999999999999999999", &[-1], i64::MAX - 1),
        ("5", &[i64::MAX, i64::MAX, -3], i64::MAX - 3),
        ("-5", &[i64::MIN, i64::MAX], -1),
    ];
    for (start, amounts, sum) in cases {
        set(&mut kit, "saved", Some(start));
        let_it_save(&mut kit);
        set(&mut kit, "unsaved", Some(start));
        for amount in amounts {
            add(&mut kit, "saved", *amount);
            add(&mut kit, "unsaved", *amount);
        }
        let sum = sum.to_string();
        assert_eq!(all(&kit), [("saved", sum.as_str()), ("unsaved", sum.as_str())], "{start}");
        let_it_save(&mut kit);
        for key in ["saved", "unsaved"] {
            assert_eq!(kit.store.server_value(key), Some(sum.as_str()), "{start}");
        }
    }
}

#[test]
fn what_is_too_large_is_refused_and_deleting_makes_room() {
    let mut kit = kit();
    let largest = "1".repeat(LARGEST_SERVER_VALUE);
    let longest = "k".repeat(LONGEST_SERVER_KEY);
    set(&mut kit, &longest, Some(&largest));
    kit.act(|world| {
        let refusal = world.add_to_server_value(&format!("{longest}k"), 1).unwrap_err();
        assert_eq!(
            refusal.to_string(),
            "a key of the server's state has 257 bytes, and may have at most 256"
        );
        let refusal = world.set_server_value("big", Some(format!("{largest}1")));
        assert!(matches!(refusal, Err(StateError::ValueTooLarge { .. })));
        assert_eq!(world.server_values_under("").count(), 1);

        // The keys count too, so the last of these does not fit.
        for number in 2..MOST_SERVER_BYTES / LARGEST_SERVER_VALUE {
            world.set_server_value(&number.to_string(), Some(largest.clone())).unwrap();
        }
        let verdict = world.check_server_values([("last", largest.len())]);
        assert!(matches!(verdict, Err(StateError::TooManyBytes { .. })));
        assert!(world.set_server_value("last", Some(largest.clone())).is_err());
        world.set_server_value("2", None).unwrap();
        world.set_server_value("last", Some(largest.clone())).unwrap();
    });
    kit.on_another_channel(|store| store.set_server_value("at the same moment", Some(&largest)));
    assert!(kit.world().check_server_values([("new", 1)]).is_err());
    set(&mut kit, "3", Some(&largest[1..]));
}

#[test]
fn the_keys_are_limited_and_so_are_those_that_wait_for_the_store() {
    let mut kit = kit();
    kit.act(|world| {
        for number in 0..MOST_SERVER_KEYS {
            world.set_server_value(&number.to_string(), Some("1".into())).unwrap();
        }
        assert!(matches!(world.add_to_server_value("new", 1), Err(StateError::TooManyKeys { .. })));
        for number in MOST_SERVER_KEYS..2 * MOST_SERVER_KEYS {
            world.set_server_value(&number.to_string(), None).unwrap();
        }
        world.add_to_server_value("0", 1).unwrap();
        world.set_server_value("1", None).unwrap();
        assert!(matches!(world.check_server_values([("new", 1)]), Err(StateError::TooManyUnsaved { .. })));
        world.add_to_server_value("1", 1).unwrap();
    });
}

#[test]
fn values_that_fit_one_by_one_may_not_fit_together() {
    let kit = kit();
    let keys: Vec<String> = (0..300).map(|number| format!("large/{number}")).collect();
    let fit = |count| kit.world().check_server_values(keys[..count].iter().map(|key| (key.as_str(), 60_000)));
    assert!(fit(250).is_ok());
    assert!(matches!(fit(300), Err(StateError::TooManyBytes { .. })));
}
