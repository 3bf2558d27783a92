//! Tables of results, and their file formats.

mod arrow;
mod delimited;
mod format;
mod headers;
#[cfg(feature = "parquet")]
mod parquet;
mod row_outline;
mod stored;
mod table;
#[cfg(feature = "xlsx")]
mod workbook;

pub use arrow::PARSED_DECIMAL_KEY;
pub(crate) use delimited::{append_quoted, needs_quotes};
pub use format::Format;
pub(crate) use headers::number_headers;
pub(crate) use row_outline::RowOutline;
pub(crate) use table::ArrowFunction;
pub use table::{Column, Report, ValueKind};
