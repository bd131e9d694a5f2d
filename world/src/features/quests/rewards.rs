//! What finishing a quest brings.

use devias_protocol::{Quest as Message, QuestReward, QuestStep, ServerMessage};

use crate::actors::{Ctx, Event};
use crate::data::quests::Quest;
use crate::features::learning;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::space::Entity;
use crate::text;

/// Gives a player a finished quest's points, class and skills, and shows the rewards.
pub(super) fn reward_quest(cx: &mut Ctx, id: PlayerId, quest: &Quest) {
    let data = cx.data.clone();
    let character = &mut cx.players[id].hero.character;
    let promotion = quest.promotes.iter().find(|(from, _)| *from == character.class).map(|(_, to)| *to);
    let is_master = promotion.and_then(|class| data.classes.get(class)).is_some_and(|class| class.master);
    character.class = promotion.unwrap_or(character.class);
    let points = quest.points;
    let for_past_levels = quest.extra_points(character.level);
    character.points = character.points.saturating_add(u32::from(points) + for_past_levels);

    let mut rewards = Vec::from_iter((points > 0).then_some(QuestReward::Points(points)));
    if quest.points_per_level > 0 {
        // One message holds at most 255 points.
        rewards.extend((0..for_past_levels / 255).map(|_| QuestReward::Points(255)));
        rewards.push(QuestReward::HeroStatus((for_past_levels % 255) as u8));
    }
    rewards.extend(quest.combo.then_some(QuestReward::Combo));
    rewards.extend(promotion.map(if is_master { QuestReward::ThirdClass } else { QuestReward::SecondClass }));
    for reward in rewards {
        cx.show_all(
            Entity::Player(id),
            ServerMessage::Quest(Message::Rewarded(cx.players[id].object(), reward)),
        );
    }
    for skill in quest.teaches.iter() {
        learning::teach(cx, id, *skill);
    }
    cx.recalculate(id);
    learning::update_skill_list(cx, id);
    if is_master {
        cx.send_mastery(id);
    }
    cx.resend_points_if_cut_short(id);
    cx.send_maxima_and_vitals(id);
    cx.tell(id, text!("core.quest_done", name = Text::phrase(&quest.name)));
    cx.notify(Event::QuestFinished { player: id, quest: QuestStep { group: 0, number: quest.id.0.into() } });
}
