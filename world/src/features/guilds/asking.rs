//! Asking the store for changes, and passing on its answers.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::{GuildId, Zen};

use crate::actors::Ctx;
use crate::features::{deliveries, known_guilds, presence};
use crate::kernel::{AccountId, CharacterId, Moment, Pace, PlayerId};
use crate::ledger::{
    Checkpoint, FeatureState, GuildAnswer, GuildChange, GuildFacts, GuildRefusal, GuildRequest,
};
use crate::text;

/// Each change makes every channel read the guild and tell its members, which no account's budget pays for. So an account
/// may ask for four changes a second, after 24 at once.
const TIME_PER_CHANGE: Duration = Duration::from_millis(250);
/// How long a player waits for the store, before it is told that there is no answer yet.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a rule does once its request is decided. The player who asked may have left by then.
type Reply = Box<dyn FnOnce(&mut Ctx, Result<(), GuildRefusal>) + Send>;

/// A player's request that has no answer yet.
struct Asked {
    request: GuildRequest,
    reply: Reply,
}

/// The requests that wait for the store. A character has one at a time, and a guild's points are added up, so their
/// number is limited by that of the characters and the guilds.
#[derive(Default)]
pub(crate) struct GuildRequests {
    waiting: Vec<Asked>,
    /// These are in the checkpoint that the store is writing, before any points.
    being_decided: Vec<Asked>,
    /// The characters that wait, each with the moment at which it asked.
    askers: BTreeMap<CharacterId, Moment>,
    paces: BTreeMap<AccountId, Pace>,
    points: BTreeMap<GuildId, i64>,
}

impl FeatureState for GuildRequests {
    fn has_changes(&self) -> bool {
        !self.waiting.is_empty() || !self.points.is_empty()
    }

    fn forget_account(&mut self, account: AccountId) {
        self.paces.remove(&account);
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        self.being_decided = std::mem::take(&mut self.waiting);
        let of_players = self.being_decided.iter().map(|asked| asked.request.clone());
        let points = std::mem::take(&mut self.points).into_iter();
        let of_plugins =
            points.map(|(guild, points)| GuildRequest::by_admin(GuildChange::AddScore(guild, points)));
        checkpoint.social.guilds = of_players.chain(of_plugins).collect();
    }
}

fn request_of(cx: &Ctx, id: PlayerId, change: GuildChange) -> GuildRequest {
    let by = Some(cx.players[id].character().id);
    GuildRequest { by, change, limits: cx.data.guilds.limits, refund: None }
}

/// Says what the store will most likely answer if this player asks for the change. It goes by the channel's copy.
/// While the store is behind, every change is refused.
pub(super) fn check(cx: &Ctx, id: PlayerId, change: &GuildChange) -> Result<(), GuildRefusal> {
    let requests = cx.features.get::<GuildRequests>();
    let asker = cx.players[id].character();
    let mut pace = requests.paces.get(&asker.account).copied().unwrap_or_default();
    if cx.is_store_behind()
        || requests.askers.contains_key(&asker.id)
        || !pace.allows(cx.now, TIME_PER_CHANGE)
    {
        return Err(GuildRefusal::Busy);
    }
    let players =
        change.subjects().characters.into_iter().filter_map(|named| presence::player_here(cx, named));
    let characters = players.map(|player| cx.players[player].character());
    let facts = GuildFacts {
        characters: characters.map(|character| (character.id, (character.account, character.name))).collect(),
        ..GuildFacts::default()
    };
    known_guilds::all(cx).decide(&request_of(cx, id, change.clone()), &facts).map(drop)
}

/// Asks for a change in the player's name. `reply` is called at once if [`check`] fails, and otherwise when the store
/// has decided and the channel's copy shows what came of it.
pub(super) fn ask(
    cx: &mut Ctx,
    id: PlayerId,
    change: GuildChange,
    reply: impl FnOnce(&mut Ctx, Result<(), GuildRefusal>) + Send + 'static,
) {
    ask_for_fee(cx, id, change, Zen(0), reply);
}

/// Works like [`ask`], and takes a fee, which the player must have.
///
/// The fee and the request are in one checkpoint. If the store refuses, it sends the fee back in that same transaction,
/// so no crash can leave one without the other.
pub(super) fn ask_for_fee(
    cx: &mut Ctx,
    id: PlayerId,
    change: GuildChange,
    fee: Zen,
    reply: impl FnOnce(&mut Ctx, Result<(), GuildRefusal>) + Send + 'static,
) {
    if let Err(refusal) = check(cx, id, &change) {
        return reply(cx, Err(refusal));
    }
    let mut request = request_of(cx, id, change);
    if fee > Zen(0) {
        cx.charge_zen(id, fee).expect("the caller has checked the purse");
        request.refund =
            Some(Box::new(deliveries::prepare_refund(cx, id, fee, text!("guilds.fee_returned"), "delivery")));
    }
    let requests = cx.features.get_mut::<GuildRequests>();
    requests.paces.entry(cx.players[id].character().account).or_default().spend(cx.now, TIME_PER_CHANGE);
    let asker = cx.players[id].character().id;
    let asked_at = cx.now;
    requests.askers.insert(asker, asked_at);
    requests.waiting.push(Asked { request, reply: Box::new(reply) });
    // The answer comes with the store's reply. Holding this step's messages back too would freeze the client in an outage.
    cx.saving.hurry();
    // The request cannot be called off, since the store may have written it already.
    cx.after(PATIENCE, move |cx| {
        if cx.features.get::<GuildRequests>().askers.get(&asker) == Some(&asked_at) {
            cx.tell(id, text!("guilds.delayed"));
        }
    });
}

/// Returns a reply that tells the player why its request was refused, and otherwise does nothing.
pub(super) fn tell_refusal(id: PlayerId) -> impl FnOnce(&mut Ctx, Result<(), GuildRefusal>) + Send {
    move |cx, outcome| {
        if let Err(refusal) = outcome {
            cx.tell(id, refusal.text());
        }
    }
}

/// See [`World::add_guild_score`](crate::World::add_guild_score).
pub(crate) fn add_score(cx: &mut Ctx, guild: GuildId, points: i64) {
    if known_guilds::all(cx).get(guild).is_some() {
        let sum = cx.features.get_mut::<GuildRequests>().points.entry(guild).or_default();
        *sum = sum.saturating_add(points);
    }
}

/// Takes the answers to the checkpoint that was being written.
pub(crate) fn receive_answers(cx: &mut Ctx, answers: Vec<GuildAnswer>) {
    let decided = std::mem::take(&mut cx.features.get_mut::<GuildRequests>().being_decided);
    for (Asked { request, reply }, answer) in decided.into_iter().zip(answers) {
        if let Some(asker) = request.by {
            cx.features.get_mut::<GuildRequests>().askers.remove(&asker);
        }
        reply(cx, answer.map(drop));
        if let Some(refund) = request.refund.filter(|_| answer.is_err()) {
            deliveries::receive_delivery(cx, refund.delivery);
        }
    }
}
