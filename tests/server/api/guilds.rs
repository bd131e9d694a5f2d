//! Guilds on the site, in the console and in the API.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Executor};

use super::*;
use crate::browser::Driver;
use crate::site::Surfer;

/// Ann leads the Ravens with Bob, and Cat leads their ally. Dan's guild is their rival, and Eve is a game master. The
/// odd name is one that an import can bring.
const GUILDS: &str = "
    INSERT INTO guilds (id, name, name_in_lower_case, emblem, notice, score, founded_at)
    SELECT column1, column2, lower(column2), x'4C00000004400440444444444444444404444440004444000004400012300DEF', column3, column4, 1780000000
    FROM (VALUES (1, 'Ravens', '<b>Meet</b> at nine', 1200), (2, 'Owls', '', 1500), (3, '<i>/&?#', '', 3), (4, 'Staff', '', 9999));
    UPDATE guild_counter SET last_guild = 4;
    INSERT INTO guild_members (character_id, guild, rank, joined_at)
    SELECT id, column2, column3, 1780000000 FROM characters JOIN (VALUES
        ('Ann', 1, 'master'), ('Bob', 1, 'battle_master'), ('Cat', 2, 'master'), ('Dan', 3, 'master'), ('Eve', 4, 'master'))
        ON name = column1;
    INSERT INTO guild_allies VALUES (1, 1), (2, 1);
    INSERT INTO guild_rivals VALUES (1, 3), (3, 1);";
const ODD_PAGE: &str = "/guilds/%3Ci%3E%2F%26%3F%23";

async fn home_with_guilds() -> Home {
    let home = home_with_admin();
    home.write("crowd.csv", "name,class,level\nAnn,DK,150\nBob,DW,33\nCat,DK,1\nDan,DK,1\nEve,DK,1\n");
    home.succeeds(&["account", "import", home.path("crowd.csv").to_str().unwrap(), "--test-crowd"]);
    home.succeeds(&["account", "role", "eve", "gm"]);
    let mut db = SqliteConnectOptions::new().filename(home.path("devias.db")).connect().await.unwrap();
    db.execute(GUILDS).await.unwrap();
    home
}

fn signed_in(server: &Server, name: &str) -> Surfer {
    let mut surfer = Surfer::new(server);
    assert_eq!(surfer.sign_in(name, name).0, 303);
    surfer
}

#[tokio::test]
async fn the_site_ranks_guilds_and_shows_a_notice_to_members_only() {
    let home = home_with_guilds().await;
    let server = home.serve(&[]);
    let mut stranger = Surfer::new(&server);
    for path in ["/guilds", "/rankings"] {
        let page = stranger.get(path).1;
        let places = ["/guilds/Owls", "/guilds/Ravens", ODD_PAGE].map(|link| page.find(link).expect(&page));
        assert!(places.is_sorted() && !page.contains("Staff") && !page.contains("<i>"), "{page}");
    }
    assert!(stranger.get("/api/rankings").1.contains(r#""name":"Owls","rank":null,"score":1500"#));
    for (path, status) in [
        (ODD_PAGE, 200),
        ("/guilds/Staff", 200),
        ("/guilds/Crows", 404),
        ("/guilds/%00", 404),
        ("/guilds?page=2", 404),
    ] {
        assert_eq!(stranger.get(path).0, status, "{path}");
    }

    let page = stranger.get("/guilds/ravens").1;
    // The first byte is 4C, and so the first two pixels are red and blue.
    for words in [
        "Battle master",
        "Dark Wizard",
        "1,200",
        "/guilds/Owls",
        ODD_PAGE,
        r##"fill="#ff0000" d="M0 0h"##,
        r##"fill="#0000ff" d="M1 0h"##,
    ] {
        assert!(page.contains(words), "no {words} in {page}");
    }
    assert!(
        !page.contains("at nine") && !signed_in(&server, "Cat").get("/guilds/Ravens").1.contains("at nine")
    );
    let mut bob = signed_in(&server, "Bob");
    let page = bob.get("/guilds/Ravens").1;
    assert!(page.contains("at nine") && !page.contains("<b>Meet"), "{page}");
    admin(&server).post("/guilds/1/expel", &[("member", "Bob")]);
    assert!(!bob.get("/guilds/Ravens").1.contains("at nine"));
}

#[tokio::test]
async fn admins_change_guilds_and_each_change_is_logged() {
    let home = home_with_guilds().await;
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["site"]));
    let mut admin = admin(&server);
    let mut stranger = Surfer::at(server.console(), "/sign-in");
    assert_eq!((stranger.get("/guilds").0, stranger.get("/guilds/1").0), (303, 303));
    assert_eq!(stranger.post("/guilds/1/disband", &[]).0, 401);
    assert_eq!(admin.post("/guilds/1/disband", &[("form", "forged")]).0, 403);
    for (letters, found) in [("AVEN", 1), ("bob", 1), ("bo", 0), ("%25", 0), ("%00", 0), ("", 4)] {
        assert_eq!(
            admin.get(&format!("/guilds?q={letters}")).1.matches("href=\"/guilds/").count(),
            found,
            "{letters}"
        );
    }

    let first = api.get("/guilds?limit=2");
    assert_eq!((&first["guilds"][0]["name"], &first["next"]), (&json!("<i>/&?#"), &json!("Owls")));
    assert_eq!(api.get("/guilds?after=Owls")["guilds"][0]["member_count"], 2);
    let ravens = api.get("/guilds/RAVENS");
    assert_eq!((&ravens["alliance"], &ravens["rival"]), (&json!(["Ravens", "Owls"]), &json!("<i>/&?#")));
    assert_eq!(api.get("/characters/Bob")["guild"], "Ravens");
    assert_refused(api.send("PUT /guilds/Ravens/name", json!({ "name": "OWLS" })), 409, "Another guild");
    assert_refused(api.send("PUT /guilds/Ravens/name", json!({ "name": "a b c" })), 422, "letters or digits");
    assert_refused(
        api.send("POST /guilds/Ravens/expulsions", json!({ "character": "Cat" })),
        422,
        "not in the guild",
    );
    admin.post("/guilds/1/master", &[("member", "Cat")]);
    assert!(admin.get("/guilds/1").1.contains("Nothing was changed."));
    assert_eq!(api.get("/guilds/Ravens"), ravens);

    admin.post("/guilds/1/master", &[("member", "Bob")]);
    admin.post("/guilds/1/rename", &[("name", "Crows")]);
    admin.post("/guilds/1/clear-notice", &[]);
    admin.post("/guilds/1/clear-emblem", &[]);
    let crows = api.get("/guilds/Crows");
    assert_eq!(
        [&crows["master"], &crows["notice"], &crows["emblem"]],
        [&json!("Bob"), &json!(""), &json!("0".repeat(64))]
    );
    admin.post("/guilds/3/disband", &[]);
    assert!(admin.get("/guilds").1.contains("Disbanded the guild"));
    for (line, body) in [
        ("PUT /guilds/Crows/master", json!({ "character": "ann" })),
        ("POST /guilds/Crows/expulsions", json!({ "character": "Ann" })),
        ("PUT /guilds/Owls/name", json!({ "name": "Ravens" })),
        ("DELETE /guilds/Ravens/notice", Value::Null),
        ("DELETE /guilds/Ravens/emblem", Value::Null),
        ("DELETE /guilds/Ravens", Value::Null),
    ] {
        assert_eq!(api.send(line, body).0, 204, "{line}");
    }
    let crows = api.get("/guilds/Crows");
    assert_eq!(
        [&crows["master"], &crows["alliance"], &crows["rival"]],
        [&json!("Bob"), &json!([]), &Value::Null]
    );
    let log = admin.get("/log").1;
    assert_eq!(log.matches("the guild ").count(), 11, "{log}");
    assert!(log.contains("Expelled Ann from the guild Crows.") && !log.contains("<i>"), "{log}");
    home.succeeds(&["audit"]);
}

#[tokio::test]
async fn the_guilds_pages_fit_a_phone() {
    let Some(driver) = Driver::start() else { return };
    let home = home_with_guilds().await;
    let server = home.serve(&[]);
    let mut tab = driver.open(&server).await;
    for (site, name, password, pages) in [
        (
            server.site(),
            "Bob",
            "Bob",
            [("/guilds", "guilds"), ("/guilds/Ravens", "guild"), ("/rankings", "guild-rankings")],
        ),
        (
            server.console(),
            "boss",
            PASSWORD,
            [
                ("/guilds", "console-guilds"),
                ("/guilds/1", "console-guild"),
                ("/accounts/ann", "console-vault"),
            ],
        ),
    ] {
        tab = tab.at(site);
        tab.go("/sign-in").await;
        tab.fill("input[name=account]", name).await;
        tab.fill("input[name=password]", password).await;
        tab.run("document.querySelector('input[name=password]').form.submit()").await;
        tab.shows(&["Sign out", "Menu"]).await;
        for (path, picture) in pages {
            tab.go(path).await;
            tab.inspect(picture).await;
        }
    }
}
