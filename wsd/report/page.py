"""The report as one HTML page, with its data, script and charting library inside."""

import os
from collections.abc import Sequence
from typing import Any

from wsd.core.machine import package_folder
from wsd.core.templating import templates
from wsd.report.content import TargetContent, gather
from wsd.report.unexplained import SURE
from wsd.store.store import Store

NO_SENSE = "no sense"
# Okabe and Ito's colours, which people with colour blindness can tell apart, and then some more.
_COLOURS = (
    "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #332288 #999933 #882255 #44aa99 #661100"
).split()
_GREY = "#9aa3ad"


def report_html(store: str | os.PathLike[str], *, targets: Sequence[str] = ()) -> str:
    """The report on these targets, or on all. A local store needs no JVM."""
    contents = gather(Store(os.fspath(store)), targets)
    plotly = package_folder("plotly") / "package_data" / "plotly.min.js"
    return (
        templates("wsd.report")
        .get_template("report.html")
        .render(
            targets=contents,
            data=[_script_data(content) for content in contents],
            colour=colour,
            no_sense=NO_SENSE,
            sure=SURE,
            plotly=plotly.read_text(encoding="utf-8"),
        )
    )


def colour(content: TargetContent, sense: str | None) -> str:
    senses = content.model.senses
    return _COLOURS[senses.index(sense) % len(_COLOURS)] if sense in senses else _GREY


def _script_data(content: TargetContent) -> dict[str, Any]:
    def series(sense: str | None, counts: Sequence[int]) -> dict[str, Any]:
        return {"name": sense or NO_SENSE, "colour": colour(content, sense), "counts": counts}

    senses, history = content.model.senses, content.model.training.get("history", [])
    shares = []
    for title, values, labels in content.shares:
        own = [series(one.name, labels[one.name]) for one in content.senses if one.name in labels]
        shares.append({"title": title, "values": values, "series": own})
    return {
        "senses": [series(s, [step[i] for step in history]) for i, s in enumerate(senses)],
        "shares": shares,
        "rules": content.rules,
    }
