//! The plans, and the passing of their time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::saving::SavedState;
use devias_world::seed::Seed;
use devias_world::{AccountId, GameData, PlayerId, Text, Topic, World, text};
use serde::{Deserialize, Serialize};

use crate::stored::{self, Edit};
use crate::{cancellations, following};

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
    /// Lists show people in this order, which is that of their signing up.
    #[serde(default)]
    pub place: u32,
}

impl Person {
    /// Makes an entry of a cancelled plan's list, which says only that the account has yet to hear of that.
    pub fn to_be_told(account: AccountId) -> Person {
        Person { account, name: String::new(), roles: BTreeSet::new(), place: 0 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// What the server's state calls the plan. Unlike the number, it never changes.
    #[serde(skip)]
    pub id: String,
    pub number: u32,
    pub game: String,
    pub at: Timestamp,
    pub poster: AccountId,
    pub poster_name: String,
    /// One for each account, however many roles it offers.
    pub people: Vec<Person>,
    pub is_reminded: bool,
    #[serde(skip)]
    pub is_cancelled: bool,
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
    /// Makes a plan for which nobody has signed up, and which has no id yet.
    pub fn new(number: u32, game: String, at: Timestamp, poster: AccountId, poster_name: String) -> Plan {
        Plan {
            id: String::new(),
            number,
            game,
            at,
            poster,
            poster_name,
            people: Vec::new(),
            is_reminded: false,
            is_cancelled: false,
            is_quiet: false,
            role_lines: OnceLock::new(),
        }
    }

    /// Returns the account's sign-up, if it has one.
    pub fn person(&self, account: AccountId) -> Option<&Person> {
        self.people.iter().find(|person| person.account == account)
    }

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
        self.poster == account || self.person(account).is_some()
    }

    pub fn time_left(&self, world: &World) -> Duration {
        self.at.duration_since(world.calendar().instant()).try_into().unwrap_or_default()
    }

    /// Returns whether the raid's time is now. One that passed while the server was down goes without a word.
    pub fn is_beginning(&self, world: &World) -> bool {
        /// The clock of the channel that has ended the plan may be ahead of this one's.
        const SECONDS_EARLY: i64 = 5;
        const SECONDS_LATE: i64 = 300;
        (-SECONDS_EARLY..SECONDS_LATE).contains(&world.calendar().instant().duration_since(self.at).as_secs())
    }

    /// Tells the poster and everyone on the list, as far as they are on this channel.
    pub fn congratulate(&self, world: &mut World, news: Text) {
        for account in self.concerns() {
            world.congratulate(account, news.clone());
        }
    }

    /// Works like [`publish`](Self::publish), for what several channels may notice at the same moment.
    fn publish_once(&self, world: &mut World, what: &str, news: Text) {
        if !self.is_quiet {
            world.publish_once(Topic::Raids, &format!("raid {} {what}", self.id), news);
        }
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

/// Who posted each of the raids that this channel has published in the last hour, and when.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Published(Vec<(AccountId, Timestamp)>);

impl SavedState for Published {
    const KEY: &str = "raids.published";
    const IS_DATED: bool = true;
}

impl Published {
    /// Counts a new raid as published, unless its poster or all players have had their share of this hour. Otherwise
    /// one player could flood the webhooks by posting and cancelling.
    pub fn may_publish(&mut self, world: &World, poster: AccountId) -> bool {
        const HOUR: Duration = Duration::from_secs(3600);
        const MOST_OF_ONE: usize = 3;
        const MOST_OF_ALL: usize = 30;
        self.0.retain(|(_, at)| world.calendar().cooldown_left(Some(*at), HOUR).is_some());
        let own = self.0.iter().filter(|(account, _)| *account == poster).count();
        let is_allowed = own < MOST_OF_ONE && self.0.len() < MOST_OF_ALL;
        if is_allowed {
            self.0.push((poster, world.calendar().instant()));
        }
        is_allowed
    }
}

/// Gives a player who has just entered the game the reminders that the others have already had.
pub(crate) fn remind_latecomer(world: &mut World, player: PlayerId, account: AccountId) {
    for plan in following::coming(world).iter().filter(|plan| plan.is_reminded && plan.is_for(account)) {
        world.tell(player, plan.reminder(world));
    }
}

/// Marks the plans that are near, and removes those whose time has come. Whichever channel is first does it for all, and
/// each tells its own players when it sees the change.
pub(crate) fn tend(world: &mut World, settings: &Settings) -> Result<(), Text> {
    for plan in following::coming(world) {
        let left = plan.time_left(world);
        if left.is_zero() {
            stored::remove(world, &plan.id)?;
            if plan.is_beginning(world) {
                let news = text!("raids.begins", number = plan.number, game = Text::phrase(&plan.game));
                plan.publish_once(world, "begins", news);
            }
            world.confirm_when_saved();
        } else if left <= settings.reminder && !plan.is_reminded {
            stored::write(world, &plan.id, &[Edit::MarkReminded])?;
            plan.publish_once(world, "is near", plan.reminder(world));
            world.confirm_when_saved();
        }
    }
    cancellations::tidy(world)?;
    stored::remove_leftovers(world)
}
