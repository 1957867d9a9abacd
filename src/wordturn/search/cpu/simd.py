"""Explicit SIMD values for numba, so that the kernel reads as arithmetic.

A `Vector` is a short array held in registers, whose elements are called lanes. LLVM maps it to
whatever the processor has (SSE, AVX, NEON). Float64 arithmetic is plain IEEE in the order written.
Numba's own vectoriser needs `fastmath` for a sum, which gives that order up, and it cannot turn a
comparison into a bit mask.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 64
"""Float32 or int16 lanes: a block of candidates, with a bit for each in an int64 mask."""
EXACT_WIDTH = 8
"""Float64 lanes."""

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        self.element, self.count = element, count
        super().__init__(name=f"Vector({element} x {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _widest(*kinds: Any) -> Vector | None:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def _spread(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The operands as vectors: a number is copied to every lane."""
    lanes = _widest(signature.return_type, *signature.args)
    assert lanes is not None
    blank = context.get_value_type(lanes)(ir.Undefined)
    lane_zero = ir.VectorType(cgutils.int32_t, lanes.count)(None)
    operands = []
    for kind, value in zip(signature.args, values, strict=True):
        if not isinstance(kind, Vector):
            number = context.cast(builder, value, kind, lanes.element)
            first = builder.insert_element(blank, number, cgutils.int32_t(0))
            value = builder.shuffle_vector(first, blank, lane_zero)
        operands.append(value)
    return operands


def _call(builder: Any, name: str, *operands: Any) -> Any:
    vector = operands[0].type
    declared = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(vector, [vector] * len(operands)),
        f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}",
    )
    return builder.call(declared, operands)


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    indices = (list(range(start, start + half)) for start in (0, half))
    kind = ir.VectorType(cgutils.int32_t, half)
    return [builder.shuffle_vector(vector, vector, kind(chosen)) for chosen in indices]


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_spread(context, builder, signature, values))

    return generate


for _operator, _instruction in [
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
]:
    type_callable(_operator)(lambda context: lambda x, y: _widest(x, y))
    for _operands in [(Vector, Vector), (Vector, types.Number), (types.Number, Vector)]:
        lower_builtin(_operator, *_operands)(_lanewise(_instruction))


@intrinsic
def singles(_: Any, number: Any) -> Any:
    """Float32 lanes that all hold `number`."""
    return Vector(types.float32, WIDTH)(number), _lanewise(lambda builder, x: x)


@intrinsic
def doubles(_: Any, number: Any) -> Any:
    """Float64 lanes that all hold `number`."""
    return Vector(types.float64, EXACT_WIDTH)(number), _lanewise(lambda builder, x: x)


def _address(context: Any, builder: Any, matrix: Any, values: Any, vector: Any) -> Any:
    """A pointer to the vector at (matrix, row, column)."""
    array = context.make_array(matrix)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, matrix, array, values[1:3])
    return builder.bitcast(first, vector.as_pointer())


def _load(lanes: Vector, matrix: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        stored = ir.VectorType(context.get_value_type(matrix.dtype), lanes.count)
        loaded = builder.load(_address(context, builder, matrix, values, stored), align=1)
        if matrix.dtype == lanes.element:
            return loaded
        return builder.fpext(loaded, context.get_value_type(lanes))

    if matrix.ndim != 2 or matrix.layout != "C":
        return None
    return lanes(matrix, types.intp, types.intp), generate


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + WIDTH]`. The caller keeps it in bounds."""
    return _load(Vector(types.float32, WIDTH), matrix)


@intrinsic
def load_coarse(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + WIDTH]` of int16. The caller keeps it in bounds."""
    return _load(Vector(types.int16, WIDTH), matrix)


@intrinsic
def load_exact(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + EXACT_WIDTH]` as float64. The caller keeps it in bounds."""
    return _load(Vector(types.float64, EXACT_WIDTH), matrix)


@intrinsic
def store_coarse(_: Any, matrix: Any, row: Any, column: Any, x: Any) -> Any:
    """Truncate float32 lanes into `matrix[row, column : column + WIDTH]`. NaN becomes 0."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = values[3]
        number = builder.select(builder.fcmp_ordered("ord", value, value), value, value.type(None))
        whole = builder.fptosi(number, ir.VectorType(ir.IntType(16), WIDTH))
        builder.store(whole, _address(context, builder, matrix, values, whole.type), align=1)

    return types.void(matrix, types.intp, types.intp, x), generate


@intrinsic
def multiply_add(_: Any, x: Any, y: Any, z: Any) -> Any:
    """`x * y + z`, fused if the processor can. For bounds only: the rounding varies."""
    return y(x, y, z), _lanewise(lambda builder, *xyz: _call(builder, "fmuladd", *xyz))


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    return x(x), _lanewise(lambda builder, value: _call(builder, "sqrt", value))


@intrinsic
def exp(_: Any, x: Any) -> Any:
    return x(x), _lanewise(lambda builder, value: _call(builder, "exp", value))


@intrinsic
def larger(_: Any, x: Any, y: Any) -> Any:
    """The larger in each lane, and `x` where either is NaN."""
    return x(x, y), _lanewise(
        lambda builder, p, q: builder.select(builder.fcmp_ordered("<", p, q), q, p)
    )


@intrinsic
def by_sign(_: Any, x: Any, if_negative: Any, otherwise: Any) -> Any:
    def emit(builder: Any, value: Any, p: Any, q: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", value, value.type(None)), p, q)

    return x(x, if_negative, otherwise), _lanewise(emit)


@intrinsic
def any_above(_: Any, x: Any, level: Any) -> Any:
    """Whether an int16 lane exceeds `level`."""

    def emit(builder: Any, value: Any, levels: Any) -> Any:
        # Fold to one register first: LLVM would otherwise pack the comparisons with slow shuffles.
        while value.type.count > 16:
            low, high = _halves(builder, value)
            value = builder.select(builder.icmp_signed(">", low, high), low, high)
            levels = _halves(builder, levels)[0]
        bits = builder.bitcast(builder.icmp_signed(">", value, levels), ir.IntType(16))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(x, level), _lanewise(emit)


@intrinsic
def add_high_product(_: Any, total: Any, x: Any, factor: Any) -> Any:
    """`total + (x * factor >> 16)` on int16 lanes."""

    def emit(builder: Any, start: Any, p: Any, q: Any) -> Any:
        wide = ir.VectorType(cgutils.int32_t, x.count)
        product = builder.mul(builder.sext(p, wide), builder.sext(q, wide))
        return builder.add(
            start, builder.trunc(builder.lshr(product, wide([16] * x.count)), p.type)
        )

    return x(total, x, factor), _lanewise(emit)


def _mask(x: Vector, y: Any, relation: str) -> Any:
    compare = ir.IRBuilder.icmp_signed if x.element == types.int16 else ir.IRBuilder.fcmp_ordered
    return types.int64(x, y), _lanewise(
        lambda builder, p, q: builder.bitcast(compare(builder, relation, p, q), ir.IntType(WIDTH))
    )


@intrinsic
def at_least(_: Any, x: Any, y: Any) -> Any:
    """A bit mask of the lanes where `x >= y`. NaN never is."""
    return _mask(x, y, ">=")


@intrinsic
def above(_: Any, x: Any, y: Any) -> Any:
    """A bit mask of the lanes where `x > y`. NaN never is."""
    return _mask(x, y, ">")


@intrinsic
def lane(_: Any, x: Any, index: Any) -> Any:
    return x.element(x, index), lambda context, builder, _, values: builder.extract_element(*values)


@intrinsic
def count_bits(_: Any, mask: Any) -> Any:
    return mask(mask), lambda context, builder, _, values: builder.ctpop(*values)


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    return mask(mask), lambda context, builder, _, values: builder.cttz(*values, cgutils.true_bit)
