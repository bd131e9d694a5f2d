//! Using a jewel on an item.

use devias_protocol::{Harmony, ItemKind, ServerMessage, Slot, Storage};
use rand::seq::IndexedRandom;

use crate::actors::Ctx;
use crate::data::items::{Item, ItemDefinition, ItemState, Jewel, OptionKind, Raises};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Reason;
use crate::text;

/// Clients offer to mend a Fenrir with this jewel, and in no other way.
const BLESS: ItemKind = ItemKind::new(14, 13);
const FENRIR: ItemKind = ItemKind::new(13, 37);

fn refusal() -> Text {
    text!("core.jewel_does_not_apply")
}

/// Uses the jewel in `slot` on the item in the bag's slot `target`. A jewel that fails is used up too, but a
/// refused one is kept.
pub(crate) fn apply_jewel(
    cx: &mut Ctx,
    id: PlayerId,
    slot: Slot,
    used: ItemState,
    jewel: &Jewel,
    target: Slot,
) -> Result<(), Text> {
    let in_bag = cx.players[id]
        .belongings()
        .get(Storage::INVENTORY, target)
        .filter(|item| !target.is_worn() && target != slot && !item.is_lent());
    let item = in_bag.ok_or_else(refusal)?;
    let before = item.state;
    let after = match (used.kind, before.kind) {
        (BLESS, FENRIR) => cx.data.items.mended(before).ok_or_else(refusal)?,
        _ => try_to_raise(cx, jewel, before)?,
    };
    cx.players[id].hero.items.set_state(Storage::INVENTORY, target, after);
    cx.send(id, ServerMessage::SlotFilled { slot: target, item: after.view() });
    let cause = cx.new_deal(Reason::Jewel);
    cx.book_differences(cx.place_of(id), &[item], &[Item { state: after, ..item }], &cause);
    cx.use_up_for(id, slot, used, &cause);
    cx.confirm_when_saved();
    Ok(())
}

/// Rolls the jewel's chance, and returns what the item becomes by success or by failure.
fn try_to_raise(cx: &mut Ctx, jewel: &Jewel, before: ItemState) -> Result<ItemState, Text> {
    let data = cx.data.clone();
    let definition =
        data.items.get(before.kind).filter(|definition| !definition.ammunition).ok_or_else(refusal)?;
    let mut after = before;
    let (step, highest) = match jewel.raises {
        Raises::Level if definition.is_gear() => (&mut after.level, definition.max_level),
        Raises::Level => return Err(refusal()),
        Raises::Harmony => return try_to_add_harmony(cx, jewel, definition, before),
        Raises::HarmonyLevel => return try_to_refine(cx, jewel, definition, before),
        Raises::Option => {
            (&mut after.option, data.items.option_numbers(definition, OptionKind::Normal).pop().unwrap_or(0))
        }
    };
    if *step >= highest.min(jewel.up_to) {
        return Err(refusal());
    }
    *step = jewel.step_after(*step, jewel.chance_on(before).happens(&mut cx.rng));
    // A new level changes the full durability, which `at_level` works out from the old level.
    let mut after = data.items.at_level(ItemState { level: before.level, ..after }, after.level);
    // Wings draw which option they get with its first level, and forget it with its last.
    if (before.option == 0) != (after.option == 0) {
        let variants = data.items.option_variants(definition);
        after.option_kind = variants.choose(&mut cx.rng).copied().filter(|_| after.option > 0).unwrap_or(0);
    }
    Ok(after)
}

/// Draws one of the harmony options that the item's level allows. A failure leaves the item as it is.
fn try_to_add_harmony(
    cx: &mut Ctx,
    jewel: &Jewel,
    definition: &ItemDefinition,
    item: ItemState,
) -> Result<ItemState, Text> {
    if item.harmony.is_some() || item.ancient.is_some() || item.sockets.count() > 0 {
        return Err(refusal());
    }
    let allowed = definition.harmony_options().iter().filter(|option| *option.levels.start() <= item.level);
    let allowed: Vec<_> = allowed.collect();
    let drawn = allowed.choose_weighted(&mut cx.rng, |option| option.weight).map_err(|_| refusal())?;
    let harmony = Harmony { option: drawn.number, level: *drawn.levels.start() };
    Ok(ItemState { harmony: jewel.chance_on(item).happens(&mut cx.rng).then_some(harmony), ..item })
}

/// Raises a harmony option by a level. It is refused at the item's own level, above which the option would stop working.
fn try_to_refine(
    cx: &mut Ctx,
    jewel: &Jewel,
    definition: &ItemDefinition,
    item: ItemState,
) -> Result<ItemState, Text> {
    let (harmony, option) = item.harmony.zip(definition.harmony_option(item)).ok_or_else(refusal)?;
    if harmony.level >= jewel.up_to.min(*option.levels.end()) {
        return Err(refusal());
    }
    if harmony.level >= item.level {
        return Err(text!("core.refine_needs_level"));
    }
    let level = jewel.step_after(harmony.level, jewel.chance_on(item).happens(&mut cx.rng));
    Ok(ItemState { harmony: Some(Harmony { level: level.max(*option.levels.start()), ..harmony }), ..item })
}
