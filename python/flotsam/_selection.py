"""What selections of bodies and of joints have in common: a shape, names and indexing."""

import math
from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flotsam import _native
from flotsam._arrays import Floats, Shape, flat

Handles = TypeVar("Handles", _native.Bodies, _native.Joints)


class Selection(Generic[Handles]):
    """Bodies or joints that were chosen once. It is indexed as a NumPy array of its shape is."""

    # A misspelt property must not become a new attribute.
    __slots__ = ("_handles", "_has_worlds", "_shape")

    def __init__(self, handles: Handles, shape: Shape, has_worlds: bool) -> None:
        self._handles: Handles = handles
        self._shape = shape
        self._has_worlds = has_worlds

    @property
    def shape(self) -> Shape:
        """`(worlds, n)` in a batch, and otherwise `(n,)`, until it is indexed."""
        return self._shape

    @property
    def names(self) -> list[str]:
        """The names along the last axis, such as `crate[3]`."""
        return self._handles.names(self._shape[-1] if self._shape else 1)

    def __getitem__(self, index: Any) -> Self:
        chosen = np.asarray(self._indices()[index])
        handles = self._handles.take(chosen.ravel().tolist())
        return type(self)(handles, chosen.shape, self._has_worlds)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("a selection of the shape () has no length")
        return self._shape[0]

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        names = self.names
        listed = ", ".join(names[:3] + ["…"] * (len(names) > 3))
        return f"<{type(self).__name__} {self._shape}: {listed}>"

    def _indices(self) -> NDArray[np.intp]:
        return np.arange(math.prod(self._shape)).reshape(self._shape)

    def _flat(self, name: str, value: ArrayLike, item_shape: Shape = ()) -> Floats:
        return flat(name, value, self._shape, item_shape)

    def _table_for_each(self, item_shape: Shape = (), **keys: ArrayLike) -> list[dict[str, Any]]:
        """Broadcast the values, and return a table of these keys for each body or joint."""
        columns = [
            self._flat(key, value, item_shape).reshape(-1, *item_shape).tolist()
            for key, value in keys.items()
        ]
        return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]
