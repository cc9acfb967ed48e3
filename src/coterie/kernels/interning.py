"""Numbering distinct texts in the order they appear, with an open hash table.

A text's key is two words. Up to 16 bytes are the key itself, filled up with 0xFF, so finding them touches one slot.
A longer text has its hash and the mark `LONG`, and is compared with its copy in the arena. UTF-8 never has the bytes
0xFD to 0xFF, so marks, filling and texts cannot be confused.
"""

import numpy as np

from coterie.kernels.jit import kernel, step
from coterie.kernels.words import load_word, prefetch, store_word

SLOT = 3  # words: the key, then the text's number plus one
INTEGER = np.uint64(0xFD << 56)  # the mark of a key whose first word is a number that was never text
LONG = np.uint64(0xFE << 56)  # in a slot, the bits below it say where in the arena the text is
_MARK, _FULL = np.uint64(0xFF << 56), np.uint64(2**64 - 1)
_ODD, _OTHER_ODD, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93), np.uint64(32)
_END = 0xFF  # follows each text in the arena
_AHEAD = 12  # keys; enough to hide the wait for memory


@kernel
def make_keys(text: np.ndarray, starts: np.ndarray, ends: np.ndarray, keys: np.ndarray) -> None:
    for cell in range(len(starts)):
        start, end = np.int64(starts[cell]), np.int64(ends[cell])
        first, second = _filled(text, start, end), _filled(text, start + 8, end)
        if end - start > 16:
            for at in range(start + 16, end, 8):
                first, second = _mixed(first, second), _filled(text, at, end)
            first, second = _mixed(first, second), LONG
        keys[cell, 0], keys[cell, 1] = first, second


@kernel
def look_up(
    keys: np.ndarray,
    text: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    slots: np.ndarray,
    arena: np.ndarray,
    offsets: np.ndarray,
    count: int,
    numbers: np.ndarray,
) -> int:
    """Give each cell its number, and return how many are in use. All arrays must have room for every cell to be new."""
    last = len(keys) - 1
    for cell in range(len(keys)):
        far, near = min(cell + 2 * _AHEAD, last), min(cell + _AHEAD, last)
        slot = _home(slots, keys[far, 0], keys[far, 1])
        prefetch(slots, slot)
        prefetch(slots, slot + 2 * SLOT - 1)
        if keys[near, 1] == LONG:
            prefetch(arena, np.int64(slots[_home(slots, keys[near, 0], LONG) + 1] & ~_MARK))

        first, second, start, end = keys[cell, 0], keys[cell, 1], np.int64(starts[cell]), np.int64(ends[cell])
        slot = _home(slots, first, second)
        while slots[slot + 2] and not (
            slots[slot] == first
            and (_in_arena(text, start, end, arena, slots[slot + 1]) if second == LONG else slots[slot + 1] == second)
        ):
            slot = _next(slots, slot)
        if not slots[slot + 2]:
            place = offsets[count]
            for at in range(0, end - start, 8):
                store_word(arena, place + at, load_word(text, start + at))
            arena[place + end - start] = _END
            count += 1
            offsets[count] = place + end - start + 1
            slots[slot], slots[slot + 2] = first, count
            slots[slot + 1] = LONG | np.uint64(place) if second == LONG else second
        numbers[cell] = np.int64(slots[slot + 2]) - 1
    return count


@kernel
def move_slots(old: np.ndarray, slots: np.ndarray) -> None:
    for entry in range(0, len(old), SLOT):
        if old[entry + 2]:
            slot = _home(slots, old[entry], LONG if old[entry + 1] & _MARK == LONG else old[entry + 1])
            while slots[slot + 2]:
                slot = _next(slots, slot)
            for word in range(SLOT):
                slots[slot + word] = old[entry + word]


@step
def _filled(text: np.ndarray, start: int, end: int) -> np.uint64:
    word = load_word(text, start)
    return word if end - start >= 8 else word | _FULL << np.uint64(8 * max(end - start, 0))


@step
def _mixed(first: np.uint64, second: np.uint64) -> np.uint64:
    word = first * _ODD
    word = (word ^ word >> _HALF ^ second) * _OTHER_ODD
    return (word ^ word >> _HALF) * _ODD


@step
def _home(slots: np.ndarray, first: np.uint64, second: np.uint64) -> int:
    """Homes rise with the hash, so moving to a larger table walks through both in order."""
    return np.int64((_mixed(first, second) >> _HALF) * np.uint64(len(slots) // SLOT) >> _HALF) * SLOT


@step
def _next(slots: np.ndarray, slot: int) -> int:
    return slot + SLOT if slot + SLOT < len(slots) else 0


@step
def _in_arena(text: np.ndarray, start: int, end: int, arena: np.ndarray, marked: np.uint64) -> bool:
    if marked & _MARK != LONG:
        return False
    shift = np.int64(marked & ~_MARK) - start
    same = arena[end + shift] == _END
    for at in range(start, end, 8):
        same &= _filled(text, at, end) == _filled(arena, at + shift, end + shift)
    return same
