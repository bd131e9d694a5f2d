//! Santa's Side Quests: puzzles at stations, a quest card, and a Quest Master who checks it.

mod card;
mod guide;
mod hunt;
mod pages;
mod pictures;
mod print;
mod visit;

use std::time::Duration;

use card::{Cards, Guest, open_hunt};
use devias_world::Argument::{Phrase, Word};
use devias_world::panels::{PanelId, Tone, Visitor};
use devias_world::protocol::MapId;
use devias_world::{
    Arguments, Command, CommandError, Npc, PlayerId, Plugin, PluginError, Registry, Talk, Text, World, text,
};
use hunt::Hunt;
use visit::go;

pub const PANEL: PanelId = PanelId("santa");

pub struct Santa;

impl Plugin for Santa {
    fn name(&self) -> &'static str {
        "santa"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind("puzzle_hunt", |record, _, data| Hunt::read(record, data))?;
        registry.saved_state::<Cards>()?;
        registry.panel(PANEL, pages::card)?;
        registry.list_on_site(PANEL, text!("santa.menu"));
        registry.handouts(print::handouts);
        registry.every(Duration::from_secs(1), visit::welcome_all);
        registry.on_talk(talk);
        registry.stand_ins(|data| data.mini_games_of::<Hunt>().map(|(_, hunt)| hunt.master).collect());
        registry.on_use(|world, player, kind| {
            let is_invitation =
                world.data().mini_games_of::<Hunt>().any(|(_, hunt)| hunt.invitation == Some(kind));
            is_invitation.then(|| go(world, player))
        });
        registry.panel_command(Command::new("santa", text!("santa.help")), |world, visitor, _| {
            open_hunt(world, world.data())?;
            world.show_panel(visitor, PANEL);
            Ok(())
        })?;
        let in_game = |visitor: Visitor| visitor.player.ok_or(text!("core.only_in_game"));
        registry
            .panel_command(Command::new("santa go", text!("santa.help_go")), move |world, visitor, _| {
                Ok(go(world, in_game(visitor)?)?)
            })?;
        registry.panel_command(
            Command::new("santa check", text!("santa.help_check")),
            move |world, visitor, _| Ok(check(world, in_game(visitor)?)?),
        )?;
        registry.command(Command::new("santa home", text!("santa.help_home")), |world, player, _| {
            Ok(go_home(world, player)?)
        })?;
        registry
            .command(Command::new("santa clue", text!("santa.help_clue")).takes(&[Word("NUMBER")]), clue)?;
        registry.panel_command(
            Command::new("santa answer", text!("santa.help_answer"))
                .takes(&[Word("NUMBER"), Phrase("ANSWER")]),
            answer,
        )
    }
}

fn map_of(world: &World, player: PlayerId) -> Option<MapId> {
    world.map_of(world.player(player)?.instance())
}

/// Also out of season, so that nobody is left behind.
fn go_home(world: &mut World, player: PlayerId) -> Result<(), Text> {
    let is_near = |hunt: &&Hunt| {
        map_of(world, player) == Some(hunt.master.map) && world.is_beside_npc(player, &[hunt.coachman])
    };
    let hunt = world.data().mini_games_of::<Hunt>().map(|(_, hunt)| hunt).find(is_near);
    let (map, tile) = hunt.ok_or(text!("santa.find_coachman"))?.home;
    world.travel(player, map, tile)
}

fn check(world: &mut World, player: PlayerId) -> Result<(), Text> {
    let data = world.data().clone();
    let mut guest = Guest::of_player(world, &data, player)?;
    let master = guest.hunt.master;
    if map_of(world, player) != Some(master.map) || !world.is_beside_npc(player, &[master.kind]) {
        return Err(text!("santa.find_master", tile = master.tile));
    }
    for line in guest.check(world)? {
        world.tell_at_length(player, &line);
    }
    Ok(())
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    let data = world.data().clone();
    let mut here = data
        .mini_games_of::<Hunt>()
        .map(|(_, hunt)| hunt)
        .filter(|hunt| map_of(world, player) == Some(hunt.master.map));
    let has_part = |hunt: &&Hunt| {
        hunt.coachman == npc.kind
            || hunt.master.is(world, npc)
            || hunt.puzzles.iter().any(|puzzle| puzzle.host == npc.kind)
    };
    let outcome = match here.find(has_part) {
        None => return Talk::Ignored,
        Some(hunt) if hunt.coachman == npc.kind => go_home(world, player),
        Some(hunt) if hunt.master.is(world, npc) => check(world, player),
        Some(_) => talk_to_host(world, player, npc),
    };
    if let Err(reason) = outcome {
        world.tell(player, reason);
    }
    Talk::Replaced
}

/// Looking around tells the clues that are new, so only those that the player knew before are repeated.
fn talk_to_host(world: &mut World, player: PlayerId, npc: Npc) -> Result<(), Text> {
    let data = world.data().clone();
    let mut guest = Guest::of_player(world, &data, player)?;
    visit::welcome(world, player, guest.definition)?;
    let mut known: Vec<_> = (0..guest.hunt.puzzles.len()).collect();
    known.retain(|place| guest.hunt.puzzles[*place].host == npc.kind && guest.visited(*place).is_ok());
    guest.look_around(world, player)?;
    for place in known {
        guest.tell_clue(world, player, place)?;
    }
    Ok(())
}

fn place(guest: &Guest, arguments: &mut Arguments) -> Result<usize, CommandError> {
    Ok(usize::from(arguments.take_as(1..=guest.hunt.puzzles.len() as u8)?) - 1)
}

fn clue(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Result<(), CommandError> {
    let data = world.data().clone();
    let guest = Guest::of_player(world, &data, player)?;
    Ok(guest.tell_clue(world, player, place(&guest, arguments)?)?)
}

fn answer(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Result<(), CommandError> {
    let data = world.data().clone();
    let mut guest = Guest::load(world, &data, visitor.account)?;
    let place = place(&guest, arguments)?;
    guest.write(world, place, arguments.take()?)?;
    world.reply(visitor, text!("santa.written", number = place + 1), Tone::Plain);
    Ok(())
}
