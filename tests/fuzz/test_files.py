"""Pages and seconds are counted as other readers count them, and a damaged file raises only `UsageError`."""

import io
import re
import wave
import zlib
from contextlib import closing, suppress

import pypdfium2

from stoic import Audio, Document, Message, UsageError
from stoic.kernel import events as ev
from stoic.kernel.documents import MEDIA_TYPES, as_read, file_from, text_in
from stoic.kernel.history import size_of
from tests.fuzz.cases import cases, mutated, soup
from tests.support.documents import CALL, pdf_bytes

FLAC = b"fLaC" + bytes(14) + (44100 << 44 | 441_000).to_bytes(8)
FRAGMENTS = [
    *(b"%PDF-", b"/Type /Page", b"/ObjStm", b"stream\n", b"endobj", b"<<", b"(", b" 9 0 R", b"-1"),
    *(zlib.compress(b"/Type/Page"), b"RIFF", b"fmt ", b"fLaC", bytes(4), b"\xff" * 4, b"\xef\xbb\xbf", b"a"),
]
IN_A_LABEL = ["/", ";", ".", " ", "\n", "image", "audio", "text", "PDF", "é", "\ud83d", "x" * 300]


def packed(rng, pdf):
    """Move some of the pages' entries into compressed streams, as newer writers do."""

    def pack(entry):
        inside = zlib.compress(rng.randbytes(rng.choice([50, 9000])).hex().encode() + entry[0])
        stream = b"<< /Type /ObjStm /Filter /FlateDecode >>\r\nstream\r\n" + inside + b"\nendstream"
        return rng.choice([entry[0], stream])

    return re.sub(rb"<< /Type /Page .*", pack, pdf)


def test_pages_are_counted_as_pdfium_counts_them():
    for rng in cases(60):
        data = pdf_bytes(*rng.choices(["", "Text."], k=rng.randint(1, 12)))
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pdf.save(rewritten := io.BytesIO())
            for each in (data, rewritten.getvalue(), packed(rng, data)):
                assert Document(each, "application/pdf").pages == len(pdf)


def test_seconds_are_counted_as_the_standard_library_counts_them():
    for rng in cases(100):
        channels, width, rate = rng.randint(1, 2), rng.randint(1, 3), rng.choice([4000, 8000, 11025])
        with wave.open(file := io.BytesIO(), "wb") as sound:
            sound.setparams((channels, width, rate, 0, "NONE", ""))
            sound.writeframes(bytes(channels * width * rng.randint(1, 20 * rate)))
            seconds = sound.getnframes() / rate
        assert abs(Audio(file.getvalue(), "audio/wav").seconds - seconds) < 1


def test_a_damaged_file_is_refused_or_can_be_measured_read_and_stored():
    samples = [pdf_bytes("One.", ""), CALL.data[:200], FLAC, "Text, é.\r\n".encode()]
    for rng in cases(1500):
        data = mutated(rng, rng.choice(samples), FRAGMENTS) if rng.random() < 0.7 else soup(rng, FRAGMENTS, 9)
        data = data[: rng.choice([None, None, rng.randint(0, len(data))])]
        ending, media_type = rng.choice(list(MEDIA_TYPES.items()))
        name = mutated(rng, f"a.{ending}", IN_A_LABEL)
        media_type = rng.choice(["", media_type, mutated(rng, media_type, IN_A_LABEL)])
        with suppress(UsageError):
            as_read(data, name, from_start=rng.random() < 0.5)
        with suppress(UsageError):
            event = ev.RunStarted((file := file_from(data, media_type, name),))
            assert size_of(Message("user", event.goal)) > 0
            assert ev.decode_event(ev.encode(event)) == event, (media_type, name)
            assert "\0" not in text_in(file).encode().decode()
