"""Reports a measured figure beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def as_row(self) -> str:
        bounds = [
            f"{sign} {_number(bound)}"
            for sign, bound in (("≥", self.at_least), ("≤", self.at_most))
            if bound is not None
        ]
        verdict = ""
        if bounds:
            verdict = "MISSED" if self.is_missed else "met"
        result = f"{_number(self.value)} {self.unit}".strip()
        return f"| {self.name} | {result} | {' '.join(bounds)} | {verdict} |"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
