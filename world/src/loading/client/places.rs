//! Compares `warps.csv` and the maps' gates with the client's tables.

use std::collections::BTreeMap;

use devias_protocol::{GateId, MapId};

use super::report::{Comparison, letters};
use super::rows_of;
use super::tables::{ClientGate, ClientWarp};
use crate::data::maps::Maps;
use crate::seed::{Origin, Record, Seed};

const WARPS: &str = "seed-data/warps.csv";

pub(super) fn compare_warps(
    comparison: &mut Comparison,
    seed: &Seed,
    maps: &Maps,
    table: &BTreeMap<u16, ClientWarp>,
    has_names: bool,
) {
    for (index, origin) in rows_of(seed, WARPS, "index", |row| row.get::<u16>("index")) {
        let Some(own) = maps.warps.get(&index) else { continue };
        let mut subject = comparison.of(format!("warp {index}"), &own.name, &origin);
        // A client may list the warp at another index, which the server serves too.
        let means_it = |listed: &u16| maps.warp(*listed).is_some_and(|meant| std::ptr::eq(meant, own));
        let Some((_, shown)) = table.iter().find(|(listed, _)| means_it(listed)) else {
            subject.only_on_server();
            continue;
        };
        if has_names {
            let same = shown.names.iter().find(|name| letters(name) == letters(&own.name));
            subject.compare_name(same.unwrap_or(&shown.names[0]));
        }
        subject.compare("gate", own.to.0, shown.gate);
        subject.compare("level", own.level, shown.level);
        subject.compare("fee", own.fee.0, shown.fee);
    }
    for (index, shown) in table.iter().filter(|(index, _)| maps.warp(**index).is_none()) {
        comparison.of(format!("warp {index}"), &shown.names[0], &Origin::of_file(WARPS)).only_in_client();
    }
}

pub(super) fn compare_gates(
    comparison: &mut Comparison,
    seed: &Seed,
    maps: &Maps,
    table: &BTreeMap<GateId, ClientGate>,
) {
    for path in seed.documents_in("maps") {
        let file = seed.document(&path);
        let map = maps.get(MapId(file.get("number")));
        let arrivals = gates_in(&file, "arrivals");
        let gates = gates_in(&file, "gates");
        file.skip();
        let Some(map) = map else { continue };
        // The server alone says where a player arrives. The client's table only says on which map it expects that.
        for (id, origin) in arrivals {
            if let Some(shown) = table.get(&id) {
                let mut subject = comparison.of(format!("gate {}", id.0), &map.name, &origin);
                subject.compare("map", map.id.0, shown.map.0);
            }
        }
        for (own, (_, origin)) in map.gates.iter().zip(gates) {
            let mut subject = comparison.of(format!("gate {}", own.id.0), &map.name, &origin);
            let Some(shown) = table.get(&own.id).filter(|shown| shown.is_entrance) else {
                subject.only_on_server();
                continue;
            };
            subject.compare("map", map.id.0, shown.map.0);
            subject.compare("area", own.area, shown.area);
            subject.compare("to", own.to.0, shown.to.0);
            subject.compare("level", own.level, shown.level);
        }
        for (id, shown) in table {
            if shown.is_entrance && shown.map == map.id && !map.gates.iter().any(|own| own.id == *id) {
                comparison.of(format!("gate {}", id.0), &map.name, &Origin::of_file(&path)).only_in_client();
            }
        }
    }
}

/// Returns the number and the line of each entry in one of a map's lists.
fn gates_in(file: &Record, list: &'static str) -> Vec<(GateId, Origin)> {
    let placed = |entry: Record| {
        let found = (GateId(entry.get("gate")), entry.origin("gate"));
        entry.skip();
        found
    };
    file.sections(list).into_iter().map(placed).collect()
}
