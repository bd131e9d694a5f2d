//! The game masters' commands.

use devias_protocol::{Attribute, NoticeStyle, Zen};

use super::{Outcome, for_game_masters};
use crate::actors::Ctx;
use crate::features::spawning::NewMonster;
use crate::features::{chat, combat, experience, presenting, relay, spawning};
use crate::kernel::texts::Text;
use crate::kernel::{ClockRefusal, PlayerId};
use crate::ledger::{Reason, RelayMessage};
use crate::plugins::Argument::{Phrase, Word};
use crate::plugins::{Arguments, CommandError, PluginError, Registry};
use crate::seed::Parser;
use crate::space::Entity;
use crate::{games, step, text};

/// Registers the game masters' commands that change a character or the world.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut add = for_game_masters(registry);
    add("item", text!("core.help_item"), &[Phrase("ITEM")], item)?;
    add("setlevel", text!("core.help_setlevel"), &[Word("LEVEL")], set_level)?;
    add("setmoney", text!("core.help_setmoney"), &[Word("ZEN")], set_money)?;
    add("set", text!("core.help_set"), &[Word("str|agi|vit|ene|cmd"), Word("VALUE")], set_attribute)?;
    add("createmonster", text!("core.help_createmonster"), &[Phrase("MONSTER")], create_monster)?;
    add("smite", text!("core.help_smite"), &[], smite)?;
    add("clock", text!("core.help_clock"), &[Phrase("TIME")], clock)?;
    add("reload", text!("core.help_reload"), &[], |cx, id, _| {
        step::ask_for_reload(cx, id);
        Ok(())
    })?;
    add("goldnotice", text!("core.help_goldnotice"), &[Phrase("TEXT")], gold_notice)
}

fn item(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let typed = in_notation(&arguments.take::<String>()?)?;
    let pieces = cx.data.items.notation().parse(&typed);
    let pieces = pieces.map_err(|complaint| CommandError::Argument("ITEM", complaint))?;
    cx.exchange_for(id, &[], &pieces, Reason::GameMaster).map_err(|_| text!("core.bag_full").into())
}

/// Turns `GROUP NUMBER [LEVEL] [COUNT]`, which game masters know from other servers, into the notation for items.
/// Anything else is left as it is.
fn in_notation(typed: &str) -> Result<String, CommandError> {
    let words: Vec<&str> = typed.split_whitespace().collect();
    let figures = words.iter().take_while(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
    let start = match words[..figures] {
        [] => return Ok(typed.to_owned()),
        [group, number] => format!("{group}/{number}"),
        [group, number, level] => format!("{group}/{number} +{level}"),
        [group, number, level, count] => format!("{group}/{number} +{level} x{count}"),
        _ => return Err(CommandError::Usage),
    };
    (0..=15u8).parse(words[0]).map_err(|complaint| CommandError::Argument("GROUP", complaint))?;
    Ok(format!("{start} {}", words[figures..].join(" ")))
}

/// Fails if the player is dead. Sending the character again would bring it back to life.
fn check_alive(cx: &Ctx, id: PlayerId) -> Outcome {
    if cx.players[id].is_dead() { Err(text!("core.not_now").into()) } else { Ok(()) }
}

fn set_level(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let level = arguments.take_as(1..=cx.data.rules.max_level)?;
    check_alive(cx, id)?;
    experience::change_level(cx, id, level);
    presenting::present_character_again(cx, id);
    Ok(())
}

fn set_money(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    cx.set_zen_for(id, arguments.take::<Zen>()?, "game master");
    Ok(())
}

fn set_attribute(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let attribute: Attribute = arguments.take()?;
    let value = arguments.take_as(1..=u16::MAX)?;
    check_alive(cx, id)?;
    if !cx.has_attribute(id, attribute) {
        return Err(text!("core.no_such_attribute").into());
    }
    cx.players[id].hero.character.attributes[attribute as usize] = value;
    cx.recalculate(id);
    cx.refill(id);
    presenting::present_character_again(cx, id);
    Ok(())
}

fn create_monster(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let kind = arguments.take_as(&cx.data.monsters)?;
    let body = &cx.players[id].body;
    let monster = NewMonster::new(kind, cx.tile_beside(body), body.facing);
    spawning::spawn_monster(cx, body.instance, monster).map(drop).ok_or(text!("core.not_now").into())
}

fn smite(cx: &mut Ctx, id: PlayerId, _: &mut Arguments) -> Outcome {
    for entity in cx.players[id].view.entities().to_vec() {
        if let Entity::Monster(monster) = entity {
            combat::kill_monster(cx, monster, id);
        }
    }
    Ok(())
}

fn clock(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    cx.calendar.move_to(arguments.take()?).map_err(|refusal| match refusal {
        ClockRefusal::NotARehearsal => text!("core.clock_is_real"),
        ClockRefusal::Backwards => text!("core.clock_only_forwards"),
    })?;
    cx.tell(id, text!("core.clock_set", time = Text::time(cx.calendar.local_time())));
    games::follow_timetable(cx);
    Ok(())
}

fn gold_notice(cx: &mut Ctx, _: PlayerId, arguments: &mut Arguments) -> Outcome {
    let notice = text!("core.notice", words = arguments.take::<String>()?);
    chat::show_to_all(cx, NoticeStyle::Golden, notice.clone());
    relay::send_to_others(cx, RelayMessage::GoldenNotice(notice));
    Ok(())
}
