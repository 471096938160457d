//! A vector that grows while other threads read what it holds so far.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Appends to the spare capacity of a borrowed vector, which has the new items once the tape is dropped.
pub struct Tape<'a, T: Copy> {
    start: NonNull<T>,
    capacity: usize,
    len: AtomicUsize,
    /// Held while appending.
    vector: Mutex<&'a mut Vec<T>>,
}

// SAFETY: items below `len` are never written, and those above it are written only under the lock and never read.
unsafe impl<T: Copy + Send + Sync> Sync for Tape<'_, T> {}

impl<'a, T: Copy> Tape<'a, T> {
    pub fn new(vector: &'a mut Vec<T>) -> Self {
        let start = NonNull::new(vector.as_mut_ptr()).expect("a vector's pointer is never null");
        let (capacity, len) = (vector.capacity(), AtomicUsize::new(vector.len()));
        Tape { start, capacity, len, vector: Mutex::new(vector) }
    }

    pub fn items(&self) -> &[T] {
        // SAFETY: the items below `len` were written before it was stored, and nothing writes them again.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len.load(Ordering::Acquire)) }
    }

    /// The vector must have had room for `items`.
    pub fn append(&self, items: &[T]) {
        let _writer = self.vector.lock().unwrap_or_else(PoisonError::into_inner);
        let len = self.len.load(Ordering::Relaxed);
        assert!(items.len() <= self.capacity - len, "room is reserved before a tape is made");
        // SAFETY: the target is spare capacity, which no reader's slice covers and the lock keeps from other writers.
        unsafe { self.start.add(len).as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.len.store(len + items.len(), Ordering::Release);
    }
}

impl<T: Copy> Drop for Tape<'_, T> {
    fn drop(&mut self) {
        let vector = self.vector.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: `append` initialised the items up to `len`, within the capacity.
        unsafe { vector.set_len(*self.len.get_mut()) };
    }
}
