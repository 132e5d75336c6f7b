"""The report, as a browser draws it."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent.parent / "released/0.1.0"
RIGHT, CHANGED = "Is it right?", "What changed?"
GAINS, STEP = "What should I speed up first?", "Where does the step's time go?"


def read(name):
    return json.loads((RELEASED / name).read_text())


def check(kernel, outcome, backend="cpu", point="N:1", **more):
    names = {"kernel": kernel, "backend": backend, "variant": "baseline", "point": point}
    return names | {"outcome": outcome} | more


def verify(*checks, **more):
    return {"format_version": 1, "checks": checks} | more


def row(kernel, share, seconds=1e-3, size=1000, variant="baseline", **more):
    names = {"name": f"{kernel}/cpu/{variant}/N:{size}", "kernel": kernel, "variant": variant}
    times = {"real_time": 1e6 * seconds, "time_unit": "us", "cold_seconds": seconds, "noise": 0.01}
    limit = {"share_of_limit": share, "limit": "memory", "array_bytes": size}
    return read("bench.json")["benchmarks"][0] | names | times | limit | more


def bench(*rows, **context):
    return {"context": read("bench.json")["context"] | context, "benchmarks": rows}


def step(variant, seconds, **phases):
    figures = {"variant": variant, "seconds_per_step": seconds, "phases": phases}
    return read("step.json") | figures | {"error_against_reference": 1e-15}


def steps(*runs):
    return {"format_version": 1, "runs": runs}


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture
def save(tmp_path):
    def save(*results):
        for i, result in enumerate(results):
            (tmp_path / f"{i}.json").write_text(json.dumps(result))
        return [f"{i}.json" for i in range(len(results))]

    return save


@pytest.fixture
def draw(run, save, tmp_path):
    """Gives the page of some results as a browser leaves it, after any script that is added."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")

    def draw(*results, size="1366,768", script=""):
        run("kassay", "report", *save(*results), "--out", "page.html")
        page = tmp_path / "page.html"
        page.write_text(page.read_text().replace("</body>", f"<script>{script}</script></body>"))
        browser = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile"]
        drawn = run(*browser, f"--window-size={size}", "--dump-dom", page).stdout
        drawn = drawn[: drawn.index("</main>")]
        assert not re.search(r"NaN|undefined|null|\[object", drawn[drawn.index("<main>") :])
        return drawn

    return draw


def parts_of(page):
    """The text under each heading."""
    pieces = re.split("<h2>(.*?)</h2>", page)[1:]
    return dict(zip(pieces[::2], map(text_of, pieces[1::2]), strict=True))


@pytest.fixture
def ranking(save, report_data):
    return lambda *results: report_data(*save(*results))["runs"][-1]["gains"]["kernels"]


def test_the_steps_kernels_rank_by_the_time_that_they_could_save(ranking):
    rows = [row("setup.filter", 0.001), row("cga.normalise", 0.3), row("particles.gather", 0.1)]
    rows += [row("fused.hankel", 0.9), row("fused.solve_fields", 0.5)]
    slow = step("baseline", 5, gather=1)
    fast = step("fused", 1, transforms=0.7, field_solve=0.3)
    graph = step("fused", 0.5, graph=1) | {"graph": True}
    other_deck = step("baseline", 0.1, gather=1) | {"deck": "small"}
    gains = ranking(bench(*rows), steps(slow, fast, graph, other_deck))
    assert [(gain["kernel"], gain.get("saving")) for gain in gains] == [
        ("fused.solve_fields", pytest.approx(0.15)),
        ("fused.hankel", pytest.approx(0.07)),
        ("particles.gather", None),
        ("cga.normalise", None),
        ("setup.filter", None),
    ]


def test_a_kernel_counts_with_its_fastest_variant_on_its_largest_input(ranking):
    small = row("a.b", 0.9, seconds=1e-6, size=10)
    rows = [small, row("a.b", 0.1, 4e-3), row("a.b", 0.4, 1e-3, variant="tiled")]
    (gain,) = ranking(bench(*rows, row("a.b", 0.2, 2e-3, variant="fused")))
    assert (gain["variant"], gain["share_of_limit"]) == ("tiled", 0.4)


def test_a_share_that_0_1_0_took_from_a_warm_time_is_ignored(draw):
    warm = row("a.b", 3.21)
    del warm["cold_seconds"]
    page = draw(bench(warm))
    assert "cold cache, which these results lack" in parts_of(page)[GAINS]
    assert "321%" not in page


def test_a_run_that_passed_says_so_and_what_it_left_out(draw):
    skips = [check(name, "skipped", "cuda", message="no driver") for name in ("a.b", "a.c")]
    checks = verify(check("a.b", "passed"), check("a.b", "repeated", "reference"), *skips)
    timed = bench(row("fused.hankel", 0.25))
    parts = parts_of(draw(checks, timed, step("fused", 0.02, sort=0.2, transforms=0.8)))
    assert parts[RIGHT].startswith("Yes: 1 check passed and none failed.")
    assert "Nothing ran on a GPU" in parts[RIGHT] and "2 skipped on cuda: no driver" in parts[RIGHT]
    assert parts[GAINS].startswith("fused.hankel: it could save up to 60% of the step.")
    assert "1 ms memory 25% 80% 60%" in parts[GAINS]
    assert parts[STEP].startswith("80% of 20 ms is transforms.")
    assert "no earlier run" in parts[CHANGED]


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        (verify(check("a.b", "passed"), partial=True), "Not known.*partial"),
        (verify(check("a.b", "failed", message="off"), partial=True), "No: 1 check.*partial"),
        (verify(check("a.b", "skipped", message="no room")), "Not known"),
        (verify(check("a.b", "passed", "cuda")), "Yes(?!.*Nothing ran on a GPU)"),
        (bench(row("a.b", 0.5, outcome="failed", error_message="off")), "No: .*a.b/cpu.*off"),
        (step("fused", 1, sort=1), "Yes: 1 check"),
        (step("fused", 1, sort=1) | {"error_against_reference": None}, "Not known"),
        (step("fused", 1) | {"backend": "cuda", "error_against_reference": None}, "Not(?!.*GPU)"),
        (read("resources.json"), "Not known"),
    ],
    ids=range(9),
)
def test_only_a_whole_run_with_a_check_is_called_right(draw, result, answer):
    assert re.match(answer, parts_of(draw(result))[RIGHT])


def test_a_failure_is_named_once_with_its_command_and_tops_its_table(draw):
    failed = check("z.z", "failed", point="N:1000", message="off", repeat="kassay verify z.z")
    timed = bench(row("z.z", 0.5, outcome="failed", error_message="failed: off"))
    parts = parts_of(draw(timed, verify(check("a.b", "passed"), failed)))
    assert parts[RIGHT].startswith("No: 1 check failed. z.z/cpu/baseline/N:1000 off kassay verify")
    assert parts["Verification"].index("z.z") < parts["Verification"].index("a.b")


def test_of_two_runs_the_opening_is_about_the_last(draw):
    old = bench(row("a.a", 0.1), row("a.b", 0.5), row("a.c", 0.5), row("a.d", 0.5), partial=True)
    new = bench(
        row("a.a", 0.4, 0.25e-3), row("a.b", 0.33, 1.5e-3), row("a.c", 0.25, 2e-3), row("a.d", 0.5)
    )
    parts = parts_of(draw(old, new))
    assert parts[RIGHT].startswith("Yes") and parts[GAINS].startswith("a.c")
    assert parts[CHANGED].startswith("2 regressions. Against 0.json: 2 slower, 1 faster, 1 same")
    changes = re.findall(r"(a\..)/\S+ \w+ (\S+%)", parts[CHANGED])
    assert changes == [("a.c", "+100%"), ("a.b", "+50%"), ("a.a", "-75%")]
    assert "0.json" not in parts["Kernels"]


def test_runs_that_cannot_be_compared_are_shown_side_by_side(draw):
    parts = parts_of(draw(bench(row("a.a", 0.1)), bench(row("a.b", 0.5), device="Other")))
    assert "differ in device" in parts[CHANGED]
    assert re.search("0.json.*a.a.*1.json.*a.b", parts["Kernels"])


def test_the_opening_fits_a_laptop_however_much_is_wrong(draw):
    point, long = "N:65536/cloud:sorted/plasma:wake/Nz:256/Nr:64/shape:1/Nm:2", "word " * 100
    repeat = f"kassay verify kassay-results/failures/{point}.h5 --backend cpu --variant baseline"
    names = [f"family.a_kernel_of_number_{i}" for i in range(30)]
    checks = [check(name, "failed", point=point, message=long, repeat=repeat) for name in names]
    checks += [check(name, "skipped", "cuda", message=name + long) for name in names]
    names += ["fused.advance_particles"]
    old, new = (bench(*(row(name, 0.5, seconds) for name in names)) for seconds in (1, 2))
    stages = step("fused", 1, advance_particles=0.3, **dict.fromkeys("abcdefg", 0.1))
    results = old, new, stages, verify(check("a.b", "passed"), *checks, partial=True)
    measure = "document.title = document.getElementById('opening').getBoundingClientRect().bottom"
    bottom = re.search("<title>(.*?)</title>", draw(*results, script=measure))[1]
    assert float(bottom) < 650  # What a browser's own bars leave of 768.


@pytest.mark.parametrize("size", ["400,800", "1366,768"])
def test_every_section_is_drawn_and_text_stays_text(draw, tmp_path, size):
    text = "</script><script>document.title='ran'</script><img src=x>"
    checks = [check(text, outcome, message=text, repeat=text) for outcome in ("failed", "skipped")]
    timed = bench(row(text, 0.5, variant=text, limit=text, flops_per_second=1e9))
    staged = step(text, 1, **{text: 1})
    page = draw(timed, timed, verify(*checks), staged, read("resources.json"), size=size)
    sections = "Failures Changes Kernels Step Throughput Roofline Verification Skips Resources"
    assert list(parts_of(page)) == [RIGHT, CHANGED, GAINS, STEP, *sections.split(), "Context"]
    assert "<title>kassay report</title>" in page and "<circle" in page
    assert all(text in parts_of(page)[part] for part in (RIGHT, GAINS, STEP))
    assert not re.search(r"(src|href)=.?(https?:)?//", (tmp_path / "page.html").read_text())
