"""Each language's function words and words of negation."""

from collections.abc import Sequence

import polars as pl
import stopwordsiso

from glosslink.base.arrays import Array

_NEGATIONS = {
    "bg": "не няма без нито никога нищо није нема нити",  # with Serbian, which has no list
    "da": "ikke ingen intet uden aldrig hverken",
    "de": "nicht kein keine keinen keinem keiner keines ohne nie niemals nichts weder",
    "en": "not no non never none nothing neither nor without cannot",
    "es": "no sin nunca nada ni ningún ninguno ninguna jamás",
    "et": "ei ega mitte pole ilma",
    "eu": "ez gabe gabeko ezin",
    "fr": "ne pas non sans jamais rien ni aucun aucune",
    "ga": "ní nach gan níl níor nár",
    "hr": "ne nije nema bez niti nikad ništa",
    "hu": "nem ne sem nincs nélkül nélküli soha semmi",
    "it": "non no senza mai niente nulla né nessuno nessuna",
    "nl": "niet geen zonder nooit niets noch",
    "pt": "não sem nunca nada nem nenhum nenhuma",
    "ru": "не нет без ни никогда ничего",
    "sl": "ne ni brez niti nikoli nič nima",
}


def identify(stated: Sequence[str], words: pl.Series, uses: Array) -> str:
    """Files of pairs and most tables state no language: it is the one whose function words
    they use most."""
    listed = [code for code in stated if stopwordsiso.has_lang(code)]
    return max(
        listed or sorted(stopwordsiso.langs()),
        key=lambda code: uses[words.is_in(function_words(code)).to_numpy()].sum(),
    )


def function_words(language: str) -> list[str]:
    return [word for word in stopwordsiso.stopwords(language) if not word.isdigit()]


def negations(language: str) -> list[str]:
    return _NEGATIONS.get(language, "").split()
