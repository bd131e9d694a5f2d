//! Crywolf, on the shipped data. The figures that are expected are those of the manual.

mod aftermath;
mod altars;
mod army;
mod decoys;
mod honest;
mod mishaps;
mod prizes;

use devias::world::Role;
use devias_crywolf::{MAP, RANKING};

use crate::*;

const FORTRESS: &str = "seed-data/crywolf/crywolf.toml";
const ZONE: &str = "Europe/Berlin";
const ELF: ClassId = ClassId(8);
const ALTARS: [Tile; 5] =
    [Tile::new(125, 27), Tile::new(126, 35), Tile::new(120, 38), Tile::new(115, 35), Tile::new(117, 27)];
const CAMP: Tile = Tile::new(233, 41);
const DARK_ELF: MonsterKind = MonsterKind(340);
const SORAM: MonsterKind = MonsterKind(341);
const TANKER: MonsterKind = MonsterKind(348);
const BALGASS: MonsterKind = MonsterKind(349);
const SCOUT: MonsterKind = MonsterKind(310);
const SMITH: MonsterKind = MonsterKind(251);
const BLESS: ItemKind = ItemKind::new(14, 13);

/// With this, Balgass comes 10 seconds into the battle.
const EARLY_BALGASS: (&str, &str, &str) = (FORTRESS, "balgass_after = \"10m\"", "balgass_after = \"10s\"");

fn quick_game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[EARLY_BALGASS]).load().unwrap()).clone()
}

/// Starts at a time of a Wednesday.
fn wednesday(game: Game, time: &str) -> Kit {
    Kit::at(game, &format!("2027-01-06T{time}"), ZONE, 0)
}

/// Returns a kit in which the altars have just opened, and the battle is 150 seconds away.
fn ready(game: Game) -> Kit {
    let mut kit = wednesday(game, "20:44:50");
    kit.wait_seconds(11);
    kit
}

/// Returns a character of level 300 on a tile of Crywolf, too tough to be killed by chance.
fn defender(kit: &mut Kit, name: &str, class: ClassId, tile: Tile) -> Client {
    let client = kit.join_as(name, class, Role::GameMaster);
    for command in ["/setlevel 300", "/set vit 60000", "/set agi 60000"] {
        kit.say(client, command);
    }
    go(kit, client, tile);
    let id = kit.id(client);
    kit.act(|world| world.heal(id));
    client
}

fn go(kit: &mut Kit, client: Client, tile: Tile) -> Vec<ServerMessage> {
    kit.say(client, &format!("/move {} {} {}", MAP.0, tile.x, tile.y))
}

fn knight(kit: &mut Kit, name: &str) -> Client {
    defender(kit, name, ClassId(4), CAMP)
}

/// Asks an altar for a contract. Returns what came back.
fn ask(kit: &mut Kit, elf: Client, altar: usize) -> Vec<ServerMessage> {
    let object = kit.nearest(elf, MonsterKind(205 + altar as u16)).object();
    kit.request(elf, Crywolf::ask_contract(object))
}

fn is_accepted(replies: &[ServerMessage]) -> bool {
    news(replies).iter().any(|it| matches!(it, Crywolf::Contract { accepted: true, .. }))
}

/// Returns an elf whose contract is being made.
fn elf_at(kit: &mut Kit, name: &str, altar: usize) -> Client {
    let elf = defender(kit, name, ELF, ALTARS[altar]);
    let replies = ask(kit, elf, altar);
    assert!(is_accepted(&replies), "{replies:?}");
    elf
}

/// Returns a battle that is 12 seconds old, with Balgass on the field, an elf at the first altar and a knight in the camp.
fn battle_of(game: Game) -> (Kit, Client, Client) {
    let mut kit = ready(game);
    kit.wait_seconds(140);
    let elf = elf_at(&mut kit, "Elf", 0);
    let ann = knight(&mut kit, "Ann");
    kit.wait_seconds(21);
    (kit, elf, ann)
}

fn battle() -> (Kit, Client, Client) {
    battle_of(quick_game())
}

fn slay(kit: &mut Kit, client: Client, count: usize, kind: MonsterKind) {
    assert_eq!(kit.kill(client, count, |monster| monster.kind() == kind), count);
}

fn news(messages: &[ServerMessage]) -> Vec<Crywolf> {
    let of_crywolf = |message: &ServerMessage| match message {
        ServerMessage::Crywolf(news) => Some(news.clone()),
        _ => None,
    };
    messages.iter().filter_map(of_crywolf).collect()
}

fn states(messages: &[ServerMessage]) -> Vec<(Occupation, CrywolfPhase)> {
    let state = |news| if let Crywolf::State(holder, phase) = news { Some((holder, phase)) } else { None };
    news(messages).into_iter().filter_map(state).collect()
}

fn request(code: PacketCode) -> ClientMessage {
    ClientMessage::Other { code, packet: vec![0xC1, 4, code.code, code.subcode.unwrap()] }
}

/// Asks for the state as a client does on arriving.
fn state(kit: &mut Kit, client: Client) -> (Occupation, CrywolfPhase) {
    states(&kit.request(client, request(Crywolf::ASK_STATE)))[0]
}

/// Returns the tiles of the living monsters of a kind in Crywolf.
fn all(kit: &Kit, kind: MonsterKind) -> Vec<Tile> {
    let monsters = kit.world().monsters_in(kit.world().standing_instance(MAP).unwrap());
    monsters.filter(|(_, it)| it.kind() == kind && it.is_alive()).map(|(_, it)| it.tile()).collect()
}

#[test]
fn the_six_states_follow_the_clock_and_only_crywolf_hears_them() {
    use CrywolfPhase as Phase;
    let mut kit = wednesday(game(), "20:29:50");
    let ann = defender(&mut kit, "Ann", ClassId(4), Tile::new(140, 20));
    let bob = kit.join("Bob");
    let scouts = all(&kit, SCOUT).len();
    assert!(scouts > 0 && kit.world().is_in_safe_zone(kit.id(ann)));
    kit.expect(ann, "/crywolf", "at peace");
    let expect = |kit: &mut Kit, seconds: u64, wanted: &[(Occupation, Phase)]| {
        kit.wait_seconds(seconds - 2);
        assert_eq!(states(&kit.received(ann)), [], "too early for {wanted:?}");
        kit.wait_seconds(2);
        assert_eq!(states(&kit.received(ann)), wanted);
        assert_eq!(news(&kit.received(bob)), []);
    };
    expect(&mut kit, 11, &[(Occupation::Peace, Phase::Notice)]);
    expect(&mut kit, 600, &[(Occupation::War, Phase::Approach)]);
    assert!(!kit.world().is_in_safe_zone(kit.id(ann)));
    assert_eq!([SCOUT, SMITH, DARK_ELF].map(|kind| all(&kit, kind).len()), [0, 0, 0]);
    assert_eq!([406, 407].map(|npc| all(&kit, MonsterKind(npc)).len()), [1, 1]);
    expect(&mut kit, 300, &[(Occupation::War, Phase::Ready)]);
    assert_eq!([DARK_ELF, TANKER, BALGASS].map(|kind| all(&kit, kind).len()), [12, 6, 0]);
    assert_eq!(kit.kill(ann, 1, |_| true), 0, "the army cannot be hurt while it waits");
    expect(&mut kit, 150, &[(Occupation::War, Phase::Battle), (Occupation::Occupied, Phase::Result)]);
    expect(&mut kit, 15, &[(Occupation::Occupied, Phase::CleanUp)]);
    assert_eq!([SCOUT, SMITH, DARK_ELF].map(|kind| all(&kit, kind).len()), [scouts, 0, 0]);
    expect(&mut kit, 10, &[(Occupation::Occupied, Phase::Idle)]);
    assert_eq!(all(&kit, MonsterKind(205)), []);
    assert_eq!(kit.request(bob, request(Crywolf::ASK_STATE)), []);
}

#[test]
fn it_is_announced_and_listed_and_a_game_master_can_start_and_stop_it() {
    let mut kit = wednesday(game(), "18:35");
    let ann = knight(&mut kit, "Ann");
    kit.expect(ann, "/raid post crywolf 20:30", "Crywolf");
    kit.expect(ann, "/event start Crywolf", "The battle begins in 18 min");
    kit.wait_seconds(10 * 60 + 1);
    assert_eq!(notices(&kit.received(ann)).matches("marches on Crywolf").count(), 8);
    assert_eq!(state(&mut kit, ann), (Occupation::War, CrywolfPhase::Approach));
    kit.expect(ann, "/crywolf", "The battle begins in 8 min");
    assert_eq!(kit.world().watchable_games().len(), 1);
    kit.expect(ann, "/event stop Crywolf", "This battle does not count");
    kit.wait_seconds(2);
    assert_eq!(state(&mut kit, ann), (Occupation::Peace, CrywolfPhase::Idle));
    assert_eq!(all(&kit, SMITH).len(), 1);
}

#[test]
fn mistakes_in_the_data_are_named() {
    let army = "seed-data/crywolf/army.csv";
    let edits = [
        ((FORTRESS, "balgass_after = \"10m\"", "balgass_after = \"15m\""), "nobody could win"),
        ((FORTRESS, ", \"117,27\"]", "]"), "clients know five altars"),
        ((FORTRESS, "from = 3001", "from = 1001"), "clients know five ranks"),
        ((FORTRESS, "monster_life = \"90%\"", "monster_life = \"0%\""), "would have no life"),
        ((army, "Soram (Army)", "Spider"), "has no role and no points"),
        ((army, "\"121,52\"", ""), "all artillery has a target"),
    ];
    let error = source(&edits.map(|(edit, _)| edit)).load().unwrap_err().to_string();
    for (_, problem) in edits {
        assert!(error.contains(problem), "no {problem:?} in {error}");
    }
    for (edit, problem) in [
        (("seed-data/mini-games/crywolf.toml", "32m 55s", "20m"), "take 1375 seconds"),
        ((army, "Balgass", "Soram (Army)"), "has 0 monsters whose role is boss"),
    ] {
        let error = source(&[edit]).load().unwrap_err().to_string();
        assert!(error.contains(problem), "no {problem:?} in {error}");
    }
    let game = source(&[(FORTRESS, "\"Lahap\"", "\"Werewolf Quarrel\"")]).load().unwrap();
    assert!(game.gaps().iter().any(|gap| gap.to_string().contains("Werewolf Quarrel is on no other map")));
}
