use jiff::SignedDuration;

use super::*;

on_both!(each_webhook_has_each_occasion_once);

async fn each_webhook_has_each_occasion_once(mut f: Fixture) {
    let noon: Timestamp = "2027-01-04T12:00Z".parse().unwrap();
    let after = |seconds| noon + SignedDuration::from_secs(seconds);
    let store = f.store.another();
    let claim = async |webhook: &str, name: &str, at, is_rehearsal, now| {
        let occasion = Occasion { name: name.into(), at: after(at) };
        store.another().claim_occasion(webhook, &occasion, is_rehearsal, after(now)).await.unwrap()
    };
    let race = futures_util::future::join_all([0, 1, 2].map(|at| claim("a", "castle", at, false, 0))).await;
    assert_eq!(race.iter().filter(|is_first| **is_first).count(), 1);
    assert!(!claim("a", "castle", 0, false, 600).await, "a restart while the doors are open");
    assert!(claim("b", "castle", 0, false, 0).await, "another webhook");
    assert!(claim("a", "square", 0, false, 0).await, "another game");

    assert!(claim("a", "castle", 60, true, 0).await);
    assert!(!claim("a", "castle", 60, true, 1).await, "a rehearsal's second channel");
    assert!(claim("a", "castle", 60, false, 2).await, "the real start that was rehearsed");
    assert!(claim("a", "castle", 60, true, 100).await, "the rehearsal is repeated");

    assert!(claim("a", "later", 0, false, 32 * 24 * 3600).await);
    assert_eq!(f.store.count("plugin_states WHERE key LIKE 'webhook/%'").await, 1);
}
