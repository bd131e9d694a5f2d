//! The game masters' commands.

use devias_protocol::{Attribute, ItemKind, Zen};

use super::Argument::{Optional, Phrase, Word};
use super::commands::{Outcome, for_game_masters};
use super::{Arguments, CommandError};
use crate::maps::Entity;
use crate::monsters::NewMonster;
use crate::seed::Parser;
use crate::time::ClockRefusal;
use crate::{PlayerId, PluginError, Registry, World, text};

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut add = for_game_masters(registry);
    add(
        "item",
        text!("core.help_item"),
        &[Word("GROUP"), Word("NUMBER"), Optional("LEVEL"), Optional("COUNT")],
        item,
    )?;
    add("setlevel", text!("core.help_setlevel"), &[Word("LEVEL")], set_level)?;
    add("setmoney", text!("core.help_setmoney"), &[Word("ZEN")], set_money)?;
    add("set", text!("core.help_set"), &[Word("str|agi|vit|ene|cmd"), Word("VALUE")], set_attribute)?;
    add("createmonster", text!("core.help_createmonster"), &[Phrase("MONSTER")], create_monster)?;
    add("smite", text!("core.help_smite"), &[], smite)?;
    add("clock", text!("core.help_clock"), &[Phrase("TIME")], clock)?;
    add("reload", text!("core.help_reload"), &[], |world, id, _| {
        world.ask_for_reload(id);
        Ok(())
    })?;
    add("goldnotice", text!("core.help_goldnotice"), &[Phrase("TEXT")], gold_notice)
}

fn item(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let items = &world.data.items;
    let kind = ItemKind::new(arguments.take_as(0..=15u8)?, arguments.take_as(0..=511u16)?);
    let kind =
        items.parse(&kind.to_string()).map_err(|complaint| CommandError::Argument("NUMBER", complaint))?;
    let level =
        arguments.optional_as(0..=items.get(kind).map_or(0, |item| item.max_level.min(15)))?.unwrap_or(0);
    let pieces = vec![items.fresh(kind, level); arguments.optional_as(1..=1000u16)?.unwrap_or(1).into()];
    world.exchange(id, &[], &pieces).map_err(|_| text!("core.bag_full").into())
}

/// Presenting a character anew would raise the dead.
fn check_alive(world: &World, id: PlayerId) -> Outcome {
    if world.players[id].is_dead() { Err(text!("core.not_now").into()) } else { Ok(()) }
}

fn set_level(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let level = arguments.take_as(1..=world.data.rules.max_level)?;
    check_alive(world, id)?;
    world.change_level(id, level);
    world.present_character_again(id);
    Ok(())
}

fn set_money(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    world.set_zen_for(id, arguments.take::<Zen>()?, "game master");
    Ok(())
}

fn set_attribute(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let (attribute, value): (Attribute, _) = (arguments.take()?, arguments.take_as(1..=u16::MAX)?);
    check_alive(world, id)?;
    if !world.has_attribute(id, attribute) {
        return Err(text!("core.no_such_attribute").into());
    }
    world.players[id].hero.character.attributes[attribute as usize] = value;
    world.recalculate(id);
    world.refill(id);
    world.present_character_again(id);
    Ok(())
}

fn create_monster(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let kind = arguments.take_as(&world.data.monsters)?;
    let body = &world.players[id].body;
    let monster = NewMonster::new(kind, world.tile_beside(body), body.facing);
    world.spawn_monster(body.instance, monster).map(drop).ok_or(text!("core.not_now").into())
}

fn smite(world: &mut World, id: PlayerId, _: &mut Arguments) -> Outcome {
    for entity in world.players[id].view.entities().to_vec() {
        if let Entity::Monster(monster) = entity {
            world.kill_monster(monster, id);
        }
    }
    Ok(())
}

fn clock(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    world.calendar.move_to(arguments.take()?).map_err(|refusal| match refusal {
        ClockRefusal::NotARehearsal => text!("core.clock_is_real"),
        ClockRefusal::Backwards => text!("core.clock_only_forwards"),
    })?;
    world.tell(id, text!("core.clock_set", time = crate::Text::time(world.calendar.local_time())));
    world.follow_timetable();
    Ok(())
}

fn gold_notice(world: &mut World, _: PlayerId, arguments: &mut Arguments) -> Outcome {
    let everyone: Vec<_> = world.players().map(|(id, _)| id).collect();
    world.announce(everyone, text!("core.notice", words = arguments.take::<String>()?));
    Ok(())
}
