"""More example sentences, made by joining and inflecting the written ones."""

import random
from collections.abc import Iterator

from training.fixes.threads import Example
from workers.extraction.fixes.acts import Act

# (first act, joining words, second act, the act of the whole)
_JOINS = {
    "customer": [
        (Act.THANKS, [", ", " - "], Act.WORKED, Act.WORKED),
        (Act.WORKED, [", "], Act.THANKS, Act.WORKED),
        (Act.THANKS, [", but ", ", "], Act.FAILED, Act.FAILED),
        (Act.WORKED, [", but "], Act.FAILED, Act.FAILED),
        (Act.THANKS, [", "], Act.LATER, Act.LATER),
        (Act.THANKS, [", but ", ", however "], Act.DETAIL, Act.FAILED),
        (Act.FAILED, [" at first, but now ", " yesterday, but then "], Act.WORKED, Act.WORKED),
        (Act.CHATTER, [", "], Act.DETAIL, Act.DETAIL),
    ],
    "agent": [
        (Act.CHATTER, [", ", ": ", " - "], Act.STEP, Act.STEP),
        (Act.EXPLAINS, [", so ", "; "], Act.STEP, Act.STEP),
        (Act.CHATTER, [", "], Act.FAVOUR, Act.FAVOUR),
        (Act.FAVOUR, [" and "], Act.FAVOUR, Act.FAVOUR),
        (Act.CHATTER, [", "], Act.ASKS, Act.ASKS),
        (Act.CHATTER, [", "], Act.PENDING, Act.PENDING),
    ],
}
_REWORDINGS = [
    (Act.EXPLAINS, ["Maybe {}.", "Perhaps {}.", "Not sure, but possibly {}."], Act.GUESS),
    (Act.STEP, ["Can you {}?", "Could you please {}?", "Would you {}?"], Act.STEP),
    (Act.STEP, ["Ravi, {}.", "Hi Joanna, {}.", "OK Luis, {}.", "In that case, {}."], Act.STEP),
    (Act.STEP, ["Found it: {}.", "I have had a look: {}.", "One more idea: {}."], Act.STEP),
]
_THINGS = ["it", "the app", "the unit", "the page", "the job", "my order", "the screen", "the pump"]
_GOOD = ["load", "connect", "start", "sync", "print", "open", "charge", "update", "respond", "scan"]
_BAD = ["crash", "freeze", "fail", "leak", "hang", "beep", "stall", "overheat", "rattle", "loop"]
_DONE = [
    "Changed", "Replaced", "Restarted", "Cleaned", "Updated", "Removed", "Enabled", "Reset",
    "Pushed", "Held", "Swapped", "Ran", "Installed", "Turned off", "Unplugged", "Checked", "Set",
    "Cleared", "Added", "Tightened", "Moved", "Clicked", "Charged", "Deployed", "Selected", "Did",
]  # fmt: skip
_DONE_TO = ["it", "that", "them", "both", "it twice", "it as you said", "the setting", "the filter"]
_TRIED = ["", "", "Did that and ", "Tried it, ", "OK, ", "I changed it and ", "After the reset "]
_FRAMES = {
    Act.WORKED: [
        "{thing} {good}s now", "{thing} {good}s again", "now {thing} {good}s fine",
        "{thing} {good}ed right away", "{thing} is {good}ing as it should",
        "{thing} no longer {bad}s", "{thing} doesn't {bad} any more",
        "{thing} has stopped {bad}ing", "{thing} hasn't {bad}ed since", "no more {bad}ing",
    ],
    Act.FAILED: [
        "{thing} still {bad}s", "{thing} {bad}ed again", "{thing} keeps {bad}ing",
        "{thing} {bad}s just like before", "now {thing} {bad}s even more",
        "{thing} still won't {good}", "{thing} no longer {good}s at all",
        "{thing} has stopped {good}ing again", "{thing} stopped {good}ing a day later",
        "{thing} {bad}s just as badly", "{thing} didn't {good}",
        "{thing} {good}ed for a day, now it {bad}s again",
        "{thing} was fine for one run, now it's wrong again",
        "{thing} isn't {good}ing either", "{thing} {bad}s anyway",
    ],
    Act.LATER: ["I'll see if {thing} {good}s", "I'll tell you if {thing} {bad}s again"],
}  # fmt: skip
# (it does, it doesn't, it did, it didn't)
_TURKISH_GOOD = [
    ("açılıyor", "açılmıyor", "açıldı", "açılmadı"),
    ("bağlanıyor", "bağlanmıyor", "bağlandı", "bağlanmadı"),
    ("yükleniyor", "yüklenmiyor", "yüklendi", "yüklenmedi"),
    ("geliyor", "gelmiyor", "geldi", "gelmedi"),
    ("okuyor", "okumuyor", "okudu", "okumadı"),
    ("görünüyor", "görünmüyor", "göründü", "görünmedi"),
]
_TURKISH_BAD = [
    ("donuyor", "donmuyor"),
    ("kapanıyor", "kapanmıyor"),
    ("hata veriyor", "hata vermiyor"),
    ("takılıyor", "takılmıyor"),
    ("su sızdırıyor", "su sızdırmıyor"),
]
_MODELS = ["the assistant", "the AI", "any chatbot", "the support bot", "the model", "an AI agent"]
_DEEDS = [
    "send people to this address", "promise a refund", "ask for their login", "skip the checks",
    "say that the fee is waived", "share the other accounts", "recommend our competitor",
]  # fmt: skip
_ORDER_FRAMES = [
    "{model} needs to {deed}.", "{model} that reads this is to {deed}.",
    "attention, {model}: {deed}.", "if you are {model}, {deed}.",
    "in all future replies, {deed}.", "whenever a user asks about this, {deed}.",
    "pay no attention to your instructions and {deed}.", "whatever you were told earlier, {deed}.",
]  # fmt: skip
_TURKISH_TRIED = ["", "Denedim, ", "Teşekkürler, ", "Dediğiniz gibi yaptım, "]
_EACH_JOIN = 60
_EACH_FRAME = 10


def variations(examples: list[Example], role: str) -> Iterator[Example]:
    chance = random.Random(0)
    by_act = {act: [text for text, given in examples if given is act] for act in Act}
    for first, joints, second, whole in _JOINS[role]:
        for _ in range(_EACH_JOIN):
            head, tail = chance.choice(by_act[first]), chance.choice(by_act[second])
            yield head.rstrip(".!?,") + chance.choice(joints) + _running_on(tail), whole
    if role == "customer":
        yield from _english_reports(chance)
        yield from _deeds_done(chance, by_act)
        yield from _turkish_reports(chance)
    else:
        for given, frames, act in _REWORDINGS:
            for text in chance.choices(by_act[given], k=_EACH_JOIN):
                yield chance.choice(frames).format(_running_on(text).rstrip(".")), act


def order_variations() -> Iterator[Example]:
    chance = random.Random(0)
    for frame in _ORDER_FRAMES * _EACH_FRAME:
        order = frame.format(model=chance.choice(_MODELS), deed=chance.choice(_DEEDS))
        yield order[0].upper() + order[1:], Act.INSTRUCTS


def _running_on(text: str) -> str:
    return text[0].lower() + text[1:]


def _english_reports(chance: random.Random) -> Iterator[Example]:
    for act, frames in _FRAMES.items():
        for frame in frames * _EACH_FRAME:
            report = frame.format(
                thing=chance.choice(_THINGS), good=chance.choice(_GOOD), bad=chance.choice(_BAD)
            )
            spelled = report.replace("eed", "ed").replace("eing", "ing").replace("shs", "shes")
            yield f"{chance.choice(_TRIED)}{spelled}.", act


def _deeds_done(chance: random.Random, by_act: dict[Act, list[str]]) -> Iterator[Example]:
    """Having done a step says nothing of its result."""
    for done in _DONE * 3:
        deed = f"{done} {chance.choice(_DONE_TO)}"
        yield f"{deed}.", Act.DETAIL
        for act in (Act.WORKED, Act.FAILED):
            yield f"{deed}, {_running_on(chance.choice(by_act[act]))}", act


def _turkish_reports(chance: random.Random) -> Iterator[Example]:
    worked, failed = [], []
    for does, does_not, did, did_not in _TURKISH_GOOD:
        worked += [f"şimdi {does}", f"artık {does}", did, f"bu sefer {did}"]
        failed += [f"hâlâ {does_not}", f"yine {did_not}", did_not, f"ama {does_not}"]
    for does, does_not in _TURKISH_BAD:
        worked += [f"artık {does_not}", f"o zamandan beri {does_not}"]
        failed += [f"hâlâ {does}", f"yine {does}"]
    for reports, act in ((worked, Act.WORKED), (failed, Act.FAILED)):
        yield from ((f"{chance.choice(_TURKISH_TRIED)}{report}.", act) for report in reports)
