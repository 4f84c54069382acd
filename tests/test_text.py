from hypothesis import example, given
from hypothesis import strategies as st

from stilo.text import decode

MANIFEST = "path,genre,composer\nscores/prelude.mid,prelude,{0}\nscores/the other sonata.krn,sonata,{0}\n"


@given(st.text(max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
@example("圓舞曲", "utf-8")
def test_unicode_is_never_taken_for_another_encoding(name, encoding):
    assert decode(MANIFEST.format(name).encode(encoding)) == MANIFEST.format(name)


def test_windows_1252_and_nothing():
    assert decode(MANIFEST.format("Fauré €").encode("cp1252")) == MANIFEST.format("Fauré €")
    assert decode(b"\xef\xbb\xbfFaur\xe9") == "Fauré"
    assert decode(b"") == ""
