//! Starter kits, from `starter-kits.toml`: items and Zen for an account's first characters.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::protocol::{ClassId, ItemView, Zen};
use devias_world::saving::{Owner, Recipient, SavedState, StateError};
use devias_world::seed::{Record, Seed};
use devias_world::{CharacterId, Event, GameData, PlayerId, Plugin, PluginError, Registry, World, text};
use serde::{Deserialize, Serialize};

/// The plugin that gives new characters their kits.
pub struct StarterKits;

/// The highest `per_account`.
const MOST_PER_ACCOUNT: u8 = 100;
/// A kit has at most as many stacks and single items as two bags have cells.
const MOST_ITEMS: usize = 128;
/// The most characters in a kit's name, which is part of a delivery's key.
const LONGEST_NAME: usize = 40;

/// A `[[kit]]`.
struct Kit {
    /// The name in lower case, under which accounts remember the kit.
    name: String,
    /// The classes that get it. An empty list means all classes.
    classes: Vec<ClassId>,
    items: Vec<ItemView>,
    zen: Zen,
    /// How many characters of one account ever get it.
    per_account: u8,
}

/// The characters of an account that have had each kit. Deleted ones stay in it, so that deleting brings no new kit.
#[derive(Default, Serialize, Deserialize)]
struct Given(BTreeMap<String, Vec<CharacterId>>);

impl SavedState for Given {
    const KEY: &str = "starter-kits.given";
}

impl Kit {
    fn read(record: &Record, data: &GameData) -> Kit {
        let kit = Kit {
            name: record.get::<String>("name").to_lowercase(),
            classes: record.list_as("classes", &data.classes),
            items: record.list_as("items", data.items.notation()).concat(),
            zen: record.or_default("zen"),
            per_account: record.optional_as("per_account", 1..=MOST_PER_ACCOUNT).unwrap_or(1),
        };
        let is_tidy = kit.name.chars().count() <= LONGEST_NAME && !kit.name.contains(char::is_control);
        let problem = format!("the name is not one line of up to {LONGEST_NAME} characters");
        record.require(is_tidy, "name", problem, "shorten it");
        let is_empty = kit.items.is_empty() && kit.zen == Zen(0);
        record.require(!is_empty, "name", "the kit holds nothing", "give it `items` or `zen`");
        let problem =
            format!("the kit has {} stacks and items, and the limit is {MOST_ITEMS}", kit.items.len());
        record.require(kit.items.len() <= MOST_ITEMS, "items", problem, "lower the counts");
        for class in kit.classes.iter().filter_map(|class| data.classes.get(*class)) {
            let problem = format!("no new character is a {}", class.name);
            record.flag_unless(class.creatable, "classes", problem, "name the class that it begins as");
        }
        kit
    }
}

fn load(seed: &Seed, data: &mut GameData) -> Vec<Kit> {
    let mut kits = Vec::new();
    let mut names = BTreeSet::new();
    for record in seed.document("seed-data/starter-kits.toml").sections("kit") {
        let kit = Kit::read(&record, data);
        record.require_new(names.insert(kit.name.clone()), "name", format!("the kit \"{}\"", kit.name));
        data.supply.add([], kit.items.iter().map(|item| (item.kind, item.level)));
        kits.push(kit);
    }
    kits
}

/// Gives a character that has not begun to play each kit that is still due to its account.
fn give_kits(world: &mut World, id: PlayerId, kits: &[Kit]) -> Result<(), StateError> {
    let Some(player) = world.player(id).filter(|_| !kits.is_empty()) else { return Ok(()) };
    let character = player.character();
    if character.level > 1 || character.experience > 0 || world.resets(id)? > 0 {
        return Ok(());
    }
    let recipient = Recipient::from(player);
    let newcomer = character.id;
    let class = character.class;
    let owner = Owner::Account(character.account);
    let mut given: Given = world.state(owner)?;
    for kit in kits.iter().filter(|kit| kit.classes.is_empty() || kit.classes.contains(&class)) {
        let receivers = given.0.entry(kit.name.clone()).or_default();
        if receivers.contains(&newcomer) || receivers.len() >= kit.per_account.into() {
            continue;
        }
        receivers.push(newcomer);
        let key = format!("starter-kit/{}/{}", kit.name, receivers.len());
        world.save_state(owner, &given)?;
        // Unlike `deliver`, this gives exactly the Zen that the owner has written, at any rate.
        world.refund(recipient, &key, kit.zen, &kit.items, text!("kits.note"));
    }
    Ok(())
}

impl Plugin for StarterKits {
    fn name(&self) -> &'static str {
        "starter-kits"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let kits = registry.seed_data(load);
        registry.on_event(move |world, event| {
            let Event::Entered(player) = *event else { return };
            let kits = world.data().plugin(kits);
            if let Err(error) = give_kits(world, player, &kits) {
                tracing::error!("a starter kit was not given: {error}");
            }
        });
        registry.saved_state::<Given>()
    }
}
