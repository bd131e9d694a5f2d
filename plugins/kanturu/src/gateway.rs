//! The Gateway Machine: its window, and its Enter button.

use std::time::Duration;

use devias_world::mini_games::EntryRefusal;
use devias_world::protocol::{ItemKind, Kanturu, KanturuRefusal, KanturuStage, ServerMessage};
use devias_world::stats::Stat;
use devias_world::{Npc, Player, PlayerId, SessionId, Talk, Text, World, text};

use crate::assault::{self, Assault};
use crate::rules::Rules;

/// The client's box, and the exact reason for its log.
type Refusal = (KanturuRefusal, Text);

/// The client lets nobody in without it, so it is no key of the data.
pub(crate) const PENDANT: ItemKind = ItemKind::new(13, 38);

/// Returns whether the player wears a pendant that is not broken.
pub(crate) fn has_pendant(player: &Player) -> bool {
    player.sheet().get(Stat::MOONSTONE_PENDANT) > 0.0
}

fn is_at_gateway(world: &World, player: PlayerId) -> bool {
    Rules::in_force(world).is_some_and(|(_, rules)| world.is_beside_npc(player, &[rules.gateway.npc]))
}

/// Returns how long it is until the Gateway opens, or `None` if it never will.
fn opens_in(world: &World) -> Option<Duration> {
    world.opens_in(Rules::in_force(world)?.0)
}

fn show_window(world: &mut World, player: PlayerId) {
    let closed = |stage, left| Kanturu::Gateway { stage, may_enter: false, players: 0, left };
    let window = match (assault::running(world), opens_in(world)) {
        (Some((_, assault)), _) if assault.stage != KanturuStage::Closed => Kanturu::Gateway {
            stage: assault.stage,
            may_enter: assault.check_door(world).is_ok(),
            players: assault.head_count(world),
            left: assault.left,
        },
        // The window shows whole minutes, and rounds down.
        (_, Some(wait)) => closed(KanturuStage::Closed, wait + Duration::from_secs(59)),
        (_, None) => closed(KanturuStage::Shut, Duration::ZERO),
    };
    world.send(player, ServerMessage::Kanturu(window));
}

pub(crate) fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    if Rules::in_force(world).is_none_or(|(_, rules)| rules.gateway.npc != npc.kind) {
        return Talk::Ignored;
    }
    show_window(world, player);
    Talk::Replaced
}

/// Answers an open window, which asks every two seconds.
pub(crate) fn refresh(world: &mut World, player: PlayerId) {
    if is_at_gateway(world, player) {
        show_window(world, player);
    }
}

fn check_fighter(world: &World, id: PlayerId, rules: &Rules) -> Result<(), Refusal> {
    let gateway = &rules.gateway;
    let player = world.player(id).ok_or((KanturuRefusal::Failed, text!("core.not_now")))?;
    let mut worn = player.belongings().worn().map(|worn| worn.item.state.kind);
    if player.level() < gateway.min_level {
        Err((KanturuRefusal::Failed, text!("core.level_needed", level = gateway.min_level)))
    } else if let Some(item) = worn.find(|kind| gateway.forbids.contains(kind)) {
        Err((KanturuRefusal::Failed, text!("core.map_forbids_gear", item = item, map = rules.map)))
    } else if gateway.needs.is_some_and(|stat| player.sheet().get(stat) <= 0.0) {
        Err((KanturuRefusal::CannotFly, text!("kanturu.must_fly")))
    } else if !has_pendant(player) {
        Err((KanturuRefusal::NoPendant, text!("kanturu.no_pendant", item = PENDANT)))
    } else {
        Ok(())
    }
}

fn check_entry(world: &World, player: PlayerId) -> Result<SessionId, Refusal> {
    if !is_at_gateway(world, player) {
        return Err((KanturuRefusal::Failed, text!("core.too_far")));
    }
    let running = assault::running(world).filter(|(_, assault)| assault.stage != KanturuStage::Closed);
    let Some((session, assault)) = running else {
        return Err((KanturuRefusal::Failed, EntryRefusal::Closed(opens_in(world)).into()));
    };
    assault.check_door(world)?;
    if !assault.is_tower_open() {
        check_fighter(world, player, &assault.rules)?;
    }
    // The way to the Gateway's own map asks all that any travel asks: no trade, no stun, and other plugins' consent.
    let outside = world.data().maps.arrival(assault.rules.gateway.exit_gate).map;
    world.check_travel(player, outside).map_err(|reason| (KanturuRefusal::Failed, reason))?;
    Ok(session)
}

pub(crate) fn enter(world: &mut World, player: PlayerId) {
    match check_entry(world, player) {
        Ok(session) => {
            _ = world.change_game(session, |assault: &mut Assault, world| assault.admit(world, player))
        }
        Err((answer, reason)) => {
            world.send(player, ServerMessage::Kanturu(Kanturu::Refused(answer)));
            world.tell(player, reason);
        }
    }
}
