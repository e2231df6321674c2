import subprocess
from dataclasses import dataclass
from datetime import date

from stoic import Flow, Signal, workflow
from tests.fuzz.cases import cases, soup

TEXT = [*"a1é🙂 \"'\\{}[]:,\n\0", "null", "true", "NaN", "\\ud800", "**********", '"sha256":"']


@dataclass
class Parcel:
    label: str
    due: date
    counts: dict[int, set[str]]


class Refused(Exception):
    def __init__(self, code, *, why):
        super().__init__(f"{code}: {why}")
        self.code = code


def plain(rng, depth=2):
    match rng.randrange(4 if depth else 2):
        case 0:
            return soup(rng, TEXT, 3)
        case 1:
            return rng.choice((None, True, 0, -(2**70), 1.0, 1e-300, ""))
        case 2:
            return [plain(rng, depth - 1) for _ in range(rng.randrange(3))]
    return {rng.choice([*TEXT, "files_at", "others"]): plain(rng, depth - 1) for _ in range(rng.randrange(3))}


def error(rng):
    text = soup(rng, TEXT, 3)
    return rng.choice(
        (
            ValueError(plain(rng), plain(rng)),
            KeyError((text, 1)),
            OSError(2, text, text),
            UnicodeDecodeError("utf-8", b"\xff", 0, 1, text),
            subprocess.CalledProcessError(1, [text], b"\xff"),
            Refused(plain(rng), why=text),
            ExceptionGroup(text, [KeyError(text), Refused(1, why=text)]),
        )
    )


async def test_the_code_gets_what_a_step_gave_or_raised_both_at_first_and_on_a_wake():
    for rng in cases(8):
        values = [plain(rng) for _ in range(10)]
        parcels = [
            Parcel(soup(rng, TEXT, 3), date(2026, 1, n), {n: set(rng.sample(TEXT, 3))}) for n in (1, 2)
        ]
        await check(values, parcels, [error(rng) for _ in range(6)])


async def check(values, parcels, errors):
    async def untyped(number: int):
        return values[number]

    async def typed(number: int) -> Parcel:
        return parcels[number]

    async def failing(number: int):
        raise errors[number]

    @workflow(store=":memory:")
    async def job(flow: Flow) -> None:
        assert [repr(await flow.step(untyped, n)) for n in range(len(values))] == list(map(repr, values))
        assert [await flow.step(typed, n) for n in range(len(parcels))] == parcels
        for number, raised in enumerate(errors):
            try:
                caught = await flow.step(failing, number)
            except type(raised) as again:
                caught = again
            assert str(caught) == str(raised)
        await flow.wait("go")

    async with job:
        assert (await job.run(session="s")).status == "suspended"
        await job.signal("s", Signal("go", "Go on."))
        assert (await job.wake("s")).status == "completed"
