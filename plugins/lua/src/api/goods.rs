//! Giving and taking items and Zen.
//!
//! Taking what a player lacks is a refusal. Giving never loses anything: one who has just asked is refused if there is
//! no room, and anyone else gets a delivery.

use devias_world::items::{BagChange, Belongings, ItemState};
use devias_world::protocol::{ItemView, Zen};
use devias_world::saving::Recipient;
use devias_world::seed::Parser;
use devias_world::{AccountId, Player, PlayerId, Text, World, text};
use mlua::{Error, Result, Value};

use super::PlayerRef;
use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::{Counter, Sort};
use crate::sandbox::charge;

const STEPS_PER_ITEM: u64 = 150;
/// A delivery is rows of the database until its player comes.
const STEPS_PER_DELIVERED_ITEM: u64 = 1000;
const MOST_AT_ONCE: usize = 1000;
const LONGEST_KEY: usize = 100;

/// Describes an item or a stack to a script.
pub(crate) fn item_table(cx: &Cx, item: ItemState) -> Result<Value> {
    charge(cx.lua, STEPS_PER_ITEM)?;
    let items = &cx.world.data().items;
    let table = cx.lua.create_table()?;
    table.raw_set("name", items.name(item.kind))?;
    table.raw_set("level", item.level)?;
    table.raw_set("count", items.pieces(item))?;
    table.raw_set("luck", item.luck)?;
    table.raw_set("skill", item.skill)?;
    table.raw_set("option", item.option)?;
    table.raw_set("excellent", item.excellent != 0)?;
    let piece = items.get(item.kind).and_then(|definition| definition.ancient_piece(item));
    table.raw_set("ancient", piece.map(|piece| piece.set_name.as_str()))?;
    table.raw_set("harmony", item.harmony.is_some())?;
    table.raw_set("guardian", item.guardian)?;
    table.raw_set("sockets", item.sockets.count())?;
    table.raw_set("written", items.write(&item.view()))?;
    Ok(Value::Table(table))
}

/// Reads an item in the notation of the data files, a table that describes one, or a list of those. What the notation
/// leaves to chance is rolled if `may_roll`.
pub(super) fn items_in(cx: &mut Cx, argument: &Argument, may_roll: bool) -> Result<Vec<ItemView>> {
    let entries = match &argument.value {
        Value::Table(table) if !table.raw_get::<Value>("written")?.is_nil() => vec![argument.clone()],
        Value::Table(_) => argument.list(cx.lua)?,
        _ => vec![argument.clone()],
    };
    let items = &cx.world.data().items;
    let mut all = Vec::new();
    for entry in entries {
        let written = match &entry.value {
            Value::Table(table) => entry.with(table.raw_get("written")?),
            _ => entry,
        };
        let fixed = written.parsed_by(cx.lua, |text| Ok(items.notation().find(text)));
        match fixed.map_err(|_| written.is_not("an item such as \"Jewel of Bless x2\""))? {
            Some(fixed) => all.extend(fixed),
            None if may_roll => all.extend(written.parsed(cx.lua, items.patterns())?.roll(cx.rng()?)),
            None => all.extend(written.parsed(cx.lua, items.notation())?),
        }
        check_few_enough(all.len())?;
    }
    Ok(all)
}

fn check_few_enough(count: usize) -> Result<()> {
    let too_many = || Error::runtime(format!("over {MOST_AT_ONCE} items are named at once"));
    (count <= MOST_AT_ONCE).then_some(()).ok_or_else(too_many)
}

/// Reads items, and then how many times they are meant.
fn items_and_count(cx: &mut Cx, arguments: &mut Arguments, may_roll: bool) -> Result<Vec<ItemView>> {
    let items = items_in(cx, &arguments.take(), may_roll)?;
    let times = arguments.take().optional(|it| it.whole(0..=MOST_AT_ONCE))?.unwrap_or(1);
    check_few_enough(items.len() * times)?;
    charge(cx.lua, STEPS_PER_ITEM * (items.len() * times) as u64)?;
    Ok(items.repeat(times))
}

/// Returns a player's items as they are with the draft's changes.
fn bag<'a>(cx: &'a Cx, id: PlayerId, player: &'a Player) -> &'a Belongings {
    cx.call.draft.bag(id).unwrap_or(player.belongings())
}

/// Finds the player, unless its bag cannot change now. What lies in a trade or a machine will need its room again.
fn able_to_deal<'w>(world: &'w World, this: &PlayerRef) -> Option<(PlayerId, &'w Player)> {
    this.playing(world).filter(|(_, player)| !player.is_busy())
}

/// Returns the player's items as they would be after these changes, or `None` if they cannot be made.
fn bag_after(cx: &Cx, id: PlayerId, player: &Player, changes: &[BagChange]) -> Option<Belongings> {
    let mut copy = bag(cx, id, player).clone();
    let items = &cx.world.data().items;
    changes.iter().all(|change| change.try_on(&mut copy, items).is_ok()).then_some(copy)
}

fn change_later(
    cx: &mut Cx,
    sort: Sort,
    id: PlayerId,
    changes: Vec<BagChange>,
    after: Belongings,
) -> Result<Value> {
    cx.later(sort, 200, move |world| {
        if let Err(error) = world.change_bag(id, &changes) {
            tracing::error!("a script's change of a bag has failed: {error}");
        }
    })?;
    cx.call.draft.set_bag(id, after);
    Ok(Value::Nil)
}

pub(super) fn count(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let wanted = items_in(cx, &arguments.take(), false)?;
    let Some((id, player)) = this.find(cx.world) else { return cx.value(0) };
    let states = bag(cx, id, player).bag().map(|placed| placed.item.state);
    let alike = states.filter(|state| wanted.iter().any(|wanted| state.is_like(*wanted)));
    cx.value(alike.map(|state| cx.world.data().items.pieces(state)).sum::<u32>())
}

pub(super) fn has(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let changes = Vec::from_iter(items_and_count(cx, arguments, false)?.into_iter().map(BagChange::Take));
    cx.value(payer(cx, this).and_then(|(id, player)| bag_after(cx, id, player, &changes)).is_some())
}

pub(super) fn has_zen(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let zen = arguments.take().zen()?;
    cx.value(payer(cx, this).is_some() && zen_of(cx, this) >= Some(zen.0.into()))
}

/// Finds the player if it could pay now. A call that can only look takes nothing, so there it may be busy.
fn payer<'w>(cx: &Cx<'w>, this: &PlayerRef) -> Option<(PlayerId, &'w Player)> {
    if cx.check_may_change().is_ok() { able_to_deal(cx.world, this) } else { this.find(cx.world) }
}

pub(super) fn list(cx: &mut Cx, this: &PlayerRef, _: &mut Arguments) -> Result<Value> {
    let states = this
        .find(cx.world)
        .map(|(id, player)| Vec::from_iter(bag(cx, id, player).bag().map(|placed| placed.item.state)));
    cx.list(states.unwrap_or_default(), |cx, state| item_table(cx, state))
}

/// Notes that something is taken from an account. Fails if what it is to get for that cannot be given.
pub(super) fn note_taking(cx: &mut Cx, account: AccountId) -> Result<()> {
    cx.check_may_change()?;
    if cx.call.draft.count(&Counter::Entries(account)) > 0 {
        return Err(super::games::price_belongs_in_entry());
    }
    if cx.call.draft.count(&Counter::Failures(account)) > 0 {
        return Err(cx.refuse(text!("core.not_now")));
    }
    cx.call.draft.add_to(Counter::Takings(account), 1);
    Ok(())
}

pub(super) fn take(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let wanted = items_and_count(cx, arguments, false)?;
    let changes = Vec::from_iter(wanted.iter().copied().map(BagChange::Take));
    if changes.is_empty() {
        return Ok(Value::Nil);
    }
    // The piece that is taken here could be the very one that the core means to use up.
    if wanted.iter().any(|item| cx.call.used_item == Some((this.account, item.kind))) {
        return Err(Error::runtime(
            "the item that is used is taken by itself; to take several of it, use a command or an NPC",
        ));
    }
    let (id, player) = able_to_deal(cx.world, this).ok_or_else(|| cx.refuse(text!("core.not_now")))?;
    let missing = || cx.refuse(text!("lua.items_needed", items = described(cx.world, &wanted)));
    let after = bag_after(cx, id, player, &changes).ok_or_else(missing)?;
    note_taking(cx, this.account)?;
    change_later(cx, Sort::Taking, id, changes, after)
}

fn described(world: &World, items: &[ItemView]) -> Text {
    /// A line of the log has room for no more.
    const MOST_NAMED: usize = 5;
    Text::join(world.data().items.describe_all(items).into_iter().take(MOST_NAMED), ", ")
}

pub(super) fn give(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let items = items_and_count(cx, arguments, true)?;
    let changes = Vec::from_iter(items.iter().copied().map(BagChange::Give));
    if changes.is_empty() {
        return Ok(Value::Nil);
    }
    let reason = match able_to_deal(cx.world, this) {
        Some((id, player)) if let Some(after) = bag_after(cx, id, player, &changes) => {
            return change_later(cx, Sort::Giving, id, changes, after);
        }
        Some(_) => text!("core.bag_full"),
        None => text!("core.not_now"),
    };
    if cx.is_asker(this.account) {
        return Err(cx.refuse(reason));
    }
    let note = described(cx.world, &items);
    send(cx, Parcel { to: this.recipient(), key: None, zen: Zen(0), items, note })
}

/// Returns the player's Zen as it is with the draft's changes, or `None` if it has left.
pub(super) fn zen_of(cx: &Cx, this: &PlayerRef) -> Option<i64> {
    let (id, player) = this.find(cx.world)?;
    Some(i64::from(player.character().zen.0) + cx.call.draft.count(&Counter::Zen(id)))
}

fn report_zen(moved: std::result::Result<(), Text>) {
    if let Err(reason) = moved {
        tracing::error!("a script's Zen did not move: {reason:?}");
    }
}

pub(super) fn take_zen(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let zen = arguments.take().zen()?;
    if zen == Zen(0) {
        return Ok(Value::Nil);
    }
    let (id, _) = able_to_deal(cx.world, this).ok_or_else(|| cx.refuse(text!("core.not_now")))?;
    if zen_of(cx, this) < Some(zen.0.into()) {
        return Err(cx.refuse(text!("core.zen_needed", zen = zen)));
    }
    note_taking(cx, this.account)?;
    cx.call.draft.add_to(Counter::Zen(id), -i64::from(zen.0));
    let reason = cx.call.running.script.ledger_reason;
    cx.later(Sort::Taking, 200, move |world| report_zen(world.charge_zen(id, zen, reason)))
}

pub(super) fn give_zen(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let zen = arguments.take().zen()?;
    if zen == Zen(0) {
        return Ok(Value::Nil);
    }
    let fits = zen_of(cx, this).is_some_and(|held| held + i64::from(zen.0) <= Zen::MAX.0.into());
    match able_to_deal(cx.world, this).filter(|_| fits) {
        Some((id, _)) => {
            cx.call.draft.add_to(Counter::Zen(id), zen.0.into());
            let reason = cx.call.running.script.ledger_reason;
            cx.later(Sort::Giving, 200, move |world| report_zen(world.give_zen(id, zen, reason)))
        }
        None if cx.is_asker(this.account) => {
            Err(cx.refuse(if fits { text!("core.not_now") } else { text!("lua.purse_full") }))
        }
        None => send(
            cx,
            Parcel { to: this.recipient(), key: None, zen, items: Vec::new(), note: text!("lua.prize") },
        ),
    }
}

struct Parcel {
    to: Recipient,
    /// An account gets one delivery with each key.
    key: Option<String>,
    zen: Zen,
    items: Vec<ItemView>,
    note: Text,
}

fn send(cx: &mut Cx, Parcel { to, key, zen, items, note }: Parcel) -> Result<Value> {
    let steps = STEPS_PER_DELIVERED_ITEM * (1 + items.len() as u64);
    cx.call.draft.add_to(Counter::Parcels, key.is_none().into());
    cx.later(Sort::Effect, steps, move |world| match key {
        Some(key) => world.refund(to, &key, zen, &items, note),
        None => world.send_goods(to, zen, &items, note),
    })
}

pub(super) fn deliver(cx: &mut Cx, to: Recipient, arguments: &mut Arguments) -> Result<Value> {
    let options = arguments.take().options(cx.lua, &["items", "zen", "note", "key"])?;
    let items = options.get("items").optional(|it| items_in(cx, it, true))?.unwrap_or_default();
    let zen = options.get("zen").optional(Argument::zen)?.unwrap_or_default();
    let note = options.get("note").optional(|it| it.text(cx.lua))?.unwrap_or_else(|| text!("lua.prize"));
    let key = options.get("key").optional(Argument::string)?;
    if key.as_ref().is_some_and(|key| key.len() > LONGEST_KEY || key.contains(char::is_control)) {
        return Err(options.get("key").is_not(&format!("one line of up to {LONGEST_KEY} bytes")));
    }
    if items.is_empty() && zen == Zen(0) {
        return Ok(Value::Nil);
    }
    let key = key.map(|key| format!("lua.{}/{key}", cx.call.running.script.name));
    send(cx, Parcel { to, key, zen, items, note })
}
