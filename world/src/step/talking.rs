//! Talking to an NPC: which plugin or feature answers.

use devias_protocol::{NpcWindow, ObjectId};

use crate::actors::{Ctx, Npc, SessionEvent};
use crate::data::monsters::Behaviour;
use crate::features::npcs::{TALKING_DISTANCE, Talk};
use crate::features::{buffs, guilds, npcs, quests, shops, side_quests, vault, windows};
use crate::kernel::PlayerId;
use crate::plugins::{PluginError, Registry};
use crate::{games, plugins, text};

/// Registers the core's own NPC windows and talk hooks.
pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry
        .npc_window(NpcWindow::Merchant, |world, player, npc| shops::open_shop(&mut world.cx, player, npc))?;
    registry.npc_window(NpcWindow::Vault, |world, player, _| vault::open_vault(&mut world.cx, player))?;
    for window in [
        NpcWindow::ChaosMachine,
        NpcWindow::PetTrainer,
        NpcWindow::CherryBlossomAssembly,
        NpcWindow::Lahap,
        NpcWindow::MarketWarp,
    ] {
        registry.npc_window(window, move |world, player, _| {
            windows::open_window(&mut world.cx, player, window, 0)
        })?;
    }
    registry.on_talk(|world, player, npc| buffs::ask_for_blessing(&mut world.cx, player, npc));
    registry.on_talk(|world, player, npc| guilds::offer_founding(&mut world.cx, player, npc));
    registry.on_talk(|world, player, npc| quests::ask_about_quests(&mut world.cx, player, npc));
    Ok(())
}

/// Handles a player's click on an NPC. The talk hooks run first, and then the NPC's window opens unless a hook has
/// replaced it.
pub(super) fn talk(cx: &mut Ctx, id: PlayerId, target: ObjectId) {
    let player = &cx.players[id];
    let found = cx.instances[player.instance()].monsters.get(target.0).map(|npc| (npc, &cx.monsters[npc]));
    let Some((npc, monster)) =
        found.filter(|(_, npc)| matches!(npc.definition.behaviour, Behaviour::Npc | Behaviour::Guard))
    else {
        return;
    };
    if player.body.reach_to(monster.tile()) > TALKING_DISTANCE {
        return cx.tell(id, text!("core.too_far"));
    }
    let npc = Npc { id: npc, kind: monster.kind() };
    let window = monster.definition.window;
    let registry = plugins::registry(cx).clone();
    windows::close_window(cx, id);
    side_quests::note_talk(cx, id, npc);
    let session = cx.players[id]
        .session
        .filter(|session| games::instance_of(cx, *session) == cx.players[id].instance());
    if let Some(session) = session {
        cx.notify_session(session, SessionEvent::Talked(id, npc));
    }
    let mut answered = session.is_some();
    for hook in &registry.talk_hooks {
        match plugins::run_plugin(cx, hook, |hook, world| hook(world, id, npc)) {
            Talk::Ignored => {}
            Talk::Answered => answered = true,
            Talk::Replaced => return,
        }
    }
    if let Some(handler) = window.and_then(|window| registry.windows.get(&window)) {
        plugins::run_plugin(cx, handler, |open, world| open(world, id, npc));
    } else if let Some(window) =
        window.filter(|window| window.machine().is_some() && !registry.dormant_windows.contains(window))
    {
        // The core claims no window of the late game's mixers, so that a plugin can take one over.
        windows::open_window(cx, id, window, 0);
    } else if let Some((window, parameter)) =
        window.and_then(|window| Some((window, window.disabling_parameter()?)))
    {
        windows::open_window(cx, id, window, parameter);
    } else if !side_quests::open_dialogue(cx, id, npc) && !answered {
        npcs::speak(cx, npc.id, id, text!("core.nothing_to_offer"));
    }
}
