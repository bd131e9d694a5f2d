//! Keeping players' stats and buffs in step with their tiers, and telling them when a tier begins or ends.

use std::time::Duration;

use devias_world::buffs::BuffKind;
use devias_world::saving::Owner;
use devias_world::{PlayerId, World, text};

use super::membership::Membership;
use super::tiers::Tiers;

/// A tier's buff is given for this long at a time, so that one which a reload takes from the tier soon ends by itself.
const BUFF_LENGTH: Duration = Duration::from_mins(5);
/// The buff is given again when it has less than this left. Players are looked at every second, so it has no gap.
const RENEW_WITHIN: Duration = Duration::from_secs(3);

/// Brings every player of the channel up to date.
pub(crate) fn update_everyone(world: &mut World, tiers: &Tiers) {
    let players: Vec<_> = world.players().map(|(id, _)| id).collect();
    for player in players {
        update_player(world, tiers, player);
    }
}

/// Gives a player the stats and the buff of the tier that it has now, and takes those of a tier that is over.
pub(crate) fn update_player(world: &mut World, tiers: &Tiers, id: PlayerId) {
    let Some(player) = world.player(id) else { return };
    let owner = Owner::Account(player.character().account);
    // A state that cannot be read gives nothing. `/vip` reports it, where this would fill the log.
    let Ok(mut membership) = world.state::<Membership>(owner) else { return };
    let now = world.calendar().instant();
    let period = membership.current(now);
    let tier = period.and_then(|period| tiers.called(&period.tier));
    let time_left = period.map_or(Duration::ZERO, |period| period.left_at(now));

    let name = tier.map(|tier| &tier.name);
    if name != membership.told.as_ref() {
        if let Some(old) = &membership.told {
            end_tiers_buff(world, id, tiers.called(old).and_then(|old| old.buff.as_ref()));
        }
        match (name, &membership.told) {
            (Some(name), _) => world.tell(id, text!("rates.tier_begun", tier = name, time = time_left)),
            (None, Some(old)) => world.tell(id, text!("rates.tier_ended", tier = old)),
            (None, None) => {}
        }
        membership.told = name.cloned();
        world.save_state(owner, &membership).expect("the state of a player's account has just been read");
    }

    world.set_stat_boosts(id, "rates.vip", tier.map_or(&[][..], |tier| &tier.stats));
    if let Some(buff) = tier.and_then(|tier| tier.buff.as_ref())
        && world.buff_time_left(id, buff).is_none_or(|left| left < RENEW_WITHIN)
    {
        world.give_buff(id, buff, Some(BUFF_LENGTH));
    }
}

/// Ends the buff of a tier that is over. One that lasts longer than a tier's does has another source, and stays.
fn end_tiers_buff(world: &mut World, id: PlayerId, buff: Option<&BuffKind>) {
    if let Some(buff) = buff
        && world.buff_time_left(id, buff).is_some_and(|left| left <= BUFF_LENGTH)
    {
        world.end_buff(id, buff);
    }
}
