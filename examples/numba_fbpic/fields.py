"""FBPIC's kernels on fields, called with the catalog's arguments. They take one mode at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import cuda
from upstream import Arguments, launch, pick

E_AND_B = "Ep Em Ez Bp Bm Bz"
PML = "Ep_pml Em_pml Bp_pml Bm_pml"
PUSH = f"{E_AND_B} Jp Jm Jz rho_prev rho_next rho_prev_coef rho_next_coef j_coef C S_w"


def _modes(name: str, field: Any) -> Iterator[tuple[int, Any, int, int]]:
    """Each mode, with the kernel for its grid, and that grid's sizes."""
    *_, Nm, Nz, Nr = field.shape
    for m in range(Nm if field.size else 0):  # Numba cannot index an empty array.
        yield m, launch(name, Nz, Nr), Nz, Nr


def _tables(a: Arguments, names: str, m: int, Nz: int, Nr: int) -> list[Any]:
    """FBPIC keeps on the whole grid what depends only on kz, or only on kr."""
    host = {
        name: getattr(a, name).copy_to_host() for name in vars(a).keys() & {*names.split(), "kz"}
    }
    kr = a.kr.copy_to_host()[m]
    tables = {name: values[:, None] for name, values in host.items()} | {"kr": kr}
    if "inv_k2" in names:
        k2 = tables["kz"] ** 2 + kr**2
        tables["inv_k2"] = np.divide(1, k2, out=np.zeros_like(k2), where=k2 != 0)
    return [
        cuda.to_device(np.broadcast_to(tables[name], (Nz, Nr)).copy()) for name in names.split()
    ]


def erase(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("cuda_erase_scalar", a.field):
        kernel(a.field[m])


def divide_by_volume(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("cuda_divide_scalar_by_volume", a.field):
        kernel(a.field[m], a.inv_volume[m])


def filter_field(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_filter_scalar", a.field):
        kernel(a.field[m], Nz, Nr, a.filter_z, a.filter_r[m])


def push_rho(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_push_rho", a.rho_prev):
        kernel(*pick(a, "rho_prev rho_next", m), Nz, Nr)


def correct_currents(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_correct_currents_curlfree_standard", a.Jp):
        tables = _tables(a, "kz kr inv_k2", m, Nz, Nr)
        kernel(*pick(a, "rho_prev rho_next Jp Jm Jz", m), *tables, 1 / a.dt, Nz, Nr)


def correct_currents_comoving(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_correct_currents_curlfree_comoving", a.Jp):
        tables = _tables(a, "kz kr inv_k2 j_corr_coef T_eb T_cc", m, Nz, Nr)
        kernel(*pick(a, "rho_prev rho_next Jp Jm Jz", m), *tables, 0.0, Nz, Nr)


def push_eb(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_push_eb_standard", a.Ep):
        tables = _tables(a, "kr kz", m, Nz, Nr)
        kernel(*pick(a, PUSH, m), *tables, a.dt, bool(a.use_true_rho), Nz, Nr)


def push_eb_comoving(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_push_eb_comoving", a.Ep):
        tables = _tables(a, "T_eb T_cc T_rho kr kz", m, Nz, Nr)
        kernel(*pick(a, PUSH, m), *tables, 0.0, a.V, bool(a.use_true_rho), Nz, Nr)


def push_pml(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_push_eb_pml_standard", a.Ez):
        kernel(*pick(a, f"{PML} Ez Bz C S_w", m), *_tables(a, "kr kr", m, Nz, Nr), Nz, Nr)


def push_pml_comoving(a: Arguments) -> None:
    for m, kernel, Nz, Nr in _modes("cuda_push_eb_pml_comoving", a.Ez):
        kernel(*pick(a, f"{PML} Ez Bz C S_w", m), *_tables(a, "T_eb kr kr", m, Nz, Nr), Nz, Nr)


def rt_to_pm(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("cuda_rt_to_pm", a.Fr):
        kernel(*pick(a, "Fr Ft Fp Fm", m))


def pm_to_rt(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("cuda_pm_to_rt", a.Fr):
        kernel(*pick(a, "Fp Fm Fr Ft", m))


def shift_spectral(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("shift_spect_array_gpu", a.field):
        kernel(a.field[m], a.shift, a.n_move)


def damp_pml(a: Arguments) -> None:
    for m, kernel, _, _ in _modes("cuda_damp_pml_EB", a.Et):
        kernel(*pick(a, "Et Et_pml Ez Bt Bt_pml Bz", m), a.profile, a.profile.size)


def damp_z(a: Arguments) -> None:
    """Six components are E and B, and any four more are those of the PML."""
    for side in [side for side in ("left", "right") if getattr(a, f"use_{side}")]:
        for name, components in ((side, range(6)), (f"{side}_pml", range(6, len(a.fields)))):
            for m, kernel, _, _ in _modes(f"cuda_damp_EB_{name}", a.fields) if components else []:
                kernel(*(a.fields[c, m] for c in components), a.profile, a.profile.size)


def _exchange(a: Arguments, name: str, first_row: int) -> list[Any]:
    """Gives the buffers as they are afterwards. FBPIC's have the mode before the component."""
    Nc, Nm, n, Nr = a.left.shape
    hosts = [
        each.copy_to_host().swapaxes(0, 1).reshape(Nm * Nc, n, Nr) for each in (a.left, a.right)
    ]
    buffers = [cuda.to_device(each.copy()) for each in hosts]
    sides = [bool(a.use_left), bool(a.use_right)]
    for m in range(Nm if a.fields.size else 0):
        grids = [a.fields[c, m] for c in range(Nc)]
        launch(name.format({1: "scal", 3: "vec", 5: "pml"}[Nc]), n, Nr)(
            *buffers, *grids, m, *sides, first_row, first_row + n
        )
    return [each.copy_to_host().reshape(Nm, Nc, n, Nr).swapaxes(0, 1).copy() for each in buffers]


def pack(a: Arguments) -> None:
    left, right = _exchange(a, "copy_{}_to_gpu_buffer", a.offset)
    a.left.copy_to_device(left)
    a.right.copy_to_device(right)


def replace_guards(a: Arguments) -> None:
    _exchange(a, "replace_{}_from_gpu_buffer", 0)


def add_guards(a: Arguments) -> None:
    _exchange(a, "add_{}_from_gpu_buffer", 0)


def extract_slice(a: Arguments) -> None:
    for m in range(len(a.Er)):
        launch("extract_slice_cuda", a.Nr_out)(
            a.Nr_out, a.iz, a.Sz, a.slice, *pick(a, "Er Et Ez Br Bt Bz Jr Jt Jz rho", m), m
        )
