//! A pair in Illusion Temple, one against the other. Each ends up with its scroll or its prize, and never with the relic.

use devias_protocol::{MonsterKind, ServerMessage, Temple, TemplePhase, TempleRequest, TempleTeam, Tile};

use super::Count;
use super::assets::Asset::{Rena, Zen};
use super::dungeons::{CHAMPION, Visit};
use super::model::{Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop};

const STATUE: MonsterKind = MonsterKind(380);
const STATUES: [Tile; 2] = [Tile::new(206, 48), Tile::new(135, 120)];
/// Each team's.
const STORAGES: [(MonsterKind, Tile); 2] =
    [(MonsterKind(383), Tile::new(142, 59)), (MonsterKind(384), Tile::new(193, 113))];

fn news<T>(visit: &Visit, side: Side, pick: impl Fn(&Temple) -> Option<T>) -> Option<T> {
    visit.told(side, |message| if let ServerMessage::Temple(news) = message { pick(news) } else { None })
}

fn points(visit: &Visit, side: Side) -> Option<[u8; 2]> {
    news(visit, side, |news| if let Temple::Outcome { points, .. } = news { Some(*points) } else { None })
}

impl Pair {
    /// The champion brings relics home until the time is up, and so often has one in its bag at the end or at a crash.
    pub async fn carry_relic(&self, _: Side) -> Errand {
        let id = format!("illusion-temple-{}", self.number);
        let game = self.game(|game| game.id == id)?;
        let request = TempleRequest::Enter { temple: self.number };
        let mut visit = self.enter(game, Some("/startit"), request.into()).await?;
        let win = [(Rena, 1), (Zen, 3333)];
        let loss = [(Zen, 55)];
        self.may_win(&visit, &[(Zen, 55..=55)]);
        let spent = (CHAMPION, visit.ticket, -1);
        let victory = [spent, (CHAMPION, win[0].0, win[0].1), (CHAMPION, win[1].0, win[1].1)];
        self.state().model.allow(visit.stakes[CHAMPION], exactly(&victory));

        let is_fight =
            |news: &Temple| matches!(news, Temple::Phase { phase: TemplePhase::Fight, .. }).then_some(());
        while news(&visit, CHAMPION, is_fight).is_none() {
            self.pause(500).await;
            self.arrive(&mut visit, game.kind).await?;
        }
        let own_team =
            |news: &Temple| if let Temple::State(state) = news { Some(state.own_team) } else { None };
        let team: TempleTeam = news(&visit, CHAMPION, own_team).ok_or(Stop::GaveUp)?;
        let stops = [(STATUE, STATUES[0]), (STATUE, STATUES[1]), STORAGES[team as usize]];
        for (npc, tile) in stops.into_iter().cycle() {
            if points(&visit, CHAMPION).is_some() {
                break;
            }
            self.act(&mut visit, self.step_to(CHAMPION, tile)).await?;
            if let Ok(talk) = self.talk_to(CHAMPION, npc) {
                self.send(CHAMPION, self.insist(talk));
            }
            if self.look(CHAMPION, |sight| Some(sight.map) != game.venue.as_ref().map(|venue| venue.map)) {
                return Err(Stop::GaveUp);
            }
        }
        let has_won = team.wins(points(&visit, CHAMPION).ok_or(Stop::GaveUp)?);
        for side in BOTH {
            if points(&visit, side).is_some() {
                self.confirm_win(
                    &visit,
                    side,
                    if side == CHAMPION && has_won { &win[..] } else { &loss[..] },
                )?;
            }
        }
        if has_won {
            self.count(Count::Temples);
        }
        Ok(())
    }
}
