//! The component model's calling convention for `stoic:guest@1.0.0`. All unsafe code is here.

use crate::Error;
use std::alloc::{self, Layout};

/// A variant whose cases hold a string: the case's number, then the string's address and length.
#[repr(C)]
pub struct Tagged(u8, *mut u8, usize);

#[link(wasm_import_module = "stoic:guest/host@1.0.0")]
unsafe extern "C" {
    #[link_name = "call"]
    fn raw_call(name: *const u8, name_len: usize, json: *const u8, json_len: usize, reply: *mut Tagged);
    #[link_name = "log"]
    fn raw_log(message: *const u8, len: usize);
    #[link_name = "fuel-remaining"]
    pub safe fn fuel_remaining() -> u64;
    pub safe fn sleep(nanoseconds: u64);
}

pub fn call(name: &str, json: &str) -> Result<String, Error> {
    let mut reply = Tagged(0, std::ptr::null_mut(), 0);
    // The host writes UTF-8, into memory of exactly that length from `cabi_realloc`.
    let text = unsafe {
        raw_call(name.as_ptr(), name.len(), json.as_ptr(), json.len(), &mut reply);
        String::from_raw_parts(reply.1, reply.2, reply.2)
    };
    match reply.0 {
        0 => Ok(text),
        1 => Err(Error::Unavailable(text)),
        _ => Err(Error::Failed(text)),
    }
}

pub fn log(message: &str) {
    unsafe { raw_log(message.as_ptr(), message.len()) }
}

/// Runs a guest's `main`. An instance runs once, so the result is never freed.
pub fn run<E: std::fmt::Display>(main: fn() -> Result<(), E>) -> *mut Tagged {
    // A panic is a trap, which would not say why.
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
    Box::into_raw(Box::new(match main() {
        Ok(()) => Tagged(0, std::ptr::null_mut(), 0),
        Err(error) => {
            let text = error.to_string().leak();
            Tagged(1, text.as_mut_ptr(), text.len())
        }
    }))
}

/// The host calls this for the memory that a reply goes in.
#[unsafe(no_mangle)]
unsafe extern "C" fn cabi_realloc(old: *mut u8, old_len: usize, align: usize, len: usize) -> *mut u8 {
    let layout = |size| Layout::from_size_align(size, align).unwrap();
    let made = match (old_len, len) {
        (_, 0) => align as *mut u8,
        (0, _) => unsafe { alloc::alloc(layout(len)) },
        _ => unsafe { alloc::realloc(old, layout(old_len), len) },
    };
    assert!(!made.is_null());
    made
}
