//! Siati's quest, through the test kit.

mod hidden_grid;
mod pages;
mod several;

use std::sync::Arc;

use devias_siati::{PANEL, Phase, Quest, Siati};
use devias_world::panels::Part;
use devias_world::protocol::*;
use devias_world::testkit::{Adventurer, Build, Client, Kit, Page, notices, source_with};
use devias_world::{GameSource, Role};

const FAIRY: MonsterKind = MonsterKind(450);
const BLESS: ItemKind = ItemKind::new(14, 13);
const ROUTE: [(u8, u8); 5] = [(204, 128), (214, 142), (225, 155), (220, 172), (226, 190)];

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    source_with(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), vec![Arc::new(Siati)], &["siati.toml"], edits)
}

fn kit() -> Kit {
    Kit::new(source(&[]).load().unwrap())
}

fn phase(kit: &Kit) -> Option<Phase> {
    kit.world().matches::<Quest>().next().map(|table| table.game.phase)
}

fn member(kit: &mut Kit, name: &str) -> Client {
    let client = in_town(kit, name);
    assert!(notices(&kit.talk_to(client, FAIRY)).contains("joins the quest"));
    client
}

/// A player beside the fairy, who is on no quest yet.
fn in_town(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    for line in ["/move Noria 176 117", "/set vit 20000"] {
        kit.say(client, line);
    }
    client
}

fn cells() -> impl Iterator<Item = String> {
    ('A'..='F').flat_map(|row| (1..=8).map(move |column| format!("{row}{column}")))
}

/// Returns the sentences below a page's buttons.
fn details(kit: &Kit, page: Page) -> String {
    let panel = kit.panel(page);
    let lines = panel.details.iter().flat_map(|part| match part {
        Part::Line(line) => vec![line],
        Part::Outcome(outcome) => outcome.lines.iter().collect(),
        _ => Vec::new(),
    });
    lines.map(|line| kit.world().data().texts.render(line)).collect::<Vec<_>>().join("\n")
}

fn go_to(kit: &mut Kit, client: Client, (x, y): (u8, u8)) -> String {
    kit.say(client, &format!("/move Noria {x} {y}"));
    kit.wait_seconds(2);
    notices(&kit.received(client))
}

fn restart(kit: &mut Kit, client: &mut Client) {
    let before = phase(kit);
    kit.crash();
    *client = kit.return_as(*client);
    kit.wait_seconds(1);
    assert_eq!(phase(kit), before);
}

fn near(kit: &Kit, client: Client, kind: MonsterKind) -> usize {
    kit.monsters(client)
        .filter(|monster| monster.kind() == kind && monster.tile().distance(kit.place(client).1) <= 8)
        .count()
}

fn beat_boss(kit: &mut Kit, client: &mut Client) {
    go_to(kit, *client, (226, 188));
    while let Some(Phase::Boss { life, .. }) = phase(kit) {
        kit.say(*client, "/set vit 20000");
        let said = kit.expect(*client, "/r 1d20", " rolls ");
        let roll: u32 = said.split_once(" rolls ").unwrap().1.split('.').next().unwrap().parse().unwrap();
        assert!(
            (1..=20).contains(&roll) && said.contains(&format!("has {}/", life.saturating_sub(roll))),
            "{said}"
        );
        restart(kit, client);
    }
}

#[test]
fn the_whole_quest_is_won_with_a_crash_in_every_phase_and_pays_once_a_day() {
    let mut kit = Kit::at(source(&[]).load().unwrap(), "2027-01-04T23:30", "Europe/Berlin", 0);
    let mut ann = member(&mut kit, "Ann");
    let idler = member(&mut kit, "Bob");
    restart(&mut kit, &mut ann);
    kit.wait_seconds(120);
    let mut said = String::new();
    for (count, cell) in cells().enumerate() {
        if phase(&kit) == Some(Phase::Hunt) {
            said += &kit.expect(ann, &format!("/minigame siati-search {cell}"), &format!("in {cell}"));
            if count % 16 == 0 { restart(&mut kit, &mut ann) } else { kit.wait_seconds(5) }
        }
    }
    assert!(
        said.matches("a stray fairy in").count() == 15
            && said.contains("(7/15)")
            && said.contains("To the fountain")
    );
    for (step, tile) in ROUTE.into_iter().enumerate() {
        let mut said = go_to(&mut kit, ann, tile);
        if (1..=3).contains(&step) {
            assert!(said.contains("monsters attack!") && near(&kit, ann, FAIRY) == 15, "{said}");
            restart(&mut kit, &mut ann);
            kit.wait_seconds(1);
            kit.say(ann, "/smite");
            kit.wait_seconds(1);
            said = notices(&kit.received(ann));
        }
        assert!(said.contains("The road rolls"), "step {step}: {said}");
    }
    assert_eq!(phase(&kit), Some(Phase::Boss { life: 140, full_life: 140 }));
    beat_boss(&mut kit, &mut ann);
    assert_eq!(
        (near(&kit, ann, FAIRY), near(&kit, ann, MonsterKind(242)), near(&kit, ann, MonsterKind(38))),
        (0, 1, 0)
    );
    let won = |kit: &Kit, client| {
        (
            kit.count(client, BLESS),
            kit.count(client, ItemKind::new(14, 14)),
            kit.player(client).character().zen,
        )
    };
    assert_eq!((won(&kit, ann), kit.store.balances.values().collect()), ((1, 1, Zen(250_000)), vec![&300]));
    kit.wait_seconds(60);
    let idler = kit.return_as(idler);
    assert_eq!((phase(&kit), won(&kit, idler), near(&kit, ann, MonsterKind(242))), (None, (0, 0, Zen(0)), 0));

    for (wait, rewards) in [(0, 1), (1800, 2)] {
        kit.wait_seconds(wait);
        for line in ["/siati join", "/siati phase boss"] {
            kit.say(ann, line);
        }
        beat_boss(&mut kit, &mut ann);
        assert_eq!(
            (kit.count(ann, BLESS), kit.store.balances.values().sum()),
            (rewards, 300 * u64::from(rewards))
        );
    }
}

#[test]
fn each_refusal_has_its_own_answer() {
    let mut kit = kit();
    let stranger = kit.join_as("Zed", ClassId(4), Role::Player);
    kit.expect(stranger, "/siati search A1", "No quest is under way");
    let party: Vec<_> = (0..15).map(|number| member(&mut kit, &format!("Hero{number}"))).collect();
    kit.expect(stranger, "/minigame siati-join 1", "its 15 players");
    kit.expect(party[0], "/siati search A1", "not the time");
    kit.expect(stranger, "/siati start", "/siati");
    kit.expect(party[0], "/mod minigame start", "The hunt begins");
    kit.expect(stranger, "/siati search A1", "not on the quest");
    kit.expect(party[0], "/siati search G1", "from A1 to F8");
    kit.expect(party[0], "/siati where", "E3");
    kit.expect(party[0], "/siati search", "in E3");
    kit.expect(party[1], "/siati search e3", "Hero0 has searched E3");
    kit.expect(party[0], "/siati search A1", "Catch your breath");
    kit.expect(party[1], "/siati search A1", "in A1");
    kit.say(party[2], "/move Lorencia 130 130");
    kit.expect(party[2], "/siati search A2", "must be in the fairy's town");
    kit.say(party[2], "/siati leave");
    kit.expect(stranger, "/siati join", "(15/15)");
    kit.say(party[0], "/siati phase boss");
    kit.expect(party[0], "/r 1d20", "Come closer");
    kit.expect(party[0], "/r 9d20", "1d20");
}

/// Two worlds whose grids differ say the same until a cell is searched.
#[test]
fn nothing_of_an_unsearched_cell_reaches_a_player() {
    let [first, second] = [1, 2].map(|seed| {
        let mut kit = Kit::at(source(&[]).load().unwrap(), "2027-01-04T20:00", "UTC", seed);
        let ann = member(&mut kit, "Ann");
        let page = kit.browse("Ann", PANEL);
        let told = ["/siati start", "/siati map", "/siati status"].map(|line| kit.say(ann, line));
        kit.wait_seconds(5);
        let shown =
            (told, kit.panel(page), kit.monsters(ann).filter(|monster| monster.kind() == FAIRY).count());
        assert!(kit.press(page, "siati search B3", "").contains("in B3"));
        (
            shown,
            cells().map(|cell| notices(&kit.say(ann, &format!("/siati reveal {cell}")))).collect::<Vec<_>>(),
        )
    });
    assert_eq!(first.0, second.0);
    assert_ne!(first.1, second.1);
}

#[test]
fn the_quest_is_lost_to_time_to_waves_and_to_the_boss_and_leaves_nothing() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann");
    let standing = |kit: &Kit| kit.monsters(ann).count();
    let before = standing(&kit);
    kit.wait_seconds(120 + 900);
    assert!(notices(&kit.received(ann)).contains("give up hope") && phase(&kit).is_none());
    for (skip, place, tries, ending) in
        [("escort", ROUTE[1], 3, "fairies flee"), ("boss", (226, 188), 2, "keeps the fountain")]
    {
        kit.say(ann, "/siati join");
        kit.say(ann, &format!("/siati phase {skip}"));
        go_to(&mut kit, ann, ROUTE[0]);
        let said: Vec<_> =
            (0..tries).map(|_| go_to(&mut kit, ann, place) + &go_to(&mut kit, ann, (176, 117))).collect();
        assert_eq!(
            (said.iter().position(|said| said.contains(ending)), phase(&kit)),
            (Some(tries - 1), None),
            "{said:?}"
        );
    }
    kit.wait_seconds(15);
    assert_eq!((standing(&kit), kit.count(ann, BLESS)), (before, 0));
}

#[test]
fn an_attack_on_the_boss_is_a_roll_and_it_strikes_back_by_the_share() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann");
    for line in ["/set str 30000", "/siati phase boss", "/move Noria 226 187"] {
        kit.say(ann, line);
    }
    let blow = ClientMessage::Hit {
        target: kit.nearest(ann, MonsterKind(38)).object(),
        animation: 120,
        facing: Direction::new(0),
    };
    let said = [(); 2].map(|()| notices(&kit.request(ann, blow.clone())));
    assert!(
        said[0].contains("Ann rolls")
            && said[1].is_empty()
            && matches!(phase(&kit), Some(Phase::Boss { life: 80..100, .. }))
    );
    kit.wait_seconds(7);
    let me = kit.player(ann).object();
    let share = kit.player(ann).maximum().health / 20;
    let received = kit.received(ann);
    let blows = received.iter().filter(
        |message| matches!(message, ServerMessage::Hit(hit) if (hit.victim, hit.damage) == (me, share)),
    );
    assert_eq!(blows.count(), 3);
}

#[test]
fn a_game_master_runs_the_escort_and_the_boss_by_hand() {
    let mut kit = kit();
    let master = kit.join("Mod");
    kit.say(master, "/mod minigame create manual");
    let ann = member(&mut kit, "Ann");
    kit.say(master, "/siati start");
    kit.say(ann, "/siati search A1");
    for cell in cells() {
        _ = kit.say(master, &format!("/mod minigame reveal {cell}"));
    }
    go_to(&mut kit, ann, ROUTE[0]);
    kit.wait_seconds(1000);
    assert_eq!(phase(&kit), Some(Phase::Escort { step: 0 }));
    kit.expect(ann, "/r 1d20", "Ann rolls");
    kit.expect(master, "/siati wave", "no wave");
    kit.expect(master, "/siati advance", "Step 2 of 5");
    kit.say(master, "/siati wave");
    assert!(notices(&kit.received(ann)).contains("5 monsters attack"));
    kit.say(master, "/mod minigame phase boss");
    kit.say(master, "/mod minigame advance");
    assert_eq!((phase(&kit), kit.count(ann, BLESS)), (Some(Phase::Finale), 1));
}

#[test]
fn a_table_roll_with_a_gap_is_named_and_a_changed_grid_ends_the_quest() {
    let error =
        source(&[("seed-data/siati/escort-rolls.csv", "5,16", "6,16")]).load().err().unwrap().to_string();
    assert!(error.contains("a roll of 5 is in 0 rows"), "{error}");
    let mut kit = kit();
    member(&mut kit, "Ann");
    kit.restart_with(source(&[("seed-data/mini-games/siati.toml", "rows = 6", "rows = 8")]).load().unwrap());
    kit.wait_seconds(2);
    assert_eq!(phase(&kit), None);
}

/// With its points spent, potions, and the plain +3 gear and skills that drop by its level.
fn ordinary(kit: &mut Kit, name: &str, class: u8, level: u16) -> Adventurer {
    let client = kit.join_as(name, ClassId(class), Role::GameMaster);
    kit.say(client, &format!("/setlevel {level}"));
    let mut bot = Adventurer::new(client, Build::usual_for(ClassId(class)));
    let data = kit.world().data().clone();
    let id = kit.id(client);
    bot.prepare(kit);
    let mut dropping: Vec<_> =
        data.items.iter().filter(|item| item.random_drop && item.drop_level <= level).collect();
    dropping.sort_by_key(|item| std::cmp::Reverse(item.drop_level));
    for item in
        dropping.into_iter().map(|kind| data.items.fresh(kind.kind, if kind.is_gear() { 3 } else { 0 }))
    {
        if bot.can_learn(kit, item) || bot.improves(kit, item).is_some() {
            kit.act(|world| world.exchange(id, &[], &[item])).unwrap();
            bot.prepare(kit);
        }
    }
    for line in ["/item 14 3 0 45", "/item 14 6 0 30", "/item 4 15 0 4", "/move Noria 190 120", "/siati join"]
    {
        kit.say(client, line);
    }
    bot
}

#[test]
fn an_ordinary_party_wins_the_waves_and_the_boss_at_any_level() {
    let game = source(&[]).load().unwrap();
    for level in [10, 50, 150, 300] {
        let mut kit = Kit::new(game.clone());
        let mut party = [("Knight", 4), ("Wizard", 0), ("Elf", 8)]
            .map(|(name, class)| ordinary(&mut kit, name, class, level));
        kit.say(party[0].client, "/siati phase escort");
        while let Some(phase) = phase(&kit).filter(|phase| *phase != Phase::Finale) {
            let (x, y) = if let Phase::Escort { step } = phase { ROUTE[step] } else { (226, 188) };
            for bot in &mut party {
                let is_escort = matches!(phase, Phase::Escort { .. });
                if !bot.prepare(&mut kit) || is_escort && bot.fight(&mut kit, 5) {
                    continue;
                }
                if !bot.walk_towards(&mut kit, Tile::new(x, y), 2) && !is_escort {
                    kit.send(bot.client, ClientMessage::Chat(ChatLine::new("/r 1d20")));
                }
            }
            kit.wait(Adventurer::TURN);
        }
        let [deaths, potions] = [
            party.iter().map(|bot| bot.deeds.deaths).sum::<u32>(),
            party.iter().map(|bot| bot.deeds.potions).sum(),
        ];
        println!(
            "level {level}: {:?}, {deaths} deaths, {potions} potions, {:?}",
            phase(&kit),
            kit.world().now()
        );
        assert!(phase(&kit) == Some(Phase::Finale) && (deaths == 0 || level == 10), "level {level}");
    }
}

#[test]
fn idlers_delay_a_step_but_neither_block_it_nor_swell_its_wave() {
    let mut kit =
        Kit::new(source(&[("seed-data/siati/escort-rolls.csv", "more_monsters", "nothing")]).load().unwrap());
    let [ann, ..] = ["Ann", "Bob", "Cid"].map(|name| member(&mut kit, name));
    kit.say(ann, "/siati phase escort");
    for (tile, words) in [(ROUTE[0], "Step 2 of 5"), (ROUTE[1], "5 monsters attack")] {
        assert!(go_to(&mut kit, ann, tile).contains("for 1 more of you"));
        kit.wait_seconds(30);
        let said = notices(&kit.received(ann));
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn the_maps_own_monsters_keep_out_of_the_boss_fight() {
    let mut kit = kit();
    let ann = member(&mut kit, "Ann");
    let wild = |kit: &Kit| {
        kit.monsters(ann)
            .filter(|monster| {
                (30..=32).contains(&monster.kind().0) && monster.tile().distance(Tile::new(226, 186)) <= 8
            })
            .count()
    };
    assert!(wild(&kit) > 0);
    kit.say(ann, "/siati phase boss");
    go_to(&mut kit, ann, (226, 188));
    assert_eq!(wild(&kit), 0);
}

#[test]
fn a_member_keeps_every_command_in_the_command_window() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/move Noria 176 117");
    let menus = |mut replies: Vec<ServerMessage>| {
        replies.retain(|reply| matches!(reply, ServerMessage::Menu(_)));
        replies
    };
    let all = menus(kit.request(ann, ClientMessage::ListCommands));
    let [ServerMessage::Menu(invitation)] = &menus(kit.say(ann, "/siati"))[..] else { panic!("no menu") };
    assert!(invitation[0].command.starts_with("/siati join #"));
    assert_eq!(menus(kit.say(ann, &invitation[0].command)), all);
    assert_eq!(menus(kit.say(ann, "/siati")), []);
}

#[test]
fn a_find_past_the_daily_limit_stays_for_another_member() {
    let edits = [("seed-data/mini-games/siati.toml", "finds_per_day = 8", "finds_per_day = 1")];
    let mut kit = Kit::new(source(&edits).load().unwrap());
    let ann = member(&mut kit, "Ann");
    let bob = member(&mut kit, "Bob");
    kit.wait_seconds(120);
    let left = cells().find(|cell| {
        kit.wait_seconds(5);
        kit.received(bob);
        notices(&kit.say(ann, &format!("/siati search {cell}"))).contains("stays where it lies")
    });
    let left = left.expect("the market has eight items");
    assert_eq!(notices(&kit.received(bob)), "");
    kit.expect(bob, &format!("/siati search {left}"), &format!("Bob finds something in {left}"));
}
