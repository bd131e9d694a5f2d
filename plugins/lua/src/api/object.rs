//! The objects that scripts hold. A class is a list of fields and a list of methods.

use devias_world::seed::Complaint;
use mlua::{
    AnyUserData, Error, Function, Lua, MetaMethod, MultiValue, Result, Table, UserData, UserDataMethods,
    Value,
};

use super::arguments::Arguments;
use super::call::{self, Cx};
use super::texts;
use crate::sandbox::charge;

pub(crate) type Field<T> = (&'static str, fn(&mut Cx, &T) -> Result<Value>);
pub(crate) type Method<T> = (&'static str, fn(&mut Cx, &T, &mut Arguments) -> Result<Value>);

pub(crate) trait Class: Clone + Send + Sync + 'static {
    /// As the annotations have it.
    const NAME: &'static str;
    const FIELDS: &'static [Field<Self>];
    const METHODS: &'static [Method<Self>];

    /// Returns a number that tells it from the others of its class. Objects with one can be keys of tables.
    fn identity(&self) -> Option<i64> {
        None
    }

    /// Returns what `tostring` gives.
    fn label(&self) -> String {
        Self::NAME.into()
    }
}

pub(crate) struct Object<T>(pub T);

/// The tables that all objects of one Lua state share.
struct Shared {
    /// Each method that has been asked for, by a name such as `Player.tell`.
    methods: Table,
    /// By the same names, the functions of `waiting.lua` that finish a method.
    wrappers: Table,
    /// For each class, the objects that scripts still hold, by their identities.
    known: Table,
}

pub(super) fn prepare(lua: &Lua, wrappers: Table) -> Result<()> {
    lua.set_app_data(Shared { methods: lua.create_table()?, wrappers, known: lua.create_table()? });
    Ok(())
}

fn shared<T>(lua: &Lua, take: impl FnOnce(&Shared) -> T) -> T {
    take(&lua.app_data_ref().expect("the API is installed"))
}

fn known_objects<T: Class>(lua: &Lua) -> Result<Table> {
    let known = shared(lua, |shared| shared.known.clone());
    if let Some(objects) = known.raw_get(T::NAME)? {
        return Ok(objects);
    }
    let objects = lua.create_table()?;
    objects.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
    known.raw_set(T::NAME, &objects)?;
    Ok(objects)
}

/// Returns the one object that stands for this thing, so that `==` works and it can be a key.
pub(super) fn unique<T: Class>(lua: &Lua, key: i64, value: T) -> Result<Value> {
    charge(lua, 40)?;
    if let Some(object) = known_objects::<T>(lua)?.raw_get::<Option<AnyUserData>>(key)? {
        object.borrow_mut::<Object<T>>()?.0 = value;
        return Ok(Value::UserData(object));
    }
    let object = lua.create_userdata(Object(value))?;
    remember::<T>(lua, key, &object)?;
    Ok(Value::UserData(object))
}

/// Makes this the object that [`unique`] returns for a key.
pub(super) fn remember<T: Class>(lua: &Lua, key: i64, object: &AnyUserData) -> Result<()> {
    known_objects::<T>(lua)?.raw_set(key, object)
}

/// Returns the object that a script holds for a key, if any.
pub(super) fn recall<T: Class>(lua: &Lua, key: i64) -> Result<Value> {
    known_objects::<T>(lua)?.raw_get(key)
}

/// Returns the contents of a value, if it is an object of this class.
pub(super) fn contents<T: Class>(value: &Value) -> Option<T> {
    Some(value.as_userdata()?.borrow::<Object<T>>().ok()?.0.clone())
}

pub(super) fn names<T: Class>() -> Vec<&'static str> {
    T::FIELDS.iter().map(|(name, _)| *name).chain(T::METHODS.iter().map(|(name, _)| *name)).collect()
}

pub(super) fn no_such(owner: &str, name: &str, known: &[&str]) -> Error {
    let complaint = Complaint::unknown("", name, known.iter().copied(), "see docs/scripts-reference.md");
    Error::runtime(format!("{owner} has no `{name}`; {}", complaint.suggestion))
}

fn method<T: Class>(lua: &Lua, (name, run): Method<T>) -> Result<Function> {
    let full_name = format!("{}.{name}", T::NAME);
    let methods = shared(lua, |shared| shared.methods.clone());
    if let Some(known) = methods.raw_get(full_name.as_str())? {
        return Ok(known);
    }
    let mut function = lua.create_function(move |lua, mut values: MultiValue| {
        let this = values.pop_front().as_ref().and_then(contents::<T>).ok_or_else(|| {
            Error::runtime(format!(
                "`{name}` is called with a colon, as in {}:{name}(...)",
                T::NAME.to_lowercase()
            ))
        })?;
        call::with_call(lua, |cx| run(cx, &this, &mut Arguments::new(name, values)))
    })?;
    let wrappers = shared(lua, |shared| shared.wrappers.clone());
    if let Some(wrap) = wrappers.raw_get::<Option<Function>>(full_name.as_str())? {
        function = wrap.call(function)?;
    }
    methods.raw_set(full_name, &function)?;
    Ok(function)
}

fn look_up<T: Class>(lua: &Lua, this: &T, key: &Value) -> Result<Value> {
    charge(lua, 20)?;
    let key = key.as_string().map(|key| key.to_string_lossy()).unwrap_or_default();
    if let Some((_, get)) = T::FIELDS.iter().find(|(name, _)| *name == key) {
        return call::with_call(lua, |cx| get(cx, this));
    }
    match T::METHODS.iter().find(|(name, _)| *name == key) {
        Some(found) => method(lua, *found).map(Value::Function),
        None => charge(lua, 2000).and(Err(no_such(T::NAME, &key, &names::<T>()))),
    }
}

impl<T: Class> UserData for Object<T> {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Index, |lua, (this, key): (AnyUserData, Value)| {
            // The object must not stay borrowed, since a field may hand out this very object again.
            let this = this.borrow::<Object<T>>()?.0.clone();
            look_up(lua, &this, &key)
        });
        methods.add_meta_function(MetaMethod::NewIndex, |_, ()| -> Result<()> {
            let remedy = "call a method, or keep your own values in `saved` or in a table";
            Err(Error::runtime(format!("the fields of a {} cannot be set; {remedy}", T::NAME)))
        });
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(this.0.label()));
        methods.add_meta_function(MetaMethod::Concat, texts::join);
    }
}
