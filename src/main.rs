use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// The system's allocator, except that memory which the system refuses leaves the question undecided. By default
/// it aborts the program. A library may not choose the allocator, so this is here.
struct ExitOnRefusal;

#[global_allocator]
static ALLOCATOR: ExitOnRefusal = ExitOnRefusal;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { refused() } else { memory }
}

#[cold]
fn refused() -> ! {
    let _ = std::io::stderr().write_all(b"undecided: the system has no more memory for this program\n");
    std::process::exit(3)
}

// SAFETY: every call goes to `System` unchanged, and `refused` neither allocates nor unwinds.
unsafe impl GlobalAlloc for ExitOnRefusal {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

fn main() -> std::process::ExitCode {
    sprague_cli::commands::main()
}
