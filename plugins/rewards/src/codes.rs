//! Gift codes. An account can use each one once, and a code may have only so many uses on the whole server.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::Argument::Phrase;
use devias_world::jiff::civil::{Date, DateTime, Time};
use devias_world::saving::{Daily, DailyLimit, Owner, PlaceClaim, SavedState};
use devias_world::seed::{Complaint, Field, Record, Seed, quoted};
use devias_world::{
    AccountId, Command, Event, GameData, PlayerId, PluginData, PluginError, Registry, Text, World, text,
};
use serde::{Deserialize, Serialize};

use crate::{Gift, Tables};

const WRONG_GUESSES: &str = "rewards.wrong_codes";
/// Each use of a limited code is a row that every channel keeps in memory.
const MOST_USES: u16 = 10_000;

/// A code in capitals, without the spaces and hyphens with which it may be written.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct CodeWord(String);

impl Field for CodeWord {
    fn parse(text: &str) -> Result<CodeWord, Complaint> {
        let word = text.replace([' ', '-'], "").to_ascii_uppercase();
        if (4..=32).contains(&word.len()) && word.bytes().all(|letter| letter.is_ascii_alphanumeric()) {
            return Ok(CodeWord(word));
        }
        let problem = format!("{} cannot be typed as a code in every client", quoted(text));
        Err(Complaint::new(problem, "use 4 to 32 letters and digits, without accents"))
    }
}

struct Code {
    gift: Gift,
    /// How many accounts can use it, if that is limited.
    uses: Option<u16>,
    from: Option<DateTime>,
    until: Option<DateTime>,
    min_level: u16,
}

pub(crate) struct Codes {
    all: BTreeMap<CodeWord, Code>,
    wrong_guesses: DailyLimit,
}

/// Reads a date with a time, or a date alone, which then has the time `otherwise`.
fn moment(row: &Record, key: &'static str, otherwise: Time) -> Option<DateTime> {
    let written: DateTime = row.optional(key)?;
    let has_time = row.or_default::<String>(key).contains(':');
    Some(if has_time { written } else { Date::from(written).to_datetime(otherwise) })
}

impl Codes {
    pub fn load(seed: &Seed, data: &mut GameData, settings: &Record) -> Codes {
        let mut all = BTreeMap::new();
        for row in seed.table("seed-data/rewards/codes.csv", "code") {
            let word: CodeWord = row.get("code");
            let code = Code {
                gift: Gift::read(&row, data),
                uses: row.optional_as("uses", 1..=MOST_USES),
                from: moment(&row, "from", Time::MIN),
                until: moment(&row, "until", Time::MAX),
                min_level: row.or_default("min_level"),
            };
            row.require(
                !code.gift.is_empty(),
                "code",
                "this code gives nothing",
                "fill in items, zen, cookies or vip",
            );
            let is_ever_valid = code.from.zip(code.until).is_none_or(|(from, until)| from < until);
            row.require(is_ever_valid, "until", "the code ends before it begins", "change one of the dates");
            data.rules.flag_unreachable_level(&row, "min_level", code.min_level);
            let name = format!("the code {}", word.0);
            row.require_new(all.insert(word, code).is_none(), "code", name);
        }
        let per_day = settings.get_as("wrong_guesses_per_day", 1..=1000u32);
        Codes { all, wrong_guesses: DailyLimit { key: WRONG_GUESSES, per_day } }
    }
}

/// The codes that an account has used.
#[derive(Default, Serialize, Deserialize)]
struct Used {
    paid: BTreeSet<CodeWord>,
    /// Limited codes for which it has asked for a place. The answer comes from the store, perhaps after a crash.
    asked: BTreeSet<CodeWord>,
}

impl SavedState for Used {
    const KEY: &str = "rewards.codes";
}

pub(crate) fn register(registry: &mut Registry, tables: PluginData<Tables>) -> Result<(), PluginError> {
    registry.saved_state::<Used>()?;
    registry.daily_limit(WRONG_GUESSES)?;
    registry.on_event(move |world, event| {
        let account = match *event {
            Event::Entered(id) if let Some(player) = world.player(id) => player.character().account,
            // An account that has left is paid when it next enters.
            Event::ClaimDecided(account) if world.player_of(account).is_some() => account,
            _ => return,
        };
        if let Err(reason) = settle_asked(world, &world.data().plugin(tables).codes, account) {
            world.tell_account(account, reason);
        }
    });
    let command = Command::new("redeem", text!("rewards.help_redeem")).takes(&[Phrase("CODE")]);
    registry.command(command, move |world, player, arguments| {
        Ok(redeem(world, &world.data().plugin(tables).codes, player, &arguments.take::<String>()?)?)
    })
}

fn redeem(world: &mut World, codes: &Codes, id: PlayerId, typed: &str) -> Result<(), Text> {
    let player = world.player(id).ok_or(text!("core.not_now"))?;
    let account = player.character().account;
    let level = player.level();
    let owner = Owner::Account(account);
    if let Some(wait) = world.daily_limit_wait(owner, codes.wrong_guesses)? {
        return Err(text!("rewards.too_many_guesses", time = wait));
    }
    let now = world.calendar().local_time();
    let found = CodeWord::parse(typed).ok().and_then(|word| codes.all.get_key_value(&word));
    // A code whose time has not come is still a secret.
    let Some((word, code)) = found.filter(|(_, code)| code.from.is_none_or(|from| from <= now)) else {
        let _: Daily<()> = world.within_daily_limit(owner, codes.wrong_guesses, |_| Ok::<_, Text>(()))?;
        return Err(text!("rewards.no_such_code"));
    };
    let mut used: Used = world.state(owner)?;
    if used.paid.contains(word) {
        return Err(text!("rewards.code_used"));
    } else if code.until.is_some_and(|until| until < now) {
        return Err(text!("rewards.code_expired"));
    } else if level < code.min_level {
        return Err(text!("rewards.code_needs_level", level = code.min_level));
    }
    settle(world, account, &mut used, word, code)
}

fn settle_asked(world: &mut World, codes: &Codes, account: AccountId) -> Result<(), Text> {
    let mut used: Used = world.state(Owner::Account(account))?;
    for word in used.asked.clone() {
        // A code that the owner has taken out is paid if it ever comes back.
        if let Some(code) = codes.all.get(&word) {
            settle(world, account, &mut used, &word, code)?;
        }
    }
    Ok(())
}

/// Pays a code if the account has a place for it, and otherwise asks for one. What it has come to is saved in the same
/// checkpoint as the gift or the request.
fn settle(
    world: &mut World,
    account: AccountId,
    used: &mut Used,
    word: &CodeWord,
    code: &Code,
) -> Result<(), Text> {
    let key = format!("rewards.code.{}", word.0);
    let place = code.uses.map_or(PlaceClaim::Held, |uses| world.claim_place(&key, uses, account));
    let news = match place {
        PlaceClaim::Held => {
            code.gift.give(world, account, &key, text!("rewards.code_note"))?;
            used.paid.insert(word.clone());
            Some(text!("rewards.code_paid", gift = code.gift.describe(world.data())))
        }
        PlaceClaim::NoneLeft => Some(text!("rewards.code_used_up")),
        PlaceClaim::Asked => None,
    };
    match news {
        Some(news) => {
            used.asked.remove(word);
            world.tell_account(account, news);
        }
        None => _ = used.asked.insert(word.clone()),
    }
    Ok(world.save_state(Owner::Account(account), used)?)
}
