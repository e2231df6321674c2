"""Who is in the team, what each may do, and who hands over to whom. The agents and the witness share this."""

from tests.simulation.witness import ROOT

TRANSFER = "transfer_to_"
RETRIES = 2

DENIED = {
    ROOT: ["wipe"],
    "billing": ["charge", "scan"],
    "tech": ["send", "transfer_to_billing"],
    "helper": [],
    "aide": ["build"],
}
ASKED = {
    ROOT: ["send", "build", "transfer_to_tech"],
    "billing": ["wipe", "remit", "close"],
    "tech": ["charge", "scan", "fetch"],
    "helper": [],
    "aide": ["charge"],
}


def only_goals(messages):
    return [
        each for each in messages if each.role == "user" and each.text.startswith(("Goal", "Help", "Any"))
    ]


def last_three(messages):
    """It parts calls from their results."""
    return messages[-3:]


HANDOFFS = {
    ROOT: {"billing": None, "tech": only_goals},
    "billing": {ROOT: None, "tech": last_three},
    "tech": {ROOT: only_goals, "billing": None},
    "helper": {"aide": only_goals},
    "aide": {"helper": None},
}
"""For each giver, its receivers with their filters."""
