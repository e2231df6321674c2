//! A Stoic guest in Rust. It counts primes, and has the agent's database square the count.

#![forbid(unsafe_code)]

use std::time::Duration;
use stoic_guest::{Error, Result, Value, db_query, fuel_remaining, log, sleep};

stoic_guest::main!(count_primes);

fn count_primes() -> Result<()> {
    let primes = (2..1000u32).filter(|n| (2..*n).all(|d| n % d != 0)).count();
    log(format!("There are {primes} primes below 1000."));
    sleep(Duration::from_millis(1));

    match db_query("SELECT ?1 * ?1 AS square", &[primes.into()]) {
        Ok(rows) => log(format!("The database says {}", Value::List(rows))),
        Err(Error::Unavailable(reason)) => log(format!("No database: {reason}")),
        Err(failure) => return Err(failure),
    }
    if let Some(fuel) = fuel_remaining() {
        log(format!("{fuel} fuel is left."));
    }
    Ok(())
}
