//! Which rule answers which request.

use devias_protocol::{
    ChatLine, ClientMessage, FoundingResult, GateId, GuildAction, GuildNews, ItemView, MixResult, NpcWindow,
    PacketCode, PersonalStore, PriceResult, PurchaseRefusal, ServerMessage, SideQuestRequest, Storage, Trade,
    TradeButton, TradeResult, Vitals, Zen,
};

use super::absent::feature_asked_for;
use super::{logins, talking, throwing, using};
use crate::actors::{Action, Ctx, Player, SessionEvent};
use crate::features::skills::Order;
use crate::features::{
    buffs, chat, combat, crafting, deliveries, equipment, extending, gens, ground, guilds, helper, market,
    master_tree, messenger, moving_items, party, personal_stores, pet_tooltips, points, presenting, quests,
    shops, side_quests, skills, store_stock, trade, travel, vault, vault_pin, walking, windows,
};
use crate::kernel::{ConnectionId, PlayerId};
use crate::space::Entity;
use crate::{games, plugins, screens, text};

/// Returns the kind of action that a request is. The match has no catch-all arm, so a new request does not compile
/// until it is given its kind.
fn action_of(request: &ClientMessage, player: &Player) -> Action {
    use ClientMessage::*;
    match request {
        // A turn on the spot, which ice allows.
        Walk { from, steps, .. } if steps.is_empty() && *from == player.tile() => Action::Act,
        Walk { .. } | Lunge(_) | Teleport(_) => Action::Walk,
        EnterGate(_) | Warp { .. } | PassQuestDoor | WarpToMarket => Action::Travel,
        Animate { .. } | Hit { .. } | Cast { .. } | AskVictims { .. } | TeleportAlly { .. } => Action::Act,
        OrderRaven { .. } | Talk(_) => Action::Act,
        Drop { .. } | MoveItem { .. } | UseItem { .. } | Buy(_) | Sell(_) => Action::HandleItems,
        Repair(_) | RepairWithoutSmith(_) => Action::HandleItems,
        Deposit(_) | Withdraw(_) | Mix { .. } | OfferZen(_) | AgreeToTrade(true) => Action::HandleItems,
        // These are refused unless the vault's window is open.
        UnlockVault(_) | SetVaultPin { .. } | RemoveVaultPin(_) => Action::Speak,
        // Its fee must not be Zen that is offered in a trade.
        Guild(GuildAction::Found { .. }) => Action::Deal,
        Guild(_) => Action::Speak,
        PickUp(_) | PackJewels { .. } | UnpackJewels(_) | AdvanceQuest(_) => Action::Deal,
        SideQuest(SideQuestRequest::HandIn(_)) => Action::Deal,
        SideQuest(SideQuestRequest::AskForBuff) => Action::Act,
        // Whatever begins a quest or a membership needs an NPC beside the player.
        SideQuest(_) | Gens(_) => Action::Speak,
        ProposeTrade(_) => Action::Trade,
        OpenStore(_) | BrowseStore { .. } | BuyFromStore { .. } => Action::Deal,
        SetPrice { .. } => Action::HandleItems,
        CloseStore | LeaveStore { .. } => Action::Speak,
        // An answer that cannot be acted on must still end the question.
        AnswerTrade { .. } | AnswerInvitation { .. } | AgreeToTrade(false) => Action::Speak,
        CloseWindow | CloseVault | CloseChaosMachine | CancelTrade | CancelBuff(_) => Action::Speak,
        InviteToParty(_) | RemoveFromParty { .. } | AddPoint(_) | SaveKeys(_) | Ready => Action::Speak,
        AddMasterPoint(_) => Action::Speak,
        ListInventory | ListQuests | ListCommands | ListParty | AskAboutPet(_) => Action::Speak,
        Messenger(_) | Helper(_) => Action::Speak,
        // Commands and plugins' packets are checked by what they go on to do, such as travelling.
        Chat(_) | Whisper { .. } | Other { .. } => Action::Speak,
        Login(_) | Logout(_) | Ping | Distrusted { .. } => Action::Speak,
        ListCharacters | CreateCharacter { .. } | DeleteCharacter { .. } | SelectCharacter(_) => {
            Action::Speak
        }
    }
}

/// Returns the refusal that frees a client which has locked itself for this request, or `None` if the request locks
/// nothing. `player` is `None` outside the world.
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
            ServerMessage::MoveRefused(item.map(|item| item.state.view()).unwrap_or_default())
        }
        ClientMessage::UseItem { .. } => {
            ServerMessage::UseRefused(character.map_or(Vitals::default(), |character| character.vitals))
        }
        ClientMessage::Guild(GuildAction::Found { .. }) => {
            ServerMessage::Guild(GuildNews::Founded(FoundingResult::Refused))
        }
        ClientMessage::Messenger(request) => messenger::unlocking_refusal(request)?,
        ClientMessage::Buy(_) => ServerMessage::BuyRefused,
        ClientMessage::Sell(_) => ServerMessage::Sold {
            accepted: false,
            purse: character.map_or(Zen(0), |character| character.zen),
        },
        ClientMessage::SetPrice { slot, .. } => {
            ServerMessage::PersonalStore(PersonalStore::Priced { slot: *slot, result: PriceResult::Refused })
        }
        ClientMessage::OpenStore(_) => ServerMessage::PersonalStore(PersonalStore::Opened(false)),
        ClientMessage::BuyFromStore { keeper, .. } => {
            ServerMessage::PersonalStore(PersonalStore::NotBought {
                keeper: *keeper,
                why: PurchaseRefusal::Busy,
            })
        }
        ClientMessage::Mix { .. } => {
            ServerMessage::Mixed { result: MixResult::WrongItems, item: ItemView::default() }
        }
        _ => return None,
    })
}

/// Passes a client's request to the rule that answers it, or refuses it if the player's state forbids it.
pub(super) fn handle_request(cx: &mut Ctx, connection: ConnectionId, message: ClientMessage) {
    let Some(player) = cx.accounts.hear_from(connection, cx.calendar.wall()) else { return };
    match (message, player) {
        (ClientMessage::Login(login), _) => logins::log_in(cx, connection, login),
        (ClientMessage::Logout(logout), _) => logins::answer_logout(cx, connection, logout),
        (message, None) if logins::is_shut_out(cx, connection) => {
            logins::answer_shut_out(cx, connection, &message)
        }
        (ClientMessage::ListCharacters, None) => logins::list_characters(cx, connection),
        (ClientMessage::CreateCharacter { name, class }, None) => {
            logins::create_character(cx, connection, name, class)
        }
        (ClientMessage::DeleteCharacter { name, code }, None) => {
            logins::delete_character(cx, connection, name, &code)
        }
        (ClientMessage::SelectCharacter(name), None) => logins::select_character(cx, connection, name),
        (message, None) => {
            if let Some(reply) = unlocking_refusal(&message, None) {
                cx.outbox.send(connection, reply);
            }
        }
        (message, Some(player)) => answer_player(cx, player, message),
    }
}

/// Answers a request of a character in the world. It comes from its client, or from the turn of an offline hunter.
pub(super) fn answer_player(cx: &mut Ctx, id: PlayerId, message: ClientMessage) {
    if !cx.players[id].allows(action_of(&message, &cx.players[id])) {
        return refuse(cx, id, &message);
    }
    handle_play(cx, id, message);
    // The request may have made room. What is for a player who is away waits until that player can be told of it.
    if !cx.players[id].is_away() {
        deliveries::land_deliveries(cx, id);
    }
}

/// Answers a request that the player's state forbids, so that its client neither waits nor shows it as done.
fn refuse(cx: &mut Ctx, id: PlayerId, request: &ClientMessage) {
    use ClientMessage::*;
    let player = &cx.players[id];
    let action = action_of(request, player);
    match request {
        Walk { .. } | Lunge(_) if player.can_act() => cx.force_to(Entity::Player(id), player.tile()),
        Teleport(_) => skills::show_own_place(cx, id),
        EnterGate(_) | WarpToMarket => travel::put_beside_gate(cx, id),
        SideQuest(request) => side_quests::refuse(cx, id, *request),
        ProposeTrade(_) => cx.send(id, ServerMessage::Trade(Trade::Busy)),
        AgreeToTrade(_) => cx.send(id, ServerMessage::Trade(Trade::Button(TradeButton::Reset))),
        _ => {
            if let Some(reply) = unlocking_refusal(request, Some(player)) {
                cx.send(id, reply);
            }
        }
    }
    // Players hold down the keys for walking, fighting and potions, and words would fill their log.
    if !matches!(action, Action::Act | Action::Walk) && !matches!(request, UseItem { .. }) {
        cx.tell(id, text!("core.not_now"));
    }
}

fn handle_play(cx: &mut Ctx, id: PlayerId, message: ClientMessage) {
    use ClientMessage::*;
    match message {
        Ready => travel::arrive(cx, id),
        SaveKeys(keys) => presenting::save_keys(cx, id, keys),
        AddMasterPoint(skill) => master_tree::add_master_point(cx, id, skill),
        AddPoint(attribute) => points::add_point(cx, id, attribute),
        Walk { from, steps, facing } => walking::walk(cx, id, from, &steps, facing),
        Animate { facing, animation } => walking::animate(cx, id, facing, animation),
        EnterGate(gate) => enter_gate(cx, id, gate),
        Warp { index } => travel::warp(cx, id, index),
        Hit { target, animation, facing } => combat::hit(cx, id, target, animation, facing),
        Cast { skill, target, casting } => skills::cast(cx, id, skill, Order { target, casting }),
        AskVictims { skill, target } => skills::name_victims(cx, id, skill, target),
        CancelBuff(skill) => skills::cancel_buff(cx, id, skill),
        TeleportAlly { ally, to } => skills::teleport_ally(cx, id, ally, to),
        OrderRaven { order, target } => skills::order_raven(cx, id, order, target),
        AskAboutPet(which) => pet_tooltips::describe_pet(cx, id, which),
        Teleport(to) => skills::cast_teleport(cx, id, to),
        Lunge(to) => walking::walk(cx, id, to, &[], cx.players[id].body.facing),
        Chat(line) => chat(cx, id, line),
        Whisper { to, line } => chat::whisper(cx, id, to, line),
        Messenger(request) => messenger::handle_request(cx, id, request),
        PickUp(drop) => ground::pick_up(cx, id, drop),
        Drop { slot, .. } if extending::holds_certificate(cx, id, slot) => {
            extending::throw_certificate(cx, id, slot)
        }
        Drop { slot, at } => throwing::throw_item(cx, id, slot, at),
        MoveItem { from, to } => moving_items::move_item(cx, id, from, to),
        UseItem { slot, target, removes } => using::use_item(cx, id, slot, target, removes),
        Repair(slot) => equipment::repair(cx, id, slot),
        RepairWithoutSmith(slot) => equipment::repair_without_smith(cx, id, slot),
        ListInventory => cx.send(id, cx.players[id].belongings().inventory_message()),
        Talk(npc) => talking::talk(cx, id, npc),
        // A shop's own close cannot be told from a late one, so it stays open until the player moves on.
        CloseWindow => windows::close_window_if(cx, id, |window| {
            let has_own_close = window.machine().is_some() && window != NpcWindow::PetTrainer;
            !matches!(window, NpcWindow::Merchant | NpcWindow::Vault) && !has_own_close
        }),
        Mix { recipe, socket } => crafting::mix(cx, id, recipe, socket),
        // A client closes the Senior's window in order to turn to its page for mixing, and says nothing of that page.
        CloseChaosMachine => windows::close_window_if(cx, id, |window| {
            window.machine().is_some() && window != NpcWindow::CastleSenior
        }),
        PackJewels { jewel, size } => crafting::pack_jewels(cx, id, jewel, size),
        UnpackJewels(slot) => crafting::unpack_jewels(cx, id, slot),
        ListCommands => screens::ask_for_menu(cx, id),
        ListQuests => cx.send(id, quests::quest_list(cx, id)),
        AdvanceQuest(quest) => quests::advance_quest(cx, id, quest),
        PassQuestDoor => quests::pass_quest_door(cx, id),
        SideQuest(SideQuestRequest::AskForBuff) => buffs::choose_blessing(cx, id),
        SideQuest(request) => side_quests::handle_request(cx, id, request),
        Gens(request) => gens::handle_request(cx, id, request),
        Deposit(zen) => vault::deposit(cx, id, zen),
        Withdraw(zen) => vault::withdraw(cx, id, zen),
        UnlockVault(pin) => vault_pin::unlock(cx, id, pin),
        SetVaultPin { pin, password } => vault_pin::set_pin(cx, id, pin, password),
        RemoveVaultPin(password) => vault_pin::remove_pin(cx, id, password),
        WarpToMarket => market::warp_to_or_from_market(cx, id),
        CloseVault => windows::close_window_if(cx, id, |window| window == NpcWindow::Vault),
        ProposeTrade(target) => trade::propose_trade(cx, id, target),
        AnswerTrade { accepted } => trade::answer_trade(cx, id, accepted),
        OfferZen(zen) => trade::offer_zen(cx, id, zen),
        AgreeToTrade(agreed) => trade::agree_to_trade(cx, id, agreed),
        CancelTrade => windows::end_trade(cx, id, TradeResult::Cancelled),
        SetPrice { slot, price } => store_stock::set_price(cx, id, slot, price),
        OpenStore(title) => personal_stores::open_store(cx, id, *title),
        CloseStore => personal_stores::close_own_store(cx, id),
        BrowseStore { keeper, name } => personal_stores::browse_store(cx, id, keeper, name),
        BuyFromStore { keeper, name, slot } => personal_stores::buy_from_store(cx, id, keeper, name, slot),
        LeaveStore { keeper, .. } => personal_stores::leave_store(cx, id, keeper),
        InviteToParty(target) => party::invite(cx, id, target),
        AnswerInvitation { inviter, accepted } => party::answer_invitation(cx, id, inviter, accepted),
        ListParty => party::list_party(cx, id),
        RemoveFromParty { index } => games::remove_from_party(cx, id, index),
        Guild(action) => guilds::handle_action(cx, id, action),
        Helper(request) => helper::handle_request(cx, id, request),
        Buy(slot) => shops::buy(cx, id, slot),
        Sell(slot) => shops::sell(cx, id, slot),
        Other { code, packet } => handle_other(cx, id, code, &packet),
        Login(_) | Logout(_) | Ping | Distrusted { .. } => {}
        ListCharacters | CreateCharacter { .. } | DeleteCharacter { .. } | SelectCharacter(_) => {}
    }
}

/// Passes a packet that the protocol does not know to the plugin that has claimed it. Without such a plugin, a request
/// that a player made is refused in words, and any other is ignored.
fn handle_other(cx: &mut Ctx, id: PlayerId, code: PacketCode, packet: &[u8]) {
    let registry = plugins::registry(cx).clone();
    if let Some((_, handler)) = registry.packets.iter().find(|(claimed, _)| claimed.covers(code)) {
        plugins::run_plugin(cx, handler, |handler, world| handler(world, id, packet));
    } else if let Some(refusal) = feature_asked_for(code) {
        if let Some(reply) = ServerMessage::unlocking(code) {
            cx.send(id, reply);
        }
        cx.tell(id, refusal);
    }
}

fn chat(cx: &mut Ctx, id: PlayerId, line: ChatLine) {
    match line.as_bytes().first().copied() {
        None => {}
        Some(b'/') => {
            if let Some(visitor) = screens::visitor(cx, id) {
                screens::run_command(cx, visitor, &line.text()[1..]);
            }
        }
        Some(mark) => {
            let say = match mark {
                b'@' => guilds::say,
                b'$' => gens::say,
                _ => chat::say,
            };
            if let Err(reason) = say(cx, id, line) {
                cx.tell(id, reason);
            }
        }
    }
}

fn enter_gate(cx: &mut Ctx, id: PlayerId, gate: GateId) {
    let allowed = travel::check_gate(cx, id, gate)
        .and_then(|to| games::ask_mini_game_about_gate(cx, id, gate).map(|()| to));
    match allowed {
        Ok(to) => {
            travel::teleport_to_gate(cx, id, to);
            if let Some(session) = cx.players[id].session {
                cx.notify_session(session, SessionEvent::PassedGate(id, gate));
            }
        }
        Err(reason) => {
            travel::put_beside_gate(cx, id);
            cx.tell(id, reason);
        }
    }
}
