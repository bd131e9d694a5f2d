//! Skills that move the caster or its party.

use std::time::Duration;

use devias_protocol::{MapId, ObjectId, ServerMessage, Tile};

use super::casting;
use crate::actors::{Action, Ctx};
use crate::data::skills::{Kind, Skill};
use crate::features::{learning, party, travel, windows};
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::space::Entity;
use crate::text;

/// How long before it is summoned a party is warned.
const WARNING: Duration = Duration::from_secs(5);

/// Teleports the caster, if it can jump to that tile. The client waits for its new place, so a refusal is sent as a
/// teleport to where the player stands.
pub(crate) fn cast_teleport(cx: &mut Ctx, id: PlayerId, to: Tile) {
    let data = cx.data.clone();
    if let Some(skill) = learning::known_skill(cx, id, &data, |skill| skill.kind == Kind::Teleport)
        && can_jump(cx, id, to, skill.reach())
        && casting::pay_for(cx, id, skill)
    {
        jump(cx, id, to);
    }
    show_own_place(cx, id);
}

/// Teleports a member of the caster's party to a tile beside the caster. A refusal is silent.
pub(crate) fn teleport_ally(cx: &mut Ctx, id: PlayerId, ally: ObjectId, to: Tile) {
    /// Clients choose a tile next to the caster.
    const BESIDE: u8 = 2;
    let data = cx.data.clone();
    let ally = cx.seen_by(id, ally).and_then(|ally| ally.player());
    let Some(ally) = ally.filter(|ally| *ally != id && party::party_of(cx, id).contains(ally)) else {
        return;
    };
    if let Some(skill) = learning::known_skill(cx, id, &data, |skill| skill.kind == Kind::TeleportAlly)
        && cx.players[id].body.reach_to(to) <= BESIDE
        && cx.players[ally].allows(Action::Deal)
        && can_jump(cx, ally, to, skill.reach() + BESIDE)
        && casting::pay_for(cx, id, skill)
    {
        cx.put_at(Entity::Player(ally), to);
        show_own_place(cx, ally);
        windows::dismiss_window(cx, ally);
    }
}

/// Returns whether the player can jump to a tile. It may cross walls, but not in a game or a battle, whose gates
/// would be of no use.
fn can_jump(cx: &Ctx, id: PlayerId, to: Tile, reach: u8) -> bool {
    let player = &cx.players[id];
    let map = &cx.instances[player.instance()];
    let from = player.tile();
    let is_in_event = map.session.is_some() || player.map_team().is_some();
    cx.is_exposed(id)
        && player.allows(Action::Walk)
        && player.belongings().lent().next().is_none()
        && map.is_wild(to)
        && map.lets_player_move(from, to)
        && from.distance(to) <= reach
        && (!is_in_event || map.nearest_reachable(from, reach, |tile| tile == to).is_some())
}

fn jump(cx: &mut Ctx, id: PlayerId, to: Tile) {
    windows::close_window(cx, id);
    cx.put_at(Entity::Player(id), to);
}

/// Stops the player, and tells its client where it stands, as a teleport.
pub(crate) fn show_own_place(cx: &mut Ctx, id: PlayerId) {
    let body = &mut cx.players[id].body;
    body.stop();
    let map = cx.instances[body.instance].map;
    let at = body.tile;
    let facing = body.facing;
    cx.send(id, ServerMessage::Teleported { map, at, facing });
}

/// Warns the members of the caster's party, and summons them to the caster a few seconds later.
pub(super) fn call_party(cx: &mut Ctx, id: PlayerId, skill: &Skill) {
    if let Err(reason) = check_rallying_place(cx, id) {
        return cx.tell(id, reason);
    }
    if cx.players[id].party.is_none() || !casting::pay_for(cx, id, skill) {
        return;
    }
    casting::show_cast_on_self(cx, id, skill.id);
    let call = text!("core.summon_coming", name = cx.players[id].name(), seconds = WARNING.as_secs());
    for member in party::party_of(cx, id).into_iter().filter(|member| *member != id) {
        cx.tell(member, call.clone());
        cx.after(WARNING, move |cx| answer_summons(cx, member, id));
    }
}

/// Returns the caster's instance and map, and the level that it takes to go there by other means. Fails if nobody can
/// be summoned there.
fn check_rallying_place(cx: &Ctx, id: PlayerId) -> Result<(InstanceId, MapId, u16), Text> {
    let instance = cx.players[id].instance();
    let map = cx.data.maps.get(cx.instances[instance].map);
    let open = map.filter(|map| {
        !map.event_only && cx.instances[instance].session.is_none() && cx.players[id].can_act()
    });
    let place = open.and_then(|map| Some((instance, map.id, cx.data.maps.entry_level(map.id)?)));
    place.ok_or(text!("core.no_summoning_here"))
}

/// Returns whether the caster could still cast the summons. Sleep or a reset during the warning calls it off.
fn can_still_summon_party(cx: &Ctx, id: PlayerId) -> bool {
    let player = &cx.players[id];
    let is_ready = |skill: &Skill| skill.kind == Kind::SummonParty && skill.check_castable(player).is_ok();
    !player.buffs.is_helpless() && learning::known_skill(cx, id, &cx.data, is_ready).is_some()
}

/// Brings one member to the caster, under the same rules as any other way onto that map.
fn answer_summons(cx: &mut Ctx, member: PlayerId, caster: PlayerId) {
    if !party::party_of(cx, caster).contains(&member) || !can_still_summon_party(cx, caster) {
        return;
    }
    let allowed = check_rallying_place(cx, caster).and_then(|(instance, map, level)| {
        if cx.players[member].session.is_some() {
            return Err(text!("core.entry_already_playing"));
        }
        travel::check_travel_to_map(cx, member, map, level).map(|()| instance)
    });
    let body = &cx.players[caster].body;
    match allowed {
        Ok(instance) => travel::teleport(cx, member, instance, cx.tile_beside(body), body.facing),
        Err(reason) => cx.tell(member, reason),
    }
}
