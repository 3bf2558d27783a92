//! The module `rootward._native`. It converts between Python, Arrow and `rootward-hierarchy`.
//!
//! Each call converts its arguments, releases the GIL for the work, and converts the result.

#![deny(unsafe_code)]

mod arguments;
mod array_values;
mod edits;
mod errors;
mod frame;
mod hierarchy;
mod inputs;
mod memory;
mod nodes;
#[cfg(target_os = "linux")]
mod placement;
mod state;
mod table;
mod values;
mod view;
mod worker;

use pyo3::prelude::*;

/// Its huge pages save most of the page faults of a large frame.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::hierarchy::{_restore, Hierarchy};
    #[pymodule_export]
    use crate::inputs::read;
    #[pymodule_export]
    use crate::table::_ArrowTable;
    #[pymodule_export]
    use crate::view::View;

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "it is Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn initialize_module(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        rootward_hierarchy::silence_codec_panics();
        #[cfg(target_os = "linux")]
        crate::placement::PLACEMENT.install();
        Ok(())
    }

    /// Panics, so that tests can check that an installed build unwinds.
    #[pyfunction]
    fn _panic(py: Python<'_>, on_worker: bool) -> PyResult<()> {
        crate::worker::run_work(py, on_worker, |_| panic!("a test asked for it"))
    }
}
