//! Gaion's page and a fortress's live map in Chromium, and the demo's page.

use crate::browser::Driver;
use crate::site::Surfer;
use crate::*;

/// Gives Varka 1 a wall along one row, unless screenshots are wanted with a client's terrain.
fn import_terrain(home: &Home) {
    let source = Home::new();
    let mut varka = [vec![0x00, 0xFF, 0xFF], vec![0; 65536]].concat();
    varka[3 + 256 * 50..][..220].fill(0x04);
    std::fs::write(source.path("Terrain70.att"), varka).unwrap();
    let own = source.0.path().to_str().unwrap().to_owned();
    home.succeeds(&["maps", "import", &std::env::var("DEVIAS_SCREENSHOT_TERRAIN").unwrap_or(own)]);
}

#[tokio::test]
async fn a_visitor_posts_a_raid_and_watches_a_fortress_until_its_party_forbids_it() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new().without_invasions();
    import_terrain(&home);
    home.add_game_master("Ann");
    let server = home.serve(&["--clock", "2027-01-04T20:00", "--timezone", "UTC"]);
    assert_eq!(Surfer::new(&server).get("/walls/69").0, 401);
    assert_eq!(Surfer::new(&server).get("/live/gaion").0, 401);
    let tab = driver.open(&server).await;
    tab.sign_up("bob").await;
    tab.go("/play/gaion").await;
    tab.shows(&["You have no character yet"]).await;
    assert_eq!(
        tab.run("return document.querySelector('.track [aria-current] b').textContent").await,
        "Destler"
    );
    tab.run("document.querySelector('[type=datetime-local]').value = '2027-01-08T20:00'").await;
    tab.click("Post a raid").await;
    tab.shows(&["Raid 1, Friday's fortress"]).await;

    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    for line in ["/setlevel 100", "/item 14 102", "/move Devias 228 220", "/gaion enter"] {
        ann.say(line).await.unwrap();
    }
    tab.shows(&["Now playing: Monday's fortress"]).await;
    tab.inspect("gaion").await;
    tab.click("Watch").await;
    tab.shows(&["The party waits at the gate"]).await;
    assert_eq!(tab.run("return document.querySelectorAll('.piece.gate').length").await, 3);

    // A piece is moved and not replaced, and the walls are fetched once, however many pictures come.
    let place = "return document.querySelector('.piece.member').getAttribute('transform')";
    let before = tab.run(place).await;
    tab.run("window.member = document.querySelector('.piece.member')").await;
    ann.say("/move 69 236 24").await.unwrap();
    let started = Instant::now();
    while tab.run(place).await == before {
        assert!(started.elapsed() < Duration::from_secs(30), "Ann does not move");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert_eq!(tab.run("return member.isConnected").await, true);
    tab.inspect("gaion-watching").await;
    let fetched =
        "return performance.getEntriesByName(location.origin + '/walls/69').map(it => it.responseStatus)";
    assert_eq!(tab.run(fetched).await, serde_json::json!([200]));

    ann.say("/watchers off").await.unwrap();
    assert!(!tab.shows(&["does not want to be watched"]).await.contains("Ann"));
}

/// Ends the process when it is dropped.
struct Demo(Child);

impl Drop for Demo {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_demos_page_needs_no_sign_in_and_offers_nothing_else() {
    let home = Home::new();
    let mut command = home.command(&["demo", "--watch"]);
    // A demo that is killed leaves its folder behind, so that is put into this test's own.
    let mut demo = Demo(command.env("TMPDIR", home.0.path()).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(demo.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let page = lines.find_map(|line| line.strip_prefix("Watch the week at ").map(String::from)).unwrap();
    let site = page.strip_suffix("/play/gaion").unwrap();
    assert!(site.starts_with("http://127.0.0.1:"), "{site}");

    let mut visitor = Surfer::at(site, "/play/gaion");
    for path in ["/play/gaion", "/panel.js", "/live-map.css"] {
        assert_eq!(visitor.get(path).0, 200, "{path}");
    }
    for path in ["/sign-up", "/play/slots", "/live/slots", "/ledger"] {
        assert_eq!(visitor.get(path).0, 404, "{path}");
    }
    assert_eq!(visitor.post("/press", &[("command", "watchers off")]).0, 404);
    let html = visitor.open("gaion").until("class=\"live-map\"");
    assert!(html.contains("Aldric") && html.contains("Brenna") && !html.contains("<form"), "{html}");

    #[cfg(unix)]
    {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", demo.0.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(demo.0.wait().unwrap().success());
        assert_eq!(std::fs::read_dir(home.0.path()).unwrap().count(), 0, "its folder is left");
    }
}
