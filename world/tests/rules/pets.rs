//! The levels of the Dark Horse and the Dark Raven. The figures are those of MuMain's tooltips.

use devias_world::items::ItemState;
use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

const RAVEN: Slot = Slot::OFF_HAND;

fn lord(kit: &mut Kit, name: &str, command: u32) -> Client {
    let lord = caster(kit, name, LORD, 10);
    kit.say(lord, "/setlevel 350");
    kit.say(lord, &format!("/set cmd {command}"));
    kit.send(lord, ClientMessage::Drop { slot: RAVEN, at: HERE });
    lord
}

fn put_on(kit: &mut Kit, client: Client, name: &str, level: u8) {
    let pet = fresh(kit, name, level);
    wear(kit, client, pet, if name == "Dark Horse" { Slot::PET } else { RAVEN });
}

fn worn(kit: &Kit, client: Client, slot: Slot) -> ItemState {
    kit.player(client).belongings().get(Storage::INVENTORY, slot).unwrap().state
}

/// Kills a monster of this level, and returns the experience that the killer got.
fn hunt(kit: &mut Kit, client: Client, level: u16) -> u32 {
    let id = kit.id(client);
    let before = kit.player(client).character().experience;
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(SPIDER, Tile::new(101, 100), Direction::default());
    monster.figures = Some(Figures { level, health: 1, ..Figures::default() });
    let monster = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    assert!(kit.act(|world| world.kill_monster(monster, id)));
    (kit.player(client).character().experience - before) as u32
}

/// Returns the level and the experience that a tooltip shows.
fn ask(kit: &mut Kit, client: Client, place: PetPlace, slot: Slot) -> (u8, u32) {
    match kit.request(client, ClientMessage::AskAboutPet(place.bytes(true, slot)))[..] {
        [ServerMessage::Pet { level, experience, .. }] => (level, experience),
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn one_pet_gets_a_fifth_of_a_kill_and_two_get_a_tenth_each() {
    let mut kit = kit();
    let ann = lord(&mut kit, "Ann", 200);
    put_on(&mut kit, ann, "Dark Horse", 1);
    let alone = hunt(&mut kit, ann, 100) / 5;
    assert!(alone > 100);
    assert_eq!(ask(&mut kit, ann, PetPlace::Inventory, Slot::PET), (1, alone));
    put_on(&mut kit, ann, "Dark Raven", 1);
    let each = hunt(&mut kit, ann, 100) / 10;
    assert_eq!([Slot::PET, RAVEN].map(|slot| worn(&kit, ann, slot).pet_experience), [alone + each, each]);
}

/// Rows of the table of pets' levels: the level, its total experience, and the command that a raven needs.
const LEVELS: [(u8, u32, u32); 5] = [
    (2, 9_600, 215),
    (10, 2_000_000, 335),
    (25, 54_687_500, 560),
    (49, 694_129_100, 920),
    (50, 750_000_000, 935),
];

#[test]
fn each_level_has_its_experience_its_price_and_its_demands() {
    let mut kit = kit();
    let ann = lord(&mut kit, "Ann", 200);
    for (level, experience, command) in LEVELS {
        let horse = fresh(&kit, "Dark Horse", level);
        let raven = fresh(&kit, "Dark Raven", level);
        let items = &kit.world().data().items;
        assert_eq!(
            [horse, raven].map(|pet| items.buying_price(pet).0 / u32::from(level)),
            [2_000_000, 1_000_000]
        );
        for (pet, to, setting, needed) in
            [(horse, Slot::PET, "/setlevel", 218 + 2 * u32::from(level)), (raven, RAVEN, "/set cmd", command)]
        {
            let slot = give(&mut kit, ann, pet);
            assert_eq!(ask(&mut kit, ann, PetPlace::Inventory, slot), (level, experience));
            let put_on =
                ClientMessage::MoveItem { from: (Storage::INVENTORY, slot), to: (Storage::INVENTORY, to) };
            let fits = [needed - 1, needed].map(|figure| {
                kit.say(ann, &format!("{setting} {figure}"));
                matches!(kit.request(ann, put_on.clone())[0], ServerMessage::ItemMoved { .. })
            });
            assert_eq!(fits, [false, true], "{pet:?}");
            kit.send(ann, ClientMessage::Drop { slot: to, at: HERE });
        }
    }
}

#[test]
fn a_level_adds_to_the_ravens_blows_and_to_the_horses_protection() {
    for level in [1, 20, 50] {
        let mut kit = kit();
        let ann = lord(&mut kit, "Ann", 1000);
        kit.say(ann, "/set agi 400");
        let bare = kit.player(ann).sheet().get(Stat::BASE_DEFENSE);
        put_on(&mut kit, ann, "Dark Horse", level);
        put_on(&mut kit, ann, "Dark Raven", level);
        let sheet = kit.player(ann).sheet();
        let level = u32::from(level);
        assert_eq!(
            [Stat::MINIMUM_RAVEN, Stat::MAXIMUM_RAVEN, Stat::RAVEN_SPEED, Stat::RAVEN_ATTACK_RATE]
                .map(|stat| sheet.whole(stat)),
            [180 + 15 * level + 125, 200 + 15 * level + 250, 20 + level * 4 / 5 + 20, 1000 + 16 * level]
        );
        assert_eq!((sheet.get(Stat::BASE_DEFENSE) - bare).round(), f64::from(5 + 20 + 2 * level));
        assert_eq!((1000.0 * sheet.get(Stat::DAMAGE_TAKEN_FACTOR)).round(), f64::from(850 - 5 * level));
    }
}

#[test]
fn a_raven_waits_for_its_owners_command_and_each_rise_is_shown() {
    let mut kit = kit();
    let ann = lord(&mut kit, "Ann", 214);
    put_on(&mut kit, ann, "Dark Raven", 1);
    while worn(&kit, ann, RAVEN).pet_experience < 89_600 {
        hunt(&mut kit, ann, 300);
    }
    assert_eq!(worn(&kit, ann, RAVEN).level, 1);
    kit.say(ann, "/set cmd 230");
    hunt(&mut kit, ann, 1);
    let experience = worn(&kit, ann, RAVEN).pet_experience;
    let risen = ServerMessage::Pet { which: [0, 254, 1], level: 3, experience, durability: 255 };
    assert!(kit.received(ann).contains(&risen));
    assert_eq!(kit.player(ann).sheet().whole(Stat::RAVEN_LEVEL), 3);
}

#[test]
fn a_fallen_horse_loses_a_tenth_but_no_level_and_learns_nothing() {
    let rules = ("seed-data/rules.toml", "damage_per_pet_wear = 100000", "damage_per_pet_wear = 1");
    let fall = |level| {
        let mut kit = Kit::new(edited(&[rules]).load().unwrap());
        let ann = lord(&mut kit, "Ann", 200);
        put_on(&mut kit, ann, "Dark Horse", level);
        hunt(&mut kit, ann, 100);
        let before = ask(&mut kit, ann, PetPlace::Inventory, Slot::PET);
        brute(&mut kit, ann, SPIDER, 1000);
        kit.wait_until(|kit| worn(kit, ann, Slot::PET).durability == 0);
        hunt(&mut kit, ann, 100);
        (before, ask(&mut kit, ann, PetPlace::Inventory, Slot::PET))
    };
    let ((_, before), after) = fall(1);
    assert_eq!(after, (1, before - before / 10));
    assert_eq!(fall(10).1, (10, 2_000_000));
}

#[test]
fn a_pet_keeps_its_experience_through_a_crash_a_trade_and_the_vault() {
    let mut kit = kit();
    let ann = lord(&mut kit, "Ann", 200);
    put_on(&mut kit, ann, "Dark Horse", 7);
    let trained = (7, 583_100 + hunt(&mut kit, ann, 100) / 5);
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    let bob = lord(&mut kit, "Bob", 200);
    kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
    kit.send(
        ann,
        ClientMessage::MoveItem { from: (Storage::INVENTORY, Slot::PET), to: (Storage::TRADE, Slot(3)) },
    );
    assert_eq!(ask(&mut kit, ann, PetPlace::OwnOffer, Slot(3)), trained);
    assert_eq!(ask(&mut kit, bob, PetPlace::PartnersOffer, Slot(3)), trained);
    kit.wait_seconds(10);
    for side in [ann, bob] {
        kit.send(side, ClientMessage::AgreeToTrade(true));
    }
    visit(&mut kit, bob, "Lorencia", MonsterKind(240));
    let from = (Storage::INVENTORY, kit.slots_of(bob, ItemKind::new(13, 4))[0]);
    kit.send(bob, ClientMessage::MoveItem { from, to: (Storage::VAULT, Slot(9)) });
    let bob = kit.return_as(bob);
    assert_eq!(ask(&mut kit, bob, PetPlace::Vault, Slot(9)), (0, 0), "the vault is not open");
    visit(&mut kit, bob, "Lorencia", MonsterKind(240));
    assert_eq!(ask(&mut kit, bob, PetPlace::Vault, Slot(9)), trained);
}
