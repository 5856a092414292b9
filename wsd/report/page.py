"""The report as one HTML page, with its data, script and charting library inside."""

import os
import shlex
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from wsd.core.machine import package_folder
from wsd.core.templating import templates
from wsd.core.wording import counted
from wsd.features.names import EDGE
from wsd.model.decision_list import FIRST
from wsd.model.target_model import PINNED, TOP, UNPARSED, WITH_ENCODER
from wsd.report.audits import audits_of
from wsd.report.content import TargetContent, gather
from wsd.report.lines import TargetLines, lines_of
from wsd.report.search import rule_lemmas
from wsd.report.shares import ShareChart, ValueTally
from wsd.store.store import Store
from wsd.text.lexicon import Lexicon

NO_SENSE = "no sense"
# Okabe and Ito's colours, which people with colour blindness can tell apart, and then some more.
_COLOURS = (
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #332288 #999933 #882255 #44aa99 #661100"
).split()
_GREY = "#9aa3ad"


def report_html(store: str | os.PathLike[str], *, targets: Sequence[str] = ()) -> str:
    """The report on these targets, or on all. A local store needs no JVM."""
    opened = Store(os.fspath(store))
    contents = {one.model.target.name: one for one in gather(opened, targets)}
    models = {name: one.model for name, one in contents.items()}
    lines = lines_of(opened, models, {name: one.shown_rows for name, one in contents.items()})
    plotly = package_folder("plotly") / "package_data" / "plotly.min.js"
    return (
        templates("wsd.report")
        .get_template("report.html")
        .render(
            targets=list(contents.values()),
            lines=lines,
            audits=audits_of(opened, list(models)),
            data=[_script_data(one, lines[name]) for name, one in contents.items()],
            common={"store": opened.path, "lemmas": _lemmas(list(contents.values()))},
            store=shlex.quote(os.fspath(store)),
            colour=colour,
            counted=counted,
            no_sense=NO_SENSE,
            grey=_GREY,
            edge=EDGE,
            first=FIRST,
            top=TOP,
            pinned=PINNED,
            unparsed=UNPARSED,
            with_encoder=WITH_ENCODER,
            plotly=plotly.read_text(encoding="utf-8"),
        )
    )


def colour(content: TargetContent, sense: str | None) -> str:
    senses = content.model.senses
    return _COLOURS[senses.index(sense) % len(_COLOURS)] if sense in senses else _GREY


def _script_data(content: TargetContent, lines: TargetLines) -> dict[str, Any]:
    model = content.model
    return {
        "senses": [{"name": name, "colour": colour(content, name)} for name in model.senses],
        "history": model.training.get("history", []),
        "shares": [_shares_data(content, shares) for shares in content.shares],
        "rules": content.rules,
        "usesDocument": model.uses_document and model.lists[TOP].decide != FIRST,
        **lines.script_data(),
    }


def _shares_data(content: TargetContent, shares: ShareChart) -> dict[str, Any]:
    def cell(group: ValueTally, sense: str | None) -> list[float] | None:
        if not group.labels:
            return None
        return [group.labels[sense], *(round(end, 4) for end in group.interval(sense))]

    return {
        "periods": shares.periods,
        "groups": [[one.value, one.sizes.total, one.sizes.documents] for one in shares.groups],
        "series": [
            {"sense": sense.name, "cells": [cell(group, sense.name) for group in shares.groups]}
            for sense in content.senses
        ],
    }


def _lemmas(contents: Sequence[TargetContent]) -> dict[str, dict[str, str]]:
    """Per language, since its targets share most of their words."""
    alike: dict[Lexicon, list[TargetContent]] = defaultdict(list)
    for content in contents:
        alike[content.model.analysis.lexicon].append(content)
    lemmas: dict[str, dict[str, str]] = defaultdict(dict)
    for lexicon, own in alike.items():
        rules = [rule for content in own for rule, *_ in content.rules]
        windows = pa.concat_tables(content.sample for content in own)
        lemmas[lexicon.language] |= rule_lemmas(rules, windows, lexicon)
    return lemmas
