//! Bots that lure the army's groups away, since nobody in ordinary gear could stand against them.

use devias::world::PlayerId;
use devias::world::testkit::Adventurer;

use super::*;

/// The side of the square that a decoy runs round.
const LAP: u8 = 30;
/// A Dark Elf gives up at 14 tiles, and strikes from 6.
const TEASING_DISTANCE: u8 = 9;

/// It lets one Dark Elf see it, leads her down a road, and then runs laps just out of her reach.
pub struct Decoy {
    bot: Adventurer,
    /// The turn at which it sets out.
    start: u32,
    /// The road and then the four corners of its lap.
    route: Vec<Tile>,
    next: usize,
}

impl Decoy {
    /// Each has the x of its road, the corner at which it enters its lap, and its turn among those who share the road.
    /// The furthest laps are taken first, so that no group is led past another.
    pub const PLANS: [(u8, Tile, u32); 9] = [
        (150, Tile::new(170, 210), 0),
        (150, Tile::new(135, 210), 1),
        (150, Tile::new(170, 155), 2),
        (150, Tile::new(135, 155), 3),
        (150, Tile::new(170, 100), 4),
        (88, Tile::new(70, 210), 0),
        (88, Tile::new(70, 155), 1),
        (88, Tile::new(70, 105), 2),
        (88, Tile::new(104, 105), 3),
    ];

    pub fn new(kit: &mut Kit, bot: Adventurer, (road, corner, place): (u8, Tile, u32)) -> Decoy {
        go(kit, bot.client, Tile::new(if road < 128 { road - 18 } else { road + 18 }, 72));
        let far = if corner.x < road { corner.x - LAP } else { corner.x + LAP };
        let mut route = vec![Tile::new(road, 56), Tile::new(road, corner.y), corner];
        route.extend(
            [(far, corner.y), (far, corner.y + LAP), (corner.x, corner.y + LAP)]
                .map(|(x, y)| Tile::new(x, y)),
        );
        Decoy { bot, start: 150 + 110 * place, route, next: 0 }
    }

    pub fn play(&mut self, kit: &mut Kit, turn: u32, dark_elves: &[(Tile, Option<PlayerId>)]) {
        let client = self.bot.client;
        let is_hurt =
            kit.player(client).character().vitals.health < kit.player(client).maximum().health / 3 * 2;
        if turn < self.start || is_hurt && !self.bot.prepare(kit) {
            return;
        }
        let here = kit.player(client).tile();
        let me = Some(kit.id(client));
        let pursuers = dark_elves.iter().filter(|(_, target)| *target == me);
        match pursuers.map(|(tile, _)| tile.distance(here)).max() {
            Some(gap) if gap <= TEASING_DISTANCE => self.run(kit, here),
            Some(_) => {}
            None => {
                // The Dark Elves who guard the Tankers never come to the statue.
                let guards = [Tile::new(65, 34), Tile::new(119, 87), Tile::new(179, 33)];
                let is_loose = |(tile, target): &&(Tile, Option<PlayerId>)| {
                    target.is_none() && guards.iter().all(|post| post.distance(*tile) > 1)
                };
                let loose = dark_elves.iter().filter(is_loose).map(|(tile, _)| *tile);
                if let Some(prey) = loose.min_by_key(|tile| tile.distance(self.route[0])) {
                    // A group that is south of the road's beginning joins the road further down.
                    self.next = usize::from(prey.y > self.route[0].y);
                    self.walk(kit, here, prey, 8);
                }
            }
        }
    }

    fn run(&mut self, kit: &mut Kit, here: Tile) {
        if here == self.route[self.next] {
            self.next = if self.next + 1 == self.route.len() { 2 } else { self.next + 1 };
        }
        self.walk(kit, here, self.route[self.next], 0);
    }

    /// Walks at most three steps, so that it can stop in time.
    fn walk(&mut self, kit: &mut Kit, here: Tile, goal: Tile, range: u8) {
        let line = std::iter::successors(Some(here), |tile| tile.step(tile.towards(goal)?));
        if let Some(stop) = line.take(4).take_while(|tile| tile.distance(goal) >= range).last() {
            self.bot.walk_towards(kit, stop, 0);
        }
    }
}
