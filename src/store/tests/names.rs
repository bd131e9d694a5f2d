//! Display names, and the balances in a statement.

use super::*;

on_both!(
    a_name_belongs_to_one_account_as_a_display_name_or_as_a_characters,
    of_a_display_name_and_a_character_that_race_for_a_name_one_wins,
    a_channel_hears_of_each_change_of_name_once,
    rankings_follow_a_display_name,
    a_statement_has_the_balance_after_each_line_on_every_page,
);

fn name(text: &str) -> Option<Name> {
    Some(Name::new(text).unwrap())
}

impl Fixture {
    fn knight(&self, id: i64, account: AccountId, called: &str) -> CharacterRecord {
        let mut record = CharacterRecord { items: Vec::new(), ..self.ann.clone() };
        record.character.id = devias_world::CharacterId(id);
        record.character.account = account;
        record.character.slot = id as u8;
        record.character.name = Name::new(called).unwrap();
        record.character.zen = Zen(0);
        record
    }
}

async fn a_name_belongs_to_one_account_as_a_display_name_or_as_a_characters(mut f: Fixture) {
    assert!(!f.store.set_display_name(ANN, name("BOB")).await.unwrap());
    assert!(f.store.set_display_name(ANN, name("ANN")).await.unwrap());
    assert!(f.store.set_display_name(ANN, name("Ivan")).await.unwrap());
    assert!(!f.store.set_display_name(BOB, name("ivan")).await.unwrap());
    assert!(!f.channel.create_character(&f.knight(1, BOB, "IVAN")).await.unwrap());
    let imported = NewAccount {
        name: Name::new("cid").unwrap(),
        password_hash: String::new(),
        role: Role::Player,
        character: Some(f.knight(2, BOB, "iVan")),
    };
    let refusal = f.store.create_accounts(vec![imported]).await.unwrap_err();
    assert!(refusal.to_string().contains("display name"), "{refusal}");
    assert!(f.channel.create_character(&f.knight(3, ANN, "Ivan")).await.unwrap());

    assert!(f.store.set_display_name(ANN, name("Olga")).await.unwrap());
    assert!(f.store.set_display_name(ANN, None).await.unwrap());
    assert!(f.store.set_display_name(BOB, name("Olga")).await.unwrap());
}

async fn of_a_display_name_and_a_character_that_race_for_a_name_one_wins(mut f: Fixture) {
    for round in 1..=20 {
        let wanted = format!("Name{round}");
        let knight = f.knight(round, BOB, &wanted);
        let (is_named, is_created) =
            tokio::join!(f.store.set_display_name(ANN, name(&wanted)), f.channel.create_character(&knight));
        assert_ne!(is_named.unwrap(), is_created.unwrap(), "round {round}");
    }
}

async fn a_channel_hears_of_each_change_of_name_once(mut f: Fixture) {
    for chosen in [name("Ivan"), name("Olga"), None] {
        f.store.set_display_name(ANN, chosen).await.unwrap();
        assert_eq!(f.channel.news().await.unwrap().display_names, [(ANN, chosen)]);
        assert_eq!(f.channel.news().await.unwrap(), News::default());
    }
    // The name comes with the account, and is removed before the channel next asks for news.
    f.store.set_display_name(ANN, name("Vera")).await.unwrap();
    assert_eq!(f.channel.take_account(ANN).await.unwrap().unwrap().display_name, name("Vera"));
    f.store.set_display_name(ANN, None).await.unwrap();
    assert_eq!(f.channel.news().await.unwrap().display_names, [(ANN, None)]);
}

async fn rankings_follow_a_display_name(mut f: Fixture) {
    f.store.set_display_name(ANN, name("Ivan")).await.unwrap();
    let knight = f.ann.character.id.0;
    f.store
        .edit(&format!("INSERT INTO scores VALUES (1, 0, 'r', 'Ivan', 9), (1, {knight}, 'r', 'Ann', 8)"))
        .await;
    for (chosen, shown) in [(name("Olga"), "Olga"), (None, "Ann")] {
        f.store.set_display_name(ANN, chosen).await.unwrap();
        let scores = f.store.best_scores(Ranking("r"), 5).await.unwrap();
        assert_eq!(scores, [(shown.to_owned(), 9), ("Ann".to_owned(), 8)]);
    }
}

async fn a_statement_has_the_balance_after_each_line_on_every_page(mut f: Fixture) {
    // Ann had 100 Shells from lines that are rolled up, and has spent all her Pearls.
    f.store
        .edit(
            "INSERT INTO purses VALUES ('account', 1, 'Shells', 0, 125);
             INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)
             VALUES (901, 1, 'Shells', 'mint', 0, 'account', 1, 50, 'a'),
                 (902, 1, 'Pearls', 'mint', 0, 'account', 1, 7, 'b'), (903, 2, 'Shells', 'account', 1, 'account', 2, 30, 'c'),
                 (904, 2, 'Pearls', 'account', 1, 'mint', 0, 7, 'd'), (905, 3, 'Shells', 'account', 2, 'account', 1, 5, 'e')",
        )
        .await;
    let mut pages = Vec::new();
    for skipped in [0, 2, 4] {
        let statement = f.store.statement(ANN, skipped, 2).await.unwrap();
        pages.push((Vec::from_iter(statement.lines.iter().map(|line| line.balance)), statement.has_older));
    }
    assert_eq!(pages, [(vec![125, 0], true), (vec![120, 7], true), (vec![150], false)]);
}
