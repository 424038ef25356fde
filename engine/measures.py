"""The values that a health worker can measure."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    unit: str
    lowest: float  # a number outside these bounds is not this measure
    highest: float


MEASURES = {
    "temperature": Measure("C", 30, 44),
    "systolic": Measure("mmHg", 50, 280),
    "diastolic": Measure("mmHg", 25, 180),
    "pulse": Measure("a minute", 25, 260),
    "breathing_rate": Measure("a minute", 6, 120),
    "oxygen": Measure("%", 40, 100),
    "haemoglobin": Measure("g/dL", 1.5, 22),
    "sugar": Measure("mg/dL", 15, 1200),
    "arm_circumference": Measure("cm", 6, 40),
    "pregnancy_weeks": Measure("weeks", 2, 45),
}
