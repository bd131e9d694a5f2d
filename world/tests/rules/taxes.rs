//! Taxes that plugins add to prices and fees.

use std::sync::{Arc, Mutex};

use devias_world::protocol::*;
use devias_world::testkit::Kit;
use devias_world::{Event, Plugin, PluginError, Registry};

use crate::*;

type Takings = Arc<Mutex<Vec<(&'static str, u32)>>>;

struct Collector(Takings);

impl Plugin for Collector {
    fn name(&self) -> &'static str {
        "collector"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let takings = self.0.clone();
        registry.on_event(move |_, event| {
            if let Event::TaxPaid { source, zen, .. } = *event {
                takings.lock().unwrap().push((source, zen.0));
            }
        });
        Ok(())
    }
}

#[test]
fn the_taxes_of_two_sources_add_up_on_a_mix_and_an_open_window_is_told() {
    let takings = Takings::default();
    let mut source = source();
    source.plugins.push(Arc::new(Collector(takings.clone())));
    let mut kit = Kit::new(source.load().unwrap());
    let ann = crate::crafting::with_fragments(&mut kit);
    kit.act(|world| world.set_tax("king", Tax::Mix, 3, Vec::new()));
    kit.act(|world| world.set_tax("mayor", Tax::Mix, 2, Vec::new()));
    assert_eq!(kit.received(ann).last(), Some(&ServerMessage::TaxRate { tax: Tax::Mix, percent: 5 }));

    let mix = ClientMessage::Mix { recipe: 0, socket: 0 };
    kit.say(ann, "/setmoney 1049999");
    assert_told(&kit.request(ann, mix.clone()), "1,050,000");
    kit.say(ann, "/setmoney 1050000");
    kit.send(ann, mix);
    assert_eq!(kit.player(ann).character().zen, Zen(0));
    assert_eq!(*takings.lock().unwrap(), [("king", 30_000), ("mayor", 20_000)]);

    // A client remembers the tax on mixes, so it must be told that there is none any more.
    for source in ["king", "mayor"] {
        kit.act(|world| world.end_taxes(source));
    }
    assert!(kit.talk_to(ann, CHAOS_GOBLIN).contains(&ServerMessage::TaxRate { tax: Tax::Mix, percent: 0 }));
}
