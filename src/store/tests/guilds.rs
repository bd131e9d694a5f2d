//! Guilds in the database: its decisions against those of the rules in memory, races, fees, and the audit.

use devias_protocol::{ChatLine, Emblem, GuildId, GuildRank};
use devias_world::CharacterId;
use devias_world::guilds::{GuildLimits, Guilds};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::store::undo::{Approval, Request};

on_both!(
    the_rows_and_a_following_channel_end_up_as_the_rules_say,
    of_two_channels_one_gets_the_name_and_the_other_its_fee_back,
    a_renamed_banned_or_deleted_member_leaves_nothing_dangling,
    the_audit_finds_what_the_constraints_cannot,
    a_restore_gives_no_guilds_id_out_again,
);

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn founding(founder: CharacterId, guild: &str) -> GuildChange {
    GuildChange::Found(founder, name(guild), Emblem([0xA0; 32]))
}

fn social_reply(reply: StoreReply) -> SocialReply {
    let StoreReply::Saved { social: Some(reply), .. } = reply else { panic!("{reply:?}") };
    reply
}

impl Fixture {
    /// Adds accounts with one knight each, and returns the knights.
    async fn add_knights(&mut self, count: i64) -> Vec<CharacterRecord> {
        let mut serials = Serials::new(self.store.claim_run().await.unwrap());
        let class = GAME.data.classes.get(ClassId(4)).unwrap();
        let knight = |id| {
            CharacterRecord::new(
                &GAME.data,
                &mut serials,
                AccountId(id),
                0,
                name(&format!("Knight{id}")),
                class,
            )
        };
        let knights: Vec<_> = (3..3 + count).map(knight).collect();
        let account = |record: &CharacterRecord| NewAccount {
            name: record.character.name,
            password_hash: String::new(),
            role: Role::Player,
            character: Some(record.clone()),
        };
        self.store.create_accounts(knights.iter().map(account).collect()).await.unwrap();
        knights
    }

    async fn change_guild(&mut self, change: GuildChange) -> GuildId {
        self.store.change_guild(change, &AdminAction::new("boss", "a test")).await.unwrap().unwrap()
    }

    /// Brings a copy up to date with the channel's news.
    async fn follow_guilds(&mut self, copy: &mut Guilds) {
        if let Some(update) = self.channel.news().await.unwrap().social {
            copy.apply(update.guilds);
        }
    }
}

fn random_change(rng: &mut ChaCha8Rng, characters: &[CharacterId], guilds: &Guilds) -> GuildChange {
    use GuildChange::*;
    let ids: Vec<_> = guilds.iter().map(|guild| guild.id).chain([GuildId(9999)]).collect();
    let [one, other] = [(); 2].map(|()| *ids.choose(rng).unwrap());
    let character = *characters.choose(rng).unwrap();
    let called = format!("{}{}", ["Team", "TEAM"].choose(rng).unwrap(), rng.random_range(0..12));
    match rng.random_range(0..24) {
        0..4 => founding(character, &called),
        4 => Admit(one, character),
        5..7 => Remove(character),
        7 => SetRank(character, *GuildRank::ALL.choose(rng).unwrap()),
        8 => HandOver(character),
        9 => SetNotice(one, ChatLine::new("'); DROP TABLE guilds; -- é")),
        10 => SetEmblem(one, Emblem(rng.random())),
        11 => Rename(one, name(&called)),
        12 => AddScore(one, *[i64::MAX, i64::MIN, 5].choose(rng).unwrap()),
        13 => Disband(one),
        14..18 => Ally(one, other),
        18 => LeaveAlliance(one),
        19..23 => BeginRivalry(one, other),
        _ => EndRivalry(one),
    }
}

/// The store reads only what it thinks that a request needs, while the model here has all guilds.
async fn the_rows_and_a_following_channel_end_up_as_the_rules_say(mut f: Fixture) {
    let knights = f.add_knights(12).await;
    let known = knights.iter().map(|knight| &knight.character).map(|it| (it.id, (it.account, it.name)));
    let mut facts = GuildFacts { next_id: GuildId(1), characters: known.collect(), ..GuildFacts::default() };
    let characters: Vec<_> = facts.characters.keys().copied().collect();
    let mut rng = ChaCha8Rng::seed_from_u64(20);
    let mut model = Guilds::default();
    let mut copy = Guilds::default();
    let mut asking = f.start(2).await;
    let mut kinds_of_answer = std::collections::BTreeSet::new();
    for number in 1..=30 {
        let mut checkpoint = Checkpoint { at: day(number), ..asking.checkpoint(number) };
        facts.now = checkpoint.at;
        let mut expected = Vec::new();
        for _ in 0..20 {
            let change = random_change(&mut rng, &characters, &model);
            let by = characters.choose(&mut rng).copied().filter(|_| rng.random_ratio(1, 5));
            let limits = GuildLimits { members: 3, assistants: 1, battle_masters: 1, alliance_guilds: 3 };
            let request = GuildRequest { by, change, limits, refund: None };
            expected.push(model.decide(&request, &facts).map(|(subject, update)| {
                facts.next_id = facts.next_id.max(GuildId(subject.0 + 1));
                model.apply(update);
                subject
            }));
            checkpoint.social.guilds.push(request);
        }
        // The second write is that of a channel whose reply was lost.
        for _ in 0..2 {
            assert_eq!(
                social_reply(asking.write_checkpoint(&checkpoint).await.unwrap()).answers.guilds,
                expected
            );
        }
        kinds_of_answer.extend(expected.iter().map(|answer| format!("{:?}", answer.err())));
        if number % 3 == 0 {
            f.follow_guilds(&mut copy).await;
            assert_eq!(copy, model);
        }
    }
    assert!(kinds_of_answer.len() > 12, "{kinds_of_answer:?}");
    assert_eq!(f.store.guilds().await.unwrap(), model);
    assert_eq!(f.store.faults().await, "");

    let file = f.folder.path().join("guilds.db");
    f.store.back_up(&file).await.unwrap();
    let mut backup = Store::open(&location(None, &f.folder, "guilds.db"), CREATE).await.unwrap();
    assert_eq!(backup.guilds().await.unwrap(), model);
}

/// Returns a checkpoint in which a character finds 100 Zen, and pays them to found the Ravens.
fn paid_founding(channel: &ChannelStore, founder: &CharacterRecord, first_id: i64) -> Checkpoint {
    let character = &founder.character;
    let purse = Place::Character(character.id);
    let pay = |id, from, to| Payment { id: first_id + id, from, to, amount: 100, reason: "test" };
    let delivery = Delivery {
        id: DeliveryId(first_id),
        to: Recipient { account: character.account, character: Some(character.id) },
        key: None,
        note: "a fee".into(),
        goods: Goods { zen: Zen(100), items: Vec::new() },
        state: DeliveryState::Due,
    };
    let refund = FeeRefund { payment: pay(3, Place::Mint, Place::Delivery(delivery.id)), delivery };
    let mut checkpoint = channel.checkpoint(1);
    checkpoint.payments = vec![pay(1, Place::Mint, purse), pay(2, purse, Place::Mint)];
    let request = GuildRequest::by_admin(founding(character.id, "Ravens"));
    checkpoint.social.guilds.push(GuildRequest { refund: Some(Box::new(refund)), ..request });
    checkpoint
}

async fn of_two_channels_one_gets_the_name_and_the_other_its_fee_back(mut f: Fixture) {
    let mut second = f.start(2).await;
    let hers = paid_founding(&f.channel, &f.ann, 100);
    let his = paid_founding(&second, &f.bob, 200);
    for _ in 0..2 {
        let replies = tokio::join!(f.channel.write_checkpoint(&hers), second.write_checkpoint(&his));
        let answers = [replies.0, replies.1].map(|reply| social_reply(reply.unwrap()).answers.guilds[0]);
        assert!(
            answers.contains(&Ok(GuildId(1))) && answers.contains(&Err(GuildRefusal::NameTaken)),
            "{answers:?}"
        );
        for (account, answer) in [ANN, BOB].into_iter().zip(answers) {
            assert_eq!(f.store.record_of(account).await.deliveries.len(), usize::from(answer.is_err()));
        }
    }
    assert_eq!(f.store.faults().await, "");
}

async fn a_renamed_banned_or_deleted_member_leaves_nothing_dangling(mut f: Fixture) {
    let knights = f.add_knights(2).await;
    let [cat, dan] = [&knights[0].character, &knights[1].character];
    let ann = f.ann.character.id;
    let bob = f.bob.character.id;
    let guild = f.change_guild(founding(cat.id, "Ravens")).await;
    for member in [dan.id, ann] {
        f.change_guild(GuildChange::Admit(guild, member)).await;
    }
    f.change_guild(GuildChange::SetRank(dan.id, GuildRank::Assistant)).await;
    let rival = f.change_guild(founding(bob, "Wolves")).await;
    f.change_guild(GuildChange::BeginRivalry(guild, rival)).await;
    let mut copy = Guilds::default();
    let mut members = async |f: &mut Fixture| {
        f.follow_guilds(&mut copy).await;
        assert_eq!((&copy, f.store.faults().await), (&f.store.guilds().await.unwrap(), String::new()));
        Vec::from_iter(copy.get(guild).unwrap().members.iter().map(|member| member.name.to_string()))
    };
    assert_eq!(members(&mut f).await, ["Knight3", "Knight4", "Ann"]);

    let rename = Request::RenameCharacter(dan.id, name("Dan"));
    let code = f.store.preview_undo(&GAME.data, &rename).await.unwrap().code;
    let approval = Approval::new("boss", "a test", "a key".to_owned(), &code).unwrap();
    f.store.undo(&GAME.data, &rename, &approval).await.unwrap();
    assert_eq!(members(&mut f).await, ["Knight3", "Dan", "Ann"]);

    // The assistant is banned too, so the guild passes him by.
    for (banned, hours) in [("Dan", 1), ("Knight3", 8 * 24)] {
        let term = Term { length: Some(Duration::from_hours(hours)), ..Term::default() };
        f.channel.sanction(&SanctionRequest { term: Some(term), ..ban_of(banned) }).await.unwrap();
    }
    assert_eq!(members(&mut f).await, ["Ann", "Dan", "Knight3"]);
    f.channel.sanction(&ban_of("Knight3")).await.unwrap();
    assert_eq!(members(&mut f).await, ["Ann", "Dan"]);

    // The same checkpoint still has a request that names one of the deleted.
    let mut deletion = Checkpoint { deleted_characters: vec![ann, bob], ..f.checkpoint(1) };
    deletion.social.guilds =
        [bob, cat.id].map(|id| GuildRequest::by_admin(GuildChange::Admit(guild, id))).into();
    let reply = social_reply(f.channel.write_checkpoint(&deletion).await.unwrap());
    assert_eq!(reply.answers.guilds, [Err(GuildRefusal::CharacterUnavailable); 2]);
    let left = f.store.guild_of(dan.id).await.unwrap().unwrap();
    assert_eq!((left.members.len(), left.rank_of(dan.id), left.rival), (1, Some(GuildRank::Master), None));
    assert_eq!(f.store.guild_with_relations(name("Wolves")).await.unwrap(), Guilds::default());
}

async fn the_audit_finds_what_the_constraints_cannot(mut f: Fixture) {
    f.change_guild(founding(f.ann.character.id, "Ravens")).await;
    f.change_guild(founding(f.bob.character.id, "Wolves")).await;
    for (edit, fault) in [
        ("UPDATE guild_members SET rank = 'member' WHERE guild = 1", "guild 1 (Ravens) has no master"),
        ("INSERT INTO guild_rivals VALUES (1, 2)", "guild 1 (Ravens) has a rival whose rival it is not"),
        (
            "INSERT INTO guild_allies VALUES (1, 1)",
            "guild 1 (Ravens) leads an alliance that has no other guild",
        ),
        ("INSERT INTO guild_allies VALUES (2, 1)", "guild 1 (Ravens) is allied to its rival"),
        (
            "DELETE FROM guild_allies WHERE guild = 1",
            "guild 2 (Wolves) is allied to a guild that leads no alliance",
        ),
        ("UPDATE accounts SET banned = 1 WHERE id = 2", "is a member of guild 2, but"),
    ] {
        assert!(!f.store.faults().await.contains(fault), "{fault}");
        f.store.edit(edit).await;
        assert!(f.store.faults().await.contains(fault), "{fault}");
    }
}

async fn a_restore_gives_no_guilds_id_out_again(mut f: Fixture) {
    let file = f.folder.path().join("early.db");
    f.store.back_up(&file).await.unwrap();
    let lost = f.change_guild(founding(f.ann.character.id, "Ravens")).await;
    f.channel.close().await.unwrap();
    f.store.restore(&file, &f.folder.path().join("backups")).await.unwrap();
    let action = AdminAction::new("boss", "a test");
    let next = f.store.change_guild(founding(f.ann.character.id, "Ravens"), &action).await.unwrap();
    assert_eq!(next, Ok(GuildId(lost.0 + 1)));
}

/// A ban locks its account and then takes the stream's turn. Nobody repeats an admin's ban, so it must not meet a deadlock.
#[tokio::test]
async fn a_ban_and_a_deletion_take_their_locks_in_one_order() {
    let Some(database) = TestDatabase::new() else { return };
    let mut f = Fixture::new(Some(database)).await;
    let deletion = Checkpoint {
        deleted_characters: vec![f.bob.character.id],
        vault_zen: vec![(ANN, Zen(0))],
        ..f.checkpoint(1)
    };
    let mut watcher = f.store.another();
    let mut db = f.store.write().await.unwrap();
    db.run_script("UPDATE accounts SET banned = 1 WHERE id = 1").await.unwrap();
    let ban = async {
        let waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        while watcher.count(waiting).await == 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        social::stream::take_turn(&mut db).await?;
        db.commit().await
    };
    let (saved, banned) = tokio::join!(f.channel.write_checkpoint(&deletion), ban);
    saved.unwrap();
    banned.unwrap();
}
