//! Talking to NPCs, and their windows.

mod blessing;
mod shops;
mod stand_ins;
mod vault;
mod windows;

pub(crate) use blessing::Blessing;
use devias_protocol::{MonsterKind, NpcWindow, ObjectId};
pub(crate) use shops::Shops;
pub use stand_ins::StandIn;
pub(crate) use vault::Vault;

use crate::maps::Entity;
use crate::mini_games::SessionEvent;
use crate::monsters::{Behaviour, MonsterDefinition};
use crate::wording::Unworded;
use crate::{MonsterId, PlayerId, PluginError, Registry, Text, World, text};

/// Players talk across counters.
const TALKING_DISTANCE: u8 = 6;

/// The NPC that a player is talking to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Npc {
    /// This one.
    pub id: MonsterId,
    /// What it is.
    pub kind: MonsterKind,
}

/// What a talk hook did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Talk {
    /// The NPC is none of this hook's concern.
    Ignored,
    /// The player got an answer, so an NPC without a window need not say that it has nothing to offer.
    Answered,
    /// The NPC stands in for someone else, so its own window stays shut.
    Replaced,
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.npc_window(NpcWindow::Merchant, World::open_shop)?;
    registry.npc_window(NpcWindow::Vault, |world, player, _| world.open_vault(player))?;
    for window in
        [NpcWindow::ChaosMachine, NpcWindow::PetTrainer, NpcWindow::CherryBlossomAssembly, NpcWindow::Lahap]
    {
        registry.npc_window(window, move |world, player, _| world.open_window(player, window, 0))?;
    }
    registry.on_talk(World::ask_for_blessing);
    registry.on_talk(World::ask_about_quests);
    Ok(())
}

impl World {
    pub(crate) fn talk(&mut self, id: PlayerId, target: ObjectId) {
        let player = &self.players[id];
        let found =
            self.instances[player.instance()].monsters.get(target.0).map(|npc| (npc, &self.monsters[npc]));
        let Some((npc, monster)) =
            found.filter(|(_, npc)| matches!(npc.definition.behaviour, Behaviour::Npc | Behaviour::Guard))
        else {
            return;
        };
        if player.body.reach_to(monster.tile()) > TALKING_DISTANCE {
            return self.tell(id, text!("core.too_far"));
        }
        let (npc, window, registry) =
            (Npc { id: npc, kind: monster.kind() }, monster.definition.window, self.registry().clone());
        self.close_window(id);
        let session = self.players[id]
            .session
            .filter(|session| self.instance_of(*session) == self.players[id].instance());
        session.into_iter().for_each(|session| self.notify_session(session, SessionEvent::Talked(id, npc)));
        let mut answered = session.is_some();
        for hook in &registry.talk_hooks {
            match self.run_plugin(hook, |hook, world| hook(world, id, npc)) {
                Talk::Ignored => {}
                Talk::Answered => answered = true,
                Talk::Replaced => return,
            }
        }
        if let Some(handler) = window.and_then(|window| registry.windows.get(&window)) {
            self.run_plugin(handler, |open, world| open(world, id, npc));
        } else if let Some((window, parameter)) =
            window.and_then(|window| Some((window, window.disabling_parameter()?)))
        {
            self.open_window(id, window, parameter);
        } else if !answered {
            self.speak(npc.id, id, text!("core.nothing_to_offer"));
        }
    }

    /// Shows one player a speech bubble over an NPC. It holds 89 bytes.
    pub fn speak(&mut self, npc: MonsterId, to: PlayerId, text: Text) {
        if let Some(npc) = self.monsters.get(npc) {
            self.send_unworded([to], Unworded::Speech(npc.object(), text));
        }
    }

    /// Whether the player stands close enough to talk to an NPC of one of these kinds.
    pub fn is_beside_npc(&self, id: PlayerId, kinds: &[MonsterKind]) -> bool {
        self.is_beside(id, |npc| kinds.contains(&npc.kind))
    }

    /// For windows whose clients may say that they have closed them before they send what was chosen.
    pub(crate) fn is_beside_window(&self, id: PlayerId, window: NpcWindow) -> bool {
        self.is_beside(id, |npc| npc.window == Some(window))
    }

    fn is_beside(&self, id: PlayerId, is_meant: impl Fn(&MonsterDefinition) -> bool) -> bool {
        let Some(player) = self.players.get(id).filter(|player| player.can_act()) else { return false };
        player.view.entities().iter().any(|entity| {
            matches!(entity, Entity::Monster(npc) if is_meant(&self.monsters[*npc].definition)
                && player.body.reach_to(self.monsters[*npc].tile()) <= TALKING_DISTANCE)
        })
    }
}
