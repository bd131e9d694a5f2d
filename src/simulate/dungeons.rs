//! A pair in the dungeons. Whatever cuts one short, each player ends up with its ticket or its prize.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_gaion::Day;
use devias_protocol::{
    ChaosCastle, ClientMessage, Doppelganger, DoppelgangerOutcome, FortressEntry, FortressOutcome, ItemKind,
    Loot, MonsterKind, Rect, ScoreTable, ServerMessage, Tile, Tournament,
};
use devias_world::Moment;
use devias_world::mini_games::MiniGameDefinition;
use jiff::civil::Weekday;

use super::Count;
use super::assets::Asset;
use super::census::VAULT_KEEPER;
use super::model::{Change, Question, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};

const ARCHANGEL: MonsterKind = MonsterKind(232);
const FINAL_CHEST: MonsterKind = MonsterKind(542);
const BEFORE_ARCHANGEL: Tile = Tile::new(12, 9);
const STATUE: Tile = Tile::new(14, 95);
/// Between the pits of Chaos Castle, where no edge falls.
const MIDDLE_OF_FLOOR: Tile = Tile::new(33, 91);
/// What the simulated data pays the winner of Chaos Castle.
const CHAOS_CASTLE_ZEN: i64 = 777;
/// It does the fighting, while the other waits.
pub const CHAMPION: Side = 1;
/// What `/smite` reaches from one place, less what `/move` may be off by.
const STRIDE: usize = 16;
const REWARD: RangeInclusive<i64> = 1..=200_000;
/// Shorter than any phase that is lost by waiting.
const LONGEST_RUN: Duration = Duration::from_secs(240);

/// A pair's run through a dungeon.
pub struct Visit {
    pub ticket: Asset,
    fee: i64,
    /// What becomes of each one's ticket.
    pub stakes: [Question; 2],
    deadline: Moment,
    /// Whether one who loses its connection may miss a portal or the final count, and so lose its ticket though it
    /// comes back.
    absence_may_cost: bool,
    /// What each has been told since it entered.
    heard: [Vec<ServerMessage>; 2],
}

impl Visit {
    fn stake(&self, side: Side) -> Change {
        vec![(side, self.ticket, -1), (side, Asset::Zen, -self.fee)]
    }

    pub fn told<T>(&self, side: Side, pick: impl Fn(&ServerMessage) -> Option<T>) -> Option<T> {
        self.heard[side].iter().find_map(pick)
    }

    fn has_heard(&self, side: Side, message: &ServerMessage) -> bool {
        self.heard[side].contains(message)
    }
}

impl Pair {
    pub fn game(&self, fits: impl Fn(&MiniGameDefinition) -> bool) -> Errand<&MiniGameDefinition> {
        self.data.dungeons().map(AsRef::as_ref).find(|game| fits(game)).ok_or(Stop::GaveUp)
    }

    /// `opening` is the command that opens its doors.
    pub async fn enter(
        &self,
        game: &MiniGameDefinition,
        opening: Option<&str>,
        request: ClientMessage,
    ) -> Errand<Visit> {
        let kind: ItemKind = game.entry.ticket.ok_or(Stop::GaveUp)?;
        let ticket = Asset::of(kind).ok_or(Stop::GaveUp)?;
        for side in BOTH {
            self.send(side, [chat(format!("/setlevel {}", game.entry.levels.start()))]);
            self.provide(side, kind, game.entry.ticket_level.unwrap_or(0)).await?;
            self.go_to_npc(side, game.entry.npcs.first().copied().unwrap_or(VAULT_KEEPER)).await?;
        }
        self.form_party(opening.map(chat)).await?;

        let fee = i64::from(game.entry.fee.0);
        let stakes = BOTH.map(|side| {
            let model = &mut self.state().model;
            let question = model.ask(Vec::new());
            model.allow_on_leaving(question, exactly(&[(side, ticket, -1), (side, Asset::Zen, -fee)]));
            question
        });
        let deadline = self.state().now + LONGEST_RUN;
        let absence_may_cost = game.kind == devias_devil_square::KIND;
        let visit = Visit { ticket, fee, stakes, deadline, absence_may_cost, heard: Default::default() };
        for side in BOTH {
            self.send(side, self.insist(request.clone()));
        }
        Ok(visit)
    }

    /// From now on a ticket may be spent on this prize.
    pub fn may_win(&self, visit: &Visit, prize: &[(Asset, RangeInclusive<i64>)]) {
        for side in BOTH {
            let prize = prize.iter().map(|(asset, amount)| (side, *asset, amount.clone()));
            self.state()
                .model
                .allow(visit.stakes[side], prize.chain([(side, visit.ticket, -1..=-1)]).collect());
        }
    }

    /// What bosses and chests leave is drawn by lot, and nobody is told whose it is.
    fn may_find(&self, asset: Asset, most: i64) {
        self.may_come_to(vec![BOTH.map(|side| (side, asset, 0..=most)).into()]);
    }

    pub fn confirm_win(&self, visit: &Visit, side: Side, prize: &[(Asset, i64)]) -> Errand {
        let prize = prize.iter().map(|(asset, amount)| (side, *asset, *amount));
        self.confirm(visit.stakes[side], &Vec::from_iter(prize.chain([(side, visit.ticket, -1)])))
    }

    /// The champion sends these, and both listen.
    pub async fn act(&self, visit: &mut Visit, requests: Vec<ClientMessage>) -> Errand {
        if self.state().now > visit.deadline {
            return Err(Stop::GaveUp);
        }
        for (side, requests) in [(CHAMPION, requests), (1 - CHAMPION, Vec::new())] {
            let heard = match self.ask(side, requests).await {
                Err(Stop::Disconnected) => self.rejoin(visit, side).await?,
                answered => answered?,
            };
            visit.heard[side].extend(heard);
        }
        Ok(())
    }

    /// Logs in again after a lost connection, and returns what the client is told. Gives up unless that leads back into
    /// a dungeon.
    async fn rejoin(&self, visit: &Visit, side: Side) -> Errand<Vec<ServerMessage>> {
        self.log_in(side).await?;
        let heard = self.ask(side, [ClientMessage::SelectCharacter(self.names()[side])]).await?;
        let map = self.look(side, |sight| sight.map);
        self.game(|game| game.venue.as_ref().is_some_and(|venue| venue.map == map))?;
        self.count(Count::Rejoins);
        if !visit.absence_may_cost {
            self.state().model.note_rejoining(visit.stakes[side], exactly(&visit.stake(side)));
        }
        Ok(heard)
    }

    /// Gives up unless both are on the map of a game of this kind, which it returns.
    pub async fn arrive(&self, visit: &mut Visit, kind: &str) -> Errand<&MiniGameDefinition> {
        self.act(visit, Vec::new()).await?;
        let maps = BOTH.map(|side| self.look(side, |sight| sight.map));
        self.game(|game| game.kind == kind && game.venue.as_ref().is_some_and(|venue| maps == [venue.map; 2]))
    }

    pub fn step_to(&self, side: Side, tile: Tile) -> Vec<ClientMessage> {
        let map = self.look(side, |sight| sight.map);
        vec![chat(format!("/move {} {} {}", map.0, tile.x, tile.y)), ClientMessage::Ready]
    }

    /// After a breath, the champion kills all that can be hurt in these areas.
    async fn sweep(&self, visit: &mut Visit, areas: &[Rect]) -> Errand {
        let stops =
            |from: u8, to: u8| (from..=to).step_by(STRIDE).map(move |at| at.saturating_add(8).min(to));
        let mut requests = Vec::new();
        for (least, most) in areas.iter().map(|area| (area.min(), area.max())) {
            for tile in
                stops(least.x, most.x).flat_map(|x| stops(least.y, most.y).map(move |y| Tile::new(x, y)))
            {
                requests.extend(self.step_to(CHAMPION, tile).into_iter().chain([chat("/smite")]));
            }
        }
        self.pause(2000).await;
        self.act(visit, requests).await
    }

    fn pick_up(&self, asset: Asset) -> Option<ClientMessage> {
        let is_it = |loot| matches!(loot, Loot::Item(item) if Asset::of_item(&item) == Some(asset));
        self.look(CHAMPION, |sight| sight.nearest_drop(|drop| is_it(drop.loot)))
            .map(|drop| ClientMessage::PickUp(drop.id))
    }

    pub async fn storm_fortress(&self, _: Side) -> Errand {
        let id =
            if self.state().today.weekday() == Weekday::Sunday { "gaion-sunday" } else { "gaion-monday" };
        let mut visit =
            self.enter(self.game(|game| game.id == id)?, None, ClientMessage::enter_fortress()).await?;
        let game = self.arrive(&mut visit, devias_gaion::KIND).await?;
        self.act(&mut visit, Vec::new()).await?;
        let day = visit.told(CHAMPION, |message| match message {
            ServerMessage::FortressEntry(FortressEntry::Entered { day, .. }) => Some(*day),
            _ => None,
        });
        let fragments = i64::from(day.ok_or(Stop::GaveUp)? != 7);
        self.may_win(&visit, &[(Asset::Fragment, fragments..=fragments)]);
        self.may_find(Asset::Zen, 50_000_000);
        self.may_find(Asset::Chaos, 20);
        let (rules, venue) = game.rules::<Day>().zip(game.venue.as_ref()).ok_or(Stop::GaveUp)?;
        let gates = &self.data.maps.get(venue.map).ok_or(Stop::GaveUp)?.gates;
        let is_over = |message: &ServerMessage| matches!(message, ServerMessage::FortressOutcome(_));
        for zone in &rules.layout.zones {
            visit.heard = Default::default();
            while !visit.heard[CHAMPION].iter().any(is_over) {
                self.sweep(&mut visit, &[zone.bounds]).await?;
            }
            if let Some(portal) = gates.iter().find(|gate| Some(gate.id) == zone.portal) {
                visit.absence_may_cost = true;
                for side in BOTH {
                    self.send(side, self.step_to(side, portal.area.centre()));
                    self.send(side, [ClientMessage::EnterGate(portal.id)]);
                }
                self.arrive(&mut visit, devias_gaion::KIND).await?;
            }
        }
        for side in BOTH {
            let won = |it: &_| {
                matches!(it, ServerMessage::FortressOutcome(FortressOutcome::Won { .. })).then_some(())
            };
            visit.told(side, won).ok_or(Stop::GaveUp)?;
            self.confirm_win(&visit, side, &[(Asset::Fragment, fragments)])?;
        }
        self.count(Count::Fortresses);
        // A fragment is its winner's whether it is picked up or left lying.
        let last_zone = rules.layout.zones.last().map(|zone| zone.bounds.centre()).unwrap_or_default();
        self.act(&mut visit, self.step_to(CHAMPION, last_zone)).await?;
        let lying = self.look(CHAMPION, |sight| sight.drops.clone());
        for drop in lying.values().filter(
            |it| matches!(it.loot, Loot::Item(item) if Asset::of_item(&item) == Some(Asset::Fragment)),
        ) {
            let snatch = self.insist(ClientMessage::PickUp(drop.id));
            self.act(&mut visit, [self.step_to(CHAMPION, drop.at), snatch].concat()).await?;
        }
        Ok(())
    }

    /// The Mirrors are spent when the chest is opened, or when the game is lost.
    pub async fn hold_corridor(&self, _: Side) -> Errand {
        let game = self.game(|game| game.kind == devias_doppelganger::KIND)?;
        let mut visit = self.enter(game, None, ClientMessage::enter_doppelganger()).await?;
        self.may_win(&visit, &[(Asset::Chaos, 0..=7)]);
        let venue = self.arrive(&mut visit, game.kind).await?.venue.as_ref().ok_or(Stop::GaveUp)?;
        let is_over =
            |it: &ServerMessage| matches!(it, ServerMessage::Doppelganger(Doppelganger::Outcome(_)));
        while !visit.heard[CHAMPION].iter().any(is_over) {
            self.sweep(&mut visit, &venue.bounds).await?;
        }
        if !visit.has_heard(
            CHAMPION,
            &ServerMessage::Doppelganger(Doppelganger::Outcome(DoppelgangerOutcome::Defended)),
        ) {
            return Err(Stop::GaveUp);
        }
        let seen =
            |side| self.look(side, |sight| sight.monsters.values().find(|it| it.0 == FINAL_CHEST).copied());
        while seen(0).or(seen(1)).is_none() {
            self.sweep(&mut visit, &[self.pick(&venue.bounds).ok_or(Stop::GaveUp)?]).await?;
            let anywhere = self.pick(&Vec::from_iter(venue.bounds.iter().flat_map(|area| area.tiles())));
            self.act(&mut visit, self.step_to(CHAMPION, anywhere.ok_or(Stop::GaveUp)?)).await?;
        }
        let (_, tile) = seen(0).or(seen(1)).ok_or(Stop::GaveUp)?;
        self.act(&mut visit, self.step_to(CHAMPION, tile)).await?;
        self.act(&mut visit, self.insist(self.talk_to(CHAMPION, FINAL_CHEST)?)).await?;
        if seen(CHAMPION).is_some() {
            return Err(Stop::GaveUp);
        }
        self.may_find(Asset::Chaos, 7);
        self.count(Count::Doppelgangers);
        BOTH.into_iter().try_for_each(|side| self.confirm_win(&visit, side, &[]))
    }

    async fn enter_tournament(
        &self,
        tournament: Tournament,
        kind: &str,
        opening: &str,
    ) -> Errand<(Visit, &[Rect])> {
        let game = self.game(|game| game.kind == kind && game.entry.ticket_level == Some(self.number))?;
        let mut visit = self.enter(game, Some(opening), tournament.entry_request(self.number, 0xFF)).await?;
        let chaos = i64::from(tournament == Tournament::BloodCastle);
        self.may_win(&visit, &[(Asset::Zen, REWARD), (Asset::Chaos, chaos..=chaos)]);
        self.arrive(&mut visit, kind).await?;
        Ok((visit, &game.venue.as_ref().ok_or(Stop::GaveUp)?.bounds))
    }

    pub async fn storm_castle(&self, _: Side) -> Errand {
        let (mut visit, castle) =
            self.enter_tournament(Tournament::BloodCastle, devias_blood_castle::KIND, "/startbc").await?;
        let weapon = loop {
            self.sweep(&mut visit, castle).await?;
            self.act(&mut visit, self.step_to(CHAMPION, STATUE)).await?;
            if let Some(weapon) = self.pick_up(Asset::ArchangelsWeapon) {
                break weapon;
            }
        };
        self.act(&mut visit, [self.insist(weapon), self.step_to(CHAMPION, BEFORE_ARCHANGEL)].concat())
            .await?;
        self.act(&mut visit, self.insist(self.talk_to(CHAMPION, ARCHANGEL)?)).await?;
        for side in BOTH {
            let zen = visit.told(side, |message| match message {
                ServerMessage::Scores(ScoreTable::Castle { won: true, own }) => Some(own.zen.0.into()),
                _ => None,
            });
            self.confirm_win(&visit, side, &[(Asset::Zen, zen.ok_or(Stop::GaveUp)?), (Asset::Chaos, 1)])?;
        }
        self.count(Count::Castles);
        Ok(())
    }

    /// The end of Chaos Castle spends both stakes and pays one of the two, all at once.
    pub async fn outlast_each_other(&self, _: Side) -> Errand {
        let id = format!("chaos-castle-{}", self.number);
        let game = self.game(|game| game.id == id)?;
        let mut visit = self.enter(game, Some("/startcc"), ClientMessage::enter_chaos_castle()).await?;
        let wins = BOTH.map(|side| [visit.stake(side), vec![(side, Asset::Zen, CHAOS_CASTLE_ZEN)]].concat());
        let ends = BOTH.map(|side| [wins[side].clone(), visit.stake(1 - side)].concat());
        let end = self.may_come_to(ends.iter().map(|end| exactly(end)).collect());
        for win in &wins {
            self.state().model.allow_on_leaving(end, exactly(win));
        }
        // One of the jewels that the winner may draw is an asset.
        self.may_find(Asset::Chaos, 1);
        self.arrive(&mut visit, game.kind).await?;
        for side in BOTH {
            self.send(side, self.step_to(side, MIDDLE_OF_FLOOR));
        }
        let has_won = |message: &ServerMessage| match message {
            ServerMessage::ChaosCastle(ChaosCastle::Outcome { won, .. }) => Some(*won),
            _ => None,
        };
        let winner = loop {
            match BOTH.map(|side| visit.told(side, has_won)) {
                [Some(true), Some(false)] => break 0,
                [Some(false), Some(true)] => break 1,
                [Some(_), Some(_)] => return Err(Stop::Fault("Chaos Castle had two winners or none".into())),
                _ => self.pause(2000).await,
            }
            self.act(&mut visit, vec![chat("/smite")]).await?;
        };
        self.confirm(end, &ends[winner])?;
        self.count(Count::ChaosCastles);
        visit.stakes.into_iter().try_for_each(|stake| self.confirm(stake, &[]))
    }

    pub async fn survive_square(&self, _: Side) -> Errand {
        let (mut visit, square) =
            self.enter_tournament(Tournament::DevilSquare, devias_devil_square::KIND, "/startds").await?;
        for (side, name) in self.names().into_iter().enumerate() {
            let own_zen = |message: &_| match message {
                ServerMessage::Scores(ScoreTable::Square { ranked, .. }) => {
                    ranked.iter().find(|row| row.name == name).map(|row| row.zen.0.into())
                }
                _ => None,
            };
            loop {
                match visit.told(side, own_zen) {
                    Some(zen) => break self.confirm_win(&visit, side, &[(Asset::Zen, zen)])?,
                    None => self.sweep(&mut visit, square).await?,
                }
            }
        }
        self.count(Count::Squares);
        Ok(())
    }
}
