//! The files of `seed-data/saucer/`.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_world::seed::{Origin, Record, Seed};
use devias_world::{GameData, StandIn};

use crate::achievements::Achievement;
use crate::cookies::Cookies;
use crate::{bankruptcy, blackjack, heist, roulette, slots};

pub(crate) struct Settings {
    pub host: StandIn,
    pub starting_balance: Cookies,
    pub daily_gift: Cookies,
    pub starting_vault: Cookies,
    pub wagers: RangeInclusive<Cookies>,
    pub usual_wagers: Vec<Cookies>,
    pub reels: slots::Reels,
    pub blackjack: blackjack::Rules,
    pub roulette: roulette::Payouts,
    pub heist_cooldown: Duration,
    pub approaches: Vec<heist::Approach>,
    pub bankruptcy: bankruptcy::Rules,
    pub achievements: Vec<Achievement>,
}

impl Settings {
    pub fn load(seed: &Seed, data: &mut GameData) -> Settings {
        let file = seed.document("seed-data/saucer/saucer.toml");
        let [cookies, wagers, heist] = ["cookies", "wagers", "heist"].map(|key| file.section(key));
        let settings = Settings {
            host: StandIn::read(&file.section("host"), data),
            starting_balance: cookies.get("starting_balance"),
            daily_gift: cookies.get("daily_gift"),
            starting_vault: cookies.get("starting_vault"),
            wagers: wagers.get("least")..=wagers.get("most"),
            usual_wagers: wagers.list("buttons"),
            reels: slots::Reels::load(seed),
            blackjack: blackjack::Rules::read(&file.section("blackjack")),
            roulette: roulette::Payouts::read(&file.section("roulette")),
            heist_cooldown: heist.interval("cooldown"),
            approaches: heist::Approach::read_all(&heist),
            bankruptcy: bankruptcy::Rules::read(&file.section("bankruptcy")),
            achievements: Achievement::load(seed),
        };
        settings.check_wagers(&wagers);
        note_return(data, "The slots", settings.reels.return_to_player(), &Origin::of_file(slots::FILE));
        for (bet, name) in roulette::Bet::NAMES {
            let what = format!("Roulette bets on {name}");
            note_return(data, &what, settings.roulette.return_to_player(bet), &file.origin("roulette"));
        }
        settings
    }

    fn check_wagers(&self, record: &Record) {
        let is_sound = *self.wagers.start() > Cookies(0) && !self.wagers.is_empty();
        let are_allowed = self.usual_wagers.iter().all(|wager| self.wagers.contains(wager));
        _ = record.require(
            is_sound,
            "least",
            "the least wager is 0 or above the most",
            "make it 1 up to `most`",
        ) && record.require(
            are_allowed,
            "buttons",
            "a button's wager is not allowed",
            "keep them from `least` to `most`",
        );
    }
}

fn note_return(data: &mut GameData, what: &str, share: f64, origin: &Origin) {
    data.remarks.push(format!("{what} return {:.2}% of what is wagered.", share * 100.0));
    if share > 1.0 {
        let problem =
            format!("{} return over 100%, so players can make Cookies without end", what.to_lowercase());
        data.warnings.push(origin.finding(problem, "lower the payouts"));
    }
}
