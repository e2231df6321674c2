//! The guest's side of Stoic's sandbox. These are the functions of Python's `stoic.guest`.
//!
//! ```ignore
//! use stoic_guest::{Result, db_query, log};
//!
//! stoic_guest::main!(count);
//!
//! fn count() -> Result<()> {
//!     log(&db_query("SELECT ? + 1 AS n", &[41.into()])?[0]["n"]);
//!     Ok(())
//! }
//! ```

#![deny(unsafe_code)]

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod abi;
mod parse;
mod value;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;
pub use value::Value;

/// Names the function that the host runs. It returns `Result<(), E>`, and an error's text ends the run.
#[macro_export]
macro_rules! main {
    ($main:path) => {
        #[unsafe(export_name = "run")]
        extern "C" fn __stoic_run() -> *mut $crate::abi::Tagged {
            $crate::abi::run($main)
        }
    };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The capability that the call needs was not granted.
    Unavailable(String),
    /// The host refused the call, or could not carry it out.
    Failed(String),
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Unavailable(reason) | Self::Failed(reason)) = self;
        out.write_str(reason)
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;

/// Where a journal's entry was fetched from, and by what.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provenance {
    pub source_url: String,
    pub fetcher_did: String,
    pub source_hash: String,
}

/// An entry that a search of the journal has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub id: i64,
    pub content: String,
    pub score: f64,
    pub distance: Option<f64>,
    pub provenance: Provenance,
}

/// What `http_fetch` sends. Fill in what you need, and end with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct Request<'a> {
    pub url: &'a str,
    pub body: &'a str,
    /// What the request is for, in words, for the sandbox's `intent_policy`.
    pub intent: Option<&'a str>,
    /// By default GET, or POST if there is a body.
    pub method: Option<&'a str>,
    pub headers: &'a [(&'a str, &'a str)],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub body: String,
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub url: String,
}

/// An open WebSocket. It lasts until it is closed, or the run ends.
#[derive(Debug)]
pub struct Socket(i64);

#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    Text(String),
    Binary(Vec<u8>),
}

/// A task from this agent's mailbox.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub id: String,
    pub sender: String,
    pub payload: Value,
}

/// Adds a line to the run's log.
pub fn log(message: impl Display) {
    abi::log(&message.to_string())
}

/// Gives the fuel that is left, or `None` if the run is not metered.
pub fn fuel_remaining() -> Option<u64> {
    Some(abi::fuel_remaining()).filter(|fuel| *fuel != u64::MAX)
}

/// Waits. The time counts against the run's deadline.
pub fn sleep(time: Duration) {
    abi::sleep(time.as_nanos().try_into().unwrap_or(u64::MAX))
}

/// Calls any host function by its name, with an object of its arguments.
pub fn call(name: &str, arguments: Value) -> Result<Value> {
    abi::call(name, &arguments.to_string())?.parse()
}

/// Gives a value from the sandbox's `config=`, or `Null`.
pub fn get_config(key: &str) -> Result<Value> {
    call("get_config", object! {"key": key})
}

/// Turns a page of HTML into Markdown.
pub fn scrape_to_markdown(html: &str) -> Result<String> {
    text(&call("scrape_to_markdown", object! {"html": html})?)
}

/// Gives the text of an Ollama, llama.cpp or OpenAI-style reply. Anything else comes back as it is.
pub fn parse_llm_response(raw: &str) -> String {
    let reply: Value = raw.parse().unwrap_or_default();
    let choice = &reply["choices"][0];
    let places = [&choice["message"]["content"], &choice["text"], &reply["message"]["content"]];
    let mut places = places.into_iter().chain([&reply["response"], &reply["content"]]);
    places.find_map(Value::as_str).unwrap_or(raw).into()
}

/// Reads from the agent's own SQLite database. Each row is an object.
pub fn db_query(sql: &str, params: &[Value]) -> Result<Vec<Value>> {
    Ok(read(&call("db_query", object! {"sql": sql, "params": params})?, Value::as_list)?.to_vec())
}

/// Runs one statement that writes, and gives the number of rows that it changed.
pub fn db_exec(sql: &str, params: &[Value]) -> Result<i64> {
    read(&call("db_exec", object! {"sql": sql, "params": params})?, Value::as_i64)
}

/// Adds an entry to the agent's journal, and gives its id.
pub fn journal_insert(
    content: &str,
    embedding: Option<&[f32]>,
    provenance: Option<&Provenance>,
) -> Result<i64> {
    let provenance = provenance.map(|from| {
        object! {"source_url": &from.source_url, "fetcher_did": &from.fetcher_did, "source_hash": &from.source_hash}
    });
    let arguments =
        object! {"content": content, "embedding": embedding.map(numbers), "provenance": provenance};
    read(&call("journal_insert", arguments)?, Value::as_i64)
}

/// Finds the journal's entries that are nearest to an embedding, nearest first.
pub fn journal_search(embedding: &[f32], limit: usize) -> Result<Vec<Hit>> {
    hits(&call("journal_search", object! {"embedding": numbers(embedding), "limit": limit})?)
}

/// Searches the journal as `memory_query` does and, given an embedding, by that too.
pub fn journal_search_hybrid(text: &str, embedding: Option<&[f32]>, limit: usize) -> Result<Vec<Hit>> {
    let arguments = object! {"text": text, "embedding": embedding.map(numbers), "limit": limit};
    hits(&call("journal_search_hybrid", arguments)?)
}

/// Searches the journal by keywords and, if the host has the `embed` extra, by meaning too.
pub fn memory_query(query: &str, top_k: usize) -> Result<Vec<Hit>> {
    hits(&call("memory_query", object! {"query": query, "top_k": top_k})?)
}

/// Calls a tool of one of the sandbox's MCP servers, and gives the text of its result.
pub fn mcp_call(tool: &str, arguments: Value) -> Result<String> {
    text(&call("mcp_call", object! {"tool": tool, "arguments": arguments})?)
}

/// Sends a request. A status of 400 or more is an error. A JSON body is labelled as JSON.
pub fn http_fetch(request: Request) -> Result<Response> {
    let Request { url, body, intent, method, headers } = request;
    let method = method.unwrap_or(if body.is_empty() { "GET" } else { "POST" }).to_uppercase();
    let headers = Value::Object(headers.iter().map(|&(name, value)| (name.into(), value.into())).collect());
    let arguments =
        object! {"url": url, "body": body, "intent": intent, "method": method, "headers": headers};
    let reply = call("http_fetch", arguments)?;
    let headers = read(&reply["headers"], Value::as_object)?.iter();
    Ok(Response {
        body: text(&reply["body"])?,
        status: read(&reply["status"], Value::as_i64)? as u16,
        headers: headers.map(|(name, value)| Ok((name.clone(), text(value)?))).collect::<Result<_>>()?,
        url: text(&reply["url"])?,
    })
}

/// Opens a WebSocket.
pub fn ws_connect(url: &str, intent: Option<&str>) -> Result<Socket> {
    read(&call("ws_connect", object! {"url": url, "intent": intent})?, Value::as_i64).map(Socket)
}

/// Sends a frame.
pub fn ws_send(socket: &Socket, frame: Frame) -> Result<()> {
    let frame = match frame {
        Frame::Text(text) => Value::Text(text),
        Frame::Binary(bytes) => Value::Bytes(bytes),
    };
    call("ws_send", object! {"handle": socket.0, "frame": frame}).map(drop)
}

/// Gives the next frame, or `None` if none has come. It never waits.
pub fn ws_recv(socket: &Socket) -> Result<Option<Frame>> {
    Ok(match call("ws_recv", object! {"handle": socket.0})? {
        Value::Null => None,
        Value::Bytes(bytes) => Some(Frame::Binary(bytes)),
        other => Some(Frame::Text(text(&other)?)),
    })
}

/// Closes a WebSocket.
pub fn ws_close(socket: Socket) -> Result<()> {
    call("ws_close", object! {"handle": socket.0}).map(drop)
}

/// Asks the agent's model, and gives its answer.
pub fn infer(prompt: &str) -> Result<String> {
    text(&call("infer", object! {"prompt": prompt})?)
}

/// Leaves a task for another agent, and gives its id.
pub fn a2a_send(agent: &str, payload: impl Into<Value>) -> Result<String> {
    text(&call("a2a_send", object! {"agent": agent, "payload": payload.into()})?)
}

/// Takes the next task, if there is one. It is delivered again unless this run completes.
pub fn a2a_recv() -> Result<Option<Task>> {
    Ok(match call("a2a_recv", object! {})? {
        Value::Null => None,
        task => Some(Task {
            id: text(&task["id"])?,
            sender: text(&task["sender"])?,
            payload: task["payload"].clone(),
        }),
    })
}

/// A hook of the host's may replace a reply with anything, so each is checked.
fn read<'a, T>(value: &'a Value, as_type: fn(&'a Value) -> Option<T>) -> Result<T> {
    as_type(value).ok_or_else(|| Error::Failed(format!("The host's reply has an unexpected shape: {value}")))
}

fn text(value: &Value) -> Result<String> {
    read(value, Value::as_str).map(String::from)
}

fn numbers(embedding: &[f32]) -> Value {
    Value::List(embedding.iter().map(|&number| number.into()).collect())
}

fn hits(reply: &Value) -> Result<Vec<Hit>> {
    let hit = |found: &Value| {
        let from = &found["provenance"];
        Ok(Hit {
            id: read(&found["id"], Value::as_i64)?,
            content: text(&found["content"])?,
            score: read(&found["score"], Value::as_f64)?,
            distance: found["distance"].as_f64(),
            provenance: Provenance {
                source_url: text(&from["source_url"])?,
                fetcher_did: text(&from["fetcher_did"])?,
                source_hash: text(&from["source_hash"])?,
            },
        })
    };
    read(reply, Value::as_list)?.iter().map(hit).collect()
}
