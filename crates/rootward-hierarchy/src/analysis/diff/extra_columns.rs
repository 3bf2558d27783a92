//! The columns that [`DiffOptions::columns`](super::DiffOptions::columns) adds to a diff.

use std::sync::Arc;

use super::pairs::Pair;
use super::report::Comparison;
use crate::analysis::{build_cell_column, share_nodes};
use crate::error::{Error, Result};
use crate::expression::Expression;
use crate::report::{Column, ValueKind};
use crate::value::Value;

const CHANGED_COLUMNS: &str = "changed_columns()";

impl<'a> Comparison<'a> {
    pub fn build_extra_columns(
        self: &Arc<Self>,
        expressions: &[Expression],
        pairs: &Arc<Vec<Pair>>,
    ) -> Result<Vec<Column<'a>>> {
        let mut columns = Vec::new();
        for expression in expressions {
            let text = expression.as_str().trim();
            let nodes = share_nodes(pairs.iter().map(|pair| pair.new).collect::<Vec<_>>());
            if text == "*" {
                for column in self.new.iterate_columns() {
                    columns.push(build_cell_column(self.new, column, &nodes)?);
                }
            } else if let Some(header) = self.parse_changed_columns(text)? {
                let (comparison, pairs) = (self.clone(), pairs.clone());
                columns.push(Column::new(header, ValueKind::Text, move |row| {
                    let headers: Vec<_> = comparison.cells.iterate_changed(pairs[row]).collect();
                    Value::from_text(headers.join(", "))
                }));
            } else {
                let column = self.new.evaluate_column(expression, &nodes)?;
                let is_name = expression.find_column(self.new) == Some(self.new.source.name_column);
                columns.push(if is_name {
                    self.build_name_column(column.header, pairs)
                } else {
                    column
                });
            }
        }
        Ok(columns)
    }

    /// Returns the header if `text` is `changed_columns()`, which may have an alias.
    fn parse_changed_columns(&self, text: &str) -> Result<Option<String>> {
        let parts = text.split_at_checked(CHANGED_COLUMNS.len());
        let Some((_, rest)) = parts.filter(|(call, _)| call.eq_ignore_ascii_case(CHANGED_COLUMNS))
        else {
            return Ok(None);
        };
        match rest.split_whitespace().next() {
            None => Ok(Some(text.into())),
            // An alias is parsed the same after any call.
            Some(word) if word.eq_ignore_ascii_case("as") => {
                Ok(Some(Expression::from(format!("count(){rest}")).resolve(self.new)?.header))
            }
            Some(_) => {
                Err(Error::invalid_argument(text, "may have only an alias after changed_columns()"))
            }
        }
    }

    /// A removed node has no later side, and keeps the name that it had.
    fn build_name_column(&self, header: String, pairs: &Arc<Vec<Pair>>) -> Column<'a> {
        let (old, new, pairs) = (self.old, self.new, pairs.clone());
        Column::new(header, ValueKind::Text, move |row| {
            let (view, node) = pairs[row].select_side(old, new);
            Value::from_text(view.get_name(node))
        })
    }
}
