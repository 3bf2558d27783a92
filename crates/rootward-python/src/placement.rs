//! Moves the library's workers off the CPU of the thread that starts them.

use nix::sched::{sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;
use rootward_hierarchy::ThreadPlacement;

pub const PLACEMENT: ThreadPlacement =
    ThreadPlacement { get_cpu: || sched_getcpu().ok(), leave_cpu: |cpu| _ = leave_cpu(cpu) };

/// The thread ends up with the affinity that it had. With one CPU this fails, which is harmless.
fn leave_cpu(cpu: usize) -> nix::Result<()> {
    let this_thread = Pid::from_raw(0);
    let allowed_cpus = sched_getaffinity(this_thread)?;
    let mut other_cpus = allowed_cpus;
    other_cpus.unset(cpu)?;
    sched_setaffinity(this_thread, &other_cpus)?;
    sched_setaffinity(this_thread, &allowed_cpus)
}
