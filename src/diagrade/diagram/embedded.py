"""The draw.io document that a PNG or an SVG carries, if it was exported with a copy of it."""

import struct
from collections.abc import Iterator
from urllib.parse import unquote_plus
from xml.etree.ElementTree import Element

from diagrade.diagram.documents import BYTES_PER_MB, FIX, inflate, unpacked
from diagrade.errors import UserError, require
from diagrade.limits import Limits

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYS = (b"mxfile", b"mxGraphModel")


def in_png(png: bytes, name: str, limits: Limits) -> Element | None:
    for kind, body in _text_chunks(png):
        key, _, value = body.partition(b"\0")
        if key in _KEYS:
            data = _chunk_text(kind, value, name, limits)
            limits.check("xml_mb", len(data) / BYTES_PER_MB, f"{name}: the diagram in it")
            try:
                text = data.decode()
            except UnicodeDecodeError as error:
                raise UserError(f"{name}: the diagram in it is damaged. {FIX}") from error
            # draw.io's older export server wrote each space as a plus sign.
            spaceless = text.startswith("%") and "%20" not in text
            return unpacked(unquote_plus(text) if spaceless else text, name, limits)
    return None


def in_svg(svg: Element, name: str, limits: Limits) -> Element:
    content = svg.get("content", "").strip()
    require(
        bool(content),
        f"{name}: this SVG has no diagram embedded in it. Export it from draw.io with "
        "'Include a copy of my diagram', or export it as a PNG.",
    )
    return unpacked(content, name, limits)


def _text_chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    # Pillow would decode every pixel to reach a late chunk, and refuses text over 1 MB.
    at = len(PNG_SIGNATURE)
    while at + 8 <= len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            yield kind, png[at + 8 : at + 8 + size]
        at += size + 12


def _chunk_text(kind: bytes, value: bytes, name: str, limits: Limits) -> bytes:
    if kind == b"tEXt":
        return value
    if kind == b"zTXt":
        packed = value[1:]
    else:  # A flag, a method, a language and a translated key come before the text.
        packed = value[2:].split(b"\0", 2)[-1]
        if value[:1] == b"\0":
            return packed
    # Some versions of draw.io left out the header that the PNG standard asks for.
    header = len(packed) > 1 and packed[0] & 0x0F == 8 and int.from_bytes(packed[:2]) % 31 == 0
    return inflate(packed, name, limits, header=header)
