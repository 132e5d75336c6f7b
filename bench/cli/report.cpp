#include "bench/cli/commands.hpp"
#include "bench/harness/files.hpp"
#include "bench/results/exports.hpp"

namespace kassay::cli {

int report(const Options& options) {
  write_text(options.out, report_page(read_runs(options.inputs)));
  return 0;
}

}  // namespace kassay::cli
