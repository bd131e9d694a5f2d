//! Reloading, diagnosing and watching a running server.

use devias::world::protocol::*;
use serde_json::{Value, json};

use crate::site::Surfer;
use crate::*;

const STARTING_ITEMS: &str = "seed-data/starting-items.csv";

fn starts_with(home: &Home, item: &str) {
    home.write(STARTING_ITEMS, &format!("classes,slot,item\nall,20,{item}\n"));
}

async fn first_item(home: &Home, server: &Server, name: &str) -> ItemKind {
    home.add_game_master(name);
    server.newcomer(name, Dialect::Classic, 1.0).await.sight.inventory[&Slot(20)].kind
}

#[tokio::test]
async fn reloads_under_load_disconnect_nobody_and_a_bad_edit_changes_nothing() {
    const CROWD: usize = 30;
    let home = Home::new();
    let rows: String = (0..CROWD)
        .map(|number| format!("crowd{number},4,30,28,20,5000,10,0,{},120\n", 180 + number))
        .collect();
    home.write("crowd.csv", &format!("name,class,level,str,agi,vit,ene,map,x,y\n{rows}"));
    home.succeeds(&["account", "import", home.path("crowd.csv").to_str().unwrap(), "--test-crowd"]);
    home.succeeds(&["account", "create", "Boss", "--password", PASSWORD, "--admin"]);
    let server = home.serve(&["--max-per-address", "100"]);
    let (stop, stopped) = tokio::sync::watch::channel(false);
    let mut crowd = tokio::task::JoinSet::new();
    for name in (0..CROWD).map(|number| format!("crowd{number}")) {
        let mut bot = Bot::enter(server.connect, Dialect::Extended, &name, &name, 1.0).await.unwrap();
        let stopped = stopped.clone();
        crowd.spawn(async move {
            while !*stopped.borrow() {
                bot.say("still here").await.unwrap();
                bot.pause(Duration::from_millis(200)).await.unwrap();
            }
            bot.catch_up().await.unwrap();
        });
    }
    let mut boss = server.newcomer("Boss", Dialect::Classic, 1.0).await;

    starts_with(&home, "Jewel of Bless");
    let spawns = "{ monster = 'Spider', patch = 'remove' }, { monster = 'Hound', area = '180,90-226,244', count = 45 }";
    home.write("maps/00-lorencia.toml", &format!("spawns = [{spawns}]"));
    boss.say("/reload").await.unwrap();
    boss.wait_for("the reload", |sight| sight.last_notice.contains("in force")).await.unwrap();
    assert_eq!(first_item(&home, &server, "Ann").await, ItemKind::new(14, 13));

    starts_with(&home, "Jewel of Soul");
    home.write("seed-data/warps.csv", "index,name,gate,level,fee\n2,Lorencia,17,ten,2000");
    boss.say("/reload").await.unwrap();
    boss.wait_for("the mistake", |sight| sight.last_notice.contains("warps.csv:2")).await.unwrap();
    assert_eq!(first_item(&home, &server, "Bob").await, ItemKind::new(14, 13));

    #[cfg(unix)]
    {
        std::fs::remove_file(home.path("seed-data/warps.csv")).unwrap();
        home.write("devias.toml", "max_players = 5");
        server.send_signal("HUP");
        server.logged("they take effect at the next start", 1).await;
        server.logged("the new data is in force", 2).await;
        assert_eq!(first_item(&home, &server, "Cat").await, ItemKind::new(14, 14));
    }
    stop.send(true).unwrap();
    assert_eq!(crowd.join_all().await.len(), CROWD);
}

#[test]
fn check_fails_on_a_gap_and_drops_and_schedule_print_the_data() {
    let home = Home::new();
    let spider = home.succeeds(&["drops", "spider"]);
    assert!(spider.starts_with("Spider (3): Lorencia\n  50.00000%                    Zen\n"), "{spider}");
    let scraps = home.succeeds(&["drops", "--item", "suspicious", "scrap", "of", "paper"]);
    assert!(
        scraps.contains("1.00000%          1 in 100  Suspicious Scrap of Paper from Poison Shadow"),
        "{scraps}"
    );
    assert!(!scraps.contains("from Spider"));
    assert!(home.succeeds(&["drops", "--item", "14/0"]).contains("Sold by "));
    let season = "in the season of Santa's Side Quests (every day from 12-01 until 01-06)";
    for (command, words) in [
        (
            &["drops", "--item", "13/66"][..],
            format!("Invitation to Santa Village from Elite Yeti (20): Devias, only {season}"),
        ),
        (&["drops", "20"], format!("Elite Yeti (20): Devias, only {season}\n   0.50000%")),
        (&["check"], format!("Invitation to Santa Village drops {season}.")),
    ] {
        let printed = home.succeeds(command);
        assert!(printed.contains(&words), "{printed}");
    }
    home.fails(&["drops", "spidr"], "did you mean \"Spider\"?");

    let day = home.succeeds(&[
        "schedule",
        "--days",
        "1",
        "--clock",
        "2027-03-28T00:30",
        "--timezone",
        "Europe/Berlin",
    ]);
    let starts: Vec<_> = day.lines().filter(|line| line.contains("Blood Castle")).collect();
    assert_eq!(
        (starts.len(), starts[0]),
        (12, "Sun 2027-03-28  03:00 CEST   Blood Castle, open for 60 s"),
        "{day}"
    );
    assert!(day.contains("Sun 2027-03-28  all day      Gaion's fortress"), "{day}");

    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(home.succeeds(&["completions", shell]).contains("public-host"));
    }
    home.write("seed-data/mini-games/gaion.toml", "[[game]]\nid = 'gaion-friday'\nweekdays = ['monday']");
    home.fails(&["check"], "Friday has no fortress");
}

#[tokio::test]
async fn the_doctor_names_the_step_that_breaks_and_the_server_misses_lost_clients() {
    let home = Home::new();
    let diagnose = |address: SocketAddr| {
        let output = home.command(&["doctor", &address.to_string()]).output().unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    };
    let server = home.serve(&[]);
    let (is_well, report) = diagnose(server.connect);
    assert!(
        is_well && report.contains("is ready for a login") && report.contains("devias maps import"),
        "{report}"
    );
    let (is_well, report) = diagnose(server.game);
    assert!(!is_well && report.contains("Clients dial the connect port"), "{report}");
    let closed = server.connect;
    drop(server);
    assert!(diagnose(closed).1.contains("FAILED   connect server"));

    // The game port is bound to 127.0.0.1 alone, so this address is as wrong as one behind a NAT.
    let server = home.serve(&["--public-host", "127.0.0.2"]);
    let (is_well, report) = diagnose(server.connect);
    assert!(!is_well && report.contains("FAILED   greeting") && report.contains("--public-host"), "{report}");
    server.logged("never arrived", 1).await;
}

#[tokio::test]
async fn websites_and_monitors_see_the_server_and_the_log_keeps_no_secret() {
    let home = Home::new();
    home.add_game_master("Ann");
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    let server = home.serve(&["--log-format", "json", "--log-level", "trace", "--clock", "2027-01-04T21:00"]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    ann.say("/setlevel 77").await.unwrap();
    ann.say("/web").await.unwrap();
    assert_eq!(server.try_login("boss", "a wrong guess").await, LoginResult::WrongPassword);
    crate::console::admin(&server).post("/accounts/boss/password", &[("password", "brand new")]);
    ann.pause(Duration::from_secs(2)).await.unwrap();

    let mut website = Surfer::new(&server);
    let [status, online, rankings] = ["status", "online", "rankings"]
        .map(|name| serde_json::from_str::<Value>(&website.get(&format!("/api/{name}")).1).unwrap());
    assert_eq!(status["channels"], json!([{ "number": 1, "online": 1, "max_players": 1000 }]));
    let castle =
        status["events"].as_array().unwrap().iter().find(|event| event["name"] == "Blood Castle").unwrap();
    assert!((3400..=3600).contains(&castle["opens_in_seconds"].as_u64().unwrap()));
    assert_eq!(
        online,
        json!({ "players": [{ "name": "Ann", "class": "Dark Knight", "level": 77, "master_level": 0, "channel": 1 }] })
    );
    assert_eq!(rankings["rankings"][0]["id"], "level");

    let mut monitor = Surfer::at(server.console(), "/healthz");
    assert_eq!(monitor.get("/healthz"), (200, "ok\n".into()));
    let metrics = monitor.get("/metrics").1;
    assert!(
        metrics.contains("devias_players{channel=\"1\"} 1\n") && metrics.ends_with("# EOF\n"),
        "{metrics}"
    );
    assert_eq!(website.get("/metrics").0, 404);

    let log = std::fs::read_to_string(&server.log).unwrap();
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["level"].is_string()));
    assert!(log.contains("asks to log in") && log.contains("/setlevel 77"), "{log}");
    for secret in [PASSWORD, "a wrong guess", "brand new", "$argon2"] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}
