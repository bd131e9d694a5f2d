//! A thrown item that the server keeps until the script spends it or gives it back.

use devias_world::World;
use devias_world::items::HeldItem;
use mlua::{Error, Result, Value};

use super::call::Cx;
use super::draft::{Counter, Sort};
use super::object::{Class, Field, Method};
use crate::running::traces::{self, Trace};

#[derive(Clone)]
pub(crate) struct HeldRef(pub HeldItem);

impl HeldRef {
    fn is_pending(&self, cx: &Cx) -> bool {
        traces::is_noted(cx.world, &cx.call.running, Trace::Held(self.0))
            && cx.call.draft.count(&Counter::Settlements(self.0)) == 0
    }

    fn settle(&self, cx: &mut Cx, sort: Sort, action: fn(&mut World, HeldItem)) -> Result<Value> {
        let item = self.0;
        let running = cx.call.running.clone();
        cx.call.draft.add_to(Counter::Settlements(item), 1);
        cx.later(sort, 2000, move |world| {
            traces::forget(world, &running, Trace::Held(item));
            action(world, item);
        })
    }
}

impl Class for HeldRef {
    const NAME: &str = "HeldItem";

    const FIELDS: &[Field<Self>] = &[("pending", |cx, this| cx.value(this.is_pending(cx)))];

    const METHODS: &[Method<Self>] = &[
        ("spend", |cx, this, _| {
            // The handler must not go on and give what the item would have paid for.
            if !this.is_pending(cx) {
                return Err(Error::runtime("this item has been spent or given back; ask `pending` first"));
            }
            this.settle(cx, Sort::Taking, World::spend_held_item)
        }),
        ("give_back", |cx, this, _| this.settle(cx, Sort::Effect, World::return_held_item)),
    ];
}
