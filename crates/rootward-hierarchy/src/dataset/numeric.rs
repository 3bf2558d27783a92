//! The values of a column, as fixed-point numbers of one scale or as floats.

use std::ops::Range;

use std::borrow::Cow;

use arrow_buffer::ScalarBuffer;
use serde::{Deserialize, Serialize};

use super::{DecimalMark, MISSING, Topology};
use crate::diagnostics::{ImportError, Warning};
use crate::fixed_point::{MAX_SCALE, Precision, Units, gather_or, sum_floats};
use crate::number::Number;
use crate::parallel;

/// The unit of a column's values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    /// Plain numbers.
    #[default]
    None,
    /// Sizes. The values are as written, not multiplied.
    Bytes {
        /// The bytes that a value of 1 stands for.
        multiplier: u32,
    },
    /// Sizes in blocks of an unknown length. A threshold with a byte unit fails with this error.
    Unclear(ImportError),
}

/// A value for each row. Cloning is O(1).
#[derive(Clone, Debug)]
pub enum NumberBuffer {
    /// Each value times `10^scale`, or [`MISSING`].
    Units(ScalarBuffer<i64>),
    /// NaN is a missing value.
    Floats(ScalarBuffer<f64>),
}

/// The values of a column.
#[derive(Clone, Debug)]
pub struct NumericColumn {
    pub values: NumberBuffer,
    /// The number of decimal places: the least that is exact, and at most 18. It is 0 for floats.
    pub scale: u32,
    /// The largest absolute value in units. It is `u64::MAX` for floats.
    pub max_magnitude: u64,
    pub has_missing: bool,
    pub has_values: bool,
    /// The decimal mark of the cells.
    pub decimal_mark: DecimalMark,
    /// Whether the cells of parents include their descendants. Set only in own values.
    pub holds_totals: bool,
    pub unit: Unit,
    /// Warnings about totals.
    pub warnings: Vec<Warning>,
}

impl NumericColumn {
    pub fn from_units(units: ScalarBuffer<i64>, scale: u32) -> Self {
        // As a signed number, the magnitude of a missing value is below every other.
        let merge = |a: (i64, i64), b: (i64, i64)| (a.0.min(b.0), a.1.max(b.1));
        let ranges = parallel::map_row_ranges(units.len(), |rows| {
            units[rows]
                .iter()
                .map(|units| (units.wrapping_abs(), units.wrapping_abs()))
                .fold((0, 0), merge)
        });
        let (min, max) = ranges.into_iter().fold((0, 0), merge);
        Self::new(NumberBuffer::Units(units), scale, max as u64, min == MISSING)
    }

    pub fn from_floats(floats: ScalarBuffer<f64>) -> Self {
        let has_nan =
            |rows: Range<usize>| floats[rows].iter().fold(false, |any, value| any | value.is_nan());
        let has_missing = parallel::map_row_ranges(floats.len(), has_nan).contains(&true);
        Self::new(NumberBuffer::Floats(floats), 0, u64::MAX, has_missing)
    }

    pub(super) fn new(
        values: NumberBuffer,
        scale: u32,
        max_magnitude: u64,
        has_missing: bool,
    ) -> Self {
        let has_values = match &values {
            NumberBuffer::Units(units) => units.iter().any(|&units| units != MISSING),
            NumberBuffer::Floats(floats) => floats.iter().any(|value| !value.is_nan()),
        };
        Self {
            has_values,
            values,
            scale,
            max_magnitude,
            has_missing,
            decimal_mark: DecimalMark::Point,
            holds_totals: false,
            unit: Unit::None,
            warnings: Vec::new(),
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.values, NumberBuffer::Floats(_))
    }

    pub fn precision(&self) -> Precision {
        if self.is_float() {
            return Precision::FLOAT;
        }
        Precision { scale: self.scale, max_magnitude: self.max_magnitude.into() }
    }

    /// Whether any value is not missing.
    pub fn has_values(&self) -> bool {
        self.has_values
    }

    pub fn row_count(&self) -> usize {
        match &self.values {
            NumberBuffer::Units(units) => units.len(),
            NumberBuffer::Floats(floats) => floats.len(),
        }
    }

    /// Returns `None` if the value is missing, or `row` is out of range.
    #[inline]
    pub fn get(&self, row: usize) -> Option<Number> {
        match &self.values {
            NumberBuffer::Units(units) => {
                let units = *units.get(row).filter(|&&units| units != MISSING)?;
                Some(Number::from_units(units, self.scale))
            }
            NumberBuffer::Floats(floats) => Number::from_float(*floats.get(row)?),
        }
    }

    /// Copies the values of `rows`, or with `None` of the rows below `row_count`. A row that is out
    /// of range has a missing value.
    pub fn collect(&self, rows: Option<&[u32]>, row_count: usize) -> Units {
        fn copy_padded<T: Copy>(values: &[T], count: usize, missing: T) -> Vec<T> {
            let mut copy = Vec::with_capacity(count.max(values.len()));
            copy.extend_from_slice(values);
            copy.resize(count, missing);
            copy
        }
        match (&self.values, rows) {
            (NumberBuffer::Units(units), None) => {
                Units::Narrow(copy_padded(units, row_count, MISSING))
            }
            (NumberBuffer::Units(units), Some(rows)) => {
                Units::Narrow(gather_or(units, rows, MISSING))
            }
            (NumberBuffer::Floats(floats), None) => {
                Units::Float(copy_padded(floats, row_count, f64::NAN))
            }
            (NumberBuffer::Floats(floats), Some(rows)) => {
                Units::Float(gather_or(floats, rows, f64::NAN))
            }
        }
    }

    /// Adds up the values that are not missing.
    pub fn compute_sum(&self) -> Number {
        match &self.values {
            NumberBuffer::Units(units) => {
                let present = units.iter().filter(|&&units| units != MISSING);
                Number::from_units(
                    present.map(|&units| i128::from(units)).sum::<i128>(),
                    self.scale,
                )
            }
            NumberBuffer::Floats(floats) => Number::Float(sum_floats(floats)),
        }
    }

    /// Returns the units and their scale. Floats are rounded to 15 digits of the largest, which
    /// suits tests for equality within rounding, but no result.
    pub fn to_fixed_point(&self) -> (Cow<'_, [i64]>, u32) {
        let floats = match &self.values {
            NumberBuffer::Units(units) => return (Cow::Borrowed(units), self.scale),
            NumberBuffer::Floats(floats) => floats,
        };
        let magnitudes = floats.iter().map(|value| value.abs()).filter(|value| value.is_finite());
        let exponent = 14 - magnitudes.fold(1e-290, f64::max).log10().floor() as i32;
        let factor = 10_f64.powi(exponent);
        let round = |&value: &f64| match value.is_finite() {
            true => (value * factor).round() as i64,
            false => MISSING,
        };
        (floats.iter().map(round).collect(), exponent.clamp(0, MAX_SCALE as i32) as u32)
    }

    /// Converts totals to own values. A child without a value stands for its own children. The
    /// result holds floats if a difference exceeds 64 bits.
    pub fn subtract_children(&self, topology: &Topology) -> Self {
        let exact = match &self.values {
            NumberBuffer::Units(units) => subtract_child_units(units, topology),
            NumberBuffer::Floats(_) => None,
        };
        let own_values = match exact {
            Some(units) => Self::from_units(units.into(), self.scale),
            None => {
                let totals = self.collect(None, topology.parents.len()).to_floats(self.scale);
                Self::from_floats(subtract_child_floats(&totals, topology).into())
            }
        };
        Self {
            holds_totals: true,
            decimal_mark: self.decimal_mark,
            unit: self.unit.clone(),
            warnings: self.warnings.clone(),
            ..own_values
        }
    }
}

fn subtract_child_units(totals: &[i64], topology: &Topology) -> Option<Vec<i64>> {
    #[derive(Clone, Copy)]
    #[repr(Rust, packed(8))]
    struct Entry {
        total: i64,
        child_sum: i128,
    }
    let mut entries: Vec<_> = totals.iter().map(|&total| Entry { total, child_sum: 0 }).collect();
    topology.fold_up(&mut entries, |parent, child| {
        parent.child_sum +=
            if child.total == MISSING { child.child_sum } else { child.total.into() };
    });
    let subtract = |&Entry { total, child_sum }: &Entry| match total {
        MISSING => Some(MISSING),
        _ => i64::try_from(i128::from(total) - child_sum).ok().filter(|&own| own != MISSING),
    };
    entries.iter().map(subtract).collect()
}

fn subtract_child_floats(totals: &[f64], topology: &Topology) -> Vec<f64> {
    /// A total that differs from its children's sum by less than this fraction equals it.
    const ROUNDING_ERROR: f64 = 1e-14;
    let mut entries: Vec<_> = totals.iter().map(|&total| (total, 0.0)).collect();
    topology.fold_up(&mut entries, |parent, (total, child_sum)| {
        parent.1 += if total.is_nan() { child_sum } else { total };
    });
    let subtract = |&(total, child_sum): &(f64, f64)| {
        let own = total - child_sum;
        if own.abs() < total.abs() * ROUNDING_ERROR { 0.0 } else { own }
    };
    entries.iter().map(subtract).collect()
}
