//! What a plugin keeps while a channel runs, and what it has to tell the admin about that time.

use std::any::{Any, TypeId};

use jiff::Timestamp;

use super::{Registry, World};

pub(crate) type MemoryMaker = (TypeId, fn() -> Box<dyn Any + Send>);
pub(crate) type TroubleLister = dyn Fn(&World) -> Vec<Trouble> + Send + Sync;

/// Something that has gone wrong in an admin's file while the channel ran, such as an error of a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trouble {
    /// The file's path in the home.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// What went wrong.
    pub message: String,
    /// The calls that led there, the innermost first.
    pub traceback: Vec<String>,
    /// How often it has happened.
    pub count: u64,
    /// When it last happened.
    pub last: Timestamp,
}

/// One channel's value of each type that a plugin has registered.
#[derive(Default)]
pub(crate) struct Memories(Vec<(TypeId, Box<dyn Any + Send>)>);

impl Memories {
    pub fn add_missing(&mut self, registry: &Registry) {
        for (kind, make) in &registry.memories {
            if self.0.iter().all(|(known, _)| known != kind) {
                self.0.push((*kind, make()));
            }
        }
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        let (_, value) = self.0.iter().find(|(kind, _)| *kind == TypeId::of::<T>())?;
        value.downcast_ref()
    }
}

impl Registry {
    /// Gives each channel a value of this type, which [`World::memory`] returns. It outlasts reloads, but is not saved.
    pub fn memory<T: Default + Send + 'static>(&mut self) {
        self.memories.push((TypeId::of::<T>(), || Box::<T>::default()));
    }

    /// Adds to the troubles that the console's Data page lists.
    pub fn troubles(&mut self, list: impl Fn(&World) -> Vec<Trouble> + Send + Sync + 'static) {
        self.trouble_listers.push(self.own(Box::new(list)));
    }
}
