//! Scripts and personal stores.

use devias_world::protocol::{ClientMessage, Slot, Storage, Zen};

use crate::*;

const SCRIPT: &str = r#"
devias.veto("open_store", function(player)
  if player.level < 20 then return "Grow first." end
end)
devias.veto("store_sale", function(buyer, keeper, item, price)
  if price > 100 then return keeper.name .. " asks too much of " .. buyer.name .. " for " .. item.name .. "." end
end)
devias.on("store_sale", function(buyer, keeper, item, price)
  buyer:tell(item.name .. " cost " .. price .. ", and " .. keeper.name .. (keeper.online and " is here." or " is offline."))
end)
"#;

#[test]
fn a_script_refuses_openings_and_sales_and_hears_of_a_sale_by_an_offline_keeper() {
    let (mut kit, ann) = kit_with(SCRIPT);
    let bob = kit.join("Bob");
    for client in [ann, bob] {
        for line in ["/move Lorencia 130 130", "/setlevel 10", "/setmoney 1000", "/item 14 13 0 2"] {
            kit.say(client, line);
        }
    }
    for (slot, (to, price)) in kit.slots_of(ann, BLESS).into_iter().zip([(204, 101), (205, 100)]) {
        kit.send(ann, ClientMessage::SetPrice { slot, price: Zen(price) });
        kit.send(
            ann,
            ClientMessage::MoveItem {
                from: (Storage::INVENTORY, slot),
                to: (Storage::PERSONAL_STORE, Slot(to)),
            },
        );
    }
    kit.expect(ann, "/openstore Gems", "Grow first.");
    kit.say(ann, "/setlevel 20");
    kit.say(ann, "/openstore Gems");
    let keeper = kit.player(ann).object();
    kit.disconnect(ann);

    kit.send(bob, ClientMessage::BrowseStore { keeper, name: ann.name });
    let mut buy =
        |slot| notices(&kit.request(bob, ClientMessage::BuyFromStore { keeper, name: ann.name, slot }));
    assert_eq!(buy(Slot(204)), "Ann asks too much of Bob for Jewel of Bless.");
    assert_eq!(buy(Slot(205)), "Jewel of Bless cost 100, and Ann is offline.");
    assert_eq!(zen(&kit, bob), 900);
    assert!(troubles(&kit).is_empty());
}
