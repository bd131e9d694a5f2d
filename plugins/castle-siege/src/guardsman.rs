//! The Guardsman's window: the week, registration, Signs of Lord and the lists.

use devias_world::guilds::{Guild, GuildId, GuildRank};
use devias_world::items::BagChange;
use devias_world::jiff::Timestamp;
use devias_world::protocol::{
    CastleStatus, ContenderRow, Registered, SideRow, SignRefusal, WallTime, Withdrawn,
};
use devias_world::{PlayerId, World, text};

use crate::reign::Reign;
use crate::requests::Refusal;
use crate::round::{self, Contender, Round};
use crate::settings::Settings;
use crate::week::Phase;
use crate::{PANEL, saved, seat};

pub(crate) fn status(world: &World) -> CastleStatus {
    let round = Round::of(world);
    let now = world.calendar().instant();
    let (began, ends) = round::phase_times(world, &round);
    let on_wall = |at: Option<Timestamp>| {
        let time = world.calendar().zone().to_datetime(at.unwrap_or(now));
        WallTime {
            year: time.year() as u16,
            month: time.month() as u8,
            day: time.day() as u8,
            hour: time.hour() as u8,
            minute: time.minute() as u8,
        }
    };
    let owner = Reign::of(world).guild(world);
    CastleStatus {
        phase: round.phase as u8,
        began: on_wall(began),
        ends: on_wall(ends),
        battle: on_wall(round.battle_at),
        owner: owner.and_then(|guild| Some((guild.name, guild.master()?.name))),
        seconds_left: ends.and_then(|end| end.duration_since(now).as_secs().try_into().ok()).unwrap_or(0),
    }
}

fn row(world: &World, round: &Round, index: usize) -> Option<ContenderRow> {
    let contender = round.contenders.get(index)?;
    Some(ContenderRow {
        guild: world.guilds().get(contender.guild)?.name,
        signs: contender.signs,
        has_withdrawn: contender.has_withdrawn,
        place: u8::try_from(index + 1).unwrap_or(u8::MAX),
    })
}

pub(crate) fn standing(world: &World, player: PlayerId) -> Option<ContenderRow> {
    let round = Round::of(world);
    row(world, &round, round.place_of(world.guild_of(player)?)?)
}

pub(crate) fn contenders(world: &World) -> Vec<ContenderRow> {
    let round = Round::of(world);
    (0..round.contenders.len()).filter_map(|index| row(world, &round, index)).collect()
}

pub(crate) fn sides(world: &World) -> Option<Vec<SideRow>> {
    let round = Round::of(world);
    let mut rows = Vec::new();
    for side in &round.sides {
        rows.extend(side.guilds.iter().filter_map(|id| world.guilds().get(*id)).map(|guild| SideRow {
            side: side.number,
            is_leader: guild.id == side.leader,
            guild: guild.name,
            score: side.score,
        }));
    }
    round.phase.has_sides().then_some(rows)
}

/// Returns the guild whose master the player is.
fn led_by(world: &World, player: PlayerId) -> Option<&Guild> {
    world.guild_of(player).filter(|_| world.guild_rank(player) == Some(GuildRank::Master))
}

fn level_of(world: &World, player: PlayerId) -> u16 {
    world.player(player).map_or(0, |player| player.total_level())
}

/// Saves the round, and holds the answer back until that is done.
fn save(world: &mut World, round: &Round) -> bool {
    world.confirm_when_saved();
    world.redraw(PANEL);
    round.save(world)
}

/// Registers a guild, or renews its registration with the signs that it had. Returns it, or `None` if the list is full.
pub(crate) fn enlist<'r>(world: &World, round: &'r mut Round, guild: GuildId) -> Option<&'r mut Contender> {
    round.contenders.retain(|contender| world.guilds().get(contender.guild).is_some());
    let known = round.contenders.iter().position(|contender| contender.guild == guild);
    // One that comes back goes to the end, since the earlier registration wins a tie.
    let earlier = known.map(|index| round.contenders.remove(index));
    if round.contenders.len() >= usize::from(Settings::of(world.data()).registration.max_guilds) {
        let withdrawn = round.contenders.iter().position(|contender| contender.has_withdrawn)?;
        round.contenders.remove(withdrawn);
    }
    let (signs, level) = earlier.map_or((0, 0), |earlier| (earlier.signs, earlier.level));
    round.contenders.push(Contender { guild, signs, level, has_withdrawn: false });
    round.contenders.last_mut()
}

pub(crate) fn register(world: &mut World, player: PlayerId) -> Result<(), Refusal<Registered>> {
    let mut round = Round::of(world);
    let rules = &Settings::of(world.data()).registration;
    let level = level_of(world, player);
    if round.phase != Phase::Registration {
        return Err(Registered::OutOfTime.into());
    }
    world.guild_of(player).ok_or(Registered::NoGuild)?;
    let guild = led_by(world, player).ok_or(text!("castle-siege.only_master"))?;
    if Reign::of(world).includes(world, guild.id) {
        return Err(Registered::Defender.into());
    }
    if guild.alliance.is_some_and(|leader| leader != guild.id) {
        return Err(text!("castle-siege.only_leader").into());
    }
    if round.contenders.iter().any(|contender| contender.guild == guild.id && !contender.has_withdrawn) {
        return Err(Registered::Already.into());
    }
    if level < rules.min_level {
        return Err(Refusal::with(
            Registered::LevelTooLow,
            text!("castle-siege.level_needed", level = rules.min_level),
        ));
    }
    if guild.members.len() < usize::from(rules.min_members) {
        let words = text!("castle-siege.members_needed", count = rules.min_members);
        return Err(Refusal::with(Registered::TooFewMembers, words));
    }
    seat::check_siege_channel(world)?;
    enlist(world, &mut round, guild.id).ok_or(text!("castle-siege.list_full"))?.level = level;
    if save(world, &round) { Ok(()) } else { Err(Registered::Failed.into()) }
}

pub(crate) fn withdraw(world: &mut World, player: PlayerId) -> Result<(), Refusal<Withdrawn>> {
    let mut round = Round::of(world);
    if !(Phase::Registration..=Phase::Signs).contains(&round.phase) {
        return Err(Withdrawn::OutOfTime.into());
    }
    let guild = led_by(world, player).ok_or(text!("castle-siege.only_master"))?.id;
    let own =
        round.contenders.iter_mut().find(|contender| contender.guild == guild && !contender.has_withdrawn);
    own.ok_or(Withdrawn::NotRegistered)?.has_withdrawn = true;
    seat::check_siege_channel(world)?;
    if save(world, &round) { Ok(()) } else { Err(Withdrawn::Failed.into()) }
}

/// Takes one sign from any member of a registered guild or of its allies. Returns how many the guild has then.
pub(crate) fn take_sign(world: &mut World, player: PlayerId) -> Result<u32, Refusal<SignRefusal>> {
    let mut round = Round::of(world);
    if round.phase != Phase::Signs {
        return Err(text!("castle-siege.no_signs_now").into());
    }
    seat::check_siege_channel(world)?;
    let place = world.guild_of(player).and_then(|guild| round.place_of(guild));
    let contender =
        place.map(|place| &mut round.contenders[place]).filter(|contender| !contender.has_withdrawn);
    let contender = contender.ok_or(SignRefusal::NotRegistered)?;
    contender.signs = contender.signs.saturating_add(1);
    if led_by(world, player).is_some_and(|guild| guild.id == contender.guild) {
        // A reset in between does not cost the guild its points.
        contender.level = contender.level.max(level_of(world, player));
    }
    let signs = contender.signs;
    if !saved::has_room(world) {
        return Err(SignRefusal::Failed.into());
    }
    let rules = &Settings::of(world.data()).registration;
    let sign = world.data().items.fresh(rules.sign, rules.sign_level);
    world.change_bag(player, &[BagChange::Take(sign)]).map_err(|_| SignRefusal::NoSign)?;
    save(world, &round);
    Ok(signs)
}
