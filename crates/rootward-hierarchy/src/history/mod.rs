//! The tree of versions that edits make from one file.

mod apply;
mod change;
mod checkpoints;
mod cursor;
mod plan;
mod scale;
mod scale_rows;
mod timeline;

pub use change::{Change, NodeCells};
pub use plan::{MARK_COLUMN_REASON, check_column};
pub use scale::choose_places;
pub use timeline::Timeline;
