// The step under mpirun.
#include <nlohmann/json.hpp>

#include "bench/harness/hdf5.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;

class Ranks : public InScratch {
 protected:
  void SetUp() override {
    const auto info = nlohmann::json::parse(shell("kassay info --json -").out);
    if (info["build"]["mpi"].is_null()) GTEST_SKIP() << "kassay was built without MPI";
  }

  /// The time limit turns a hang into a failure.
  Finished mpirun(const std::string& arguments) const {
    return shell(
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_rmaps_base_oversubscribe=1 "
        "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1 "
        "timeout 300 mpirun " +
        arguments);
  }

  static void expect_one_message(const Finished& run, int status, const std::string& cause) {
    EXPECT_EQ(run.status, status);
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.err.find("kassay: "), run.err.rfind("kassay: ")) << run.err;
  }

  const std::string wakefield = " kassay step cases/step/lwfa_ranks.toml ";
};

TEST_F(Ranks, TwoMatchFbpicOnEveryBackEndAndVariant) {
  const State expected = read_state(case_file("step/lwfa_ranks.ranks2.expected.h5"));
  double tolerance = 0;
  hdf5::read(case_file("step/lwfa_ranks.ranks2.expected.h5"),
             [&](const hdf5::Reader& file) { tolerance = file.number("/", "tolerance"); });
  for (const Backend backend : all_backends) {
    for (const std::string variant : {"baseline", "fused"}) {
      if (!why_unavailable(backend).empty() ||
          (backend == Backend::reference && variant == "fused"))
        continue;
      const Finished run = mpirun("-n 2" + wakefield + "--state-out state.h5 --backend " +
                                  name_of(backend) + " --variant " + variant);
      ASSERT_EQ(run.status, 0) << run.err;
      const Difference difference =
          compare_states(expected, read_state(folder / "state.h5"), tolerance);
      EXPECT_LE(difference.error, tolerance)
          << name_of(backend) << " " << variant << ": " << difference.quantity;
    }
  }
}

TEST_F(Ranks, AreReportedOnceWithTheirPlacesAndCommunication) {
  const auto step =
      nlohmann::json::parse(mpirun("-n 2" + wakefield + "--steps 4 --verify --json -").out);
  EXPECT_EQ(step["ranks"], 2);
  EXPECT_EQ(step["placement"][1]["rank"], 1);
  EXPECT_NE(step["placement"][1]["node"], "");
  EXPECT_GT(step["phases"]["communication"], 0);
}

TEST_F(Ranks, CarryParticlesRoundAPeriodicRingInBothDirections) {
  // Neutral particles move in straight lines, however the box is cut.
  const std::string neutral = with(electrons, "-1.602176634e-19", "0") + lattice;
  const std::string text =
      with(with(with(empty_box, "2\n", "90\n"), "16\n", "72\n"), "16e-6", "72e-6") +
      "n_order = 4\nn_guard = 12\n" + neutral + "uz_m = 3\n" +
      with(neutral, "electrons", "others") + "uz_m = -2\n";
  const State expected = final_state(read_deck(write("ring.toml", text)));
  for (const char* count : {"2", "3"}) {
    const Finished run = mpirun(std::string("-n ") + count +
                                " kassay step ring.toml --backend emulated --state-out state.h5");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_LE(compare_states(expected, read_state(folder / "state.h5"), 1e-12).error, 1e-12);
  }
}

TEST_F(Ranks, GiveOneMessageForADeckThatCannotBeCut) {
  expect_one_message(mpirun("-n 3" + wakefield), 2, "Nz = 65 cells are too few for 3 ranks");
  expect_one_message(mpirun("-n 2 kassay step cases/step/lwfa_small.toml"), 2,
                     "expected a finite order");
}

TEST_F(Ranks, AllEndWhenOneFails) {
  expect_one_message(mpirun("-n 1" + wakefield + ": -n 1 kassay step absent.toml"), 2,
                     "rank 1: absent.toml");
  expect_one_message(mpirun("-n 2" + wakefield + "--state-out absent/state.h5"), 4,
                     "cannot write absent/state.h5");
}

}  // namespace
}  // namespace kassay::testing
