// What `kassay step` promises with status 0, and the files that it must not lose.
#include <nlohmann/json.hpp>
#include <regex>

#include "simulation/io/series.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;

class StepCommand : public InScratch {
 protected:
  Finished step(const std::string& deck, const std::string& options = "") const {
    write("deck.toml", deck);
    return shell("HOME=$PWD/home kassay step deck.toml " + options);
  }

  nlohmann::json report_of(const std::string& deck, const std::string& options = "") const {
    const Finished run = step(deck, options + " --json -");
    EXPECT_EQ(run.status, 0) << run.err;
    return nlohmann::json::parse(run.out);
  }

  void expect_refusal(const std::string& deck, const std::string& options, int status,
                      const std::string& cause) const {
    const Finished run = step(deck, options);
    EXPECT_EQ(run.status, status) << options;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }

  /// The bytes of each file in a folder, by its name.
  std::map<std::string, std::string> files_in(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder / name)) {
      if (entry.is_regular_file()) files[entry.path().filename()] = read_file(entry);
    }
    return files;
  }

  const std::string plasma = empty_box + electrons + lattice;
  const std::string laser = "[[laser]]\na0 = 1\nwaist = 2e-6\ntau = 4e-15\nz0 = 8e-6\n";
  const std::string every_step = "[diagnostics]\nperiod = 1\n";
};

TEST_F(StepCommand, VerifySaysWhatItCompared) {
  using nlohmann::json;
  const std::string neutral = with(plasma, "-1.602176634e-19", "0");
  const std::vector<std::tuple<std::string, Index, bool, std::string>> runs{
      {plasma + laser, 256, true, "verified the fields and 256 particles after 2 steps"},
      {empty_box + laser, 0, true, "verified the fields alone (there are no particles)"},
      {neutral, 256, false, "verified 256 particles alone (all fields are 0)"}};
  for (const auto& [deck, particles, fields, words] : runs) {
    EXPECT_THAT(step(deck, "--verify --json step.json").out, HasSubstr(words));
    EXPECT_EQ(json::parse(read_file(folder / "step.json"))["compared"],
              (json{{"steps", 2}, {"particles", particles}, {"fields", fields}}));
  }
}

TEST_F(StepCommand, VerifyWaitsForAPlasmaThatStartsAheadOfTheWindow) {
  const std::string window =
      "n_guard = 32\nn_damp = { z = 16 }\nboundaries = { z = 'open' }\n[moving_window]\n";
  const std::string deck = empty_box + window + electrons + lattice + "p_zmin = 16e-6\n" + laser;
  EXPECT_GT(report_of(deck, "--verify --steps 20")["compared"]["particles"], 0);
}

TEST_F(StepCommand, WhatCannotBeDoneAsAskedIsRefused) {
  expect_refusal(plasma, "--verify --steps 0", 2, "0 steps has nothing to verify");
  expect_refusal(empty_box, "--verify", 2, "no particles and every field is zero");
  expect_refusal(plasma, "--verify --backend reference", 2, "the reference with itself");
  expect_refusal(plasma, "--graph on --backend cpu", 2, "the cpu back end has no graphs");
  expect_refusal(plasma + every_step, "--graph on --backend emulated", 2, "diagnostics give");
  EXPECT_EQ(report_of(plasma, "--backend emulated --steps 1")["graph"], false);
}

TEST_F(StepCommand, TheReportIdentifiesTheDeck) {
  EXPECT_EQ(report_of(plasma)["deck_digest"], digest_of(parse_deck(plasma, "other.toml")));
}

TEST_F(StepCommand, EachEarlierSeriesIsKeptWhole) {
  ASSERT_EQ(step(plasma + every_step, "--steps 4").status, 0);
  const auto first = files_in("diags");
  ASSERT_EQ(first.size(), 5);
  write("diags/notes.txt", "mine");
  create_directory(folder / "diags/lab_frame");
  write("diags/lab_frame/data00000007.h5", "of the first run");

  EXPECT_THAT(step(plasma + laser + every_step).out, HasSubstr("moved to diags/earlier-1"));
  auto second = files_in("diags");
  EXPECT_EQ(second.erase("notes.txt"), 1);
  EXPECT_EQ(second.size(), 3);

  EXPECT_EQ(report_of(plasma + every_step)["snapshots"]["earlier"], "diags/earlier-2");
  EXPECT_TRUE(files_in("diags/earlier-1") == first);
  EXPECT_TRUE(files_in("diags/earlier-2") == second);
  EXPECT_EQ(read_file(folder / "diags/earlier-1/lab_frame/data00000007.h5"), "of the first run");

  EXPECT_EQ(step(plasma + "p_zmin = 1\n" + every_step).status, 2);
  EXPECT_FALSE(exists(folder / "diags/earlier-3"));
}

TEST_F(StepCommand, TwoRunsAtOnceCannotShareASeries) {
  create_directory(folder / "diags");
  const Series taken(folder / "diags", [](auto&&...) { return false; });
  write("diags/data00000000.h5", "of the other run");
  expect_refusal(plasma + every_step, "", 4, "cannot write diags: another run is writing");
  EXPECT_EQ(read_file(folder / "diags/data00000000.h5"), "of the other run");
}

TEST_F(StepCommand, NoOutputReplacesAFileThatTheDeckNames) {
  ASSERT_EQ(step(plasma + every_step, "--state-out state.h5").status, 0);
  ASSERT_EQ(shell("ln -s state.h5 soft.h5 && ln state.h5 fused.advance_particles.step0.h5 && "
                  "ln -s diags/data00000002.h5 last.h5")
                .status,
            0);
  const std::string state = read_file(folder / "state.h5");
  const auto series = files_in("diags");
  const auto from = [](const std::string& file) {
    return "initial_state = '" + file + "'\n" + empty_box + electrons;
  };
  for (const char* options :
       {"--state-out state.h5", "--json diags/../state.h5", "--state-out soft.h5",
        "--capture fused.advance_particles --out $PWD/state.h5",
        "--capture fused.advance_particles"}) {
    expect_refusal(from("state.h5"), options, 2, "which would replace initial_state");
  }
  for (const char* file : {"./diags/data00000001.h5", "last.h5"})
    expect_refusal(from(file) + every_step, "", 2, "among the snapshots that this run writes");
  expect_refusal(plasma + every_step, "--state-out diags/data00000002.h5", 2,
                 "among the snapshots");
  EXPECT_TRUE(read_file(folder / "state.h5") == state);
  EXPECT_TRUE(files_in("diags") == series);
  EXPECT_EQ(step(from("last.h5") + every_step + "directory = 'more'").status, 0);
}

TEST_F(StepCommand, AnOutputThatCannotBeWrittenIsRefusedBeforeAnyWork) {
  // Only the set-up of a run would find that this file is absent, and end with status 2.
  const std::string unusable = "initial_state = 'absent.h5'\n" + plasma;
  write("diags", "a file");
  expect_refusal(unusable + every_step, "--verify", 4, "cannot write diags");
  create_directory(folder / "particles.sort.step0.h5");
  expect_refusal(unusable, "--capture particles.sort", 4, "cannot write particles.sort.step0.h5");
}

TEST_F(StepCommand, TheMemoryCheckCountsTheCopyOfTheState) {
  const std::string huge = with(with(plasma, "16\n", "16000000\n"), "p_nt = 4", "p_nt = 60000");
  const auto needed = [&](const std::string& deck, const std::string& options) {
    const std::string message = step(deck, "--backend cpu " + options).err;
    std::smatch figure;
    EXPECT_TRUE(std::regex_search(message, figure, std::regex("needs (\\S+) GiB"))) << message;
    return std::stod(figure[1]);
  };
  const double copy = 16e6 * 4 * 60000 * 7 * sizeof(double) / (1 << 30), plain = needed(huge, "");
  EXPECT_GE(needed(huge, "--state-out state.h5"), plain + copy);
  EXPECT_GE(needed(huge + every_step, ""), plain + copy);
}

TEST_F(StepCommand, ATildeInADecksPathIsTheHomeFolder) {
  ASSERT_EQ(step(plasma + every_step + "directory = '~/out'").status, 0);
  EXPECT_FALSE(exists(folder / "~"));
  const std::string restart = "initial_state = '~/out/data00000002.h5'\n" + empty_box + electrons;
  EXPECT_EQ(report_of(restart)["particles"], 256);
}

}  // namespace
}  // namespace kassay::testing
