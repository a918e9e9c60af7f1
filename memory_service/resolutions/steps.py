"""Tell whether two fixes ask for different things.

An encoder can't: "turn it on" and "turn it off" are 0.99 alike to it, as are 20m and 200m.
"""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from anonymization.spelling import fold
from memory_service.recall.keywords import root, words
from memory_service.resolutions.terms import PLACEHOLDER

# Each kind of action, with its English and Turkish spellings, folded.
_ACTIONS = {
    "on": r"enabl\w+|activat\w+|allow|unblock|tick|ac(?:in|ip|iniz)|etkinles\w+",
    "off": r"disabl\w+|deactivat\w+|block|untick|uncheck|deselect|exclude|kapat\w*",
    "up": r"increas\w+|rais(?:e|ing)|bump|upgrad\w+|updat(?:e|ing)|(?:artir|yukselt|guncelle)\w+",
    "down": r"decreas\w+|reduc\w+|lower(?:ing)?|downgrad\w+|(?:azalt|dusur)\w+",
    "add": r"add(?:ing)?|install(?:ing)?|ekle\w+",
    "remove": r"remov(?:e|ing)|delet(?:e|ing)|uninstall\w*|sil(?:in|ip)|kaldir\w+",
    "clear": r"clear(?:ing)?|clean(?:ing)?|empty|wipe|flush|purge|temizle\w+",
    "replace": r"replac\w+|swap",
    "restart": r"restart\w*|reboot\w*|relaunch\w*|reopen\w*",
    "reinstall": r"reinstall\w*",
    "reset": r"reset\w*|sifirla\w+",
}
_ACTION = re.compile("|".join(f"(?P<{kind}>{forms})" for kind, forms in _ACTIONS.items()))
# Plain verbs such as "set" can stand for the other actions, but not for these.
_UNDOING = frozenset({"OFF", "DOWN", "REMOVE", "REINSTALL", "RESET"})
_SWITCH = re.compile(
    r"\b(?:turn|switch|toggl)\w*((?: [^\s.,]+){0,5}? (?=off\b)| | (?:[^\s.,]+ ){1,3}?)(on|off)\b"
)
# Words that carry an instruction without saying what it is.
_FILLER = frozenset(
    words(
        "set use change switch choose select pick put place enter type run go open click press try "
        "make sure need check look configure take move first next back instead help fix solve get"
    )
)
# Words that searches ignore, but that reverse an instruction.
_DIRECTIONS = frozenset({"before", "after", "above", "below", "up", "down", "on", "off"})
_NEGATED = re.compile(
    r"(?:\b(?:not|no|never|without|avoid|instead of|rather than)|n't) ([^.,;\n]*)"
)
_LIST_NUMBER = re.compile(r"(?:^|(?<=[.:] ))\s*\d[.)] ", re.MULTILINE)
_WORD = re.compile(r"\w+")
# Values, flags, paths, addresses and names from code, which must agree letter for letter.
_LITERAL = re.compile(
    r"""https?://[^\s`)]*[\w/]
    | (?<![\w-])--?[a-z][\w-]*
    | (?<![\w/])/\w[\w/-]*
    | [a-z]*\d[\w.]*(?<!\.)
    | \w\w+(?:[._:=]+\w+)+""",
    re.VERBOSE,
)
_SETTING = re.compile(r"--[\w-]+|[a-z]\w+(?:[._][a-z]\w+)+(?<!\.com)(?<!\.org)(?<!\.net)")
_CODE = re.compile(r"`+([^`]+)`+")
_UNIT = re.compile(r"(?<=\d) (?=[kmgt]i?b\b|[kmg]hz\b|ms\b)")
_SAME_FRAME = 0.7
_LONGEST = 400
_MANY_TERMS = 20


@dataclass(frozen=True)
class Steps:
    words: tuple[str, ...]
    """Every word in order, each action under the name of its kind."""
    terms: frozenset[str]
    """What the actions apply to."""
    actions: frozenset[str]
    negated: frozenset[str]
    literals: frozenset[str]
    code: frozenset[str]

    @property
    def names_code(self) -> bool:
        """It gives a command, flag or setting by name. A bare link or number could be anything."""
        return any(map(_SETTING.fullmatch, self.literals)) or len(self.code) > 1


def read_steps(solution: str) -> Steps:
    text = _UNIT.sub("", fold(_LIST_NUMBER.sub(" ", PLACEHOLDER.sub(" ", solution))))
    text = _SWITCH.sub(lambda m: f"{'enable' if m[2] == 'on' else 'disable'}{m[1]}", text)
    spelled = tuple(map(_name_action, _WORD.findall(text)[:_LONGEST]))
    return Steps(
        words=spelled,
        terms=_terms(spelled),
        actions=frozenset(word for word in spelled if word.isupper()),
        negated=frozenset(
            term
            for clause in _NEGATED.findall(text)
            for term in _meaning(tuple(map(_name_action, _WORD.findall(clause)[:4])))
        ),
        literals=frozenset(_LITERAL.findall(text)),
        code=frozenset(word for code in _CODE.findall(text) for word in _WORD.findall(code)),
    )


def contradict(one: Steps, other: Steps) -> bool:
    """True when they differ in a value, a command, an action or what it is done to."""
    return (
        _values_differ(one, other)
        or _lacks_code(one, other)
        or _lacks_code(other, one)
        or bool(one.actions - other.actions and other.actions - one.actions)
        or bool((one.actions ^ other.actions) & _UNDOING)
        or bool((one.negated ^ other.negated) & _meaning(one.words) & _meaning(other.words))
        or _swaps_a_word(one.words, other.words)
    )


def _name_action(word: str) -> str:
    action = _ACTION.fullmatch(word)
    return str(action.lastgroup).upper() if action else word


def _terms(spelled: tuple[str, ...]) -> frozenset[str]:
    stems = words(" ".join(word for word in spelled if not word.isupper()))
    return frozenset(root(stem) or stem for stem in stems if stem not in _FILLER)


def _meaning(spelled: tuple[str, ...]) -> frozenset[str]:
    return _terms(spelled).union(word for word in spelled if word.isupper())


def _values_differ(one: Steps, other: Steps) -> bool:
    """One telling of a long procedure may give a number that the other leaves out."""
    fewer, more = sorted([one.literals, other.literals], key=len)
    if fewer and min(len(one.terms), len(other.terms)) >= _MANY_TERMS:
        return not fewer <= more or not all(extra.isdigit() for extra in more - fewer)
    return fewer != more


def _lacks_code(one: Steps, other: Steps) -> bool:
    return any(_name_action(word) not in other.words for word in one.code)


def _swaps_a_word(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """The same sentence with another thing in it, which is how a second fix usually reads."""
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    if matcher.ratio() < _SAME_FRAME:
        return False
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        if change == "replace":
            was, now = one[start:end], other[other_start:other_end]
            before = _meaning(was) | _DIRECTIONS.intersection(was)
            after = _meaning(now) | _DIRECTIONS.intersection(now)
            if before - after and after - before:
                return True
    return False
