//! A channel whose shared state is at its stated limits.

use std::time::Duration;

use devias::world::host::{Channel, GuildChange, ImportedGuild, Input, Now, Output, StateRecord, StoreReply};
use devias::world::monsters::{Figures, NewMonster};
use devias::world::protocol::*;
use devias::world::saving::Owner;
use devias::world::testkit::{Client, Kit};
use devias::world::{AccountId, GameSource, Role, Text};
use devias_saucer::cookies::{self, Cookies};
use serde_json::json;

const PLAYERS: usize = 1000;
/// A client has room for 399 others.
const IN_SIGHT: usize = 400;
/// One short of the limit, so that another can be opened.
const TABLES: usize = 999;
const PAGES_PER_PANEL: usize = 300;
const WIZARD: ClassId = ClassId(0);
const SILENT_MAP: &str = "Silent Map";
pub const HERE: Tile = Tile::new(100, 100);

/// What the crowd stands among.
#[derive(Clone, Copy)]
pub struct Scenery {
    pub vault: ObjectId,
    pub shop: ObjectId,
    pub goblin: ObjectId,
    pub lahap: ObjectId,
    pub monster: ObjectId,
    pub neighbour: ObjectId,
    /// A player on the same map who sees nothing of the crowd.
    pub stranger: Client,
}

/// The kit makes copies of all that it sees, so the channel is driven without it.
pub struct Crowd {
    pub channel: Channel,
    pub now: Now,
    /// They are in the middle of it, well equipped, and have done nothing yet.
    pub actors: Vec<(Client, AccountId)>,
}

/// Nothing runs out while the requests are tried.
fn source() -> GameSource {
    let mut files = devias::built_in_files();
    for (file, from, to) in [
        ("seed-data/rules.toml", "lifetime = \"60s\"", "lifetime = \"1h\""),
        ("seed-data/mini-games/poker.toml", "lobby_time = \"10m\"", "lobby_time = \"1h\""),
        ("seed-data/mini-games/crumble-strike.toml", "recruiting_time = \"5m\"", "recruiting_time = \"1h\""),
    ] {
        assert!(files.replace(file, from, to), "{file} does not say {from}");
    }
    GameSource { files, plugins: devias::plugins(), ..GameSource::default() }
}

/// 49 raids of 39 people who offer every role: one short of each limit.
fn plan_raids(kit: &mut Kit) {
    let person = |account: usize| json!({"account": account + 100_000, "name": "TenLetters", "roles": ["DPS", "Healer", "Tank"]});
    let plan = |number: usize| {
        json!({
            "number": number, "game": "Friday's fortress", "at": "2027-01-08T19:30:00Z", "is_reminded": false,
            "poster": 100_000, "poster_name": "TenLetters", "people": (0..39).map(person).collect::<Vec<_>>(),
        })
    };
    let json = json!({"last_number": 49, "all": (1..=49).map(plan).collect::<Vec<_>>()}).to_string();
    let record = StateRecord { owner: Owner::Channel, key: "raids.plans".into(), version: 1, json };
    kit.store.states.insert((record.owner, record.key.clone()), record);
    kit.crash();
}

fn open_tables(kit: &mut Kit) {
    let hosts: Vec<_> = (0..TABLES).map(|number| kit.join(&format!("Host{number}"))).collect();
    kit.pause_store(true);
    for host in hosts {
        let account = kit.player(host).character().account;
        kit.act(|world| cookies::give(world, account, Cookies(1000), Text::plain("a start"))).unwrap();
        kit.say(host, "/poker open");
        kit.say(host, "/crumble spawn dps");
        kit.disconnect(host);
    }
    kit.pause_store(false);
    assert_eq!(kit.world().sessions().filter(|(_, session)| session.resumes()).count(), 2 * TABLES);
}

/// Makes the crowd one alliance of full guilds.
fn form_guilds(kit: &mut Kit, crowd: &[Client]) {
    let mut leader = None;
    for (number, members) in crowd.chunks(GuildList::MOST_MEMBERS.into()).enumerate() {
        let members =
            members.iter().map(|member| (kit.player(*member).character().id, GuildRank::Member)).collect();
        let name = Name::new(&format!("Guild{number}")).unwrap();
        let import =
            GuildChange::Import(Box::new(ImportedGuild { name, members, ..ImportedGuild::default() }));
        let guild = kit.change_guilds(import).unwrap();
        match leader {
            Some(leader) => _ = kit.change_guilds(GuildChange::Ally(leader, guild)).unwrap(),
            None => leader = Some(guild),
        }
    }
}

fn set_scenery(kit: &mut Kit, first: Client, stranger: Client) -> Scenery {
    let instance = kit.player(first).instance();
    let mut spawn = |kind, tile| {
        let mut monster = NewMonster::new(MonsterKind(kind), tile, Direction::default());
        monster.figures = Some(Figures { level: 1, health: u32::MAX, ..Figures::default() });
        let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
        kit.world().monster(id).unwrap().object()
    };
    let [vault, shop, goblin, lahap] =
        [(240, 98), (253, 99), (238, 101), (256, 102)].map(|(kind, x)| spawn(kind, Tile::new(x, 98)));
    let field = Rect::new(Tile::new(97, 101), Tile::new(103, 104));
    let castle_gates: Vec<_> = field.tiles().map(|tile| spawn(131, tile)).collect();
    kit.act(|world| {
        for _ in 0..GroundId::COUNT {
            world.drop_loot(instance, HERE, Loot::Zen(Zen(1)), None);
        }
    });
    let neighbour = kit.player(first).object();
    Scenery { vault, shop, goblin, lahap, monster: castle_gates[3], neighbour, stranger }
}

fn equip(kit: &mut Kit, actor: Client) {
    for command in ["/setlevel 400", "/set ene 30000", "/set vit 60000", "/setmoney 1000000000"] {
        kit.say(actor, command);
    }
    // The scrolls of Evil Spirit and Teleport.
    for number in [8, 5] {
        kit.say(actor, &format!("/item 15 {number}"));
        let slot = kit.slots_of(actor, ItemKind::new(15, number))[0];
        kit.send(actor, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    }
    kit.say(actor, "/item 14 13 0 60");
    let account = kit.player(actor).character().account;
    kit.act(|world| cookies::give(world, account, Cookies(1_000_000), Text::plain("a start"))).unwrap();
    kit.send(actor, ClientMessage::ListCommands);
}

/// All commands that a game master's command window lists.
pub fn all_commands() -> Vec<MenuEntry> {
    let mut kit = Kit::new(source().load().unwrap());
    let master = kit.join("Master");
    match kit.request(master, ClientMessage::ListCommands).pop() {
        Some(ServerMessage::Menu(entries)) => entries,
        other => panic!("{other:?}"),
    }
}

impl Crowd {
    pub fn gather(actors: usize, enforces_budgets: bool) -> (Crowd, Scenery) {
        let mut kit = Kit::new(source().load().unwrap());
        plan_raids(&mut kit);
        open_tables(&mut kit);
        let mut players = Vec::new();
        for number in 0..PLAYERS {
            let client = kit.join_as(&format!("Hero{number}"), WIZARD, Role::GameMaster);
            let place = match number {
                _ if number <= actors => format!("{SILENT_MAP} {} {}", HERE.x, HERE.y),
                ..IN_SIGHT => format!("{SILENT_MAP} 108 108"),
                _ => format!("{SILENT_MAP} {} {}", 10 + number % 24 * 10, 150 + number / 24 * 2),
            };
            kit.say(client, &format!("/move {place}"));
            players.push(client);
        }
        form_guilds(&mut kit, &players[..IN_SIGHT]);
        let scenery = set_scenery(&mut kit, players[0], players[PLAYERS - 1]);
        kit.pause_store(true);
        for actor in &players[1..=actors] {
            equip(&mut kit, *actor);
        }
        kit.pause_store(false);
        // They look around again, and in a crowd see what is nearest.
        for actor in &players[1..=actors] {
            kit.say(*actor, &format!("/move {SILENT_MAP} {} {}", HERE.x, HERE.y));
        }
        for number in 0..PAGES_PER_PANEL {
            for panel in [devias_raids::PANEL, devias_saucer::poker::PANEL, devias_crumble_strike::PANEL] {
                kit.browse(&format!("Host{number}"), panel);
            }
        }
        let actors = players[1..=actors]
            .iter()
            .map(|actor| (*actor, kit.player(*actor).character().account))
            .collect();
        kit.enforce_budgets(enforces_budgets);
        let (channel, now) = kit.into_channel();
        (Crowd { channel, now, actors }, scenery)
    }

    /// Lets time pass, with a store that writes at once. Returns the output.
    pub fn wait(&mut self, time: Duration) -> Vec<Output> {
        self.now = Now { moment: self.now.moment + time, wall: self.now.wall + time };
        self.channel.advance(self.now);
        if let Some(checkpoint) = self.channel.take_checkpoint() {
            let saved = StoreReply::Saved {
                number: checkpoint.number,
                repeated: Vec::new(),
                claims: Vec::new(),
                server_values: None,
                social: None,
            };
            self.channel.handle(self.now, Input::Store(saved));
        }
        self.channel.drain_output().collect()
    }
}
