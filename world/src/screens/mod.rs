//! Game clients and browsers as places where commands are typed and panels are shown.

mod commands;
mod drawing;
mod outcomes;
mod showing;

pub(crate) use commands::{help, run_command};
pub(crate) use drawing::{draw_screens, work_done};
pub(crate) use outcomes::{Outcomes, outcome, set_outcome};
pub(crate) use showing::{
    Screens, alert, announce_to_all, ask_for_menu, change_role, close_panel, congratulate, draw_new_page,
    forget_menu, forget_screen, handle_page, pages, redraw, redraw_for, redraw_pages, reply, send_menu_again,
    show_panel, tell_account, turn_list, visitor,
};
