// Shipped .cu files with one line changed, which tests/CMakeLists.txt makes, must fail
// verification.
#include <regex>

#include "bench/harness/check.hpp"
#include "bench/harness/coverage.hpp"
#include "kassay/pic/particles.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

/// A message, followed by each line of a mutant's file that it names.
std::string with_source(const std::string& message, const std::string& mutant) {
  const std::regex place(mutant + R"(\.cu:(\d+))");
  std::string text = message;
  for (std::sregex_iterator match(message.begin(), message.end(), place), end; match != end;
       ++match) {
    std::istringstream source(read_file(shared_file("mutants/" + mutant + ".cu")));
    std::string line;
    for (int number = std::stoi((*match)[1]); number > 0; --number) std::getline(source, line);
    text += "\n" + line;
  }
  return text;
}

/// The first failure of a kernel's usual checks, with a mutant's function in the place of a
/// variant.
template <class Arguments>
std::string first_failure(const std::string& mutant, const std::string& variant,
                          const std::string& function) {
  const CatalogEntry& kernel = kernel_taking(typeid(Arguments));
  auto* launcher = reinterpret_cast<Kernel<Arguments>*>(
      find_emulated("kassay::cuda::" + mutant + "::" + function));
  Variant changed = *kernel.find(Backend::emulated, variant);
  changed.function = [&](const void* a, Context& context) {
    launcher(*static_cast<const Arguments*>(a), context);
  };
  for (const auto& [point, tuning] : plan_checks(kernel, changed, {})) {
    const Case problem = generate_case(kernel, point, 1);
    const Check check = Judge(problem).check(changed, tuning);
    if (check.outcome == Outcome::failed) return with_source(check.message, mutant);
  }
  return "(every check passed)";
}

TEST(Mutant, WithALooseGuardOverruns) {
  EXPECT_THAT(
      first_failure<PushPosition>("loose_guard", "baseline", "push_position"),
      AllOf(HasSubstr("overrun"), HasSubstr("'inv_gamma'"), HasSubstr("if (i <= a.x.size())")));
}

TEST(Mutant, WithNoAtomicRaces) {
  EXPECT_THAT(
      first_failure<DepositCharge>("no_atomic", "shared_tile", "deposit_charge_shared_tile"),
      AllOf(HasSubstr("race"), HasSubstr("operator+=(tile")));
}

TEST(Mutant, WithNoBarrierRaces) {
  EXPECT_THAT(
      first_failure<DepositCharge>("no_barrier", "shared_tile", "deposit_charge_shared_tile"),
      AllOf(HasSubstr("'tile'"), HasSubstr("tile[c]")));
}

}  // namespace
}  // namespace kassay::testing
