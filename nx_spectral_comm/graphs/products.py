"""The sparse-times-block product, where the spectral methods spend their time.

Two hints that numba does not find by itself double its speed: fetch the rows of the block ahead
of need, and add them eight columns at a time. Each is a plain function with a compiled twin.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from nx_spectral_comm.arrays import Floats, Ints
from nx_spectral_comm.runtime.compiler import kernel, unsigned

#: Blocks whose width is a multiple of this are multiplied fastest.
LANES = 8
_LOOKAHEAD = 16
_CACHE_LINE = 64


def whole_lanes(width: int) -> int:
    return -(-width // LANES) * LANES


def empty_block(rows: int, columns: int, dtype: Any) -> Floats:
    """An array that starts on a cache line, so that its rows straddle as few as can be."""
    size = rows * columns * np.dtype(dtype).itemsize
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    block: Floats = raw[start : start + size].view(dtype).reshape(rows, columns)
    return block


@kernel
def multiply_rows(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    block: Floats,
    out: Floats,
    first_row: int,
    factor: float,
    diagonal: Floats,
    keep: float,
) -> None:
    """``out = factor * A @ block + diagonal * block + keep * out``, for some rows of A.

    `indptr`, `out` and `diagonal` cover those rows only, which begin at `first_row`.
    """
    width = block.shape[1]
    in_lanes = width - width % LANES
    last = len(indices) - 1
    total = np.empty(width, block.dtype)
    for row in range(len(out)):
        start, stop = indptr[row], indptr[row + 1]
        for column in range(width):
            total[column] = 0
        if width == 1:  # A lone vector's sum stays in a register.
            lone = total[0]
            for entry in range(unsigned(start), unsigned(stop)):
                lone += data[entry] * block[unsigned(indices[entry]), 0]
            total[0], stop = lone, start
        for entry in range(start, stop):
            ahead = np.int64(indices[unsigned(min(entry + _LOOKAHEAD, last))]) * width
            _prefetch(block, ahead)
            _prefetch(block, ahead + width - 1)
            neighbour, weight = np.int64(indices[unsigned(entry)]), data[unsigned(entry)]
            for column in range(0, in_lanes, LANES):
                _add_lanes(total, column, weight, block, neighbour * width + column)
            if in_lanes < width:
                for column in range(in_lanes, width):
                    total[column] += weight * block[neighbour, column]
        own, shift = unsigned(first_row + row), diagonal[row]
        for column in range(width):
            kept = keep * out[row, column] if keep else keep
            out[row, column] = factor * total[column] + shift * block[own, column] + kept


def _prefetch(array: Floats, position: int) -> None:
    """Tell the processor that ``array.flat[position]`` is about to be read."""


def _add_lanes(total: Floats, column: int, weight: float, block: Floats, position: int) -> None:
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


_compile_as(_prefetch, _emit_prefetch)
_compile_as(_add_lanes, _emit_lanes)
