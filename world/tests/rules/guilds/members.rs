//! Joining, ranks, leaving, and what deleting and banning do.

use std::time::Duration;

use devias_world::Role;
use devias_world::host::{GuildChange, GuildRefusal, ImportedGuild};

use super::*;

fn apply(kit: &mut Kit, applicant: Client, master: Client) -> Vec<GuildNews> {
    ask(kit, applicant, GuildAction::Apply(kit.player(master).object()))
}

fn answer(kit: &mut Kit, master: Client, applicant: Client, accepted: bool) -> Vec<ServerMessage> {
    let applicant = kit.player(applicant).object();
    kit.request(master, ClientMessage::Guild(GuildAction::AnswerApplicant { applicant, accepted }))
}

fn appoint(kit: &mut Kit, client: Client, member: &str, rank: GuildRank) -> RankResult {
    let news = ask(
        kit,
        client,
        GuildAction::SetRank { appointment: Appointment::Appoint, rank, name: name(member) },
    );
    let result = |news| if let GuildNews::RankSet { result, .. } = news { Some(result) } else { None };
    news.into_iter().find_map(result).unwrap()
}

#[test]
fn a_master_accepts_or_declines_one_applicant_at_a_time() {
    use ApplicationResult::*;
    let mut kit = Kit::new(edited(&[("seed-data/guilds.toml", "most = 80", "most = 2")]).load().unwrap());
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    let novice = loner(&mut kit, "Dan");
    let guild = kit.form_guild("Ravens", &[ann]);
    assert_eq!(apply(&mut kit, bob, cat), [GuildNews::Applied(NotAMaster)]);
    assert_eq!(apply(&mut kit, novice, ann), [GuildNews::Applied(LevelTooLow)]);
    answer(&mut kit, ann, cat, true);
    assert_eq!(members(&kit, guild), ["Ann"], "nobody is let in unasked");

    assert_eq!(apply(&mut kit, bob, ann), []);
    assert_eq!(news(&mut kit, ann), [GuildNews::Applicant(kit.player(bob).object())]);
    assert_eq!(apply(&mut kit, cat, ann), [GuildNews::Applied(Busy)]);
    answer(&mut kit, ann, bob, false);
    assert_eq!(news(&mut kit, bob), [GuildNews::Applied(Declined)]);

    apply(&mut kit, bob, ann);
    kit.wait_seconds(31);
    assert_eq!(news(&mut kit, bob), [GuildNews::Applied(Busy)]);
    answer(&mut kit, ann, bob, true);
    assert_eq!(members(&kit, guild), ["Ann"], "a late answer does nothing");

    apply(&mut kit, bob, ann);
    assert_told(&answer(&mut kit, ann, bob, true), "Bob has joined");
    let shown = GuildNews::Badges(vec![badge(&kit, bob, guild, GuildRank::Member)]);
    assert_eq!(news(&mut kit, bob), [shown.clone(), GuildNews::Applied(Accepted)]);
    assert_eq!(news(&mut kit, cat), [shown]);
    assert_eq!(apply(&mut kit, bob, ann), [GuildNews::Applied(AlreadyInGuild)]);
    assert_eq!(apply(&mut kit, cat, ann), [GuildNews::Applied(GuildFull)]);
}

#[test]
fn a_player_whom_two_guilds_accept_at_once_joins_the_first() {
    let mut kit = kit();
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    let ravens = kit.form_guild("Ravens", &[ann]);
    let wolves = kit.form_guild("Wolves", &[bob]);
    kit.pause_store(true);
    for master in [ann, bob] {
        apply(&mut kit, cat, master);
        answer(&mut kit, master, cat, true);
    }
    kit.pause_store(false);
    assert_eq!(members(&kit, ravens), ["Ann", "Cat"]);
    assert_eq!(members(&kit, wolves), ["Bob"]);
    assert_told(&kit.received(bob), "Cat could not join");
    assert_eq!(news(&mut kit, cat).pop(), Some(GuildNews::Applied(ApplicationResult::AlreadyInGuild)));
}

#[test]
fn the_list_has_ranks_presence_and_the_score() {
    let mut kit = kit();
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    assert_eq!(ask(&mut kit, ann, GuildAction::ListMembers), [GuildNews::Members(None)]);
    let guild = kit.form_guild("Ravens", &[ann, bob, cat]);
    kit.disconnect(bob);
    assert_eq!(appoint(&mut kit, cat, "Cat", GuildRank::Assistant), RankResult::NotAllowed);
    assert_eq!(appoint(&mut kit, ann, "cat", GuildRank::Assistant), RankResult::Done);
    assert_eq!(appoint(&mut kit, ann, "Bob", GuildRank::Assistant), RankResult::RankFull);
    assert_eq!(appoint(&mut kit, ann, "Bob", GuildRank::Master), RankResult::Invalid);
    assert_eq!(appoint(&mut kit, ann, "Ann", GuildRank::Member), RankResult::Invalid);
    assert_eq!(appoint(&mut kit, ann, "Bob", GuildRank::BattleMaster), RankResult::Done);
    for points in [-5, 7] {
        kit.act(|world| world.add_guild_score(guild, points));
        kit.wait_seconds(2);
    }
    let members = [
        ("Ann", GuildRank::Master, Some(0)),
        ("Cat", GuildRank::Assistant, Some(0)),
        ("Bob", GuildRank::BattleMaster, None),
    ];
    let members =
        members.map(|(member, rank, server)| ListedMember { name: name(member), rank, server }).into();
    let list = GuildList { score: 7, rival: Name::default(), members };
    assert_eq!(ask(&mut kit, cat, GuildAction::ListMembers), [GuildNews::Members(Some(Box::new(list)))]);
}

#[test]
fn members_leave_or_are_expelled_and_the_master_disbands() {
    use GuildNews::{BadgeLost, Removed};
    let mut kit = kit();
    let [ann, bob, cat, dan] = gather(&mut kit, ["Ann", "Bob", "Cat", "Dan"]);
    let guild = kit.form_guild("Ravens", &[ann, bob, cat, dan]);
    let lost = |kit: &Kit, client, was_master| BadgeLost { id: kit.player(client).object(), was_master };
    assert_eq!(ask(&mut kit, bob, removal(ann, "Bob")), [Removed(RemovalResult::WrongCode)]);
    assert_eq!(ask(&mut kit, bob, removal(bob, "Ann")), [Removed(RemovalResult::NotTheMaster)]);
    assert_eq!(ask(&mut kit, ann, removal(ann, "Nobody")), [Removed(RemovalResult::Failed)]);
    assert_eq!(
        ask(&mut kit, bob, removal(bob, "Bob")),
        [lost(&kit, bob, false), Removed(RemovalResult::Left)]
    );

    kit.received(cat);
    assert_eq!(
        ask(&mut kit, ann, removal(ann, "Cat")),
        [lost(&kit, cat, false), Removed(RemovalResult::Expelled)]
    );
    assert_eq!(news(&mut kit, cat), [lost(&kit, cat, false), Removed(RemovalResult::Left)]);
    assert_eq!(members(&kit, guild), ["Ann", "Dan"]);

    kit.received(dan);
    ask(&mut kit, ann, removal(ann, "Ann"));
    assert_eq!(
        news(&mut kit, dan),
        [lost(&kit, ann, true), lost(&kit, dan, false), Removed(RemovalResult::Disbanded)]
    );
    assert!(members(&kit, guild).is_empty());
    assert_ne!(kit.form_guild("Ravens", &[bob]), guild, "the name is free again, but not the id");
}

#[test]
fn a_master_hands_the_guild_over() {
    let mut kit = kit();
    let [ann, bob] = gather(&mut kit, ["Ann", "Bob"]);
    let guild = kit.form_guild("Ravens", &[ann, bob]);
    kit.expect(bob, "/guild master Bob", "does not allow");
    kit.expect(ann, "/guild master Cat", "Cat is not in your guild");
    kit.expect(ann, "/guild master bob", "Bob leads the guild now");
    assert_eq!(members(&kit, guild), ["Bob", "Ann"]);
    assert_eq!(kit.world().guild_rank(kit.id(ann)), Some(GuildRank::Member));
}

#[test]
fn a_deleted_master_is_followed_by_the_highest_rank() {
    let mut kit = kit();
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    let guild = kit.form_guild("Ravens", &[ann, bob, cat]);
    appoint(&mut kit, ann, "Cat", GuildRank::BattleMaster);
    for (client, left) in [(ann, &["Cat", "Bob"][..]), (cat, &["Bob"]), (bob, &[])] {
        kit.send(client, ClientMessage::Logout(Logout::ToCharacterList));
        let listed = kit.request(client, ClientMessage::ListCharacters);
        let [ServerMessage::Characters { characters, .. }] = &listed[..] else { panic!("{listed:?}") };
        assert_eq!(characters[0].guild_rank, Some(GuildRank::Master));
        let code = Password::new(client.name.as_str()).unwrap();
        kit.send(client, ClientMessage::DeleteCharacter { name: client.name, code });
        assert_eq!(members(&kit, guild), left);
    }
    assert_eq!(kit.store.guilds().iter().count(), 0);
}

#[test]
fn a_ban_takes_a_master_s_place_only_if_it_is_long() {
    let mut kit = kit();
    let admin = kit.join_as("Boss", ClassId(4), Role::Admin);
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    let guild = kit.form_guild("Ravens", &[ann, bob, cat]);
    for (command, left) in [
        ("/ban Bob 1h", &["Ann", "Bob", "Cat"][..]),
        ("/ban Ann 7d", &["Ann", "Bob", "Cat"]),
        ("/ban Ann 8d", &["Cat", "Ann", "Bob"]),
        ("/ban Cat forever", &["Ann", "Bob"]),
    ] {
        let said = notices(&kit.say(admin, command));
        kit.wait(Duration::from_secs(1));
        kit.hear_of_guilds();
        assert_eq!(members(&kit, guild), left, "{command}: {said}");
    }
}

#[test]
fn an_imported_guild_gets_exactly_one_master() {
    let mut kit = kit();
    let [ann, bob, cat] = gather(&mut kit, ["Ann", "Bob", "Cat"]);
    kit.form_guild("Ravens", &[ann]);
    let masters = [ann, bob, cat].map(|client| (kit.player(client).character().id, GuildRank::Master));
    let import = |guild| {
        let old = ImportedGuild { name: name(guild), members: masters.into(), ..ImportedGuild::default() };
        GuildChange::Import(Box::new(old))
    };
    assert_eq!(kit.change_guilds(import("RAVENS")), Err(GuildRefusal::NameTaken));
    let guild = kit.change_guilds(import("-X-")).unwrap();
    assert_eq!(members(&kit, guild), ["Bob", "Cat"]);
    assert_eq!(kit.change_guilds(import("Empty")), Err(GuildRefusal::CharacterUnavailable));
}
