"""Compiles Numba's code for this processor, where NVVM would for a GPU, and launches it."""

import collections
import ctypes
import functools
import re
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as binding
from llvmlite import ir as llvm
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.cuda import codegen, decorators, dispatcher
from numba.cuda.cudadrv import driver, nvvm

from .. import _native
from .._sites import note_caller
from .driver import raise_for
from .instrument import instrument
from .lowering import shared_names
from .refusal import refuse, refusing

_SLOT_BYTES = 8
# A quarter of a thread's stack.
_MOST_LOCAL_BYTES = 128 * 1024
_MOST_CONSTANT_BYTES = 64 * 1024

launches: collections.Counter[str] = collections.Counter()
# The emulator keeps the addresses of their constants.
_engines: list[Any] = []


def _machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = binding.get_host_cpu_features().flatten()
    target = binding.Target.from_default_triple()
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=1, jit=True)


@functools.cache
def _layout() -> Any:
    return binding.create_target_data(str(_machine().target_data))


def _modules_of(library: Any) -> list[Any]:
    """Numba's own list repeats a module for each path to it."""
    libraries = [library]
    for each in libraries:
        linked = sorted(each._linking_libraries, key=lambda other: other._module.name)
        libraries += [other for other in linked if other not in libraries]
    return [each._module for each in libraries]


def _text_of(module: Any) -> str:
    for function in module.functions:
        if not function.is_declaration:
            function.attributes -= {"noinline", "optnone"}
            function.attributes.add("alwaysinline")
    module.triple = binding.get_default_triple()
    # LLVM would turn some of these into others as it read them.
    return str(module).replace('@"llvm.nvvm.', '@"nvvm.')


def _inlined(modules: Sequence[Any], entry: str) -> Any:
    """One function, in which only what the source reads and writes is a load or a store."""
    whole, *rest = (binding.parse_assembly(_text_of(module)) for module in modules)
    for module in rest:
        whole.link_in(module)
    for function in whole.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = "internal"
    passes = binding.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_global_dead_code_eliminate_pass()
    machine = _machine()
    passes.run(whole, binding.create_pass_builder(machine, binding.PipelineTuningOptions(0)))
    return whole


def _thread_body(entry: Any) -> str:
    """Calls the kernel with the launch's arguments."""
    start = _native.address_of("emulator_arguments")
    loads = "".join(
        f"%a{i} = load {each.type}, ptr inttoptr (i64 {start + i * _SLOT_BYTES} to ptr)\n"
        for i, each in enumerate(entry.arguments)
    )
    arguments = ", ".join(f"{each.type} %a{i}" for i, each in enumerate(entry.arguments))
    return f'define void @run() {{\n{loads}call void @"{entry.name}"({arguments})\nret void\n}}'


def _local_arrays(modules: Sequence[Any]) -> Iterator[Any]:
    for function in (each for module in modules for each in module.functions):
        for instruction in function.blocks[0].instructions if function.blocks else []:
            if isinstance(instruction, llvm.AllocaInstr) and "_cudapy_lmem" in instruction.name:
                yield instruction.allocated_type


class Kernel:
    """Stands in for Numba's function and module, and for their handles."""

    def __init__(self, library: Any) -> None:
        self.name = library._entry_name
        self.title = library.name.removesuffix("_kernel_").rpartition("<locals>.")[2]
        self.handle = self.module = self
        if any(not file.endswith("cpp_function_wrappers.cu") for file in library._linking_files):
            refuse("linking other files to a kernel")
        modules = _modules_of(library)
        whole = _inlined(modules, self.name)
        # Only with debug=True does Numba keep a thread's exception for the host.
        self.is_debug = "= cmpxchg " in str(modules[0])
        self.sizes = {
            each.name: _layout().get_abi_size(each.global_value_type)
            for each in whole.global_variables
        }
        self.text = self._with_variables(instrument(str(whole), not self.is_debug))
        self.text += _thread_body(whole.get_function(self.name))
        self.attrs = self._resources(modules, whole)
        self.identity = _native.add_kernel(self.title.encode())
        self.variables: dict[str, int] = {}
        self.bodies = {False: self._compile(self.text)}

    def _with_variables(self, text: str) -> str:
        for symbol in self.sizes.keys() & shared_names.keys():
            home = _native.add_shared(shared_names[symbol].encode(), self.sizes[symbol])
            text = re.sub(rf"^@{symbol} = .*$", "", text, flags=re.M)
            text = re.sub(rf"@{symbol}\b", f"inttoptr (i64 {home} to ptr addrspace(3))", text)
        return text

    def _resources(self, modules: Sequence[Any], whole: Any) -> Any:
        local = sum(kind.get_abi_size(_layout()) for kind in _local_arrays(modules))
        if local > _MOST_LOCAL_BYTES:
            refuse(f"more than {_MOST_LOCAL_BYTES // 1024} KiB of local arrays in a kernel")
        shared = sum(size for name, size in self.sizes.items() if name in shared_names)
        # NVVM merges equal constants.
        arrays = [each for each in whole.global_variables if "addrspace(4)" in str(each.type)]
        constant = sum(
            {str(each).partition("=")[2]: self.sizes[each.name] for each in arrays}.values()
        )
        if constant > _MOST_CONSTANT_BYTES:
            raise driver.LinkerError(
                f"{self.title} has {constant} bytes of global and constant arrays, and a GPU takes "
                f"{_MOST_CONSTANT_BYTES}; pass the large ones as arguments"
            )
        return driver.FuncAttr(regs=0, shared=shared, local=local, const=constant, maxthreads=1024)

    def _compile(self, text: str) -> int:
        module, machine = binding.parse_assembly(text), _machine()
        module.get_function(self.name).linkage = "internal"
        for variable in module.global_variables:
            variable.linkage = "external"
        names = [each.name for each in module.global_variables]
        builder = binding.create_pass_builder(machine, binding.PipelineTuningOptions(1))
        builder.getModulePassManager().run(module, builder)
        _engines.append(engine := binding.create_mcjit_compiler(module, machine))
        engine.finalize_object()
        for name in names:
            address = self.variables[name] = engine.get_global_value_address(name)
            is_constant = not name.startswith(self.name)
            title = b"constant array" if is_constant else b"Numba's record of exceptions"
            _native.add_variable(title, address, self.sizes[name], is_constant)
        return int(engine.get_function_address("run"))

    def body(self) -> int:
        """NVVM fuses multiplies and adds, so some of a verification's calls do."""
        fuses = not self.is_debug and _native.fuses(self.identity)
        if fuses not in self.bodies:
            with global_compiler_lock:
                fused = re.sub(r"= (fadd|fsub|fmul) ", r"= \1 contract ", self.text)
                self.bodies[fuses] = self._compile(fused)
        return self.bodies[fuses]

    def get_global_symbol(self, name: str) -> tuple[Any, int]:
        pointer, size = ctypes.c_size_t(self.variables[name]), self.sizes[name]
        return driver.MemoryPointer(None, pointer, size), size

    def cache_config(self, **_preferences: bool) -> None:
        pass


def _launch(kernel: Kernel, *given: Any, cooperative: bool = False) -> None:
    if config.CUDA_PER_THREAD_DEFAULT_STREAM:
        refuse("NUMBA_CUDA_PER_THREAD_DEFAULT_STREAM")
    *shape, shared_bytes, stream, arguments = given
    values = b"".join(bytes(each).ljust(_SLOT_BYTES, b"\0") for each in arguments)
    body = kernel.body()
    note_caller()
    launches[kernel.title] += 1
    sides = (ctypes.c_uint * 6)(*shape)
    status = _native.launch(
        kernel.identity, body, sides, shared_bytes, stream, cooperative, values, len(values)
    )
    raise_for(status, "cuLaunchKernel")


def _kernel_of(library: Any) -> Kernel:
    if not hasattr(library, "emulated"):
        with global_compiler_lock:
            library.emulated = Kernel(library)
    return library.emulated  # type: ignore[no-any-return]


def _symbols_of(library: Any, cc: Any = None) -> str:
    """Numba searches a kernel's PTX for the functions that it calls. Users name an architecture."""
    if cc is not None:
        refuse("making PTX")
    return " ".join(name for module in _modules_of(library) for name in module.globals)


def install() -> None:
    nvvm.NVVM = lambda: SimpleNamespace(data_layout=str(_layout()))
    nvvm.add_ir_version = nvvm.set_cuda_kernel = lambda _: None
    nvvm.compile_ir = nvvm.CompilationUnit = refusing("NVIDIA's compiler, NVVM")
    library = codegen.CUDACodeLibrary
    library.get_asm_str = _symbols_of
    library.get_cufunc = _kernel_of
    library.get_cubin = library.get_ltoir = refusing("making code for a GPU")
    # A cache is shared with runs on a GPU.
    dispatcher.CUDADispatcher.enable_caching = lambda _: None
    decorators.FakeCUDAKernel = refusing("Numba's simulator, which would hide kernels from it")
    driver.launch_kernel = _launch
