//! Collects the errors and warnings of one import.

use crate::diagnostics::{
    ErrorList, ImportError, ImportErrorKind, Location, OptionSuggestion, Warning, WarningKind,
};
use crate::text::quote_text;

const SUPPORTED_FORMS: &str = "The supported forms are delimited text, an xlsx workbook, Parquet, \
    JSON or JSON Lines, with the columns that the options id and parent, path, levels, depth, \
    indent or sections select; nested JSON objects; directories; and listings from du or find";

#[derive(Default)]
pub struct Diagnostics {
    /// Errors that do not stop the import at once.
    pub errors: ErrorList,
    pub warnings: Vec<Warning>,
    /// The options that were inferred.
    pub inferred: OptionSuggestion,
    /// The options that read another part of the input, in case this one gives no tree.
    pub alternatives: Vec<OptionSuggestion>,
}

impl Diagnostics {
    pub fn add_inferred(&mut self, options: OptionSuggestion) {
        self.inferred = std::mem::take(&mut self.inferred).join(options);
    }

    /// Reports `count` skipped items. The first is a `noun` at `location` and reads `text`.
    pub fn add_skipped(
        &mut self,
        noun: &str,
        location: Option<Location>,
        text: &str,
        count: usize,
    ) {
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        let text = format!("skipped the {noun} {}{others}", quote_text(text));
        self.warnings.push(Warning::new(WarningKind::Skipped, text).at(location));
    }

    pub fn add_restructured(&mut self, text: String, location: Option<Location>) {
        self.warnings.push(Warning::new(WarningKind::Restructured, text).at(location));
    }

    pub fn append(&mut self, other: Self) {
        self.errors.append(other.errors);
        self.warnings.extend(other.warnings);
        self.add_inferred(other.inferred);
    }

    pub fn into_warnings(mut self) -> Vec<Warning> {
        if !self.inferred.settings().is_empty() {
            let warning = Warning::new(WarningKind::InferredOptions, "read with");
            self.warnings.insert(0, warning.with_suggestion(self.inferred));
        }
        self.warnings
    }
}

pub fn build_format_error(cause: &str) -> ImportError {
    ImportError::new(ImportErrorKind::UnsupportedFormat, format!("{cause}. {SUPPORTED_FORMS}"))
}

pub fn build_ambiguity_error(
    text: impl Into<String>,
    suggestions: impl IntoIterator<Item = OptionSuggestion>,
) -> ImportError {
    ImportError::new(ImportErrorKind::Ambiguous, text)
        .with_suggestions(suggestions.into_iter().take(12))
}
