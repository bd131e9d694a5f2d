//! Items that a plugin takes when they are thrown.

use std::sync::Arc;
use std::time::Duration;

use devias_world::protocol::*;
use devias_world::{Plugin, PluginError, Registry, Text};

use crate::*;

/// Uses potions up, refuses Souls, and holds a Bless, which it returns after a minute and then tries to spend.
struct Well;

const SOUL: ItemKind = ItemKind::new(14, 14);

impl Plugin for Well {
    fn name(&self) -> &'static str {
        "well"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.on_throw(|world, throw| match throw.item.state.kind {
            POTION => Some(Ok(())),
            SOUL => Some(Err(Text::plain("Keep it."))),
            BLESS => Some(world.hold_thrown_item(throw, Text::plain("Your wish")).map(|held| {
                world.after(Duration::from_secs(60), move |world| {
                    world.return_held_item(held);
                    world.return_held_item(held);
                    world.spend_held_item(held);
                });
            })),
            _ => None,
        });
        Ok(())
    }
}

fn at_the_well() -> (Kit, Client) {
    let mut kit = Kit::new(GameSource { plugins: vec![Arc::new(Well)], ..source() }.load().unwrap());
    let ann = loner(&mut kit, "Ann");
    (kit, ann)
}

fn throw(kit: &mut Kit, client: Client, item: ItemView) -> Vec<ServerMessage> {
    let slot = give(kit, client, item);
    kit.request(client, ClientMessage::Drop { slot, at: HERE })
}

#[test]
fn a_hook_uses_up_one_piece_or_refuses_or_lets_the_item_fall() {
    let (mut kit, ann) = at_the_well();
    let before = kit.count(ann, POTION);
    let potions = ItemView { durability: 3, ..kit.world().data().items.fresh(POTION, 0) };
    throw(&mut kit, ann, potions);
    assert_eq!(kit.count(ann, POTION), before + 2);
    let soul = fresh(&kit, "Jewel of Soul", 0);
    assert_told(&throw(&mut kit, ann, soul), "Keep it.");
    assert_eq!((kit.count(ann, SOUL), kit.drops(ann).len()), (1, 0));
    let chaos = fresh(&kit, "Jewel of Chaos", 0);
    throw(&mut kit, ann, chaos);
    assert_eq!(kit.drops(ann).len(), 1);
}

#[test]
fn a_held_item_comes_back_once_when_it_is_returned_or_the_server_stops() {
    let (mut kit, ann) = at_the_well();
    let bless = fresh(&kit, "Jewel of Bless", 0);
    let replies = throw(&mut kit, ann, bless);
    assert!(replies.iter().any(|it| matches!(it, ServerMessage::Dropped { accepted: true, .. })));
    assert_eq!((kit.count(ann, BLESS), kit.drops(ann).len()), (0, 0));
    kit.wait_seconds(61);
    assert_eq!(kit.count(ann, BLESS), 1);

    throw(&mut kit, ann, bless);
    kit.crash();
    let ann = kit.return_as(ann);
    kit.wait_seconds(61);
    assert_eq!((kit.count(ann, BLESS), kit.store.count(BLESS)), (2, 2));
}
