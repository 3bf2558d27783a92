//! Aggregates the values of items over the subtrees or root paths of a [`Shape`].

use std::hint::select_unpredictable;
use std::ops::Range;

use rust_decimal::Decimal;

use super::numbers::{Element, Elements, NumberVector, map_slice, with_slice};
use super::shape::Shape;
use super::term::Arithmetic;
use crate::dataset::{NONE, prefetch};
use crate::fixed_point::{MAX_SCALE, to_units};
use crate::parallel;

const PREFETCH_DISTANCE: usize = 96;
/// Merges into this many entries in turn do not wait for each other.
const SPARE_ENTRY_COUNT: usize = 64;
/// A result with more indexes does not stay in a core's cache.
const MAX_CACHED_INDEXES: usize = 1 << 18;

/// The nodes or detail rows that an aggregate reads, and the index to which each belongs.
#[derive(Clone, Copy)]
pub struct Items<'i> {
    pub shape: &'i Shape<'i>,
    /// The index of each item, or [`NONE`]. `None` if the items are the indexes.
    pub targets: Option<&'i [u32]>,
    /// Whether each item is included. `None` if all are.
    pub mask: Option<&'i [bool]>,
}

impl Items<'_> {
    /// The index of an included item, or [`NONE`].
    #[inline]
    pub fn get_target(&self, item: usize) -> u32 {
        match self.mask {
            Some(mask) if !mask[item] => NONE,
            _ => self.targets.map_or(item as u32, |targets| targets[item]),
        }
    }

    /// Merges the converted values of each index's own items.
    pub fn collect<V: Copy + Sync, T: Copy + Default + Send + Sync>(
        &self,
        values: &[V],
        convert: impl Fn(V) -> T + Sync,
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        if let Some(targets) = self.targets {
            return self.merge_by_target(targets, values, convert, identity, merge);
        }
        let mut results = Vec::new();
        self.append_converted(values, &convert, identity, 0..values.len(), &mut results);
        results
    }

    /// An item that is not included gives `identity`.
    fn append_converted<V: Copy, T: Copy>(
        &self,
        values: &[V],
        convert: impl Fn(V) -> T,
        identity: T,
        items: Range<usize>,
        output: &mut Vec<T>,
    ) {
        let converted = values[items.clone()].iter().map(|&value| convert(value));
        let select = |(value, &passes)| select_unpredictable(passes, value, identity);
        match self.mask {
            Some(mask) => output.extend(converted.zip(&mask[items]).map(select)),
            None => output.extend(converted),
        }
    }

    /// A large result is split between two threads, since their cache misses then overlap. Each reads
    /// every item in order, so floats round as they would on one thread.
    fn merge_by_target<V: Copy + Sync, T: Copy + Send + Sync>(
        &self,
        targets: &[u32],
        values: &[V],
        convert: impl Fn(V) -> T + Sync,
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        let mut merged = vec![identity; self.shape.len()];
        let part_length = merged.len().div_ceil(2).max(MAX_CACHED_INDEXES);
        let mask = self.mask;
        parallel::map_parallel(merged.chunks_mut(part_length).enumerate(), |(part, entries)| {
            let (start, length) = (part * part_length, entries.len());
            // An item of another part merges `identity` into some entry, which needs no branch.
            let locate = |item: usize, target: u32| {
                let index = (target as usize).wrapping_sub(start);
                let spare_index = (item % SPARE_ENTRY_COUNT).min(length - 1);
                (select_unpredictable(index < length, index, spare_index), index < length)
            };
            for (item, (&value, &target)) in values.iter().zip(targets).enumerate() {
                if let Some(&upcoming) = targets.get(item + PREFETCH_DISTANCE) {
                    prefetch(entries, locate(0, upcoming).0);
                }
                let (index, is_own) = locate(item, target);
                let passes = is_own & mask.is_none_or(|mask| mask[item]);
                entries[index] =
                    merge(entries[index], select_unpredictable(passes, convert(value), identity));
            }
        });
        merged
    }

    fn reduce_subtrees<V: Copy + Sync, T: Copy + Default + Send + Sync>(
        &self,
        values: &[V],
        convert: impl Fn(V) -> T + Sync,
        identity: T,
        merge: impl Fn(T, T) -> T + Sync + Copy,
    ) -> Vec<T> {
        if let Some(targets) = self.targets {
            let own_values = self.merge_by_target(targets, values, convert, identity, merge);
            return self.shape.fold_up(own_values, identity, merge);
        }
        let append_values = |items, output: &mut Vec<T>| {
            self.append_converted(values, &convert, identity, items, output)
        };
        self.shape.collect_and_fold_up(&append_values, identity, merge)
    }

    /// Counts the items of each subtree whose flag is set.
    pub fn count<'a>(&self, flags: &[bool]) -> NumberVector<'a> {
        NumberVector::from_counts(self.reduce_subtrees(flags, i64::from, 0, add))
    }

    /// A subtree without a value has the sum 0.
    pub fn sum<'a>(&self, numbers: NumberVector<'a>) -> NumberVector<'a> {
        let summands = numbers.into_summands();
        let sums = map_slice!(&summands.elements, values => {
            self.reduce_subtrees(values, fill_missing, Default::default(), add)
        });
        summands.with_elements(sums).shrink()
    }

    /// The sum of each index's own items, which is missing if they have no value.
    pub fn sum_own<'a>(&self, numbers: NumberVector<'a>) -> NumberVector<'a> {
        let summands = numbers.into_summands();
        let sums = map_slice!(&summands.elements, values => {
            self.collect(values, |value| value, Element::MISSING, skip_missing(add))
        });
        summands.with_elements(sums).shrink()
    }

    pub fn sum_paths<'a>(&self, numbers: NumberVector<'a>) -> NumberVector<'a> {
        let summands = numbers.into_summands();
        let sums = map_slice!(&summands.elements, values => {
            let own_sums = self.collect(values, fill_missing, Default::default(), add);
            self.shape.fold_down(own_sums, Default::default(), add)
        });
        summands.with_elements(sums).shrink()
    }

    pub fn compute_means<'a>(&self, numbers: NumberVector<'a>) -> NumberVector<'a> {
        let counts = with_slice!(&numbers.elements, values => {
            self.reduce_subtrees(values, |value| i64::from(!value.is_missing()), 0, add)
        });
        let mut counts = NumberVector::from_counts(counts);
        let mut sums = self.sum(numbers);
        // Dividing the units by the scaled count rounds only once.
        let factor = 10_f64.powi(std::mem::take(&mut sums.precision.scale) as i32);
        counts =
            NumberVector::from_floats(parallel::map_items(&counts.to_floats(), |n| n * factor));
        sums.combine(Arithmetic::Divide, &counts)
    }

    pub fn find_extremes<'a>(&self, numbers: &NumberVector<'a>, is_max: bool) -> NumberVector<'a> {
        numbers.with_elements(map_slice!(&numbers.elements, values => {
            let choose = move |a, b| if (a < b) == is_max { b } else { a };
            self.reduce_subtrees(values, |value| value, Element::MISSING, skip_missing(choose))
        }))
    }

    /// The products are exact, unless one of them needs more digits than a decimal has.
    pub fn multiply_paths<'a>(&self, numbers: NumberVector<'a>) -> NumberVector<'a> {
        let factors = self.sum_own(numbers);
        let floats =
            parallel::map_items(&factors.to_floats(), |a| if a.is_nan() { 1.0 } else { a });
        let products = self.shape.fold_down(floats, 1.0, |own, above| own * above + 0.0);
        let exact_limit = 2_f64.powi(f64::MANTISSA_DIGITS as i32);
        let exact = match factors.precision.scale {
            _ if factors.is_float() => None,
            0 if products.iter().all(|product| product.abs() < exact_limit) => {
                let units = parallel::map_items(&products, |product| i128::from(product as i64));
                Some(NumberVector::from_wide(units, 0))
            }
            _ => self.multiply_decimals(&factors),
        };
        exact.unwrap_or_else(|| NumberVector::from_floats(products))
    }

    fn multiply_decimals<'a>(&self, factors: &NumberVector<'_>) -> Option<NumberVector<'a>> {
        let multiply = |own: Option<Decimal>, above: Option<Decimal>| {
            let units = own?.mantissa().checked_mul(above?.mantissa())?;
            let product = Decimal::try_from_i128_with_scale(units, own?.scale() + above?.scale());
            Some(product.ok()?.normalize())
        };
        let get_factor =
            |index| factors.get(index).map_or(Some(Decimal::ONE), |factor| factor.to_decimal());
        let factors = parallel::map_indexes(factors.len(), get_factor);
        let products = self.shape.fold_down(factors, Some(Decimal::ONE), multiply);
        let products: Vec<Decimal> = products.into_iter().collect::<Option<_>>()?;
        let scale = products.iter().map(Decimal::scale).max().filter(|&max| max <= MAX_SCALE)?;
        let units = parallel::map_items(&products, |product| to_units(product, scale));
        Some(NumberVector::from_wide(units, scale)).filter(|products| !products.is_float())
    }
}

#[inline(always)]
fn add<T: Element>(left: T, right: T) -> T {
    left + right
}

#[inline(always)]
pub fn fill_missing<T: Element>(value: T) -> T {
    if value.is_missing() { T::default() } else { value }
}

fn skip_missing<T: Element>(
    merge: impl Fn(T, T) -> T + Sync + Copy,
) -> impl Fn(T, T) -> T + Sync + Copy {
    move |left, right| match (left.is_missing(), right.is_missing()) {
        (true, _) => right,
        (_, true) => left,
        _ => merge(left, right),
    }
}
