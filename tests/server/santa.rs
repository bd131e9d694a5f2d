//! Santa's pictures in Chromium: on the site, and on paper.

use std::path::Path;

use crate::browser::Driver;
use crate::site::told;
use crate::*;

/// The width and the height of a page, in points.
type Size = (f64, f64);

const LETTER: Size = (612.0, 792.0);
const A4: Size = (595.3, 841.9);
const TABLOID: Size = (792.0, 1224.0);
const POSTER: Size = (1728.0, 2592.0);

/// Prints a file to PDF, and returns the size of each page.
fn pages(driver: &Driver, file: &Path) -> Vec<Size> {
    let pdf = file.with_extension("pdf");
    // The sandbox does not run as root, and the file is our own.
    let output = Command::new(&driver.chromium)
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-pdf-header-footer",
        ])
        .args(["--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .arg(format!("--user-data-dir={}", file.with_file_name("profile").display()))
        .arg(format!("--print-to-pdf={}", pdf.display()))
        .arg(file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let size = |after_key: &str| {
        let mut numbers = after_key.split([' ', ']']).map(|number| number.parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    };
    String::from_utf8_lossy(&std::fs::read(pdf).unwrap()).split("/MediaBox [0 0 ").skip(1).map(size).collect()
}

#[test]
fn each_sheet_takes_one_page_of_its_paper() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    let folder = home.path("print");
    let usual =
        |size| vec![("quest-card", 1, size), ("signs", 9, size), ("cut-outs", 3, size), ("guide", 3, size)];
    for (flags, files) in [
        // Headless Chromium chooses Letter.
        ("", [usual(LETTER), vec![("poster", 1, POSTER)]].concat()),
        ("--paper A4 --poster-paper letter", [usual(A4), vec![("poster", 1, LETTER)]].concat()),
        ("--paper letter --sign-paper 11x17", vec![("quest-card", 1, LETTER), ("signs", 9, TABLOID)]),
    ] {
        let command = ["print", folder.to_str().unwrap()].into_iter().chain(flags.split_whitespace());
        home.succeeds(&command.collect::<Vec<_>>());
        for (name, count, (width, height)) in files {
            let pages = pages(&driver, &folder.join(format!("santa-{name}.html")));
            let fits = |page: &Size| (page.0 - width).abs() < 1.5 && (page.1 - height).abs() < 1.5;
            assert!(pages.len() == count && pages.iter().all(fits), "{name} with {flags:?}: {pages:?}");
        }
    }
}

#[test]
fn an_unknown_paper_is_refused_with_the_choices() {
    Home::new().fails(&["print", "out", "--paper", "b5"], "letter, 11x17, 24x36, a4, a3, a1");
}

#[test]
fn an_admins_words_stay_words_in_a_picture() {
    let home = Home::new();
    let hunt = include_str!("../../seed-data/mini-games/santa.toml").replace("\"Orion\"", "'\"><b>Orion'");
    std::fs::create_dir_all(home.path("seed-data/mini-games")).unwrap();
    std::fs::write(home.path("seed-data/mini-games/santa.toml"), hunt).unwrap();
    home.succeeds(&["print", home.path("print").to_str().unwrap()]);
    let poster = std::fs::read_to_string(home.path("print/santa-poster.html")).unwrap();
    // It is in a label and in the description.
    assert_eq!(poster.matches("&#34;&#62;&#60;b&#62;Orion").count(), 2);
    assert!(!poster.contains("<b>"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_page_draws_each_puzzle_and_says_what_the_card_won() {
    let Some(driver) = Driver::start() else { return };
    let home = Home::new();
    home.add_game_master("Ann");
    let server = home.serve(&["--clock", "2026-12-24T18:00"]);
    let tab = driver.open(&server).await;
    let mut ann = server.newcomer("Ann", Dialect::Extended, 1.0).await;
    tab.go("/sign-in?next=/play/saucer").await;
    let code = told(&mut ann, "/web", "the code").await;
    tab.fill("[name=code]", &code.split_once("the code ").unwrap().1[..9]).await;
    tab.click("Use the code").await;
    tab.shows(&["The Crumb Saucer"]).await;
    tab.go("/play/santa").await;
    tab.shows(&["Visit its helper"]).await;

    // The box follows the puzzle that stands first. Puzzle 4 is chosen out of turn, and must not take the next answer too.
    for (number, place, label, answer) in [
        (5, "207 10", "Cassiopeia", "Ursa Minor"),
        (3, "224 12", "their motto", "Cookies are life"),
        (2, "202 34", "lost parcel", "7"),
        (7, "232 14", "fallen off", "Silver"),
        (6, "216 20", "No. 3", "Silver"),
        (8, "222 25", "how many you count", "12"),
        (4, "192 25", "TBOUB", "Santa"),
        (1, "193 28", "TBOUB", "27"),
    ] {
        ann.say(&format!("/move Santa Village {place}")).await.unwrap();
        tab.shows(&[label]).await;
        if number == 5 {
            tab.inspect("santa-chart").await;
        } else if number == 4 {
            let puzzles = tab.client.find(fantoccini::Locator::Css("select")).await.unwrap();
            assert_eq!(puzzles.prop("value").await.unwrap().unwrap(), "1");
            puzzles.select_by_value("4").await.unwrap();
        }
        tab.fill("input[name=value]", answer).await;
        tab.click("Write it down").await;
        tab.shows(&[&format!("puzzle {number} is on the card")]).await;
    }
    let drawn = "return [...document.querySelectorAll('[role=img][aria-label] > svg')]
        .filter((svg) => svg.getBBox().width > 100).length";
    assert_eq!(tab.run(drawn).await, 8);
    ann.say("/move Santa Village 220 21").await.unwrap();
    told(&mut ann, "/santa check", "All 8").await;
    tab.go("/play/santa").await;
    tab.shows(&["You won: Jewel of Bless, Christmas Star, 500 Cookies."]).await;
    tab.inspect("santa-won").await;
}
