//! A Stoic guest in Rust. It counts primes, and has the agent's database square the count.
//!
//! `host` spells out the component model's calling convention, so that this needs no crates.
//! In a larger guest, let wit-bindgen write that part.

use host::Reply;
use std::time::Duration;

fn main() -> Result<(), String> {
    let primes = (2..1000u32).filter(|n| (2..*n).all(|d| n % d != 0)).count();
    host::log(&format!("There are {primes} primes below 1000."));
    host::sleep(Duration::from_millis(1));

    let query = format!(r#"{{"sql": "SELECT ?1 * ?1 AS square", "params": [{primes}]}}"#);
    match host::call("db_query", &query) {
        Reply::Ok(rows) => host::log(&format!("The database says {rows}")),
        Reply::Unavailable(reason) => host::log(&format!("No database: {reason}")),
        Reply::Failed(reason) => return Err(reason),
    }
    if let Some(fuel) = host::fuel_remaining() {
        host::log(&format!("{fuel} fuel is left."));
    }
    Ok(())
}

mod host {
    use std::alloc::{self, Layout};
    use std::time::Duration;

    /// A variant whose cases hold a string: the case's number, then the string's address and length.
    #[repr(C)]
    struct Tagged(u8, *mut u8, usize);

    #[link(wasm_import_module = "stoic:guest/host@1.0.0")]
    unsafe extern "C" {
        #[link_name = "call"]
        fn raw_call(name: *const u8, name_len: usize, json: *const u8, json_len: usize, reply: *mut Tagged);
        #[link_name = "log"]
        fn raw_log(message: *const u8, len: usize);
        #[link_name = "fuel-remaining"]
        safe fn raw_fuel_remaining() -> u64;
        #[link_name = "sleep"]
        safe fn raw_sleep(nanoseconds: u64);
    }

    pub enum Reply {
        Ok(String),
        Unavailable(String),
        Failed(String),
    }

    pub fn call(name: &str, json: &str) -> Reply {
        let mut reply = Tagged(0, std::ptr::null_mut(), 0);
        let text = unsafe {
            raw_call(name.as_ptr(), name.len(), json.as_ptr(), json.len(), &mut reply);
            String::from_raw_parts(reply.1, reply.2, reply.2)
        };
        match reply.0 {
            0 => Reply::Ok(text),
            1 => Reply::Unavailable(text),
            _ => Reply::Failed(text),
        }
    }

    pub fn log(message: &str) {
        unsafe { raw_log(message.as_ptr(), message.len()) }
    }

    pub fn fuel_remaining() -> Option<u64> {
        Some(raw_fuel_remaining()).filter(|fuel| *fuel != u64::MAX)
    }

    pub fn sleep(time: Duration) {
        raw_sleep(time.as_nanos() as u64)
    }

    /// An instance runs once, so the result is never freed.
    #[unsafe(no_mangle)]
    extern "C" fn run() -> *mut Tagged {
        Box::into_raw(Box::new(match super::main() {
            Ok(()) => Tagged(0, std::ptr::null_mut(), 0),
            Err(text) => {
                let text = text.leak();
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
}
