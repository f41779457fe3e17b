import pytest

from costsim.errors import InputError
from costsim.machine.describe import format_parameter
from costsim.machine.load import load_board, load_machine, parameter


def test_a_host_is_replaced_or_changed(tmp_path):
    (tmp_path / "cpu.yaml").write_text("extends: zen3\nL2: {size: 1 MiB}")
    (tmp_path / "board.yaml").write_text("extends: ap-d480\nhost: cpu.yaml\nchips: 32")
    board = load_board(tmp_path / "board.yaml", {"host.memory.latency": "100ns"})
    assert (board.chips, board.host.L2.size, board.host.memory.latency) == (32, 1 << 20, 245)
    board = load_board("ap-d480", {"host.L2.ways": 4, "host": "athlon64"})
    assert (parameter(board, "host"), board.host.L2.ways) == ("athlon64", 4)


@pytest.mark.parametrize(
    ("typed", "shown"), [("10ms", "10 ms"), ("0.0025", "2.5 ms"), ("0 us", "0 s"), ("1ps", "1 ps")]
)
def test_times_keep_their_value(typed, shown):
    board = load_board("ap-d480", {"symbol_replacement": typed})
    assert format_parameter("symbol_replacement", board.symbol_replacement) == shown


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"symbol_time": "-1ns"}, "symbol_time: must be from 0 s"),
        ({"symbol_time": "fast"}, "not a time"),
        ({"node": "28um"}, "nanometres"),
        ({"host": "ap-d480"}, "must be a CPU"),
        ({"host.L2.sise": 1}, "unknown key host.L2.sise; did you mean size"),
        ({"chip.ste": 1}, "did you mean stes"),
    ],
)
def test_a_faulty_board_is_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        load_board("ap-d480", overrides)


def test_a_board_is_no_cpu():
    with pytest.raises(InputError, match="give a CPU, such as xeon-e5-1650"):
        load_machine("ap-d480")
