"""Checking arguments, and converting them to what the extension takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Longer arrays are refused before a converted copy is made of them.
MOST_BODIES = 2_000_000_000


def _array(name: str, given: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length; give the same number of values in each") from None
    if array.ndim > 0 and len(array) > MOST_BODIES:
        raise ValueError(f"{name} has {len(array):,} rows, and the limit is {MOST_BODIES:,}; take a subsample")
    mask = getattr(given, "mask", None)
    if mask is not None and not callable(mask) and np.any(mask):
        raise ValueError(f"{name} has masked values; fill them, or leave those bodies out")
    return array


def _floats(name: str, array: NDArray[Any]) -> NDArray[np.float64]:
    if array.dtype.kind in "fiuO":
        try:
            return np.require(array, np.float64, ["C_CONTIGUOUS", "ALIGNED"])
        except (TypeError, ValueError, OverflowError):
            pass
    raise ValueError(f"{name} holds values of type {array.dtype}; give real numbers")


def vectors(name: str, given: ArrayLike) -> NDArray[np.float64]:
    """Return a contiguous array of shape (N, 3)."""
    array = _array(name, given)
    if array.ndim != 2 or array.shape[1] != 3:
        is_transposed = array.ndim == 2 and array.shape[0] == 3
        cure = "transpose it" if is_transposed else "give a row of x, y and z for each body"
        raise ValueError(f"{name} has the shape {array.shape}, and must have the shape (N, 3); {cure}")
    return _floats(name, array)


def masses(given: ArrayLike, count: int) -> NDArray[np.float64]:
    """Return a contiguous array of shape (N,). One number is the mass of each body."""
    array = _array("mass", given)
    if array.ndim > 1:
        raise ValueError(f"mass has the shape {array.shape}, and must have the shape ({count},) or be one number")
    return _floats("mass", np.broadcast_to(array, count) if array.ndim == 0 else array)


def column(name: str, given: ArrayLike) -> NDArray[np.float64] | NDArray[np.uint64] | list[str]:
    """Return a column as integers, texts or floats."""
    array = _array(name, given)
    if array.ndim != 1:
        raise ValueError(f"{name} has the shape {array.shape}, and must have one value for each body")
    if array.dtype.kind in "biu" and not np.any(array < 0):
        return array.astype(np.uint64)
    if array.dtype.kind in "SUT" or any(isinstance(value, str) for value in array[:1]):
        return [value.decode() if isinstance(value, bytes) else str(value) for value in array.tolist()]
    return _floats(name, array)


def whole(name: str, given: float) -> int:
    """Return a number of pixels or frames."""
    if not isinstance(given, int | float | np.number) or not 0 <= given < 2**32 or given != int(given):
        raise ValueError(f"{name} cannot be {given!r}; give a positive whole number")
    return int(given)


def size(given: Sequence[int]) -> tuple[int, int]:
    """Return a width and a height."""
    if np.shape(given) != (2,):
        raise ValueError(f"size cannot be {given!r}; give a width and a height, such as (640, 360)")
    return whole("the width", given[0]), whole("the height", given[1])


def _text(value: object) -> str:
    """Write a value as `--set` takes it. Numbers in a list are separated by commas, and other items by semicolons."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        parts = list(value)
        return ("," if all(isinstance(part, Real) for part in parts) else ";").join(map(_text, parts))
    return str(value)


def settings(given: Mapping[str, object], prefix: str = "") -> list[tuple[str, str]]:
    """Return keys and values as text. `look={"color": "speed"}` becomes `look.color`."""
    pairs = []
    for key, value in given.items():
        pairs += settings(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(prefix + key, _text(value))]
    return pairs
