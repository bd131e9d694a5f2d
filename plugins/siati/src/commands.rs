//! What players and game masters say.

use devias_world::Argument::{Optional, Word};
use devias_world::panels::{Tone, Visitor};
use devias_world::rand::RngExt;
use devias_world::{
    AccountId, Argument, Arguments, Command, CommandError, PluginError, Registry, Role, Text, World, text,
};

use crate::hunt::Cell;
use crate::quest::{Member, Phase, Quest, Scene, Stage};
use crate::rules::DIE;
use crate::{PANEL, first_definition, panel, with_scene};

type Outcome = Result<(), CommandError>;
type Run = fn(&mut World, Visitor, &mut Arguments) -> Outcome;

/// Registers the commands of one role.
struct Commands<'r> {
    registry: &'r mut Registry,
    role: Role,
}

impl Commands<'_> {
    /// Adds one command under each of its names.
    fn add(
        &mut self,
        names: &[&'static str],
        help: Text,
        arguments: &[Argument],
        run: Run,
    ) -> Result<(), PluginError> {
        for name in names {
            let command = Command::new(name, help.clone()).only_for(self.role).takes(arguments);
            self.registry.panel_command(command, run)?;
        }
        Ok(())
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut anyone = Commands { registry, role: Role::Player };
    anyone.add(&["siati", "siati status"], text!("siati.help_status"), &[], status)?;
    let names = ["siati join", "minigame siati-join"];
    anyone.add(&names, text!("siati.help_join"), &[], |world, visitor, _| Ok(join(world, visitor)?))?;
    let names = ["siati search", "minigame siati-search"];
    anyone.add(&names, text!("siati.help_search"), &[Optional("CELL")], search)?;
    anyone.add(&["siati leave"], text!("siati.help_leave"), &[], leave)?;
    anyone.add(&["siati map"], text!("siati.help_map"), &[], map)?;
    anyone.add(&["siati where"], text!("siati.help_where"), &[], where_am_i)?;
    anyone.add(&["r"], text!("siati.help_roll"), &[Word("1d20")], roll)?;

    let mut master = Commands { registry, role: Role::GameMaster };
    let names = ["siati create", "mod minigame create", "mod minigame siati"];
    master.add(&names, text!("siati.help_create"), &[Optional("manual")], create)?;
    let names = ["siati start", "mod minigame start"];
    master.add(&names, text!("siati.help_start"), &[], |world, visitor, _| direct(world, visitor, start))?;
    let names = ["siati advance", "mod minigame advance"];
    master
        .add(&names, text!("siati.help_advance"), &[], |world, visitor, _| direct(world, visitor, advance))?;
    let names = ["siati wave", "mod minigame wave"];
    master.add(&names, text!("siati.help_wave"), &[], |world, visitor, _| direct(world, visitor, wave))?;
    let names = ["siati phase", "mod minigame phase"];
    master.add(&names, text!("siati.help_phase"), &[Word("hunt|escort|boss|finished")], set_phase)?;
    let names = ["siati reveal", "mod minigame reveal"];
    master.add(&names, text!("siati.help_reveal"), &[Word("CELL")], reveal)?;
    let names = ["siati cancel", "mod minigame cancel"];
    master.add(&names, text!("siati.help_cancel"), &[], |world, visitor, _| direct(world, visitor, cancel))
}

fn status(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    world.show_panel(visitor, PANEL);
    Ok(())
}

/// One quest runs at a time, since all would share the town.
fn open(world: &mut World, opener: Option<AccountId>, is_manual: bool) -> Result<(), Text> {
    if world.matches::<Quest>().next().is_some() {
        return Err(text!("siati.is_running"));
    }
    let data = world.data().clone();
    let (definition, rules) = first_definition(world, &data)?;
    let cells = Cell::shuffled(&rules.hunt, world.rng());
    let quest = Quest {
        phase: Phase::Lobby,
        is_manual,
        members: Vec::new(),
        cells,
        losses: 0,
        extra_monsters: 0,
        stage: Stage::default(),
    };
    let session = world.open_match(definition, opener, quest)?.id();
    world.set_deadline(session, rules.lobby_time);
    world.redraw(PANEL);
    world.announce_to_all(text!("siati.call", map = rules.fairy.map));
    Ok(())
}

/// Admits the account to the running quest, or opens one for it.
fn admit(world: &mut World, account: AccountId) -> Result<(), Text> {
    if world.player_of(account).is_none() {
        return Err(text!("siati.needs_character"));
    }
    let Some(running) = world.matches::<Quest>().next() else { return open(world, Some(account), false) };
    let most = running.definition().entry.max_players;
    if world.match_of::<Quest>(account).is_some() {
        return Err(text!("siati.joined_already"));
    } else if !matches!(running.game.phase, Phase::Lobby | Phase::Hunt) {
        return Err(text!("siati.too_late"));
    } else if running.game.members.len() >= most.into() {
        return Err(text!("siati.full", most = most));
    }
    // Within a scene, so that nobody is admitted to a quest that cannot be changed now.
    with_scene(world, |scene| Ok(scene.world.join_match(scene.quest.id(), account)?))
}

pub(crate) fn join(world: &mut World, visitor: Visitor) -> Result<(), Text> {
    admit(world, visitor.account)?;
    with_scene(world, |scene| {
        scene.quest.game.members.push(Member {
            account: visitor.account,
            name: visitor.name.to_string(),
            has_helped: false,
            strays_found: 0,
            rerolls: 0,
        });
        let players = scene.quest.game.members.len();
        let most = scene.quest.definition().entry.max_players;
        scene.tell_all(text!("siati.joins", name = visitor.name, players = players, most = most));
        if visitor.player.is_some() {
            scene.world.show_panel(visitor, PANEL);
        }
        Ok(())
    })
}

impl Scene<'_> {
    pub fn place_of(&self, visitor: Visitor) -> Result<usize, Text> {
        self.quest
            .game
            .members
            .iter()
            .position(|member| member.account == visitor.account)
            .ok_or(text!("siati.stranger"))
    }

    fn require_hunt(&self) -> Result<(), Text> {
        if self.quest.game.phase == Phase::Hunt { Ok(()) } else { Err(text!("siati.not_hunting")) }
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
        scene.quest.game.members.remove(place);
        scene.world.leave_match(scene.quest.id(), visitor.account);
        // An empty lobby runs out by itself, so that going in and out makes no new call to the whole server.
        if scene.quest.game.members.is_empty() && scene.quest.game.phase != Phase::Lobby {
            scene.end(text!("siati.out_of_time"));
        }
        Ok(())
    })?)
}

fn search(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let typed: Option<String> = arguments.optional()?;
    Ok(with_scene(world, |scene| {
        let name = scene.quest.game.members[scene.place_of(visitor)?].name.clone();
        scene.require_hunt()?;
        let cell = match typed {
            Some(label) => scene.cell_called(&label)?,
            None => scene.cell_under(visitor)?,
        };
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
        let rows = panel::rows(&scene.quest.game, scene.rules);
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
    if world.match_of::<Quest>(visitor.account).is_none() {
        let roll = world.rng().random_range(DIE);
        world.tell(player, text!("siati.rolls_alone", roll = roll));
        return Ok(());
    }
    Ok(with_scene(world, |scene| scene.roll(player, scene.place_of(visitor)?))?)
}

fn create(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let is_manual = arguments.optional_as([(true, "manual"), (false, "siati")])?.unwrap_or(false);
    open(world, None, is_manual)?;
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
    if world.match_of::<Quest>(visitor.account).is_none() {
        world.show_panel(visitor, PANEL);
    }
    Ok(())
}

fn start(scene: &mut Scene) -> Result<(), Text> {
    if scene.quest.game.phase == Phase::Lobby { advance(scene) } else { Err(text!("siati.is_running")) }
}

fn advance(scene: &mut Scene) -> Result<(), Text> {
    match scene.quest.game.phase {
        Phase::Lobby => scene.enter(Phase::Hunt),
        Phase::Hunt => scene.enter(Phase::Escort { step: 0 }),
        Phase::Escort { step } => scene.finish_step(step),
        Phase::Boss { .. } => scene.win(None),
        Phase::Finale => scene.end(text!("siati.farewell")),
    }
    Ok(())
}

fn cancel(scene: &mut Scene) -> Result<(), Text> {
    scene.call_off();
    Ok(())
}

fn wave(scene: &mut Scene) -> Result<(), Text> {
    match scene.quest.game.phase {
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

fn reveal(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let typed: String = arguments.take()?;
    direct(world, visitor, |scene| {
        scene.require_hunt()?;
        let cell = scene.cell_called(&typed)?;
        scene.search(cell, visitor.name.as_str(), None)?;
        let rows = panel::rows(&scene.quest.game, scene.rules);
        scene.world.reply(
            visitor,
            rows[cell / usize::from(scene.rules.hunt.board.columns)].clone(),
            Tone::Plain,
        );
        Ok(())
    })
}
