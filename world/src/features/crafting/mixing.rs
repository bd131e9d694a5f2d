//! Pressing a machine's button. What is in a machine still belongs to its owner, and is saved.

use devias_protocol::{ItemView, MixResult, ServerMessage, Storage, Tax};
use rand::RngExt;

use crate::actors::{Ctx, Event};
use crate::data::crafting::{Fate, Job, Mix, Outcome, Work};
use crate::data::items::{Belongings, Item, PlacedItem};
use crate::features::vetoes::Attempt;
use crate::features::{conditions, deliveries, taxes, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Cause, Place, Reason};
use crate::seed::Chance;
use crate::text;

/// Mixes what lies in the player's machine. `guess` is the number of the recipe that the client expects, and `socket`
/// the one to fill or to empty.
pub(crate) fn mix(cx: &mut Ctx, id: PlayerId, guess: u8, socket: u8) {
    if let Err((result, reason)) = try_mix(cx, id, guess, socket) {
        cx.send(id, ServerMessage::Mixed { result, item: ItemView::default() });
        cx.tell(id, reason);
    }
}

fn try_mix(cx: &mut Ctx, id: PlayerId, guess: u8, socket: u8) -> Result<(), (MixResult, Text)> {
    let data = cx.data.clone();
    let player = &cx.players[id];
    let machine = player.machine().ok_or((MixResult::WrongItems, text!("core.not_now")))?;
    deliveries::check_few_deliveries_wait(cx, id).map_err(|reason| (MixResult::WrongItems, reason))?;
    let offered: Vec<PlacedItem> = player.belongings().in_storage(machine).copied().collect();
    let recipes = data.recipes.iter().filter(|recipe| Some(recipe.window) == player.npc_window());
    // A mounted sphere leaves all that its removal takes in the grid, so a repeated request would destroy it.
    let recipes = recipes
        .filter(|recipe| machine != Storage::SPHERE_MOUNTING || recipe.work != Some(Work::RemoveSphere));
    // The items decide; the client's number only settles a tie.
    let mix = recipes
        .filter_map(|recipe| recipe.mix_of(&offered, &data.items))
        .min_by_key(|mix| mix.recipe.number != guess)
        .ok_or((MixResult::WrongItems, text!("core.no_recipe")))?;
    if player.level() < mix.recipe.min_level {
        return Err((MixResult::LevelTooLow, text!("core.level_needed", level = mix.recipe.min_level)));
    }
    vetoes::check_vetoes(cx, Attempt::Mix { player: id, recipe: mix.recipe.number })
        .map_err(|reason| (MixResult::WrongItems, reason))?;
    let fee = taxes::with_tax(cx, id, Tax::Mix, mix.fee);
    let purse = player.character().zen.checked_sub(fee);
    let purse = purse.ok_or((MixResult::NotEnoughZen, text!("core.zen_needed", zen = fee)))?;
    // The products are made before the roll, so that a lack of room is a refusal and does not give the roll away.
    let products =
        products_of(cx, &mix, machine, socket).map_err(|reason| (MixResult::WrongItems, reason))?;
    let bonus = conditions::mix_bonus(cx, mix.recipe.number);
    let succeeded = Chance::new(mix.chance.value() + bonus.value()).happens(&mut cx.rng);
    let left = if succeeded { products } else { remains_of(cx, &mix) };
    let listed = left.views(machine);
    let mut belongings = cx.players[id].belongings().clone();
    belongings.split_off(machine);
    let belongings = belongings.joined(&left);
    let outcome = if succeeded { "succeeded" } else { "failed" };
    let detail = Some(Text::plain(format!("recipe {}, {outcome}", mix.recipe.number)));
    let cause = Cause { detail, ..cx.new_deal(Reason::Mix) };
    cx.book_bag(id, &belongings, &cause);
    cx.book_payment_for((cx.place_of(id), Place::Mint), fee, cause);
    taxes::collect(cx, id, Tax::Mix, mix.fee);
    cx.players[id].hero.items = belongings;
    cx.players[id].hero.character.zen = purse;
    cx.show_zen(id);
    let reply = match listed.first().filter(|_| succeeded) {
        Some((_, item)) => ServerMessage::Mixed { result: MixResult::Succeeded, item: *item },
        None => ServerMessage::Mixed { result: MixResult::Failed, item: ItemView::default() },
    };
    cx.send(id, reply);
    // The reply shows one product at most, so anything else needs the whole list.
    if !succeeded || listed.len() > 1 {
        cx.send(id, ServerMessage::ChaosMachineItems(listed));
    }
    cx.notify(Event::Mixed { player: id, recipe: mix.recipe.number, succeeded });
    cx.confirm_when_saved();
    Ok(())
}

/// Returns the products as they would lie in the machine, or the reason why they cannot be made. An item that is
/// upgraded or changed keeps its id.
fn products_of(cx: &mut Ctx, mix: &Mix, machine: Storage, socket: u8) -> Result<Belongings, Text> {
    let data = cx.data.clone();
    let mut products = Belongings::default();
    for _ in 0..mix.products {
        let product = match (mix.upgraded, mix.recipe.work) {
            (Some(PlacedItem { item, .. }), _) => {
                Item { state: data.items.at_level(item.state, item.state.level + 1), ..item }
            }
            (None, Some(work)) => product_of_work(cx, mix, work, socket)?,
            (None, None) => {
                let view = mix.recipe.product.roll(mix.level, mix.chance, &data.items, &mut cx.rng);
                cx.create_item(view.ok_or(text!("core.no_recipe"))?)
            }
        };
        let slot = products.free_slot(machine, product.state.kind, &data.items);
        products.put(machine, slot.ok_or(text!("core.mix_no_room"))?, product);
    }
    Ok(products)
}

fn product_of_work(cx: &mut Ctx, mix: &Mix, work: Work, socket: u8) -> Result<Item, Text> {
    let subject = mix.subject().ok_or(text!("core.no_recipe"))?.item;
    let others = mix.parts.iter().map(|(_, part)| part.item).filter(|item| item.id != subject.id);
    let others: Vec<_> = others.map(|item| item.state).collect();
    let wins_bonus = mix.recipe.socket_bonus_chance.happens(&mut cx.rng);
    let job = Job { subject: subject.state, others: &others, socket, wins_bonus };
    Ok(match work.outcome(&job, &cx.data.items)? {
        Outcome::Changed(state) => Item { state, ..subject },
        Outcome::New(view) => cx.create_item(view),
    })
}

/// Returns what a failed mix leaves in the machine, which is the ingredients that are kept or only downgraded.
fn remains_of(cx: &mut Ctx, mix: &Mix) -> Belongings {
    let spared = mix.parts.iter().filter(|(ingredient, _)| ingredient.on_failure != Fate::Lost);
    let remains = spared.map(|(ingredient, placed)| {
        if ingredient.on_failure == Fate::Kept {
            return *placed;
        }
        let items = &cx.data.items;
        let before = placed.item.state;
        let mut state = items.at_level(before, cx.rng.random_range(0..before.level.max(1)));
        // An excellent or ancient item keeps its skill, and any other keeps it half of the time.
        let is_excellent = items.get(state.kind).is_some_and(|kind| kind.is_excellent(state));
        state.skill &= is_excellent || state.ancient.is_some() || cx.rng.random();
        state.option = state.option.saturating_sub(cx.rng.random_range(0..=1));
        state.option_kind = if state.option == 0 { 0 } else { state.option_kind };
        PlacedItem { item: Item { state, ..placed.item }, ..*placed }
    });
    Belongings::new(remains.collect())
}
