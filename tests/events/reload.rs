//! New data under a running world.

use crate::*;

const SQUARES: &str = "seed-data/mini-games/devil-square.toml";
const RENA: ItemKind = ItemKind::new(14, 21);

fn enter_square(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 100, CHARON);
    give(kit, client, INVITATION, 1);
    kit.say(client, "/startds");
    kit.send(client, Tournament::DevilSquare.entry_request(1, 0xFF));
    assert!(is_playing(kit, client));
    client
}

#[test]
fn a_running_game_keeps_its_definition_and_the_next_has_the_new_one() {
    let mut kit = kit_with(&[(SQUARES, "fight = \"20m\"", "fight = \"3m\"")]);
    let ann = enter_square(&mut kit, "Ann");
    kit.reload(source(&[(SQUARES, "fight = \"20m\"", "fight = \"1m\"")]).load().unwrap());
    kit.wait_seconds(90);
    assert_told(&kit.received(ann), "3 min");
    let bob = enter_square(&mut kit, "Bob");
    kit.wait_seconds(90);
    assert_told(&kit.received(bob), "60 s");
    let session = kit.player(ann).session().unwrap();
    assert_eq!(kit.world().time_left(session).as_secs(), 90);
}

#[test]
fn a_game_whose_definition_is_removed_is_played_to_its_end() {
    let mut kit = kit_with(&[(SQUARES, "fight = \"20m\"", "fight = \"1m\"")]);
    let ann = enter_square(&mut kit, "Ann");
    let mut without = source(&[]);
    without.files.add_edited(SQUARES, "");
    kit.reload(without.load().unwrap());
    kit.wait_seconds(90 + 61);
    assert!(kit.received(ann).iter().any(|message| matches!(message, ServerMessage::Scores(_))));
}

#[test]
fn items_of_a_removed_kind_are_kept_until_it_returns() {
    let added = |row| {
        let mut source = source(&[]);
        let items = [source.files.get("seed-data/items.csv").unwrap(), row].concat();
        source.files.add_edited("seed-data/items.csv", items);
        source.load().unwrap()
    };
    let with_it = added(b"14,400,Keepsake,2,2,,,1,0\n");
    let kind = ItemKind::new(14, 400);
    let mut kit = Kit::new(with_it.clone());
    let ann = kit.join("Ann");
    give(&mut kit, ann, kind, 0);
    kit.reload(game());
    kit.fill_bag(ann);
    give(&mut kit, ann, RENA, 0);
    kit.restart_with(game());
    let ann = kit.return_as(ann);
    kit.wait_seconds(2);
    assert_eq!(kit.store.count(kind), 1);
    kit.reload(with_it);
    assert_eq!(kit.count(ann, kind), 1);
}

#[test]
fn spawns_and_rates_change_at_once_and_nobody_is_disconnected() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let count = |kit: &Kit, name| {
        kit.monsters(ann).filter(|it| kit.world().data().monsters.name(it.kind()) == name).count()
    };
    let spiders = count(&kit, "Spider");
    kit.reload(
        source(&[
            ("maps/00-lorencia.toml", "Pet Trainer", "Lugard"),
            ("seed-data/rules.toml", "zen = 1", "zen = 7"),
        ])
        .load()
        .unwrap(),
    );
    assert_eq!([count(&kit, "Pet Trainer"), count(&kit, "Lugard"), count(&kit, "Spider")], [0, 1, spiders]);
    assert!(kit.world().data().rules.zen_rate == 7.0 && !kit.is_closed(ann));
}

#[test]
fn players_of_a_removed_map_go_home() {
    let mut with_it = source(&[]);
    with_it.files.add_edited(
        "maps/99-garden.toml",
        "number = 99\nname = 'Garden'\nrespawn_gate = 17\nspawns = [{ monster = 'Spider', area = '9,9' }]",
    );
    let mut kit = Kit::new(with_it.load().unwrap());
    let ann = kit.join("Ann");
    kit.say(ann, "/move 99 10 10");
    assert_eq!(kit.place(ann).0, MapId(99));
    kit.reload(game());
    kit.wait_seconds(20);
    assert_eq!((kit.place(ann).0, kit.is_closed(ann)), (MapId(0), false));
}

#[test]
fn a_sessions_monsters_inflict_nothing_that_names_a_removed_stat() {
    let mut before = source(&[]);
    for (file, row) in
        [("seed-data/stats.csv", "my_slow,\n"), ("seed-data/buff-stats.csv", "Ice,my_slow,add,1,,,\n")]
    {
        let longer = [before.files.get(file).unwrap(), row.as_bytes()].concat();
        before.files.add_edited(file, longer);
    }
    let monsters = str::from_utf8(before.files.get("seed-data/monsters.csv").unwrap()).unwrap();
    let icy = |row: &str| if row.contains(",Cyclops,") { format!("{row}Ice\n") } else { format!("{row}\n") };
    before.files.add_edited("seed-data/monsters.csv", monsters.lines().map(icy).collect::<String>());
    let mut kit = Kit::new(before.load().unwrap());
    let ann = enter_square(&mut kit, "Ann");
    kit.say(ann, "/set agi 20");
    kit.reload(game());
    kit.wait_seconds(90 + 30);
    let hits = kit.received(ann).iter().filter(|message| matches!(message, ServerMessage::Hit(_))).count();
    assert!(hits > 20, "{hits}");
}

#[test]
fn a_game_that_was_renamed_can_still_be_stopped() {
    let mut kit = kit();
    let ann = enter_square(&mut kit, "Ann");
    kit.reload(source(&[(SQUARES, "\"devil-square-1\"", "\"first-square\"")]).load().unwrap());
    kit.say(ann, "/event stop devil square");
    assert_eq!((is_playing(&kit, ann), kit.count(ann, INVITATION)), (false, 1));
}
