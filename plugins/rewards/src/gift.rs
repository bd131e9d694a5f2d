//! What a row of a reward table gives.

use std::time::Duration;

use devias_rates::vip;
use devias_saucer::cookies::{self, Cookies};
use devias_world::protocol::{ItemView, Zen};
use devias_world::saving::Recipient;
use devias_world::seed::Record;
use devias_world::{AccountId, GameData, Text, World, text};

/// A gift has at most as many stacks and single items as two bags have cells.
const MOST_ITEMS: usize = 128;

/// Items, Zen, Cookies and days of VIP, in any mix.
#[derive(Debug, Clone, Default)]
pub struct Gift {
    items: Vec<ItemView>,
    zen: Zen,
    cookies: Cookies,
    /// The name of a tier, and how long it lasts.
    vip: Option<(String, Duration)>,
}

impl Gift {
    /// Reads the keys `items`, `zen`, `cookies`, `vip` and `vip_time`. `devias check` learns of the items' source.
    pub fn read(record: &Record, data: &mut GameData) -> Gift {
        let items = record.list_as("items", data.items.notation()).concat();
        let problem = format!("the gift has {} stacks and items, and the limit is {MOST_ITEMS}", items.len());
        record.require(items.len() <= MOST_ITEMS, "items", problem, "lower the counts");
        data.supply.add([], items.iter().map(|item| (item.kind, item.level)));
        let tier: Option<String> = record.optional("vip");
        let vip = tier.map(|tier| {
            if let Err(complaint) = vip::tier_called(data, &tier) {
                record.require(false, "vip", complaint.problem, &complaint.suggestion);
            }
            (tier, record.time("vip_time"))
        });
        let has_stray_time = vip.is_none() && record.has("vip_time");
        record.require(!has_stray_time, "vip_time", "there is a time, but no tier", "name one under `vip`");
        Gift { items, zen: record.or_default("zen"), cookies: record.or_default("cookies"), vip }
    }

    /// Returns whether it gives nothing at all.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.zen == Zen(0) && self.cookies == Cookies(0) && self.vip.is_none()
    }

    /// Returns a list of all that it gives, for a player to read.
    pub fn describe(&self, data: &GameData) -> Text {
        let mut parts = data.items.describe_all(&self.items);
        if self.zen > Zen(0) {
            parts.push(text!("rewards.zen", zen = self.zen));
        }
        if self.cookies > Cookies(0) {
            parts.push(text!("rewards.cookies", cookies = self.cookies));
        }
        if let Some((tier, time)) = &self.vip {
            parts.push(text!("rewards.vip", tier = tier, time = time));
        }
        Text::join(parts, ", ")
    }

    /// Gives it all in this step, with exactly the Zen that the owner wrote. The items and the Zen are a delivery under
    /// `key`, and wait if there is no room. Note in the same step that it was given.
    ///
    /// Fails, and gives nothing, if the VIP time cannot be added.
    pub fn give(&self, world: &mut World, account: AccountId, key: &str, note: Text) -> Result<(), Text> {
        if let Some((tier, time)) = &self.vip {
            vip::grant(world, account, tier, *time)?;
        }
        if !self.items.is_empty() || self.zen > Zen(0) {
            world.refund(Recipient { account, character: None }, key, self.zen, &self.items, note.clone());
        }
        // What does not fit into the purse is owed, so this fails only for an account that is not here.
        if self.cookies > Cookies(0)
            && let Err(reason) = cookies::give(world, account, self.cookies, note)
        {
            world.tell_account(account, reason);
        }
        world.confirm_when_saved();
        Ok(())
    }
}
