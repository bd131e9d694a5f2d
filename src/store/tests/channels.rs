use super::*;

on_both!(
    an_account_is_held_by_one_channel_until_it_lets_go,
    of_channels_that_race_for_an_account_a_key_or_a_claim_one_wins,
    a_holder_hears_of_deliveries_and_bans_from_elsewhere,
    a_starting_channel_frees_only_what_was_its_own,
    a_channel_whose_lease_ran_out_loses_its_accounts_and_writes_nothing_more,
    after_an_outage_of_the_database_the_first_one_back_spares_the_others,
);

async fn an_account_is_held_by_one_channel_until_it_lets_go(mut f: Fixture) {
    let mut second = f.start(2).await;
    assert_eq!(second.take_account(ANN).await.unwrap(), None);
    second.release_accounts(&[ANN]).await.unwrap();
    assert_eq!(f.store.holder_of(ANN).await.unwrap(), Some(terms(1).listing));
    assert_eq!(f.channel.news().await.unwrap().wanted, [ANN]);
    assert_eq!(f.channel.news().await.unwrap(), News::default(), "it is asked once for each try");
    let theft = Checkpoint { characters: vec![f.ann.character.clone()], ..second.checkpoint(1) };
    assert!(matches!(second.write_checkpoint(&theft).await, Err(WriteError::Inconsistent(_))));

    f.channel.release_accounts(&[ANN]).await.unwrap();
    assert_eq!(second.take_account(ANN).await.unwrap().unwrap().characters, [f.ann.clone()]);
    assert_eq!(f.channel.take_account(ANN).await.unwrap(), None);
    second.close().await.unwrap();
    assert!(f.channel.take_account(ANN).await.unwrap().is_some());
    assert_eq!(f.store.running_channels().await.unwrap(), [terms(1).listing]);
}

async fn of_channels_that_race_for_an_account_a_key_or_a_claim_one_wins(mut f: Fixture) {
    f.channel.release_accounts(&[ANN, BOB]).await.unwrap();
    let mut racers = Vec::new();
    for number in 2..=5 {
        racers.push(f.start(number).await);
    }
    for round in 1..=10 {
        let taken =
            futures_util::future::join_all(racers.iter_mut().map(|racer| racer.take_account(ANN))).await;
        assert_eq!(taken.into_iter().filter_map(Result::unwrap).count(), 1);
        let race = racers.iter_mut().zip(0..).map(async |(racer, lane)| {
            racer.release_accounts(&[ANN]).await.unwrap();
            let key = format!("race {round}");
            let name = Name::new(&format!("lane{lane}")).unwrap();
            let checkpoint = Checkpoint {
                deliveries: vec![f.delivery(round * 10 + lane, Some(&key), DeliveryState::Due)],
                claims: vec![Claim { key, account: ANN, name }],
                ..racer.checkpoint(round)
            };
            let StoreReply::Saved { repeated, claims, .. } =
                racer.write_checkpoint(&checkpoint).await.unwrap()
            else {
                unreachable!()
            };
            (repeated.is_empty(), claims)
        });
        let outcomes = futures_util::future::join_all(race).await;
        assert_eq!(outcomes.iter().filter(|(delivered, _)| *delivered).count(), 1);
        assert!(outcomes.iter().all(|(_, claims)| claims.len() == 1 && *claims == outcomes[0].1));
    }
    assert_eq!(f.anns_account().await.deliveries.len(), 10);
    assert_eq!(f.channel.news().await.unwrap().claims.len(), 10);
}

async fn a_holder_hears_of_deliveries_and_bans_from_elsewhere(mut f: Fixture) {
    let mut second = f.start(2).await;
    let gift = f.delivery(1, Some("gift"), DeliveryState::Due);
    let deliveries = vec![gift.clone(), f.delivery(2, None, DeliveryState::Escrow)];
    second.save(&Checkpoint { deliveries, ..second.checkpoint(1) }).await;
    second.sanction(&ban_of("Bob")).await.unwrap();
    assert_eq!(second.news().await.unwrap(), News::default());
    assert_eq!(
        f.channel.news().await.unwrap(),
        News {
            deliveries: vec![gift],
            banned: vec![(BOB, Term::default())],
            generations: vec![(BOB, Generation(1))],
            ..News::default()
        }
    );
    assert_eq!(f.channel.news().await.unwrap().deliveries, []);
}

async fn a_starting_channel_frees_only_what_was_its_own(mut f: Fixture) {
    let mut second = f.start(2).await;
    let own = |channel: &ChannelStore, id| Checkpoint {
        deliveries: vec![f.delivery(id, None, DeliveryState::Escrow)],
        states: vec![StateRecord {
            owner: Owner::Channel,
            key: "house".into(),
            version: 1,
            json: id.to_string(),
        }],
        balances: vec![Balance { purse: Purse::House, currency: "Shells".into(), amount: id as u64 }],
        ..channel.checkpoint(1)
    };
    let of_first = own(&f.channel, 1);
    let of_second = own(&second, 2);
    f.channel.save(&of_first).await;
    second.save(&of_second).await;
    // As if killed.
    drop(second);
    let (mut second, run) = f.store.another().take_channel(terms(2)).await.unwrap();
    assert_eq!((run.states, run.balances), (of_second.states, of_second.balances));
    assert_eq!(f.anns_account().await.deliveries, [f.delivery(2, None, DeliveryState::Due)]);
    assert_eq!(second.take_account(ANN).await.unwrap(), None);
}

async fn a_channel_whose_lease_ran_out_loses_its_accounts_and_writes_nothing_more(mut f: Fixture) {
    let mut second = f.start(2).await;
    f.channel
        .save(&Checkpoint { deliveries: vec![f.delivery(1, None, DeliveryState::Escrow)], ..f.checkpoint(1) })
        .await;
    f.store.edit("UPDATE channels SET expires = -1 WHERE id = 1").await;
    assert_eq!(f.store.holder_of(ANN).await.unwrap(), None);
    assert_eq!(
        second.take_account(ANN).await.unwrap().unwrap().deliveries,
        [f.delivery(1, None, DeliveryState::Due)]
    );

    let mut stale = f.bob.character.clone();
    stale.level = 99;
    let late = Checkpoint { characters: vec![stale], ..f.checkpoint(2) };
    assert!(matches!(f.channel.write_checkpoint(&late).await, Err(WriteError::Superseded)));
    assert!(matches!(f.channel.take_account(BOB).await, Err(WriteError::Superseded)));
    assert!(matches!(f.channel.create_character(&f.ann).await, Err(WriteError::Superseded)));
    assert!(matches!(f.channel.begin_next_run().await, Err(WriteError::Superseded)));
    assert_eq!(second.take_account(BOB).await.unwrap().unwrap().characters, [f.bob.clone()]);
}

async fn after_an_outage_of_the_database_the_first_one_back_spares_the_others(mut f: Fixture) {
    let mut second = f.start(2).await;
    f.store.edit("UPDATE channels SET expires = -1").await;
    assert_eq!(second.take_account(ANN).await.unwrap(), None);
    f.channel.save(&f.checkpoint(1)).await;
}

#[tokio::test]
async fn a_channel_that_is_alive_on_postgres_is_not_taken_but_a_frozen_one_is() {
    let Some(database) = TestDatabase::new() else { return };
    let mut f = Fixture::new(Some(database)).await;
    let refusal = f.store.another().take_channel(terms(1)).await.err().unwrap().to_string();
    assert!(refusal.contains("another server is running channel 1"), "{refusal}");
    let mut lease = f.channel.take_lease().unwrap();
    lease.renew(7).await.unwrap();
    assert_eq!(f.store.running_channels().await.unwrap()[0].players, 7);

    f.store.edit("UPDATE channels SET expires = -1").await;
    let _successor = f.start(1).await;
    assert!(matches!(lease.renew(0).await, Err(WriteError::Superseded)));
    assert!(matches!(f.channel.close().await, Err(WriteError::Superseded)));
    assert_eq!(f.store.running_channels().await.unwrap(), [terms(1).listing]);
}

#[tokio::test]
async fn a_channel_that_freezes_inside_a_transaction_holds_nobody_up_for_long() {
    let Some(database) = TestDatabase::new() else { return };
    let mut f = Fixture::new(Some(database)).await;
    let mut second = f.start(2).await;
    f.store.edit("UPDATE channels SET expires = -1 WHERE id = 1").await;
    let (frozen, ..) = f.channel.write().await.unwrap();
    assert!(second.take_account(ANN).await.unwrap().is_some());
    assert!(frozen.commit().await.is_err());
}

#[tokio::test]
async fn channels_that_disagree_on_the_date_do_not_run_together() {
    let Some(database) = TestDatabase::new() else { return };
    let f = Fixture::new(Some(database)).await;
    let start = async |zone, is_rehearsal| {
        let calendar = Calendar { zone: jiff::tz::TimeZone::get(zone).unwrap(), is_rehearsal };
        f.store
            .another()
            .take_channel(Terms { calendar, ..terms(2) })
            .await
            .map_err(|error| error.to_string())
    };
    // London agrees with UTC for the winter only.
    let refusal = start("Europe/London", false).await.err().unwrap();
    assert!(refusal.contains("channel 1 is running in the time zone UTC, and this server has Europe/London"));
    assert!(start("UTC", true).await.err().unwrap().contains("channel 1 is running in real time"));
    start("Etc/UTC", false).await.unwrap().0.close().await.unwrap();

    // A server that was killed holds no change of zone up.
    drop(f.channel);
    start("Asia/Tokyo", false).await.unwrap();
}
