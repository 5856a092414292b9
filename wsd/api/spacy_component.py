"""The spaCy component `wsd`. spaCy imports this whenever it starts, so it loads little itself."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from wsd.core.errors import InputError

if TYPE_CHECKING:
    from wsd.api.model import Model

_ATTRIBUTES = {"sense": "sense", "sense_confidence": "confidence", "sense_rule": "rule"}


class SenseComponent:
    """Sets `token._.sense`, `token._.sense_confidence` and `token._.sense_rule`."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path
        self._model: Model | None = None
        for name in _ATTRIBUTES:
            if not Token.has_extension(name):
                Token.set_extension(name, default=None)

    def _loaded(self) -> "Model":
        # Loaded late, since a saved pipeline has its own copy and the path may be gone. Not an
        # attribute `model`, which spaCy looks at while it builds a pipeline.
        if self._model is None:
            from wsd.api.model import load

            if self._path is None:
                raise InputError('Name a model: nlp.add_pipe("wsd", config={"model": PATH}).')
            self._model = load(self._path)
        return self._model

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            labelled = self._loaded().label_many(doc.text for doc in batch)
            for doc, labels in zip(batch, labelled, strict=True):
                for label in labels:
                    span = doc.char_span(label.start_char, label.end_char, alignment_mode="expand")
                    for token in span or ():
                        for name, field in _ATTRIBUTES.items():
                            token._.set(name, getattr(label, field))
                yield doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from wsd.model.portable import to_bytes

        return to_bytes(self._loaded().targets)

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "SenseComponent":
        from wsd.api.model import Model
        from wsd.model.portable import from_bytes

        self._model = Model(from_bytes(content, "The pipeline's wsd component"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseComponent":
        return self.from_bytes(Path(path).read_bytes())


@Language.factory(
    "wsd", default_config={"model": None}, assigns=[f"token._.{name}" for name in _ATTRIBUTES]
)
def make_component(nlp: Language, name: str, model: str | None) -> SenseComponent:
    return SenseComponent(model)
