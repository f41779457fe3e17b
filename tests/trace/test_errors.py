import importlib.util
import pickle
import signal
import threading

import numpy as np
import pytest

import costsim
from costsim import kernel

REFUSED = {
    "b = [1, 2]": "do not support",
    "b = a + a": "write the loop",
    "b = a[a]": "write the loop",
    "b = np.cumsum(a)": "cannot call cumsum",
    "b = helper(a)": "@costsim.kernel",
    "b = a[0.5]": "must be an integer",
    "b = a[0, 1]": "too many indices",
    "b = a.count": "no attribute 'count'",
    "b = TABLE[0]": "pass it as an argument",
    "b = missing": "`missing` is not defined",
    "b = b + 1": "before it is assigned",
    "b = a if a[0] else 1": "on one path",
    "b = (1, 2)[a[0]]": "must be a constant",
    "b = 1.5 << 2": "needs integers",
    "b = np.zeros(3, order='F')": "does not take these arguments",
    "b = np.zeros(3, np.complex128)": "complex128",
    "b = a.astype(np.int8)": "astype",
    "a.sum(axis=0)": "does not take these arguments",
    "print(a)": "cannot call print",
    "import os": "do not support",
    "raise ValueError(a[0])": "constant text",
    "x, y = a": "cannot unpack",
    "for x in (1, 2): pass": "range or an array",
}


def define(tmp_path, line):
    path = tmp_path / "user.py"
    path.write_text(
        "import numpy as np, costsim\nTABLE = np.arange(3)\ndef helper(a): return a\n"
        f"@costsim.kernel\ndef inner(a):\n    {line}\n@costsim.kernel\ndef outer(a):\n    inner(a)\n"
    )
    spec = importlib.util.spec_from_file_location("user", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.outer


@pytest.mark.parametrize("line", REFUSED)
def test_a_refusal_names_the_line(tmp_path, line):
    for call in (lambda function, a: function(a), costsim.profile):
        with pytest.raises(costsim.KernelError) as caught:
            call(define(tmp_path, line), np.arange(3))
        assert "user.py:6: in inner" in str(caught.value)
        assert REFUSED[line] in str(caught.value)
        assert line in str(caught.value)


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("a[0] = 7; a[3] = 1", IndexError, "index 3 is out of bounds for length 3"),
        ("a[0] = 7; a[1] = a[-4]", IndexError, "index -4"),
        ("a[0] = 7; a[1] //= a[1] - 1", ZeroDivisionError, "division by zero"),
        ("a[0] = 7; a[:2] = a", ValueError, "3 elements to a slice of 2"),
        ("a[0] = 7; a[:] = a[::-1]", ValueError, "overlap"),
        ("a[0] = 7; np.zeros(-a[1])", ValueError, "length -1"),
        ("a[0] = 7; a[:0].min()", ValueError, "empty"),
        ("a[0] = 7; assert a[1] == 0, 'not {zero}'", AssertionError, "not {zero}"),
        ("a[0] = 7; a[1] = (b := 1) if a[2] == 0 else 2; a[2] = b", UnboundLocalError, "`b` is read before"),
        ("a[0] = 7; raise KeyError('mine')", KeyError, "mine"),
    ],
)
def test_a_fault_names_the_line_and_keeps_earlier_writes(tmp_path, line, error, message):
    for call in (lambda function, a: function(a), costsim.profile):
        array = np.arange(3)
        with pytest.raises(error) as caught:
            call(define(tmp_path, line), array)
        assert "user.py:6" in str(caught.value)
        assert message in str(caught.value)
        assert array[0] == 7
        assert isinstance(pickle.loads(pickle.dumps(caught.value)), error)


def test_limits_of_nesting(tmp_path):
    def chain(length):
        return "if a[0] < 0: pass" + "".join(f"\n    elif a[0] == {i}: a[1] = {-i}" for i in range(length))

    array = np.array([88, 0])
    define(tmp_path, chain(89))(array)
    assert array[1] == -88
    with pytest.raises(costsim.KernelError, match="nest too deeply"):
        define(tmp_path, chain(120))(array)
    with pytest.raises(costsim.KernelError, match="nest over 64"):
        define(tmp_path, "inner((a,))")(array)


@kernel
def clear(a):
    a[0] = 0


def test_bad_arguments():
    frozen = np.ones(3)
    frozen.flags.writeable = False
    with pytest.raises(costsim.KernelError, match="read-only"):
        clear(frozen)
    with pytest.raises(costsim.KernelError, match="cannot take a list"):
        clear([1])
    with pytest.raises(costsim.KernelError, match="not a kernel"):
        costsim.profile(clear.function, frozen)


@kernel
def descend(a, depth):
    if depth:
        descend(a, depth - 1)
        a[0] += depth


@pytest.mark.parametrize("call", [lambda function, *args: function(*args), costsim.profile])
def test_deep_recursion_works_and_endless_recursion_is_an_error(call):
    array = np.zeros(1, np.int64)
    call(descend, array, 200_000)
    assert array[0] == 200_000 * 200_001 // 2
    with pytest.raises(RecursionError):
        call(descend, array, -1)


@kernel
def allocate(size):
    return len(np.empty((size, size), np.int8))


@pytest.mark.parametrize("call", [lambda function, *args: function(*args), costsim.profile])
def test_memory_limit(call):
    with costsim.memory_limit(1 << 20):
        call(allocate, 900)
        for size in (1100, 1 << 40):
            with pytest.raises(costsim.LimitError, match="memory limit"):
                call(allocate, size)


@kernel
def spin(a, started):
    started()
    while a[0] >= 0:
        a[1] += 1


@pytest.mark.parametrize("call", [lambda function, *args: function(*args), costsim.profile])
def test_ctrl_c_stops_a_kernel(call):
    threads = threading.enumerate()
    started = costsim.Callback(lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        call(spin, np.zeros(2, np.int64), started)
    for thread in set(threading.enumerate()) - set(threads):
        thread.join(30)
        assert not thread.is_alive()
