"""Changes the units of a law's values."""

from dataclasses import dataclass

from .._force import Force, force


@dataclass(frozen=True)
class Scales:
    """The source's units of length and time, in ours."""

    length: float = 1
    time: float = 1

    @property
    def potential(self) -> float:
        return (self.length / self.time) ** 2

    @property
    def acceleration(self) -> float:
        return self.length / self.time**2

    def law(self, name: str, /, **values: float) -> Force:
        """Takes values in the source's units."""
        factors = {
            "1": 1,
            "L": self.length,
            "1/T": 1 / self.time,
            "L/T": self.length / self.time,
            "L^3/T^2": self.length * self.potential,
        }
        law = force(name)
        return law.with_values(
            **{key: value * factors[law.parameters[key].dimension] for key, value in values.items()}
        )


def scales_of(length: str, time: str, units: str) -> Scales:
    """Each is as astropy reads it: "8 kpc" and "1 Gyr", and then "kpc,Myr"."""
    from astropy.units import Unit

    try:
        our_length, our_time = units.split(",")
        return Scales(Unit(length).to(our_length.strip()), Unit(time).to(our_time.strip()))
    except (ValueError, AttributeError, TypeError) as reason:
        raise ValueError(
            f'units must be a length and a time, as in "kpc,Myr", not {units!r}: {reason}'
        ) from None
