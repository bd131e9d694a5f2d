//! The players' site, mostly over plain HTTP.

mod account;
mod floods;
mod forms;
mod languages;
mod nginx;
mod pages;
pub mod public;
mod relay;
mod sign_ins;

use std::io::{Read, Write};

use devias::world::protocol::{ChatLine, ClientMessage, ServerMessage};
use ureq::http::Response;
use ureq::{Agent, Body};

use crate::*;

/// Keeps the cookie and the form token as a browser would.
#[derive(Clone)]
pub struct Surfer {
    agent: Agent,
    site: String,
    cookie: String,
    form: String,
    headers: Vec<(&'static str, String)>,
}

pub struct Stream {
    lines: std::io::Lines<BufReader<ureq::BodyReader<'static>>>,
    page: String,
    pub html: String,
}

fn between<'t>(text: &'t str, start: &str, end: char) -> Option<&'t str> {
    text.split_once(start)?.1.split(end).next()
}

impl Stream {
    /// `None` once the server has ended it.
    pub fn next(&mut self) -> Option<String> {
        let mut kind = String::new();
        let mut data = String::new();
        loop {
            match self.lines.next()?.ok()?.split_once(": ") {
                Some(("event", name)) => kind = name.into(),
                Some(("data", line)) => data += line,
                _ if data.is_empty() => {}
                None if kind == "page" => self.page = std::mem::take(&mut data),
                None => break,
                Some(_) => {}
            }
        }
        if kind == "panel" {
            self.html = data.clone();
        }
        Some(data)
    }

    pub fn until(&mut self, words: &str) -> String {
        std::iter::from_fn(|| self.next()).find(|data| data.contains(words)).expect(words)
    }
}

impl Surfer {
    pub fn new(server: &Server) -> Surfer {
        Surfer::at(server.site(), "/")
    }

    /// A browser that a proxy names with this `X-Forwarded-For`.
    pub fn behind_proxy(server: &Server, addresses: &str) -> Surfer {
        Surfer { headers: vec![("x-forwarded-for", addresses.into())], ..Surfer::new(server) }
    }

    /// The same browser, cookie and all, on another port.
    pub fn moved_to(&self, site: &str, cookie_name: &str) -> Surfer {
        let cookie = format!("{cookie_name}={}", self.cookie.split_once('=').unwrap().1);
        Surfer { site: site.into(), cookie, ..self.clone() }
    }

    pub fn at(site: &str, first_page: &str) -> Surfer {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        // The server closes a connection whose request it has refused unread, which a next request would run into.
        let config = config.max_idle_connections(0);
        let agent = config.timeout_global(Some(Duration::from_secs(90))).build().into();
        let mut surfer = Surfer {
            agent,
            site: site.into(),
            cookie: String::new(),
            form: String::new(),
            headers: Vec::new(),
        };
        surfer.get(first_page);
        surfer
    }

    pub fn cookie(&self) -> &str {
        &self.cookie
    }

    fn note(&mut self, mut response: Response<Body>) -> (u16, String) {
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        let body = response.body_mut().read_to_string().unwrap();
        self.form = between(&body, "name=\"form\" value=\"", '"').map_or(self.form.clone(), String::from);
        (response.status().as_u16(), body)
    }

    fn ask(&self, path: &str) -> Response<Body> {
        let request = self.agent.get(format!("{}{path}", self.site)).header("cookie", &self.cookie);
        self.headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value))
            .call()
            .unwrap()
    }

    pub fn get(&mut self, path: &str) -> (u16, String) {
        self.note(self.ask(path))
    }

    pub fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> (u16, String) {
        let request = self.agent.post(format!("{}{path}", self.site)).header("cookie", &self.cookie);
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let answer = self
            .note(request.send_form(fields.iter().copied().chain([("form", self.form.as_str())])).unwrap());
        if answer.0 == 303 {
            self.get("/rankings");
        }
        answer
    }

    /// Dropping the socket is what a browser does when it leaves the page.
    pub fn post_without_waiting(&self, path: &str, fields: &str) -> std::net::TcpStream {
        let host = self.site.trim_start_matches("http://");
        let body = format!("form={}&{fields}", self.form);
        let head = format!("Host: {host}\r\nCookie: {}\r\nContent-Length: {}", self.cookie, body.len());
        let kind = "Content-Type: application/x-www-form-urlencoded";
        let mut socket = std::net::TcpStream::connect(host).unwrap();
        socket
            .write_all(format!("POST {path} HTTP/1.1\r\n{head}\r\n{kind}\r\n\r\n{body}").as_bytes())
            .unwrap();
        socket
    }

    pub fn sign_in(&mut self, name: &str, password: &str) -> (u16, String) {
        self.post("/sign-in", &[("account", name), ("password", password)])
    }

    pub fn sign_up(&mut self, name: &str, password: &str) -> (u16, String) {
        self.post("/sign-up", &[("account", name), ("password", password), ("again", password)])
    }

    fn is_signed_in(&mut self) -> bool {
        self.get("/ledger").0 == 200
    }

    pub fn open(&self, panel: &str) -> Stream {
        let lines = BufReader::new(self.ask(&format!("/live/{panel}")).into_body().into_reader()).lines();
        let mut stream = Stream { lines, page: String::new(), html: String::new() };
        stream.until("<article");
        stream
    }

    pub fn press(&mut self, stream: &Stream, command: &str, value: &str) -> u16 {
        let ticket = between(&stream.html, "data-ticket=\"", '"').unwrap();
        self.post(
            "/press",
            &[("page", &stream.page), ("ticket", ticket), ("command", command), ("value", value)],
        )
        .0
    }
}

/// Sends these bytes, and returns the first line of the answer.
pub fn status_of(site: &str, request: &str) -> String {
    let mut socket = std::net::TcpStream::connect(site.trim_start_matches("http://")).unwrap();
    socket.write_all(request.as_bytes()).unwrap();
    BufReader::new(socket).lines().next().unwrap().unwrap()
}

/// Says a line, and waits for a notice with these words.
pub async fn told(bot: &mut Bot, line: &str, words: &str) -> String {
    bot.send(ClientMessage::Chat(ChatLine::new(line))).await.unwrap();
    let notice = |message: &ServerMessage| match message {
        ServerMessage::Notice { text, .. } if text.contains(words) => Some(text.clone()),
        _ => None,
    };
    bot.expect(words, notice).await.unwrap()
}

#[test]
fn a_session_begins_with_a_new_cookie_and_ends_for_good() {
    let home = Home::new();
    let server = home.serve(&["--web-url", "https://mu.example.org"]);
    let mut ann = Surfer::new(&server);
    let mut planted = ann.clone();
    let response = ann.ask("/");
    let header = |name| response.headers()[name].to_str().unwrap();
    assert!(
        ["__Host-devias=", "HttpOnly", "Secure", "SameSite=Lax"]
            .iter()
            .all(|part| header("set-cookie").contains(part))
    );
    assert!(header("content-security-policy").starts_with("default-src 'self'"));
    assert_eq!(
        [ann.get("/play/slots").0, ann.get("/live/slots").0, ann.get("/play/nothing").0],
        [303, 401, 404]
    );

    assert_eq!(ann.sign_up("Ann", PASSWORD).0, 303);
    assert!(ann.is_signed_in() && !planted.is_signed_in());
    let mut copy = ann.clone();
    let mut stream = ann.open("saucer");
    ann.post("/sign-out", &[]);
    assert!(!ann.is_signed_in() && !copy.is_signed_in());
    assert_eq!((copy.press(&stream, "cookies daily", ""), stream.next()), (401, None));

    ann.get("/");
    assert_eq!(ann.sign_in("ANN", PASSWORD).0, 303);
    home.succeeds(&["account", "password", "ann", "--password", "another"]);
    assert!(!ann.is_signed_in());
    ann.sign_in("ann", "another");
    home.succeeds(&["account", "ban", "ann"]);
    assert!(!ann.is_signed_in() && ann.sign_in("ann", "another").1.contains("banned"));
}

#[test]
fn forms_from_elsewhere_do_nothing_and_typed_text_stays_text() {
    let home = Home::new();
    std::fs::create_dir_all(home.path("seed-data/texts")).unwrap();
    std::fs::write(home.path("seed-data/texts/saucer.toml"), "title = '<script>x</script>'").unwrap();
    let server = home.serve(&[]);
    let mut ann = Surfer::new(&server);
    let eve = Surfer::new(&server);
    let (status, page) = ann.sign_in("\"><b>x", "' OR 1=1 --");
    assert!(status == 422 && page.contains("&#34;&#62;&#60;b&#62;x") && !page.contains("<b>x"));
    for (name, password, words) in
        [("<b>", PASSWORD, "A name is"), ("ann", "short", "6 to 20"), ("admin", PASSWORD, "taken")]
    {
        assert!(ann.sign_up(name, password).1.contains(words));
    }
    assert_eq!(ann.sign_up("ann", &"x".repeat(5000)).0, 400);
    ann.sign_up("ann", PASSWORD);
    let mut stream = ann.open("saucer");
    assert!(stream.html.contains("&#60;script&#62;") && !stream.html.contains("<script"));

    let cross_site = Surfer { headers: vec![("sec-fetch-site", "same-site".into())], ..ann.clone() };
    for mut forged in
        [Surfer { form: String::new(), ..ann.clone() }, Surfer { form: eve.form, ..ann.clone() }, cross_site]
    {
        assert_eq!(
            [
                forged.press(&stream, "cookies daily", ""),
                forged.post("/sign-out", &[]).0,
                forged.sign_in("ann", PASSWORD).0
            ],
            [403; 3]
        );
    }
    assert_eq!(ann.press(&stream, "cookies daily", ""), 204);
    stream.until("have 2,200");
    let ledger = ann.get("/ledger").1;
    assert!(ledger.contains("Daily gift") && ledger.contains("+2,000"), "{ledger}");

    let mut socket = std::net::TcpStream::connect(server.site().trim_start_matches("http://")).unwrap();
    socket.write_all(b"\xC1\x04\xF4\x06\r\n\r\n").unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 400"), "{answer}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_and_a_browser_finish_a_hand_after_kill_9() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    let words = told(&mut ann, "/web", server.site()).await;
    let code = between(&words, "the code ", '.').unwrap().to_lowercase();
    assert_eq!([(); 2].map(|()| Surfer::new(&server).post("/code", &[("code", &code)]).0), [303, 422]);

    let mut bob = Surfer::new(&server);
    bob.sign_up("bob", PASSWORD);
    let mut stream = bob.open("poker");
    ann.say("/poker open").await.unwrap();
    stream.until("poker join 1");
    bob.press(&stream, "poker join 1", "");
    stream.until("Anyone at the table may deal");
    for line in ["/poker deal", "/poker raise 100"] {
        ann.say(line).await.unwrap();
    }
    let before = stream.until("Ann raises to 100");
    assert_eq!(before.matches(" of ").count(), 2, "only its own two cards lie open");
    drop(server);

    let server = home.serve(&[]);
    bob.site = server.site().into();
    let old = stream;
    let mut stream = bob.open("poker");
    let cards =
        |html: &str| html.split_once("</h1>").unwrap().1.split_once("countdown").unwrap().0.to_owned();
    assert_eq!(cards(&stream.html), cards(&before));
    bob.press(&old, "poker allin", "");
    bob.press(&stream, "poker fold", "");
    stream.until("HAND COMPLETE");
    let mut ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    for line in ["/poker cancel", "/poker confirm"] {
        ann.say(line).await.unwrap();
    }
    told(&mut ann, "/cookies", "You have 2,020 Cookies").await;
    stream.until("1,980");
}

#[test]
fn check_prints_the_returns_and_warns_above_100_percent() {
    let home = Home::new();
    assert!(home.succeeds(&["check"]).contains("The slots return 94.95%"));
    std::fs::create_dir_all(home.path("seed-data/saucer")).unwrap();
    std::fs::write(
        home.path("seed-data/saucer/slots.csv"),
        "symbol;picture;stops;triple_pays;pair_pays;patch\n;;;;;remove all\nA;A;1;3;1\nB;B;1;3;1",
    )
    .unwrap();
    let printed = home.succeeds(&["check"]);
    assert!(
        printed.contains("150.00%") && printed.contains("Warning: seed-data/saucer/slots.csv:1"),
        "{printed}"
    );
}
