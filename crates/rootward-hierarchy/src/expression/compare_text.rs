//! Compares text with a constant, and rejects the comparisons that would be silently wrong.

use wildmatch::WildMatch;

use super::condition::{OPERATOR_CHARACTERS, Operator};
use super::origin::{Origin, parse_flag};
use super::term::Comparison;
use super::vector::Lookup;
use crate::dataset::{DecimalMark, Unit, is_missing, parse_decimal};
use crate::error::{Error, Result};
use crate::number::Number;
use crate::quantity::Quantity;
use crate::text::quote_text;
use crate::value::ColumnType;

pub fn compare_texts(lookup: &Lookup<'_>, comparison: &Comparison) -> Result<Vec<bool>> {
    let operator = comparison.operator;
    let origin = &lookup.origin;
    let value = if origin.has_padding() { comparison.value.trim() } else { &comparison.value };
    let cells = origin.as_cells().filter(|_| lookup.indexes.is_none());
    let test_each = |test: &(dyn Fn(&str) -> bool + Sync)| match cells {
        Some(cells) => cells.map_texts(test),
        None => lookup.map_indexes(&|index| test(&origin.get_text(index))),
    };
    if operator == Operator::Glob {
        let glob = WildMatch::new(value);
        check_bare_value(origin, comparison, &|text| glob.matches(text))?;
        return Ok(test_each(&|text| glob.matches(text)));
    }
    check_bare_value(origin, comparison, &|text| text == value)?;
    let is_equality = operator.is_equality();
    if !is_equality && let Some((bound, suffix)) = find_numeric_bound(origin, comparison)? {
        return Ok(test_each(&|text| {
            operator.accepts(parse_cell(text, suffix).map(|number| number.cmp(&bound)))
        }));
    }
    if parse_flag(value).is_some() {
        let value = value.to_lowercase();
        return Ok(test_each(&|text| operator.accepts(Some(text.to_lowercase().cmp(&value)))));
    }
    if is_equality && let Some(cells) = cells {
        return Ok(cells.test_equality(value, operator == Operator::Equal));
    }
    Ok(test_each(&|text| {
        operator.accepts((is_equality || !text.is_empty()).then(|| text.cmp(value)))
    }))
}

/// A value without quotes that looks like more syntax, as in `a=M or b=S`, must occur in the data.
fn check_bare_value(
    origin: &Origin<'_>,
    comparison: &Comparison,
    is_match: &(dyn Fn(&str) -> bool + Sync),
) -> Result<()> {
    let value = &comparison.value;
    let is_keyword = |word: &str| ["and", "or", "not"].contains(&&*word.to_ascii_lowercase());
    let has_wildcard = comparison.operator != Operator::Glob && value.contains(['*', '?']);
    let looks_like_syntax = has_wildcard
        || value.contains(OPERATOR_CHARACTERS)
        || value.contains([',', ';', '&', '|', '"'])
        || value.starts_with(['\'', '!', '(', '['])
        || value.contains(' ') && value.split_whitespace().any(is_keyword);
    if comparison.is_value_quoted || !looks_like_syntax || origin.find_text(is_match).is_some() {
        return Ok(());
    }
    let hint = match has_wildcard {
        true => "a glob needs the operator ~",
        false => "only `and` joins comparisons, as in a=1 and b=2",
    };
    let reason = format!(
        "matches no value of {}: {hint}; if it is one value, put it in double quotes",
        quote_text(&comparison.term_text)
    );
    Err(Error::invalid_argument(value, reason))
}

fn parse_cell(text: &str, suffix: &str) -> Option<Number> {
    parse_decimal(text.strip_suffix(suffix)?.trim_end(), DecimalMark::Point).map(Number::from)
}

/// Handles the text whose order by code point would be wrong. Ids, codes and percentages compare as
/// numbers: this returns the bound and their suffix. A mix of numbers and text is an error, and so
/// is a date without a leading year.
fn find_numeric_bound(
    origin: &Origin<'_>,
    comparison: &Comparison,
) -> Result<Option<(Number, &'static str)>> {
    let value = &comparison.value;
    let find_cell =
        |is_match: &(dyn Fn(&str) -> bool + Sync)| Some(quote_text(&origin.find_text(is_match)?));
    let build_error = |cause: String| {
        let reason = format!("cannot be compared by order: {cause}");
        Error::invalid_argument(&comparison.term_text, reason)
    };
    if matches!(origin, Origin::Month) {
        return Ok(None);
    }
    let suffix = if value.ends_with('%') { "%" } else { "" };
    let is_number = |text: &str| parse_cell(text, suffix).is_some();
    if let Ok(bound) = value.trim_suffix(suffix).trim_end().parse::<Quantity>()
        && find_cell(&is_number).is_some()
    {
        if let Some(cell) = find_cell(&|text| !is_missing(text) && !is_number(text)) {
            return Err(build_error(format!("it mixes numbers with text such as {cell}")));
        }
        return Ok(Some((bound.convert(&Unit::None)?, suffix)));
    }
    let is_number_with_text = |text: &str| {
        starts_with_digit(text) && !has_sortable_digits(text) && !is_year_last_date(text)
    };
    if starts_with_digit(value)
        && let Some(cell) = find_cell(&is_number_with_text)
    {
        return Err(build_error(format!(
            "{cell} is not written in the same form as {}",
            quote_text(value)
        )));
    }
    let value_as_date = is_year_last_date(value).then(|| quote_text(value));
    match value_as_date.or_else(|| find_cell(&is_year_last_date)) {
        Some(date) => Err(build_error(format!("the date {date} is not written as YYYY-MM-DD"))),
        None => Ok(None),
    }
}

/// Fails if `origin` holds a date without a leading year, or text among numbers that is likely a
/// mistake, since `min` and `max` would then go by code point.
pub fn check_text_order(origin: &Origin<'_>) -> Result<()> {
    if origin.get_type() != ColumnType::Text && origin.get_type() != ColumnType::Mixed {
        return Ok(());
    }
    let Some(first) = origin.find_text(&|text| !is_missing(text)) else { return Ok(()) };
    if is_year_last_date(&first) {
        let reason =
            format!("has no order: the date {} is not written as YYYY-MM-DD", quote_text(&first));
        return Err(Error::invalid_argument(origin.get_name(), reason));
    }
    match origin.collect_numbers(Some(&[]), false) {
        Err(error @ Error::Import(_)) if parse_cell(&first, "").is_some() => Err(error),
        _ => Ok(()),
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

/// Whether `text` starts with a year or an hour of fixed width, so that it sorts by code point.
fn has_sortable_digits(text: &str) -> bool {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    matches!(
        (digit_count, text.as_bytes().get(digit_count)),
        (4, Some(b'-' | b'/' | b'Q')) | (2, Some(b':'))
    )
}

fn is_year_last_date(text: &str) -> bool {
    let date = text.split(' ').next().unwrap_or(text);
    let mut fields = date.split(['/', '.', '-']);
    let mut has_digits = |lengths: [usize; 2]| {
        fields.next().is_some_and(|field| {
            lengths.contains(&field.len()) && field.bytes().all(|byte| byte.is_ascii_digit())
        })
    };
    has_digits([1, 2]) && has_digits([1, 2]) && has_digits([2, 4])
}
