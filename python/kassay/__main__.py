"""python -m kassay run script.py"""

import argparse
import atexit
import os
import runpy
import sys
import traceback
from pathlib import Path

from . import __version__, emulate


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m kassay")
    parser.add_argument("--version", action="version", version=__version__)
    run = parser.add_subparsers(dest="command", required=True).add_parser(
        "run",
        help="run a script with its Numba CUDA kernels checked",
        description="Runs a script with its Numba CUDA kernels on the emulator. Findings go to "
        "standard error, and make the status 1.",
        epilog="Example: python -m kassay run simulate.py --steps 3",
    )
    run.add_argument("-m", dest="is_module", action="store_true", help="run a module, as python -m")
    run.add_argument("script")
    run.add_argument("arguments", nargs=argparse.REMAINDER, help="the script's own")
    options = parser.parse_args()
    if not options.is_module and not Path(options.script).exists():
        run.error(f"there is no file {options.script}")
    return options


def _count_launches() -> None:
    from ._numba.kernel import launches

    total, kernels = launches.total(), len(launches)
    counted = f"{total} launch{'es' * (total != 1)} of {kernels} kernel{'s' * (kernels != 1)}"
    sys.stdout.flush()
    print(f"kassay: checked {counted}" if total else "kassay: no kernel ran", file=sys.stderr)


def main() -> None:
    options = _parse()
    emulate()
    atexit.register(_count_launches)
    sys.argv = [options.script, *options.arguments]
    try:
        if options.is_module:
            runpy.run_module(options.script, run_name="__main__", alter_sys=True)
        else:
            sys.path[0] = os.path.dirname(os.path.realpath(options.script))
            runpy.run_path(os.path.abspath(options.script), run_name="__main__")
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename in (__file__, "<frozen runpy>"):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
