//! Resets: a character of a high level starts again at level 1, with more points to spend each time.

mod grand;

use devias_world::protocol::Zen;
use devias_world::saving::Owner;
use devias_world::seed::Seed;
use devias_world::{Command, GameData, PlayerId, Plugin, PluginError, Registry, Text, World, text};
use grand::GrandTiers;

/// The plugin that adds `/reset` and `/grandreset`.
pub struct Resets;

const MOST_RESETS: devias_world::Ranking = devias_world::Ranking("resets");

/// The most points that all resets together may give. It leaves room in a character's count for the points of its
/// levels and quests.
const MOST_POINTS: u64 = 1_000_000_000;

/// A row of `tiers.csv`. Its terms apply to each reset after the previous tier's last, up to the reset number `last`.
struct Tier {
    last: u16,
    level: u16,
    fee: Zen,
    points: u32,
}

/// All tiers, in rising order.
struct Tiers(Vec<Tier>);

/// The terms of one reset.
struct Offer {
    number: u16,
    level: u16,
    fee: Zen,
    /// The points for this reset, for all resets before it, and for all grand resets.
    points: u32,
}

impl Tiers {
    fn load(seed: &Seed, data: &mut GameData) -> Tiers {
        let mut tiers = Vec::new();
        let mut before = 0;
        let mut total = 0;
        for row in seed.table("seed-data/resets/tiers.csv", "up_to_reset") {
            let tier = Tier {
                last: row.get("up_to_reset"),
                level: row.get_as("level", 2..=400u16),
                fee: row.or_default("fee"),
                points: row.or_default("points"),
            };
            row.require(
                tier.last > before,
                "up_to_reset",
                "the tiers do not rise",
                "sort them, starting from 1 or more",
            );
            total += u64::from(tier.last.saturating_sub(before)) * u64::from(tier.points);
            row.require(
                total <= MOST_POINTS,
                "points",
                format!("the resets up to here give {total} points, and the limit is {MOST_POINTS}"),
                "give fewer points, or allow fewer resets",
            );
            data.rules.flag_unreachable_level(&row, "level", tier.level);
            before = tier.last;
            tiers.push(tier);
        }
        Tiers(tiers)
    }

    fn of(&self, number: u16) -> Option<&Tier> {
        self.0.iter().find(|tier| number <= tier.last)
    }

    /// Returns the points that this many resets are worth.
    fn points_of(&self, resets: u16) -> u32 {
        (1..=resets).filter_map(|number| self.of(number)).map(|tier| tier.points).sum()
    }

    /// Returns the terms of the next reset after `done` resets. Fails if no more are allowed.
    fn after(&self, done: u16) -> Result<Offer, Text> {
        let next = done.checked_add(1).and_then(|number| Some((number, self.of(number)?)));
        let (number, tier) = next.ok_or(text!("resets.no_more", done = done))?;
        Ok(Offer { number, level: tier.level, fee: tier.fee, points: self.points_of(number) })
    }
}

/// Both tables of the plugin.
struct Tables {
    tiers: Tiers,
    grand: GrandTiers,
}

impl Tables {
    fn load(seed: &Seed, data: &mut GameData) -> Tables {
        let tiers = Tiers::load(seed, data);
        Tables { grand: GrandTiers::load(seed, data, &tiers), tiers }
    }
}

fn offer_to(world: &World, id: PlayerId, tables: &Tables) -> Result<(Owner, Offer), Text> {
    let owner = Owner::character(world.player(id).ok_or(text!("resets.unknown"))?);
    let done = world.resets(id).map_err(|error| {
        tracing::error!("{error}");
        text!("resets.unknown")
    })?;
    let mut offer = tables.tiers.after(done)?;
    offer.points += tables.grand.points_won(world, owner)?;
    Ok((owner, offer))
}

fn reset(world: &mut World, id: PlayerId, tables: &Tables) -> Result<(), Text> {
    let (owner, Offer { number, level, fee, points }) = offer_to(world, id, tables)?;
    let player = world.player(id).filter(|player| player.level() >= level);
    let name = player.ok_or(text!("resets.level_needed", number = number, level = level))?.name();
    world.start_over(id, points, fee)?;

    world.set_score(MOST_RESETS, owner, name, number.into());
    world.tell(id, text!("resets.done", number = number, points = points));
    Ok(())
}

impl Plugin for Resets {
    fn name(&self) -> &'static str {
        "resets"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let tables = registry.seed_data(Tables::load);
        registry.saved_state::<grand::GrandResets>()?;
        registry.ranking(MOST_RESETS, text!("resets.ranking"))?;
        registry.ranking(grand::MOST_GRAND_RESETS, text!("resets.grand_ranking"))?;
        registry.command(
            Command::new("grandreset", text!("resets.help_grand")),
            move |world, player, _| {
                let tables = world.data().plugin(tables);
                Ok(grand::explain(world, player, &tables.tiers, &tables.grand)?)
            },
        )?;
        let now = Command::new("grandreset now", text!("resets.help_grand_now"));
        registry.command(now, move |world, player, _| {
            let tables = world.data().plugin(tables);
            Ok(grand::perform(world, player, &tables.tiers, &tables.grand)?)
        })?;
        registry.command(Command::new("reset", text!("resets.help_reset")), move |world, player, _| {
            Ok(reset(world, player, &world.data().plugin(tables))?)
        })?;
        registry.command(Command::new("reset info", text!("resets.help_info")), move |world, player, _| {
            let (_, Offer { number, level, fee, points }) =
                offer_to(world, player, &world.data().plugin(tables))?;
            world.tell(
                player,
                text!("resets.offer", number = number, level = level, fee = fee, points = points),
            );
            Ok(())
        })
    }
}
