"""The host's controls for the rules and the settings, made from their declarations alone.

A control is a few choices, each with the request that makes it, so nothing needs typing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from eights_protocol.errors import BadRules
from eights_protocol.game.rules import OPTIONS, Rules
from eights_protocol.game.rules.endings import ENDINGS, changes_for, ending_of
from eights_protocol.game.rules.option_kinds import CardList, Control, Group, Option
from eights_protocol.game.rules.parsing import read_rules, why_idle
from eights_protocol.messages.requests import Configure
from eights_protocol.table_settings import SETTINGS, TableSettings
from eights_text.match_ending import how_the_match_ends
from eights_text.sentences import sentence
from eights_web.views.parts import Json

MOST_CHIPS = 5  # More choices than this get a stepper.


def rule_groups(rules: Rules) -> list[Json]:
    """The options that apply, under their headings."""
    groups: dict[Group, list[Json]] = {group: [] for group in Group}
    groups[Group.ENDING] = _ending_controls(rules)
    for name, option in OPTIONS.items():
        is_elsewhere = name in ("preset", "scoring", "target") or isinstance(option, CardList)
        if is_elsewhere or why_idle(rules, name):
            continue
        if name != "hands" or ending_of(rules).length == "target":
            groups[control_of(option).group].append(option_control(option, rules))
    return [
        {"heading": group.value, "is_rare": group is Group.RARE, "controls": controls}
        for group, controls in groups.items()
    ]


def setting_controls(table: TableSettings, *, is_playing: bool) -> list[Json]:
    return [
        _setting_control(table, name)
        for name, setting in SETTINGS.items()
        if setting.during_match or not is_playing
    ]


def control_of(option: Option) -> Control:
    return option.control or Control(option.name.replace("_", " ").capitalize())


def option_control(
    option: Option, rules: Rules, control: Control | None = None, words: Sequence[str] = ()
) -> Json:
    shown, now = control or control_of(option), option.spell(getattr(rules, option.name))

    def request(word: str) -> Configure:
        changes: dict[str, Any] = {option.name: word}
        if word in shown.brings and _is_refused(changes, rules):
            changes |= shown.brings[word]
        # Unless the target is named, a change to the scoring or the hands may drop it.
        return Configure({"target": rules.target} | changes)

    words = words or shown.words(option.choices, now)
    explained = option.values.get(now, "" if option.values or now.isdecimal() else option.meaning)
    view = control_view(option.name, shown, words, now, request, explained)
    return view | {"can_type": all(map(str.isdecimal, words))}


def control_view(
    key: str,
    control: Control,
    words: Sequence[str],
    now: str,
    request: Callable[[str], Configure],
    explained: str = "",
) -> Json:
    """`words` are its values as `set` takes them. A stepper is sent only the nearest."""
    kind = "switch" if set(words) == {"on", "off"} else "chips"
    if len(words) > MOST_CHIPS and any(word[0].isdecimal() for word in words):
        at = words.index(now)
        kind, words = "stepper", words[max(at - 1, 0) : at + 2]
    return {
        "key": key,
        "label": control.label,
        "help": explained and sentence(explained),
        "kind": kind,
        "choices": [choice(control.name(w), request(w), is_chosen=w == now) for w in words],
        "is_on": now == "on",
    }


def choice(label: str, request: Configure, *, is_chosen: bool) -> Json:
    return {"label": label, "send": request, "is_chosen": is_chosen}


def _ending_controls(rules: Rules) -> list[Json]:
    now = ending_of(rules)
    requests = {each.label: Configure({**changes_for(each, rules)}) for each in ENDINGS}
    explained = how_the_match_ends(rules)
    controls = [
        control_view("ending", Control(""), [*requests], now.label, requests.__getitem__, explained)
    ]
    if now.length:
        option = OPTIONS[now.length]
        control = now.control or control_of(option)
        words = control.words(option.choices, str(getattr(rules, now.length)))
        controls.append(option_control(option, rules, control, [*filter(str.isdecimal, words)]))
    if len(now.scorings) > 1:
        controls.append(option_control(OPTIONS["scoring"], rules, words=now.scorings))
    return controls


def _setting_control(table: TableSettings, name: str) -> Json:
    setting = SETTINGS[name]
    control = setting.control
    now = setting.spell(getattr(table, name))

    def request(word: str) -> Configure:
        change: dict[str, Any] = {name: setting.read(word)}
        return Configure(**change)

    words = control.words(setting.choices, now)
    return control_view(name, control, words, now, request, setting.meaning)


def _is_refused(changes: Mapping[str, object], rules: Rules) -> bool:
    try:
        read_rules(changes, rules)
    except BadRules:
        return True
    return False
