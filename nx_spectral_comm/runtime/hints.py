"""Two instructions that numba does not find: each a plain function with a compiled twin."""

from typing import Any, SupportsIndex

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

#: The numbers that `add_lanes` adds at once.
LANES = 8
#: Per-node arrays of a graph this small stay in the cache, and prefetching them only costs time.
CACHED_NODES = 50_000


def prefetch(array: NDArray[Any], position: SupportsIndex) -> None:
    """Tell the processor that ``array.flat[position]`` is about to be read."""


def add_lanes(
    total: NDArray[Any], column: int, weight: float, block: NDArray[Any], position: int
) -> None:
    total[column : column + LANES] += weight * block.ravel()[position : position + LANES]


def _address(context: Any, builder: Any, kind: Any, array: Any, position: Any, to: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [position]), to.as_pointer())


def _emit_prefetch(_: Any, array: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, values[0], values[1], ir.IntType(8))
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # Read, keep close, data.

    return types.void(array, types.intp), emit


def _emit_lanes(_: Any, total: Any, column: Any, weight: Any, block: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(context.get_data_type(total.dtype), LANES)
        target = _address(context, builder, total, values[0], values[1], vector)
        source = _address(context, builder, block, values[3], values[4], vector)
        weights = vector(ir.Undefined)
        for lane in range(LANES):
            weights = builder.insert_element(weights, values[2], ir.IntType(32)(lane))
        term = builder.fmul(weights, builder.load(source, align=4))
        builder.store(builder.fadd(builder.load(target, align=4), term), target, align=4)

    return types.void(total, types.intp, total.dtype, block, types.intp), emit


def _compile_as(plain: Any, emitter: Any) -> None:
    instruction = intrinsic(emitter)
    overload(plain, strict=False)(lambda *kinds: lambda *values: instruction(*values))


_compile_as(prefetch, _emit_prefetch)
_compile_as(add_lanes, _emit_lanes)
