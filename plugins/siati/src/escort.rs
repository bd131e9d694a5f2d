//! Leading the fairies to the fountain.

use devias_world::monsters::Figures;
use devias_world::protocol::Tile;
use devias_world::rand::RngExt;
use devias_world::{Text, text};

use crate::quest::{FIELD, Phase, Scene};
use crate::rules::{DIE, Effect};

/// A wave appears this far round its step.
const AMBUSH: u8 = 5;

impl Scene<'_> {
    /// Each follows one of the members who are nearest the goal, a tile or two off.
    pub fn lead_fairies(&mut self, goal: Tile) {
        let mut guides: Vec<_> = self.present().into_iter().map(|(_, tile)| tile).collect();
        let nearest = guides.iter().map(|tile| tile.distance(goal)).min().unwrap_or(0);
        guides.retain(|tile| tile.distance(goal) - nearest <= FIELD / 2);
        for (fairy, guide) in
            self.quest.game.stage.fairies.clone().into_iter().zip(guides.into_iter().cycle())
        {
            if self.world.monster(fairy).is_some_and(|fairy| fairy.tile().distance(guide) > 3) {
                let spot = self.world.random_walkable(self.instance, guide.around(2)).unwrap_or(guide);
                self.world.lead_monster(fairy, spot, 0);
            }
        }
    }

    pub fn escort(&mut self, step: usize) {
        let rules = &self.rules.escort;
        let now = self.now();
        let goal = rules.steps[step].tile;
        self.lead_fairies(goal);
        let is_gathered = !self.quest.game.is_manual && self.has_gathered(goal);
        let stage = &self.quest.game.stage;
        let is_alive = |id: &_| self.world.monster(*id).is_some_and(|monster| monster.is_alive());
        let has_foes = stage.actors.iter().any(is_alive);
        match stage.fight {
            _ if self.quest.game.is_manual => {}
            Some(began)
                if has_foes && (self.near(goal, FIELD).is_empty() || now - began >= rules.wave_time) =>
            {
                self.lose_wave(goal)
            }
            _ if has_foes || !is_gathered => {}
            None if !rules.steps[step].wave.is_empty() => self.release_wave(step),
            _ => self.finish_step(step),
        }
    }

    /// Half of the party, or whoever has waited long enough for members who idle in town.
    fn has_gathered(&mut self, goal: Tile) -> bool {
        let rules = &self.rules.escort;
        let now = self.now();
        let gathered = self.near(goal, rules.reach).len();
        let needed = self.present().len().div_ceil(2);
        if gathered == 0 || gathered >= needed {
            return gathered > 0;
        }
        let since = self.quest.game.stage.waiting_since.unwrap_or_else(|| {
            let time = rules.patience;
            self.tell_all(text!("siati.waiting", tile = goal, missing = needed - gathered, time = time));
            now
        });
        self.quest.game.stage.waiting_since = Some(since);
        now - since >= rules.patience
    }

    pub fn release_wave(&mut self, step: usize) {
        self.clear_actors();
        let rules = &self.rules.escort;
        let data = self.world.data().clone();
        let mut party = self.near(rules.steps[step].tile, FIELD);
        if party.is_empty() {
            // A game master may release the wave before anyone is there.
            party = self.present().into_iter().map(|(id, _)| id).collect();
        }
        let levels: f64 = party
            .iter()
            .filter_map(|id| self.world.player(*id))
            .map(|player| f64::from(player.level()))
            .sum();
        let [life, damage] =
            rules.usual_levels.map(|usual| levels / party.len().max(1) as f64 / f64::from(usual));
        let count = usize::from(rules.monsters) + usize::from(rules.monsters_per_player) * party.len();
        let count = (count + usize::from(self.quest.game.extra_monsters)).min(rules.most_monsters.into());
        let goal = rules.steps[step].tile;
        let scaled = |figure: u32, factor: f64| (f64::from(figure) * factor).ceil() as u32;
        for definition in
            rules.steps[step].wave.iter().filter_map(|kind| data.monsters.get(*kind)).cycle().take(count)
        {
            let usual = definition.figures;
            let tile = self.world.random_walkable(self.instance, goal.around(AMBUSH)).unwrap_or(goal);
            let [min_damage, max_damage] =
                [usual.min_damage, usual.max_damage].map(|figure| scaled(figure, damage));
            let figures = Figures { health: scaled(usual.health, life), min_damage, max_damage, ..usual };
            let members = self.quest.game.accounts();
            let monster = self.spawn(definition.kind, tile, |monster| {
                monster.figures = Some(figures);
                // Other quests fight on the same road.
                monster.opponents = Some(members);
            });
            self.quest.game.stage.actors.extend(monster);
        }
        self.quest.game.stage.fight = Some(self.now());
        self.tell_all(text!("siati.wave", count = self.quest.game.stage.actors.len()));
    }

    fn lose_wave(&mut self, goal: Tile) {
        self.clear_actors();
        self.quest.game.losses += 1;
        match self.rules.escort.attempts.saturating_sub(self.quest.game.losses) {
            0 => self.end(text!("siati.escort_lost")),
            left => self.tell_all(text!("siati.wave_lost", tile = goal, left = left)),
        }
    }

    pub fn finish_step(&mut self, step: usize) {
        let rules = &self.rules.escort;
        let roll = self.world.rng().random_range(DIE);
        self.clear_actors();
        self.quest.game.stage.waiting_since = None;
        if !rules.steps[step].wave.is_empty() {
            self.quest.game.extra_monsters = 0;
        }
        if let Some(fortune) =
            rules.fortunes.iter().find(|row| row.rolls.contains(&roll)).filter(|_| !self.quest.game.is_manual)
        {
            self.tell_all(text!("siati.table_roll", roll = roll, story = Text::phrase(&fortune.story)));
            match fortune.effect {
                Effect::Nothing => {}
                Effect::MoreMonsters => {
                    self.quest.game.extra_monsters =
                        self.quest.game.extra_monsters.saturating_add(fortune.amount)
                }
                Effect::Heal => {
                    for (player, _) in self.present() {
                        self.world.heal(player);
                    }
                }
            }
        }
        match rules.steps.get(step + 1) {
            None => self.enter(self.full_boss()),
            Some(next) => {
                self.quest.game.phase = Phase::Escort { step: step + 1 };
                self.tell_all(text!(
                    "siati.next_step",
                    step = step + 2,
                    steps = rules.steps.len(),
                    tile = next.tile
                ));
            }
        }
    }
}
