//! Crumble Strike, through its real rules and through the test kit.

use std::sync::Arc;

use devias_crumble_strike::Role::{Dps, Healer, Tank};
use devias_crumble_strike::{Action, CrumbleStrike, Fight, PANEL, Raid, Role, Rules};
use devias_saucer::Saucer;
use devias_world::Game;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::saving::Purse;
use devias_world::testkit::{Client, Kit, notices, source_with};

const NAMES: [&str; 4] = ["Ann", "Bob", "Cid", "Dan"];

fn game() -> Game {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    source_with(root, vec![Arc::new(Saucer), Arc::new(CrumbleStrike)], &["crumble-strike.toml"], &[])
        .load()
        .unwrap()
}

fn play_the_role(fight: &Fight, place: usize) -> Action {
    let party = &fight.party;
    let may = |action| fight.check(place, action).is_ok();
    let revive = (0..party.len()).map(Action::Revive).find(|action| may(*action));
    let hurt = (0..party.len())
        .filter(|ally| party[*ally].life > 0)
        .min_by_key(|ally| 1000 * party[*ally].life / party[*ally].full_life);
    let is_up =
        |role, before: usize| party[..before].iter().any(|fighter| fighter.role == role && fighter.life > 0);
    match party[place].role {
        Tank if !is_up(Tank, place) => Some(Action::Defend),
        Tank => None,
        Healer => {
            revive.or(hurt.filter(|ally| party[*ally].full_life - party[*ally].life >= 30).map(Action::Heal))
        }
        Dps if may(Action::LimitBreak) => Some(Action::LimitBreak),
        Dps => revive
            .filter(|_| !is_up(Healer, party.len()))
            .or((fight.is_sweep() && party[place].life <= 40).then_some(Action::Defend)),
    }
    .unwrap_or(Action::Strike)
}

fn only_strike(_: &Fight, _: usize) -> Action {
    Action::Strike
}

#[test]
fn a_mixed_party_playing_its_roles_wins_and_one_that_only_strikes_loses() {
    let game = game();
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let (_, rules) = game.data.mini_games_of::<Rules>().next().unwrap();
    let mut wins = |roles: &[Role], plan: fn(&Fight, usize) -> Action| {
        let won = (0..2000).filter(|_| {
            let mut fight = Fight::new(rules, roles);
            while fight.is_won().is_none() {
                for place in 0..roles.len() {
                    _ = fight.choose(place, plan(&fight, place));
                }
                fight.play_round(rng);
            }
            fight.is_won() == Some(true)
        });
        won.count() as f64 / 20.0
    };
    let mixed = [Tank, Healer, Dps, Dps];
    let percents = [
        wins(&mixed, play_the_role),
        wins(&mixed, only_strike),
        wins(&[Dps; 4], only_strike),
        wins(&[Tank, Dps, Dps, Dps], play_the_role),
        wins(&[Healer, Dps, Dps, Dps], play_the_role),
    ];
    println!("{percents:?}");
    assert!(percents[0] > 99.0 && percents[1..3] == [0.0; 2], "{percents:?}");
    assert!(
        percents[3..].iter().all(|percent| (20.0..80.0).contains(percent)),
        "without a role it is a gamble: {percents:?}"
    );
}

fn recruit(kit: &mut Kit, roles: &[&str]) -> Vec<Client> {
    let enlist = |(place, role)| {
        let client = kit.join(NAMES[place]);
        kit.say(client, "/cookies");
        kit.expect(
            client,
            &format!("/crumble {} {role}", if place == 0 { "spawn" } else { "join 1" }),
            "Raid 1",
        );
        client
    };
    roles.iter().enumerate().map(enlist).collect()
}

fn fight(kit: &Kit) -> Option<Fight> {
    kit.world().matches::<Raid>().next()?.game.fight.clone()
}

/// The vault's, and then the players'.
fn balances(kit: &Kit) -> Vec<u64> {
    assert!(kit.store.balances.keys().all(|(purse, _)| !matches!(purse, Purse::Session(_))));
    kit.store.balances.values().copied().collect()
}

fn crash(kit: &mut Kit, party: &mut [Client]) {
    kit.crash();
    party.iter_mut().for_each(|client| *client = kit.return_as(*client));
}

/// Each round is first played with the store away and lost in a crash, and then played again.
fn play_out(kit: &mut Kit, party: &mut [Client], plan: fn(&Fight, usize) -> Action) {
    while let Some(fight) = fight(kit) {
        for is_lost in [true, false] {
            kit.pause_store(is_lost);
            for place in (0..party.len()).filter(|place| fight.party[*place].life > 0) {
                let command = match plan(&fight, place) {
                    Action::Strike => "strike".into(),
                    Action::Defend => "defend".into(),
                    Action::LimitBreak => "limit".into(),
                    Action::Heal(ally) => format!("heal {}", NAMES[ally]),
                    Action::Revive(ally) => format!("revive {}", NAMES[ally]),
                };
                kit.say(party[place], &format!("/crumble {command}"));
            }
            if is_lost {
                crash(kit, party);
            }
        }
    }
}

#[test]
fn a_win_is_paid_once_through_a_crash_in_every_round() {
    let mut kit = Kit::new(game());
    let mut party = recruit(&mut kit, &["tank", "healer", "dps", "dps"]);
    crash(&mut kit, &mut party);
    kit.expect(party[1], "/crumble start", "Only the leader");
    kit.expect(party[0], "/crumble start", "1400/1400");
    for (line, words) in [
        ("leave", "has begun"),
        ("limit", "at 0%"),
        ("revive Bob", "not down"),
        ("heal Zed", "not in the raid"),
    ] {
        kit.expect(party[0], &format!("/crumble {line}"), words);
    }
    play_out(&mut kit, &mut party, play_the_role);
    crash(&mut kit, &mut party);
    assert_eq!(balances(&kit), [25_000 + 800 - 1200, 2100, 2100, 2100, 2100]);
    kit.expect(party[0], "/crumble", "You win 300");
    kit.expect(party[0], "/crumble spawn dps", "another in 4 h");
}

#[test]
fn a_loss_sends_the_stakes_to_the_vault() {
    let mut kit = Kit::new(game());
    let mut party = recruit(&mut kit, &["dps"; 3]);
    kit.wait_seconds(300);
    play_out(&mut kit, &mut party, only_strike);
    assert_eq!(balances(&kit), [25_600, 1800, 1800, 1800]);
    kit.expect(party[0], "/crumble", "go to the vault");
    kit.expect(party[0], "/crumble spawn dps", "Raid 1");
    let lobby = notices(&kit.say(party[0], "/crumble leave"));
    assert!(lobby.contains("got your 200 Cookies back") && !lobby.contains("vault"), "{lobby}");
}

#[test]
fn the_last_of_many_raids_that_recruit_can_be_joined() {
    let mut kit = Kit::new(game());
    let mut newcomer = |name: &str| {
        kit.browse(name, devias_saucer::PANEL);
        kit.browse(name, PANEL)
    };
    let pages: Vec<_> = (0..12).map(|number| newcomer(&format!("raider{number}"))).collect();
    for leader in &pages[1..] {
        kit.press(*leader, "crumble spawn", "dps");
    }
    kit.wait_seconds(1);
    kit.press(pages[0], "list page 2", "");
    kit.press(pages[0], "crumble join 11", "tank");
    assert!(kit.page_text(pages[0]).contains("Raid 11 against"));
}

#[test]
fn a_raid_that_never_starts_is_refunded_and_an_abandoned_one_ends() {
    let mut kit = Kit::new(game());
    let party = recruit(&mut kit, &["dps"; 2]);
    kit.expect(party[0], "/crumble start", "takes 3");
    kit.say(party[0], "/crumble leave");
    kit.crash();
    kit.wait_seconds(300);
    assert_eq!(balances(&kit), [25_000, 2000, 2000]);

    let mut kit = Kit::new(game());
    recruit(&mut kit, &["tank"; 3]);
    kit.crash();
    kit.wait_seconds(300 + 30 * 10);
    assert_eq!(balances(&kit), [25_600, 1800, 1800, 1800]);
}

#[test]
fn a_browser_fights_beside_clients_who_get_one_panel_a_round() {
    let mut kit = Kit::new(game());
    let party = recruit(&mut kit, &["tank", "dps"]);
    kit.browse("eve", devias_saucer::PANEL);
    let page = kit.browse("eve", PANEL);
    kit.press(page, "crumble join 1", "healer");
    kit.say(party[0], "/crumble start");
    let late = kit.press_line(page, "crumble strike", "");
    let _ = kit.received(party[1]);
    kit.say(party[0], "/crumble defend");
    kit.wait_seconds(10);
    assert_eq!(notices(&kit.received(party[1])).matches("== Crumble Strike ==").count(), 1);
    assert!(kit.send_press(page, late).contains("out of date"));
    kit.press(page, "crumble heal", "Ann");
    kit.wait_seconds(10);
    assert!(kit.page_text(page).contains("dealt 0 and healed 1"), "{}", kit.page_text(page));
}

#[test]
fn a_stake_that_comes_back_to_a_full_purse_is_kept_for_its_owner() {
    use devias_saucer::cookies::{self, Cookies};
    use devias_world::Text;
    use devias_world::saving::Currency;

    let mut kit = Kit::new(game());
    let ann = recruit(&mut kit, &["dps"])[0];
    let account = kit.player(ann).character().account;
    kit.act(|world| cookies::give(world, account, Cookies(Currency::MOST - 1850), Text::plain("a gift")))
        .unwrap();
    assert!(notices(&kit.say(ann, "/crumble leave")).contains("keeps 150 Cookies for you"));
    kit.act(|world| cookies::collect(world, account, Cookies(1000), Text::plain("a fee"))).unwrap();
    assert_eq!(cookies::balance(kit.world(), account), Cookies(Currency::MOST - 850));
}

#[test]
fn newcomers_need_not_visit_the_saucer_first_and_are_welcomed_once() {
    let mut kit = Kit::new(game());
    let ann = kit.join("Ann");
    kit.expect(ann, "/crumble spawn tank", "Raid 1");
    let page = kit.browse("eve", PANEL);
    kit.press(page, "crumble join 1", "healer");
    assert!(kit.world().match_of::<Raid>(page.account).is_some());
    kit.press(page, "crumble leave", "");
    kit.say(ann, "/crumble leave");
    kit.crash();
    kit.browse("eve", devias_saucer::PANEL);
    assert_eq!(balances(&kit), [25_000, 2000, 2000]);
}
