"""How models and explanations show themselves in a notebook."""

from collections.abc import Mapping
from itertools import islice

from wsd.explanation import Explanation
from wsd.model import TargetModel
from wsd.report.templating import templates
from wsd.rules.reading import best_rules

_TARGETS = 20
_RULES_PER_SENSE = 4


def model_html(models: Mapping[str, TargetModel]) -> str:
    def rules_of(model: TargetModel, sense: int) -> list[str]:
        return best_rules(model.lists.values(), sense, _RULES_PER_SENSE)

    shown = list(islice(models.values(), _TARGETS))
    template = templates().get_template("model.html")
    return template.render(models=shown, more=len(models) - len(shown), rules_of=rules_of)


def explanation_html(explanation: Explanation) -> str:
    return templates().get_template("explanation.html").render(one=explanation)
