"""What LLVM does with each function. numba would optimize it again inside every one of its callers.

Here a function is optimized once. Only one that is small enough to inline is shown to its callers,
and the others are joined to the kernel as they are.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from llvmlite.binding import Linkage, create_new_module_pass_manager
from numba.core.codegen import JITCodeLibrary

_MOST_LINES_INLINED = 100


class _Library(JITCodeLibrary):  # type: ignore[misc]
    # LLVM would otherwise leave half of Intel's AVX-512 vectors unused.
    attributes: tuple[str, ...] = ('"prefer-vector-width"="512"',)

    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.update(self.attributes)
        super().add_ir_module(module)

    def finalize(self) -> None:
        called = dict.fromkeys(self._linking_libraries)  # type: ignore[has-type]
        # Each comes after all that it calls.
        self.joined_late: dict[PartLibrary, None] = {}
        for part in called:
            if isinstance(part, PartLibrary):
                self.joined_late |= part.joined_late | ({} if part.small else {part: None})
        self._linking_libraries = [each for each in called if each not in self.joined_late]
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        builder = self._codegen._pass_builder(opt=2)  # level 3 makes no row faster
        builder.getModulePassManager().run(self._final_module, builder)


class PartLibrary(_Library):
    """A part runs only inside the kernels that link it, so it needs no machine code of its own."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self.small = str(self._final_module).count("\n") < _MOST_LINES_INLINED
        self._finalized = True


class ScalarLibrary(PartLibrary):
    """Inlined, it would keep vectors from its caller too."""

    attributes = ("noimplicitfloat", "noinline")


class SplicedLibrary(PartLibrary):
    """It is optimized only inside its callers."""

    attributes = (*PartLibrary.attributes, "alwaysinline")

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        super()._finalize_final_module()
        self.small = True


class KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        module = self._final_module
        for part in reversed(self.joined_late):  # LLVM links only what is called by then
            module.link_in(part._get_module_for_linking(), preserve=True)
        # An internal function sheds the arguments that it never reads. One that was left shared,
        # or left out, would be taken from another kernel, where it has shed them.
        for function in module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = "internal"
            assert not (function.is_declaration and "oichokabu" in function.name), function.name
        passes = create_new_module_pass_manager()
        passes.add_global_dead_code_eliminate_pass()
        passes.add_dead_arg_elimination_pass()
        passes.run(module, self._codegen._pass_builder())
