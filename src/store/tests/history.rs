//! Timelines, searches and the economy, as they are read and worded.

use jiff::tz::TimeZone;

use super::*;
use crate::store::economy::Commodity;
use crate::store::history::{Entry, Question, Timeline, Words};

on_both!(
    a_timeline_tells_both_sides_and_each_filter_narrows_it,
    pages_leave_nothing_out_and_repeat_nothing,
    a_deleted_character_keeps_its_name_and_its_timeline,
    the_economy_adds_up_to_what_players_own,
);

const ARMOR: ItemKind = ItemKind::new(8, 1);
const BLESS: ItemKind = ItemKind::new(14, 13);

fn made(id: i64, kind: ItemKind, level: u8) -> Item {
    Item { id: ItemId(id), state: GAME.data.items.fresh(kind, level).into() }
}

fn told(entries: &[Entry]) -> Vec<String> {
    let words = Words { data: &GAME.data, zone: &TimeZone::UTC };
    let tell = |entry: &Entry| match entry {
        Entry::Line(line) => format!("{} {}", words.line(line, false), words.today(line).unwrap_or_default()),
        Entry::Deal { lines, .. } => {
            let sides: Vec<_> = lines.iter().map(|line| words.line(line, true).to_string()).collect();
            format!("{} {}", words.headline(lines), sides.join(" "))
        }
        Entry::Login(login) => words.login(login).to_string(),
    };
    entries.iter().map(|entry| tell(entry).trim().to_owned()).collect()
}

async fn page(store: &mut Store, question: &Question, most: u16) -> Timeline {
    let mut search = question.search(&GAME.data, &TimeZone::UTC).unwrap();
    if let Some(who) = question.who() {
        search.subject = Some(store.find_subject(&who).await.unwrap().unwrap());
    }
    store.search(&search, most).await.unwrap()
}

/// The parts are written as in `who=Ann&show=trades`. The characters were made today, and that is left out.
async fn ask(store: &mut Store, parts: &str) -> Vec<String> {
    let parts = ["to=2000-01-01"].into_iter().chain(parts.split('&')).filter_map(|part| part.split_once('='));
    let parts: serde_json::Map<_, _> = parts.map(|(name, value)| (name.to_owned(), value.into())).collect();
    told(&page(store, &serde_json::from_value(parts.into()).unwrap(), 50).await.entries)
}

/// On day 1 Ann finds an armor, two jewels and Zen. On day 2 she trades the jewels for Zen that Bob finds, on day 3 he
/// picks up her armor, and on day 4 he sells a jewel.
async fn play(f: &mut Fixture) {
    let mut ann = f.ann.character.clone();
    let mut bob = f.bob.character.clone();
    let hers = Holder::Character(ann.id);
    let his = Holder::Character(bob.id);
    let mut armor = made(1, ARMOR, 9);
    armor.state.luck = true;
    let items = [armor, made(2, BLESS, 0), made(3, BLESS, 0)];
    let placed = |holder, at: usize| (holder, PlacedItem { slot: Slot(40 + at as u8), ..in_bag(items[at]) });
    let step = |way, at: usize, cause| ItemMove::new(way, items[at], cause);
    let trade = Cause { deal: Some(50), ..Reason::Trade.into() };
    let escrow = Place::Delivery(DeliveryId(60));
    let spot = Some((devias_protocol::MapId(0), devias_protocol::Tile::new(130, 120)));
    ann.zen = Zen(700);
    bob.zen = Zen(200);
    let days = [
        Checkpoint {
            items_placed: (0..3).map(|at| placed(hers, at)).collect(),
            item_moves: (0..3).map(|at| step((Place::Mint, hers.into()), at, Reason::Loot.into())).collect(),
            payments: vec![Payment {
                id: 10,
                from: Place::Mint,
                to: his.into(),
                amount: 900,
                reason: "loot",
            }],
            ..f.checkpoint(1)
        },
        Checkpoint {
            characters: vec![ann.clone(), bob],
            items_removed: vec![(hers, ItemId(2)), (hers, ItemId(3))],
            items_placed: vec![placed(his, 1), placed(his, 2)],
            item_moves: (1..3).map(|at| step((hers.into(), his.into()), at, trade.clone())).collect(),
            payments: vec![Payment {
                id: 51,
                from: his.into(),
                to: hers.into(),
                amount: 700,
                reason: "trade",
            }],
            payment_causes: [(51, trade.clone())].into(),
            ..f.checkpoint(2)
        },
        Checkpoint {
            items_removed: vec![(hers, ItemId(1))],
            items_placed: vec![placed(his, 0)],
            item_moves: vec![
                step((hers.into(), escrow), 0, Cause { spot, ..Reason::Drop.into() }),
                step((escrow, his.into()), 0, Cause { dropped_by: Some(ann.id), ..Reason::PickUp.into() }),
            ],
            ..f.checkpoint(3)
        },
        Checkpoint {
            items_removed: vec![(his, ItemId(3))],
            item_moves: vec![step(
                (his.into(), Place::Mint),
                2,
                Cause { price: Some(Zen(5)), ..Reason::Sale.into() },
            )],
            ..f.checkpoint(4)
        },
    ];
    for checkpoint in days {
        f.channel.save(&Checkpoint { at: day(checkpoint.number.0), ..checkpoint }).await;
    }
    assert_eq!(f.store.faults().await, "");
}

async fn a_timeline_tells_both_sides_and_each_filter_narrows_it(mut f: Fixture) {
    const DROP: &str =
        "Ann dropped Dragon Armor +9 luck in Lorencia at 130,120, and Bob picked it up. Bob has it now.";
    const PICK_UP: &str = "Bob picked up Dragon Armor +9 luck, after Ann had dropped it. Bob has it now.";
    const TRADE: &str = "Ann and Bob traded. Ann traded Jewel of Bless to Bob. Ann traded Jewel of Bless to Bob. \
                         Bob traded 700 Zen to Ann.";
    const SALE: &str = "Bob sold Jewel of Bless to a merchant for 5 Zen.";
    const FOUND: &str = "Ann picked up Dragon Armor +9 luck as loot. Bob has it now.";
    const ZEN: &str = "Bob picked up 900 Zen in this hour.";
    const LOGIN: &str = "The account bob logged in to the game from 203.0.113.5.";
    play(&mut f).await;
    let login =
        Login { account: BOB, at: day(5), place: LoginPlace::Game, address: "203.0.113.5".parse().unwrap() };
    f.store.record_logins(&[login]).await.unwrap();
    let searches: [(&str, &[&str]); 16] = [
        ("who=ann&show=losses", &[DROP, TRADE]),
        ("who=Bob", &[LOGIN, SALE, PICK_UP, TRADE, ZEN]),
        ("who=@BOB&show=zen", &[TRADE, ZEN]),
        ("who=Bob&show=logins", &[LOGIN]),
        ("who=Ann&item=dragon arm", &[DROP, FOUND]),
        ("who=Bob&from=1970-01-03&to=1970-01-04", &[PICK_UP, TRADE]),
        ("who=Bob&from=1970-01-03 00:01&to=1970-01-04 00:00", &[PICK_UP]),
        ("item=armor +9", &[PICK_UP, DROP, FOUND]),
        ("item=armor +8", &[]),
        ("item=14/13&show=shops", &[SALE]),
        ("show=trades", &[TRADE]),
        ("from=1970-01-04", &[LOGIN, SALE, PICK_UP, DROP]),
        ("address=203.0.113.0/24", &[LOGIN, SALE, PICK_UP, TRADE, ZEN]),
        ("address=203.0.113.5&item=armor", &[PICK_UP]),
        ("address=203.0.113.5&who=Ann", &[]),
        ("address=203.0.114.5", &[]),
    ];
    for (question, expected) in searches {
        assert_eq!(ask(&mut f.store, question).await, expected, "{question}");
    }
    let history = f.store.item_history(ItemId(3), i64::MAX, 2).await.unwrap().unwrap();
    assert_eq!((told(&history.entries), history.older), (vec![SALE.to_owned(), TRADE.to_owned()], Some(2)));
}

async fn pages_leave_nothing_out_and_repeat_nothing(mut f: Fixture) {
    play(&mut f).await;
    for who in ["", "Ann", "@bob"] {
        let question = Question { who: who.into(), ..Question::default() };
        let all = page(&mut f.store, &question, 100).await;
        assert!(all.older.is_none() && all.entries.len() >= 5);
        for most in 1..=3 {
            let mut question = question.clone();
            let mut entries = Vec::new();
            loop {
                let page = page(&mut f.store, &question, most).await;
                assert!(page.entries.len() <= most.into());
                entries.extend(page.entries);
                let Some(older) = page.older else { break };
                question.before = older.to_string();
            }
            assert_eq!(entries, all.entries, "{who:?} in pages of {most}");
        }
    }
}

async fn a_deleted_character_keeps_its_name_and_its_timeline(mut f: Fixture) {
    play(&mut f).await;
    let bob = f.bob.character.id;
    f.channel.save(&Checkpoint { at: day(5), deleted_characters: vec![bob], ..f.checkpoint(5) }).await;
    assert!(ask(&mut f.store, "who=Ann").await[0].ends_with("it was deleted together with Bob (deleted)."));
    for who in ["@bob".to_owned(), format!("#{}", bob.0)] {
        let sales = ask(&mut f.store, &format!("who={who}&show=shops")).await;
        assert_eq!(sales, ["Bob (deleted) sold Jewel of Bless to a merchant for 5 Zen."]);
    }
}

async fn the_economy_adds_up_to_what_players_own(mut f: Fixture) {
    play(&mut f).await;
    let flow = |reason: &str, gained, lost| {
        std::collections::BTreeMap::from([(reason.to_owned(), economy::Flow { gained, lost })])
    };
    let zen = f.store.flows(&[Commodity::Zen], &[day(1), day(2), day(9)]).await.unwrap();
    assert_eq!(zen, [flow("loot", 900, 0), Default::default()]);
    let jewels = f.store.flows(&[Commodity::Item(BLESS)], &[day(0), day(4), day(5)]).await.unwrap();
    assert_eq!(jewels, [flow("loot", 2, 0), flow("sale", 0, 1)]);
    f.store.roll_up_ledger(day(300)).await.unwrap();
    assert_eq!(f.store.count("economy").await, 3, "the sums outlast the lines by a year");
    f.store.roll_up_ledger(day(400)).await.unwrap();
    assert_eq!(f.store.count("economy").await, 1);
}

/// The lines are a trade, a drop with its pick-up and a drop that still lies there, as version 0.1.0 wrote them.
#[tokio::test]
async fn lines_of_the_first_release_get_their_reasons_and_still_show() {
    let postgres = TestDatabase::new();
    for database in [None].into_iter().chain(postgres.as_ref().map(Some)) {
        let folder = tempfile::tempdir().unwrap();
        let mut old = upgrades::as_released(database, &folder).await;
        let ann = old.released_record_of(ANN).await.characters[0].character.id.0;
        let bob = old.released_record_of(BOB).await.characters[0].character.id.0;
        let way = [
            ("mint", 0, "character", bob),
            ("character", bob, "character", ann),
            ("character", ann, "ground", 0),
            ("ground", 0, "delivery", 9),
            ("delivery", 9, "character", bob),
            ("character", bob, "mint", 0),
        ];
        for (step, (from, giver, to, taker)) in (1..).zip(way) {
            let ends = format!("'{from}', {giver}, '{to}', {taker}");
            old.edit(&format!(
                "INSERT INTO item_ledger VALUES (7, {step}, {step}, {ends}, 8, 1, 9, 0, 0, 0)"
            ))
            .await;
        }
        let mut new = upgrades::upgrade(&old, &folder).await.unwrap();
        assert_eq!(new.faults().await, "");
        let gone = " It is gone: Bob had it last.";
        let expected = [
            "Bob used up, sold or deleted Dragon Armor +9.".to_owned(),
            format!("Bob picked up Dragon Armor +9, after Ann had dropped it.{gone}"),
            format!("Ann dropped Dragon Armor +9, and Bob picked it up.{gone}"),
            format!("Bob traded Dragon Armor +9 to Ann.{gone}"),
            format!("Dragon Armor +9 was made for Bob.{gone}"),
        ];
        assert_eq!(ask(&mut new, "item=Dragon Armor").await, expected);
    }
}

/// SQLite counts its steps, which unlike time do not depend on what else the machine is doing.
#[tokio::test]
async fn the_work_of_a_page_does_not_grow_with_the_ledger_and_holds_no_checkpoint_up() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};

    let mut steps = Vec::new();
    for lines in [200, 4000] {
        let mut f = Fixture::new(None).await;
        let ann = f.ann.character.id.0;
        let fill = format!(
            "INSERT INTO item_ledger (item, step, at, from_kind, from_owner, to_kind, to_owner, item_group, item_number,
                 level, option_level, excellent, reason)
             WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT {lines})
             SELECT i, 1, i, 'character', {ann}, 'mint', 0, 8, 1, 0, 0, 0, 'sale' FROM n;
             INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)
             SELECT item, at, 'Zen', 'mint', 0, 'character', {ann}, 1, 'shop' FROM item_ledger WHERE reason = 'sale'"
        );
        f.store.edit(&fill).await;
        let count = Arc::new(AtomicU64::new(0));
        let counter = count.clone();
        let Some(Db::Sqlite(db)) = &mut f.store.db else { unreachable!() };
        let count_step = move || counter.fetch_add(1, Ordering::Relaxed) < u64::MAX;
        db.lock_handle().await.unwrap().set_progress_handler(1, count_step);
        for question in ["", "who=Ann", "who=@ann&show=shops", "item=Dragon Armor", "show=shops"] {
            assert_eq!(ask(&mut f.store, question).await.len(), 50, "{question}");
        }
        steps.push(count.load(Ordering::Relaxed));

        let mut reading = f.store.read().await.unwrap();
        query("SELECT * FROM ledger LIMIT 1").fetch_one(&mut reading).await.unwrap();
        f.channel.save(&f.channel.checkpoint(1)).await;
        reading.commit().await.unwrap();
    }
    assert!(steps[0] > 100 && steps[1] < steps[0] * 11 / 10, "{steps:?}");
}
