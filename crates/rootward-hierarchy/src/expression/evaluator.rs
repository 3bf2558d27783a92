//! Evaluates a term for all items of a frame at once.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::arithmetic::divide;
use super::dates::extract_date_part;
use super::detail_rows::DetailRows;
use super::frame::Frame;
use super::groups::Groups;
use super::numbers::NumberVector;
use super::origin::Origin;
use super::reduce::Items;
use super::selection::Selection;
use super::shape::Shape;
use super::term::{Ancestor, Arithmetic, Attribute, Term};
use super::vector::Vector;
use crate::dataset::NONE;
use crate::error::{Error, Result};
use crate::parallel;
use crate::text::quote_text;

/// What the items of a vector are.
#[derive(Clone, Copy)]
pub enum Grain<'g> {
    /// The indexes of the frame.
    Node,
    /// The rows of this table of detail rows.
    Detail(usize),
    /// Pairs of a node and a group.
    Group(&'g Groups<'g>),
}

impl From<Option<usize>> for Grain<'_> {
    fn from(table: Option<usize>) -> Self {
        table.map_or(Self::Node, Self::Detail)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'g> {
    pub grain: Grain<'g>,
    /// What the outermost aggregates read.
    pub selection: &'g Selection,
    /// False inside an aggregate, a comparison or a group's key, where a column whose parents hold
    /// totals gives own values.
    pub is_result: bool,
}

impl<'g> Context<'g> {
    pub fn for_results(grain: Grain<'g>, selection: &'g Selection) -> Self {
        Self { grain, selection, is_result: true }
    }

    pub fn for_items(grain: Grain<'g>) -> Self {
        Self { grain, selection: Selection::ALL, is_result: false }
    }
}

#[derive(Default)]
struct TableCache<'a> {
    rows: OnceLock<Arc<DetailRows<'a>>>,
    /// Only for a frame whose indexes are not the node numbers.
    row_indexes: OnceLock<Vec<u32>>,
}

pub struct Evaluator<'a> {
    pub frame: Frame<'a>,
    tables: Vec<TableCache<'a>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(frame: Frame<'a>) -> Self {
        let tables = frame.view.source.iterate_detail_tables().map(|_| TableCache::default());
        Self { tables: tables.collect(), frame }
    }

    pub fn get_rows(&self, table: usize) -> &Arc<DetailRows<'a>> {
        self.tables[table].rows.get_or_init(|| DetailRows::new(self.frame.view, table).into())
    }

    /// The index in the frame of each row's node, or [`NONE`].
    pub fn get_row_indexes(&self, table: usize) -> &[u32] {
        let nodes = &self.get_rows(table).nodes;
        if self.frame.nodes.is_none() {
            return nodes;
        }
        let find_indexes = || self.frame.find_indexes(Cow::Borrowed(nodes)).into_owned();
        self.tables[table].row_indexes.get_or_init(find_indexes)
    }

    pub fn has_repeated_nodes(&self, table: usize) -> bool {
        self.get_rows(table).table.has_repeated_nodes()
    }

    /// The table for whose rows `term` has a value each, or `None` if it has one for each node.
    pub fn choose_table(&self, term: &Term) -> Result<Option<usize>> {
        let source = &self.frame.view.source;
        let mut chosen: Option<(usize, usize)> = None;
        for column in term.list_own_columns() {
            let Some(table) = source.find_detail_table(column) else { continue };
            match chosen {
                Some((other, _)) if other == table || !self.has_repeated_nodes(table) => {}
                Some((other, other_column)) if self.has_repeated_nodes(other) => {
                    let reason = format!(
                        "and {} are in different tables of detail rows, whose rows do not pair \
                         up; aggregate each by itself, as in sum(a) - sum(b)",
                        quote_text(source.header(column))
                    );
                    return Err(Error::invalid_argument(source.header(other_column), reason));
                }
                _ => chosen = Some((table, column)),
            }
        }
        Ok(chosen.map(|entry| entry.0))
    }

    /// Fails if `term` selects by a column whose merged rows differed and were not kept, as in a
    /// saved history of version 1.
    pub fn check_merged_columns(&self, term: &Term) -> Result<()> {
        let source = &self.frame.view.source;
        let is_lost = |column: &usize| {
            source.dataset.merge_conflicts.contains(column)
                && source.find_detail_table(*column).is_none()
        };
        let reason = "differs between rows that were merged into one node, so selecting by it would be wrong";
        match term.list_own_columns().into_iter().find(is_lost) {
            Some(column) => Err(Error::invalid_argument(source.header(column), reason)),
            None => Ok(()),
        }
    }

    pub fn get_shape<'s>(&'s self, grain: Grain<'s>) -> &'s Shape<'s> {
        if let Grain::Group(groups) = grain { &groups.shape } else { self.frame.shape() }
    }

    pub fn count_items(&self, grain: Grain<'_>) -> usize {
        match grain {
            Grain::Node => self.frame.len(),
            Grain::Detail(table) => self.get_rows(table).nodes.len(),
            Grain::Group(groups) => groups.shape.len(),
        }
    }

    pub fn evaluate(&self, term: &Term, context: Context<'_>) -> Result<Vector<'a>> {
        let view = self.frame.view;
        let node_context = Context { grain: Grain::Node, ..context };
        Ok(match (term, context.grain) {
            (_, Grain::Group(groups)) if *term == groups.term => self.evaluate_keys(groups)?,
            (&Term::Number(value), grain) => {
                NumberVector::from_constant(value, self.count_items(grain)).into()
            }
            (Term::Chain(first, rest), _) => {
                let mut result = self.evaluate_numbers(first, context)?;
                for (index, (operator, operand)) in rest.iter().enumerate() {
                    result = match (operand, context.grain) {
                        // A share reads the same values at an ancestor.
                        (
                            Term::Ancestor(ancestor, term),
                            grain @ (Grain::Node | Grain::Group(_)),
                        ) if index == 0 && term == first => {
                            self.combine_with_ancestors(result, *operator, *ancestor, grain)
                        }
                        _ => result.combine(*operator, &self.evaluate_numbers(operand, context)?),
                    };
                }
                result.into()
            }
            (Term::DatePart(part, dates), grain) => {
                let is_present = |item: usize| match grain {
                    Grain::Node => view.contains_index(self.frame.get_node(item)),
                    Grain::Detail(table) => self.get_rows(table).nodes[item] != NONE,
                    Grain::Group(_) => true,
                };
                extract_date_part(*part, &self.evaluate(dates, context)?, &is_present)?
            }
            (&Term::Attribute(Attribute::Cell(column)), Grain::Detail(table))
                if view.source.find_detail_table(column) == Some(table) =>
            {
                Vector::from_origin(Origin::Detail(self.get_rows(table).clone(), column), None)
            }
            (_, Grain::Detail(table)) => match self.evaluate_row_paths(term, table)? {
                Some(numbers) => numbers.into(),
                None => self.evaluate(term, node_context)?.gather(self.get_row_indexes(table)),
            },
            (Term::Aggregate { function, argument, comparisons }, _) => {
                self.aggregate(*function, argument.as_deref(), comparisons, context)?
            }
            (Term::Ancestor(ancestor, operand), grain) => {
                self.evaluate(operand, context)?.gather(&self.list_ancestors(*ancestor, grain))
            }
            (_, Grain::Group(groups)) => {
                let values = self.evaluate(term, node_context)?;
                self.check_grouped_cell(term, &values)?;
                values.gather(&groups.list_pair_indexes())
            }
            (&Term::Attribute(attribute), Grain::Node) => {
                Vector::from_origin(Origin::Node(view, attribute), self.frame.nodes.clone())
            }
            (Term::Depth, Grain::Node) => {
                NumberVector::from_counts(parallel::map_items(self.frame.depths(), i64::from))
                    .into()
            }
            (Term::ChildCount, Grain::Node) => {
                NumberVector::from_counts(self.count_children()).into()
            }
            (Term::LeafCount, Grain::Node) => {
                let is_leaf = parallel::map_items(&self.count_children(), |count| count == 0);
                Items { shape: self.frame.shape(), targets: None, mask: None }
                    .count(&is_leaf)
                    .into()
            }
        })
    }

    pub fn evaluate_numbers(&self, term: &Term, context: Context<'_>) -> Result<NumberVector<'a>> {
        let values = self.evaluate(term, context)?;
        if context.is_result && values.holds_totals() {
            return values.into_totals();
        }
        values.into_numbers(!context.is_result)
    }

    /// A node's sum would stand in each of its groups as if it were that group's.
    fn check_grouped_cell(&self, term: &Term, values: &Vector<'_>) -> Result<()> {
        let Term::Attribute(Attribute::Cell(column)) = *term else { return Ok(()) };
        let source = &self.frame.view.source;
        let table = source.find_detail_table(column);
        if table.is_some_and(|table| self.has_repeated_nodes(table)) && values.is_numeric() {
            let reason = "has a value for each detail row, so in groups it needs an aggregate";
            return Err(Error::invalid_argument(source.header(column), reason));
        }
        Ok(())
    }

    fn count_children(&self) -> Vec<i64> {
        let mut counts = vec![0; self.frame.len()];
        for &parent in self.frame.shape().list_parents().iter().filter(|&&parent| parent != NONE) {
            counts[parent as usize] += 1;
        }
        counts
    }

    fn combine_with_ancestors(
        &self,
        numbers: NumberVector<'a>,
        operator: Arithmetic,
        ancestor: Ancestor,
        grain: Grain<'_>,
    ) -> NumberVector<'a> {
        if let (Arithmetic::Divide, Ancestor::Parent) = (operator, ancestor) {
            let shape = self.get_shape(grain);
            return NumberVector::from_floats(shape.combine_with_parents(
                numbers.into_floats(),
                f64::NAN,
                divide,
            ));
        }
        let operand = numbers.gather(&self.list_ancestors(ancestor, grain));
        numbers.combine(operator, &operand)
    }

    /// For each node or pair, that ancestor or [`NONE`].
    fn list_ancestors<'s>(&'s self, ancestor: Ancestor, grain: Grain<'s>) -> Cow<'s, [u32]> {
        let shape = self.get_shape(grain);
        let Ancestor::AtDepth(depth) = ancestor else { return shape.list_parents() };
        let mut depths = Cow::Borrowed(self.frame.depths());
        if let Grain::Group(groups) = grain {
            depths = parallel::gather(&depths, &groups.list_pair_indexes()).into();
        }
        let select = |index: usize| if depths[index] == depth { index as u32 } else { NONE };
        shape.inherit(parallel::map_indexes(shape.len(), select)).into()
    }
}
