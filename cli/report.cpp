#include "bench/report/exports.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {

int report(CommandLine& line) {
  std::vector<std::string> results;
  std::string page;
  line.inputs("RESULTS", results, result_files, "JSON files, or folders from suite")
      .required()
      .output("--out", page, "The page to write")
      .required()
      .parse();
  write_text(page, report_page(read_runs(results)));
  return 0;
}

}  // namespace kassay::cli
