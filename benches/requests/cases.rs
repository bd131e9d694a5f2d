//! Every request and every command, each as something that a player can repeat for ever.

use devias::world::host::{ConnectionId, Input, PageRequest};
use devias::world::panels::PanelId;
use devias::world::protocol::ClientMessage::{Cast, Hit, Login, Logout, Messenger, *};
use devias::world::protocol::*;
use devias::world::testkit::Client;
use devias::world::{AccountId, Role};

use super::crowd::{HERE, Scenery};

/// As many as a socket is read in a second.
pub const REPEATS: usize = 200;

/// Requests that are sent round and round.
pub enum Case {
    Requests(Vec<ClientMessage>),
    OpenPage(PanelId),
}

impl Case {
    pub fn input(&self, (actor, account): (Client, AccountId), turn: usize) -> Input {
        match self {
            Case::Requests(round) => {
                let request = match &round[turn % round.len()] {
                    SelectCharacter(_) => SelectCharacter(actor.name),
                    other => other.clone(),
                };
                Input::Request(actor.connection, request)
            }
            Case::OpenPage(panel) => {
                let page = ConnectionId(actor.connection.0 * 1_000_000 + turn as u64);
                Input::Page(page, PageRequest::Open { account, role: Role::Player, panel: *panel })
            }
        }
    }

    pub fn name(&self, turn: usize) -> String {
        match self {
            Case::Requests(round) => match &round[turn % round.len()] {
                Chat(line) if line.text().starts_with('/') => line.text().to_string(),
                other => kind_of(other).into(),
            },
            Case::OpenPage(panel) => format!("opening the page {}", panel.0),
        }
    }
}

/// Makes [`kind_of`] and [`KINDS`] from one list, so that a new request does not compile until it is listed.
macro_rules! kinds {
    ($($kind:ident)*) => {
        const KINDS: &[&str] = &[$(stringify!($kind)),*];

        fn kind_of(request: &ClientMessage) -> &'static str {
            match request {
                $(ClientMessage::$kind { .. } => stringify!($kind)),*
            }
        }
    };
}

kinds! {
    Login Logout Ping Distrusted ListCharacters CreateCharacter DeleteCharacter SelectCharacter Ready SaveKeys AddPoint
    AddMasterPoint
    Walk Animate EnterGate Warp Cast AskVictims CancelBuff TeleportAlly OrderRaven AskAboutPet Teleport Lunge Hit Chat
    Messenger Helper
    Whisper PickUp Drop MoveItem UseItem ListInventory Talk CloseWindow Buy Sell Repair Deposit Withdraw CloseVault Mix
    UnlockVault SetVaultPin RemoveVaultPin WarpToMarket
    CloseChaosMachine PackJewels UnpackJewels ListQuests ListCommands AdvanceQuest PassQuestDoor ProposeTrade
    AnswerTrade OfferZen AgreeToTrade CancelTrade InviteToParty AnswerInvitation ListParty RemoveFromParty Guild
    SetPrice OpenStore CloseStore BrowseStore BuyFromStore LeaveStore
    SideQuest Gens
    RepairWithoutSmith Other
}

fn say(lines: &[&str]) -> Vec<ClientMessage> {
    lines.iter().map(|line| Chat(ChatLine::new(line))).collect()
}

fn messenger_requests(other: Name) -> [MessengerRequest; 12] {
    use MessengerRequest::*;
    let text = PrivateText::letter(&"word ".repeat(200));
    let draft =
        Draft { window: 1, to: other, title: PrivateText::title("hello"), text, pose: Pose::default() };
    [
        SendLetter(draft.into()),
        ListFriends,
        AskFriend(other),
        AnswerFriend { asker: other, accepted: true },
        OpenRoom(other),
        InviteToRoom { friend: other, room: 1, window: 1 },
        RemoveFriend(other),
        Hide(true),
        Hide(false),
        ListLetters,
        ReadLetter(1),
        DeleteLetter(1),
    ]
}

fn side_quest_requests() -> [SideQuestRequest; 8] {
    use SideQuestRequest::*;
    let offer = QuestStep { group: 18, number: 0 };
    let quest = QuestStep { number: 1, ..offer };
    [
        ListOffers,
        Choose(offer),
        Answer { offer, accepts: true },
        ListRunning,
        AskProgress(quest),
        HandIn(quest),
        GiveUp(quest),
        AskForBuff,
    ]
}

fn requests(scenery: Scenery) -> Vec<Vec<ClientMessage>> {
    let Scenery { vault, shop, goblin, lahap, monster, neighbour, stranger } = scenery;
    let east = Direction::new(3);
    let west = Direction::new(7);
    // The next block of the grid, where the whole view is worked out again.
    let aside = Tile::new(HERE.x + 4, HERE.y);
    let jewel = (Storage::INVENTORY, Slot(20));
    let in_vault = (Storage::VAULT, Slot(0));
    let password = Password::new("wrong").unwrap();
    let name = Name::new("Nobody").unwrap();
    let evil_spirit = SkillId(9);
    let login = devias::world::protocol::Login {
        account: name,
        password: password.clone(),
        version: Dialect::Classic.version(),
    };
    vec![
        vec![Login(login), Ping, Distrusted { kind: 0 }, SaveKeys(vec![1; 30]), AskAboutPet([0; 3])],
        vec![
            Logout(devias::world::protocol::Logout::ToCharacterList),
            ListCharacters,
            CreateCharacter { name, class: ClassId(4) },
            DeleteCharacter { name, code: password },
            SelectCharacter(name),
            ListCommands,
        ],
        vec![AddPoint(Attribute::Strength)],
        [HelperRequest::Start, HelperRequest::Save(HelperSettings::new(&[255; 257])), HelperRequest::Stop]
            .map(Helper)
            .into(),
        vec![AddMasterPoint(SkillId(325))],
        vec![
            Walk { from: HERE, steps: vec![east; 4], facing: east },
            Walk { from: aside, steps: vec![west; 4], facing: west },
        ],
        vec![Lunge(Tile::new(HERE.x + 1, HERE.y)), Lunge(HERE)],
        vec![Animate { facing: east, animation: 130 }],
        vec![EnterGate(GateId(1)), Ready],
        vec![Teleport(aside), Teleport(HERE)],
        vec![Warp { index: 2 }, Ready, Chat(ChatLine::new("/move Silent Map 100 100")), Ready],
        vec![Hit { target: monster, animation: 120, facing: east }],
        vec![
            AskVictims { skill: evil_spirit, target: monster },
            Cast { skill: evil_spirit, target: monster, casting: Casting::Area(Aim { at: HERE, angle: 0 }) },
        ],
        vec![
            CancelBuff(evil_spirit),
            TeleportAlly { ally: neighbour, to: HERE },
            OrderRaven { order: RavenOrder::AttackAnything, target: monster },
        ],
        vec![
            Chat(ChatLine::new("x".repeat(60))),
            Whisper { to: stranger.name, line: ChatLine::new("hello") },
        ],
        messenger_requests(stranger.name).map(Messenger).into(),
        (0..REPEATS as u16).map(|number| PickUp(GroundId(number))).collect(),
        (12..76).map(|slot| Drop { slot: Slot(slot), at: HERE }).collect(),
        vec![UseItem { slot: jewel.1, target: Slot::WEAPON, removes: false }, ListInventory],
        vec![Repair(None), RepairWithoutSmith(Slot::WEAPON)],
        vec![Talk(shop), Buy(Slot(0)), Sell(Slot(74)), CloseWindow],
        vec![
            Talk(vault),
            Deposit(Zen(1)),
            Withdraw(Zen(1)),
            MoveItem { from: jewel, to: in_vault },
            MoveItem { from: in_vault, to: jewel },
            CloseVault,
        ],
        vec![
            Talk(vault),
            SetVaultPin { pin: Pin(1234), password: Password::new("wrong").unwrap() },
            UnlockVault(Pin(1234)),
            RemoveVaultPin(Password::new("wrong").unwrap()),
        ],
        vec![WarpToMarket, Ready],
        vec![
            Talk(goblin),
            MoveItem { from: jewel, to: (Storage::CHAOS_MACHINE, Slot(0)) },
            Mix { recipe: 1, socket: 0 },
            CloseChaosMachine,
        ],
        [Talk(lahap), PackJewels { jewel: 0, size: 2 }]
            .into_iter()
            .chain((12..16).map(|slot| UnpackJewels(Slot(slot))))
            .collect(),
        // A whole store, which is opened and closed in sight of the crowd.
        (0..32)
            .flat_map(|cell| {
                let slot = Slot(20 + cell);
                let to = (Storage::PERSONAL_STORE, Slot(Slot::FIRST_IN_STORE.0 + cell));
                [SetPrice { slot, price: Zen(1) }, MoveItem { from: (Storage::INVENTORY, slot), to }]
            })
            .chain((0..68).flat_map(|_| [OpenStore(StoreTitle::new("Jewels").into()), CloseStore]))
            .collect(),
        vec![
            BrowseStore { keeper: neighbour, name },
            BuyFromStore { keeper: neighbour, name, slot: Slot::FIRST_IN_STORE },
            LeaveStore { keeper: neighbour, name },
        ],
        vec![ListQuests, AdvanceQuest(QuestId(0)), PassQuestDoor],
        side_quest_requests().map(SideQuest).into(),
        [GensRequest::Join, GensRequest::AskForReward, GensRequest::AskStanding, GensRequest::Leave]
            .map(Gens)
            .into(),
        vec![
            ProposeTrade(neighbour),
            AnswerTrade { accepted: true },
            OfferZen(Zen(1)),
            AgreeToTrade(true),
            CancelTrade,
        ],
        vec![
            InviteToParty(neighbour),
            AnswerInvitation { inviter: neighbour, accepted: true },
            ListParty,
            RemoveFromParty { index: 0 },
        ],
        [
            GuildAction::AnswerGuildMaster { goes_on: true },
            GuildAction::Found { name, emblem: Emblem::default() },
            GuildAction::CancelFounding,
            GuildAction::Describe(GuildId(1)),
            GuildAction::Apply(neighbour),
            GuildAction::AnswerApplicant { applicant: neighbour, accepted: true },
            GuildAction::ListMembers,
            GuildAction::Remove { name, code: Password::new("wrong").unwrap() },
            GuildAction::SetRank { appointment: Appointment::Appoint, rank: GuildRank::Assistant, name },
            GuildAction::Propose { treaty: Treaty::Ally, to: neighbour },
            GuildAction::AnswerTreaty { treaty: Treaty::Ally, proposer: neighbour, accepted: true },
            GuildAction::ListAlliance,
            GuildAction::ExpelAlly(name),
        ]
        .map(Guild)
        .into(),
        say(&["@hello", "@@hello", "@>hello", "$hello"]),
        vec![ClientMessage::enter_fortress(), ClientMessage::enter_doppelganger()],
        [
            DuelRequest::Challenge(neighbour),
            DuelRequest::Answer { accepted: true, challenger: name },
            DuelRequest::Stop,
            DuelRequest::Watch { room: 0 },
            DuelRequest::StopWatching,
        ]
        .map(ClientMessage::from)
        .to_vec(),
        vec![WarAnswer { accepted: true }.into()],
        // Commands that undo each other, and so go on working.
        say(&["/raid join 1 dps", "/raid leave 1"]),
        say(&["/raid", "/raid post gaion 21:00", "/raid cancel 50"]),
        say(&["/poker", "/close"]),
        say(&["/poker open", "/poker leave"]),
        say(&["/crumble spawn dps", "/crumble leave"]),
        say(&["/siati join", "/siati leave"]),
        say(&["/slots 10", "/again", "/roulette red 10"]),
        say(&["/blackjack 10", "/blackjack stand"]),
        say(&["/help poker", "/addstr 1", "/addene 1000"]),
    ]
}

/// The command with `1`, or the first choice, for each argument that it needs.
fn filled_in(entry: &MenuEntry) -> Vec<ClientMessage> {
    let arguments = entry.boxes.iter().filter(|input| input.required);
    let words = arguments.map(|input| input.choices.first().map_or("1", String::as_str));
    say(&[&std::iter::once(entry.command.as_str()).chain(words).collect::<Vec<_>>().join(" ")])
}

/// Each case needs an actor of its own. This is above their number.
pub const ACTORS: usize = 230;

pub fn all(scenery: Scenery, commands: &[MenuEntry]) -> Vec<Case> {
    let requests = requests(scenery);
    for kind in KINDS {
        assert!(requests.iter().flatten().any(|request| kind_of(request) == *kind), "no case sends {kind}");
    }
    let pages = [
        devias_raids::PANEL,
        devias_saucer::PANEL,
        devias_saucer::PROFILE,
        devias_saucer::poker::PANEL,
        devias_crumble_strike::PANEL,
        devias_siati::PANEL,
        devias_santa::PANEL,
    ];
    let rounds = requests.into_iter().chain(commands.iter().map(filled_in));
    let cases: Vec<_> = pages.map(Case::OpenPage).into_iter().chain(rounds.map(Case::Requests)).collect();
    assert!(cases.len() < ACTORS, "raise ACTORS to {}", cases.len());
    cases
}
