//! A daily reward and a limited gift code, on two channels of a real server that is killed.

use devias::world::protocol::Zen;

use crate::channels::{listed, try_at};
use crate::site::told;
use crate::*;

#[tokio::test]
async fn two_channels_race_for_the_last_use_of_a_code_and_each_reward_is_paid_once() {
    let home = Home::new();
    home.write("devias.toml", "max_players = 10\n[[channels]]\nnumber = 3\ngame_port = 0\nmax_players = 4");
    home.write("seed-data/rewards/daily.csv", "day,zen\n1,7");
    home.write("seed-data/rewards/codes.csv", "code,uses,zen\nONLY1,1,1000");
    for name in ["Ann", "Bob"] {
        home.succeeds(&["account", "create", name, "--password", PASSWORD]);
    }
    let rehearsal = ["--clock", "2027-01-04T12:00"];
    let server = home.serve(&rehearsal);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    let [_, other] = listed(&server, &[(0, 20), (2, 0)]).await[..] else { unreachable!() };
    drop(bob);
    let mut bob = try_at(other, "Bob").await.unwrap();
    let answers =
        tokio::join!(told(&mut ann, "/redeem only1", "code"), told(&mut bob, "/redeem only1", "code"));
    let ann_has_won = !answers.0.contains("used up");
    assert_eq!(answers.1.contains("used up"), ann_has_won, "{answers:?}");

    drop(server);
    let server = home.serve(&rehearsal);
    for (name, has_won) in [("Ann", ann_has_won), ("Bob", !ann_has_won)] {
        let mut bot = server.veteran(name, Dialect::Classic, 1.0).await;
        told(&mut bot, "/redeem only1", if has_won { "already used" } else { "used up" }).await;
        told(&mut bot, "/daily", "begins in").await;
        assert_eq!(bot.sight.zen, Zen(if has_won { 1007 } else { 7 }), "{name}");
    }
    home.succeeds(&["audit"]);
}
