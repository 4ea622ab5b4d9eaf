"""The building blocks of compiled code, against plain Python."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import types
from scipy import stats

from catan_diplo_env.core import action_set, rng
from catan_diplo_env.core.action_set import MAX_ACTIONS, ActionSet
from catan_diplo_env.core.compiler import (
    Array,
    Float32,
    Int8,
    Int64,
    Kernel,
    Record,
    add_scaled,
    array,
    behind,
    compiled,
    field,
    has,
    linked,
    local,
    lowest,
    members,
    menu,
    popcount,
    switch,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.compiler.packed import excess_over, pack, packed_total, unpack

INT, INTS = types.int64, types.int64[::1]


@Kernel.taking(INT, INTS)
def read_bits(bits, out):
    for place, member in enumerate(members(bits)):
        out[place] = member if has(bits, member) else -1
    out[-1] = lowest(bits)
    return popcount(bits)


@pytest.mark.parametrize("bits", [0, 1, -1, -(2**63), 2**40 + 6, 0x0123456789ABCDEF])
def test_bit_sets(bits):
    expected, out = [n for n in range(64) if bits >> n & 1], np.zeros(65, np.int64)
    assert read_bits.run(bits, out) == popcount(bits) == len(expected)
    assert out[: len(expected)].tolist() == list(members(bits)) == expected
    assert out[-1] == lowest(bits) == min(expected, default=64)


@Kernel.taking(INT, INT, types.int8[::1], INTS)
def fill_set(first, offsets, mask, ranked):
    actions = local(ActionSet)
    action_set.allow_each(actions, first, offsets)
    action_set.write_mask(actions, mask)
    for rank in range(actions.count):
        ranked[rank] = action_set.nth(actions, rank)
    return actions.count


def test_action_sets_at_every_offset_and_mask_length():
    chance = np.random.default_rng(0)
    for first in range(MAX_ACTIONS):
        size = int(chance.integers(first + 1, MAX_ACTIONS + 1))
        offsets = int(chance.integers(2 ** min(63, size - first)))
        expected = [first + offset for offset in members(offsets)]
        padded, ranked = np.full(size + 70, 7, np.int8), np.zeros(64, np.int64)
        assert fill_set.run(first, offsets, padded[:size], ranked) == len(expected)
        assert (
            np.flatnonzero(padded[:size]).tolist() == ranked[: len(expected)].tolist() == expected
        )
        assert (padded[size:] == 7).all()


@Kernel.taking(INTS, INTS, INTS, INTS)
def draw(weights, weighted, first_of_branch, shuffled):
    stream, other = local(rng.Stream), local(rng.Stream)
    for label in range(60_000):
        weighted[rng.weighted(stream, weights)] += 1
        rng.begin(other, rng.branch(stream.key, label))
        first_of_branch[rng.below(other, len(first_of_branch))] += 1
        items = shuffled[-3:]
        items[0], items[1], items[2] = 0, 1, 2
        rng.shuffle(stream, items)
        shuffled[2 * items[0] + (items[1] > items[2])] += 1
    return 0


def test_random_streams_are_fair():
    weights = np.array([1, 0, 2, 3])
    weighted, branches, shuffled = (np.zeros(size, np.int64) for size in (4, 36, 9))
    draw.run(weights, weighted, branches, shuffled)
    assert weighted[1] == 0
    assert stats.chisquare(weighted[[0, 2, 3]], [10_000, 20_000, 30_000]).pvalue > 0.001
    assert stats.chisquare(branches).pvalue > 0.001
    assert stats.chisquare(shuffled[:6]).pvalue > 0.001


class Counts(Record):
    given: Array[Int8] = field(5)
    excess: Array[Int8] = field(5)
    guard: Int8


@Kernel.taking(types.uint8[::1], INT)
def work_on_packed(memory, limit):
    counts = view(Counts, memory)
    unpack(excess_over(pack(counts.given), limit), counts.excess)
    return packed_total(pack(counts.given))


def test_packed_counts():
    chance = np.random.default_rng(0)
    for limit in range(128):
        memory = chance.integers(26, size=11).astype(np.uint8)
        given, guard = memory[:5].astype(int), memory[10]
        assert work_on_packed.run(memory, limit) == given.sum()
        assert memory[5:].tolist() == [*np.maximum(0, given - limit), guard]


@Kernel.taking(types.uint8[::1])
def holds_over_seven(memory):
    return packed_total(pack(view(Counts, memory).given)) > 7


def test_a_packed_total_can_be_compared():
    """The product inside overflows, which for a signed one would let the compiler drop the test."""
    for counts in np.random.default_rng(0).integers(0, 4, (200, 5)):
        memory = np.zeros(Counts.dtype.itemsize, np.uint8)
        view(Counts, memory).given = counts
        assert holds_over_seven.run(memory) == (counts.sum() > 7)


def test_python_cannot_call_a_compiled_function_by_mistake():
    with pytest.raises(TypeError, match="only compiled code"):
        compiled(lambda: 0)()


def test_a_field_may_not_shadow_numpys_own_names():
    with pytest.raises(TypeError, match=r"Hand\.size"):

        class Hand(Record):
            size: Int8


class Link(Record):
    worth: Int64
    onward: Int8


@compiled
def from_link(head, first):
    return linked(array(Link, behind(head, 0, 4 * LINK_BYTES)), first, "onward")


LINK_BYTES = Link.dtype.itemsize


def test_a_chain_is_followed_to_its_end_even_while_it_is_taken_apart():
    @Kernel.taking(BYTES, types.int64)
    def digits(memory, first):
        total = 0
        for link in from_link(view(Link, memory), first):
            total, link.onward = 10 * total + link.worth, -1
        return total

    links = np.array([(1, 3), (2, -1), (3, 0), (4, 1)], Link.dtype)
    assert [link.worth for link in linked(array(Link, links), 2, "onward")] == [3, 1, 4, 2]
    assert [digits.run(links.view(np.uint8), first) for first in (-1, 2, 2)] == [0, 3142, 3]


@compiled
def doubled(number):
    return 2 * number


@compiled
def halved(number):
    return number / 2


@compiled
def refused(number):
    if number:
        raise ValueError("not this one")
    return 0


MENU = menu([doubled, halved, refused])


def test_a_switch_calls_the_function_with_that_number_and_can_be_cached():
    @Kernel.taking(types.int64, types.int64)
    def tenfold(which, number):
        return int(10 * switch(MENU, which, (np.int8(number),)))

    assert [tenfold.run(0, 100), tenfold.run(1, 3)] == [2000, 15]
    assert not tenfold._result.library.has_dynamic_globals
    with pytest.raises(ValueError, match="not this one"):
        tenfold.run(2, 1)


def test_compiled_code_can_print(capsys):
    @compiled
    def say(number):
        print("it is", number)

    @Kernel.taking(types.int64)
    def speak(number):
        say(number)
        return 0

    speak.run(7)
    assert capsys.readouterr().out == "it is 7\n"


def test_threads_that_first_use_a_kernel_together_get_the_same_code():
    kernel = Kernel(lambda number: number + 1, types.int64)
    with ThreadPoolExecutor(4) as pool:  # past the lock that only Python 3.11's property has
        first, *others = pool.map(Kernel._result.func, [kernel] * 4)
    assert all(other is first for other in others)
    assert kernel.run(1) == 2


class Layer(Record):
    units: Array[Float32] = field(24)
    level: Float32
    weights: Array[Array[Float32]] = field(2, 24)


@Kernel.taking(BYTES)
def add_second_row(memory):
    layer = view(Layer, memory)
    add_scaled(layer.units, layer.level, layer.weights[1])
    return 0


def test_vector_arithmetic_rounds_as_numpy_does():
    floats = np.random.default_rng(0).normal(size=Layer.dtype.itemsize // 4).astype(np.float32)
    expected = floats.copy()
    layer = view(Layer, expected.view(np.uint8))
    layer.units += layer.level * layer.weights[1]
    add_second_row.run(floats.view(np.uint8))
    assert floats.tolist() == expected.tolist()
