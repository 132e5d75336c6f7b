// The details of checks, steps, resources, counts and changes.

const failure = ({ name, message, repeat }) =>
  html("div", { class: "failure" },
    html("b", { class: "failed" }, name), html("pre", { class: "message" }, message), repeat && html("pre", { class: "command" }, repeat));

function failures({ correctness }) {
  return correctness.failures.length > 0 ? html("div", { class: "scroll" }, correctness.failures.map(failure)) : null;
}

function skips({ correctness }) {
  if (correctness.skips.length === 0) return null;
  return table(["back end", "checks", "reason"], correctness.skips.map((skip) => [skip.backend, skip.count, nameCell(skip.reason)]), "plain");
}

function context(runs) {
  const keys = ["device", "backend", "driver", "commit", "compiler", "flags", "cuda_compiler", "seed", "date"];
  return table(["", ...runs.map((run) => run.name)],
    keys.filter((key) => runs.some((run) => run.context[key] != null))
      .map((key) => [key.replace("_", " "), ...runs.map((run) => nameCell(String(run.context[key] ?? "")))]), "plain");
}

function verification(run) {
  if (!run.matrix) return null;
  const count = ([, cells], outcome) => sum(Object.values(cells).map((counts) => counts[outcome] ?? 0));
  const kernels = Object.entries(run.matrix)
    .sort((a, b) => count(b, "failed") - count(a, "failed") || count(b, "skipped") - count(a, "skipped"));
  const backends = ["reference", "cuda", "emulated", "cpu"].filter((backend) => kernels.some(([, cells]) => cells[backend]));
  const cell = (counts) => {
    if (!counts) return "";
    const outcome = counts.failed ? "failed" : counts.passed ? "passed" : "skipped";
    const parts = [
      counts.failed && `✗ ${counts.failed} failed`, counts.passed && `✓ ${counts.passed}`,
      counts.repeated && `${counts.repeated} repeated`, counts.skipped && `${counts.skipped} skipped`];
    return html("td", { class: outcome, title: counts.reason ?? "" }, parts.filter(Boolean).join(", "));
  };
  const total = (backend, outcome) => sum(kernels.map(([, cells]) => cells[backend]?.[outcome] ?? 0));
  const totals = (backend) => ["passed", "failed", "skipped", ...(total(backend, "repeated") ? ["repeated"] : [])]
    .map((outcome) => `${total(backend, outcome)} ${outcome}`).join(", ");
  return [
    note(backends.map((backend) => `${backend}: ${totals(backend)}.`).join(" ") +
      (total("reference", "repeated") ? " A repeated check compares the reference with itself." : "") +
      (backends.includes("emulated") ? " Emulated checks ran on a CPU, and say nothing of nvcc's code." : "")),
    table(["kernel", ...backends], kernels.map(([kernel, cells]) => [nameCell(kernel), ...backends.map((backend) => cell(cells[backend]))])),
  ];
}

function stepBreakdown(run, runs) {
  const timed = (each) => (each.steps ?? []).filter((step) => step.phases);
  if (timed(run).length === 0) return null;
  const stages = distinct(runs.flatMap(timed).flatMap((step) => Object.keys(step.phases)));
  return timed(run).map((step) => {
    const parts = Object.entries(step.phases).filter(([, share]) => share >= 0.005).sort((a, b) => b[1] - a[1])
      .map(([stage, share]) => ({ share, name: `${stage} ${percent(share)}`, colour: colourAt(stages.indexOf(stage)) }));
    return [
      html("h3", {}, `${step.deck}, ${step.backend}/${step.variant}${step.graph ? " as a graph" : ""}: ${withPrefix(step.seconds_per_step, "s")} a step`),
      note(`${counted(step.particles, "particle")}, ${step.ns_per_particle_step?.toFixed(2) ?? "no"} ns each; threads: ${step.threads}, ranks: ${step.ranks}.`),
      html("div", { class: "bar" }, parts.map(({ share, name, colour }) => html("div", { style: `flex:${Number(share)};background:${colour}`, title: name }))),
      legend(parts),
    ];
  });
}

function counts(run) {
  if (!run.counts?.length) return null;
  const perRequest = (kernel, space, unit) => {
    const both = (key) => kernel[`${space}_load_${key}`] + kernel[`${space}_store_${key}`];
    return both("requests") ? (both(unit) / both("requests")).toFixed(1) : "";
  };
  return [
    note("What the kernels would ask of a GPU's memory, as the emulator counted it. These are not times."),
    run.advice.length > 0 && table(["line", "kernel", "what is wrong", "the usual remedy"], run.advice.map((each) =>
      [`${each.file}:${each.line}`, each.kernel.split("<")[0], each.problem, each.remedy].map(nameCell)), "plain"),
    table(["kernel", "launches", "moved", "needed", "sectors a request", "wavefronts a request", "shared atomics", "global atomics"],
      [...run.counts].sort((a, b) => b.global_bytes_moved - a.global_bytes_moved).map((kernel) => [
        nameCell(kernel.name.length > 80 ? kernel.name.split("<")[0] : kernel.name), kernel.launches,
        withPrefix(kernel.global_bytes_moved, "B"), withPrefix(kernel.global_bytes_needed, "B"),
        perRequest(kernel, "global", "sectors"), perRequest(kernel, "shared", "wavefronts"), kernel.shared_atomics, kernel.global_atomics])),
  ];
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

// Regressions, then what might be one, then gains. Within each, the largest change is first.
function worstFirst({ rows, resources, counts }) {
  const placed = counts.map((row) => ({ ...row, name: row.place ? `${row.name}, mostly at ${row.place}` : row.name,
    change: row.old ? row.new / row.old - 1 : null }));
  const weight = (row) => 1e5 * (row.verdict === "failed") + 1e4 * row.regression + 1e3 * (row.verdict === "cannot tell" && row.change > 0) +
    1e2 * (row.verdict === "faster") + Math.abs(Math.log1p(row.change ?? 0));
  return [...resources, ...placed, ...rows].sort((a, b) => weight(b) - weight(a));
}

const verdictCell = (row) => html("td", { class: row.regression ? "slower" : row.verdict === "faster" ? "faster" : "faint" }, row.verdict);
const verdictCounts = (comparison) =>
  groupBy(worstFirst(comparison), (row) => row.verdict).map(([verdict, rows]) => `${rows.length} ${verdict}`).join(", ");

function changes(comparison) {
  if (!comparison) return null;
  return [
    note(`${comparison.new} against ${comparison.old}. Changes of less than ${percent(comparison.threshold)} do not count.`),
    comparison.warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}`)),
    table(["name", "verdict", "old", "new", "change", "uncertainty"], worstFirst(comparison).map((row) => [
      nameCell(row.name), verdictCell(row), row.old ?? withPrefix(row.old_seconds, "s"), row.new ?? withPrefix(row.new_seconds, "s"),
      signedPercent(row.change), percent(row.doubt)])),
  ];
}
