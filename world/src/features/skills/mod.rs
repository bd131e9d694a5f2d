//! Casting skills.

mod aid;
mod attacks;
mod casting;
mod charging;
mod combo;
mod cones;
mod delays;
mod hits;
mod raven;
mod teleports;

pub(crate) use aid::cancel_buff;
pub(crate) use attacks::name_victims;
pub(crate) use casting::{Casters, Order, cast, end_casting, is_ready};
pub(crate) use raven::order_raven;
pub(crate) use teleports::{cast_teleport, show_own_place, teleport_ally};
