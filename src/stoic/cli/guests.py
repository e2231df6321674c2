"""`stoic run` for a guest."""

import os
from hashlib import sha256
from pathlib import Path

from stoic.cli.finding import Place, remember_store
from stoic.cli.terminal import note, print_json, prints_aside
from stoic.cli.watching import EXIT_CODES, Watcher
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
from stoic.runtime.config import new_session_id
from stoic.sandbox.box import launch
from stoic.service.building import Guest, build_guest
from stoic.service.config import FILE_NAME, Config
from stoic.service.entries import GuestEntry


def guest_meant(
    place: Place, words: list[str], model: str | None, grants: list[str], limits: Limits
) -> Guest | None:
    """A guest of the configuration, or else a file that is given in place of a goal."""
    config = place.config or Config(Path.cwd() / FILE_NAME, {}, {})
    entry = config.guests.get(place.agent or "")
    if not place.agent and len(words) == 1 and _is_guest_file(words[0]):
        file = Path(words.pop()).resolve()
        entry = next((each for each in config.guests.values() if config.locate(each.guest) == file), None)
        # Named after its whole path, so that it shares no database or mailbox with another file.
        entry = entry or GuestEntry(
            name=f"{file.stem}-{sha256(bytes(file)).hexdigest()[:6]}", guest=str(file)
        )
    elif not (place.agent or config.agents or model) and len(config.guests) == 1:
        (entry,) = config.guests.values()
    if entry is None:
        if grants:
            raise UsageError(
                "--grant is for a guest. Give its .py or .wasm file, or its folder as in scanner/."
            )
        return None
    if words:
        raise UsageError(f"{entry.name} is a guest, which takes no goal.")
    entry.capabilities = [*entry.capabilities, *grants]
    entry.model = model or entry.model
    entry.seconds = limits.seconds or entry.seconds
    entry.limits = entry.limits | dict(limits.given) | {"seconds": None}
    with prints_aside():
        guest = build_guest(config, entry, place.store)
    remember_store(guest.box.store)
    return guest


async def run_guest(guest: Guest, session: str | None, as_json: bool) -> int:
    watcher = Watcher(as_json=as_json)
    guest.box.on_suspend = guest.box.on_suspend or watcher.on_suspend
    async with guest.box as box:
        outcome = await launch(box, guest.path, session or new_session_id(), watcher)
    if as_json:
        print_json(outcome)
    else:
        note(f"{outcome.error or ''}\n{outcome.status}: session {outcome.session}".lstrip())
    return EXIT_CODES["error" if outcome.status == "out_of_fuel" else outcome.status]


def _is_guest_file(word: str) -> bool:
    return word.endswith((".py", ".wasm", "/")) and (os.path.exists(word) or word.split() == [word])
