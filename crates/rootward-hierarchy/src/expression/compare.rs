//! Compares each value of a vector with a constant, by the values' type.

use std::cmp::Ordering;

use arrow_schema::DataType;
use rust_decimal::Decimal;

use super::compare_text::compare_texts;
use super::condition::Operator;
use super::numbers::{Element, Elements, NumberVector};
use super::origin::{Origin, parse_flag};
use super::term::Comparison;
use super::vector::{Lookup, Vector};
use crate::dataset::is_missing;
use crate::error::{Error, Result};
use crate::fixed_point::rescale;
use crate::number::Number;
use crate::parallel;
use crate::quantity::Quantity;
use crate::text::quote_text;
use crate::value::{ColumnType, Value, parse_temporal};

/// Returns whether each value passes.
pub fn compare_vector(vector: Vector<'_>, comparison: &Comparison) -> Result<Vec<bool>> {
    let lookup = match vector {
        Vector::Numbers(_) if comparison.operator == Operator::Glob => {
            let reason = "is a computed number, which a glob cannot match";
            return Err(Error::invalid_argument(&comparison.term_text, reason));
        }
        Vector::Numbers(numbers) => return compare_numbers(&numbers, comparison, None),
        Vector::Lookup(lookup) => lookup,
    };
    let origin = &lookup.origin;
    if comparison.operator == Operator::Glob {
        return compare_texts(&lookup, comparison);
    }
    match origin.get_type() {
        ColumnType::Boolean => return compare_flags(&lookup, comparison),
        column_type if column_type.is_temporal() => {
            return compare_times(&lookup, comparison, column_type);
        }
        _ if matches!(origin, Origin::Month) => check_month(comparison)?,
        _ if origin.has_numbers()? => {
            let numbers = origin.collect_numbers(lookup.get_indexes(), false)?;
            return compare_numbers(&numbers, comparison, Some(origin));
        }
        _ => {}
    }
    compare_texts(&lookup, comparison)
}

fn build_value_error(comparison: &Comparison, expected: &str) -> Error {
    let reason = format!("is not {expected}, as {} needs", quote_text(&comparison.term_text));
    Error::invalid_argument(&comparison.value, reason)
}

fn selects_missing(comparison: &Comparison) -> bool {
    comparison.operator.is_equality() && is_missing(&comparison.value)
}

/// `origin` is `None` for computed numbers.
fn compare_numbers(
    numbers: &NumberVector<'_>,
    comparison: &Comparison,
    origin: Option<&Origin<'_>>,
) -> Result<Vec<bool>> {
    let operator = comparison.operator;
    if selects_missing(comparison) {
        let is_present = numbers.test_presence();
        return Ok(parallel::map_items(&is_present, |flag| flag != (operator == Operator::Equal)));
    }
    let cells = origin.and_then(Origin::get_file_cells);
    // In raw text, 20 could itself be a percentage.
    let accepts_percentage = cells.is_none_or(|cells| cells.is_typed());
    let percentage = comparison.value.strip_suffix('%').filter(|_| accepts_percentage);
    let quantity: Quantity = percentage.unwrap_or(&comparison.value).trim_end().parse()?;
    let value = match quantity.convert(numbers.unit)? {
        value if percentage.is_none() => value,
        Number::Decimal(value) => (value / Decimal::ONE_HUNDRED).into(),
        Number::Float(value) => (value / 100.0).into(),
    };
    let arrow_column = cells.and_then(|cells| cells.arrow_source());
    let is_single_precision =
        arrow_column.is_some_and(|source| *source.0.field.data_type() == DataType::Float32);
    let narrow = |value: f64| if is_single_precision { (value as f32).into() } else { value };
    Ok(compare_with_number(numbers, operator, value, narrow))
}

/// `round` takes the constant to the precision of floats.
pub fn compare_with_number(
    numbers: &NumberVector<'_>,
    operator: Operator,
    value: Number,
    round: impl Fn(f64) -> f64,
) -> Vec<bool> {
    let (Number::Decimal(value), false) = (value, numbers.is_float()) else {
        let threshold = round(value.to_f64());
        return compare_elements(&numbers.to_floats(), operator, threshold, Ordering::Equal);
    };
    // The nearest units may be on either side of the value.
    let scale = numbers.precision.scale;
    let nearest = rescale(value.mantissa(), value.scale(), scale);
    let mut at_nearest = Ordering::Equal;
    if value.scale() > scale {
        at_nearest = rescale(nearest, scale, value.scale()).cmp(&value.mantissa());
    }
    let Elements::Narrow(units) = &numbers.elements else {
        let units = parallel::map_indexes(numbers.len(), |index| {
            numbers.get_units(index).unwrap_or(i128::MIN)
        });
        return compare_elements(&units, operator, nearest, at_nearest);
    };
    let threshold = nearest.clamp(i64::MIN.into(), i64::MAX.into());
    compare_elements(units, operator, threshold as i64, threshold.cmp(&nearest).then(at_nearest))
}

/// `at_threshold` is how an element that equals `threshold` compares.
fn compare_elements<T: Element>(
    values: &[T],
    operator: Operator,
    threshold: T,
    at_threshold: Ordering,
) -> Vec<bool> {
    let orderings = [Some(Ordering::Less), Some(at_threshold), Some(Ordering::Greater), None];
    let [below, at, above, missing] = orderings.map(|ordering| operator.accepts(ordering));
    parallel::map_items(values, move |value| {
        let passes =
            below & (value < threshold) | at & (value == threshold) | above & (value > threshold);
        if value.is_missing() { missing } else { passes }
    })
}

fn compare_flags(lookup: &Lookup<'_>, comparison: &Comparison) -> Result<Vec<bool>> {
    let expected = match comparison.value.as_str() {
        _ if selects_missing(comparison) => None,
        "0" => Some(false),
        "1" => Some(true),
        text => {
            Some(parse_flag(text).ok_or_else(|| build_value_error(comparison, "true or false"))?)
        }
    };
    Ok(lookup.map_indexes(&|index| {
        let flag = parse_flag(&lookup.origin.get_text(index));
        comparison
            .operator
            .accepts((flag.is_some() || expected.is_none()).then(|| flag.cmp(&expected)))
    }))
}

/// Whether `text` is a year or a month, such as `2024` or `2024-03`.
fn is_period(text: &str) -> bool {
    ["-01-01", "-01"]
        .iter()
        .any(|rest| matches!(parse_temporal(&format!("{text}{rest}")), Some(Value::Date(_))))
}

/// Whether `operator` puts a whole period on one side of it, if it is compared with the period's start.
fn splits_at_start(operator: Operator) -> bool {
    matches!(operator, Operator::Less | Operator::GreaterOrEqual)
}

/// A year or a month is before each of its days, as its text is. That would mislead in `>2024` and
/// `<=2024` if a value lies in the period, so those fail then, as an equality always does.
fn compare_with_period(lookup: &Lookup<'_>, comparison: &Comparison) -> Result<Vec<bool>> {
    let Comparison { operator, value: text, .. } = comparison;
    let origin = &lookup.origin;
    let is_in_period = |index| {
        origin.get_temporal(index).is_some_and(|time| time.to_string().starts_with(text.as_str()))
    };
    if operator.is_equality()
        || !splits_at_start(*operator) && lookup.map_indexes(&is_in_period).contains(&true)
    {
        let function = if text.contains('-') { "month" } else { "year" };
        let reason = format!("is not one day; compare {function}({})", comparison.term_text);
        return Err(Error::invalid_argument(text, reason));
    }
    let start = parse_temporal(&format!("{text}-01-01")[..10]).unwrap_or_default();
    Ok(lookup.map_indexes(&|index| {
        let ordering = origin.get_temporal(index).and_then(|time| time.compare(&start));
        operator.accepts(ordering.map(|ordering| ordering.then(Ordering::Greater)))
    }))
}

fn check_month(comparison: &Comparison) -> Result<()> {
    let value = &comparison.value;
    let is_valid =
        is_period(value) && (value.contains('-') || splits_at_start(comparison.operator));
    if is_valid || value.is_empty() {
        return Ok(());
    }
    Err(build_value_error(comparison, "a month written as YYYY-MM"))
}

fn compare_times(
    lookup: &Lookup<'_>,
    comparison: &Comparison,
    column_type: ColumnType,
) -> Result<Vec<bool>> {
    let Comparison { operator, value: text, .. } = comparison;
    let origin = &lookup.origin;
    if selects_missing(comparison) {
        let accepts_missing = *operator == Operator::Equal;
        return Ok(lookup.map_indexes(&|at| origin.get_temporal(at).is_none() == accepts_missing));
    }
    let (value, expected) = match column_type {
        ColumnType::Duration => {
            (text.parse().ok().map(Value::Duration), "a duration such as 1h 30m or 01:30:00")
        }
        ColumnType::Time => {
            let time = parse_temporal(text).filter(|time| matches!(time, Value::Time(_)));
            (time, "a time written as HH:MM")
        }
        _ if is_period(text) => return compare_with_period(lookup, comparison),
        _ => {
            let date = parse_temporal(text).filter(|date| date.to_local_time().is_some());
            (date, "written as YYYY-MM-DD")
        }
    };
    let value = value.ok_or_else(|| build_value_error(comparison, expected))?;
    Ok(lookup.map_indexes(&|index| {
        operator.accepts(origin.get_temporal(index).and_then(|time| time.compare(&value)))
    }))
}
