//! What lies in the cone in front of a caster, and in the lanes of the arrows that share one.

use std::f64::consts::TAU;

use devias_protocol::Tile;

use crate::data::skills::Cone;

/// A cone that a caster has pointed somewhere.
#[derive(Debug, Clone, Copy)]
pub(super) struct AimedCone {
    cone: Cone,
    from: Tile,
    /// In radians, clockwise from the direction in which y falls.
    angle: f64,
}

fn offset(from: Tile, to: Tile) -> (f64, f64) {
    (f64::from(to.x) - f64::from(from.x), f64::from(to.y) - f64::from(from.y))
}

/// Returns the length of the straight line between two tiles.
pub(super) fn straight_distance(from: Tile, to: Tile) -> f64 {
    let (dx, dy) = offset(from, to);
    dx.hypot(dy)
}

impl AimedCone {
    /// Points a cone by a client's angle, of which 256 make a full turn.
    pub fn by_angle(cone: Cone, from: Tile, angle: u8) -> AimedCone {
        AimedCone { cone, from, angle: f64::from(angle) * TAU / 256.0 }
    }

    /// Points a cone at a tile.
    pub fn towards(cone: Cone, from: Tile, target: Tile) -> AimedCone {
        let (dx, dy) = offset(from, target);
        AimedCone { cone, from, angle: dx.atan2(-dy) }
    }

    /// Returns how far a tile lies ahead, how far aside, and the cone's width to each side there.
    fn place_of(self, tile: Tile) -> (f64, f64, f64) {
        let Cone { start, end, length } = self.cone;
        let (sin, cos) = self.angle.sin_cos();
        let (dx, dy) = offset(self.from, tile);
        let ahead = dx * sin - dy * cos;
        (ahead, dx * cos + dy * sin, start + (end - start) * ahead / length)
    }

    /// Returns whether any part of the tile is in the cone.
    pub fn covers(self, tile: Tile) -> bool {
        const HALF_A_TILE: f64 = 0.5;
        let (ahead, aside, width) = self.place_of(tile);
        (-HALF_A_TILE..=self.cone.length + HALF_A_TILE).contains(&ahead) && aside.abs() < width + HALF_A_TILE
    }

    /// Returns whether a tile of the cone is in the way of one of several arrows. Near the caster the lanes overlap,
    /// so that all arrows strike a victim straight ahead at arm's length.
    pub fn is_in_lane(self, tile: Tile, arrow: usize, arrows: usize) -> bool {
        const ROUNDING: f64 = 0.001;
        let (_, aside, width) = self.place_of(tile);
        // The cone's sides are at -1 and 1.
        let across = (aside / width.max(ROUNDING)).clamp(-1.0, 1.0);
        let half_a_lane = 1.0 / arrows as f64;
        let middle = -1.0 + (2 * arrow + 1) as f64 * half_a_lane;
        let tiles = straight_distance(self.from, tile).floor();
        let overlap =
            if tiles <= 1.0 { half_a_lane.max(1.0 - 2.0 * half_a_lane) } else { half_a_lane / tiles };
        (across - middle).abs() <= half_a_lane + overlap + ROUNDING
    }
}
