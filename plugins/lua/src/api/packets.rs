//! Packets that a script writes itself, for what a client shows of an event and the server has no call for.

use devias_world::protocol::ServerMessage;
use mlua::{Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::{PlayerRef, account};

/// The first bytes of packets that are not encrypted: one with a length of one byte, and one with a length of two.
const SHORT: u8 = 0xC1;
const LONG: u8 = 0xC2;
const MOST_BYTES: usize = 1000;

/// Puts the head before a packet's code and fields. So no script can break the framing of a connection.
fn framed(body: &[u8]) -> Vec<u8> {
    match u8::try_from(body.len() + 2) {
        Ok(length) => [&[SHORT, length][..], body].concat(),
        Err(_) => [&[LONG][..], &(body.len() as u16 + 3).to_be_bytes()[..], body].concat(),
    }
}

fn packet_in(cx: &Cx, arguments: &mut Arguments) -> Result<ServerMessage> {
    let written = arguments.take();
    let body =
        written.list(cx.lua)?.iter().map(|byte| byte.whole(0..=u8::MAX)).collect::<Result<Vec<u8>>>()?;
    if !(1..=MOST_BYTES).contains(&body.len()) {
        return Err(written.is_not(&format!("a list of 1 to {MOST_BYTES} bytes")));
    }
    Ok(ServerMessage::Other(framed(&body)))
}

pub(super) fn show(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let message = packet_in(cx, arguments)?;
    let id = this.id(cx.world);
    super::functions::broadcast(cx, 1000, move |world| world.show_at_player(id, message))
}

pub(super) fn send(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let message = packet_in(cx, arguments)?;
    let Some((id, _)) = this.playing(cx.world) else { return Ok(Value::Nil) };
    account::say(cx, this.account, move |world| world.send_to_each([id], message))
}
