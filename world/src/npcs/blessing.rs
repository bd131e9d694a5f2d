//! The Elf Soldier's buff for beginners.

use std::sync::Arc;

use devias_protocol::MonsterKind;

use super::{Npc, Talk};
use crate::buffs::{BuffDefinition, BuffDefinitions};
use crate::combat::Combatant;
use crate::monsters::Monsters;
use crate::seed::Record;
use crate::{PlayerId, World, text};

#[derive(Debug, Clone)]
pub(crate) struct Blessing {
    npc: MonsterKind,
    buff: Arc<BuffDefinition>,
    max_level: u16,
}

impl Blessing {
    pub fn read(record: &Record, monsters: &Monsters, buffs: &BuffDefinitions) -> Blessing {
        Blessing {
            npc: record.get_as("npc", monsters.npcs()),
            buff: record.get_as("buff", buffs),
            max_level: record.optional("max_level").unwrap_or(u16::MAX),
        }
    }
}

impl World {
    pub(super) fn ask_for_blessing(&mut self, id: PlayerId, npc: Npc) -> Talk {
        let data = self.data.clone();
        let Some(blessing) = data.rules.blessings.iter().find(|blessing| blessing.npc == npc.kind) else {
            return Talk::Ignored;
        };
        if self.players[id].level() > blessing.max_level {
            self.speak(npc.id, id, text!("core.too_strong_for_blessing"));
        } else {
            self.bless(Combatant::Player(id), &blessing.buff, &self.players[id].sheet.clone());
            self.speak(npc.id, id, text!("core.blessed"));
        }
        Talk::Answered
    }
}
