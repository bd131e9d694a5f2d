//! Three reels with the same stops.

use devias_world::panels::{Panel, PanelId, Part, Symbol};
use devias_world::rand::RngExt;
use devias_world::seed::{Complaint, Seed};
use devias_world::{Argument, Command, PluginError, Text, text};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::cookies::Cookies;
use crate::patron::{Game, Patron};
use crate::wager::{Amount, On, Wager};
use crate::{Desk, View};

pub const PANEL: PanelId = PanelId("slots");
pub(crate) const FILE: &str = "seed-data/saucer/slots.csv";

/// Payouts are all that is returned, as multiples of the wager.
pub(crate) struct Face {
    /// The symbol's name in the file, by which spins and badges are saved.
    id: String,
    pub symbol: Symbol,
    stops: u16,
    triple: u16,
    pair: u16,
    is_jackpot: bool,
}

impl Face {
    /// The key that the server's first triple of it claims.
    pub fn badge(&self) -> String {
        format!("saucer.first_triple.{}", self.id)
    }
}

pub struct Reels {
    pub(crate) faces: Vec<Face>,
}

impl Reels {
    pub fn load(seed: &Seed) -> Reels {
        let mut faces: Vec<Face> = Vec::new();
        let mut names = std::collections::BTreeSet::new();
        for row in seed.table(FILE, "symbol") {
            let id: String = row.get("symbol");
            let symbol = Symbol { name: Text::phrase(&id), picture: row.get("picture") };
            row.require_new(names.insert(id.clone()), "symbol", &id);
            let [triple, pair] = ["triple_pays", "pair_pays"].map(|key| row.get_as(key, 0..=1000u16));
            faces.push(Face {
                id,
                symbol,
                stops: row.get_as("stops", 1..=1000u16),
                triple,
                pair,
                is_jackpot: row.or_default("jackpot"),
            });
        }
        if faces.is_empty() && seed.is_clean() {
            seed.complain(FILE, 1, Complaint::new("the reels have no symbols", "add a row for each"));
        }
        Reels { faces }
    }

    /// On each reel.
    pub fn stops(&self) -> usize {
        self.faces.iter().map(|face| usize::from(face.stops)).sum()
    }

    fn faces_at(&self, stops: [usize; 3]) -> [&Face; 3] {
        let strip = self.faces.iter().flat_map(|face| std::iter::repeat_n(face, face.stops.into()));
        stops.map(|stop| strip.clone().cycle().nth(stop).expect("loading refuses empty reels"))
    }

    /// The face that shows more than once, and how often.
    fn matched(&self, stops: [usize; 3]) -> Option<(&Face, usize)> {
        let shown = self.faces_at(stops);
        let count = |face: &Face| shown.iter().filter(|other| other.symbol == face.symbol).count();
        shown.into_iter().map(|face| (face, count(face))).find(|(_, count)| *count > 1)
    }

    /// All that comes back, the wager included.
    pub fn pays(&self, stops: [usize; 3], wager: Cookies) -> Cookies {
        wager.times(
            self.matched(stops).map_or(0, |(face, count)| if count == 3 { face.triple } else { face.pair }),
        )
    }

    pub(crate) fn return_to_player(&self) -> f64 {
        let all = self.stops() as f64;
        let returned = |face: &Face| {
            let stops = f64::from(face.stops);
            stops.powi(3) * f64::from(face.triple)
                + 3.0 * stops.powi(2) * (all - stops) * f64::from(face.pair)
        };
        self.faces.iter().map(returned).sum::<f64>() / all.powi(3)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spin {
    wager: Wager,
    /// By name, since the admin may change the reels.
    shown: [String; 3],
    returned: Cookies,
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.panel(PANEL, draw)?;
    let command = Command::new("slots", text!("saucer.help_slots")).takes(&[Argument::Optional("AMOUNT")]);
    desk.command(command, |patron, visitor, arguments| {
        if let Some(amount) = arguments.optional()? {
            spin(patron, amount)?;
        }
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })
}

pub(crate) fn spin(patron: &mut Patron, amount: Amount) -> Result<(), Text> {
    let reels = &patron.settings.reels;
    let wager = patron.place_wager(On::Slots, amount)?;
    let stops = [(); 3].map(|()| patron.world.rng().random_range(0..reels.stops()));
    let returned = reels.pays(stops, wager.amount);
    patron.settle(wager, wager.amount, returned)?;
    patron.record.slots =
        Some(Spin { wager, shown: reels.faces_at(stops).map(|face| face.id.clone()), returned });
    if let Some((face, 3)) = reels.matched(stops) {
        celebrate_triple(patron, face, returned);
    }
    Ok(())
}

fn celebrate_triple(patron: &mut Patron, face: &Face, returned: Cookies) {
    let world = &mut *patron.world;
    let symbol = &face.symbol.name;
    let name = world.name_of(patron.account).unwrap_or_default();
    patron.record.count(Feat::Triples);
    if face.is_jackpot {
        patron.record.count(Feat::Jackpots);
        world.announce_to_all(text!("saucer.jackpot", name = name, returned = returned));
    }
    world.claim(&face.badge(), patron.account, text!("saucer.first_triple", name = name, symbol = symbol));
}

fn draw(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Slots);
    let faces = &view.settings.reels.faces;
    let strip: Vec<_> = faces.iter().map(|face| face.symbol.clone()).collect();
    let called = |id: &String| {
        let known = faces.iter().find(|face| face.id == *id).map(|face| face.symbol.clone());
        known.unwrap_or(Symbol { name: Text::phrase(id), picture: "?".into() })
    };
    let shown = match &view.record.slots {
        Some(spin) => spin.shown.iter().map(called).collect(),
        None => strip.iter().rev().cycle().take(3).cloned().collect(),
    };
    panel.parts.push(Part::Reels { spin: view.record.tally(Game::Slots).played, shown, strip });
    let last = view.record.slots.as_ref().map(|spin| (spin.wager, spin.wager.amount, spin.returned));
    panel.parts.extend(view.outcome(PANEL, last));
    view.offer_wagers(&mut panel, On::Slots, text!("saucer.spin"));
    let times = |factor: u16| text!("saucer.times", factor = factor);
    let row = |face: &Face| {
        let name = &face.symbol.name;
        let name = if face.is_jackpot { text!("saucer.jackpot_symbol", symbol = name) } else { name.clone() };
        vec![name, times(face.triple), times(face.pair)]
    };
    panel.details.push(Part::Table {
        caption: text!("saucer.pays"),
        head: vec![text!("saucer.symbol"), text!("saucer.three_alike"), text!("saucer.two_alike")],
        rows: faces.iter().rev().map(row).collect(),
    });
    panel
}
