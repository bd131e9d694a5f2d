//! The list of raids, a raid that recruits, and the fight.

use devias_world::mini_games::Match;
use devias_world::panels::{Bar, Button, Entry, Look, Panel, Part, Row, Tone, Visitor};
use devias_world::saving::Owner;
use devias_world::{Text, World, text};

use crate::raid::Veteran;
use crate::{Action, Fight, PANEL, Raid, Role, Rules};

pub(crate) fn draw(world: &World, visitor: Visitor) -> Result<Panel, Text> {
    let mut panel = Panel::new(text!("crumble.title"));
    let seat = world
        .match_of::<Raid>(visitor.account)
        .and_then(|running| Some((running, running.game.place_of(visitor.account)?)));
    match seat {
        None => lobby(&mut panel, world, visitor, world.state(Owner::Account(visitor.account))?),
        Some((running, place)) => {
            panel.is_live = true;
            let label = match running.game.fight {
                None => text!("crumble.recruiting_ends"),
                Some(_) => text!("crumble.round_ends"),
            };
            panel.countdown = world.deadline(running.id()).map(|end| (label, end));
            match &running.game.fight {
                None => recruiting(&mut panel, running, place),
                Some(fight) => fighting(&mut panel, running, fight, place),
            }
        }
    }
    Ok(panel)
}

fn with_role(button: Button) -> Button {
    let options = Role::NAMES.map(|(role, name)| (name.into(), role.title())).into();
    button.with(text!("crumble.role"), Entry::Choice { options, usual: 0 })
}

fn lobby(panel: &mut Panel, world: &World, visitor: Visitor, veteran: Veteran) {
    let undated = veteran
        .last_result
        .map(|(is_won, result)| Part::Headline(result, if is_won { Tone::Good } else { Tone::Bad }));
    panel.parts.extend(world.outcome(visitor.account, PANEL).or(undated));
    let kinds: Vec<_> = world.data().mini_games_of::<Rules>().collect();
    for (definition, rules) in &kinds {
        let least = rules.players.start();
        let most = rules.players.end();
        panel.line(text!(
            "crumble.about",
            boss = Text::phrase(&rules.boss),
            least = least,
            most = most,
            stake = rules.stake,
            prize = rules.prize
        ));
        if kinds.len() > 1 && visitor.player.is_some() {
            panel.line(text!("crumble.other_kind", id = definition.id));
        }
    }
    let mut spawn = with_role(Button::new(text!("crumble.spawn"), "crumble spawn"));
    if kinds.len() > 1 {
        let options =
            kinds.iter().map(|(game, rules)| (game.id.clone(), Text::phrase(&rules.boss))).collect();
        spawn = spawn.with(text!("crumble.boss"), Entry::Choice { options, usual: 0 });
    }
    panel.buttons.push(spawn);
    let recruiting = world.matches::<Raid>().filter(|running| running.game.fight.is_none());
    panel.parts.push(visitor.list(recruiting, |running| {
        let Raid { rules, raiders, .. } = &running.game;
        let leader = raiders.first().map_or("", |raider| &raider.name);
        let join = Button::new(
            text!("crumble.join", leader = leader, players = raiders.len()),
            format!("crumble join {}", running.number()),
        );
        let about =
            text!("crumble.about_raid", leader = leader, players = raiders.len(), stake = rules.stake);
        Row::new(text!("crumble.raid", number = running.number(), boss = Text::phrase(&rules.boss)), about)
            .with(with_role(join).looking(Look::Main))
    }));
    panel.details.push(Part::Line(text!("crumble.advice")));
}

fn label(raid: &Raid, place: usize) -> Text {
    let raider = &raid.raiders[place];
    text!("crumble.raider", name = raider.name, role = raider.role.title())
}

fn recruiting(panel: &mut Panel, running: &Match<Raid>, place: usize) {
    let raid = &running.game;
    panel.line(text!(
        "crumble.recruiting",
        number = running.number(),
        boss = Text::phrase(&raid.rules.boss),
        least = raid.rules.players.start()
    ));
    let bar = |place: usize| {
        let life = raid.rules.talents(raid.raiders[place].role).life.into();
        Bar { label: label(raid, place), value: life, full: life, tone: Tone::Good }
    };
    panel.parts.push(Part::Bars((0..raid.raiders.len()).map(bar).collect()));

    if place == 0 && raid.can_start() {
        panel.buttons.push(Button::new(text!("crumble.start"), "crumble start").looking(Look::Main));
    }
    panel
        .buttons
        .push(Button::new(text!("crumble.leave"), "crumble leave").asking(text!("crumble.really_leave")));
}

fn title(raid: &Raid, action: Action) -> Text {
    match action {
        Action::Strike => text!("crumble.strike"),
        Action::Defend => text!("crumble.defend"),
        Action::Heal(ally) => text!("crumble.heal_ally", name = raid.raiders[ally].name),
        Action::Revive(ally) => text!("crumble.revive_ally", name = raid.raiders[ally].name),
        Action::LimitBreak => text!("crumble.limit_break"),
    }
}

/// It leaves out what the others have chosen, so that a client is sent one panel a round.
fn fighting(panel: &mut Panel, running: &Match<Raid>, fight: &Fight, place: usize) {
    let raid = &running.game;
    panel.version = fight.round.into();

    panel.parts.push(Part::Figures(vec![
        (text!("crumble.round"), Text::plain(format!("{}/{}", fight.round, raid.rules.rounds))),
        (text!("crumble.gauge"), Text::plain(format!("{}%", fight.gauge))),
        (text!("crumble.revives"), Text::plain(fight.revives)),
    ]));
    let boss = Bar {
        label: Text::phrase(&raid.rules.boss),
        value: fight.boss_life.into(),
        full: fight.full_boss_life().into(),
        tone: Tone::Bad,
    };
    let party = fight.party.iter().enumerate().map(|(at, fighter)| Bar {
        label: label(raid, at),
        value: fighter.life.into(),
        full: fighter.full_life.into(),
        tone: if at == place { Tone::Good } else { Tone::Plain },
    });
    panel.parts.push(Part::Bars(std::iter::once(boss).chain(party).collect()));
    match (fight.party[place].choice, fight.report) {
        (Some(action), _) => panel.line(text!("crumble.chosen", action = title(raid, action))),
        (None, Some(report)) => {
            let victim =
                report.victim.map_or(text!("crumble.everyone"), |at| Text::plain(&raid.raiders[at].name));
            panel.line(text!(
                "crumble.report",
                dealt = report.dealt,
                healed = report.healed,
                victim = victim,
                taken = report.taken
            ));
        }
        (None, None) => {}
    }
    if fight.is_sweep() {
        panel.parts.push(Part::Headline(text!("crumble.sweep_coming"), Tone::Bad));
    }
    panel.buttons = buttons(raid, fight, place);
}

fn buttons(raid: &Raid, fight: &Fight, place: usize) -> Vec<Button> {
    let allowed = |action| fight.check(place, action).is_ok();
    let plain = [
        (Action::Strike, "strike", Look::Main),
        (Action::Defend, "defend", Look::Plain),
        (Action::LimitBreak, "limit", Look::Plain),
    ];
    let plain = plain.into_iter().filter(|(action, ..)| allowed(*action));
    let mut buttons: Vec<_> = plain
        .map(|(action, word, look)| Button::new(title(raid, action), format!("crumble {word}")).looking(look))
        .collect();
    for (action, word, label) in [
        (Action::Heal as fn(_) -> _, "heal", text!("crumble.heal")),
        (Action::Revive, "revive", text!("crumble.revive")),
    ] {
        let mut allies: Vec<_> = (0..raid.raiders.len()).filter(|ally| allowed(action(*ally))).collect();
        allies.sort_by_key(|ally| 100 * fight.party[*ally].life / fight.party[*ally].full_life);
        let options: Vec<_> = allies
            .iter()
            .map(|ally| &raid.raiders[*ally].name)
            .map(|name| (name.clone(), Text::plain(name)))
            .collect();
        if !options.is_empty() {
            buttons.push(
                Button::new(label, format!("crumble {word}"))
                    .with(text!("crumble.ally"), Entry::Choice { options, usual: 0 }),
            );
        }
    }
    buttons
}
