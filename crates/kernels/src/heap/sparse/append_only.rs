//! A vector that grows while other threads read what it holds so far.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Appends to the spare capacity of a borrowed vector, which has the new items once this is dropped.
pub struct AppendOnly<'a, T: Copy> {
    start: NonNull<T>,
    capacity: usize,
    len: AtomicUsize,
    has_writer: AtomicBool,
    vector: &'a mut Vec<T>,
}

/// The one handle that appends.
pub struct Writer<'a, T: Copy>(&'a AppendOnly<'a, T>);

// SAFETY: items below `len` are never written, and those above it are written only by the one writer and never read.
unsafe impl<T: Copy + Send + Sync> Sync for AppendOnly<'_, T> {}

impl<'a, T: Copy> AppendOnly<'a, T> {
    pub fn new(vector: &'a mut Vec<T>) -> Self {
        let start = NonNull::new(vector.as_mut_ptr()).expect("a vector's pointer is never null");
        let (capacity, len) = (vector.capacity(), AtomicUsize::new(vector.len()));
        AppendOnly { start, capacity, len, has_writer: AtomicBool::new(false), vector }
    }

    pub fn items(&self) -> &[T] {
        // SAFETY: the items below `len` were written before it was stored, and nothing writes them again.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len.load(Ordering::Acquire)) }
    }

    pub fn writer(&self) -> Writer<'_, T> {
        assert!(!self.has_writer.swap(true, Ordering::Relaxed), "there is one writer");
        Writer(self)
    }
}

impl<T: Copy> Writer<'_, T> {
    /// The vector must have had room for `items`.
    #[inline(always)]
    pub fn append(&mut self, items: &[T]) {
        let (shared, len) = (self.0, self.0.len.load(Ordering::Relaxed));
        assert!(items.len() <= shared.capacity - len, "room is reserved beforehand");
        // SAFETY: the target is spare capacity, which no reader's slice covers, and there is no other writer.
        unsafe { shared.start.add(len).as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        shared.len.store(len + items.len(), Ordering::Release);
    }
}

impl<T: Copy> Drop for AppendOnly<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the writer initialised the items up to `len`, within the capacity.
        unsafe { self.vector.set_len(*self.len.get_mut()) };
    }
}
