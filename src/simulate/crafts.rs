//! Mixes, jewels, bundles and boxes.

use devias_protocol::ClientMessage::{self, *};
use devias_protocol::{ItemKind, MonsterKind, ServerMessage, Slot, Storage};

use super::Count;
use super::assets::Asset::{self, *};
use super::deals::going_home;
use super::model::{Change, Side, exactly};
use super::pair::{Errand, Pair, Stop};

pub const CHAOS_GOBLIN: MonsterKind = MonsterKind(238);
const LAHAP: MonsterKind = MonsterKind(256);
const ELPHIS: MonsterKind = MonsterKind(368);
const JERRIDON: MonsterKind = MonsterKind(370);
const SEED_MASTER: MonsterKind = MonsterKind(452);
const SEED_RESEARCHER: MonsterKind = MonsterKind(453);
const CLOAK_PARTS: [ItemKind; 3] = [ItemKind::new(13, 16), ItemKind::new(13, 17), ItemKind::new(12, 15)];
/// The client's number for the Jewel of Guardian at Lahap.
const GUARDIANS: u8 = 4;
const FEE: i64 = 30;

/// A mix as the simulated data has it.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub npc: MonsterKind,
    pub machine: Storage,
    pub parts: &'static [Asset],
    pub product: Asset,
    pub fee: i64,
    pub can_fail: bool,
}

const CLOAK: Recipe = Recipe {
    npc: CHAOS_GOBLIN,
    machine: Storage::CHAOS_MACHINE,
    parts: &[Scroll, Bone, Chaos],
    product: Cloak,
    fee: FEE,
    can_fail: true,
};

const LATE_RECIPES: [Recipe; 5] = [
    Recipe { npc: ELPHIS, machine: Storage::REFINERY, parts: &[Gemstone], product: Harmony, fee: 0, ..CLOAK },
    Recipe {
        npc: JERRIDON,
        machine: Storage::RESTORING,
        parts: &[HarmonySword],
        product: Sword,
        can_fail: false,
        ..CLOAK
    },
    Recipe {
        npc: SEED_MASTER,
        machine: Storage::SPHERE_FILLING,
        parts: &[Seed, Sphere, Chaos],
        product: SeedSphere,
        ..CLOAK
    },
    Recipe {
        npc: SEED_RESEARCHER,
        machine: Storage::SPHERE_MOUNTING,
        parts: &[SocketSword, SeedSphere, Chaos],
        product: SphereSword,
        can_fail: false,
        ..CLOAK
    },
    Recipe {
        npc: SEED_RESEARCHER,
        machine: Storage::SPHERE_REMOVAL,
        parts: &[SphereSword],
        product: SocketSword,
        can_fail: false,
        ..CLOAK
    },
];

impl Recipe {
    /// Returns its success, and then its failure if it can fail.
    pub fn outcomes(&self, side: Side) -> Vec<Change> {
        let parts = self.parts.iter().map(|part| (side, *part, -1));
        let spent: Change = parts.chain([(side, Zen, -self.fee)]).collect();
        let made = [spent.clone(), vec![(side, self.product, 1)]].concat();
        if self.can_fail { vec![made, spent] } else { vec![made] }
    }
}

impl Pair {
    /// Goes to the recipe's NPC, and returns the requests that mix what is in these slots.
    async fn requests_to_mix(
        &self,
        side: Side,
        recipe: &Recipe,
        slots: Vec<Slot>,
    ) -> Errand<Vec<ClientMessage>> {
        let talk = self.go_to_npc(side, recipe.npc).await?;
        let press = Mix { recipe: 0, socket: 0 };
        let put =
            |(place, slot)| MoveItem { from: (Storage::INVENTORY, slot), to: (recipe.machine, Slot(place)) };
        let moves: Vec<_> = (0..).zip(slots).map(put).collect();
        let close = [vec![CloseChaosMachine], going_home()].concat();
        // A press that comes before the last part could make something else, or undo what the first press has made.
        Ok([vec![talk], self.jumble(side, &moves), self.insist(press), close].concat())
    }

    /// Gets the parts, and returns the requests that mix them.
    pub async fn prepare_mix(&self, side: Side, recipe: &Recipe) -> Errand<Vec<ClientMessage>> {
        let mut slots = Vec::new();
        for part in recipe.parts {
            slots.push(self.fetch(side, *part, 1).await?);
        }
        self.requests_to_mix(side, recipe, slots).await
    }

    /// An Invisibility Cloak of the pair's level.
    pub async fn mix_cloak(&self, side: Side) -> Errand {
        let mut slots = Vec::new();
        for (part, level) in CLOAK_PARTS.into_iter().zip([self.number, self.number, 0]) {
            slots.push(self.provide(side, part, level).await?);
        }
        let mut requests = self.requests_to_mix(side, &CLOAK, slots).await?;
        requests.insert(self.roll(1..=CLOAK_PARTS.len()), Mix { recipe: 0, socket: 0 });
        self.count_deal(Count::Mixes, side, &CLOAK.outcomes(side), requests).await
    }

    pub async fn mix_late(&self, side: Side) -> Errand {
        let recipe = self.pick(&LATE_RECIPES).ok_or(Stop::GaveUp)?;
        let requests = self.prepare_mix(side, &recipe).await?;
        self.count_deal(Count::LateMixes, side, &recipe.outcomes(side), requests).await
    }

    pub async fn use_jewel(&self, side: Side) -> Errand {
        let target = self.fetch(side, Sword, 1).await?;
        let slot = self.fetch(side, Harmony, 1).await?;
        let outcomes = [
            vec![(side, Harmony, -1)],
            vec![(side, Harmony, -1), (side, Sword, -1), (side, HarmonySword, 1)],
        ];
        self.count_deal(Count::Jewels, side, &outcomes, self.insist(UseItem { slot, target, removes: false }))
            .await
    }

    /// Packs ten jewels, or unpacks them.
    pub async fn visit_lahap(&self, side: Side) -> Errand {
        let (change, work) = if self.roll(0..2) == 0 {
            self.fetch(side, Guardian, 10).await?;
            let change = vec![(side, Guardian, -10), (side, Bundle, 1), (side, Zen, -500_000)];
            (change, vec![PackJewels { jewel: GUARDIANS, size: 0 }])
        } else {
            let change = vec![(side, Guardian, 10), (side, Bundle, -1), (side, Zen, -1_000_000)];
            (change, self.insist(UnpackJewels(self.fetch(side, Bundle, 1).await?)))
        };
        let talk = self.go_to_npc(side, LAHAP).await?;
        self.count_deal(Count::Bundles, side, &[change], [vec![talk], work, vec![CloseWindow]].concat()).await
    }

    /// The prize is left lying, and must reach the thrower all the same.
    pub async fn open_box(&self, side: Side) -> Errand {
        let slot = self.fetch(side, BoxOfLuck, 1).await?;
        self.meet().await?;
        self.leave_prize_lying();
        let lying = || self.look(side, |sight| sight.drops.clone());
        let before = lying();
        let outcomes = [(side, Rena, 1), (side, Zen, 1234)].map(|prize| [(side, BoxOfLuck, -1), prize]);
        let question = self.may_come_to(outcomes.iter().map(|change| exactly(change)).collect());
        let at = self.look(side, |sight| sight.tile);
        let heard = self.ask(side, self.insist(Drop { slot, at })).await?;
        if !heard.contains(&ServerMessage::Dropped { slot, accepted: true }) {
            return self.confirm(question, &[]);
        }
        let prize = lying().into_values().find(|drop| !before.contains_key(&drop.id)).ok_or(Stop::GaveUp)?;
        self.count(Count::Boxes);
        self.confirm(question, &outcomes[usize::from(!matches!(prize.loot, devias_protocol::Loot::Item(_)))])
    }
}
