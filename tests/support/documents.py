"""Small, real PDFs and recordings."""

import io
import wave

from stoic import Audio, Document


def pdf_bytes(*pages, encrypted=False):
    """Each page is a line of text. An empty one holds only a drawing, as a scan does."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    kids = []
    for text in pages:
        drawn = f"BT /F 12 Tf 72 720 Td ({text}) Tj ET" if text else "72 72 200 200 re f"
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
        page = f"/MediaBox [0 0 612 792] /Contents {len(objects)} 0 R /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {page} >>")
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<00> <00>]"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock if encrypted else ''} >>"
    return f"{body}{table}{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode("latin-1")


def pdf(*pages, name="brief.pdf", **options):
    return Document(pdf_bytes(*pages, **options), "application/pdf", name=name)


def recording():
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"\xff\x00" * 800)
    return Audio(file.getvalue(), "audio/x-wav", name="call.wav")


BRIEF, CALL = pdf("The code is 4471.", "It lasts a week."), recording()
BRIEF_AS_TEXT = (
    '<document name="brief.pdf">\n[Page 1]\nThe code is 4471.\n\n[Page 2]\nIt lasts a week.\n</document>'
)
