"""Does a local model use a lookup tool unprompted, and answer from what it returns?

python benchmarks/local_lookup.py [MODEL]

The facts are invented, so a right answer can only come from the tool. The exit code is 1 below 4 of 5.
"""

import sys
import time

from stoic import Agent

PASS_MARK = 4
RECORDS = {
    "Marlow": "The Marlow warehouse holds 7340 pallets.",
    "Kestrel": "Project Kestrel is led by Imogen Varga.",
    "Okafor": "Dr Okafor works in room 418.",
    "Halcyon": "The ship Halcyon is docked in Tromso.",
    "Brightwell": "The contract with Brightwell ends in November.",
}
QUESTIONS = {
    "How many pallets does the Marlow warehouse hold?": "7340",
    "Who leads project Kestrel?": "Varga",
    "Which room does Dr Okafor work in?": "418",
    "Where is the ship Halcyon docked?": "Tromso",
    "In which month does our contract with Brightwell end?": "November",
}


def lookup(topic: str) -> str:
    """Look up a topic in the company's records."""
    found = [fact for name, fact in RECORDS.items() if name.lower() in topic.lower()]
    return " ".join(found) or "Nothing was found."


def main(model: str = "local") -> int:
    agent = Agent(model, tools=[lookup], store=":memory:")
    right = 0
    for question, expected in QUESTIONS.items():
        started = time.perf_counter()
        result = agent.run_sync(question)
        calls = [call.arguments for message in result.messages for call in message.calls]
        is_right = bool(calls) and expected.lower() in result.text.lower().replace(",", "")
        right += is_right
        print(f"{'right' if is_right else 'WRONG'} in {time.perf_counter() - started:.0f} s: {question}")
        print(f"    calls: {calls}\n    answer: {result.text!r}")
    print(f"{model}: {right} of {len(QUESTIONS)}")
    return 0 if right >= PASS_MARK else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
