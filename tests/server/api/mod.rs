//! The API under /api/v1: who may use it, and what it says to bad requests.

mod deliveries;
mod gens;
mod guilds;
mod hunters;
mod master;
mod messenger;
mod players;
mod stores;
mod vault;

use std::collections::BTreeSet;
use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Request;

use crate::console::admin;
use crate::site::status_of;
use crate::*;

/// A script with a token.
#[derive(Clone)]
struct Client {
    agent: Agent,
    console: String,
    token: String,
}

type Answer = (u16, Value);

impl Client {
    fn new(server: &Server, token: &str) -> Client {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent = config.timeout_global(Some(Duration::from_secs(90))).build().into();
        Client { agent, console: server.console().into(), token: token.into() }
    }

    /// Fails if the server does not answer. `line` is a method and a path, such as `GET /events`.
    fn try_send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> Result<Answer, ureq::Error> {
        let (method, path) = line.split_once(' ').unwrap();
        let mut request = Request::builder().method(method).uri(format!("{}/api/v1{path}", self.console));
        if !self.token.is_empty() {
            request = request.header("authorization", format!("Bearer {}", self.token));
        }
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let mut response = match method {
            "GET" | "DELETE" => self.agent.run(request.body(()).unwrap())?,
            _ => self.agent.run(request.body(body).unwrap())?,
        };
        let text = response.body_mut().read_to_string()?;
        let body = if text.is_empty() { Value::Null } else { serde_json::from_str(&text).expect(&text) };
        Ok((response.status().as_u16(), body))
    }

    fn send(&self, line: &str, body: Value) -> Answer {
        self.try_send(line, &[JSON], &body.to_string()).unwrap()
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        let (status, body) = self.send(&format!("GET {path}"), Value::Null);
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    fn try_deliver(&self, key: &str, body: &str) -> Result<Answer, ureq::Error> {
        self.try_send("POST /deliveries", &[JSON, ("idempotency-key", key)], body)
    }

    fn deliver(&self, key: &str, body: &Value) -> Answer {
        self.try_deliver(key, &body.to_string()).unwrap()
    }
}

const JSON: (&str, &str) = ("content-type", "application/json");

fn new_token(home: &Home, arguments: &[&str]) -> String {
    let printed = home.succeeds(&[&["token", "create"], arguments].concat());
    printed.split_whitespace().last().unwrap().into()
}

fn home_with_admin() -> Home {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home
}

#[track_caller]
fn assert_refused((status, body): Answer, expected: u16, words: &str) {
    assert!(
        status == expected && body["message"].as_str().is_some_and(|it| it.contains(words)),
        "{status} {body}"
    );
}

/// Returns each operation of the document as a request's line, with the scope that it names.
fn operations(document: &Value) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (path, route) in document["paths"].as_object().unwrap() {
        let path = path.strip_prefix("/api/v1").unwrap().replace("{name}", "nobody").replace("{key}", "none");
        let path = path.replace("{id}", "1");
        for (method, operation) in route.as_object().unwrap() {
            let scope = operation["security"][0]["token"][0].as_str().expect(&path);
            all.push((format!("{} {path}", method.to_uppercase()), scope.into()));
        }
    }
    all
}

#[test]
fn every_route_is_refused_without_a_token_with_a_revoked_one_and_without_its_scope() {
    let home = home_with_admin();
    let server = home.serve(&[]);
    let nobody = Client::new(&server, "");
    let document = nobody.get("/openapi.json");
    let guarded = include_str!("../../../src/web/api_v1/mod.rs").split("let mut router").next().unwrap();
    assert_eq!(guarded.matches("\"/api/v1/").count(), document["paths"].as_object().unwrap().len());
    let operations = operations(&document);
    let scopes = BTreeSet::from_iter(operations.iter().map(|(_, scope)| scope.as_str()));

    let mut admin = admin(&server);
    let mut with_scopes = |name: &str, scopes: Vec<&str>| {
        let mut fields = Vec::from_iter(scopes.into_iter().map(|scope| (scope, "yes")));
        fields.push(("name", name));
        admin.post("/tokens/create", &fields);
        let page = admin.get("/tokens").1;
        Client::new(&server, &page[page.find("devias_").expect(&page)..][..71])
    };
    for scope in &scopes {
        let only = with_scopes(scope, vec![scope]);
        let others =
            with_scopes(&format!("no-{scope}"), scopes.iter().copied().filter(|it| it != scope).collect());
        for (line, _) in operations.iter().filter(|(_, needed)| needed == scope) {
            assert_refused(others.send(line, json!({})), 403, &format!("lacks the scope \"{scope}\""));
            assert!(matches!(only.send(line, json!({})).0, 200 | 400 | 404 | 422), "{line}");
        }
    }
    assert!(!admin.get("/tokens").1.contains("devias_"), "a secret is shown once");

    let revoked = ["shop", "forum"].map(|name| Client::new(&server, &new_token(&home, &[name])));
    for client in &revoked {
        client.get("/accounts");
    }
    home.succeeds(&["token", "revoke", "shop"]);
    admin.post("/tokens/revoke", &[("token", "forum")]);
    let guesser = Client::new(&server, &format!("devias_{}", "0".repeat(64)));
    for (line, _) in &operations {
        assert_refused(nobody.send(line, json!({})), 401, "Authorization: Bearer");
        assert_refused(
            nobody.try_send(line, &[JSON, ("cookie", admin.cookie())], "{}").unwrap(),
            401,
            "Bearer",
        );
        assert_refused(guesser.send(line, json!({})), 401, "no such token");
        for client in &revoked {
            assert_refused(client.send(line, json!({})), 401, "revoked");
        }
    }

    let listed = home.succeeds(&["token", "list"]);
    assert!(listed.matches("revoked").count() == 2 && listed.contains("last used"), "{listed}");
    home.fails(&["token", "revoke", "shop"], "no token called shop is in force");
    home.fails(&["token", "create", "read"], "there already is a token called read");
    home.fails(&["token", "create", "x", "--scope", "read,bann"], "did you mean \"bans\"?");
    let token = new_token(&home, &["reader", "--scope", "read"]);
    assert_eq!(Client::new(&server, &token).send("POST /notices", json!({ "text": "hi" })).0, 403);
    let on_the_console =
        format!("GET /log HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n");
    assert!(status_of(server.console(), &on_the_console).contains("303"));
    let on_the_site =
        format!("GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n");
    assert!(status_of(server.site(), &on_the_site).contains("404"));
}

#[test]
fn a_bad_request_is_told_its_cause_and_pays_nothing() {
    let home = home_with_admin();
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["shop"]));
    let long = format!(r#"{{"account":"{}"}}"#, "x".repeat(66_000));
    let bodies = [
        ("", 400, "EOF"),
        (r#"["boss"]"#, 400, "the body must be an object"),
        (r#"{"zen":1}"#, 400, "the field account is missing"),
        (r#"{"acount":"boss"}"#, 400, "did you mean \"account\"?"),
        (r#"{"account":"boss","zen":-1}"#, 400, "zen must be a whole number of 0 to 2147483647"),
        (r#"{"account":"boss","zen":1.5}"#, 400, "zen must be a whole number"),
        (r#"{"account":"boss","zen":"5"}"#, 400, "zen must be a whole number"),
        (r#"{"account":"boss","cookies":99999999999999999999999}"#, 400, "cookies must be a whole number"),
        (r#"{"account":"boss","items":[{"item":"Kris","count":0}]}"#, 400, "items[0].count must be"),
        (r#"{"account":"boss","vip":{"tier":"Gold"}}"#, 400, "vip.length is missing"),
        (r#"{"account":"bo\u0000ss","zen":1}"#, 404, "there is no account"),
        (r#"{"account":"boss","character":"Ann","zen":1}"#, 404, "there is no character"),
        (r#"{"account":"boss","vip":null}"#, 422, "empty"),
        (r#"{"account":"boss","zen":1,"note":"a\u0000b"}"#, 422, "one line"),
        (r#"{"account":"boss","zen":1,"items":[{"item":"Jewel of Bles"}]}"#, 422, "Jewel of Bless"),
        (r#"{"account":"boss","zen":1,"items":[{"item":"Kris +99"}]}"#, 422, "cannot be +99"),
        (r#"{"account":"boss","zen":1,"items":[{"item":"Kris","count":129}]}"#, 422, "more than 128"),
        (r#"{"account":"boss","items":[{"item":"Apple x3","count":2}]}"#, 422, "with its count this is"),
        (r#"{"account":"boss","zen":1,"vip":{"tier":"Tin","length":"1d"}}"#, 422, "no VIP tier"),
        (long.as_str(), 413, "65536 bytes"),
    ];
    for (body, status, words) in bodies {
        assert_refused(api.try_deliver("k", body).unwrap(), status, words);
    }
    let good = json!({ "account": "boss", "zen": 1 });
    assert_refused(api.send("POST /deliveries", good.clone()), 400, "Idempotency-Key");
    assert_refused(api.deliver(&"k".repeat(256), &good), 400, "1 to 255");
    assert_refused(
        api.try_send("POST /accounts", &[("content-type", "text/plain")], "{}").unwrap(),
        415,
        "json",
    );
    assert_refused(
        api.try_send("GET /events", &[("host", "other.example")], "").unwrap(),
        421,
        "admin_hosts",
    );
    for (line, status, words) in [
        ("GET /nothing", 404, "no such route"),
        ("DELETE /accounts", 405, "method"),
        ("GET /accounts/%FF", 404, "UTF-8"),
        ("GET /accounts?limit=0", 400, "1 to 200"),
        ("GET /characters/%00", 404, "no character"),
        ("POST /events/Blood%20Castel/start", 404, "did you mean"),
        ("GET /deliveries/k", 404, "nothing has been paid"),
    ] {
        assert_refused(api.send(line, Value::Null), status, words);
    }
    let paid = api.deliver("k", &good);
    assert_eq!(paid.0, 201, "a refusal does not use up its key");
    assert_eq!(api.try_deliver("k", r#"{"zen":1.0,"account":"boss"}"#).unwrap(), paid);
}

#[test]
fn a_token_with_all_its_connections_open_leaves_the_console_and_other_tokens_alone() {
    let home = home_with_admin();
    let token = new_token(&home, &["shop"]);
    let server = home.serve(&["--max-per-address", "8"]);
    let request =
        format!("GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n");
    let mut open = Vec::new();
    let refusal = loop {
        let mut socket = TcpStream::connect(server.console().trim_start_matches("http://")).unwrap();
        socket.write_all(request.as_bytes()).unwrap();
        let status = BufReader::new(&socket).lines().next().unwrap().unwrap();
        open.push(socket);
        if !status.contains("200") || open.len() > 600 {
            break status;
        }
    };
    assert!(refusal.contains("429") && open.len() > 256, "{refusal} after {}", open.len());
    assert_eq!(admin(&server).get("/").0, 200);
    Client::new(&server, &new_token(&home, &["forum"])).get("/events");
}
