//! The OpenAPI document. It comes from the handlers and their types.

use std::sync::LazyLock;

use axum::http::Method;
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{
    accounts, bans, characters, deliveries, errors, gens, guilds, hunters, logins, messenger, server, stores,
    vault,
};

/// Anyone who reaches the port may read it.
pub(super) const PATH: &str = "/api/v1/openapi.json";

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Devias",
        description = "Accounts, deliveries, bans, notices and events of a MU Online server."
    ),
    paths(
        accounts::list_accounts,
        accounts::create_account,
        accounts::show_account,
        accounts::set_password,
        bans::ban,
        bans::lift_ban,
        logins::check_password,
        characters::show_character,
        vault::set_bag,
        gens::set_gens,
        gens::leave_gens,
        vault::set_vault,
        vault::clear_vault_pin,
        messenger::list_friends,
        messenger::list_letters,
        messenger::remove_letter,
        deliveries::deliver,
        deliveries::show_delivery,
        guilds::list_guilds,
        guilds::show_guild,
        guilds::disband,
        guilds::rename,
        guilds::set_master,
        guilds::expel,
        guilds::clear_notice,
        guilds::clear_emblem,
        server::list_online,
        hunters::list_hunters,
        hunters::end_hunt,
        stores::list_stores,
        stores::show_store,
        stores::close_store,
        stores::list_offers,
        stores::list_sales,
        server::send_notice,
        server::list_events,
        server::start_event,
        server::stop_event,
        server::advance_event,
        server::close_event,
        server::reopen_event,
    ),
    components(schemas(errors::Failure))
)]
struct Routes;

/// The failures that any route can have.
const COMMON_FAILURES: [(&str, &str); 7] = [
    ("400", "The request does not fit this document"),
    ("401", "The token is missing, unknown or revoked"),
    ("403", "The token may not do this"),
    ("413", "The body is over 64 KiB"),
    ("421", "The Host header is not one of the console's names"),
    ("429", "Too many requests; wait as Retry-After says"),
    ("503", "The database or a channel does not answer; send the same request again"),
];

pub(super) static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let mut document = json!(Routes::openapi());
    document["components"]["securitySchemes"] = json!({
        "token": { "type": "http", "scheme": "bearer", "description": "From `devias token create NAME`" }
    });
    let routes = document["paths"].as_object_mut().expect("the document has paths").values_mut();
    for operation in routes.filter_map(Value::as_object_mut).flat_map(|route| route.values_mut()) {
        add_failures(operation);
    }
    document
});

/// Adds the common failures to an operation, and gives all of its failures their body.
fn add_failures(operation: &mut Value) {
    let takes_body = operation.get("requestBody").is_some();
    let of_body = takes_body.then_some(("415", "The Content-Type is not application/json"));
    let responses = operation["responses"].as_object_mut().expect("an operation has responses");
    for (status, description) in COMMON_FAILURES.into_iter().chain(of_body) {
        responses.entry(status).or_insert(json!({ "description": description }));
    }
    for (_, failure) in responses.iter_mut().filter(|(status, _)| !status.starts_with('2')) {
        failure["content"] =
            json!({ "application/json": { "schema": { "$ref": "#/components/schemas/Failure" } } });
    }
}

/// Returns the scope that an operation needs, or `None` if the document does not have that operation.
pub(super) fn scope_of(route: &str, method: &Method) -> Option<&'static str> {
    let method = if method == Method::HEAD { &Method::GET } else { method };
    DOCUMENT["paths"][route][method.as_str().to_ascii_lowercase()]["security"][0]["token"][0].as_str()
}

/// Returns the schema of the type of this name.
pub(super) fn schema_called(name: &str) -> &'static Value {
    &DOCUMENT["components"]["schemas"][name]
}
