//! Arrow arrays as columns: reading their values, and building arrays from values.

mod build;
mod column;
mod flatten;
mod panics;
mod read;

pub(crate) use build::{build_array, cast_values};
pub(crate) use column::ArrowColumn;
pub(crate) use flatten::{concatenate_values, map_arrays};
pub(crate) use panics::catch_codec_panic;
pub use panics::silence_codec_panics;
pub(crate) use read::read_text;
