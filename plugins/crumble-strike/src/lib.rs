//! Crumble Strike: a party stakes Cookies, takes roles, and fights a boss in rounds.

mod fight;
mod panel;
mod raid;
mod rules;

use devias_saucer::cookies;
use devias_world::Argument::{Optional, Word};
use devias_world::mini_games::Match;
use devias_world::panels::{PanelId, Visitor};
use devias_world::{
    Argument, Arguments, Command, CommandError, Plugin, PluginError, Registry, Text, World, text,
};
pub use fight::{Action, Fight, Fighter};
pub use raid::Raid;
use raid::Raider;
pub use rules::{Role, Rules};

pub const PANEL: PanelId = PanelId("crumble-strike");

const KIND: &str = "crumble_strike";

pub struct CrumbleStrike;

type Outcome = Result<(), CommandError>;

impl Plugin for CrumbleStrike {
    fn name(&self) -> &'static str {
        "crumble-strike"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.resumable_kind::<Raid, _>(KIND, |record, definition, _| Rules::read(record, definition))?;
        registry.saved_state::<raid::Veteran>()?;
        registry.panel(PANEL, panel::draw)?;
        registry.list_on_site(PANEL, text!("crumble.menu"));
        let mut add =
            |name, help, arguments: &[Argument], run: fn(&mut World, Visitor, &mut Arguments) -> Outcome| {
                registry.panel_command(
                    Command::new(name, help).takes(arguments),
                    move |world, visitor, arguments| {
                        run(world, visitor, arguments)?;
                        world.show_panel(visitor, PANEL);
                        Ok(())
                    },
                )
            };
        let role = Word("dps|tank|healer");
        add("crumble", text!("crumble.help"), &[], |_, _, _| Ok(()))?;
        add("crumble spawn", text!("crumble.help_spawn"), &[role, Optional("KIND")], spawn)?;
        add("crumble join", text!("crumble.help_join"), &[Word("RAID"), role], join)?;
        add("crumble leave", text!("crumble.help_leave"), &[], leave)?;
        add("crumble start", text!("crumble.help_start"), &[], start)?;
        add("crumble strike", text!("crumble.help_strike"), &[], |world, visitor, words| {
            choose(world, visitor, words, |_| Action::Strike)
        })?;
        add("crumble defend", text!("crumble.help_defend"), &[], |world, visitor, words| {
            choose(world, visitor, words, |_| Action::Defend)
        })?;
        add("crumble heal", text!("crumble.help_heal"), &[Optional("NAME")], |world, visitor, words| {
            choose(world, visitor, words, Action::Heal)
        })?;
        add("crumble revive", text!("crumble.help_revive"), &[Word("NAME")], |world, visitor, words| {
            choose(world, visitor, words, Action::Revive)
        })?;
        add("crumble limit", text!("crumble.help_limit"), &[], |world, visitor, words| {
            choose(world, visitor, words, |_| Action::LimitBreak)
        })
    }
}

fn raid_of(world: &World, visitor: Visitor) -> Result<Match<Raid>, Text> {
    let raid = world.match_of::<Raid>(visitor.account).ok_or(text!("crumble.not_in_raid"))?;
    world.copy_match(raid.id())
}

/// The visitor's raid, unless its fight has begun.
fn recruiting(world: &World, visitor: Visitor) -> Result<Match<Raid>, Text> {
    let raid = raid_of(world, visitor)?;
    if raid.game.fight.is_some() { Err(text!("crumble.has_begun")) } else { Ok(raid) }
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
    let wanted = arguments.optional::<String>()?;
    let data = world.data().clone();
    let (definition, rules) = data
        .mini_games
        .iter()
        .filter(|game| wanted.as_ref().is_none_or(|id| id.eq_ignore_ascii_case(&game.id)))
        .find_map(|game| Some((game, game.rules::<Rules>()?)))
        .ok_or(text!("crumble.no_such_raid"))?;
    raid::hand_over_old_cooldown(world, visitor.account)?;
    cookies::welcome(world, visitor.account)?;
    let empty = Raid { rules: rules.clone(), raiders: Vec::new(), fight: None };
    let raid = world.open_match(definition, Some(visitor.account), empty).map_err(raid::explain)?;
    world.set_deadline(raid.id(), rules.recruiting_time);
    raid::enlist(world, raid, raider);
    Ok(())
}

fn join(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let number: u16 = arguments.take()?;
    let found = world.matches::<Raid>().find(|raid| raid.number() == number);
    let raid: Match<Raid> = world.copy_match(found.ok_or(text!("crumble.no_such_raid"))?.id())?;
    if raid.game.fight.is_some() {
        return Err(text!("crumble.has_begun").into());
    }
    let raider = raider(visitor, arguments)?;
    raid::hand_over_old_cooldown(world, visitor.account)?;
    cookies::welcome(world, visitor.account)?;
    world.join_match(raid.id(), visitor.account).map_err(raid::explain)?;
    raid::enlist(world, raid, raider);
    Ok(())
}

fn leave(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let raid = recruiting(world, visitor)?;
    raid::withdraw(world, raid, visitor.account);
    Ok(())
}

fn start(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let raid = recruiting(world, visitor)?;
    if raid.game.place_of(visitor.account) != Some(0) {
        return Err(text!("crumble.leader_only").into());
    } else if !raid.game.can_start() {
        return Err(text!("crumble.needs_players", least = raid.game.rules.players.start()).into());
    }
    raid::start(world, raid);
    Ok(())
}

/// `action` is given the place of the ally who was named, or else the visitor's own.
fn choose(
    world: &mut World,
    visitor: Visitor,
    arguments: &mut Arguments,
    action: fn(usize) -> Action,
) -> Outcome {
    let mut raid = raid_of(world, visitor)?;
    let place = raid.game.place_of(visitor.account).ok_or(text!("crumble.not_in_raid"))?;
    let ally = match arguments.optional::<String>()? {
        None => place,
        Some(name) => {
            let found = raid.game.raiders.iter().position(|raider| raider.name.eq_ignore_ascii_case(&name));
            found.ok_or(text!("crumble.no_such_ally", name = name))?
        }
    };
    let fight = raid.game.fight.as_mut().ok_or(text!("crumble.not_begun"))?;
    fight.choose(place, action(ally))?;
    if fight.have_all_chosen() {
        raid::play_round(world, raid)
    } else {
        world.save_match(raid)
    }
    Ok(())
}
