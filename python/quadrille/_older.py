"""Converts what older pickles hold to what is read today."""

import codecs
import re
from typing import Any


def tiling_recipe(recipe: bytes | dict[str, Any]) -> bytes | dict[str, Any]:
    if isinstance(recipe, bytes):
        return _unambiguous(_decoded(recipe)).encode()
    for holder, key in [(recipe, "board"), *((one, "shape") for one in recipe["pieces"])]:
        if isinstance(holder[key], str):
            holder[key] = _unambiguous(holder[key])
    return recipe


def _decoded(content: bytes) -> str:
    """A pickle of version 1 may hold a file with lines in Windows-1252."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    lines = []
    for line in content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            # The five bytes that have no letter stand for themselves.
            lines += [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in line]
    return "".join(lines)


def _unambiguous(text: str) -> str:
    """A pickle of version 1 may hold art in blocks that are not layers, or colors as words."""
    lines = []
    for line in re.split("[\r\n]", text):
        line = line.partition("//")[0]
        match line.split():
            case ["colors", *words]:
                lines.append(" ".join(["colors", *"".join(words)]))
            case [_, *_]:
                lines.append(line)
    return "\n".join(lines)
