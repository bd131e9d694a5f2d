//! Paying and ranking those who have fought. Many of them are offline by the end, so all comes by delivery.

use devias_world::World;
use devias_world::guilds::GuildId;
use devias_world::protocol::Zen;
use devias_world::saving::{Owner, Recipient};
use devias_world::text;

use crate::game::Fighter;
use crate::round::Round;
use crate::settings::Settings;
use crate::{NAME, RANKING};

/// Pays for the battle of this round, which `holder` has won.
pub(crate) fn pay(world: &mut World, round: &Round, holder: Option<GuildId>, fighters: &[Fighter]) {
    let data = world.data().clone();
    let rewards = &Settings::of(&data).rewards;
    let winners = holder.and_then(|holder| round.side_of(holder));
    let has_won = |fighter: &Fighter| winners.is_some_and(|side| side.guilds.contains(&fighter.guild));
    // An account gets one delivery for a key, so its character that has won, or has fought longest, must come first.
    let mut fighters: Vec<_> = fighters.iter().filter(|fighter| fighter.time >= rewards.min_time).collect();
    fighters.sort_by_key(|fighter| std::cmp::Reverse((has_won(fighter), fighter.time)));
    let key = format!("{NAME}/{}/{}", round.number, round.began_at.unwrap_or_default().as_second());
    for fighter in fighters {
        let (prize, note) = if has_won(fighter) {
            (&rewards.winners, text!("castle-siege.prize_for_winning"))
        } else {
            (&rewards.others, text!("castle-siege.prize_for_fighting"))
        };
        if prize.zen > Zen(0) || !prize.items.is_empty() {
            let to = Recipient { account: fighter.account, character: Some(fighter.character) };
            world.deliver(to, &key, prize.zen, &prize.items, note);
        }
        let for_kills = i64::from(fighter.kills) * i64::from(rewards.points_per_kill);
        rank(world, fighter, i64::from(prize.points) + for_kills);
    }
}

/// The totals are in the server's state, because that of an offline character cannot be read.
fn rank(world: &mut World, fighter: &Fighter, points: i64) {
    let key = format!("{NAME}/points/{}", fighter.character.0);
    if let Err(error) = world.add_to_server_value(&key, points) {
        return tracing::error!("{} got no points for the siege: {error}", fighter.name);
    }
    let total = world.server_value(&key).and_then(|total| total.parse().ok()).unwrap_or(0);
    world.set_score(RANKING, Owner::Character(fighter.account, fighter.character), fighter.name, total);
}
