//! The values that keep their type inside a text.

use std::fmt;
use std::time::Duration;

use devias_protocol::{ItemKind, MapId, MonsterKind, Zen};
use jiff::civil::{Date, Weekday};

use super::{Content, Text};
use crate::text;

/// A value that can stand in a [`Text`] without becoming words first.
///
/// Implement it for a type of your own, such as a currency, and [`text!`](crate::text) prefers it to `Display`.
pub trait ToText {
    /// Returns the text that shows this value. An item, a monster or a map is shown by its name.
    fn to_text(&self) -> Text;
}

/// Writes a number as `1,000,000`. In a text it has the separator of the reader's language.
#[derive(Debug, Clone, Copy)]
pub struct Thousands(pub u64);

impl fmt::Display for Thousands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 / 1000 {
            0 => write!(f, "{}", self.0),
            thousands => write!(f, "{},{:03}", Thousands(thousands), self.0 % 1000),
        }
    }
}

impl<T: ToText + ?Sized> ToText for &T {
    fn to_text(&self) -> Text {
        T::to_text(self)
    }
}

macro_rules! to_text {
    ($($type:ty: |$value:ident| $text:expr;)*) => {$(
        impl ToText for $type {
            fn to_text(&self) -> Text {
                let $value = self;
                $text
            }
        }
    )*};
}

to_text! {
    Text: |text| text.clone();
    str: |words| words.into();
    String: |words| words.as_str().into();
    Thousands: |amount| Text(Content::Amount(amount.0));
    Zen: |zen| Text(Content::Zen(*zen));
    Duration: |time| Text::span(*time);
    ItemKind: |kind| Text(Content::Item(*kind));
    MonsterKind: |kind| Text(Content::Monster(*kind));
    MapId: |map| Text(Content::Map(*map));
    Weekday: |day| (*day).into();
    Date: |date| {
        text!("core.date", year = date.strftime("%Y"), month = date.strftime("%m"), day = date.strftime("%d"))
    };
    f64: |number| decimal(*number);
}

macro_rules! whole_numbers {
    ($($type:ty),*) => { to_text! { $($type: |value| whole_number(*value);)* } };
}

whole_numbers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// A number that is too large to keep its type still shows all its digits.
fn whole_number(value: impl TryInto<i64> + ToString + Copy) -> Text {
    match value.try_into() {
        Ok(number) => Text(Content::Number(number)),
        Err(_) => value.to_string().into(),
    }
}

fn decimal(number: f64) -> Text {
    let digits = number.to_string();
    match digits.split_once('.') {
        Some((whole, fraction)) => text!("core.decimal", whole = whole, fraction = fraction),
        None => digits.into(),
    }
}

impl From<Weekday> for Text {
    fn from(day: Weekday) -> Text {
        match day {
            Weekday::Monday => text!("core.monday"),
            Weekday::Tuesday => text!("core.tuesday"),
            Weekday::Wednesday => text!("core.wednesday"),
            Weekday::Thursday => text!("core.thursday"),
            Weekday::Friday => text!("core.friday"),
            Weekday::Saturday => text!("core.saturday"),
            Weekday::Sunday => text!("core.sunday"),
        }
    }
}

/// Lets [`text!`](crate::text) choose by an argument's type. Rust prefers the inherent method `argument`, which only
/// [`ToText`] values have, and otherwise takes the method of the same name in [`AsWords`].
#[doc(hidden)]
pub struct MacroArgument<'a, T: ?Sized>(pub &'a T);

impl<T: ToText + ?Sized> MacroArgument<'_, T> {
    pub fn argument(&self) -> Text {
        self.0.to_text()
    }
}

#[doc(hidden)]
pub trait AsWords {
    fn argument(&self) -> Text;
}

impl<T: ToString + ?Sized> AsWords for MacroArgument<'_, T> {
    fn argument(&self) -> Text {
        self.0.to_string().into()
    }
}
