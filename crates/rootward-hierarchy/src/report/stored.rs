//! The numbers that a column of a report holds.

use std::ops::Range;

use arrow_buffer::ScalarBuffer;

use crate::dataset::MISSING;
use crate::fixed_point::Units;

/// As [`Units`], but cloning and slicing are O(1).
#[derive(Clone)]
pub enum StoredUnits {
    Narrow(ScalarBuffer<i64>),
    Wide(ScalarBuffer<i128>),
    Float(ScalarBuffer<f64>),
}

impl From<Units> for StoredUnits {
    fn from(units: Units) -> Self {
        match units {
            Units::Narrow(values) => Self::Narrow(values.into()),
            Units::Wide(values) => Self::Wide(values.into()),
            Units::Float(values) => Self::Float(values.into()),
        }
    }
}

impl StoredUnits {
    /// Returns exact units, and so `None` for a float.
    #[inline]
    pub fn get(&self, row: usize) -> Option<i128> {
        match self {
            Self::Narrow(values) => (values[row] != MISSING).then_some(values[row].into()),
            Self::Wide(values) => (values[row] != i128::MIN).then_some(values[row]),
            Self::Float(_) => None,
        }
    }

    pub fn slice(&self, rows: Range<usize>) -> Self {
        match self {
            Self::Narrow(values) => Self::Narrow(values.slice(rows.start, rows.len())),
            Self::Wide(values) => Self::Wide(values.slice(rows.start, rows.len())),
            Self::Float(values) => Self::Float(values.slice(rows.start, rows.len())),
        }
    }
}
