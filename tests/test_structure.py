"""What keeps the source easy to follow. import-linter checks the layers and the cycles."""

import ast
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src" / "stoic"
TREES = {str(file.relative_to(SOURCE)): ast.parse(file.read_text()) for file in SOURCE.rglob("*.py")}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def is_self(node):
    return ast.unparse(node) in ("self", "cls", "super()")


def own_names(tree):
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.Name(name, ast.Store()):
                yield name
            case ast.Attribute(owner, name, ast.Store()) if is_self(owner):
                yield name


def private_reads(tree):
    own = set(own_names(tree))
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(owner, name) if not is_self(owner) and name not in own:
                names = [name]
            case ast.ImportFrom(names=aliases):
                names = [alias.name for alias in aliases]
            case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
                names = [name]
            case _:
                continue
        yield from filter(is_private, names)


def test_files_seldom_read_each_others_private_names():
    reads = [f"{file}: {name}" for file, tree in TREES.items() for name in private_reads(tree)]
    assert len(reads) <= 25, "\n".join(sorted(reads))


def test_few_files_are_fragments():
    modules = [file for file in TREES if not file.endswith("__init__.py")]
    small = [file for file in modules if (SOURCE / file).read_text().count("\n") < 60]
    assert len(small) * 7 <= len(modules), sorted(small)
