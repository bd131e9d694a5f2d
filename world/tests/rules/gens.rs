//! The Gens.

use devias_world::host::{GensCensus, GensOrder, GensPlace, News};
use devias_world::protocol::Family::{Duprian, Vanert};
use devias_world::protocol::GensRequest::*;
use devias_world::protocol::*;
use devias_world::testkit::notices;

use crate::*;

const RULES: &str = "seed-data/gens.toml";
const VULCANUS: MapId = MapId(63);

/// A world whose battle zone has no monsters.
fn quiet_zone(edits: &[(&str, &str, &str)]) -> Kit {
    let zone = [(RULES, "maps = [\"Vulcanus\"]", "maps = [\"Silent Map\"]")];
    Kit::new(edited(&[&zone, edits].concat()).load().unwrap())
}

fn news(messages: Vec<ServerMessage>) -> Vec<GensNews> {
    let of_gens = |message| if let ServerMessage::Gens(news) = message { Some(news) } else { None };
    messages.into_iter().filter_map(of_gens).collect()
}

/// Returns the steward's answer.
fn ask(kit: &mut Kit, client: Client, family: Family, request: GensRequest) -> GensNews {
    match family {
        Duprian => visit(kit, client, "Lorencia", MonsterKind(543)),
        Vanert => visit(kit, client, "Noria", MonsterKind(544)),
    };
    news(kit.request(client, ClientMessage::Gens(request))).pop().expect("an answer")
}

fn grown(kit: &mut Kit, name: &str, level: u16) -> Client {
    let client = kit.join(name);
    for command in [&format!("/setlevel {level}"), "/set str 30000", "/move Silent Map 100 100"] {
        kit.say(client, command);
    }
    client
}

pub fn order(kit: &mut Kit, client: Client, family: Option<Family>, contribution: u32) {
    let character = kit.player(client).character();
    let order = GensOrder { character: character.id, family, contribution };
    let orders = vec![order.for_account(character.account, format!("{order:?}"))];
    kit.hear(News { orders, ..News::default() });
}

fn member(kit: &mut Kit, name: &str, family: Family, contribution: u32) -> Client {
    let client = grown(kit, name, 200);
    order(kit, client, Some(family), contribution);
    client
}

fn standing(kit: &Kit, client: Client) -> Option<GensStanding> {
    kit.world().gens_of(kit.id(client))
}

fn contribution(kit: &Kit, client: Client) -> u32 {
    standing(kit, client).unwrap().contribution
}

/// Tells the world that these members lead the Duprian ranking, in this order.
fn rank(kit: &mut Kit, clients: &[Client]) {
    let counted = |(client, place): (&Client, u32)| GensPlace {
        character: kit.player(*client).character().id,
        family: Duprian,
        place,
        contribution: contribution(kit, *client),
    };
    let census = GensCensus { places: clients.iter().zip(1..).map(counted).collect(), guilds: vec![] };
    kit.hear(News { gens: Some(census), ..News::default() });
}

/// Lets one kill the other, and brings the victim back. Returns what the killer's contribution has gained.
fn defeat(kit: &mut Kit, killer: Client, victim: Client) -> u32 {
    let before = contribution(kit, killer);
    kit.say(killer, "/set agi 30000");
    pvp::kill(kit, killer, victim);
    kit.wait_seconds(10);
    kit.say(victim, "/move Silent Map 100 100");
    contribution(kit, killer) - before
}

#[test]
fn joining_needs_the_level_the_steward_and_no_party_and_survives_a_crash() {
    let mut kit = kit();
    let ann = grown(&mut kit, "Ann", 49);
    let bob = grown(&mut kit, "Bob", 50);
    assert_told(&kit.request(bob, ClientMessage::Gens(Join)), "too far");
    kit.form_party(&[ann, bob]);
    assert_eq!(ask(&mut kit, ann, Vanert, Join), GensNews::Joined(Err(GensJoinRefusal::LevelTooLow)));
    assert_eq!(ask(&mut kit, bob, Vanert, Join), GensNews::Joined(Err(GensJoinRefusal::InParty)));
    kit.send(bob, ClientMessage::RemoveFromParty { index: 1 });
    assert_eq!(ask(&mut kit, bob, Vanert, AskForReward), GensNews::Reward(GensRewardResult::NotJoined));
    assert_eq!(ask(&mut kit, bob, Vanert, JoinOrAskForReward), GensNews::Joined(Ok(Vanert)));
    assert_eq!(ask(&mut kit, bob, Duprian, Join), GensNews::Joined(Err(GensJoinRefusal::AlreadyJoined)));
    assert_eq!(ask(&mut kit, bob, Vanert, JoinOrAskForReward), GensNews::Reward(GensRewardResult::NotEarned));
    kit.crash();
    let bob = kit.return_as(bob);
    let own = GensStanding { family: Vanert, rank: 14, place: None, contribution: 10 };
    assert_eq!(news(kit.received(bob)), [GensNews::Own { standing: Some(own), lacking: 490 }]);
}

#[test]
fn leaving_costs_the_contribution_and_a_week_unless_nothing_was_gained() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann", Duprian, 10);
    assert_eq!(ask(&mut kit, ann, Vanert, Leave), GensNews::Left(GensLeaveResult::OtherFamily));
    assert_eq!(ask(&mut kit, ann, Duprian, Leave), GensNews::Left(GensLeaveResult::Left));
    assert_eq!(ask(&mut kit, ann, Vanert, Join), GensNews::Joined(Ok(Vanert)));
    order(&mut kit, ann, Some(Vanert), 11);
    ask(&mut kit, ann, Vanert, Leave);
    assert_eq!(Vec::from_iter(kit.store.scores.values().map(|score| score.value)), [0, 0]);
    for (time, answer) in
        [("2027-01-11T19:00", Err(GensJoinRefusal::LeftOfLate)), ("2027-01-11T21:00", Ok(Duprian))]
    {
        kit.restart_at(time, "Europe/Berlin");
        let ann = kit.return_as(ann);
        assert_eq!(ask(&mut kit, ann, Duprian, Join), GensNews::Joined(answer));
    }
}

#[test]
fn a_kill_in_the_zone_goes_by_the_levels_and_makes_no_outlaw() {
    let mut kit = quiet_zone(&[]);
    let ann = member(&mut kit, "Ann", Duprian, 10);
    for (level, gain, left) in
        [(231, 7, 97), (230, 5, 97), (170, 5, 97), (169, 2, 99), (100, 2, 99), (99, 0, 100)]
    {
        let victim = grown(&mut kit, &format!("Foe{level}"), level);
        order(&mut kit, victim, Some(Vanert), 100);
        assert_eq!((defeat(&mut kit, ann, victim), contribution(&kit, victim)), (gain, left), "{level}");
    }
    assert!(kit.player(ann).character().sentence.is_zero());
    let comrade = member(&mut kit, "Comrade", Duprian, 100);
    assert_eq!(defeat(&mut kit, ann, comrade), 0);
    assert!(!kit.player(ann).character().sentence.is_zero());
}

#[test]
fn outside_the_zone_a_rival_is_worth_nothing_and_its_death_is_murder() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann", Duprian, 10);
    let bob = member(&mut kit, "Bob", Vanert, 100);
    assert_eq!((defeat(&mut kit, ann, bob), contribution(&kit, bob)), (0, 100));
    assert!(!kit.player(ann).character().sentence.is_zero());
}

#[test]
fn farming_ends_at_three_kills_of_an_account_and_at_the_days_limit_also_after_a_restart() {
    let mut kit = quiet_zone(&[(RULES, "per_day = 300", "per_day = 22")]);
    let ann = member(&mut kit, "Ann", Duprian, 10);
    let bob = member(&mut kit, "Bob", Vanert, 14);
    let cid = member(&mut kit, "Cid", Vanert, 100);
    assert_eq!([bob; 4].map(|victim| defeat(&mut kit, ann, victim)), [5, 5, 5, 0]);
    assert_eq!(contribution(&kit, bob), 10);
    // The second time is that of a clock which was set back.
    for (time, gains) in
        [("2027-01-04T23:00", [0, 5, 2, 0]), ("2027-01-03T23:00", [0; 4]), ("2027-01-05T00:01", [5, 5, 5, 5])]
    {
        kit.restart_as_rehearsal(time, "Europe/Berlin");
        let [ann, bob, cid] = [ann, bob, cid].map(|client| kit.return_as(client));
        for client in [ann, bob, cid] {
            kit.say(client, "/move Silent Map 100 100");
        }
        assert_eq!([bob, cid, cid, cid].map(|victim| defeat(&mut kit, ann, victim)), gains);
    }
}

#[test]
fn a_guild_mate_is_worth_nothing() {
    let mut kit = quiet_zone(&[]);
    let ann = member(&mut kit, "Ann", Duprian, 10);
    let bob = member(&mut kit, "Bob", Vanert, 10);
    kit.form_guild("Ravens", &[ann, bob]);
    assert_eq!(defeat(&mut kit, ann, bob), 0);
}

#[test]
fn only_members_enter_vulcanus_and_they_leave_their_party() {
    let warp = |kit: &mut Kit, client| {
        let id = kit.id(client);
        kit.world().check_travel(id, VULCANUS).is_ok()
    };
    let mut kit = kit();
    let ann = member(&mut kit, "Ann", Duprian, 10);
    let bob = grown(&mut kit, "Bob", 200);
    assert_eq!([ann, bob].map(|client| warp(&mut kit, client)), [true, false]);
    kit.form_party(&[ann, bob]);
    for client in [ann, bob] {
        kit.say(client, "/move Vulcanus 122 130");
    }
    assert_eq!(kit.world().party_of(kit.id(ann)).len(), 1);
    assert!(warp(&mut kit, bob), "a town portal must still work there");
    assert_told(&kit.request(ann, ClientMessage::InviteToParty(kit.player(bob).object())), "no parties");

    kit.say(bob, "/move Silent Map 100 100");
    kit.received(ann);
    kit.reload(edited(&[(RULES, "enabled = true", "enabled = false")]).load().unwrap());
    assert!(warp(&mut kit, bob));
    assert_eq!(news(kit.received(ann)), [GensNews::Own { standing: None, lacking: 0 }]);
}

#[test]
fn rivals_share_no_party() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann", Duprian, 10);
    let bob = member(&mut kit, "Bob", Vanert, 10);
    let cid = grown(&mut kit, "Cid", 200);
    kit.form_party(&[cid, ann]);
    let refusal = kit.request(cid, ClientMessage::InviteToParty(kit.player(bob).object()));
    assert_eq!(refusal, [ServerMessage::InvitationFailed(InvitationResult::OtherGens)]);
    order(&mut kit, cid, Some(Vanert), 10);
    assert_eq!(kit.world().party_of(kit.id(cid)).len(), 1);
}

#[test]
fn rivals_share_no_guild_and_no_alliance_even_if_one_is_offline() {
    let mut kit = kit();
    let ann = grown(&mut kit, "Ann", 200);
    let bob = member(&mut kit, "Bob", Vanert, 10);
    let ravens = kit.form_guild("Ravens", &[ann]);
    let census = GensCensus { places: vec![], guilds: vec![(ravens, Duprian)] };
    kit.hear(News { gens: Some(census), ..News::default() });
    let master = kit.player(ann).object();
    assert_told(&kit.request(bob, ClientMessage::Guild(GuildAction::Apply(master))), "both Gens");
    kit.form_guild("Crows", &[bob]);
    let proposal = GuildAction::Propose { treaty: Treaty::Ally, to: master };
    assert_told(&kit.request(bob, ClientMessage::Guild(proposal)), "both Gens");
    assert_eq!(ask(&mut kit, ann, Vanert, Join), GensNews::Joined(Err(GensJoinRefusal::GuildOfOtherFamily)));
    assert_eq!(ask(&mut kit, ann, Duprian, Join), GensNews::Joined(Ok(Duprian)));
}

#[test]
fn a_rank_goes_by_contribution_and_place_and_is_shown_to_those_in_view() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann", Duprian, 10_001);
    let bob = member(&mut kit, "Bob", Duprian, 10_000);
    let cid = member(&mut kit, "Cid", Duprian, 9_999);
    let ranks = |kit: &Kit| [ann, bob, cid].map(|client| standing(kit, client).unwrap().rank);
    assert_eq!(ranks(&kit), [9, 9, 10]);
    let mark = |kit: &Kit, client| (kit.player(client).object(), standing(kit, client));
    kit.received(cid);
    rank(&mut kit, &[ann, bob, cid]);
    assert_eq!(ranks(&kit), [1, 2, 10]);
    assert!(news(kit.received(cid)).contains(&GensNews::Marks(vec![mark(&kit, ann)])));

    let dan = kit.join("Dan");
    let [GensNews::Marks(seen)] = &news(kit.say(dan, "/move Silent Map 100 100"))[..] else {
        panic!("no marks")
    };
    assert!(seen.len() == 3 && [ann, bob, cid].iter().all(|client| seen.contains(&mark(&kit, *client))));
    order(&mut kit, ann, None, 0);
    assert_eq!(news(kit.received(dan)), [GensNews::Marks(vec![(kit.player(ann).object(), None)])]);
}

#[test]
fn the_reward_goes_by_the_rank_at_the_months_end_and_is_paid_once() {
    use GensRewardResult::*;
    let mut kit = Kit::at(game(), "2027-01-31T23:59", "Europe/Berlin", 0);
    let ann = member(&mut kit, "Ann", Duprian, 20_000);
    let bob = member(&mut kit, "Bob", Duprian, 10_000);
    let cid = member(&mut kit, "Cid", Duprian, 9_000);
    rank(&mut kit, &[ann, bob, cid]);
    assert_eq!(ask(&mut kit, ann, Duprian, AskForReward), GensNews::Reward(OutOfSeason));
    kit.wait_seconds(61);
    order(&mut kit, cid, Some(Duprian), 30_000);
    rank(&mut kit, &[cid, ann, bob]);
    for (client, result, jewels) in [(ann, Given, 10), (bob, Given, 7), (cid, NotEarned, 0)] {
        assert_eq!(ask(&mut kit, client, Duprian, AskForReward), GensNews::Reward(result));
        assert_eq!(kit.count(client, BLESS), jewels);
    }
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(ask(&mut kit, ann, Duprian, AskForReward), GensNews::Reward(AlreadyGiven));
    assert_eq!(kit.store.count(BLESS), 17);
}

#[test]
fn gens_chat_reaches_the_family_on_every_channel_and_nobody_else() {
    let mut first = kit();
    let mut second = kit().as_channel(2);
    let ann = member(&mut first, "Ann", Duprian, 10);
    let bob = member(&mut first, "Bob", Vanert, 10);
    let cid = member(&mut second, "Cid", Duprian, 10);
    let dan = grown(&mut second, "Dan", 200);
    let said = ServerMessage::Chat { sender: ann.name, line: ChatLine::new("$to arms") };
    assert_eq!(first.say(ann, "$to arms"), std::slice::from_ref(&said));
    assert!(notices(&first.say(ann, "$again")).contains("again in 3"));
    second.hear_from(1, &mut first);
    let heard = [first.received(bob), second.received(cid), second.received(dan)];
    assert_eq!(heard.map(|messages| messages.contains(&said)), [false, true, false]);
    second.expect(dan, "$me too", "not joined");
}
