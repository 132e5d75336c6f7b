// The other sections, and the page that they make.

function sideBySide(runs, draw) {
  const drawn = runs.map(draw);
  if (runs.length === 1 || drawn.every((part) => !part)) return drawn[0];
  return columns(runs.map((run, i) => html("div", {}, html("h3", {}, run.name), drawn[i] ?? note("Not in this run."))));
}

// What a reader must not miss, wherever in the page its details are.
function problems(run) {
  const failedChecks = Object.values(run.matrix ?? {}).flatMap(Object.values).reduce((sum, counts) => sum + (counts.failed ?? 0), 0);
  const failedRows = run.rows.filter((row) => row.outcome === "failed");
  return [
    run.partial && "This run is partial: it was interrupted, and has only what had ended by then.",
    failedChecks > 0 && `Failed checks: ${failedChecks}.`,
    failedRows.length > 0 && `Failed rows of the sweep: ${failedRows.length}. The first is ${failedRows[0].name}.`,
  ].filter(Boolean).map((text) => html("p", { class: "failed" }, `${run.name}: ${text}`));
}

function context(runs) {
  const keys = ["device", "backend", "driver", "commit", "compiler", "flags", "cuda_compiler", "seed", "date"];
  return table(["", ...runs.map((run) => run.name)],
    keys.filter((key) => runs.some((run) => run.context[key] != null))
      .map((key) => [key.replace("_", " "), ...runs.map((run) => nameCell(String(run.context[key] ?? "")))]), "plain");
}

function verification(run) {
  if (!run.matrix) return null;
  const kernels = Object.entries(run.matrix);
  const backends = ["reference", "cuda", "emulated", "cpu"].filter((backend) => kernels.some(([, cells]) => cells[backend]));
  const cell = (counts) => {
    if (!counts) return "";
    const outcome = counts.failed ? "failed" : counts.passed ? "passed" : "skipped";
    const parts = [
      counts.failed && `✗ ${counts.failed} failed`, counts.passed && `✓ ${counts.passed}`,
      counts.repeated && `${counts.repeated} repeated`, counts.skipped && `${counts.skipped} skipped`];
    return html("td", { class: outcome, title: counts.first_skipped?.message ?? "" }, parts.filter(Boolean).join(", "));
  };
  const total = (backend, outcome) => kernels.reduce((sum, [, cells]) => sum + (cells[backend]?.[outcome] ?? 0), 0);
  const totals = (backend) => ["passed", "failed", "skipped", ...(total(backend, "repeated") ? ["repeated"] : [])]
    .map((outcome) => `${total(backend, outcome)} ${outcome}`).join(", ");
  const failures = kernels.flatMap(([, cells]) => Object.values(cells).flatMap((counts) => counts.first_failed ?? []));
  return [
    note(backends.map((backend) => `${backend}: ${totals(backend)}.`).join(" ") +
      (total("reference", "repeated") ? " A repeated check compares the reference with itself." : "") +
      (backends.includes("emulated") ? " Emulated checks ran on a CPU, and say nothing of nvcc's code." : "")),
    failures.map((check) => [
      html("p", { class: "failed" }, `${check.kernel}/${check.backend}/${check.variant}/${check.point}`),
      html("pre", {}, `${check.message}\n${check.repeat ?? ""}`)]),
    table(["kernel", ...backends], kernels.map(([kernel, cells]) => [nameCell(kernel), ...backends.map((backend) => cell(cells[backend]))])),
  ];
}

function stepBreakdown(run, runs) {
  const timed = (each) => (each.steps ?? []).filter((step) => step.phases);
  if (timed(run).length === 0) return null;
  const stages = distinct(runs.flatMap(timed).flatMap((step) => Object.keys(step.phases)));
  return timed(run).map((step) => {
    const parts = Object.entries(step.phases).filter(([, share]) => share >= 0.005)
      .map(([stage, share]) => ({ share, name: `${stage} ${percent(share)}`, colour: colourAt(stages.indexOf(stage)) }));
    return [
      html("h3", {}, `${step.deck}, ${step.backend}/${step.variant}${step.graph ? " as a graph" : ""}: ${withPrefix(step.seconds_per_step, "s")} a step`),
      note(`${step.particles} particles, ${step.ns_per_particle_step?.toFixed(2) ?? "no"} ns each; threads: ${step.threads}, ranks: ${step.ranks}.`),
      html("div", { class: "bar" }, parts.map(({ share, name, colour }) => html("div", { style: `flex:${Number(share)};background:${colour}`, title: name }))),
      legend(parts),
    ];
  });
}

function resources(run) {
  if (!run.resources?.length) return null;
  const occupancy = (kernel) => kernel.blocks.reduce((most, block) => Math.max(most, block.occupancy ?? 0), 0);
  return table(["kernel", "sm", "registers", "spilled B", "shared B", "largest block", "best occupancy"],
    [...run.resources].sort((a, b) => b.spill_store_bytes - a.spill_store_bytes || b.registers - a.registers).map((kernel) => [
      nameCell(kernel.name), kernel.architecture, kernel.registers,
      html("td", { class: kernel.spill_store_bytes ? "failed" : "" }, kernel.spill_store_bytes),
      kernel.shared_bytes, kernel.most_threads, percent(occupancy(kernel))]));
}

function changes(comparison, refusal) {
  if (refusal) return html("p", { class: "failed" }, `${refusal}.`);
  if (!comparison) return null;
  const weight = (row) => 1e4 * row.regression + 1e3 * (row.verdict === "cannot tell") + 1e2 * (row.verdict === "faster") + Math.abs(Math.log1p(row.change ?? 0));
  const verdict = (row) => html("td", { class: row.regression ? "slower" : row.verdict === "faster" ? "faster" : "faint" }, row.verdict);
  const counts = groupBy([...comparison.rows, ...comparison.resources], (row) => row.verdict).map(([name, rows]) => `${rows.length} ${name}`);
  const conclusion = {
    passed: "No regression was found.",
    regressed: `Regressions: ${comparison.regressions}.`,
    undecided: "Undecided: these runs do not show whether something regressed.",
  }[comparison.conclusion];
  return [
    html("p", { class: comparison.conclusion === "passed" ? "passed" : "failed" }, conclusion),
    note(`${comparison.new} against ${comparison.old}, at a threshold of ${percent(comparison.threshold)}: ${counts.join(", ")}.`),
    comparison.warnings.map((warning) => html("p", { class: "failed" }, `Warning: ${warning}`)),
    table(["name", "verdict", "old", "new", "change", "doubt"], [
      ...comparison.resources.map((row) => [nameCell(row.name), verdict(row), row.old, row.new, "", ""]),
      ...[...comparison.rows].sort((a, b) => weight(b) - weight(a)).map((row) => [
        nameCell(row.name), verdict(row), withPrefix(row.old_seconds, "s"), withPrefix(row.new_seconds, "s"),
        (row.change > 0 ? "+" : "") + percent(row.change), percent(row.doubt)])]),
  ];
}

const { runs, comparison, refusal } = JSON.parse(document.getElementById("data").textContent);
const allProblems = runs.flatMap(problems);
const sections = {
  Problems: allProblems.length > 0 && allProblems,
  Context: context(runs),
  Changes: changes(comparison, refusal),
  Verification: sideBySide(runs, verification),
  Throughput: throughput(runs),
  Roofline: sideBySide(runs, roofline),
  Step: sideBySide(runs, (run) => stepBreakdown(run, runs)),
  Resources: sideBySide(runs, resources),
};
for (const [title, content] of Object.entries(sections)) {
  if (!content) continue;
  const id = title.toLowerCase();
  document.querySelector("nav").append(html("a", { href: `#${id}` }, title));
  document.querySelector("main").append(html("section", { id }, html("h2", {}, title), content));
}
