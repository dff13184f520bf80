"""Copies the course into a student's folder, and updates it without touching their work."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from ..plurals import counted
from .layout import find_lessons

# Remembers each file as it was handed out, so that a student's change can be told from an upgrade.
RECORD = ".lecture-helpers.json"
RECORD_FORMAT = 1
HANDOUTS = ("cheat_sheet.md", "glossary.md")


@dataclass
class Outcome:
    """What happened to each file, by its path within the course."""

    folder: Path
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{counted(len(self.added), 'file')} added, {len(self.updated)} updated"
        lines = [f"The course is in {self.folder}: {counts}."]
        for name in self.kept:
            newer = " (this release has a newer one)" if name in self.outdated else ""
            lines.append(f"Kept your {name}{newer}.")
        if self.kept:
            lines.append("For a fresh copy of a file, rename yours and run this again.")
        return "\n".join(lines)


def copy_course(root: Path, folder: Path, *, solutions: bool = False) -> Outcome:
    """Bring `folder` up to date with the course in `root`. A changed file is never replaced."""
    outcome, handed_out = Outcome(folder), _read_record(folder)
    before = dict(handed_out)
    solutions = solutions or any(name.startswith("notebooks/solutions/") for name in before)
    files = {path: path.read_bytes() for path in _course_files(root, solutions)}
    try:
        try:
            for path, content in files.items():
                _copy(content, path.relative_to(root).as_posix(), handed_out, outcome)
        finally:
            if handed_out != before:
                record = {"format": RECORD_FORMAT, "files": handed_out}
                _write(folder / RECORD, json.dumps(record, indent=1).encode())
    except OSError as error:
        is_file = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder is needed" if is_file else error.strerror
        raise OSError(
            f"Cannot write the course to {folder}: {cause} ({error.filename}). Choose a folder "
            "that you may write to, such as one in your home folder."
        ) from None
    return outcome


def _course_files(root: Path, solutions: bool) -> list[Path]:
    lessons = find_lessons(root)
    files = [lesson.student for lesson in lessons]
    files += [lesson.solution for lesson in lessons if solutions]
    files += sorted(root.glob("images/*.svg"))
    return files + [page for name in HANDOUTS if (page := root / "docs" / name).exists()]


def _copy(content: bytes, name: str, handed_out: dict[str, str], outcome: Outcome) -> None:
    target, wanted = outcome.folder / name, content_digest(content)
    present = content_digest(target.read_bytes()) if target.is_file() else None
    if not target.exists() and not target.is_symlink():
        _write(target, content)
        outcome.added.append(name)
    elif present != wanted:
        if present is None or present != handed_out.get(name) or target.is_symlink():
            outcome.kept.append(name)
            if handed_out.get(name, wanted) != wanted:
                outcome.outdated.append(name)
            return
        _write(target, content)
        outcome.updated.append(name)
    handed_out[name] = wanted


def content_digest(content: bytes) -> str:
    """Digest a file's content. Git on Windows changes line ends, and that is nobody's work."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _write(target: Path, content: bytes) -> None:
    """Write whole or not at all: half a file would later pass for a student's change."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    partial.write_bytes(content)
    partial.replace(target)


def _read_record(folder: Path) -> dict[str, str]:
    """Without a readable record, every file that differs counts as the student's."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    except (OSError, KeyError, TypeError, ValueError):
        return {}
