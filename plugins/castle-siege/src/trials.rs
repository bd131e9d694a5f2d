//! The Land of Trials, and the Guard who lets players in.

use std::cell::Cell;

use devias_world::protocol::{CastleNews, CastleRefusal, ServerMessage, TrialsVisitor, Zen};
use devias_world::{Attempt, Event, Npc, PlayerId, Registry, Role, Talk, World, text};

use crate::reign::Reign;
use crate::requests::Refusal;
use crate::settings::Settings;
use crate::{saved, treasury};

/// The player whom the Guard is letting in at this moment, so that our own veto does not stop it.
#[derive(Default)]
struct Admitted(Cell<Option<PlayerId>>);

pub(crate) fn register(registry: &mut Registry) {
    registry.memory::<Admitted>();
    registry.on_talk(talk);
    // Without this, one ally could summon a party of outsiders past the Guard.
    registry.veto(|world, attempt| match *attempt {
        Attempt::Travel { player, to } if to == Settings::of(world.data()).trials.map(world.data()) => {
            let is_admitted = world.memory::<Admitted>().is_some_and(|it| it.0.get() == Some(player));
            let may_go = is_admitted || is_inside(world, player) || fee_for(world, player) == Some(Zen(0));
            if may_go { Ok(()) } else { Err(text!("castle-siege.ask_the_guard")) }
        }
        _ => Ok(()),
    });
    // Those who have paid may stay when the lord closes the land, but they cannot log in to it.
    registry.on_event(|world, event| {
        if let Event::Arrived(player) = *event
            && is_inside(world, player)
            && world.player(player).is_some_and(|it| it.role() == Role::Player)
            && fee_for(world, player).is_none()
        {
            let exit = Settings::of(world.data()).trials.exit_gate;
            world.tell(player, text!("castle-siege.trials_closed"));
            world.teleport_to_gate(player, exit);
        }
    });
}

fn is_inside(world: &World, player: PlayerId) -> bool {
    let map = world.player(player).and_then(|player| world.map_of(player.instance()));
    map == Some(Settings::of(world.data()).trials.map(world.data()))
}

/// Returns what outsiders pay, or `None` if the land is closed to them.
pub(crate) fn public_fee(world: &World, reign: &Reign) -> Option<Zen> {
    match reign.guild(world) {
        Some(_) => reign.trials_are_open.then_some(Zen(reign.trials_fee)),
        None => Settings::of(world.data()).trials.open_without_owner.then_some(Zen(0)),
    }
}

fn fee_for(world: &World, player: PlayerId) -> Option<Zen> {
    let reign = Reign::of(world);
    if reign.includes_player(world, player) { Some(Zen(0)) } else { public_fee(world, &reign) }
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let trials = &Settings::of(world.data()).trials;
    if npc.kind != trials.guard {
        return Talk::Ignored;
    }
    let reign = Reign::of(world);
    let visitor = if reign.is_lord(world, player) {
        TrialsVisitor::Lord
    } else if reign.includes_player(world, player) {
        TrialsVisitor::Ally
    } else {
        TrialsVisitor::Outsider
    };
    let window = CastleNews::TrialsGuard {
        visitor,
        is_open: public_fee(world, &reign).is_some(),
        fee: Zen(reign.trials_fee),
        max_fee: trials.max_fee,
        fee_step: trials.fee_step,
    };
    world.send(player, ServerMessage::CastleAffairs(window));
    Talk::Answered
}

pub(crate) fn set_open(
    world: &mut World,
    player: PlayerId,
    is_open: bool,
) -> Result<bool, Refusal<CastleRefusal>> {
    let reign = Reign { trials_are_open: is_open, ..treasury::check_lord(world, player)? };
    world.confirm_when_saved();
    if reign.save(world) { Ok(is_open) } else { Err(CastleRefusal::Failed.into()) }
}

/// Takes the player in. `shown` is the fee that its client has shown, and it never pays more.
pub(crate) fn enter(world: &mut World, player: PlayerId, shown: Zen) -> Result<(), Refusal<CastleRefusal>> {
    let fee = fee_for(world, player).ok_or(text!("castle-siege.trials_closed"))?;
    if fee > shown {
        return Err(text!("castle-siege.fee_raised", zen = fee).into());
    }
    let trials = &Settings::of(world.data()).trials;
    let gate = trials.arrival_gate;
    let admitted = world.memory::<Admitted>().ok_or(CastleRefusal::Failed)?;
    admitted.0.set(Some(player));
    let may_travel = world.check_travel(player, trials.map(world.data()));
    admitted.0.set(None);
    may_travel?;
    if fee > Zen(0) && !saved::has_room(world) {
        return Err(CastleRefusal::Failed.into());
    }
    world.charge_zen(player, fee, "land of trials")?;
    treasury::deposit(world, fee);
    world.teleport_to_gate(player, gate);
    Ok(())
}
