//! Making a world.

use std::collections::{BTreeMap, VecDeque};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use slotmap::SlotMap;

use super::channel::ChannelSettings;
use super::commands::{Posters, Site};
use super::social::SocialSeen;
use crate::actors::{Accounts, Ctx, Event, Notice, Players};
use crate::features::absent_npcs::AbsentNpcs;
use crate::features::account_orders::AccountOrders;
use crate::features::admin_log::AdminLog;
use crate::features::channel_messages::SentMessages;
use crate::features::chat::HiddenWhisperers;
use crate::features::claims::Claims;
use crate::features::combat::{Attackers, WoundsOfMonsters};
use crate::features::conditions::Conditions;
use crate::features::consumables::Drinkers;
use crate::features::deliveries::Deliveries;
use crate::features::equipment::Wear;
use crate::features::experience::Reminders;
use crate::features::extending::UnshownBags;
use crate::features::gens::Speakers;
use crate::features::ground::Ownerships;
use crate::features::guilds::{Described, GuildRequests, Questions};
use crate::features::held_items::HeldItems;
use crate::features::helper::{Helpers, Hunts};
use crate::features::instances;
use crate::features::known_gens::KnownGens;
use crate::features::known_guilds::KnownGuilds;
use crate::features::learning::{LentSkills, SkillLists};
use crate::features::loot::DropTables;
use crate::features::map_gear::Inspections;
use crate::features::messenger::Messengers;
use crate::features::open_stores::{OpenStores, StoreVisits};
use crate::features::outlaws::{Assailants, Sides};
use crate::features::own_shops::Visits;
use crate::features::party::{Draftees, Parties};
use crate::features::presence::Presence;
use crate::features::proposals::Proposals;
use crate::features::publishing::Publications;
use crate::features::purses::Purses;
use crate::features::rates::RateHooks;
use crate::features::recovery::Recoveries;
use crate::features::relay::OwnChannel;
use crate::features::respawn_places::{RespawnAreas, RespawnPlaces};
use crate::features::sanctions::Sanctions;
use crate::features::saved_state::SavedStates;
use crate::features::scores::Scores;
use crate::features::server_state::ServerState;
use crate::features::side_quests::Conversations;
use crate::features::skills::Casters;
use crate::features::spawning::{Crews, Natives, Posts};
use crate::features::store_stock::AnnouncedPrices;
use crate::features::summons::Summons;
use crate::features::taxes::Taxes;
use crate::features::vetoes::Vetoes;
use crate::features::windows::BagSlots;
use crate::games::{Challenges, Closures, Sessions, Timetable, Watching, WorldEvents};
use crate::kernel::{Calendar, ChannelId, Now, Serials, Timers};
use crate::ledger::{Books, FeatureStates, Outbox, Run, Saving};
use crate::plugins::{Game, Plugins};
use crate::screens::Screens;
use crate::{games, plugins};

/// Returns the state of every feature, as it is before anything is loaded. A new feature adds its own here.
fn feature_states(plugins: Plugins, channel: ChannelId, site: Option<String>) -> FeatureStates {
    let mut states = FeatureStates::default();
    states.add(Vetoes { on_attempt: plugins::ask_vetoes, on_chat: plugins::ask_chat_vetoes });
    states.add(OwnChannel(channel));
    states.add(Presence::default());
    states.add(SentMessages::default());
    states.add(RateHooks(plugins::ask_for_rates));
    states.add(AccountOrders::default());
    states.add(AdminLog::default());
    states.add(Deliveries::default());
    states.add(HeldItems::default());
    states.add(SavedStates::default());
    states.add(ServerState::default());
    states.add(SocialSeen::default());
    states.add(Purses::default());
    states.add(Claims::default());
    states.add(Scores::default());
    states.add(Publications::default());
    states.add(Proposals::default());
    states.add(HiddenWhisperers::default());
    states.add(Parties::default());
    states.add(Draftees::default());
    states.add(KnownGuilds::default());
    states.add(GuildRequests::default());
    states.add(Described::default());
    states.add(Questions::default());
    states.add(Assailants::default());
    states.add(SkillLists::default());
    states.add(LentSkills::default());
    states.add(Inspections::default());
    states.add(Wear::default());
    states.add(AnnouncedPrices::default());
    states.add(OpenStores::default());
    states.add(StoreVisits::default());
    states.add(BagSlots::default());
    states.add(UnshownBags::default());
    states.add(Visits::default());
    states.add(Ownerships::default());
    states.add(Crews::default());
    states.add(Posts::default());
    states.add(Natives::default());
    states.add(AbsentNpcs::default());
    states.add(Conditions::default());
    states.add(Taxes::default());
    states.add(Conversations::default());
    states.add(KnownGens::default());
    states.add(Speakers::default());
    states.add(Summons::default());
    states.add(DropTables::default());
    states.add(Attackers::default());
    states.add(WoundsOfMonsters::default());
    states.add(Casters::default());
    states.add(Drinkers::default());
    states.add(Recoveries::default());
    states.add(Reminders::default());
    states.add(Messengers::default());
    states.add(Helpers::default());
    states.add(Hunts::default());
    states.add(plugins);
    states.add(Screens::default());
    states.add(Sanctions::default());
    states.add(Closures::default());
    states.add(Timetable::default());
    states.add(WorldEvents::default());
    states.add(Sessions::default());
    states.add(Sides::default());
    states.add(Challenges::default());
    states.add(RespawnPlaces::default());
    states.add(RespawnAreas::default());
    states.add(Watching::default());
    states.add(Posters::default());
    states.add(Site(site));
    states
}

/// Creates a world, with the monsters of every standing map in place. No plugin's code runs before the first step,
/// where a panic can be caught.
pub(crate) fn new_world(game: Game, settings: ChannelSettings, mut run: Run, now: Now) -> Ctx {
    let mut cx = Ctx {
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
        features: feature_states(Plugins::new(game.registry, now.moment), settings.channel, settings.site),
    };
    for feature in cx.features.iter_mut() {
        feature.adopt_run(&mut run);
    }
    instances::open_standing_maps(&mut cx);
    cx.notices.push_back(Notice::Starting);
    cx.notify(Event::Started);
    games::load_closures(&mut cx);
    games::resume_world_events(&mut cx);
    games::check_timetable(&mut cx);
    games::start_shared_clock(&mut cx);
    plugins::start_chores(&mut cx);
    cx
}
