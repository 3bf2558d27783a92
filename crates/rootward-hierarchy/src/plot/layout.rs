//! Chooses the boxes of a treemap and nests them.

use std::cmp::Reverse;

use rootward::Scope;

use super::baseline::Baseline;
use super::squarify::{Rectangle, squarify};
use super::target::TileTarget;
use crate::analysis::Totals;
use crate::dataset::NONE;
use crate::error::Result;
use crate::number::Number;
use crate::sort::sort_by_key;

/// Levels of boxes where no depth is given.
const DEFAULT_LEVEL_COUNT: usize = 5;
/// How many only children with their parent's total the title may stand for.
const MAX_SKIPPED_LEVELS: usize = 32;
/// The margin between a box and those within it.
const PADDING: f64 = 3.0;
/// A box with less room than this inside is not divided.
const MIN_INNER_WIDTH: f64 = 56.0;
const MIN_INNER_HEIGHT: f64 = 30.0;
/// A smaller box is divided only if its name fits in the header, since a label can wrap.
const LARGE_AREA: f64 = 18_000.0;

pub struct TileValue {
    pub target: TileTarget,
    pub total: Number,
    /// `None` unless growth is shown.
    pub old_total: Option<Number>,
}

pub struct Tile {
    pub value: TileValue,
    pub bounds: Rectangle,
    /// The number of boxes around this one.
    pub level: usize,
    /// The index of the outermost box around this one, or its own.
    pub group: usize,
    /// Whether it has a header with boxes below.
    pub is_divided: bool,
}

pub struct TreemapLayout {
    /// What the whole picture stands for.
    pub whole: TileValue,
    pub bounds: Rectangle,
    /// Each box comes after the one around it.
    pub tiles: Vec<Tile>,
    /// The negative totals that would have had a box, the largest magnitude first.
    pub negatives: Vec<TileValue>,
}

pub struct LayoutBuilder<'a> {
    totals: &'a Totals<'a>,
    baseline: Option<&'a Baseline<'a>>,
    /// The subtree whose children are the outermost boxes.
    top: Scope,
    /// 0 if `top` is the only box.
    level_count: usize,
}

/// The parts of one subtree, each with its total.
#[derive(Default)]
struct Division {
    /// In the order of layout.
    positives: Vec<(TileTarget, Number)>,
    negatives: Vec<(TileTarget, Number)>,
}

pub fn get_header_height(level: usize) -> f64 {
    if level == 0 { 26.0 } else { 19.0 }
}

impl<'a> LayoutBuilder<'a> {
    pub fn new(
        totals: &'a Totals<'a>,
        baseline: Option<&'a Baseline<'a>>,
        scope: Scope,
        depth: Option<usize>,
    ) -> Result<Self> {
        let mut top = scope;
        // Roots are at depth 0, one level below the forest.
        let mut level_count = depth.map(|depth| depth.saturating_add((scope == Scope::All).into()));
        // A box that would fill the picture becomes its title.
        for _ in 0..MAX_SKIPPED_LEVELS {
            let [(child, total)] = totals.list_children(top)?[..] else { break };
            if level_count == Some(0) || total != totals.get_total(top)? {
                break;
            }
            top = Scope::Subtree(child);
            level_count = level_count.map(|count| count - 1);
        }
        Ok(Self { totals, baseline, top, level_count: level_count.unwrap_or(DEFAULT_LEVEL_COUNT) })
    }

    /// Fills `bounds`, and merges siblings that would get less than `min_area`.
    pub fn build(
        &self,
        bounds: Rectangle,
        min_area: f64,
        is_header_legible: impl Fn(&Tile) -> bool,
    ) -> Result<TreemapLayout> {
        let total = self.totals.get_total(self.top)?;
        let get_subject = || match self.top {
            Scope::All => TileTarget::Forest,
            Scope::Subtree(node) => TileTarget::Subtree(node),
        };
        let whole = self.build_amount((get_subject(), total))?;
        let mut layout = TreemapLayout { whole, bounds, tiles: Vec::new(), negatives: Vec::new() };
        let mut division = Division::default();
        if self.level_count > 0 {
            division = self.divide(self.top, bounds.area(), min_area)?;
        }
        if division.positives.is_empty() && total > Number::ZERO {
            division.positives.push((get_subject(), total));
        } else if division.negatives.is_empty() && total < Number::ZERO {
            division.negatives.push((get_subject(), total));
        }
        let mut negatives = division.negatives;
        self.push_tiles(&mut layout.tiles, division.positives, bounds, None)?;

        let mut index = 0;
        while let Some(tile) = layout.tiles.get(index) {
            if let TileTarget::Subtree(node) = tile.value.target
                && tile.level + 1 < self.level_count
            {
                let inner = get_inner_bounds(tile);
                let division = self.divide(Scope::Subtree(node), inner.area(), min_area)?;
                let has_child =
                    |part: &(TileTarget, Number)| matches!(part.0, TileTarget::Subtree(_));
                if division.positives.iter().any(has_child)
                    && inner.width >= MIN_INNER_WIDTH
                    && inner.height >= MIN_INNER_HEIGHT
                    && (inner.area() >= LARGE_AREA || is_header_legible(tile))
                {
                    self.push_tiles(&mut layout.tiles, division.positives, inner, Some(index))?;
                    layout.tiles[index].is_divided = true;
                }
                negatives.extend(division.negatives);
            }
            index += 1;
        }
        sort_by_key(&mut negatives, |part| part.1);
        let negatives = negatives.into_iter().map(|part| self.build_amount(part));
        layout.negatives = negatives.collect::<Result<_>>()?;
        Ok(layout)
    }

    fn divide(&self, scope: Scope, area: f64, min_area: f64) -> Result<Division> {
        let children = self.totals.list_children(scope)?;
        if children.is_empty() {
            return Ok(Division::default());
        }
        let child_total: Number = children.iter().map(|child| child.1).sum();
        let own_weight = self.totals.get_total(scope)? - child_total;
        let positive_total: Number = children.iter().map(|child| child.1.max(Number::ZERO)).sum();
        let min_total = (positive_total + own_weight.max(Number::ZERO)).to_f64() * min_area / area;
        let parent = if let Scope::Subtree(node) = scope { node } else { NONE };

        let mut parts = Vec::new();
        let mut small = Vec::new();
        for &(child, total) in &children {
            if total > Number::ZERO && total.to_f64() < min_total {
                small.push((child, total));
            } else if !total.is_zero() {
                parts.push((TileTarget::Subtree(child), total));
            }
        }
        if own_weight.abs().to_f64() > child_total.abs().to_f64() * 1e-14 {
            parts.push((TileTarget::OwnWeight(parent), own_weight));
        }
        match small[..] {
            [] => {}
            [(child, total)] => parts.push((TileTarget::Subtree(child), total)),
            _ => {
                let nodes = small.iter().map(|child| child.0).collect();
                let total = small.iter().map(|child| child.1).sum();
                parts.push((TileTarget::Siblings { parent, nodes }, total));
            }
        }
        parts.sort_by_key(|part| Reverse(part.1));
        let negatives = parts.split_off(parts.partition_point(|part| part.1 > Number::ZERO));
        Ok(Division { positives: parts, negatives })
    }

    fn push_tiles(
        &self,
        tiles: &mut Vec<Tile>,
        parts: Vec<(TileTarget, Number)>,
        bounds: Rectangle,
        parent: Option<usize>,
    ) -> Result<()> {
        let values: Vec<_> = parts.iter().map(|part| part.1.to_f64()).collect();
        for (part, bounds) in parts.into_iter().zip(squarify(&values, bounds)) {
            tiles.push(Tile {
                value: self.build_amount(part)?,
                bounds,
                level: parent.map_or(0, |parent| tiles[parent].level + 1),
                group: parent.map_or(tiles.len(), |parent| tiles[parent].group),
                is_divided: false,
            });
        }
        Ok(())
    }

    fn build_amount(&self, (target, total): (TileTarget, Number)) -> Result<TileValue> {
        let old_total = self.baseline.map(|baseline| baseline.get_total(&target)).transpose()?;
        Ok(TileValue { target, total, old_total })
    }
}

fn get_inner_bounds(tile: &Tile) -> Rectangle {
    let Rectangle { x, y, width, height } = tile.bounds;
    let header_height = get_header_height(tile.level);
    Rectangle {
        x: x + PADDING,
        y: y + header_height,
        width: width - 2.0 * PADDING,
        height: height - header_height - PADDING,
    }
}

impl TileValue {
    /// The change as a fraction of the old total's magnitude, which is infinite if that is 0.
    pub fn compute_growth(&self) -> Option<f64> {
        let old_total = self.old_total?;
        if old_total == self.total {
            return Some(0.0);
        }
        Some((self.total - old_total).to_f64() / old_total.abs().to_f64())
    }
}
