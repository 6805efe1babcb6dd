"""Finds a game's parameters in its source.

A parameter is a constant number that is assigned to a variable, an attribute or a key of a
dictionary. It is set by rewriting that number as its file loads. So it holds however often the game
assigns it again, and whatever is imported or computed from it follows."""

from __future__ import annotations

import ast
import math
import os
import re
from collections import Counter
from typing import Iterator, NamedTuple

NOT_THE_GAMES = {"site-packages", "dist-packages", "node_modules", "__pycache__", "build", "dist"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
ARITHMETIC = (ast.Constant, ast.Name, ast.Load, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)


class Variable(NamedTuple):
    script: str  # its path
    owner: str  # a class, or the function of a local variable
    path: str  # "speed", "velocity.y"


class Site(NamedTuple):
    value: ast.expr
    function: str
    is_step: bool  # as in `speed += 0.5`


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)


class Param:
    def __init__(self, variable: Variable, value: float, sites: list[Site], suffix: str) -> None:
        self.value = value
        self.script = variable.script
        self._spans = {_span(site.value) for site in sites}
        module = os.path.splitext(variable.script)[0].split(os.sep)
        whole = [*module[1:], *filter(None, [variable.owner]), *variable.path.split(".")]
        # A plain variable keeps its name, whatever attributes have it too.
        self.is_plain = not variable.owner and "." not in variable.path
        least = 2 if whole[-1] in ("x", "y") and "." in variable.path else 1
        self.names = [
            re.sub(r"[\s=]", "_", ".".join(whole[-count:])) + suffix
            for count in range(least, len(whole) + 1)
        ]
        self.name = self.names[-1]

    def rewrite(self, tree: ast.AST, value: float) -> None:
        spans = self._spans
        number = type(self.value)(value)

        class Rewriter(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                if isinstance(node, ast.expr) and hasattr(node, "lineno") and _span(node) in spans:
                    return ast.copy_location(ast.Constant(number), node)
                return self.generic_visit(node)

        Rewriter().visit(tree)


def _all_scripts(top: str) -> list[str]:
    found = []
    for folder, folders, files in os.walk(top):
        folders[:] = [
            name
            for name in folders
            if name[0] != "."
            and name not in NOT_THE_GAMES
            and not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
            and not os.path.exists(os.path.join(folder, name, "conda-meta"))
        ]
        found += [os.path.join(folder, name) for name in files if name.endswith(".py")]
    return sorted(found)


def _imported(node: ast.AST, script: str) -> Iterator[str]:
    """What a statement may import, as paths without an ending: whole, or just their last parts."""
    if isinstance(node, ast.Import):
        modules, start = [alias.name for alias in node.names], ""
    elif isinstance(node, ast.ImportFrom):
        modules = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        start = script.rsplit(os.sep, node.level)[0] if node.level else ""
    else:
        return
    for module in modules:
        parts = module.split(".")
        for count in range(1, len(parts) + 1):
            yield os.sep.join([start, *parts[:count]])


def _read_game(top: str, main: str) -> dict[str, ast.Module]:
    """The main script and all that it imports. A game may add to sys.path, so a module is the
    nearest file of its name."""
    scripts, home = _all_scripts(top), os.path.dirname(main)
    trees: dict[str, ast.Module] = {}
    queue = [main]
    for script in queue:
        try:
            with open(script, "rb") as file:
                trees[script] = ast.parse(file.read())
        except (OSError, SyntaxError, ValueError):
            continue  # the game will raise it, if it does import this
        for node in ast.walk(trees[script]):
            for stem in _imported(node, script):
                fits = [
                    path for path in scripts if path.endswith((stem + ".py", stem + "/__init__.py"))
                ]
                nearest = min(fits, key=lambda path: len(os.path.relpath(path, home)), default=None)
                if nearest and nearest not in queue:
                    queue.append(nearest)
    return {os.path.realpath(script): tree for script, tree in trees.items()}


def _path_of(target: ast.expr) -> str | None:
    if isinstance(target, ast.Name):
        return target.id
    if isinstance(target, ast.Attribute):
        owner = _path_of(target.value)
        return owner and f"{owner}.{target.attr}"
    return None


def _parts(path: str, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    """The value itself, or the named items of a dictionary or of a call such as a dataclass's."""
    if isinstance(value, ast.Dict):
        for key, item in zip(value.keys, value.values):
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                yield from _parts(f"{path}.{key.value}", item)
    elif isinstance(value, ast.Call) and (_path_of(value.func) or "").endswith("field"):
        yield from ((path, word.value) for word in value.keywords if word.arg == "default")
    elif isinstance(value, ast.Call) and _path_of(value.func) == "dict":
        for word in value.keywords:
            yield from _parts(f"{path}.{word.arg}", word.value)
    else:
        yield path, value


def _assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.Assign):
        pairs = [(node.targets[0], node.value)]
    elif isinstance(node, (ast.AnnAssign, ast.AugAssign)) and node.value:
        pairs = [(node.target, node.value)]
    else:
        return
    for target, value in pairs:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            pairs += zip(target.elts, value.elts)
        elif path := _path_of(target):
            yield from _parts(path, value)


class Survey:
    """Every assignment in a game, and every name that it reads."""

    def __init__(self, trees: dict[str, ast.Module]) -> None:
        self.sites: dict[Variable, list[Site]] = {}
        self.reads: set[object] = set()
        keywords = set()
        for script, tree in trees.items():
            self._visit(script, tree, "", "", set())
            keys = set()
            for node in ast.walk(tree):
                if isinstance(node, ast.Dict):
                    keys.update(node.keys)
                elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                    self.reads.add(node.id)
                elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                    self.reads.add(node.attr)
                elif isinstance(node, ast.Constant) and node not in keys:
                    self.reads.add(node.value)
                elif isinstance(node, ast.alias) and node.asname:
                    self.reads.add(node.name)
                elif isinstance(node, ast.Call):
                    called = (_path_of(node.func) or "").rpartition(".")[2]
                    keywords |= {(called, word.arg, word.value) for word in node.keywords}
        # What a dataclass is given counts as assigned, and so stands beside the default.
        for variable in list(self.sites):
            for called, name, value in keywords:
                if (called, name) == variable[1:] and not self.sites[variable][0].function:
                    self._note_argument(trees, variable, value)

    def _note_argument(
        self, trees: dict[str, ast.Module], field: Variable, value: ast.expr
    ) -> None:
        script = next(path for path, tree in trees.items() if value in ast.walk(tree))
        sites = self.sites.setdefault(field._replace(script=script), [])
        sites.append(Site(value, "call", False))
        sites.sort(key=lambda site: _span(site.value))

    def _visit(self, script: str, node: ast.AST, cls: str, function: str, shared: set[str]) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.ClassDef):
                self._visit(script, child, child.name, "", set())
            elif isinstance(child, FUNCTIONS):
                self._visit(script, child, cls, child.name, set())
            elif isinstance(child, ast.Global):
                shared.update(child.names)
            elif not isinstance(child, ast.expr):
                self._visit(script, child, cls, function, shared)
            is_step = isinstance(child, ast.AugAssign)
            for path, value in _assignments(child):
                first, _, rest = path.partition(".")
                if first in ("self", "cls") and rest:
                    variable = Variable(script, cls, rest)
                else:
                    variable = Variable(script, "" if first in shared else function or cls, path)
                sites = self.sites.setdefault(variable, [])
                if isinstance(node, (ast.Module, ast.ClassDef)) and not is_step:
                    self._drop_unread(sites, child, node, path)
                sites.append(Site(value, function, is_step))

    @staticmethod
    def _drop_unread(sites: list[Site], again: ast.AST, body: ast.AST, path: str) -> None:
        """A value that is replaced before anything has used it is no parameter."""
        if not sites or sites[-1].function:
            return
        first, last = sites[-1].value.lineno, getattr(again, "end_lineno", 0)
        if not any(
            isinstance(node, ast.Name)
            and isinstance(node.ctx, ast.Load)
            and node.id == path.partition(".")[0]
            and first <= node.lineno <= last
            for node in ast.walk(body)
        ):
            sites.pop()

    def evaluate(self, node: ast.expr, script: str, depth: int = 0) -> float | None:
        """Of arithmetic on numbers and on module constants, or else None."""
        nodes = list(ast.walk(node))
        if not all(isinstance(each, ARITHMETIC) for each in nodes) or depth > len(self.sites):
            return None
        names = {}
        for name in (each.id for each in nodes if isinstance(each, ast.Name)):
            own = Variable(script, "", name)
            found = [own] if own in self.sites else [v for v in self.sites if v[1:] == own[1:]]
            if len(found) != 1 or len(self.sites[found[0]]) != 1:
                return None
            value = self.sites[found[0]][0].value
            names[name] = value is not node and self.evaluate(value, found[0].script, depth + 1)
            if names[name] is None or names[name] is False:
                return None
        try:
            result = eval(compile(ast.Expression(node), "", "eval"), names)
            return result if type(result) in (int, float) and math.isfinite(result) else None
        except (ArithmeticError, TypeError, ValueError):
            return None


def _params_of(survey: Survey, variable: Variable) -> Iterator[Param]:
    sites = survey.sites[variable]
    # A class attribute has no effect if each instance is given a value of its own.
    if any(
        site.function == "__init__"
        and not site.is_step
        and not any(getattr(node, "attr", "") == variable.path for node in ast.walk(site.value))
        for site in sites
    ) and variable.owner not in ("", "__init__"):
        sites = [site for site in sites if site.function]
    is_constant = len(sites) == 1 and not sites[0].is_step
    groups: dict[tuple[float, bool], list[Site]] = {}
    for site in sites:
        has_names = any(isinstance(node, ast.Name) for node in ast.walk(site.value))
        is_derived = is_constant and not site.function and not isinstance(site.value, ast.Name)
        value = (
            survey.evaluate(site.value, variable.script) if is_derived or not has_names else None
        )
        # These reset a variable, count, or name a direction.
        is_state = value == 0 or (value in (1, -1) and isinstance(value, int))
        if value is not None and (is_constant or not is_state):
            groups.setdefault((value, site.is_step), []).append(site)
    seen: Counter[str] = Counter()
    for (value, is_step), group in groups.items():
        suffix = ""
        if len(groups) > 1 or is_step:
            place = group[0].function.strip("_") or "top"
            seen[place] += 1
            suffix = f"@{place}" + (f"-{seen[place]}" if seen[place] > 1 else "")
        yield Param(variable, value, group, suffix)


def find(top: str, main: str) -> list[Param]:
    survey = Survey(_read_game(top, main))
    params = [
        param
        for variable in survey.sites
        if not survey.reads.isdisjoint(variable.path.split(".")[-1:])
        or variable.path.endswith((".x", ".y"))
        for param in _params_of(survey, variable)
    ]
    claims = Counter(name for param in params for name in param.names)
    plain = Counter(param.names[0] for param in params if param.is_plain)
    for param in params:
        if param.is_plain and plain[param.names[0]] == 1:
            param.name = param.names[0]
        else:
            param.name = next((name for name in param.names if claims[name] == 1), param.name)
    return params
