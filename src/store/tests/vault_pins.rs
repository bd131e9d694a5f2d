//! The vaults' PINs.

use devias_protocol::Pin;

use super::*;

on_both!(wrong_pins_are_counted_until_a_right_one);

async fn wrong_pins_are_counted_until_a_right_one(mut f: Fixture) {
    use PinOutcome::*;
    let limit = PinLimit { free_tries: 2, pause: Duration::from_secs(60) };
    assert_eq!(f.store.set_vault_pin(ANN, Pin(42)).await.unwrap(), Set);
    assert_eq!(f.store.set_vault_pin(ANN, Pin(43)).await.unwrap(), HasPinAlready);
    for (account, pin, second, outcome) in [
        (BOB, 42, 1000, NoPin),
        (ANN, 43, 1000, Wrong),
        (ANN, 44, 1000, Wrong),
        (ANN, 42, 1020, MustWait(Duration::from_secs(40))),
        // The clock is set back.
        (ANN, 42, 100, MustWait(Duration::from_secs(60))),
        (ANN, 42, 160, Right),
        (ANN, 45, 160, Wrong),
        (ANN, 42, 160, Right),
    ] {
        let at = Timestamp::from_second(second).unwrap();
        assert_eq!(
            f.store.check_vault_pin(account, Pin(pin), at, limit).await.unwrap(),
            outcome,
            "{pin} at {second}"
        );
    }
    assert!(f.store.peek_at(ANN).await.unwrap().vault.has_pin);
    assert!(f.store.remove_vault_pin(ANN, None).await.unwrap());
    assert!(!f.store.peek_at(ANN).await.unwrap().vault.has_pin);
}
