"""The public music that the built-in model learned from, and that the two studies are repeated on."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from stilo.batch import Progress, silent
from stilo.corpus import public
from stilo.errors import StiloError, UsageError
from stilo.files import make_folder
from stilo.rows import DataFrame, frame


def corpus_sources() -> DataFrame:
    """A row for each repository: its makers, its terms as it states them, and how many files come from it."""
    counts = Counter(file.source for name in ("corpus", "styles7") for file in public.files(name))
    rows = (source._asdict() | {"files": counts[source]} for source in public.sources().values())
    return frame(rows, ("source", "files", "makers", "terms", "commit"))


def fetch_corpus(
    output: str | os.PathLike[str] = "stilo-data",
    sets: str | Sequence[str] | None = None,
    *,
    mirror: str | None = None,
    progress: Progress = silent,
) -> DataFrame:
    """Download `corpus`, its part `thesis`, or `styles7` (by default all) into a folder. A row for each file.

    A manifest lists its whole set, so whatever uses it names any file that could not be fetched. Their paths are in
    `attrs["manifests"]`. Every file keeps its makers' terms, which are written to `sources.csv`.
    """
    from stilo.corpus.public import download, fetching

    names = [sets] if isinstance(sets, str) else list(sets or public.SETS)
    if "corpus" in names and "thesis" not in names:
        names.append("thesis")
    listed = {name: public.files(name) for name in names}
    server = mirror or download.GITHUB
    if not server.startswith(("http://", "https://")):
        raise UsageError(f"the address of a mirror starts with http:// or https://, unlike {server!r}")
    folder, files = make_folder(Path(output)), {file.path: file for files in listed.values() for file in files}
    fetching.write_table([source._asdict() for source in public.sources().values()], folder / "sources.csv")
    try:
        rows = list(progress(fetching.fetch(files.values(), folder, server), len(files), "Fetching"))
    except StiloError as error:
        stopped = f"fetching from {urlsplit(server).hostname} stopped: {error}"
        raise StiloError(f"{stopped}. What has arrived is kept; run the same again to go on") from None
    for name, its_files in listed.items():
        fetching.write_table([file.row for file in its_files], folder / public.SETS[name])
    table = frame(rows, fetching.COLUMNS)
    table.attrs["manifests"] = [str(folder / public.SETS[name]) for name in listed]
    return table
