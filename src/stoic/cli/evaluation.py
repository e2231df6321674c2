"""The `eval` command, which runs a file of cases and reports their scores."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from msgspec import structs

from stoic._util.wording import shorten
from stoic.agent.agent import Agent
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    ModelOption,
    Selection,
    StoreOption,
    blocking,
    load_model,
)
from stoic.cli.terminal import note, print_json, print_table, say
from stoic.config.build import AgentSource
from stoic.harness.cases import Case, load_cases
from stoic.harness.evaluation import Score, Scoresheet, evaluate
from stoic.harness.identity import digest, file_digest, fingerprint
from stoic.harness.judge import as_judge
from stoic.kernel.errors import UsageError
from stoic.kernel.usage import Usage

commands = typer.Typer()


@commands.command("eval")
@blocking
async def evaluate_cases(
    cases: Annotated[Path, typer.Argument(help="A JSON Lines or .toml file.", show_default=False)],
    agent: AgentOption = None,
    model: ModelOption = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that judges criteria. By default the agent's.")
    ] = None,
    threshold: Annotated[float, typer.Option(help="The share of cases that must pass, from 0 to 1.")] = 1.0,
    concurrency: Annotated[int, typer.Option(min=1, help="How many cases run at once.")] = 4,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume an unfinished evaluation.")] = False,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Run a file of cases, and exit with 1 if too few pass."""
    if not 0 <= threshold <= 1:
        raise UsageError(f"--threshold takes a share from 0 to 1, such as 0.9, not {threshold:g}.")
    listed, selection, began = load_cases(cases), Selection(agent, config, store), time.monotonic()
    chosen = selection.new_agent(model)
    if not judge and any(case.criteria for case in listed.values()):
        note("The agent's own model judges the criteria. Choose another with --judge.")
    async with chosen, as_judge(load_model(judge) or chosen.model, chosen) as judging:
        sheet = await _open_sheet(cases, selection.source(model), chosen, judging, fresh)
        reused = listed.keys() & sheet.scores.keys()
        if sheet.resumes:
            note(f"Resuming: {len(reused)} of {len(listed)} cases are finished. --fresh starts over.")
        elif sheet.was_outdated:
            note("The agent or the judge has changed since the unfinished evaluation. Starting afresh.")
        with _progress(listed, len(reused)) as advance:
            await evaluate(chosen, judging, listed, sheet, concurrency, advance)
    scores = [sheet.scores[key] for key in listed]
    is_enough = sum(score.passed for score in scores) / len(scores) >= threshold
    (_print_json if as_json else _print_text)(listed, scores, reused, time.monotonic() - began)
    if unfinished := sum(bool(score.error) for score in scores):
        note(f"{unfinished} could not finish, and count as failed. The same command goes on with only those.")
    else:
        sheet.close()
    if not is_enough:
        note(f"That is below the threshold of {threshold:g}.", fg="red")
    return 0 if is_enough else 1


async def _open_sheet(
    cases: Path, source: AgentSource, agent: Agent, judge: Agent, fresh: bool
) -> Scoresheet:
    # The file that defines the agent also holds its rules, hooks and guardrails.
    module = source.agent.rpartition(":")[0]
    loaded = sys.modules.get(Path(module).stem if module.endswith(".py") else module)
    definition = file_digest(source.config or getattr(loaded, "__file__", None) or "")
    identity = digest(await fingerprint(agent, {}), await fingerprint(judge, {}), definition)
    name = digest(bytes(cases.resolve()), agent.name, agent.model.name, ascii(str(agent.store)))
    return Scoresheet(agent.data_dir / "evaluations" / name, identity, fresh=fresh)


@contextmanager
def _progress(cases: Mapping[str, Case], done: int) -> Iterator[Callable[[Score], None]]:
    """Show progress as a bar in a terminal, and as a line for each case in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=len(cases), completed=done)

        def advance(score: Score) -> None:
            bar.advance(task)
            if not console.is_terminal:
                name = shorten(cases[score.key].name, 80)
                note(f"[{bar.tasks[0].completed:.0f}/{len(cases)}] {_verdict(score)} {name}")

        yield advance


def _verdict(score: Score) -> str:
    return "pass" if score.passed else "unfinished" if score.error else "FAIL"


def _cost(usage: Usage) -> str:
    return "unknown" if usage.usd is None else f"${usage.usd:.4f}"


def _print_text(cases: Mapping[str, Case], scores: list[Score], reused: set[str], seconds: float) -> None:
    rows = [
        (
            shorten(cases[s.key].name, 40),
            _verdict(s),
            _cost(s.usage),
            f"{s.seconds:.1f} s",
            shorten(s.feedback, 300),
        )
        for s in scores
    ]
    print_table(("CASE", "RESULT", "COST", "TIME", "FEEDBACK"), rows)
    passed, usage = sum(score.passed for score in scores), sum((score.usage for score in scores), Usage())
    earlier = f" {len(reused)} came from the earlier run, whose cost is included." if reused else ""
    say(
        f"{passed} of {len(scores)} passed: {usage.total_tokens:,} tokens, cost {_cost(usage)}, "
        f"{seconds:.1f} s.{earlier}"
    )


def _print_json(cases: Mapping[str, Case], scores: list[Score], reused: set[str], seconds: float) -> None:
    print_json(
        {
            "passed": sum(score.passed for score in scores),
            "total": len(scores),
            "usage": sum((score.usage for score in scores), Usage()),
            "seconds": round(seconds, 3),
            "cases": [
                {"name": cases[score.key].name, "reused": score.key in reused}
                | {field: value for field, value in structs.asdict(score).items() if field != "key"}
                for score in scores
            ],
        }
    )
