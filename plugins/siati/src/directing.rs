//! What game masters say.

use devias_world::Argument::{Optional, Word};
use devias_world::panels::{Tone, Visitor};
use devias_world::{Arguments, PluginError, Registry, Role, SessionId, Text, World, text};

use crate::commands::{Commands, Outcome, QUEST};
use crate::quest::{Phase, Quest, Scene, with_scene};
use crate::{GRID_PANEL, PANEL, Rules, choosing, joining, panel};

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut master = Commands { registry, role: Role::GameMaster };
    let names = ["siati create", "mod minigame create", "mod minigame siati"];
    master.add(&names, text!("siati.help_create"), &[Optional("manual"), Optional("GAME")], create)?;
    let names = ["siati start", "mod minigame start"];
    master.add(&names, text!("siati.help_start"), &[QUEST], start)?;
    let names = ["siati advance", "mod minigame advance"];
    master.add(&names, text!("siati.help_advance"), &[QUEST], advance)?;
    let names = ["siati wave", "mod minigame wave"];
    master.add(&names, text!("siati.help_wave"), &[QUEST], wave)?;
    let names = ["siati phase", "mod minigame phase"];
    master.add(&names, text!("siati.help_phase"), &[Word("hunt|escort|boss|finished"), QUEST], set_phase)?;
    let names = ["siati grid", "mod minigame grid"];
    master.add(&names, text!("siati.help_grid"), &[QUEST], read_grid)?;
    let names = ["siati reveal", "mod minigame reveal"];
    master.add(&names, text!("siati.help_reveal"), &[Word("CELL"), QUEST], reveal)?;
    let names = ["siati credit", "mod minigame credit"];
    master.add(&names, text!("siati.help_credit"), &[Word("NAME"), Word("CELL"), QUEST], credit)?;
    let names = ["siati cancel", "mod minigame cancel"];
    master.add(&names, text!("siati.help_cancel"), &[QUEST], cancel)
}

/// Takes the word `manual` and a game's id, in either order.
fn create(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let data = world.data().clone();
    let (mut definition, _) = choosing::first_definition(world, &data)?;
    let mut is_manual = false;
    while let Some(word) = arguments.optional::<String>()? {
        let mut quests = data.mini_games.iter().filter(|game| game.rules::<Rules>().is_some());
        if word.eq_ignore_ascii_case("manual") {
            is_manual = true;
        } else if let Some(named) = quests.find(|game| game.id.eq_ignore_ascii_case(&word)) {
            definition = named;
        } else if !word.eq_ignore_ascii_case("siati") {
            let ids = data.mini_games_of::<Rules>().map(|(game, _)| game.id.as_str());
            return Err(text!("siati.no_such_game", games = Text::join(ids, ", ")).into());
        }
    }
    let id = joining::open(world, definition, None, is_manual)?;
    choosing::watch(world, visitor.account, Some(id))?;
    world.show_panel(visitor, PANEL);
    Ok(())
}

/// Carries out an order in the quest that the last argument names. A game master need not be a member, and so is shown
/// where things stand.
fn direct(
    world: &mut World,
    visitor: Visitor,
    arguments: &mut Arguments,
    order: impl FnOnce(&mut Scene) -> Result<(), Text>,
) -> Outcome {
    let id = choosing::to_direct(world, visitor.account, arguments.optional()?)?;
    direct_in(world, visitor, id, order)
}

fn direct_in(
    world: &mut World,
    visitor: Visitor,
    id: SessionId,
    order: impl FnOnce(&mut Scene) -> Result<(), Text>,
) -> Outcome {
    let own = world.match_of::<Quest>(visitor.account).map(|own| own.id());
    with_scene(world, id, order)?;
    if own.is_none() {
        choosing::watch(world, visitor.account, Some(id))?;
        // A page stays on the panel whose button was pressed, which may be the hidden grid.
        if visitor.player.is_some() {
            world.show_panel(visitor, PANEL);
        }
    } else if own != Some(id) {
        let quest = world.matches::<Quest>().find(|quest| quest.id() == id);
        world.reply(visitor, quest.map_or(text!("siati.cancelled"), panel::summary), Tone::Plain);
    }
    Ok(())
}

fn start(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    direct(world, visitor, arguments, |scene| {
        if scene.quest.game.phase != Phase::Lobby {
            return Err(text!("siati.is_running"));
        }
        scene.enter(Phase::Hunt);
        Ok(())
    })
}

fn advance(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    direct(world, visitor, arguments, |scene| {
        match scene.quest.game.phase {
            Phase::Lobby => scene.enter(Phase::Hunt),
            Phase::Hunt => scene.enter(Phase::Escort { step: 0 }),
            Phase::Escort { step } => scene.finish_step(step),
            Phase::Boss { .. } => scene.win(None),
            Phase::Finale => scene.end(text!("siati.farewell")),
        }
        Ok(())
    })
}

fn cancel(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    direct(world, visitor, arguments, |scene| {
        scene.call_off();
        Ok(())
    })
}

fn wave(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    direct(world, visitor, arguments, |scene| match scene.quest.game.phase {
        Phase::Escort { step } if !scene.rules.escort.steps[step].wave.is_empty() => {
            scene.release_wave(step);
            Ok(())
        }
        _ => Err(text!("siati.no_wave")),
    })
}

fn set_phase(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let phase = arguments.take_as([
        (Phase::Hunt, "hunt"),
        (Phase::Hunt, "scavenger"),
        (Phase::Escort { step: 0 }, "escort"),
        (Phase::Boss { life: 0, full_life: 0 }, "boss"),
        (Phase::Finale, "finished"),
    ])?;
    direct(world, visitor, arguments, |scene| {
        let (found, all) = scene.quest.game.tally();
        match phase {
            Phase::Hunt if found == all => return Err(text!("siati.all_found")),
            Phase::Boss { .. } => scene.enter(scene.full_boss()),
            Phase::Finale => scene.win(None),
            phase => scene.enter(phase),
        }
        Ok(())
    })
}

fn read_grid(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let id = choosing::to_direct(world, visitor.account, arguments.optional()?)?;
    with_scene(world, id, |scene| scene.note_reader(visitor))?;
    choosing::watch(world, visitor.account, Some(id))?;
    world.show_panel(visitor, GRID_PANEL);
    Ok(())
}

/// Uncovers a cell for the party. Nobody gets what it holds.
fn reveal(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let typed: String = arguments.take()?;
    direct(world, visitor, arguments, |scene| {
        let cell = scene.unsearched_cell(&typed)?;
        scene.uncover(cell, visitor.name.as_str());
        scene.end_hunt_if_done();
        let row = cell / usize::from(scene.rules.hunt.board.columns);
        let rows = panel::rows(&scene.quest.game, scene.rules);
        scene.world.reply(visitor, rows[row].clone(), Tone::Plain);
        Ok(())
    })
}

/// Searches a cell for a member who has called it out, wherever that member is.
fn credit(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let name: String = arguments.take()?;
    let typed: String = arguments.take()?;
    let number = arguments.optional()?;
    let id = match choosing::watched(world, visitor.account) {
        // There is no doubt even for a game master who plays in another quest, since this is refused there.
        Some(watched) if number.is_none() => watched.id(),
        _ => choosing::to_direct(world, visitor.account, number)?,
    };
    direct_in(world, visitor, id, |scene| {
        let members = &scene.quest.game.members;
        let place = members.iter().position(|member| member.name.eq_ignore_ascii_case(&name));
        let place = place.ok_or(text!("siati.no_such_member", name = name))?;
        if scene.place_of(visitor.account).is_ok() {
            return Err(text!("siati.plays_in_it"));
        }
        let cell = scene.unsearched_cell(&typed)?;
        scene.search(cell, place)?;
        let words = scene.quest.game.cells[cell].news(&scene.quest.game, scene.rules.hunt.board.label(cell));
        scene.world.reply(visitor, words.unwrap_or(text!("siati.member_has_had_finds")), Tone::Plain);
        Ok(())
    })
}

impl Scene<'_> {
    fn unsearched_cell(&self, typed: &str) -> Result<usize, Text> {
        self.require_hunt()?;
        let cell = self.cell_called(typed)?;
        self.require_unsearched(cell)?;
        Ok(cell)
    }
}
