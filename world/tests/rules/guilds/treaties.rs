//! Alliances and rivals.

use devias_world::host::GuildChange;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rand::seq::IndexedRandom;
use devias_world::rand::{RngExt, SeedableRng};

use super::*;

/// Masters of one guild each, which is named after them.
fn masters<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    gather(kit, names).map(|master| {
        kit.form_guild(&format!("{}s", master.name), &[master]);
        master
    })
}

fn result_in(news: &[GuildNews]) -> Option<TreatyResult> {
    news.iter().find_map(|news| {
        if let GuildNews::TreatyAnswered { result, .. } = news { Some(*result) } else { None }
    })
}

/// Proposes a treaty, and answers it if it is asked. Returns what the proposer is told.
fn negotiate(kit: &mut Kit, from: Client, treaty: Treaty, to: Client, accepted: bool) -> TreatyResult {
    if let Some(result) =
        result_in(&ask(kit, from, GuildAction::Propose { treaty, to: kit.player(to).object() }))
    {
        return result;
    }
    let proposer = kit.player(from).object();
    assert_eq!(news(kit, to).pop(), Some(GuildNews::Proposed { treaty, by: proposer }));
    let told = result_in(&ask(kit, to, GuildAction::AnswerTreaty { treaty, proposer, accepted }));
    assert_eq!(told.is_some(), accepted);
    result_in(&news(kit, from)).unwrap()
}

fn agree(kit: &mut Kit, from: Client, treaty: Treaty, to: Client) -> TreatyResult {
    negotiate(kit, from, treaty, to, true)
}

fn alliance_of(kit: &mut Kit, client: Client) -> Vec<String> {
    let [GuildNews::Alliance(guilds)] = &ask(kit, client, GuildAction::ListAlliance)[..] else { panic!() };
    guilds.iter().map(|guild| guild.name.to_string()).collect()
}

#[test]
fn an_alliance_is_led_by_whoever_asked_first() {
    use TreatyResult::*;
    let source = edited(&[("seed-data/guilds.toml", "most_guilds = 5", "most_guilds = 3")]);
    let mut kit = Kit::new(source.load().unwrap());
    let [ann, bob, cat, dan] = masters(&mut kit, ["Ann", "Bob", "Cat", "Dan"]);
    assert_eq!(negotiate(&mut kit, bob, Treaty::Ally, ann, false), Declined);
    assert_eq!(agree(&mut kit, bob, Treaty::Ally, ann), Done);
    assert_eq!(agree(&mut kit, ann, Treaty::Ally, cat), NotAllianceLeader);
    assert_eq!(agree(&mut kit, cat, Treaty::Ally, ann), HasAlliance);
    assert_eq!(agree(&mut kit, ann, Treaty::BeginRivalry, bob), AreAllies);
    assert_eq!(agree(&mut kit, bob, Treaty::Ally, cat), Done);
    assert_eq!(agree(&mut kit, bob, Treaty::Ally, dan), AllianceFull);
    assert_eq!(alliance_of(&mut kit, cat), ["Bobs", "Anns", "Cats"]);

    assert_eq!(ask(&mut kit, ann, GuildAction::ExpelAlly(name("Cats"))), [GuildNews::AllyExpelled(false)]);
    assert_eq!(
        ask(&mut kit, bob, GuildAction::ExpelAlly(name("Cats"))).pop(),
        Some(GuildNews::AllyExpelled(true))
    );
    assert_eq!(agree(&mut kit, ann, Treaty::LeaveAlliance, ann), Done);
    assert!(alliance_of(&mut kit, bob).is_empty(), "a leader that is left alone leads nothing");

    for ally in [bob, cat] {
        agree(&mut kit, ann, Treaty::Ally, ally);
    }
    assert_eq!(agree(&mut kit, ann, Treaty::LeaveAlliance, ann), Done);
    assert_eq!(agree(&mut kit, bob, Treaty::LeaveAlliance, bob), NoAlliance);

    let to = kit.player(dan).object();
    ask(&mut kit, ann, GuildAction::Propose { treaty: Treaty::Ally, to });
    kit.wait_seconds(31);
    assert_eq!(result_in(&news(&mut kit, ann)), Some(Declined));
}

/// Returns the last relation that these messages give for a player.
fn shown_relation(kit: &Kit, news: &[GuildNews], of: Client) -> Option<GuildRelation> {
    let badges = news.iter().flat_map(|news| match news {
        GuildNews::Badges(badges) | GuildNews::Relations(badges) => &badges[..],
        _ => &[],
    });
    badges.filter(|badge| badge.id == kit.player(of).object()).map(|badge| badge.relation).next_back()
}

#[test]
fn a_rivalry_extends_to_allies_and_clients_are_shown_that() {
    use GuildRelation::*;
    let mut kit = kit();
    let [ann, bob, cat, dan] = masters(&mut kit, ["Ann", "Bob", "Cat", "Dan"]);
    let [eve] = gather(&mut kit, ["Eve"]);
    agree(&mut kit, ann, Treaty::Ally, bob);
    assert_eq!(agree(&mut kit, ann, Treaty::BeginRivalry, cat), TreatyResult::Done);
    assert_eq!(agree(&mut kit, dan, Treaty::BeginRivalry, cat), TreatyResult::HasRival);
    assert_eq!(agree(&mut kit, cat, Treaty::Ally, bob), TreatyResult::AreRivals);
    agree(&mut kit, cat, Treaty::Ally, dan);
    let seen = news(&mut kit, bob);
    let relations = [ann, bob, cat, dan].map(|other| shown_relation(&kit, &seen, other));
    assert_eq!(relations, [AllianceLeader, Ally, RivalsAlly, RivalsAlly].map(Some));

    let cats = kit.world().guild_of(kit.id(cat)).unwrap().id;
    kit.change_guilds(GuildChange::Admit(cats, kit.player(eve).character().id)).unwrap();
    for (viewer, other) in [(eve, ann), (ann, eve)] {
        let seen = news(&mut kit, viewer);
        assert_eq!(shown_relation(&kit, &seen, other), Some(Rival));
    }

    ask(&mut kit, ann, removal(ann, "Ann"));
    let seen = news(&mut kit, dan);
    assert_eq!(shown_relation(&kit, &seen, bob), Some(Neutral));
    assert_eq!(kit.store.guilds().get(cats).unwrap().rival, None);
}

/// Strikes until the victim is dead, and returns what the killer was told.
fn slay(kit: &mut Kit, killer: Client, victim: Client) -> String {
    let hit =
        ClientMessage::Hit { target: kit.player(victim).object(), animation: 120, facing: Direction::new(0) };
    kit.say(killer, "/set str 30000");
    for _ in 0..500 {
        kit.send(killer, hit.clone());
        if kit.player(victim).is_dead() {
            return notices(&kit.received(killer));
        }
        kit.wait_seconds(1);
    }
    panic!("{} does not die", victim.name);
}

#[test]
fn rivals_kill_each_other_without_a_sentence() {
    let mut kit = kit();
    let [ann, bob, cat] = masters(&mut kit, ["Ann", "Bob", "Cat"]);
    agree(&mut kit, ann, Treaty::BeginRivalry, bob);
    assert_eq!(slay(&mut kit, ann, bob), "");
    assert!(kit.player(ann).character().sentence.is_zero());

    // A fight that has begun stays blameless when the other side makes peace.
    kit.expect(bob, "/guild peace", "no longer has a rival");
    kit.wait_seconds(5);
    kit.say(bob, "/move Silent Map 100 100");
    slay(&mut kit, ann, bob);
    assert!(kit.player(ann).character().sentence.is_zero());

    slay(&mut kit, ann, cat);
    assert!(!kit.player(ann).character().sentence.is_zero());
}

#[test]
fn random_requests_keep_the_guilds_consistent_and_the_channel_in_step() {
    let mut kit = kit();
    let mut clients = gather(&mut kit, ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal"]);
    let mut rng = ChaCha8Rng::seed_from_u64(20);
    let mut rounds_with_ties = 0;
    for round in 0..1500 {
        let one = *clients.choose(&mut rng).unwrap();
        let other = *clients.choose(&mut rng).unwrap();
        let treaty = *Treaty::ALL.choose(&mut rng).unwrap();
        let [own, to] = [one, other].map(|client| kit.player(client).object());
        match rng.random_range(0..20) {
            0..3 => {
                let founder = kit.player(one).character().id;
                _ = kit.change_guilds(GuildChange::Found(
                    founder,
                    name(&format!("Team{round}")),
                    Emblem::default(),
                ));
            }
            3 => {
                ask(&mut kit, one, GuildAction::Apply(to));
                ask(&mut kit, other, GuildAction::AnswerApplicant { applicant: own, accepted: true });
            }
            4..7 => _ = ask(&mut kit, one, removal(one, other.name.as_str())),
            7 => _ = kit.say(one, &format!("/guild master {}", other.name)),
            8 => {
                _ = ask(
                    &mut kit,
                    one,
                    GuildAction::ExpelAlly(name(&format!("Team{}", rng.random_range(0..=round)))),
                )
            }
            9..11 => kit.pause_store(rng.random()),
            11 if rng.random_ratio(1, 20) => {
                kit.crash();
                clients = clients.map(|client| kit.return_as(client));
                for client in clients {
                    kit.say(client, "/move Silent Map 100 100");
                }
            }
            _ => {
                ask(&mut kit, one, GuildAction::Propose { treaty, to });
                ask(&mut kit, other, GuildAction::AnswerTreaty { treaty, proposer: own, accepted: true });
            }
        }
        kit.wait(std::time::Duration::from_millis(20));
        assert_eq!(kit.world().guilds(), kit.store.guilds(), "round {round}");
        rounds_with_ties +=
            usize::from(kit.store.guilds().iter().any(|it| it.alliance.and(it.rival).is_some()));
    }
    assert!(rounds_with_ties > 50, "{rounds_with_ties}");
}
