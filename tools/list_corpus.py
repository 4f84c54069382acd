"""Write the list that `stilo corpus fetch` works from: `python -m tools.list_corpus DATA [WIDE]`.

DATA has the manifests and their files, and WIDE the files of the wide corpus if DATA does not.
A new repository needs its makers and terms added to sources.csv first.
"""

import hashlib
import lzma
import sys
from pathlib import Path

import pandas as pd

from stilo.corpus.public import git_hash

LIST = Path(__file__).parents[1] / "src" / "stilo" / "corpus" / "public"


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def write_list(data: Path, destination: Path) -> None:
    commits: dict[str, str] = {}
    for name in ("corpus", "styles7", "wide"):
        rows = read(data / name / "manifest.csv")
        for source, commit in zip(rows.source, rows.pop("commit"), strict=True):
            if commits.setdefault(source, commit) != commit:
                sys.exit(f"{source} is listed at two commits")
        if name == "wide":
            continue
        if name == "corpus":
            rows["thesis"] = rows.path.isin(read(data / name / "thesis.csv").path).map({True: "true", False: ""})
        contents = [(data / name / path).read_bytes() for path in rows.path]
        rows["size"] = list(map(len, contents))
        rows["sha256"] = [hashlib.sha256(content).hexdigest() for content in contents]
        rows.to_csv(destination / f"{name}.csv.xz", index=False, lineterminator="\n")
    sources = read(LIST / "sources.csv")
    if differing := set(sources.source) ^ set(commits):
        sys.exit(f"sources.csv and the manifests differ in: {', '.join(sorted(differing))}")
    sources["commit"] = sources.source.map(commits)
    sources.to_csv(destination / "sources.csv", index=False, lineterminator="\n")


def write_wide_list(folder: Path, destination: Path) -> None:
    """Compressed, and with git's hashes as its only checksums, since checksums do not compress."""
    rows, sizes = read(folder / "manifest.csv"), []
    for path, blob in zip(rows.path, rows.blob, strict=True):
        if git_hash(content := (folder / path).read_bytes()) != blob:
            sys.exit(f"{path} is not the file that its repository has")
        sizes.append(len(content))
    # The empty column keeps its place in the manifest, and is filled from sources.csv.
    text = rows.assign(commit="", size=sizes).to_csv(index=False, lineterminator="\n")
    (destination / "wide.csv.xz").write_bytes(lzma.compress(text.encode(), preset=6 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    data = Path(sys.argv[1])
    write_list(data, LIST)
    write_wide_list(Path(sys.argv[2]) if sys.argv[2:] else data / "wide", LIST)
