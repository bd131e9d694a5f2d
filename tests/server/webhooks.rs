//! Webhooks, against a mock on loopback.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::console::admin;
use crate::*;

const TOKEN: &str = "s3cret-t0ken";
const ACCEPTED: &str = "204 No Content\r\n\r\n";
/// The mock reads the request, and then says nothing.
const SILENCE: &str = "";

/// Stands in for one webhook.
pub struct Mock {
    url: String,
    requests: Arc<Mutex<Vec<(Instant, Value)>>>,
}

fn read_body(socket: &TcpStream) -> Option<Value> {
    let mut reader = BufReader::new(socket);
    let mut length = 0;
    for line in reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        if let Some(number) = line.to_lowercase().strip_prefix("content-length: ") {
            length = number.parse().unwrap();
        }
    }
    serde_json::from_reader(reader.take(length)).ok()
}

impl Mock {
    /// Gives these answers in turn, and then accepts everything. Each is written from its status code on.
    pub fn answering(answers: &'static [&'static str]) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/api/webhooks/1/{TOKEN}", listener.local_addr().unwrap());
        let requests: Arc<Mutex<Vec<_>>> = Arc::default();
        let noted = requests.clone();
        std::thread::spawn(move || {
            let mut answers = answers.iter().copied();
            let mut held = Vec::new();
            for mut socket in listener.incoming().flatten() {
                let Some(body) = read_body(&socket) else { continue };
                noted.lock().unwrap().push((Instant::now(), body));
                match answers.next().unwrap_or(ACCEPTED) {
                    SILENCE => held.push(socket),
                    answer => {
                        let answer = answer.replacen("\r\n", "\r\nConnection: close\r\n", 1);
                        _ = write!(socket, "HTTP/1.1 {answer}");
                    }
                }
            }
        });
        Mock { url, requests }
    }

    /// Returns its section of the settings.
    pub fn wanting(&self, topics: &[&str]) -> String {
        format!("[[webhooks]]\nurl = {:?}\ntopics = {topics:?}\n", self.url)
    }

    fn requests(&self) -> Vec<(Instant, Value)> {
        self.requests.lock().unwrap().clone()
    }

    /// Returns the contents of all requests so far, one line after the other.
    fn lines(&self) -> String {
        self.requests().iter().map(|(_, body)| format!("{}\n", body["content"].as_str().unwrap())).collect()
    }

    async fn wait_until(&self, holds: impl Fn(&Mock) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "it has only had:\n{}", self.lines());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// Waits until it has been sent these words, and returns all that it has been sent.
    pub async fn heard(&self, words: &str) -> String {
        self.wait_until(|mock| mock.lines().contains(words)).await;
        self.lines()
    }
}

const AT_EIGHT: [&str; 4] = ["--clock", "2027-01-04T20:00", "--timezone", "Europe/Berlin"];

const BOSS: &str = "Red Dragon has appeared";

#[tokio::test]
async fn each_webhook_gets_its_topics_once_within_the_limits_and_its_address_stays_secret() {
    let news = Mock::answering(&[]);
    let limited = Mock::answering(&[
        "429 Too Many Requests\r\nRetry-After: 1\r\n\r\n{\"retry_after\": 0.9, \"global\": false}",
        "502 Bad Gateway\r\n\r\n",
        "204 No Content\r\nX-RateLimit-Remaining: 0\r\nX-RateLimit-Reset-After: 1.5\r\n\r\n",
    ]);
    let deleted = Mock::answering(&["404 Not Found\r\n\r\n{\"code\": 10015}"]);
    let silent = Mock::answering(&[SILENCE]);
    let trouble = Mock::answering(&[]);
    let home = Home::new();
    let settings = [
        "[[channels]]\nnumber = 2\ngame_port = 0\n".to_owned(),
        news.wanting(&["events", "bosses", "raids"]),
        limited.wanting(&["events", "raids"]) + "language = 'pt'\n",
        deleted.wanting(&["events", "raids"]),
        silent.wanting(&["events"]),
        trouble.wanting(&["trouble"]),
    ];
    home.write("devias.toml", &settings.concat());
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    let journal = home.path("journal");
    let flags = [&AT_EIGHT[..], &["--log-level", "trace", "--record", journal.to_str().unwrap()]].concat();
    let server = home.serve(&flags);

    silent.heard("Rehearsal: ").await;
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    limited.wait_until(|mock| mock.requests().len() >= 3).await;
    news.heard(BOSS).await;
    ann.say("/raid post gaion 21:00").await.unwrap();
    home.write("seed-data/rules.toml", "hunter2 = 1");
    ann.say("/reload").await.unwrap();

    let lines = news.heard("Rehearsal: Channel 1: Ann has planned raid 1").await;
    for once in ["Rehearsal: Blood Castle is open", "Rehearsal: Red Dragon Invasion is under way", BOSS] {
        assert_eq!(lines.matches(once).count(), 1, "{once} in:\n{lines}");
    }
    assert!(!lines.contains("reload"), "{lines}");
    assert!(news.requests().iter().all(|(_, body)| body["allowed_mentions"] == json!({ "parse": [] })));

    assert!(!limited.heard("Ann marcou a raid 1").await.contains("apareceu"));
    let requests = limited.requests();
    for (pair, least) in requests.windows(2).zip([1.0, 1.0, 1.5]) {
        assert!((pair[1].0 - pair[0].0).as_secs_f64() >= least, "{requests:?}");
    }
    assert_eq!(deleted.requests().len(), 1);
    trouble.heard("Webhook 3 no longer exists.").await;
    let lines = trouble.heard("A reload has failed").await;
    assert!(!lines.contains("hunter2") && !lines.contains("Blood Castle"), "{lines}");

    let mut console = admin(&server);
    let page = console.get("/data").1;
    let metrics = console.get("/metrics").1;
    assert!(page.contains("it answered 404 Not Found"), "{page}");
    assert!(metrics.contains("devias_webhook_dropped_total{webhook=\"1\"} 0"), "{metrics}");
    drop(server);
    let [log, journal] = [home.path("log"), journal].map(|file| std::fs::read(file).unwrap());
    for shown in [page.as_bytes(), metrics.as_bytes(), &log, &journal] {
        assert!(!String::from_utf8_lossy(shown).contains(TOKEN));
    }
}

#[tokio::test]
async fn servers_on_one_database_announce_a_start_once_and_report_their_failure() {
    let Some(database) = TestDatabase::new() else { return };
    let mock = Mock::answering(&[]);
    let homes = [(); 2].map(|()| Home::on(&database, &mock.wanting(&["events", "raids", "trouble"])));
    let names = ["Ann", "Bob"];
    for name in names {
        homes[0].add_game_master(name);
    }
    let serve = |home: &Home, channel| home.serve(&[&AT_EIGHT[..], &["--channel", channel]].concat());
    let servers = [serve(&homes[0], "1"), serve(&homes[1], "2")];
    for (channel, (server, name)) in (1..).zip(servers.iter().zip(names)) {
        let mut bot = server.newcomer(name, Dialect::Classic, 1.0).await;
        // A channel's news keeps its order, so its timetable has been dealt with when this arrives.
        bot.say("/raid post gaion 21:00").await.unwrap();
        mock.heard(&format!("Channel {channel}: {name} has planned")).await;
    }
    assert_eq!(mock.lines().matches("Blood Castle is open").count(), 1, "{}", mock.lines());

    let mut db = <sqlx::PgConnection as sqlx::Connection>::connect(&database.url).await.unwrap();
    sqlx::raw_sql("ALTER TABLE channels RENAME TO lost").execute(&mut db).await.unwrap();
    let lines = mock.heard("The server has stopped because of an error.").await;
    assert!(!lines.contains("relation") && !lines.contains("postgres"), "{lines}");
}

#[test]
fn the_command_says_which_webhooks_work() {
    let home = Home::new();
    home.fails(&["webhook", "test"], "has no [[webhooks]]");
    let good = Mock::answering(&[]);
    let moved = Mock::answering(&["302 Found\r\nLocation: /elsewhere\r\n\r\n"]);
    home.write("devias.toml", &(good.wanting(&["raids", "events"]) + &moved.wanting(&["trouble"])));
    let Output { status, stdout, .. } = home.command(&["webhook", "test"]).output().unwrap();
    assert_eq!(
        String::from_utf8(stdout).unwrap(),
        "Webhook 1 (events, raids) works.\nWebhook 2 (trouble) has failed: it answered 302 Found.\n"
    );
    assert!(!status.success() && good.lines().contains("This is a test") && moved.requests().len() == 1);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.path("devias.toml").metadata().unwrap()) & 0o077,
        0
    );
}
