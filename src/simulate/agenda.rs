//! All errands, and how a pair chooses its next one.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::LocalBoxFuture;

use super::Count::{self, *};
use super::model::Side;
use super::pair::{Errand, Pair};

/// What the pairs of one history agree on among themselves.
#[derive(Default)]
pub struct Board {
    /// The errands that they draw from. All, if it is empty.
    pub only: Vec<String>,
    /// What any of them has done.
    pub done: BTreeSet<Count>,
    /// The pair that has each place to itself.
    holders: BTreeMap<&'static str, u8>,
    /// The accounts that have the gift of the limited code.
    pub first_comers: BTreeSet<(u8, Side)>,
}

impl Board {
    pub fn release_places_of(&mut self, pair: u8) {
        self.holders.retain(|_, holder| *holder != pair);
    }
}

/// One kind of errand.
pub struct Entry {
    pub name: &'static str,
    /// The kind of game that it plays, or nothing. The first of `counts` says how often that was played to its end.
    pub game: &'static str,
    pub counts: &'static [Count],
    weight: u32,
    /// Whether it leaves something on its way that only a census can count.
    needs_census: bool,
    /// What no other pair may use until this one's next census, since its model would not know of this pair's deeds.
    place: Option<&'static str>,
    run: for<'p> fn(&'p Pair, Side) -> LocalBoxFuture<'p, Errand>,
}

impl Entry {
    const fn playing(self, game: &'static str) -> Entry {
        Entry { game, ..self }
    }

    const fn weighing(self, weight: u32) -> Entry {
        Entry { weight, ..self }
    }

    const fn then_census(self) -> Entry {
        Entry { needs_census: true, ..self }
    }

    const fn alone_in(self, place: &'static str) -> Entry {
        Entry { place: Some(place), ..self.then_census() }
    }
}

macro_rules! errand {
    ($name:literal, $method:ident, $($count:ident),+) => {
        Entry {
            name: $name,
            game: "",
            counts: &[$($count),+],
            weight: 1,
            needs_census: false,
            place: None,
            run: |pair, side| Box::pin(pair.$method(side)),
        }
    };
}

pub static ERRANDS: &[Entry] = &[
    errand!("trade", trade, Trades).weighing(5),
    errand!("store", keep_store, StoreSales, OfflineSales).weighing(6),
    errand!("drop", hand_over, PickUps).weighing(4),
    errand!("hop", throw_and_hop, ChannelChanges).weighing(2).then_census(),
    errand!("hunt", hunt_offline, OfflinePickUps).weighing(2).then_census(),
    errand!("admin", ask_admin, ApiGifts, Corrections).weighing(3).then_census(),
    errand!("vault", visit_vault, VaultMoves).weighing(3),
    errand!("guild", see_to_guild, GuildsFounded, GuildsJoined, GuildsLeft).weighing(10),
    errand!("letter", correspond, Letters, ReturnedLetters).weighing(6),
    errand!("character", see_to_second_character, CharactersCreated, CharactersDeleted).then_census(),
    errand!("mix", mix_cloak, Mixes).weighing(2),
    errand!("late-mix", mix_late, LateMixes).weighing(3),
    errand!("jewel", use_jewel, Jewels),
    errand!("bundle", visit_lahap, Bundles),
    errand!("box", open_box, Boxes).then_census(),
    errand!("merchant", visit_merchant, MerchantDeals).then_census(),
    errand!("own-shop", visit_own_shop, OwnShopDeals).weighing(2),
    errand!("quest", do_class_quest, ClassQuests),
    errand!("side-quest", do_side_quest, SideQuests).then_census(),
    errand!("reset", reset, Resets, GrandResets).then_census(),
    errand!("daily", take_daily_reward, DailyRewards).then_census(),
    errand!("code", redeem_code, GiftCodes).then_census(),
    errand!("raid", plan_raid, PlannedRaids),
    errand!("gift", take_gift, Gifts).weighing(2),
    errand!("slots", spin, Spins).playing("slots").weighing(2),
    errand!("blackjack", play_blackjack, BlackjackHands).playing("blackjack").weighing(3),
    errand!("poker", play_poker, PokerHands).playing("poker").weighing(3),
    errand!("roulette", play_roulette, Roulettes).playing("roulette"),
    errand!("all-in", go_all_in, Bankruptcies),
    errand!("heist", rob_vault, Heists).playing("heist"),
    errand!("crumble-strike", strike_golem, CrumbleStrikes).playing("crumble_strike").then_census(),
    errand!("siati", help_fairies, FairyQuests).playing("fairy_quest").then_census(),
    errand!("santa", solve_puzzle, PuzzleHunts).playing("puzzle_hunt").then_census(),
    errand!("duel", duel, Duels).playing("duel").then_census(),
    errand!("war", wage_war, Wars).playing("guild_war").then_census(),
    errand!("soccer", play_soccer, SoccerMatches).playing("battle_soccer").then_census(),
    errand!("barter", barter, Barters).weighing(2),
    errand!("vigil", keep_vigil, Vigils).playing("vigil").weighing(2),
    errand!("archer", visit_archer, ArcherDeals),
    errand!("warper", pay_warper, Warps),
    errand!("quiz", answer_quiz, QuizAnswers).then_census(),
    errand!("goblin-rush", rush_goblins, GoblinRushes).playing("goblin-rush").alone_in("goblin rush"),
    errand!("last-one-standing", stand_last, LastStands).playing("last-one-standing").alone_in("arena"),
    errand!("kalima", open_portal, Passages, UnusedPortals).playing("kalima").weighing(2).then_census(),
    errand!("gaion", storm_fortress, Fortresses).playing("fortress").weighing(2).then_census(),
    errand!("doppelganger", hold_corridor, Doppelgangers).playing("doppelganger").then_census(),
    errand!("blood-castle", storm_castle, Castles).playing("blood_castle").then_census(),
    errand!("devil-square", survive_square, Squares).playing("devil_square").then_census(),
    errand!("chaos-castle", outlast_each_other, ChaosCastles).playing("chaos_castle").then_census(),
    errand!("illusion-temple", carry_relic, Temples).playing("illusion_temple").then_census(),
    errand!("invasion", repel_invasion, Invasions).playing("invasion").alone_in("invasion"),
    errand!("crywolf", defend_crywolf, Crywolves).playing("crywolf").alone_in("crywolf"),
    errand!("kanturu", assault_kanturu, Kanturus).playing("kanturu").alone_in("kanturu"),
    errand!("raklion", slay_selupan, Raklions).playing("raklion").alone_in("raklion"),
    errand!("siege", besiege_castle, Sieges).playing("castle_siege").alone_in("castle"),
    errand!("castle-works", prepare_siege, Signs, Upgrades, LordsMixes).alone_in("castle"),
    errand!("taxes", collect_taxes, Taxes, TrialsFees, Withdrawals).alone_in("castle"),
];

impl Pair {
    /// Ends when something is on its way that only a census can count, and when a bot has left the channel.
    pub async fn run_errands(&self) -> Errand {
        loop {
            let side = self.roll(0..2);
            self.make_room(side).await?;
            let Some(entry) = self.draw_errand() else {
                self.pause(1000).await;
                return Ok(());
            };
            self.state().last_errand = entry.name;
            (entry.run)(self, side).await?;
            if entry.needs_census {
                return Ok(());
            }
            let stale = std::mem::take(&mut self.state().clients[side].stale);
            self.state().tally.add(Count::OutOfOrder, stale.len() as u64);
            self.ask(side, stale).await?;
        }
    }

    /// Takes the errand's place too. Every second draw is among those that have not worked out yet, so that even a short
    /// history has them all.
    fn draw_errand(&self) -> Option<&'static Entry> {
        let mut board = self.board.borrow_mut();
        let is_wanted =
            |entry: &&Entry| board.only.is_empty() || board.only.iter().any(|name| name == entry.name);
        let is_free = |entry: &&Entry| entry.place.is_none_or(|place| !board.holders.contains_key(place));
        let possible: Vec<_> = ERRANDS.iter().filter(is_wanted).filter(is_free).collect();
        let is_due = |entry: &&Entry| entry.counts.iter().any(|count| !board.done.contains(count));
        let mut lots: Vec<_> = possible.iter().copied().filter(is_due).collect();
        if lots.is_empty() || self.roll(0..2) == 0 {
            lots = possible
                .iter()
                .flat_map(|entry| std::iter::repeat_n(*entry, entry.weight as usize))
                .collect();
        }
        let entry = self.pick(&lots)?;
        board.holders.extend(entry.place.map(|place| (place, self.number)));
        Some(entry)
    }
}
