use std::collections::BTreeMap;

use devias_protocol::*;

/// What a bot knows, all of it from the packets that it received.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Sight {
    pub me: ObjectId,
    pub map: MapId,
    pub tile: Tile,
    pub zen: Zen,
    pub resets: u16,
    pub inventory: BTreeMap<Slot, ItemView>,
    /// The living monsters and NPCs in view, each at the end of its walk.
    pub monsters: BTreeMap<ObjectId, (MonsterKind, Tile)>,
    pub drops: BTreeMap<GroundId, DropView>,
    pub barriers: Vec<Rect>,
    pub party_size: usize,
    pub kills: u32,
    /// The fortress's timer: its phase and the guards left.
    pub timer: Option<(FortressPhase, u8)>,
    pub outcomes: Vec<FortressOutcome>,
    pub last_notice: String,
}

impl Sight {
    pub(crate) fn update(&mut self, message: &ServerMessage) {
        use ServerMessage::*;
        match message {
            Welcome(id) => self.me = *id,
            EnteredWorld(sheet) => {
                self.zen = sheet.zen;
                self.resets = sheet.resets;
                self.arrive(sheet.map, sheet.at);
            }
            MapChanged { map, at, .. } | Respawned { map, at, .. } => self.arrive(*map, *at),
            Placed { id, at, .. } if *id == self.me => self.tile = *at,
            TerrainChanged { area, set, .. } => {
                self.barriers.retain(|barrier| barrier != area);
                self.barriers.extend(set.then_some(*area));
            }
            MonstersAppear(monsters) => {
                self.monsters.extend(monsters.iter().map(|it| (it.id, (it.kind, it.heading))))
            }
            Walked { id, to, .. } => _ = self.monsters.entry(*id).and_modify(|(_, tile)| *tile = *to),
            Disappear(ids) => self.monsters.retain(|id, _| !ids.contains(id)),
            Killed { victim, killer } => {
                self.monsters.remove(victim);
                self.kills += u32::from(*killer == self.me);
            }
            DropsAppear(drops) => self.drops.extend(drops.iter().map(|drop| (drop.id, *drop))),
            DropsDisappear(ids) => self.drops.retain(|id, _| !ids.contains(id)),
            Inventory(items) => self.inventory = items.iter().copied().collect(),
            ZenTotal(zen) | VaultZen { purse: zen, .. } | Sold { purse: zen, .. } => self.zen = *zen,
            PickedUp { slot, item }
            | SlotFilled { slot, item }
            | PersonalStore(devias_protocol::PersonalStore::Bought { slot, item, .. })
            | ItemMoved { storage: Storage::INVENTORY | Storage::PERSONAL_STORE, slot, item } => {
                self.inventory.insert(*slot, *item);
            }
            SlotEmptied(slot) | Dropped { slot, accepted: true } => _ = self.inventory.remove(slot),
            Durability { slot, durability, .. } => {
                _ = self.inventory.entry(*slot).and_modify(|item| item.durability = *durability)
            }
            Party(members) => self.party_size = members.len(),
            NoParty => self.party_size = 0,
            FortressTimer { phase, monsters, .. } => self.timer = Some((*phase, *monsters)),
            FortressOutcome(outcome) => self.outcomes.push(*outcome),
            Notice { text, .. } => self.last_notice.clone_from(text),
            _ => {}
        }
    }

    fn arrive(&mut self, map: MapId, tile: Tile) {
        if map != self.map {
            self.barriers.clear();
        }
        self.map = map;
        self.tile = tile;
        self.timer = None;
        self.monsters.clear();
        self.drops.clear();
    }

    pub fn slot_of(&self, kind: ItemKind) -> Option<Slot> {
        self.inventory.iter().find(|(_, item)| item.kind == kind).map(|(slot, _)| *slot)
    }

    /// Pieces of a kind whose durability is its stack size, as with every event item.
    pub fn count(&self, kind: ItemKind) -> u32 {
        self.inventory.values().filter(|item| item.kind == kind).map(|item| u32::from(item.durability)).sum()
    }

    pub fn nearest_monster(&self, wanted: impl Fn(MonsterKind, Tile) -> bool) -> Option<ObjectId> {
        let suitable = self.monsters.iter().filter(|(_, (kind, tile))| wanted(*kind, *tile));
        suitable.min_by_key(|(_, (_, tile))| tile.distance(self.tile)).map(|(id, _)| *id)
    }

    pub fn nearest_drop(&self, wanted: impl Fn(&DropView) -> bool) -> Option<DropView> {
        self.drops.values().copied().filter(wanted).min_by_key(|drop| drop.at.distance(self.tile))
    }
}
