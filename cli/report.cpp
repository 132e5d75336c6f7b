#include "bench/report/exports.hpp"
#include "cli/commands.hpp"
#include "harness/support/files.hpp"

namespace kassay::cli {

int report(const Options& options) {
  write_text(options.out, report_page(read_runs(options.inputs)));
  return 0;
}

}  // namespace kassay::cli
