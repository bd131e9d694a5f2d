//! Sides, their marks and camps, the officers' skills and the commander.

use super::*;

#[test]
fn a_client_learns_its_side_before_its_guild_and_the_barriers_after_the_terrain() {
    let Siege { mut kit, wolves, .. } = Siege::new();
    kit.say(wolves[0], "/move Lorencia 130 130");
    assert_eq!(side(&kit, wolves[0]), None);
    kit.wait_seconds(1);
    let messages = go(&mut kit, wolves[0], FIELD);
    let me = kit.player(wolves[0]).object();
    let last = |fits: &dyn Fn(&ServerMessage) -> bool| messages.iter().rposition(fits).unwrap();
    let own_side = last(&|it| *it == ServerMessage::SiegeBattle(SiegeBattle::Side(2)));
    let terrain = last(&|it| *it == ServerMessage::SiegeBattle(SiegeBattle::Running(true)));
    let badge = last(&|it| matches!(it, ServerMessage::Guild(GuildNews::Badges(all)) if all[0].id == me));
    let is_barrier = |it: &&ServerMessage| matches!(it, ServerMessage::TerrainChanged { set: true, .. });
    assert!(own_side < terrain && terrain < badge);
    assert_eq!(messages[terrain..].iter().filter(is_barrier).count(), 6);
    let marks =
        messages.iter().filter(|it| matches!(it, ServerMessage::Buff { buff: BuffId(14), on: true, .. }));
    assert_eq!(marks.count(), 2, "both Lions are shown as defenders");
}

#[test]
fn enemies_fight_without_blame_and_the_dead_return_by_their_side() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    let ally = kit.player(wolves[1]).object();
    assert_told(&strike(&mut kit, wolves[0], ally), "not your foe");
    let stranger = soldier(&mut kit, "Sam");
    assert_eq!(side(&kit, stranger), Some(0));
    kit.received(wolves[0]);
    slay(&mut kit, wolves[0], stranger);
    assert!(
        !heard(&mut kit, wolves[0]).contains(&SiegeBattle::KillPoints(1)),
        "an outsider is worth nothing"
    );
    slay(&mut kit, wolves[0], lions[0]);
    assert!(heard(&mut kit, wolves[0]).contains(&SiegeBattle::KillPoints(1)));
    assert!(is_in(&kit, lions[0], [74, 144, 115, 154]));
    assert!(!kit.world().is_outlaw(kit.id(wolves[0])));
    slay(&mut kit, lions[1], wolves[0]);
    let news = heard(&mut kit, wolves[0]);
    assert!(news.contains(&SiegeBattle::KillPoints(0)));
    assert!(news.contains(&SiegeBattle::Running(true)), "or MuMain's bar of skills would cast the wrong one");
    assert!(is_in_attackers_camp(&kit, wolves[0]));
    assert_eq!(side(&kit, wolves[0]), Some(2));
}

#[test]
fn only_the_defenders_can_begin_or_log_in_behind_the_walls() {
    let mut siege = Siege::before(game());
    let throne_room = Tile::new(176, 200);
    for client in [siege.lions[0], siege.wolves[0], siege.wolves[1]] {
        go(&mut siege.kit, client, throne_room);
    }
    siege.kit.disconnect(siege.wolves[1]);
    let Siege { mut kit, lions, wolves, .. } = siege.begun();
    let parked = kit.return_as(wolves[1]);
    assert_eq!(kit.place(lions[0]).1, throne_room);
    assert!(is_in_attackers_camp(&kit, wolves[0]) && is_in_attackers_camp(&kit, parked));
}

#[test]
fn one_who_leaves_its_guild_loses_its_side_and_its_mark() {
    let Siege { mut kit, wolves, .. } = Siege::new();
    let character = kit.player(wolves[2]).character().id;
    kit.change_guilds(GuildChange::Remove(character)).unwrap();
    kit.received(wolves[2]);
    kit.wait_seconds(2);
    let messages = kit.received(wolves[2]);
    assert_eq!(side(&kit, wolves[2]), Some(0));
    assert!(news_in(&messages).contains(&SiegeBattle::Side(0)));
    assert!(messages.iter().any(|it| matches!(it, ServerMessage::Buff { buff: BuffId(15), on: false, .. })));
}

fn cast(kit: &mut Kit, caster: Client, skill: u16, target: Client) -> Vec<ServerMessage> {
    kit.wait_seconds(1);
    let target = kit.player(target).object();
    kit.request(caster, ClientMessage::Cast { skill: SkillId(skill), target, casting: Casting::Targeted })
}

fn earn_points(kit: &mut Kit, killer: Client, victim: Client, count: usize) {
    for _ in 0..count {
        slay(kit, killer, victim);
    }
    go(kit, victim, FIELD);
    // Mana and AG come back slowly.
    let id = kit.id(killer);
    kit.act(|world| world.restore_vitals(id, devias::world::Chance::CERTAIN));
}

#[test]
fn a_willing_enemy_is_worth_three_points_even_to_one_who_comes_back() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    earn_points(&mut kit, wolves[1], lions[0], 5);
    assert_told(&kit.received(wolves[1]), "give you no points");
    assert_told(&cast(&mut kit, wolves[1], 67, lions[0]), "needs 4 kill points");
    let wim = kit.return_as(wolves[1]);
    slay(&mut kit, wim, lions[0]);
    assert!(!heard(&mut kit, wim).contains(&SiegeBattle::KillPoints(1)));
    slay(&mut kit, wim, lions[1]);
    assert!(heard(&mut kit, wim).contains(&SiegeBattle::KillPoints(1)));
}

#[test]
fn a_battle_master_stuns_the_enemies_around_for_four_points() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    earn_points(&mut kit, wolves[1], lions[0], 3);
    assert_told(&cast(&mut kit, wolves[1], 67, lions[0]), "needs 4 kill points");
    earn_points(&mut kit, wolves[1], lions[1], 2);
    assert_told(&cast(&mut kit, wolves[1], 67, wolves[0]), "for your enemies");
    assert!(!cast(&mut kit, wolves[1], 70, wolves[1]).iter().any(|it| matches!(it, ServerMessage::Cast(_))));
    let replies = cast(&mut kit, wolves[1], 67, lions[0]);
    let stunned = replies.iter().filter_map(|reply| match reply {
        ServerMessage::Buff { id, buff: BuffId(61), on: true } => Some(*id),
        _ => None,
    });
    assert_eq!(stunned.collect::<Vec<_>>(), lions.map(|lion| kit.player(lion).object()));
    assert!(news_in(&replies).contains(&SiegeBattle::KillPoints(1)));
}

#[test]
fn a_master_hides_an_ally_and_the_enemys_master_reveals_it() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    earn_points(&mut kit, wolves[0], lions[0], 2);
    earn_points(&mut kit, wolves[0], lions[1], 3);
    earn_points(&mut kit, lions[0], wolves[2], 2);
    cast(&mut kit, wolves[0], 70, wolves[1]);
    assert_eq!(wolves.map(|wolf| kit.player(wolf).is_cloaked()), [false, true, false]);
    cast(&mut kit, lions[0], 71, lions[0]);
    assert!(!kit.player(wolves[1]).is_cloaked());
}

/// Returns who has got or lost a buff, as the messages show it.
fn changed(messages: &[ServerMessage], number: u8, is_on: bool) -> Vec<ObjectId> {
    let ids = messages.iter().filter_map(|message| match *message {
        ServerMessage::Buff { id, buff, on } if (buff, on) == (BuffId(number), is_on) => Some(id),
        _ => None,
    });
    ids.collect()
}

#[test]
fn a_battle_master_frees_its_side_from_a_stun() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    let character = kit.player(lions[1]).character().id;
    kit.change_guilds(GuildChange::SetRank(character, GuildRank::BattleMaster)).unwrap();
    for wolf in [wolves[0], wolves[2]] {
        earn_points(&mut kit, lions[1], wolf, 2);
    }
    earn_points(&mut kit, wolves[1], lions[0], 2);
    go(&mut kit, wolves[1], Tile::new(93, 95));
    let victims = [wolves[0], wolves[2]].map(|wolf| kit.player(wolf).object());
    assert_eq!(changed(&cast(&mut kit, lions[1], 67, lions[1]), 61, true), victims);
    let replies = cast(&mut kit, wolves[1], 68, wolves[1]);
    assert_eq!(changed(&replies, 61, false), victims);
    assert!(news_in(&replies).contains(&SiegeBattle::KillPoints(0)));
}

#[test]
fn swell_mana_raises_the_mana_of_the_allies_around_for_two_minutes() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    for lion in lions {
        earn_points(&mut kit, wolves[1], lion, 2);
    }
    go(&mut kit, wolves[2], Tile::new(93, 97));
    let mana =
        |kit: &Kit| [wolves[0], wolves[1], wolves[2], lions[0]].map(|it| kit.player(it).maximum().mana);
    let before = mana(&kit);
    cast(&mut kit, wolves[1], 69, wolves[1]);
    for ((now, before), percent) in mana(&kit).into_iter().zip(before).zip([130, 130, 100, 100]) {
        assert!(now.abs_diff(before * percent / 100) <= 1, "{now} is not {percent}% of {before}");
    }
    kit.wait_seconds(121);
    assert_eq!(mana(&kit), before);
}

#[test]
fn a_dark_lord_abolishes_the_enemies_buffs_and_leaves_their_marks() {
    let cheap =
        source(&[("seed-data/castle-siege/skills.csv", "Abolish Magic,master,8", "Abolish Magic,master,2")]);
    let mut siege = Siege::before(cheap.load().unwrap());
    let lord = siege.kit.join_as("Bear", ClassId(16), devias::world::Role::GameMaster);
    for command in ["/setlevel 300", "/set vit 60000", "/set ene 3000"] {
        siege.kit.say(lord, command);
    }
    go(&mut siege.kit, lord, FIELD);
    siege.kit.form_guild("Bears", &[lord]);
    siege.kit.say(lord, "/siege enlist Bears");
    let Siege { mut kit, lions, wolves, .. } = siege.begun();
    earn_points(&mut kit, lord, lions[1], 2);
    go(&mut kit, wolves[0], Tile::new(93, 97));
    for client in [lord, lions[0], wolves[0], wolves[1]] {
        super::defences::drink_bless(&mut kit, client);
    }
    let replies = cast(&mut kit, lord, 72, lord);
    assert_eq!(changed(&replies, 10, false), [lions[0], wolves[1]].map(|it| kit.player(it).object()));
    assert_eq!(changed(&replies, 14, true), changed(&replies, 14, false), "each mark is given back");
}

#[test]
fn a_class_has_its_siege_skill_only_in_the_battle() {
    const CRESCENT_MOON_SLASH: u16 = 44;
    let works = |siege: &mut Siege| {
        let replies = cast(&mut siege.kit, siege.wolves[0], CRESCENT_MOON_SLASH, siege.lions[0]);
        replies.iter().any(|reply| matches!(reply, ServerMessage::Cast(_)))
    };
    let mut siege = Siege::before(game());
    assert!(!works(&mut siege));
    let mut siege = siege.begun();
    assert!(works(&mut siege));
    siege.end();
    assert!(!works(&mut siege));
}

#[test]
fn the_commander_alone_sees_its_side_and_gives_it_orders() {
    let Siege { mut kit, lions, wolves, .. } = Siege::new();
    let order = SiegeOrder::new(2, Tile::new(93, 114), 0).unwrap();
    assert_told(&kit.request(wolves[1], BattleRequest::Order(order).into()), "commander");
    kit.send(wolves[0], BattleRequest::Order(order).into());
    kit.wait_seconds(4);
    let [commander, member, enemy] = [wolves[0], wolves[1], lions[1]].map(|client| heard(&mut kit, client));
    assert!(member.contains(&SiegeBattle::Order(order)) && !enemy.contains(&SiegeBattle::Order(order)));
    let allies = SiegeBattle::Allies(vec![FIELD; 2]);
    assert!(commander.contains(&allies) && !member.contains(&allies));
    let is_whole = |it: &SiegeBattle| matches!(it, SiegeBattle::Structures { gates, statues } if (gates.len(), statues.len()) == (6, 4));
    assert!(commander.iter().any(is_whole));
}
