//! `devias account import`: many accounts at once, each with a character.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::{Name, Tile};
use devias_world::characters::{Character, Class, experience_for_level};
use devias_world::host::{CharacterRecord, Serials};
use devias_world::seed::{Record, Seed, SeedFiles};
use devias_world::{AccountId, GameData, Role};

use super::{account, data, say};
use crate::home::Home;
use crate::passwords;
use crate::store::{NewAccount, Store, parse_account_name};

/// What spreadsheets call a row of sums, in the languages that most admins have them in.
const TOTALS: [&str; 14] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "suma",
    "soma",
    "somme",
    "summe",
    "gesamt",
    "ergebnis",
    "totale",
    "totaal",
    "toplam",
    "итого",
];

#[derive(clap::Args)]
pub struct Flags {
    file: PathBuf,
    /// Make each account's name its password, for load tests; keep such accounts off a public server
    #[arg(long)]
    test_crowd: bool,
}

/// One row of the file.
struct Imported {
    login: Name,
    record: CharacterRecord,
    password: String,
}

/// The names in the rows so far, in lower case.
#[derive(Default)]
struct Taken {
    logins: BTreeSet<Name>,
    characters: BTreeSet<Name>,
}

pub async fn run(home: &Home, store: &mut Store, flags: Flags) -> Result<()> {
    let game = data::load(home, &home.edited_source()?)?;
    let mut serials = Serials::new(store.claim_run().await?);
    let characters = read(&flags.file, &game.data, &mut serials)?;
    ensure!(!characters.is_empty(), "{} has no rows", flags.file.display());
    let with_password = |(login, record): (Name, CharacterRecord)| Imported {
        password: if flags.test_crowd { login.to_string() } else { passwords::generate() },
        login,
        record,
    };
    let imported: Vec<_> = characters.into_iter().map(with_password).collect();
    let count = imported.len();
    let line = account::log_line(format!("imported {count} accounts from {}", flags.file.display()));
    store.create_accounts_as(hash_passwords(&imported)?, &line).await?;
    if flags.test_crowd {
        say!(
            "Imported {count} accounts. Each has its name as its password, so keep them off a public server."
        );
    } else {
        print_passwords(&imported).context(
            "the accounts were made, but their passwords cannot be printed; set others with `devias account password`",
        )?;
        eprintln!("Imported {count} accounts. Their passwords are shown only this once.");
    }
    Ok(())
}

/// Standard output holds nothing else, so that it can be saved as a CSV file.
fn print_passwords(imported: &[Imported]) -> std::io::Result<()> {
    let mut output = std::io::stdout().lock();
    writeln!(output, "name,password")?;
    for Imported { login, password, .. } in imported {
        writeln!(output, "{login},{password}")?;
    }
    output.flush()
}

/// Returns each row's login name and character.
fn read(file: &Path, data: &GameData, serials: &mut Serials) -> Result<Vec<(Name, CharacterRecord)>> {
    let label = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace('\\', "/");
    let mut files = SeedFiles::default();
    files.add_edited(&label, std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?);
    let seed = Seed::new(&files);
    let mut taken = Taken::default();
    let mut characters = Vec::new();
    for row in seed.table(&label, "name") {
        if is_total(&row) {
            eprintln!("Line {} is a spreadsheet's total, and is left out.", row.line());
            row.skip();
        } else {
            characters.extend(read_row(&row, data, serials, &mut taken));
        }
    }
    seed.finish().context("nothing was imported")?;
    Ok(characters)
}

/// A row that gives its class by a code, such as DK, is a player's, whatever that player is called.
fn is_total(row: &Record) -> bool {
    let name = row.or_default::<String>("name").to_lowercase();
    let class = row.or_default::<String>("class");
    name.split([' ', ':']).any(|word| TOTALS.contains(&word)) && !class.contains(char::is_alphabetic)
}

/// Gives it what its levels have earned, less what its attributes have above the class's own.
fn grant_points(character: &mut Character, class: &Class) {
    let earned = i64::from(character.level.saturating_sub(1)) * i64::from(class.points_per_level);
    let raised = character.attributes.iter().zip(class.attributes);
    let spent: i64 = raised.map(|(own, base)| i64::from(own.saturating_sub(base))).sum();
    character.points = (earned - spent).try_into().unwrap_or(0);
}

/// Returns the login name and the character's name, which is the same unless the row gives another.
fn read_names(row: &Record, taken: &mut Taken) -> Option<(Name, Name)> {
    let login: String = row.get("name");
    let own_name: Option<String> = row.optional("character");
    let column = if own_name.is_some() { "character" } else { "name" };
    let character =
        Name::new(own_name.as_ref().unwrap_or(&login)).filter(|name| Character::is_valid_name(*name));
    row.require(character.is_some(), column, "a name is 3 to 10 letters and digits", "choose another");
    let character = character?;
    let login = parse_account_name(&login).ok();
    row.require(
        login.is_some(),
        "name",
        "a login name is 1 to 10 letters, digits or underscores",
        "choose another",
    );
    let login = login?;
    if taken.logins.insert(login.lowercase()) {
        row.require_new(taken.characters.insert(character.lowercase()), column, character);
    } else {
        row.require_new(false, "name", login);
    }
    Some((login, character))
}

fn read_row(
    row: &Record,
    data: &GameData,
    serials: &mut Serials,
    taken: &mut Taken,
) -> Option<(Name, CharacterRecord)> {
    let class = row.get_as("class", &data.classes);
    let level = row.optional_as("level", 1..=data.rules.max_level).unwrap_or(1);
    let master_level = row.optional_as("master_level", 0..=data.master.max_level).unwrap_or(0);
    let attributes = ["str", "agi", "vit", "ene", "cmd"].map(|key| row.optional::<u16>(key));
    let place = (row.optional_as("map", &data.maps), row.optional("x"), row.optional("y"));
    let (login, name) = read_names(row, taken)?;

    let class = data.classes.get(class)?;
    let mut record = CharacterRecord::new(data, serials, AccountId(0), 0, name, class);
    record.items.clear();
    let character = &mut record.character;
    character.level = level;
    character.experience = experience_for_level(level);
    character.attributes = std::array::from_fn(|at| attributes[at].unwrap_or(character.attributes[at]));
    grant_points(character, class);
    character.mastery.set_level(&data.master, master_level);
    row.require(
        master_level == 0 || class.master,
        "master_level",
        "only a third class has master levels",
        "choose a class such as BM, or leave the cell empty",
    );
    match place {
        (Some(map), Some(x), Some(y)) => (character.map, character.tile) = (map, Tile::new(x, y)),
        (None, None, None) => {}
        _ => _ = row.require(false, "map", "a place needs map, x and y", "give all three or none"),
    }
    Some((login, record))
}

/// Hashing is slow on purpose, so every core takes a share.
fn hash_passwords(imported: &[Imported]) -> Result<Vec<NewAccount>> {
    let account = |Imported { login, record, password }: &Imported| {
        let password_hash = passwords::hash(&passwords::parse(password)?)?;
        Ok(NewAccount { name: *login, password_hash, role: Role::Player, character: Some(record.clone()) })
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = imported.chunks(imported.len().div_ceil(cores));
        let workers: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().map(account).collect::<Vec<_>>())).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|_| vec![Err(anyhow!("hashing failed"))]))
            .collect()
    })
}
