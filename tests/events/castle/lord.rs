//! What the owner gets: taxes, the treasury, the Land of Trials and the flags.

use super::*;

const PAMELA: MonsterKind = MonsterKind(376);
const TRIALS: MapId = MapId(31);
const TREASURY: &str = "castle-siege/rehearsal/treasury";
/// Pamela's Town Portal Scroll, which costs 750 Zen.
const SCROLL: Slot = Slot(32);

fn set_levy(kit: &mut Kit, lord: Client, levy: Levy, value: u32) {
    assert_eq!(ask(kit, lord, CastleRequest::SetLevy(levy, value)), CastleNews::LevySet(Ok((levy, value))));
}

/// Returns the tax that the shop shows, and the price that is paid.
fn buy_scroll(kit: &mut Kit, client: Client) -> (Option<u8>, u32) {
    kit.say(client, "/setmoney 10000");
    kit.go_to_npc(client, PAMELA);
    let shown = kit.talk_to(client, PAMELA).into_iter().find_map(|message| match message {
        ServerMessage::TaxRate { tax: Tax::Shop, percent } => Some(percent),
        _ => None,
    });
    kit.send(client, ClientMessage::Buy(SCROLL));
    (shown, 10_000 - zen(kit, client))
}

#[test]
fn outsiders_pay_the_tax_on_every_channel_and_the_alliance_does_not() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert_eq!(buy_scroll(&mut kit, ann), (None, 750));
    let lords = owner(&mut kit);
    let vassals = house(&mut kit, "Vassals");
    ally(&mut kit, lords, vassals);
    assert_told(&kit.request(lords.master, CastleRequest::SetLevy(Levy::ShopTax, 4).into()), "is 3.");
    set_levy(&mut kit, lords.master, Levy::ShopTax, 3);
    assert_eq!(buy_scroll(&mut kit, ann), (Some(3), 772));
    assert_eq!(buy_scroll(&mut kit, vassals.master), (Some(0), 750));
    assert_eq!(treasury(kit.world()), 22);

    let mut second = Kit::new(game()).as_channel(2);
    let there = house(&mut second, "Lords");
    carry_over(&kit, &mut second);
    let bob = second.join("Bob");
    assert_eq!(buy_scroll(&mut second, bob), (Some(3), 772));
    // The first channel adds something that the second has not heard of yet.
    second.store.add_to_server_value(TREASURY, 1000);
    second.wait_seconds(1);
    assert_eq!(second.store.server_value(TREASURY), Some("1044"));
    second.go_to_npc(there.master, SENIOR);
    assert_told(&second.request(there.master, CastleRequest::TakeZen(Zen(1)).into()), "done on channel 1");

    kit.wait_seconds(1);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(buy_scroll(&mut kit, ann), (Some(3), 772), "right after a restart");
    kit.change_guilds(GuildChange::Disband(lords.id)).unwrap();
    kit.wait_seconds(1);
    assert_eq!(buy_scroll(&mut kit, ann), (Some(0), 750));
}

#[test]
fn a_withdrawal_neither_loses_nor_doubles_zen() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    kit.on_another_channel(|store| store.add_to_server_value(TREASURY, 3_000_000_000));
    let take = |zen| CastleRequest::TakeZen(Zen(zen));
    assert_told(&kit.request(lord, take(2_100_000_000).into()), "cannot take that much");
    assert_told(&kit.request(lord, take(u32::MAX).into()), "holds only 3,000,000,000");
    assert_eq!(ask(&mut kit, lord, take(500)), CastleNews::ZenTaken(Ok(2_999_999_500)));

    kit.pause_store(true);
    assert_eq!(news(kit.request(lord, take(7).into())), None);
    kit.on_another_channel(|store| store.add_to_server_value(TREASURY, 40));
    kit.pause_store(false);
    kit.wait_seconds(1);
    kit.pause_store(true);
    kit.send(lord, take(1_000_000).into());
    kit.crash();
    let lord = kit.return_as(lord);
    assert_eq!((zen(&kit, lord), treasury(kit.world())), (100_000_507, 2_999_999_533));
}

#[test]
fn a_new_owner_starts_afresh_and_the_old_lord_is_sent_the_treasury() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    set_levy(&mut kit, lord, Levy::MixTax, 2);
    kit.on_another_channel(|store| store.add_to_server_value(TREASURY, 700_000_000));
    let reds = house(&mut kit, "Reds");
    kit.change_guilds(GuildChange::SetEmblem(reds.id, Emblem([0x45; 32]))).unwrap();
    let flag = CastleNews::Emblem(Emblem([0x45; 32]));
    assert_eq!(news(kit.say(reds.master, "/siege owner Reds")), Some(flag.clone()));
    assert_eq!(ask(&mut kit, lord, CastleRequest::Emblem), flag);
    kit.wait_seconds(3);
    assert_eq!((zen(&kit, lord), treasury(kit.world()), Reign::of(kit.world()).mix_tax), (800_000_000, 0, 0));
}

/// A player who is no game master, beside the Guard.
fn outsider(kit: &mut Kit, name: &str, zen: u32) -> Client {
    let client = kit.join_as(name, ClassId(4), Role::Player);
    let id = kit.id(client);
    kit.act(|world| {
        let valley = world.standing_instance(MapId(30)).unwrap();
        world.give_zen(id, Zen(zen), "test").unwrap();
        world.teleport(id, valley, Tile::new(138, 101), Direction::default());
    });
    client
}

fn enters(kit: &mut Kit, client: Client, shown: u32) -> bool {
    kit.send(client, CastleRequest::EnterTrials(Zen(shown)).into());
    kit.place(client).0 == TRIALS
}

#[test]
fn the_land_of_trials_is_free_without_an_owner_and_then_as_the_lord_says() {
    let mut kit = kit();
    let early = outsider(&mut kit, "Early", 0);
    assert!(enters(&mut kit, early, 0));

    let lords = owner(&mut kit);
    kit.go_to_npc(lords.master, GUARD);
    let ann = outsider(&mut kit, "Ann", 60_000);
    let before = zen(&kit, ann);
    let window = news(kit.talk_to(ann, GUARD));
    assert!(matches!(
        window,
        Some(CastleNews::TrialsGuard { visitor: TrialsVisitor::Outsider, is_open: false, .. })
    ));
    assert!(!enters(&mut kit, ann, 300_000));
    let refusal = CastleNews::TrialsOpened(Err(CastleRefusal::NotAllowed));
    assert_eq!(ask(&mut kit, ann, CastleRequest::OpenTrials(true)), refusal);
    assert_eq!(
        ask(&mut kit, lords.master, CastleRequest::OpenTrials(true)),
        CastleNews::TrialsOpened(Ok(true))
    );
    set_levy(&mut kit, lords.master, Levy::TrialsFee, 50_000);
    assert!(kit.world().check_travel(kit.id(ann), TRIALS).is_err(), "a summons would cheat the lord");
    assert!(!enters(&mut kit, ann, 40_000), "the fee has risen since the window opened");
    assert!(enters(&mut kit, ann, 50_000));
    assert_eq!((before - zen(&kit, ann), treasury(kit.world())), (50_000, 50_000));
    let poor = outsider(&mut kit, "Poor", 0);
    assert!(!enters(&mut kit, poor, 50_000));
    admit(&mut kit, lords, poor, GuildRank::Member);
    assert!(enters(&mut kit, poor, 0));

    ask(&mut kit, lords.master, CastleRequest::OpenTrials(false));
    assert_eq!(kit.place(ann).0, TRIALS);
    kit.crash();
    let [ann, poor] = [ann, poor].map(|client| kit.return_as(client));
    assert_eq!((kit.place(ann).0, kit.place(poor).0), (MapId(30), TRIALS));
}

#[test]
fn a_script_learns_the_owner_and_levies_a_tax_beside_the_castles() {
    let script = r#"
        devias.command("toll", { help = "sets a toll" }, function(player)
          devias.set_tax("shop", 10, devias.castle_owner())
          player:tell("Hail " .. devias.castle_owner().name)
        end)
        devias.on("tax", function(player, zen, source) player:tell(zen .. " for " .. source) end)
    "#;
    let mut source = source(&[]);
    source.files.add_patch("scripts/toll.lua", script);
    let mut kit = Kit::new(source.load().unwrap());
    let lord = owner(&mut kit).master;
    set_levy(&mut kit, lord, Levy::ShopTax, 2);
    kit.expect(lord, "/toll", "Hail Lords");
    let ann = kit.join("Ann");
    assert_eq!(buy_scroll(&mut kit, ann), (Some(12), 840));
    assert_told(&kit.received(ann), "75 for script toll");
    assert_eq!((buy_scroll(&mut kit, lord), treasury(kit.world())), ((Some(0), 750), 15));
}

#[test]
fn without_the_plugin_there_is_no_tax_and_nobody_mixes_at_the_senior() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    set_levy(&mut kit, lord, Levy::ShopTax, 3);
    kit.restart_with(GameSource { switched_off: vec!["castle-siege".into()], ..source(&[]) }.load().unwrap());
    let ann = hero(&mut kit, "Ann", 200, SENIOR);
    assert!(!kit.talk_to(ann, SENIOR).iter().any(|it| matches!(it, ServerMessage::Window { .. })));
    assert_eq!((buy_scroll(&mut kit, ann), Reign::of(kit.world()).owner), ((None, 750), None));
}

#[test]
fn the_lord_can_type_what_the_page_of_taxes_does() {
    let mut kit = kit();
    let lord = owner(&mut kit).master;
    kit.on_another_channel(|store| store.add_to_server_value(TREASURY, 5000));
    kit.expect(lord, "/siege tax mix 2", "now 2%");
    kit.expect(lord, "/siege treasury", "holds 5,000 Zen");
    kit.expect(lord, "/siege treasury 3000", "holds 2,000 Zen");
    assert_eq!((Reign::of(kit.world()).mix_tax, zen(&kit, lord)), (2, 100_003_000));
    let ann = hero(&mut kit, "Ann", 200, SENIOR);
    kit.expect(ann, "/siege treasury 1", "Only the castle's lord");
    kit.go_to_npc(lord, GUARD);
    kit.expect(lord, "/siege treasury 1", "Go to the castle's Senior");
}
