//! The mini-game system: admission, sessions, tables and the timetable.

mod entry;
mod parties;
mod rewards;
mod session;
mod stalls;
mod table;
mod timetable;
mod waves;

pub use entry::EntryRefusal;
pub(crate) use entry::{check_entry, enter_mini_game, has_ticket, party_session};
pub(crate) use parties::{leave_party, remove_from_party};
pub(crate) use rewards::{Points, add_points, points, reward};
pub use session::Session;
pub(crate) use session::{
    Sessions, announce_to_members, ask_mini_game_about_gate, cancel_all_sessions, cancel_session,
    close_admission, count_down, data_of, decide_session, end_session, instance_of,
    leave_session_by_disconnecting, lobby_time, members, send_out, send_to_members, session, sessions,
    set_deadline, settle_stakes, start_game, tell_mini_game, time_left,
};
pub(crate) use stalls::is_waiting_for_store;
pub use table::{Table, TableGame};
pub(crate) use table::{
    Tables, all_tables, at_stake, check_admission, check_seat, close_table, copy_table,
    extend_table_deadlines, new_table, restore_tables, save_table, table, table_of, tables,
};
pub(crate) use timetable::{
    Timetable, call_off, check_timetable, coming_events, entry_time_left, follow_timetable, is_open,
    open_doors, opens_in,
};
pub(crate) use waves::{clear_field, start_waves};
