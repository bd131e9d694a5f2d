//! Opening a quest, joining one and leaving it.

use std::sync::Arc;

use devias_world::mini_games::{Match, MiniGameDefinition};
use devias_world::panels::{Tone, Visitor};
use devias_world::{AccountId, SessionId, Text, World, text};

use crate::choosing::first_definition;
use crate::hunt::Cell;
use crate::quest::{Member, Phase, Quest, Scene, Stage, with_scene};
use crate::{PANEL, Rules, choosing};

/// Refuses if the channel has as many quests as these rules allow.
pub(crate) fn check_room_for_quest(world: &World, rules: &Rules) -> Result<(), Text> {
    let has_room = world.matches::<Quest>().count() < rules.most_quests.into();
    if has_room { Ok(()) } else { Err(text!("siati.too_many_quests", most = rules.most_quests)) }
}

/// Opens a lobby with a grid of its own, and calls everyone to it. The opener is admitted, but not yet on the list.
pub(crate) fn open(
    world: &mut World,
    definition: &Arc<MiniGameDefinition>,
    opener: Option<AccountId>,
    is_manual: bool,
) -> Result<SessionId, Text> {
    let rules: &Rules = definition.rules().ok_or(text!("core.not_available"))?;
    check_room_for_quest(world, rules)?;
    let quest = Quest {
        phase: Phase::Lobby,
        is_manual,
        members: Vec::new(),
        cells: Cell::shuffled(&rules.hunt, world.rng()),
        losses: 0,
        extra_monsters: 0,
        readers: Vec::new(),
        stage: Stage::default(),
    };
    let opened = world.open_match(definition, opener, quest)?;
    world.set_deadline(opened.id(), rules.lobby_time);
    world.redraw(PANEL);
    world.announce_to_all(text!("siati.call", map = rules.fairy.map, quest = opened.number()));
    Ok(opened.id())
}

/// Refuses if the quest itself has no place for the account. The definition's `entry` is checked apart from this.
pub(crate) fn check_place(quest: &Match<Quest>, account: AccountId) -> Result<(), Text> {
    let most = quest.definition().entry.max_players;
    if !matches!(quest.game.phase, Phase::Lobby | Phase::Hunt) {
        Err(text!("siati.too_late"))
    } else if quest.game.members.len() >= most.into() {
        Err(text!("siati.full", most = most))
    } else if quest.game.was_read_by(account) {
        Err(text!("siati.has_read_grid"))
    } else {
        Ok(())
    }
}

fn check_free(world: &World, account: AccountId) -> Result<(), Text> {
    if world.match_of::<Quest>(account).is_some() {
        Err(text!("siati.joined_already"))
    } else if world.player_of(account).is_none() {
        Err(text!("siati.needs_character"))
    } else {
        Ok(())
    }
}

/// Joins this quest.
pub(crate) fn join(world: &mut World, visitor: Visitor, id: SessionId) -> Result<(), Text> {
    check_free(world, visitor.account)?;
    with_scene(world, id, |scene| {
        check_place(&scene.quest, visitor.account)?;
        scene.world.join_match(id, visitor.account)?;
        scene.enlist(visitor);
        Ok(())
    })
}

/// Joins the oldest quest that has a place, or else begins one.
pub(crate) fn join_any(world: &mut World, visitor: Visitor) -> Result<(), Text> {
    join_first_or_open(world, visitor, |_| true)
}

/// Begins a quest beside those that run. An empty lobby will do, so that going in and out cannot use up the quests or
/// call the whole server again and again.
pub(crate) fn begin(world: &mut World, visitor: Visitor) -> Result<(), Text> {
    join_first_or_open(world, visitor, |quest| quest.members.is_empty() && !quest.is_manual)
}

fn join_first_or_open(world: &mut World, visitor: Visitor, suits: fn(&Quest) -> bool) -> Result<(), Text> {
    let account = visitor.account;
    check_free(world, account)?;
    let admits = |quest: &&Match<Quest>| {
        suits(&quest.game)
            && check_place(quest, account).is_ok()
            && world.check_joining(quest.id(), account).is_ok()
    };
    let running = world.matches::<Quest>().find(admits).map(Match::id);
    if let Some(id) = running {
        return join(world, visitor, id);
    }
    let data = world.data().clone();
    let (definition, _) = first_definition(world, &data)?;
    let id = open(world, definition, Some(account), false)?;
    with_scene(world, id, |scene| {
        scene.enlist(visitor);
        Ok(())
    })
}

/// Gives up the visitor's place in this quest.
pub(crate) fn leave(world: &mut World, visitor: Visitor, id: SessionId) -> Result<(), Text> {
    with_scene(world, id, |scene| {
        let place = scene.place_of(visitor.account)?;
        scene.tell_all(text!("siati.leaves", name = visitor.name));
        let member = scene.quest.game.members.remove(place);
        if !matches!(scene.quest.game.phase, Phase::Lobby | Phase::Finale) {
            let heading = text!("siati.you_left", quest = scene.quest.number());
            scene.world.set_outcome(visitor.account, PANEL, Tone::Plain, vec![heading, member.result()]);
        }
        scene.world.leave_match(id, visitor.account);
        // An empty lobby runs out by itself, and a game master's quest waits for the game master.
        let game = &scene.quest.game;
        if game.members.is_empty() && game.phase != Phase::Lobby && !game.is_manual {
            scene.end(text!("siati.out_of_time"));
        }
        Ok(())
    })
}

impl Scene<'_> {
    /// Puts an account that the session has admitted on the list of members.
    fn enlist(&mut self, visitor: Visitor) {
        self.quest.game.members.push(Member::new(visitor));
        let players = self.quest.game.members.len();
        let most = self.quest.definition().entry.max_players;
        let quest = self.quest.number();
        self.tell_all(text!(
            "siati.joins",
            name = visitor.name,
            quest = quest,
            players = players,
            most = most
        ));
        // After this quest, the page is to show how it ended, and not a quest that was watched before.
        _ = choosing::watch(self.world, visitor.account, None);
        if visitor.player.is_some() {
            self.world.show_panel(visitor, PANEL);
        }
    }
}
