// The first screen: four questions about the last run, each with its answer.

const answer = (style, text) => html("p", { class: `answer ${style}` }, text);
const brief = (tag, style, text) => html(tag, { class: `brief ${style}`, title: text }, text);
const meter = (share) => html("div", { class: "meter" }, html("div", { style: `width:${percent(share)}` }));
const link = (section, text) => html("a", { href: `#${section}` }, text);

function isItRight({ partial, correctness: { answer: key, passed, ran_on_gpu, failures, skips } }) {
  const passes = sum(Object.values(passed));
  const [style, text] = {
    right: ["passed", `Yes: ${counted(passes, "check")} passed and none failed.`],
    wrong: ["failed", `No: ${counted(failures.length, "check")} failed.`],
    interrupted: ["warning", "Not known: nothing had failed when the run was interrupted."],
    unchecked: ["warning", "Not known: these results have no check that passed."],
  }[key];
  // One broken variant often fails many checks, which must not hide another.
  const variants = groupBy(failures, ({ name }) => name.split("/", 3).join("/"));
  const shown = variants.slice(0, 2).map(([, checks]) => checks.find((check) => check.repeat) ?? checks[0]);
  const others = variants.slice(2).map(([variant]) => variant);
  return [
    answer(style, text),
    partial && html("p", { class: "warning" }, "This run is partial: it has only what had ended when it was interrupted."),
    shown.map(failure),
    failures.length > shown.length &&
      html("p", { class: "brief" }, link("failures", `${failures.length - shown.length} more`), others.length > 0 && `, also in ${others.join(", ")}`),
    html("p", {},
      passes > 0 && `Passed: ${Object.entries(passed).map(([backend, count]) => `${count.toLocaleString("en")} ${backend}`).join(", ")}. `,
      skips.length > 0 && [link("skips", `Skipped: ${sum(skips.map((skip) => skip.count))}`), ". "],
      !ran_on_gpu && html("b", { class: "warning" }, "Nothing ran on a GPU.")),
    failures.length === 0 && skips.slice(0, 3).map(({ count, backend, reason }) => brief("p", "faint", `${count} skipped on ${backend}: ${reason}`)),
  ];
}

function whatChanged(comparison, refusal) {
  if (refusal) return [answer("warning", "The runs cannot be compared."), html("p", {}, `${refusal}.`)];
  if (!comparison) return note("There is no earlier run. To compare two, run: kassay report OLD NEW");
  const [style, text] = {
    passed: ["passed", "No regression."],
    regressed: ["failed", `${counted(comparison.regressions, "regression")}.`],
    undecided: ["warning", "Inconclusive: no regression is certain."],
  }[comparison.conclusion];
  // Failures have the place beside this one.
  const notable = worstFirst(comparison).filter((row) => (row.regression && row.verdict !== "failed") || row.verdict === "faster").slice(0, 4);
  return [
    answer(style, text),
    html("p", {}, `Against ${comparison.old}: `, link("changes", verdictCounts(comparison) || "all the same"), "."),
    comparison.warnings.slice(0, 1).map((warning) => brief("p", "warning", `Warning: ${warning}`)),
    html("table", {}, notable.map((row) => html("tr", {}, brief("td", "", row.name), verdictCell(row), html("td", {}, signedPercent(row.change))))),
  ];
}

function whatToSpeedUp({ gains, rows }) {
  if (gains.kernels.length === 0) {
    return note(rows.some((row) => row.outcome === "passed")
      ? "Kernels are ranked by their times with a cold cache, which these results lack."
      : "No kernel was timed. To time them, run: kassay bench");
  }
  const [{ kernel, saving, share_of_limit, limit }] = gains.kernels;
  return [
    answer("", saving == null ? `${kernel}: it reaches ${percent(share_of_limit)} of the ${limit} limit.`
      : `${kernel}: it could save up to ${percent(saving)} of the step.`),
    gainsTable(gains.kernels.slice(0, 5)),
    html("p", { class: "faint" }, `${gains.rule} `, link("kernels", "All kernels")),
  ];
}

function whereTimeGoes({ fastest_step: step }) {
  if (!step) return note("No step was timed by its stages. To time one, run: kassay step lwfa");
  const largest = step.stages.filter((stage, i) => i === 0 || stage.name !== "other").slice(0, 5);
  const rest = step.stages.filter((stage) => !largest.includes(stage));
  const stages = [...largest, ...(rest.length > 0 ? [{ name: "other", share: sum(rest.map((stage) => stage.share)) }] : [])];
  return [
    answer("", `${percent(largest[0].share)} of ${withPrefix(step.seconds, "s")} is ${largest[0].name}.`),
    html("table", {}, stages.map(({ name, share }) =>
      html("tr", {}, html("td", {}, name), html("td", { style: "width:50%" }, meter(share)), html("td", {}, percent(share))))),
    note(`${step.deck}, ${step.backend}/${step.variant}, ${counted(step.particles, "particle")}, ${counted(step.threads, "thread")}.`),
  ];
}

function opening(run, comparison, refusal) {
  const questions = {
    "Is it right?": isItRight(run),
    "What changed?": whatChanged(comparison, refusal),
    "What should I speed up first?": whatToSpeedUp(run),
    "Where does the step's time go?": whereTimeGoes(run),
  };
  return html("div", { id: "opening" },
    Object.entries(questions).map(([question, content]) => html("div", {}, html("h2", {}, question), content)));
}
