//! Reading a request's body and path, and saying exactly what is wrong with them.
//!
//! A body is checked against its schema in the document, so each limit is written once, on its type. Only `pattern` is
//! left to the handlers, which have better words for it.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use devias_world::seed::Complaint;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::document::schema_called;
use super::errors::{ApiError, IMPOSSIBLE, MALFORMED, NOT_FOUND, NOT_JSON};

/// A JSON body that fits the schema of `T`.
pub(super) struct Checked<T>(pub T);

impl<T: DeserializeOwned + ToSchema, S: Send + Sync> FromRequest<S> for Checked<T> {
    type Rejection = ApiError;

    async fn from_request(mut request: Request, state: &S) -> Result<Checked<T>, ApiError> {
        // The gate has applied the API's own limit, and the port's is meant for forms.
        axum::extract::DefaultBodyLimit::disable().apply(&mut request);
        let mut value = match Json::<Value>::from_request(request, state).await {
            Ok(Json(value)) => value,
            Err(JsonRejection::MissingJsonContentType(_)) => {
                return Err(NOT_JSON.because("send the header \"Content-Type: application/json\""));
            }
            Err(rejection) => return Err(MALFORMED.because(rejection.body_text())),
        };
        drop_zero_fractions(&mut value);
        check(schema_called(&T::name()), &value, "")?;
        serde_json::from_value(value).map(Checked).map_err(|error| MALFORMED.because(error))
    }
}

/// The one variable part of a route's path.
pub(super) struct Named(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Named {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Named, ApiError> {
        let name = Path::<String>::from_request_parts(parts, state).await;
        name.map(|Path(name)| Named(name)).map_err(|_| NOT_FOUND.because("the name in the path is not UTF-8"))
    }
}

/// Returns words for players without the spaces around them. Fails if they are not one line.
pub(super) fn one_line<'w>(field: &str, words: &'w str) -> Result<&'w str, ApiError> {
    let words = words.trim();
    if words.contains(char::is_control) {
        return Err(IMPOSSIBLE.at(field, format!("{field} must be one line, without control characters")));
    }
    Ok(words)
}

/// Turns 5.0 into 5. To JSON Schema they are the same, and a script's arithmetic often yields the first.
fn drop_zero_fractions(value: &mut Value) {
    /// Above this, a float no longer holds every whole number.
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(whole) = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..EXACT).contains(it)) {
                *value = (whole as u64).into();
            }
        }
    }
}

fn allows(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.contains(&kind.into()))
}

fn is_within(number: u64, least: &Value, most: &Value) -> bool {
    least.as_u64().is_none_or(|least| least <= number) && most.as_u64().is_none_or(|most| number <= most)
}

fn describe(schema: &Value) -> String {
    let range = |least: &str, most: &str, unit: &str| match schema[most].as_u64() {
        Some(most) => format!(" of {} to {most}{unit}", schema[least].as_u64().unwrap_or(0)),
        None => String::new(),
    };
    if allows(schema, "integer") {
        format!("a whole number{}", range("minimum", "maximum", ""))
    } else if allows(schema, "string") {
        format!("a string{}", range("minLength", "maxLength", " characters"))
    } else if allows(schema, "array") {
        format!("a list{}", range("minItems", "maxItems", " entries"))
    } else {
        "an object".into()
    }
}

/// Fails unless the value fits the schema. `field` is the way to the value, and is empty for the whole body.
fn check(schema: &Value, value: &Value, field: &str) -> Result<(), ApiError> {
    if let Some(name) = schema["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()) {
        return check(schema_called(name), value, field);
    }
    // This is how an optional object is written: null, or the object.
    if let Some(object) = schema["oneOf"].as_array().and_then(|all| all.iter().find(|it| !allows(it, "null")))
    {
        return if value.is_null() { Ok(()) } else { check(object, value, field) };
    }
    let has_length = |length: usize, least, most| is_within(length as u64, &schema[least], &schema[most]);
    match value {
        Value::Null if allows(schema, "null") => Ok(()),
        Value::Number(number)
            if allows(schema, "integer")
                && number
                    .as_u64()
                    .is_some_and(|it| is_within(it, &schema["minimum"], &schema["maximum"])) =>
        {
            Ok(())
        }
        Value::String(text)
            if allows(schema, "string") && has_length(text.chars().count(), "minLength", "maxLength") =>
        {
            Ok(())
        }
        Value::Array(entries)
            if allows(schema, "array") && has_length(entries.len(), "minItems", "maxItems") =>
        {
            for (place, entry) in entries.iter().enumerate() {
                check(&schema["items"], entry, &format!("{field}[{place}]"))?;
            }
            Ok(())
        }
        Value::Object(fields) if allows(schema, "object") => check_fields(schema, fields, field),
        _ => {
            let subject = if field.is_empty() { "the body" } else { field };
            Err(MALFORMED.at(field, format!("{subject} must be {}", describe(schema))))
        }
    }
}

fn check_fields(schema: &Value, fields: &Map<String, Value>, parent: &str) -> Result<(), ApiError> {
    let path_of = |name: &str| if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") };
    for (name, value) in fields {
        let Some(own) = schema["properties"].get(name) else {
            let known = schema["properties"].as_object().into_iter().flat_map(Map::keys);
            let known: Vec<&str> = known.map(String::as_str).collect();
            let otherwise = format!("use {}", known.join(", "));
            return Err(
                MALFORMED.at(parent, Complaint::unknown("field", name, known.into_iter(), &otherwise))
            );
        };
        check(own, value, &path_of(name))?;
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|name| !fields.contains_key(*name)).map(path_of) {
        Some(missing) => Err(MALFORMED.at(&missing, format!("the field {missing} is missing"))),
        None => Ok(()),
    }
}
