//! Sockets, from `socket-items.csv`, `socket-options.csv`, `socket-bonuses.csv` and `socket-packages.csv`.

use devias_protocol::{ItemKind, ItemView, SeedSphere, Sockets};

use super::belongings::Belongings;
use super::definitions::{ItemDefinition, Items};
use super::gear::Gear;
use super::item::ItemState;
use crate::data::stats::{Contribution, Stats};
use crate::seed::{Record, Seed};

/// The numbers in group 12 at which clients expect the first seed, the first sphere and the first seed sphere.
const FIRST_SEED: u16 = 60;
const FIRST_SPHERE: u16 = 70;
const FIRST_SEED_SPHERE: u16 = 100;
const GROUP: u8 = 12;

pub(crate) const TIER_COLUMNS: [&str; SeedSphere::TIERS as usize] =
    ["tier_1", "tier_2", "tier_3", "tier_4", "tier_5"];

/// The element of a seed, in the order of the seeds' item numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Element {
    /// Options 0 to 9.
    #[default]
    Fire,
    /// Options 10 to 15.
    Water,
    /// Options 16 to 20.
    Ice,
    /// Options 21 to 28.
    Wind,
    /// Options 29 to 33.
    Lightning,
    /// Options from 34.
    Earth,
}

impl Element {
    const NAMES: [(Element, &str); 6] = [
        (Element::Fire, "fire"),
        (Element::Water, "water"),
        (Element::Ice, "ice"),
        (Element::Wind, "wind"),
        (Element::Lightning, "lightning"),
        (Element::Earth, "earth"),
    ];

    /// Returns the option that clients show for a seed of this element at +0. Each further level is the next option.
    fn first_option(self) -> u8 {
        [0, 10, 16, 21, 29, 34][self as usize]
    }

    /// Returns the element of a socket option.
    pub fn of_option(option: u8) -> Element {
        let all = Element::NAMES.into_iter().map(|(element, _)| element);
        all.rev().find(|element| element.first_option() <= option).unwrap_or_default()
    }

    /// Returns the kind of this element's seeds.
    pub fn seed(self) -> ItemKind {
        ItemKind::new(GROUP, FIRST_SEED + self as u16)
    }

    /// Returns the kind of this element's seed spheres of a tier from 1 to 5.
    pub fn seed_sphere(self, tier: u8) -> ItemKind {
        let earlier_tiers = u16::from(tier.saturating_sub(1)) * Element::NAMES.len() as u16;
        ItemKind::new(GROUP, FIRST_SEED_SPHERE + earlier_tiers + self as u16)
    }
}

/// What a seed sphere does in a socket, as a row of `socket-options.csv` says.
#[derive(Debug)]
#[non_exhaustive]
pub struct SocketOption {
    /// The value of [`SeedSphere::option`] that stands for it.
    pub number: u8,
    /// What it does, in a few English words.
    pub name: String,
    /// The element of its seed.
    pub element: Element,
    /// The level of the seed, and of the seed sphere, that carries it.
    pub seed_level: u8,
    /// The equipment into which it can be mounted.
    pub fits: Vec<Gear>,
    by_tier: [Contribution; SeedSphere::TIERS as usize],
}

/// What an item can earn with its first three spheres, as a row of `socket-bonuses.csv` says.
#[derive(Debug)]
#[non_exhaustive]
pub struct SocketBonus {
    /// The value of [`Sockets::bonus`] that stands for it.
    pub number: u8,
    /// What it does, in a few English words.
    pub name: String,
    /// The equipment that can have it.
    pub fits: Vec<Gear>,
    /// The elements that the first sockets must hold, in this order.
    pub elements: Vec<Element>,
    effect: Contribution,
}

/// What a character gets for the spheres in all that it wears, as a row of `socket-packages.csv` says.
#[derive(Debug)]
struct Package {
    /// The least number of spheres of each element.
    needs: [u8; Element::NAMES.len()],
    effect: Contribution,
}

/// All that spheres can give.
#[derive(Debug, Default)]
pub(super) struct SocketTables {
    options: Vec<SocketOption>,
    bonuses: Vec<SocketBonus>,
    packages: Vec<Package>,
}

fn read_fits(row: &Record) -> Vec<Gear> {
    row.require(row.has("fits"), "fits", "it fits no item", "list weapon, staff or armor");
    row.list_as("fits", Gear::NAMES)
}

impl SocketTables {
    fn load(seed: &Seed, stats: &mut Stats) -> SocketTables {
        let mut tables = SocketTables::default();
        for row in seed.table("seed-data/socket-options.csv", "option") {
            let number = row.get_as("option", 0..=SeedSphere::OPTIONS - 1);
            let element = Element::of_option(number);
            let is_new = tables.options.iter().all(|other| other.number != number);
            row.require_new(is_new, "option", format!("socket option {number}"));
            tables.options.push(SocketOption {
                number,
                name: row.get("name"),
                element,
                seed_level: number - element.first_option(),
                fits: read_fits(&row),
                by_tier: TIER_COLUMNS.map(|key| stats.read_contribution_in(&row, key)),
            });
        }
        for row in seed.table("seed-data/socket-bonuses.csv", "bonus") {
            // MuMain's packets have four bits for the number, and 15 means no bonus.
            let number = row.get_as("bonus", 0..=14u8);
            let is_new = tables.bonuses.iter().all(|other| other.number != number);
            row.require_new(is_new, "bonus", format!("socket bonus {number}"));
            let elements = row.list_as("elements", Element::NAMES);
            row.require(elements.len() == 3, "elements", "a bonus needs three elements", "list three");
            let effect = stats.read_contribution(&row);
            tables.bonuses.push(SocketBonus {
                number,
                name: row.get("name"),
                fits: read_fits(&row),
                elements,
                effect,
            });
        }
        for row in seed.table("seed-data/socket-packages.csv", "package") {
            let _: String = row.get("package");
            let needs: [u8; 6] = Element::NAMES.map(|(_, key)| row.or_default(key));
            let needs_any = needs.iter().any(|count| *count > 0);
            row.require(needs_any, "package", "the package needs no sphere", "give a count for an element");
            tables.packages.push(Package { needs, effect: stats.read_contribution(&row) });
        }
        tables
    }
}

impl Items {
    /// Reads the socket options and bonuses, and the number of each kind's sockets into the definitions.
    pub(super) fn load_sockets(&mut self, seed: &Seed, stats: &mut Stats) {
        self.socket_tables = SocketTables::load(seed, stats);
        for row in seed.table_about("seed-data/socket-items.csv", "item", "seed-data/items.csv", &*self) {
            let kind = row.optional_as("item", &*self);
            let sockets = row.get_as("sockets", 1..=Sockets::MOST);
            let Some(definition) = kind.and_then(|kind| self.by_kind.get_mut(&kind)) else { continue };
            let problem = format!("{} cannot have sockets", definition.name);
            if row.require(definition.gear().is_some(), "item", problem, "name a weapon, a shield or armour")
                && row.require_new(definition.sockets == 0, "item", &definition.name)
            {
                definition.sockets = sockets;
            }
        }
    }

    /// Returns all socket options.
    pub fn socket_options(&self) -> &[SocketOption] {
        &self.socket_tables.options
    }

    /// Returns the socket option of this number.
    pub fn socket_option(&self, number: u8) -> Option<&SocketOption> {
        self.socket_options().iter().find(|option| option.number == number)
    }

    /// Returns the socket options that can be mounted into an item of this kind.
    pub fn socket_options_of(&self, definition: &ItemDefinition) -> impl Iterator<Item = &SocketOption> {
        let gear = definition.gear().filter(|_| definition.sockets > 0);
        self.socket_options()
            .iter()
            .filter(move |option| gear.is_some_and(|gear| option.fits.contains(&gear)))
    }

    /// Returns the bonuses that an item of this kind can earn.
    pub fn socket_bonuses_of(&self, definition: &ItemDefinition) -> impl Iterator<Item = &SocketBonus> {
        let gear = definition.gear().filter(|_| definition.sockets > 0);
        let bonuses = self.socket_tables.bonuses.iter();
        bonuses.filter(move |bonus| gear.is_some_and(|gear| bonus.fits.contains(&gear)))
    }

    /// Returns the bonus whose elements are in the item's first three sockets, whether the item has got it or not.
    pub fn socket_bonus_in_reach(&self, item: impl Into<ItemState>) -> Option<&SocketBonus> {
        let item = item.into();
        let element_in = |socket| item.sockets.get(socket).map(|sphere| Element::of_option(sphere.option));
        self.socket_bonuses_of(self.get(item.kind)?).find(|bonus| {
            (0..).zip(&bonus.elements).all(|(socket, wanted)| element_in(socket) == Some(*wanted))
        })
    }

    /// Returns the bonus that this very item has.
    pub fn socket_bonus(&self, item: impl Into<ItemState>) -> Option<&SocketBonus> {
        let number = item.into().sockets.bonus?;
        self.socket_tables.bonuses.iter().find(|bonus| bonus.number == number)
    }

    /// Returns the option that a seed carries. Returns `None` for any other item.
    pub fn option_of_seed(&self, item: impl Into<ItemState>) -> Option<&SocketOption> {
        let item = item.into();
        let (element, _) = Element::NAMES.into_iter().find(|(element, _)| element.seed() == item.kind)?;
        self.option_at_level(element, item.level)
    }

    /// Returns the tier of an empty sphere. Returns `None` for any other kind.
    pub fn tier_of_sphere(&self, kind: ItemKind) -> Option<u8> {
        (1..=SeedSphere::TIERS).find(|tier| kind == ItemKind::new(GROUP, FIRST_SPHERE + u16::from(tier - 1)))
    }

    /// Returns what a seed sphere puts into a socket. Returns `None` for any other item.
    pub fn seed_sphere_of(&self, item: impl Into<ItemState>) -> Option<SeedSphere> {
        let item = item.into();
        let mut all =
            (1..=SeedSphere::TIERS).flat_map(|tier| Element::NAMES.map(|(element, _)| (element, tier)));
        let (element, tier) = all.find(|(element, tier)| element.seed_sphere(*tier) == item.kind)?;
        Some(SeedSphere { option: self.option_at_level(element, item.level)?.number, tier })
    }

    /// Describes a new seed sphere, as it lies in a bag.
    pub fn fresh_seed_sphere(&self, sphere: SeedSphere) -> ItemView {
        let element = Element::of_option(sphere.option);
        self.fresh(element.seed_sphere(sphere.tier), sphere.option - element.first_option())
    }

    /// Returns the option of a seed's level. OpenMU makes earth seeds at +0, where clients expect +2. So the only option
    /// of an element counts for every level.
    fn option_at_level(&self, element: Element, level: u8) -> Option<&SocketOption> {
        let options: Vec<_> =
            self.socket_options().iter().filter(|option| option.element == element).collect();
        options.iter().find(|option| option.seed_level == level || options.len() == 1).copied()
    }

    /// Adds what the spheres and the bonus of one item do.
    pub(super) fn add_socket_options(&self, item: ItemState, all: &mut Vec<Contribution>) {
        for sphere in item.sockets.spheres() {
            let option = self.socket_option(sphere.option);
            all.extend(option.map(|option| option.by_tier[usize::from(sphere.tier - 1)]));
        }
        all.extend(self.socket_bonus(item).map(|bonus| bonus.effect));
    }

    /// Adds the packages whose elements are among the spheres of the unbroken items that are worn.
    pub(crate) fn add_socket_packages(&self, belongings: &Belongings, all: &mut Vec<Contribution>) {
        let mut worn = [0u8; Element::NAMES.len()];
        let unbroken = belongings.worn().map(|placed| placed.item.state).filter(|item| item.durability > 0);
        for sphere in unbroken.flat_map(|item| item.sockets.spheres()) {
            worn[Element::of_option(sphere.option) as usize] += 1;
        }
        let is_complete =
            |package: &&Package| package.needs.iter().zip(worn).all(|(needs, has)| has >= *needs);
        all.extend(self.socket_tables.packages.iter().filter(is_complete).map(|package| package.effect));
    }
}
