use devias_world::host::{AdminAction, Generation, News};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};
use devias_world::{AccountId, Role};

use crate::*;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

fn logged_in(kit: &mut Kit, account: &str) -> Client {
    kit.add_account(account, Role::Player);
    let client = kit.connect(account);
    assert_eq!(kit.log_in(client), Some(LoginResult::Accepted));
    client
}

fn create(kit: &mut Kit, client: Client, called: &str, class: u8) -> Result<u8, CreationRefusal> {
    match kit.request(client, ClientMessage::CreateCharacter { name: name(called), class: ClassId(class) })[..]
    {
        [ServerMessage::CharacterCreated { slot, .. }] => Ok(slot),
        [ServerMessage::CharacterNotCreated(refusal)] => Err(refusal),
        ref other => panic!("{other:?}"),
    }
}

fn list(kit: &mut Kit, client: Client) -> (Vec<(String, u16)>, u8) {
    let [ServerMessage::Characters { characters, unlocked, .. }] =
        &kit.request(client, ClientMessage::ListCharacters)[..]
    else {
        panic!("no list")
    };
    (characters.iter().map(|character| (character.name.to_string(), character.level)).collect(), *unlocked)
}

#[test]
fn an_account_is_logged_in_once_at_a_time() {
    let mut kit = kit();
    let first = kit.join("Ann");
    let second = kit.connect("Ann");
    assert_eq!(kit.log_in(second), Some(LoginResult::AlreadyConnected));
    assert_told(&kit.received(first), "Someone tried to log in");
    kit.disconnect(first);
    assert_eq!(kit.log_in(second), Some(LoginResult::Accepted));
}

#[test]
fn a_login_replaces_a_connection_that_has_stopped_pinging() {
    let mut kit = kit();
    let first = kit.join("Ann");
    kit.wait_seconds(20);
    kit.send(first, ClientMessage::Ping);
    kit.wait_seconds(20);
    let second = kit.connect("Ann");
    assert_eq!(kit.log_in(second), Some(LoginResult::AlreadyConnected));
    kit.wait_seconds(11);
    assert_eq!(kit.log_in(second), Some(LoginResult::Accepted));
    assert!(kit.is_closed(first));
}

#[test]
fn five_wrong_guesses_end_the_connection() {
    let mut kit = kit();
    let stranger = kit.connect("Nobody");
    let results: Vec<_> = (0..5).map(|_| kit.log_in(stranger).unwrap()).collect();
    assert_eq!(results[..4], [LoginResult::UnknownAccount; 4]);
    assert_eq!(results[4], LoginResult::TooManyAttempts);
    assert!(kit.is_closed(stranger));
}

#[test]
fn characters_need_a_free_valid_name_a_free_slot_and_an_unlocked_class() {
    let mut kit = kit();
    let ann = logged_in(&mut kit, "ann");
    let bob = logged_in(&mut kit, "bob");
    assert_eq!(create(&mut kit, bob, "Taken", 0), Ok(0));
    for (called, class) in
        [("TAKEN", 4), ("ab", 4), ("a b c", 4), ("Gladiator", 12), ("Promoted", 6), ("Unknown", 63)]
    {
        assert_eq!(create(&mut kit, ann, called, class), Err(CreationRefusal::BadOrTakenName), "{called}");
    }
    for (slot, class) in [0, 4, 8, 20, 0].into_iter().enumerate() {
        assert_eq!(create(&mut kit, ann, &format!("Hero{slot}"), class), Ok(slot as u8));
    }
    assert_eq!(create(&mut kit, ann, "Sixth", 4), Err(CreationRefusal::NoRoom));
    assert_eq!(list(&mut kit, ann).1, 1, "only the Summoner is unlocked");
}

#[test]
fn levels_unlock_classes_and_the_list_is_current() {
    let mut kit = kit();
    let ann = kit.join_as("Ann", ClassId(4), Role::Player);
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, devias_world::characters::experience_for_level(220) as u32));
    let replies = kit.request(ann, ClientMessage::Logout(Logout::ToCharacterList));
    assert_eq!(replies, [ServerMessage::LoggedOut(Logout::ToCharacterList)]);
    assert_eq!(list(&mut kit, ann), (vec![("Ann".into(), 220)], 1 | 4 | 8));
    assert_eq!(create(&mut kit, ann, "Gladiator", 12), Ok(1));
    assert_eq!(create(&mut kit, ann, "Lord", 16), Err(CreationRefusal::BadOrTakenName));
}

#[test]
fn deleting_takes_the_password_and_frees_the_name() {
    let mut kit = kit();
    let ann = logged_in(&mut kit, "ann");
    create(&mut kit, ann, "Hero", 4).unwrap();
    let mut delete = |code| {
        kit.request(
            ann,
            ClientMessage::DeleteCharacter { name: name("Hero"), code: Password::new(code).unwrap() },
        )
    };
    assert_eq!(delete("wrong"), [ServerMessage::CharacterDeleted(DeletionResult::WrongCode)]);
    assert_eq!(delete("ann"), [ServerMessage::CharacterDeleted(DeletionResult::Deleted)]);
    assert_eq!(kit.store.items().count(), 0);
    assert_eq!(create(&mut kit, ann, "Hero", 8), Ok(0));
}

#[test]
fn nobody_plays_another_accounts_character() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.disconnect(ann);
    let bob = logged_in(&mut kit, "bob");
    assert_eq!(kit.request(bob, ClientMessage::SelectCharacter(name("Ann"))), []);
    assert!(kit.is_closed(bob));
}

#[test]
fn key_bindings_come_back() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.send(ann, ClientMessage::SaveKeys(vec![7; 30]));
    kit.restart_with(game());
    let ann = kit.return_as(ann);
    assert!(kit.received(ann).contains(&ServerMessage::Keys(vec![7; 30])));
}

#[test]
fn a_flood_of_requests_for_codes_does_not_reach_the_store() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.expect(ann, "/web", "enter the code");
    kit.expect(ann, "/web", "enter the code");
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    kit.send(ann, ClientMessage::SelectCharacter(ann.name));
    kit.expect(ann, "/web", "Wait a few seconds");
    kit.wait_seconds(3);
    kit.expect(ann, "/web", "enter the code");
}

#[test]
fn names_that_look_like_staffs_are_refused_and_real_ones_are_not() {
    let mut kit = kit();
    let mut accounts = 0;
    let mut is_given = |called: &str| {
        accounts += 1;
        let client = logged_in(&mut kit, &format!("player{accounts}"));
        create(&mut kit, client, called, 4).is_ok()
    };
    let reserved = "Admin ADMIN Adm1n Admln xadminx AdminMind GMPedro gmpedro GMPEDRO GMElina PedroGM xGMx Ana7gm7 \
                    ADMJoao Staff 5taff GameMaster";
    for called in reserved.split(' ') {
        assert!(!is_given(called), "{called}");
    }
    for called in
        "Gmelina GMELIN Badminton Padmini DeadMind Sigmund BigMan Magma Paradigm Admiral DarkStaff".split(' ')
    {
        assert!(is_given(called), "{called}");
    }
}

#[test]
fn staff_may_take_a_reserved_name_and_a_character_keeps_one_that_is_reserved_later() {
    let mut kit = kit();
    kit.join_as("GMPedro", ClassId(4), Role::GameMaster);
    let veteran = kit.join("Pedro");
    kit.disconnect(veteran);
    let mut source = source();
    source.files.add_edited("seed-data/reserved-names-ours.csv", "word,where\nPedro,start");
    kit.restart_with(source.load().unwrap());
    kit.return_as(veteran);
    let client = logged_in(&mut kit, "other");
    assert_eq!(create(&mut kit, client, "Pedro2", 4), Err(CreationRefusal::BadOrTakenName));
}

#[test]
fn an_account_without_a_character_goes_by_a_guest_name() {
    let mut kit = kit();
    let client = logged_in(&mut kit, "segredo77");
    assert_eq!(kit.world().name_of(AccountId(1)), Some(name("Guest-1")));
    create(&mut kit, client, "Pedro", 4).unwrap();
    assert_eq!(kit.world().name_of(AccountId(1)), Some(name("Pedro")));
    assert_eq!([9999, 10_000].map(|id| AccountId(id).guest_name()), [name("Guest-9999"), name("G-10000")]);
}

#[test]
fn a_new_password_logs_out_only_who_used_the_old_one() {
    let mut kit = kit();
    let news =
        |generation| News { generations: vec![(AccountId(1), Generation(generation))], ..News::default() };
    let thief = kit.join("Ann");
    kit.store.generations.insert(AccountId(1), Generation(1));
    // The owner is quicker than the news.
    let owner = kit.connect("Ann");
    assert_eq!(kit.log_in(owner), Some(LoginResult::Accepted));
    let logout = ServerMessage::LoggedOut(Logout::ToServerList);
    assert!(kit.received(thief).contains(&logout));
    kit.hear(news(1));
    assert_eq!(kit.received(owner), []);

    kit.store.generations.insert(AccountId(1), Generation(2));
    kit.hear(news(2));
    assert_eq!(kit.received(owner), [logout]);

    // A page holds the account, and a password is judged by what was stored before the last change.
    kit.browse("Ann", devias_world::panels::PanelId("any"));
    kit.store.generations.insert(AccountId(1), Generation(1));
    let late = kit.connect("Ann");
    assert_eq!(kit.log_in(late), Some(LoginResult::WrongPassword));
}

#[test]
fn a_game_masters_command_and_its_line_in_the_log_outlast_a_crash_together() {
    let mut kit = kit();
    let boss = kit.join_as("Boss", ClassId(4), Role::GameMaster);
    kit.say(boss, "/setmoney 111");
    kit.wait_seconds(3);
    kit.pause_store(true);
    kit.say(boss, "/setmoney 222");
    kit.crash();
    assert_eq!(kit.store.admin_actions, [AdminAction::new("Boss", "/setmoney 111")]);
    assert_eq!(kit.store.characters.values().next().unwrap().character.zen, Zen(111));
}
