#include <fmt/format.h>

#include "bench/cli/commands.hpp"
#include "bench/harness/errors.hpp"

namespace kassay::cli {

Backend Options::one_backend() const {
  if (backend) {
    require_available(*backend);
    return *backend;
  }
  const std::string why = why_unavailable(Backend::cuda);
  fmt::print(stderr, "Using the {} back end{}.\n", name_of(fastest_backend()),
             why.empty() ? "" : ", since there is no GPU: " + why);
  return fastest_backend();
}

Selection Options::on(Backend chosen) const {
  Selection result = selection;
  result.backends = {chosen};
  return result;
}

Selection Options::on_named_or_all() const {
  if (backend) return on(one_backend());
  Selection result = selection;
  result.backends.assign(all_backends.begin(), all_backends.end());
  return result;
}

int exit_status(const std::vector<Check>& checks) {
  const Tally counts = tally(checks);
  if (counts.passed + counts.failed == 0) throw InputError("nothing in the selection could run");
  return counts.failed > 0 ? 1 : 0;
}

}  // namespace kassay::cli
