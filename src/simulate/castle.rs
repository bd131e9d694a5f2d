//! A pair in the castle. One of the two is its lord for the length of an errand, and the other leads a rival guild.
//!
//! The model counts the treasury as the lord's Zen. Before the census the lord gives the castle up, and is sent what is left.

use devias_protocol::ClientMessage::{self, Buy, CloseWindow, Ready, SelectCharacter};
use devias_protocol::{
    CastleNews, CastleRequest, ItemKind, Levy, MapId, MonsterKind, Registered, ServerMessage, Slot, Storage,
    StructureRow, Tile, Upgrade,
};

use super::Count;
use super::assets::Asset::{GateLevels, Gemstone, Guardian, Rena, SignsHandedIn, Zen};
use super::crafts::{CHAOS_GOBLIN, Recipe};
use super::deals::says;
use super::errands::RENA;
use super::model::{Change, ChannelIndex, Side, exactly};
use super::pair::{BOTH, Errand, Pair, Stop, chat};
use super::shops::AMY;
use crate::server::storing::HEARTBEAT;

const SIEGE_CHANNEL: ChannelIndex = 0;
const VALLEY: MapId = MapId(30);
const CAMP: Tile = Tile::new(90, 35);
const GUARD: MonsterKind = MonsterKind(220);
const SENIOR: MonsterKind = MonsterKind(223);
const GUARDSMAN: MonsterKind = MonsterKind(224);
const GEMSTONE: ItemKind = ItemKind::new(14, 41);
/// A Rena of this level is a Sign of Lord.
const SIGN_LEVEL: u8 = 3;
const TAX_PERCENT: i64 = 3;
const TRIALS_FEE: u32 = 10_000;

const TAXED_MIX: Recipe = Recipe {
    npc: CHAOS_GOBLIN,
    machine: Storage::CHAOS_MACHINE,
    parts: &[Guardian],
    product: Gemstone,
    fee: 100_000,
    can_fail: false,
};
const LORDS_MIX: Recipe = Recipe { npc: SENIOR, ..TAXED_MIX };

impl Pair {
    /// Goes to an NPC of the castle, and returns its answer.
    async fn petition(&self, side: Side, npc: MonsterKind, request: CastleRequest) -> Errand<CastleNews> {
        self.go_to_npc(side, npc).await?;
        let news = |message| match message {
            ServerMessage::CastleAffairs(CastleNews::Emblem(_)) => None,
            ServerMessage::CastleAffairs(news) => Some(news),
            _ => None,
        };
        let heard = self.ask(side, [request.into()]).await?;
        heard.into_iter().rev().find_map(news).ok_or(Stop::Fault(format!("{request:?} gets no answer")))
    }

    fn crowning(&self, lord: Side) -> ClientMessage {
        chat(format!("/siege owner {}", self.names()[lord]))
    }

    async fn take_castle(&self, lord: Side) -> Errand {
        if self.state().channel != SIEGE_CHANNEL {
            self.change_channel().await?;
        }
        self.lead_two_guilds().await?;
        self.state().lord = Some(lord);
        self.go_home_before_census();
        self.ask(lord, [self.crowning(lord)]).await.map(drop)
    }

    async fn gates(&self, lord: Side) -> Errand<Vec<StructureRow>> {
        match self.petition(lord, SENIOR, CastleRequest::ListGates).await? {
            CastleNews::Structures(Ok(gates)) => Ok(gates),
            other => Err(Stop::Fault(format!("the lord asks for the gates, and gets {other:?}"))),
        }
    }

    /// Returns the levels of the gates and the rival's signs.
    async fn castle_holdings(&self, lord: Side) -> Errand<Change> {
        let levels = self.gates(lord).await?.iter().map(|gate| i64::from(gate.defense_level)).sum();
        let signs = match self.petition(1 - lord, GUARDSMAN, CastleRequest::Standing).await? {
            CastleNews::Standing(Some(row)) => row.signs.into(),
            _ => 0,
        };
        Ok(vec![(lord, GateLevels, levels), (1 - lord, SignsHandedIn, signs)])
    }

    /// Leaves the castle as the next pair needs it: with no battle, contender, owner or treasury. Returns what the pair had in it.
    pub async fn leave_castle(&self, lord: Side) -> Errand<Change> {
        // By the end of these, the siege's channel has heard of all that was paid on the other.
        self.pause(2 * HEARTBEAT.as_millis() as u64).await;
        self.wait_for_save(lord).await?;
        self.ask(lord, [chat("/event stop castle siege")]).await?;
        self.ask(lord, [self.crowning(lord), chat("/siege phase signs")]).await?;
        let holdings = self.castle_holdings(lord).await?;
        self.ask(1 - lord, [CastleRequest::Withdraw.into()]).await?;
        self.ask(lord, [chat("/siege owner -")]).await?;
        Ok(holdings)
    }

    /// The rival registers and hands in a sign. The lord upgrades a gate, and mixes.
    pub async fn prepare_siege(&self, lord: Side) -> Errand {
        let rival = 1 - lord;
        self.take_castle(lord).await?;
        self.ask(rival, [chat("/siege phase registration")]).await?;
        let answer = self.petition(rival, GUARDSMAN, CastleRequest::Register).await?;
        if !matches!(answer, CastleNews::Registered(Registered::Done, _)) {
            return Err(Stop::GaveUp);
        }
        let holdings = self.castle_holdings(lord).await?;
        self.state().model.begin_counting(&holdings);

        self.provide(rival, RENA, SIGN_LEVEL).await?;
        let change = vec![(rival, Rena, -1), (rival, SignsHandedIn, 1)];
        let requests = vec![chat("/siege phase signs"), CastleRequest::HandInSign.into()];
        self.count_deal(Count::Signs, rival, &[change], requests).await?;

        self.fetch(lord, Guardian, 1).await?;
        let gate = self.pick(&self.gates(lord).await?).ok_or(Stop::GaveUp)?;
        let upgrade = CastleRequest::Upgrade(gate.id, Upgrade::Defense, u32::from(gate.defense_level) + 1);
        let change = vec![(lord, Guardian, -1), (lord, Zen, -9000), (lord, GateLevels, 1)];
        self.count_deal(Count::Upgrades, lord, &[change], self.insist(upgrade.into())).await?;

        let requests = self.prepare_mix(lord, &LORDS_MIX).await?;
        self.count_deal(Count::LordsMixes, lord, &LORDS_MIX.outcomes(lord), requests).await
    }

    /// The rival pays a tax or the fee of the Land of Trials on either channel, and the lord takes Zen from the treasury.
    pub async fn collect_taxes(&self, lord: Side) -> Errand {
        let payer = 1 - lord;
        self.take_castle(lord).await?;
        self.petition(lord, GUARD, CastleRequest::SetLevy(Levy::TrialsFee, TRIALS_FEE)).await?;
        self.send(lord, [CastleRequest::OpenTrials(true).into()]);
        self.go_to_npc(lord, SENIOR).await?;
        self.ask(lord, ["shop", "mix"].map(|tax| chat(format!("/siege tax {tax} {TAX_PERCENT}")))).await?;
        if self.roll(0..3) > 0 {
            self.log_in_on(1 - SIEGE_CHANNEL, payer).await?;
            self.ask(payer, [SelectCharacter(self.names()[payer])]).await?;
            self.count(Count::ChannelChanges);
        }
        // The other channel may not have heard of the tax yet.
        let with_or_without_tax = |untaxed: Change, price: i64| {
            let tax = price * TAX_PERCENT / 100;
            [[untaxed.clone(), vec![(payer, Zen, -tax), (lord, Zen, tax)]].concat(), untaxed]
        };
        let paid = if self.roll(0..2) == 0 {
            let outcomes = with_or_without_tax(TAXED_MIX.outcomes(payer).concat(), TAXED_MIX.fee);
            self.deal(payer, &outcomes, self.prepare_mix(payer, &TAXED_MIX).await?).await?
        } else {
            let price = i64::from(self.data.items.buying_price(self.data.items.fresh(GEMSTONE, 0)).0);
            let outcomes = with_or_without_tax(vec![(payer, Gemstone, 1), (payer, Zen, -price)], price);
            let talk = self.go_to_npc(payer, AMY).await?;
            self.deal(payer, &outcomes, vec![talk, Buy(Slot(1)), CloseWindow, chat("/save")]).await?
        };
        if paid == Some(0) {
            self.count(Count::Taxes);
        }

        self.go_to_npc(payer, GUARD).await?;
        let fee = vec![(payer, Zen, -i64::from(TRIALS_FEE)), (lord, Zen, TRIALS_FEE.into())];
        let enter = CastleRequest::EnterTrials(devias_protocol::Zen(TRIALS_FEE));
        self.count_deal(Count::TrialsFees, payer, &[fee], [self.insist(enter.into()), vec![Ready]].concat())
            .await?;

        // This only moves the lord's Zen, so the model is asked nothing.
        let take = CastleRequest::TakeZen(devias_protocol::Zen(self.roll(1..TRIALS_FEE)));
        let heard = self.ask(lord, self.insist(take.into())).await?;
        if heard.iter().any(|it| matches!(it, ServerMessage::CastleAffairs(CastleNews::ZenTaken(Ok(_))))) {
            self.count(Count::Withdrawals);
        }
        Ok(())
    }

    /// Both stay on the field for long enough to be paid, and the lord keeps the castle.
    pub async fn besiege_castle(&self, lord: Side) -> Errand {
        let rival = 1 - lord;
        self.take_castle(lord).await?;
        let prizes = BOTH.map(|side| match side == lord {
            true => vec![(side, Zen, 8888), (side, Rena, 1)],
            false => vec![(side, Zen, 88)],
        });
        let questions = prizes.each_ref().map(|prize| self.may_come_to(vec![exactly(prize)]));
        for side in BOTH {
            self.go_to(side, VALLEY, CAMP).await?;
        }
        let enlist = chat(format!("/siege enlist {}", self.names()[rival]));
        self.send(lord, [enlist, chat("/event start castle siege")]);
        self.hear("The battle for the castle is on").await?;
        self.pause(4000).await;
        self.ask(rival, []).await?;
        // This is refused if a jump of the calendar has ended the battle, perhaps before the two had fought long enough.
        let heard = self.ask(lord, [chat("/siege time 0")]).await?;
        if !says(&heard, "The battle ends in") {
            return Err(Stop::GaveUp);
        }
        if !says(&heard, "holds the castle!") {
            self.hear("holds the castle!").await?;
        }
        self.count(Count::Sieges);
        BOTH.into_iter().try_for_each(|side| self.confirm(questions[side], &prizes[side]))
    }
}
