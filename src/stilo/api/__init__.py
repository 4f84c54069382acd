"""The library as `import stilo` offers it. The command line calls the same functions.

A `source` is a path, the bytes of a file, a `Piece`, or a music21 or partitura score. Where a function takes
`sources`, that may also be a folder, a zip archive, a manifest, or a list of any of these. A manifest is a CSV file
with a `path` column and any labels; whatever takes one also takes the same table as a DataFrame.

The examples assume `import stilo`, the repository's folder `examples`, and a labelled folder `tunes`, which has eight
tunes in each of its subfolders `smooth` and `jumpy`. Any folder with a subfolder per label will do in its place.
"""
