"""A player's devices, and what linking this one to another player would cost."""

from eights_protocol.language import join, tr
from eights_protocol.messages.replies import Device, TableInfo
from eights_text.sentences import time_ago, with_notes
from eights_text.table.waiting import is_dealt_in

_KINDS = {"browser": tr("A browser"), "terminal": tr("A terminal"), "script": tr("A script")}


def describe_device(device: Device) -> str:
    """
    >>> describe_device(Device("browser", False, 200_000, 30))
    'A browser (linked 2 days ago, last connected just now)'
    """
    notes: list[str] = [tr("this device")] if device.you else []
    if device.linked_ago is not None:
        # Translators: Said of a device. {when} is "2 days ago" or "just now".
        notes.append(tr("linked {when}", when=time_ago(device.linked_ago)))
    if device.seen_ago is not None and not device.you:
        notes.append(tr("last connected {when}", when=time_ago(device.seen_ago)))
    return with_notes(
        _KINDS.get(device.kind, tr("A device")), notes or [tr("no details are stored")]
    )


def link_warning(name: str, table: TableInfo | None, *, is_browser: bool = False) -> str:
    """For someone who is about to use a link code, perhaps on the wrong one of two devices."""
    sentences = [
        tr("This device would stop being {name}.", name=name),
        tr("Its results in the standings would count for the player who showed the code.")
        if is_browser
        else tr("Its results in the standings come along only if that player has the same name."),
    ]
    if table and is_dealt_in(table):
        sentences.append(
            tr(
                "A house bot would play {name}'s cards in the match at table {code}.",
                name=name,
                code=table.code,
            )
        )
    elif table and (table.seat is not None or table.place is not None):
        sentences.append(
            tr("{name} would lose their place at table {code}.", name=name, code=table.code)
        )
    advice = tr("To stay {name}, type this device's code on the other one instead.", name=name)
    return join(" ", [*sentences, advice])
