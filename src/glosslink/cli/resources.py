"""The commands that prepare the resources of the papers' systems."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from glosslink.cli import terminal
from glosslink.cli.guard import Writes

app = Typer(
    name="resource", help="Prepare word vectors or relations between words.", no_args_is_help=True
)
OUTPUT = Option("-o", "--output", metavar="FILE", help="Write this file.")


@app.command()
def vectors(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Dictionaries or pairs, as text files.")
    ],
    output: Annotated[Path, OUTPUT, Writes("vec", "txt")] = Path("vectors.vec"),
    encoder: Annotated[
        str, Option(metavar="NAME|PATH", help="A Hugging Face encoder.")
    ] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    dimensions: Annotated[int, Option(min=2, metavar="N", help="The most to keep.")] = 300,
) -> None:
    """Make word vectors in fastText's format, with an encoder."""
    import polars as pl

    from glosslink.features.resources.vectors import encode, write
    from glosslink.formats.files import protect, read_text

    protect([encoder])
    texts = pl.Series(map(read_text, files)).str.normalize("NFKC").str.to_lowercase()
    words = texts.str.extract_all(r"\w+").explode().drop_nulls().unique().sort().to_list()
    with terminal.progress():
        write(output, words, encode(words, encoder, dimensions))
    terminal.note(f"Saved {len(words):,} word vectors in {output}")


@app.command()
def relations(
    source: Annotated[
        Path,
        Argument(
            metavar="SOURCE", help="ConceptNet's assertions (.csv, .csv.gz), or WordNet's folder."
        ),
    ],
    output: Annotated[Path, OUTPUT, Writes("parquet")] = Path("relations.parquet"),
    lang: Annotated[
        str, Option(metavar="CODE", help="The language to take from ConceptNet.")
    ] = "en",
) -> None:
    """Index the relations between the words of one language."""
    from glosslink.features.resources import word_relations
    from glosslink.formats import read

    with terminal.progress():
        if source.is_dir():
            edges = word_relations.from_wordnet(read(source))
        else:
            edges = word_relations.from_conceptnet(source, lang)
        count = word_relations.write(edges, output, str(source))
    terminal.note(f"Saved {count:,} relations in {output}")
