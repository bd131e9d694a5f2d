//! The admin's own pictures, from the home's `pictures/`.

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;

use super::Shared;
use super::layout::Problem;

pub(super) async fn picture(
    State(site): Shared,
    Path(name): Path<String>,
) -> Result<impl IntoResponse, Problem> {
    let is_plain =
        |stem: &str| stem.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let kind = match name.to_ascii_lowercase().rsplit_once('.').filter(|(stem, _)| is_plain(stem)) {
        Some((_, "png")) => "image/png",
        Some((_, "jpg" | "jpeg")) => "image/jpeg",
        Some((_, "webp")) => "image/webp",
        _ => return Err(Problem::NotFound),
    };
    let path = site.gateway.control.home.root.join("pictures").join(name);
    let bytes = tokio::task::spawn_blocking(|| std::fs::read(path)).await?.map_err(|_| Problem::NotFound)?;
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=600")], bytes))
}
