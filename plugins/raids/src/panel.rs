use devias_world::panels::{Button, Entry, Look, Note, Panel, Part, Visitor};
use devias_world::{Text, World, text};

use crate::may_cancel;
use crate::plans::{Plan, Plans, Settings};

/// As many as a client's log has room for.
const LISTED_IN_CLIENT: usize = 3;

fn note(world: &World, settings: &Settings, plan: &Plan, is_in_client: bool) -> Note {
    let time = Text::time(world.calendar().zone().to_datetime(plan.at));
    let mut lines =
        vec![text!("raids.summary", time = time, people = plan.people.len(), poster = plan.poster_name)];
    let answer = is_in_client.then(|| lines[0].clone());
    lines.extend(settings.roles.iter().map(|role| plan.role_line(role)));
    Note { title: text!("raids.plan", number = plan.number, game = plan.game), lines, answer }
}

pub(crate) fn describe(world: &World, settings: &Settings, plan: &Plan) -> Vec<Text> {
    let Note { title, lines, .. } = note(world, settings, plan, false);
    std::iter::once(title).chain(lines).collect()
}

pub(crate) fn draw(world: &World, settings: &Settings, visitor: Visitor) -> Result<Panel, Text> {
    let mut panel = Panel::new(text!("raids.title"));
    let plans = &Plans::of(world)?.all;
    let is_in_client = visitor.player.is_some();
    let listed = plans.iter().take(if is_in_client { LISTED_IN_CLIENT } else { usize::MAX });
    panel.parts.push(Part::Notes(listed.map(|plan| note(world, settings, plan, is_in_client)).collect()));
    if plans.is_empty() {
        panel.line(text!("raids.none"));
    }
    let choice = |options| Entry::Choice { options, usual: 0 };
    let offer = |label, command, fits: &dyn Fn(&Plan) -> bool| {
        let option = |plan: &Plan| {
            (plan.number.to_string(), text!("raids.plan", number = plan.number, game = plan.game))
        };
        let options: Vec<_> = plans.iter().map(AsRef::as_ref).filter(|plan| fits(plan)).map(option).collect();
        (!options.is_empty()).then(|| Button::new(label, command).with(text!("raids.raid"), choice(options)))
    };
    let roles = settings.roles.iter().map(|role| (role.to_lowercase(), Text::plain(role))).collect();
    let join = offer(text!("raids.join"), "raid join", &|_| true)
        .map(|button| button.with(text!("raids.role"), choice(roles)).looking(Look::Main));
    let leave = offer(text!("raids.leave"), "raid leave", &|plan| {
        plan.people.iter().any(|person| person.account == visitor.account)
    });
    let cancel = offer(text!("raids.cancel"), "raid cancel", &|plan| may_cancel(visitor, plan))
        .map(|button| button.looking(Look::Risky));
    let games =
        world.data().mini_games.iter().map(|game| (game.id.clone(), Text::plain(&game.name))).collect();
    let games = if is_in_client { Entry::Words } else { choice(games) };
    let post = Button::new(text!("raids.post"), "raid post")
        .with(text!("raids.game"), games)
        .with(text!("raids.time"), Entry::Time);
    panel.buttons.extend([join, leave, cancel, Some(post)].into_iter().flatten());
    panel
        .details
        .push(Part::Line(text!("raids.zone", zone = world.calendar().zone().iana_name().unwrap_or("?"))));
    Ok(panel)
}
