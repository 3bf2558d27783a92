//! Moves workers to other CPUs, and pre-faults heap pages for the main thread.

use std::io;

#[cfg(target_os = "linux")]
use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
#[cfg(target_os = "linux")]
use rootward_hierarchy::ThreadPlacement;

const PAGE_BYTES: usize = 4096;
#[cfg(target_os = "linux")]
const THIS_THREAD: nix::unistd::Pid = nix::unistd::Pid::from_raw(0);

/// A worker of a query gets its affinity back once it has moved, since its own workers inherit it.
#[cfg(target_os = "linux")]
pub const QUERY_PLACEMENT: ThreadPlacement = ThreadPlacement {
    get_cpu: || sched_getcpu().ok(),
    leave_cpu: |cpu| _ = exclude_cpu(cpu).and_then(|cpus| sched_setaffinity(THIS_THREAD, &cpus)),
};

/// Linux may leave a new thread on its parent's CPU for longer than a whole run takes, so the
/// thread removes that CPU from its own affinity mask. With one CPU that fails, which is harmless.
pub fn spawn_on_other_cpu(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let work = {
        let parent_cpu = sched_getcpu();
        move || {
            _ = parent_cpu.and_then(exclude_cpu);
            work();
        }
    };
    std::thread::Builder::new().spawn(work)?;
    std::thread::yield_now();
    Ok(())
}

/// Returns the affinity that the thread had.
#[cfg(target_os = "linux")]
fn exclude_cpu(cpu: usize) -> nix::Result<CpuSet> {
    let allowed_cpus = sched_getaffinity(THIS_THREAD)?;
    let mut other_cpus = allowed_cpus;
    other_cpus.unset(cpu)?;
    sched_setaffinity(THIS_THREAD, &other_cpus).map(|()| allowed_cpus)
}

/// Touches a new heap block of each of `sizes`, and frees it. The allocator retains the pages, so
/// another thread's next allocations take no page faults, which can be half of a run in a VM.
pub fn prefault_blocks<const N: usize>(sizes: [usize; N]) {
    // All are allocated first, or a block would reuse the previous one.
    for mut block in sizes.map(Vec::<u8>::with_capacity) {
        for byte in block.spare_capacity_mut().iter_mut().step_by(PAGE_BYTES) {
            byte.write(1);
        }
        std::hint::black_box(block);
    }
}
