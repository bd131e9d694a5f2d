//! A server built on the library with a plugin of its own. This test program plays that server too.

use std::sync::Arc;

use devias::world::protocol::*;
use devias::world::{Plugin, PluginError, Registry, text};

use crate::*;

const BLESS: ItemKind = ItemKind::new(14, 13);

/// `/oops` hands out a jewel and then panics.
struct Clumsy;

impl Plugin for Clumsy {
    fn name(&self) -> &'static str {
        "clumsy"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.command(devias::world::Command::new("oops", text!("core.help_help")), |world, player, _| {
            world.exchange(player, &[], &[world.data().items.fresh(BLESS, 0)]).unwrap();
            panic!("on purpose");
        })
    }
}

#[test]
#[ignore = "the server of the test below, which starts it"]
fn clumsy_server() {
    if std::env::var_os("CLUMSY_SERVER").is_some() {
        let plugins = [devias::plugins(), vec![Arc::new(Clumsy)]].concat();
        devias::run_with_arguments(plugins, [&["devias"][..], &ON_LOOPBACK].concat());
    }
}

#[tokio::test]
async fn a_panic_goes_back_to_the_last_checkpoint_and_the_third_switches_the_plugin_off() {
    let home = Home::new();
    home.add_game_master("Ann");
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["clumsy_server", "--ignored", "--nocapture"])
        .env("CLUMSY_SERVER", "1")
        .env("DEVIAS_HOME", home.0.path());
    let server = Server::start(command, home.path("log"));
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
