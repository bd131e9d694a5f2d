//! Registration, Signs of Lord, and the drawing of the sides.

use super::*;

#[test]
fn the_shipped_rules_ask_for_a_master_of_level_200_with_twenty_members() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann", 199, GUARDSMAN);
    assert_eq!(register(&mut kit, ann), Registered::NoGuild);
    let reds = House { master: ann, id: kit.form_guild("Reds", &[ann]) };
    assert_eq!(register(&mut kit, ann), Registered::LevelTooLow);
    kit.say(ann, "/setlevel 200");
    for number in 1..20 {
        assert_eq!(register(&mut kit, ann), Registered::TooFewMembers);
        let member = kit.join_as(&format!("Member{number}"), ClassId(4), Role::Player);
        admit(&mut kit, reds, member, GuildRank::Member);
    }
    assert_eq!(register(&mut kit, ann), Registered::Done);
    assert_eq!(register(&mut kit, ann), Registered::Already);
}

#[test]
fn only_the_master_of_a_leading_guild_registers_in_time_and_beside_the_guardsman() {
    let mut kit = Kit::new(small_guilds());
    let lords = owner(&mut kit);
    let [vassals, reds, pinks] = ["Vassals", "Reds", "Pinks"].map(|name| house(&mut kit, name));
    ally(&mut kit, lords, vassals);
    ally(&mut kit, reds, pinks);
    let helper = hero(&mut kit, "Helper", 300, GUARDSMAN);
    admit(&mut kit, reds, helper, GuildRank::Assistant);
    assert_eq!(news(kit.request(lords.master, CastleRequest::Register.into())), None, "at the Senior");
    assert_eq!(register(&mut kit, vassals.master), Registered::Defender);
    assert_told(&kit.request(pinks.master, CastleRequest::Register.into()), "leader of your alliance");
    assert_told(&kit.request(helper, CastleRequest::Register.into()), "Only a guild's master");
    set_clock(&mut kit, reds.master, "2027-01-05T00:00");
    assert_eq!(register(&mut kit, reds.master), Registered::OutOfTime);
    assert_eq!(Round::of(kit.world()).contenders, []);
}

#[test]
fn a_sign_leaves_the_bag_and_is_counted_in_one_checkpoint() {
    let mut kit = Kit::new(small_guilds());
    let [reds, pinks, blues] = ["Reds", "Pinks", "Blues"].map(|name| house(&mut kit, name));
    ally(&mut kit, reds, pinks);
    register(&mut kit, reds.master);
    for (client, level) in [(reds.master, 0), (pinks.master, 3), (pinks.master, 3), (blues.master, 3)] {
        give(&mut kit, client, SIGN, level);
    }
    let refused = |refusal| CastleNews::SignTaken(Err(refusal));
    assert_eq!(
        ask(&mut kit, pinks.master, CastleRequest::HandInSign),
        refused(SignRefusal::Failed),
        "too early"
    );
    set_clock(&mut kit, reds.master, "2027-01-06T00:00");
    assert_eq!(
        ask(&mut kit, reds.master, CastleRequest::HandInSign),
        refused(SignRefusal::NoSign),
        "a plain Rena"
    );
    assert_eq!(ask(&mut kit, blues.master, CastleRequest::HandInSign), refused(SignRefusal::NotRegistered));
    assert!(matches!(
        ask(&mut kit, pinks.master, CastleRequest::HandInSign),
        CastleNews::SignTaken(Ok((_, 1)))
    ));

    kit.pause_store(true);
    assert_eq!(
        news(kit.request(pinks.master, CastleRequest::HandInSign.into())),
        None,
        "it is not saved yet"
    );
    kit.crash();
    let master = kit.return_as(pinks.master);
    assert_eq!((kit.count(master, SIGN), Round::of(kit.world()).contenders[0].signs), (1, 1));
}

#[test]
fn a_guild_that_withdraws_is_listed_as_such_and_is_not_drawn() {
    let mut kit = Kit::new(small_guilds());
    let [reds, blues] = ["Reds", "Blues"].map(|name| house(&mut kit, name));
    let withdraw = |kit: &mut Kit, house: House| match ask(kit, house.master, CastleRequest::Withdraw) {
        CastleNews::Withdrawn(result, _) => result,
        other => panic!("{other:?}"),
    };
    assert_eq!(withdraw(&mut kit, reds), Withdrawn::NotRegistered);
    register(&mut kit, reds.master);
    register(&mut kit, blues.master);
    assert_eq!(withdraw(&mut kit, reds), Withdrawn::Done);
    assert_eq!(register(&mut kit, reds.master), Registered::Done);
    set_clock(&mut kit, reds.master, "2027-01-06T00:00");
    hand_in(&mut kit, reds.master, 1);
    hand_in(&mut kit, blues.master, 2);
    assert_eq!(withdraw(&mut kit, blues), Withdrawn::Done);
    let rows = vec![
        ContenderRow { guild: blues.master.name, signs: 2, has_withdrawn: true, place: 1 },
        ContenderRow { guild: reds.master.name, signs: 1, has_withdrawn: false, place: 2 },
    ];
    assert_eq!(ask(&mut kit, reds.master, CastleRequest::Standing), CastleNews::Standing(Some(rows[1])));
    assert_eq!(ask(&mut kit, reds.master, CastleRequest::ListContenders), CastleNews::Contenders(rows));
    assert_eq!(ask(&mut kit, reds.master, CastleRequest::ListSides), CastleNews::Sides(None));
    set_clock(&mut kit, reds.master, "2027-01-08T00:00");
    assert_eq!(withdraw(&mut kit, reds), Withdrawn::OutOfTime);
    // 5 for the sign, 1 for the member and 50 for the level.
    let row = SideRow { side: 2, is_leader: true, guild: reds.master.name, score: 56 };
    assert_eq!(ask(&mut kit, reds.master, CastleRequest::ListSides), CastleNews::Sides(Some(vec![row])));
}

#[test]
fn the_best_three_attack_with_their_allies_and_later_changes_only_take_guilds_away() {
    let mut kit = Kit::new(small_guilds());
    let lords = owner(&mut kit);
    let names = ["Early", "Late", "Rich", "Turncoat", "Gone", "Last", "Signless"];
    let all = names.map(|name| house(&mut kit, name));
    let [early, late, rich, turncoat, gone, last, _] = all;
    let [friends, newcomers] = ["Friends", "Newcomer"].map(|name| house(&mut kit, name));
    for house in all {
        assert_eq!(register(&mut kit, house.master), Registered::Done);
    }
    set_clock(&mut kit, early.master, "2027-01-06T00:00");
    for (house, signs) in [(late, 2), (early, 2), (rich, 3), (turncoat, 4), (gone, 4), (last, 1)] {
        hand_in(&mut kit, house.master, signs);
    }
    ally(&mut kit, rich, friends);
    ally(&mut kit, lords, turncoat);
    kit.change_guilds(GuildChange::Disband(gone.id)).unwrap();
    set_clock(&mut kit, early.master, "2027-01-08T00:00");
    assert_told(&kit.received(last.master), "the attackers are Rich, Early, Late.");
    let defenders = (1, vec![lords.id, turncoat.id]);
    let drawn = [defenders.clone(), (2, vec![rich.id, friends.id]), (3, vec![early.id]), (4, vec![late.id])];
    assert_eq!(sides(&kit), drawn);

    kit.change_guilds(GuildChange::LeaveAlliance(friends.id)).unwrap();
    kit.change_guilds(GuildChange::Disband(early.id)).unwrap();
    ally(&mut kit, late, newcomers);
    kit.say(rich.master, "/event start castle siege");
    assert_eq!(sides(&kit), [defenders, (2, vec![rich.id]), (4, vec![late.id])]);
}

#[test]
fn signs_of_lord_drop() {
    let without =
        source(&[("seed-data/drops.toml", "items = [\"Rena\"]\nitem_level = 3", "items = [\"Rena\"]")]);
    let names_sign = |game: Game| game.gaps().iter().any(|gap| gap.to_string().contains(CASTLE));
    assert!(names_sign(without.load().unwrap()) && !names_sign(game()));
}
