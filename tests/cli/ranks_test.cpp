// The step under mpirun.
#include <nlohmann/json.hpp>

#include "harness/core/hdf5.hpp"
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

TEST_F(Ranks, CanBeMadeToSendThroughBuffersOnTheHost) {
  const auto buffers = [&](const std::string& value) {
    const Finished run = mpirun("-n 2 env KASSAY_MPI_HOST_BUFFERS=" + value + wakefield +
                                "--backend cpu --threads 1 --json - --state-out " + value + ".h5");
    return nlohmann::json::parse(run.out)["placement"][1]["mpi_buffers"];
  };
  EXPECT_EQ(buffers("0"), "direct");
  EXPECT_EQ(buffers("1"), "host");
  EXPECT_EQ(compare_states(read_state(folder / "0.h5"), read_state(folder / "1.h5"), 0).error, 0);

  const Finished mistyped = mpirun("-n 2 env KASSAY_MPI_HOST_BUFFERS=yes" + wakefield);
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.err, HasSubstr("KASSAY_MPI_HOST_BUFFERS is 'yes'; expected 0 or 1"));
}

TEST_F(Ranks, MustBeAsManyInMpiAsTheLauncherStarted) {
  for (const std::string variable : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    expect_one_message(shell(variable + "=4" + wakefield + "--state-out state.h5"), 4,
                       "the launcher started 4 processes, but MPI sees 1");
    EXPECT_FALSE(exists(folder / "state.h5"));
  }
  // In a Slurm job, mpirun starts its own helpers with srun, one on each node.
  EXPECT_EQ(mpirun("-n 2 env SLURM_STEP_NUM_TASKS=3" + wakefield + "--steps 1").status, 0);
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
