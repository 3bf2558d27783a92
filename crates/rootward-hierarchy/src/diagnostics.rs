//! Errors and warnings of an import, with their locations and the options that resolve them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::sort::sort_by_key;
use crate::text::{format_list, truncate_text};

/// How a message spells options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionSyntax {
    /// As on a command line: `--total-rows drop`.
    Flags,
    /// As Python keyword arguments: `total_rows="drop"`.
    Keywords,
}

/// The value of one option, for [`ReadOptions::from_settings`](crate::ReadOptions::from_settings).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OptionValue {
    /// A boolean option.
    Flag(bool),
    /// A count.
    Number(usize),
    /// A column, a key or the name of a variant.
    Text(String),
    /// Several columns.
    List(Vec<String>),
}

impl OptionValue {
    pub(crate) fn is_text(&self, expected: &str) -> bool {
        matches!(self, Self::Text(text) if text == expected)
    }
}

/// Options that together select one reading of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionSuggestion {
    settings: Vec<(String, OptionValue)>,
    effect: String,
}

impl OptionSuggestion {
    pub(crate) fn new(name: &str, value: impl fmt::Display) -> Self {
        Self::default().with_text(name, value)
    }

    pub(crate) fn from_settings(settings: Vec<(String, OptionValue)>) -> Self {
        Self { settings, effect: String::new() }
    }

    pub(crate) fn retain(&mut self, predicate: impl Fn(&str, &OptionValue) -> bool) {
        self.settings.retain(|(name, value)| predicate(name, value));
    }

    pub(crate) fn from_flag(name: &str) -> Self {
        Self::default().with_value(name, OptionValue::Flag(true))
    }

    pub(crate) fn with_text(self, name: &str, value: impl fmt::Display) -> Self {
        self.with_value(name, OptionValue::Text(value.to_string()))
    }

    pub(crate) fn with_value(mut self, name: &str, value: OptionValue) -> Self {
        self.settings.push((name.into(), value));
        self
    }

    pub(crate) fn join(mut self, other: Self) -> Self {
        self.settings.extend(other.settings);
        self
    }

    /// `effect` completes the sentence "add OPTION …".
    pub(crate) fn with_effect(mut self, effect: impl Into<String>) -> Self {
        self.effect = effect.into();
        self
    }

    /// What to pass to [`ReadOptions::with_settings`](crate::ReadOptions::with_settings). O(1).
    pub fn settings(&self) -> &[(String, OptionValue)] {
        &self.settings
    }

    /// Formats the options and their effect. O(length).
    pub fn describe(&self, syntax: OptionSyntax) -> String {
        let settings = self.settings.iter();
        let options = match syntax {
            OptionSyntax::Flags => settings.map(format_flag).collect::<Vec<_>>().join(" "),
            OptionSyntax::Keywords => settings.map(format_keyword).collect::<Vec<_>>().join(", "),
        };
        if self.effect.is_empty() { options } else { format!("{options} {}", self.effect) }
    }
}

fn format_flag((name, value): &(String, OptionValue)) -> String {
    let flag = format!("--{}", name.replace('_', "-"));
    let text = match value {
        OptionValue::Flag(_) => return flag,
        OptionValue::Number(number) => number.to_string(),
        OptionValue::Text(text) => text.clone(),
        OptionValue::List(items) => items.join(","),
    };
    let text = truncate_text(&text, 400);
    let is_plain = |character: char| character.is_alphanumeric() || ",._".contains(character);
    let word = match shlex::try_quote(&text) {
        Ok(quoted) if text.is_empty() || !text.chars().all(is_plain) => quoted,
        _ => text.clone(),
    };
    let joiner = if text.starts_with('-') || name == "totals" { '=' } else { ' ' };
    format!("{flag}{joiner}{word}")
}

fn format_keyword((name, value): &(String, OptionValue)) -> String {
    match value {
        OptionValue::Flag(_) => format!("{name}=True"),
        OptionValue::Number(number) => format!("{name}={number}"),
        OptionValue::Text(text) => format!("{name}={text:?}"),
        OptionValue::List(items) => format!("{name}={items:?}"),
    }
}

/// A position in the input, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Location {
    /// A line of a text file.
    Line(usize),
    /// A row of a worksheet or a data frame.
    Row(usize),
}

impl Location {
    pub fn number(self) -> usize {
        let (Self::Line(number) | Self::Row(number)) = self;
        number
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Row(number) => write!(formatter, "row {number}"),
        }
    }
}

/// The parts that errors and warnings share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Message {
    text: String,
    location: Option<Location>,
    suggestions: Vec<OptionSuggestion>,
}

impl Message {
    fn describe(&self, syntax: OptionSyntax, suggestion_prefix: &str) -> String {
        let mut output = match self.location {
            Some(location) => format!("{location}: {}", self.text),
            None => self.text.clone(),
        };
        if !self.suggestions.is_empty() {
            let suggestions = self.suggestions.iter().map(|suggestion| suggestion.describe(syntax));
            let has_effects =
                self.suggestions.iter().any(|suggestion| !suggestion.effect.is_empty());
            output += suggestion_prefix;
            if has_effects
                || self.suggestions.iter().any(|suggestion| suggestion.settings.len() > 1)
            {
                output += &suggestions.collect::<Vec<_>>().join(", or ");
            } else {
                output += &format_list(suggestions, "or");
            }
        }
        output
    }
}

/// The category of an [`ImportError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ImportErrorKind {
    /// The input could not be read.
    Io,
    /// The input exceeds a documented limit.
    Limit,
    /// The input exceeds the available memory.
    OutOfMemory,
    /// The input is in none of the supported forms.
    UnsupportedFormat,
    /// The input violates the syntax of its format, or its encoding.
    Syntax,
    /// Options conflict, or name something that the input does not have.
    InvalidOption,
    /// Several readings fit the input; each suggestion selects one.
    Ambiguous,
    /// The rows do not form a forest: a repeated id, a missing parent or a cycle.
    InvalidTree,
    /// No column holds weights.
    NoWeight,
    /// A column that is used as numbers holds something else.
    NotNumeric,
}

/// Why an input, or one of its columns, cannot be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportError(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ErrorDetails {
    kind: ImportErrorKind,
    message: Message,
    column: Option<String>,
    /// Further errors that the same pass found.
    others: Vec<Message>,
    unlisted_count: usize,
    #[serde(skip)]
    os_error: Option<i32>,
    #[serde(skip)]
    is_in_attached_table: bool,
}

impl ImportError {
    pub(crate) fn new(kind: ImportErrorKind, text: impl Into<String>) -> Self {
        let message = Message { text: text.into(), ..Message::default() };
        let details = ErrorDetails {
            kind,
            message,
            column: None,
            others: Vec::new(),
            unlisted_count: 0,
            os_error: None,
            is_in_attached_table: false,
        };
        Self(Box::new(details))
    }

    pub(crate) fn at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.0.message.location = location.into();
        self
    }

    pub(crate) fn in_column(mut self, header: &str) -> Self {
        self.0.column = Some(header.into());
        self
    }

    pub(crate) fn in_attached_table(mut self, is_attached: bool) -> Self {
        self.0.is_in_attached_table = is_attached;
        self
    }

    pub(crate) fn with_suggestions(
        mut self,
        suggestions: impl IntoIterator<Item = OptionSuggestion>,
    ) -> Self {
        self.0.message.suggestions.extend(suggestions);
        self
    }

    pub(crate) fn replace_suggestions(mut self, suggestions: Vec<OptionSuggestion>) -> Self {
        self.0.message.suggestions = suggestions;
        self
    }

    /// The category; that of the first error if there are several. O(1).
    pub fn kind(&self) -> ImportErrorKind {
        self.0.kind
    }

    /// The line of a text file, or the row of a worksheet or frame, counted from 1. O(1).
    pub fn line(&self) -> Option<usize> {
        self.0.message.location.map(Location::number)
    }

    /// The operating system's error code, if it refused to read the input. O(1).
    pub fn raw_os_error(&self) -> Option<i32> {
        self.0.os_error
    }

    /// The header of the column that caused the error. O(1).
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    /// Alternative options, each of which resolves the error. O(1).
    pub fn suggestions(&self) -> &[OptionSuggestion] {
        &self.0.message.suggestions
    }

    /// Formats the location, the cause and the suggestions. O(length).
    pub fn describe(&self, syntax: OptionSyntax) -> String {
        let ErrorDetails { message, others, unlisted_count, .. } = &*self.0;
        let prefix = if self.0.is_in_attached_table { "in the attached table: " } else { "" };
        let mut output = message.describe(syntax, "; add ");
        if others.is_empty() {
            return format!("{prefix}{output}");
        }
        let error_count = unlisted_count.saturating_add(1 + others.len());
        // The parsing of a column stops once the list is full.
        let bound = if error_count == ErrorList::MAX_LISTED { "at least " } else { "" };
        output = format!("{prefix}{bound}{error_count} errors:\n  {output}");
        for other in others {
            output += &format!("\n  {}", other.describe(syntax, "; add "));
        }
        if *unlisted_count > 0 {
            output += &format!("\n  … {unlisted_count} more");
        }
        output
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(OptionSyntax::Flags))
    }
}

impl std::error::Error for ImportError {}

impl From<std::io::Error> for ImportError {
    fn from(error: std::io::Error) -> Self {
        let mut result = Self::new(ImportErrorKind::Io, error.to_string());
        result.0.os_error = error.raw_os_error();
        result
    }
}

pub(crate) fn build_option_error(text: impl Into<String>) -> ImportError {
    ImportError::new(ImportErrorKind::InvalidOption, text)
}

/// Collects errors, so that one run reports several.
#[derive(Default)]
pub(crate) struct ErrorList {
    errors: Vec<ImportError>,
    unlisted_count: usize,
}

impl ErrorList {
    pub const MAX_LISTED: usize = 10;

    /// Counts an error, and builds it only if it will be listed.
    pub fn add(&mut self, build_error: impl FnOnce() -> ImportError) {
        if self.errors.len() >= Self::MAX_LISTED {
            self.unlisted_count += 1;
            return;
        }
        let mut error = build_error();
        let others = std::mem::take(&mut error.0.others);
        self.unlisted_count += std::mem::take(&mut error.0.unlisted_count);
        self.errors.push(error.clone());
        for message in others {
            if self.errors.len() < Self::MAX_LISTED {
                self.errors
                    .push(ImportError(Box::new(ErrorDetails { message, ..(*error.0).clone() })));
            } else {
                self.unlisted_count += 1;
            }
        }
    }

    pub fn append(&mut self, other: Self) {
        self.unlisted_count += other.unlisted_count;
        other.errors.into_iter().for_each(|error| self.add(|| error));
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    /// Combines the errors, in the order of their locations.
    pub fn into_result(mut self) -> Result<(), ImportError> {
        sort_by_key(&mut self.errors, |error| error.0.message.location);
        let mut errors = self.errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.others = errors.map(|error| error.0.message).collect();
        first.0.unlisted_count = self.unlisted_count;
        Err(first)
    }
}

/// The category of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WarningKind {
    /// Options were inferred; the suggestion lists them.
    InferredOptions,
    /// Options do not apply to this input, which is an export.
    IgnoredOptions,
    /// A title, comment, rule line, footer, summary row or worksheet is no part of the forest.
    Skipped,
    /// Rows were merged, renamed, or made roots.
    Restructured,
    /// The values of parents were read as the totals of their subtrees.
    Totals,
}

/// A decision that the import made, which the user may want to check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    kind: WarningKind,
    message: Message,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, text: impl Into<String>) -> Self {
        Self { kind, message: Message { text: text.into(), ..Message::default() } }
    }

    pub(crate) fn at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.message.location = location.into();
        self
    }

    pub(crate) fn with_suggestion(mut self, suggestion: OptionSuggestion) -> Self {
        self.message.suggestions.push(suggestion);
        self
    }

    /// The category. O(1).
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The line of a text file, or the row of a worksheet or frame, counted from 1. O(1).
    pub fn line(&self) -> Option<usize> {
        self.message.location.map(Location::number)
    }

    /// The options that were inferred or ignored, or else those that select another reading. O(1).
    pub fn suggestions(&self) -> &[OptionSuggestion] {
        &self.message.suggestions
    }

    /// Formats the location, the decision and the options. O(length).
    pub fn describe(&self, syntax: OptionSyntax) -> String {
        let suggestion_prefix = match self.kind {
            WarningKind::InferredOptions | WarningKind::IgnoredOptions => " ",
            _ => "; add ",
        };
        self.message.describe(syntax, suggestion_prefix)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.describe(OptionSyntax::Flags))
    }
}
