//! Double taps, the way back after signing in, and the limit on sign-ups.

use super::public::page_with;
use super::sign_ins::code_for;
use super::*;

/// What had become of the first tap's request when the second one went.
#[derive(Clone, Copy, Debug)]
enum FirstTap {
    Abandoned,
    AnsweredUnseen,
    /// The browser has taken the new cookie, but still shows the old page.
    CookieKept,
}

const FIRST_TAPS: [FirstTap; 3] = [FirstTap::Abandoned, FirstTap::AnsweredUnseen, FirstTap::CookieKept];

impl Surfer {
    /// Sends these very bytes, and returns the answer's status and its `Location`.
    fn send(&mut self, path: &str, fields: &str) -> (u16, String) {
        let answer = BufReader::new(self.post_without_waiting(path, fields));
        let head: Vec<_> = answer.lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
        if let Some(cookie) = header("set-cookie: ") {
            self.cookie = cookie.split(';').next().unwrap().into();
        }
        (head[0][9..12].parse().unwrap(), header("location: ").unwrap_or_default().into())
    }

    fn double_tap(&mut self, first: FirstTap, path: &str, fields: &str) {
        let mut unseen = self.clone();
        match first {
            FirstTap::Abandoned => {
                let _socket = self.post_without_waiting(path, fields);
                std::thread::sleep(Duration::from_millis(10));
            }
            FirstTap::AnsweredUnseen => assert_eq!(unseen.send(path, fields).0, 303),
            FirstTap::CookieKept => assert_eq!(self.send(path, fields).0, 303),
        }
        assert_eq!(self.send(path, fields).0, 303, "{path}, {first:?}");
        if let FirstTap::AnsweredUnseen = first {
            assert_eq!(self.cookie, unseen.cookie, "the browser may keep either answer");
        }
        self.get("/");
    }

    fn is_sent_to(&self, path: &str) -> String {
        self.ask(path).headers()["location"].to_str().unwrap().into()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_double_tap_on_any_form_ends_as_a_single_one_does() {
    let home = Home::new();
    let server = home.serve(&[]);
    for (number, first) in FIRST_TAPS.into_iter().enumerate() {
        let name = format!("Ann{number}");
        let mut ann = Surfer::new(&server);
        ann.double_tap(first, "/sign-up", &format!("account={name}&password=before&again=before"));
        ann.double_tap(
            first,
            "/account/password",
            &format!("old=before&password={PASSWORD}&again={PASSWORD}"),
        );
        ann.double_tap(first, "/account/name", &format!("name=Olga{number}"));
        assert!(ann.is_signed_in(), "{first:?}");
        ann.double_tap(first, "/sign-out", "");
        assert!(!ann.is_signed_in(), "{first:?}");
        ann.double_tap(first, "/sign-in", &format!("account={name}&password={PASSWORD}"));
        assert_eq!(ann.get("/account").1.matches("id=\"session-").count(), 1, "{first:?}");

        let mut in_game = server.newcomer(&name, Dialect::Classic, 1.0).await;
        let code = format!("code={}", code_for(&mut in_game).await);
        let mut phone = Surfer::new(&server);
        let mut stranger = Surfer { form: phone.form.clone(), ..Surfer::new(&server) };
        phone.double_tap(first, "/code", &code);
        assert!(phone.is_signed_in(), "{first:?}");
        assert_eq!(stranger.send("/code", &code).0, 403, "the answer is for that browser alone");
        assert_eq!(Surfer::new(&server).send("/code", &code).0, 422, "the code works once");
    }
}

#[test]
fn signing_in_returns_to_the_page_that_was_asked_for_and_never_to_another_site() {
    let home = Home::new();
    let server = home.serve(&[]);
    let mut ann = Surfer::new(&server);
    for path in ["/play/poker", "/account", "/ledger?page=2"] {
        assert_eq!(ann.is_sent_to(path), format!("/sign-in?next={path}"));
    }
    let carries_next =
        |page: &str, forms| page.matches("name=\"next\" value=\"/play/poker\"").count() == forms;
    let page = ann.get("/sign-in?next=/play/poker").1;
    assert!(carries_next(&page, 2) && page.contains("/sign-up?next=/play/poker"), "{page}");
    assert!(carries_next(&ann.get("/sign-up?next=/play/poker").1, 1));
    assert!(carries_next(&ann.post("/code", &[("code", "wrong"), ("next", "/play/poker")]).1, 2));
    let fields = format!("account=ann&password={PASSWORD}&again={PASSWORD}");
    assert_eq!(ann.send("/sign-up", &format!("{fields}&next=/play/poker")), (303, "/play/poker".into()));
    assert_eq!(ann.is_sent_to("/sign-in?next=/ledger?page=2"), "/ledger?page=2");

    let usual = ann.is_sent_to("/sign-in");
    assert!(usual.starts_with("/play/"));
    for next in [
        "https://evil.example",
        "//evil.example",
        "/%5Cevil.example",
        "/%09/evil.example",
        "evil",
        "/a%0D%0Ab:c",
    ] {
        assert_eq!(ann.is_sent_to(&format!("/sign-in?next={next}")), usual);
        assert_eq!(
            Surfer::new(&server).send("/sign-in", &format!("{fields}&next={next}")),
            (303, usual.clone())
        );
    }
    assert_eq!(
        Surfer::at(server.console(), "/sign-in").is_sent_to("/map?map=2&channel=1"),
        "/sign-in?next=/map?map=2%26channel=1"
    );
}

#[test]
fn taken_names_are_slowed_like_guesses_and_use_up_no_sign_up() {
    let home = Home::new();
    let server = home.serve(&[]);
    let sign_up = |name: &str| Surfer::new(&server).sign_up(name, PASSWORD).0;
    let started = Instant::now();
    assert_eq!([(); 23].map(|()| sign_up("admin")), [422; 23]);
    assert!(started.elapsed() >= Duration::from_millis(250 + 500 + 750));
    for number in 0..61 {
        assert_eq!(sign_up(&format!("new{number}")), 303, "{number}");
    }
    assert_eq!(["admin", "free"].map(sign_up), [429; 2], "now a taken name looks like a free one");
}

#[test]
fn the_ledger_has_pages_and_the_balance_after_each_line() {
    let home = Home::new();
    let server = home.serve(&[]);
    let mut ann = Surfer::new(&server);
    ann.sign_up("ann", PASSWORD);
    let mut slots = ann.open("slots");
    for _ in 0..51 {
        let ticket = between(&slots.html, "data-ticket=\"", '"').unwrap().to_owned();
        ann.press(&slots, "slots", "10");
        while between(&slots.html, "data-ticket=\"", '"') == Some(&ticket) {
            slots.next().unwrap();
        }
    }
    let number = |text: &str| text.replace(',', "").replace('−', "-").parse::<i64>().unwrap();
    // Each line's amount and balance, the newest first.
    let mut lines = Vec::new();
    let mut pages = 0;
    let mut older = Some("/ledger".to_owned());
    while let Some(path) = older {
        let page = ann.get(&path).1;
        for row in page.split("<tr>").skip(2) {
            let words = public::words_of(row.split_once("</tr>").unwrap().0);
            let from_last: Vec<_> = words.rsplit(' ').collect();
            lines.push((number(from_last[2]), number(from_last[0])));
        }
        older =
            page.split_once("\" rel=\"next\"").map(|(before, _)| before.rsplit('"').next().unwrap().into());
        pages += 1;
    }
    assert!(lines.len() > 51 && pages == lines.len().div_ceil(50), "{lines:?}");
    assert_eq!(lines.last(), Some(&(2000, 2000)));
    assert!(lines.windows(2).all(|pair| pair[0].1 == pair[1].1 + pair[0].0), "{lines:?}");
    page_with(
        &mut ann,
        "/ledger",
        &format!("You have {} Cookies", devias::world::Thousands(lines[0].1 as u64)),
    );
    assert_eq!(
        ["0", "201", "x", "99"].map(|page| ann.get(&format!("/ledger?page={page}")).0),
        [404, 404, 404, 200]
    );
}
