//! The site in headless Chromium. With `DEVIAS_SCREENSHOTS=DIR` each page is saved there at two widths.

use std::io::Write;

use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;

use crate::*;

pub fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let files = names.iter().map(|name| format!("{name}{}", std::env::consts::EXE_SUFFIX));
    files.flat_map(|file| folders.iter().map(move |folder| folder.join(&file))).find(|path| path.is_file())
}

/// Takes its browsers with it when dropped.
pub struct Driver {
    process: Child,
    pub url: String,
    pub chromium: PathBuf,
}

pub struct Tab {
    pub client: Client,
    site: String,
}

impl Driver {
    /// `None`, and a word to whoever runs the tests, if there is no browser.
    pub fn start() -> Option<Driver> {
        let Some((chromium, driver)) =
            on_path(&["chromium", "chromium-browser", "google-chrome"]).zip(on_path(&["chromedriver"]))
        else {
            assert!(
                std::env::var_os("DEVIAS_NEEDS_BROWSER").is_none(),
                "chromium and chromedriver are not on the PATH"
            );
            // The test harness would swallow `eprintln!`.
            _ = writeln!(
                std::io::stderr(),
                "skipped a browser test: chromium and chromedriver are not on the PATH"
            );
            return None;
        };
        // It picks a port that is free for one IP version, and exits if that is taken for the other.
        for _ in 0..5 {
            let mut process = Command::new(&driver)
                .arg("--port=0")
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
            let port = lines.find_map(|line| {
                Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            });
            if let Some(port) = port {
                return Some(Driver { process, url: format!("http://127.0.0.1:{port}"), chromium });
            }
            process.wait().unwrap();
        }
        panic!("chromedriver did not start");
    }

    pub async fn open(&self, server: &Server) -> Tab {
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
        ];
        arguments.push("--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1");
        // Chromium will not run as root with its sandbox.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&server.log.metadata().unwrap()) == 0 {
            arguments.push("--no-sandbox");
        }
        let options = serde_json::json!({ "binary": self.chromium, "args": arguments });
        // The test behind nginx makes its own certificate.
        let capabilities = [("goog:chromeOptions", options), ("acceptInsecureCerts", true.into())];
        let capabilities = capabilities.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities)
            .connect(&self.url)
            .await
            .unwrap();
        Tab { client, site: server.site().into() }
    }

    pub async fn set_time_zone(&self, tab: &Tab, zone: &str) {
        let session = tab.client.session_id().await.unwrap().unwrap();
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let order =
            serde_json::json!({ "cmd": "Emulation.setTimezoneOverride", "params": { "timezoneId": zone } });
        agent
            .post(format!("{}/session/{session}/goog/cdp/execute", self.url))
            .send(order.to_string())
            .unwrap();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let agent: ureq::Agent = ureq::Agent::config_builder()
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(20)))
            .build()
            .into();
        _ = agent.get(format!("{}/shutdown", self.url)).call();
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Tab {
    pub async fn go(&self, path: &str) {
        self.client.goto(&format!("{}{path}", self.site)).await.unwrap();
    }

    pub async fn open_file(&self, path: &std::path::Path) {
        self.client.goto(&format!("file://{}", path.display())).await.unwrap();
    }

    pub fn at(self, site: &str) -> Tab {
        Tab { site: site.into(), ..self }
    }

    pub async fn agree(&self) {
        let started = Instant::now();
        while let Err(error) = self.client.accept_alert().await {
            assert!(started.elapsed() < Duration::from_secs(30), "{error}");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    pub async fn run(&self, script: &str) -> serde_json::Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// Waits until the page is at rest and shows one of these, and returns its text.
    pub async fn shows(&self, any: &[&str]) -> String {
        let started = Instant::now();
        loop {
            let text = self.run("return document.querySelector('.waiting, .spinning, [data-unready]') ? '' : document.body?.innerText ?? ''").await;
            let text = text.as_str().unwrap();
            if any.iter().any(|words| text.contains(words)) {
                return text.into();
            }
            assert!(started.elapsed() < Duration::from_secs(60), "none of {any:?} in:\n{text}");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    pub async fn fill(&self, selector: &str, words: &str) {
        let input = self.client.find(Locator::Css(selector)).await.unwrap();
        input.clear().await.unwrap();
        input.send_keys(words).await.unwrap();
    }

    pub async fn click(&self, label: &str) {
        self.shows(&[label]).await;
        let button = format!("//button[starts-with(normalize-space(), \"{label}\")]");
        // chromedriver would not scroll to a button that lies behind the bar of notices.
        let find = format!("document.evaluate({}, document).iterateNext()", serde_json::json!(button));
        self.run(&format!("{find}?.scrollIntoView({{ block: 'center' }})")).await;
        // A drawing may replace the button between finding and clicking it.
        while let Err(error) =
            self.client.wait().for_element(Locator::XPath(&button)).await.unwrap().click().await
        {
            assert!(error.is_stale_element_reference(), "{label}: {error}");
        }
    }

    pub async fn sign_up(&self, name: &str) {
        self.go("/sign-up").await;
        for (field, words) in [("account", name), ("password", PASSWORD), ("again", PASSWORD)] {
            self.fill(&format!("[name={field}]"), words).await;
        }
        self.click("Make the account").await;
        self.shows(&["Gaion's Event"]).await;
        self.go("/play/saucer").await;
        self.shows(&["The Crumb Saucer"]).await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        self.client.set_window_size(width, height).await.unwrap();
        // The page hears of its new size a moment later.
        let started = Instant::now();
        while self.run("return innerWidth").await != width {
            assert!(
                started.elapsed() < Duration::from_secs(30),
                "the window does not become {width} px wide"
            );
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Checks that nothing comes from elsewhere, and that on the smallest phone and on a desktop the page fits and is
    /// accessible.
    pub async fn inspect(&self, name: &str) {
        let foreign = "return performance.getEntriesByType('resource').filter(entry => !entry.name.startsWith(location.origin)).length";
        assert_eq!(self.run(foreign).await, 0, "{name}");
        for width in [320, 1100] {
            self.resize(width, 1000).await;
            if let Some(folder) = std::env::var_os("DEVIAS_SCREENSHOTS") {
                std::fs::write(
                    PathBuf::from(folder).join(format!("{name}-{width}.png")),
                    self.client.screenshot().await.unwrap(),
                )
                .unwrap();
            }
            let spill = self.run("return document.documentElement.scrollWidth - innerWidth").await;
            assert!(spill.as_i64() <= Some(0), "{name} is {spill} too wide for {width}");
            let faults = self.accessibility_faults().await;
            assert!(faults.is_empty(), "{name} at {width} px:\n{}", faults.join("\n"));
        }
    }

    /// The figure under this label.
    async fn figure(&self, label: &str) -> u64 {
        let text = self.shows(&[&format!("{label}\n")]).await;
        text.split_once(&format!("{label}\n"))
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap()
            .replace(',', "")
            .parse()
            .unwrap()
    }

    async fn open_cards(&self) -> serde_json::Value {
        self.run("return document.querySelectorAll('.card:not(.back)').length").await
    }
}

/// What the verdict says that a wager of 100 left.
fn after_verdict(before: u64, text: &str) -> u64 {
    let won = text
        .split_once("comes back as ")
        .map(|(_, rest)| rest.split('!').next().unwrap().replace(',', "").parse().unwrap());
    before - 100 + won.unwrap_or(if text.contains("You lose 100") { 0 } else { 100 })
}

const VERDICTS: [&str; 3] = ["You lose 100", "comes back as", "You get your 100 back"];

async fn play_alone(tab: &Tab) {
    tab.inspect("saucer").await;
    tab.click("Slots").await;
    tab.click("100").await;
    let text = tab.shows(&VERDICTS).await;
    let balance = tab.figure("Cookies").await;
    assert_eq!(balance, after_verdict(2000, &text), "{text}");
    tab.inspect("slots").await;

    tab.click("Back to the Saucer").await;
    tab.click("Blackjack").await;
    tab.shows(&["Dealer"]).await;
    tab.fill("[name=value]", "100").await;
    tab.click("Deal").await;
    if tab.shows(&[&VERDICTS[..], &["Your wager is 100"]].concat()).await.contains("Your wager is") {
        assert_eq!(tab.open_cards().await, 3);
        tab.inspect("blackjack").await;
        tab.click("Stand").await;
    }
    let text = tab.shows(&VERDICTS).await;
    assert_eq!(tab.figure("Cookies").await, after_verdict(balance, &text), "{text}");
    tab.inspect("blackjack-over").await;

    tab.go("/play/roulette").await;
    tab.shows(&["Spin"]).await;
    tab.client.find(Locator::Css("select")).await.unwrap().select_by_value("odd").await.unwrap();
    tab.click("All-In").await;
    tab.click("No, go back").await;
    tab.click("Spin").await;
    tab.shows(&["You bet on Odd"]).await;
    tab.inspect("roulette").await;
    for (path, words) in
        [("/play/heist", "Sneak"), ("/play/profile", "First Crumb"), ("/ledger", "Blackjack: wager")]
    {
        tab.go(path).await;
        tab.shows(&[words]).await;
        tab.inspect(path.rsplit('/').next().unwrap()).await;
    }
}

#[tokio::test]
async fn two_players_sign_up_and_play_a_spin_a_blackjack_hand_and_a_poker_hand() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&[]);
    let ann = driver.open(&server).await;
    let bob = driver.open(&server).await;
    for (path, name) in [("/sign-up", "sign-up"), ("/nothing", "problem")] {
        ann.go(path).await;
        ann.inspect(name).await;
    }
    ann.sign_up("ann").await;
    bob.sign_up("bob").await;
    play_alone(&ann).await;

    ann.go("/play/poker").await;
    bob.click("Poker").await;
    ann.click("Open a table").await;
    bob.shows(&["Join table 1"]).await;
    bob.inspect("lobby").await;
    bob.click("Join table 1").await;
    ann.click("Deal").await;
    ann.shows(&["Your turn"]).await;
    ann.fill("[name=value]", "60").await;
    ann.click("Raise").await;
    bob.click("Call 40").await;
    bob.shows(&["Guest-3 calls"]).await;
    assert_eq!((bob.figure("Pot").await, bob.open_cards().await), (120, 5.into()));
    bob.inspect("poker").await;
    for tab in [&bob, &ann].repeat(3) {
        tab.click("Check").await;
    }
    for tab in [&ann, &bob] {
        tab.shows(&["HAND COMPLETE"]).await;
        assert_eq!(tab.open_cards().await, 9);
    }
    ann.inspect("showdown").await;
    ann.click("Cancel the table").await;
    ann.click("Confirm").await;
    bob.shows(&["The host closed"]).await;
    assert!([1940, 2000, 2060].contains(&bob.figure("Cookies").await));
    bob.go("/rankings").await;
    bob.shows(&["Guest-2"]).await;
    bob.inspect("rankings").await;
}

#[tokio::test]
async fn panels_in_background_tabs_leave_the_front_tab_its_connections() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&[]);
    let tab = driver.open(&server).await;
    tab.sign_up("ann").await;
    let session = tab.client.session_id().await.unwrap().unwrap();
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let open_behind = serde_json::json!({
        "cmd": "Target.createTarget",
        "params": { "url": format!("{}/play/slots", server.site()), "background": true },
    });
    // Chromium allows a site six connections.
    for _ in 0..6 {
        agent
            .post(format!("{}/session/{session}/goog/cdp/execute", driver.url))
            .send(open_behind.to_string())
            .unwrap();
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    assert_eq!(tab.client.windows().await.unwrap().len(), 7);
    tab.click("Slots").await;
    tab.click("100").await;
    tab.shows(&VERDICTS).await;

    // One that comes to the front connects.
    let front = tab.client.window().await.unwrap();
    let behind = tab.client.windows().await.unwrap().into_iter().find(|window| *window != front);
    tab.client.switch_to_window(behind.unwrap()).await.unwrap();
    tab.shows(&VERDICTS).await;
}
