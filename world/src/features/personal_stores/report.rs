//! What became of a store while its keeper was offline. It is saved with each sale, and told at the next login.

use devias_protocol::{ItemView, Name, Zen};
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::features::saved_state;
use crate::features::saved_state::SavedState;
use crate::kernel::PlayerId;
use crate::kernel::texts::Thousands;
use crate::ledger::Owner;
use crate::text;

/// What a keeper has yet to hear. A store holds 32 items and cannot be restocked offline, which limits the sales.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OfflineReport {
    sales: Vec<Sale>,
    ending: Option<Ending>,
}

impl SavedState for OfflineReport {
    const KEY: &str = "stores.report";
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Sale {
    pub item: ItemView,
    pub buyer: Name,
    pub price: Zen,
}

/// Why a store closed when its keeper would have expected it to stay open.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Ending {
    /// The channel had as many offline stores as it may.
    NoRoom,
    /// The keeper stood outside a safe zone.
    NotSafe,
    ByAdmin,
}

fn report_of(cx: &Ctx, id: PlayerId) -> OfflineReport {
    saved_state::state(cx, Owner::character(&cx.players[id])).unwrap_or_default()
}

fn save_report(cx: &mut Ctx, id: PlayerId, report: &OfflineReport) {
    if let Err(error) = saved_state::save_state(cx, Owner::character(&cx.players[id]), report) {
        tracing::error!("the report of a store cannot be saved: {error}");
    }
}

/// Notes a sale for a keeper who is offline.
pub(super) fn note_sale(cx: &mut Ctx, id: PlayerId, sale: Sale) {
    let mut report = report_of(cx, id);
    report.sales.push(sale);
    save_report(cx, id, &report);
}

/// Notes why the store of a keeper who is offline, or about to be, is closing.
pub(super) fn note_ending(cx: &mut Ctx, id: PlayerId, ending: Ending) {
    let report = OfflineReport { ending: Some(ending), ..report_of(cx, id) };
    save_report(cx, id, &report);
}

/// Tells a player who has entered the world what its store sold meanwhile, and forgets that.
pub(crate) fn tell_of_offline_sales(cx: &mut Ctx, id: PlayerId) {
    let report = report_of(cx, id);
    if report == OfflineReport::default() {
        return;
    }
    for Sale { item, buyer, price } in &report.sales {
        cx.tell(id, text!("stores.sold", buyer = buyer, item = cx.data.items.describe(item), zen = price));
    }
    // The client's log shows only its last lines, so the sum comes after the sales.
    if !report.sales.is_empty() {
        let total = Thousands(report.sales.iter().map(|sale| u64::from(sale.price.0)).sum());
        cx.tell(id, text!("stores.sold_offline", count = report.sales.len(), zen = total));
    }
    match report.ending {
        Some(Ending::NoRoom) => cx.tell(id, text!("stores.no_room_offline")),
        Some(Ending::NotSafe) => cx.tell(id, text!("stores.not_safe_offline")),
        Some(Ending::ByAdmin) => cx.tell(id, text!("stores.closed_by_admin")),
        None => {}
    }
    save_report(cx, id, &OfflineReport::default());
}
