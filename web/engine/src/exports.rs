//! The calls from and to JavaScript. A request and its answer take turns in one buffer.

use std::cell::RefCell;

use serde_json::json;
use sprague::Progress;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Only reads the text, which is JSON.
    safe fn progress(start: *const u8, length: usize);
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replaces the request by its answer, and gives the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    BUFFER.with_borrow_mut(|bytes| {
        *bytes = crate::answer(&String::from_utf8_lossy(bytes)).into_bytes();
        bytes.len()
    })
}

pub fn report(Progress { work, effort, done, total, notice, .. }: Progress) {
    let share = effort.map(|effort| work.div_duration_f64(effort).min(1.0));
    let text = json!({ "share": share, "done": done, "total": total, "notice": notice }).to_string();
    progress(text.as_ptr(), text.len());
}
