"""Placeholders, such as "TBD" and "N/A", that stand where a definition is missing."""

import polars as pl

# Case matters in the short ones: "Na" is sodium, and "todo" is Spanish for "all".
_PLACEHOLDER = r"""(?x) ^ (?:
    [\s.\-–—?…*_/]+ | None | none | null | nan | NaN | \\N | \#(?:N/A|REF!|VALUE!|NAME\?)
  | [(\[<{]? (?: NA | NULL | TODO | FIXME | (?i:
        n/a | n\.a | tb[adc] | t\.b\.[adc] | xxx+ | lorem\ ipsum.*
      | to\ be\ (?:added|completed|defined|determined|done|written)
      | (?:no|missing)\ (?:definition|description|gloss)
        (?:\ (?:available|found|given|provided|yet))*
      | (?:definition|description|gloss)
        \ (?:missing|needed|not\ (?:available|found)|pending|required|to\ (?:come|follow)
        |unavailable)
      | this\ term\ needs\ a\ (?:definition|translation).*
      | keine\ definition (?:\ verfügbar|\ vorhanden)? | geen\ definitie (?:\ beschikbaar)?
      | (?:pas\ de|aucune)\ définition (?:\ disponible)? | définition\ manquante.*
      | sin\ definición | sem\ definição | nessuna\ definizione | definizione\ mancante.*
      | brak\ definicji | нет\ определения | 暂无(?:释义|解释|定义) | 定義なし
    )) [.!。]* [)\]>}]?
) $"""


def among(texts: pl.Series) -> pl.Series:
    """Whether each text is a placeholder."""
    return texts.str.contains(_PLACEHOLDER)


def cleared(senses: pl.DataFrame) -> pl.DataFrame:
    """The senses, with each placeholder in `definition` or `concept` made empty. A definition stays
    if the headword is a placeholder too, since a glossary may define "TBD" as "to be
    determined"."""
    for name in ("definition", "concept"):
        if len(rows := among(senses[name]).arg_true()):
            if name == "definition":
                rows = rows.filter(~among(senses["headword"].gather(rows)))
            senses = senses.with_columns(senses[name].clone().scatter(rows, ""))
    return senses
