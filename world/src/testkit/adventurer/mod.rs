//! A bot that plays as a person would. It looks at the world directly, but acts by ordinary requests alone.

mod errands;
mod fighting;
mod gear;
mod roaming;

use std::collections::BTreeSet;
use std::time::Duration;

use devias_protocol::{
    Attribute, ClassId, ClientMessage, FortressOutcome, MonsterKind, ServerMessage, SkillId,
};

use super::{Client, Kit};
use crate::features::master_tree;
use crate::kernel::Moment;

/// How a character is played.
#[derive(Debug, Clone, Copy)]
pub struct Build {
    /// The share of its points that each attribute gets, in the order of [`Attribute::ALL`].
    pub attributes: [u16; 5],
    /// The item groups that it fights with.
    pub weapons: &'static [u8],
}

impl Build {
    /// Returns the build that players commonly choose for this class.
    pub fn usual_for(class: ClassId) -> Build {
        // A class and its promotions take up four consecutive numbers.
        let (attributes, weapons): (_, &[u8]) = match class.0 / 4 {
            0 | 5 => ([2, 2, 1, 6, 0], &[5]),
            2 => ([2, 6, 1, 1, 0], &[4]),
            4 => ([8, 4, 1, 3, 1], &[0, 1, 2]),
            6 => ([5, 3, 3, 2, 0], &[0, 1, 2]),
            _ => ([6, 3, 2, 1, 0], &[0, 1, 2]),
        };
        Build { attributes, weapons }
    }
}

/// What the server has confirmed to a bot.
#[derive(Debug, Clone, Default)]
pub struct Deeds {
    /// The number of purchases.
    pub bought: u32,
    /// The number of sales.
    pub sold: u32,
    /// The number of items picked up.
    pub looted: u32,
    /// The number of items put on.
    pub equipped: u32,
    /// The number of potions drunk.
    pub potions: u32,
    /// The number of deaths.
    pub deaths: u32,
    /// The number of fortresses won.
    pub fortresses: u32,
    /// The skills that were cast at least once.
    pub skills_cast: BTreeSet<SkillId>,
}

/// Plays one character by ordinary requests.
pub struct Adventurer {
    /// The client whose character the bot plays.
    pub client: Client,
    /// What the bot has done so far.
    pub deeds: Deeds,
    build: Build,
    /// The merchants of this shopping trip that it has yet to see.
    errands: Vec<MonsterKind>,
    next_trip: Moment,
    ground: Option<roaming::HuntingGround>,
}

impl Adventurer {
    /// The time to let pass after each turn, which is about a person's pace of attack.
    pub const TURN: Duration = Duration::from_millis(400);

    /// Creates a bot for a client that is in the world.
    pub fn new(client: Client, build: Build) -> Adventurer {
        Adventurer {
            client,
            deeds: Deeds::default(),
            build,
            errands: Vec::default(),
            next_trip: Moment::default(),
            ground: None,
        }
    }

    /// Plays one turn of levelling. The bot shops when it must, and otherwise hunts what it can beat.
    pub fn level_up(&mut self, kit: &mut Kit) {
        if self.prepare(kit) && !self.run_errands(kit) && !self.loot(kit) {
            self.hunt(kit);
        }
    }

    /// Spends points, learns skills, puts on gear, drinks and casts buffs. Returns false if the character cannot act
    /// now.
    pub fn prepare(&mut self, kit: &mut Kit) -> bool {
        self.listen(kit);
        if !kit.player(self.client).can_act() {
            return false;
        }
        while kit.player(self.client).character().points > 0 {
            let attributes = kit.player(self.client).character().attributes;
            let shares =
                Attribute::ALL.into_iter().zip(self.build.attributes).filter(|(_, share)| *share > 0);
            let furthest_behind =
                shares.min_by_key(|(it, share)| u32::from(attributes[*it as usize]) * 60 / u32::from(*share));
            self.send(kit, ClientMessage::AddPoint(furthest_behind.expect("a build spends points").0));
        }
        while let Some(skill) = self.next_master_skill(kit) {
            self.send(kit, ClientMessage::AddMasterPoint(skill));
        }
        self.use_what_was_found(kit);
        self.drink(kit);
        self.help_friends(kit);
        true
    }

    /// Returns the master skill for the next point, or `None` if none can be spent. The bot works down the branch of
    /// its class's skills, and raises a skill only until it opens the next rank.
    fn next_master_skill(&self, kit: &Kit) -> Option<SkillId> {
        let cx = &kit.world().cx;
        let id = kit.id(self.client);
        let character = kit.player(self.client).character();
        let tree = cx.data.master_tree.of_class(character.class);
        let open = tree.filter(|(skill, place)| master_tree::check_learnable(cx, id, skill, *place).is_ok());
        let best = open.max_by_key(|(skill, place)| {
            let level = character.mastery.level_of(skill.id);
            (level < cx.data.master.opening_level, place.branch() == 1, place.rank(), level)
        });
        best.map(|(skill, _)| skill.id)
    }

    fn send(&mut self, kit: &mut Kit, request: ClientMessage) {
        kit.send(self.client, request);
        self.listen(kit);
    }

    fn listen(&mut self, kit: &mut Kit) {
        let me = kit.player(self.client).object();
        let deeds = &mut self.deeds;
        for message in kit.received(self.client) {
            match message {
                ServerMessage::Bought { .. } => deeds.bought += 1,
                ServerMessage::Sold { accepted: true, .. } => deeds.sold += 1,
                ServerMessage::PickedUp { .. } => deeds.looted += 1,
                ServerMessage::ItemMoved { slot, .. } if slot.is_worn() => deeds.equipped += 1,
                ServerMessage::Durability { used: true, .. } => deeds.potions += 1,
                ServerMessage::Killed { victim, .. } if victim == me => deeds.deaths += 1,
                ServerMessage::FortressOutcome(FortressOutcome::Won { .. }) => deeds.fortresses += 1,
                ServerMessage::Cast(cast) if cast.caster == me => _ = deeds.skills_cast.insert(cast.skill),
                _ => {}
            }
        }
    }
}
