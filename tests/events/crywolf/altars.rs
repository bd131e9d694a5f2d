//! Contracts and the shield.

use devias::world::Chance;

use super::*;

/// Waits for the next gauge, and returns its shield and its altars.
fn gauge(kit: &mut Kit, client: Client) -> (u8, [Altar; 5]) {
    kit.received(client);
    kit.wait_seconds(2);
    let of_altars =
        |news| if let Crywolf::Altars { shield, altars } = news { Some((shield, altars)) } else { None };
    news(&kit.received(client)).into_iter().find_map(of_altars).unwrap()
}

#[track_caller]
fn assert_refused(kit: &mut Kit, client: Client, altar: usize, why: &str) {
    let replies = ask(kit, client, altar);
    assert!(matches!(news(&replies)[..], [Crywolf::Contract { accepted: false, .. }]), "{replies:?}");
    assert_told(&replies, why);
}

#[test]
fn only_an_elf_of_level_260_on_foot_and_on_the_altar_gets_a_contract_and_a_refusal_costs_no_attempt() {
    let mut kit = ready(game());
    let ann = defender(&mut kit, "Ann", ClassId(4), ALTARS[0]);
    assert_refused(&mut kit, ann, 0, "Only an elf of level 260");
    assert_told(&kit.talk_to(ann, MonsterKind(205)), "Only an elf");
    let elf = defender(&mut kit, "Elf", ELF, ALTARS[0]);
    assert_refused(&mut kit, elf, 1, "Step onto the altar");
    kit.say(elf, "/setlevel 259");
    assert_refused(&mut kit, elf, 0, "Only an elf of level 260");
    kit.say(elf, "/setlevel 260");
    let horn = ItemKind::new(13, 2);
    give(&mut kit, elf, horn, 0);
    let in_bag = (Storage::INVENTORY, kit.slots_of(elf, horn)[0]);
    let ridden = (Storage::INVENTORY, Slot::PET);
    kit.send(elf, ClientMessage::MoveItem { from: in_bag, to: ridden });
    assert_refused(&mut kit, elf, 0, "Get off your mount");
    kit.send(elf, ClientMessage::MoveItem { from: ridden, to: in_bag });
    let short = ClientMessage::Other { code: Crywolf::ASK_CONTRACT, packet: vec![0xC1, 4, 0xBD, 0x03] };
    for nonsense in [short, Crywolf::ask_contract(ObjectId(0x7FFF))] {
        assert_eq!(kit.request(elf, nonsense), []);
    }
    assert_eq!(gauge(&mut kit, ann), (0, [Altar { state: AltarState::Free, attempts_left: 2 }; 5]));

    assert!(is_accepted(&ask(&mut kit, elf, 0)));
    assert_eq!(ask(&mut kit, elf, 0), [], "a second click");
    let rival = defender(&mut kit, "Rival", ELF, ALTARS[0]);
    assert_refused(&mut kit, rival, 0, "Another elf holds");
}

#[test]
fn a_contract_holds_after_five_seconds_and_breaks_with_a_step_and_an_altar_is_spent_after_two() {
    let mut kit = ready(game());
    let elf = elf_at(&mut kit, "Elf", 2);
    let id = kit.nearest(elf, MonsterKind(207)).object();
    let looks = |effect| ServerMessage::Buff { id, buff: BuffId(effect), on: true };
    assert_eq!(gauge(&mut kit, elf).1[2], Altar { state: AltarState::Attempting, attempts_left: 1 });
    kit.wait_seconds(4);
    assert!(kit.received(elf).contains(&looks(23)));
    let (shield, altars) = gauge(&mut kit, elf);
    assert_eq!((shield, altars[2]), (100, Altar { state: AltarState::Contracted, attempts_left: 1 }));

    let facing = Direction::default();
    kit.send(elf, ClientMessage::Walk { from: ALTARS[2], steps: vec![facing], facing });
    kit.wait_seconds(2);
    assert!(kit.received(elf).contains(&looks(21)));
    assert_refused(&mut kit, elf, 2, "takes a contract again in");
    kit.wait_seconds(10);
    assert!(is_accepted(&ask(&mut kit, elf, 2)));
    kit.say(elf, "/move Lorencia 130 130");
    kit.wait_seconds(12);
    assert!(go(&mut kit, elf, ALTARS[2]).contains(&looks(22)));
    assert_refused(&mut kit, elf, 2, "takes no more contracts");
}

#[test]
fn the_shield_is_the_share_of_life_that_the_elves_have_left() {
    let mut kit = ready(game());
    let one = elf_at(&mut kit, "One", 0);
    let two = elf_at(&mut kit, "Two", 1);
    kit.wait_seconds(6);
    let victim = kit.id(two);
    kit.act(|world| {
        let instance = world.standing_instance(MAP).unwrap();
        let tanker = world.monsters_in(instance).find(|(_, it)| it.kind() == TANKER).unwrap().0;
        world.wound(tanker, victim, Chance::new(0.5));
    });
    let (shield, _) = gauge(&mut kit, one);
    assert!((75..=78).contains(&shield), "{shield}");
}

#[test]
fn the_battle_is_lost_with_the_last_contract_whether_its_elf_dies_or_disconnects() {
    for dies in [true, false] {
        let (mut kit, first, ann) = battle();
        let second = elf_at(&mut kit, "Second", 1);
        kit.wait_seconds(6);
        kit.disconnect(first);
        kit.wait_seconds(2);
        assert_eq!(state(&mut kit, ann), (Occupation::War, CrywolfPhase::Battle));
        if dies {
            die(&mut kit, second);
        } else {
            kit.disconnect(second);
            kit.wait_seconds(1);
        }
        let heard = kit.received(ann);
        assert_eq!(states(&heard), [(Occupation::Occupied, CrywolfPhase::Result)]);
        assert_told(&heard, "No elf holds an altar");
        assert_eq!(kit.kill(ann, 1, |it| it.kind() == BALGASS), 0, "it is too late to win");
    }
}

#[test]
fn an_elfs_client_is_let_go_however_her_contract_ends() {
    const WAY: Direction = Direction::new(0);
    let endings: [fn(&mut Kit, Client, Client); 3] = [
        |kit, elf, _| kit.send(elf, ClientMessage::Walk { from: ALTARS[0], steps: vec![WAY], facing: WAY }),
        |kit, _, ann| slay(kit, ann, 1, BALGASS),
        |kit, _, ann| _ = kit.say(ann, "/event stop Crywolf"),
    ];
    for end in endings {
        let (mut kit, elf, ann) = battle();
        let released = ServerMessage::Buff { id: kit.player(elf).object(), buff: BuffId(26), on: false };
        assert!(!kit.received(elf).contains(&released));
        end(&mut kit, elf, ann);
        kit.wait_seconds(2);
        assert!(kit.received(elf).contains(&released));
    }
}

#[test]
fn one_elf_cannot_use_up_the_attempts_of_all() {
    let mut kit = ready(game());
    let mut spoiler = defender(&mut kit, "Spoiler", ELF, CAMP);
    for (altar, tile) in ALTARS.into_iter().enumerate().take(4) {
        go(&mut kit, spoiler, tile);
        assert!(is_accepted(&ask(&mut kit, spoiler, altar)));
        kit.disconnect(spoiler);
        kit.wait_seconds(2);
        spoiler = kit.return_as(spoiler);
    }
    go(&mut kit, spoiler, ALTARS[4]);
    assert_refused(&mut kit, spoiler, 4, "You have used your 4 attempts");
    elf_at(&mut kit, "Elf", 4);
}

#[test]
fn no_player_can_strike_an_elf_until_the_war_is_over() {
    let (mut kit, elf, ann) = battle();
    let rogue = defender(&mut kit, "Rogue", ClassId(4), Tile::new(126, 27));
    let strike = |kit: &mut Kit| {
        let target = kit.player(elf).object();
        kit.request(rogue, ClientMessage::Hit { target, animation: 120, facing: Direction::default() })
    };
    assert_told(&strike(&mut kit), "Players cannot fight each other here");
    slay(&mut kit, ann, 1, BALGASS);
    kit.wait_seconds(30);
    go(&mut kit, elf, Tile::new(30, 110));
    go(&mut kit, rogue, Tile::new(31, 110));
    kit.wait_seconds(5);
    assert!(!notices(&strike(&mut kit)).contains("cannot fight"));
}
