//! From one master's declaration to the start of the match.

use std::sync::Arc;

use devias_world::guilds::{Guild, GuildRank};
use devias_world::mini_games::MiniGameDefinition;
use devias_world::protocol::{Declaration, Name, War, WarKind};
use devias_world::{PlayerId, Text, World, text};

use crate::rules::Rules;
use crate::{name_of, send};

/// Why there is no match.
struct Refusal {
    result: Declaration,
    words: Text,
    /// The master with whom the reason lies. The other one is told only that it cannot play.
    about: Option<(PlayerId, Name)>,
}

impl Refusal {
    fn new(result: Declaration, words: Text) -> Refusal {
        Refusal { result, words, about: None }
    }

    fn not_now(words: impl Into<Text>) -> Refusal {
        Refusal::new(Declaration::NotNow, words.into())
    }

    fn tell(&self, world: &mut World, reader: PlayerId) {
        let words = match self.about {
            Some((master, guild)) if master != reader => text!("guild-wars.enemy_cannot", guild = guild),
            _ => self.words.clone(),
        };
        send(world, [reader], War::Declared(self.result));
        world.tell(reader, words);
    }
}

/// Returns the guild that the player leads.
fn guild_led_by(world: &World, player: PlayerId) -> Result<&Guild, Refusal> {
    let guild =
        world.guild_of(player).ok_or(Refusal::new(Declaration::NotInGuild, text!("guild-wars.no_guild")))?;
    if world.guild_rank(player) != Some(GuildRank::Master) {
        let refusal = Refusal::new(Declaration::NotMaster, text!("guild-wars.not_master"));
        return Err(Refusal { about: Some((player, guild.name)), ..refusal });
    }
    Ok(guild)
}

/// Returns the master of the guild of this name, if it is on this channel.
fn master_of(world: &World, typed: &str) -> Result<PlayerId, Refusal> {
    let guild = Name::new(typed).and_then(|name| world.guilds().called(name));
    let guild = guild
        .ok_or(Refusal::new(Declaration::NoSuchGuild, text!("guild-wars.no_such_guild", guild = typed)))?;
    let is_master = |id: &PlayerId| {
        world.guild_rank(*id) == Some(GuildRank::Master)
            && world.player(*id).is_some_and(|it| !it.is_hidden())
    };
    let master = world.guild_players(guild.id).into_iter().find(is_master);
    master.ok_or(Refusal::new(
        Declaration::MasterIsAway,
        text!("guild-wars.master_is_away", guild = guild.name),
    ))
}

fn check_fighter(world: &World, player: PlayerId, game: &MiniGameDefinition) -> Result<(), Text> {
    world.check_contestant(player, game)?;
    match game.standing_map() {
        // The warp to the pitch must not be a way out of a fight.
        Some(_) if world.is_in_self_defence(player) => Err(text!("guild-wars.in_self_defence")),
        Some(map) => world.check_travel(player, map),
        None => Ok(()),
    }
}

fn check_game(
    world: &World,
    game: &MiniGameDefinition,
    masters: [(PlayerId, Name); 2],
) -> Result<(), Refusal> {
    for master in masters {
        let verdict = check_fighter(world, master.0, game);
        verdict.map_err(|words| Refusal { about: Some(master), ..Refusal::not_now(words) })?;
    }
    let Some(pitch) = game.rules::<Rules>().and_then(|rules| rules.pitch.as_ref()) else { return Ok(()) };
    let mut in_use = world.sessions().filter_map(|(_, it)| it.definition().rules::<Rules>()?.pitch.as_ref());
    if in_use.any(|other| other.overlaps(pitch)) {
        return Err(Refusal::not_now(text!("guild-wars.pitch_in_use")));
    }
    Ok(())
}

/// Two masters who can play, and the first game of the kind that admits them.
struct Pairing {
    game: Arc<MiniGameDefinition>,
    challengers: Name,
    challenged: Name,
}

fn pair(world: &World, kind: WarKind, challenger: PlayerId, opponent: PlayerId) -> Result<Pairing, Refusal> {
    let own = guild_led_by(world, challenger)?;
    let enemy = guild_led_by(world, opponent)?;
    if own.id == enemy.id || own.alliance.is_some() && own.alliance == enemy.alliance {
        return Err(Refusal::not_now(text!("guild-wars.same_side")));
    }
    let mut first_refusal = None;
    for game in world.data().mini_games.iter().filter(|game| game.kind == name_of(kind)) {
        match check_game(world, game, [(challenger, own.name), (opponent, enemy.name)]) {
            Ok(()) => {
                return Ok(Pairing { game: game.clone(), challengers: own.name, challenged: enemy.name });
            }
            Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
        }
    }
    Err(first_refusal.unwrap_or(Refusal::not_now(text!("core.not_available"))))
}

/// Handles `/war` and `/battlesoccer`.
pub(crate) fn declare(world: &mut World, challenger: PlayerId, kind: WarKind, guild: &str) {
    if let Err(refusal) = try_to_declare(world, challenger, kind, guild) {
        refusal.tell(world, challenger);
    }
}

fn try_to_declare(
    world: &mut World,
    challenger: PlayerId,
    kind: WarKind,
    guild: &str,
) -> Result<(), Refusal> {
    guild_led_by(world, challenger)?;
    let opponent = master_of(world, guild)?;
    let Pairing { game, challengers, challenged } = pair(world, kind, challenger, opponent)?;
    let time = game.rules::<Rules>().map(|rules| rules.time_to_answer).unwrap_or_default();
    let on_timeout = move |world: &mut World| {
        Refusal::new(Declaration::Declined, text!("guild-wars.no_answer", guild = challenged))
            .tell(world, challenger);
    };
    world.challenge(name_of(kind), (challenger, opponent), time, on_timeout).map_err(Refusal::not_now)?;
    send(world, [challenger], War::Declared(Declaration::Sent));
    send(world, [opponent], War::Challenged { by: challengers, kind });
    Ok(())
}

/// Handles the other master's answer. Everything is checked again, since much can change while the box is open.
pub(crate) fn answer(world: &mut World, opponent: PlayerId, accepted: bool) {
    let mut kinds = [WarKind::War, WarKind::Soccer].into_iter();
    let challenge = kinds.find_map(|kind| Some((kind, world.take_challenge(name_of(kind), opponent)?)));
    match challenge {
        None if accepted => Refusal::not_now(text!("core.proposal_is_over")).tell(world, opponent),
        None => {}
        Some((_, challenger)) if !accepted => send(world, [challenger], War::Declared(Declaration::Declined)),
        Some((kind, challenger)) => {
            if let Err(refusal) = begin(world, kind, challenger, opponent) {
                refusal.tell(world, challenger);
                refusal.tell(world, opponent);
            }
        }
    }
}

fn begin(world: &mut World, kind: WarKind, challenger: PlayerId, opponent: PlayerId) -> Result<(), Refusal> {
    let Pairing { game, .. } = pair(world, kind, challenger, opponent)?;
    // Clients expect the challenged guild to be team 0.
    let [first, second] = [opponent, challenger].map(|master| side_of(world, master, &game));
    world.open_contest(&game, &[&first, &second]).map(drop).map_err(Refusal::not_now)
}

/// Returns a master and the members of its guild in its party. Those who cannot play are left out, and are told why.
fn side_of(world: &mut World, master: PlayerId, game: &MiniGameDefinition) -> Vec<PlayerId> {
    let guild_of = |player| world.guild_of(player).map(|guild| guild.id);
    let mut comrades = world.party_of(master);
    comrades.retain(|member| *member != master && guild_of(*member) == guild_of(master));
    let mut side = vec![master];
    for member in comrades {
        let has_room = side.len() < usize::from(game.entry.max_players / 2);
        let verdict =
            if has_room { check_fighter(world, member, game) } else { Err(text!("core.entry_full")) };
        match verdict {
            Ok(()) => side.push(member),
            Err(reason) => world.tell(member, text!("guild-wars.left_out", reason = reason)),
        }
    }
    side
}
