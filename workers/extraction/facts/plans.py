"""Recognizes a plan, a billing cycle or a loyalty tier in a noun phrase."""

from workers.extraction.facts.phrases import Phrase
from workers.extraction.facts.statement import Statement, Topic
from workers.extraction.facts.words import words

_TIERS = words(
    """advanced basic bronze business diamond elite enterprise essential essentials family free gold
    growth hobby individual lite personal platinum plus premium pro professional scale silver
    standard starter startup student team trial ultimate unlimited"""
)
# Without a capital or the word "plan", these are ordinary nouns.
_EVERYDAY_TIERS = words("business family team")
_CYCLES = {"annual": "annually", "yearly": "yearly", "quarterly": "quarterly", "monthly": "monthly"}


def as_plan(phrase: Phrase, *, is_on: bool = False) -> Statement | None:
    """`is_on` is for "we are on" and "we moved to", after which a tier's name is enough."""
    *modifiers, head = phrase.text.lower().split()
    name = " ".join(phrase.words[:-1])
    has_tier = not _TIERS.isdisjoint(modifiers)
    is_proper = bool(modifiers) and not name.islower()
    if head in ("plan", "subscription", "billing") and name.lower() in _CYCLES:
        return Statement(f"Billed {_CYCLES[name.lower()]}", name, Topic.BILLING)
    if head in ("member", "membership", "status") and has_tier:
        return Statement(f"{name} member", name, Topic.MEMBERSHIP)
    if head in ("plan", "tier", "tariff"):
        is_plan = has_tier or is_proper
    else:
        is_plan = head in ("subscription", "package") and (has_tier or (is_on and is_proper))
    if is_plan:
        return Statement(f"On the {phrase.text}", phrase.text, Topic.PLAN)
    if head in ("customer", "subscriber") and has_tier and is_proper:
        return plan_named(name)
    if is_on and {*modifiers, head} <= _TIERS and phrase.text not in _EVERYDAY_TIERS:
        return plan_named(phrase.text)
    return None


def plan_named(name: str) -> Statement:
    return Statement(f"On the {name} plan", name, Topic.PLAN)
