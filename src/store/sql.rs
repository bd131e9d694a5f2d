//! One way to write a statement and read its rows, whichever database is behind it.

use std::borrow::Cow;
use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::encode::IsNull;
use sqlx::postgres::types::Oid;
use sqlx::postgres::{PgArgumentBuffer, PgArguments, PgRow, PgTypeInfo};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{
    AssertSqlSafe, Column, Connection, PgConnection, Postgres, Row as _, Sqlite, SqliteConnection, TypeInfo,
    ValueRef,
};

/// A network that swallows packets would otherwise hold a channel up for a quarter of an hour.
const LONGEST_STATEMENT: Duration = Duration::from_secs(30);

pub(super) enum Db {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

pub(super) async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let late = |_| std::io::Error::new(std::io::ErrorKind::TimedOut, "the database does not answer");
    tokio::time::timeout(LONGEST_STATEMENT, work).await.map_err(late)?
}

impl Db {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Db::Postgres(_))
    }

    /// Any number of statements without values, for as long as they take.
    pub async fn run_script(&mut self, sql: &str) -> sqlx::Result<()> {
        let script = sqlx::raw_sql(AssertSqlSafe(sql));
        match self {
            Db::Sqlite(db) => script.execute(db).await.map(drop),
            Db::Postgres(db) => script.execute(db).await.map(drop),
        }
    }

    /// Runs `{head} VALUES (…), (…) {tail}` for all rows, in few statements. Returns how many rows that changed.
    pub async fn with_rows(&mut self, head: &str, rows: Vec<Vec<Value>>, tail: &str) -> sqlx::Result<u64> {
        let width = rows.first().map_or(0, Vec::len);
        let mut rows = rows.into_iter();
        let mut changed = 0;
        // Three sizes only, so that the statements stay prepared.
        while let Some(count) = [64, 8, 1].into_iter().find(|count| *count <= rows.len()) {
            let marks = |row| match self {
                // It looks a numbered mark up by going through all of them.
                Db::Sqlite(_) => "?,".repeat(width - 1) + "?",
                Db::Postgres(_) => {
                    (1..=width).map(|at| format!("${}", row * width + at)).collect::<Vec<_>>().join(",")
                }
            };
            let marks: Vec<_> = (0..count).map(marks).collect();
            let statement = query(format!("{head} VALUES ({}) {tail}", marks.join("), (")));
            changed += statement.bind_all(rows.by_ref().take(count).flatten()).execute(self).await?;
        }
        Ok(changed)
    }

    /// The same for an `INSERT`.
    pub async fn insert_rows(&mut self, head: &str, rows: Vec<Vec<Value>>, tail: &str) -> sqlx::Result<()> {
        self.with_rows(head, rows, tail).await.map(drop)
    }

    pub async fn close(self) -> sqlx::Result<()> {
        match self {
            Db::Sqlite(db) => db.close().await,
            Db::Postgres(db) => in_time(db.close()).await,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value {
    Null,
    Number(i64),
    Text(String),
    Bytes(Vec<u8>),
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Value {
                Value::Number(number.into())
            }
        }
    )*};
}
numbers!(bool, u8, u16, u32, i64);

impl From<&str> for Value {
    /// PostgreSQL refuses a zero byte in text, and would refuse the whole checkpoint with it.
    fn from(text: &str) -> Value {
        Value::Text(text.replace('\0', "\u{FFFD}"))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}

/// A NULL whose type PostgreSQL is left to work out.
struct UntypedNull;

impl sqlx::Type<Postgres> for UntypedNull {
    fn type_info() -> PgTypeInfo {
        PgTypeInfo::with_oid(Oid(0))
    }
}

impl sqlx::Encode<'_, Postgres> for UntypedNull {
    fn encode_by_ref(&self, _: &mut PgArgumentBuffer) -> Result<IsNull, sqlx::error::BoxDynError> {
        Ok(IsNull::Yes)
    }
}

pub(super) struct Query {
    sql: Cow<'static, str>,
    values: Vec<Value>,
}

/// `sql` holds nothing that a user wrote: that is bound to `$1`, `$2` and so on.
pub(super) fn query(sql: impl Into<Cow<'static, str>>) -> Query {
    Query { sql: sql.into(), values: Vec::new() }
}

/// Makes the pattern for `LIKE … ESCAPE '!'` that finds these letters anywhere in a text.
pub(super) fn containing(letters: &str) -> String {
    format!("%{}%", letters.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

impl Query {
    pub fn bind(self, value: impl Into<Value>) -> Query {
        self.bind_all([value])
    }

    pub fn bind_all(mut self, values: impl IntoIterator<Item: Into<Value>>) -> Query {
        self.values.extend(values.into_iter().map(Into::into));
        self
    }

    fn for_sqlite(self) -> sqlx::query::Query<'static, Sqlite, SqliteArguments> {
        self.values.into_iter().fold(sqlx::query(AssertSqlSafe(self.sql)), |query, value| match value {
            Value::Null => query.bind(None::<i64>),
            Value::Number(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Bytes(bytes) => query.bind(bytes),
        })
    }

    fn for_postgres(self) -> sqlx::query::Query<'static, Postgres, PgArguments> {
        self.values.into_iter().fold(sqlx::query(AssertSqlSafe(self.sql)), |query, value| match value {
            Value::Null => query.bind(UntypedNull),
            Value::Number(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Bytes(bytes) => query.bind(bytes),
        })
    }

    /// Returns how many rows it changed.
    pub async fn execute(self, db: &mut Db) -> sqlx::Result<u64> {
        Ok(match db {
            Db::Sqlite(db) => self.for_sqlite().execute(db).await?.rows_affected(),
            Db::Postgres(db) => in_time(self.for_postgres().execute(db)).await?.rows_affected(),
        })
    }

    /// For more rows than should be in memory at once. It has no time limit.
    pub fn stream(self, db: &mut Db) -> BoxStream<'_, sqlx::Result<Row>> {
        match db {
            Db::Sqlite(db) => self.for_sqlite().fetch(db).map_ok(Row::Sqlite).boxed(),
            Db::Postgres(db) => self.for_postgres().fetch(db).map_ok(Row::Postgres).boxed(),
        }
    }

    pub async fn fetch_all(self, db: &mut Db) -> sqlx::Result<Vec<Row>> {
        in_time(self.stream(db).try_collect()).await
    }

    pub async fn fetch_optional(self, db: &mut Db) -> sqlx::Result<Option<Row>> {
        Ok(self.fetch_all(db).await?.pop())
    }

    pub async fn fetch_one(self, db: &mut Db) -> sqlx::Result<Row> {
        self.fetch_optional(db).await?.ok_or(sqlx::Error::RowNotFound)
    }
}

pub(super) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

pub(super) fn damaged(column: &str) -> sqlx::Error {
    sqlx::Error::Decode(format!("the column {column} holds a value that it cannot have").into())
}

impl Row {
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Row::Sqlite(row) => row.columns().iter().map(Column::name).collect(),
            Row::Postgres(row) => row.columns().iter().map(Column::name).collect(),
        }
    }

    pub fn value(&self, column: &str) -> sqlx::Result<Value> {
        Ok(match self {
            Row::Sqlite(row) => match row.try_get_raw(column)? {
                raw if raw.is_null() => Value::Null,
                raw => match raw.type_info().name() {
                    "TEXT" => Value::Text(row.try_get(column)?),
                    "BLOB" => Value::Bytes(row.try_get(column)?),
                    _ => Value::Number(row.try_get(column)?),
                },
            },
            Row::Postgres(row) => match row.try_get_raw(column)? {
                raw if raw.is_null() => Value::Null,
                raw => match raw.type_info().name() {
                    "TEXT" | "NAME" => Value::Text(row.try_get(column)?),
                    "BYTEA" => Value::Bytes(row.try_get(column)?),
                    "BOOL" => row.try_get::<bool, _>(column)?.into(),
                    _ => Value::Number(row.try_get(column)?),
                },
            },
        })
    }

    pub fn optional_number<T: TryFrom<i64>>(&self, column: &str) -> sqlx::Result<Option<T>> {
        match self.value(column)? {
            Value::Null => Ok(None),
            Value::Number(number) => T::try_from(number).map(Some).map_err(|_| damaged(column)),
            _ => Err(damaged(column)),
        }
    }

    /// A whole number of any size, checked.
    pub fn number<T: TryFrom<i64>>(&self, column: &str) -> sqlx::Result<T> {
        self.optional_number(column)?.ok_or_else(|| damaged(column))
    }

    pub fn flag(&self, column: &str) -> sqlx::Result<bool> {
        Ok(self.number::<i64>(column)? != 0)
    }

    pub fn optional_text(&self, column: &str) -> sqlx::Result<Option<String>> {
        match self.value(column)? {
            Value::Null => Ok(None),
            Value::Text(text) => Ok(Some(text)),
            _ => Err(damaged(column)),
        }
    }

    pub fn text(&self, column: &str) -> sqlx::Result<String> {
        self.optional_text(column)?.ok_or_else(|| damaged(column))
    }

    pub fn name(&self, column: &str) -> sqlx::Result<devias_protocol::Name> {
        devias_protocol::Name::new(&self.text(column)?).ok_or_else(|| damaged(column))
    }

    pub fn bytes(&self, column: &str) -> sqlx::Result<Vec<u8>> {
        if let Value::Bytes(bytes) = self.value(column)? { Ok(bytes) } else { Err(damaged(column)) }
    }
}
