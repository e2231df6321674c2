"""Fetches a page and, if it has changed, journals it and hands it to the analyser."""

from hashlib import sha256

from stoic import guest


def main() -> None:
    url = guest.get_config("page")
    text = guest.scrape_to_markdown(guest.http_fetch(url))
    digest = sha256(text.encode()).hexdigest()
    guest.db_exec("CREATE TABLE IF NOT EXISTS seen (hash TEXT PRIMARY KEY)")
    if guest.db_query("SELECT 1 FROM seen WHERE hash = ?", [digest]):
        return guest.log("Nothing new.")
    provenance = {"source_url": url, "fetcher_did": "did:example:scanner", "source_hash": digest}
    entry = guest.journal_insert(text, provenance=provenance)
    guest.a2a_send("analyser", {"entry": entry, "text": text})
    guest.db_exec("INSERT INTO seen VALUES (?)", [digest])
    return guest.log(f"Journalled {url} as entry {entry}.")


if __name__ == "__main__":
    main()
