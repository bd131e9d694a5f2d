//! The event's panel: `/play/gaion` on the site, and `/gaion` in a client.

use devias_world::characters::Character;
use devias_world::items::Belongings;
use devias_world::jiff::ToSpan;
use devias_world::jiff::civil::{Date, Weekday};
use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::{Button, Entry, Look, Panel, Part, Stop, Symbol, Tone, Visitor};
use devias_world::protocol::ItemKind;
use devias_world::saving::Owner;
use devias_world::watching::Watchable;
use devias_world::{SessionId, Text, ToText, World, text};

use crate::entry::fortresses;
use crate::times::{OwnTimes, best_time};
use crate::{Day, GaionData, KIND, status};

/// What one visitor's panel is drawn from.
struct View<'w> {
    world: &'w World,
    gaion: &'w GaionData,
    visitor: Visitor,
    /// The account's characters. The first is the one that is in the world, or else the highest.
    characters: Vec<(&'w Character, &'w Belongings)>,
}

/// Draws the panel for a browser or for a game client.
pub(crate) fn draw(world: &World, gaion: &GaionData, visitor: Visitor) -> Result<Panel, Text> {
    let view = View { world, gaion, visitor, characters: world.characters_of(visitor.account) };
    let mut panel = Panel::new(text!("gaion.title"));
    match visitor.player {
        Some(_) => view.fill_for_client(&mut panel),
        None => view.fill_for_browser(&mut panel)?,
    }
    Ok(panel)
}

impl View<'_> {
    /// Counts the pieces of this kind in the first character's bag. A visitor without a character has none.
    fn count(&self, kind: ItemKind) -> u32 {
        self.characters.first().map_or(0, |(_, bag)| bag.count(kind, &self.world.data().items))
    }

    /// Returns the days of this week from Monday on, each with its first fortress if it has one.
    fn week(&self) -> impl Iterator<Item = (Date, Option<(&MiniGameDefinition, &Day)>)> {
        let today = self.world.calendar().today();
        let monday = today.saturating_sub(today.weekday().since(Weekday::Monday).days());
        monday.series(1.day()).take(7).map(|date| {
            let game = fortresses(self.world).find(|game| game.schedule.is_open_on(date));
            (date, game.and_then(|game| Some((game.as_ref(), game.rules::<Day>()?))))
        })
    }

    /// Returns the fortress that the visitor's character is in, if it is in one.
    fn own_run(&self) -> Option<SessionId> {
        let id = self.world.player(self.world.player_of(self.visitor.account)?)?.session()?;
        (self.world.session(id)?.definition().kind == KIND).then_some(id)
    }

    fn has_raids(&self) -> bool {
        self.world.plugins().contains(&"raids")
    }

    /// Fills the six lines of a client's log. The title shares its line with the figure.
    fn fill_for_client(&self, panel: &mut Panel) {
        let parties = self.world.sessions().filter(|(_, session)| session.definition().kind == KIND).count();
        let inside = text!("gaion.parties_inside", count = parties);
        panel.parts.push(Part::Figures(vec![(status::next_day(self.world), inside)]));
        let today = status::today(self.world);
        let has_room_for_week = today.len() == 1;
        panel.parts.extend(today.into_iter().map(Part::Line));
        panel.line(status::progress(self.gaion, |kind| self.count(kind)));
        panel.line(status::fragments(self.world, self.gaion, |kind| self.count(kind)));
        if has_room_for_week {
            let days = self.week().map(|(_, fortress)| {
                let Some((game, day)) = fortress else { return text!("gaion.closed") };
                match best_time(self.world, game) {
                    Some(best) => Text::join([day.boss.to_text(), Text::stopwatch(best.time)], " "),
                    None => day.boss.to_text(),
                }
            });
            panel.line(text!("gaion.week_in_client", days = Text::join(days, ", ")));
        }
        panel.buttons.push(Button::new(text!("gaion.enter"), "gaion enter"));
        if self.has_raids() {
            panel.buttons.push(post_raid(text!("gaion.raid_time_in_client")));
        }
        panel.buttons.push(Button::new(text!("gaion.watch_others"), "watch"));
        panel.buttons.push(self.world.privacy_button(self.visitor.account));
    }

    fn fill_for_browser(&self, panel: &mut Panel) -> Result<(), Text> {
        let world = self.world;
        let running = world.watchable_games();
        let own_run = self.own_run();
        match own_run.and_then(|id| world.live_map(id)) {
            Some(map) => panel.parts.push(map),
            None => {
                let today = status::today(world).into_iter();
                panel.parts.extend(today.map(|line| Part::Headline(line, Tone::Plain)));
            }
        }
        panel.parts.push(Part::Track { caption: text!("gaion.week"), stops: self.stops() });
        panel.parts.push(Part::Figures(self.figures()));
        panel.line(self.advice());
        let others = running.iter().filter(|game| game.kind == KIND && Some(game.session) != own_run);
        panel.parts.push(self.visitor.list(others, Watchable::row));

        if self.has_raids() {
            let zone = world.calendar().zone().iana_name().unwrap_or("?");
            panel.buttons.push(post_raid(text!("gaion.raid_time", zone = zone)));
            panel.buttons.push(Button::new(text!("gaion.planned_raids"), "raid").looking(Look::Link));
        }
        panel.buttons.push(Button::new(text!("gaion.watch_others"), "watch").looking(Look::Link));
        panel.buttons.push(world.privacy_button(self.visitor.account).looking(Look::Link));
        panel.details.push(self.best_times()?);
        panel.details.extend(self.other_characters());
        Ok(())
    }

    fn stops(&self) -> Vec<Stop> {
        let fragments = &self.gaion.fragments;
        let stop = |(date, fortress): (Date, Option<(&MiniGameDefinition, &Day)>)| {
            let mut stop = Stop {
                label: date.weekday().into(),
                title: text!("gaion.closed"),
                prize: Symbol { name: Text::default(), picture: "gate".into() },
                is_earned: false,
                is_current: date == self.world.calendar().today(),
            };
            let Some((game, day)) = fortress else { return stop };
            stop.title = day.boss.to_text();
            let (item, picture, name) = match day.fragment {
                Some(item) => {
                    let place = fragments.items.iter().position(|fragment| *fragment == item);
                    let numbered = place.map(|place| text!("gaion.fragment_number", number = place + 1));
                    (item, "fragment", numbered.unwrap_or(item.to_text()))
                }
                None if game.entry.ticket == Some(fragments.secromicon) => {
                    (fragments.secromicon, "tome", text!("gaion.secromicon"))
                }
                None => return stop,
            };
            stop.is_earned = self.count(item) > 0;
            let name = if stop.is_earned { text!("gaion.held") } else { name };
            stop.prize = Symbol { name, picture: picture.into() };
            stop
        };
        self.week().map(stop).collect()
    }

    fn fragments_in(&self, bag: &Belongings) -> Text {
        let all = &self.gaion.fragments.items;
        let held = all.iter().filter(|kind| bag.count(**kind, &self.world.data().items) > 0);
        Text::join([held.count(), all.len()], " / ")
    }

    fn figures(&self) -> Vec<(Text, Text)> {
        let scraps = self.gaion.scraps.pieces;
        let mut figures = Vec::new();
        if let Some((_, bag)) = self.characters.first() {
            figures.extend([
                (text!("gaion.scraps"), Text::join([self.count(scraps.item), scraps.per_ticket], " / ")),
                (text!("gaion.orders"), self.count(scraps.ticket).to_text()),
                (text!("gaion.fragments"), self.fragments_in(bag)),
            ]);
        }
        let (hours, minutes) = status::hours_and_minutes(self.world.calendar().until_tomorrow());
        let wait = text!("gaion.wait", hours = hours, minutes = minutes);
        figures.push((text!("gaion.next_day_in"), wait));
        figures
    }

    /// Says whose bag the figures are from, and what that character should do next.
    fn advice(&self) -> Text {
        let Some((character, _)) = self.characters.first() else { return text!("gaion.no_character") };
        if self.own_run().is_some() {
            return text!("gaion.inside", name = character.name);
        }
        let owner = Owner::Character(character.account, character.id);
        let next = status::next_step(self.world, self.gaion, owner, |kind| self.count(kind));
        text!("gaion.advice", name = character.name, next = next)
    }

    fn best_times(&self) -> Result<Part, Text> {
        let owner =
            self.characters.first().map(|(character, _)| Owner::Character(character.account, character.id));
        let own: Option<OwnTimes> = owner.map(|owner| self.world.state(owner)).transpose()?;
        let shown = |time: Option<_>| time.map_or(text!("gaion.no_time"), Text::stopwatch);
        let mut head = vec![text!("gaion.fortress"), text!("gaion.party"), text!("gaion.best")];
        head.extend(own.as_ref().map(|_| text!("gaion.yours")));
        let mut rows = Vec::new();
        for game in fortresses(self.world) {
            let best = best_time(self.world, game);
            let party = best.as_ref().map_or(text!("gaion.not_won"), |best| best.party.into());
            let mut row = vec![Text::phrase(&game.name), party, shown(best.map(|best| best.time))];
            row.extend(own.as_ref().map(|own| shown(own.best_in(game))));
            rows.push(row);
        }
        Ok(Part::Table { caption: text!("gaion.best_times"), head, rows })
    }

    fn other_characters(&self) -> Option<Part> {
        let others = self.characters.get(1..).filter(|others| !others.is_empty())?;
        let scraps = self.gaion.scraps.pieces;
        let row = |(character, bag): &(&Character, &Belongings)| {
            let count = |kind| bag.count(kind, &self.world.data().items).to_text();
            vec![
                character.name.as_str().into(),
                count(scraps.item),
                count(scraps.ticket),
                self.fragments_in(bag),
            ]
        };
        Some(Part::Table {
            caption: text!("gaion.other_characters"),
            head: vec![
                text!("gaion.character"),
                text!("gaion.scraps"),
                text!("gaion.orders"),
                text!("gaion.fragments"),
            ],
            rows: others.iter().map(row).collect(),
        })
    }
}

/// Returns a button for the raid planner's own command, in which a plugin's name stands for that day's game.
fn post_raid(time_label: Text) -> Button {
    Button::new(text!("gaion.post_raid"), "raid post gaion").with(time_label, Entry::Time)
}
