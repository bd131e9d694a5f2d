//! The columns that hold an item's ancient set, harmony option, level-380 option and sockets, and a pet's experience.

use devias_protocol::{Ancient, Harmony, Sockets};
use devias_world::items::ItemState;

use super::sql::Row;

/// Returns the values of the columns `ancient`, `harmony`, `guardian`, `sockets` and `pet_experience`, which `items` and
/// `item_ledger` both have. Their migration explains the numbers.
pub(super) fn values(
    ancient: Option<Ancient>,
    harmony: Option<Harmony>,
    guardian: bool,
    sockets: Sockets,
    pet_experience: u32,
) -> [i64; 5] {
    let mut bytes = [0; 8];
    bytes[0] = sockets.count();
    bytes[1] = sockets.bonus.map_or(0, |bonus| bonus.wrapping_add(1));
    bytes[2..][..sockets.as_bytes().len()].copy_from_slice(sockets.as_bytes());
    [
        ancient.map_or(0, |ancient| i64::from(ancient.variant) + 16 * i64::from(ancient.bonus)),
        harmony.map_or(0, Harmony::to_byte).into(),
        guardian.into(),
        i64::from_le_bytes(bytes),
        pet_experience.into(),
    ]
}

/// Returns the item with what those columns of a row hold.
pub(super) fn read(row: &Row, item: ItemState) -> sqlx::Result<ItemState> {
    let ancient: u8 = row.number("ancient")?;
    let [count, bonus, sockets @ ..] = row.number::<i64>("sockets")?.to_le_bytes();
    Ok(ItemState {
        ancient: (ancient != 0).then_some(Ancient { variant: ancient % 16, bonus: ancient / 16 }),
        harmony: Harmony::from_byte(row.number("harmony")?),
        guardian: row.flag("guardian")?,
        sockets: Sockets::from_bytes(&sockets[..count.min(Sockets::MOST).into()], bonus.checked_sub(1)),
        pet_experience: row.number("pet_experience")?,
        ..item
    })
}
