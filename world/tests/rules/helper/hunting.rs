//! What an offline hunter does, as a bystander sees it.

use devias_world::Role;

use super::*;

const FIRE_BALL: u16 = 4;
const ICE: u16 = 7;
const EVIL_SPIRIT: u16 = 9;
const HEAL: u16 = 26;
const GREATER_DEFENSE: u16 = 27;

/// Returns the skills that the bystander has seen cast since it was last asked, each with its target.
fn casts(kit: &mut Kit, bystander: Client) -> Vec<(u16, ObjectId)> {
    let seen = kit.received(bystander).into_iter().filter_map(|message| match message {
        ServerMessage::Cast(cast) => Some((cast.skill.0, cast.target)),
        _ => None,
    });
    seen.collect()
}

fn blows(kit: &mut Kit, bystander: Client, by: PlayerId) -> usize {
    let object = body(kit, by).object();
    let seen = kit.received(bystander);
    seen.iter().filter(|it| matches!(it, ServerMessage::Animated { id, .. } if *id == object)).count()
}

/// A game master whom monsters leave alone.
fn bystander(kit: &mut Kit) -> Client {
    let client = loner(kit, "Bob");
    kit.say(client, "/hide");
    client
}

/// Has a monster take at least a quarter of the client's life.
fn wound(kit: &mut Kit, client: Client) {
    let full = kit.player(client).maximum().health;
    brute(kit, client, SPIDER, full / 6);
    kit.wait_until(|kit| vitals(kit, client).health < full / 4 * 3);
    kit.kill(client, 1, |monster| monster.kind() == SPIDER);
    kit.wait_seconds(3);
}

fn lay(kit: &mut Kit, near: PlayerId, dx: u8, loot: Loot) {
    let instance = body(kit, near).instance();
    kit.act(|world| world.drop_loot(instance, Tile::new(HERE.x + dx, HERE.y), loot, None));
}

fn carried(kit: &Kit, id: PlayerId) -> Vec<String> {
    let bag = body(kit, id).belongings().bag();
    let mut names: Vec<_> = bag.map(|placed| kit.world().data().items.name(placed.item.state.kind)).collect();
    names.retain(|name| !name.contains("Ring"));
    names.sort();
    names
}

#[test]
fn a_knight_without_settings_levels_up_among_real_monsters() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let spider = kit.nearest(ann, SPIDER).tile();
    for line in [
        "/setmoney 1000",
        "/set str 200",
        "/set agi 500",
        "/set vit 2000",
        &format!("/move 0 {} {}", spider.x, spider.y),
    ] {
        kit.say(ann, line);
    }
    kit.say(ann, "/createmonster Yeti");
    let id = kit.id(ann);
    ask(&mut kit, ann, HelperRequest::Start);
    kit.say(ann, "/offlevel");
    for _ in 0..280 {
        kit.wait_seconds(1);
        assert!(body(&kit, id).tile().distance(spider) <= 14);
    }
    let hunt = kit.world().offline_hunt(id).unwrap();
    assert!(hunt.kills >= 5 && hunt.levels >= 1, "{hunt:?}");
    assert_eq!(u32::from(body(&kit, id).level()), 1 + hunt.levels);
}

#[test]
fn it_strikes_twice_a_second_within_its_range_and_comes_home() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = bystander(&mut kit);
    dummy(&mut kit, ann, GATE, (1, 0));
    let id = leave(&mut kit, ann, Settings::new().byte(25, 1 << 4).word(3, 5));
    kit.wait_seconds(5);
    assert_eq!(blows(&mut kit, bob, id), 0, "a gate is no prey");
    brute(&mut kit, bob, SPIDER, 0);
    kit.wait_seconds(5);
    assert_eq!(blows(&mut kit, bob, id), 10);
    kit.kill(bob, 1, |monster| monster.kind() == SPIDER);

    lay(&mut kit, id, 6, Loot::Zen(Zen(5)));
    kit.wait_seconds(5);
    assert_eq!(body(&kit, id).tile(), HERE, "it was not told to pick anything up");
    let ann = kit.return_as(ann);
    let id = leave(&mut kit, ann, Settings::new().byte(1, 1 << 6).byte(25, 1 << 4).word(3, 5));
    kit.wait_seconds(4);
    assert!(body(&kit, id).tile().distance(HERE) >= 3);
    kit.wait_seconds(10);
    assert!(body(&kit, id).tile().distance(HERE) <= 1);
}

#[test]
fn it_picks_up_only_what_it_is_told_to_and_may_take() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = bystander(&mut kit);
    let mut settings = Settings::new().byte(1, 0b1111_1000);
    settings.0[65..71].copy_from_slice(b"Kris+4");
    let id = leave(&mut kit, ann, settings);
    let excellent = ItemView { excellent: 1, ..fresh(&kit, "Rapier", 0) };
    for item in [fresh(&kit, "Jewel of Soul", 0), fresh(&kit, "Kris", 4), fresh(&kit, "Kris", 3), excellent] {
        lay(&mut kit, id, 3, Loot::Item(item));
    }
    let ancient = Some(Ancient { variant: 1, bonus: 1 });
    let helm = ItemView { ancient, ..fresh(&kit, "Leather Helm", 0) };
    lay(&mut kit, id, 3, Loot::Item(helm));
    lay(&mut kit, id, 3, Loot::Zen(Zen(500)));
    lay(&mut kit, id, 18, Loot::Zen(Zen(70)));
    let instance = body(&kit, id).instance();
    let owner = Some(kit.id(bob));
    let claimed = Loot::Item(fresh(&kit, "Jewel of Life", 0));
    kit.act(|world| world.drop_loot(instance, HERE, claimed, owner));
    kit.wait_seconds(9);
    assert_eq!(carried(&kit, id), ["Jewel of Soul", "Kris", "Leather Helm", "Rapier"]);
    assert_eq!(body(&kit, id).character().zen, Zen(996_500));
    kit.wait_seconds(5);
    assert!(carried(&kit, id).contains(&"Jewel of Life".into()));
}

#[test]
fn a_full_bag_does_not_keep_it_from_fighting() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", KNIGHT);
    let bob = bystander(&mut kit);
    kit.fill_bag(ann);
    brute(&mut kit, ann, SPIDER, 0);
    let id = leave(&mut kit, ann, Settings::new().byte(27, 1 << 6));
    let kris = Loot::Item(fresh(&kit, "Kris", 0));
    lay(&mut kit, id, 5, kris);
    kit.wait_seconds(10);
    assert_eq!((blows(&mut kit, bob, id), body(&kit, id).tile()), (20, HERE));
}

#[test]
fn extra_skills_come_by_the_clock_and_against_a_crowd() {
    let mut kit = kit_of_masters();
    let ann = hunter(&mut kit, "Ann", WIZARD);
    let bob = bystander(&mut kit);
    let id = kit.id(ann);
    brute(&mut kit, ann, SPIDER, 0);
    let every_two_seconds = Settings::new().basic_skill(FIRE_BALL).word(7, ICE).word(9, 2).byte(26, 1 << 3);
    leave(&mut kit, ann, every_two_seconds.word(11, EVIL_SPIRIT).byte(27, 1 << 1));
    let before = body(&kit, id).character().vitals.mana;
    kit.wait_seconds(4);
    let skills = |kit: &mut Kit| casts(kit, bob).into_iter().map(|(skill, _)| skill).collect::<Vec<_>>();
    assert_eq!(skills(&mut kit), [FIRE_BALL, FIRE_BALL, FIRE_BALL, ICE].repeat(2));
    brute(&mut kit, bob, SPIDER, 0);
    kit.wait_seconds(2);
    assert_eq!(skills(&mut kit), [EVIL_SPIRIT, EVIL_SPIRIT, EVIL_SPIRIT, ICE]);
    assert!(body(&kit, id).character().vitals.mana < before);
}

#[test]
fn a_skill_that_it_has_not_learnt_is_not_cast() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", WIZARD);
    let bob = bystander(&mut kit);
    brute(&mut kit, ann, SPIDER, 0);
    let id = leave(&mut kit, ann, Settings::new().basic_skill(EVIL_SPIRIT));
    kit.wait_seconds(2);
    assert_eq!(blows(&mut kit, bob, id), 4);
}

#[test]
fn it_strikes_blows_while_its_skill_has_to_wait() {
    const EARTHSHAKE: u16 = 62;
    let mut kit = kit_of_masters();
    let ann = hunter(&mut kit, "Ann", LORD);
    let bob = bystander(&mut kit);
    brute(&mut kit, ann, SPIDER, 0);
    let id = leave(&mut kit, ann, Settings::new().basic_skill(EARTHSHAKE));
    kit.wait_seconds(4);
    // Of eight turns, the first is the cast. That may push the spider away, and a step takes a turn too.
    assert!((4..=7).contains(&blows(&mut kit, bob, id)));
}

#[test]
fn an_elf_stays_in_her_party_and_buffs_and_heals_it() {
    let mut kit = kit_of_masters();
    let bob = hunter(&mut kit, "Bob", KNIGHT);
    wound(&mut kit, bob);
    let ann = hunter(&mut kit, "Ann", ELF);
    kit.form_party(&[ann, bob]);
    let [herself, him] = [ann, bob].map(|client| kit.player(client).object());
    // She heals her party at 90%, buffs it, and has no range to hunt in.
    let settings =
        Settings([0; _]).word(17, GREATER_DEFENSE).byte(24, 9).byte(25, 0b1100_0000).byte(26, 0b101);
    leave(&mut kit, ann, settings);
    kit.wait_seconds(30);
    let mut seen = casts(&mut kit, bob);
    let buffs = seen.split_off(seen.len() - 2);
    seen.dedup();
    assert_eq!((seen, buffs), (vec![(HEAL, him)], vec![(GREATER_DEFENSE, herself), (GREATER_DEFENSE, him)]));
    assert!(vitals(&kit, bob).health > kit.player(bob).maximum().health / 10 * 9);
}

#[test]
fn a_hunter_leads_no_member_who_has_a_client() {
    let mut kit = kit_of_masters();
    let clients = ["Ann", "Bob", "Cid", "Dan"].map(|name| hunter(&mut kit, name, KNIGHT));
    let [ann, bob, cid, dan] = clients;
    let [hunting, second, third, newcomer] = clients.map(|client| kit.id(client));
    kit.form_party(&[ann, bob, cid]);
    leave(&mut kit, ann, Settings::new());
    assert_eq!(kit.world().party_of(hunting), [second, third, hunting]);

    let inviter = kit.player(bob).object();
    kit.send(bob, ClientMessage::InviteToParty(kit.player(dan).object()));
    kit.send(dan, ClientMessage::AnswerInvitation { inviter, accepted: true });
    assert_eq!(kit.world().party_of(hunting), [second, third, newcomer, hunting]);
    kit.send(bob, ClientMessage::RemoveFromParty { index: 3 });
    assert_eq!(kit.world().party_of(hunting), [hunting]);
}

#[test]
fn it_drinks_repairs_and_takes_new_arrows() {
    let mut kit = kit();
    let ann = hunter(&mut kit, "Ann", ELF);
    kit.say(ann, "/set str 500");
    kit.say(ann, "/set agi 500");
    for slot in [Slot(0), Slot(1)] {
        kit.send(ann, ClientMessage::Drop { slot, at: HERE });
    }
    let bow = ItemView { durability: 2, ..fresh(&kit, "Short Bow", 0) };
    wear(&mut kit, ann, bow, Slot(1));
    let arrows = fresh(&kit, "Arrows", 0);
    wear(&mut kit, ann, ItemView { durability: 3, ..arrows }, Slot(0));
    give(&mut kit, ann, arrows);
    let potions = ItemView { durability: 3, ..fresh(&kit, "Small Healing Potion", 0) };
    give(&mut kit, ann, potions);
    wound(&mut kit, ann);
    brute(&mut kit, ann, SPIDER, 0);
    let id = leave(&mut kit, ann, Settings::new().byte(23, 9).byte(25, 1).byte(27, 1 << 5));
    kit.wait_seconds(5);
    let durability =
        |slot| body(&kit, id).belongings().get(Storage::INVENTORY, Slot(slot)).unwrap().state.durability;
    assert_eq!((durability(0), durability(1)), (255 - 7, fresh(&kit, "Short Bow", 0).durability));
    assert_eq!(kit.world().count_items(id, POTION), 0);
    assert!(body(&kit, id).character().zen < Zen(996_000));
}

#[test]
fn no_settings_break_the_world() {
    use devias_world::rand::rngs::ChaCha8Rng;
    use devias_world::rand::{RngExt, SeedableRng};

    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut kit = kit_of_masters();
    let spider = kit.join_as("Scout", KNIGHT, Role::GameMaster);
    let spider = kit.nearest(spider, SPIDER).tile();
    let mut hunters = Vec::new();
    for (number, class) in [WIZARD, KNIGHT, ELF, LORD, SUMMONER, FIGHTER].repeat(4).into_iter().enumerate() {
        let client = hunter(&mut kit, &format!("Hunter{number}"), class);
        kit.say(client, &format!("/move 0 {} {}", spider.x, spider.y));
        let mut settings = Settings(std::array::from_fn(|_| rng.random()));
        // Most random numbers would be no skill's.
        for at in [5, 7, 11, 17, 19, 21] {
            settings.0[at + 1] = 0;
            settings.0[at] %= 80;
        }
        hunters.push(leave(&mut kit, client, settings));
    }
    kit.wait_seconds(60);
    let kills: u32 =
        hunters.iter().filter_map(|id| kit.world().offline_hunt(*id)).map(|hunt| hunt.kills).sum();
    assert!(kills > 10, "{kills}");
}
