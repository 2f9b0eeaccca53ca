"""Weighted relations between the words of one language, from ConceptNet or WordNet."""

import logging

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.features.resources import locate
from glosslink.formats import archives
from glosslink.formats.files import replacing
from glosslink.formats.source import PathLike
from glosslink.formats.syntax.tables import write_parquet

log = logging.getLogger(__name__)

FORMAT = {"glosslink.relations": "1"}
DEFAULT = "relations.parquet"
REMEDY = (
    "Make it with `glosslink resource relations SOURCE`, from ConceptNet's assertions dump "
    "(github.com/commonsense/conceptnet5/wiki/Downloads) or a WordNet folder"
)
PIECE = 2**25
_COLUMNS = ("edge", "relation", "source", "target", "facts")
# What the target is to the source. Hyponymy is hypernymy backwards; the others hold both ways.
_CONCEPTNET: dict[str, tuple[str, ...]] = {
    "hypernymy": ("IsA", "InstanceOf", "MannerOf"),
    "relatedness": ("RelatedTo",),
    "synonymy": ("Synonym",),
    "antonymy": ("Antonym",),
    "meronymy": ("PartOf", "HasA", "MadeOf"),
    "similarity": ("SimilarTo",),
}
_WORDNET: dict[str, tuple[str, ...]] = {
    "hypernymy": ("hypernym", "instance_hypernym"),
    "relatedness": ("derivation", "pertainym", "also", "attribute", "entails", "causes"),
    "synonymy": ("synonym",),
    "antonymy": ("antonym",),
    "meronymy": ("mero_part", "mero_member", "mero_substance"),
    "similarity": ("similar",),
}


def from_conceptnet(path: PathLike, language: str) -> pl.DataFrame:
    """One language's relations from ConceptNet's dump. That unpacks to gigabytes, so it is read in
    pieces."""
    parts, done, ends = [], 0, pl.col("source", "target")
    with archives.find(path).text() as file:
        while lines := file.readlines(PIECE):
            log.info("Reading line %s", f"{done + 1:,}")
            cells = pl.Series(lines).str.splitn("\t", len(_COLUMNS)).struct.rename_fields(_COLUMNS)
            rows = (
                cells.struct.unnest()
                .with_row_index("line", done + 1)
                .filter(pl.col("edge").str.contains(r"\S"))
                .filter(pl.all_horizontal(ends.str.starts_with(f"/c/{language}/")).fill_null(True))
                .with_columns(
                    ends.str.split("/").list.get(3, null_on_oob=True),
                    weight=pl.col("facts")
                    .str.json_path_match("$.weight")
                    .cast(float, strict=False),
                )
            )
            if len(odd := rows.filter(~pl.col("weight").is_finite().fill_null(False))):
                raise GlosslinkError(
                    f"{path}, line {odd['line'][0]}: expected an assertion of ConceptNet: edge, "
                    "relation, start, end and JSON with a weight, between tabs"
                )
            relation = _renamed(pl.col("relation").str.strip_prefix("/r/"), _CONCEPTNET)
            parts.append(rows.select(relation, ends, "weight"))
            done += len(lines)
    return pl.concat(parts)


def from_wordnet(wordnet: Lexicon) -> pl.DataFrame:
    """Two words are related, with weight 1, if any of their senses are."""
    senses = wordnet.senses
    words = pl.concat(senses.select("key", node=column) for column in ("id", "concept"))
    synsets = senses.select(source="concept", relation=pl.lit("synonym"), target="concept")
    return (
        pl.concat([wordnet.relations, synsets.unique()], how="diagonal")
        .join(words, left_on="source", right_on="node")
        .join(words, left_on="target", right_on="node")
        .select(_renamed(pl.col("relation"), _WORDNET), source="key", target="key_right")
        .filter(pl.col("source") != pl.col("target"))
        .unique()
        .with_columns(weight=1.0)
    )


def write(edges: pl.DataFrame, path: PathLike, name: str) -> int:
    """Write the edges that have a known relation and join single words. Return their number."""
    single = pl.all_horizontal(pl.col("source", "target").str.contains(r"^[\w--_]+$"))
    keys = "source", "target", "relation"
    index = edges.drop_nulls().filter(single).group_by(keys).sum().sort(keys)
    if index.is_empty():
        raise GlosslinkError(f"{name}: it has no relations between words of this language")
    with replacing(path) as draft:
        write_parquet(index, draft, FORMAT)
    return len(index)


def read(name: str, words: pl.Series) -> dict[str, sparse.csr_array]:
    """For each relation, the weights from each of the distinct `words` to each other."""
    path = locate(name, REMEDY)
    numbered = words.to_frame("word").with_row_index("row").lazy()
    try:
        if not FORMAT.items() <= pl.read_parquet_metadata(path).items():
            raise GlosslinkError(f"{path}: this glosslink cannot read that index. {REMEDY}")
        edges = (
            pl.scan_parquet(path, glob=False)
            .join(numbered, left_on="source", right_on="word")
            .join(numbered, left_on="target", right_on="word")
            .collect()
        )
    except (OSError, pl.exceptions.PolarsError) as error:
        raise GlosslinkError(f"{path}: it is no index of relations. {REMEDY}") from error
    if edges["row"].n_unique() < len(words) / 10:
        log.warning("%s relates under a tenth of the words: is it of another language?", name)
    found = {}
    for relation in _CONCEPTNET:
        own = edges.filter(relation=relation)
        places = own["row"].to_numpy(), own["row_right"].to_numpy()
        matrix = sparse.csr_array((np.asarray(own["weight"]), places), (len(words),) * 2)
        found[relation] = matrix if relation == "hypernymy" else matrix.maximum(matrix.T)
    return found | {"hyponymy": found["hypernymy"].T.tocsr()}


def _renamed(relation: pl.Expr, table: dict[str, tuple[str, ...]]) -> pl.Expr:
    names = {given: name for name, spellings in table.items() for given in spellings}
    return relation.replace_strict(names, default=None)
