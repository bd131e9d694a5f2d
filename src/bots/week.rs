//! A party's way from its first scrap to Gaion.

use anyhow::{Context, Result, ensure};
use devias_gaion::Day;
use devias_protocol::*;
use devias_world::GameData;
use devias_world::mini_games::MiniGameDefinition;
use futures_util::future::try_join_all;
use jiff::ToSpan;
use jiff::civil::{DateTime, Weekday};

use super::Bot;
use super::actions::{STUCK, patrol, whole_map};

const SCRAP: ItemKind = ItemKind::new(14, 101);
const SCRAPS_PER_ORDER: u32 = 5;
const SECROMICON: ItemKind = ItemKind::new(14, 109);
const SECROMICON_RECIPE: u8 = 46;
const ELITE_YETI: MonsterKind = MonsterKind(20);
const JERINT: MonsterKind = MonsterKind(522);
const CHAOS_GOBLIN: MonsterKind = MonsterKind(238);

pub struct Week<'a> {
    /// Standing together in Devias.
    pub party: Vec<Bot>,
    pub timekeeper: Bot,
    /// For what real clients and players know as well: gates, warps, where NPCs stand.
    pub data: &'a GameData,
    pub narrate: &'a dyn Fn(&str),
}

impl Week<'_> {
    pub async fn play(mut self, monday: DateTime) -> Result<()> {
        self.form_party().await?;
        let data = self.data;
        let mut fragments = Vec::new();
        for time in monday.series(1.day()).take(7) {
            if time != monday {
                self.timekeeper.say(&format!("/clock {time}")).await?;
            }
            let today = data
                .mini_games_of::<Day>()
                .find(|(game, _)| game.schedule.weekdays.contains(&time.weekday()));
            let (game, day) = today.context("no fortress today")?;
            (self.narrate)(&format!("\n{}", time.strftime("%A")));
            if time.weekday() == Weekday::Sunday {
                self.craft_secromicons(&fragments).await?;
                self.visit(JERINT).await?;
            } else {
                self.earn_orders(game).await?;
            }
            self.run_fortress(game, day).await?;
            fragments.extend(day.fragment);
        }
        Ok(())
    }

    async fn form_party(&mut self) -> Result<()> {
        let [leader, guests @ ..] = &mut self.party[..] else { return Ok(()) };
        for guest in guests {
            leader.send(ClientMessage::InviteToParty(guest.sight.me)).await?;
            let inviter = guest.expect("an invitation", |message| {
                if let ServerMessage::Invited(id) = message { Some(*id) } else { None }
            });
            let answer = ClientMessage::AnswerInvitation { inviter: inviter.await?, accepted: true };
            guest.send(answer).await?;
            guest.wait_for("the party", |sight| sight.party_size > 1).await?;
        }
        let names: Vec<_> =
            self.party.iter().map(|bot| format!("{} ({:?} client)", bot.name, bot.dialect)).collect();
        (self.narrate)(&format!("{} form a party in Devias.", names.join(", ")));
        Ok(())
    }

    /// Warps to the NPC's map if need be, and walks up to it.
    async fn go_to(&mut self, npc: MonsterKind) -> Result<Tile> {
        let maps = &self.data.maps;
        let home = maps.iter().find_map(|map| {
            Some((map.id, map.spawns.iter().find(|spawn| spawn.monster == npc)?.area.centre()))
        });
        let (map, tile) = home.context("the NPC stands nowhere")?;
        let (index, _) = maps
            .warps
            .iter()
            .find(|(_, warp)| maps.arrival(warp.to).map == map)
            .context("no warp leads there")?;
        try_join_all(self.party.iter_mut().map(async |bot| {
            bot.catch_up().await?;
            if bot.sight.map != map {
                bot.send(ClientMessage::Warp { index: *index }).await?;
                bot.wait_for("the warp", |sight| sight.map == map).await?;
                bot.catch_up().await?;
            }
            bot.walk_to(tile, 2, whole_map()).await
        }))
        .await?;
        Ok(tile)
    }

    async fn visit(&mut self, npc: MonsterKind) -> Result<()> {
        self.go_to(npc).await?;
        try_join_all(self.party.iter_mut().map(|bot| bot.talk_to(npc))).await.map(drop)
    }

    async fn earn_orders(&mut self, game: &MiniGameDefinition) -> Result<()> {
        let jerint = self.go_to(JERINT).await?;
        let kills = |party: &[Bot]| party.iter().map(|bot| bot.sight.kills).sum::<u32>();
        let before = kills(&self.party);
        try_join_all(self.party.iter_mut().map(|bot| farm_scraps(bot, jerint))).await?;
        (self.narrate)(&format!(
            "  {} Elite Yetis fall before everyone has {SCRAPS_PER_ORDER} scraps.",
            kills(&self.party) - before
        ));
        self.visit(JERINT).await?;
        let order = game.entry.ticket.context("the fortress takes no ticket")?;
        for bot in &self.party {
            ensure!(
                bot.sight.count(order) == 1,
                "{} did not get an Order: {}",
                bot.name,
                bot.sight.last_notice
            );
        }
        (self.narrate)(&format!("  Jerint gives each of them {}.", self.data.items.name(order)));
        Ok(())
    }

    async fn run_fortress(&mut self, game: &MiniGameDefinition, day: &Day) -> Result<()> {
        let data = self.data;
        let map = game
            .venue
            .as_ref()
            .and_then(|venue| data.maps.get(venue.map))
            .context("the fortress has no map")?;
        let mut way_in = ClientMessage::enter_fortress();
        for (number, zone) in day.layout.zones.iter().enumerate() {
            self.all_enter(way_in.clone(), number).await?;
            try_join_all(self.party.iter_mut().map(|bot| bot.clear_zone(data, zone, number))).await?;
            if let Some(portal) = map.gates.iter().find(|gate| Some(gate.id) == zone.portal) {
                (self.narrate)(&format!(
                    "  Zone {} of {} is clear, and its gates are down.",
                    number + 1,
                    map.name
                ));
                try_join_all(
                    self.party.iter_mut().map(|bot| bot.walk_to(portal.area.centre(), 1, zone.bounds)),
                )
                .await?;
                way_in = ClientMessage::EnterGate(portal.id);
            } else {
                let wanted = |kind| day.fragment.is_none_or(|fragment| fragment == kind);
                try_join_all(self.party.iter_mut().map(|bot| bot.loot(zone, wanted))).await?;
            }
        }
        self.report_win(game, day).await
    }

    /// Everyone asks before anyone waits, since a zone admits latecomers only for a minute of game time.
    async fn all_enter(&mut self, request: ClientMessage, zone: usize) -> Result<()> {
        for bot in &mut self.party {
            bot.sight.outcomes.truncate(zone);
            bot.send(request.clone()).await?;
        }
        for bot in &mut self.party {
            let entry = bot.expect("admission", |message| {
                if let ServerMessage::FortressEntry(entry) = message { Some(*entry) } else { None }
            });
            let admitted = matches!(entry.await?, FortressEntry::Entered { zone: entered, .. } if usize::from(entered) == zone + 1);
            ensure!(admitted, "{} was not let into zone {}: {}", bot.name, zone + 1, bot.sight.last_notice);
        }
        Ok(())
    }

    async fn report_win(&mut self, game: &MiniGameDefinition, day: &Day) -> Result<()> {
        let mut rewards = Vec::new();
        for bot in &mut self.party {
            let Some(FortressOutcome::Won { experience }) = bot.sight.outcomes.last().copied() else {
                anyhow::bail!("{} did not win: {}", bot.name, bot.sight.last_notice);
            };
            rewards.push(experience.to_string());
            if let Some(fragment) = day.fragment {
                bot.wait_for("its fragment", |sight| sight.count(fragment) == 1).await?;
            }
            ensure!(
                game.entry.ticket.is_none_or(|ticket| bot.sight.count(ticket) == 0),
                "{} kept its ticket",
                bot.name
            );
        }
        let boss = self.data.monsters.name(day.boss);
        let rewards = rewards.join(", ");
        (self.narrate)(&match day.fragment {
            Some(fragment) => format!(
                "  {boss} falls. Each takes the {}; experience: {rewards}.",
                self.data.items.name(fragment)
            ),
            None => format!("  {boss} is dead, and the week is won. Experience: {rewards}."),
        });
        Ok(())
    }

    async fn craft_secromicons(&mut self, fragments: &[ItemKind]) -> Result<()> {
        self.visit(CHAOS_GOBLIN).await?;
        for bot in &mut self.party {
            let purse = bot.sight.zen;
            let free_slot = fragments.first().and_then(|first| bot.sight.slot_of(*first));
            let result = bot.mix(SECROMICON_RECIPE, fragments).await?;
            ensure!(result == MixResult::Succeeded, "{}'s mix ended in {result:?}", bot.name);
            bot.move_item(
                (Storage::CHAOS_MACHINE, Slot(0)),
                (Storage::INVENTORY, free_slot.unwrap_or_default()),
            )
            .await?;
            bot.send(ClientMessage::CloseChaosMachine).await?;
            ensure!(bot.sight.count(SECROMICON) == 1, "{} has no Secromicon", bot.name);
            let fee = purse.checked_sub(bot.sight.zen).unwrap_or_default();
            (self.narrate)(&format!(
                "  {} pays the Chaos Goblin {fee} of {purse} Zen for a Complete Secromicon.",
                bot.name
            ));
        }
        Ok(())
    }
}

async fn farm_scraps(bot: &mut Bot, hunting_ground: Tile) -> Result<()> {
    // Yetis that respawn out of sight stay there, so in time none is left in view of any one tile.
    let mut lookouts = patrol(hunting_ground.around(16)).into_iter().cycle().peekable();
    for _ in 0..STUCK {
        if bot.sight.count(SCRAP) >= SCRAPS_PER_ORDER {
            return Ok(());
        }
        // Otherwise a server that is slow to write would use up the rounds.
        bot.catch_up().await?;
        let scrap =
            bot.sight.nearest_drop(|drop| matches!(drop.loot, Loot::Item(item) if item.kind == SCRAP));
        match (scrap, bot.sight.nearest_monster(|kind, _| kind == ELITE_YETI)) {
            (Some(scrap), _) => bot.pick_up(scrap, whole_map()).await?,
            (None, Some(yeti)) => bot.engage(yeti, whole_map()).await?,
            (None, None) => {
                lookouts.next_if(|lookout| lookout.distance(bot.sight.tile) <= 4);
                bot.advance(lookouts.peek().copied().unwrap_or(hunting_ground), 4, whole_map()).await?;
            }
        }
    }
    anyhow::bail!("{} found too few scraps", bot.name)
}
