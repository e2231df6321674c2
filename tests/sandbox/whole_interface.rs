//! Calls each function of the crate, and logs what it gives.

#![forbid(unsafe_code)]

use stoic_guest::*;

main!(try_all);

fn try_all() -> Result<()> {
    log(get_config("value")?);
    for text in get_config("texts")?.as_list().unwrap() {
        log(text.as_str().unwrap().parse().unwrap_or(Value::from("refused")));
    }
    log(scrape_to_markdown("<h1>Hi</h1>")?.trim());
    for raw in [r#"{"content": "a"}"#, r#"{"choices": [{"message": {"content": "b"}}]}"#, "c"] {
        log(parse_llm_response(raw));
    }

    db_exec("CREATE TABLE t (b)", &[])?;
    for length in 0..4 {
        db_exec("INSERT INTO t VALUES (?)", &[vec![255u8; length].into()])?;
    }
    let rows = db_query("SELECT b FROM t", &[])?;
    log(format!("{:?}", rows.iter().flat_map(|row| row["b"].as_bytes()).collect::<Vec<_>>()));

    let from = Provenance { source_url: "u".into(), ..Default::default() };
    let id = journal_insert("Red apples", Some(&[1.0, 0.0]), Some(&from))?;
    journal_insert("Green pears", None, None)?;
    let hit = &journal_search(&[1.0, 0.0], 1)?[0];
    log(hit.id == id && hit.distance == Some(0.0) && hit.provenance == from);
    log(&journal_search_hybrid("pears", None, 1)?[0].content);
    log(&memory_query("apples", 1)?[0].content);

    let site = get_config("site")?;
    let site = site.as_str().unwrap();
    let (url, headers) = (&format!("http://{site}/api/echo"), &[("x-key", "k")]);
    let reply = http_fetch(Request { url, headers, body: "hi", method: Some("put"), ..Default::default() })?;
    log(format!("{} {} {}", reply.status, reply.body, reply.headers["content-length"]));
    let socket = ws_connect(&format!("ws://{site}/api/ws"), None)?;
    for frame in [Frame::Text("a".into()), Frame::Binary(vec![7])] {
        ws_send(&socket, frame)?;
        loop {
            match ws_recv(&socket)? {
                Some(answer) => break log(format!("{answer:?}")),
                None => sleep(std::time::Duration::from_millis(5)),
            }
        }
    }
    ws_close(socket)?;

    log(infer("Hello?")?);
    let id = a2a_send("guest", object! {"n": 7})?;
    let task = a2a_recv()?.unwrap();
    log(format!("{} {} {:?}", task.id == id, task.payload, a2a_recv()?));
    log(mcp_call("add", object! {"x": 1, "y": 2})?);
    db_query("NONSENSE", &[]).map(drop)
}
