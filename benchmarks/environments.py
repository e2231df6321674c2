"""Where each runtime of the comparison is installed, and the variables that it runs with."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
VENVS = ROOT / ".programs" / "peers"

# By the name of its file in runtimes/, what each peer needs. The first package is the peer itself.
PEERS = {
    "agno": ["agno[sqlite]==3.1.10", "sqlalchemy==2.1.10", "aiosqlite==0.22.1", "greenlet==3.5.6"],
    "openai_agents": ["openai-agents==0.30.0"],
    "pydantic_ai": ["pydantic-ai-slim[openai]==2.85.0", "pydantic-ai-harness==0.36.0"],
    "langgraph": [
        "langgraph==1.3.6",
        "langgraph-checkpoint-sqlite==3.2.0",
        "langchain==1.7.1",
        "langchain-core==1.9.8",
        "langchain-openai==1.8.11",
    ],
    "deepstrike": ["deepstrike==0.2.77"],
}
SHARED = ["openai==3.76.1", "pydantic==2.14.4"]
PACKAGES = {name: [*own, *SHARED] for name, own in PEERS.items()}
# This is the peer of workflows.py, in engines/.
PACKAGES["dbos"] = ["dbos==3.9.0", "sqlalchemy==2.1.10", "greenlet==3.5.6"]

NO_TELEMETRY = {
    "AGNO_TELEMETRY": "false",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}


def python_of(runtime: str) -> str:
    """The Python that has the runtime, installed now if need be."""
    if runtime not in PACKAGES:
        # As pip does for the peers, so that no cold start includes compiling.
        compileall.compile_dir(SOURCE, quiet=1)
        return sys.executable
    folder, packages = VENVS / runtime, PACKAGES[runtime]
    python, stamp = str(folder / "bin" / "python"), folder / "installed"
    wanted = "\n".join([sys.version, *packages])
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {runtime} in {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        pip = [sys.executable, "-m", "pip", "--python", python, "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", *packages], check=True)
        stamp.write_text(wanted)
    return python


def variables(home: Path, source: Path = SOURCE) -> dict[str, str]:
    """None of the user's are passed on, so no runtime finds a real key, a proxy or a collector."""
    return {"HOME": str(home), "PYTHONPATH": f"{source}{os.pathsep}{ROOT}", **NO_TELEMETRY}
