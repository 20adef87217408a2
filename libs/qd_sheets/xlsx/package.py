"""The zip around a workbook: its parts as streams, and the links between them."""

import html
import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from isal import isal_zlib

from qd_errors import BadInput
from qd_messages import say
from qd_sheets import limits

MAIN_NAMESPACE = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"

_CHUNK = 128 * 1024
_ROOT = re.compile(rb"<(?:([\w.-]+):)?(\w+)(\s[^<>]*?)?(/?)>")
_COMMENT_OR_CDATA = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


class Link(NamedTuple):
    kind: str
    part: str


def local_attribute(element: Element, name: str) -> str:
    """An attribute in whichever namespace: strict and transitional files differ."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _without_markup_in_text(xml: bytes) -> bytes:
    """The XML without comments, and with CDATA escaped.

    After this, every `<` opens a tag, so that tags can be counted as bytes.
    """
    if b"!" not in xml or b"<!" not in xml:
        return xml
    if b"<!DOCTYPE" in xml:
        raise ValueError("a part declares a DOCTYPE")
    return _COMMENT_OR_CDATA.sub(lambda found: html.escape((found[1] or b"").decode()).encode(), xml)


class Package:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
        limits.check_size(
            say("sheets.unpacked"), sum(entry.file_size for entry in entries), limits.MAX_UNPACKED_BYTES
        )
        if any(entry.flag_bits & 1 for entry in entries):
            raise BadInput(say("sheets.encrypted"))
        self._entries = {entry.filename.replace("\\", "/").lstrip("/").lower(): entry for entry in entries}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def size(self, part: str) -> int:
        return self._entries[part.lower()].file_size

    def read(self, part: str) -> bytes:
        limits.check_size(say("sheets.part", part=part), self.size(part), limits.MAX_PART_BYTES)
        return b"".join(self._chunks(part))

    def tree(self, part: str) -> Element:
        return fromstring(_without_markup_in_text(self.read(part)))

    def links(self, part: str) -> dict[str, Link]:
        """The parts within the file that this one refers to, by relationship id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for link in self.tree(listing) if listing in self else ():
            target = posixpath.join(folder, unquote(link.get("Target", "")).replace("\\", "/"))
            target = posixpath.normpath(target).lstrip("/")
            if target in self:
                links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2].lower(), target)
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind]

    def blocks(self, part: str, tag: bytes) -> Iterator[bytes]:
        """A long part in pieces: its root's start tag, then blocks that are each cut before a `tag`.

        The root's namespace becomes the default one, so `<x:row>` comes out as `<row>`.
        """
        chunks = self._chunks(part)
        first = next(chunks, b"")
        root = _ROOT.search(first)
        if not root or b"<!DOCTYPE" in first:
            raise ValueError(f"{part} is not UTF-8 XML without a DOCTYPE")
        prefix = root[1] + b":" if root[1] else b""
        attributes = re.sub(rb"""\sxmlns\s*=\s*["'][^"']*["']""", b"", root[3] or b"")
        yield b'<%s xmlns="%s"%s>' % (root[2], MAIN_NAMESPACE, attributes)
        for block in _cut(first[root.end() :], chunks, b"<" + prefix + tag):
            block = _without_markup_in_text(block)
            yield block.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else block

    def _chunks(self, part: str) -> Iterator[bytes]:
        """The part's content, in chunks.

        It is inflated by ISA-L, which is several times as fast as the zlib behind `zipfile`.
        """
        entry = self._entries[part.lower()]
        size = checksum = 0
        stored = entry.compress_type == zipfile.ZIP_STORED
        for chunk in self._packed(entry) if stored else _inflated(self._packed(entry)):
            size, checksum = size + len(chunk), isal_zlib.crc32(chunk, checksum)
            if size > entry.file_size:
                break
            yield chunk
        if (size, checksum) != (entry.file_size, entry.CRC):
            raise ValueError(f"{part} does not match its checksum")

    def _packed(self, entry: zipfile.ZipInfo) -> Iterator[bytes]:
        self._file.seek(entry.header_offset + 26)
        start = entry.header_offset + 30 + sum(struct.unpack("<HH", self._file.read(4)))
        end = min(start + entry.compress_size, self._file.seek(0, 2))
        for offset in range(start, end, _CHUNK):
            self._file.seek(offset)
            yield self._file.read(min(_CHUNK, end - offset))


def _inflated(packed: Iterator[bytes]) -> Iterator[bytes]:
    inflater = isal_zlib.decompressobj(-15)
    for piece in packed:
        while chunk := inflater.decompress(piece, _CHUNK):
            yield chunk
            piece = inflater.unconsumed_tail


def _cut(first: bytes, chunks: Iterator[bytes], opening: bytes) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    chunk: bytes | None = first
    while chunk is not None:
        before, found, after = chunk.rpartition(opening)
        if found:
            yield b"".join([*held, before])
            held, size = [], 0
        held.append(found + after)
        size += len(after)
        limits.check_size(say("sheets.row_or_text"), size, limits.MAX_PART_BYTES)
        chunk = next(chunks, None)
    yield b"".join(held)
