//! The values of a character that an admin can set.

use std::time::Duration;

use devias_protocol::{Attribute, ClassId, MapId};
use devias_world::characters::{Character, experience_for_level};
use devias_world::seed::Parser;
use devias_world::{CharacterId, GameData};

use super::plan::{Change, Planner};

/// New values for a character. What is `None` stays as it is, even if it changes after the preview.
#[derive(Debug, Clone, Default)]
pub struct Edit {
    class: Option<ClassId>,
    level: Option<u16>,
    points: Option<u32>,
    master_level: Option<u16>,
    master_points: Option<u16>,
    /// Whether the master tree is emptied.
    unlearns: bool,
    attributes: [Option<u16>; 5],
    map: Option<MapId>,
    /// Whether the character's sentence for killing players is lifted.
    pardons: bool,
}

impl Edit {
    /// The names of the attributes' fields, in the order of [`Attribute::ALL`].
    pub const ATTRIBUTES: [&str; 5] = ["strength", "agility", "vitality", "energy", "command"];

    /// Reads `class`, `level`, `points`, `master_level`, `master_points`, `unlearn`, the [attributes](Self::ATTRIBUTES),
    /// `map` and `pardon`. `field` returns what was typed for a name, or nothing. The error names the field.
    pub fn parse<'t>(data: &GameData, field: impl Fn(&str) -> &'t str) -> Result<Edit, String> {
        fn read<P: Parser>(name: &str, typed: &str, parser: P) -> Result<Option<P::Value>, String> {
            let typed = Some(typed.trim()).filter(|typed| !typed.is_empty());
            typed
                .map(|typed| parser.parse(typed).map_err(|complaint| format!("{name}: {complaint}")))
                .transpose()
        }
        let mut edit = Edit {
            class: read("class", field("class"), &data.classes)?,
            level: read("level", field("level"), 1..=data.rules.max_level)?,
            points: read("points", field("points"), 0..=u32::MAX)?,
            master_level: read("master_level", field("master_level"), 0..=data.master.max_level)?,
            master_points: read("master_points", field("master_points"), 0..=i16::MAX as u16)?,
            unlearns: !field("unlearn").is_empty(),
            attributes: [None; 5],
            map: read("map", field("map"), &data.maps)?,
            pardons: !field("pardon").is_empty(),
        };
        for (value, name) in edit.attributes.iter_mut().zip(Self::ATTRIBUTES) {
            *value = read(name, field(name), 1..=u16::MAX)?;
        }
        Ok(edit)
    }
}

impl Planner<'_> {
    pub(super) async fn edit_character(&mut self, id: CharacterId, edit: &Edit) -> sqlx::Result<()> {
        let Some(record) = self.living_character(id).await? else { return Ok(()) };
        let mut character = record.character;
        let mut changes = Vec::new();
        if let Err(obstacle) = self.set_values(&mut character, edit, &mut changes) {
            return self.refuse(obstacle);
        }
        if changes.is_empty() {
            return self.refuse(format!("Nothing of {} would change.", character.name));
        }
        for change in &changes {
            let Setting { what, from, to } = change;
            self.plan.step(
                format!("Change the {what} of {} from {from} to {to}.", character.name),
                (id, what, to),
            );
        }
        let listed: Vec<_> =
            changes.iter().map(|it| format!("{} {} to {}", it.what, it.from, it.to)).collect();
        self.plan.summary = format!("Edited {}: {}.", character.name, listed.join(", "));
        self.plan.accounts.insert(character.account);
        self.plan.changes.push(Change::UpdateCharacter(character));
        Ok(())
    }

    /// Applies the edit to the character, and lists what that changes. Fails if the edit makes no sense for it.
    fn set_values(
        &mut self,
        character: &mut Character,
        edit: &Edit,
        changes: &mut Vec<Setting>,
    ) -> Result<(), String> {
        let data = self.data;
        let class_name =
            |id: ClassId| data.classes.get(id).map_or(id.0.to_string(), |class| class.name.clone());
        let map_name = |id: MapId| data.maps.get(id).map_or(id.0.to_string(), |map| map.name.clone());
        let mut list = |what, from: String, to: String| changes.push(Setting { what, from, to });

        if let Some(class) = edit.class.filter(|class| *class != character.class) {
            list("class", class_name(character.class), class_name(class));
            character.class = class;
            self.plan.note("Its skills, its quests and what it wears stay as they are, also if the new class cannot use them.");
        }
        let class = data.classes.get(character.class);
        let old_points = character.points;
        if let Some(level) = edit.level.filter(|level| *level != character.level) {
            list("level", character.level.to_string(), level.to_string());
            character.points = character.points_at_level(data, level);
            character.level = level;
            character.experience = experience_for_level(level);
            if edit.points.is_none() {
                self.plan.note(format!(
                    "Its unspent points follow the level, from {old_points} to {}.",
                    character.points
                ));
            }
        }
        if let Some(points) = edit.points.filter(|points| *points != character.points) {
            list("unspent points", old_points.to_string(), points.to_string());
            character.points = points;
        }
        for (at, what) in Edit::ATTRIBUTES.into_iter().enumerate() {
            let Some(value) = edit.attributes[at].filter(|value| *value != character.attributes[at]) else {
                continue;
            };
            if Attribute::ALL[at] == Attribute::Command && !class.is_some_and(|class| class.has_command()) {
                return Err(format!("The class {} has no command.", class_name(character.class)));
            }
            list(what, character.attributes[at].to_string(), value.to_string());
            character.attributes[at] = value;
        }
        if let Some(map) = edit.map.and_then(|map| data.maps.get(map)) {
            if map.event_only {
                return Err(format!("{} is only for events.", map.name));
            }
            if map.needs.is_some() || !map.forbids.is_empty() {
                self.plan.note(format!(
                    "{} asks for certain gear, such as wings. A character without it logs in at a town instead.",
                    map.name
                ));
            }
            let arrival =
                data.maps.arrivals_on(map.id).next().ok_or(format!("No gate leads to {}.", map.name))?;
            // The gate of revival is the safe place of a map, unless it leads to another one.
            let safe = Some(data.maps.arrival(map.respawn_gate)).filter(|safe| safe.map == map.id);
            let tile = safe.unwrap_or(arrival).area.centre();
            list(
                "place",
                format!("{} {}", map_name(character.map), character.tile),
                format!("{} {tile}", map.name),
            );
            character.map = map.id;
            character.tile = tile;
        }
        if edit.pardons && !character.sentence.is_zero() {
            list("sentence", format!("{} minutes", character.sentence.as_secs().div_ceil(60)), "none".into());
            character.sentence = Duration::ZERO;
        }
        self.set_mastery(character, edit, changes)
    }

    /// Does the same for the master level, its points and the tree.
    fn set_mastery(
        &self,
        character: &mut Character,
        edit: &Edit,
        changes: &mut Vec<Setting>,
    ) -> Result<(), String> {
        let gives_mastery =
            [edit.master_level, edit.master_points].into_iter().flatten().any(|value| value > 0);
        if gives_mastery && !character.is_master(self.data) {
            return Err("Only a third class has master levels.".into());
        }
        let old = character.mastery.clone();
        let new = &mut character.mastery;
        if edit.class.is_some() {
            new.fit_to_tree(self.data, character.class);
        }
        if edit.unlearns {
            new.unlearn();
        }
        if let Some(level) = edit.master_level.filter(|level| *level != old.level) {
            new.set_level(&self.data.master, level);
        }
        new.points = edit.master_points.unwrap_or(new.points);
        let figures = [
            ("master level", old.level, new.level),
            ("points in the master tree", old.spent(), new.spent()),
            ("unspent master points", old.points, new.points),
        ];
        for (what, from, to) in figures.into_iter().filter(|(_, from, to)| from != to) {
            changes.push(Setting { what, from: from.to_string(), to: to.to_string() });
        }
        Ok(())
    }
}

/// One value that an edit changes, in words.
struct Setting {
    what: &'static str,
    from: String,
    to: String,
}
