//! Drawing a guild's emblem.

use devias_protocol::Emblem;

/// The client's colours 1 to 15. Colour 0 is transparent.
const PALETTE: [&str; 15] = [
    "#000000", "#808080", "#ffffff", "#ff0000", "#ff8000", "#ffff00", "#80ff00", "#00ff00", "#00ff80",
    "#00ffff", "#0080ff", "#0000ff", "#8000ff", "#ff00ff", "#ff0080",
];
const SIDE: usize = 8;

/// Returns each colour of the emblem with the SVG path of its pixels, for the template `emblem.html`.
pub(super) fn layers(emblem: &Emblem) -> Vec<(&'static str, String)> {
    let mut paths = PALETTE.map(|colour| (colour, String::new()));
    for (place, pixel) in emblem.pixels().enumerate() {
        if let Some(colour) = usize::from(pixel).checked_sub(1) {
            paths[colour].1 += &format!("M{} {}h1v1h-1z", place % SIDE, place / SIDE);
        }
    }
    paths.into_iter().filter(|(_, path)| !path.is_empty()).collect()
}
