//! Converts counts, filters, versions, paths and reading options from Python.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};
use rootward_hierarchy::text::{format_list, quote_text};
use rootward_hierarchy::{Filter, Hierarchy, OptionValue, Quantity, ReadOptions, View};

use crate::errors::{Exception, InputError, Result};
use crate::values::CellText;

const FILTER_NAMES: [&str; 6] = ["above", "below", "marked", "level", "where", "within"];

pub type Keywords<'py> = Bound<'py, PyDict>;

/// A non-negative integer.
#[derive(Clone, Copy)]
pub struct Count(pub usize);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let integer: i64 = value.extract()?;
        let build_error =
            |_| InputError::new_err(format!("expected an integer of 0 or more, not {integer}"));
        usize::try_from(integer).map(Self).map_err(build_error)
    }
}

pub fn get_count(count: Option<Count>) -> Option<usize> {
    count.map(|count| count.0)
}

/// A file name, with `~` expanded.
pub struct FilePath(pub PathBuf);

impl FromPyObject<'_, '_> for FilePath {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value.py().import("os.path")?.call_method1("expanduser", (value,))?.extract().map(Self)
    }
}

/// A number, a tag or a view.
pub enum Version {
    Name(String),
    Snapshot(Arc<View>),
}

impl Version {
    pub fn resolve(self, hierarchy: &Hierarchy) -> Result<Arc<View>> {
        match self {
            Self::Name(name) => Ok(hierarchy.at(hierarchy.find_version(&name)?)?),
            Self::Snapshot(snapshot) => Ok(snapshot),
        }
    }
}

/// One string, or any iterable of values.
#[derive(Default)]
pub struct Texts(pub Vec<String>);

impl FromPyObject<'_, '_> for Texts {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyString>() {
            return Ok(Self(vec![value.extract()?]));
        }
        let texts = value.try_iter()?.map(|item| Ok(item?.extract::<CellText>()?.0));
        texts.collect::<PyResult<_>>().map(Self)
    }
}

impl Texts {
    pub fn parse<T: FromStr<Err: Into<Exception>>>(&self) -> Result<Vec<T>> {
        self.0.iter().map(|text| text.parse().map_err(Into::into)).collect()
    }
}

/// Returns the value of the choice that is named `text`. `keyword` is the argument's name.
pub fn parse_choice<T: Copy>(keyword: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    let choice = choices.iter().find(|choice| choice.0 == text);
    choice.map(|choice| choice.1).ok_or_else(|| {
        let names = format_list(choices.iter().map(|choice| quote_text(choice.0)), "or");
        Exception::from_message(format!("{keyword} must be {names}, not {}", quote_text(text)))
    })
}

pub fn parse_filter(keywords: Option<&Keywords<'_>>) -> Result<Filter> {
    let mut filter = Filter::default();
    for (key, value) in keywords.into_iter().flatten() {
        let parse_bound = || Result::Ok(value.extract::<CellText>()?.0.parse::<Quantity>()?);
        match key.extract::<&str>()? {
            name if value.is_none() && FILTER_NAMES.contains(&name) => {}
            "above" => filter.above = Some(parse_bound()?),
            "below" => filter.below = Some(parse_bound()?),
            "marked" => filter.marked = value.is_truthy()?,
            "level" => filter.level = Some(value.extract::<Count>()?.0),
            "where" => filter.conditions = value.extract::<Texts>()?.parse()?,
            "within" => filter.within = value.extract::<Texts>()?.parse()?,
            name => return Err(build_keyword_error(name, &FILTER_NAMES)),
        }
    }
    Ok(filter)
}

pub fn parse_read_options(keywords: Option<&Keywords<'_>>) -> Result<ReadOptions> {
    parse_options(keywords, &ReadOptions::NAMES)
}

/// The options that say how the file of `attach` or `update` is read.
pub fn parse_file_options(keywords: Option<&Keywords<'_>>) -> Result<ReadOptions> {
    parse_options(keywords, &ReadOptions::TABLE_NAMES)
}

fn parse_options(keywords: Option<&Keywords<'_>>, names: &[&str]) -> Result<ReadOptions> {
    let mut settings = Vec::new();
    for (key, value) in keywords.into_iter().flatten() {
        let name: String = key.extract()?;
        if !names.contains(&name.as_str()) {
            return Err(build_keyword_error(&name, names));
        }
        if !value.is_none() {
            settings.push((name, extract_option_value(&value)?));
        }
    }
    Ok(ReadOptions::from_settings(settings)?)
}

fn extract_option_value(value: &Bound<'_, PyAny>) -> PyResult<OptionValue> {
    // This also takes numpy's Boolean.
    if let Ok(flag) = value.extract() {
        return Ok(OptionValue::Flag(flag));
    }
    if value.is_instance_of::<PyInt>()
        && let Ok(number) = value.extract()
    {
        return Ok(OptionValue::Number(number));
    }
    if !value.is_instance_of::<PyString>() && value.hasattr("__iter__")? {
        return Ok(OptionValue::List(value.extract::<Texts>()?.0));
    }
    Ok(OptionValue::Text(value.extract::<CellText>()?.0))
}

fn build_keyword_error(name: &str, expected_names: &[&str]) -> Exception {
    let others = format_list(expected_names, "and");
    let message = format!("unexpected keyword {}; the others are {others}", quote_text(name));
    PyTypeError::new_err(message).into()
}
