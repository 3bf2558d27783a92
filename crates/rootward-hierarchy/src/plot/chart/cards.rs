//! The content of each box of a chart.

use std::cmp::Reverse;

use super::changes::{Changes, NodeChange};
use crate::analysis::Entry;
use crate::dataset::NONE;
use crate::error::Result;
use crate::plot::captions::Captions;
use crate::plot::layout::TileValue;
use crate::plot::target::TileTarget;
use crate::plot::typography::Font;
use crate::sort::sort_by_key;
use crate::text::format_readable_number;

pub const CARD_WIDTH: f64 = 216.0;
pub const INSET: f64 = 9.0;
pub const TEXT_WIDTH: f64 = CARD_WIDTH - 2.0 * INSET;
pub const LINE_HEIGHT: f64 = 17.0;
pub const NAME_FONT: Font = Font { size: 13.0, is_bold: true };
pub const DETAIL_FONT: Font = Font { size: 12.0, is_bold: false };
const MAX_WRAPPED_LINES: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CardKind {
    #[default]
    Unchanged,
    Moved,
    MovedOut,
    Added,
    Removed,
    /// The siblings that have no box of their own.
    Remainder,
}

/// The first card is the virtual parent of the top ones, and each other comes after its parent.
#[derive(Default)]
pub struct Card {
    pub kind: CardKind,
    pub level: usize,
    pub children: Vec<usize>,
    pub name_lines: Vec<String>,
    /// The total, then the change, then what is hidden.
    pub detail_lines: Vec<String>,
    pub tooltip: String,
}

impl Card {
    pub fn height(&self) -> f64 {
        (self.name_lines.len() + self.detail_lines.len()) as f64 * LINE_HEIGHT + 12.0
    }
}

pub struct CardBuilder<'a> {
    pub captions: &'a Captions<'a>,
    pub changes: Option<&'a Changes<'a>>,
}

impl CardBuilder<'_> {
    /// Entry `i` becomes card `i`, and the remainders come last.
    pub fn build_cards(&self, entries: &[Entry]) -> Result<Vec<Card>> {
        let mut cards = Vec::new();
        let mut remainders = Vec::new();
        for entry in entries {
            let mut card =
                if entry.node == NONE { Card::default() } else { self.build_card(entry)? };
            card.children.clone_from(&entry.shown);
            sort_by_key(&mut card.children, |&child| {
                (self.is_departed(entries[child].node), Reverse(entries[child].total.abs()))
            });
            if entry.has_remainder() {
                card.children.push(entries.len() + remainders.len());
                remainders.push(self.build_remainder(entry));
            }
            cards.push(card);
        }
        cards.append(&mut remainders);
        Ok(cards)
    }

    fn is_departed(&self, node: u32) -> bool {
        self.changes.is_some_and(|changes| changes.to_departed(node).is_some())
    }

    fn build_card(&self, entry: &Entry) -> Result<Card> {
        let departed = self.changes.and_then(|changes| changes.to_departed(entry.node));
        let old_captions =
            self.changes.map(|changes| Captions { view: changes.old, ..*self.captions });
        let old_captions = old_captions.as_ref().unwrap_or(self.captions);
        let captions = if departed.is_some() { old_captions } else { self.captions };
        let target = TileTarget::Subtree(departed.unwrap_or(entry.node));
        let change = self.changes.and_then(|changes| changes.classify_node(entry.node));
        let has_growth = matches!(change, None | Some(NodeChange::Moved { .. }));
        let changes = self.changes.filter(|_| has_growth);
        let old_total = changes.map(|changes| changes.baseline.get_total(&target)).transpose()?;
        let value = TileValue { target, total: entry.total, old_total };
        let format_parent = |captions: &Captions<'_>, parent| match parent {
            NONE => "the top level".into(),
            _ => captions.format_label(&TileTarget::Subtree(parent)),
        };
        let (kind, note) = match change {
            None => (CardKind::Unchanged, String::new()),
            Some(NodeChange::Added) => (CardKind::Added, "added".into()),
            Some(NodeChange::Removed) => (CardKind::Removed, "removed".into()),
            Some(NodeChange::Moved { old_parent }) => {
                (CardKind::Moved, format!("moved from {}", format_parent(old_captions, old_parent)))
            }
            Some(NodeChange::MovedOut { new_parent }) => (
                CardKind::MovedOut,
                format!("moved to {}", format_parent(self.captions, new_parent)),
            ),
        };
        let mut detail_lines = wrap_lines(&captions.format_total(&value), DETAIL_FONT);
        detail_lines.extend(wrap_lines(&note, DETAIL_FONT));
        if entry.shown.is_empty() && !entry.hidden.is_empty() {
            let text = format!(
                "{} directly below{}",
                format_more(entry),
                self.format_hidden_changes(entry)
            );
            detail_lines.extend(wrap_lines(&text, DETAIL_FONT));
        }
        Ok(Card {
            kind,
            level: entry.level,
            children: Vec::new(),
            name_lines: wrap_lines(&captions.format_label(&value.target), NAME_FONT),
            detail_lines,
            tooltip: format!("{}\n{note}", captions.format_tooltip(&value)).trim_end().into(),
        })
    }

    fn build_remainder(&self, parent: &Entry) -> Card {
        let present = parent.hidden.iter().filter(|child| !self.is_departed(child.node));
        let total = self.captions.format_number(present.map(|child| child.total).sum());
        let name = format_more(parent) + &self.format_hidden_changes(parent);
        Card {
            kind: CardKind::Remainder,
            level: parent.level + 1,
            children: Vec::new(),
            name_lines: wrap_lines(&name, NAME_FONT),
            detail_lines: wrap_lines(&total, DETAIL_FONT),
            tooltip: format!("{name}\n{total}"),
        }
    }

    fn format_hidden_changes(&self, parent: &Entry) -> String {
        let Some(changes) = self.changes else { return String::new() };
        match parent.hidden.iter().map(|child| changes.count_changes(child.node)).sum() {
            0_usize => String::new(),
            1 => " (1 change)".into(),
            count => format!(" ({} changes)", format_readable_number(count, None)),
        }
    }
}

fn format_more(parent: &Entry) -> String {
    format!("{} more", format_readable_number(parent.hidden.len(), None))
}

fn wrap_lines(text: &str, font: Font) -> Vec<String> {
    if text.is_empty() { Vec::new() } else { font.wrap_text(text, TEXT_WIDTH, MAX_WRAPPED_LINES).0 }
}
