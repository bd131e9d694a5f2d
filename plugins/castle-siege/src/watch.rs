//! Keeping a channel up to date with the castle: its week, its taxes, its flags and its news.

use std::cell::Cell;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::protocol::{CastleNews, ServerMessage, Tax};
use devias_world::{Attempt, Event, Registry, Text, Topic, World, text};

use crate::reign::Reign;
use crate::round::{self, Round, Side};
use crate::settings::Settings;
use crate::week::Phase;
use crate::{NAME, PANEL, game, panel, roll_call, seat};

/// Nothing should change unnoticed, but it is set right after this long if something has.
const LONGEST_REST: Duration = Duration::from_mins(5);

#[derive(Default)]
struct Watch {
    /// From when until when the calendar can bring nothing new. Working the week out each second would be a waste.
    rest: Cell<Option<(Timestamp, Timestamp)>>,
    /// The phase, the number of the week and the number of the reign that this channel's players know of.
    told: Cell<Option<(Phase, u32, u32)>>,
}

pub(crate) fn register(registry: &mut Registry) {
    registry.memory::<Watch>();
    registry.memory::<seat::Warned>();
    registry.every(Duration::from_secs(1), |world| {
        let now = world.calendar().instant();
        let rest = world.memory::<Watch>().and_then(|watch| watch.rest.get());
        if !rest.is_some_and(|(from, until)| (from..until).contains(&now)) {
            look(world);
        }
    });
    registry.on_event(|world, event| match event {
        Event::Started => {
            // The week would otherwise take a battle without a session for one that is over.
            crate::battle::resume_if_overdue(world);
            look(world);
        }
        Event::Reloaded | Event::ServerStateChanged | Event::Guild(_) => look_soon(world),
        _ => {}
    });
    registry.veto(|world, attempt| match *attempt {
        Attempt::JoinGuild { guild, .. } | Attempt::DisbandGuild { guild, .. } => {
            check_not_fighting(world, guild)
        }
        Attempt::GuildTreaty { player, other, .. } => {
            let own = world.guild_of(player).map(|guild| guild.id);
            own.into_iter().chain([other]).try_for_each(|guild| check_not_fighting(world, guild))
        }
        _ => Ok(()),
    });
}

fn check_not_fighting(world: &World, guild: GuildId) -> Result<(), Text> {
    let round = Round::of(world);
    // Only the siege's channel can end a battle, and guilds must not wait for one that never comes back.
    let is_abandoned = roll_call::is_missing(world)
        && world.calendar().cooldown_left(round.began_at, game::LONGEST).is_none();
    let is_fighting = round.phase == Phase::Battle && round.side_of(guild).is_some() && !is_abandoned;
    if is_fighting { Err(text!("castle-siege.not_in_battle")) } else { Ok(()) }
}

/// Makes the channel [`look`] within a second.
pub(crate) fn look_soon(world: &World) {
    if let Some(watch) = world.memory::<Watch>() {
        watch.rest.set(None);
    }
}

/// Moves the week on if its time has come, and brings this channel into line with the castle.
pub(crate) fn look(world: &mut World) {
    seat::review(world);
    round::follow_week(world);
    let round = Round::of(world);
    let reign = Reign::of(world);
    levy_taxes(world, &reign);
    let now = world.calendar().instant();
    let latest = now.checked_add(LONGEST_REST).unwrap_or(now);
    let until = round::phase_times(world, &round).1.map_or(latest, |end| end.min(latest));
    // The week stands still during a battle, and must go on as soon as that has ended.
    let is_unsettled = game::is_running(world) || round.battle_at.is_some_and(|battle| battle <= now);
    let Some(watch) = world.memory::<Watch>() else { return };
    watch.rest.set((!is_unsettled).then_some((now, until)));
    let state = (round.phase, round.number, reign.number);
    let Some((phase, battles, reigns)) = watch.told.replace(Some(state)).filter(|told| *told != state) else {
        return;
    };
    world.redraw(PANEL);
    if reigns != reign.number {
        let map = world.standing_instance(Settings::of(world.data()).map);
        let players = map.map(|map| world.players_in(map)).unwrap_or_default();
        world.send_to_each(players, ServerMessage::CastleAffairs(emblem(world, &reign)));
    }
    let news = if round.number > battles {
        Some(result(world, &reign, reigns != reign.number))
    } else {
        (phase != round.phase).then(|| news_of_phase(world, &round)).flatten()
    };
    if let Some(news) = news {
        if seat::is_siege_channel(world) {
            world.publish(Topic::Events, news.clone());
        }
        world.announce_to_all(news);
    }
}

/// Returns the picture for the castle's flags, which is blank without an owner.
pub(crate) fn emblem(world: &World, reign: &Reign) -> CastleNews {
    CastleNews::Emblem(reign.guild(world).map(|guild| guild.emblem).unwrap_or_default())
}

/// Puts the lord's taxes in force on this channel.
pub(crate) fn levy_taxes(world: &mut World, reign: &Reign) {
    // A castle that never had an owner has no tax to show or to take back.
    if reign.number == 0 {
        return;
    }
    let allies = reign.guild(world).into_iter().flat_map(|owner| world.guilds().side_of(owner));
    let exempt: Vec<GuildId> = allies.map(|guild| guild.id).collect();
    for (tax, percent) in [(Tax::Shop, reign.shop_tax), (Tax::Mix, reign.mix_tax)] {
        world.set_tax(NAME, tax, percent, exempt.clone());
    }
}

fn result(world: &World, reign: &Reign, is_new: bool) -> Text {
    match reign.guild(world) {
        Some(owner) if is_new => text!("castle-siege.taken", guild = owner.name),
        Some(owner) => text!("castle-siege.held", guild = owner.name),
        None => text!("castle-siege.not_taken"),
    }
}

fn news_of_phase(world: &World, round: &Round) -> Option<Text> {
    let settings = Settings::of(world.data());
    match round.phase {
        // A server without a guild of that size need not hear of this every week.
        Phase::Registration => {
            let is_large = |members: usize| members >= usize::from(settings.registration.min_members);
            let concerns_anyone = world.guilds().iter().any(|guild| is_large(guild.members.len()));
            concerns_anyone.then(|| text!("castle-siege.registration_open", map = settings.map))
        }
        Phase::Signs if !round.contenders.is_empty() => Some(text!("castle-siege.signs_wanted")),
        Phase::Announcement if round.has_attackers() => {
            let attackers = round.sides.iter().filter(|side| side.number != Side::DEFENDERS);
            let leaders = attackers.map(|side| side.leader);
            Some(text!("castle-siege.attackers_drawn", guilds = panel::names(world, leaders)))
        }
        Phase::Battle if !seat::is_siege_channel(world) => {
            Some(text!("castle-siege.battle_elsewhere", channel = seat::channel(world).0))
        }
        _ => None,
    }
}
