//! Founding a guild, and what others see of it.

use devias_world::Role;
use devias_world::host::{GuildChange, GuildRequest};

use super::*;

const GUILD_MASTER: MonsterKind = MonsterKind(241);
const EMBLEM: Emblem = Emblem([0x5A; 32]);

fn founding(guild: &str) -> GuildAction {
    GuildAction::Found { name: name(guild), emblem: EMBLEM }
}

fn founder(kit: &mut Kit, name: &str) -> Client {
    let [client] = gather(kit, [name]);
    kit.say(client, "/setmoney 1500");
    kit.go_to_npc(client, GUILD_MASTER);
    client
}

fn kit_with_fee() -> Kit {
    Kit::new(edited(&[("seed-data/guilds.toml", "fee = 0", "fee = 1000")]).load().unwrap())
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

#[test]
fn a_guild_is_founded_shown_and_kept() {
    let mut kit = kit();
    let ann = founder(&mut kit, "Ann");
    let bob = founder(&mut kit, "Bob");
    assert_eq!(only_guild_news(kit.talk_to(ann, GUILD_MASTER)), [GuildNews::FoundingOffered]);
    assert_eq!(
        ask(&mut kit, ann, GuildAction::AnswerGuildMaster { goes_on: true }),
        [GuildNews::EmblemAsked]
    );
    let guild = GuildId(1);
    let shown = GuildNews::Badges(vec![badge(&kit, ann, guild, GuildRank::Master)]);
    assert_eq!(
        ask(&mut kit, ann, founding("Ravens")),
        [shown.clone(), GuildNews::Founded(FoundingResult::Founded)]
    );
    assert_eq!(news(&mut kit, bob), [shown]);
    let description =
        GuildDescription { id: guild, name: name("Ravens"), alliance: Name::default(), emblem: EMBLEM };
    assert_eq!(
        ask(&mut kit, bob, GuildAction::Describe(guild)),
        [GuildNews::Description(Box::new(description))]
    );
    assert_told(&kit.talk_to(ann, GUILD_MASTER), "in a guild already");
    assert_eq!(ask(&mut kit, ann, founding("Second")), [GuildNews::Founded(FoundingResult::AlreadyInGuild)]);

    // Only clients that remember the old name are sent the new one.
    kit.change_guilds(GuildChange::Rename(guild, name("Crows"))).unwrap();
    let renamed = GuildDescription { name: name("Crows"), ..description };
    assert_eq!(news(&mut kit, bob), [GuildNews::Description(Box::new(renamed))]);
    assert_eq!(news(&mut kit, ann), []);

    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(news(&mut kit, ann), [GuildNews::Badges(vec![badge(&kit, ann, guild, GuildRank::Master)])]);
}

#[test]
fn a_badge_follows_each_appearance_of_a_member() {
    let mut kit = kit();
    let [ann, bob] = gather(&mut kit, ["Ann", "Bob"]);
    let guild = kit.form_guild("Ravens", &[ann]);
    let shown = ServerMessage::Guild(GuildNews::Badges(vec![badge(&kit, ann, guild, GuildRank::Master)]));
    for mover in [ann, bob] {
        kit.say(mover, "/move Lorencia 130 130");
        kit.received(bob);
        kit.send(mover, ClientMessage::Chat(ChatLine::new("/move Silent Map 100 100")));
        let seen = kit.received(bob);
        let appearance = seen.iter().position(|message| matches!(message, ServerMessage::PlayersAppear(_)));
        assert!(appearance.unwrap() < seen.iter().position(|message| *message == shown).unwrap());
    }
    kit.say(bob, "/move Lorencia 130 130");
    let cat = loner(&mut kit, "Cat");
    kit.form_guild("Wolves", &[cat]);
    assert_eq!(news(&mut kit, bob), [], "nobody gets a badge of someone out of view");
}

#[test]
fn a_bad_name_or_founder_is_refused() {
    let mut kit = kit();
    let ann = founder(&mut kit, "Ann");
    let bob = founder(&mut kit, "Bob");
    ask(&mut kit, bob, founding("Ravens"));
    for (guild, result) in [
        ("rAVENS", FoundingResult::NameTaken),
        ("Abc", FoundingResult::NameTooShort),
        ("Ab cd", FoundingResult::NameHasSpace),
        ("<b>x", FoundingResult::NameHasSymbol),
    ] {
        assert_eq!(ask(&mut kit, ann, founding(guild)), [GuildNews::Founded(result)]);
    }
    let player = kit.join_as("Cat", ClassId(4), Role::Player);
    assert_eq!(ask(&mut kit, player, founding("Adm1ns")), [GuildNews::Founded(FoundingResult::NameReserved)]);
    assert_told(&kit.request(player, ClientMessage::Guild(founding("Wolves"))), "too far");
    kit.say(ann, "/setlevel 99");
    assert_told(&kit.talk_to(ann, GUILD_MASTER), "level 100");
    assert_eq!(ask(&mut kit, ann, founding("Wolves")), [GuildNews::Founded(FoundingResult::Refused)]);
    assert_eq!(kit.store.guilds().iter().count(), 1);
}

#[test]
fn the_fee_is_paid_once_and_only_for_a_guild() {
    let mut kit = kit_with_fee();
    let ann = founder(&mut kit, "Ann");
    let bob = founder(&mut kit, "Bob");
    kit.wait_seconds(2);
    kit.pause_store(true);
    for client in [ann, bob] {
        assert_eq!(ask(&mut kit, client, founding("Ravens")), [], "nothing is said before it is saved");
    }
    assert_eq!(ask(&mut kit, ann, founding("Ravens")), [GuildNews::Founded(FoundingResult::Refused)]);
    kit.pause_store(false);
    assert!(news(&mut kit, ann).contains(&GuildNews::Founded(FoundingResult::Founded)));
    assert!(news(&mut kit, bob).contains(&GuildNews::Founded(FoundingResult::NameTaken)));
    assert_eq!([zen(&kit, ann), zen(&kit, bob)], [500, 1500]);

    kit.pause_store(true);
    ask(&mut kit, bob, founding("Wolves"));
    kit.crash();
    let bob = kit.return_as(bob);
    assert_eq!((zen(&kit, bob), kit.store.guilds().iter().count()), (1500, 1));
    kit.say(bob, "/setmoney 999");
    assert_told(&kit.request(bob, ClientMessage::Guild(founding("Wolves"))), "You need 1,000 Zen");
}

#[test]
fn the_fee_of_a_founder_who_has_left_waits_for_it() {
    let mut kit = kit_with_fee();
    let ann = founder(&mut kit, "Ann");
    let bob = founder(&mut kit, "Bob");
    // Another channel takes the name, and this one has not heard of it.
    let elsewhere = GuildChange::Found(kit.player(ann).character().id, name("Ravens"), EMBLEM);
    kit.store.decide_guild_request(GuildRequest::by_admin(elsewhere)).unwrap();
    kit.pause_store(true);
    ask(&mut kit, bob, founding("Ravens"));
    assert_eq!(zen(&kit, bob), 500);
    kit.disconnect(bob);
    kit.pause_store(false);
    kit.crash();
    let bob = kit.return_as(bob);
    assert_eq!(zen(&kit, bob), 1500);
}

#[test]
fn a_mistake_in_the_seed_data_is_named() {
    let Err(error) = edited(&[("seed-data/guilds.toml", "most = 80", "most = 81")]).load() else { panic!() };
    assert!(error.to_string().contains("guilds.toml:13"), "{error}");
}
