//! Which skills a player has: by class, from scrolls and orbs, and from what it wears.

use super::SkillList;
use crate::GameData;
use crate::feature_state::SideTable;
use devias_protocol::{ServerMessage, SkillId};

use super::definitions::Skill;
use super::list::PLACES;
use crate::items::ItemDefinition;
use crate::stats::Stat;
use crate::{Player, PlayerId, Text, World, text};

impl Skill {
    fn check_requirements(&self, player: &Player) -> Result<(), Text> {
        player.check_figures(self.needs_level, self.needs, text!("core.too_weak_for_skill"))
    }

    pub(crate) fn check_castable(&self, player: &Player) -> Result<(), Text> {
        if self.needs_gear.is_some_and(|stat| player.sheet.get(stat) <= 0.0) {
            return Err(text!("core.skill_needs_gear"));
        }
        self.check_requirements(player)
    }
}

pub(crate) type SkillLists = SideTable<PlayerId, SkillList>;

impl World {
    /// The skills that the player can use now, in the order of its client's list.
    pub(crate) fn skills_of<'d>(&self, id: PlayerId, data: &'d GameData) -> impl Iterator<Item = &'d Skill> {
        let list = self.features.get::<SkillLists>().get(id);
        list.into_iter().flat_map(SkillList::iter).filter_map(|skill| data.skills.all.get(&skill))
    }

    /// The first of the player's skills that `suits`.
    pub(crate) fn known_skill<'d>(
        &self,
        id: PlayerId,
        data: &'d GameData,
        suits: impl Fn(&Skill) -> bool,
    ) -> Option<&'d Skill> {
        self.skills_of(id, data).find(|skill| suits(skill))
    }

    pub(crate) fn learn(&mut self, id: PlayerId, scroll: &ItemDefinition, level: u8) -> Result<(), Text> {
        self.check_learnable(id, scroll, level).map(|skill| self.teach(id, skill))
    }

    pub(crate) fn check_learnable(
        &self,
        id: PlayerId,
        scroll: &ItemDefinition,
        level: u8,
    ) -> Result<SkillId, Text> {
        let player = &self.players[id];
        let skill = scroll.teaches(level).and_then(|skill| self.data.skills.all.get(&skill));
        let (skill, class) = (skill.ok_or(text!("core.no_such_skill"))?, player.character().class);
        if !scroll.classes.contains(&class) || !skill.classes.contains(&class) {
            return Err(text!("core.skill_of_another_class"));
        }
        if skill.innate.contains(&class) || player.character().skills.contains(&skill.id) {
            return Err(text!("core.skill_known"));
        }
        let needs = Stat::ATTRIBUTES.into_iter().zip(scroll.needs.map(u32::from));
        player.check_figures(scroll.needs_level, needs, text!("core.too_weak_for_skill"))?;
        skill.check_requirements(player)?;
        Ok(skill.id)
    }

    /// Whatever it needs. A skill of another class is not taught.
    pub(crate) fn teach(&mut self, id: PlayerId, skill: SkillId) {
        let character = &mut self.players[id].hero.character;
        let suits =
            self.data.skills.all.get(&skill).is_some_and(|skill| skill.classes.contains(&character.class));
        if suits && !character.skills.contains(&skill) {
            character.skills.push(skill);
            self.update_skill_list(id);
        }
    }

    fn skills_at_hand(&self, player: &Player) -> Vec<SkillId> {
        let character = player.character();
        let worn = player
            .belongings()
            .worn()
            .map(|placed| placed.item.view)
            .filter(|item| item.skill && item.durability > 0);
        let lent: Vec<_> = worn.filter_map(|item| self.data.items.get(item.kind)?.skill).collect();
        let has = |skill: &&Skill| {
            skill.classes.contains(&character.class)
                && (skill.innate.contains(&character.class)
                    || character.skills.contains(&skill.id)
                    || lent.contains(&skill.id))
        };
        self.data.skills.all.values().filter(has).map(|skill| skill.id).take(PLACES).collect()
    }

    /// For a client that has just been given its character, which may be for the second time.
    pub(crate) fn new_skill_list(&mut self, id: PlayerId) -> ServerMessage {
        let skills = self.skills_at_hand(&self.players[id]);
        let list = self.features.get_mut::<SkillLists>().entry(id);
        list.change_to(&skills);
        list.message()
    }

    pub(crate) fn update_skill_list(&mut self, id: PlayerId) {
        let skills = self.skills_at_hand(&self.players[id]);
        for change in self.features.get_mut::<SkillLists>().entry(id).change_to(&skills) {
            self.send(id, change);
        }
    }
}
