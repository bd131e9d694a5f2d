//! Everyday actions, each made of ordinary requests.

use devias_protocol::{
    ChatLine, ClientMessage, DropView, ItemKind, MapId, MonsterKind, ServerMessage, Slot, Tile,
};

use super::{Client, Kit, notices};
use crate::actors::{Monster, Player};
use crate::kernel::PlayerId;

impl Kit {
    /// Returns the id of the client's player. Panics if its character is not in the world.
    pub fn id(&self, client: Client) -> PlayerId {
        self.world().player_called(client.name).expect("the client is in the world")
    }

    /// Returns the client's player. Panics if its character is not in the world.
    pub fn player(&self, client: Client) -> &Player {
        &self.world().cx.players[self.id(client)]
    }

    /// Returns the map and the tile that the client's character is on.
    pub fn place(&self, client: Client) -> (MapId, Tile) {
        let player = self.player(client);
        (self.world().cx.instances[player.instance()].map, player.tile())
    }

    /// Sends a line of chat or a command, and returns what came back.
    pub fn say(&mut self, client: Client, line: &str) -> Vec<ServerMessage> {
        self.request(client, ClientMessage::Chat(ChatLine::new(line)))
    }

    /// Says a line, and returns the notices that came back. Panics unless they contain these words.
    #[track_caller]
    pub fn expect(&mut self, client: Client, line: &str, words: &str) -> String {
        let said = notices(&self.say(client, line));
        assert!(said.contains(words), "{line}: no {words:?} in\n{said}");
        said
    }

    /// Counts the pieces of this kind in the client's bag.
    pub fn count(&self, client: Client, kind: ItemKind) -> u32 {
        self.world().count_items(self.id(client), kind)
    }

    /// Returns the bag's slots that hold this kind.
    pub fn slots_of(&self, client: Client, kind: ItemKind) -> Vec<Slot> {
        let bag = self.player(client).belongings().bag();
        bag.filter(|placed| placed.item.state.kind == kind).map(|placed| placed.slot).collect()
    }

    /// Fills every free cell of a game master's bag with Jewels of Bless.
    pub fn fill_bag(&mut self, client: Client) {
        let jewel = ItemKind::new(14, 13);
        let jewel = [self.world().data().items.fresh(jewel, 0)];
        let id = self.id(client);
        self.act(|world| while world.exchange(id, &[], &jewel).is_ok() {});
    }

    /// Returns the living monsters and NPCs of the client's instance.
    pub fn monsters(&self, client: Client) -> impl Iterator<Item = &Monster> {
        self.world()
            .monsters_in(self.player(client).instance())
            .map(|(_, monster)| monster)
            .filter(|monster| monster.is_alive())
    }

    /// Returns the monster that the client's character has summoned, if it is on the map.
    pub fn summon_of(&self, client: Client) -> Option<&Monster> {
        let cx = &self.world().cx;
        crate::features::summons::summon_of(cx, self.id(client)).map(|id| &cx.monsters[id])
    }

    /// Returns the living monster of this kind that is nearest to the client. Panics if its instance has none.
    pub fn nearest(&self, client: Client, kind: MonsterKind) -> &Monster {
        let here = self.player(client).tile();
        let of_kind = self.monsters(client).filter(|monster| monster.kind() == kind);
        of_kind.min_by_key(|monster| monster.tile().distance(here)).expect("such a monster on the map")
    }

    /// Takes a game master to a tile beside the first NPC of this kind on a standing map.
    pub fn go_to_npc(&mut self, client: Client, kind: MonsterKind) {
        let world = self.world();
        let spawns = world.data().maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, *spawn)));
        // An NPC that wanders is at only one of its spawns.
        let is_away = |map: MapId| {
            !world
                .monsters_in(world.standing_instance(map).unwrap_or_default())
                .any(|(_, it)| it.kind() == kind)
        };
        let of_kind = spawns.filter(|(_, spawn)| spawn.monster == kind);
        let (map, spawn) = of_kind.min_by_key(|(map, _)| is_away(*map)).expect("such an NPC on a map");
        let tile = spawn.area.centre();

        self.say(client, &format!("/move {} {} {}", map.0, tile.x.saturating_sub(1), tile.y));
    }

    /// Kills up to `most` monsters of the client's instance, with the client as the killer. It picks those for which
    /// `fits` is true and that can be hurt. Returns how many died.
    pub fn kill(&mut self, client: Client, most: usize, fits: impl Fn(&Monster) -> bool) -> usize {
        let killer = self.id(client);
        let instance = self.player(client).instance();
        let victims =
            self.world().monsters_in(instance).filter(|(_, monster)| monster.can_be_hurt() && fits(monster));
        let victims: Vec<_> = victims.map(|(id, _)| id).take(most).collect();
        victims.into_iter().filter(|victim| self.act(|world| world.kill_monster(*victim, killer))).count()
    }

    /// Talks to the nearest NPC of this kind. Returns what came back.
    pub fn talk_to(&mut self, client: Client, kind: MonsterKind) -> Vec<ServerMessage> {
        self.request(client, ClientMessage::Talk(self.nearest(client, kind).object()))
    }

    /// Returns the drops that the client sees on the ground.
    pub fn drops(&self, client: Client) -> Vec<DropView> {
        let player = self.player(client);
        let lying = self.world().cx.ground.values().filter(|drop| drop.body.instance == player.instance());
        lying.filter(|drop| player.view.covers(drop.body.tile)).map(|drop| drop.view(false)).collect()
    }

    /// Forms a party. The first client invites the others, who must be in its view. Panics unless all of them join.
    pub fn form_party(&mut self, clients: &[Client]) {
        let inviter = self.player(clients[0]).object();
        for guest in &clients[1..] {
            self.send(clients[0], ClientMessage::InviteToParty(self.player(*guest).object()));
            self.send(*guest, ClientMessage::AnswerInvitation { inviter, accepted: true });
        }
        assert_eq!(self.world().party_of(self.id(clients[0])).len(), clients.len());
    }
}
