"""Definitions that only point to another word, as "See Optimize." does."""

import polars as pl

_POINTERS = """
    see also; see; same as; the same as; variant of; a variant of; variant spelling of; alt. of
    alternative form of; alternative spelling of; another term for; another name for; synonym of
    synonym for; short for; obsolete form of; an obsolete form of; archaic form of; cf.; v.; s.
    siehe; svw.; zie; se; voir; variante de; synonyme de; véase; ver; o mesmo que; lo mismo que
    vedi; lo stesso che; variante di; viz; zob.; gl.; vt; vt.; ks.; lásd; ik.; féach; bkz.
    см.; то же, что; то же что; див.; вж.; в.; βλ.
"""
_POINTER = "|".join(
    pointer.strip().replace(".", r"\.")
    for pointer in _POINTERS.strip().replace("\n", ";").split(";")
)
# Labels, the pointer, one to three words, and then only a grammatical note, a number or labels.
_REFERENCE = (
    rf"(?i)^(?:[(\[<][^()\[\]<>]*[)\]>]\s*)*(?:(?:{_POINTER}):?\s+|[=→↑见見同]\s*)"
    r"""["“„«]?(\w[\w'’-]*(?: [\w'’-]+){0,2}?)["”“»]?"""
    r"(?:[.。,;].{0,30}|\s*[(\[].{0,30}|\s+\d+\.?)?$"
)
MAX_BYTES = 120  # a longer definition says more than where to look


def targets(definitions: pl.Series) -> pl.Series:
    """The word that each definition merely points to, or null."""
    return definitions.str.extract(_REFERENCE).set(definitions.str.len_bytes() >= MAX_BYTES, None)
