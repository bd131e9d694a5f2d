//! Who owns the castle, and what the owner has decreed.

use devias_world::guilds::{Guild, GuildId, GuildRank};
use devias_world::jiff::Timestamp;
use devias_world::{PlayerId, World};
use serde::{Deserialize, Serialize};

use crate::settings::Settings;
use crate::{saved, treasury};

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

    /// Returns the reign as this channel knows it. It has no owner while the plugin is switched off, and the taxes and the
    /// fee are those that can be taken now.
    pub fn of(world: &World) -> Reign {
        let settings =
            world.data().plugin_of_type::<Settings>().filter(|_| world.plugins().contains(&crate::NAME));
        let Some(Settings { treasury, trials, .. }) = settings else { return Reign::default() };
        let reign: Reign = saved::load(world, Self::NAME);
        if reign.guild(world).is_none() {
            return Reign { number: reign.number, ..Reign::default() };
        }
        Reign {
            shop_tax: reign.shop_tax.min(treasury.max_shop_tax),
            mix_tax: reign.mix_tax.min(treasury.max_mix_tax),
            trials_fee: reign.trials_fee.min(trials.max_fee.0),
            ..reign
        }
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

    /// Returns the player's rank if it is in the owning guild itself.
    pub fn rank_of(&self, world: &World, player: PlayerId) -> Option<GuildRank> {
        self.guild(world)?.rank_of(world.player(player)?.character().id)
    }

    /// Returns whether the player is the master of the owning guild.
    pub fn is_lord(&self, world: &World, player: PlayerId) -> bool {
        self.rank_of(world, player) == Some(GuildRank::Master)
    }

    pub(crate) fn save(&self, world: &mut World) -> bool {
        saved::save(world, Self::NAME, self)
    }
}

/// Gives the castle to a guild, or to nobody. A new owner starts without taxes, and with the Land of Trials closed.
pub(crate) fn crown(world: &mut World, owner: Option<GuildId>) {
    let last = Reign::of(world);
    let since = Some(world.calendar().instant());
    let next = Reign { number: last.number + 1, owner, since, ..Reign::default() };
    if last.owner != owner && next.save(world) {
        treasury::hand_over(world, &last);
    }
}
