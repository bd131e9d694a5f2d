//! Sending to players' clients.

use devias_protocol::{NoticeStyle, ServerMessage};

use super::context::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{ConnectionId, PlayerId, Unworded};
use crate::ledger::{Output, Queued, Recipients, sizes};
use crate::space::Entity;

impl Ctx {
    /// See [`World::send`](crate::World::send).
    pub(crate) fn send(&mut self, id: PlayerId, message: ServerMessage) {
        self.send_to_each([id], message);
    }

    /// See [`World::send_to_each`](crate::World::send_to_each).
    pub(crate) fn send_to_each(
        &mut self,
        players: impl IntoIterator<Item = PlayerId>,
        message: ServerMessage,
    ) {
        let to = self.connections_of(players);
        self.post(to, message);
    }

    /// Sends a message whose texts get their words when it leaves the channel.
    pub(crate) fn send_unworded(&mut self, players: impl IntoIterator<Item = PlayerId>, message: Unworded) {
        let to = self.connections_of(players);
        if !to.is_empty() {
            let bytes = sizes::once_worded(&message);
            self.outbox.queue(Queued::Unworded(to, message), bytes);
        }
    }

    /// Sends a message to every player who sees the entity.
    pub(crate) fn show_others(&mut self, entity: Entity, message: ServerMessage) {
        self.show(entity, None, message);
    }

    /// Sends a message to every player who sees the entity, and to the entity itself if it is a player.
    pub(crate) fn show_all(&mut self, entity: Entity, message: ServerMessage) {
        self.show(entity, entity.player(), message);
    }

    fn show(&mut self, entity: Entity, also: Option<PlayerId>, message: ServerMessage) {
        let observers = self.body(entity).map_or(&[][..], |body| &body.observers);
        let to = self.connections_of(observers.iter().copied().chain(also));
        self.post(to, message);
    }

    fn connections_of(&self, players: impl IntoIterator<Item = PlayerId>) -> Recipients {
        let players = players.into_iter();
        let mut connections = Recipients::with_capacity(players.size_hint().0);
        connections.extend(players.filter_map(|id| self.players.connection_of(id)));
        connections
    }

    fn post(&mut self, to: Recipients, message: ServerMessage) {
        if !to.is_empty() {
            self.outbox.push(Output::Send { to, message });
        }
    }

    /// See [`World::tell`](crate::World::tell).
    pub(crate) fn tell(&mut self, id: PlayerId, text: Text) {
        self.send_unworded([id], Unworded::Notice(NoticeStyle::Blue, text));
    }

    /// Tells a client that has no character in the world. Its list of characters has a window for such lines.
    pub(crate) fn tell_connection(&mut self, connection: ConnectionId, text: Text) {
        let message = Unworded::NarrowNotice(text);
        let bytes = sizes::once_worded(&message);
        self.outbox.queue(Queued::Unworded(Recipients::from_iter([connection]), message), bytes);
    }

    /// See [`World::tell_at_length`](crate::World::tell_at_length).
    pub(crate) fn tell_at_length(&mut self, id: PlayerId, text: &Text) {
        self.send_unworded([id], Unworded::LongNotice(text.clone()));
    }

    /// See [`World::announce`](crate::World::announce).
    pub(crate) fn announce(&mut self, players: impl IntoIterator<Item = PlayerId>, text: Text) {
        self.send_unworded(players, Unworded::Notice(NoticeStyle::Golden, text));
    }
}
