"""Draw wakefield.png, with matplotlib and openPMD-viewer installed:

kassay step docs/figures/wakefield.toml && python docs/figures/wakefield.py diags
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from openpmd_viewer import OpenPMDTimeSeries

BACKGROUND = -1.602176634e-19 * 4e24  # the plasma's own charge density


def main() -> None:
    series = OpenPMDTimeSeries(sys.argv[1], backend="h5py")
    last = series.iterations[-1]
    rho, grid = series.get_field("rho", iteration=last)
    wake, _ = series.get_field("E", "z", iteration=last, m=0)
    laser, _ = series.get_field("E", "x", iteration=last, m=1)
    extent = tuple(1e6 * grid.imshow_extent)

    figure, (above, below) = plt.subplots(2, figsize=(9, 5), sharex=True, layout="constrained")
    density = above.imshow(
        rho / BACKGROUND, extent=extent, aspect="auto", cmap="Blues", vmin=0, vmax=4
    )
    strength = np.abs(laser) / np.abs(laser).max()
    above.imshow(strength, extent=extent, aspect="auto", cmap="Oranges", alpha=strength)
    field = below.imshow(
        wake / 1e9, extent=extent, aspect="auto", cmap="RdBu_r", vmin=-400, vmax=400
    )
    figure.colorbar(density, label="electron density / $n_0$")
    figure.colorbar(field, label="$E_z$ (GV/m)")
    for axes in (above, below):
        axes.set(ylabel="x (µm)", ylim=(-17, 17))
    below.set(xlabel="z (µm)")
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=100)


if __name__ == "__main__":
    main()
