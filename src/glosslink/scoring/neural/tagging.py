"""The filter of UNIOR's LSTM-A, which keeps the words of the headword's part of speech."""

import logging

import polars as pl

from glosslink.data.normalising import part_of_speech
from glosslink.errors import GlosslinkError
from glosslink.features import resources

log = logging.getLogger(__name__)

DEFAULT = "tagger"
REMEDY = (
    "scorer.tagger names an installed spaCy pipeline (python -m spacy download en_core_web_sm), "
    "or the folder of one"
)


def choose(name: str) -> str:
    """The pipeline to use: the one that is named, or else the default folder, or else none."""
    if name or exists(DEFAULT):
        return name or DEFAULT
    log.warning("Trained without the part-of-speech filter: scorer.tagger names no pipeline")
    return ""


def exists(folder: str) -> bool:
    return resources.exists(f"{folder}/config.cfg")


class Tagger:
    def __init__(self, name: str) -> None:
        import spacy

        # Given any other package's name, spaCy would import it.
        installed = name in spacy.util.get_installed_models()
        source = name if installed else resources.locate(f"{name}/config.cfg", REMEDY).parent
        try:
            self.pipeline = spacy.load(source, exclude=["parser", "ner", "lemmatizer", "senter"])
        except (OSError, ValueError) as error:
            raise GlosslinkError(f"{source}: cannot load this spaCy pipeline: {error}") from error
        self.name = name

    def keep(self, tokens: pl.Series, pos: pl.Series) -> pl.Series:
        """Keep each gloss's tokens of its `pos`. A gloss that has no such token keeps them all."""
        from spacy.tokens import Doc

        docs = self.pipeline.pipe(Doc(self.pipeline.vocab, words=w) for w in tokens.to_list())
        kept = []
        for doc, wanted in zip(docs, pos, strict=True):
            if not doc.has_annotation("POS"):
                raise GlosslinkError(f"{self.name}: this spaCy pipeline gives no parts of speech")
            alike = [token for token in doc if part_of_speech(token.pos_) == wanted]
            kept.append([token.text for token in alike or doc])
        return pl.Series(kept, dtype=tokens.dtype)
