//! The pages that need no sign-in.

use super::*;

pub const MONDAY_IN_BERLIN: [&str; 4] = ["--clock", "2027-01-04T20:30", "--timezone", "Europe/Berlin"];

/// Returns a page's words, without its tags and with single spaces.
pub fn words_of(html: &str) -> String {
    let texts = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace("&#39;", "'")
}

/// Asks for the page until it has these words, since what it shows may be cached.
pub fn page_with(surfer: &mut Surfer, path: &str, wanted: &str) -> String {
    let started = Instant::now();
    loop {
        let words = words_of(&surfer.get(path).1);
        if words.contains(wanted) {
            return words;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "no {wanted:?} in: {words}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Returns the words of each day of the week.
fn days_of(surfer: &mut Surfer, path: &str) -> Vec<String> {
    let page = surfer.get(path).1;
    page.split_once("id=\"week\"").unwrap().1.split("<section").skip(1).map(words_of).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_front_page_shows_who_is_online_what_is_on_and_how_to_connect() {
    let home = Home::new();
    home.add_game_master("segredo77");
    let server = home.serve(&[&MONDAY_IN_BERLIN[..], &["--public-host", "192.0.2.7"]].concat());
    let mut visitor = Surfer::new(&server);
    let page = words_of(&visitor.get("/").1);
    for words in [
        "with 0 online",
        "Gaion's Event Boss: Destler open now",
        "Blood Castle in 1 h",
        &format!("main.exe connect /u192.0.2.7 /p{}", server.connect.port()),
        "Use the code",
    ] {
        assert!(page.contains(words), "no {words:?} in: {page}");
    }

    let mut bot = Bot::connect(server.game, Dialect::Classic, "segredo77", 1.0).await.unwrap();
    bot.log_in(PASSWORD).await.unwrap();
    bot.name = devias::world::protocol::Name::new("Pedro").unwrap();
    bot.create_character(ClassId(4)).await.unwrap();
    bot.select_character().await.unwrap();
    let page = page_with(&mut visitor, "/", "Channel 1 1 of 1000 Pedro level 1");
    assert!(!page.contains("segredo77"), "{page}");
}

#[test]
fn the_week_is_in_the_servers_zone_or_in_the_one_asked_for() {
    let home = Home::new();
    let server = home.serve(&MONDAY_IN_BERLIN);
    let mut visitor = Surfer::at(server.site(), "/events");
    let berlin = days_of(&mut visitor, "/events");
    assert_eq!(berlin.len(), 7);
    let check = |day: &str, all: &[&str]| {
        for words in all {
            assert!(day.contains(words), "no {words:?} in: {day}");
        }
    };
    check(
        &berlin[0],
        &["Today, Monday 4 January", "Boss: Destler all day", "Blood Castle Entry for 1 min 22:00"],
    );
    check(&berlin[1], &["Devil Square Entry for 1 min 00:00 04:00 08:00 12:00 16:00 20:00"]);
    check(&berlin[1], &["Red Dragon Invasion Maps: Lorencia, Devias, Noria · Lasts 30 min 02:00 08:00"]);
    check(&berlin[6], &["Sunday 10 January", "Gaion's fortress · Boss: Gaion"]);
    assert_eq!(
        Vec::from_iter(berlin.iter().map(|day| day.contains("Santa"))),
        [true, true, true, false, false, false, false]
    );
    check(&words_of(&visitor.get("/events").1), &["Always open: Blackjack", "Europe/Berlin"]);

    // It is Tuesday there already, and Berlin's midnight comes at 08:00.
    let tokyo = days_of(&mut visitor, "/events?zone=Asia/Tokyo");
    check(
        &tokyo[0],
        &["Today, Tuesday 5 January", "Boss: Destler until 08:00", "from 08:00", "Side Quests all day"],
    );
    check(&tokyo[1], &["Side Quests all day"]);
    check(&tokyo[2], &["Side Quests until 08:00"]);
    check(
        &days_of(&mut visitor, "/events?zone=Asia/Kolkata")[1],
        &["Devil Square Entry for 1 min 00:30 04:30"],
    );
    for zone in ["%3Cb%3ENowhere", "../../etc/passwd", "Etc/Unknown"] {
        let path = format!("/events?zone={zone}");
        assert_eq!(days_of(&mut visitor, &path), berlin);
        assert!(visitor.get(&path).1.contains("does not know that time zone"));
    }
}

#[test]
fn the_week_follows_a_change_of_the_clocks_and_leaves_out_a_plugin_that_is_off() {
    let home = Home::new();
    home.write("devias.toml", "[plugins]\ngaion = false");
    // New York's clocks go forward on Sunday at 02:00, two weeks before Berlin's.
    let server = home.serve(&["--clock", "2027-03-12T12:00", "--timezone", "Europe/Berlin"]);
    let days = days_of(&mut Surfer::new(&server), "/events?zone=America/New_York");
    assert!(days[1].contains("Devil Square Entry for 1 min 02:00 06:00"), "{}", days[1]);
    assert!(days[3].contains("Devil Square Entry for 1 min 03:00 07:00"), "{}", days[3]);
    assert!(days.iter().all(|day| !day.contains("Gaion")));
}

#[test]
fn a_flood_of_visitors_asks_the_world_once_in_two_seconds() {
    let home = Home::new();
    // An answer has the seconds until the next event, so without a cache each second would bring another.
    let server = home.serve(&MONDAY_IN_BERLIN);
    let mut visitor = Surfer::new(&server);
    let started = Instant::now();
    let mut answers = std::collections::BTreeSet::new();
    while started.elapsed() < Duration::from_secs(7) {
        assert_eq!([visitor.get("/").0, visitor.get("/events").0], [200; 2]);
        answers.insert(visitor.get("/api/status").1);
    }
    let most = started.elapsed().as_secs() as usize / 2 + 2;
    assert!((2..=most).contains(&answers.len()), "{} different answers", answers.len());
}
