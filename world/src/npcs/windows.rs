//! Opening a window, and the one place that closes whichever is open.

use devias_protocol::{NpcWindow, ServerMessage, TradeResult};

use crate::characters::Window;
use crate::{PlayerId, World};

impl World {
    /// Opens one of the client's NPC windows, in place of any other.
    pub fn open_window(&mut self, id: PlayerId, window: NpcWindow, parameter: u8) {
        if self.players.get(id).is_some() {
            self.close_window(id);
            self.players[id].window = Some(Window::Npc(window));
            self.send(id, ServerMessage::Window { window, parameter });
        }
    }

    /// Ends a trade or an NPC's window, and puts what lay in it back into the bag.
    ///
    /// Not every window says when it closes, so talking, walking and travelling end it too.
    pub(crate) fn close_window(&mut self, id: PlayerId) {
        let player = &self.players[id];
        match player.window {
            None => {}
            Some(Window::Trade(_)) => self.end_trade(id, TradeResult::Cancelled),
            Some(Window::Npc(_) | Window::Shop(_)) => {
                // A client refuses to close a machine in which it still sees an item, even on another map.
                let holds_items = |machine| player.belongings().in_storage(machine).next().is_some();
                if player.machine().is_some_and(holds_items) {
                    self.send(id, ServerMessage::ChaosMachineItems(Vec::new()));
                }
                self.players[id].window = None;
                self.return_loose_items(id);
            }
        }
    }

    /// A close request may arrive just after the next window opened, so it counts only for windows that send it.
    pub(crate) fn close_window_if(&mut self, id: PlayerId, sends_it: fn(NpcWindow) -> bool) {
        if self.players[id].npc_window().is_some_and(sends_it) {
            self.close_window(id);
        }
    }

    /// Closes the window of a player who did not ask for that and stays on the map. No message closes an NPC's
    /// window in a client, but a change of map does, so the client is sent to where it stands.
    pub(crate) fn dismiss_window(&mut self, id: PlayerId) {
        let was_at_npc = self.players[id].npc_window().is_some();
        self.close_window(id);
        let player = &mut self.players[id];
        if was_at_npc && player.can_act() {
            player.is_redrawing = true;
            let map = self.instances[player.instance()].map;
            let reload = ServerMessage::MapChanged { map, at: player.tile(), facing: player.body.facing };
            self.send(id, reload);
        }
    }
}
