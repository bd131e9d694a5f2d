//! Which skills a player has: by class, from scrolls and orbs, from what it wears, and from plugins.

use std::borrow::Cow;
use std::collections::BTreeMap;

use devias_protocol::{ServerMessage, SkillId};

use super::list::{PLACES, SkillList};
use crate::actors::{Ctx, Player};
use crate::data::GameData;
use crate::data::items::ItemDefinition;
use crate::data::skills::Skill;
use crate::data::stats::Stat;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::SideTable;
use crate::text;

impl Skill {
    fn check_requirements(&self, player: &Player) -> Result<(), Text> {
        player.check_figures(self.needs_level, self.needs, text!("core.too_weak_for_skill"))
    }

    /// Returns the mana that the player pays for this skill.
    pub(crate) fn mana_for(&self, player: &Player) -> u32 {
        let share = 1.0 - player.sheet.get(Stat::MANA_SAVING).clamp(0.0, 1.0);
        (f64::from(self.mana) * share).ceil() as u32
    }

    /// Fails if the player lacks the gear, the level or the attributes to cast this skill.
    pub(crate) fn check_castable(&self, player: &Player) -> Result<(), Text> {
        if self.needs_gear.is_some_and(|stat| player.sheet.get(stat) <= 0.0) {
            return Err(text!("core.skill_needs_gear"));
        }
        self.check_requirements(player)
    }
}

/// Each player's list of skills.
pub(crate) type SkillLists = SideTable<PlayerId, SkillList>;

/// The skills that plugins lend to one player, by source.
#[derive(Default)]
pub(crate) struct Loans(BTreeMap<&'static str, Vec<SkillId>>);

/// What is lent to each player.
pub(crate) type LentSkills = SideTable<PlayerId, Loans>;

/// See [`World::lend_skills`](crate::World::lend_skills).
pub(crate) fn lend_skills(cx: &mut Ctx, id: PlayerId, source: &'static str, skills: &[SkillId]) {
    if cx.players.get(id).is_none() {
        return;
    }
    let lent = cx.features.get_mut::<LentSkills>().entry(id).0.entry(source).or_default();
    if lent.as_slice() != skills {
        *lent = skills.to_vec();
        update_skill_list(cx, id);
    }
}

/// Returns the skills that the player has now, in the order of its client's list.
pub(crate) fn skills_of<'d>(cx: &Ctx, id: PlayerId, data: &'d GameData) -> impl Iterator<Item = &'d Skill> {
    let list = cx.features.get::<SkillLists>().get(id);
    list.into_iter().flat_map(SkillList::iter).filter_map(|skill| data.skill(skill))
}

/// Returns the first of the player's skills that `suits`, if any.
pub(crate) fn known_skill<'d>(
    cx: &Ctx,
    id: PlayerId,
    data: &'d GameData,
    suits: impl Fn(&Skill) -> bool,
) -> Option<&'d Skill> {
    skills_of(cx, id, data).find(|skill| suits(skill))
}

/// Returns a skill with all that the player's master skills add to it.
pub(crate) fn strengthened<'s>(cx: &Ctx, id: PlayerId, skill: &'s Skill) -> Cow<'s, Skill> {
    let character = cx.players[id].character();
    cx.data.master_tree.strengthened(character.class, &character.mastery, skill)
}

/// Teaches the player the skill of a scroll or an orb. Fails as `check_learnable` does. The caller uses up the item.
pub(crate) fn learn(cx: &mut Ctx, id: PlayerId, scroll: &ItemDefinition, level: u8) -> Result<(), Text> {
    check_learnable(cx, id, scroll, level).map(|skill| teach(cx, id, skill))
}

/// Returns the skill that a scroll or an orb would teach. Fails if it teaches none, if it is for another class, if the
/// player knows the skill, or if the player's level or attributes are too low.
pub(crate) fn check_learnable(
    cx: &Ctx,
    id: PlayerId,
    scroll: &ItemDefinition,
    level: u8,
) -> Result<SkillId, Text> {
    let player = &cx.players[id];
    let skill = scroll.teaches(level).and_then(|skill| cx.data.skills.all.get(&skill));
    let skill = skill.ok_or(text!("core.no_such_skill"))?;
    let class = player.character().class;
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

/// Teaches a skill without checking its requirements. A skill of another class is not taught.
pub(crate) fn teach(cx: &mut Ctx, id: PlayerId, skill: SkillId) {
    let character = &mut cx.players[id].hero.character;
    let suits = cx.data.skills.all.get(&skill).is_some_and(|skill| skill.classes.contains(&character.class));
    if suits && !character.skills.contains(&skill) {
        character.skills.push(skill);
        update_skill_list(cx, id);
    }
}

/// Returns each ordinary skill that the player has now, with the number by which it is cast.
fn skills_at_hand(cx: &Ctx, id: PlayerId) -> Vec<(SkillId, SkillId)> {
    let player = &cx.players[id];
    let character = player.character();
    let worn = player
        .belongings()
        .worn()
        .map(|placed| placed.item.state)
        .filter(|item| item.skill && item.durability > 0);
    let mut lent: Vec<_> = worn.filter_map(|item| cx.data.items.get(item.kind)?.skill).collect();
    if let Some(Loans(loans)) = cx.features.get::<LentSkills>().get(id) {
        lent.extend(loans.values().flatten().copied());
    }
    let has = |skill: &&Skill| {
        skill.classes.contains(&character.class)
            && (skill.innate.contains(&character.class)
                || character.skills.contains(&skill.id)
                || lent.contains(&skill.id))
    };
    let number = |skill| cx.data.master_tree.number_for(character.class, &character.mastery, skill);
    cx.data.skills.all.values().filter(has).map(|skill| (skill.id, number(skill.id))).take(PLACES).collect()
}

/// Updates the player's skills, and returns the message with the whole list. It is for a client that has just been sent
/// its character, which may be for the second time.
pub(crate) fn new_skill_list(cx: &mut Ctx, id: PlayerId) -> ServerMessage {
    let skills = skills_at_hand(cx, id);
    let list = cx.features.get_mut::<SkillLists>().entry(id);
    list.change_to(&skills);
    list.message()
}

/// Works out which skills the player has now, and tells its client of the changes.
pub(crate) fn update_skill_list(cx: &mut Ctx, id: PlayerId) {
    let skills = skills_at_hand(cx, id);
    for change in cx.features.get_mut::<SkillLists>().entry(id).change_to(&skills) {
        cx.send(id, change);
    }
}
