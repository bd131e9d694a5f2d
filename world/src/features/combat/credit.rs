//! Who has earned a monster's experience and loot.

use crate::actors::Ctx;
use crate::kernel::{MonsterId, PlayerId};
use crate::ledger::SideTable;
use crate::space::Entity;

/// The life that players have taken from one monster.
#[derive(Debug, Default)]
pub(crate) struct Wounds {
    by_player: Vec<(PlayerId, u64)>,
    /// The damage of all players, including those who have logged out.
    total: u64,
}

/// The damage that players have dealt to each monster.
pub(crate) type WoundsOfMonsters = SideTable<MonsterId, Wounds>;

/// The part that one party, or one player without a party, had in a kill.
pub(super) struct Credit {
    /// The members of the party who dealt damage and are still on the map. The one who dealt most is first.
    pub dealers: Vec<PlayerId>,
    /// Their share of all the damage, from 0 to 1.
    pub share: f64,
}

/// Records a player's damage to a monster. Damage beyond the monster's remaining life does not count.
pub(super) fn note_wound(cx: &mut Ctx, id: MonsterId, dealer: PlayerId, damage: u32) {
    let damage = u64::from(damage.min(cx.monsters[id].health));
    if damage == 0 {
        return;
    }
    let wounds = cx.features.get_mut::<WoundsOfMonsters>().entry(id);
    wounds.total += damage;
    match wounds.by_player.iter_mut().find(|(player, _)| *player == dealer) {
        Some((_, dealt)) => *dealt += damage,
        None => {
            wounds.by_player.retain(|(player, _)| cx.players.get(*player).is_some());
            wounds.by_player.push((dealer, damage));
        }
    }
}

/// Returns each party's part in a kill, the largest first. The share of a player who has left the map goes to nobody.
pub(super) fn credits_for(cx: &Ctx, id: MonsterId) -> Vec<Credit> {
    let monster = &cx.monsters[id];
    let Some(wounds) = cx.features.get::<WoundsOfMonsters>().get(id) else { return Vec::new() };
    let mut dealt = wounds.by_player.clone();
    dealt.retain(|(dealer, _)| {
        cx.players.get(*dealer).is_some_and(|player| player.instance() == monster.instance())
    });
    dealt.sort_by_key(|(_, damage)| std::cmp::Reverse(*damage));
    let mut credits: Vec<Credit> = Vec::new();
    for (dealer, damage) in dealt {
        let share = damage as f64 / wounds.total as f64;
        let party = cx.players[dealer].party;
        let is_own = |credit: &&mut Credit| party.is_some() && cx.players[credit.dealers[0]].party == party;
        match credits.iter_mut().find(is_own) {
            Some(credit) => {
                credit.dealers.push(dealer);
                credit.share += share;
            }
            None => credits.push(Credit { dealers: vec![dealer], share }),
        }
    }
    credits.sort_by(|a, b| b.share.total_cmp(&a.share));
    credits
}

/// Returns the player whose kill it is: the one who dealt most, in the party that dealt most. Apart from the dealer of
/// the last blow, only players who are alive and see the monster count.
pub(super) fn owner_of_kill(cx: &Ctx, id: MonsterId, credits: &[Credit], last_blow: PlayerId) -> PlayerId {
    let is_there = |dealer: &PlayerId| {
        let player = &cx.players[*dealer];
        *dealer == last_blow || player.can_act() && player.view.contains(Entity::Monster(id))
    };
    credits.iter().flat_map(|credit| &credit.dealers).copied().find(is_there).unwrap_or(last_blow)
}

/// See [`World::damage_share`](crate::World::damage_share).
pub(crate) fn damage_share(cx: &Ctx, id: MonsterId, player: PlayerId) -> f64 {
    let Some(own) = cx.players.get(player).filter(|_| cx.monsters.contains_key(id)) else { return 0.0 };
    let is_own = |dealer: &PlayerId| {
        *dealer == player || own.party.is_some() && cx.players[*dealer].party == own.party
    };
    credits_for(cx, id).iter().find(|credit| credit.dealers.iter().any(is_own)).map_or(0.0, |it| it.share)
}
