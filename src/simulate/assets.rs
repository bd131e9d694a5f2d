//! What bots count as theirs.

use devias_protocol::{Ancient, ItemKind, ItemView};

/// All that an account has of it counts, be it in the bag, the store or the vault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asset {
    Zen,
    Cookies,
    Resets,
    SecondCharacter,
    /// A letter in the character's mailbox.
    Letter,
    /// One for being a member of a guild, of any rank.
    GuildPlace,
    /// One for being a guild's master.
    GuildLead,
    /// The Signs of Lord that a master's guild has handed in.
    SignsHandedIn,
    /// The levels of defense of the castle's gates, which count for its lord.
    GateLevels,
    Rena,
    /// An ancient ring. One that has lost its set or its bonus counts as lost.
    Heirloom,
    Chaos,
    Scroll,
    Bone,
    Cloak,
    Invitation,
    Mirror,
    GuardsmansArmor,
    LostMap,
    ScrollOfBlood,
    /// Gaion's Order, or Sunday's Secromicon.
    FortressTicket,
    Fragment,
    /// Nobody is ever to have one outside its castle.
    ArchangelsWeapon,
    /// Nobody is ever to have one outside its temple.
    Relic,
    BoxOfLuck,
    QuestScroll,
    Guardian,
    /// Ten Jewels of Guardian.
    Bundle,
    Gemstone,
    Harmony,
    Seed,
    Sphere,
    SeedSphere,
    Sword,
    HarmonySword,
    /// A sword with an empty socket.
    SocketSword,
    /// The same with a sphere in it.
    SphereSword,
    Keepsake(Keepsake),
}

/// An item that an account is given only once, and that no bot parts with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keepsake {
    Code,
    /// Only the first two accounts get it.
    LimitedCode,
    /// It comes once in each year.
    Santa,
    StarterKit,
}

impl Keepsake {
    pub const ALL: [Keepsake; 4] = [Self::Code, Self::LimitedCode, Self::Santa, Self::StarterKit];
}

/// No loot has this level, so it tells the bots' swords from those that they find.
const SWORD_LEVEL: u8 = 13;

impl Asset {
    /// Works like [`of`](Self::of), and also knows the assets that differ from loot only by their options.
    pub fn of_item(item: &ItemView) -> Option<Asset> {
        let is_heirloom = matches!(item.ancient, Some(Ancient { variant: 2, bonus: 2 }));
        Some(match (item.kind.group, item.kind.number, item.level) {
            (13, 24, _) if is_heirloom => Asset::Heirloom,
            (0, 22, SWORD_LEVEL) if item.harmony.is_some() => Asset::HarmonySword,
            (0, 22, SWORD_LEVEL) => Asset::Sword,
            (0, 26, SWORD_LEVEL) if item.sockets.get(0).is_some() => Asset::SphereSword,
            (0, 26, SWORD_LEVEL) if item.sockets.count() == 1 => Asset::SocketSword,
            (14, 11, 0) => Asset::BoxOfLuck,
            _ => return Asset::of(item.kind),
        })
    }

    /// `None` for what only falls as loot.
    pub fn of(kind: ItemKind) -> Option<Asset> {
        Some(match (kind.group, kind.number) {
            (12, 15) => Asset::Chaos,
            (12, 60) => Asset::Seed,
            (12, 61) => Asset::Keepsake(Keepsake::Code),
            (12, 62) => Asset::Keepsake(Keepsake::LimitedCode),
            (12, 63) => Asset::Keepsake(Keepsake::Santa),
            (12, 64) => Asset::Keepsake(Keepsake::StarterKit),
            (12, 70) => Asset::Sphere,
            (12, 100) => Asset::SeedSphere,
            (12, 138) => Asset::Bundle,
            (13, 16) => Asset::Scroll,
            (13, 17) => Asset::Bone,
            (13, 18) => Asset::Cloak,
            (13, 19) => Asset::ArchangelsWeapon,
            (13, 29) => Asset::GuardsmansArmor,
            (13, 51) => Asset::ScrollOfBlood,
            (14, 19) => Asset::Invitation,
            (14, 21) => Asset::Rena,
            (14, 23) => Asset::QuestScroll,
            (14, 28) => Asset::LostMap,
            (14, 31) => Asset::Guardian,
            (14, 41) => Asset::Gemstone,
            (14, 42) => Asset::Harmony,
            (14, 64) => Asset::Relic,
            (14, 102 | 109) => Asset::FortressTicket,
            (14, 103..=108) => Asset::Fragment,
            (14, 111) => Asset::Mirror,
            _ => return None,
        })
    }

    /// Returns what `/item` takes to make one. It is `None` for a ticket, whose level matters, and for what no bot makes.
    pub fn notation(self) -> Option<&'static str> {
        Some(match self {
            Asset::Heirloom => "Ring of Magic ancient 2 bonus 10",
            Asset::Chaos => "12/15",
            Asset::BoxOfLuck => "14/11",
            Asset::QuestScroll => "14/23",
            Asset::Guardian => "14/31",
            Asset::Bundle => "12/138",
            Asset::Gemstone => "14/41",
            Asset::Harmony => "14/42",
            Asset::Seed => "12/60",
            Asset::Sphere => "12/70",
            Asset::SeedSphere => "12/100",
            Asset::Sword => "0/22 +13",
            Asset::HarmonySword => "0/22 +13 harmony 5",
            Asset::SocketSword => "0/26 +13 sockets 1",
            Asset::SphereSword => "0/26 +13 spheres 4.1",
            _ => return None,
        })
    }

    /// Returns whether it can be traded, and lies on the ground when it is thrown.
    pub fn changes_hands(self) -> bool {
        !matches!(
            self,
            Asset::LostMap | Asset::BoxOfLuck | Asset::QuestScroll | Asset::HarmonySword | Asset::Keepsake(_)
        )
    }

    /// Returns whether a pair counts it only while it has the castle, since it then passes to another pair.
    pub fn is_of_castle(self) -> bool {
        matches!(self, Asset::SignsHandedIn | Asset::GateLevels)
    }
}
