"""Conversions between the user's arrays and the flat ones of the native module."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Shape: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float32]
Records: TypeAlias = NDArray[np.void]
#: A column of text is its distinct values, and an index into them for each row.
Columns: TypeAlias = Mapping[str, NDArray[Any] | tuple[list[str], NDArray[np.uint32]]]

Item = TypeVar("Item", bound=np.generic)


def numbers(name: str, value: ArrayLike, item_shape: Shape = ()) -> Floats:
    """Convert `value` to float32. Its last axes must be `item_shape`: they do not broadcast."""
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"`{name}` needs real numbers, but has the type {array.dtype}")
    if item_shape and array.shape[-len(item_shape) :] != item_shape:
        raise ValueError(
            f"`{name}` needs a last axis of {item_shape[-1]}, but has the shape {array.shape}"
        )
    # What overflows becomes infinite, which the library then refuses.
    with np.errstate(over="ignore"):
        return array.astype(np.float32, copy=False)


def flat(name: str, value: ArrayLike, shape: Shape, item_shape: Shape = ()) -> Floats:
    """Broadcast `value` to an item for each element of `shape`, and flatten it."""
    array = numbers(name, value, item_shape)
    try:
        return np.broadcast_to(array, shape + item_shape).ravel()
    except ValueError:
        problem = f"has the shape {array.shape}, which does not broadcast to {shape + item_shape}"
        raise ValueError(f"`{name}` {problem}") from None


def read_only(array: NDArray[Item], shape: Shape) -> NDArray[Item]:
    """Give the first axis of `array` this shape. Writing to a result would change no body."""
    array.flags.writeable = False
    return array.reshape(shape + array.shape[1:])


def records(columns: Columns, shape: Shape = (-1,), *, has_worlds: bool = False) -> Records:
    """Join columns into a structured array. The column `world` is kept only for a batch."""
    arrays = {
        name: np.array(column[0], dtype=str)[column[1]] if isinstance(column, tuple) else column
        for name, column in columns.items()
        if has_worlds or name != "world"
    }
    fields = [(name, array.dtype, array.shape[1:]) for name, array in arrays.items()]
    table = np.empty(len(next(iter(arrays.values()))), dtype=fields)
    for name, array in arrays.items():
        table[name] = array
    return read_only(table, shape)
