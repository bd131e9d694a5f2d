//! Crumble Strike: a party stakes Cookies, takes roles, and fights a boss in rounds.

mod fight;
mod panel;
mod raid;
mod rules;

use devias_world::Argument::{Optional, Word};
use devias_world::mini_games::Table;
use devias_world::panels::{PanelId, Visitor};
use devias_world::{
    Argument, Arguments, Command, CommandError, Plugin, PluginError, Registry, Text, World, text,
};
pub use fight::{Action, Fight, Fighter};
pub use raid::Raid;
use raid::Raider;
pub use rules::{Role, Rules};

pub const PANEL: PanelId = PanelId("crumble-strike");

pub struct CrumbleStrike;

type Outcome = Result<(), CommandError>;

impl Plugin for CrumbleStrike {
    fn name(&self) -> &'static str {
        "crumble-strike"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.table_kind::<Raid, _>("crumble_strike", |record, definition, _| {
            Rules::read(record, definition)
        })?;
        registry.saved_state::<raid::Veteran>()?;
        registry.panel(PANEL, panel::draw)?;
        registry.list_on_site(PANEL, text!("crumble.menu"));
        let mut add =
            |name, help, arguments: &[Argument], run: fn(&mut World, Visitor, &mut Arguments) -> Outcome| {
                registry.panel_command(
                    Command::new(name, help).takes(arguments),
                    move |world, visitor, arguments| {
                        run(world, visitor, arguments).map(|()| world.show_panel(visitor, PANEL))
                    },
                )
            };
        let role = Word("dps|tank|healer");
        add("crumble", text!("crumble.help"), &[], |_, _, _| Ok(()))?;
        add("crumble spawn", text!("crumble.help_spawn"), &[role, Optional("KIND")], spawn)?;
        add("crumble join", text!("crumble.help_join"), &[Word("RAID"), role], join)?;
        add("crumble leave", text!("crumble.help_leave"), &[], |world, at, _| {
            Ok(raid::withdraw(world, recruiting(world, at)?, at.account)?)
        })?;
        add("crumble start", text!("crumble.help_start"), &[], start)?;
        add("crumble strike", text!("crumble.help_strike"), &[], |world, at, words| {
            choose(world, at, words, |_| Action::Strike)
        })?;
        add("crumble defend", text!("crumble.help_defend"), &[], |world, at, words| {
            choose(world, at, words, |_| Action::Defend)
        })?;
        add("crumble heal", text!("crumble.help_heal"), &[Optional("NAME")], |world, at, words| {
            choose(world, at, words, Action::Heal)
        })?;
        add("crumble revive", text!("crumble.help_revive"), &[Word("NAME")], |world, at, words| {
            choose(world, at, words, Action::Revive)
        })?;
        add("crumble limit", text!("crumble.help_limit"), &[], |world, at, words| {
            choose(world, at, words, |_| Action::LimitBreak)
        })
    }
}

fn raid_of(world: &World, visitor: Visitor) -> Result<Table<Raid>, Text> {
    world.copy_table(world.table_of(visitor.account).ok_or(text!("crumble.not_in_raid"))?)
}

fn recruiting(world: &World, visitor: Visitor) -> Result<Table<Raid>, Text> {
    Some(raid_of(world, visitor)?)
        .filter(|table| table.game.fight.is_none())
        .ok_or(text!("crumble.has_begun"))
}

fn raider(visitor: Visitor, arguments: &mut Arguments) -> Result<Raider, CommandError> {
    Ok(Raider {
        account: visitor.account,
        name: visitor.name.to_string(),
        role: arguments.take_as(Role::NAMES)?,
    })
}

fn spawn(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let raider = raider(visitor, arguments)?;
    let kind = arguments.optional::<String>()?;
    let data = world.data().clone();
    let found = data
        .mini_games_of::<Rules>()
        .find(|(game, _)| kind.as_ref().is_none_or(|id| id.eq_ignore_ascii_case(&game.id)));
    let (definition, rules) = found.ok_or(text!("crumble.no_such_raid"))?;
    world.check_seat::<Raid>(visitor, definition, 0)?;
    let mut table =
        world.new_table(definition, Raid { rules: rules.clone(), raiders: Vec::new(), fight: None })?;
    table.set_deadline(rules.recruiting_time);
    Ok(raid::enlist(world, table, raider)?)
}

fn join(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let number: u16 = arguments.take()?;
    let table = world.copy_table(
        world.tables::<Raid>().find(|table| table.number() == number).ok_or(text!("crumble.no_such_raid"))?,
    )?;
    if table.game.fight.is_some() {
        return Err(text!("crumble.has_begun").into());
    }
    let definition = table.definition().ok_or(text!("core.entry_closed"))?;
    world.check_seat::<Raid>(visitor, definition, table.game.raiders.len())?;
    Ok(raid::enlist(world, table, raider(visitor, arguments)?)?)
}

fn start(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let table = recruiting(world, visitor)?;
    if table.game.place_of(visitor.account) != Some(0) {
        return Err(text!("crumble.leader_only").into());
    } else if !table.game.can_start() {
        return Err(text!("crumble.needs_players", least = table.game.rules.players.start()).into());
    }
    raid::start(world, table);
    Ok(())
}

/// `action` is given the place of the ally who was named, or else the visitor's own.
fn choose(
    world: &mut World,
    visitor: Visitor,
    arguments: &mut Arguments,
    action: fn(usize) -> Action,
) -> Outcome {
    let mut table = raid_of(world, visitor)?;
    let place = table.game.place_of(visitor.account).ok_or(text!("crumble.not_in_raid"))?;
    let called = |name: String| {
        let found = table.game.raiders.iter().position(|raider| raider.name.eq_ignore_ascii_case(&name));
        found.ok_or(text!("crumble.no_such_ally", name = name))
    };
    let ally = arguments.optional()?.map_or(Ok(place), called)?;
    let fight = table.game.fight.as_mut().ok_or(text!("crumble.not_begun"))?;
    fight.choose(place, action(ally))?;
    if fight.have_all_chosen() {
        raid::play_round(world, table)
    } else {
        world.save_table(table)
    }
    Ok(())
}
