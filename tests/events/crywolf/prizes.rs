//! Scores, ranks and prizes.

use super::*;

fn rank(messages: &[ServerMessage]) -> Vec<(u8, u32)> {
    let of_rank =
        |news| if let Crywolf::Rank { rank, experience } = news { Some((rank, experience)) } else { None };
    news(messages).into_iter().filter_map(of_rank).collect()
}

fn experience(kit: &Kit, client: Client) -> u64 {
    kit.player(client).character().experience
}

/// Counts the Jewels of Bless that lie at a player's feet.
fn jewels_at(kit: &Kit, client: Client) -> usize {
    lying(kit, client, BLESS).len()
}

#[test]
fn a_victory_pays_each_rank_and_a_jewel_to_the_altars_and_to_the_best_five() {
    let (mut kit, elf, ann) = battle();
    let places = [(30, 10), (30, 110), (30, 210), (130, 210), (230, 210)];
    let mut names = ["Bob", "Cat", "Dan", "Eve", "Idle"].into_iter();
    let [bob, cat, dan, eve, idle] =
        places.map(|(x, y)| defender(&mut kit, names.next().unwrap(), ClassId(4), Tile::new(x, y)));
    slay(&mut kit, bob, 1, DARK_ELF);
    slay(&mut kit, bob, 1, SORAM);
    slay(&mut kit, cat, 1, DARK_ELF);
    slay(&mut kit, dan, 1, TANKER);
    slay(&mut kit, eve, 1, SORAM);
    slay(&mut kit, ann, 2, DARK_ELF);
    kit.expect(bob, "/crywolf", "3,700");
    let before = experience(&kit, elf);
    slay(&mut kit, ann, 1, BALGASS);
    assert_eq!(experience(&kit, elf), before + 1_200_000);

    let heard = kit.received(idle);
    let shown = news(&heard);
    let [Crywolf::State(Occupation::Peace, CrywolfPhase::Result), _, Crywolf::Heroes(heroes)] =
        &shown[shown.len() - 3..]
    else {
        panic!("{shown:?}")
    };
    let heroes: Vec<_> = heroes.iter().map(|hero| format!("{} {}", hero.name, hero.score)).collect();
    assert_eq!(heroes, ["Ann 13000", "Elf 6000", "Bob 3700", "Cat 3000", "Dan 1000"]);
    assert_eq!(rank(&heard), [(0, 0)]);
    let ranks = [ann, elf, bob, cat, dan, eve].map(|client| rank(&kit.received(client)));
    assert_eq!(
        ranks,
        [[(4, 1_800_000)], [(3, 1_200_000)], [(2, 800_000)], [(1, 200_000)], [(0, 0)], [(0, 0)]]
    );
    assert_eq!(
        [ann, elf, bob, cat, dan, eve, idle].map(|client| jewels_at(&kit, client)),
        [1, 2, 1, 1, 1, 0, 0]
    );
    assert_eq!([ann, eve, idle].map(|client| score(&kit, client, RANKING)), [Some(13_000), Some(700), None]);
}

#[test]
fn a_defeat_pays_a_tenth_and_no_jewel_and_a_score_outlasts_a_lost_connection() {
    let (mut kit, elf, ann) = battle();
    slay(&mut kit, ann, 2, DARK_ELF);
    kit.disconnect(ann);
    kit.wait_seconds(3);
    let ann = kit.return_as(ann);
    let before = experience(&kit, ann);
    die(&mut kit, elf);
    assert_eq!(rank(&kit.received(ann)), [(3, 120_000)]);
    assert_eq!((experience(&kit, ann), jewels_at(&kit, ann)), (before + 120_000, 0));
    assert_eq!(score(&kit, elf, RANKING), None);
}

#[test]
fn one_who_is_dead_or_in_town_at_the_end_is_paid_and_death_costs_nothing() {
    let mut source = source(&[EARLY_BALGASS]);
    source.files.add_patch("seed-data/death-penalty.toml", "[[loss]]\nexperience = \"100%\"\n");
    let (mut kit, _, ann) = battle_of(source.load().unwrap());
    let dead = defender(&mut kit, "Dead", ClassId(4), Tile::new(30, 110));
    let away = knight(&mut kit, "Away");
    slay(&mut kit, dead, 1, DARK_ELF);
    slay(&mut kit, away, 1, DARK_ELF);
    kit.say(away, "/move Lorencia 130 130");
    let before = [dead, away].map(|client| experience(&kit, client));
    die(&mut kit, dead);
    slay(&mut kit, ann, 1, BALGASS);
    assert_eq!([dead, away].map(|client| experience(&kit, client)), before.map(|had| had + 200_000));
    assert_eq!(news(&kit.received(away)), []);
}

#[test]
fn a_prize_reaches_a_full_bag_later_and_is_paid_once_through_a_crash() {
    let (mut kit, _, ann) = battle();
    kit.fill_bag(ann);
    let jewels = kit.count(ann, BLESS);
    slay(&mut kit, ann, 1, BALGASS);
    let paid = experience(&kit, ann);
    kit.crash();
    let ann = kit.return_as(ann);
    kit.wait_seconds(30);
    assert_eq!((experience(&kit, ann), score(&kit, ann, RANKING)), (paid, Some(7000)));
    assert_eq!(state(&mut kit, ann), (Occupation::Peace, CrywolfPhase::Idle));
    assert_eq!(kit.count(ann, BLESS), jewels);
    let id = kit.id(ann);
    kit.act(|world| world.exchange(id, &[(BLESS, 5)], &[])).unwrap();
    kit.disconnect(ann);
    let ann = kit.return_as(ann);
    kit.wait_seconds(10);
    assert_eq!(kit.count(ann, BLESS), jewels - 5 + 1);
}
