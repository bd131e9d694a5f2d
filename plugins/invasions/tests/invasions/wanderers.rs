//! Merchants who move from stop to stop.

use crate::*;

const MARLON: MonsterKind = MonsterKind(229);
const MARTIN: MonsterKind = MonsterKind(248);
const FILE: &str = "seed-data/wanderers.csv";

fn with_rows(rows: &str) -> GameSource {
    let mut source = source(&[]);
    source.files.add_patch(FILE, format!("npc,least_stay,most_stay,patch\n{rows}"));
    source
}

#[track_caller]
fn map_of(kit: &Kit, npc: MonsterKind) -> MapId {
    let standing = living(kit, npc);
    assert_eq!(standing.len(), 1);
    standing[0].0
}

#[test]
fn a_wanderer_is_at_one_stop_at_a_time_and_stays_as_long_as_its_row_says() {
    let mut kit = Kit::new(with_rows("Marlon,1m,3m,").load().unwrap());
    let mut moves = Vec::new();
    for second in (0..1500).step_by(5) {
        let map = map_of(&kit, MARLON);
        kit.wait_seconds(5);
        if map_of(&kit, MARLON) != map {
            moves.push((second, map));
        }
    }
    let stays: std::collections::BTreeSet<_> = moves.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert!(stays.len() > 2 && stays.iter().all(|stay| (60..=180).contains(stay)), "{stays:?}");
    let visited: std::collections::BTreeSet<_> = moves.iter().map(|(_, map)| map.0).collect();
    assert_eq!(Vec::from_iter(visited), [0, 2, 3, 7]);
}

#[test]
fn restarts_reloads_and_other_channels_find_it_at_the_same_stop() {
    let game = source(&[]).load().unwrap();
    let mut kit = Kit::new(game.clone());
    let map = map_of(&kit, MARLON);
    assert_eq!(map_of(&Kit::at(game.clone(), "2027-01-04T20:00", BERLIN, 7), MARLON), map);
    kit.crash();
    assert_eq!(map_of(&kit, MARLON), map);
    let mut renewed = source(&[]);
    for file in ["maps/00-lorencia.toml", "maps/03-noria.toml"] {
        renewed.files.add_patch(file, "spawns = [{ monster = 'Spider', area = '60,60' }]");
    }
    kit.reload(renewed.load().unwrap());
    assert_eq!(map_of(&kit, MARLON), map);
    let ann = kit.join("Ann");
    let name = &game.data.maps.get(map).unwrap().name;
    kit.expect(ann, "/merchants", &format!("Marlon is in {name}, at "));

    kit.reload(with_rows("Marlon,,,remove").load().unwrap());
    assert_eq!(living(&kit, MARLON).len(), 4);
}

#[test]
fn a_shop_closes_when_its_merchant_moves_on() {
    let mut kit = Kit::new(with_rows("Wandering Merchant Martin,1m,1m,").load().unwrap());
    let ann = kit.join("Ann");
    let (map, _, martin) = living(&kit, MARTIN)[0];
    let tile = martin.tile();
    for line in ["/set vit 60000", "/set agi 60000", "/setmoney 1000000"] {
        kit.say(ann, line);
    }
    kit.say(ann, &format!("/move {} {} {}", map.0, tile.x + 1, tile.y));
    kit.talk_to(ann, MARTIN);
    let buy = ClientMessage::Buy(Slot(0));
    assert!(kit.request(ann, buy.clone()).iter().any(|reply| matches!(reply, ServerMessage::Bought { .. })));

    kit.wait_until(|kit| map_of(kit, MARTIN) != map);
    // Only a change of map makes a client close the window.
    assert!(kit.received(ann).iter().any(|message| matches!(message, ServerMessage::MapChanged { .. })));
    let zen = kit.player(ann).character().zen;
    assert!(kit.request(ann, buy).contains(&ServerMessage::BuyRefused));
    assert_eq!(kit.player(ann).character().zen, zen);
    assert_eq!(kit.place(ann).0, map);
}

#[test]
fn a_row_that_makes_no_sense_is_named() {
    for (row, problem) in [
        ("Marlon,10s,1h,", "less than a minute"),
        ("Marlon,2h,1h,", "less than `least_stay`"),
        ("Spider,1h,1h,", "is not an NPC"),
    ] {
        let error = with_rows(row).load().unwrap_err().to_string();
        assert!(error.contains(problem) && error.contains("wanderers.csv:2"), "{error}");
    }
    let game = with_rows("Wandering Merchant Harold,1h,1h,").load().unwrap();
    assert!(game.data.warnings.iter().any(|warning| warning.problem.contains("cannot wander")));
}
