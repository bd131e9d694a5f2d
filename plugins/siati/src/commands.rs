//! What players and game masters say.

use devias_world::Argument::{Optional, Word};
use devias_world::panels::{Tone, Visitor};
use devias_world::rand::RngExt;
use devias_world::{
    Argument, Arguments, Command, CommandError, PluginError, Registry, Role, Text, World, text,
};

use crate::hunt::Cell;
use crate::quest::{Member, Phase, Quest, Scene};
use crate::rules::DIE;
use crate::{PANEL, first_definition, panel, with_scene};

type Outcome = Result<(), CommandError>;
type Run = fn(&mut World, Visitor, &mut Arguments) -> Outcome;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut add = |role, names: &[&'static str], help: Text, arguments: &[Argument], run: Run| {
        names.iter().try_for_each(|name| {
            registry.panel_command(Command::new(name, help.clone()).only_for(role).takes(arguments), run)
        })
    };
    let anyone = Role::Player;
    let master = Role::GameMaster;
    add(anyone, &["siati", "siati status"], text!("siati.help_status"), &[], |world, visitor, _| {
        world.show_panel(visitor, PANEL);
        Ok(())
    })?;
    add(
        anyone,
        &["siati join", "minigame siati-join"],
        text!("siati.help_join"),
        &[],
        |world, visitor, _| Ok(join(world, visitor)?),
    )?;
    add(
        anyone,
        &["siati search", "minigame siati-search"],
        text!("siati.help_search"),
        &[Optional("CELL")],
        search,
    )?;
    add(anyone, &["siati leave"], text!("siati.help_leave"), &[], leave)?;
    add(anyone, &["siati map"], text!("siati.help_map"), &[], map)?;
    add(anyone, &["siati where"], text!("siati.help_where"), &[], where_am_i)?;
    add(anyone, &["r"], text!("siati.help_roll"), &[Word("1d20")], roll)?;
    let creating = ["siati create", "mod minigame create", "mod minigame siati"];
    add(master, &creating, text!("siati.help_create"), &[Optional("manual")], create)?;
    add(master, &["siati start", "mod minigame start"], text!("siati.help_start"), &[], |world, at, _| {
        direct(world, at, start)
    })?;
    add(
        master,
        &["siati advance", "mod minigame advance"],
        text!("siati.help_advance"),
        &[],
        |world, at, _| direct(world, at, advance),
    )?;
    add(master, &["siati wave", "mod minigame wave"], text!("siati.help_wave"), &[], |world, at, _| {
        direct(world, at, wave)
    })?;
    add(
        master,
        &["siati phase", "mod minigame phase"],
        text!("siati.help_phase"),
        &[Word("hunt|escort|boss|finished")],
        set_phase,
    )?;
    add(
        master,
        &["siati reveal", "mod minigame reveal"],
        text!("siati.help_reveal"),
        &[Word("CELL")],
        reveal,
    )?;
    add(master, &["siati cancel", "mod minigame cancel"], text!("siati.help_cancel"), &[], |world, at, _| {
        direct(world, at, |scene| {
            scene.end(text!("siati.cancelled"));
            Ok(())
        })
    })
}

/// One quest runs at a time, since all would share the town.
fn open(world: &mut World, is_manual: bool) -> Result<(), Text> {
    if world.tables::<Quest>().next().is_some() {
        return Err(text!("siati.is_running"));
    }
    let data = world.data().clone();
    let (definition, rules) = first_definition(world, &data)?;
    let cells = Cell::shuffled(&rules.hunt, world.rng());
    let members = Vec::new();
    let stage = Default::default();
    let mut table = world.new_table(
        definition,
        Quest { phase: Phase::Lobby, is_manual, members, cells, losses: 0, extra_monsters: 0, stage },
    )?;
    table.set_deadline(rules.lobby_time);
    world.save_table(table);
    world.redraw(PANEL);
    world.announce_to_all(text!("siati.call", map = rules.fairy.map));
    Ok(())
}

pub(crate) fn join(world: &mut World, visitor: Visitor) -> Result<(), Text> {
    let data = world.data().clone();
    let running = world.tables::<Quest>().next();
    let (usual, _) = first_definition(world, &data)?;
    let begun_on = running.and_then(|table| table.definition()).cloned();
    let definition = begun_on.as_deref().unwrap_or(usual);
    let (phase, seated) =
        running.map_or((Phase::Lobby, 0), |table| (table.game.phase, table.game.members.len()));
    if world.player_of(visitor.account).is_none() {
        return Err(text!("siati.needs_character"));
    } else if world.table_of::<Quest>(visitor.account).is_some() {
        return Err(text!("siati.joined_already"));
    } else if !matches!(phase, Phase::Lobby | Phase::Hunt) {
        return Err(text!("siati.too_late"));
    } else if seated >= definition.entry.max_players.into() {
        return Err(text!("siati.full", most = definition.entry.max_players));
    }
    world.check_seat::<Quest>(visitor, definition, seated)?;
    if running.is_none() {
        open(world, false)?;
    }
    with_scene(world, |scene| {
        let name = visitor.name.to_string();
        scene.table.game.members.push(Member {
            account: visitor.account,
            name,
            has_helped: false,
            strays_found: 0,
            rerolls: 0,
        });
        scene.tell_all(text!(
            "siati.joins",
            name = visitor.name,
            players = seated + 1,
            most = definition.entry.max_players
        ));
        if visitor.player.is_some() {
            scene.world.show_panel(visitor, PANEL);
        }
        Ok(())
    })
}

impl Scene<'_> {
    pub fn place_of(&self, visitor: Visitor) -> Result<usize, Text> {
        self.table
            .game
            .members
            .iter()
            .position(|member| member.account == visitor.account)
            .ok_or(text!("siati.stranger"))
    }

    fn require_hunt(&self) -> Result<(), Text> {
        if self.table.game.phase == Phase::Hunt { Ok(()) } else { Err(text!("siati.not_hunting")) }
    }

    fn cell_under(&self, visitor: Visitor) -> Result<usize, Text> {
        let player = self.world.player_of(visitor.account).and_then(|id| self.world.player(id));
        let tile = player.filter(|player| player.instance() == self.instance).map(|player| player.tile());
        let board = &self.rules.hunt.board;
        tile.and_then(|tile| board.cell_at(tile)).ok_or(text!(
            "siati.off_the_grid",
            from = board.area.min(),
            to = board.area.max()
        ))
    }
}

fn leave(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    Ok(with_scene(world, |scene| {
        let place = scene.place_of(visitor)?;
        scene.tell_all(text!("siati.leaves", name = visitor.name));
        scene.table.game.members.remove(place);
        // An empty lobby runs out by itself, so that going in and out makes no new call to the whole server.
        if scene.table.game.members.is_empty() && scene.table.game.phase != Phase::Lobby {
            scene.end(text!("siati.out_of_time"));
        }
        Ok(())
    })?)
}

fn search(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let typed: Option<String> = arguments.optional()?;
    Ok(with_scene(world, |scene| {
        let name = scene.table.game.members[scene.place_of(visitor)?].name.clone();
        scene.require_hunt()?;
        let cell = typed.map_or_else(|| scene.cell_under(visitor), |typed| scene.cell_called(&typed))?;
        let player = scene
            .world
            .player_of(visitor.account)
            .filter(|id| scene.present().iter().any(|(present, _)| present == id));
        if !player.is_some_and(|id| scene.world.is_in_safe_zone(id) || scene.cell_under(visitor).is_ok()) {
            return Err(text!("siati.not_in_town", tile = scene.rules.fairy.tile));
        }
        scene.search(cell, &name, Some(visitor.account))
    })?)
}

fn map(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    Ok(with_scene(world, |scene| {
        let rows = panel::rows(&scene.table.game, scene.rules);
        for row in rows {
            scene.world.reply(visitor, row, Tone::Plain);
        }
        Ok(())
    })?)
}

fn where_am_i(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    Ok(with_scene(world, |scene| {
        let cell = scene.rules.hunt.board.label(scene.cell_under(visitor)?);
        scene.world.reply(visitor, text!("siati.you_are_in", cell = cell), Tone::Plain);
        Ok(())
    })?)
}

fn roll(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    arguments.take_as([((), "1d20"), ((), "d20")])?;
    let player = visitor.player.ok_or(text!("core.only_in_game"))?;
    if world.table_of::<Quest>(visitor.account).is_none() {
        let roll = world.rng().random_range(DIE);
        world.tell(player, text!("siati.rolls_alone", roll = roll));
        return Ok(());
    }
    Ok(with_scene(world, |scene| scene.roll(player, scene.place_of(visitor)?))?)
}

fn create(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    open(world, arguments.optional_as([(true, "manual"), (false, "siati")])?.unwrap_or(false))?;
    world.show_panel(visitor, PANEL);
    Ok(())
}

/// A game master need not be a member, and so is shown where things stand.
fn direct(
    world: &mut World,
    visitor: Visitor,
    order: impl FnOnce(&mut Scene) -> Result<(), Text>,
) -> Outcome {
    with_scene(world, order)?;
    if world.table_of::<Quest>(visitor.account).is_none() {
        world.show_panel(visitor, PANEL);
    }
    Ok(())
}

fn start(scene: &mut Scene) -> Result<(), Text> {
    if scene.table.game.phase == Phase::Lobby { advance(scene) } else { Err(text!("siati.is_running")) }
}

fn advance(scene: &mut Scene) -> Result<(), Text> {
    match scene.table.game.phase {
        Phase::Lobby => scene.enter(Phase::Hunt),
        Phase::Hunt => scene.enter(Phase::Escort { step: 0 }),
        Phase::Escort { step } => scene.finish_step(step),
        Phase::Boss { .. } => scene.win(None),
        Phase::Finale => scene.end(text!("siati.farewell")),
    }
    Ok(())
}

fn wave(scene: &mut Scene) -> Result<(), Text> {
    match scene.table.game.phase {
        Phase::Escort { step } if !scene.rules.escort.steps[step].wave.is_empty() => scene.release_wave(step),
        _ => return Err(text!("siati.no_wave")),
    }
    Ok(())
}

fn set_phase(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let escort = Phase::Escort { step: 0 };
    let boss = Phase::Boss { life: 0, full_life: 0 };
    let phases = [
        (Phase::Hunt, "hunt"),
        (Phase::Hunt, "scavenger"),
        (escort, "escort"),
        (boss, "boss"),
        (Phase::Finale, "finished"),
    ];
    let phase = arguments.take_as(phases)?;
    direct(world, visitor, |scene| {
        let (found, all) = scene.table.game.tally();
        match phase {
            Phase::Hunt if found == all => return Err(text!("siati.all_found")),
            Phase::Boss { .. } => scene.enter(scene.full_boss()),
            Phase::Finale => scene.win(None),
            phase => scene.enter(phase),
        }
        Ok(())
    })
}

fn reveal(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let typed: String = arguments.take()?;
    direct(world, visitor, |scene| {
        scene.require_hunt()?;
        let cell = scene.cell_called(&typed)?;
        scene.search(cell, visitor.name.as_str(), None)?;
        let rows = panel::rows(&scene.table.game, scene.rules);
        scene.world.reply(
            visitor,
            rows[cell / usize::from(scene.rules.hunt.board.columns)].clone(),
            Tone::Plain,
        );
        Ok(())
    })
}
