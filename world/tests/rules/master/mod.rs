//! Master levels and the master skill tree.

mod bots;
mod effects;
mod learning;
mod levels;
mod probes;
mod relearning;
mod samples;

use devias_world::Role;
use devias_world::characters::Mastery;
use devias_world::protocol::*;

use crate::*;
use samples::Sample;

const GRAND_MASTER: ClassId = ClassId(3);
const BLADE_MASTER: ClassId = ClassId(7);
const HIGH_ELF: ClassId = ClassId(11);
const DUEL_MASTER: ClassId = ClassId(13);
const LORD_EMPEROR: ClassId = ClassId(17);
const DIMENSION_MASTER: ClassId = ClassId(23);
const FIST_MASTER: ClassId = ClassId(25);
const THIRD_CLASSES: [ClassId; 7] =
    [GRAND_MASTER, BLADE_MASTER, HIGH_ELF, DUEL_MASTER, LORD_EMPEROR, DIMENSION_MASTER, FIST_MASTER];
const RULES: &str = "seed-data/master/master.toml";

/// Returns a world with edited data in which the third classes can be created.
fn kit_with(edits: &[(&str, &str, &str)]) -> Kit {
    Kit::new(game_with(edits))
}

fn game_with(edits: &[(&str, &str, &str)]) -> Game {
    let mut source = edited(edits);
    let classes = String::from_utf8(source.files.get("seed-data/classes.csv").unwrap().to_vec()).unwrap();
    source.files.add_edited("seed-data/classes.csv", classes.replace(",,,,yes,", ",yes,,,yes,"));
    source.load().unwrap()
}

/// Adds a game master of level 400 on the Silent Map.
fn master(kit: &mut Kit, name: &str, class: ClassId) -> Client {
    let client = kit.join_as(name, class, Role::GameMaster);
    kit.say(client, "/move Silent Map 100 100");
    kit.say(client, "/setlevel 400");
    client
}

fn mastery(kit: &Kit, client: Client) -> Mastery {
    kit.player(client).character().mastery.clone()
}

fn add_point(kit: &mut Kit, client: Client, skill: u16) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::AddMasterPoint(SkillId(skill)))
}

/// Spends points on a skill until it has this level.
#[track_caller]
fn raise(kit: &mut Kit, client: Client, skill: u16, level: u8) {
    while mastery(kit, client).level_of(SkillId(skill)) < level {
        let replies = add_point(kit, client, skill);
        assert!(matches!(replies[0], ServerMessage::Master(Master::Learnt { .. })), "{skill}: {replies:?}");
    }
}

/// Learns all that the first point of a skill needs, but not the skill itself.
fn open(kit: &mut Kit, client: Client, sample: &Sample) {
    let tree = samples::tree_of(sample.class);
    let rank_before = tree.iter().find(|other| other.is_a_rank_before(sample));
    for needed in tree.iter().filter(|other| sample.needs.contains(&other.skill)).chain(rank_before) {
        open(kit, client, needed);
        raise(kit, client, needed.skill, 10);
    }
}

/// Learns all that a skill needs, and then raises it to this level.
fn learn(kit: &mut Kit, client: Client, skill: u16, level: u8) {
    let tree = samples::tree_of(kit.player(client).character().class);
    open(kit, client, tree.iter().find(|sample| sample.skill == skill).unwrap());
    raise(kit, client, skill, level);
}

fn master_news(messages: Vec<ServerMessage>) -> Vec<Master> {
    let news = messages.into_iter().filter_map(|message| match message {
        ServerMessage::Master(news) => Some(news),
        _ => None,
    });
    news.collect()
}
