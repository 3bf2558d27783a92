//! Starts scoped worker threads.

use std::sync::OnceLock;
use std::thread;

/// How a program moves a new thread off its parent's CPU. In a virtual machine, Linux may leave it
/// there for longer than the work takes. The library itself never changes a thread's affinity.
#[derive(Debug)]
pub struct ThreadPlacement {
    /// Returns the CPU of the calling thread.
    pub get_cpu: fn() -> Option<usize>,
    /// Moves the calling thread from this CPU to another one.
    pub leave_cpu: fn(usize),
}

static PLACEMENT: OnceLock<ThreadPlacement> = OnceLock::new();

impl ThreadPlacement {
    /// Applies it to every later worker of the process. Only the first call has an effect. O(1).
    pub fn install(self) {
        PLACEMENT.get_or_init(|| self);
    }
}

/// Calls `run_worker` on up to `thread_count` threads, of which the calling thread is one.
pub fn run_workers(thread_count: usize, run_worker: &(dyn Fn() + Sync)) {
    if thread_count <= 1 {
        return run_worker();
    }
    let origin = PLACEMENT.get().and_then(|placement| Some((placement, (placement.get_cpu)()?)));
    let start_worker = || {
        if let Some((placement, cpu)) = origin
            && (placement.get_cpu)() == Some(cpu)
        {
            (placement.leave_cpu)(cpu);
        }
        run_worker();
    };
    thread::scope(|scope| {
        let spawn_worker = |_| thread::Builder::new().spawn_scoped(scope, start_worker).ok();
        let workers: Vec<_> = (1..thread_count).map_while(spawn_worker).collect();
        if origin.is_some() {
            // A worker on this CPU has to run before it can leave.
            thread::yield_now();
        }
        run_worker();
        for worker in workers {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
