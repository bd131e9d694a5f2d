//! Which rule answers which request.

use devias_protocol::{
    ClientMessage, ItemView, MixResult, NpcWindow, PacketCode, ServerMessage, Storage, Trade, TradeButton,
    TradeResult, Vitals, Zen,
};

use crate::absent::feature_asked_for;
use crate::characters::Action;
use crate::maps::Entity;
use crate::skills::Order;
use crate::{ConnectionId, Player, PlayerId, World, text};

impl World {
    pub(crate) fn handle_request(&mut self, connection: ConnectionId, message: ClientMessage) {
        let Some(player) = self.accounts.hear_from(connection, self.calendar.wall()) else { return };
        match (message, player) {
            (ClientMessage::Login(login), _) => self.log_in(connection, login),
            (ClientMessage::Logout(logout), _) => self.log_out(connection, logout),
            (ClientMessage::ListCharacters, None) => self.list_characters(connection),
            (ClientMessage::CreateCharacter { name, class }, None) => {
                self.create_character(connection, name, class)
            }
            (ClientMessage::DeleteCharacter { name, code }, None) => {
                self.delete_character(connection, name, &code)
            }
            (ClientMessage::SelectCharacter(name), None) => self.select_character(connection, name),
            (message, None) => {
                if let Some(reply) = unlocking_refusal(&message, None) {
                    self.outbox.send(connection, reply);
                }
            }
            (message, Some(id)) if !self.players[id].allows(action_of(&message, &self.players[id])) => {
                self.refuse(id, &message);
            }
            (message, Some(player)) => {
                self.handle_play(player, message);
                // The request may have made room.
                self.land_deliveries(player);
            }
        }
    }

    /// Answers a request that the player's state forbids, so that its client neither waits nor shows it as done.
    fn refuse(&mut self, id: PlayerId, request: &ClientMessage) {
        use ClientMessage::*;
        let player = &self.players[id];
        let action = action_of(request, player);
        match request {
            Walk { .. } | Lunge(_) if player.can_act() => self.force_to(Entity::Player(id), player.tile()),
            Teleport(_) => self.show_own_place(id),
            EnterGate(_) => self.put_beside_gate(id),
            ProposeTrade(_) => self.send(id, ServerMessage::Trade(Trade::Busy)),
            AgreeToTrade(_) => self.send(id, ServerMessage::Trade(Trade::Button(TradeButton::Reset))),
            _ => {
                if let Some(reply) = unlocking_refusal(request, Some(player)) {
                    self.send(id, reply);
                }
            }
        }
        // Players hold down the keys for walking, fighting and potions, and words would fill their log.
        if !matches!(action, Action::Act | Action::Walk) && !matches!(request, UseItem { .. }) {
            self.tell(id, text!("core.not_now"));
        }
    }

    fn handle_play(&mut self, id: PlayerId, message: ClientMessage) {
        use ClientMessage::*;
        match message {
            Ready => self.arrive(id),
            SaveKeys(keys) => self.save_keys(id, keys),
            AddPoint(attribute) => self.add_point(id, attribute),
            Walk { from, steps, facing } => self.walk(id, from, &steps, facing),
            Animate { facing, animation } => self.animate(id, facing, animation),
            EnterGate(gate) => self.enter_gate(id, gate),
            Warp { index } => self.warp(id, index),
            Hit { target, animation, facing } => self.hit(id, target, animation, facing),
            Cast { skill, target, casting } => self.cast(id, skill, Order { target, casting }),
            AskVictims { skill, target } => self.name_victims(id, skill, target),
            CancelBuff(skill) => self.cancel_buff(id, skill),
            TeleportAlly { ally, to } => self.teleport_ally(id, ally, to),
            OrderRaven { order, target } => self.order_raven(id, order, target),
            // Pets are not trained, so all are of the first level.
            AskAboutPet(which) => self.send(id, ServerMessage::Pet { which, level: 1 }),
            Teleport(to) => self.cast_teleport(id, to),
            Lunge(to) => self.walk(id, to, &[], self.players[id].body.facing),
            Chat(line) => self.chat(id, line),
            Whisper { to, line } => self.whisper(id, to, line),
            PickUp(drop) => self.pick_up(id, drop),
            Drop { slot, at } => self.drop_item(id, slot, at),
            MoveItem { from, to } => self.move_item(id, from, to),
            UseItem { slot, target, removes } => self.use_item(id, slot, target, removes),
            Repair(slot) => self.repair(id, slot),
            RepairWithoutSmith(slot) => self.repair_without_smith(id, slot),
            ListInventory => self.send(id, self.players[id].belongings().inventory_message()),
            Talk(npc) => self.talk(id, npc),
            // A shop's own close cannot be told from a late one, so it stays open until the player moves on.
            CloseWindow => self.close_window_if(id, |window| {
                let has_own_close = window.machine().is_some() && window != NpcWindow::PetTrainer;
                !matches!(window, NpcWindow::Merchant | NpcWindow::Vault) && !has_own_close
            }),
            Mix { recipe } => self.mix(id, recipe),
            CloseChaosMachine => self.close_window_if(id, |window| window.machine().is_some()),
            PackJewels { jewel, size } => self.pack_jewels(id, jewel, size),
            UnpackJewels(slot) => self.unpack_jewels(id, slot),
            ListCommands => self.ask_for_menu(id),
            ListQuests => self.send(id, self.quest_list(id)),
            AdvanceQuest(quest) => self.advance_quest(id, quest),
            PassQuestDoor => self.pass_quest_door(id),
            Deposit(zen) => self.deposit(id, zen),
            Withdraw(zen) => self.withdraw(id, zen),
            CloseVault => self.close_window_if(id, |window| window == NpcWindow::Vault),
            ProposeTrade(target) => self.propose_trade(id, target),
            AnswerTrade { accepted } => self.answer_trade(id, accepted),
            OfferZen(zen) => self.offer_zen(id, zen),
            AgreeToTrade(agreed) => self.agree_to_trade(id, agreed),
            CancelTrade => self.end_trade(id, TradeResult::Cancelled),
            InviteToParty(target) => self.invite(id, target),
            AnswerInvitation { inviter, accepted } => self.answer_invitation(id, inviter, accepted),
            ListParty => self.list_party(id),
            RemoveFromParty { index } => self.remove_from_party(id, index),
            Buy(slot) => self.buy(id, slot),
            Sell(slot) => self.sell(id, slot),
            Other { code, packet } => self.handle_other(id, code, &packet),
            Login(_) | Logout(_) | Ping | Distrusted { .. } => {}
            ListCharacters | CreateCharacter { .. } | DeleteCharacter { .. } | SelectCharacter(_) => {}
        }
    }

    /// A plugin's packet. Without one, what a player asked for is refused aloud and all else is ignored.
    fn handle_other(&mut self, id: PlayerId, code: PacketCode, packet: &[u8]) {
        let registry = self.registry().clone();
        if let Some((_, handler)) = registry.packets.iter().find(|(claimed, _)| claimed.covers(code)) {
            self.run_plugin(handler, |handler, world| handler(world, id, packet));
        } else if let Some(refusal) = feature_asked_for(code, packet) {
            if let Some(reply) = ServerMessage::unlocking(code) {
                self.send(id, reply);
            }
            self.tell(id, refusal);
        }
    }
}

/// There is no arm for the rest, so a new request does not compile until it is given its kind.
fn action_of(request: &ClientMessage, player: &Player) -> Action {
    use ClientMessage::*;
    match request {
        // A turn on the spot, which ice allows.
        Walk { from, steps, .. } if steps.is_empty() && *from == player.tile() => Action::Act,
        Walk { .. } | Lunge(_) | Teleport(_) => Action::Walk,
        EnterGate(_) | Warp { .. } | PassQuestDoor => Action::Travel,
        Animate { .. } | Hit { .. } | Cast { .. } | AskVictims { .. } | TeleportAlly { .. } => Action::Act,
        OrderRaven { .. } | Talk(_) => Action::Act,
        Drop { .. } | MoveItem { .. } | UseItem { .. } | Buy(_) | Sell(_) => Action::HandleItems,
        Repair(_) | RepairWithoutSmith(_) => Action::HandleItems,
        Deposit(_) | Withdraw(_) | Mix { .. } | OfferZen(_) | AgreeToTrade(true) => Action::HandleItems,
        PickUp(_) | PackJewels { .. } | UnpackJewels(_) | AdvanceQuest(_) | ProposeTrade(_) => Action::Deal,
        // An answer that cannot be acted on must still end the question.
        AnswerTrade { .. } | AnswerInvitation { .. } | AgreeToTrade(false) => Action::Speak,
        CloseWindow | CloseVault | CloseChaosMachine | CancelTrade | CancelBuff(_) => Action::Speak,
        InviteToParty(_) | RemoveFromParty { .. } | AddPoint(_) | SaveKeys(_) | Ready => Action::Speak,
        ListInventory | ListQuests | ListCommands | ListParty | AskAboutPet(_) => Action::Speak,
        // Commands and plugins' packets are checked by what they go on to do, such as travelling.
        Chat(_) | Whisper { .. } | Other { .. } => Action::Speak,
        Login(_) | Logout(_) | Ping | Distrusted { .. } => Action::Speak,
        ListCharacters | CreateCharacter { .. } | DeleteCharacter { .. } | SelectCharacter(_) => {
            Action::Speak
        }
    }
}

/// The reply that frees a client which has locked itself for a request. Outside the world there is no player.
fn unlocking_refusal(request: &ClientMessage, player: Option<&Player>) -> Option<ServerMessage> {
    let character = player.map(Player::character);
    Some(match request {
        ClientMessage::PickUp(_) => ServerMessage::PickUpRefused,
        ClientMessage::Drop { slot, .. } => ServerMessage::Dropped { slot: *slot, accepted: false },
        ClientMessage::MoveItem { from: (storage, slot), .. } => {
            let item = player.and_then(|player| match *storage {
                Storage::VAULT => player.vault.items.get(*storage, *slot),
                _ => player.belongings().get(*storage, *slot),
            });
            ServerMessage::MoveRefused(item.map(|item| item.view).unwrap_or_default())
        }
        ClientMessage::UseItem { .. } => {
            ServerMessage::UseRefused(character.map_or(Vitals::default(), |character| character.vitals))
        }
        ClientMessage::Buy(_) => ServerMessage::BuyRefused,
        ClientMessage::Sell(_) => ServerMessage::Sold {
            accepted: false,
            purse: character.map_or(Zen(0), |character| character.zen),
        },
        ClientMessage::Mix { .. } => {
            ServerMessage::Mixed { result: MixResult::WrongItems, item: ItemView::default() }
        }
        _ => return None,
    })
}
