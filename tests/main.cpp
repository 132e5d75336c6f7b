// Adds the tests that follow from the catalog and from the files in tests/cases.
#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "bench/step/run.hpp"
#include "harness/core/hdf5.hpp"
#include "harness/verify/results.hpp"
#include "harness/verify/verify.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/skips.hpp"

namespace kassay::testing {
namespace {

namespace fs = std::filesystem;

class OnBackend : public ::testing::Test {
 public:
  OnBackend(Backend backend, std::function<void()> body)
      : backend_(backend), body_(std::move(body)) {}

  void TestBody() override {
    if (const std::string why = why_unavailable(backend_); !why.empty())
      GTEST_SKIP() << no_gpu << why;
    body_();
  }

 private:
  Backend backend_;
  std::function<void()> body_;
};

void add_test(const std::string& suite, Backend backend, std::string name,
              const std::function<void()>& body) {
  std::ranges::replace(name, '.', '_');
  ::testing::RegisterTest((suite + "/" + name_of(backend)).c_str(), name.c_str(), nullptr, nullptr,
                          __FILE__, __LINE__,
                          [=]() -> OnBackend* { return new OnBackend(backend, body); });
}

/// The checks that cannot apply to kassay's kernels. In CI any other skipped check fails its test.
bool cannot_apply(const Check& check) {
  static constexpr std::array names{
      // Host code.
      "setup.*/emulated/*",
      "setup.*/cuda/*",
      // Cubic shapes with five modes need too many registers for this block.
      "particles.gather/*/baseline/*/shape:3/Nm:5/block:512",
      // Beyond 2^31, cuFFT's plans are refused.
      "transform.*fft/emulated/baseline/Nz:2148532224/*",
      "fused.solve_fields/emulated/one_pass/Nz:2148532224/*",
      // No thread beyond 2^31 makes an access that shows its index.
      "array.zero/emulated/*/N:2148532224",
      "exchange.merge_particles/emulated/baseline/N:2148532224/*",
      "exchange.split_particles/emulated/baseline/N:2148532224/*",
      "fused.hankel/emulated/real_gemm/Nz:2148532224/*",
      "stencil.jacobi*/emulated/*/n:2148532224/*",
      // With two large axes, the first access beyond its buffer is to a smaller array, or is a
      // library's.
      "*/emulated/*:49152/*:49152*",
      // Its checked sizes are too small to be stretched.
      "nufft.type1_3d/emulated/*/M:2148532224/*",
  };
  return std::ranges::any_of(
      names, [&](const char* name) { return fnmatch(name, check.name().c_str(), 0) == 0; });
}

void expect_to_pass(const Selection& selection) {
  const std::vector<Check> checks = verify(selection);
  EXPECT_GT(std::ranges::count_if(checks, &Check::is_right), 0);
  EXPECT_EQ(tally(checks).failed, 0) << describe_problems(checks);
  for (const Check& check : checks) {
    if (check.outcome == Outcome::skipped && only_gpu_skips() && !cannot_apply(check))
      ADD_FAILURE() << check.name() << " was skipped: " << check.message;
  }
}

void add_kernel_tests(Backend backend) {
  for (const CatalogEntry* kernel : select_kernels()) {
    if (!kernel->find(backend)) continue;
    add_test("Generated", backend, kernel->name,
             [=] { expect_to_pass({.patterns = {kernel->name}, .backends = {backend}}); });
  }
  for (const fs::directory_entry& family : fs::directory_iterator(case_file(""))) {
    const std::string name = family.path().filename();
    if (name == "step" || name == "openpmd" || name == "decks") continue;
    add_test("Cases", backend, name, [=] {
      Selection selection{.case_paths = {family.path()}, .backends = {backend}};
      if (backend == Backend::cpu) selection.pin("threads=1,3");
      expect_to_pass(selection);
    });
  }
}

void expect_fbpic_state(const fs::path& deck, const simulation::RunSettings& settings) {
  const fs::path expected = fs::path(deck).replace_extension(".expected.h5");
  double tolerance = 0;
  hdf5::read(expected,
             [&](const hdf5::Reader& file) { tolerance = file.number("/", "tolerance"); });
  const simulation::State state =
      *simulation::run(simulation::read_deck(deck), settings, true).state;
  const simulation::Difference difference =
      compare_states(simulation::read_state(expected), state, tolerance);
  EXPECT_LE(difference.error, tolerance) << difference.quantity;
}

void add_step_tests(Backend backend) {
  for (const fs::directory_entry& file : fs::directory_iterator(case_file("step"))) {
    if (file.path().extension() != ".toml") continue;
    for (const simulation::StepVariant* variant :
         {&simulation::baseline_step, &simulation::fused_step}) {
      if (backend == Backend::reference && !variant->runs_on_reference) continue;
      for (const int threads : {1, 3}) {
        if (threads > 1 && backend != Backend::cpu) continue;
        const std::string name =
            file.path().stem().string() + "_" + variant->name + (threads > 1 ? "_threads" : "");
        add_test("Step", backend, name,
                 [=] { expect_fbpic_state(file.path(), {backend, variant->name, threads}); });
      }
    }
  }
}

}  // namespace
}  // namespace kassay::testing

int main(int argc, char** argv) try {
  // Properties draw the same values on every run, unless the user asks otherwise.
  setenv("RC_PARAMS", "seed=1", 0);
  for (const kassay::Backend backend : kassay::all_backends) {
    kassay::testing::add_kernel_tests(backend);
    kassay::testing::add_step_tests(backend);
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::fprintf(stderr, "tests: %s\n", error.what());
  return 1;
}
