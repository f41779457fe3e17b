"""The answer of `run --sensitivity`, in words."""

from collections.abc import Iterator

from costsim.experiments.sensitivity import Sensitivity


def describe_sensitivity(answer: Sensitivity) -> Iterator[str]:
    within = answer.within_doubt
    verdict = "survives" if answer.survives else "does not survive"
    ranking = " < ".join(answer.ranking)
    yield f"On {answer.machine}, {ranking} {verdict} {answer.doubt:.0%} doubt in latencies and penalties."
    for flip in within or answer.flips[:1]:
        opening = "" if within else "Nearest, by extrapolation: "
        yield f"  {opening}{flip.slower} overtakes {flip.faster} if {flip.path} changes by about {flip.change:+.0%}."
    for faster, slower in answer.together:
        if not any((flip.faster, flip.slower) == (faster, slower) for flip in within):
            yield f"  No one parameter lets {slower} overtake {faster}, but all of them together would."
