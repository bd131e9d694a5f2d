//! Rates and VIP time on the command line and the console.

use crate::console::admin;
use crate::site::told;
use crate::*;

const RATES: &str = r#"
[[vip]]
name = "Gold"
drops = 1.2

[[bonus]]
name = "Weekend"
weekdays = ["saturday", "sunday"]
experience = 2

[[bonus]]
name = "Veterans"
maps = "Lorencia"
min_level = 100
min_resets = 2
drops = 0.5
"#;

fn home() -> Home {
    let home = Home::new();
    home.write("seed-data/rates.toml", RATES);
    home
}

#[test]
fn drops_prints_the_odds_at_the_rates_in_force_and_why() {
    let home = home();
    let drops = |more: &str| home.succeeds(&[vec!["drops"], more.split(' ').collect()].concat());
    assert_eq!(
        drops("--clock 2027-01-08T20:00 --level 100"),
        "Rates on Friday 2027-01-08 at 20:00, for level 100, resets 0 and VIP tier none: experience x1, Zen x1, drops x1\n"
    );
    let spider = drops("spider --clock 2027-01-09T20:00 --level 100 --resets 2 --vip gold");
    assert!(spider.starts_with("Spider (3): Lorencia\n  30.00000%                    Zen\n"), "{spider}");
    let reasons = "VIP tier Gold: experience x2, Zen x1, drops x1.2\n  Weekend: experience x2\n  VIP Gold: drops x1.2\n\
                   In Lorencia: experience x2, Zen x1, drops x0.6\n  Veterans: drops x0.5\n";
    assert!(spider.ends_with(reasons), "{spider}");
    home.fails(&["drops", "spider", "--vip", "Gld"], "did you mean \"Gold\"?");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_gives_and_takes_vip_time_once_whether_the_account_is_online_or_not() {
    let home = home();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    home.fails(&["account", "vip", "ann", "Gold", "30"], "is not a length of time");
    home.fails(&["account", "vip", "ann", "Gold", "1d", "--take"], "cannot be used with");
    let paid = ["account", "vip", "ann", "gold", "7d", "--key", "payment-1"];
    assert!(home.succeeds(&paid).ends_with("Waiting for the account: add 7 days 0 h of VIP Gold.\n"));

    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    told(&mut ann, "/vip", "VIP Gold: 7 days").await;
    assert!(home.succeeds(&paid).contains("nothing was changed"));
    let mut admin = admin(&server);
    for _ in 0..2 {
        admin.post("/accounts/ann/vip", &[("tier", "Gold"), ("length", "3d"), ("key", "7")]);
    }
    told(&mut ann, "/rates", "You have received 3 days").await;
    assert!(admin.get("/accounts/ann").1.contains("VIP Gold: 10 days"));

    drop(server);
    let server = home.serve(&[]);
    let mut ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
    told(&mut ann, "/vip", "VIP Gold: 10 days").await;
    home.succeeds(&["account", "vip", "ann", "--take"]);
    told(&mut ann, "/rates", "Your time as VIP Gold is over.").await;
    assert_eq!(home.succeeds(&["account", "vip", "ann"]), "This account has no VIP time.\n");
    home.succeeds(&["audit"]);
}
