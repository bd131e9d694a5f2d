//! The battle of Castle Siege. The kit has no terrain, so only gates bar the way.

mod crown;
mod defences;
mod endings;
mod fair_fight;
mod sides;

use devias::world::guilds::{GuildId, GuildRank};
use devias::world::host::GuildChange;
use devias::world::mini_games::Team;
use devias::world::monsters::Monster;
use devias_castle_siege::{KIND, Phase, RANKING, Reign, Round};

use crate::*;

const FILE: &str = "seed-data/castle-siege/battle.toml";
const VALLEY: MapId = MapId(30);
const GATE: MonsterKind = MonsterKind(277);
const STATUE: MonsterKind = MonsterKind(283);
const CROWN: MonsterKind = MonsterKind(216);
const SWITCHES: [(MonsterKind, Tile); 2] =
    [(MonsterKind(217), Tile::new(168, 194)), (MonsterKind(218), Tile::new(183, 195))];
const AT_CROWN: Tile = Tile::new(176, 210);
/// Before the outer gates, out of the towers' reach.
const FIELD: Tile = Tile::new(93, 90);
const SATURDAY_EVENING: &str = "2027-01-09T19:59";

/// A real battle that has just begun. The Lions own the castle, and the Wolves attack it.
struct Siege {
    kit: Kit,
    /// The master, and a member.
    lions: [Client; 2],
    /// The master, a battle master and an assistant.
    wolves: [Client; 3],
    owner: GuildId,
    attacker: GuildId,
}

/// Too tough to be killed by chance.
fn soldier(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    for command in ["/setlevel 300", "/set vit 60000", "/set agi 3000", "/set ene 3000"] {
        kit.say(client, command);
    }
    go(kit, client, FIELD);
    client
}

fn go(kit: &mut Kit, client: Client, tile: Tile) -> Vec<ServerMessage> {
    kit.say(client, &format!("/move 30 {} {}", tile.x, tile.y))
}

impl Siege {
    fn before(game: Game) -> Siege {
        let mut kit = Kit::at(game, SATURDAY_EVENING, "UTC", 1);
        let lions = ["Leo", "Lia"].map(|name| soldier(&mut kit, name));
        let wolves = ["Wolf", "Wim", "Wen"].map(|name| soldier(&mut kit, name));
        let owner = kit.form_guild("Lions", &lions);
        let attacker = kit.form_guild("Wolves", &wolves);
        for (client, rank) in [(wolves[1], GuildRank::BattleMaster), (wolves[2], GuildRank::Assistant)] {
            let character = kit.player(client).character().id;
            kit.change_guilds(GuildChange::SetRank(character, rank)).unwrap();
        }
        kit.say(lions[0], "/siege owner Lions");
        kit.say(lions[0], "/siege enlist Wolves");
        Siege { kit, lions, wolves, owner, attacker }
    }

    fn new() -> Siege {
        Siege::before(game()).begun()
    }

    fn begun(mut self) -> Siege {
        self.kit.wait_until(|kit| Round::of(kit.world()).phase == Phase::Battle);
        self
    }

    fn break_statues(&mut self) {
        assert_eq!(self.kit.kill(self.wolves[0], 4, |monster| monster.kind() == STATUE), 4);
    }

    /// Makes three players hold the switches and the crown.
    fn seal(&mut self, [master, first, second]: [Client; 3]) -> Vec<ServerMessage> {
        for (client, (switch, tile)) in [first, second].into_iter().zip(SWITCHES) {
            go(&mut self.kit, client, tile);
            self.kit.talk_to(client, switch);
        }
        go(&mut self.kit, master, AT_CROWN);
        self.kit.talk_to(master, CROWN)
    }

    fn capture(&mut self) {
        self.break_statues();
        self.seal(self.wolves);
        self.kit.wait_seconds(61);
        assert_eq!(side(&self.kit, self.wolves[0]), Some(1));
    }

    fn end(&mut self) {
        self.kit.expect(self.wolves[0], "/siege time 0", "The battle ends");
        self.kit.wait_seconds(2);
    }

    fn holder(&self) -> Option<GuildId> {
        Reign::of(self.kit.world()).owner
    }

    fn log_all_in(&mut self) {
        for client in self.lions.iter_mut().chain(&mut self.wolves) {
            *client = self.kit.return_as(*client);
        }
    }
}

fn side(kit: &Kit, client: Client) -> Option<u8> {
    kit.player(client).map_team().map(|Team(side)| side)
}

fn time_left(kit: &Kit) -> Option<u64> {
    let (session, _) = kit.world().sessions().find(|(_, session)| session.definition().kind == KIND)?;
    Some(kit.world().time_left(session).as_secs())
}

fn news_in(messages: &[ServerMessage]) -> Vec<SiegeBattle> {
    let news = messages.iter().filter_map(|message| match message {
        ServerMessage::SiegeBattle(news) => Some(news.clone()),
        _ => None,
    });
    news.collect()
}

fn heard(kit: &mut Kit, client: Client) -> Vec<SiegeBattle> {
    news_in(&kit.received(client))
}

fn on_map(kit: &Kit, kind: MonsterKind) -> Vec<&Monster> {
    let all = kit.world().monsters_in(kit.world().standing_instance(VALLEY).unwrap());
    all.map(|(_, monster)| monster).filter(|monster| monster.kind() == kind && monster.is_alive()).collect()
}

fn is_in(kit: &Kit, client: Client, [x1, y1, x2, y2]: [u8; 4]) -> bool {
    let (map, tile) = kit.place(client);
    map == VALLEY && Rect::new(Tile::new(x1, y1), Tile::new(x2, y2)).contains(tile)
}

fn is_in_attackers_camp(kit: &Kit, client: Client) -> bool {
    is_in(kit, client, [62, 27, 121, 38])
}

fn strike(kit: &mut Kit, client: Client, target: ObjectId) -> Vec<ServerMessage> {
    kit.wait_seconds(1);
    kit.request(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() })
}

/// By a blow that never misses. The victim has returned afterwards.
fn slay(kit: &mut Kit, killer: Client, victim: Client) {
    let ids = [killer, victim].map(|client| kit.id(client));
    assert!(kit.act(|world| world.hurt_foe(ids[0], ids[1], 1_000_000_000)));
    kit.wait_until(|kit| !kit.player(victim).is_dead());
}
