// Faulty kernels must fail verification: shipped .cu files with one line changed, which
// tests/CMakeLists.txt makes, and the known faults of tests/faults/known.cu.
#include <regex>

#include "harness/verify/judge.hpp"
#include "harness/verify/plan/coverage.hpp"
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
  for (const auto& [point, config] : plan_checks(kernel, changed, {})) {
    const Case problem = generate_case(kernel, point, 1);
    const Check check = Judge(problem).check(changed, config);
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

struct Known {
  std::string variant, kernel;
  std::string symptom;  ///< Part of the message.
  std::string shrunk;   ///< Part of the saved case's point, where the least is certain.
};

const Known known[] = {
    {"f01", "faults.count_per_cell", "offset -8 of buffer 'cell'", "N:0/"},
    {"f01_grid", "boundary.wrap_particles", "the grid is 0 x 1 x 1", "N:0/"},
    {"f02", "boundary.wrap_particles", "overrun", "N:1/"},
    {"f03", "fields.filter", "expected", "Nz:65536/Nm:1/Nr:1/"},
    {"f05", "array.copy", "uses a negative index"},
    {"f05_unsigned", "array.copy", "the threads from 2^31 on do nothing"},
    {"f06", "faults.number_particles", "they must be equal", "N:1/"},
    {"f07", "fields.filter", "race", "Nz:1/Nm:1/Nr:2/"},
    {"f08", "faults.spread", "race", "N:2/nodes:1/"},
    {"f09", "faults.spread", "uninitialised read", "N:0/nodes:1/"},
    {"f09_second_call", "faults.spread", "a second call", "N:1/nodes:1/"},
    {"f10", "faults.extract_cell", "selected["},
    {"f11", "faults.gather_sort_push", "pushed["},
    {"f12", "particles.cell_index", "] is -"},
    {"f13", "particles.deposit_charge", "cloud:edges"},
    {"f14", "faults.spread", "grid[", "nodes:65/tile:64"},
    {"f15", "particles.gather", "expected 0:"},
    {"f16", "particles.deposit_charge", "nan", "N:1/"},
    {"f17", "particles.deposit_charge", "rho[", "Nm:2/"},
    {"f18", "transform.hankel", "+0i, expected", "Nz:1/Nm:1/Nr:1/"},
    {"f19", "cga.geometric_product", "product[0, 0]", "B:1/"},
    {"f20", "particles.deposit_charge", "rho[", "N:1/"},
    {"alignment", "array.copy", "/unaligned:1"},
};

class KnownFault : public InScratch, public ::testing::WithParamInterface<Known> {};

TEST_P(KnownFault, FailsPlainVerificationAndAgainWhenRepeated) {
  const auto& [variant, kernel, symptom, shrunk] = GetParam();
  const Finished first = shell("known_faults verify " + kernel +
                               " --backend emulated --stop-at-failure --variant " + variant);
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.out, AllOf(HasSubstr(symptom), HasSubstr(shrunk), HasSubstr(" 1 failed")));
  std::smatch repeat;
  ASSERT_TRUE(std::regex_search(first.out, repeat, std::regex(R"(To repeat it: (.*))")));
  EXPECT_EQ(shell(repeat.str(1)).status, 1) << repeat.str(1);
}

INSTANTIATE_TEST_SUITE_P(Catalog, KnownFault, ::testing::ValuesIn(known),
                         [](const auto& info) { return info.param.variant; });

using CorrectTwins = InScratch;

TEST_F(CorrectTwins, GetNoReport) {
  const Finished run = shell("known_faults verify '*' --backend emulated --variant twin");
  EXPECT_EQ(run.status, 0) << run.out;
}

}  // namespace
}  // namespace kassay::testing
