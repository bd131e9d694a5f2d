//! The whole battle with the shipped figures, played by bots that have only what a player can have.

use devias::world::testkit::{Adventurer, Market};

use super::*;

/// Where the elves wait who are not needed at an altar yet. No group and no shot comes there.
const RESERVE: Tile = Tile::new(138, 12);
/// Where Balgass comes.
const AMBUSH: Tile = Tile::new(106, 74);
/// The order in which the altars are taken.
const ORDER: [usize; 5] = [0, 4, 1, 3, 2];
/// The elves hold this many altars at a time, and keep the others for later.
const HELD: usize = 2;

struct Defence {
    kit: Kit,
    elves: Vec<Adventurer>,
    fighters: Vec<Adventurer>,
    /// The altar that each elf holds or is going to.
    posts: Vec<Option<usize>>,
    /// It stands in the camp and reads the gauge, as every player can.
    herald: Client,
    altars: [Altar; 5],
    log: Vec<String>,
}

impl Defence {
    fn gather(level: u16, elves: usize, fighters: usize) -> Defence {
        let mut kit = ready(game());
        let market = Market::at(&game().data, level);
        let mut recruit = |name: String, class| {
            let bot = market.well_equipped(&mut kit, &name, class);
            go(&mut kit, bot.client, RESERVE);
            bot
        };
        let elves: Vec<_> = (0..elves).map(|number| recruit(format!("Elf{number}"), ELF)).collect();
        let fighters = (0..fighters).map(|number| recruit(format!("Knight{number}"), ClassId(4))).collect();
        let herald = knight(&mut kit, "Herald");
        kit.wait_seconds(125);
        let posts = vec![None; elves.len()];
        Defence { kit, elves, fighters, posts, herald, altars: Default::default(), log: Vec::new() }
    }

    /// Sends an elf to the next altar whenever too few are held. The others wait in the reserve.
    fn play_elf(&mut self, index: usize) {
        let elf = &mut self.elves[index];
        if !elf.prepare(&mut self.kit) {
            self.posts[index] = None;
            return;
        }
        let here = self.kit.player(elf.client).tile();
        let is_needed = self.posts.iter().flatten().count() < HELD && here.distance(RESERVE) <= 3;
        if self.posts[index].is_none() && is_needed {
            let is_open =
                |altar: &usize| self.altars[*altar].attempts_left > 0 && !self.posts.contains(&Some(*altar));
            self.posts[index] = ORDER.into_iter().find(is_open);
        }
        let Some(altar) = self.posts[index] else {
            elf.walk_towards(&mut self.kit, RESERVE, 2);
            return;
        };
        match self.altars[altar].state {
            AltarState::Free if !elf.walk_towards(&mut self.kit, ALTARS[altar], 0) => {
                ask(&mut self.kit, elf.client, altar);
            }
            AltarState::Spent => self.posts[index] = None,
            _ => {}
        }
    }

    /// Plays until the battle is decided, and returns who holds the fortress then.
    fn play(&mut self) -> Occupation {
        for turn in 0..2400 {
            for index in 0..self.elves.len() {
                self.play_elf(index);
            }
            let balgass = all(&self.kit, BALGASS).pop();
            for fighter in &mut self.fighters {
                let kit = &mut self.kit;
                // They spare their potions until he is due, and then go for him alone.
                if fighter.prepare(kit)
                    && turn > 1480
                    && !fighter.walk_towards(kit, balgass.unwrap_or(AMBUSH), 1)
                {
                    fighter.fight(kit, 1);
                }
            }
            self.kit.wait(Adventurer::TURN);
            let heard = self.kit.received(self.herald);
            self.log.extend(notices(&heard).lines().map(|line| format!("{} s: {line}", turn * 2 / 5)));
            for news in news(&heard) {
                match news {
                    Crywolf::Altars { altars, .. } => self.altars = altars,
                    Crywolf::State(holder, CrywolfPhase::Result) => return holder,
                    _ => {}
                }
            }
        }
        panic!("the battle has not ended: {:#?}", self.log)
    }
}

#[test]
fn five_elves_and_ten_knights_of_level_400_win() {
    let mut defence = Defence::gather(400, 5, 10);
    let elf = defence.kit.player(defence.elves[0].client);
    defence.log.push(format!("An elf has {} life", elf.maximum().health));
    let holder = defence.play();
    println!("{:#?}", defence.log);
    assert_eq!(holder, Occupation::Peace);
}

#[test]
fn one_elf_of_level_260_loses() {
    let mut defence = Defence::gather(260, 1, 0);
    assert_eq!(defence.play(), Occupation::Occupied);
    let log = defence.log.join("\n");
    assert!(log.contains("Elf0 holds altar 1") && log.contains("No elf holds an altar"), "{log}");
}
