//! Items' options in the server's packets.

use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::ServerMessage as M;
use devias_protocol::*;

use crate::hex;
use crate::replies::{is, item, player, wearing, writes};

#[test]
fn item_options() {
    let sword = ItemView { skill: true, luck: true, option: 4, ..item(0, 19, 15, 0xA8) };
    is(Classic, M::Inventory(vec![(Slot(0), sword)]), "C40013F31001 00 13FCA840000000FFFFFFFFFF");
    let gloves = ItemView { excellent: 4, ..item(10, 5, 0, 30) };
    is(Extended, M::Inventory(vec![(Slot(5), gloves)]), "C4000DF31001 05 A005001E0804");
}

#[test]
fn ancient_harmony_and_level_380_options() {
    let worn = |item| M::Inventory(vec![(Slot(3), item)]);
    let ancient = ItemView { ancient: Some(Ancient { variant: 2, bonus: 1 }), ..item(8, 1, 0, 88) };
    is(Classic, worn(ancient), "C40013F31001 03 0100580006 80 00 FFFFFFFFFF");
    is(Extended, worn(ancient), "C4000DF31001 03 8001005810 12");
    let harmony = Some(Harmony { option: 7, level: 9 });
    let reinforced = ItemView { harmony, guardian: true, option: 1, excellent: 8, ..item(8, 29, 9, 90) };
    is(Classic, worn(reinforced), "C40013F31001 03 1D495A0800 88 79 FFFFFFFFFF");
    is(Extended, worn(reinforced), "C4000FF31001 03 801D095A69 01 08 79");
}

#[test]
fn sockets() {
    let held = |sockets| {
        M::Inventory(vec![
            (Slot(0), ItemView { sockets, ..item(0, 26, 0, 90) }),
            (Slot(12), item(1, 0, 0, 18)),
        ])
    };
    let mut sockets = Sockets::empty(3);
    let axe = "0C 00001200001000FFFFFFFFFF";
    is(Classic, held(sockets), &format!("C40020F31002 00 1A005A000000 FF FEFEFEFFFF {axe}"));
    is(Extended, held(sockets), "C40016F31002 00 001A005A80 F3 FEFEFE 0C 1000001200");
    // Clients divide the byte by 50, and add 1 for the tier.
    assert!(sockets.set(0, Some(SeedSphere { option: 0, tier: 1 })));
    assert!(sockets.set(2, Some(SeedSphere { option: 32, tier: 5 })));
    sockets.bonus = Some(0);
    is(Classic, held(sockets), &format!("C40020F31002 00 1A005A000000 00 00FEE8FFFF {axe}"));
    is(Extended, held(sockets), "C40016F31002 00 001A005A80 03 00FEE8 0C 1000001200");

    let before = sockets;
    for (socket, option, tier) in [(3, 0, 1), (255, 0, 1), (1, 50, 1), (1, 0, 0), (1, 0, 6)] {
        assert!(!sockets.set(socket, Some(SeedSphere { option, tier })));
    }
    assert_eq!(sockets, before);
    assert!(M::decode(Extended, &hex("C4000EF31001 00 001A005A80 03 00")).is_err());
}

/// OpenMU marks an ancient weapon with the same bit as an excellent one, a byte later.
#[test]
fn an_appearance_shows_ancient_pieces_and_a_full_set() {
    let axe = ItemView { ancient: Some(Ancient { variant: 1, bonus: 1 }), ..item(1, 0, 0, 18) };
    let appearance = Appearance { full_ancient_set: true, ..wearing(4, &[(0, axe)]) };
    writes(
        Classic,
        player(0x33B, "Nbcla6", Tile::new(0x88, 0x82), appearance, true),
        "C200291201 833B8882 2000FFFFFFF3000000F8000520FFFFFF0000 4E62636C613600000000 8882 03 00",
    );
    writes(
        Extended,
        player(0x200, "test9Dk", Tile::new(0x8D, 0x84), appearance, false),
        "C200361200028D848D84 03 001D001D007465737439446B000000\
         0410100004FFFF00FFFF00FFFF00FFFF00FFFF00FFFF00FFFFFFFF 00",
    );
}

#[test]
fn others_see_ancient_pieces() {
    let helm = ItemView { ancient: Some(Ancient { variant: 2, bonus: 2 }), ..item(7, 5, 0, 50) };
    let put_on = M::Equipped { id: ObjectId(0x33B), slot: Slot(2), item: Some(helm), full_ancient_set: true };
    writes(Classic, put_on.clone(), "C11125033B 05 20 32 00 0A 70 00 FFFFFFFFFF");
    writes(Extended, put_on, "C10E2500 3B03 02 07 0500 00 00 02 01");
}
