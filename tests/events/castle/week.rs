//! The timetable, and what stops, clocks and admins do to it.

use devias::world::host::Order;
use devias_castle_siege::PANEL;

use super::*;

#[test]
fn the_week_follows_the_calendar_and_the_guardsman_shows_its_times() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann", 200, GUARDSMAN);
    let opening = ServerMessage::Window { window: NpcWindow::CastleGuardsman, parameter: 0 };
    assert_eq!(kit.talk_to(ann, GUARDSMAN), [opening]);
    for (time, number, ends) in [
        ("2027-01-04T23:59", 1, (5, 0)),
        ("2027-01-05T00:00", 2, (6, 0)),
        ("2027-01-06T12:00", 3, (7, 0)),
        ("2027-01-07T00:00", 4, (8, 0)),
        ("2027-01-09T17:59", 5, (9, 18)),
        ("2027-01-09T18:00", 6, (9, 20)),
        ("2027-01-10T10:00", 0, (11, 0)),
    ] {
        set_clock(&mut kit, ann, time);
        let CastleNews::Status(status) = ask(&mut kit, ann, CastleRequest::Status) else { panic!() };
        assert_eq!((status.phase, (status.ends.day, status.ends.hour)), (number, ends), "{time}");
        let day = if number == 0 { 16 } else { 9 };
        assert_eq!(status.battle, WallTime { year: 2027, month: 1, day, hour: 20, minute: 0 });
    }
}

#[test]
fn phases_keep_their_local_times_when_the_clocks_change() {
    // Berlin's clocks skip from 02:00 to 03:00 on Sunday 28 March.
    let edit = (CASTLE, "registration = \"monday 00:00\"", "registration = \"sunday 02:30\"");
    let mut kit = Kit::at(source(&[edit]).load().unwrap(), "2027-03-28T01:00", "Europe/Berlin", 1);
    let ann = hero(&mut kit, "Ann", 200, GUARDSMAN);
    let CastleNews::Status(status) = ask(&mut kit, ann, CastleRequest::Status) else { panic!() };
    assert_eq!((status.phase, status.ends.hour, status.ends.minute), (0, 3, 30));
    assert!((5390..=5400).contains(&status.seconds_left), "{status:?}");
    for (time, expected) in [
        ("2027-03-28T03:31", Phase::Registration),
        ("2027-03-29T23:58", Phase::Registration),
        ("2027-03-30T00:00", Phase::AfterRegistration),
    ] {
        set_clock(&mut kit, ann, time);
        assert_eq!(phase(&kit), expected, "{time}");
    }
}

#[test]
fn a_battle_that_a_long_stop_has_swallowed_costs_no_guild_its_signs() {
    let mut kit = Kit::new(small_guilds());
    let reds = house(&mut kit, "Reds");
    register(&mut kit, reds.master);
    set_clock(&mut kit, reds.master, "2027-01-06T12:00");
    hand_in(&mut kit, reds.master, 2);
    set_clock(&mut kit, reds.master, "2027-01-08T12:00");
    assert_eq!(sides(&kit), [(2, vec![reds.id])]);

    kit.restart_as_rehearsal("2027-01-27T09:00", "UTC");
    assert_eq!((phase(&kit), sides(&kit)), (Phase::Signs, vec![]));
    assert_eq!(Round::of(kit.world()).contenders[0].signs, 2);
    kit.restart_as_rehearsal("2027-01-30T20:30", "UTC");
    kit.wait_seconds(3);
    assert_eq!((phase(&kit), sides(&kit)), (Phase::Battle, vec![(2, vec![reds.id])]));
}

#[test]
fn a_week_without_attackers_has_no_battle() {
    let mut kit = Kit::new(small_guilds());
    let lords = owner(&mut kit);
    let idle = house(&mut kit, "Idle");
    register(&mut kit, idle.master);
    set_clock(&mut kit, idle.master, "2027-01-09T19:59:50");
    kit.wait_seconds(15);
    assert_told(&kit.received(lords.master), "No guild attacks the castle");
    let round = Round::of(kit.world());
    assert_eq!((round.phase, round.contenders), (Phase::Truce, vec![]));
    assert_eq!(Reign::of(kit.world()).owner, Some(lords.id));
}

#[test]
fn players_hear_of_the_siege_only_if_a_guild_attacks() {
    for is_attacked in [false, true] {
        let mut kit = Kit::at(game(), "2027-01-09T19:58:30", "UTC", 1);
        let ann = kit.join_as("Ann", ClassId(4), Role::Player);
        if is_attacked {
            let reds = house(&mut kit, "Reds");
            kit.say(reds.master, "/siege enlist Reds");
        }
        kit.wait_seconds(100);
        let heard = notices(&kit.received(ann));
        assert_eq!(heard.to_lowercase().contains("siege"), is_attacked, "{heard}");
    }
}

#[test]
fn a_scripts_game_can_do_without_its_reminders() {
    for is_quiet in [false, true] {
        let script = format!(
            r#"
            local rules = {{ name = "Funfair", starts = {{ "20:02" }}, open_for = "5m", reminders = {{ "1m" }} }}
            local fair = devias.game("fair", rules, function(match) end)
            devias.stages(fair, {{ quiet = function() return {is_quiet} end }})
            "#
        );
        let mut source = source(&[]);
        source.files.add_patch("scripts/fair.lua", script.as_str());
        let mut kit = Kit::new(source.load().unwrap());
        let ann = kit.join("Ann");
        kit.received(ann);
        kit.wait_seconds(70);
        assert_eq!(notices(&kit.received(ann)).contains("Funfair"), !is_quiet);
    }
}

#[test]
fn admins_move_the_week_on_start_the_battle_and_call_it_off() {
    let mut kit = Kit::new(small_guilds());
    let reds = house(&mut kit, "Reds");
    register(&mut kit, reds.master);
    kit.expect(reds.master, "/event next castle siege", "Registration is closed");
    kit.order(Order::Advance("Castle Siege".into()));
    hand_in(&mut kit, reds.master, 1);
    kit.crash();
    let master = kit.return_as(reds.master);
    set_clock(&mut kit, master, "2027-01-05T12:00");
    assert_eq!(phase(&kit), Phase::Signs, "the calendar does not take the week back");
    kit.expect(master, "/siege phase preparation", "Last preparations");
    kit.expect(master, "/event next castle siege", "no next stage");

    kit.say(master, "/event start castle siege");
    assert_eq!((phase(&kit), sides(&kit)), (Phase::Battle, vec![(2, vec![reds.id])]));
    kit.expect(master, "/siege owner Reds", "not possible during the siege");
    kit.say(master, "/event stop castle siege");
    kit.wait_seconds(2);
    let round = Round::of(kit.world());
    assert_eq!((round.phase, round.number, round.contenders.len()), (Phase::AfterRegistration, 0, 1));
}

#[test]
fn another_channel_shows_the_week_and_changes_nothing() {
    let mut first = Kit::new(small_guilds());
    let mut second = Kit::new(small_guilds()).as_channel(2);
    let reds = house(&mut first, "Reds");
    let there = house(&mut second, "Reds");
    carry_over(&first, &mut second);
    let refusal = second.request(there.master, CastleRequest::Register.into());
    assert_told(&refusal, "done on channel 1");
    second.expect(there.master, "/event next castle siege", "no next stage");
    assert_eq!(Round::of(second.world()), Round::of(first.world()));

    first.expect(reds.master, "/siege enlist Reds", "Reds is registered");
    first.say(reds.master, "/event start castle siege");
    second.say(there.master, "/event start castle siege");
    carry_over(&first, &mut second);
    assert_told(&second.received(there.master), "Castle Siege has begun on channel 1");
    let lines = notices(&second.say(there.master, "/siege"));
    assert!(lines.contains("The battle") && !lines.contains("until"), "no end is made up: {lines}");
    second.wait_seconds(11);
    let is_under_way =
        |kit: &Kit| devias::world::host::EventState::of(kit.world(), "Castle Siege").is_under_way;
    assert!(is_under_way(&second));
    first.say(reds.master, "/event stop castle siege");
    carry_over(&first, &mut second);
    second.wait_seconds(11);
    assert!(!is_under_way(&second));
}

fn held_on_channel_two() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[(CASTLE, "channel = 1", "channel = 2")]).load().unwrap()).clone()
}

#[test]
fn a_second_channel_whose_data_names_itself_pays_nothing_until_the_first_is_gone() {
    let mut first = kit();
    let mut second = Kit::new(held_on_channel_two()).as_channel(2);
    let lord = owner(&mut second).master;
    // Each has saved its own number by then, and the first channel's is saved last.
    for kit in [&mut first, &mut second] {
        kit.wait_seconds(5);
    }
    second.on_another_channel(|store| {
        store.set_server_value("castle-siege/rehearsal/treasury", Some("900"));
        let key = "castle-siege/rehearsal/channel";
        store.set_server_value(key, first.world().server_value(key));
    });
    for _ in 0..4 {
        second.wait_seconds(10);
        first.hear_from(2, &mut second);
        second.hear_from(1, &mut first);
    }
    second.expect(lord, "/siege treasury 500", "done on channel 1");
    second.expect(lord, "/siege owner -", "done on channel 1");
    second.expect(lord, "/siege takeover", "Channel 1 holds the siege");
    assert_eq!(treasury(second.world()), 900);

    second.wait_seconds(31);
    second.expect(lord, "/siege treasury 500", "done on channel 1");
    second.expect(lord, "/siege takeover", "This channel holds the siege");
    second.say(lord, "/siege treasury 500");
    assert_eq!(treasury(second.world()), 400);
    let ann = first.join("Ann");
    carry_over(&second, &mut first);
    first.expect(ann, "/siege owner -", "done on channel 2");
}

#[test]
fn a_channel_gives_the_siege_up_when_its_data_names_another() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let key = "castle-siege/rehearsal/channel";
    assert_eq!(kit.world().server_value(key), Some("1"));
    kit.reload(held_on_channel_two());
    kit.wait_seconds(2);
    assert_eq!(kit.world().server_value(key), None);
    kit.expect(ann, "/siege takeover", "First set channel");
}

#[test]
fn a_rehearsal_leaves_the_real_castle_alone() {
    let mut kit = kit();
    owner(&mut kit);
    kit.wait_seconds(1);
    kit.restart_at("2027-01-04T21:00", "UTC");
    assert_eq!(Reign::of(kit.world()).owner, None);
}

#[test]
fn the_page_and_the_command_show_the_owner_and_the_week() {
    let mut kit = Kit::new(small_guilds());
    let lords = owner(&mut kit);
    let reds = house(&mut kit, "Reds");
    register(&mut kit, reds.master);
    kit.expect(lords.master, "/siege", "Guilds register, until Tuesday 2027-01-05 00:00");
    let page = kit.browse("Reds", PANEL);
    let words = kit.page_text(page);
    for expected in ["Lords owns the castle", "Reds / 0 / 51", "Saturday 2027-01-09 20:00"] {
        assert!(words.contains(expected), "{expected} in {words}");
    }
}

#[test]
fn mistakes_in_the_week_and_the_structures_are_named() {
    const GAME: &str = "seed-data/mini-games/castle-siege.toml";
    const TIMES: &str = "starts = [\"20:00\"]\nopen_for = \"2h\"\nreminders = [\"30m\", \"10m\", \"1m\"]";
    for (edit, words) in [
        ((CASTLE, "\"wednesday 00:00\"", "\"wednesday noon\""), "not a time of the week"),
        ((CASTLE, "\"67,114\"", "\"93,114\""), "two of these are the same"),
        ((GAME, TIMES, ""), "would never end"),
        ((CASTLE, "\"67,114\", ", ""), "exactly 6"),
        (("seed-data/castle-siege/upgrades.csv", "gate,life,0,1900000", "gate,life,0,0"), "upgrades.csv"),
    ] {
        let Err(error) = source(&[edit]).load() else { panic!("{edit:?} is accepted") };
        assert!(error.to_string().contains(words), "{error}");
    }
    let swapped = (CASTLE, "signs = \"wednesday 00:00\"", "signs = \"friday 00:00\"");
    let gaps = source(&[swapped]).load().unwrap().gaps();
    assert!(gaps.iter().any(|gap| gap.to_string().contains("before the last battle has ended")));
}

#[test]
fn a_scripts_game_has_an_outlook_and_stages_as_the_siege_has() {
    let script = r#"
        local fair = devias.game("fair", { name = "Fair" }, function(match) end)
        local day = 1
        devias.stages(fair, {
          outlook = function() return "Day " .. day end,
          next = function() return day < 2 and "The last day" end,
          advance = function() day = day + 1 end,
        })
    "#;
    let mut source = source(&[]);
    source.files.add_patch("scripts/fair.lua", script);
    let mut kit = Kit::new(source.load().unwrap());
    let ann = kit.join("Ann");
    kit.expect(ann, "/event next fair", "The last day");
    kit.expect(ann, "/event next fair", "no next stage");
    let data = kit.world().data();
    let outlook = kit.world().outlook_of(&data.games_called("Fair").unwrap()[0]);
    assert_eq!(Vec::from_iter(outlook.iter().map(|line| data.texts.render(line))), ["Day 2"]);
}

#[test]
fn the_other_channels_say_when_that_of_the_siege_does_not_run() {
    let mut first = kit();
    let mut second = Kit::new(game()).as_channel(2);
    let ann = second.join("Ann");
    second.wait_seconds(31);
    second.expect(ann, "/siege", "waits for channel 1, which is not running");
    for _ in 0..4 {
        second.wait_seconds(10);
        first.hear_from(2, &mut second);
        second.hear_from(1, &mut first);
        second.expect(ann, "/siege", "Guilds register");
    }
}

#[test]
fn guilds_are_not_bound_for_ever_by_a_battle_whose_channel_is_gone() {
    let mut first = kit();
    let mut second = Kit::new(game()).as_channel(2);
    let reds = house(&mut first, "Reds");
    let there = house(&mut second, "Reds");
    first.say(reds.master, "/siege enlist Reds");
    first.say(reds.master, "/event start castle siege");
    carry_over(&first, &mut second);
    second.wait_seconds(31);
    let disband = || {
        ClientMessage::Guild(GuildAction::Remove {
            name: there.master.name,
            code: Password::new("Reds").unwrap(),
        })
    };
    assert_told(&second.request(there.master, disband()), "not possible during the siege");
    set_clock(&mut second, there.master, "2027-01-05T20:05");
    second.send(there.master, disband());
    assert!(second.world().guilds().get(there.id).is_none());
}

#[test]
fn a_battle_that_begins_late_has_the_sides_that_were_announced() {
    let mut kit = kit();
    let [reds, blues] = ["Reds", "Blues"].map(|name| house(&mut kit, name));
    kit.say(reds.master, "/siege enlist Reds");
    set_clock(&mut kit, reds.master, "2027-01-08T12:00");
    ally(&mut kit, reds, blues);
    kit.wait_seconds(2);
    kit.restart_as_rehearsal("2027-01-09T20:05", "UTC");
    kit.wait_seconds(3);
    assert_eq!((phase(&kit), sides(&kit)), (Phase::Battle, vec![(2, vec![reds.id])]));
}

#[test]
fn the_week_goes_on_during_a_practice() {
    let mut kit = kit();
    let reds = house(&mut kit, "Reds");
    set_clock(&mut kit, reds.master, "2027-01-04T23:59:50");
    kit.expect(reds.master, "/siege battle - Reds", "practice has begun");
    kit.wait_seconds(15);
    assert_eq!(phase(&kit), Phase::AfterRegistration);
    assert!(kit.world().sessions().any(|(_, it)| it.definition().kind == devias_castle_siege::KIND));
}

#[test]
fn a_guild_that_has_withdrawn_hands_in_signs_for_its_new_leader() {
    let mut kit = Kit::new(small_guilds());
    let [reds, blues] = ["Reds", "Blues"].map(|name| house(&mut kit, name));
    register(&mut kit, reds.master);
    register(&mut kit, blues.master);
    ask(&mut kit, blues.master, CastleRequest::Withdraw);
    ally(&mut kit, reds, blues);
    set_clock(&mut kit, reds.master, "2027-01-06T12:00");
    hand_in(&mut kit, blues.master, 1);
    assert_eq!(Vec::from_iter(Round::of(kit.world()).contenders.iter().map(|it| it.signs)), [1, 0]);
}
