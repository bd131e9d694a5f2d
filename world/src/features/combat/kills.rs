//! A monster's death, and the experience for it.

use std::time::Duration;

use devias_protocol::ServerMessage;
use rand::RngExt;

use super::credit;
use super::credit::Credit;
use crate::actors::{Ctx, Event, SessionEvent};
use crate::data::monsters::Behaviour;
use crate::data::pools::Pool;
use crate::data::stats::Stat;
use crate::features::experience::kill_experience;
use crate::features::loot::Spoils;
use crate::features::spawning::CORPSE_TIME;
use crate::features::{experience, loot, outlaws, party, pets, quests, rates, side_quests, spawning};
use crate::kernel::{MonsterId, PlayerId};
use crate::space::Entity;

const LOOT_DELAY: Duration = Duration::from_secs(1);
/// A pile of Zen is this much more than the kill's experience.
const ZEN_BONUS: f64 = 7.0;

/// See [`World::kill_monster`](crate::World::kill_monster).
pub(crate) fn kill_monster(cx: &mut Ctx, id: MonsterId, killer: PlayerId) -> bool {
    let possible = cx.players.get(killer).is_some()
        && cx.monsters.get(id).is_some_and(|monster| monster.can_be_hurt() && monster.is_fair_game());
    if possible {
        credit::note_wound(cx, id, killer, u32::MAX);
        monster_dies(cx, id, killer);
    }
    possible
}

/// Handles a monster's death: experience, loot, respawn and events. `killer` dealt the last blow. The loot, and what
/// the kill counts for in a quest or a game, go to the victor, whom `credit::owner_of_kill` chooses.
pub(super) fn monster_dies(cx: &mut Ctx, id: MonsterId, killer: PlayerId) {
    let credits = credit::credits_for(cx, id);
    let victor = credit::owner_of_kill(cx, id, &credits, killer);
    let monster = &mut cx.monsters[id];
    monster.health = 0;
    let definition = monster.definition.clone();

    let instance = monster.instance();
    let killed = ServerMessage::Killed { victim: monster.object(), killer: cx.players[killer].object() };
    cx.show_others(Entity::Monster(id), killed);
    cx.remove_from_grid(Entity::Monster(id));
    // The loot has the rates of the moment of the kill, although its experience may raise a level.
    let victors_rates = rates::rates_of(cx, victor);
    let mut worth = 0.0;
    if definition.behaviour == Behaviour::Monster {
        for credit in &credits {
            let worth_to_party = share_experience(cx, id, credit, killer);
            if credit.dealers.contains(&victor) {
                worth = worth_to_party;
            }
        }
        reward_kill(cx, id, killer, victor);
    }
    if cx.monsters[id].ordinary_loot {
        let factor = cx.players[victor].sheet.get(Stat::ZEN_FACTOR);
        let zen = victors_rates.scale_zen((worth + ZEN_BONUS) * factor);
        let spoils = Spoils { killer: victor, zen, drop_rate: victors_rates.drops };
        cx.after(LOOT_DELAY, move |cx| loot::drop_monster_loot(cx, id, spoils));
    }
    cx.after(CORPSE_TIME, move |cx| spawning::remove_monster(cx, id));
    spawning::plan_respawn(cx, id, Some(victor));
    if let Some(session) = cx.monsters[id].session.or(cx.instances[instance].session) {
        cx.notify_session(session, SessionEvent::MonsterKilled(id, victor));
    }
    cx.notify(Event::MonsterKilled { monster: id, kind: definition.kind, killer });
}

/// Gives everything that a kill brings besides experience and loot.
fn reward_kill(cx: &mut Ctx, id: MonsterId, killer: PlayerId, victor: PlayerId) {
    let sheet = &cx.players[killer].sheet;
    if let shield @ 1.. = (sheet.get(Stat::SHIELD_AFTER_KILL) * sheet.get(Stat::MAXIMUM_SHIELD)) as u32 {
        cx.restore(killer, Pool::Shield, shield);
    }
    let sheet = &cx.players[killer].sheet;
    cx.restore_shares(killer, sheet.get(Stat::HEALTH_AFTER_KILL), sheet.get(Stat::MANA_AFTER_KILL));
    outlaws::serve_sentence(cx, victor, Duration::from_secs(cx.monsters[id].figures.level.into()));
    for member in party::party_in_sight(cx, victor) {
        quests::note_quest_kill(cx, member, id);
    }
    side_quests::count_kill(cx, victor, cx.monsters[id].kind());
}

/// Divides one party's share of the experience by level, among those who dealt damage and the members in their sight.
/// Returns what the whole kill would be worth to one of them, before any rate.
fn share_experience(cx: &mut Ctx, id: MonsterId, credit: &Credit, killer: PlayerId) -> f64 {
    let monster = &cx.monsters[id];
    let sheet = &cx.players[credit.dealers[0]].sheet;
    let victim = monster.object();
    let monster_level = monster.figures.level;
    let credited = cx.players[killer].object();
    let mut members: Vec<_> =
        credit.dealers.iter().flat_map(|dealer| party::party_in_sight(cx, *dealer)).collect();
    members.sort_unstable();
    members.dedup();
    let count = members.len() as f64;
    let levels: f64 = members.iter().map(|member| f64::from(experience::hunting_level(cx, *member))).sum();
    let least = sheet.get(Stat::LEAST_EXPERIENCE_FACTOR);
    let most = sheet.get(Stat::MOST_EXPERIENCE_FACTOR);
    let worth =
        kill_experience(monster_level, levels / count) * (least + (most - least) * cx.rng.random::<f64>());
    let total = worth * credit.share * count * cx.data.rules.party_bonus.powf(count - 1.0);
    for member in members {
        if !experience::accept_prey(cx, member, monster_level) {
            continue;
        }
        let level = f64::from(experience::hunting_level(cx, member));
        let share = total * level / levels * cx.players[member].sheet.get(Stat::EXPERIENCE_FACTOR);
        let gain = rates::rates_of(cx, member).scale_experience(share);
        experience::gain_experience(cx, member, gain, victim, credited);
        pets::train_pets(cx, member, gain);
    }
    worth
}
