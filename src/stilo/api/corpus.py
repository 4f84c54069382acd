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
    """List who made the public music that `fetch_corpus` downloads, and on what terms.

    Returns:
        A DataFrame with a row for each repository on GitHub: its name as `source`, how many `files` all the sets take
        from it, its `makers`, its `terms` as it states them, and the `commit` that is fetched.

    Example:
        >>> "craigsapp/bach-370-chorales" in stilo.corpus_sources().source.tolist()
        True
    """
    distinct = {(file.source, file.origin) for name in public.SETS for file in public.files(name)}
    counts = Counter(source for source, _ in distinct)
    rows = (source._asdict() | {"files": counts[source]} for source in public.sources().values())
    return frame(rows, ("source", "files", "makers", "terms", "commit"))


def fetch_corpus(
    output: str | os.PathLike[str] = "stilo-data",
    sets: str | Sequence[str] | None = None,
    *,
    mirror: str | None = None,
    progress: Progress = silent,
) -> DataFrame:
    """Download the public music from its makers' repositories into a folder.

    Every file keeps its makers' terms, which are written to `sources.csv`; many forbid commercial use or passing it on.
    Each is checked against its checksum, and one that is already in the folder, in whichever set, is not asked for
    again. A manifest lists its whole set, so whatever uses it names any file that could not be fetched.

    Args:
        output: The folder, which is made if need be.
        sets: One or more of `wide` (what the built-in model learned from, 1 GB), `corpus` (a fifth of its files),
            `thesis` (the scores of `corpus` in Frederico's genres), `styles7` (recordings of the pieces of Buzzanca et
            al.) and `josquin` (the part of `wide` by him and his contemporaries). By default the middle three.
        mirror: The address of a server with the same paths, to ask instead of GitHub.
        progress: What is told of each file as it is done, as for `Batch`. By default nothing is shown.

    Returns:
        A DataFrame with a row for each file: `path`, `source`, `action` (`fetched`, `copied` from another set, or
        `already there`) and `error`. `attrs["manifests"]` has the paths of the manifests.

    Raises:
        UsageError: A set is unknown, or `mirror` is no HTTP or HTTPS address.
        StiloError: The server is out of reach or keeps refusing. What has arrived is kept.

    Example:
        >>> fetched = stilo.fetch_corpus("stilo-data", "styles7")
        >>> set(fetched.action), fetched.attrs["manifests"]
        ({'fetched'}, ['stilo-data/styles7/manifest.csv'])
    """
    from stilo.corpus.public import download, fetching

    names = [sets] if isinstance(sets, str) else list(sets or public.USUAL_SETS)
    if "corpus" in names and "thesis" not in names:
        names.append("thesis")
    listed = {name: public.files(name) for name in names}
    server = mirror or download.GITHUB
    if not server.startswith(("http://", "https://")):
        raise UsageError(f"the address of a mirror starts with http:// or https://, unlike {server!r}")
    folder, files = make_folder(Path(output)), {file.path: file for files in listed.values() for file in files}
    fetching.write_table([source._asdict() for source in public.sources().values()], folder / "sources.csv")
    # Only `wide` has files that another set has at another path.
    wide = {"wide", "josquin"}.intersection(names) or (folder / "wide").is_dir()
    places = public.places(public.SETS if wide else ())
    try:
        rows = list(progress(fetching.fetch(files.values(), folder, server, places), len(files), "Fetching"))
    except StiloError as error:
        stopped = f"fetching from {urlsplit(server).hostname} stopped: {error}"
        raise StiloError(f"{stopped}. What has arrived is kept; run the same again to go on") from None
    for name, its_files in listed.items():
        fetching.write_table([file.row for file in its_files], folder / public.SETS[name])
    table = frame(rows, fetching.COLUMNS)
    table.attrs["manifests"] = [str(folder / public.SETS[name]) for name in listed]
    return table
