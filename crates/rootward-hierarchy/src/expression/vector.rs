//! The values of an expression: one for each node, detail row or group.

use std::borrow::Cow;
use std::ops::Range;

use rootward::Scope;

use super::compare_text::check_text_order;
use super::encode::Encoding;
use super::frame::Frame;
use super::numbers::{Elements, NumberVector, map_slice};
use super::origin::{Origin, parse_flag};
use super::reduce::Items;
use super::term::{Attribute, Dependency};
use crate::analysis::{RowNodes, share_nodes};
use crate::dataset::{MISSING, NONE, is_missing};
use crate::error::Result;
use crate::fixed_point::gather_or;
use crate::parallel;
use crate::report::Column;

/// A selection of the values of an origin.
#[derive(Clone)]
pub struct Lookup<'a> {
    pub origin: Origin<'a>,
    /// [`NONE`] is a missing value. `None` selects every value in order.
    pub indexes: Option<RowNodes<'a>>,
}

impl<'a> Lookup<'a> {
    pub fn len(&self) -> usize {
        self.indexes.as_ref().map_or_else(|| self.origin.len(), |indexes| indexes.len())
    }

    pub fn get_indexes(&self) -> Option<&[u32]> {
        self.indexes.as_ref().map(|indexes| &indexes[..])
    }

    #[inline]
    pub fn get_index(&self, item: usize) -> u32 {
        self.indexes.as_ref().map_or(item as u32, |indexes| indexes[item])
    }

    /// Calls `convert` with the index of each item, or only once for each index if they are fewer.
    pub fn map_indexes<T: Copy + Default + Send + Sync>(
        &self,
        convert: &(dyn Fn(u32) -> T + Sync),
    ) -> Vec<T> {
        match &self.indexes {
            Some(indexes) if self.origin.len() < indexes.len() => {
                let results = parallel::map_indexes(self.origin.len(), |at| convert(at as u32));
                gather_or(&results, indexes, convert(NONE))
            }
            _ => parallel::map_indexes(self.len(), |item| convert(self.get_index(item))),
        }
    }

    /// Booleans as 0 and 1; `None` if some value is neither a Boolean nor missing.
    fn convert_flags(&self) -> Option<NumberVector<'a>> {
        let is_other = |text: &str| parse_flag(text).is_none() && !is_missing(text);
        let convert = |index| parse_flag(&self.origin.get_text(index)).map_or(MISSING, i64::from);
        let has_only_flags = self.origin.find_text(&is_other).is_none();
        has_only_flags.then(|| NumberVector::from_counts(self.map_indexes(&convert)))
    }
}

#[derive(Clone)]
pub enum Vector<'a> {
    Numbers(NumberVector<'a>),
    Lookup(Lookup<'a>),
}

impl<'a> From<NumberVector<'a>> for Vector<'a> {
    fn from(numbers: NumberVector<'a>) -> Self {
        Self::Numbers(numbers)
    }
}

impl<'a> Vector<'a> {
    pub fn from_origin(origin: Origin<'a>, indexes: Option<RowNodes<'a>>) -> Self {
        Self::Lookup(Lookup { origin, indexes })
    }

    /// [`NONE`] gives a missing value.
    pub fn gather(&self, items: &[u32]) -> Self {
        let lookup = match self {
            Self::Numbers(numbers) => return numbers.gather(items).into(),
            Self::Lookup(lookup) => lookup,
        };
        let indexes = match &lookup.indexes {
            Some(indexes) => gather_or(indexes, items, NONE),
            None => items.to_vec(),
        };
        Self::from_origin(lookup.origin.clone(), Some(share_nodes(indexes)))
    }

    /// Selects the rows of a report. `None` keeps all.
    pub fn select(self, rows: Option<&RowNodes<'a>>) -> Self {
        match (self, rows) {
            (Self::Lookup(Lookup { origin, indexes: None }), _) => {
                Self::from_origin(origin, rows.cloned())
            }
            (vector, Some(rows)) => vector.gather(rows),
            (vector, None) => vector,
        }
    }

    /// The values of `range`, or only `items`, which count from its start.
    pub fn select_in_range(&self, range: Range<usize>, items: Option<&[u32]>) -> Self {
        fn select<T: Copy + Default + Send + Sync>(values: &[T], items: Option<&[u32]>) -> Vec<T> {
            let gather = |items: &[u32]| items.iter().map(|&item| values[item as usize]).collect();
            items.map_or_else(|| values.to_vec(), gather)
        }
        match self {
            Self::Numbers(numbers) => {
                let elements = map_slice!(&numbers.elements, all => select(&all[range], items));
                numbers.with_elements(elements).into()
            }
            Self::Lookup(_) => {
                self.gather(&select(&Vec::from_iter(range.map(|at| at as u32)), items))
            }
        }
    }

    /// The values, if they are text that sorts by code point.
    pub fn collect_texts(&self) -> Option<Vec<Option<Cow<'a, str>>>> {
        let Self::Lookup(lookup @ Lookup { origin, .. }) = self else { return None };
        let get_text =
            |item| Some(origin.get_text(lookup.get_index(item))).filter(|text| !text.is_empty());
        let is_text = !origin.get_type().is_temporal() && !origin.has_integer_ids();
        is_text.then(|| parallel::map_indexes(lookup.len(), get_text))
    }

    /// Whether the values are numbers by their type, and so not codes such as `007`.
    pub fn is_numeric(&self) -> bool {
        let Self::Lookup(Lookup { origin, .. }) = self else { return true };
        origin.get_type().is_numeric()
    }

    /// Converts cells to numbers, and Booleans to 0 and 1. See [`Origin::collect_numbers`].
    pub fn into_numbers(self, is_summed: bool) -> Result<NumberVector<'a>> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            Self::Lookup(lookup) => {
                let numbers = lookup.origin.collect_numbers(lookup.get_indexes(), is_summed);
                numbers.or_else(|error| lookup.convert_flags().ok_or(error))
            }
        }
    }

    /// Whether each item has a value.
    pub fn test_presence(self) -> Result<Vec<bool>> {
        if let Self::Lookup(lookup @ Lookup { origin, .. }) = &self
            && !self.is_numeric()
        {
            if origin.get_type().is_temporal() {
                return Ok(lookup.map_indexes(&|index| origin.get_temporal(index).is_some()));
            }
            return Ok(lookup.map_indexes(&|index| !origin.get_text(index).is_empty()));
        }
        Ok(self.into_numbers(false)?.test_presence())
    }

    /// Integers in the order of the values, with [`MISSING`] for none.
    pub fn to_ordinals(&self) -> Result<Cow<'_, [i64]>> {
        match self {
            Self::Numbers(NumberVector { elements: Elements::Narrow(units), .. }) => {
                Ok(Cow::Borrowed(units))
            }
            Self::Numbers(NumberVector { elements: Elements::Float(floats), .. }) => {
                Ok(parallel::map_items(floats, to_float_ordinal).into())
            }
            _ => Ok(self.encode()?.to_ranks().into()),
        }
    }

    /// Whether the values are cells of a column whose parents hold totals.
    pub fn holds_totals(&self) -> bool {
        let Self::Lookup(Lookup { origin: Origin::Node(view, Attribute::Cell(column)), .. }) =
            *self
        else {
            return false;
        };
        view.get_numbers(column).is_ok_and(|numbers| numbers.holds_totals())
    }

    /// The totals that cells show, where [`holds_totals`](Self::holds_totals).
    pub fn into_totals(self) -> Result<NumberVector<'a>> {
        let Self::Lookup(Lookup {
            origin: Origin::Node(view, Attribute::Cell(column)),
            ref indexes,
        }) = self
        else {
            return self.into_numbers(false);
        };
        let all_nodes = Self::from_origin(Origin::Node(view, Attribute::Cell(column)), None);
        let frame = Frame::new(view, Scope::All, Dependency::Forest)?;
        let items = Items { shape: frame.shape(), targets: None, mask: None };
        let totals = items.sum(all_nodes.clone().into_numbers(true)?);
        let totals = totals.apply_mask(Some(&all_nodes.test_presence()?));
        Ok(indexes.as_ref().map(|nodes| totals.gather(nodes)).unwrap_or(totals))
    }

    /// Ranks the values as a condition orders them, and so codes as numbers. Fails for text whose
    /// order by code point would mislead.
    pub fn encode_in_order(&self) -> Result<Encoding> {
        match self {
            Self::Lookup(Lookup { origin, .. }) if !origin.get_type().is_temporal() => {
                if origin.has_numbers()? {
                    return Self::from(self.clone().into_numbers(true)?).encode();
                }
                check_text_order(origin).and_then(|()| self.encode())
            }
            _ => self.encode(),
        }
    }

    pub fn into_column(self, header: &str) -> Result<Column<'a>> {
        match self {
            Self::Numbers(numbers) => Ok(numbers.into_column(header)),
            Self::Lookup(Lookup { origin, indexes }) => {
                let indexes = indexes.unwrap_or_else(|| share_nodes(origin.list_indexes()));
                origin.build_column(header, indexes)
            }
        }
    }
}

/// The bits of a float have its order, once those of a negative one are mirrored.
#[inline]
pub fn to_float_ordinal(value: f64) -> i64 {
    let magnitude = value.abs().to_bits() as i64;
    match value {
        _ if value.is_nan() => MISSING,
        ..0.0 => -magnitude,
        _ => magnitude,
    }
}
