//! The Senior's pages of gates and statues: buying, repairing and upgrading them.

use devias_world::guilds::GuildRank;
use devias_world::protocol::{CastleRefusal, StructureId, StructureRow, Upgrade, Zen};
use devias_world::{PlayerId, World, text};

use crate::reign::Reign;
use crate::requests::Refusal;
use crate::round::Round;
use crate::settings::Settings;
use crate::structures::{Condition, Structure, StructureKind, Structures};
use crate::week::Phase;
use crate::{battle, saved, seat};

type Answer<T> = Result<T, Refusal<CastleRefusal>>;

fn id_of(structure: Structure) -> StructureId {
    let kind = if structure.kind == StructureKind::Gate { StructureId::GATE } else { StructureId::STATUE };
    StructureId { kind: kind.0.into(), number: structure.number.into() }
}

fn check_rank(world: &World, player: PlayerId) -> Answer<()> {
    let is_allowed = Reign::of(world).rank_of(world, player) >= Some(GuildRank::Assistant);
    if is_allowed { Ok(()) } else { Err(CastleRefusal::NotAllowed.into()) }
}

pub(crate) fn list(world: &World, player: PlayerId, kind: StructureKind) -> Answer<Vec<StructureRow>> {
    check_rank(world, player)?;
    let plans = &Settings::of(world.data()).plans;
    let structures = Structures::of(world);
    let rows = plans.all().filter(|(structure, _)| structure.kind == kind).map(|(structure, at)| {
        let condition = structures.get(world.data(), structure);
        StructureRow {
            id: id_of(structure),
            defense_level: condition.defense_level,
            regeneration_level: condition.regeneration_level,
            max_life: plans.of(kind).max_life(condition),
            life: condition.life,
            at,
        }
    });
    Ok(rows.collect())
}

/// Returns the structure that a client means and its condition, if the player may have work done on it now.
fn find(world: &World, player: PlayerId, id: StructureId) -> Answer<(Structure, Condition)> {
    check_rank(world, player)?;
    seat::check_siege_channel(world)?;
    if Round::of(world).phase == Phase::Battle {
        return Err(text!("castle-siege.not_in_battle").into());
    }
    let mut all = Settings::of(world.data()).plans.all().map(|(structure, _)| structure);
    let structure = all.find(|structure| id_of(*structure) == id).ok_or(CastleRefusal::Failed)?;
    Ok((structure, Structures::of(world).get(world.data(), structure)))
}

/// Takes the price and saves the new condition, or does neither.
fn pay(
    world: &mut World,
    player: PlayerId,
    price: (Zen, u8),
    structure: Structure,
    to: Condition,
) -> Answer<()> {
    let (zen, jewels) = price;
    let jewel = Settings::of(world.data()).jewel;
    if world.count_items(player, jewel) < u32::from(jewels) {
        let words = text!("castle-siege.jewels_needed", count = jewels, item = jewel);
        return Err(Refusal::with(CastleRefusal::TooFewJewels, words));
    }
    if !saved::has_room(world) {
        return Err(CastleRefusal::Failed.into());
    }
    let too_poor = |words| Refusal::with(CastleRefusal::TooLittleZen, words);
    world.charge_zen(player, zen, "castle works").map_err(too_poor)?;
    // The jewels were counted in this very step, so they are there.
    _ = world.exchange(player, &[(jewel, jewels.into())], &[]);
    let mut structures = Structures::of(world);
    structures.set(structure, to);
    structures.save(world);
    world.confirm_when_saved();
    battle::castle_changed(world);
    Ok(())
}

pub(crate) fn buy(world: &mut World, player: PlayerId, id: StructureId) -> Answer<StructureId> {
    let (structure, condition) = find(world, player, id)?;
    if condition.life > 0 {
        return Err(text!("castle-siege.stands_already").into());
    }
    let plan = Settings::of(world.data()).plans.of(structure.kind);
    let built = Condition { life: plan.max_life(Condition::default()), ..Condition::default() };
    let price = plan.price;
    pay(world, player, (price, 0), structure, built)?;
    Ok(id)
}

pub(crate) fn repair(world: &mut World, player: PlayerId, id: StructureId) -> Answer<(StructureId, u32)> {
    let (structure, condition) = find(world, player, id)?;
    let plan = Settings::of(world.data()).plans.of(structure.kind);
    let life = plan.max_life(condition);
    if condition.life == 0 || condition.life == life {
        return Err(text!("castle-siege.nothing_to_repair").into());
    }
    // This is the price that clients show. They count only the upgrades of defense.
    let for_life = plan.repair_per_life.0.saturating_mul(life - condition.life);
    let for_upgrades = plan.repair_per_upgrade.0.saturating_mul(condition.defense_level.into());
    let price = Zen(for_life.saturating_add(for_upgrades));
    pay(world, player, (price, 0), structure, Condition { life, ..condition })?;
    Ok((id, life))
}

pub(crate) fn upgrade(
    world: &mut World,
    player: PlayerId,
    id: StructureId,
    upgrade: Upgrade,
    wanted: u32,
) -> Answer<(StructureId, Upgrade, u32)> {
    let (structure, mut condition) = find(world, player, id)?;
    let plan = Settings::of(world.data()).plans.of(structure.kind);
    let next = condition.level_of(upgrade).saturating_add(1);
    // A repeated request must not buy a second level. Clients name a life from their own table, which may not be ours.
    let is_repeated =
        if upgrade == Upgrade::Life { wanted == plan.max_life(condition) } else { wanted != u32::from(next) };
    let level = plan.level(upgrade, next).filter(|_| condition.life > 0 && !is_repeated);
    let level = level.ok_or(text!("castle-siege.no_such_upgrade"))?;
    *condition.level_of(upgrade) = next;
    let mut shown = u32::from(next);
    if upgrade == Upgrade::Life {
        condition.life = plan.max_life(condition);
        shown = condition.life;
    }
    pay(world, player, (level.zen, level.jewels), structure, condition)?;
    Ok((id, upgrade, shown))
}
