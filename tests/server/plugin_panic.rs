//! A server built on the library with a plugin of its own. This test program plays that server too.

use std::sync::Arc;

use devias::world::protocol::*;
use devias::world::saving::Purse;
use devias::world::{Event, Plugin, PluginError, Registry, text};
use devias_saucer::cookies::CURRENCY;

use crate::*;

const BLESS: ItemKind = ItemKind::new(14, 13);
const RENA: ItemKind = ItemKind::new(14, 21);

/// `/oops` hands out a jewel and then panics. `/donate` panics after it has taken a jewel and Cookies, and before
/// it gives them to anyone. And it panics when Bob gets a Rena.
struct Clumsy;

impl Plugin for Clumsy {
    fn name(&self) -> &'static str {
        "clumsy"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.on_event(|world, event| {
            if let Event::ItemsGained(player) = *event {
                let is_bob = world.player(player).unwrap().name().as_str() == "Bob";
                assert!(!is_bob || world.count_items(player, RENA) == 0, "on purpose, amid a trade");
            }
        });
        registry.command(
            devias::world::Command::new("donate", text!("core.help_help")),
            |world, player, _| {
                let purse = Purse::Account(world.player(player).unwrap().character().account);
                world.exchange(player, &[(BLESS, 1)], &[]).unwrap();
                world.transfer(CURRENCY, (purse, Purse::House), 100, "a donation").unwrap();
                panic!("on purpose, amid a donation");
            },
        )?;
        registry.command(devias::world::Command::new("oops", text!("core.help_help")), |world, player, _| {
            world.exchange(player, &[], &[world.data().items.fresh(BLESS, 0)]).unwrap();
            panic!("on purpose");
        })
    }
}

#[test]
#[ignore = "the server of the tests below, which start it"]
fn clumsy_server() {
    if std::env::var_os("CLUMSY_SERVER").is_some() {
        let plugins = [devias::plugins(), vec![Arc::new(Clumsy)]].concat();
        devias::run_with_arguments(plugins, [&["devias"][..], &ON_LOOPBACK].concat());
    }
}

fn serve_clumsily(home: &Home) -> Server {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["clumsy_server", "--ignored", "--nocapture"])
        .env("CLUMSY_SERVER", "1")
        .env("DEVIAS_HOME", home.0.path());
    Server::start(command, home.path("log"))
}

#[tokio::test]
async fn a_panic_goes_back_to_the_last_checkpoint_and_the_third_switches_the_plugin_off() {
    let home = Home::new();
    home.add_game_master("Ann");
    let server = serve_clumsily(&home);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    ann.say("/item 14 13").await.unwrap();
    for panics in 1..=3 {
        assert!(ann.say("/oops").await.is_err(), "everyone is disconnected");
        server.logged("back at the last checkpoint", panics).await;
        ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
        assert_eq!(ann.sight.count(BLESS), 1);
    }
    assert_eq!(server.logged("clumsy panicked", 3).await.len(), 3);
    ann.say("/oops").await.unwrap();
    assert!(ann.sight.last_notice.contains("no such command"));
}

#[tokio::test]
async fn a_panic_amid_a_transfer_leaves_none_of_it_and_all_that_was_confirmed_before() {
    async fn holdings(bot: &mut Bot) -> (u32, u32, Zen, String) {
        bot.send(ClientMessage::Chat(ChatLine::new("/cookies"))).await.unwrap();
        let balance = |message: &ServerMessage| match message {
            ServerMessage::Notice { text, .. } if text.contains("You have ") => Some(text.clone()),
            _ => None,
        };
        bot.catch_up().await.unwrap();
        bot.send(ClientMessage::Chat(ChatLine::new("/cookies"))).await.unwrap();
        let cookies = bot.expect("the balance", balance).await.unwrap();
        (bot.sight.count(BLESS), bot.sight.count(RENA), bot.sight.zen, cookies)
    }
    let slot_of =
        |bot: &Bot, kind| *bot.sight.inventory.iter().find(|(_, item)| item.kind == kind).unwrap().0;
    let home = Home::new();
    for name in ["Ann", "Bob"] {
        home.add_game_master(name);
    }
    let server = serve_clumsily(&home);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    bob.say("/move Silent Map 100 100").await.unwrap();
    for line in
        ["/move Silent Map 101 100", "/setmoney 1000", "/item 14 13 0 2", "/item 14 21", "/cookies daily"]
    {
        ann.say(line).await.unwrap();
    }
    ann.trade_to(&mut bob, slot_of(&ann, BLESS), Zen(300)).await.unwrap();
    let before = [holdings(&mut ann).await, holdings(&mut bob).await];
    assert_eq!(before.each_ref().map(|it| (it.0, it.1, it.2.0)), [(1, 1, 700), (1, 0, 300)]);

    for (panics, amid) in (1..).zip(["a trade", "a donation"]) {
        let confirmed = match amid {
            "a trade" => ann.trade_to(&mut bob, slot_of(&ann, RENA), Zen(50)).await.map(drop),
            _ => ann.say("/donate").await.map(drop),
        };
        assert!(confirmed.is_err(), "{amid} was confirmed");
        server.logged(&format!("on purpose, amid {amid}"), 1).await;
        server.logged("back at the last checkpoint", panics).await;
        ann = server.veteran("Ann", Dialect::Classic, 1.0).await;
        bob = server.veteran("Bob", Dialect::Classic, 1.0).await;
        assert_eq!([holdings(&mut ann).await, holdings(&mut bob).await], before, "after {amid}");
        home.succeeds(&["audit"]);
    }
}

#[tokio::test]
async fn after_a_panic_the_channels_players_are_offline_for_others_and_it_learns_of_theirs_again() {
    let home = relay::prepared(Home::new(), &["Ann", "Bob"]);
    home.write("devias.toml", "[[channels]]\nnumber = 2\ngame_port = 0");
    let server = serve_clumsily(&home);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let second = Bot::list_channels(server.connect).await.unwrap()[1].1;
    let mut bob = relay::newcomer_at(second, "Bob").await;
    relay::finds(&mut bob, "Ann", "1").await;
    assert!(ann.say("/oops").await.is_err());
    relay::finds(&mut bob, "Ann", "none").await;
    let mut ann = channels::try_at(server.game, "Ann").await.unwrap();
    relay::finds(&mut ann, "Bob", "2").await;
}
