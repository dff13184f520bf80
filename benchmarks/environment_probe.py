"""Runs notebooks beside a JupyterLab server. `environments` starts this in each new environment.

It imports only what JupyterLab brings with it.
"""

import contextlib
import locale
import platform
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi

LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "jupyterlab")


@contextlib.contextmanager
def jupyter_server(folder: Path) -> Iterator[None]:
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "server.log")
        with log.open("wb") as output:
            server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + 120
            while b"is running at" not in log.read_bytes():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"JupyterLab did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.2)
            yield
        finally:
            server.terminate()
            server.wait(60)


def memory_of_children() -> int:
    """Sum the resident memory of any server, kernel and workers that this has started."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total


def problems_in(path: Path) -> list[str]:
    """Run a notebook, and return its warnings and the error that stopped it, if any."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        timeout=600,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(path.parent)}},
    )
    errors = []
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        errors.append(f"error: {strip_ansi(str(error))}")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [f"warning: {out.text}" for out in outputs if out.get("name") == "stderr"] + errors


def measure(path: Path, limit_mb: float) -> bool:
    """Report on one notebook, and return whether all was well."""
    peak, start = 0.0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(problems_in, path)
        while not running.done():
            peak = max(peak, memory_of_children() / 1e6)
            time.sleep(0.05)
    problems = running.result()
    if peak > limit_mb:
        problems.append(f"error: over the limit of {limit_mb:.0f} MB")
    figures = f"{path.stem}: {time.perf_counter() - start:.1f} s, {peak:.0f} MB"
    print(figures if problems else f"{figures}, no warning", *problems, sep="\n  ", flush=True)
    return not problems


def main() -> int:
    limit_mb, paths = float(sys.argv[1]), [Path(name) for name in sys.argv[2:]]
    sys.stdout.reconfigure(errors="backslashreplace")
    print(
        f"Python {platform.python_version()}", *(f"{x} {version(x)}" for x in LIBRARIES), sep=", "
    )
    interfaces = ", ".join(name for _, name in socket.if_nameindex())
    print(f"encoding {locale.getpreferredencoding()}; network interfaces: {interfaces}")
    with jupyter_server(paths[0].parent):
        print(f"the server alone: {memory_of_children() / 1e6:.0f} MB", flush=True)
        failures = sum(not measure(path, limit_mb) for path in paths)
    print(f"{len(paths) - failures} of {len(paths)} ran cleanly.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
