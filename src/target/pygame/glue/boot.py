"""The first script that Python runs under Foothold. It makes the other files of the glue a package,
which no module of the game's can shadow, and runs main.py."""

import ctypes
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGE = "_foothold"
read_glue = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.c_char_p)(
    ("foothold_pygame_glue", ctypes.pythonapi)
)


class GlueImporter:
    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> "ModuleSpec | None":
        if name.partition(".")[0] != PACKAGE:
            return None
        return ModuleSpec(name, self, is_package=name == PACKAGE)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.partition(".")[2]
        if name:
            source = read_glue(name.encode() + b".py")
            exec(compile(source, f"<foothold {name}>", "exec"), vars(module))


if sys.path[0] == "":
    del sys.path[0]
sys.meta_path.insert(0, GlueImporter())
__import__(PACKAGE + ".main")
