//! The recipes of the manual, loaded as they are printed there, and played.

use crate::*;

const MANUAL: &str = include_str!("../../docs/recipes.md");

/// Returns the shipped game with the files that stand under one heading. They must pass `devias check` without a remark.
fn recipe(heading: &str) -> Game {
    let section = MANUAL.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let mut source = source(&[]);
    // Text and code take turns, and the text before a block ends with the name of its file.
    let pieces: Vec<&str> = section.split("```").collect();
    for [text, block] in pieces.as_chunks().0 {
        let Some(before) = text.trim_end().strip_suffix("`:") else { continue };
        let path = before.rsplit('`').next().unwrap();
        source.files.add_patch(path, block.split_once('\n').unwrap().1);
    }
    let game = source.load().unwrap_or_else(|error| panic!("{error}"));
    assert!(!game.data.patches.is_empty() || source.files.paths() != crate::source(&[]).files.paths());
    assert_eq!([game.gaps(), game.data.warnings.clone()].concat(), []);
    game
}

#[test]
fn a_100x_server_with_resets() {
    let mut kit = Kit::new(recipe("A 100x server with resets"));
    let ann = kit.join("Ann");
    assert_eq!(kit.world().experience_gain(kit.id(ann), 7), 700);
    let weapon = (Storage::INVENTORY, Slot::WEAPON);
    kit.send(ann, ClientMessage::MoveItem { from: weapon, to: (Storage::INVENTORY, Slot(39)) });
    kit.say(ann, "/setmoney 310000000");
    for reset in 1..=20 {
        kit.say(ann, if reset <= 10 { "/setlevel 350" } else { "/setlevel 400" });
        kit.expect(ann, "/reset", &format!("That was reset {reset}."));
        kit.send(ann, ClientMessage::Ready);
    }
    assert_eq!(kit.player(ann).character().points, 10 * 400 + 10 * 300);
    kit.say(ann, "/setlevel 400");
    kit.expect(ann, "/grandreset now", "That was grand reset 1.");
    kit.send(ann, ClientMessage::Ready);
    kit.wait_seconds(2);
    let character = kit.player(ann).character();
    assert_eq!((character.level, character.points, character.zen), (1, 5000, Zen(0)));
    assert_eq!(kit.count(ann, ItemKind::new(14, 13)), 10);
}

#[test]
fn a_weekend_bonus_begins_on_friday_night_and_ends_on_monday() {
    let mut kit = Kit::at(recipe("A weekend bonus"), "2027-01-08T22:59:58", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    kit.expect(ann, "/rates", "Your rates here: experience x1, Zen x1, drops x1.");
    kit.wait_seconds(3);
    assert!(notices(&kit.received(ann)).contains("Happy Hour has begun: experience x1.5, Zen x2!"));
    kit.say(ann, "/clock 2027-01-09T00:30");
    kit.expect(ann, "/rates", "Your rates here: experience x3, Zen x2, drops x1.5.");
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, 10));
    assert_eq!(kit.player(ann).character().experience, 30);
    kit.wait_seconds(2);
    kit.say(ann, "/clock 2027-01-11T00:00");
    kit.wait_seconds(2);
    assert!(notices(&kit.received(ann)).contains("Weekend is over."));
}

#[test]
fn vip_time_gives_rates_and_life_until_it_ends() {
    let mut kit = Kit::new(recipe("VIP"));
    let ann = kit.join("Ann");
    let life = kit.player(ann).maximum().health;
    kit.expect(ann, "/vip give Ann Gold 30d", "VIP Gold: 30 days");
    kit.expect(ann, "/rates", "Your rates here: experience x1.5, Zen x2, drops x1.2.");
    assert_eq!(kit.player(ann).maximum().health, life + 100);
    kit.say(ann, "/clock 2027-02-03T20:01");
    kit.wait_seconds(2);
    assert!(notices(&kit.received(ann)).contains("Your time as VIP Gold is over."));
    assert_eq!(kit.player(ann).maximum().health, life);
}

#[test]
fn my_own_shop() {
    const MOSS: MonsterKind = MonsterKind(492);
    const BLESS: ItemKind = ItemKind::new(14, 13);
    const DRAGON_ARMOR: ItemKind = ItemKind::new(8, 1);

    let mut kit = Kit::new(recipe("My own shop"));
    let ann = kit.join("Ann");
    assert_eq!(kit.player(ann).character().zen.0, 50_000);
    assert_eq!(kit.count(ann, ItemKind::new(14, 1)), 15);

    kit.say(ann, "/item Jewel of Bless x21");
    kit.say(ann, "/move Lorencia 129 134");
    kit.talk_to(ann, MOSS);
    let quote = notices(&kit.request(ann, ClientMessage::Buy(Slot(0))));
    assert!(quote.contains("Jewel of Bless x20"), "{quote}");
    assert_eq!(kit.count(ann, DRAGON_ARMOR), 0);
    kit.wait_seconds(1);
    kit.send(ann, ClientMessage::Buy(Slot(0)));
    assert_eq!([kit.count(ann, BLESS), kit.count(ann, DRAGON_ARMOR)], [1, 1]);
}

#[test]
fn a_boss_on_friday_nights() {
    const KUNDUN: MonsterKind = MonsterKind(338);
    let mut kit = Kit::at(recipe("A boss on Friday nights"), "2027-01-08T20:58:50", "Europe/Berlin", 0);
    let ann = kit.join("Ann");
    kit.say(ann, "/set vit 60000");
    kit.received(ann);
    kit.wait_seconds(73);
    let heard = kit.received(ann);
    assert_told(&heard, "Friday Night Boss begins in 60 s");
    assert_told(&heard, "Friday Night Boss has begun in ");

    let mut bosses = Vec::new();
    for map in [0, 2, 3] {
        let monsters = kit.world().monsters_in(kit.world().standing_instance(MapId(map)).unwrap());
        bosses.extend(monsters.filter(|(_, it)| it.kind() == KUNDUN).map(|(_, it)| (map, it.tile())));
    }
    let [(map, tile)] = bosses[..] else { panic!("{bosses:?}") };
    kit.say(ann, &format!("/move {map} {} {}", tile.x, tile.y));
    assert_eq!(kit.kill(ann, 1, |monster| monster.kind() == KUNDUN), 1);
    assert_told(&kit.received(ann), "Ann has killed Illusion of Kundun 6");
    kit.wait_seconds(1);
    assert_eq!(lying(&kit, ann, ItemKind::new(14, 11)).len(), 1);
}

#[test]
fn easier_harmony() {
    let mut kit = Kit::new(recipe("Easier harmony"));
    let ann = kit.join("Ann");
    let gemstone = ItemKind::new(14, 41);
    kit.say(ann, "/move Kanturu Relics 82 104");
    kit.say(ann, "/item 14 41 0 30");
    for _ in 0..30 {
        kit.talk_to(ann, MonsterKind(368));
        let from = (Storage::INVENTORY, kit.slots_of(ann, gemstone)[0]);
        kit.send(ann, ClientMessage::MoveItem { from, to: (Storage::REFINERY, Slot(0)) });
        kit.send(ann, ClientMessage::Mix { recipe: 33, socket: 0 });
        kit.send(ann, ClientMessage::CloseChaosMachine);
    }
    assert_eq!(kit.count(ann, ItemKind::new(14, 42)), 30);
}
