"""Says what a word is, and when two words are equal."""

from __future__ import annotations

import json
import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

# Decoding turns each byte that is not UTF-8 into one of these.
INVALID_BYTE = re.compile("[\udc80-\udcff]")
NEGATION = re.compile("['\u2019][tT]")
# In Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean, spaces do not end each word.
RANGES_WITHOUT_SPACES = [
    (0xE00, 0xEFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3000, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),
    (0x20000, 0x3FFFF),
    (0xAC00, 0xD7A3),
]


@lru_cache(maxsize=1)
def class_boundaries() -> dict[str, list[int]]:
    """Returns, for each class of characters, the code points at which it starts and stops.

    Python does not know Unicode's property Alphabetic, and its other tables vary by version.
    """
    path = Path(__file__).with_name("characters.json")
    boundaries: dict[str, list[int]] = json.loads(path.read_bytes())
    return boundaries


def is_in_class(name: str, character: str) -> bool:
    return bisect_right(class_boundaries()[name], ord(character)) % 2 == 1


def is_letter(character: str) -> bool:
    """The signs for ordinals are left out, because people type one for the sign for degrees."""
    if character.isascii():
        return character.isalpha()
    return character not in "\u00ba\u00aa" and is_in_class("alphabetic", character)


def is_combining_mark(character: str) -> bool:
    return not character.isascii() and is_in_class("marks", character)


def stands_alone(letter: str) -> bool:
    if letter.isascii():
        return False
    return any(first <= ord(letter) <= last for first, last in RANGES_WITHOUT_SPACES)


def word_end(text: str, start: int) -> int | None:
    """Returns the end of the word at `start`, if one starts there."""
    first = text[start]
    if not is_letter(first):
        return start + 1 if INVALID_BYTE.match(first) else None
    takes_letters = not stands_alone(first)
    end = start + 1
    while end < len(text):
        following = text[end]
        is_next_letter = takes_letters and is_letter(following) and not stands_alone(following)
        if not is_next_letter and not is_combining_mark(following):
            break
        end += 1
    # `'t` belongs to the word before it, so that `can` is not found in `can't`.
    if NEGATION.match(text, end) and not is_letter(text[end + 2 : end + 3]):
        end += 2
    return end


def word_key(word: str, ignore_case: bool) -> str:
    """Returns a text that is the same for all the ways to write a word."""
    word = word.replace("\u2019", "'")
    if ignore_case:
        # Going through upper case makes the German sharp s equal to `SS`.
        word = word.upper().lower()
    return word if word.isascii() else unicodedata.normalize("NFC", word)
