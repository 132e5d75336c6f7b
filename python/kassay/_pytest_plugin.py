"""pytest --kassay"""

from collections.abc import Generator

import pytest

from . import emulate


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--kassay",
        action="store_true",
        help="run Numba's CUDA kernels on kassay's emulator, and fail each test that has a finding",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import kernels."""
    if early_config.known_args_namespace.kassay:
        emulate()
        early_config.pluginmanager.register(_Findings())


class _Findings:
    def __init__(self) -> None:
        from . import _native

        _native.leave_verdict()
        self.new_findings = _native.new_findings

    def take(self) -> str:
        return str(self.new_findings().decode(errors="replace").rstrip())

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.File) and (found := self.take()):
            report.outcome, report.longrepr = "failed", found
        return report

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if found := self.take():
            # The finding comes first, since a wrong result or an exception may follow from it.
            report.longrepr = f"{found}\n\n{report.longrepr}" if report.failed else found
            report.outcome = "failed"
            # What `xfail` looks at.
            call.excinfo = pytest.CallInfo.from_call(lambda: pytest.fail(found), call.when).excinfo
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if found := self.take():
            print(f"\nOutside any test:\n{found}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
