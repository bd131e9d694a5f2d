//! How monsters come, find a place, and go.

mod fallen;
mod life;
mod marching;
mod natives;
mod posts;
mod spacing;

pub(crate) use fallen::{Fallen, respawn_wait};
pub use life::NewMonster;
pub(crate) use life::{CORPSE_TIME, create_monster, destroy_monster, remove_monster, spawn_monster};
pub(crate) use marching::march_on;
pub(crate) use natives::{Natives, forget_waiting, set_absent_natives, set_natives_life};
pub(crate) use posts::{
    Crews, Posts, add_natives, bring_in_natives, drive_off, man_posts, natives_of, plan_respawn,
    remove_natives, stand_all_down, stand_down,
};
pub(crate) use spacing::{has_room_at, hold_tile, put_monster_near, room_near};
