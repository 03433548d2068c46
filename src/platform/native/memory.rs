//! Finding out beforehand whether memory can be had, and ending with a message when it cannot.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::Write,
};

/// Whether the system grants this much more now. Nothing is touched, so asking is cheap.
pub fn has_memory_for(bytes: usize) -> bool {
    let Ok(layout) = Layout::array::<u8>(bytes.max(1)) else { return false };
    // SAFETY: the layout is not empty, and the block is freed with the same one.
    unsafe {
        // Without `black_box` the compiler removes the pair of calls, and assumes success.
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
        !block.is_null()
    }
}

/// The system's allocator. Where that fails, the program says so and exits with code 1, and does not abort.
pub struct Allocator;

fn exit_if_null(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        _ = std::io::stderr().write_all(b"error: there is not enough memory for this board\n");
        std::process::exit(1);
    }
    block
}

// SAFETY: every call goes to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        exit_if_null(unsafe { System.realloc(block, layout, bytes) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
