//! Plugins refusing chat, trades, purchases, mixes and logins, and hearing of those and of deaths afterwards.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use devias_world::protocol::*;
use devias_world::shops::Shop;
use devias_world::testkit::{Client, Kit, notices};
use devias_world::{AccountId, Attempt, Audience, Event, Killer, Plugin, PluginError, Registry, Role, Text};

use crate::{GameSource, SPIDER, assert_told, brute, crafting, loner, pvp, shops, source, trade};

const REFUSAL: &str = "Not today.";

/// A plugin that refuses everything while it is strict, and notes all that it is asked and told.
#[derive(Clone, Default)]
struct Warden {
    is_strict: Arc<AtomicBool>,
    refused: Arc<Mutex<Vec<Attempt>>>,
    events: Arc<Mutex<Vec<Event>>>,
    lines: Arc<Mutex<Vec<(Audience, String)>>>,
}

impl Plugin for Warden {
    fn name(&self) -> &'static str {
        "warden"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let warden = self.clone();
        registry.veto(move |_, attempt| {
            if !warden.is_strict.load(Ordering::Relaxed) {
                return Ok(());
            }
            warden.refused.lock().unwrap().push(*attempt);
            Err(Text::plain(REFUSAL))
        });
        let events = self.events.clone();
        registry.on_event(move |_, event| events.lock().unwrap().push(*event));
        registry.veto_chat(|_, chat| if chat.words() == "darn" { Err(Text::plain(REFUSAL)) } else { Ok(()) });
        let lines = self.lines.clone();
        registry.on_chat(move |_, chat| lines.lock().unwrap().push((chat.audience, chat.words().into())));
        Ok(())
    }
}

impl Warden {
    /// Starts or stops refusing, and forgets the events so far.
    fn set_strict(&self, is_strict: bool) {
        self.is_strict.store(is_strict, Ordering::Relaxed);
        self.take_events();
    }

    fn take_refused(&self) -> Vec<Attempt> {
        std::mem::take(&mut self.refused.lock().unwrap())
    }

    fn take_events(&self) -> Vec<Event> {
        let mut events = std::mem::take(&mut *self.events.lock().unwrap());
        events.retain(|event| !matches!(event, Event::ItemsGained(_)));
        events
    }
}

fn guarded_kit() -> (Kit, Warden) {
    let warden = Warden::default();
    let source = GameSource { plugins: vec![Arc::new(warden.clone())], ..source() };
    (Kit::new(source.load().unwrap()), warden)
}

fn possessions(kit: &Kit, client: Client) -> (Zen, Vec<devias_world::items::PlacedItem>) {
    let player = kit.player(client);
    (player.character().zen, player.belongings().all().to_vec())
}

#[test]
fn a_refused_line_reaches_nobody_in_any_kind_of_chat() {
    let (mut kit, warden) = guarded_kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    kit.form_party(&[ann, bob]);
    let ways = |words: &str| {
        [
            ClientMessage::Chat(ChatLine::new(words)),
            ClientMessage::Chat(ChatLine::new(format!("~{words}"))),
            ClientMessage::Whisper { to: bob.name, line: ChatLine::new(words) },
            ClientMessage::Chat(ChatLine::new(format!("/post {words}"))),
        ]
    };
    kit.received(bob);
    for request in ways("darn") {
        assert_eq!(notices(&kit.request(ann, request)), REFUSAL);
        assert_eq!(kit.received(bob), []);
    }
    // The refused post has not started the wait between two posts.
    for request in ways("hello") {
        kit.send(ann, request);
        assert_eq!(kit.received(bob).len(), 1);
    }
    let audiences = [Audience::Nearby, Audience::Party, Audience::Whisper(kit.id(bob)), Audience::Everyone];
    assert_eq!(*warden.lines.lock().unwrap(), audiences.map(|audience| (audience, "hello".to_owned())));
}

#[test]
fn a_journal_keeps_chat_only_if_a_plugin_reads_it() {
    let line = ChatLine::new("~hello");
    assert_eq!(guarded_kit().0.channel().bytes_read_of_chat(&line), 6);
    assert_eq!(crate::kit().channel().bytes_read_of_chat(&line), 1);
}

#[test]
fn a_refused_trade_is_not_proposed_or_is_cancelled_for_both() {
    let (mut kit, warden) = guarded_kit();
    let [ann, bob] = trade::traders(&mut kit, 0);
    let [anns_id, bobs_id] = [ann, bob].map(|client| kit.id(client));
    warden.set_strict(true);
    kit.received(bob);
    let replies = kit.request(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
    assert_eq!(replies[0], ServerMessage::Trade(Trade::Busy));
    assert_told(&replies, REFUSAL);
    assert_eq!(kit.received(bob), []);
    assert_eq!(warden.take_refused(), [Attempt::ProposeTrade { player: anns_id, partner: bobs_id }]);

    warden.set_strict(false);
    for step in &trade::STEPS[..6] {
        step(&mut kit, ann, bob);
    }
    warden.set_strict(true);
    trade::STEPS[6](&mut kit, ann, bob);
    assert_eq!(warden.take_refused(), [Attempt::CompleteTrade { player: bobs_id, partner: anns_id }]);
    for client in [ann, bob] {
        let replies = kit.received(client);
        assert!(replies.contains(&ServerMessage::Trade(Trade::Ended(TradeResult::Cancelled))));
        assert_told(&replies, REFUSAL);
    }
    assert_eq!(trade::holdings(&kit, [ann, bob]), trade::BEFORE);
    assert_eq!(warden.take_events(), []);
}

#[test]
fn plugins_hear_what_changed_hands_in_a_trade() {
    let (mut kit, warden) = guarded_kit();
    let [ann, bob] = trade::traders(&mut kit, 6);
    let offer = |client| kit.player(client).belongings().in_storage(Storage::TRADE).next().unwrap().item;
    let [anns_item, bobs_item] = [ann, bob].map(offer);
    let [anns_id, bobs_id] = [ann, bob].map(|client| kit.id(client));
    warden.take_events();
    trade::STEPS[6](&mut kit, ann, bob);
    assert_eq!(
        warden.take_events(),
        [
            Event::ItemTraded { from: bobs_id, to: anns_id, item: bobs_item },
            Event::ItemTraded { from: anns_id, to: bobs_id, item: anns_item },
            Event::Traded { player: bobs_id, partner: anns_id, paid: Zen(300), received: Zen(0) },
        ]
    );
}

#[test]
fn a_forfeit_leaves_the_zen_that_is_offered_in_a_trade() {
    let mut kit = crate::kit();
    let [ann, bob] = trade::traders(&mut kit, 6);
    let id = kit.id(bob);
    assert_eq!(kit.act(|world| world.forfeit_zen(id, Zen(900), "fine")), Zen(700));
    trade::STEPS[6](&mut kit, ann, bob);
    assert_eq!([ann, bob].map(|client| kit.player(client).character().zen), [Zen(1300), Zen(0)]);
    assert!(kit.store.payments.iter().any(|payment| payment.reason == "fine" && payment.amount == 700));
}

#[test]
fn a_refused_purchase_or_sale_changes_nothing_and_frees_the_client() {
    let (mut kit, warden) = guarded_kit();
    let ann = shops::shopper(&mut kit, "Ann", 100_000);
    let player = kit.id(ann);
    warden.take_events();
    kit.send(ann, ClientMessage::Buy(Slot(0)));
    let [Event::Bought { merchant, item, .. }] = warden.take_events()[..] else {
        panic!("nothing was bought")
    };
    assert_eq!(merchant, MonsterKind(253));
    let slot = kit.slots_of(ann, item.kind)[0];

    warden.set_strict(true);
    let before = possessions(&kit, ann);
    for (request, reply) in [
        (ClientMessage::Buy(Slot(0)), ServerMessage::BuyRefused),
        (ClientMessage::Sell(slot), ServerMessage::Sold { accepted: false, purse: before.0 }),
    ] {
        let replies = kit.request(ann, request);
        assert_eq!(replies[0], reply);
        assert_told(&replies, REFUSAL);
    }
    assert_eq!(possessions(&kit, ann), before);
    assert_eq!(
        warden.take_refused(),
        [Attempt::Buy { player, merchant, item }, Attempt::Sell { player, merchant: Some(merchant), item }]
    );
    assert_eq!(warden.take_events(), []);

    warden.set_strict(false);
    kit.send(ann, ClientMessage::Sell(slot));
    assert_eq!(warden.take_events(), [Event::Sold { player, merchant: Some(merchant), item }]);
}

#[test]
fn a_plugins_own_shop_asks_and_tells_the_other_plugins_too() {
    let (mut kit, warden) = guarded_kit();
    let ann = shops::shopper(&mut kit, "Ann", 100_000);
    let player = kit.id(ann);
    let shop = Arc::new(Shop::of_merchant(kit.world().data(), MonsterKind(253)));
    kit.act(|world| world.open_shop(player, shop));
    let before = possessions(&kit, ann);
    warden.set_strict(true);
    assert_told(&kit.request(ann, ClientMessage::Buy(Slot(0))), REFUSAL);
    assert_eq!(possessions(&kit, ann), before);
    let [Attempt::Buy { merchant, item, .. }] = warden.take_refused()[..] else { panic!("nobody was asked") };

    warden.set_strict(false);
    kit.send(ann, ClientMessage::Buy(Slot(0)));
    assert_eq!(warden.take_events(), [Event::Bought { player, merchant, item }]);
}

#[test]
fn a_refused_mix_keeps_its_ingredients_and_its_fee() {
    let (mut kit, warden) = guarded_kit();
    let ann = crafting::with_fragments(&mut kit);
    let before = possessions(&kit, ann);
    warden.set_strict(true);
    let replies = kit.request(ann, ClientMessage::Mix { recipe: 0, socket: 0 });
    assert!(matches!(replies[0], ServerMessage::Mixed { result: MixResult::WrongItems, .. }));
    assert_told(&replies, REFUSAL);
    assert_eq!(possessions(&kit, ann), before);
    assert_eq!(warden.take_events(), []);
    let [Attempt::Mix { player, recipe }] = warden.take_refused()[..] else { panic!("nobody was asked") };

    warden.set_strict(false);
    kit.send(ann, ClientMessage::Mix { recipe: 0, socket: 0 });
    assert_eq!(warden.take_events(), [Event::Mixed { player, recipe, succeeded: true }]);
}

#[test]
fn a_refused_account_reads_why_beside_its_characters_and_cannot_enter() {
    let (mut kit, warden) = guarded_kit();
    let old = kit.join("Ann");
    kit.disconnect(old);
    warden.set_strict(true);
    let ann = kit.connect("Ann");
    assert_eq!(kit.log_in(ann), Some(LoginResult::Accepted));
    let replies = kit.request(ann, ClientMessage::ListCharacters);
    assert!(matches!(replies[0], ServerMessage::Characters { .. }));
    assert_told(&replies, REFUSAL);
    let replies = kit.request(ann, ClientMessage::SelectCharacter(ann.name));
    assert_eq!(replies.last(), Some(&ServerMessage::LoggedOut(Logout::ToServerList)));
    assert_eq!(warden.take_refused(), [Attempt::Enter { account: AccountId(1), role: Role::GameMaster }; 2]);
    assert_eq!(warden.take_events(), [Event::LoggedIn(AccountId(1))]);
    assert!(kit.store.held.is_empty());

    warden.set_strict(false);
    let ann = kit.return_as(ann);
    let id = kit.id(ann);
    let character = kit.player(ann).character().id;
    let online = Event::PresenceChanged { character, name: ann.name, channel: Some(kit.world().channel()) };
    assert_eq!(
        warden.take_events(),
        [Event::LoggedIn(AccountId(1)), Event::Arrived(id), online, Event::Entered(id)]
    );
}

#[test]
fn a_death_names_the_player_or_monster_that_caused_it_or_nobody() {
    let (mut kit, warden) = guarded_kit();
    let killers = || -> Vec<Option<Killer>> {
        let killer = |event| if let Event::PlayerDied { killer, .. } = event { Some(killer) } else { None };
        warden.take_events().into_iter().filter_map(killer).collect()
    };
    let ann = pvp::bully(&mut kit, "Ann");
    let bob = pvp::commoner(&mut kit, "Bob");
    pvp::kill(&mut kit, ann, bob);
    let id = kit.id(ann);
    assert_eq!(killers(), [Some(Killer::Player(id))]);

    assert!(kit.act(|world| world.kill_player(id)));
    assert!(!kit.act(|world| world.kill_player(id)));
    assert_eq!(killers(), [None]);
    kit.wait_seconds(4);
    assert!(kit.player(ann).can_act());

    let cid = loner(&mut kit, "Cid");
    brute(&mut kit, cid, SPIDER, 100_000);
    kit.wait_until(|kit| kit.player(cid).is_dead());
    assert!(matches!(killers()[..], [Some(Killer::Monster(_, SPIDER))]));
}
