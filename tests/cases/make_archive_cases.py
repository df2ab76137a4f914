#!/usr/bin/env python3
"""Writes members.zip and members.rar. No free program writes RAR, so this lays out stored members itself."""

import struct
import zipfile
import zlib
from pathlib import Path

HERE = Path(__file__).parent
MEMBERS = {"other.txt": b"x" * 1500, "a folder/wanted.txt": b"content"}
DOS_TIME = 0x50210000  # 2020-01-01


def rar_block(kind: int, flags: int, body: bytes) -> bytes:
    block = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
    return struct.pack("<H", zlib.crc32(block) & 0xFFFF) + block


def rar_member(name: str, data: bytes) -> bytes:
    path = name.replace("/", "\\").encode()  # as WinRAR stores it
    sizes = struct.pack("<IIBII", len(data), len(data), 2, zlib.crc32(data), DOS_TIME)
    return rar_block(0x74, 0x8000, sizes + struct.pack("<BBHI", 29, 0x30, len(path), 0x20) + path) + data


def main() -> None:
    with zipfile.ZipFile(HERE / "members.zip", "w") as archive:
        for name, data in MEMBERS.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    members = b"".join(rar_member(name, data) for name, data in MEMBERS.items())
    start = b"Rar!\x1a\x07\x00" + rar_block(0x73, 0, bytes(6))
    (HERE / "members.rar").write_bytes(start + members + rar_block(0x7B, 0x4000, b""))


if __name__ == "__main__":
    main()
