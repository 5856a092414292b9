"""Read the files that the options name. The quickest come first, so that mistakes show at once."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import starmap
from typing import TYPE_CHECKING, Any

from wsd.core.config import Config
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory
from wsd.core.records import Example
from wsd.readers.configuration import parse_config, read_config
from wsd.readers.files.decoding import decode_record
from wsd.readers.files.small_files import read_file, read_files
from wsd.readers.options import ReadOptions
from wsd.system.files import qualify

if TYPE_CHECKING:
    from wsd.learn.material import Material
    from wsd.learn.method import Method
    from wsd.readers.corpus.listing import Corpus


class Inputs:
    """What a command does not take, or was not given, is empty."""

    def __init__(self, arguments: Namespace) -> None:
        self._given = given = defaultdict(lambda: None, vars(arguments))
        self._has_seeds = given["command"] in ("bootstrap", "check", "pseudoword")
        self.config, self.inventory = self._config(), self._inventory()
        self.sheets: list[tuple[str, bytes]] = []  # filled ones, given as examples or as the gate
        self.examples = self._examples("examples", self._read_options("examples"))
        self.gold = self._examples("gate", ReadOptions())

    def material(self) -> "Material":
        from wsd.learn.material import Material

        if self._has_seeds:
            return Material.from_seeds(self.config)
        known = self.examples, self.config, self.inventory
        return Material.from_examples(*known, uses_corpus=bool(self._given["corpus"]))

    def method(self) -> "Method":
        from wsd.learn.method import Method

        chosen = {key: self._given[key] for key in ("analysis", "preset", "encoder", "teach_only")}
        return Method.chosen(self.config, self._has_seeds, **chosen)

    def _config(self) -> Config:
        given = self._given
        if given["words"] or given["acronyms"]:
            document = {"language": given["language"], "targets": _targets_of(given)}
            return parse_config(document, f"wsd {given['command']}", needs_seeds=self._has_seeds)
        if not given["config"]:
            return Config()
        content = read_file(given["config"], "configuration")
        # --encoding may be meant for the corpus alone, so a configuration that is UTF-8 stays so.
        is_utf8 = decode_record(content) is not None
        encoding = "utf-8" if is_utf8 else self._read_options("both").encoding
        return read_config(given["config"], content, encoding, needs_seeds=self._has_seeds)

    def _inventory(self) -> Inventory:
        if not self._given["inventory"]:
            return Inventory()

        from wsd.readers.examples.inventory import load_inventory

        return load_inventory(self._given["inventory"], self._read_options("both").encoding)

    def _examples(self, option: str, options: ReadOptions) -> list[Example]:
        if not (path := self._given[option]) or path is True:  # --gate needs no file
            return []

        from wsd.readers.examples.reader import read_examples
        from wsd.readers.examples.review_sheet import is_sheet

        files, key = read_files(path, "examples"), self._given["key"]
        takes_sheets = option == "gate" or self._given["command"] == "evaluate"
        if takes_sheets and not options.text_column and all(starmap(is_sheet, files)):
            self.sheets = files
            return []
        keys = read_files(key, "key") if key and option == "examples" else []
        labelled = self._given["command"] != "predict"
        return read_examples(files, options, labelled=labelled, keys=keys)

    @cached_property
    def corpus(self) -> "Corpus":
        from wsd.readers.corpus.listing import Corpus

        path, store = self._given["corpus"], self._given["store"]
        given = ReadOptions.given("corpus", self._given)
        corpus = Corpus.at(path, given, store and qualify(store)) if path else Corpus()
        return replace(corpus, max_rejects=self._given["max_rejects"])

    def _read_options(self, use: str) -> ReadOptions:
        return ReadOptions(**ReadOptions.given(use, self._given))


def _targets_of(given: Mapping[str, Any]) -> dict[str, Any]:
    """Each word is a target. With --seeds, they are the senses of one pseudoword instead."""
    if not given["seeds"]:
        return dict.fromkeys(given["words"])
    words = [word.lower() for word in given["words"]]
    if len(set(words)) < max(len(words), 2) or len(given["seeds"]) > len(words):
        raise InputError("Give two or more different words, and no more --seeds than words.")
    senses = {
        word: {"seeds": own.split(",")} for word, own in zip(words, given["seeds"], strict=False)
    }
    return {"_".join(words): {"senses": senses}}
