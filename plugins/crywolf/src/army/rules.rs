//! The `[army]` of `crywolf.toml`, and `army.csv`.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::GameData;
use devias_world::protocol::{MonsterKind, Tile};
use devias_world::seed::{Origin, Record, Seed};

/// They all appear in one step, and each looks for its way.
const MOST_SOLDIERS: usize = 500;

/// What a kind of monster does in the army.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Role {
    /// It keeps near the head of its group.
    #[default]
    Follower,
    /// It leads a group, and revives its dead.
    Leader,
    /// It stands still and bombards a place.
    Artillery,
    /// It comes late, and its death wins the battle.
    Boss,
}

impl Role {
    const NAMES: [(Role, &str); 4] = [
        (Role::Follower, "follower"),
        (Role::Leader, "leader"),
        (Role::Artillery, "artillery"),
        (Role::Boss, "boss"),
    ];
}

/// One of `[army] kinds`.
pub(crate) struct Kind {
    pub monster: MonsterKind,
    role: Role,
    pub points: u32,
    /// The client's numbers for its blows.
    pub animations: Vec<u16>,
}

/// One row of `army.csv`.
pub(crate) struct Post {
    pub monster: MonsterKind,
    pub role: Role,
    pub at: Tile,
    /// Where its group goes at the battle's start.
    advance: Option<Tile>,
    /// Where its group goes when the army turns on the statue.
    assault: Option<Tile>,
    /// The place that it bombards.
    pub target: Option<Tile>,
    pub origin: Origin,
}

impl Post {
    /// Returns what names the post in saved state.
    pub fn key(&self) -> (u8, u8) {
        (self.at.x, self.at.y)
    }
}

pub(crate) struct ArmyRules {
    pub kinds: Vec<Kind>,
    pub posts: Vec<Post>,
    /// The indexes of each group's posts, with its leader first.
    pub groups: BTreeMap<u8, Vec<usize>>,
    /// In seconds.
    pub revive_every: u64,
    /// In seconds.
    pub bombard_every: u64,
    /// How far a follower may be from the head of its group.
    pub escort: u8,
    /// How far from its target a shot may land.
    pub scatter: u8,
    /// How far from where it lands a shot hurts.
    pub blast: u8,
}

impl ArmyRules {
    pub fn read(seed: &Seed, record: &Record, data: &GameData) -> ArmyRules {
        let read_kind = |kind: &Record| Kind {
            monster: kind.get_as("monster", data.monsters.fighters()),
            role: kind.optional_as("role", Role::NAMES).unwrap_or_default(),
            points: kind.get_as("points", 0..=1_000_000u32),
            animations: kind.list("animations"),
        };
        let mut rules = ArmyRules {
            kinds: record.sections("kinds").iter().map(read_kind).collect(),
            posts: Vec::new(),
            groups: BTreeMap::new(),
            revive_every: record.time("revive_every").as_secs().max(1),
            bombard_every: record.time("bombard_every").as_secs().max(1),
            escort: record.get_as("escort", 2..=12u8),
            scatter: record.get_as("scatter", 0..=15u8),
            blast: record.get_as("blast", 0..=15u8),
        };
        let mut tiles = BTreeSet::new();
        for row in seed.table("seed-data/crywolf/army.csv", "at") {
            let post = rules.read_post(&row, data);
            row.require_new(tiles.insert(post.at), "at", format!("a soldier at {},{}", post.at.x, post.at.y));
            let group = rules.groups.entry(row.get("group")).or_default();
            let place = if matches!(post.role, Role::Leader | Role::Boss) { 0 } else { group.len() };
            group.insert(place, rules.posts.len());
            rules.posts.push(post);
        }
        // A mistake in a row would be reported a second time here.
        if seed.is_clean() {
            let bosses = rules.posts.iter().filter(|post| post.role == Role::Boss).count();
            let problem = format!("army.csv has {bosses} monsters whose role is boss");
            record.require(bosses == 1, "kinds", problem, "the battle needs exactly one");
            let problem = format!("army.csv has over {MOST_SOLDIERS} rows");
            record.require(rules.posts.len() <= MOST_SOLDIERS, "kinds", problem, "remove some");
        }
        rules
    }

    fn read_post(&self, row: &Record, data: &GameData) -> Post {
        let monster = row.get_as("monster", data.monsters.fighters());
        let kind = self.kinds.iter().find(|kind| kind.monster == monster);
        let post = Post {
            monster,
            role: kind.map(|kind| kind.role).unwrap_or_default(),
            at: row.get("at"),
            advance: row.optional("advance"),
            assault: row.optional("assault"),
            target: row.optional("target"),
            origin: row.origin("at"),
        };
        let advice = "add it to the `kinds` of [army] in crywolf.toml";
        if row.require(kind.is_some(), "monster", "this monster has no role and no points", advice) {
            row.require(
                post.target.is_some() == (post.role == Role::Artillery),
                "target",
                "all artillery has a target, and nobody else",
                "give it one, or take it away",
            );
        }
        post
    }

    pub fn kind_of(&self, post: &Post) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.monster == post.monster)
    }

    /// Returns where the group with these posts is going, or `None` if it stays where it is.
    pub fn goal_of(&self, posts: &[usize], is_assault: bool) -> Option<Tile> {
        let mut posts = posts.iter().map(|index| &self.posts[*index]);
        posts.find_map(|post| if is_assault { post.assault.or(post.advance) } else { post.advance })
    }
}
