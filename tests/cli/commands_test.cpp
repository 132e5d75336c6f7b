// The command line's contract, tried on the real program.
#include <nlohmann/json.hpp>

#include "harness/core/case_file.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using nlohmann::json;
using ::testing::EndsWith;

class Cli : public InScratch {
 protected:
  json json_of(const std::string& command) const {
    const Finished run = shell(command + " --json -");
    EXPECT_EQ(run.status, 0) << run.err;
    return json::parse(run.out);
  }

  /// Writes a case with one expected value changed.
  void write_altered(const std::string& name) const {
    const Case problem = read_case(case_file("pic/fields.filter.nm2.h5"));
    problem.expected.at("field").view<Complex>()[3].re *= 2;
    write_case(folder / name, problem, problem.expected, {"an edit", "baseline"});
  }

  const std::string wave = "kassay step cases/step/periodic_wave.toml --steps 3 ";
};

TEST_F(Cli, InfoSaysWhyThereIsNoGpuOrShowsEach) {
  const json info = json_of("kassay info");
  EXPECT_EQ(info["gpus"].size(), gpus().count);
  EXPECT_EQ(info["default_backend"], gpus().count > 0 ? "cuda" : "cpu");
  for (const json& gpu : info["gpus"]) EXPECT_GT(gpu["total_bytes"], gpu["free_bytes"]);
  EXPECT_THAT(shell("kassay info").out,
              HasSubstr(gpus().count > 0 ? "GPU 0" : "none: " + gpus().why_none));
}

TEST_F(Cli, ListHasCudaVariantsWithOrWithoutAGpu) {
  const json kernels = json_of("kassay list 'particles.deposit_c*'")["kernels"];
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_EQ(kernels[0]["name"], "particles.deposit_charge");
  EXPECT_EQ(kernels[0]["variants"][1]["backend"], "cuda");
  EXPECT_EQ(kernels[0]["variants"][1]["name"], "baseline");
}

TEST_F(Cli, VerifyEndsWithItsCounts) {
  const Finished run = shell(
      "kassay verify --case cases/pic/fields.erase.nm2.h5 cases/pic/setup.filter.z_only_nm2.h5"
      " --backend emulated --junit report.xml");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, EndsWith("\n1 passed, 0 failed, 1 skipped\n"));
  EXPECT_THAT(read_file(folder / "report.xml"),
              HasSubstr(R"(tests="2" failures="0" errors="0" skipped="1")"));
}

TEST_F(Cli, AFailureHasStatusOneAndACommandThatRepeatsIt) {
  write_altered("it's wrong.h5");
  const Finished run = shell("kassay verify --case . --backend cpu");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("fields.filter/cpu/baseline"), HasSubstr("field[0, 1, 0] is ")));
  const std::size_t start = run.out.find("kassay verify");
  EXPECT_EQ(shell(run.out.substr(start, run.out.find('\n', start) - start)).status, 1);
}

TEST_F(Cli, ReplayIgnoresTheGivenOutputsAndWritesAWholeCase) {
  write_altered("wrong.h5");
  EXPECT_EQ(
      shell("kassay replay wrong.h5 --out right.h5 --backend emulated --axis block=48").status, 0);
  EXPECT_FALSE(read_case(folder / "right.h5").expected.empty());
  EXPECT_THAT(json_of("kassay verify --case right.h5 --backend emulated")["checks"][0]["point"],
              "case:right/block:48");
}

TEST_F(Cli, BenchWritesGoogleBenchmarksJson) {
  const json result = json_of(
      "kassay bench fields.erase --backend cpu --axis Nz=8,9 --axis Nr=4 --threads 1 --seconds 0");
  EXPECT_EQ(result["context"]["format_version"], 1);
  for (const char* key : {"device", "compiler", "flags", "commit", "seed", "cache"})
    EXPECT_TRUE(result["context"].contains(key)) << key;
  ASSERT_EQ(result["benchmarks"].size(), 2);
  EXPECT_EQ(result["benchmarks"][1]["name"], "fields.erase/cpu/baseline/Nz:9/Nm:2/Nr:4/threads:1");
  EXPECT_GT(result["benchmarks"][1]["real_time"], 0);
}

TEST_F(Cli, BenchGivesAFailedPointNoTime) {
  write_altered("wrong.h5");
  const Finished run = shell("kassay bench --case wrong.h5 --backend cpu --threads 1 --json -");
  EXPECT_EQ(run.status, 1);
  const json row = json::parse(run.out)["benchmarks"].at(0);
  EXPECT_TRUE(row["error_occurred"]);
  EXPECT_FALSE(row.contains("real_time") || row.contains("items_per_second"));
}

TEST_F(Cli, TheGoogleBenchmarkProgramRunsTheCatalog) {
  EXPECT_THAT(shell("bench --benchmark_filter='^array.copy/.*N:16384/(threads:1|block:64)/'").out,
              HasSubstr("bytes_per_second"));
  EXPECT_EQ(shell("bench --benchmark_filter=nothing").status, 2);
}

TEST_F(Cli, StepReportsItsTimeAndBreakdown) {
  const json step = json_of(wave + "--backend cpu --threads 2 --verify");
  EXPECT_EQ(step["variant"], "fused");
  EXPECT_EQ(step["threads"], 2);
  EXPECT_EQ(step["ranks"], 1);
  EXPECT_EQ(step["steps"], 3);
  EXPECT_LT(step["error_against_reference"], 1e-12);
  for (const char* key : {"particles", "setup_seconds", "seconds_per_step", "ns_per_particle_step",
                          "peak_rss_bytes"}) {
    EXPECT_GT(step[key], 0) << key;
  }
  double total = 0;
  for (const double share : step["phases"]) total += share;
  EXPECT_NEAR(total, 1, 1e-9);
}

TEST_F(Cli, AnEmulatedStepHasNoTimes) {
  const json step = json_of(wave + "--backend emulated");
  for (const char* key : {"setup_seconds", "seconds_per_step", "ns_per_particle_step"})
    EXPECT_TRUE(step.at(key).is_null()) << key;
}

TEST_F(Cli, AStepRunsWithAndWithoutAGraph) {
  const json both = json_of(wave + "--backend emulated --graph both");
  EXPECT_EQ(both["graph"], true);
  EXPECT_EQ(both["without_graph"]["graph"], false);
  EXPECT_EQ(json_of(wave + "--backend emulated --graph off")["graph"], false);
  EXPECT_FALSE(json_of(wave + "--backend cpu").contains("without_graph"));
}

TEST_F(Cli, BadUsageHasStatusTwoAndNamesTheCause) {
  const std::vector<std::pair<std::string, std::string>> commands{
      {"kassay", "subcommand"},
      {"kassay verify particles.gahter", "did you mean 'particles.gather'"},
      {"kassay verify --backend gpu", "gpu"},
      {"kassay verify --variant fastest", "variant 'fastest'"},
      {"kassay verify array.copy --axis blok=32", "did you mean 'block'"},
      {"kassay verify --axis N=-1 array.copy", "N=-1 is not valid"},
      {"kassay verify array.copy --axis block=0", "block=0 is not valid"},
      {"kassay verify array.copy --axis N=1e12", "GiB is free"},
      {"kassay verify 'setup.*' --backend emulated", "nothing in the selection"},
      {"kassay bench --backend emulated", "never timed"},
      {"kassay step absent.toml", "absent.toml"},
      {wave + "--threads 0", "--threads"},
      {wave + "--backend reference --variant fused", "no variant 'fused' on reference"},
  };
  for (const auto& [command, cause] : commands) {
    const Finished run = shell(command);
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST_F(Cli, CudaWithNoGpuHasStatusThree) {
  const std::vector<std::string> commands{
      "kassay verify", "kassay bench", "kassay suite", wave,
      "kassay replay cases/pic/setup.filter.z_only_nm2.h5 --out out.h5"};
  for (const std::string& command : commands) {
    const Finished run = shell("CUDA_VISIBLE_DEVICES= " + command + " --backend cuda");
    EXPECT_EQ(run.status, 3) << command;
    EXPECT_THAT(run.err, HasSubstr("the cuda back end is not available: "));
  }
}

TEST_F(Cli, AFileThatCannotBeWrittenHasStatusFourAndSparesTheEarlierOne) {
  EXPECT_EQ(shell(wave + "--json absent/step.json").status, 4);
  write("state.h5", "earlier");
  const Finished run = shell("ulimit -f 40; " + wave + "--state-out state.h5");
  EXPECT_EQ(run.status, 4);
  EXPECT_THAT(run.err, EndsWith("cannot write state.h5: File too large\n"));
  EXPECT_EQ(read_file(folder / "state.h5"), "earlier");
}

TEST_F(Cli, ProfilersSeeKernelsInsideStagesInsideSteps) {
  const std::filesystem::path tool = shared_file("nvtx_recorder.so");
  if (!exists(tool)) GTEST_SKIP() << "kassay was built without the CUDA toolkit, so without NVTX";
  const std::string traced = "NVTX_INJECTION64_PATH='" + tool.string() + "' ";
  EXPECT_THAT(
      shell(traced + wave + "--variant baseline").err,
      AllOf(HasSubstr("kassay@step/gather/particles_gather\n"),
            HasSubstr("kassay@step/transforms/transform_hankel\n"),
            HasSubstr("kassay@step/field_solve/fields_push_eb\n"), Not(HasSubstr("unbalanced"))));
  EXPECT_THAT(shell(traced + wave).err,
              HasSubstr("kassay@step/advance_particles/fused_advance_particles\n"));
  EXPECT_THAT(shell(traced + "kassay verify fields.erase").err, HasSubstr("kassay@fields_erase\n"));
}

}  // namespace
}  // namespace kassay::testing
