//! The raid planner: anyone posts a mini-game and a time, and others sign up for roles.

mod cancellations;
mod panel;
mod plans;
mod when;

use std::sync::Arc;
use std::time::Duration;

use devias_world::Argument::{Optional, Phrase, Word};
use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::{PanelId, Tone, Visitor};
use devias_world::seed::Complaint;
use devias_world::{
    Argument, Arguments, Command, CommandError, Event, Plugin, PluginError, Registry, Role, Text, World, text,
};
use plans::{Person, Plan, Plans, Settings};

pub const PANEL: PanelId = PanelId("raids");

pub struct Raids;

type Change = fn(&mut World, &Settings, &mut Plans, Visitor, &mut Arguments) -> Result<Text, CommandError>;

impl Plugin for Raids {
    fn name(&self) -> &'static str {
        "raids"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let settings = registry.seed_data(Settings::load);
        registry.saved_state::<Plans>()?;
        registry.saved_state::<cancellations::Cancellations>()?;
        registry.panel(PANEL, move |world, visitor| {
            panel::draw(world, &world.data().plugin(settings), visitor)
        })?;
        registry.list_on_site(PANEL, text!("raids.menu"));
        registry
            .every(Duration::from_secs(10), move |world| plans::tend(world, &world.data().plugin(settings)));
        registry.on_event(|world, event| {
            let account = match *event {
                Event::Entered(player) if let Some(visitor) = world.visitor(player) => {
                    plans::remind_latecomer(world, player, visitor.account);
                    visitor.account
                }
                Event::PanelOpened(account, _) => account,
                _ => return,
            };
            if let Err(reason) = cancellations::catch_up(world, account) {
                world.tell_account(account, reason);
            }
        });
        let list = Command::new("raid", text!("raids.help")).takes(&[Optional("RAID")]);
        registry.panel_command(list, move |world, visitor, arguments| {
            match arguments.optional()? {
                None => world.show_panel(visitor, PANEL),
                Some(number) => {
                    let lines = panel::describe(
                        world,
                        &world.data().plugin(settings),
                        Plans::of(world)?.numbered(number)?,
                    );
                    for line in lines {
                        world.reply(visitor, line, Tone::Plain);
                    }
                }
            }
            Ok(())
        })?;
        let mut add = |name, help, arguments: &[Argument], change: Change| {
            registry.panel_command(
                Command::new(name, help).takes(arguments),
                move |world, visitor, arguments| {
                    let mut plans = Arc::unwrap_or_clone(Plans::of(world)?);
                    let settings = world.data().plugin(settings);
                    let answer = change(world, &settings, &mut plans, visitor, arguments)?;
                    plans.save(world)?;
                    world.reply(visitor, answer, Tone::Good);
                    Ok(())
                },
            )
        };
        add("raid post", text!("raids.help_post"), &[Word("GAME"), Phrase("TIME")], post)?;
        add("raid join", text!("raids.help_join"), &[Word("RAID"), Phrase("ROLES")], join)?;
        add("raid leave", text!("raids.help_leave"), &[Word("RAID"), Optional("ROLE")], leave)?;
        add("raid cancel", text!("raids.help_cancel"), &[Word("RAID")], cancel)
    }
}

fn may_cancel(visitor: Visitor, plan: &Plan) -> bool {
    plan.poster == visitor.account || visitor.role >= Role::GameMaster
}

/// Returns the games that a raid can be planned for. A contest is agreed by a challenge, and needs no plan.
fn plannable_games(world: &World) -> impl Iterator<Item = &MiniGameDefinition> {
    world.data().mini_games.iter().map(AsRef::as_ref).filter(|game| !game.is_contest())
}

fn post(
    world: &mut World,
    settings: &Settings,
    plans: &mut Plans,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let typed = arguments.take::<String>()?;
    let games: Vec<_> = plannable_games(world).collect();
    // A plugin's name stands for whichever of its games is open then, such as that day's fortress.
    let is_meant = |game: &&MiniGameDefinition| {
        [&game.id, &game.name, &game.series, game.plugin].iter().any(|name| name.eq_ignore_ascii_case(&typed))
    };
    let meant: Vec<_> = games.iter().copied().filter(is_meant).collect();
    if meant.is_empty() {
        let mut names: Vec<_> = games.iter().map(|game| game.plugin).collect();
        names.dedup();
        let known = games.iter().flat_map(|game| [game.id.as_str(), game.plugin]);
        return Err(CommandError::Argument(
            "GAME",
            Complaint::unknown("game", &typed, known, &format!("use {}", names.join(", "))),
        ));
    }
    let at = when::parse(&arguments.take::<String>()?, world.calendar(), &world.data().texts)?;
    let day = world.calendar().zone().to_datetime(at).date();
    let game = meant
        .iter()
        .find(|game| game.schedule.is_open_on(day))
        .ok_or(text!("raids.closed_then"))?
        .name
        .clone();
    let number = plans.last_number + 1;
    let poster_name = visitor.name.to_string();
    let mut plan = Plan {
        number,
        game,
        at,
        poster: visitor.account,
        poster_name,
        people: Vec::new(),
        role_lines: Default::default(),
        is_reminded: false,
        is_quiet: false,
    };
    if !(Duration::from_secs(1)..=settings.furthest).contains(&plan.time_left(world)) {
        return Err(text!("raids.out_of_reach", days = settings.furthest.as_secs().div_ceil(86_400)).into());
    } else if plans.all.iter().filter(|other| other.poster == visitor.account).count()
        >= settings.most_per_account.into()
    {
        return Err(text!("raids.too_many_of_yours", most = settings.most_per_account).into());
    } else if plans.all.len() >= settings.most_plans.into() {
        return Err(text!("raids.too_many").into());
    }
    let answer =
        text!("raids.posted", number = number, game = Text::phrase(&plan.game), time = plan.time_left(world));
    plan.is_quiet = !plans.may_publish(world, visitor.account);
    let time = Text::time(world.calendar().zone().to_datetime(at));
    let game = Text::phrase(&plan.game);
    plan.publish(
        world,
        text!("raids.planned", name = plan.poster_name, number = number, game = game, time = time),
    );
    plans.last_number = number;
    plans.all.insert(plans.all.partition_point(|other| other.at <= at), Arc::new(plan));
    Ok(answer)
}

fn role_called(settings: &Settings, typed: &str) -> Result<String, Text> {
    let found = settings.roles.iter().find(|role| role.to_lowercase() == typed.to_lowercase());
    found.cloned().ok_or(text!("raids.no_such_role", roles = settings.roles.join(", ")))
}

fn join(
    _: &mut World,
    settings: &Settings,
    plans: &mut Plans,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = plans.edit(arguments.take()?)?;
    let typed: String = arguments.take()?;
    let words = typed.split([' ', ',']).filter(|word| !word.is_empty());
    let roles: Vec<_> = words.map(|word| role_called(settings, word)).collect::<Result<_, _>>()?;
    match plan.people.iter().position(|person| person.account == visitor.account) {
        _ if roles.is_empty() => return Err(CommandError::Usage),
        Some(place) => plan.people[place].roles.extend(roles),
        None if plan.people.len() >= settings.most_people.into() => return Err(text!("raids.full").into()),
        None => plan.people.push(Person {
            account: visitor.account,
            name: visitor.name.to_string(),
            roles: roles.into_iter().collect(),
        }),
    }
    Ok(text!("raids.joined", number = plan.number, people = plan.people.len()))
}

fn leave(
    _: &mut World,
    settings: &Settings,
    plans: &mut Plans,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = plans.edit(arguments.take()?)?;
    let role = arguments.optional::<String>()?.map(|typed| role_called(settings, &typed)).transpose()?;
    let has_it = |person: &&mut Person| {
        person.account == visitor.account && role.as_ref().is_none_or(|role| person.roles.contains(role))
    };
    let person = plan.people.iter_mut().find(has_it).ok_or(text!("raids.not_signed_up"))?;
    person.roles.retain(|held| role.as_ref().is_some_and(|role| role != held));
    plan.people.retain(|person| !person.roles.is_empty());
    Ok(text!("raids.left", number = plan.number, people = plan.people.len()))
}

fn cancel(
    world: &mut World,
    _: &Settings,
    plans: &mut Plans,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = plans.numbered(arguments.take()?)?.clone();
    if !may_cancel(visitor, &plan) {
        return Err(text!("raids.not_yours").into());
    }
    plans.all.retain(|other| other.number != plan.number);
    Ok(cancellations::announce(world, &plan, visitor.account)?)
}
