//! Runs tasks that create more tasks, on every core.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::parallel::run_workers;

/// Tasks wait for the disk, so more threads than cores keep it busy.
const THREADS_PER_CORE: usize = 3;
const MAX_THREADS: usize = 64;

struct State<T> {
    tasks: Vec<T>,
    running_count: usize,
    waiting_count: usize,
}

struct WorkStack<T> {
    state: Mutex<State<T>>,
    state_changed: Condvar,
}

/// Runs `tasks`, and those that `run_task` appends to its second argument, newest first. Returns
/// the results in no particular order.
pub fn run_tasks<T: Send, R: Send>(
    tasks: Vec<T>,
    run_task: impl Fn(T, &mut Vec<T>) -> R + Sync,
) -> Vec<R> {
    let state = Mutex::new(State { tasks, running_count: 0, waiting_count: 0 });
    let stack = WorkStack { state, state_changed: Condvar::new() };
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    let thread_count = (core_count * THREADS_PER_CORE).min(MAX_THREADS);
    let results = Mutex::new(Vec::new());
    run_workers(thread_count, &|| {
        let own_results = stack.run_worker(&run_task);
        results.lock().unwrap_or_else(PoisonError::into_inner).extend(own_results);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl<T> WorkStack<T> {
    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_worker<R>(&self, run_task: &impl Fn(T, &mut Vec<T>) -> R) -> Vec<R> {
        let mut results = Vec::new();
        let mut new_tasks = Vec::new();
        let mut state = self.lock();
        loop {
            if let Some(task) = state.tasks.pop() {
                if state.waiting_count > 0 && !state.tasks.is_empty() {
                    self.state_changed.notify_one();
                }
                state.running_count += 1;
                drop(state);
                let result = catch_unwind(AssertUnwindSafe(|| run_task(task, &mut new_tasks)));
                state = self.lock();
                state.running_count -= 1;
                state.tasks.append(&mut new_tasks);
                // After a panic, the other threads must not wait for this one.
                results.push(result.unwrap_or_else(|panic| {
                    self.state_changed.notify_all();
                    resume_unwind(panic)
                }));
            } else if state.running_count == 0 {
                self.state_changed.notify_all();
                return results;
            } else {
                state.waiting_count += 1;
                state = self.state_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiting_count -= 1;
            }
        }
    }
}
