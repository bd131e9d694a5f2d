//! Panels on a phone of 390 x 720, with real touch events: what a thumb can do by accident must do no harm.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::browser::{Driver, Tab};
use crate::site::{Stream, Surfer};
use crate::*;

/// A browser tab with a phone's screen and a finger.
pub struct Phone {
    pub tab: Tab,
    /// The address at which chromedriver passes commands on to Chromium's DevTools.
    dev_tools: String,
}

/// A point on the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    x: f64,
    y: f64,
}

impl Phone {
    pub async fn new(driver: &Driver, server: &Server) -> Phone {
        let tab = driver.open(server).await;
        let session = tab.client.session_id().await.unwrap().unwrap();
        let phone = Phone { tab, dev_tools: format!("{}/session/{session}/goog/cdp/execute", driver.url) };
        let screen = json!({ "width": 390, "height": 720, "deviceScaleFactor": 1, "mobile": true });
        phone.order("Emulation.setDeviceMetricsOverride", screen);
        phone.order("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
        phone
    }

    fn order(&self, command: &str, parameters: Value) {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        agent
            .post(&self.dev_tools)
            .send(json!({ "cmd": command, "params": parameters }).to_string())
            .unwrap();
    }

    /// Returns the middle of the visible button whose label starts with these words. It fails if a tap there would hit
    /// anything else, so also if the button is covered or is below the fold.
    pub async fn spot_of(&self, label: &str) -> Spot {
        self.tab.shows(&[label]).await;
        let script = format!(
            "const button = [...document.querySelectorAll('button')]
                 .find((button) => button.checkVisibility() && button.innerText.startsWith({}));
             const box = button.getBoundingClientRect();
             const x = box.x + box.width / 2;
             const y = box.y + box.height / 2;
             return [x, y, button.contains(document.elementFromPoint(x, y))];",
            json!(label)
        );
        let found = self.tab.run(&script).await;
        assert_eq!(found[2], true, "{label} is covered or out of view, at {found}");
        Spot { x: found[0].as_f64().unwrap(), y: found[1].as_f64().unwrap() }
    }

    /// The event carries its own time, so a slow machine cannot turn a double tap into two taps.
    fn touch(&self, kind: &str, spots: &[Spot], at: SystemTime) {
        let points: Vec<_> = spots.iter().map(|spot| json!({ "x": spot.x, "y": spot.y })).collect();
        let seconds = at.duration_since(UNIX_EPOCH).unwrap().as_secs_f64();
        self.order(
            "Input.dispatchTouchEvent",
            json!({ "type": kind, "touchPoints": points, "timestamp": seconds }),
        );
    }

    fn tap_at_time(&self, spot: Spot, at: SystemTime) {
        self.touch("touchStart", &[spot], at);
        self.touch("touchEnd", &[], at + Duration::from_millis(40));
    }

    pub fn tap_at(&self, spot: Spot) {
        self.tap_at_time(spot, SystemTime::now() - Duration::from_millis(40));
    }

    pub async fn tap(&self, label: &str) {
        let spot = self.spot_of(label).await;
        tokio::time::sleep(Duration::from_millis(50)).await;
        self.tap_at(spot);
    }

    /// Taps a button, and 150 ms later the worst button that the answer can have put under the finger.
    async fn double_tap(&self, label: &str, next_label: &str) {
        let spot = self.spot_of(label).await;
        let first = SystemTime::now();
        tokio::time::sleep(Duration::from_millis(50)).await;
        self.tap_at_time(spot, first);
        let next = self.spot_of(next_label).await;
        self.tap_at_time(next, first + Duration::from_millis(150));
        tokio::time::sleep(Duration::from_millis(300)).await;
    }

    /// Saves a screenshot if `DEVIAS_SCREENSHOTS` names a folder.
    pub async fn photograph(&self, name: &str) {
        if let Some(folder) = std::env::var_os("DEVIAS_SCREENSHOTS") {
            let picture = self.tab.client.screenshot().await.unwrap();
            std::fs::write(PathBuf::from(folder).join(format!("phone-{name}.png")), picture).unwrap();
        }
    }

    async fn open(&self, panel: &str, words: &str) {
        self.tab.go(&format!("/play/{panel}")).await;
        self.tab.shows(&[words]).await;
        // Counting what is sent shows a press that the server would have refused, too.
        let count = "window.presses = [];
            const send = window.fetch;
            window.fetch = (path, options) => (presses.push(options?.body.get('command')), send(path, options));";
        self.tab.run(count).await;
    }

    /// Returns the commands that the page has sent since it was opened.
    async fn presses(&self) -> Value {
        self.tab.run("return presses").await
    }

    async fn choose(&self, command: &str, value: &str) {
        let select = fantoccini::Locator::Css(&format!("[data-command='{command}'] select"));
        self.tab.client.find(select).await.unwrap().select_by_value(value).await.unwrap();
    }
}

/// Another player, who needs no browser.
struct Other {
    surfer: Surfer,
}

impl Other {
    fn new(server: &Server, name: &str) -> Other {
        let mut surfer = Surfer::new(server);
        surfer.sign_up(name, PASSWORD);
        surfer.open("saucer");
        Other { surfer }
    }

    /// Presses a button on a newly opened page, and waits until the page is sent `words`.
    fn press(&mut self, panel: &str, command: &str, values: &[&str], words: &str) -> Stream {
        let mut stream = self.surfer.open(panel);
        self.surfer.press(&stream, command, &values.join(" "));
        stream.until(words);
        stream
    }
}

async fn start(driver: &Driver, server: &Server) -> Phone {
    let phone = Phone::new(driver, server).await;
    phone.tab.sign_up("ann").await;
    phone.open("saucer", "The Crumb Saucer").await;
    phone
}

#[tokio::test(flavor = "multi_thread")]
async fn a_double_tap_is_one_action_and_what_cannot_be_undone_asks_first() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&[]);
    let phone = start(&driver, &server).await;
    phone.spot_of("Take today's").await;
    phone.photograph("saucer").await;
    phone.double_tap("Vault Heist", "Smash").await;
    assert_eq!(phone.presses().await, json!(["heist"]));

    phone.open("slots", "Spin").await;
    phone.double_tap("10", "Run It Back").await;
    phone.double_tap("All-In", "Yes").await;
    phone.tab.shows(&["Stake all your"]).await;
    phone.photograph("question").await;
    phone.tap("No, go back").await;
    phone.spot_of("All-In").await;
    assert_eq!(phone.presses().await, json!(["slots 10"]));

    let mut bob = Other::new(&server, "bob");
    let _seated = bob.press("poker", "poker open", &[], "Poker, table 1");
    phone.open("poker", "Join table 1").await;
    phone.photograph("lobby").await;
    phone.tap("Join table 1").await;
    phone.double_tap("Deal", "Cash out").await;
    bob.press("poker", "poker raise", &["60"], "raises to 60");
    phone.spot_of("Call 40").await;
    phone.photograph("poker").await;
    phone.double_tap("Call 40", "Fold").await;
    assert_eq!(phone.presses().await, json!(["poker join 1", "poker deal", "poker call"]));

    // A finger that is on its way to one button must not press the one that has just replaced it.
    phone.tap("Check").await;
    phone.spot_of("Cash out").await;
    let aimed = SystemTime::now();
    bob.press("poker", "poker bet", &["500"], "bets 500");
    phone.tap_at_time(phone.spot_of("Call 500").await, aimed);
    phone.tap("All-In").await;
    phone.tap("Yes").await;
    phone.tab.shows(&["is all-in"]).await;
    assert_eq!(phone.presses().await.as_array().unwrap()[3..], ["poker check", "poker allin"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_notice_covers_nothing_and_a_tap_on_it_presses_nothing() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&[]);
    let phone = start(&driver, &server).await;
    phone.open("roulette", "Spin").await;
    phone.tap("Spin").await;
    phone.tab.shows(&["Achievement: First Crumb"]).await;
    for label in ["Run It Back (10 on Red)", "Spin", "All-In"] {
        phone.spot_of(label).await;
    }
    phone.photograph("notice").await;
    let place = "const box = document.querySelector('#notice p').getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2]";
    let place = phone.tab.run(place).await;
    phone.tap_at(Spot { x: place[0].as_f64().unwrap(), y: place[1].as_f64().unwrap() });
    phone.tap("Messages").await;
    phone.spot_of("Close").await;
    phone.photograph("messages").await;
    phone.tap("Close").await;
    assert_eq!(phone.presses().await, json!(["roulette"]));

    // News of another panel links to it, and the buttons of a full fight are in view.
    phone.open("crumble-strike", "Spawn a raid").await;
    phone.tap("Spawn a raid").await;
    phone.tab.shows(&["Recruiting ends"]).await;
    phone.open("profile", "First Crumb").await;
    for number in 1..8 {
        Other::new(&server, &format!("ally{number}")).press(
            "crumble-strike",
            "crumble join 1",
            &["tank"],
            "(Tank)",
        );
    }
    assert!(!phone.tab.shows(&["Your raid has begun"]).await.contains("/crumble"));
    phone.tab.run("document.querySelector('#notice a').click()").await;
    for label in ["Strike", "Defend", "Heal"] {
        phone.tab.shows(&["Choose within"]).await;
        phone.spot_of(label).await;
    }
    phone.photograph("fight").await;

    // All-In has no box of its own, and takes the bet from the one beside Spin.
    phone.open("roulette", "Spin").await;
    phone.choose("roulette", "odd").await;
    phone.tap("All-In").await;
    phone.tap("Yes").await;
    phone.tab.shows(&["You bet on Odd"]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn choices_typing_the_focus_and_a_tap_in_progress_survive_redraws() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let server = home.serve(&["--clock", "2027-01-04T12:00"]);
    let phone = start(&driver, &server).await;
    let mut bob = Other::new(&server, "bob");
    for hour in [20, 21] {
        bob.press("raids", "raid post", &["gaion", &format!("{hour}:00")], "is in");
    }
    // The form for a raid does not lie over the lines above it.
    phone.open("gaion", "Post a raid").await;
    let overlap = "const controls = document.querySelector('.controls');
        return [...document.querySelectorAll('article > p')]
            .some((line) => line.getBoundingClientRect().bottom > controls.getBoundingClientRect().top + 1)";
    assert_eq!(phone.tab.run(overlap).await, false);
    phone.open("raids", "2. Monday").await;

    // Half of a date has no value that a script could save and put back.
    let date = "document.querySelector('[type=datetime-local]')";
    phone.tab.fill("[type=datetime-local]", "0104").await;
    phone.choose("raid join 2", "tank").await;
    phone.tab.run(&format!("{date}.focus()")).await;
    let is_half_typed = format!("return {date}.validity.badInput && document.activeElement === {date}");
    assert_eq!(phone.tab.run(&is_half_typed).await, true);
    bob.press("raids", "raid join 1", &["healer"], "on the list");
    phone.tab.shows(&["Healer (1)"]).await;
    assert_eq!(phone.tab.run(&is_half_typed).await, true);

    let join = "document.querySelector(\"[data-command='raid join 2'] button\")";
    for (role, line) in [(None, "Tank (1)"), (Some("dps"), "DPS (1)")] {
        if let Some(role) = role {
            phone.choose("raid join 2", role).await;
        }
        phone.tab.run(&format!("{join}.click()")).await;
        phone.tab.shows(&[line]).await;
    }
    assert_eq!(phone.tab.run(&format!("return {date}.validity.badInput")).await, true);
    phone.tab.run("scrollTo(0, 9999)").await;
    phone.photograph("raids").await;

    // The finger goes down, someone else changes the very same row, and the finger goes up.
    let spot = phone.spot_of("Withdraw as Tank").await;
    let press =
        json!({ "type": "mousePressed", "x": spot.x, "y": spot.y, "button": "left", "clickCount": 1 });
    phone.order("Emulation.setTouchEmulationEnabled", json!({ "enabled": false }));
    phone.order("Input.dispatchMouseEvent", press.clone());
    bob.press("raids", "raid join 2", &["dps"], "on the list");
    phone.tab.shows(&["DPS (2)"]).await;
    let mut release = press;
    release["type"] = "mouseReleased".into();
    phone.order("Input.dispatchMouseEvent", release);
    phone.tab.shows(&["Withdraw as Tank from raid 2"]).await;
    phone.tab.click("Yes").await;
    let text = phone.tab.shows(&["Done."]).await;
    assert!(text.contains("DPS (2)") && !text.contains("Tank (1)"), "{text}");
    assert_eq!(phone.presses().await, json!(["raid join 2", "raid join 2", "raid leave 2 tank"]));
}
