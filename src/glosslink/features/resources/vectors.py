"""Word vectors in the text formats of GloVe and fastText: read, written, or made by an encoder."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.extras import needs
from glosslink.errors import GlosslinkError
from glosslink.features.resources import locate
from glosslink.formats import archives
from glosslink.formats.files import replacing
from glosslink.formats.source import PathLike

log = logging.getLogger(__name__)

DEFAULT = "vectors.vec"
REMEDY = (
    "Put word vectors there: a GloVe .txt file (nlp.stanford.edu/projects/glove), a fastText .vec "
    "file (fasttext.cc), or what `glosslink resource vectors DATA` exports from an encoder"
)
BATCH = 512
MAX_TOKENS = 16


def read(name: str, words: Sequence[str]) -> Array:
    """A row for each of the distinct, lower-case `words`: zeros where the file lacks it.

    A word that the file has only with capitals gets the first such spelling's vector.
    """
    path = locate(name, REMEDY)
    rows, exact = {word: row for row, word in enumerate(words)}, set()
    vectors = None
    for number, word, values in _lines(path):
        if vectors is None:
            vectors = np.zeros((len(words), max(len(values.split()), 1)), np.float32)
            _parse(values, vectors.shape[1], path, number)
        row = rows.get(word.lower())
        if row is None or row in exact or (word not in rows and vectors[row].any()):
            continue
        if values.count(" ") >= vectors.shape[1] and not values.lstrip("-")[0].isdigit():
            continue  # GloVe has a few keys of several words
        vectors[row] = _parse(values, vectors.shape[1], path, number)
        if word in rows:
            exact.add(row)
    if vectors is None:
        raise GlosslinkError(f"{path}: there are no word vectors in it")
    if len(words) and not vectors.any():
        raise GlosslinkError(f"{path}: it has no word of these dictionaries; check its language")
    return vectors


def first_words(name: str, count: int) -> list[str]:
    """The first words of a file, in lower case. Published files begin with the commonest."""
    return [word.lower() for _, word, _ in islice(_lines(locate(name, REMEDY)), count)]


def write(path: PathLike, words: Sequence[str], vectors: Array) -> None:
    """In fastText's format."""
    numbers = " %.4f" * vectors.shape[1] + "\n"
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n")
        file.writelines(w + numbers % tuple(v) for w, v in zip(words, vectors, strict=True))


def _lines(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each line's number, word and values. The published files are too large to read at once."""
    source = archives.find(path)
    if source.encoding is None:
        raise GlosslinkError(f"{path}: expected word vectors as text: of fastText, .vec, not .bin")
    with source.text() as file:
        for number, line in enumerate(file, 1):
            word, _, values = line.rstrip().partition(" ")
            header = number == 1 and word.isdigit() and values.isdigit()
            if (word or values) and not header:
                yield number, word, values


def _parse(values: str, size: int, path: Path, number: int) -> Array:
    try:
        return np.asarray_chkfinite(values.split(), np.float32).reshape(size)
    except ValueError as error:
        raise GlosslinkError(
            f"{path}, line {number}: expected a word and {size} number(s), between spaces"
        ) from error


def encode(words: Sequence[str], encoder: str, dimensions: int) -> Array:
    """Make vectors with a Hugging Face encoder, for users who have no file of them. Each word is
    encoded alone. Centring then spreads the vectors out as those of GloVe are."""
    with needs("train"):
        import torch
        from transformers import AutoModel, AutoTokenizer
    try:
        tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        model = AutoModel.from_pretrained(encoder, use_safetensors=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise GlosslinkError(f"{encoder}: cannot load this encoder: {error}") from error
    tokens = tokenizer(list(words), truncation=True, max_length=MAX_TOKENS)["input_ids"]
    lengths = np.fromiter(map(len, tokens), int)
    vectors, done = np.empty((len(words), model.config.hidden_size), np.float32), 0
    for length in np.unique(lengths):  # words of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(BATCH, len(alike), BATCH)):
            log.info("Encoding word %s of %s", f"{done + 1:,}", f"{len(words):,}")
            with torch.inference_mode():
                states = model(torch.tensor([tokens[row] for row in rows])).last_hidden_state
            vectors[rows] = states.mean(dim=1).float().numpy()
            done += len(rows)
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    vectors = vectors @ axes[:, :dimensions]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
