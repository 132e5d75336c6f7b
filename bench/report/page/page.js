// Puts the page together.

const { runs, comparison, refusal } = JSON.parse(document.getElementById("data").textContent);
const last = runs.at(-1);

// The sections on the runs that are shown. Their links take the place of those at the top.
function details(shown) {
  const sections = Object.entries({
    Failures: sideBySide(shown, failures),
    Changes: changes(comparison),
    Kernels: sideBySide(shown, ranking),
    Step: sideBySide(shown, (run) => stepBreakdown(run, shown)),
    Throughput: throughput(shown),
    Roofline: sideBySide(shown, roofline),
    Verification: sideBySide(shown, verification),
    Skips: sideBySide(shown, skips),
    Counts: sideBySide(shown, counts),
    Resources: sideBySide(shown, resources),
    Context: context(runs),
  }).filter(([, content]) => content);
  document.querySelector("nav").replaceChildren(...sections.map(([title]) => link(title.toLowerCase(), title)));
  return sections.map(([title, content]) => html("section", { id: title.toLowerCase() }, html("h2", {}, title), content));
}

// Changes has what differs between two like runs. Any others can only be seen side by side.
const [alone, together] = ["the last run", "all runs, side by side"];
const initial = comparison && runs.length === 2 ? alone : together;
fill(document.querySelector("main"), {}, [
  note([last.name, last.context.device, last.context.commit && `commit ${last.context.commit}`].filter(Boolean).join(" · ")),
  opening(last, comparison, refusal),
  runs.length === 1 ? details(runs)
    : chooser("Details of", [alone, together], initial, (choice) => details(choice === alone ? [last] : runs)),
]);
