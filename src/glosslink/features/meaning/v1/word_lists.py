"""The lists of `meaning.v1`: negations of all languages together, and opposite words."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, repeated
from glosslink.features.tokens import LAST, fold

ENGLISH_NEGATIONS = """
    not no non never without cannot lacking lacks lack devoid destitute neither nor unable
    incapable absence
"""
NEGATIONS = """
    not no non nicht kein keine keinen keiner keinem ohne nie niet geen zonder ikke ingen uden uten
    inte utan ekki ne pas sans aucun jamais senza nessun privo sin nunca nao sem nu fara nem nelkul
    ei eivat ilman ilma mitte ez gabe gan bez brez ni nije neni nera nav degil olmayan tidak bukan
    tanpa khong не без нет ни ні няма није δεν μη χωρις οχι לא אין ללא لا غير ليس بدون نه غیر
    नहीं बिना 不 非 无 無 没 沒 未 않다 않은 않는 없다 없는
"""
# Words that come or go when a definition is negated: "having a tail", "without any tail".
NEGATED_WITH = """
    with having have has able capable can does do is being to of a an the any presence n mit ein
    eine einen avec con com met een med с со
"""
# Articles, pronouns and prepositions that their length does not give away.
FUNCTION_WORDS = """
    that which with from into something someone eine einer einem einen eines oder etwas jemand durch
    nach sich wird dans pour avec chose quelque della delle degli dello nella alla sono cosa
    qualcosa qualcuno para como algo alguien alguna pelo pela iets iemand voor waar eller noget
    nogen valami vagy koji koja koje kdor или для что кто чего как който която което
"""
# The starts of opposite words: in English those that WordNet's antonyms lack, and a few elsewhere.
ENGLISH_OPPOSITES = """
    add/remov add/extract put/remov insert/remov insert/extract attach/remov apply/remov
    cover/strip supply/depriv furnish/depriv provid/depriv giv/receiv pay/receiv send/receiv
    into/out enter/leav allow/forbid permit/prohibit allow/prevent rais/reduc increas/reduc
    increas/lessen increas/diminish enlarg/reduc gain/los warm/cold great/small
"""
OPPOSITES = """
    hoh/niedrig hoch/niedrig gross/klein groß/klein lang/kurz warm/kalt männlich/weiblich viel/wenig
    hoog/laag hoge/lage groot/klein grote/klein lang/kort mannelijk/vrouwelijk høj/lav hög/låg
    stor/lille stor/liten varm/kold haut/bas grand/petit long/court chaud/froid mâle/femelle
    avant/après alt/bass grand/piccol lung/cort cald/fredd masch/femmin prima/dopo molt/poc
    alt/baj alt/baix grand/pequen larg/cort long/curt calient/frí quent/fri macho/hembra macho/fêmea
    antes/después antes/depois magas/alacsony nagy/kis kõrge/madal suur/väike korkea/matala
    wysok/nisk duż/mał vysok/nízk velk/mal visok/nizk visok/nisk velik/mal velik/majhn
    высок/низк больш/мал длинн/коротк мужск/женск висок/ниск голям/малк велик/мал
"""
ENDING = 3  # letters that may follow such a start


def among(words: pl.Series, listed: str) -> Array:
    """For each word, whether it is in one of the lists above."""
    return words.is_in(fold(pl.Series(listed.split())).implode()).to_numpy()


def opposites(words: pl.Series, letters: Array, english: bool) -> Array:
    """The indices of each two of the sorted `words` that are opposite, both ways round."""
    listed = ENGLISH_OPPOSITES if english else OPPOSITES
    starts = fold(pl.Series(listed.replace("/", " ").split()))
    bounds = words.search_sorted(pl.concat([starts, starts + LAST]))
    first, after = bounds.to_numpy().astype(np.intp).reshape(2, -1)
    start, number = repeated(after - first)
    word = first[start] + number
    kept = letters[word] <= starts.str.len_chars().to_numpy()[start] + ENDING
    start, word = start[kept], word[kept]
    # Starts 0 and 1 are opposites, then 2 and 3, and so on.
    return word[np.array(np.nonzero(start[:, None] == start ^ 1))]
