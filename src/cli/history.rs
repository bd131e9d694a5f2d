//! `devias timeline`, `search`, `item` and `economy`.

use anyhow::{Context, Result};
use devias_world::{GameData, ItemId, Thousands};
use jiff::tz::TimeZone;

use super::{data, say};

use crate::home::Home;
use crate::store::Store;
use crate::store::history::{
    Economy, Entry, Line, Link, MOST_ACCOUNTS, Question, Sentence, Show, Wares, Words, signed,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what a character or an account has traded, dropped, picked up, sold and mixed, the newest first
    Timeline {
        /// A character or an account; write @NAME for the whole account
        name: String,
        #[command(flatten)]
        filters: Filters,
    },
    /// Search all players' timelines by item, character, address and time
    Search {
        /// A character or an account; write @NAME for the whole account
        #[arg(long, value_name = "NAME", visible_alias = "character")]
        who: Option<String>,
        #[command(flatten)]
        filters: Filters,
    },
    /// Follow an item from owner to owner, and say who has it now
    Item {
        /// The item's number, as `devias timeline` shows it
        id: i64,
    },
    /// Show where Zen and jewels come from and go, by day
    Economy {
        /// How many days to show, up to today
        #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..=i64::from(Economy::MOST_DAYS)))]
        days: u16,
        /// A jewel or another precious item [default: all jewels]
        #[arg(long, value_name = "NAME")]
        item: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Filters {
    /// A part of an item's name, perhaps with a level, as in "dragon armor +9"
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// Only accounts that have logged in from this address or range
    #[arg(long)]
    address: Option<String>,
    /// The first day or minute, by the server's time zone, as in "2027-01-04 20:30"
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// The last day or minute
    #[arg(long, value_name = "TIME")]
    to: Option<String>,
    /// Only one sort of entry
    #[arg(long, value_enum, default_value_t)]
    show: Show,
    /// The most entries to print
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=1000))]
    limit: u16,
    /// Go on where an earlier page ended
    #[arg(long, value_name = "PLACE")]
    before: Option<String>,
}

pub async fn run(home: &Home, command: Command) -> Result<()> {
    let mut store = home.open_existing_store(true).await?;
    let game = data::load(home, &home.edited_source()?)?;
    let zone = home.settings().timezone;
    let words = Words { data: &game.data, zone: &zone };
    let outcome = match command {
        Command::Timeline { name, filters } => search(&mut store, &words, name, filters).await,
        Command::Search { who, filters } => {
            search(&mut store, &words, who.unwrap_or_default(), filters).await
        }
        Command::Item { id } => follow(&mut store, &words, ItemId(id)).await,
        Command::Economy { days, item } => {
            economy(&mut store, &game.data, &zone, days, &item.unwrap_or_default()).await
        }
    };
    store.close().await?;
    outcome
}

/// Returns the sentence with each item's number, which a terminal needs in place of a link.
fn numbered(mut sentence: Sentence) -> Sentence {
    for (words, link) in &mut sentence.0 {
        if let Some(Link::Item(id)) = link {
            *words += &format!(" [item {}]", id.0);
        }
    }
    sentence
}

fn print_entry(words: &Words, entry: &Entry, says_today: bool) {
    let when = words.when(entry);
    let told = |line: &Line, is_in_deal| {
        let today = words.today(line).filter(|_| says_today).map(|today| format!(" {}", numbered(today)));
        format!("{}{}", numbered(words.line(line, is_in_deal)), today.unwrap_or_default())
    };
    match entry {
        Entry::Line(line) => say!("{when}  {}", told(line, false)),
        Entry::Login(login) => say!("{when}  {}", words.login(login)),
        Entry::Deal { id, lines } => {
            let is_trade = lines.iter().any(|line| line.reason().is_trade());
            let number = if is_trade { format!(" [trade {id}]") } else { String::new() };
            say!("{when}  {}{number}", words.headline(lines));
            for line in lines {
                say!("    {}", told(line, true));
            }
        }
    }
}

async fn search(store: &mut Store, words: &Words<'_>, who: String, filters: Filters) -> Result<()> {
    let question = Question {
        who,
        item: filters.item.unwrap_or_default(),
        address: filters.address.unwrap_or_default(),
        from: filters.from.unwrap_or_default(),
        to: filters.to.unwrap_or_default(),
        show: String::new(),
        before: filters.before.unwrap_or_default(),
    };
    let mut search = question.search(words.data, words.zone)?;
    search.show = filters.show;
    if let Some(who) = question.who() {
        let subject = store.find_subject(&who).await?.with_context(|| question.nobody())?;
        if let Some(other) = &subject.namesake {
            eprintln!(
                "This is the character of the account {}. For the account {other}, write @{other}.",
                subject.account_name
            );
        }
        search.subject = Some(subject);
    }
    let timeline = store.search(&search, filters.limit).await?;
    if timeline.leaves_accounts_out {
        eprintln!("Only the {MOST_ACCOUNTS} accounts that used this address last were searched.");
    }
    for entry in &timeline.entries {
        print_entry(words, entry, true);
    }
    match timeline.older {
        Some(older) => say!("For older entries, add --before {older}"),
        None if timeline.entries.is_empty() => say!("Nothing was found."),
        None => {}
    }
    Ok(())
}

async fn follow(store: &mut Store, words: &Words<'_>, id: ItemId) -> Result<()> {
    const STEPS_AT_ONCE: u16 = 500;
    let unknown =
        || format!("the ledger has no line about item {}; `devias timeline NAME` shows items' numbers", id.0);
    let mut before = Some(i64::MAX);
    while let Some(step) = before {
        let history = store.item_history(id, step, STEPS_AT_ONCE).await?.with_context(unknown)?;
        if let Some(item) = history.last.of_item().filter(|_| step == i64::MAX) {
            say!("{}. {}", words.item(item), numbered(words.whereabouts(&item.now)));
        }
        for entry in &history.entries {
            print_entry(words, entry, false);
        }
        before = history.older;
    }
    Ok(())
}

async fn economy(store: &mut Store, data: &GameData, zone: &TimeZone, days: u16, item: &str) -> Result<()> {
    for wares in [Wares::zen(), Wares::item_called(item, data)?] {
        let Economy { name, days, gained, lost } = Economy::read(store, wares, zone, days).await?;
        say!("{name}");
        say!("{:<10}  {:>17}  {:>17}  {:>17}", "Day", "Gained", "Lost", "Change");
        let by_day = days.iter().map(|day| (day.date.to_string(), &day.gained, &day.lost));
        for (label, gained, lost) in by_day.chain([("In all".into(), &gained, &lost)]) {
            let totals = [gained, lost].map(|side| Thousands(side.total()).to_string());
            say!("{label:<10}  {:>17}  {:>17}  {:>17}", totals[0], totals[1], signed(gained, lost));
            for (heading, side) in [("from", gained), ("to", lost)] {
                if side.total() > 0 {
                    say!("    {heading}: {}", Sentence::from(side.listed()));
                }
            }
        }
        say!("");
    }
    Ok(())
}
