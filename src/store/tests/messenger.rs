//! Friends and letters.

use devias_protocol::{Portrait, PrivateText};
use devias_world::CharacterId;

use super::*;
use crate::store::undo::{Approval, Request, Verdict};

on_both!(
    a_refused_letters_fee_comes_back_once_in_its_own_checkpoint,
    a_mailbox_and_requests_keep_their_limits,
    renaming_banning_and_deleting_leave_nothing_dangling,
    what_an_earlier_import_kept_is_adopted,
);

type Answers = Vec<Result<(), MessengerRefusal>>;

const TEXT: &str = "Robert'); DROP TABLE letters;--\nação";

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn letter(id: i64, from: &CharacterRecord, to: &str) -> NewLetter {
    NewLetter {
        id: LetterId(id),
        writer: Some((from.character.account, from.character.id)),
        sender: from.character.name,
        to: name(to),
        title: PrivateText::title("Hello"),
        body: LetterBody { text: PrivateText::letter(TEXT), portrait: Portrait::default() },
        refund: None,
    }
}

fn send(id: i64, from: &CharacterRecord, to: &str) -> MessengerChange {
    MessengerChange::Send(letter(id, from, to).into())
}

impl Fixture {
    fn asking(&self, number: i64, list: Vec<MessengerChange>) -> Checkpoint {
        let limits = MessengerLimits {
            min_level: 1,
            mailbox: 3,
            kept_for_friends: 0,
            from_one_stranger: 2,
            ..GAME.data.messenger.limits
        };
        let mut checkpoint = Checkpoint { at: Timestamp::now(), ..self.checkpoint(number) };
        checkpoint.social.messenger = MessengerChanges { limits, list };
        checkpoint
    }

    async fn answers_to(&mut self, checkpoint: &Checkpoint) -> Answers {
        let StoreReply::Saved { social, .. } = self.channel.write_checkpoint(checkpoint).await.unwrap()
        else {
            unreachable!()
        };
        social.unwrap().answers.messenger
    }

    fn both_ids(&self) -> [CharacterId; 2] {
        [self.ann.character.id, self.bob.character.id]
    }
}

async fn changed_messengers(channel: &mut ChannelStore) -> Vec<CharacterId> {
    channel.news().await.unwrap().social.map(|update| update.messengers).unwrap_or_default()
}

async fn a_refused_letters_fee_comes_back_once_in_its_own_checkpoint(mut f: Fixture) {
    let [ann, bob] = f.both_ids();
    let refunded = |id, to| {
        let delivery = Delivery {
            goods: Goods { zen: Zen(5), items: Vec::new() },
            ..f.delivery(id, None, DeliveryState::Due)
        };
        let payment =
            Payment { id, from: Place::Mint, to: Place::Delivery(delivery.id), amount: 5, reason: "letters" };
        MessengerChange::Send(
            NewLetter { refund: Some(FeeRefund { delivery, payment }), ..letter(id, &f.ann, to) }.into(),
        )
    };
    let checkpoint = f.asking(1, vec![refunded(1, "BOB"), refunded(2, "Nobody")]);
    for _ in 0..2 {
        assert_eq!(f.answers_to(&checkpoint).await, [Ok(()), Err(MessengerRefusal::NoSuchName)]);
    }
    let due: Vec<_> = f.anns_account().await.deliveries.iter().map(|it| (it.id.0, it.goods.zen)).collect();
    assert_eq!(
        (due, f.store.count("letters").await, f.store.faults().await),
        (vec![(2, Zen(5))], 1, String::new())
    );

    for (reader, text) in [(bob, Some(TEXT)), (ann, None)] {
        let reading = f.store.read_messenger(MessengerQuestion::Letter(reader, LetterId(1))).await.unwrap();
        let MessengerReading::Letter(.., body) = reading else { unreachable!() };
        assert_eq!(body.as_ref().map(|body| body.text.as_str()), text);
    }
    f.store.edit("UPDATE letters SET number = -1").await;
    let damaged = f.store.read_messenger(MessengerQuestion::Messenger(bob)).await.unwrap();
    assert_eq!(damaged, MessengerReading::Messenger(bob, None));
}

async fn a_mailbox_and_requests_keep_their_limits(mut f: Fixture) {
    use MessengerChange::*;
    use MessengerRefusal::*;
    let [ann, bob] = f.both_ids();
    let to_bob = |id| send(id, &f.ann, "Bob");
    let (changes, answers): (Vec<_>, Answers) = [
        (to_bob(1), Ok(())),
        (to_bob(2), Ok(())),
        (to_bob(3), Err(MailboxFull)),
        (Ask(ann, name("ANN")), Err(Oneself)),
        (Ask(ann, name("bob")), Ok(())),
        (Ask(ann, name("bob")), Err(AlreadyListed)),
        (Answer { asked: bob, asker: ann, accepted: false }, Ok(())),
        (Ask(ann, name("Bob")), Err(AskedRecently)),
        (Ask(bob, name("Ann")), Ok(())),
        (Ask(ann, name("Bob")), Ok(())),
        (to_bob(4), Ok(())),
        (to_bob(5), Err(MailboxFull)),
        (Delete(LetterId(1)), Ok(())),
        (MarkRead(LetterId(2)), Ok(())),
        (to_bob(6), Ok(())),
        (Part(bob, ann), Ok(())),
    ]
    .into_iter()
    .unzip();
    assert_eq!(f.answers_to(&f.asking(1, changes)).await, answers);
    let record = f.store.messenger_of(bob).await.unwrap();
    let rows: Vec<_> =
        record.letters.iter().map(|letter| (letter.id.0, letter.number, letter.is_read)).collect();
    assert_eq!(rows, [(2, 2, true), (4, 3, false), (6, 4, false)]);
    assert_eq!(f.store.count("friends").await + f.store.count("friend_requests").await, 0);

    let mut later = f.asking(2, vec![Ask(ann, name("Bob"))]);
    later.at += Duration::from_mins(10);
    assert_eq!(f.answers_to(&later).await, [Ok(())]);
}

async fn renaming_banning_and_deleting_leave_nothing_dangling(mut f: Fixture) {
    use MessengerChange::*;
    let [ann, bob] = f.both_ids();
    f.answers_to(&f.asking(1, vec![Ask(ann, name("Bob")), send(1, &f.ann, "Bob"), send(2, &f.bob, "Ann")]))
        .await;
    let mut other = f.start(2).await;

    f.channel.release_accounts(&[ANN]).await.unwrap();
    let rename = Request::RenameCharacter(ann, name("Anna"));
    let preview = f.store.preview_undo(&GAME.data, &rename).await.unwrap();
    let approval = Approval::new("boss", "a test", "key".to_owned(), &preview.code).unwrap();
    assert!(matches!(f.store.undo(&GAME.data, &rename, &approval).await.unwrap(), Verdict::Done(_)));
    let record = f.store.messenger_of(bob).await.unwrap();
    assert_eq!([record.askers[0].name, record.letters[0].sender], [name("Anna"); 2]);
    assert_eq!(changed_messengers(&mut other).await, [bob]);

    f.channel.sanction(&ban_of("Anna")).await.unwrap();
    assert_eq!(
        (f.store.count("friend_requests").await, changed_messengers(&mut other).await),
        (0, vec![bob])
    );
    let accept = Answer { asked: ann, asker: bob, accepted: true };
    let answers =
        f.answers_to(&f.asking(2, vec![Ask(ann, name("Bob")), Ask(bob, name("Anna")), accept])).await;
    assert_eq!(answers, [Err(MessengerRefusal::NoSuchName), Ok(()), Ok(())]);
    changed_messengers(&mut other).await;

    // Bob's last letter is in the checkpoint that deletes him.
    let deleting = Checkpoint { deleted_characters: vec![bob], ..f.asking(3, vec![send(3, &f.bob, "Anna")]) };
    assert_eq!(f.answers_to(&deleting).await, [Ok(())]);
    assert_eq!((f.store.count("friends").await, changed_messengers(&mut other).await), (0, vec![ann]));
    assert_eq!(f.store.count("letters").await, 2);
    assert_eq!(
        f.store.count("letters WHERE sender IS NULL AND sender_name = 'Bob' AND sender_account = 2").await,
        2
    );
}

async fn what_an_earlier_import_kept_is_adopted(mut f: Fixture) {
    let [ann, bob] = f.both_ids();
    let friends = r#"[{"FriendId": "b", "Accepted": true}, {"FriendId": "a bot", "Accepted": true}]"#;
    let letters = r#"[
        {"SenderName": "Bob", "Subject": "Later", "LetterDate": "2026-05-02T10:00:00.5+00:00", "Message": null},
        {"SenderName": "Пётр", "Subject": "a\u0000b", "LetterDate": "2026-05-01T10:00:00+02:00", "ReadFlag": true}]"#;
    f.store
        .edit(&format!(
            r#"INSERT INTO imported VALUES ('a', 1, {0}), ('b', 2, {1});
            INSERT INTO import_leftovers (id, account, character_id, topic, json) VALUES
                (1, 1, {0}, 'friends', '{friends}'), (2, 1, {0}, 'letters', '{letters}'),
                (3, 2, {1}, 'friends', '[{{"FriendId": "a", "RequestOpen": true}}]'), (4, 2, {1}, 'letters', 'damaged')"#,
            ann.0, bob.0
        ))
        .await;
    let mut db = f.store.write().await.unwrap();
    social::messenger::adopt_leftovers(&mut db).await.unwrap();
    db.commit().await.unwrap();

    let record = f.store.messenger_of(ann).await.unwrap();
    assert_eq!(
        (record.friends, record.askers),
        (vec![Contact { character: bob, name: name("Bob") }], Vec::new())
    );
    let describe = |it: &LetterHeader| {
        format!("{} {} {} {} {}", it.number, it.sender, it.title.as_str(), it.sent_at, it.is_read)
    };
    let rows: Vec<_> = record.letters.iter().map(describe).collect();
    assert_eq!(rows, ["1 Unknown ab 2026-05-01T08:00:00Z true", "2 Bob Later 2026-05-02T10:00:00Z false"]);
    assert_eq!([f.store.count("friends").await, f.store.count("import_leftovers").await], [2, 1]);
}

/// A login's cost depends on its own mailbox alone only if no table is read whole.
#[tokio::test]
async fn a_login_finds_its_friends_and_letters_through_indexes() {
    let mut f = Fixture::new(None).await;
    for statement in [social::messenger::CONTACTS, social::messenger::MAILBOX] {
        let plan = f.store.fetch(query(format!("EXPLAIN QUERY PLAN {statement}")).bind(1_i64)).await.unwrap();
        let steps: Vec<_> = plan.iter().map(|step| step.text("detail").unwrap()).collect();
        assert!(steps.iter().any(|step| step.starts_with("SEARCH")), "{steps:?}");
        assert!(!steps.iter().any(|step| step.starts_with("SCAN") && step != "SCAN listed"), "{steps:?}");
    }
}
