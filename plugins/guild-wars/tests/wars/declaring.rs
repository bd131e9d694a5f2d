//! A declaration, its refusals, and who takes part.

use crate::*;

#[track_caller]
fn assert_refused(kit: &mut Kit, client: Client, line: &str, result: Declaration, words: &str) {
    let answer = kit.say(client, line);
    assert_eq!(news(&answer), [War::Declared(result)], "{line}");
    assert_told(&answer, words);
}

#[test]
fn only_a_master_can_challenge_and_only_another_master_who_is_here() {
    let (mut kit, reds, blues) = two_guilds(game());
    let loner = fighter(&mut kit, "Loner");
    for command in ["/war", "/battlesoccer"] {
        for (client, guild, result, words) in [
            (loner, "Blues", Declaration::NotInGuild, "Only a guild's master"),
            (reds.member, "Blues", Declaration::NotMaster, "Only your guild's master"),
            (reds.master, "Greens", Declaration::NoSuchGuild, "no guild called Greens"),
            (reds.master, "{x}é-is-much-too-long", Declaration::NoSuchGuild, "called {x}"),
            (reds.master, "Reds", Declaration::NotNow, "your own guild"),
        ] {
            assert_refused(&mut kit, client, &format!("{command} {guild}"), result, words);
        }
    }
    kit.say(blues.master, "/hide");
    assert_refused(&mut kit, reds.master, "/war Blues", Declaration::MasterIsAway, "not on this channel");
    kit.disconnect(blues.master);
    assert_refused(&mut kit, reds.master, "/war Blues", Declaration::MasterIsAway, "not on this channel");
    assert_eq!(latest(&mut kit, blues.member), None);
    kit.expect(reds.master, "/surrender", "in no guild war");
}

#[test]
fn allies_and_guilds_at_war_are_refused() {
    let (mut kit, reds, blues) = two_guilds(game());
    let greens = side(&mut kit, "Greens");
    kit.change_guilds(GuildChange::Ally(reds.guild, greens.guild)).unwrap();
    assert_refused(&mut kit, reds.master, "/war Greens", Declaration::NotNow, "or an ally");
    agree(&mut kit, "war", reds, blues);
    assert_refused(&mut kit, greens.master, "/war Blues", Declaration::NotNow, "master of Blues cannot play");
    assert_refused(&mut kit, blues.master, "/war Greens", Declaration::NotNow, "already taking part");
}

#[test]
fn a_declaration_is_declined_or_times_out() {
    let (mut kit, reds, blues) = two_guilds(game());
    assert_eq!(news(&kit.say(reds.master, "/war blues")), [War::Declared(Declaration::Sent)]);
    assert_eq!(latest(&mut kit, blues.master), Some(War::Challenged { by: reds.name, kind: WarKind::War }));
    assert_refused(&mut kit, reds.master, "/battlesoccer Blues", Declaration::NotNow, "still waiting");
    assert_told(&answer(&mut kit, blues.member, true), "run out");
    answer(&mut kit, blues.master, false);
    assert_eq!(latest(&mut kit, reds.master), Some(War::Declared(Declaration::Declined)));

    kit.say(reds.master, "/battlesoccer Blues");
    kit.wait_seconds(30);
    let heard = kit.received(reds.master);
    assert_eq!(news(&heard), [War::Declared(Declaration::Declined)]);
    assert_told(&heard, "has not answered");
    assert_told(&answer(&mut kit, blues.master, true), "run out");
    assert_eq!(kit.world().sessions().count(), 0);
}

#[test]
fn the_masters_are_checked_again_at_the_answer() {
    let (mut kit, reds, blues) = two_guilds(game());
    kit.say(reds.master, "/war Blues");
    let heir = kit.player(reds.member).character().id;
    kit.change_guilds(GuildChange::HandOver(heir)).unwrap();
    assert_told(&answer(&mut kit, blues.master, true), "master of Reds cannot play");
    assert_eq!(latest(&mut kit, reds.master), Some(War::Declared(Declaration::NotMaster)));
    assert_eq!(kit.world().sessions().count(), 0);
}

#[test]
fn a_side_is_the_masters_party_within_the_guild() {
    let (mut kit, reds, blues) = two_guilds(game());
    let [guest, apart, fallen] = ["Guest", "Apart", "Fallen"].map(|name| fighter(&mut kit, name));
    for client in [apart, fallen] {
        let character = kit.player(client).character().id;
        kit.change_guilds(GuildChange::Admit(reds.guild, character)).unwrap();
    }
    let inviter = kit.player(reds.master).object();
    for client in [guest, fallen] {
        kit.send(reds.master, ClientMessage::InviteToParty(kit.player(client).object()));
        kit.send(client, ClientMessage::AnswerInvitation { inviter, accepted: true });
    }
    let id = kit.id(fallen);
    kit.act(|world| world.kill_player(id));
    agree(&mut kit, "war", reds, blues);

    for (own, enemy, team) in [(reds, blues, 1), (blues, reds, 0)] {
        let start =
            [War::Begun { enemy: enemy.name, kind: WarKind::War, team }, War::Score { own: 0, enemy: 0 }];
        for client in [own.master, own.member] {
            assert!(news(&kit.received(client)).ends_with(&start), "{}", client.name);
        }
    }
    assert_told(&kit.received(fallen), "begins without you");
    assert!([guest, apart, fallen].iter().all(|client| kit.player(*client).session().is_none()));
}

#[test]
fn a_closed_game_and_a_plugin_that_is_off_refuse() {
    let (mut kit, reds, _) = two_guilds(game());
    kit.say(reds.master, "/event close guild war");
    assert_refused(&mut kit, reds.master, "/war Blues", Declaration::NotNow, "closed");

    let (mut kit, reds, blues) =
        two_guilds(GameSource { switched_off: vec!["guild-wars".into()], ..source(&[]) }.load().unwrap());
    kit.expect(reds.master, "/war Blues", "/help");
    assert_eq!(latest(&mut kit, blues.master), None);
}
