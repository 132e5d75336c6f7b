// The views of a sweep: the ranking, throughput against size, heat maps of the tuning values, and the roofline.

const isTimed = (row) => row.kernel && row.outcome === "passed";
const secondsOf = (row) => 1e-6 * row.real_time;
const rateOf = (row) => row.items_per_second;
// How a rate of the row's changes when the cache is cold.
const coldFactor = (row) => (row.cold_seconds ? secondsOf(row) / row.cold_seconds : 1);

function gainsTable(gains) {
  const inStep = gains.some((gain) => gain.saving != null);
  return table(["kernel", "variant", "time", "limit", "reached", ...(inStep ? ["of step", "could save"] : [])],
    gains.map((gain) => [
      gain.kernel, gain.variant,
      html("td", { title: `${gain.input}/${gain.tuning}, with a cold cache` }, withPrefix(gain.seconds, "s")),
      gain.limit, percent(gain.share_of_limit),
      ...(inStep ? [percent(gain.share_of_step), html("b", {}, percent(gain.saving))] : [])]));
}

function ranking({ gains }) {
  if (gains.kernels.length === 0) return null;
  return [
    note(`${gains.rule} Each has its fastest variant, on its largest input and with a cold cache. A stage of the step counts for its main kernel.`),
    gainsTable(gains.kernels),
  ];
}

function throughputChart(rows) {
  const label = (row) => (row.backend === "cpu" ? `${row.variant}, threads:${row.threads}` : row.variant);
  const series = groupBy(rows.filter(isTimed), label).flatMap(([name, ofVariant], i) => {
    const best = groupBy(ofVariant, (row) => row.array_bytes).map(([, ofSize]) => bestOf(ofSize, rateOf));
    const point = (row, factor) => ({
      x: row.array_bytes, y: factor * rateOf(row), title: `${row.name}: ${withPrefix(secondsOf(row) / factor, "s")}`,
    });
    return [
      { colour: colourAt(i), line: true, dashed: true, points: best.filter((row) => row.cold_seconds).map((row) => point(row, coldFactor(row))) },
      { name, colour: colourAt(i), line: true, points: best.map((row) => point(row, 1)) },
    ];
  });
  return chart(series, "bytes of arrays", "items per second");
}

function heatMaps(rows) {
  const fastest = new Map(groupBy(rows.filter(isTimed), (row) => row.input).map(([input, all]) => [input, rateOf(bestOf(all, rateOf))]));
  const cell = (row) => {
    if (!row) return "";
    if (!isTimed(row)) return html("td", { class: row.outcome, title: row.error_message }, row.outcome);
    const share = rateOf(row) / fastest.get(row.input) || 0;
    return html("td", { style: `background:rgb(42 120 200 / ${0.6 * share ** 2})`, title: `${percent(share)} of the best, noise ${percent(row.noise)}` },
      withPrefix(secondsOf(row), "s"));
  };
  return groupBy(rows, (row) => row.variant).map(([variant, ofVariant]) => {
    const tunings = distinct(ofVariant.map((row) => row.tuning));
    return table([variant, ...tunings.map((tuning) => tuning || "default")],
      groupBy(ofVariant, (row) => row.input).map(([input, ofInput]) =>
        [nameCell(input), ...tunings.map((tuning) => cell(ofInput.find((row) => row.tuning === tuning)))]));
  });
}

function throughput(runs) {
  const kernels = groupBy(runs.flatMap((run) => run.rows).filter((row) => row.kernel), (row) => row.kernel);
  if (kernels.length === 0) return null;
  const draw = (kernel) => {
    const rowsOf = (run) => run.rows.filter((row) => row.kernel === kernel);
    if (runs.length === 1) return columns(throughputChart(rowsOf(runs[0])), html("div", {}, heatMaps(rowsOf(runs[0]))));
    return sideBySide(runs, (run) => [throughputChart(rowsOf(run)), heatMaps(rowsOf(run))]);
  };
  return [
    note("Lines show the best tuning at each size, dashed with a cold cache. In the heat maps, the strongest colour is the fastest for that input."),
    chooser("Kernel", kernels.map(([name]) => name), runs.at(-1).gains.kernels[0]?.kernel ?? kernels[0][0], draw),
  ];
}

function rooflineAt(run, limits) {
  const best = groupBy(run.rows.filter((row) => isTimed(row) && row.share_of_limit != null && row.threads === limits.threads), (row) => row.kernel)
    .map(([, rows]) => {
      const largest = bestOf(rows, (row) => row.array_bytes).array_bytes;
      return bestOf(rows.filter((row) => row.array_bytes === largest), (row) => row.share_of_limit);
    });
  const point = (row) => ({
    x: row.flops_per_second / row.bytes_per_second, y: row.flops_per_second * coldFactor(row),
    title: `${row.name}: ${percent(row.share_of_limit)} of the ${row.limit} limit`,
  });
  const withFlops = best.filter((row) => row.flops_per_second > 0);
  const intensities = [0.1, 100, ...withFlops.map((row) => point(row).x)];
  const peak = limits.flops_per_second;
  const roof = (bandwidth, dashed) => ({
    colour: "var(--faint)", line: true, bare: true, dashed,
    points: [Math.min(...intensities), peak / bandwidth, Math.max(...intensities)].map((x) => ({ x, y: Math.min(peak, x * bandwidth) })),
  });
  const families = groupBy(withFlops, (row) => row.kernel.split(".")[0]).map(([name, rows], i) => ({ name, colour: colourAt(i), points: rows.map(point) }));
  // Files of 0.1.0 have only the largest size.
  const sizes = limits.by_size ?? [limits];
  const kinds = ["read", "write", "copy", "update"];
  const rates = (size) => kinds.map((kind) => size[`${kind}_bytes_per_second`]);
  const roofs = [roof(Math.max(...sizes.flatMap(rates))), roof(limits.copy_bytes_per_second, true)];
  return [
    note(`The solid roof is the highest bandwidth in the table, and the dashed one that of a large copy. FP64 peaks at ${withPrefix(peak, "flop/s")}. ` +
      "Each kernel is at its largest size and best tuning, with a cold cache."),
    columns(
      chart([...roofs, ...families], "flops per byte", "flops per second", (x) => Number(x.toPrecision(3))),
      table(["memory touched", ...kinds], sizes.map((size) => [withPrefix(size.bytes, "B"), ...rates(size).map((rate) => withPrefix(rate, "B/s"))]))),
  ];
}

function roofline(run) {
  const all = run.context.limits;
  if (!all?.length || run.gains.kernels.length === 0) return null;
  if (all.length === 1) return rooflineAt(run, all[0]);
  return chooser("Threads", all.map((limits) => limits.threads), all.at(-1).threads,
    (threads) => rooflineAt(run, all.find((limits) => limits.threads === Number(threads))));
}
