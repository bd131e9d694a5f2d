//! Ending a step: who hears of each notice.

use super::logins;
use crate::actors::{Ctx, Notice};
use crate::features::{gens, guilds, helper, messenger, monster_ai, skills, spawning, travel};
use crate::{games, plugins, screens};

/// Works through the step's notices, and those that they cause in turn.
pub(crate) fn handle_notices(cx: &mut Ctx) {
    /// Far more than any real step causes. A plugin that causes another notice after so many is blamed for a loop.
    const RUNAWAY: usize = 1_000_000;
    let mut handled = 0;
    while let Some(notice) = cx.notices.pop_front() {
        handled += 1;
        match notice {
            Notice::Everyone(event) => {
                games::note_return(cx, event);
                games::tell_map_events(cx, event);
                guilds::note_event(cx, event);
                helper::note_event(cx, event);
                gens::note_event(cx, event);
                plugins::tell_plugins(cx, event, handled < RUNAWAY);
            }
            Notice::Chat(chat) => plugins::tell_of_chat(cx, &chat),
            Notice::PresenceChanged { character, channel } => {
                messenger::presence_changed(cx, character, channel)
            }
            Notice::HidingChanged(character) => messenger::show_to_friends(cx, character),
            Notice::ChannelMessage(message) => plugins::tell_of_channel_message(cx, &message),
            Notice::Session(session, event) => games::tell_mini_game(cx, session, event, handled < RUNAWAY),
            Notice::SessionOpened(session) => games::start_game(cx, session),
            Notice::SessionChanged(session) => games::write_session(cx, session),
            Notice::Starting => games::restore_sessions(cx),
            Notice::PlayersAppeared { viewers, seen } => {
                guilds::show_badges(cx, &viewers, &seen);
                gens::show_marks(cx, &viewers, &seen);
            }
            Notice::Stunned { attacker, victim } => crate::features::buffs::daze(cx, attacker, victim),
            Notice::MonsterWoke(monster) => monster_ai::plan_first_thought(cx, monster),
            Notice::MonsterMarched(monster) => spawning::march_on(cx, monster),
            Notice::Interrupted(player) => skills::end_casting(cx, player),
            Notice::PlaceLost(player) => logins::plan_end_of_waiting(cx, player),
            Notice::GearChanged(player) => travel::remove_if_ill_equipped(cx, player),
            Notice::ForAccount(account, text) => screens::tell_account(cx, account, text),
            Notice::AccountChanged(account) => screens::redraw_for(cx, account),
            Notice::CharacterResent(player) => screens::forget_menu(cx, player),
        }
    }
}

/// Ends one input or timer: hooks run, panels are drawn, and then what it emitted goes out or waits for its checkpoint.
pub(super) fn finish_step(cx: &mut Ctx) {
    handle_notices(cx);
    screens::draw_screens(cx);
    let now = cx.present();
    cx.outbox.finish_step(cx.saving.take_awaited(), now);
}
