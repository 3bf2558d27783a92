//! Named hierarchies with columns: read from tables, JSON and disk listings, queried, edited,
//! compared across versions and saved.
//!
//! ```
//! use rootward_hierarchy::{Decimal, DiffOptions, Edit, Filter, Hierarchy, ReadOptions};
//!
//! let file = "id,parent,budget\nFirm,,10\nSales,Firm,20\nSupport,Sales,5\nFinance,Firm,8\n";
//! let (mut firm, _warnings) = Hierarchy::read(file.as_bytes(), &ReadOptions::default())?;
//! let sales = firm.find_node("Sales")?;
//! let everything = Filter::default();
//! assert_eq!(firm.sum(Some(sales), &everything)?, Decimal::from(25));
//!
//! let edit = Edit::Move { node: firm.find_node("Support")?, parent: firm.find_node("Finance")? };
//! firm.apply(&edit, "move Support")?;
//! assert_eq!(firm.sum(Some(sales), &everything)?, Decimal::from(20));
//!
//! let before = firm.at(0)?;
//! assert_eq!(before.sum(Some(sales), &everything)?, Decimal::from(25));
//! assert_eq!(firm.diff(&before, &DiffOptions::default())?.row_count(), 3);
//! # Ok::<(), rootward_hierarchy::Error>(())
//! ```
//!
//! | Type | Role |
//! |---|---|
//! | [`Hierarchy`] | Opens files, applies each [`Edit`], and keeps the versions |
//! | [`View`] | One version, with every query. A `Hierarchy` dereferences to its current one |
//! | [`Report`] | The table that a listing, a roll-up or a diff returns |
//!
//! A weight is a [`Number`]: an exact decimal, or a float.
//! A missing weight adds nothing to a sum, and is passed over by
//! comparisons. Nothing here prints, and nothing recurses on the depth of a tree.
//!
//! The default features `xlsx` and `parquet` read and write those formats. Turning them off
//! shortens the build.

#![forbid(unsafe_code)]
#![cfg_attr(not(all(feature = "parquet", feature = "xlsx")), allow(dead_code, unused_imports))]
#![warn(missing_debug_implementations)]

mod analysis;
mod arrow;
mod dataset;
mod diagnostics;
mod error;
mod expression;
mod fixed_point;
mod hierarchy;
mod history;
mod import;
mod number;
mod output_file;
mod parallel;
#[cfg(unix)]
mod permissions;
mod plot;
mod quantity;
mod report;
mod sort;
mod store;
#[doc(hidden)]
pub mod text;
mod value;
mod view;

pub use analysis::{
    ChangeKind, DiffOptions, Export, ExportWarning, Extent, Grouping, Outline, OutlineRow,
    RollupOptions, RowOrder,
};
#[doc(hidden)]
pub use arrow::silence_codec_panics;
pub use dataset::{Cells, DecimalMark, Table, TotalsDecision};
pub use diagnostics::{
    ImportError, ImportErrorKind, OptionSuggestion, OptionSyntax, OptionValue, Warning, WarningKind,
};
pub use error::{Error, Result};
pub use expression::{Condition, Expression, Filter, Operator, ROLLUP_FUNCTIONS};
pub use hierarchy::{AttachOptions, Edit, EmptyCells, Hierarchy, PendingLoad, UpdateOptions};
pub use import::{
    ColumnSchema, Delimiter, DepthStyle, EmptyLevels, Layout, Orphans, ReadOptions, RepeatedIds,
    Schema, SizeUnit, TotalRows, TotalsColumns,
};
pub use number::Number;
#[doc(hidden)]
pub use output_file::OutputFile;
#[doc(hidden)]
pub use parallel::{ThreadPlacement, map_tasks};
pub use plot::{PlotOptions, PlotStyle};
pub use quantity::Quantity;
#[doc(hidden)]
pub use report::PARSED_DECIMAL_KEY;
pub use report::{Column, Format, Report, ValueKind};
pub use rust_decimal::Decimal;
#[doc(hidden)]
pub use value::convert_to_float;
pub use value::{ColumnType, Value};
pub use view::{ColumnInfo, ColumnKind, Node, View};
pub use {arrow_array, arrow_schema, jiff};
