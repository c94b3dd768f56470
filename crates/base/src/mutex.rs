//! Taking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What threads share, even if one of them has panicked.
#[inline]
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
