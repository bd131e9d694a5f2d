//! `/poker` and its relatives.

use devias_world::Argument::{Optional, Word};
use devias_world::mini_games::Match;
use devias_world::panels::Visitor;
use devias_world::{Argument, Arguments, Command, PluginError, Text, World, text};

use super::table::{self, Poker};
use super::{Move, PANEL, definitions};
use crate::patron::Patron;
use crate::{Desk, Outcome};

type Action = fn(&mut World, Visitor, &mut Arguments) -> Outcome;

pub(super) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    let settings = desk.settings;
    let mut add = |name, help, arguments: &[Argument], action: Action| {
        desk.registry.panel_command(
            Command::new(name, help).takes(arguments),
            move |world, visitor, arguments| {
                // A hand's end writes to the record of everyone in it, so none is kept open meanwhile.
                let settings = world.data().plugin(settings);
                let peak = Patron::load(world, &settings, visitor.account)?.peak;
                action(world, visitor, arguments)?;
                world.show_panel(visitor, PANEL);
                let mut patron = Patron::load(world, &settings, visitor.account)?;
                patron.peak = peak;
                Ok(patron.save()?)
            },
        )
    };
    add("poker", text!("poker.help"), &[], |_, _, _| Ok(()))?;
    add("poker open", text!("poker.help_open"), &[Optional("KIND")], open)?;
    add("poker join", text!("poker.help_join"), &[Word("TABLE")], join)?;
    add("poker deal", text!("poker.help_deal"), &[], |world, visitor, _| {
        Ok(table::deal(world, seat_of(world, visitor)?)?)
    })?;
    add("poker fold", text!("poker.help_fold"), &[], |world, visitor, _| play(world, visitor, Move::Fold))?;
    add("poker check", text!("poker.help_check"), &[], |world, visitor, _| {
        play(world, visitor, Move::Check)
    })?;
    add("poker call", text!("poker.help_call"), &[], |world, visitor, _| play(world, visitor, Move::Call))?;
    add("poker bet", text!("poker.help_bet"), &[Word("CHIPS")], |world, visitor, words| {
        play(world, visitor, Move::Bet(chips(words)?))
    })?;
    add("poker raise", text!("poker.help_raise"), &[Word("TO")], |world, visitor, words| {
        play(world, visitor, Move::Raise(chips(words)?))
    })?;
    add("poker allin", text!("poker.help_all_in"), &[], |world, visitor, _| {
        play(world, visitor, Move::AllIn)
    })?;
    add("poker rebuy", text!("poker.help_rebuy"), &[], |world, visitor, _| {
        Ok(table::buy_in_again(world, seat_of(world, visitor)?, visitor.account)?)
    })?;
    add("poker back", text!("poker.help_back"), &[], come_back)?;
    add("poker leave", text!("poker.help_leave"), &[], leave)?;
    add("poker cancel", text!("poker.help_cancel"), &[], |world, visitor, _| {
        set_cancelling(world, visitor, true)
    })?;
    add("poker keep", text!("poker.help_keep"), &[], |world, visitor, _| {
        set_cancelling(world, visitor, false)
    })?;
    add("poker confirm", text!("poker.help_confirm"), &[], |world, visitor, _| {
        table::close(world, as_host(world, visitor, true)?, text!("poker.cancelled"));
        Ok(())
    })
}

fn chips(arguments: &mut Arguments) -> Result<u64, devias_world::CommandError> {
    arguments.take_as(1..=1_000_000_000_000u64)
}

fn seat_of(world: &World, visitor: Visitor) -> Result<Match<Poker>, Text> {
    let table = world.match_of::<Poker>(visitor.account).ok_or(text!("poker.not_seated"))?;
    world.copy_match(table.id())
}

fn open(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let wanted: Option<String> = arguments.optional()?;
    let found = definitions(world)
        .into_iter()
        .find(|(game, _)| wanted.as_ref().is_none_or(|id| id.eq_ignore_ascii_case(&game.id)));
    let (definition, stakes) = found.ok_or(text!("poker.no_such_table"))?;
    let poker = Poker::new(stakes);
    world.check_admission(visitor.account, &definition)?;
    poker.check_newcomer(world, visitor.account)?;
    let table = world.open_match(&definition, Some(visitor.account), poker)?;
    Ok(table::sit_down(world, table, visitor.account, visitor.name.to_string())?)
}

fn join(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let number: u16 = arguments.take()?;
    let found = world.matches::<Poker>().find(|table| table.number() == number);
    let table: Match<Poker> = world.copy_match(found.ok_or(text!("poker.no_such_table"))?.id())?;
    world.check_joining(table.id(), visitor.account)?;
    table.game.check_newcomer(world, visitor.account)?;
    world.join_match(table.id(), visitor.account)?;
    Ok(table::sit_down(world, table, visitor.account, visitor.name.to_string())?)
}

fn play(world: &mut World, visitor: Visitor, wanted: Move) -> Outcome {
    Ok(table::play(world, seat_of(world, visitor)?, visitor.account, wanted)?)
}

fn come_back(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let mut table = seat_of(world, visitor)?;
    let seat = table.game.seats.iter_mut().find(|seat| seat.account == visitor.account && seat.is_away);
    seat.ok_or(text!("poker.not_away"))?.is_away = false;
    world.save_match(table);
    Ok(())
}

fn leave(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let table = seat_of(world, visitor)?;
    if table.game.seats.iter().any(|seat| seat.account == visitor.account && seat.is_leaving)
        && table.game.in_play(visitor.account).is_some()
    {
        return Err(text!("poker.will_leave").into());
    }
    table::leave(world, table, visitor.account);
    Ok(())
}

/// The host's table, between hands, if the question to confirm is open or not as `is_cancelling` says.
fn as_host(world: &World, visitor: Visitor, is_cancelling: bool) -> Result<Match<Poker>, Text> {
    match seat_of(world, visitor)? {
        table if !table.game.is_host(visitor.account) => Err(text!("poker.host_only")),
        table if table.game.to_act().is_some() => Err(text!("poker.hand_is_on")),
        table if table.game.is_cancelling == is_cancelling => Ok(table),
        _ if is_cancelling => Err(text!("poker.nothing_to_confirm")),
        _ => Err(text!("poker.really_cancel")),
    }
}

fn set_cancelling(world: &mut World, visitor: Visitor, is_cancelling: bool) -> Outcome {
    let mut table = as_host(world, visitor, !is_cancelling)?;
    table.game.is_cancelling = is_cancelling;
    table.game.decision = table.version();
    world.save_match(table);
    Ok(())
}
