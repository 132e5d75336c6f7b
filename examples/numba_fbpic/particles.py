"""FBPIC's kernels on particles, called with the catalog's arguments."""

from typing import Any

import numpy as np
from numba import cuda
from upstream import Arguments, launch, pick

SHAPES = {1: "linear", 3: "cubic"}
FIELDS = "Ex Ey Ez Bx By Bz"
MOMENTA = "ux uy uz inv_gamma"
LIGHT_SPEED = 299792458.0


def push_position(a: Arguments) -> None:
    launch("push_x_gpu", a.x.size)(*pick(a, f"x y z {MOMENTA} dt x_push y_push z_push"))


def push_momentum(a: Arguments) -> None:
    launch("push_p_gpu", a.ux.size)(*pick(a, f"{MOMENTA} {FIELDS} q mass"), a.ux.size, a.dt)


def _grid(a: Arguments, Nz: int, Nr: int) -> list[Any]:
    return [1 / a.dz, a.zmin, Nz, 1 / a.dr, 0.0, Nr]


def _z_in_box(a: Arguments, Nz: int) -> Any:
    """FBPIC keeps its particles near the box, and its kernels rely on that."""
    z, length = a.z.copy_to_host(), Nz * a.dz
    boxes = np.floor((z - a.zmin) / length)
    return cuda.to_device(z - boxes * length)


def gather_two_modes(a: Arguments) -> None:
    _, Nz, Nr = a.grid_Er.shape
    E, B = (f"grid_{field}r grid_{field}t grid_{field}z" for field in "EB")
    grids = [*pick(a, E, 0), *pick(a, E, 1), *pick(a, B, 0), *pick(a, B, 1)]
    launch(f"gather_field_gpu_{SHAPES[a.shape]}", a.x.size)(
        a.x, a.y, _z_in_box(a, Nz), a.rmax_gather, *_grid(a, Nz, Nr), *grids, *pick(a, FIELDS)
    )


def gather_each_mode(a: Arguments) -> None:
    Nm, Nz, Nr = a.grid_Er.shape
    z = _z_in_box(a, Nz)
    launch("erase_eb_cuda", a.x.size)(*pick(a, FIELDS), a.x.size)
    for m in range(Nm):
        grids = pick(a, "grid_Er grid_Et grid_Ez grid_Br grid_Bt grid_Bz", m)
        launch(f"gather_field_gpu_{SHAPES[a.shape]}_one_mode", a.x.size)(
            a.x, a.y, z, a.rmax_gather, *_grid(a, Nz, Nr), *grids, m, *pick(a, FIELDS)
        )


def cell_index(a: Arguments) -> None:
    order = cuda.device_array_like(a.cell)
    launch("get_cell_idx_per_particle", a.x.size)(
        a.cell, order, a.x, a.y, a.z, *_grid(a, a.Nz, a.Nr)
    )


def sort(a: Arguments) -> None:
    """NumPy stands in for Thrust's sort."""
    cell = a.cell.copy_to_host()
    order = np.argsort(cell, kind="stable")
    a.order.copy_to_device(order)
    a.sorted_cell.copy_to_device(cell[order])
    launch("prefill_prefix_sum", a.prefix_sum.size)(a.sorted_cell, a.prefix_sum, cell.size)
    launch("incl_prefix_sum", cell.size)(a.sorted_cell, a.prefix_sum)


def permute(a: Arguments) -> None:
    launch("write_sorting_buffer", a.array.size)(a.order, a.array, a.result)


def _sorted_by_cell(a: Arguments, Nz: int, Nr: int) -> Arguments:
    """The same arguments with the particles in order, and with `sorted_cell` and `prefix_sum`."""
    b = Arguments(**vars(a) | {"z": _z_in_box(a, Nz), "Nz": Nz, "Nr": Nr})
    b.cell, b.order, b.sorted_cell = (cuda.device_array(a.x.size, np.int64) for _ in range(3))
    b.prefix_sum = cuda.device_array(Nz * (Nr + 1), np.int32)
    cell_index(b)
    sort(b)
    for name in vars(a).keys() & f"x y z w {MOMENTA}".split():
        result = cuda.device_array_like(a.x)
        permute(Arguments(array=getattr(b, name), order=b.order, result=result))
        setattr(b, name, result)
    return b


def _parts(a: Arguments) -> tuple[str, str, str]:
    """FBPIC's word for what is deposited, the particles' arguments, and the grids."""
    if hasattr(a, "rho"):
        return "rho", "x y z w q", "rho"
    return "J", f"x y z w q {MOMENTA}", "Jr Jt Jz"


def deposit_two_modes(a: Arguments) -> None:
    source, particles, grids = _parts(a)
    _, Nz, Nr = pick(a, grids)[0].shape
    b = _sorted_by_cell(a, Nz, Nr)
    modes = [grid[m] for grid in pick(a, grids) for m in (0, 1)]
    cells = [b.sorted_cell, b.prefix_sum]
    launch(f"deposit_{source}_gpu_{SHAPES[a.shape]}", b.prefix_sum.size)(
        *pick(b, particles), *_grid(a, Nz, Nr), *modes, *cells, a.ruyten[0], a.ruyten[1]
    )


def deposit_each_mode(a: Arguments) -> None:
    source, particles, grids = _parts(a)
    Nm, Nz, Nr = pick(a, grids)[0].shape
    b = _sorted_by_cell(a, Nz, Nr)
    cells = [b.sorted_cell, b.prefix_sum]
    for m in range(Nm):
        launch(f"deposit_{source}_gpu_{SHAPES[a.shape]}_one_mode", b.prefix_sum.size)(
            *pick(b, particles), *_grid(a, Nz, Nr), *pick(a, grids, m), m, *cells, a.ruyten[m]
        )


def deposit_unsorted(a: Arguments) -> None:
    source, _, grids = _parts(a)
    Nm, Nz, Nr = pick(a, grids)[0].shape
    particles = [a.x, a.y, _z_in_box(a, Nz), a.w, a.q]
    if source == "J":
        *momenta, inv_gamma = (each.copy_to_host() for each in pick(a, MOMENTA))
        particles += [cuda.to_device(LIGHT_SPEED * inv_gamma * u) for u in momenta]
    for m in range(Nm):
        launch(f"deposit_{source}_gpu_unsorted", a.x.size)(
            *particles, *_grid(a, Nz, Nr), *pick(a, grids, m), m, a.ruyten[m]
        )


def wrap(a: Arguments) -> None:
    launch("shift_particles_periodic_cuda", a.z.size)(a.z, a.zmin, a.zmax)


def split(a: Arguments) -> None:
    launch("split_particles_to_buffers", a.array.size)(
        *pick(a, "array left stay right i_min i_max")
    )


def copy(a: Arguments) -> None:
    launch("copy_particle_data_cuda", a.n)(a.n, a.source, a.target)


def copy_range(a: Arguments) -> None:
    launch("copy_particles", a.n)(*pick(a, "n source source_start target target_start"))


def extract_array(a: Arguments) -> None:
    launch("extract_array_from_gpu", a.n)(a.start, a.array, a.selected)


def extract_particles(a: Arguments) -> None:
    launch("extract_particles_from_gpu", a.n)(*pick(a, "start x y z ux uy uz w inv_gamma selected"))
