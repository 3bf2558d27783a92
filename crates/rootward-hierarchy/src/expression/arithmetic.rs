//! `+`, `-`, `*` and `/` on vectors of numbers.

use super::numbers::{Element, Elements, NumberVector};
use super::term::Arithmetic;
use crate::dataset::{MISSING, Unit};
use crate::fixed_point::{MAX_SCALE, Precision, rescale};
use crate::parallel;

/// Here and in a product, adding 0 turns a negative zero into a positive one.
#[inline(always)]
pub fn divide(dividend: f64, divisor: f64) -> f64 {
    if divisor == 0.0 { f64::NAN } else { dividend / divisor + 0.0 }
}

impl NumberVector<'_> {
    /// The result is exact if both operands are and it has at most 28 digits, but a quotient is a
    /// float.
    pub fn combine(self, operator: Arithmetic, other: &Self) -> Self {
        let is_exact = !self.is_float() && !other.is_float() && operator != Arithmetic::Divide;
        let exact = is_exact.then(|| self.combine_exactly(operator, other)).flatten();
        let is_count = self.is_count && other.is_count;
        let unit = match (operator, self.unit, other.unit) {
            (Arithmetic::Add | Arithmetic::Subtract, left, right) if left == right => left,
            (_, unit, Unit::None) => unit,
            (Arithmetic::Divide, ..) => &Unit::None,
            (_, Unit::None, unit) => unit,
            _ => &Unit::None,
        };
        Self { is_count, unit, ..exact.unwrap_or_else(|| self.combine_floats(operator, other)) }
    }

    fn combine_floats(self, operator: Arithmetic, other: &Self) -> Self {
        let mut results = self.into_floats();
        let (left, right) = (&mut results[..], &other.to_floats()[..]);
        match operator {
            Arithmetic::Add => parallel::update_items(left, right, |a, b| a + b),
            Arithmetic::Subtract => parallel::update_items(left, right, |a, b| a - b),
            Arithmetic::Multiply => parallel::update_items(left, right, |a, b| a * b + 0.0),
            Arithmetic::Divide => parallel::update_items(left, right, divide),
        }
        Self::from_floats(results)
    }

    /// `None` if a result overflows 128 bits.
    fn combine_exactly(&self, operator: Arithmetic, other: &Self) -> Option<Self> {
        let [left, right] = [self.precision, other.precision];
        let is_product = operator == Arithmetic::Multiply;
        let scale = if is_product { left.scale + right.scale } else { left.scale.max(right.scale) };
        let left_factor = rescale(1, left.scale, scale);
        let sign = if operator == Arithmetic::Subtract { -1 } else { 1 };
        let right_factor = rescale(sign, right.scale, scale);
        let compute = |a: i128, b: i128, right_factor: i128| match is_product {
            true => a.checked_mul(b),
            false => a.checked_mul(left_factor)?.checked_add(b.checked_mul(right_factor)?),
        };
        let bound =
            compute(left.max_magnitude as i128, right.max_magnitude as i128, right_factor.abs());
        if let (Elements::Narrow(a), Elements::Narrow(b)) = (&self.elements, &other.elements)
            && let Some(bound) = bound.filter(|&bound| bound <= i64::MAX.into())
            && scale <= MAX_SCALE
        {
            let units = parallel::zip_items(a, b, |a, b| match is_product {
                _ if a == MISSING || b == MISSING => MISSING,
                // The bound leaves out the values of removed nodes, which no result reads.
                true => a.wrapping_mul(b),
                false => a
                    .wrapping_mul(left_factor as i64)
                    .wrapping_add(b.wrapping_mul(right_factor as i64)),
            });
            let precision = Precision { scale, max_magnitude: bound as u128 };
            return Some(Self::new(Elements::Narrow(units.into()), precision));
        }
        let compute_item = |index| match self.get_units(index).zip(other.get_units(index)) {
            Some((a, b)) => compute(a, b, right_factor).filter(|units| !units.is_missing()),
            None => Some(i128::MIN),
        };
        Some(Self::from_wide((0..self.len()).map(compute_item).collect::<Option<_>>()?, scale))
    }
}
