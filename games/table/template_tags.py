from django import template

from games.models import RulesetName

register = template.Library()


@register.simple_tag
def rulesets() -> list[RulesetName]:
    return list(RulesetName)


@register.filter
def ruleset_label(name: str) -> str:
    return str(RulesetName(name).label)
