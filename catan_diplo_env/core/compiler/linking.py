"""Turning functions into machine code once, in the kernel that calls them.

Left to itself, Numba optimises each function together with all that it calls, and makes machine
code of that, at every level of the call tree. Only the top one is ever run.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class Piece(JITCodeLibrary):  # type: ignore[misc]
    """One function's own code, with a list of the libraries that it calls."""

    _shared_module: Any

    @property
    def codegen(self) -> Any:
        """Numba asks for it only to store the function's constants, which `supply` does later."""
        return SimpleNamespace(set_env=lambda name, constants: None)

    def finalize(self) -> None:
        """Leave it as it is."""
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        """It has no machine code."""
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _get_module_for_linking(self) -> Any:
        """Return it with all that it reaches, as definitions that the linker may merge or drop."""
        if self._shared_module is None:
            whole = self._final_module.clone()
            for library in reversed(list(self._callees(set()))):
                own = isinstance(library, Piece)
                whole.link_in(
                    library._final_module if own else library._get_module_for_linking(), True
                )
            for function in whole.functions:
                if not function.is_declaration and function.linkage.name == "external":
                    function.linkage = "linkonce_odr"
            self._shared_module = whole
        return self._shared_module

    def _callees(self, seen: set[Any]) -> Iterator[Any]:
        """Yield each library that it reaches, after those that that one calls."""
        for library in self._linking_libraries:
            if library not in seen:
                seen.add(library)
                if isinstance(library, Piece):
                    yield from library._callees(seen)
                yield library


class PieceCompiler(Compiler):  # type: ignore[misc]
    """Numba's compiler, for a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        """Compile it into a `Piece`."""
        self.state.library = Piece(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def supply(kernel: Any) -> None:
    """Give a kernel's pieces their Python constants, which `print` needs."""
    for constants in kernel._find_referenced_environments():
        kernel.library.codegen.set_env(constants.env_name, constants)
