//! A war's score, and each way in which it can end.

use crate::*;

const WITH_FEE: (&str, &str, &str) = (FILE, "outlaws = true", "fee = 100");

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn is_struck(kit: &mut Kit, attacker: Client, victim: Client) -> bool {
    let answer = kit.request(attacker, blow_at(kit.player(victim).object()));
    answer.iter().any(|message| matches!(message, ServerMessage::Hit(_)))
}

#[test]
fn a_war_is_won_at_twenty_points_and_makes_no_outlaw() {
    let (mut kit, reds, blues) = two_guilds(game());
    agree(&mut kit, "war", reds, blues);
    assert!(!is_struck(&mut kit, reds.member, blues.member), "a blow landed during the countdown");
    kit.wait_seconds(5);
    kill(&mut kit, blues.master, reds.member);
    assert_eq!(latest(&mut kit, blues.member), Some(War::Score { own: 1, enemy: 0 }));
    for _ in 0..9 {
        kill(&mut kit, reds.member, blues.master);
    }
    assert_eq!(latest(&mut kit, blues.member), Some(War::Score { own: 1, enemy: 18 }));
    assert_eq!(guild_score(&kit, reds), 0);
    kill(&mut kit, reds.member, blues.master);

    assert_told(&kit.received(reds.master), "Reds has beaten Blues by 20 to 1.");
    assert_ended(&mut kit, reds.member, blues, WarResult::Won);
    assert_ended(&mut kit, blues.master, reds, WarResult::Lost);
    assert_eq!([reds, blues].map(|side| guild_score(&kit, side)), [1, 0]);
    assert!(kit.player(reds.member).character().sentence.is_zero());

    kit.wait_seconds(10);
    kill(&mut kit, reds.member, blues.member);
    assert!(!kit.player(reds.member).character().sentence.is_zero(), "the war is over, so this is murder");
}

#[test]
fn outsiders_are_under_the_usual_rules_and_score_nothing() {
    let (mut kit, reds, blues) = two_guilds(game());
    let [killer, victim] = ["Killer", "Victim"].map(|name| fighter(&mut kit, name));
    begin(&mut kit, "war", reds, blues);
    assert!(!is_struck(&mut kit, reds.master, reds.member));
    kit.received(reds.master);
    kill(&mut kit, killer, blues.member);
    kill(&mut kit, reds.member, victim);
    assert_eq!(latest(&mut kit, reds.master), None);
    assert!([killer, reds.member].iter().all(|client| !kit.player(*client).character().sentence.is_zero()));
    assert!(kit.player(blues.member).session().is_some());
}

#[test]
fn a_member_who_is_not_in_the_war_is_spared_until_it_strikes() {
    let (mut kit, reds, blues) = two_guilds(game());
    kit.say(reds.master, "/set vit 60000");
    begin(&mut kit, "war", reds, blues);
    kit.say(blues.member, "/surrender");
    assert_told(&kit.request(reds.master, blow_at(kit.player(blues.member).object())), "not in this match");
    kit.wait_seconds(10);
    while !kit.world().is_in_self_defence(kit.id(reds.master)) {
        assert!(is_struck(&mut kit, blues.member, reds.master));
        kit.wait_seconds(1);
    }
    kill(&mut kit, reds.master, blues.member);
    assert!(kit.player(reds.master).character().sentence.is_zero());
}

#[test]
fn a_blow_that_arrives_just_after_the_end_is_refused() {
    let endings: [fn(&mut Kit, Side); 2] = [
        |kit, side| _ = kit.say(side.master, "/surrender"),
        |kit, side| _ = kit.change_guilds(GuildChange::Disband(side.guild)).unwrap(),
    ];
    for end in endings {
        let (mut kit, reds, blues) = two_guilds(game());
        let stranger = fighter(&mut kit, "Stranger");
        begin(&mut kit, "war", reds, blues);
        end(&mut kit, blues);
        let late_blow = blow_at(kit.player(blues.master).object());
        assert_told(&kit.request(reds.member, late_blow), "The match is over");
        assert!(!is_struck(&mut kit, blues.member, reds.master));
        assert!(is_struck(&mut kit, reds.master, stranger));
        kit.wait_seconds(10);
        assert!(is_struck(&mut kit, reds.member, blues.master));
    }
}

#[test]
fn no_trick_of_an_enemy_makes_a_fighter_an_outlaw() {
    let (mut kit, reds, blues) = two_guilds(game());
    let [bait, friend] = ["Bait", "Friend"].map(|name| fighter(&mut kit, name));
    kit.say(bait, "/set vit 60000");
    let greens = kit.form_guild("Greens", &[friend, bait]);
    begin(
        &mut kit,
        "war",
        reds,
        Side { guild: greens, name: Name::new("Greens").unwrap(), master: friend, member: bait },
    );
    // A fight with somebody else gives the fighter no right to kill.
    while !kit.world().is_in_self_defence(kit.id(bait)) {
        assert!(is_struck(&mut kit, blues.master, bait));
        kit.wait_seconds(1);
    }
    assert!(!is_struck(&mut kit, reds.master, bait));

    // The fighter's client cannot know yet that its target has left the guild.
    let deserter = kit.player(reds.member).character().id;
    kit.change_guilds(GuildChange::Remove(deserter)).unwrap();
    assert!(!is_struck(&mut kit, friend, reds.member));
}

#[test]
fn a_war_between_rivals_starts_no_self_defence() {
    let (mut kit, reds, blues) = two_guilds(game());
    kit.change_guilds(GuildChange::BeginRivalry(reds.guild, blues.guild)).unwrap();
    begin(&mut kit, "war", reds, blues);
    kill(&mut kit, reds.master, blues.master);
    kit.say(blues.master, "/surrender");
    agree(&mut kit, "battlesoccer", reds, blues);
}

#[test]
fn at_the_time_limit_the_leader_wins_and_equals_tie() {
    let (mut kit, reds, blues) = two_guilds(source(&[(FILE, "\"30m\"", "\"90s\"")]).load().unwrap());
    begin(&mut kit, "war", reds, blues);
    kit.wait_seconds(90);
    assert_told(&kit.received(reds.member), "The match ends in 60 s.");
    assert_ended(&mut kit, reds.master, blues, WarResult::Tie);
    assert_ended(&mut kit, blues.master, reds, WarResult::Tie);
    assert_eq!([reds, blues].map(|side| guild_score(&kit, side)), [0, 0]);

    begin(&mut kit, "war", reds, blues);
    kill(&mut kit, blues.member, reds.member);
    kit.wait_seconds(90);
    assert_ended(&mut kit, blues.master, reds, WarResult::Won);
    assert_eq!([reds, blues].map(|side| guild_score(&kit, side)), [0, 1]);
}

#[test]
fn a_side_loses_if_its_master_surrenders_or_logs_out() {
    let ways: [fn(&mut Kit, Client); 2] = [
        |kit, master| {
            let answer = news(&kit.say(master, "/surrender"));
            assert!(matches!(answer[..], [War::Ended { result: WarResult::OwnMasterLeft, .. }]));
        },
        Kit::disconnect,
    ];
    for leave in ways {
        let (mut kit, reds, blues) = two_guilds(game());
        begin(&mut kit, "war", reds, blues);
        kill(&mut kit, reds.master, blues.master);
        leave(&mut kit, reds.master);
        assert_ended(&mut kit, reds.member, blues, WarResult::OwnMasterLeft);
        assert_ended(&mut kit, blues.member, reds, WarResult::EnemyMasterLeft);
        assert_eq!([reds, blues].map(|side| guild_score(&kit, side)), [0, 1]);
    }
}

#[test]
fn the_war_goes_on_without_a_member_who_leaves_it_or_the_guild() {
    let (mut kit, reds, blues) = two_guilds(game());
    begin(&mut kit, "war", reds, blues);
    kit.send(reds.member, ClientMessage::Chat(ChatLine::new("/surrender")));
    assert_ended(&mut kit, reds.member, blues, WarResult::Lost);
    let expelled = kit.player(blues.member).character().id;
    kit.change_guilds(GuildChange::Remove(expelled)).unwrap();
    assert_ended(&mut kit, blues.member, reds, WarResult::Lost);
    kill(&mut kit, reds.master, blues.master);
    assert_eq!(latest(&mut kit, reds.master), Some(War::Score { own: 2, enemy: 0 }));
    assert_eq!(latest(&mut kit, reds.member), None);
}

#[test]
fn a_poison_ends_with_the_war_so_that_it_cannot_murder() {
    let (mut kit, reds, blues) = two_guilds(game());
    let wizard = kit.join_as("Wizard", ClassId(0), devias_world::Role::GameMaster);
    for line in ["/setlevel 100", "/set ene 300", "/set agi 30000", "/item 15 0", "/move Silent Map 100 100"]
    {
        kit.say(wizard, line);
    }
    let scroll = kit.slots_of(wizard, ItemKind::new(15, 0))[0];
    kit.send(wizard, ClientMessage::UseItem { slot: scroll, target: Slot(0), removes: false });
    kit.say(blues.member, "/set vit 30000");
    kit.form_guild("Mages", &[wizard]);
    begin(&mut kit, "war", Side { master: wizard, ..reds }, blues);

    let id = kit.player(blues.member).object();
    let poison = |on| ServerMessage::Buff { id, buff: BuffId(55), on };
    let cast = ClientMessage::Cast { skill: SkillId(1), target: id, casting: Casting::Targeted };
    let is_poisoned = (0..50).any(|_| {
        kit.wait_seconds(1);
        kit.request(wizard, cast.clone()).contains(&poison(true))
    });
    assert!(is_poisoned);
    assert!(kit.say(wizard, "/surrender").contains(&poison(false)));
}

#[test]
fn a_guild_that_is_disbanded_loses() {
    let (mut kit, reds, blues) = two_guilds(game());
    begin(&mut kit, "war", reds, blues);
    kit.change_guilds(GuildChange::Disband(reds.guild)).unwrap();
    for client in [reds.master, reds.member] {
        assert_ended(&mut kit, client, blues, WarResult::OwnDisbanded);
    }
    assert_ended(&mut kit, blues.master, reds, WarResult::EnemyDisbanded);
    assert_eq!(guild_score(&kit, blues), 1);
}

#[test]
fn a_win_over_the_same_guild_counts_once_a_day() {
    let (mut kit, mut reds, mut blues) = two_guilds(game());
    let win = |kit: &mut Kit, winner: Side, loser: Side| {
        begin(kit, "war", winner, loser);
        kit.say(loser.master, "/surrender");
        guild_score(kit, winner)
    };
    assert_eq!(win(&mut kit, reds, blues), 1);
    assert_eq!(win(&mut kit, reds, blues), 1);
    assert_told(&kit.received(reds.member), "again in 24 h");
    assert_eq!(win(&mut kit, blues, reds), 1);

    for (time, score) in [("2027-01-05T19:00", 1), ("2027-01-05T21:00", 2)] {
        kit.restart_as_rehearsal(time, "Europe/Berlin");
        reds.master = kit.return_as(reds.master);
        blues.master = kit.return_as(blues.master);
        assert_eq!(win(&mut kit, reds, blues), score, "{time}");
    }
    assert_eq!(kit.world().server_values_under("guild-wars/").count(), 2, "old wins are forgotten");
}

#[test]
fn a_friend_cannot_found_a_new_guild_for_each_defeat() {
    let (mut kit, reds, mut losers) = two_guilds(game());
    for name in ["Second", "Third"] {
        begin(&mut kit, "war", reds, losers);
        kit.change_guilds(GuildChange::Disband(losers.guild)).unwrap();
        assert_eq!(guild_score(&kit, reds), 1);
        losers.guild = kit.form_guild(name, &[losers.master]);
        losers.name = Name::new(name).unwrap();
    }
}

#[test]
fn giving_up_in_the_countdown_scores_nothing() {
    let (mut kit, reds, blues) = two_guilds(source(&[WITH_FEE]).load().unwrap());
    agree(&mut kit, "war", reds, blues);
    kit.say(reds.master, "/surrender");
    assert_ended(&mut kit, blues.master, reds, WarResult::EnemyMasterLeft);
    assert_eq!(guild_score(&kit, blues), 0);
    assert_eq!([reds.master, reds.member, blues.master].map(|client| zen(&kit, client)), [900, 1000, 1000]);
}

#[test]
fn an_admins_order_ends_it_as_a_tie_and_gives_the_fees_back() {
    let (mut kit, reds, blues) = two_guilds(source(&[WITH_FEE]).load().unwrap());
    begin(&mut kit, "war", reds, blues);
    kill(&mut kit, reds.master, blues.master);
    kit.say(reds.master, "/event stop guild-war");
    assert_ended(&mut kit, reds.member, blues, WarResult::Tie);
    assert_eq!((guild_score(&kit, reds), zen(&kit, reds.member)), (0, 1000));
}

#[test]
fn a_crash_keeps_both_the_score_and_the_fees_or_neither() {
    for (is_saved, score, purse) in [(false, 0, 1000), (true, 1, 900)] {
        let (mut kit, reds, blues) = two_guilds(source(&[WITH_FEE]).load().unwrap());
        begin(&mut kit, "war", reds, blues);
        kit.received(reds.master);
        kit.pause_store(!is_saved);
        kit.say(blues.master, "/surrender");
        assert_eq!(latest(&mut kit, reds.master).is_some(), is_saved);
        kit.crash();
        let master = kit.return_as(reds.master);
        assert_eq!(
            (guild_score(&kit, reds), zen(&kit, master), kit.player(master).session()),
            (score, purse, None)
        );
    }
}

#[test]
fn a_war_spares_only_deaths_by_its_fighters_the_death_penalty() {
    let mut source = source(&[]);
    source
        .files
        .add_edited("seed-data/death-penalty.toml", "[[loss]]\nkillers = ['player', 'nothing']\nzen = '10%'");
    let (mut kit, reds, blues) = two_guilds(source.load().unwrap());
    begin(&mut kit, "war", reds, blues);
    kill(&mut kit, reds.master, blues.member);
    assert_eq!(zen(&kit, blues.member), 1000);
    let id = kit.id(blues.member);
    kit.act(|world| world.kill_player(id));
    assert_eq!(zen(&kit, blues.member), 900);
    let outsider = fighter(&mut kit, "Outsider");
    kill(&mut kit, outsider, reds.member);
    assert_eq!(zen(&kit, reds.member), 900);

    // The death that ends the war is a part of it too.
    while kit.player(reds.master).session().is_some() {
        kill(&mut kit, reds.master, blues.master);
    }
    assert_eq!(zen(&kit, blues.master), 1000);
}
