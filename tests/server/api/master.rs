//! Master levels from a test crowd's file: in the game, on the site, in the console, in the API and in corrections.

use devias::world::protocol::{ClientMessage, SkillId};

use super::*;
use crate::site::Surfer;

fn import<'h>(home: &Home, file: &'h mut String, rows: &str) -> [&'h str; 4] {
    home.write("crowd.csv", &format!("name,class,level,master_level\n{rows}"));
    *file = home.path("crowd.csv").to_str().unwrap().into();
    ["account", "import", file, "--test-crowd"]
}

#[tokio::test]
async fn master_levels_are_played_ranked_shown_and_corrected() {
    let home = home_with_admin();
    let file = &mut String::new();
    home.fails(&import(&home, file, "Ann,BK,400,5\n"), "only a third class has master levels");
    home.fails(&import(&home, file, "Ann,BM,400,201\n"), "crowd.csv:2: master_level");
    home.succeeds(&import(&home, file, "Ann,BM,400,12\nBob,GM,400,150\nCat,DK,7,\n"));
    let server = home.serve(&[]);
    let api = Client::new(&server, &new_token(&home, &["site"]));

    let mut bots = Vec::new();
    for (name, dialect) in [("Ann", Dialect::Classic), ("Bob", Dialect::Extended)] {
        let mut bot = Bot::enter(server.connect, dialect, name, name, 1.0).await.unwrap();
        for _ in 0..3 {
            bot.send(ClientMessage::AddMasterPoint(SkillId(325))).await.unwrap();
        }
        bot.catch_up().await.unwrap();
        // A preview that is made before these points are saved would be out of date.
        let asked = std::time::Instant::now();
        while api.get(&format!("/characters/{name}"))["master_skills"][0]["level"] != 3 {
            assert!(asked.elapsed().as_secs() < 30, "the points were not saved");
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
        bots.push(bot);
    }
    let mut stranger = Surfer::new(&server);
    let rankings = stranger.get("/api/rankings").1;
    let of_masters = rankings.split_once("master-level").expect(&rankings).1;
    assert!(of_masters.find("Bob").unwrap() < of_masters.find("Ann").unwrap(), "{rankings}");
    assert!(stranger.get("/").1.contains("level 400 + 150"));
    assert!(admin(&server).get("/online").1.contains("400 + 12"));
    assert_eq!(api.get("/online")["players"][0]["master_level"], 150);

    // A correction logs its character out first, which also saves it.
    home.succeeds(&["undo", "edit-character", "Ann", "--master-level", "20", "--yes", "--reason", "a test"]);
    let figures = |name: &str| {
        let found = api.get(&format!("/characters/{name}"));
        json!([found["master_level"], found["master_points"], found["master_skills"]])
    };
    assert_eq!(figures("Ann"), json!([20, 17, [{ "skill": 325, "level": 3 }]]));
    home.succeeds(&["undo", "edit-character", "Bob", "--unlearn", "--yes", "--reason", "a test"]);
    assert_eq!(figures("Bob"), json!([150, 150, []]));
    home.fails(
        &["undo", "edit-character", "Cat", "--master-level", "1", "--yes", "--reason", "a test"],
        "Only a third class",
    );
}
