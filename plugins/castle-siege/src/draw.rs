//! Choosing the attackers among the registered guilds.

use std::cmp::Reverse;

use devias_world::World;
use devias_world::guilds::{Guild, GuildId};

use crate::reign::Reign;
use crate::round::{Contender, Round, Side};
use crate::settings::{Registration, Settings};

/// Returns the points with which a guild competes for a place among the attackers.
pub(crate) fn score(rules: &Registration, contender: &Contender, guild: &Guild) -> u32 {
    let for_signs = contender.signs.saturating_mul(rules.points_per_sign.into());
    let for_members = guild.members.len() as u32 * u32::from(rules.points_per_member);
    let for_level = u32::from(contender.level / rules.levels_per_point.max(1));
    for_signs.saturating_add(for_members + for_level)
}

/// Draws the sides. A guild that has become the ally of the owner, or of a better contender, fights on that side.
pub(crate) fn sides(world: &World, round: &Round) -> Vec<Side> {
    let rules = &Settings::of(world.data()).registration;
    let mut sides = Vec::new();
    if let Some(owner) = Reign::of(world).guild(world) {
        sides.push(Side {
            number: Side::DEFENDERS,
            leader: owner.id,
            guilds: with_allies(world, owner),
            score: 0,
        });
    }
    let mut ranked: Vec<_> = round
        .contenders
        .iter()
        .filter(|contender| !contender.has_withdrawn && contender.signs >= rules.min_signs)
        .filter_map(|contender| {
            let guild = world.guilds().get(contender.guild)?;
            Some((score(rules, contender, guild), guild))
        })
        .collect();
    // The sort is stable, so the earlier registration wins a tie.
    ranked.sort_by_key(|(score, _)| Reverse(*score));
    let mut numbers = (Side::DEFENDERS + 1..).take(rules.attackers.into());
    for (score, guild) in ranked {
        if sides.iter().any(|side| side.guilds.contains(&guild.id)) {
            continue;
        }
        let Some(number) = numbers.next() else { break };
        sides.push(Side { number, leader: guild.id, guilds: with_allies(world, guild), score });
    }
    sides
}

/// Returns the drawn sides without the guilds that have since been disbanded or left their leader's alliance. An attacker
/// that has joined the alliance of an earlier side loses its own. No guild is added, so the list that players saw holds.
pub(crate) fn amend(world: &World, drawn: &[Side]) -> Vec<Side> {
    let mut sides = Vec::new();
    let mut taken = Vec::new();
    for side in drawn {
        let Some(leader) = world.guilds().get(side.leader).filter(|it| !taken.contains(&it.id)) else {
            continue;
        };
        let allies = with_allies(world, leader);
        let guilds = side.guilds.iter().copied().filter(|guild| allies.contains(guild)).collect();
        sides.push(Side { guilds, ..side.clone() });
        taken.extend(allies);
    }
    sides
}

pub(crate) fn with_allies(world: &World, guild: &Guild) -> Vec<GuildId> {
    let allies = world.guilds().side_of(guild).map(|ally| ally.id).filter(|ally| *ally != guild.id);
    std::iter::once(guild.id).chain(allies).collect()
}
