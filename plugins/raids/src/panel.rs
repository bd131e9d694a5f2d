//! The list of planned raids, each with the buttons that act on it.

use devias_world::panels::{Button, Entry, Look, Panel, Part, Row, Visitor};
use devias_world::{Text, World, text};

use crate::plans::{Plan, Settings};
use crate::{PANEL, following, may_cancel};

fn title(plan: &Plan) -> Text {
    text!("raids.plan", number = plan.number, game = Text::phrase(&plan.game))
}

fn summary(world: &World, plan: &Plan) -> Text {
    let time = Text::time(world.calendar().zone().to_datetime(plan.at));
    text!("raids.summary", time = time, people = plan.people.len(), poster = plan.poster_name)
}

/// Returns all that there is to say about one raid, for the game client's log.
pub(crate) fn describe(world: &World, settings: &Settings, plan: &Plan) -> Vec<Text> {
    let mut lines = vec![title(plan), summary(world, plan)];
    lines.extend(settings.roles.iter().map(|role| plan.role_line(role)));
    lines
}

fn with_roles<'r>(button: Button, roles: impl IntoIterator<Item = &'r String>) -> Button {
    let options = roles.into_iter().map(|role| (role.to_lowercase(), Text::phrase(role))).collect();
    button.with(text!("raids.role"), Entry::Choice { options, usual: 0 })
}

/// Returns the buttons with which the visitor gives up one role and keeps the others.
fn withdrawals(plan: &Plan, visitor: Visitor) -> Vec<Button> {
    let Some(person) = plan.person(visitor.account) else {
        return Vec::new();
    };
    let command = format!("raid leave {}", plan.number);
    if visitor.player.is_some() {
        // With the role in it, the command would be too long for the client's command window.
        return vec![with_roles(Button::new(text!("raids.leave"), command), &person.roles)];
    }
    let withdraw = |role: &String| {
        Button::new(
            text!("raids.leave_role", role = Text::phrase(role)),
            format!("{command} {}", role.to_lowercase()),
        )
        .asking(text!(
            "raids.really_leave",
            role = Text::phrase(role),
            number = plan.number,
            game = Text::phrase(&plan.game)
        ))
    };
    person.roles.iter().map(withdraw).collect()
}

fn row(world: &World, settings: &Settings, visitor: Visitor, plan: &Plan) -> Row {
    let join = Button::new(text!("raids.join"), format!("raid join {}", plan.number)).looking(Look::Main);
    let mut row = Row::new(title(plan), summary(world, plan)).with(with_roles(join, &settings.roles));
    row.lines.extend(settings.roles.iter().map(|role| plan.role_line(role)));
    row.buttons.extend(withdrawals(plan, visitor));
    if may_cancel(visitor, plan) {
        let cancel = Button::new(text!("raids.cancel"), format!("raid cancel {}", plan.number))
            .looking(Look::Risky)
            .asking(text!("raids.really_cancel", number = plan.number, game = Text::phrase(&plan.game)));
        row.buttons.push(cancel);
    }
    row
}

pub(crate) fn draw(world: &World, settings: &Settings, visitor: Visitor) -> Result<Panel, Text> {
    let mut panel = Panel::new(text!("raids.title"));
    let plans = &following::coming(world);
    if plans.is_empty() {
        panel.line(text!("raids.none"));
    }
    let games = if visitor.player.is_some() {
        Entry::Words
    } else {
        panel.parts.extend(world.outcome(visitor.account, PANEL));
        let games = crate::plannable_games(world);
        Entry::Choice {
            options: games.map(|game| (game.id.clone(), Text::phrase(&game.name))).collect(),
            usual: 0,
        }
    };
    panel.parts.push(visitor.list(plans, |plan| row(world, settings, visitor, plan)));
    let post = Button::new(text!("raids.post"), "raid post");
    let zone = world.calendar().zone().iana_name().unwrap_or("?");
    let mut time = text!("raids.time");
    if visitor.player.is_none() {
        // The site's other times are in the visitor's own zone, and the line on zones may be far below.
        time = Text::join([time, Text::plain(format!("({zone})"))], " ");
    }
    panel.buttons.push(post.with(text!("raids.game"), games).with(time, Entry::Time));
    panel.details.push(Part::Line(text!("raids.zone", zone = zone)));
    Ok(panel)
}
