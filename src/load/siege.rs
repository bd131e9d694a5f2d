//! The workload of Castle Siege. All clients stand in one view, on four sides, and each casts two area skills a second.

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::{Emblem, GuildId, GuildRank, MapId, Name, Rect, SkillId, Tile};
use devias_world::host::{AdminAction, GuildChange, ImportedGuild};
use devias_world::{CharacterId, GameData};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::client::{Beat, Client};
use super::crowd::{
    Build, EVIL_SPIRIT, Group, HEALING_POTION, KNIGHT, MANA_POTION, Recruit, WIZARD, is_wild,
};
use super::{Company, Part};
use crate::store::Store;

const VALLEY_OF_LOREN: MapId = MapId(30);
/// The middle of the open ground before the castle's outer gates.
const MIDDLE: Tile = Tile::new(93, 90);
/// The field is so small that all see each other from any two of its tiles.
const FIELD_RADIUS: u8 = 6;
const SIDES: usize = 4;
/// Each side is an alliance of guilds of this size.
const GUILD_SIZE: usize = 50;
const MOST_FIGHTERS: u32 = 1000;
const COMETFALL: SkillId = SkillId(13);
const AQUA_BEAM: SkillId = SkillId(12);
const TWISTING_SLASH: SkillId = SkillId(41);
/// How far from itself a fighter aims. Each of the skills reaches so far.
const AIM: u8 = 2;
const SECONDS_PER_POTION: u32 = 3;

/// They are tough and hit softly, since the dead would leave the view.
fn fighter(skill: SkillId) -> Build {
    Build {
        class: if skill == TWISTING_SLASH { KNIGHT } else { WIZARD },
        attributes: [300, 5_000, 60_000, 2_000, 0],
        skill: Some(skill),
        bag: &[(HEALING_POTION, 0, 32), (MANA_POTION, 0, 32)],
    }
}

fn field() -> Rect {
    MIDDLE.around(FIELD_RADIUS)
}

pub(super) fn companies(data: &GameData, clients: u32) -> Result<Vec<Company>> {
    ensure!(
        (SIDES as u32..=MOST_FIGHTERS).contains(&clients),
        "a siege takes {SIDES} to {MOST_FIGHTERS} clients"
    );
    let map = data.maps.get(VALLEY_OF_LOREN).context("there is no Valley of Loren")?;
    let tiles: Vec<_> = field().tiles().filter(|tile| is_wild(map, *tile)).collect();
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let skills = [EVIL_SPIRIT, TWISTING_SLASH, COMETFALL, AQUA_BEAM].into_iter().cycle();
    let enlist = |(number, skill)| {
        let tile = *tiles.choose(&mut rng).context("the terrain before the castle is not open")?;
        let recruit = Recruit { group: Group::Crowd, number, build: fighter(skill), map: map.id, tile };
        Ok(Company { part: Part::Fighter(skill), recruits: vec![recruit] })
    };
    (0..clients).zip(skills).map(enlist).collect()
}

async fn change_guilds(store: &mut Store, change: GuildChange) -> Result<GuildId> {
    let line = AdminAction::new("load", "Formed a side for the siege.");
    let answer = store.change_guild_within(None, change, &line).await?;
    answer.map_err(|refusal| anyhow!("the sides cannot be formed: {refusal:?}"))
}

/// Puts the fighters into guilds and alliances. Returns what a game master says to begin their battle.
pub(super) async fn form_sides(store: &mut Store, fighters: &[CharacterId]) -> Result<String> {
    let mut command = String::from("/siege battle");
    for (side, letter) in fighters.chunks(fighters.len().div_ceil(SIDES)).zip('A'..) {
        let mut leader = None;
        for (members, number) in side.chunks(GUILD_SIZE).zip(1..) {
            let name = Name::new(&format!("Side{letter}{number}")).unwrap_or_default();
            let members = members.iter().map(|id| (*id, GuildRank::Member)).collect();
            let guild =
                ImportedGuild { name, emblem: Emblem::default(), notice: String::new(), score: 0, members };
            let id = change_guilds(store, GuildChange::Import(guild.into())).await?;
            match leader {
                Some(leader) => _ = change_guilds(store, GuildChange::Ally(leader, id)).await?,
                None => {
                    leader = Some(id);
                    command += &format!(" {name}");
                }
            }
        }
    }
    Ok(command)
}

pub(super) async fn fight(mut client: Client, skill: SkillId) -> Result<()> {
    let mut potions = [HEALING_POTION, MANA_POTION].into_iter().cycle();
    loop {
        let beat = client.next_beat().await?;
        let here = client.bot.sight.tile;
        if beat == Beat::Strike {
            let at = here.around(AIM).tiles().choose(&mut rand::rng()).unwrap_or(here);
            client.cast(skill, client.bot.sight.me, at).await?;
            continue;
        }
        client.stroll(field(), None).await?;
        if rand::random_ratio(1, SECONDS_PER_POTION)
            && let Some(potion) = potions.next()
        {
            client.drink(potion).await?;
        }
    }
}
