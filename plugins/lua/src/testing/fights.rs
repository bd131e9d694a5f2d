//! What a pretend player needs for an event on an ordinary map: gates, the monsters around it, and its packets.

use devias_world::monsters::Figures;
use devias_world::protocol::{ClientMessage, Dialect, GateId, packets};
use mlua::{Error, Result, Value};

use super::client::Turn;
use crate::api::Arguments;

pub(super) fn enter_gate(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let number = GateId(first.whole(1..=u16::MAX)?);
    let world = turn.world();
    let place = world.data().maps.iter().find_map(|map| {
        let gate = map.gates.iter().find(|gate| gate.id == number)?;
        Some((world.standing_instance(map.id)?, gate.area.centre()))
    });
    let (instance, tile) = place.ok_or_else(|| first.is_not("the number of a gate"))?;
    turn.step_to(instance, tile)?;
    turn.send(ClientMessage::EnterGate(number))
}

pub(super) fn monsters(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let world = turn.world();
    let kinds = &world.data().monsters;
    let wanted = arguments.take().optional(|it| it.parsed(turn.lua, kinds))?;
    let instance = world.player(turn.id()?).map(|player| player.instance()).unwrap_or_default();
    let list = turn.lua.create_table()?;
    for (_, monster) in world.monsters_in(instance) {
        if !monster.is_alive() || wanted.is_some_and(|kind| kind != monster.kind()) {
            continue;
        }
        let seen = turn.lua.create_table()?;
        seen.raw_set("name", kinds.name(monster.kind()))?;
        seen.raw_set("life", monster.health())?;
        seen.raw_set("max_life", monster.figures().health)?;
        seen.raw_set("can_be_hurt", monster.can_be_hurt())?;
        seen.raw_set("x", monster.tile().x)?;
        seen.raw_set("y", monster.tile().y)?;
        list.raw_push(seen)?;
    }
    Ok(Value::Table(list))
}

pub(super) fn wound(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let kind = first.parsed(turn.lua, &turn.world().data().monsters)?;
    let life = arguments.take().whole(1..=u32::MAX)?;
    let world = turn.world();
    let instance = world.player(turn.id()?).map(|player| player.instance()).unwrap_or_default();
    let found = world.monsters_in(instance).find(|(_, monster)| monster.kind() == kind && monster.is_alive());
    let (id, figures) = found
        .map(|(id, monster)| (id, monster.figures()))
        .ok_or_else(|| first.is_not("a monster of the player's map"))?;
    turn.playing.kit.act(|world| {
        // A lower full life cuts the life down to it, and the old full life does not bring it back.
        world.set_figures(id, Figures { health: life, ..figures });
        world.set_figures(id, figures);
    });
    Ok(Value::Nil)
}

pub(super) fn take_packets(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let code = arguments.take().whole(0..=u8::MAX)?;
    turn.playing.collect();
    let list = turn.lua.create_table()?;
    for message in std::mem::take(&mut turn.playing.actors[turn.place].messages) {
        let mut bytes = Default::default();
        message.encode(Dialect::Extended, &mut bytes);
        for packet in packets(&bytes) {
            // The packets C2 and C4 have a length of two bytes.
            let head = if matches!(packet.first(), Some(0xC2 | 0xC4)) { 3 } else { 2 };
            let body = packet.get(head..).ok_or_else(|| Error::runtime("a packet has no code"))?;
            if body.first() == Some(&code) {
                list.raw_push(turn.lua.create_sequence_from(body.iter().copied())?)?;
            }
        }
    }
    Ok(Value::Table(list))
}
