from itertools import combinations

import pytest
from matplotlib.text import Text
from report.samples import detailed_run, everything

from costsim import Results
from costsim.report.figures import KINDS, MOST_FIGURES, charts, choose

NINE = [f"nonordfp-{n}" for n in range(8)] + ["experiments/my_miner.py:eclat:pairs=on,early_stop=on,order=descending"]


def boxes(figure):
    """The text that is drawn, with its place. Slanted labels have boxes larger than their ink."""
    drawn = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, renderer: drawn.append(text))
        figure.set_layout_engine("none")
        figure.draw_without_rendering()
    return [(text, text.get_window_extent()) for text in dict.fromkeys(drawn) if text.get_visible() and text.get_text()]


@pytest.mark.parametrize("miners", [NINE[:2], NINE], ids=["two", "nine"])
@pytest.mark.parametrize("kind", KINDS)
def test_no_text_overlaps_or_leaves_the_column(kind, miners):
    figure = everything(miners).figure(kind)
    texts = boxes(figure)
    assert figure.get_figwidth() == 3.4 and len(texts) > 5
    page = figure.bbox.padded(1)
    assert [text for text, box in texts if not (page.contains(*box.min) and page.contains(*box.max))] == []
    level = [(text, box.padded(-0.5)) for text, box in texts if text.get_rotation() != 45]
    assert [(a, b) for (a, one), (b, other) in combinations(level, 2) if one.overlaps(other)] == []


def test_the_bars_are_as_long_as_the_counts():
    run = detailed_run(work=600, branch=300, memory=100)
    ends = {bar.get_y(): bar.get_x() + bar.get_width() for bar in run.figure("friendliness").axes[0].patches}
    assert list(ends.values()) == pytest.approx([1000, (1200 + 300) / 3, 700])


def test_a_crossover_is_ringed_where_the_curves_meet():
    ticks = {"a": (100, 500), "b": (200, 200)}
    runs = [detailed_run(m, n, 0, 0, point={"x": x}) for m in ticks for x, n in zip((0, 8), ticks[m], strict=True)]
    (ring,) = Results(runs=runs).figure().axes[0].lines[-1].get_xydata()
    assert ring == pytest.approx([2, 200e-6])


def test_a_shortened_report_still_has_every_kind():
    available = charts(everything(NINE).runs)
    chosen = choose(available, None)
    assert (len(chosen), {chart.kind for chart in chosen}) == (MOST_FIGURES, set(KINDS))
    assert choose(available, "all") == available
