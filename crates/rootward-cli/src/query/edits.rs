//! Turns a statement into an edit.

use anyhow::{Result, anyhow, bail};
use rootward_hierarchy::text::quote_text;
use rootward_hierarchy::{
    Decimal, Edit, EmptyCells, OptionValue, Quantity, ReadOptions, UpdateOptions, View,
};

use super::queries::{find_node, parse_filter};
use super::syntax::grammar::{EditKind, TABLE_INPUT};
use super::syntax::parser::Statement;

pub fn build_edit(kind: EditKind, statement: &Statement<'_>, view: &View) -> Result<Edit> {
    let find_target = || find_node(view, statement.get_required(0));
    let find_parent = || find_node(view, statement.get_option("--under").unwrap_or_default());
    Ok(match kind {
        EditKind::Add => Edit::Add {
            id: statement.get_required(0).into(),
            parent: find_parent()?,
            weight: statement
                .get_option("--weight")
                .map(Quantity::parse_optional)
                .transpose()?
                .flatten(),
            name: statement.get_option("--name").map(String::from),
        },
        EditKind::Set => {
            let node = find_target()?;
            let value = statement.get_required(1);
            match statement.get_option("--column") {
                Some(column) => Edit::SetCell { node, column: column.into(), value: value.into() },
                None => Edit::SetWeight { node, weight: Quantity::parse_optional(value)? },
            }
        }
        EditKind::Scale => Edit::ScaleWhere {
            node: find_target()?,
            factor: parse_factor(statement.get_required(1))?,
            filter: parse_filter(statement)?,
        },
        EditKind::Cut => Edit::Cut { node: find_target()? },
        EditKind::Move => Edit::Move { node: find_target()?, parent: find_parent()? },
        EditKind::Remove => Edit::Remove {
            node: find_target()?,
            keep_children: statement.has_flag("--keep-children"),
        },
        EditKind::Mark => Edit::Mark { node: find_target()? },
        EditKind::Unmark => Edit::Unmark { node: find_target()? },
        EditKind::Toggle => Edit::Toggle { node: find_target()? },
        EditKind::Scatter => Edit::Scatter { node: find_target()? },
        EditKind::Clear => Edit::Clear { node: find_target()? },
    })
}

pub fn parse_update_options(statement: &Statement<'_>) -> Result<UpdateOptions> {
    let empty_cells = match statement.get_option("--empty-cells") {
        None => None,
        Some("keep") => Some(EmptyCells::Keep),
        Some("clear") => Some(EmptyCells::Clear),
        Some(text) => bail!("--empty-cells takes keep or clear, not {}", quote_text(text)),
    };
    Ok(UpdateOptions { empty_cells, file: parse_file_options(statement)? })
}

/// The options that say how the FILE of `attach` or `update` is read.
pub fn parse_file_options(statement: &Statement<'_>) -> Result<ReadOptions> {
    let settings = TABLE_INPUT.iter().filter_map(|option| {
        let text = statement.get_option(option.name)?;
        let value = match option.value {
            "" => OptionValue::Flag(true),
            _ => OptionValue::Text(text.into()),
        };
        Some((option.name.trim_prefix("--").replace('-', "_"), value))
    });
    Ok(ReadOptions::from_settings(settings)?)
}

/// A percentage is rejected, since `10%` could mean a tenth or a tenth more.
fn parse_factor(text: &str) -> Result<Decimal> {
    let factor =
        text.parse::<Quantity>().ok().and_then(|quantity| quantity.to_plain_number()?.to_decimal());
    factor.ok_or_else(|| {
        anyhow!("{} is not a factor; 0.9 is a cut of 10%, and 1.05 a rise of 5%", quote_text(text))
    })
}
