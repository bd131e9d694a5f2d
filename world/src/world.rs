use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use devias_protocol::MapId;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use slotmap::SlotMap;

use crate::accounts::{Accounts, AdminLog};
use crate::characters::{Players, Proposals, Recoveries};
use crate::chat::{Posters, Site};
use crate::combat::{Assailants, Attackers, WoundsOfMonsters};
use crate::drops::DropTables;
use crate::feature_state::FeatureStates;
use crate::items::{BagSlots, Drinkers, DropId, GroundDrop, Ownerships, Wear};
use crate::maps::{Inspections, Instances};
use crate::mini_games::{Sessions, Tables, Timetable};
use crate::monsters::{Crews, Monster, Posts, Summons};
use crate::outbox::Outbox;
use crate::panels::Screens;
use crate::party::Parties;
use crate::plugins::{Notice, Plugins, Vetoes};
use crate::saving::{Books, Claims, Deliveries, Purses, Run, SavedStates, Saving, Scores, Serials};
use crate::skills::{Casters, SkillLists};
use crate::time::{Timer, Timers};
use crate::*;

/// One channel's whole game. Its methods are grouped by concept: items, maps, monsters, mini-games and so on.
///
/// Ids of players, monsters and sessions that are gone are harmless: a query gives `None`, an action does nothing.
pub struct World {
    pub(crate) data: Arc<GameData>,
    pub(crate) now: Moment,
    pub(crate) calendar: Calendar,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) timers: Timers<Timer>,
    /// What later layers and plugins have yet to hear of in this step.
    pub(crate) notices: VecDeque<Notice>,

    pub(crate) outbox: Outbox,
    pub(crate) serials: Serials,
    pub(crate) saving: Saving,
    pub(crate) books: Books,

    pub(crate) instances: Instances,
    pub(crate) standing_maps: BTreeMap<MapId, InstanceId>,

    pub(crate) accounts: Accounts,
    pub(crate) players: Players,
    pub(crate) monsters: SlotMap<MonsterId, Monster>,
    pub(crate) ground: SlotMap<DropId, GroundDrop>,

    pub(crate) features: FeatureStates,
}

/// The state of every feature, as it is before anything is loaded. A new feature adds its own here.
fn feature_states(registry: Arc<Registry>, site: Option<String>) -> FeatureStates {
    let mut states = FeatureStates::default();
    states.add(Vetoes::new(|cx, attempt| cx.ask_vetoes(attempt)));
    states.add(AdminLog::default());
    states.add(Deliveries::default());
    states.add(SavedStates::default());
    states.add(Purses::default());
    states.add(Claims::default());
    states.add(Scores::default());
    states.add(Proposals::default());
    states.add(Parties::default());
    states.add(Assailants::default());
    states.add(SkillLists::default());
    states.add(Inspections::default());
    states.add(Wear::default());
    states.add(BagSlots::default());
    states.add(Ownerships::default());
    states.add(Crews::default());
    states.add(Posts::default());
    states.add(Summons::default());
    states.add(DropTables::default());
    states.add(Attackers::default());
    states.add(WoundsOfMonsters::default());
    states.add(Casters::default());
    states.add(Drinkers::default());
    states.add(Recoveries::default());
    states.add(Plugins::new(registry));
    states.add(Screens::default());
    states.add(Timetable::default());
    states.add(Sessions::default());
    states.add(Tables::default());
    states.add(Posters::default());
    states.add(Site(site));
    states
}

/// A world with every standing map populated. No plugin's code runs before its first step, where a panic can be caught.
pub(crate) fn new_world(game: Game, settings: ChannelSettings, mut run: Run, now: Now) -> World {
    let mut cx = World {
        data: game.data,
        now: now.moment,
        calendar: Calendar::new(settings.time_zone, now.wall, settings.rehearsal),
        rng: ChaCha8Rng::from_seed(settings.seed),
        timers: Timers::new(),
        notices: VecDeque::new(),
        outbox: Outbox::default(),
        serials: Serials::new(run.number),
        saving: Saving::new(run.number),
        books: Books::default(),
        instances: SlotMap::default(),
        standing_maps: BTreeMap::new(),
        accounts: Accounts::new(settings.max_players),
        players: Players::default(),
        monsters: SlotMap::default(),
        ground: SlotMap::default(),
        features: feature_states(game.registry, settings.site),
    };
    for feature in cx.features.iter_mut() {
        feature.adopt_run(&mut run);
    }
    cx.open_standing_maps();
    cx.notices.push_back(Notice::Starting);
    cx.notify(Event::Started);
    cx.check_timetable();
    cx.start_chores();
    cx
}

impl World {
    /// All definitions. Clone the `Arc` to keep them while changing the world.
    pub fn data(&self) -> &Arc<GameData> {
        &self.data
    }

    /// Game time.
    pub fn now(&self) -> Moment {
        self.now
    }

    /// The date and the time of day.
    pub fn calendar(&self) -> &Calendar {
        &self.calendar
    }

    /// The only source of randomness that keeps a replay the same.
    pub fn rng(&mut self) -> &mut (impl rand::Rng + use<>) {
        &mut self.rng
    }

    /// `None` once it has left.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(id)
    }

    /// All characters in the world.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter()
    }

    /// Ends one input or timer: hooks run, panels are drawn, and then what it emitted goes out or waits for its checkpoint.
    pub(crate) fn finish_step(&mut self) {
        self.handle_notices();
        self.draw_screens();
        let now = self.present();
        self.outbox.finish_step(self.saving.take_awaited(), now);
    }
}
