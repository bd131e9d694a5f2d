//! What finishing a quest brings.

use devias_protocol::{Quest as Message, QuestReward, ServerMessage};

use super::definitions::Quest;
use crate::maps::Entity;
use crate::{PlayerId, World, text};

impl World {
    pub(super) fn reward_quest(&mut self, id: PlayerId, quest: &Quest) {
        let (data, character) = (self.data.clone(), &mut self.players[id].hero.character);
        let promotion = quest.promotes.iter().find(|(from, _)| *from == character.class).map(|(_, to)| *to);
        let is_master = promotion.and_then(|class| data.classes.get(class)).is_some_and(|class| class.master);
        character.class = promotion.unwrap_or(character.class);
        let points = quest.points;
        let for_past_levels = quest.extra_points(character.level);
        character.points = character.points.saturating_add(u32::from(points) + for_past_levels);

        let mut rewards = Vec::from_iter((points > 0).then_some(QuestReward::Points(points)));
        if quest.points_per_level > 0 {
            // A message holds a byte's worth.
            rewards.extend((0..for_past_levels / 255).map(|_| QuestReward::Points(255)));
            rewards.push(QuestReward::HeroStatus((for_past_levels % 255) as u8));
        }
        rewards.extend(quest.combo.then_some(QuestReward::Combo));
        rewards.extend(promotion.map(if is_master {
            QuestReward::ThirdClass
        } else {
            QuestReward::SecondClass
        }));
        for reward in rewards {
            self.show_all(
                Entity::Player(id),
                ServerMessage::Quest(Message::Rewarded(self.players[id].object(), reward)),
            );
        }
        quest.teaches.iter().for_each(|skill| self.teach(id, *skill));
        self.recalculate(id);
        self.update_skill_list(id);
        if is_master {
            self.send(id, ServerMessage::MasterSheet { maximum: self.players[id].maximum() });
        }
        self.resend_points_if_cut_short(id);
        self.send_maxima_and_vitals(id);
        self.tell(id, text!("core.quest_done", name = quest.name));
    }
}
