//! Grand resets: a character gives up resets for points that it keeps through all later ones, and for a gift.

use devias_rewards::Gift;
use devias_world::protocol::Zen;
use devias_world::saving::{Owner, SavedState};
use devias_world::seed::Seed;
use devias_world::{GameData, PlayerId, Ranking, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::{MOST_POINTS, MOST_RESETS, Tiers};

pub(crate) const MOST_GRAND_RESETS: Ranking = Ranking("resets.grand");

/// A row of `grand.csv`. Its terms apply to each grand reset after the previous row's last, up to the number `last`.
struct Tier {
    last: u16,
    resets: u16,
    level: u16,
    fee: Zen,
    points: u32,
    gift: Gift,
}

/// All tiers of grand resets, in rising order. The shipped table has none.
pub(crate) struct GrandTiers(Vec<Tier>);

/// How many grand resets a character has done.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GrandResets(u16);

impl SavedState for GrandResets {
    const KEY: &str = "resets.grand";
}

/// The terms of one grand reset for one character.
struct Offer<'t> {
    owner: Owner,
    number: u16,
    tier: &'t Tier,
    /// The resets that the character keeps, or `None` if it has too few.
    resets_left: Option<u16>,
    /// All points that it has to spend afterwards.
    points: u32,
}

impl GrandTiers {
    pub fn load(seed: &Seed, data: &mut GameData, resets: &Tiers) -> GrandTiers {
        let mut tiers: Vec<Tier> = Vec::new();
        let mut total = 0;
        for row in seed.table("seed-data/resets/grand.csv", "up_to_grand_reset") {
            let tier = Tier {
                last: row.get("up_to_grand_reset"),
                resets: row.get_as("resets", 1..=u16::MAX),
                level: row.get_as("level", 1..=400u16),
                fee: row.or_default("fee"),
                points: row.or_default("points"),
                gift: Gift::read(&row, data),
            };
            let before = tiers.last().map_or(0, |tier| tier.last);
            row.require(
                tier.last > before,
                "up_to_grand_reset",
                "the tiers do not rise",
                "sort them, starting from 1",
            );
            total += u64::from(tier.last.saturating_sub(before)) * u64::from(tier.points);
            let problem =
                format!("the grand resets up to here give {total} points, and the limit is {MOST_POINTS}");
            row.require(
                total <= MOST_POINTS,
                "points",
                problem,
                "give fewer points, or allow fewer grand resets",
            );
            let problem = format!("resets/tiers.csv does not allow {} resets", tier.resets);
            row.flag_unless(
                resets.of(tier.resets).is_some(),
                "resets",
                problem,
                "ask for fewer, or add a tier there",
            );
            data.rules.flag_unreachable_level(&row, "level", tier.level);
            tiers.push(tier);
        }
        GrandTiers(tiers)
    }

    fn of(&self, number: u16) -> Option<&Tier> {
        self.0.iter().find(|tier| number <= tier.last)
    }

    fn points_of(&self, done: u16) -> u32 {
        (1..=done).filter_map(|number| self.of(number)).map(|tier| tier.points).sum()
    }

    /// Returns the points that a character's grand resets add to those of each reset.
    pub fn points_won(&self, world: &World, owner: Owner) -> Result<u32, Text> {
        let GrandResets(done) = world.state(owner)?;
        Ok(self.points_of(done))
    }

    fn offer_to(&self, world: &World, id: PlayerId, resets: &Tiers) -> Result<Offer<'_>, Text> {
        let owner = Owner::character(world.player(id).ok_or(text!("resets.unknown"))?);
        let GrandResets(done) = world.state(owner)?;
        let next = done.checked_add(1).and_then(|number| Some((number, self.of(number)?)));
        let (number, tier) = next.ok_or(text!("resets.no_grand"))?;
        let resets_left = world.resets(id)?.checked_sub(tier.resets);
        let points = self.points_of(number) + resets.points_of(resets_left.unwrap_or(0));
        Ok(Offer { owner, number, tier, resets_left, points })
    }
}

/// Tells a player the terms of its next grand reset.
pub(crate) fn explain(
    world: &mut World,
    id: PlayerId,
    tiers: &Tiers,
    grand: &GrandTiers,
) -> Result<(), Text> {
    let Offer { number, tier, points, .. } = grand.offer_to(world, id, tiers)?;
    let Tier { resets, level, fee, gift, .. } = tier;
    let terms = text!(
        "resets.grand_offer",
        number = number,
        resets = resets,
        level = level,
        fee = fee,
        points = points
    );
    world.tell(id, terms);
    if !gift.is_empty() {
        world.tell(id, text!("resets.grand_gift", gift = gift.describe(world.data())));
    }
    world.tell(id, text!("resets.grand_how"));
    Ok(())
}

/// The fee, the counts, the character and the gift change in one step, and so in one checkpoint.
pub(crate) fn perform(
    world: &mut World,
    id: PlayerId,
    tiers: &Tiers,
    grand: &GrandTiers,
) -> Result<(), Text> {
    let Offer { owner, number, tier, resets_left, points } = grand.offer_to(world, id, tiers)?;
    let player = world.player(id).filter(|player| player.level() >= tier.level);
    let unmet = text!("resets.grand_needs", number = number, resets = tier.resets, level = tier.level);
    let (player, resets_left) = player.zip(resets_left).ok_or(unmet)?;
    let name = player.name();
    let account = player.character().account;
    let key = format!("resets.grand.{}.{number}", player.character().id.0);

    world.start_over_with_resets(id, points, tier.fee, resets_left)?;
    world.save_state(owner, &GrandResets(number))?;
    world.set_score(MOST_RESETS, owner, name, resets_left.into());
    world.set_score(MOST_GRAND_RESETS, owner, name, number.into());
    world.tell(id, text!("resets.grand_done", number = number, points = points));
    tier.gift.give(world, account, &key, text!("resets.grand_note", number = number))
}
