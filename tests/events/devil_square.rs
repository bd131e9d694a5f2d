use devias_devil_square::RANKING;

use crate::*;

const ARCHER: MonsterKind = MonsterKind(15);
const CYCLOPS: MonsterKind = MonsterKind(17);
const HELL_HOUND: MonsterKind = MonsterKind(5);
const GORGON: MonsterKind = MonsterKind(18);

fn entrant(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 100, CHARON);
    give(kit, client, INVITATION, 1);
    kit.send(client, Tournament::DevilSquare.entry_request(1, 0xFF));
    assert_eq!(kit.place(client).0, MapId(9));
    client
}

#[test]
fn waves_come_and_stop_coming_back_at_their_times() {
    let mut kit = kit();
    let ann = entrant(&mut kit, "Ann");
    let count = |kit: &Kit, kinds: [MonsterKind; 4]| {
        kinds.map(|kind| kit.monsters(ann).filter(|it| it.kind() == kind).count())
    };
    let kinds = [ARCHER, CYCLOPS, HELL_HOUND, GORGON];
    kit.wait_seconds(89);
    assert_eq!(count(&kit, kinds), [0; 4]);
    kit.wait_seconds(1);
    assert_eq!(count(&kit, kinds), [35, 35, 0, 0]);
    kit.kill(ann, 70, |_| true);
    kit.wait_seconds(5 * 60);
    assert_eq!(count(&kit, kinds), [35, 35, 35, 0]);
    kit.wait_seconds(2 * 60);
    kit.kill(ann, 500, |_| true);
    kit.wait_seconds(60);
    assert_eq!(count(&kit, kinds), [0, 0, 35, 0]);
    kit.wait_seconds(7 * 60);
    assert_eq!(kit.kill(ann, 500, |monster| monster.kind() == GORGON), 5);
    kit.wait_seconds(60);
    assert_eq!(count(&kit, kinds)[3], 0);
}

#[test]
fn survivors_are_ranked_by_kills_and_paid_by_rank_and_the_dead_get_nothing() {
    let mut kit =
        kit_with(&[("seed-data/mini-games/devil-square.toml", "fight = \"20m\"", "fight = \"1m\"")]);
    let players = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"].map(|name| entrant(&mut kit, name));
    assert!(players.iter().all(|it| kit.player(*it).instance() == kit.player(players[0]).instance()));
    kit.wait_seconds(90);
    for (player, kills) in players.into_iter().zip([2, 9, 4, 1, 3, 20]) {
        assert_eq!(kit.kill(player, kills, |_| true), kills);
    }
    die(&mut kit, players[5]);
    kit.wait_seconds(60);

    assert_eq!(players.map(|it| zen(&kit, it)), [15_000, 30_000, 25_000, 0, 20_000, 0]);
    assert_eq!(
        players.map(|it| score(&kit, it, RANKING)),
        [Some(2), Some(9), Some(4), Some(1), Some(3), None]
    );
    let heard = kit.received(players[2]);
    let table =
        heard.iter().find_map(|it| if let ServerMessage::Scores(table) = it { Some(table) } else { None });
    let Some(ScoreTable::Square { rank: 2, ranked }) = table else { panic!("{table:?}") };
    let rows: Vec<_> = ranked.iter().map(|row| (row.name.as_str(), row.points, row.experience)).collect();
    assert_eq!(rows, [("Bob", 9, 6000), ("Cat", 4, 4000), ("Eve", 3, 2000), ("Ann", 2, 1000), ("Dan", 1, 0)]);
    assert_eq!(
        countdowns(&heard),
        [Countdown::SquareEntryCloses, Countdown::SquareBegins, Countdown::SquareEnds]
    );
    assert_eq!(kit.monsters(players[0]).count(), 0);
    assert_told(&kit.received(players[5]), "You are out of Devil Square");

    kit.wait_seconds(180);
    assert!(players.iter().all(|it| kit.place(*it).0 == MapId(3) && kit.count(*it, INVITATION) == 0));
}

#[test]
fn each_level_band_has_its_square_and_some_classes_get_in_earlier() {
    use TournamentEntry::*;
    let mut kit = kit();
    let knight = ClassId(4);
    let gladiator = ClassId(12);
    let master = ClassId(7);
    let cases = [
        (knight, 14, 1, LevelTooLow),
        (knight, 15, 1, Entered),
        (knight, 131, 1, LevelTooHigh),
        (knight, 131, 2, Entered),
        (knight, 400, 6, Entered),
        (knight, 400, 7, LevelTooLow),
        (gladiator, 10, 1, Entered),
        (gladiator, 111, 1, LevelTooHigh),
        (gladiator, 111, 2, Entered),
        (master, 400, 7, Entered),
    ];
    for (number, (class, level, square, answer)) in cases.into_iter().enumerate() {
        let client = kit.join(&format!("Case{number}"));
        kit.disconnect(client);
        let record = kit.store.characters.values_mut().find(|it| it.character.name == client.name).unwrap();
        record.character.class = class;
        record.character.level = level;
        let client = kit.return_as(client);
        kit.go_to_npc(client, CHARON);
        give(&mut kit, client, INVITATION, square);
        let replies = kit.request(client, Tournament::DevilSquare.entry_request(square, 0xFF));
        assert_eq!(
            replies[0],
            ServerMessage::TournamentEntry(Tournament::DevilSquare, answer),
            "case {number}"
        );
        assert_eq!(is_playing(&kit, client), answer == Entered);
    }
}

#[test]
fn an_invitation_of_another_level_is_refused_and_a_pass_loses_one_piece() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann", 100, CHARON);
    give(&mut kit, ann, INVITATION, 2);
    let replies = kit.request(ann, Tournament::DevilSquare.entry_request(1, 12));
    assert_eq!(
        replies[0],
        ServerMessage::TournamentEntry(Tournament::DevilSquare, TournamentEntry::WrongTicket)
    );
    assert_told(&replies, "Devil's Invitation +1");
    kit.say(ann, "/item 13 46 0 3");
    kit.send(ann, Tournament::DevilSquare.entry_request(1, 12));
    assert!(is_playing(&kit, ann));
    assert_eq!([INVITATION, ItemKind::new(13, 46)].map(|kind| kit.count(ann, kind)), [1, 2]);
}
