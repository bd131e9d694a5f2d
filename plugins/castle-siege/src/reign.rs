//! Who owns the castle, and what the owner has decreed.

use devias_world::guilds::{Guild, GuildId};
use devias_world::jiff::Timestamp;
use devias_world::{PlayerId, World};
use serde::{Deserialize, Serialize};

use crate::saved;

/// The time of one owner.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reign {
    /// Counts the changes of owner.
    pub number: u32,
    /// The guild that owns the castle, if any.
    pub owner: Option<GuildId>,
    /// When it took the castle.
    pub since: Option<Timestamp>,
    /// The percentage that is added to the prices of shops.
    pub shop_tax: u8,
    /// The percentage that is added to the fees of mixes.
    pub mix_tax: u8,
    /// Whether others than the owner's alliance may enter the Land of Trials.
    pub trials_are_open: bool,
    /// What they pay for that, in Zen.
    pub trials_fee: u32,
}

impl Reign {
    const NAME: &str = "reign";

    /// Returns the reign as this channel knows it.
    pub fn of(world: &World) -> Reign {
        saved::load(world, Self::NAME)
    }

    /// Returns the owner, or `None` if there is none or it is disbanded.
    pub fn guild<'w>(&self, world: &'w World) -> Option<&'w Guild> {
        world.guilds().get(self.owner?)
    }

    /// Returns whether a guild is the owner or its ally.
    pub fn includes(&self, world: &World, guild: GuildId) -> bool {
        self.guild(world).is_some_and(|owner| world.guilds().side_of(owner).any(|ally| ally.id == guild))
    }

    /// Returns whether the player's guild is the owner or its ally.
    pub fn includes_player(&self, world: &World, player: PlayerId) -> bool {
        world.guild_of(player).is_some_and(|guild| self.includes(world, guild.id))
    }

    pub(crate) fn save(&self, world: &mut World) -> bool {
        saved::save(world, Self::NAME, self)
    }
}

/// Gives the castle to a guild, or to nobody. A new owner starts without taxes.
pub(crate) fn crown(world: &mut World, owner: Option<GuildId>) {
    let last = Reign::of(world);
    if last.owner != owner {
        let since = Some(world.calendar().instant());
        Reign { number: last.number + 1, owner, since, ..Reign::default() }.save(world);
    }
}
