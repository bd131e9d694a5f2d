//! The events on ordinary maps. A pair has one to itself, and each of the two may get its prize once.

use devias_protocol::ClientMessage::{self, MoveItem, PickUp, Ready};
use devias_protocol::{
    Crywolf, ItemKind, Kanturu, Loot, MapId, MonsterKind, PacketCode, ServerMessage, Slot, Storage, Tile,
};

use super::Count;
use super::assets::Asset::{Rena, Zen};
use super::deals::says;
use super::errands::{RENA, SILENT_MAP};
use super::model::{Change, Question, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

const CRYWOLF: MapId = MapId(34);
const ALTAR: (MonsterKind, Tile) = (MonsterKind(205), Tile::new(125, 27));
const BALGASS: Tile = Tile::new(110, 79);
const TOWER: MapId = MapId(39);
const GATEWAY: MonsterKind = MonsterKind(367);
/// From these, all of Maya's platform and Nightmare are in view.
const TOWER_STOPS: [Tile; 3] = [Tile::new(185, 72), Tile::new(205, 72), Tile::new(78, 135)];
const PENDANT: ItemKind = ItemKind::new(13, 38);
const RING: Slot = Slot(10);
/// The last cell of the largest bag, which is always free.
const SPARE_CELL: Slot = Slot(203);
const HATCHERY: MapId = MapId(58);
const SELUPAN: Tile = Tile::new(147, 31);
const THIEF: Tile = Tile::new(230, 220);

/// Returns the requests with which a game master kills all that is in view of each of these tiles.
fn smiting(map: MapId, stops: &[Tile]) -> Vec<ClientMessage> {
    let at = |tile: &Tile| [chat(format!("/move {} {} {}", map.0, tile.x, tile.y)), Ready, chat("/smite")];
    stops.iter().flat_map(at).collect()
}

/// What each of the two may win, and the question whether it has.
type Prizes = [(Question, Change); 2];

impl Pair {
    fn may_win_prizes(&self, zen: i64) -> Prizes {
        BOTH.map(|side| {
            let prize = vec![(side, Rena, 1), (side, Zen, zen)];
            (self.may_come_to(vec![exactly(&prize)]), prize)
        })
    }

    /// The champion smites until the event is won. Each of the two who hears of that on the map must get the prize.
    async fn fight_for_prize(
        &self,
        champion: Side,
        map: MapId,
        stops: &[Tile],
        prizes: Prizes,
        is_won: impl Fn(&[ServerMessage]) -> bool,
    ) -> Errand {
        let is_there = |side| self.look(side, |sight| sight.map) == map;
        let requests = || if is_there(champion) { smiting(map, stops) } else { Vec::new() };
        let heard = self.keep_at(champion, requests, &is_won).await?;
        for side in BOTH.into_iter().filter(|side| is_won(&heard[*side]) && is_there(*side)) {
            let (question, prize) = &prizes[side];
            self.confirm(*question, prize)?;
        }
        Ok(())
    }

    pub async fn slay_selupan(&self, champion: Side) -> Errand {
        // If a restart brought him back to life after he has paid, this would make him pay again.
        self.before_census(champion, smiting(HATCHERY, &[SELUPAN]));
        self.leave_prize_lying();
        let prizes = self.may_win_prizes(4444);
        self.ask(champion, [chat("/event start raklion")]).await?;
        for side in BOTH {
            self.go_to(side, HATCHERY, SELUPAN).await?;
        }
        let is_won = |heard: &[ServerMessage]| says(heard, "has defeated Selupan");
        self.fight_for_prize(champion, HATCHERY, &[SELUPAN], prizes, is_won).await?;
        self.count(Count::Raklions);
        Ok(())
    }

    pub async fn assault_kanturu(&self, champion: Side) -> Errand {
        self.before_census(champion, [chat("/event stop kanturu")]);
        self.leave_prize_lying();
        for side in BOTH {
            // The census throws the pendant away with the loot.
            let off = MoveItem { from: (Storage::INVENTORY, RING), to: (Storage::INVENTORY, SPARE_CELL) };
            self.before_census(side, [off]);
            self.send(side, [chat("/item 13/38")]);
            let bag = self.bag(side).await?;
            let (slot, _) = bag.into_iter().find(|(_, item)| item.kind == PENDANT).ok_or(Stop::GaveUp)?;
            self.send(side, [MoveItem { from: (Storage::INVENTORY, slot), to: (Storage::INVENTORY, RING) }]);
            self.go_to_npc(side, GATEWAY).await?;
        }
        let code = PacketCode::ENTER_KANTURU;
        let enter = ClientMessage::Other { code, packet: vec![0xC1, 4, code.code, 1] };
        for side in BOTH {
            self.ask(side, self.insist(enter.clone())).await?;
            if self.look(side, |sight| sight.map) != TOWER {
                return Err(Stop::GaveUp);
            }
        }
        let won = ServerMessage::Kanturu(Kanturu::Outcome { won: true });
        self.fight_for_prize(champion, TOWER, &TOWER_STOPS, self.may_win_prizes(5555), |heard| {
            heard.contains(&won)
        })
        .await?;
        self.count(Count::Kanturus);
        Ok(())
    }

    /// One holds an altar, and the other kills Balgass.
    pub async fn defend_crywolf(&self, champion: Side) -> Errand {
        let elf = 1 - champion;
        // If a restart brought Balgass back to life after the prizes were paid, this would pay them again.
        self.before_census(champion, smiting(CRYWOLF, &[BALGASS]));
        self.before_census(champion, [chat("/event stop crywolf")]);
        self.leave_prize_lying();
        let victory = |side, for_altar: i64| vec![(side, Rena, 1), (side, Zen, 6000 + for_altar)];
        let ends = BOTH.map(|side| [victory(side, 66 * i64::from(side == elf)), vec![(side, Zen, 600)]]);
        let questions =
            ends.each_ref().map(|own| self.may_come_to(own.iter().map(|it| exactly(it)).collect()));
        self.go_to(elf, CRYWOLF, ALTAR.1).await?;
        self.ask(champion, [chat("/event start crywolf")]).await?;
        let contract = || {
            Vec::from_iter(self.look(elf, |sight| {
                sight.nearest_monster(|kind, _| kind == ALTAR.0).map(Crywolf::ask_contract)
            }))
        };
        let is_accepted = |it: &ServerMessage| {
            matches!(it, ServerMessage::Crywolf(Crywolf::Contract { accepted: true, .. }))
        };
        self.keep_at(elf, contract, |heard| heard.iter().any(is_accepted)).await?;

        let endings = ["Crywolf is saved", "Crywolf has fallen", "does not count"];
        let is_over = |heard: &[ServerMessage]| endings.iter().any(|words| says(heard, words));
        let heard = self.keep_at(champion, || smiting(CRYWOLF, &[BALGASS]), is_over).await?;
        for side in BOTH.into_iter().filter(|side| says(&heard[*side], "Crywolf: score")) {
            self.confirm(questions[side], &ends[side][usize::from(!says(&heard[side], endings[0]))])?;
        }
        if says(&heard[champion], endings[0]) {
            self.count(Count::Crywolves);
        }
        Ok(())
    }

    /// Kills the one invader, and picks up its loot.
    pub async fn repel_invasion(&self, side: Side) -> Errand {
        self.before_census(side, [chat("/event stop thief")]);
        self.ask(side, [chat("/event start thief")]).await?;
        let is_rena = |loot| matches!(loot, Loot::Item(item) if item.kind == RENA);
        let lying = || {
            self.look(side, |sight| sight.nearest_drop(|it| it.at.distance(THIEF) < 20 && is_rena(it.loot)))
        };
        self.keep_at(side, || smiting(SILENT_MAP, &[THIEF]), |_| lying().is_some()).await?;
        let loot = lying().ok_or(Stop::GaveUp)?;
        self.go_to(side, SILENT_MAP, loot.at).await?;
        self.count_deal(Count::Invasions, side, &[vec![(side, Rena, 1)]], self.insist(PickUp(loot.id))).await
    }
}
