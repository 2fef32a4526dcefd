"""A scene together with its mesh, motion and glTF files, to be run somewhere else."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from flotsam import _native
from flotsam._scenes import SceneSource, scene_text


@dataclass(frozen=True)
class Bundle:
    """A scene's text, and the files that it reads.

    Unpacked, each file has its old absolute path below a new root. So a relative path in the scene
    still leads to its file, even through `..`, and only an absolute one has to be rewritten.
    """

    #: The scene's file. A dict or a built-in scene counts as a file in the working directory.
    path: Path
    #: None for a glTF scene, which is among the `files`.
    text: str | None
    files: Mapping[Path, bytes]

    @classmethod
    def of(cls, scene: SceneSource, files: Iterable[Path]) -> Self:
        """Read the scene and these files of it."""
        contents = {path.absolute(): path.read_bytes() for path in set(files)}
        if isinstance(scene, Mapping):
            return cls(Path.cwd() / "(dict)", scene_text(scene), contents)
        path = Path(scene).absolute()
        text = (
            None
            if path.suffix.lower() in (".gltf", ".glb")
            else _native.scene_text(os.fspath(scene))
        )
        return cls(path, text, contents)

    def with_only(self, paths: Iterable[Path]) -> Self:
        """Leave out all other files."""
        wanted = {path.absolute() for path in set(paths)}
        return replace(self, files={path: self.files[path] for path in sorted(wanted)})

    @contextmanager
    def unpacked(self) -> Iterator["Unpacked"]:
        """Write the files into a temporary folder."""
        with tempfile.TemporaryDirectory(prefix="flotsam-") as folder:
            root = Path(folder)
            files = dict(self.files)
            if self.text is not None:
                files[self.path] = _native.reroot_document(self.text, root).encode()
            for path, content in files.items():
                copy = below(root, path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
            yield Unpacked(root, below(root, self.path))


@dataclass(frozen=True)
class Unpacked:
    """A bundle on the disk."""

    root: Path
    scene: Path

    def value(self, key: str, text: str) -> str:
        """Return an override's value, with its absolute paths leading to the copies."""
        return _native.reroot_value(key.rpartition(".")[2], text, self.root)

    def message(self, text: str) -> str:
        """Return a message with the paths that the user knows."""
        return text.replace(str(self.root), "")


def below(root: Path, path: Path) -> Path:
    """Return the place of an absolute path's copy."""
    copy = root / path.relative_to(path.anchor)
    if not Path(os.path.normpath(copy)).is_relative_to(root):
        raise ValueError(f"{path} has more `..` than folders")
    return copy
