//! Castle Siege outside its battle.

mod guardsman;
mod lord;
mod senior;
mod week;

use devias::world::Role;
use devias::world::host::GuildChange;
use devias_castle_siege::{Phase, Reign, Round, treasury};

use crate::*;

const CASTLE: &str = "seed-data/castle-siege/castle.toml";
const GUARD: MonsterKind = MonsterKind(220);
const SENIOR: MonsterKind = MonsterKind(223);
const GUARDSMAN: MonsterKind = MonsterKind(224);
const SIGN: ItemKind = ItemKind::new(14, 21);
const GUARDIAN: ItemKind = ItemKind::new(14, 31);

/// The shipped data, but one member is enough for a guild to register.
fn small_guilds() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[(CASTLE, "min_members = 20", "min_members = 1")]).load().unwrap()).clone()
}

/// A guild of one, whose master is named like it.
#[derive(Clone, Copy)]
struct House {
    master: Client,
    id: GuildId,
}

fn house(kit: &mut Kit, name: &str) -> House {
    let master = hero(kit, name, 200, GUARDSMAN);
    House { master, id: kit.form_guild(name, &[master]) }
}

/// The owner, beside the Senior with a hundred million Zen.
fn owner(kit: &mut Kit) -> House {
    let lords = house(kit, "Lords");
    kit.expect(lords.master, "/siege owner lords", "Lords owns the castle");
    kit.say(lords.master, "/setmoney 100000000");
    kit.go_to_npc(lords.master, SENIOR);
    lords
}

fn admit(kit: &mut Kit, house: House, client: Client, rank: GuildRank) {
    let character = kit.player(client).character().id;
    kit.change_guilds(GuildChange::Admit(house.id, character)).unwrap();
    if rank != GuildRank::Member {
        kit.change_guilds(GuildChange::SetRank(character, rank)).unwrap();
    }
}

fn ally(kit: &mut Kit, leader: House, follower: House) {
    kit.change_guilds(GuildChange::Ally(leader.id, follower.id)).unwrap();
    assert_eq!(kit.world().guilds().get(follower.id).unwrap().alliance, Some(leader.id));
}

fn news(messages: Vec<ServerMessage>) -> Option<CastleNews> {
    messages
        .into_iter()
        .find_map(|it| if let ServerMessage::CastleAffairs(news) = it { Some(news) } else { None })
}

#[track_caller]
fn ask(kit: &mut Kit, client: Client, request: CastleRequest) -> CastleNews {
    news(kit.request(client, request.into())).expect("an answer")
}

fn phase(kit: &Kit) -> Phase {
    Round::of(kit.world()).phase
}

fn set_clock(kit: &mut Kit, client: Client, time: &str) {
    kit.say(client, &format!("/clock {time}"));
    kit.wait_seconds(2);
}

#[track_caller]
fn register(kit: &mut Kit, client: Client) -> Registered {
    let CastleNews::Registered(result, _) = ask(kit, client, CastleRequest::Register) else { panic!() };
    result
}

fn hand_in(kit: &mut Kit, client: Client, count: usize) {
    for _ in 0..count {
        give(kit, client, SIGN, 3);
        assert!(matches!(ask(kit, client, CastleRequest::HandInSign), CastleNews::SignTaken(Ok(_))));
    }
}

fn sides(kit: &Kit) -> Vec<(u8, Vec<GuildId>)> {
    Round::of(kit.world()).sides.into_iter().map(|side| (side.number, side.guilds)).collect()
}

/// Copies what one channel has saved of the castle to another channel.
fn carry_over(from: &Kit, to: &mut Kit) {
    let values: Vec<_> = from.world().server_values_under("castle-siege/").collect();
    to.on_another_channel(|store| {
        for (key, json) in values {
            store.set_server_value(key, Some(json));
        }
    });
    to.wait_seconds(1);
}
