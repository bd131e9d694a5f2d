//! The raid planner: anyone posts a mini-game and a time, and others sign up for roles. All channels share the plans.

mod cancellations;
mod earlier;
mod following;
mod panel;
mod plans;
mod stored;
mod when;

use std::time::Duration;

use devias_world::Argument::{Optional, Phrase, Word};
use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::{PanelId, Tone, Visitor};
use devias_world::saving::Owner;
use devias_world::seed::Complaint;
use devias_world::{
    Argument, Arguments, Command, CommandError, Event, Plugin, PluginError, Registry, Role, Text, World, text,
};
use plans::{Person, Plan, Published, Settings};
use stored::Edit;

pub const PANEL: PanelId = PanelId("raids");

pub struct Raids;

type Change = fn(&mut World, &Settings, Visitor, &mut Arguments) -> Result<Text, CommandError>;

impl Plugin for Raids {
    fn name(&self) -> &'static str {
        "raids"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let settings = registry.seed_data(Settings::load);
        registry.memory::<following::KnownPlans>();
        registry.saved_state::<Published>()?;
        registry.saved_state::<earlier::OwnPlans>()?;
        registry.saved_state::<earlier::OwnCancellations>()?;
        registry.panel(PANEL, move |world, visitor| {
            panel::draw(world, &world.data().plugin(settings), visitor)
        })?;
        registry.list_on_site(PANEL, text!("raids.menu"));
        registry.every(Duration::from_secs(10), move |world| {
            // It fails only while the server's state is full, and is tried again.
            _ = plans::tend(world, &world.data().plugin(settings));
            following::follow(world);
        });
        registry.on_event(|world, event| {
            let account = match *event {
                Event::Started => return start(world),
                Event::ServerStateChanged => return following::follow(world),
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
                    let plan = following::numbered(world, number)?;
                    for line in panel::describe(world, &world.data().plugin(settings), &plan) {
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
                    let settings = world.data().plugin(settings);
                    let answer = change(world, &settings, visitor, arguments)?;
                    following::follow(world);
                    world.confirm_when_saved();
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

fn start(world: &mut World) {
    let copied = stored::copy_for_rehearsal(world);
    following::follow(world);
    if let Err(reason) = copied.and_then(|()| earlier::share_own_plans(world)) {
        tracing::error!(
            "the raid planner cannot read its earlier plans: {}",
            world.data().texts.render(&reason)
        );
    }
    following::follow(world);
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
    let number = stored::last_number(world).saturating_add(1);
    let mut plan = Plan::new(number, game, at, visitor.account, visitor.name.to_string());
    let coming = following::coming(world);
    if !(Duration::from_secs(1)..=settings.furthest).contains(&plan.time_left(world)) {
        return Err(text!("raids.out_of_reach", days = settings.furthest.as_secs().div_ceil(86_400)).into());
    } else if coming.iter().filter(|other| other.poster == visitor.account).count()
        >= settings.most_per_account.into()
    {
        return Err(text!("raids.too_many_of_yours", most = settings.most_per_account).into());
    } else if coming.len() >= settings.most_plans.into() {
        return Err(text!("raids.too_many").into());
    }
    let answer =
        text!("raids.posted", number = number, game = Text::phrase(&plan.game), time = plan.time_left(world));
    let mut published: Published = world.state(Owner::Channel).map_err(Text::from)?;
    plan.is_quiet = !published.may_publish(world, visitor.account);
    stored::use_number(world, number)?;
    // Another channel may choose the same number at this moment, but never the same id.
    stored::write(world, &format!("{}-{number}", world.channel().0), &[Edit::Create(&plan)])?;
    world.save_state(Owner::Channel, &published).map_err(Text::from)?;
    let time = Text::time(world.calendar().zone().to_datetime(at));
    let game = Text::phrase(&plan.game);
    plan.publish(
        world,
        text!("raids.planned", name = plan.poster_name, number = number, game = game, time = time),
    );
    Ok(answer)
}

fn role_called(settings: &Settings, typed: &str) -> Result<String, Text> {
    let found = settings.roles.iter().find(|role| role.to_lowercase() == typed.to_lowercase());
    found.cloned().ok_or(text!("raids.no_such_role", roles = settings.roles.join(", ")))
}

fn join(
    world: &mut World,
    settings: &Settings,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = following::numbered(world, arguments.take()?)?;
    let typed: String = arguments.take()?;
    let words = typed.split([' ', ',']).filter(|word| !word.is_empty());
    let roles: Vec<_> = words.map(|word| role_called(settings, word)).collect::<Result<_, _>>()?;
    let earlier = plan.person(visitor.account);
    let mut person = match earlier {
        _ if roles.is_empty() => return Err(CommandError::Usage),
        Some(person) => person.clone(),
        None if plan.people.len() >= settings.most_people.into() => return Err(text!("raids.full").into()),
        None => Person {
            account: visitor.account,
            name: visitor.name.to_string(),
            roles: Default::default(),
            place: plan.people.last().map_or(0, |last| last.place.saturating_add(1)),
        },
    };
    person.roles.extend(roles);
    stored::write(world, &plan.id, &[Edit::SetPerson(&person)])?;
    let people = plan.people.len() + usize::from(earlier.is_none());
    Ok(text!("raids.joined", number = plan.number, people = people))
}

fn leave(
    world: &mut World,
    settings: &Settings,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = following::numbered(world, arguments.take()?)?;
    let role = arguments.optional::<String>()?.map(|typed| role_called(settings, &typed)).transpose()?;
    let has_it = |person: &&Person| role.as_ref().is_none_or(|role| person.roles.contains(role));
    let mut person = plan.person(visitor.account).filter(has_it).ok_or(text!("raids.not_signed_up"))?.clone();
    person.roles.retain(|held| role.as_ref().is_some_and(|role| role != held));
    let is_gone = person.roles.is_empty();
    let edit = if is_gone { Edit::RemovePerson(person.account) } else { Edit::SetPerson(&person) };
    stored::write(world, &plan.id, &[edit])?;
    Ok(text!("raids.left", number = plan.number, people = plan.people.len() - usize::from(is_gone)))
}

fn cancel(
    world: &mut World,
    _: &Settings,
    visitor: Visitor,
    arguments: &mut Arguments,
) -> Result<Text, CommandError> {
    let plan = following::numbered(world, arguments.take()?)?;
    if !may_cancel(visitor, &plan) {
        return Err(text!("raids.not_yours").into());
    }
    Ok(cancellations::cancel(world, &plan, visitor.account)?)
}
