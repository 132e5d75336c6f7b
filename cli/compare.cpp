#include "bench/report/comparison_output.hpp"
#include "bench/turns/match.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {
namespace {

/// The programs know their kernels and decks, so it is they that judge these options.
void add_selection(CommandLine& line, std::vector<std::string>& selection) {
  for (const auto& [name, help] : {std::pair{"--case", "Use this case file, or a folder of them"},
                                   {"--backend", "Where to run: cuda, cpu or reference"},
                                   {"--variant", "Only this variant"},
                                   {"--axis", "Pin a size or tuning value: NAME=V,V..."},
                                   {"--threads", "Threads on the cpu back end (default: 1)"},
                                   {"--seed", "The seed of generated inputs"},
                                   {"--steps", "Run this many steps, not the deck's"}}) {
    const auto pass_on = [&selection, option = std::string(name) + '='](const std::string& value) {
      selection.push_back(option + value);
    };
    line.each(name, pass_on, help).needs("--run");
  }
}

Comparison compare_programs(Match match, const std::vector<std::string>& words) {
  if (words.size() < 2)
    throw InputError("compare --run takes two programs, the old and then the new");
  match.old_program = words[0];
  match.new_program = words[1];
  match.selection.insert(match.selection.begin(), words.begin() + 2, words.end());
  return play(match);
}

Comparison compare_files(const std::vector<std::string>& paths, ComparisonRules rules) {
  if (paths.size() != 2) throw InputError("compare takes two runs, the old and then the new");
  const SavedRun old_run = read_runs({paths[0]}).front(), new_run = read_runs({paths[1]}).front();
  return compare_runs(old_run, new_run, rules);
}

}  // namespace

int compare(CommandLine& line) {
  std::vector<std::string> words;
  Match match;
  bool runs = false;
  std::optional<double> threshold_percent;
  std::string markdown, json;
  line.inputs("OLD_AND_NEW", words, result_files,
              "The JSON of bench, step, resources or count, or folders from suite")
      .required()
      .number("--threshold", threshold_percent, 0.0, 1e6,
              "The least change that counts, in percent (default: 10)")
      .flag("--allow-gone", match.rules.allow_gone,
            "Let rows of the old run be missing from the new")
      .output("--markdown", markdown, "Write Markdown to this file")
      .json(json)
      .flag("--run", runs, "OLD and NEW are programs. Kernels or a deck may follow them")
      .number("--seconds", match.seconds, 0.0, 1e6,
              "The most time for each kernel or deck (default: 45)")
      .needs("--run");
  add_selection(line, match.selection);
  line.parse();
  if (threshold_percent) match.rules.threshold = *threshold_percent / 100;

  const Comparison comparison =
      runs ? compare_programs(match, words) : compare_files(words, match.rules);
  write_json(json, comparison_json(comparison));
  if (!markdown.empty()) write_text(markdown, comparison_markdown(comparison));
  line.print(comparison_text(comparison));
  const Conclusion conclusion = comparison.conclusion();
  return conclusion == Conclusion::passed ? 0 : conclusion == Conclusion::regressed ? 1 : 5;
}

}  // namespace kassay::cli
