//! Chat and notices, and what plugins hear and refuse.

use std::sync::{Arc, Mutex};

use devias_world::guilds::GuildEvent;
use devias_world::host::GuildChange;
use devias_world::{Attempt, Event, Plugin, PluginError, Registry, Role, Text};

use super::*;

/// Says a line, and returns the names of those of the clients who hear it.
fn hearers(kit: &mut Kit, clients: &[Client], line: &str) -> Vec<String> {
    let said = ServerMessage::Chat { sender: clients[0].name, line: ChatLine::new(line) };
    kit.send(clients[0], ClientMessage::Chat(ChatLine::new(line)));
    clients
        .iter()
        .filter(|client| kit.received(**client).contains(&said))
        .map(|it| it.name.to_string())
        .collect()
}

#[test]
fn chat_reaches_the_guild_or_the_alliance_and_nobody_else() {
    let mut kit = kit();
    let clients @ [ann, bob, cat, dan] = gather(&mut kit, ["Ann", "Bob", "Cat", "Dan"]);
    let ravens = kit.form_guild("Ravens", &[ann, bob]);
    let wolves = kit.form_guild("Wolves", &[cat]);
    kit.say(bob, "/move Noria");
    kit.expect(dan, "@hello", "not in a guild");
    kit.expect(ann, "@@hello", "not in an alliance");
    kit.change_guilds(GuildChange::Ally(wolves, ravens)).unwrap();
    assert_eq!(hearers(&mut kit, &clients, "@hello"), ["Ann", "Bob"]);
    assert_eq!(hearers(&mut kit, &clients, "@@hello"), ["Ann", "Bob", "Cat"]);

    let admin = kit.join_as("Boss", ClassId(4), Role::Admin);
    kit.say(admin, "/mute Ann 1h");
    for line in ["@hello", "@@hello", "@>hello", "/guild notice hello"] {
        kit.expect(ann, line, "muted");
    }
    assert!(!kit.received(bob).iter().any(|message| matches!(message, ServerMessage::Chat { .. })));
}

#[test]
fn a_notice_is_shown_when_it_is_set_and_at_each_login() {
    let mut kit = kit();
    let [ann, bob] = gather(&mut kit, ["Ann", "Bob"]);
    kit.form_guild("Ravens", &[ann, bob]);
    let notice = ServerMessage::Notice { style: NoticeStyle::Guild, text: "Siege at {8} <é>".into() };
    kit.expect(bob, "@>Mine now", "does not allow");
    kit.expect(ann, "@> Siege at {8} <é>", "is saved");
    assert!(kit.received(bob).contains(&notice));
    kit.crash();
    let [ann, bob] = [ann, bob].map(|client| kit.return_as(client));
    assert!(kit.received(bob).contains(&notice));
    kit.expect(ann, "/guild notice", "is removed");
    let bob = kit.return_as(bob);
    assert!(!kit.received(bob).contains(&notice));
}

#[test]
fn a_master_cannot_flood_the_channels_with_changes() {
    let mut kit = kit();
    let [ann] = gather(&mut kit, ["Ann"]);
    kit.form_guild("Ravens", &[ann]);
    for number in 0..24 {
        kit.expect(ann, &format!("@>{number}"), "is saved");
    }
    kit.expect(ann, "@>more", "cannot take that request yet");
    kit.wait_seconds(1);
    kit.expect(ann, "@>more", "is saved");
}

/// Notes what happens to guilds, and lets nobody disband one or say "secret".
struct Warden(Arc<Mutex<Vec<String>>>);

impl Plugin for Warden {
    fn name(&self) -> &'static str {
        "warden"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let heard = self.0.clone();
        registry.on_event(move |_, event| {
            let Event::Guild(event) = event else { return };
            heard.lock().unwrap().push(match event {
                GuildEvent::Founded { player, .. } => format!("founded, here: {}", player.is_some()),
                GuildEvent::Joined { member, .. } => format!("{} joined", member.name),
                GuildEvent::Left { member, player, .. } => {
                    format!("{} left, here: {}", member.name, player.is_some())
                }
                GuildEvent::RankChanged { member, .. } => {
                    format!("{} is {}", member.name, member.rank.as_str())
                }
                GuildEvent::Disbanded { name, .. } => format!("{name} disbanded"),
                other => format!("{other:?}"),
            });
        });
        registry.veto(|_, attempt| match attempt {
            Attempt::DisbandGuild { .. } => Err(Text::plain("Not during the siege.")),
            _ => Ok(()),
        });
        registry
            .veto_chat(|_, chat| if chat.words() == "secret" { Err(Text::plain("Hush.")) } else { Ok(()) });
        Ok(())
    }
}

#[test]
fn plugins_hear_of_guilds_and_may_refuse() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let mut kit =
        Kit::new(GameSource { plugins: vec![Arc::new(Warden(heard.clone()))], ..source() }.load().unwrap());
    let [ann, bob] = gather(&mut kit, ["Ann", "Bob"]);
    let guild = kit.form_guild("Ravens", &[ann, bob]);
    for line in ["@secret", "@>secret"] {
        kit.expect(ann, line, "Hush.");
    }
    assert_told(&kit.request(ann, ClientMessage::Guild(removal(ann, "Ann"))), "Not during the siege.");
    kit.act(|world| world.tell_guild(guild, Text::plain("To arms!")));
    assert_told(&kit.received(bob), "To arms!");
    kit.say(ann, "/guild master Bob");
    kit.disconnect(ann);
    kit.change_guilds(GuildChange::Disband(guild)).unwrap();
    let expected = [
        "founded, here: true",
        "Bob joined",
        "Bob is master",
        "Ann is member",
        "Bob left, here: true",
        "Ann left, here: false",
        "Ravens disbanded",
    ];
    assert_eq!(*heard.lock().unwrap(), expected);
}

#[test]
fn during_an_outage_a_request_is_refused_or_said_to_wait_and_its_client_plays_on() {
    let mut kit = kit();
    let [ann, bob] = gather(&mut kit, ["Ann", "Bob"]);
    let ravens = kit.form_guild("Ravens", &[ann]);
    let wolves = kit.form_guild("Wolves", &[bob]);
    kit.pause_store(true);
    kit.say(ann, "@>early");
    assert_eq!(hearers(&mut kit, &[ann], "@still here"), ["Ann"]);
    kit.wait_seconds(5);
    assert_told(&kit.received(ann), "still waiting");
    kit.expect(bob, "@>late", "cannot take that request yet");

    kit.pause_store(false);
    let notice = |guild| kit.store.guilds().get(guild).unwrap().notice.as_str();
    assert_eq!([notice(ravens), notice(wolves)], ["early", ""]);
}
