//! The plans, and the passing of their time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::saving::SavedState;
use devias_world::seed::Seed;
use devias_world::{AccountId, GameData, PlayerId, Text, Topic, World, text};
use serde::{Deserialize, Serialize};

use crate::PANEL;

pub(crate) struct Settings {
    pub roles: Vec<String>,
    pub reminder: Duration,
    pub furthest: Duration,
    pub most_plans: u8,
    pub most_per_account: u8,
    pub most_people: u8,
}

impl Settings {
    pub fn load(seed: &Seed, _: &mut GameData) -> Settings {
        let file = seed.document("seed-data/raids.toml");
        let roles: Vec<String> = file.list("roles");
        let are_words = !roles.is_empty() && roles.iter().all(|role| role.chars().all(char::is_alphanumeric));
        file.require(
            are_words,
            "roles",
            "there must be roles, of one word each",
            "write it like [\"Tank\", \"Healer\"]",
        );
        let [most_plans, most_per_account, most_people] =
            ["most_plans", "most_per_account", "most_people"].map(|key| file.get_as(key, 1..=u8::MAX));
        Settings {
            roles,
            reminder: file.interval("reminder"),
            furthest: file.time("furthest_ahead"),
            most_plans,
            most_per_account,
            most_people,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    pub account: AccountId,
    pub name: String,
    pub roles: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub number: u32,
    pub game: String,
    pub at: Timestamp,
    pub poster: AccountId,
    pub poster_name: String,
    /// One for each account, however many roles it offers.
    pub people: Vec<Person>,
    pub is_reminded: bool,
    /// Whether webhooks hear nothing of it, because too many raids were posted just before it.
    #[serde(default)]
    pub is_quiet: bool,
    /// The line of each role that someone offers. Every page shows them all, so they are made once after each edit.
    #[serde(skip)]
    pub role_lines: OnceLock<BTreeMap<String, Text>>,
}

fn line_of(role: &str, names: &[&str]) -> Text {
    text!("raids.role_line", role = Text::phrase(role), count = names.len(), names = names.join(", "))
}

impl Plan {
    /// Returns the line that names everyone who offers this role.
    pub fn role_line(&self, role: &str) -> Text {
        let lines = self.role_lines.get_or_init(|| {
            let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
            for person in &self.people {
                for role in &person.roles {
                    names.entry(role).or_default().push(&person.name);
                }
            }
            names.into_iter().map(|(role, names)| (role.to_owned(), line_of(role, &names))).collect()
        });
        lines.get(role).cloned().unwrap_or_else(|| line_of(role, &[]))
    }

    pub fn concerns(&self) -> BTreeSet<AccountId> {
        self.people.iter().map(|person| person.account).chain([self.poster]).collect()
    }

    pub fn is_for(&self, account: AccountId) -> bool {
        self.poster == account || self.people.iter().any(|person| person.account == account)
    }

    pub fn time_left(&self, world: &World) -> Duration {
        self.at.duration_since(world.calendar().instant()).try_into().unwrap_or_default()
    }

    /// Tells the webhooks, unless the plan is a quiet one.
    pub fn publish(&self, world: &mut World, news: Text) {
        if !self.is_quiet {
            world.publish(Topic::Raids, news);
        }
    }

    pub fn reminder(&self, world: &World) -> Text {
        let time = self.time_left(world);
        text!(
            "raids.reminder",
            number = self.number,
            game = Text::phrase(&self.game),
            time = time,
            people = self.people.len()
        )
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Plans {
    pub last_number: u32,
    /// The soonest first. They are shared, so that a change to one copies no other.
    pub all: Vec<Arc<Plan>>,
    /// Who posted each of the raids that were published in the last hour, and when.
    #[serde(default)]
    published: Vec<(AccountId, Timestamp)>,
}

impl SavedState for Plans {
    const KEY: &str = "raids.plans";
    const IS_DATED: bool = true;
}

impl Plans {
    pub fn of(world: &World) -> Result<Arc<Plans>, Text> {
        Ok(world.shared_state()?)
    }

    pub fn save(self, world: &mut World) -> Result<(), Text> {
        world.save_shared_state(self)?;
        world.confirm_when_saved();
        world.redraw(PANEL);
        Ok(())
    }

    /// Counts a new raid as published, unless its poster or all players have had their share of this hour. Otherwise
    /// one player could flood the webhooks by posting and cancelling.
    pub fn may_publish(&mut self, world: &World, poster: AccountId) -> bool {
        const HOUR: Duration = Duration::from_secs(3600);
        const MOST_OF_ONE: usize = 3;
        const MOST_OF_ALL: usize = 30;
        self.published.retain(|(_, at)| world.calendar().cooldown_left(Some(*at), HOUR).is_some());
        let own = self.published.iter().filter(|(account, _)| *account == poster).count();
        let is_allowed = own < MOST_OF_ONE && self.published.len() < MOST_OF_ALL;
        if is_allowed {
            self.published.push((poster, world.calendar().instant()));
        }
        is_allowed
    }

    pub fn numbered(&self, number: u32) -> Result<&Arc<Plan>, Text> {
        self.all.iter().find(|plan| plan.number == number).ok_or(text!("raids.no_such_plan"))
    }

    pub fn edit(&mut self, number: u32) -> Result<&mut Plan, Text> {
        let plan = self.all.iter_mut().find(|plan| plan.number == number);
        let plan = Arc::make_mut(plan.ok_or(text!("raids.no_such_plan"))?);
        plan.role_lines.take();
        Ok(plan)
    }
}

/// Gives a player who has just entered the game the reminders that the others have already had.
pub(crate) fn remind_latecomer(world: &mut World, player: PlayerId, account: AccountId) {
    let Ok(plans) = Plans::of(world) else { return };
    for plan in plans.all.iter().filter(|plan| plan.is_reminded && plan.is_for(account)) {
        world.tell(player, plan.reminder(world));
    }
}

/// Reminds of plans that are near, and ends those whose time has come.
pub(crate) fn tend(world: &mut World, settings: &Settings) {
    /// One that passed longer ago, while the server was down, goes without a word.
    const STILL_NEWS: Duration = Duration::from_secs(300);
    let Ok(mut plans) = world.shared_state().map(Arc::<Plans>::unwrap_or_clone) else { return };
    let mut has_changed = false;
    plans.all.retain_mut(|plan| {
        let left = plan.time_left(world);
        if left.is_zero() && world.calendar().cooldown_left(Some(plan.at), STILL_NEWS).is_some() {
            for account in plan.concerns() {
                world.congratulate(account, text!("raids.now", game = Text::phrase(&plan.game)));
            }
            plan.publish(world, text!("raids.begins", number = plan.number, game = Text::phrase(&plan.game)));
        } else if !left.is_zero() && left <= settings.reminder && !plan.is_reminded {
            Arc::make_mut(plan).is_reminded = true;
            for account in plan.concerns() {
                world.congratulate(account, plan.reminder(world));
            }
            let reminder = plan.reminder(world);
            plan.publish(world, reminder);
            has_changed = true;
        }
        has_changed |= left.is_zero();
        !left.is_zero()
    });
    if has_changed {
        _ = plans.save(world);
    }
}
