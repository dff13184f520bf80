"""An upload button that saves its file, so that running the notebook again does not lose it."""

import html
import re
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..data.real import read_r_table

FOLDER = "uploaded_tables"
# Holds the name of the upload in use. No upload can have this name, since it starts with a dot.
_CURRENT = ".current"
_EXAMPLE = "Using the example table of penguins."
_LIMIT = "The button takes up to 10 MB. Drag a larger file into the file list, and give its path."


def example_file() -> BytesIO:
    """Return the Palmer penguins as a CSV file, with the row numbers that R gives them."""
    table = read_r_table("palmerpenguins", "penguins", (344, 8))
    return BytesIO(table.set_axis(table.index + 1).to_csv(index_label="rownames").encode())


class Uploader(widgets.VBox):
    """A button that saves an upload in `folder`, and another that goes back to the example."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.button = widgets.FileUpload(description="Upload a table", layout={"width": "auto"})
        self.back = widgets.Button(description="Use the example", layout={"width": "auto"})
        self.status = widgets.HTML()
        # The classes keep MathJax away from dollar signs.
        self.status.add_class("tex2jax_ignore").add_class("mathjax_ignore")
        self.button.observe(self._save, "value")
        self.back.on_click(self._forget)
        super().__init__([widgets.HBox([self.button, self.back]), self.status])
        self._say(f"Using your upload, {self.path.name}." if self.path else _EXAMPLE, _LIMIT)

    @property
    def path(self) -> Path | None:
        """The upload in use, if there is one."""
        if not (self.folder / _CURRENT).is_file():
            return None
        path = self.folder / (self.folder / _CURRENT).read_text("utf-8")
        return path if path.is_file() else None

    def _say(self, message: str, advice: str) -> None:
        self.message = message
        self.status.value = f"<b>{html.escape(message)}</b> {advice}"
        self.back.disabled = self.path is None

    def _save(self, change: Any) -> None:
        if not change.new:
            return
        (upload,) = change.new
        name = re.sub(r"[^\w. -]", "_", upload["name"]).strip(". ") or "table"
        try:
            self.folder.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(upload["content"])
            (self.folder / _CURRENT).write_text(name, "utf-8")
        except OSError as error:  # raised in a callback, it would be seen by no one
            self._say(f"The file could not be saved: {error}.", "Give its path instead.")
        else:
            saved = f"Saved as {self.folder.name}/{name}."
            self._say(saved, "Now name its target column, and run this cell again.")

    def _forget(self, button: Any) -> None:
        (self.folder / _CURRENT).unlink(missing_ok=True)
        self._say(_EXAMPLE, "Put its target back, and run this cell again.")

    def __repr__(self) -> str:
        return self.message


def choose_file(path: str | PathLike[str] | None = None) -> str | PathLike[str] | BytesIO:
    """Return `path` if there is one. If not, show an upload button, and return the last upload.

    Uploads are saved in the folder ``uploaded_tables`` beside the notebook, so they outlast the
    kernel. Until there is one, the result is an example table.

    Examples
    --------
    >>> choose_file("survey.csv")
    'survey.csv'
    """
    if path:
        return path
    uploader = Uploader(Path(FOLDER).resolve())
    display(uploader)
    return uploader.path or example_file()
