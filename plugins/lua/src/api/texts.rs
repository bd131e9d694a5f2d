//! What scripts show to players. A text stays a key with values until it leaves the channel, so each reader gets it in
//! its own language.

use devias_world::{Text, Thousands, ToText};
use mlua::{
    AnyUserData, Error, Lua, MetaMethod, MultiValue, Result, Table, UserData, UserDataMethods, Value,
};

use super::arguments::{Argument, Arguments};
use super::call::with_call;
use super::object;
use super::{AccountRef, PlayerRef, monster::MonsterRef};
use crate::sandbox::{charge, charge_bytes};
use crate::script::{lasting, seed_key};

/// The most bytes in one text, which is several times what a game client's log can show.
const LONGEST: usize = 4000;
/// What each part of a text counts as, apart from its words.
const BYTES_PER_PART: usize = 16;
/// A text that is saved may be nested 30 deep, and each level here is up to two of those.
const DEEPEST: u8 = 10;

/// Texts in a row.
#[derive(Clone, Default)]
pub(crate) struct Wording {
    parts: Vec<Text>,
    bytes: usize,
    depth: u8,
}

impl Wording {
    fn single(text: Text, bytes: usize) -> Wording {
        Wording { parts: vec![text], bytes: bytes + BYTES_PER_PART, depth: 0 }
    }

    fn words(words: &str) -> Wording {
        // A text may be saved as a delivery's note, and PostgreSQL refuses the character zero.
        Wording::single(words.replace(char::is_control, " ").into(), words.len())
    }

    fn checked(self, lua: &Lua) -> Result<Wording> {
        charge(lua, 30 + self.bytes as u64 / 4)?;
        if self.bytes > LONGEST || self.depth > DEEPEST {
            return Err(Error::runtime(format!("a text is longer than {LONGEST} bytes, or nested too deep")));
        }
        Ok(self)
    }

    /// Hands it to the script. Its parts lie outside Lua's memory, so a string of about their size stands in for them.
    fn into_object(self, lua: &Lua) -> Result<AnyUserData> {
        let checked = self.checked(lua)?;
        let ballast = lua.create_string(vec![0; 4 * checked.bytes])?;
        let object = lua.create_userdata(checked)?;
        object.set_user_value(ballast)?;
        Ok(object)
    }

    pub fn into_text(mut self) -> Text {
        match self.parts.len() {
            1 => self.parts.remove(0),
            _ => Text::join(self.parts, ""),
        }
    }
}

impl UserData for Wording {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        // A text without placeholders may be called like one that has some.
        methods.add_meta_function(MetaMethod::Call, |_, this: AnyUserData| Ok(this));
        methods.add_meta_function(MetaMethod::Concat, join);
        methods.add_meta_method(MetaMethod::ToString, |lua, this, ()| {
            let english = with_call(lua, |cx| Ok(cx.world.data().texts.render(&this.clone().into_text())))?;
            charge(lua, 30 * this.parts.len() as u64)?;
            charge_bytes(lua, english.len()).map(|()| english)
        });
    }
}

/// Returns the name by which a player, an account or a monster is shown.
fn name_of(value: &Value) -> Option<String> {
    use object::{Class, contents};
    let player = contents::<PlayerRef>(value).map(|it| it.label());
    let account = || contents::<AccountRef>(value).map(|it| it.label());
    player.or_else(account).or_else(|| contents::<MonsterRef>(value).map(|it| it.label()))
}

/// Reads a string, a number, a text, or something that has a name.
pub(super) fn wording_of(lua: &Lua, argument: &Argument) -> Result<Wording> {
    let wording = match &argument.value {
        Value::String(words) => Wording::words(&words.to_string_lossy()),
        Value::Integer(_) | Value::Number(_) => {
            let number = match argument.whole(i64::MIN + 1..=i64::MAX - 1) {
                Ok(whole @ 0..) => Thousands(whole as u64).to_text(),
                Ok(negative) => negative.to_text(),
                Err(_) => argument.number(-1e18..=1e18)?.to_text(),
            };
            Wording::single(number, 8)
        }
        Value::UserData(object) if let Ok(wording) = object.borrow::<Wording>() => wording.clone(),
        Value::Function(_) => {
            return Err(argument.is_not("a text with its values, as in text.won { name = player }"));
        }
        other => Wording::words(&name_of(other).ok_or_else(|| argument.is_not("a text"))?),
    };
    wording.checked(lua)
}

/// Does `..` for texts and for objects. The result is a string unless one side is a text.
pub(super) fn join(lua: &Lua, (left, right): (Value, Value)) -> Result<Value> {
    let plain = |value: &Value| match value {
        Value::String(_) | Value::Integer(_) | Value::Number(_) => {
            Some(lua.coerce_string(value.clone()).ok()??.to_string_lossy())
        }
        other => name_of(other),
    };
    if let Some((left, right)) = plain(&left).zip(plain(&right)) {
        charge_bytes(lua, left.len() + right.len())?;
        return lua.pack(left + &right);
    }
    let mut arguments = Arguments::new("..", vec![left, right].into());
    let mut joined = wording_of(lua, &arguments.take())?;
    let right = wording_of(lua, &arguments.take())?;
    joined.parts.extend(right.parts);
    joined.bytes += right.bytes;
    joined.depth = joined.depth.max(right.depth);
    joined.into_object(lua).map(Value::UserData)
}

/// `devias.span`.
pub(super) fn span(lua: &Lua, values: MultiValue) -> Result<AnyUserData> {
    Wording::single(Text::span(Arguments::new("span", values).take().time(lua)?), 8).into_object(lua)
}

/// Returns the table that `devias.texts` gives for these English templates.
pub(super) fn table_of(
    lua: &Lua,
    script: &str,
    english: &crate::script::declarations::Table,
) -> Result<Table> {
    let texts = lua.create_table()?;
    for (name, template) in english {
        let key = format!("script-{script}.{}", seed_key(name));
        let template = template.as_str().unwrap_or_default();
        let mut placeholders: Vec<&'static str> = placeholders_of(template).map(lasting).collect();
        placeholders.sort_unstable();
        placeholders.dedup();
        if placeholders.is_empty() {
            texts.raw_set(name.as_str(), Wording::single(Text::with_key(key, []), template.len()))?;
            continue;
        }
        let template = Template { name: lasting(name), key, placeholders, bytes: template.len() };
        texts
            .raw_set(name.as_str(), lua.create_function(move |lua, values| template.fill_in(lua, values))?)?;
    }
    let keys: Vec<&'static str> = english.keys().map(|key| lasting(key)).collect();
    let unknown = lua.create_function(move |lua, (_, key): (Table, String)| -> Result<()> {
        charge(lua, 2000 + 100 * keys.len() as u64)?;
        Err(object::no_such("the table of texts", &key, &keys))
    })?;
    texts.set_metatable(Some(lua.create_table_from([("__index", unknown)])?))?;
    Ok(texts)
}

fn placeholders_of(template: &str) -> impl Iterator<Item = &str> {
    let insides = template.split('{').skip(1).filter_map(|part| part.split_once('}'));
    insides.filter_map(|(inside, _)| inside.split('|').next())
}

/// A text that has placeholders.
struct Template {
    name: &'static str,
    key: String,
    placeholders: Vec<&'static str>,
    bytes: usize,
}

impl Template {
    fn fill_in(&self, lua: &Lua, values: MultiValue) -> Result<AnyUserData> {
        // The table may have other keys too, so that a script can pass a row of its own data.
        let table = Arguments::new(self.name, values).take().table()?;
        let mut arguments = Vec::new();
        let mut bytes = self.bytes;
        let mut depth = 0;
        for placeholder in &self.placeholders {
            let value =
                wording_of(lua, &Argument::of_key(self.name, placeholder, table.raw_get(*placeholder)?))?;
            bytes += value.bytes;
            depth = depth.max(value.depth);
            arguments.push((*placeholder, value.into_text()));
        }
        let filled = Wording::single(Text::with_key(self.key.clone(), arguments), bytes);
        Wording { depth: depth + 1, ..filled }.into_object(lua)
    }
}
