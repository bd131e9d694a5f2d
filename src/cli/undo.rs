//! `devias undo`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::{Name, Zen};
use devias_world::host::Holder;
use devias_world::{CharacterId, GameData, ItemId};

use super::{account, data, say};
use crate::home::Home;
use crate::store::Store;
use crate::store::undo::{Approval, BackedUpCharacter, Edit, Person, Preview, Request};

const LONGEST_KEY: usize = 100;

#[derive(clap::Args)]
pub struct Flags {
    #[command(subcommand)]
    command: Command,
    /// Do it; without this, it only shows what it would do
    #[arg(long, global = true)]
    yes: bool,
    /// Why, for the admins' log and the ledger; --yes needs it
    #[arg(long, global = true, value_name = "WORDS")]
    reason: Option<String>,
    /// Do nothing unless it is still as the preview with this code showed it
    #[arg(long, global = true, value_name = "CODE")]
    expect: Option<String>,
    /// Such as a ticket's number; a second command with this key does nothing
    #[arg(long, global = true)]
    key: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Take an item away, and destroy it
    TakeItem {
        /// The item's id
        item: i64,
    },
    /// Return an item to an earlier owner
    ReturnItem {
        /// The item's id
        item: i64,
        /// [default: the owner before the present one]
        #[arg(long, value_name = "CHARACTER")]
        to: Option<String>,
    },
    /// Restore an item that was sold or destroyed
    RestoreItem {
        /// The item's id
        item: i64,
        /// [default: its last owner]
        #[arg(long, value_name = "CHARACTER")]
        to: Option<String>,
        /// If it was sold, take the price back from the seller
        #[arg(long)]
        take_price: bool,
    },
    /// Take Zen from a character or a vault
    TakeZen {
        /// A character, or with --vault an account
        from: String,
        #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Zen::MAX.0)))]
        amount: u32,
        /// Take it from the account's vault
        #[arg(long)]
        vault: bool,
        /// Give it to this character instead of destroying it
        #[arg(long, value_name = "CHARACTER")]
        to: Option<String>,
    },
    /// Give both sides of a trade back what they put in
    ReverseTrade {
        /// The trade's id
        trade: i64,
    },
    /// Change a character's class, level, master level, points, attributes or place
    EditCharacter {
        character: String,
        #[command(flatten)]
        values: Box<Values>,
    },
    /// Give a character another name
    RenameCharacter { character: String, new_name: String },
    /// Set one character back to what a backup has
    RestoreCharacter { character: String, backup: PathBuf },
    /// Bring a character back that was deleted in the last 7 days
    BringBack { character: String },
    /// List the deleted characters that can be brought back
    Deleted,
}

#[derive(clap::Args)]
struct Values {
    /// Its number, or its code in classes.csv
    #[arg(long)]
    class: Option<String>,
    /// The unspent points follow it, unless --points is given
    #[arg(long)]
    level: Option<String>,
    /// Its unspent points
    #[arg(long)]
    points: Option<String>,
    /// The unspent master points follow it, unless --master-points is given
    #[arg(long)]
    master_level: Option<String>,
    /// Its unspent master points
    #[arg(long)]
    master_points: Option<String>,
    /// Empty its master tree, and give the points back
    #[arg(long)]
    unlearn: bool,
    #[arg(long)]
    strength: Option<String>,
    #[arg(long)]
    agility: Option<String>,
    #[arg(long)]
    vitality: Option<String>,
    #[arg(long)]
    energy: Option<String>,
    #[arg(long)]
    command: Option<String>,
    /// Move it to this map
    #[arg(long)]
    map: Option<String>,
    /// Lift its sentence for killing players
    #[arg(long)]
    pardon: bool,
}

impl Values {
    /// Returns what was given for one of the fields of an [`Edit`], or nothing.
    fn field(&self, name: &str) -> &str {
        let value = match name {
            "class" => &self.class,
            "level" => &self.level,
            "points" => &self.points,
            "master_level" => &self.master_level,
            "master_points" => &self.master_points,
            "unlearn" if self.unlearn => return "yes",
            "strength" => &self.strength,
            "agility" => &self.agility,
            "vitality" => &self.vitality,
            "energy" => &self.energy,
            "command" => &self.command,
            "map" => &self.map,
            "pardon" if self.pardon => return "yes",
            _ => &None,
        };
        value.as_deref().unwrap_or_default()
    }
}

pub async fn run(home: &Home, flags: Flags) -> Result<()> {
    let mut store = home.open_existing_store(true).await?;
    let outcome = preview_or_undo(home, &mut store, flags).await;
    store.close().await?;
    outcome
}

async fn preview_or_undo(home: &Home, store: &mut Store, flags: Flags) -> Result<()> {
    let data = data::load(home, &home.edited_source()?)?.data;

    let key = flags.key.unwrap_or_else(|| rand::random::<u128>().to_string());
    // An empty key is most likely a script's variable that was not set, and would swallow all later commands.
    ensure!((1..=LONGEST_KEY).contains(&key.len()), "--key must have 1 to {LONGEST_KEY} bytes");
    let key = format!("command line/{key}");
    if store.has_correction(&key).await? {
        say!("A command with this key was carried out before, so nothing was changed.");
        return Ok(());
    }
    // The key comes first, since a rename that is repeated names a character that is no longer there.
    let Some(request) = request_of(store, &data, flags.command).await? else {
        return list_deleted(home, store).await;
    };
    store.end_runs_of_killed_server().await?;
    let preview = store.preview_undo(&data, &request).await?;
    ensure!(!preview.steps.is_empty(), "nothing can be done. {}", preview.obstacles.join(" "));
    show(&preview);
    if !flags.yes {
        say!("Nothing was changed. To do this, add: --yes --expect {} --reason \"WHY\"", preview.code);
        return Ok(());
    }
    let code = flags.expect.unwrap_or(preview.code);
    let approval = Approval::new("(command line)", &flags.reason.unwrap_or_default(), key, &code)
        .map_err(|mistake| anyhow!("nothing was changed: {mistake} with --reason"))?;
    let verdict = store.undo(&data, &request, &approval).await?;
    say!("{}", verdict.words().map_err(|refusal| anyhow!(refusal))?);
    Ok(())
}

fn show(preview: &Preview) {
    let parts = [
        ("This will be done:", &preview.steps),
        ("This cannot be done:", &preview.obstacles),
        ("Note:", &preview.notes),
    ];
    for (heading, lines) in parts.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        say!("{heading}");
        for line in lines {
            say!("  {line}");
        }
    }
}

async fn find(store: &mut Store, name: &str) -> Result<Person> {
    store.person_called(name).await?.with_context(|| format!("there is no character called {name}"))
}

async fn find_if_named(store: &mut Store, name: Option<String>) -> Result<Option<CharacterId>> {
    let Some(name) = name else { return Ok(None) };
    Ok(Some(find(store, &name).await?.id))
}

/// Returns `None` for the command that only lists.
async fn request_of(store: &mut Store, data: &GameData, command: Command) -> Result<Option<Request>> {
    Ok(Some(match command {
        Command::TakeItem { item } => Request::TakeItem(ItemId(item)),
        Command::ReturnItem { item, to } => {
            Request::ReturnItem { item: ItemId(item), to: find_if_named(store, to).await? }
        }
        Command::RestoreItem { item, to, take_price } => Request::RestoreItem {
            item: ItemId(item),
            to: find_if_named(store, to).await?,
            takes_price: take_price,
        },
        Command::TakeZen { from, amount, vault, to } => {
            let from = if vault {
                Holder::Vault(account::find(store, &from).await?.id)
            } else {
                Holder::Character(find(store, &from).await?.id)
            };
            Request::TakeZen { from, amount: Zen(amount), to: find_if_named(store, to).await? }
        }
        Command::ReverseTrade { trade } => Request::ReverseTrade(trade),
        Command::EditCharacter { character, values } => {
            let edit =
                Edit::parse(data, |name| values.field(name)).map_err(|mistake| anyhow!("--{mistake}"))?;
            Request::EditCharacter(find(store, &character).await?.id, edit)
        }
        Command::RenameCharacter { character, new_name } => {
            let name = Name::new(&new_name).context("a character's name is 3 to 10 letters and digits")?;
            Request::RenameCharacter(find(store, &character).await?.id, name)
        }
        Command::RestoreCharacter { character, backup } => {
            let character = find(store, &character).await?;
            Request::RestoreCharacter(Box::new(BackedUpCharacter::read(&backup, character).await?))
        }
        Command::BringBack { character } => Request::BringBack(find(store, &character).await?.id),
        Command::Deleted => return Ok(None),
    }))
}

async fn list_deleted(home: &Home, store: &mut Store) -> Result<()> {
    let zone = home.settings().timezone;
    let all = store.deleted_characters(None, u16::MAX).await?;
    for deleted in &all {
        let character = &deleted.copy.whole.record.character;
        let account = store.account_name(character.account).await?.unwrap_or_default();
        let until = zone.to_datetime(deleted.kept_until).strftime("%Y-%m-%d %H:%M");
        say!(
            "{:<10}  level {:<3}  of {account:<10}  kept until {until}",
            character.name.as_str(),
            character.level
        );
    }
    if all.is_empty() {
        say!("No character has been deleted in the last 7 days.");
    }
    Ok(())
}
