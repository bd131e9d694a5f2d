//! Bans, mutes, roles, and the addresses of logins.

use SanctionKind::{Ban, Mute};
use jiff::SignedDuration;

use super::upgrades::{as_released, upgrade};
use super::*;
use crate::addresses::AddressRange;

on_both!(
    a_ban_ends_by_itself_and_a_mute_is_news_once,
    a_game_master_reaches_accounts_below_it_by_their_characters_names,
    of_two_admins_who_remove_each_other_one_stays,
    logins_are_found_by_range_and_removed_when_old,
    bans_of_addresses_end_and_are_limited,
    searches_put_exact_names_first_and_take_signs_literally,
);

fn line(action: &str) -> AdminAction {
    AdminAction::new("boss", action)
}

fn ending_in(hours: i64) -> Sanction {
    Sanction::new(Some(Timestamp::now() + SignedDuration::from_hours(hours)), "spam").unwrap()
}

fn range(text: &str) -> AddressRange {
    text.parse().unwrap()
}

impl Store {
    async fn called(&mut self, name: &str) -> Account {
        self.account(Name::new(name).unwrap()).await.unwrap().unwrap()
    }
}

async fn a_ban_ends_by_itself_and_a_mute_is_news_once(mut f: Fixture) {
    for (hours, holds) in [(1, true), (-1, false)] {
        for kind in [Ban, Mute] {
            assert!(f.store.set_sanction(ANN, kind, Some(&ending_in(hours)), &line("did")).await.unwrap());
        }
        let ann = f.store.called("ann").await;
        assert_eq!([ann.banned, ann.ban.is_some(), ann.mute.is_some()], [holds; 3]);
        assert_eq!(f.store.best_characters(10).await.unwrap().len(), if holds { 1 } else { 2 });
        assert_eq!(f.store.sanctioned_accounts(10).await.unwrap().len(), usize::from(holds));
        let news = f.channel.news().await.unwrap();
        assert_eq!(news.banned.len(), usize::from(holds));
        let [(ANN, status)] = &news.statuses[..] else { panic!("{news:?}") };
        let minutes_left = status.mute.as_ref().map(|mute| mute.length.unwrap().as_secs().div_ceil(600) * 10);
        assert_eq!(minutes_left, holds.then_some(60));
        assert_eq!(f.channel.news().await.unwrap().statuses, []);
    }
}

async fn a_game_master_reaches_accounts_below_it_by_their_characters_names(mut f: Fixture) {
    let mut second = f.start(2).await;
    let term = Term::parse("3d", "it's 100% spam").unwrap();
    let request = |name, kind, term: Option<&Term>| SanctionRequest {
        moderator: Default::default(),
        moderator_name: Name::new("Cid").unwrap(),
        moderator_role: Role::GameMaster,
        name: Name::new(name).unwrap(),
        kind,
        term: term.cloned(),
    };
    f.store.set_role(BOB, Role::GameMaster, &line("promoted")).await.unwrap();
    for (request, outcome) in [
        (request("Nobody", Ban, Some(&term)), SanctionOutcome::UnknownName),
        (request("Bob", Ban, Some(&term)), SanctionOutcome::NotSubordinate),
        (request("Ann", Mute, None), SanctionOutcome::NotInForce),
        (request("aNN", Mute, Some(&term)), SanctionOutcome::Stored(ANN)),
    ] {
        assert_eq!(second.sanction(&request).await.unwrap(), outcome);
    }
    let log = f.store.find_admin_actions("cid", "", Timestamp::MAX, 10).await.unwrap();
    assert_eq!(
        Vec::from_iter(log.iter().map(|it| &it.action)),
        ["Muted ann for 3 days. Reason: it's 100% spam"]
    );
    let statuses = f.channel.news().await.unwrap().statuses;
    assert_eq!(statuses[0].1.mute.as_ref().unwrap().reason, term.reason);
    assert_eq!(statuses[1], (BOB, AccountStatus { role: Role::GameMaster, mute: None }));

    // The channel that asks is not told a second time, and a ban is for its account alone.
    f.channel.sanction(&request("Ann", Mute, None)).await.unwrap();
    f.channel.sanction(&request("Ann", Ban, Some(&term))).await.unwrap();
    assert_eq!(f.channel.news().await.unwrap().statuses, []);
    assert_eq!([f.store.called("ann").await.banned, f.store.called("bob").await.banned], [true, false]);
}

async fn of_two_admins_who_remove_each_other_one_stays(mut f: Fixture) {
    let mut other = f.store.another();
    let did = line("did");
    let ban = ending_in(1);
    for _ in 0..5 {
        f.store.edit("UPDATE accounts SET role = 'admin', banned = 0").await;
        let (demoted, banned) = tokio::join!(
            f.store.set_role(ANN, Role::Player, &did),
            other.set_sanction(BOB, Ban, Some(&ban), &did)
        );
        assert_ne!(demoted.unwrap(), banned.unwrap());
        assert_eq!(f.store.count("accounts WHERE role = 'admin' AND banned = 0").await, 1);
    }
    assert_eq!(f.store.count("admin_actions").await, 5);
}

async fn logins_are_found_by_range_and_removed_when_old(mut f: Fixture) {
    let login = |account, number, address: &str| Login {
        account,
        at: day(number),
        place: LoginPlace::Game,
        address: address.parse().unwrap(),
    };
    let logins = [
        login(ANN, 1, "203.0.113.5"),
        login(ANN, 2, "::ffff:203.0.113.5"),
        login(ANN, 2, "203.0.113.5"),
        login(ANN, 9, "2001:db8::1"),
        login(BOB, 3, "203.0.113.6"),
        login(BOB, 8, "2001:db8::2"),
        login(BOB, 7, "2001:db8:0:1::1"),
    ];
    f.store.record_logins(&logins).await.unwrap();
    let brief = |uses: Vec<AddressUse>| {
        Vec::from_iter(uses.iter().map(|it| format!("{} {} {}", it.account, it.address, it.count)))
    };
    let found = f.store.logins_from(range("203.0.113.0/24"), 10).await.unwrap();
    assert_eq!(brief(found), ["bob 203.0.113.6 1", "ann 203.0.113.5 2"]);
    assert_eq!(f.store.logins_from(range("::/16"), 10).await.unwrap(), []);
    assert_eq!(brief(f.store.accounts_sharing_addresses(ANN, 10).await.unwrap()), ["bob 2001:db8::2 1"]);

    let origin = SessionOrigin { began: day(1), device: "Lynx".into(), address: "203.0.113.5".into() };
    let credentials = f.store.called("ann").await.credentials();
    f.store.begin_web_session("token", credentials, &origin, day(15)).await.unwrap();
    while f.store.forget_addresses(day(8)).await.unwrap() {}
    assert_eq!(f.store.count("logins").await, 2);
    assert_eq!(f.store.count("web_sessions WHERE address = ''").await, 1);
}

async fn bans_of_addresses_end_and_are_limited(mut f: Fixture) {
    let ban = |addresses, hours| AddressBan { addresses: range(addresses), sanction: ending_in(hours) };
    let did = line("did");
    for ban in [ban("203.0.113.0/24", 1), ban("2001:db8::1", 1), ban("2001:db8::2", -1)] {
        assert!(f.store.ban_addresses(&ban, &did).await.unwrap());
    }
    let in_force = f.store.address_bans().await.unwrap();
    assert_eq!(Vec::from_iter(in_force.iter().map(|it| it.addresses)), [range("203.0.113.0/24")]);
    assert!(!f.store.unban_addresses(range("203.0.113.5"), &did).await.unwrap());

    let rows = (1..MOST_ADDRESS_BANS).map(|number| format!("('10.0.{}.{}', '')", number / 256, number % 256));
    let rows = Vec::from_iter(rows).join(", ");
    f.store.edit(&format!("INSERT INTO address_bans (addresses, banned_reason) VALUES {rows}")).await;
    assert!(!f.store.ban_addresses(&ban("192.0.2.1", 1), &did).await.unwrap());
    assert!(f.store.unban_addresses(range("203.0.113.0/24"), &did).await.unwrap());
    assert!(f.store.ban_addresses(&ban("192.0.2.1", 1), &did).await.unwrap());
}

async fn searches_put_exact_names_first_and_take_signs_literally(mut f: Fixture) {
    let account = |name: &str| NewAccount {
        name: Name::new(name).unwrap(),
        password_hash: String::new(),
        role: Role::Player,
        character: None,
    };
    let accounts = ["arrow", "brow", "row", "r_w"].map(account).into();
    f.store.create_accounts_as(accounts, &line("made 100% of Them")).await.unwrap();
    f.store.edit("UPDATE characters SET name = 'Row' WHERE name = 'Bob'").await;
    for (letters, skipped, names) in [("ROW", 0, "row bob arrow"), ("row", 3, "brow"), ("r_w", 0, "r_w")] {
        let found = f.store.find_accounts(letters, skipped, 3).await.unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|(account, _)| account.name.as_str())).join(" "), names);
    }
    for (who, letters, count) in [("Boss", "0% of them", 1), ("", "made%them", 0), ("bos", "", 0)] {
        assert_eq!(f.store.find_admin_actions(who, letters, Timestamp::MAX, 10).await.unwrap().len(), count);
    }
}

#[tokio::test]
async fn the_first_releases_bans_and_mutes_still_hold() {
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = as_released(database, &folder).await;
        old.edit(
            r#"UPDATE accounts SET banned = 1 WHERE id = 2;
               INSERT INTO plugin_states VALUES (1, 0, 0, 'core.mute', 1, '{"until":"2100-01-01T00:00:00.5Z"}'),
                                                (2, 0, 0, 'core.mute', 1, '{"until":"2020-01-01T00:00:00Z"}')"#,
        )
        .await;
        let mut new = upgrade(&old, &folder).await.unwrap();
        let ann = new.called("ann").await;
        let bob = new.called("bob").await;
        assert_eq!(ann.mute.unwrap().until, Some("2100-01-01T00:00:00.5Z".parse().unwrap()));
        assert_eq!((ann.ban, bob.mute), (None, None));
        assert_eq!(bob.ban, Some(Sanction { until: None, reason: String::new() }));
    }
}
