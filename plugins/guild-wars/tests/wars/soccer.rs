//! The pitch, the ball and the crowd.

use crate::*;

const ARENA: MapId = MapId(6);
const BALL: MonsterKind = MonsterKind(200);
const MIDDLE: Tile = Tile { x: 62, y: 160 };

fn ball(kit: &Kit, client: Client) -> Tile {
    kit.nearest(client, BALL).tile()
}

/// Strikes the ball from this far beside it.
fn kick(kit: &mut Kit, client: Client, (east, south): (i8, i8)) {
    let at = ball(kit, client);
    step_to(kit, client, (ARENA, Tile::new(at.x.wrapping_add_signed(east), at.y.wrapping_add_signed(south))));
    kit.wait(Duration::from_millis(400));
    kit.send(client, blow_at(kit.nearest(client, BALL).object()));
}

/// Drives the ball from the middle into the goal at the lowest y, which the challenged guild guards.
fn shoot_goal(kit: &mut Kit, client: Client) {
    for _ in 0..10 {
        kick(kit, client, (0, 1));
    }
}

#[track_caller]
fn assert_at_exit(kit: &Kit, client: Client) {
    let (map, tile) = kit.place(client);
    assert!(map == ARENA && tile.x > 100 && kit.player(client).can_act(), "{} is at {tile:?}", client.name);
}

#[test]
fn five_goals_win_a_match() {
    let (mut kit, reds, blues) = two_guilds(game());
    agree(&mut kit, "battlesoccer", reds, blues);
    assert_eq!(kit.place(blues.member), (ARENA, Tile::new(60, 156)));
    assert_eq!(kit.place(reds.member), (ARENA, Tile::new(60, 164)));
    let start = War::Begun { enemy: reds.name, kind: WarKind::Soccer, team: 0 };
    assert_eq!(news(&kit.received(blues.member)), [start, War::Score { own: 0, enemy: 0 }]);
    assert!(kit.monsters(reds.master).all(|monster| monster.kind() != BALL));
    kit.wait_seconds(11);
    assert!(kit.received(blues.member).contains(&ServerMessage::War(War::Clock(Duration::from_secs(599)))));

    shoot_goal(&mut kit, reds.member);
    assert_eq!(ball(&kit, reds.member), MIDDLE);
    assert_told(&kit.received(blues.master), "Goal for Reds!");
    // An own goal counts for the other side.
    shoot_goal(&mut kit, blues.member);
    assert_eq!(latest(&mut kit, reds.master), Some(War::Score { own: 40, enemy: 0 }));
    for _ in 0..11 {
        kick(&mut kit, blues.member, (0, -1));
    }
    assert_eq!(latest(&mut kit, reds.master), Some(War::Score { own: 40, enemy: 20 }));
    for _ in 0..3 {
        shoot_goal(&mut kit, reds.member);
    }
    assert_ended(&mut kit, reds.master, blues, WarResult::Won);
    assert_eq!(guild_score(&kit, reds), 1);
    for client in [reds.master, reds.member, blues.master, blues.member] {
        assert_at_exit(&kit, client);
    }
    assert!(kit.monsters(reds.master).all(|monster| monster.kind() != BALL));
}

#[test]
fn the_ball_flies_further_from_a_skill_stops_at_the_edge_and_bounces_back() {
    let (mut kit, reds, blues) = two_guilds(game());
    let orb = ItemKind::new(12, 7);
    for line in ["/setlevel 200", "/item 12 7", "/item 0 0"] {
        kit.say(reds.member, line);
    }
    let sword = (Storage::INVENTORY, kit.slots_of(reds.member, ItemKind::new(0, 0))[0]);
    kit.send(reds.member, ClientMessage::MoveItem { from: sword, to: (Storage::INVENTORY, Slot(1)) });
    let slot = kit.slots_of(reds.member, orb)[0];
    kit.send(reds.member, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    begin(&mut kit, "battlesoccer", reds, blues);

    step_to(&mut kit, reds.member, (ARENA, Tile::new(63, 160)));
    let target = kit.nearest(reds.member, BALL).object();
    let casting = Casting::Area(Aim { at: Tile::new(63, 160), angle: 0 });
    let twisting_slash = SkillId(41);
    let answer = kit.request(reds.member, ClientMessage::Cast { skill: twisting_slash, target, casting });
    assert_eq!(ball(&kit, reds.member), Tile::new(59, 160), "{answer:?}");
    assert!(
        answer
            .iter()
            .any(|it| matches!(it, ServerMessage::Placed { id, at, .. } if *id == target && at.x == 59))
    );

    for (from, landing) in
        [((1, 1), (57, 158)), ((1, 0), (55, 158)), ((0, -1), (55, 160)), ((1, 0), (57, 160))]
    {
        kick(&mut kit, reds.member, from);
        assert_eq!(ball(&kit, reds.member), Tile::new(landing.0, landing.1));
    }
}

#[test]
fn a_kill_scores_and_the_fallen_return_on_the_pitch() {
    let (mut kit, reds, blues) = two_guilds(game());
    begin(&mut kit, "battlesoccer", reds, blues);
    step_to(&mut kit, blues.master, (ARENA, Tile::new(66, 170)));
    kill(&mut kit, reds.member, blues.master);
    assert_eq!(kit.place(blues.master), (ARENA, Tile::new(60, 156)));
    assert_eq!(latest(&mut kit, blues.master), Some(War::Score { own: 0, enemy: 2 }));
    assert!(kit.player(reds.member).character().sentence.is_zero());
}

#[test]
fn the_pitch_takes_one_match_at_a_time() {
    let (mut kit, reds, blues) = two_guilds(game());
    let [greens, golds] = ["Greens", "Golds"].map(|name| side(&mut kit, name));
    kit.say(greens.master, "/battlesoccer Golds");
    agree(&mut kit, "battlesoccer", reds, blues);
    assert_told(&answer(&mut kit, golds.master, true), "Another match is on the pitch");
    kit.expect(greens.master, "/battlesoccer Golds", "Another match is on the pitch");

    kit.say(reds.master, "/move Lorencia 140 125");
    assert_ended(&mut kit, blues.master, reds, WarResult::EnemyMasterLeft);
    agree(&mut kit, "battlesoccer", greens, golds);
}

#[test]
fn the_crowd_sees_the_score_and_cannot_play() {
    let (mut kit, reds, blues) = two_guilds(game());
    let [fan, streaker] = ["Fan", "Streaker"].map(|name| fighter(&mut kit, name));
    begin(&mut kit, "battlesoccer", reds, blues);
    step_to(&mut kit, fan, (ARENA, Tile::new(51, 160)));
    kit.wait_seconds(3);
    let board = |points| War::Scoreboard(Some([(blues.name, 0), (reds.name, points)]));
    assert_eq!(news(&kit.received(fan)), [board(0)]);

    // A hidden game master may stay on the pitch, but the ball is not his.
    kit.say(streaker, "/hide");
    step_to(&mut kit, streaker, (ARENA, MIDDLE));
    kick(&mut kit, streaker, (0, 1));
    assert_eq!(ball(&kit, streaker), MIDDLE);
    kit.say(streaker, "/hide");
    kit.wait_seconds(2);
    assert_at_exit(&kit, streaker);
    assert_eq!(latest(&mut kit, streaker), Some(War::Scoreboard(None)));

    shoot_goal(&mut kit, reds.master);
    let shown = format!("{:?}", kit.world().live_map(kit.player(reds.master).session().unwrap()));
    assert!(shown.contains("Blues2") && !shown.contains("Fan"), "{shown}");
    kit.say(reds.master, "/event stop battle soccer");
    assert_eq!(news(&kit.received(fan)), [board(20), War::Scoreboard(None)]);
    assert_at_exit(&kit, blues.member);
}

#[test]
fn nobody_is_left_between_the_pitchs_walls() {
    let (mut kit, reds, blues) = two_guilds(game());
    begin(&mut kit, "battlesoccer", reds, blues);
    kit.say(reds.member, "/surrender");
    assert_at_exit(&kit, reds.member);
    let member = kit.return_as(blues.member);
    assert_at_exit(&kit, member);
    kit.wait_seconds(2);
    kit.crash();
    let master = kit.return_as(reds.master);
    assert_at_exit(&kit, master);
    assert_eq!([reds, blues].map(|side| guild_score(&kit, side)), [0, 0]);
}
