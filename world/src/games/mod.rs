//! The mini-game system. Every running game is a session, whatever its kind.

mod absence;
mod calling;
mod challenges;
mod clock;
mod closures;
mod contests;
mod entry;
mod event_state;
mod lending;
mod live_map;
mod map_events;
mod parties;
mod refusal;
mod rewards;
mod saved;
mod session;
mod stages;
mod stakes;
mod teams;
mod timetable;
mod watching;
mod waves;
mod world_events;

pub(crate) use absence::{
    AwayFrom, begin_absence, finish_absence, grace_of, leave_session_by_disconnecting, tell_of_missed_game,
};
pub(crate) use calling::{ask_mini_game_about_gate, change_game, game, start_game, tell_mini_game};
pub(crate) use challenges::{Challenges, challenge, take_challenge};
pub(crate) use clock::{
    count_down, deadline, is_waiting_for_store, lobby_time, note_return, session_time, set_deadline,
    start_shared_clock, time_left,
};
pub(crate) use closures::{Closures, is_closed, load_closures};
pub(crate) use contests::{
    add_spectator, check_contestant, check_spectator, open_contest, respawn, set_respawn_place,
};
pub(crate) use entry::{
    admit, check_admission, check_entry, check_joining, check_player, enter_mini_game, has_ticket,
    join_match, party_session,
};
pub use event_state::EventState;
pub(crate) use lending::{clear_lent_items, lay_lent_item};
pub(crate) use map_events::{set_opens_in, status_of, tell_map_events};
pub(crate) use parties::{form_party, leave_party, remove_from_party};
pub use refusal::EntryRefusal;
pub(crate) use rewards::{Points, add_points, points, reward};
pub use saved::{Match, SavedGame};
pub(crate) use saved::{
    cancel_unsaved_sessions, copy_match, match_of, matches, open_match, restore, restore_sessions,
    save_match, write_session,
};
pub use session::Session;
pub(crate) use session::{
    Sessions, announce_to_members, cancel_session, close_admission, cut_short, data_of, decide_session,
    end_session, give_stake_back_to, instance_of, leave_match, members, send_out, send_to_members, session,
    sessions, venue_of, withdraw,
};
pub(crate) use stages::{advance, next_stage_of, outlook_of};
pub(crate) use stakes::{Cooldowns, at_stake, settle_stakes, start_cooldown, waive_cooldown};
pub(crate) use teams::{set_hostility, set_team, team_of};
pub(crate) use timetable::{
    Timetable, call_off, check_timetable, close, coming_events, entry_time_left, follow_timetable, is_open,
    open_doors, opens_in, reopen,
};
pub use watching::Watchable;
pub(crate) use watching::{
    Privacy, WATCH_PANEL, Watching, choose_to_watch, live_map, privacy_button, set_privacy, watchable_games,
    watchable_session_of, watched_by,
};
pub(crate) use waves::{clear_field, start_waves};
pub(crate) use world_events::{WorldEvents, has_resumed, move_end, resume_world_events, start_world_event};
