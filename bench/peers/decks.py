"""kassay's decks, as docs/decks.md defines them."""

from __future__ import annotations

import dataclasses
import itertools
import math
import tomllib
import types
import typing
from pathlib import Path
from typing import Any, Literal, TypeVar

C = 299792458.0
T = TypeVar("T")
Pairs = tuple[tuple[float, ...], ...]
Fields = tuple[Literal["E", "B", "J", "rho"], ...]
Select = dict[str, list[float]]


class InputError(Exception):
    """The deck, its initial state or the command line cannot be run."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Boundaries:
    z: Literal["periodic", "open"] = "periodic"
    r: Literal["reflective", "open"] = "reflective"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Damping:
    z: int = 64
    r: int = 32

    def __post_init__(self) -> None:
        require(min(self.z, self.r) > 0, "n_damp must be positive")


@dataclasses.dataclass(frozen=True, kw_only=True)
class MovingWindow:
    v: float = C

    def __post_init__(self) -> None:
        require(self.v >= 0, "moving_window.v must not be negative")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Species:
    name: str
    q: float
    m: float
    n: float | None = None
    p_nz: int | None = None
    p_nr: int | None = None
    p_nt: int | None = None
    p_zmin: float = -math.inf
    p_zmax: float = math.inf
    p_rmin: float = 0.0
    p_rmax: float = math.inf
    ux_m: float = 0.0
    uy_m: float = 0.0
    uz_m: float = 0.0
    ux_th: float = 0.0
    uy_th: float = 0.0
    uz_th: float = 0.0
    density_profile: Pairs = ()
    radial_profile: Pairs = ()
    parabolic_channel: float = 0.0
    positions: Literal["lattice", "random"] = "lattice"
    space_charge: bool = False
    continuous_injection: bool = True
    track: bool = False

    def __post_init__(self) -> None:
        where = f"species {self.name!r}"
        require(self.m > 0, f"{where}: m must be positive")
        lattice = (self.n, self.p_nz, self.p_nr, self.p_nt)
        require(
            all(v is None for v in lattice) or all(v is not None and v > 0 for v in lattice),
            f"{where}: n, p_nz, p_nr and p_nt go together and must be positive",
        )
        points = self.density_profile
        require(
            all(len(p) == 2 and p[1] >= 0 for p in points)
            and all(a[0] < b[0] for a, b in itertools.pairwise(points)),
            f"{where}: density_profile needs [z, f] pairs with z increasing and f >= 0",
        )

    @property
    def is_random(self) -> bool:
        return self.positions == "random" or max(self.ux_th, self.uy_th, self.uz_th) > 0


@dataclasses.dataclass(frozen=True, kw_only=True)
class Bunch(Species):
    gamma0: float
    shape: Literal["flat_top", "gaussian"] = "flat_top"
    direction: Literal["forward", "backward"] = "forward"
    space_charge: bool = True
    p_nz: int = 2
    p_nr: int = 2
    p_nt: int = 4
    sig_r: float = 0.0
    sig_z: float = 0.0
    n_emit: float = 0.0
    sig_gamma: float = 0.0
    n_physical_particles: float = 0.0
    n_macroparticles: int = 0
    tf: float = 0.0
    zf: float = 0.0

    def __post_init__(self) -> None:
        if self.shape == "flat_top":
            super().__post_init__()
        else:
            require(self.direction == "forward", "FBPIC's Gaussian bunches only move forward")

    @property
    def is_random(self) -> bool:
        return self.shape == "gaussian" or super().is_random


@dataclasses.dataclass(frozen=True, kw_only=True)
class Laser:
    a0: float
    waist: float
    tau: float
    z0: float
    zf: float | None = None
    lambda0: float = 0.8e-6
    theta_pol: float = 0.0
    method: Literal["direct", "antenna"] = "direct"
    z0_antenna: float | None = None
    gamma_boost: float = 1.0

    def __post_init__(self) -> None:
        require(min(self.waist, self.tau, self.lambda0) > 0, "laser: sizes must be positive")
        require(self.gamma_boost >= 1, "laser: gamma_boost must be at least 1")
        require(
            (self.method == "antenna") == (self.z0_antenna is not None),
            'laser: method = "antenna" and z0_antenna go together',
        )


@dataclasses.dataclass(frozen=True, kw_only=True)
class LabFrame:
    gamma_boost: float | None = None
    zmin: float | None = None
    zmax: float | None = None
    v: float | None = None
    interval: float
    snapshots: int
    fields: Fields | None = None
    species: tuple[str, ...] | None = None
    select: Select | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Diagnostics:
    directory: str = "diags"
    period: int | None = None
    fields: Fields = ("E", "B", "J", "rho")
    species: tuple[str, ...] | None = None
    select: Select | None = None
    lab_frame: LabFrame | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Checkpoints:
    directory: str = "checkpoints"
    period: int | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Deck:
    steps: int
    Nz: int
    zmin: float = 0.0
    zmax: float
    Nr: int
    rmax: float
    Nm: int
    dt: float
    n_order: int = -1
    n_guard: int | None = None
    n_damp: Damping = Damping()
    exchange_period: int | None = None
    boundaries: Boundaries = Boundaries()
    particle_shape: Literal["linear", "cubic"] = "linear"
    filter_currents: bool = True
    v_comoving: float | None = None
    use_galilean: bool = True
    angles: Literal["aligned", "staggered"] = "staggered"
    gamma_boost: float = 1.0
    seed: int = 0
    initial_state: str | None = None
    restart: str | None = None
    moving_window: MovingWindow | None = None
    species: tuple[Species, ...] = ()
    bunch: tuple[Bunch, ...] = ()
    laser: tuple[Laser, ...] = ()
    diagnostics: Diagnostics | None = None
    checkpoints: Checkpoints | None = None

    @property
    def all_species(self) -> tuple[Species, ...]:
        return (*self.species, *self.bunch)

    def __post_init__(self) -> None:
        require(self.steps >= 0, "steps must not be negative")
        require(min(self.Nz, self.Nr) >= 4 and self.Nm >= 1, "need Nz, Nr >= 4 and Nm >= 1")
        require(
            min(self.zmax - self.zmin, self.rmax, self.dt) > 0, "need zmax > zmin; rmax, dt > 0"
        )
        if self.n_order != -1:
            require(self.n_order > 0 and self.n_order % 2 == 0, "n_order must be -1 or even")
            require(self.n_guard is not None, "a finite n_order needs an explicit n_guard")
        require(self.n_guard is None or self.n_guard > 0, "n_guard must be positive")
        period = self.exchange_period
        require(period is None or period > 0, "exchange_period must be positive")
        require(abs(self.v_comoving or 0.0) < C, "|v_comoving| must be below c")
        require(not self.moving_window or self.boundaries.z == "open", "a window needs open z")
        require(not self.laser or self.Nm >= 2, "a laser needs Nm >= 2")
        names = [each.name for each in self.all_species]
        require(len(set(names)) == len(names), "duplicate species name")


def convert(kind: Any, value: Any, where: str) -> Any:
    """Check a TOML value against a type annotation and return it as that type."""
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):  # always `X | None`
        return convert(args[0], value, where)
    if origin is Literal:
        require(value in args, f"{where} must be one of {', '.join(args)}")
        return value
    if origin is dict:
        require(isinstance(value, dict), f"{where} must be a table")
        return value
    if origin is tuple:
        require(isinstance(value, list), f"{where} must be an array")
        return tuple(convert(args[0], item, f"{where}[{i}]") for i, item in enumerate(value))
    if dataclasses.is_dataclass(kind):
        return convert_table(typing.cast(type, kind), value, where)
    if kind is float:
        require(type(value) in (int, float) and math.isfinite(value), f"{where} must be a number")
        return float(value)
    require(type(value) is kind, f"{where} must be of type {kind.__name__}")
    return value


def convert_table(kind: type[T], table: Any, where: str) -> T:
    require(isinstance(table, dict), f"{where} must be a table")
    hints = typing.get_type_hints(kind)
    for key in table:
        require(key in hints, f"unknown key {where}.{key}")
    for field in dataclasses.fields(typing.cast(Any, kind)):
        optional = field.default is not dataclasses.MISSING
        require(optional or field.name in table, f"missing key {where}.{field.name}")
    return kind(**{key: convert(hints[key], v, f"{where}.{key}") for key, v in table.items()})


def read_deck(path: Path) -> Deck:
    """Read and check a deck. Its input files come back resolved against the deck's folder."""
    table = tomllib.loads(path.read_text())
    for key in ("initial_state", "restart"):
        if isinstance(table.get(key), str):
            table[key] = str(path.parent / Path(table[key]).expanduser())
    return convert_table(Deck, table, "deck")
