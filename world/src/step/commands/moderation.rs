//! Keeping order: muting, kicking, banning, looking players up, following and hiding.

use std::time::Duration;

use devias_protocol::Name;

use super::{Outcome, for_game_masters};
use crate::actors::Ctx;
use crate::features::{map_gear, outlaws, presence, resets, sanctions, travel};
use crate::kernel::texts::{Text, Thousands};
use crate::kernel::{PlayerId, Role};
use crate::ledger::{SanctionKind, SanctionRequest, Term};
use crate::plugins::Argument::{Optional, Rest, Word};
use crate::plugins::{Arguments, CommandError, PluginError, Registry};
use crate::step::kicks;
use crate::text;

const USUAL_MUTE: &str = "1h";

/// Registers the commands that keep order.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut add = for_game_masters(registry);
    let with_term = [Word("NAME"), Optional("LENGTH"), Rest("REASON")];
    add("mute", text!("core.help_mute"), &with_term, |cx, id, arguments| {
        impose(cx, id, arguments, SanctionKind::Mute, USUAL_MUTE)
    })?;
    add("unmute", text!("core.help_unmute"), &[Word("NAME")], |cx, id, arguments| {
        ask_store(cx, id, arguments.take()?, SanctionKind::Mute, None)
    })?;
    add("kick", text!("core.help_kick"), &[Word("NAME")], kick)?;
    add("ban", text!("core.help_ban"), &with_term, |cx, id, arguments| {
        impose(cx, id, arguments, SanctionKind::Ban, Term::FOREVER)
    })?;
    add("unban", text!("moderation.help_unban"), &[Word("NAME")], |cx, id, arguments| {
        ask_store(cx, id, arguments.take()?, SanctionKind::Ban, None)
    })?;
    add("pkclear", text!("core.help_pkclear"), &[Word("NAME")], pardon)?;
    add("online", text!("moderation.help_online"), &[], count_online)?;
    add("charinfo", text!("moderation.help_charinfo"), &[Word("NAME")], describe_character)?;
    add("trace", text!("core.help_trace"), &[Word("NAME")], trace)?;
    add("track", text!("moderation.help_track"), &[Word("NAME")], track)?;
    add("hide", text!("core.help_hide"), &[], hide)
}

/// Reads a player's name. Fails if that player is not in this channel's world.
pub(crate) fn named(cx: &Ctx, arguments: &mut Arguments) -> Result<PlayerId, CommandError> {
    named_player(cx, arguments.take()?)
}

/// Returns the player of this name. Fails if it is not on this channel.
pub(super) fn named_player(cx: &Ctx, typed: String) -> Result<PlayerId, CommandError> {
    let found = Name::new(&typed).and_then(|name| cx.player_called(name));
    Ok(found.ok_or(text!("core.not_online", name = typed))?)
}

fn impose(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments, kind: SanctionKind, usual: &str) -> Outcome {
    let name = arguments.take()?;
    let mut length = arguments.optional::<String>()?.unwrap_or_else(|| usual.into());
    // Game masters know a bare number as the minutes of a mute. Of a ban, they might mean hours or days.
    if kind == SanctionKind::Mute && length.bytes().all(|byte| byte.is_ascii_digit()) {
        length.push('m');
    }
    Term::parse(&length, "").map_err(|complaint| CommandError::Argument("LENGTH", complaint))?;
    let reason = arguments.optional::<String>()?.unwrap_or_default();
    let term =
        Term::parse(&length, &reason).map_err(|complaint| CommandError::Argument("REASON", complaint))?;
    ask_store(cx, id, name, kind, Some(term))
}

/// Only the store knows every name, so it finds the account and compares the roles.
fn ask_store(cx: &mut Ctx, id: PlayerId, typed: String, kind: SanctionKind, term: Option<Term>) -> Outcome {
    let request = SanctionRequest {
        moderator: id,
        moderator_name: cx.players[id].name(),
        moderator_role: cx.players[id].role,
        name: Name::new(&typed).ok_or(text!("moderation.unknown_name", name = typed))?,
        kind,
        term,
    };
    Ok(sanctions::ask_store(cx, request)?)
}

fn kick(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let typed: String = arguments.take()?;
    let role = cx.players[id].role;
    let answer = match Name::new(&typed).and_then(|name| kicks::target_called(cx, name)) {
        Some(target) => kicks::kick_if_subordinate(cx, target, role)?,
        None => kicks::ask_other_channel(cx, id, &typed)?,
    };
    cx.tell(id, answer);
    Ok(())
}

fn pardon(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    outlaws::serve_sentence(cx, other, Duration::MAX);
    cx.tell(id, text!("core.pardoned", name = cx.players[other].name()));
    Ok(())
}

fn count_online(cx: &mut Ctx, id: PlayerId, _: &mut Arguments) -> Outcome {
    let present = cx.players.iter().map(|(_, player)| player).filter(|player| !player.is_away());
    let (staff, players): (Vec<_>, Vec<_>) = present.partition(|player| player.role >= Role::GameMaster);
    let count = text!("moderation.online", players = players.len(), staff = staff.len());
    cx.tell(id, count);
    Ok(())
}

/// Tells at most the six lines that a client's log holds. The login name stays secret even from game masters.
fn describe_character(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    let player = &cx.players[other];
    let character = player.character();
    let class = cx.data.classes.get(character.class).map_or("", |class| &class.name);
    let [strength, agility, vitality, energy, command] = character.attributes;
    let role = match player.role {
        Role::Player => text!("moderation.player"),
        Role::GameMaster => text!("moderation.game_master"),
        Role::Admin => text!("moderation.admin"),
    };
    let mut lines = vec![
        text!(
            "moderation.info_who",
            name = character.name,
            class = class,
            level = character.level,
            resets = resets::resets(cx, other).unwrap_or(0),
            role = role
        ),
        text!(
            "moderation.info_attributes",
            strength = strength,
            agility = agility,
            vitality = vitality,
            energy = energy,
            command = command,
            points = character.points
        ),
        text!(
            "moderation.info_figures",
            life = character.vitals.health,
            full_life = player.maximum().health,
            experience = Thousands(character.experience),
            zen = character.zen
        ),
        text!("moderation.info_place", map = cx.map_under(other), tile = player.tile()),
    ];
    if !character.sentence.is_zero() {
        lines.push(text!("moderation.info_sentence", time = character.sentence));
    }
    if let Some(mute) = sanctions::mute_of(cx, character.account) {
        let how_long = match mute.length {
            Some(length) => text!("moderation.muted_for", name = character.name, time = length),
            None => text!("moderation.muted", name = character.name),
        };
        lines.push(Text::join(std::iter::once(how_long).chain(sanctions::reason_of(&mute)), " "));
    }
    for line in lines {
        cx.tell(id, line);
    }
    Ok(())
}

fn trace(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    let name = cx.players[other].name();
    let body = &cx.players[other].body;
    // An event's instance is built and cleared away around its members alone.
    if cx.instances[body.instance].session.is_some() && body.instance != cx.players[id].instance() {
        return Err(text!("core.in_private_event", name = name).into());
    }
    travel::teleport(cx, id, body.instance, body.tile, body.facing);
    Ok(())
}

/// Brings a player to the game master's side.
fn track(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    let player = &cx.players[other];
    let name = player.name();
    let here = cx.players[id].instance();
    if player.role > cx.players[id].role {
        return Err(text!("core.not_below_you", name = name).into());
    }
    if player.instance() != here {
        // Leaving the map of an event would cost the player its place and its ticket.
        if player.venue.is_some() {
            return Err(text!("core.in_private_event", name = name).into());
        }
        if cx.instances[here].session.is_some() {
            return Err(text!("moderation.not_in_your_event", name = name).into());
        }
    }
    let facing = player.body.facing;
    let tile = cx.tile_beside(&cx.players[id].body);
    map_gear::allow_inspection(cx, other, here);
    travel::teleport(cx, other, here, tile, facing);
    cx.tell(other, text!("moderation.you_are_summoned"));
    cx.tell(id, text!("moderation.summoned", name = name));
    Ok(())
}

fn hide(cx: &mut Ctx, id: PlayerId, _: &mut Arguments) -> Outcome {
    let hidden = !cx.players[id].hidden;
    presence::hide_from_everyone(cx, id, hidden);
    cx.tell(id, if hidden { text!("core.hidden") } else { text!("core.unhidden") });
    Ok(())
}
