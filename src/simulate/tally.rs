//! What happened in a simulation, to show that it was worth running.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Crashes,
    CrashesOfOneChannel,
    CrashesWhileWriting,
    CrashesInDungeons,
    Audits,
    Censuses,
    OpenQuestions,
    CalendarHours,
    SecondsPlayed,
    Checkpoints,
    SlowWrites,
    FailedWrites,
    LostAnswers,
    LostRelays,
    Disconnects,
    ChannelChanges,
    ApiGifts,
    Corrections,
    Rejoins,
    ClockChanges,
    Repeats,
    OutOfOrder,
    GivenUp,
    Trades,
    StoreSales,
    OfflineSales,
    OfflinePickUps,
    Drops,
    PickUps,
    Mixes,
    VaultMoves,
    Letters,
    ReturnedLetters,
    GuildsFounded,
    GuildsJoined,
    GuildsLeft,
    Gifts,
    Spins,
    BlackjackHands,
    PokerHands,
    Barters,
    Vigils,
    Fortresses,
    Doppelgangers,
    Castles,
    Squares,
    ChaosCastles,
    Passages,
    UnusedPortals,
    LateMixes,
    Jewels,
    Bundles,
    Boxes,
    MerchantDeals,
    OwnShopDeals,
    ClassQuests,
    SideQuests,
    Resets,
    GrandResets,
    DailyRewards,
    GiftCodes,
    CharactersCreated,
    CharactersDeleted,
    Roulettes,
    Bankruptcies,
    Heists,
    CrumbleStrikes,
    FairyQuests,
    PuzzleHunts,
    PlannedRaids,
    Duels,
    Wars,
    SoccerMatches,
    ArcherDeals,
    Warps,
    QuizAnswers,
    GoblinRushes,
    LastStands,
    Signs,
    Upgrades,
    LordsMixes,
    Taxes,
    TrialsFees,
    Withdrawals,
    Sieges,
    Temples,
    Invasions,
    Crywolves,
    Kanturus,
    Raklions,
}

impl Count {
    /// As the summary has them: each heading with its counts and their names.
    const GROUPS: [(&str, &[(Count, &str)]); 10] = [
        (
            "Time",
            &[(Count::CalendarHours, "hours of the calendar"), (Count::SecondsPlayed, "seconds of play")],
        ),
        (
            "Crashes",
            &[
                (Count::Crashes, "crashes"),
                (Count::CrashesOfOneChannel, "of one channel alone"),
                (Count::CrashesWhileWriting, "with a checkpoint unanswered"),
                (Count::CrashesInDungeons, "with a dungeon under way"),
            ],
        ),
        (
            "Faults",
            &[
                (Count::SlowWrites, "slow writes"),
                (Count::FailedWrites, "failed writes"),
                (Count::LostAnswers, "lost answers"),
                (Count::LostRelays, "lost messages between channels"),
                (Count::Disconnects, "disconnects"),
                (Count::ClockChanges, "clock changes"),
                (Count::Repeats, "repeated requests"),
                (Count::OutOfOrder, "requests out of order"),
            ],
        ),
        (
            "Play",
            &[
                (Count::Trades, "trades"),
                (Count::StoreSales, "sales in stores"),
                (Count::OfflineSales, "sales in offline stores"),
                (Count::OfflinePickUps, "pick-ups by offline hunters"),
                (Count::Drops, "drops"),
                (Count::PickUps, "pick-ups"),
                (Count::Mixes, "mixes"),
                (Count::LateMixes, "late mixes"),
                (Count::Jewels, "jewels used"),
                (Count::Bundles, "bundles packed or unpacked"),
                (Count::Boxes, "boxes"),
                (Count::MerchantDeals, "deals with a merchant"),
                (Count::OwnShopDeals, "purchases in an owner's shop"),
                (Count::VaultMoves, "vault moves"),
                (Count::Letters, "letters"),
                (Count::ReturnedLetters, "refused letters"),
                (Count::GuildsFounded, "guilds founded"),
                (Count::GuildsJoined, "guilds joined"),
                (Count::GuildsLeft, "guilds left or ended"),
                (Count::Passages, "passages to Kalima"),
                (Count::UnusedPortals, "unused portals"),
                (Count::CharactersCreated, "characters created"),
                (Count::CharactersDeleted, "characters deleted"),
                (Count::ChannelChanges, "changes of channel"),
                (Count::ApiGifts, "gifts through the API"),
                (Count::Corrections, "corrections by an admin"),
                (Count::Rejoins, "returns to a dungeon"),
                (Count::GivenUp, "errands given up"),
            ],
        ),
        (
            "Rewards",
            &[
                (Count::ClassQuests, "class quests"),
                (Count::SideQuests, "side quests"),
                (Count::Resets, "resets"),
                (Count::GrandResets, "grand resets"),
                (Count::DailyRewards, "daily rewards"),
                (Count::GiftCodes, "gift codes"),
            ],
        ),
        (
            "Side games",
            &[
                (Count::Gifts, "daily gifts"),
                (Count::Spins, "spins"),
                (Count::BlackjackHands, "hands of blackjack"),
                (Count::PokerHands, "hands of poker"),
                (Count::Roulettes, "turns of roulette"),
                (Count::Bankruptcies, "bankruptcies"),
                (Count::Heists, "heists"),
                (Count::CrumbleStrikes, "rounds of Crumble Strike"),
                (Count::FairyQuests, "quests of Siati"),
                (Count::PuzzleHunts, "puzzle hunts"),
                (Count::PlannedRaids, "planned raids"),
                (Count::Duels, "duels"),
                (Count::Wars, "guild wars"),
                (Count::SoccerMatches, "matches of Battle Soccer"),
            ],
        ),
        (
            "Scripts",
            &[
                (Count::Barters, "scripted exchanges"),
                (Count::Vigils, "wins in a scripted event"),
                (Count::ArcherDeals, "deals with the Golden Archer"),
                (Count::Warps, "paid warps"),
                (Count::QuizAnswers, "answers in the quiz"),
                (Count::GoblinRushes, "goblin rushes"),
                (Count::LastStands, "wins in Last One Standing"),
            ],
        ),
        (
            "Castle",
            &[
                (Count::Signs, "signs handed in"),
                (Count::Upgrades, "upgrades"),
                (Count::LordsMixes, "mixes of the lord"),
                (Count::Taxes, "taxes paid"),
                (Count::TrialsFees, "fees for the Land of Trials"),
                (Count::Withdrawals, "withdrawals"),
                (Count::Sieges, "sieges"),
            ],
        ),
        (
            "Wins",
            &[
                (Count::Fortresses, "in Gaion's Event"),
                (Count::Doppelgangers, "in Doppelganger"),
                (Count::Castles, "in Blood Castle"),
                (Count::Squares, "in Devil Square"),
                (Count::ChaosCastles, "in Chaos Castle"),
                (Count::Temples, "in Illusion Temple"),
                (Count::Invasions, "over an invasion"),
                (Count::Crywolves, "in Crywolf"),
                (Count::Kanturus, "in Kanturu"),
                (Count::Raklions, "in Raklion"),
            ],
        ),
        (
            "Checks",
            &[
                (Count::Checkpoints, "checkpoints"),
                (Count::Audits, "audits"),
                (Count::Censuses, "censuses"),
                (Count::OpenQuestions, "unanswered requests judged"),
            ],
        ),
    ];
}

#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<Count, u64>,
    /// Of every packet that any bot was sent, in order.
    digest: Sha256,
}

impl Tally {
    pub fn get(&self, count: Count) -> u64 {
        self.counts.get(&count).copied().unwrap_or(0)
    }

    pub(super) fn add(&mut self, count: Count, amount: u64) {
        *self.counts.entry(count).or_default() += amount;
    }

    pub(super) fn add_all(&mut self, other: &Tally) {
        for (count, amount) in other.counts.iter() {
            self.add(*count, *amount);
        }
    }

    pub(super) fn note_sent(&mut self, packets: &[u8]) {
        self.digest.update(packets);
    }

    pub fn summary(&self) -> Vec<String> {
        let line = |(heading, counts): (&str, &[(Count, &str)])| {
            let counts: Vec<_> =
                counts.iter().map(|(count, name)| format!("{} {name}", self.get(*count))).collect();
            format!("{heading}: {}", counts.join(", "))
        };
        let digest = format!("Digest: {}", hex::encode(&self.digest.clone().finalize()[..16]));
        Count::GROUPS.into_iter().map(line).chain([digest]).collect()
    }
}
