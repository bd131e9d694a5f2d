use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use devias_protocol::{MapId, MonsterKind};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use slotmap::SlotMap;

use crate::accounts::Accounts;
use crate::characters::Players;
use crate::drops::DropTable;
use crate::items::{DropId, GroundDrop};
use crate::maps::Instances;
use crate::mini_games::{Session, Tables, Timetable};
use crate::monsters::{Crew, Monster};
use crate::outbox::Outbox;
use crate::panels::Screens;
use crate::party::Party;
use crate::plugins::Notice;
use crate::saving::{Books, Claims, Deliveries, Purses, Run, SavedStates, Saving, Scores, Serials};
use crate::time::Timers;
use crate::*;

/// One channel's whole game. Its methods are grouped by concept: items, maps, monsters, mini-games and so on.
///
/// Ids of players, monsters and sessions that are gone are harmless: a query gives `None`, an action does nothing.
pub struct World {
    pub(crate) data: Arc<GameData>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) now: Moment,
    pub(crate) calendar: Calendar,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) timers: Timers,
    pub(crate) outbox: Outbox,
    /// What hooks and mini-games have yet to hear of in this step.
    pub(crate) notices: VecDeque<Notice>,
    /// Whose code is running. After a panic it names the culprit.
    pub(crate) running_plugin: std::cell::Cell<Option<&'static str>>,

    pub(crate) accounts: Accounts,
    pub(crate) players: Players,
    pub(crate) parties: SlotMap<PartyId, Party>,
    pub(crate) instances: Instances,
    pub(crate) standing_maps: BTreeMap<MapId, InstanceId>,
    pub(crate) monsters: SlotMap<MonsterId, Monster>,
    /// Those whose dead come back, each with its instance.
    pub(crate) crews: SlotMap<Crew, InstanceId>,
    pub(crate) ground: SlotMap<DropId, GroundDrop>,
    pub(crate) sessions: SlotMap<SessionId, Session>,
    pub(crate) timetable: Timetable,
    pub(crate) tables: Tables,
    pub(crate) screens: Screens,
    /// The address of the players' site.
    pub(crate) site: Option<String>,
    /// By map, monster and level, built at the first kill.
    pub(crate) drop_tables: BTreeMap<(MapId, MonsterKind, u16), Arc<DropTable>>,

    pub(crate) serials: Serials,
    pub(crate) saving: Saving,
    pub(crate) deliveries: Deliveries,
    pub(crate) states: SavedStates,
    pub(crate) purses: Purses,
    pub(crate) books: Books,
    pub(crate) claims: Claims,
    pub(crate) scores: Scores,
}

impl World {
    pub(crate) fn new(game: Game, settings: ChannelSettings, run: Run, now: Now) -> World {
        let mut world = World {
            data: game.data,
            registry: game.registry,
            now: now.moment,
            calendar: Calendar::new(settings.time_zone, now.wall, settings.rehearsal),
            rng: ChaCha8Rng::from_seed(settings.seed),
            timers: Timers::default(),
            outbox: Outbox::default(),
            notices: VecDeque::new(),
            running_plugin: Default::default(),
            accounts: Accounts::new(settings.max_players),
            players: Players::default(),
            parties: SlotMap::default(),
            instances: SlotMap::default(),
            standing_maps: BTreeMap::new(),
            monsters: SlotMap::default(),
            crews: SlotMap::default(),
            ground: SlotMap::default(),
            sessions: SlotMap::default(),
            drop_tables: BTreeMap::new(),
            serials: Serials::new(run.number),
            saving: Saving::new(run.number),
            deliveries: Deliveries::default(),
            states: SavedStates::default(),
            purses: Purses::default(),
            books: Books::default(),
            claims: Claims::new(run.claims),
            scores: Scores::default(),
            timetable: Timetable::default(),
            tables: Tables::default(),
            screens: Screens::default(),
            site: settings.site,
        };
        world.restore_tables(&run.states);
        world.states.adopt(run.states);
        world.open_standing_maps();
        world.purses.adopt(run.balances);
        world.start_plugins();
        world
    }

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
        self.run_hooks();
        self.draw_screens();
        let now = self.present();
        self.outbox.finish_step(self.saving.take_awaited(), now);
    }
}
