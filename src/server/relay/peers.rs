//! Keeping one world's view of who is online elsewhere true, although messages can be lost.
//!
//! Every envelope says how many comings and goings its world has reported so far, and each channel sends one at least
//! every second. A receiver that has counted another number asks for the sender's whole list. So while nothing is lost,
//! the cost does not depend on the number of players who are online.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::host::{ChannelId, PresenceNews, RelayMessage, RunNumber};
use serde::{Deserialize, Serialize};

/// How often a channel shows that it is alive, in real time.
pub(crate) const BEAT: Duration = Duration::from_secs(1);
/// A channel's players go offline when it has been silent for more than this many beats. They are the listener's own
/// beats, so a listener that was held up blames nobody else for it.
const MOST_SILENT_BEATS: u32 = 4;

/// What one world's thread sends to all others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Envelope {
    pub from: ChannelId,
    run: RunNumber,
    /// How many comings and goings the world has reported, with the one in this envelope.
    changes: u64,
    content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Content {
    Message(RelayMessage),
    Beat,
    /// The sender asks this channel who is online on it.
    ListWanted(ChannelId),
}

impl Content {
    fn is_change(&self) -> bool {
        use PresenceNews::{Came, Hides, Went};
        matches!(self, Content::Message(RelayMessage::Presence(Came(..) | Went(_) | Hides(..))))
    }

    fn is_list(&self) -> bool {
        matches!(self, Content::Message(RelayMessage::Presence(PresenceNews::Everyone(_))))
    }
}

/// What the world's thread is to do.
#[derive(Debug, PartialEq)]
pub(crate) enum Reaction {
    /// Send this to the other channels.
    Send(Envelope),
    /// Give this to the world, in the name of that channel.
    Tell(ChannelId, RelayMessage),
}

/// Another channel that has been heard lately.
#[derive(Default)]
struct Peer {
    run: RunNumber,
    changes: u64,
    /// Whether the world has the channel's list, and every change since.
    is_in_step: bool,
    /// Whether it has been asked for its list since the last beat.
    is_asked: bool,
    silent_beats: u32,
}

/// What one world's thread knows of the other channels.
pub(crate) struct Peers {
    own: ChannelId,
    run: RunNumber,
    changes: u64,
    others: BTreeMap<ChannelId, Peer>,
    /// A list goes to all channels, so one for each beat is enough however many ask.
    has_sent_list: bool,
    /// A channel that has asked for the list too soon after the last one, and gets it at the next beat.
    waiting_for_list: Option<ChannelId>,
}

impl Peers {
    /// Begins with a new world, which knows of nobody.
    pub fn new(own: ChannelId, run: RunNumber) -> Peers {
        Peers { own, run, changes: 0, others: BTreeMap::new(), has_sent_list: false, waiting_for_list: None }
    }

    /// Makes the envelope for a message of the world's.
    pub fn wrap(&mut self, message: RelayMessage) -> Envelope {
        let content = Content::Message(message);
        self.changes += u64::from(content.is_change());
        self.envelope(content)
    }

    fn envelope(&self, content: Content) -> Envelope {
        Envelope { from: self.own, run: self.run, changes: self.changes, content }
    }

    /// Takes another channel's envelope.
    pub fn receive(&mut self, Envelope { from, run, changes, content }: Envelope) -> Vec<Reaction> {
        let peer = self.others.entry(from).or_default();
        // A server that froze and was replaced may still speak before it finds that out.
        if run < peer.run {
            return Vec::new();
        }
        let follows = run == peer.run && changes == peer.changes + u64::from(content.is_change());
        let was_in_step = peer.is_in_step && follows;
        let is_in_step = was_in_step || content.is_list();
        let must_ask = !is_in_step && (!peer.is_asked || run != peer.run);
        *peer = Peer { run, changes, is_in_step, is_asked: peer.is_asked || must_ask, silent_beats: 0 };

        let mut reactions = Vec::new();
        if must_ask {
            reactions.push(Reaction::Send(self.envelope(Content::ListWanted(from))));
        }
        match content {
            _ if content.is_list() && was_in_step => {}
            Content::Message(message) => reactions.push(Reaction::Tell(from, message)),
            Content::ListWanted(channel) if channel == self.own => reactions.extend(self.send_list(from)),
            Content::ListWanted(_) | Content::Beat => {}
        }
        reactions
    }

    fn send_list(&mut self, asker: ChannelId) -> Option<Reaction> {
        if std::mem::replace(&mut self.has_sent_list, true) {
            self.waiting_for_list = Some(asker);
            return None;
        }
        Some(Reaction::Tell(asker, RelayMessage::Presence(PresenceNews::Wanted)))
    }

    /// Call it when the world begins, and then after each [`BEAT`].
    pub fn beat(&mut self) -> Vec<Reaction> {
        let mut reactions = vec![Reaction::Send(self.envelope(Content::Beat))];
        self.has_sent_list = false;
        if let Some(asker) = self.waiting_for_list.take() {
            reactions.extend(self.send_list(asker));
        }
        self.others.retain(|channel, peer| {
            peer.is_asked = false;
            peer.silent_beats += 1;
            let is_alive = peer.silent_beats <= MOST_SILENT_BEATS;
            if !is_alive {
                let nobody = PresenceNews::Everyone(Vec::new());
                reactions.push(Reaction::Tell(*channel, RelayMessage::Presence(nobody)));
            }
            is_alive
        });
        reactions
    }
}

#[cfg(test)]
mod tests {
    use devias_world::CharacterId;

    use super::*;

    const ONE: ChannelId = ChannelId(1);
    const TWO: ChannelId = ChannelId(2);

    fn went() -> RelayMessage {
        RelayMessage::Presence(PresenceNews::Went(CharacterId(7)))
    }

    fn nobody() -> RelayMessage {
        RelayMessage::Presence(PresenceNews::Everyone(Vec::new()))
    }

    fn asks(reactions: &[Reaction]) -> bool {
        matches!(reactions, [Reaction::Send(Envelope { content: Content::ListWanted(TWO), .. }), ..])
    }

    /// Returns channel 1, which has the list of channel 2, and channel 2.
    fn in_step() -> (Peers, Peers) {
        let mut one = Peers::new(ONE, RunNumber(1));
        let mut two = Peers::new(TWO, RunNumber(2));
        assert!(asks(&one.receive(two.envelope(Content::Beat))));
        assert_eq!(one.receive(two.wrap(nobody())), [Reaction::Tell(TWO, nobody())]);
        one.beat();
        (one, two)
    }

    #[test]
    fn while_nothing_is_lost_beats_and_lists_never_reach_the_world() {
        let (mut one, mut two) = in_step();
        assert_eq!(one.receive(two.wrap(went())), [Reaction::Tell(TWO, went())]);
        assert_eq!(one.receive(two.envelope(Content::Beat)), []);
        assert_eq!(one.receive(two.wrap(nobody())), []);
    }

    #[test]
    fn a_lost_change_is_noticed_and_the_list_is_asked_for_once_a_beat_until_it_comes() {
        let (mut one, mut two) = in_step();
        two.wrap(went());
        assert!(asks(&one.receive(two.envelope(Content::Beat))));
        assert_eq!(one.receive(two.wrap(went())), [Reaction::Tell(TWO, went())]);
        one.beat();
        assert!(asks(&one.receive(two.envelope(Content::Beat))));
        assert_eq!(one.receive(two.wrap(nobody())), [Reaction::Tell(TWO, nobody())]);
        one.beat();
        assert_eq!(one.receive(two.envelope(Content::Beat)), []);
    }

    #[test]
    fn lost_news_that_a_character_hides_is_noticed_too() {
        let (mut one, mut two) = in_step();
        two.wrap(RelayMessage::Presence(PresenceNews::Hides(CharacterId(7), Default::default())));
        assert!(asks(&one.receive(two.envelope(Content::Beat))));
    }

    #[test]
    fn a_new_run_is_asked_for_its_list_and_the_old_one_is_no_longer_heard() {
        let (mut one, mut old) = in_step();
        assert!(asks(&one.receive(Peers::new(TWO, RunNumber(3)).envelope(Content::Beat))));
        assert_eq!(one.receive(old.wrap(went())), []);
    }

    #[test]
    fn a_silent_channel_loses_its_players_and_is_asked_for_them_when_it_speaks_again() {
        let (mut one, two) = in_step();
        one.receive(two.envelope(Content::Beat));
        let silent = (1..9).filter(|_| one.beat().contains(&Reaction::Tell(TWO, nobody())));
        assert_eq!(Vec::from_iter(silent), [5]);
        assert!(asks(&one.receive(two.envelope(Content::Beat))));
    }

    #[test]
    fn however_many_ask_a_list_is_sent_once_a_beat() {
        let (mut one, two) = in_step();
        let wanted = Reaction::Tell(TWO, RelayMessage::Presence(PresenceNews::Wanted));
        let answered =
            (0..9).filter(|_| one.receive(two.envelope(Content::ListWanted(ONE))).contains(&wanted));
        assert_eq!(Vec::from_iter(answered), [0]);
        assert!(one.beat().contains(&wanted));
        assert!(!one.beat().contains(&wanted));
    }
}
