//! `devias import openmu`, from a made-up OpenMU database on a real PostgreSQL.

use devias::world::protocol::{ItemView, MapId, Slot, Tile, Zen};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::*;

/// It is as long as a client can send.
const OLD_PASSWORD: &str = "twenty-letters-long!";

async fn run_script(database: &TestDatabase, sql: &str) {
    let mut db = PgConnection::connect(&database.url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut db).await.unwrap();
    db.close().await.unwrap();
}

/// Returns the rows of a query with one column of text.
async fn ask(database: &TestDatabase, sql: &str) -> Vec<String> {
    let mut db = PgConnection::connect(&database.url).await.unwrap();
    sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut db).await.unwrap()
}

/// Returns the report that a command's output names.
fn report_of(output: &str) -> String {
    let (_, rest) = output.split_once("by account and character is in ").expect(output);
    std::fs::read_to_string(rest.lines().next().unwrap().trim_end_matches('.')).unwrap()
}

#[track_caller]
fn assert_lists(report: &str, beginnings: &[&str]) {
    for beginning in beginnings {
        assert!(report.lines().any(|line| line.starts_with(beginning)), "no {beginning:?} in:\n{report}");
    }
}

/// Returns an OpenMU database that refuses every write.
async fn openmu() -> Option<TestDatabase> {
    let source = TestDatabase::new()?;
    run_script(&source, concat!(include_str!("tables.sql"), include_str!("players.sql"))).await;
    source.administer(&format!("ALTER DATABASE {} SET default_transaction_read_only = on", source.name));
    Some(source)
}

#[tokio::test]
async fn players_move_in_from_openmu_and_play_on() {
    let Some(source) = openmu().await else { return };
    let Some(target) = TestDatabase::new() else { return };
    let home = Home::on(&target, "").without_invasions();
    let import = ["import", "openmu", &source.url, "--rename-logins"];
    let count_accounts = "SELECT count(*)::text FROM accounts";

    let rehearsal = home.succeeds(&["import", "openmu", &source.url, "--dry-run"]);
    assert!(rehearsal.contains("6 accounts, 3 characters, 129 items and 2,001,234,567 Zen"), "{rehearsal}");
    assert!(rehearsal.contains("\"HERO\" would become HERO2"), "{rehearsal}");
    home.fails(&import[..3], "--rename-logins");
    assert_eq!(ask(&target, count_accounts).await, ["0"]);

    // A failure at the last account takes the others back too.
    run_script(&target, "ALTER TABLE accounts ADD CONSTRAINT refusal CHECK (name <> 'test1')").await;
    home.fails(&import, "nothing was imported");
    assert_eq!(ask(&target, count_accounts).await, ["0"]);
    run_script(&target, "ALTER TABLE accounts DROP CONSTRAINT refusal").await;

    // It ends with the audit, and fails if that does.
    let report = report_of(&home.succeeds(&import));
    assert_eq!(report, report_of(&rehearsal));
    check_report(&report);
    check_what_is_stored(&target).await;
    check_guilds(&target).await;
    home.fails(&import, "has been imported before");

    let server = home.serve(&[]);
    assert_eq!(server.try_login("hero", "wrong").await, LoginResult::WrongPassword);
    assert_eq!(server.try_login("cheat", OLD_PASSWORD).await, LoginResult::Banned);
    assert_eq!(server.try_login("slow", OLD_PASSWORD).await, LoginResult::WrongPassword);
    assert_eq!(server.try_login("testgm", "testgm").await, LoginResult::UnknownAccount);
    let mut hero = Bot::enter(server.connect, Dialect::Classic, "Hero", OLD_PASSWORD, 1.0).await.unwrap();
    // The jewel that found no room in the vault arrives as a delivery.
    hero.wait_for("the delivery", |sight| sight.inventory.len() == 9).await.unwrap();
    check_what_the_client_sees(&hero);
    crate::site::told(&mut hero, "/reset info", "13").await;

    let started = Instant::now();
    let with_our_hash =
        "SELECT name FROM accounts WHERE password_hash LIKE '$argon2id$%' AND name <> 'admin'";
    while ask(&target, with_our_hash).await != ["hero"] {
        assert!(started.elapsed() < Duration::from_secs(60), "the hash was not replaced");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    // That has ended no session, and the password is the same.
    hero.catch_up().await.unwrap();
    assert_ne!(server.try_login("hero", OLD_PASSWORD).await, LoginResult::WrongPassword);
    drop(server);
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn an_imported_account_does_not_take_the_first_admins_name() {
    let Some(source) = TestDatabase::new() else { return };
    run_script(&source, concat!(include_str!("tables.sql"), include_str!("players.sql"))).await;
    run_script(&source, r#"UPDATE data."Account" SET "LoginName" = 'Admin' WHERE "LoginName" = 'staff'"#)
        .await;
    let rehearsal = Home::new().succeeds(&["import", "openmu", &source.url, "--dry-run"]);
    assert!(rehearsal.contains("\"Admin\" would become Admin2"), "{rehearsal}");
}

#[tokio::test]
async fn a_dark_horse_moves_in_with_its_level_and_experience() {
    let Some(source) = TestDatabase::new() else { return };
    let Some(target) = TestDatabase::new() else { return };
    run_script(&source, concat!(include_str!("tables.sql"), include_str!("players.sql"))).await;
    let horse = r#"
        INSERT INTO config."ItemDefinition" VALUES (id('horse'), 13, 4, 'Dark Horse', 255, id('worn'));
        INSERT INTO data."Item" VALUES (id('a horse'), id('bag'), 40, id('horse'), 25, 255, true, 0, 54700000)"#;
    run_script(&source, horse).await;
    let report = Home::on(&target, "").succeeds(&["import", "openmu", &source.url, "--rename-logins"]);
    let stored = "SELECT level || ' ' || pet_experience FROM items WHERE item_group = 13 AND item_number = 4";
    assert_eq!(ask(&target, stored).await, ["25 54700000"], "{report}");
}

fn check_report(report: &str) {
    assert_lists(
        report,
        &[
            "testgm,,left out,test account,",
            "bot1,,left out,bot account,",
            ",Stray,left out,character without account,",
            "slow,,left out,password,\"the hash has the cost 31",
            "staff,,to check,game master,",
            "HERO,,left out,vault PIN,",
            "Hero,,changed,items in a delivery,Jewel of Bless",
            "Hero,Hero,changed,items moved,Jewel of Bless",
            "Hero,Hero,kept for later,unknown item,Owner's Coin (14/500)",
            "Hero,Hero,kept for later,attribute,coins: 40",
            ",,changed,guild name,Совы is now Guild2",
            ",,changed,guild master,\"that of Совы is not here",
            ",,changed,rivalry,\"that of Совы ends",
            "HERO,,changed,login name,HERO2",
            "HERO,hero,changed,character name,hero2",
            "HERO,hero,changed,place,",
            "HERO,hero,changed,figure missing,\"strength is now 18",
            "HERO,hero,changed,figure out of range,\"energy was 70000, and is now 65535\"",
            "HERO,'=Odd,kept for later,whole character,its class is unknown",
            "HERO,Jailed,kept for later,whole character,\"it is banned",
        ],
    );
    for words in [
        "ancient Warrior bonus 10 harmony 3 level 5 durability 44 comes without: option 7, guardian",
        "sockets 3 spheres empty empty 32.4 bonus 1 durability 80 comes without: sphere",
    ] {
        assert!(report.contains(words), "{words}: {report}");
    }
    assert!(!report.contains("9731") && !report.contains("example.org"), "{report}");
}

async fn check_what_is_stored(target: &TestDatabase) {
    let accounts = "SELECT concat_ws(' ', name, role, vault_zen, language) FROM accounts ORDER BY id";
    assert_eq!(
        ask(target, accounts).await,
        [
            "hero player 1234567 pt",
            "hero2 player 0",
            "cheat player 0",
            "staff gm 0",
            "slow player 0",
            "test1 player 0"
        ]
    );
    let characters = "SELECT concat_ws('/', name, slot, class, level, best_level, experience, points, strength, fruit_added,
        keys, skills, quests_done, quest_begun, quest_kills) FROM characters WHERE level > 1 ORDER BY id";
    assert_eq!(
        ask(target, characters).await,
        [
            "Hero/2/6/400/0/3822148080/77/2500/9/\\x0102ff/41/0 1 2 3 4/5/0 13 0",
            "hero2/0/0/10/250/14580/0/18/0/\\x///"
        ]
    );
    let with_pin = "SELECT name FROM vault_pins JOIN accounts ON id = account";
    assert_eq!(ask(target, with_pin).await, ["hero"]);
    let extended = "SELECT json FROM plugin_states WHERE key = 'core.extensions'";
    assert_eq!(ask(target, extended).await, ["1", "1"], "the bag of Hero, and the vault of hero2");
    let helpers = "SELECT json FROM plugin_states WHERE key = 'helper.settings'";
    assert_eq!(ask(target, helpers).await, ["[0,72,134,10]"]);
    let side_quests = "SELECT json FROM plugin_states WHERE key = 'side_quests.log'";
    assert_eq!(
        ask(target, side_quests).await,
        [r#"{"running":{"18":{"number":4,"kills":{"7":9}}},"finished":{"18":[1]}}"#]
    );
    let muted = "SELECT concat_ws(' ', name, muted_until) FROM accounts WHERE muted <> 0";
    assert_eq!(ask(target, muted).await, ["test1 32472144000000"]);
    // It had ten minutes left of the second stage.
    let sentence = "SELECT (sentence_ms / 60000)::text FROM characters WHERE name = 'Hero'";
    assert_eq!(ask(target, sentence).await, ["70"]);
    assert_eq!(
        ask(target, "SELECT concat_ws(' ', ranking, name, value) FROM scores").await,
        ["resets Hero 12"]
    );

    let friends = "SELECT name FROM friends JOIN characters ON id = friend ORDER BY name";
    assert_eq!(ask(target, friends).await, ["Hero", "hero2"]);
    // Its writer has had to take another name.
    let letters = "SELECT concat_ws('/', sender_name, title, body, sent_at, is_read) FROM letters";
    assert_eq!(ask(target, letters).await, ["hero2/Soon/See you in Devias/1777629600/1"]);

    let kept =
        "SELECT topic FROM import_leftovers WHERE character_id IS NOT NULL AND item IS NULL ORDER BY id";
    assert_eq!(ask(target, kept).await, ["attribute", "unknown item"]);
    let prices =
        "SELECT concat_ws(' ', slot, price.value) FROM plugin_states, jsonb_each_text(json::jsonb) AS price
        JOIN items ON items.id::text = price.key WHERE plugin_states.key = 'stores.prices'";
    assert_eq!(ask(target, prices).await, ["204 25000"]);
    let sockets =
        "SELECT concat_ws(' ', item_number, json::jsonb ->> 'SocketCount', json::jsonb -> 'AncientSets')
        FROM import_leftovers JOIN items ON items.id = item ORDER BY item";
    assert_eq!(ask(target, sockets).await, ["26 3 []", "5 0 [1]"]);
}

async fn check_guilds(target: &TestDatabase) {
    let guilds = "SELECT concat_ws('/', guilds.name, characters.name, rank, score, notice, get_byte(emblem, 31),
            (SELECT other.name FROM guild_allies tie JOIN guilds other ON other.id = leader WHERE tie.guild = guilds.id),
            (SELECT '!' || other.name FROM guild_rivals tie JOIN guilds other ON other.id = rival WHERE tie.guild = guilds.id))
        FROM guilds JOIN guild_members ON guild = guilds.id JOIN characters ON characters.id = character_id ORDER BY 1";
    assert_eq!(
        ask(target, guilds).await,
        [
            "Crows/Keeper/master/0//0/!Ravens",
            "Guild2/hero2/master/0//0/Ravens",
            "Ravens/Hero/master/7/At nine/76/Ravens/!Crows"
        ]
    );
}

fn check_what_the_client_sees(hero: &Bot) {
    assert_eq!(hero.sight.zen, Zen(2_000_000_000));
    assert_eq!((hero.sight.map, hero.sight.tile), (MapId(0), Tile::new(140, 125)));
    let describe = |(slot, item): (&Slot, &ItemView)| {
        let figures = [item.level, item.durability, item.option, item.option_kind, item.excellent];
        let skill = if item.skill { " skill" } else { "" };
        let luck = if item.luck { " luck" } else { "" };
        format!("{}: {} {figures:?}{skill}{luck}", slot.0, item.kind)
    };
    assert_eq!(
        Vec::from_iter(hero.sight.inventory.iter().map(describe)),
        [
            "0: 0/26 [13, 80, 4, 0, 33] skill luck",
            "3: 8/5 [9, 44, 4, 0, 0]",
            "7: 12/36 [11, 200, 2, 3, 8]",
            "8: 13/3 [0, 255, 5, 0, 0] skill",
            "12: 14/3 [0, 200, 0, 0, 0]",
            "13: 14/13 [0, 1, 0, 0, 0]",
            "14: 14/13 [0, 1, 0, 0, 0]",
            "76: 14/13 [0, 1, 0, 0, 0]",
            "204: 8/5 [1, 31, 0, 0, 0]",
        ]
    );
    // OpenMU sends 50 times the link's level, plus 29 for lightning and the option's number.
    let sockets = hero.sight.inventory[&Slot(0)].sockets;
    assert_eq!((sockets.as_bytes(), sockets.bonus), (&[0xFE, 0xFE, 182][..], Some(1)));
    let armor = hero.sight.inventory[&Slot(3)];
    assert_eq!(armor.ancient, Some(devias_protocol::Ancient { variant: 1, bonus: 2 }));
    assert_eq!(armor.harmony, Some(devias_protocol::Harmony { option: 3, level: 5 }));
}

#[tokio::test]
async fn master_levels_are_carried_over_and_points_without_a_place_are_free_again() {
    let (Some(source), Some(target)) = (TestDatabase::new(), TestDatabase::new()) else { return };
    run_script(&source, concat!(include_str!("tables.sql"), include_str!("players.sql"))).await;
    let script = r#"INSERT INTO config."CharacterClass" VALUES (id('class 7'), 7);
        INSERT INTO config."Skill" VALUES (id('flame'), 378, 'Flame Strengthener', id('tree'));
        INSERT INTO data."SkillEntry" VALUES (id('character Hero'), id('flame'), 3);
        UPDATE data."Character" SET "CharacterClassId" = id('class 7'), "MasterExperience" = 1550000000,
            "MasterLevelUpPoints" = 25 WHERE "Name" = 'Hero'"#;
    run_script(&source, script).await;
    let home = Home::on(&target, "");
    let report = report_of(&home.succeeds(&["import", "openmu", &source.url, "--rename-logins"]));
    assert_lists(
        &report,
        &["Hero,Hero,changed,master skills,\"its tree here has no place for 3 of its points"],
    );
    let stored = "SELECT concat_ws('/', master_level, master_experience, master_points, master_skills)
        FROM characters WHERE name = 'Hero'";
    assert_eq!(ask(&target, stored).await, ["35/1550000000/28/300:7"]);
}

#[tokio::test]
async fn an_import_joins_the_accounts_of_a_stopped_server() {
    let Some(source) = openmu().await else { return };
    let home = Home::new();
    let import = ["import", "openmu", &source.url, "--rename-logins", "--test-accounts"];
    home.add_game_master("Keeper");
    home.add_game_master("staff");
    let server = home.serve(&[]);
    drop(server.newcomer("Keeper", Dialect::Classic, 1.0).await);
    home.fails(&import, "another server is running");
    drop(server);

    let report = report_of(&home.succeeds(&import));
    assert_lists(
        &report,
        &[
            "staff,,changed,login name,staff2",
            "staff,Keeper,changed,character name,Keeper2",
            "testgm,,to check,test account,",
            "testgm,,left out,game master,",
        ],
    );
    let accounts = home.succeeds(&["account", "list"]);
    let accounts = accounts.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        accounts.contains("staff gm staff2 gm Keeper2 test1 player muted testgm player testgmDw"),
        "{accounts}"
    );
}

#[tokio::test]
async fn a_wrong_source_is_refused_without_its_password() {
    let home = Home::new();
    let refusal = |arguments: &[&str]| {
        let output = home.command(arguments).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    // All of these are refused before anything is connected to.
    let url = "postgres://openmu:hunter2@127.0.0.1/openmu";
    for (arguments, words) in [
        (&["import", url][..], "unrecognized subcommand"),
        (&["import", "openmu", "first", url], "unexpected argument"),
        (&["import", "openmu", "Server=127.0.0.1;Password=hunter2"], "write the URL"),
        (&["import", "openmu", "postgres://openmu:hunter2/@127.0.0.1/openmu"], "cannot be read"),
        (&["import", "openmu", url, "--database", url], "needs one of its own"),
    ] {
        let said = refusal(arguments);
        assert!(said.contains(words) && !said.contains("hunter2"), "{said}");
    }

    let Some(source) = TestDatabase::new() else { return };
    assert!(refusal(&["import", "openmu", &source.url]).contains("it is not OpenMU's"));
    run_script(&source, include_str!("tables.sql")).await;
    assert!(refusal(&["import", "openmu", &source.url]).contains("has no players' accounts"));
    run_script(&source, r#"DROP TABLE data."SkillEntry""#).await;
    assert!(refusal(&["import", "openmu", &source.url]).contains("SkillEntry"));
}
