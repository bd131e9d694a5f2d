//! Where features keep what is theirs alone.

use std::any::{Any, TypeId};
use std::ops::Index;

use rustc_hash::FxHashMap;
use slotmap::{Key, SecondaryMap};

use super::checkpoint::Checkpoint;
use super::store::{AccountRecord, Run};
use crate::kernel::AccountId;

/// The private state of one feature. A feature that saves nothing implements none of the methods.
pub(crate) trait FeatureState: Any + Send {
    /// Takes its part of what the store had for the channel when it started.
    fn adopt_run(&mut self, _run: &mut Run) {}

    /// Takes its part of an account that has just been loaded.
    fn adopt_account(&mut self, _record: &mut AccountRecord) {}

    /// Whether it has anything for the next checkpoint.
    fn has_changes(&self) -> bool {
        false
    }

    /// Whether the account must stay on this channel until the next checkpoint is written.
    fn has_changes_of(&self, _account: AccountId) -> bool {
        false
    }

    /// Moves its changes into the checkpoint.
    fn add_changes_to(&mut self, _checkpoint: &mut Checkpoint) {}

    /// Drops what it holds of an account that has left the channel.
    fn forget_account(&mut self, _account: AccountId) {}
}

/// The states of all features, found by their types. A type's fields are private, so only its feature can use it.
#[derive(Default)]
pub(crate) struct FeatureStates {
    /// In the order in which they were added, which keeps checkpoints the same from run to run.
    all: Vec<Box<dyn FeatureState>>,
    places: FxHashMap<TypeId, usize>,
}

impl FeatureStates {
    /// Adds a feature's state. Each type is added once, when the channel starts.
    pub fn add<T: FeatureState>(&mut self, state: T) {
        self.places.insert(TypeId::of::<T>(), self.all.len());
        self.all.push(Box::new(state));
    }

    fn place_of<T: FeatureState>(&self) -> usize {
        match self.places.get(&TypeId::of::<T>()) {
            Some(place) => *place,
            None => panic!("{} is not in the list of features' states", std::any::type_name::<T>()),
        }
    }

    /// Returns the state of this type. Panics if it was never added.
    pub fn get<T: FeatureState>(&self) -> &T {
        let state: &dyn Any = self.all[self.place_of::<T>()].as_ref();
        state.downcast_ref().expect("each state is filed under its own type")
    }

    /// Returns the state of this type for changing. Panics if it was never added.
    pub fn get_mut<T: FeatureState>(&mut self) -> &mut T {
        let place = self.place_of::<T>();
        let state: &mut dyn Any = self.all[place].as_mut();
        state.downcast_mut().expect("each state is filed under its own type")
    }

    /// Returns all states, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &dyn FeatureState> {
        self.all.iter().map(Box::as_ref)
    }

    /// Returns all states for changing, in the order in which they were added.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn FeatureState>> {
        self.all.iter_mut()
    }
}

/// What a feature knows of each player, monster or drop. It is not saved.
///
/// An entry lapses with its id and is overwritten by a later one, so no feature has to hear of departures.
pub(crate) struct SideTable<K: Key, T>(SecondaryMap<K, T>);

impl<K: Key, T> Default for SideTable<K, T> {
    fn default() -> Self {
        SideTable(SecondaryMap::new())
    }
}

impl<K: Key + Send + 'static, T: Send + 'static> FeatureState for SideTable<K, T> {}

impl<K: Key, T> SideTable<K, T> {
    /// Returns the entry for this id, if there is one.
    pub fn get(&self, id: K) -> Option<&T> {
        self.0.get(id)
    }

    /// Sets the entry for this id.
    pub fn insert(&mut self, id: K, value: T) {
        self.0.insert(id, value);
    }

    /// Removes and returns the entry for this id, if there is one.
    pub fn remove(&mut self, id: K) -> Option<T> {
        self.0.remove(id)
    }

    /// Returns the entry for this id, which starts as the default. The id must be of something that is in the world.
    pub fn entry(&mut self, id: K) -> &mut T
    where
        T: Default,
    {
        self.0.entry(id).expect("the id is of something that is in the world").or_default()
    }
}

impl<K: Key, T> Index<K> for SideTable<K, T> {
    type Output = T;

    fn index(&self, id: K) -> &T {
        &self.0[id]
    }
}
