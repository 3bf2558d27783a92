//! A vector of numbers: exact units of one scale, or floats.

use std::borrow::Cow;
use std::ops::Add;

use rust_decimal::Decimal;

use crate::dataset::{MISSING, NumberBuffer, NumericColumn, Unit};
use crate::fixed_point::{MAX_SCALE, Precision, Units, gather_or, rescale};
use crate::number::Number;
use crate::parallel;
use crate::report::{Column, ValueKind};
use crate::value::convert_to_float;

/// The largest mantissa of a `Decimal`.
const MAX_EXACT_MAGNITUDE: u128 = (1 << 96) - 1;

/// A number with a reserved value for none. Its default is 0.
pub trait Element: Copy + Default + PartialOrd + Add<Output = Self> + Send + Sync {
    const MISSING: Self;

    #[inline(always)]
    fn is_missing(self) -> bool {
        self == Self::MISSING
    }
}

impl Element for i64 {
    const MISSING: Self = MISSING;
}

impl Element for i128 {
    const MISSING: Self = Self::MIN;
}

impl Element for f64 {
    const MISSING: Self = Self::NAN;

    #[inline(always)]
    fn is_missing(self) -> bool {
        self.is_nan()
    }
}

/// Separate lanes vectorize, and reduce the rounding error.
fn sum_masked<T: Element>(values: &[T], mask: Option<&[bool]>) -> T {
    const LANE_COUNT: usize = 16;
    const BLOCK_LENGTH: usize = 16 * LANE_COUNT;
    let sum_range = |range: std::ops::Range<usize>| {
        let mut lanes = [T::default(); LANE_COUNT];
        for (start, block) in
            range.clone().step_by(BLOCK_LENGTH).zip(values[range].chunks(BLOCK_LENGTH))
        {
            // Selecting in the unrolled loop over the lanes would compile to a branch for each value.
            let mut terms = [T::default(); BLOCK_LENGTH];
            let flags = mask.map_or(&[true; BLOCK_LENGTH][..], |mask| &mask[start..]);
            for ((term, &value), &passes) in terms.iter_mut().zip(block).zip(flags) {
                *term = if passes & !value.is_missing() { value } else { T::default() };
            }
            for chunk in
                terms[..block.len().next_multiple_of(LANE_COUNT)].as_chunks::<LANE_COUNT>().0
            {
                lanes.iter_mut().zip(chunk).for_each(|(lane, &term)| *lane = *lane + term);
            }
        }
        lanes.into_iter().fold(T::default(), T::add)
    };
    parallel::map_row_ranges(values.len(), sum_range).into_iter().fold(T::default(), T::add)
}

/// As [`Units`], but it can borrow a column.
#[derive(Clone)]
pub enum Elements<'a> {
    Narrow(Cow<'a, [i64]>),
    Wide(Cow<'a, [i128]>),
    Float(Cow<'a, [f64]>),
}

/// Evaluates `$body` on the slice of any [`Elements`].
macro_rules! with_slice {
    ($elements:expr, $values:ident => $body:expr) => {
        match $elements {
            Elements::Narrow($values) => $body,
            Elements::Wide($values) => $body,
            Elements::Float($values) => $body,
        }
    };
}

/// As [`with_slice`], where `$body` gives a vector of the same element type.
macro_rules! map_slice {
    ($elements:expr, $values:ident => $body:expr) => {
        match $elements {
            Elements::Narrow($values) => Elements::Narrow($body.into()),
            Elements::Wide($values) => Elements::Wide($body.into()),
            Elements::Float($values) => Elements::Float($body.into()),
        }
    };
}
pub(super) use {map_slice, with_slice};

#[derive(Clone)]
pub struct NumberVector<'a> {
    pub elements: Elements<'a>,
    /// The scale and an upper bound of exact elements.
    pub precision: Precision,
    pub unit: &'a Unit,
    /// Whether the numbers count nodes, edges or values.
    pub is_count: bool,
}

impl<'a> NumberVector<'a> {
    pub fn new(elements: Elements<'a>, precision: Precision) -> Self {
        Self { elements, precision, unit: &Unit::None, is_count: false }
    }

    pub fn from_floats(floats: Vec<f64>) -> Self {
        Self::new(Elements::Float(floats.into()), Precision::FLOAT)
    }

    /// Each of `integers` fits 32 bits, or is missing.
    pub fn from_small_integers(integers: Vec<i64>) -> Self {
        let precision = Precision { scale: 0, max_magnitude: u32::MAX.into() };
        Self::new(Elements::Narrow(integers.into()), precision)
    }

    pub fn from_counts(counts: Vec<i64>) -> Self {
        Self { is_count: true, ..Self::from_small_integers(counts) }
    }

    pub fn from_units(units: Units, precision: Precision) -> Self {
        match units {
            Units::Narrow(values) => Self::new(Elements::Narrow(values.into()), precision),
            Units::Wide(values) => Self::new(Elements::Wide(values.into()), precision),
            Units::Float(values) => Self::from_floats(values),
        }
    }

    pub fn from_column(column: &'a NumericColumn) -> Self {
        let elements = match &column.values {
            NumberBuffer::Units(values) => Elements::Narrow(Cow::Borrowed(values)),
            NumberBuffer::Floats(values) => Elements::Float(Cow::Borrowed(values)),
        };
        Self { unit: &column.unit, ..Self::new(elements, column.precision()) }
    }

    pub fn from_constant(value: Decimal, length: usize) -> Self {
        let constant = Self::from_wide(vec![value.mantissa()], value.scale());
        let elements = map_slice!(&constant.elements, values => vec![values[0]; length]);
        Self { elements, ..constant }
    }

    /// Chooses the narrowest type that holds `units`: floats if they are past 28 digits.
    pub fn from_wide(units: Vec<i128>, scale: u32) -> Self {
        let present = units.iter().filter(|units| !units.is_missing());
        let max_magnitude = present.map(|units| units.unsigned_abs()).max().unwrap_or(0);
        let precision = Precision { scale, max_magnitude };
        if scale > MAX_SCALE || max_magnitude > MAX_EXACT_MAGNITUDE {
            let wide = Self::new(Elements::Wide(units.into()), precision);
            return Self::from_floats(wide.into_floats());
        }
        if !precision.is_narrow() {
            return Self::new(Elements::Wide(units.into()), precision);
        }
        let narrow = parallel::map_items(&units, |units| i64::try_from(units).unwrap_or(MISSING));
        Self::new(Elements::Narrow(narrow.into()), precision)
    }

    pub fn len(&self) -> usize {
        with_slice!(&self.elements, values => values.len())
    }

    pub fn is_float(&self) -> bool {
        matches!(self.elements, Elements::Float(_))
    }

    pub fn get(&self, index: usize) -> Option<Number> {
        match &self.elements {
            Elements::Float(values) => Number::from_float(values[index]),
            _ => Some(Number::from_units(self.get_units(index)?, self.precision.scale)),
        }
    }

    /// `None` for a float.
    #[inline]
    pub fn get_units(&self, index: usize) -> Option<i128> {
        match &self.elements {
            Elements::Narrow(values) => (values[index] != MISSING).then_some(values[index].into()),
            Elements::Wide(values) => (!values[index].is_missing()).then_some(values[index]),
            Elements::Float(_) => None,
        }
    }

    /// Other elements of the same meaning and range.
    pub fn with_elements(&self, elements: Elements<'a>) -> Self {
        Self { elements, ..*self }
    }

    /// An index that is out of range gives a missing value.
    pub fn gather(&self, indexes: &[u32]) -> Self {
        let elements =
            map_slice!(&self.elements, values => gather_or(values, indexes, Element::MISSING));
        self.with_elements(elements)
    }

    /// Whether each value is not missing.
    pub fn test_presence(&self) -> Vec<bool> {
        with_slice!(&self.elements, values => parallel::map_items(values, |at| !at.is_missing()))
    }

    /// Adds up the values that pass. `None` passes all.
    pub fn compute_sum(self, mask: Option<&[bool]>) -> Number {
        let summands = self.into_summands();
        let scale = summands.precision.scale;
        match &summands.elements {
            Elements::Narrow(values) => Number::from_units(sum_masked(values, mask), scale),
            Elements::Wide(values) => Number::from_units(sum_masked(values, mask), scale),
            Elements::Float(values) => Number::Float(sum_masked(values, mask)),
        }
    }

    /// Makes each value that does not pass missing. `None` passes all.
    pub fn apply_mask(self, mask: Option<&[bool]>) -> Self {
        let Some(mask) = mask else { return self };
        self.with_elements(map_slice!(&self.elements, values => {
            parallel::zip_items(values, mask, |value, passes| {
                std::hint::select_unpredictable(passes, value, Element::MISSING)
            })
        }))
    }

    /// Replaces each missing value with `default`, which is 0 or 1.
    pub fn fill_missing(&self, default: i64) -> Self {
        if let Elements::Float(values) = &self.elements {
            let fill = |value: f64| if value.is_nan() { default as f64 } else { value };
            return Self::from_floats(parallel::map_items(values, fill));
        }
        let scale = self.precision.scale;
        let default = rescale(default.into(), 0, scale);
        let fill = |index| self.get_units(index).unwrap_or(default);
        Self::from_wide(parallel::map_indexes(self.len(), fill), scale)
    }

    pub fn to_floats(&self) -> Cow<'_, [f64]> {
        let scale = self.precision.scale;
        let convert = |index| self.get_units(index).map(|units| convert_to_float(units, scale));
        match &self.elements {
            Elements::Float(values) => Cow::Borrowed(values),
            _ => {
                parallel::map_indexes(self.len(), |index| convert(index).unwrap_or(f64::NAN)).into()
            }
        }
    }

    pub fn into_floats(self) -> Vec<f64> {
        match self.elements {
            Elements::Float(values) => values.into_owned(),
            _ => self.to_floats().into_owned(),
        }
    }

    /// Widens the elements so that any sum of them fits, and raises the bound to match.
    pub fn into_summands(mut self) -> Self {
        let length = self.len();
        if self.is_float() {
            return self;
        }
        if matches!(self.elements, Elements::Narrow(_)) && !self.precision.has_narrow_sums(length) {
            let widen = |index| self.get_units(index).unwrap_or(i128::MIN);
            self.elements = Elements::Wide(parallel::map_indexes(length, widen).into());
        }
        self.precision.max_magnitude = self.precision.max_magnitude.saturating_mul(length as u128);
        self
    }

    /// Converts wide elements to the narrowest type that holds them.
    pub fn shrink(self) -> Self {
        let Elements::Wide(units) = self.elements else { return self };
        let shrunk = Self::from_wide(units.into_owned(), self.precision.scale);
        Self { unit: self.unit, is_count: self.is_count, ..shrunk }
    }

    pub fn into_units(self) -> Units {
        match self.elements {
            Elements::Narrow(values) => Units::Narrow(values.into_owned()),
            Elements::Wide(values) => Units::Wide(values.into_owned()),
            Elements::Float(values) => Units::Float(values.into_owned()),
        }
    }

    pub fn into_column(self, header: &str) -> Column<'a> {
        let bytes_per_unit =
            if let Unit::Bytes { multiplier } = *self.unit { Some(multiplier) } else { None };
        let kind = match self.elements {
            Elements::Float(_) => ValueKind::Mean { bytes_per_unit },
            _ if self.is_count => ValueKind::Count,
            _ => ValueKind::Number { scale: self.precision.scale, bytes_per_unit },
        };
        Column::from_units(header, kind, self.into_units())
    }
}
