// What the decks with a state from FBPIC leave out.
#include <algorithm>

#include "harness/support/errors.hpp"
#include "kassay/emulator.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;

Deck step_case(const std::string& name) { return read_deck(case_file("step/" + name + ".toml")); }

void expect_variants_to_agree(const Deck& deck) {
  const State expected = final_state(deck, {Backend::reference});
  for (const Backend backend : {Backend::cpu, Backend::emulated}) {
    for (const char* variant : {"baseline", "fused"}) {
      const Difference difference =
          compare_states(expected, final_state(deck, {backend, variant, 2}), 1e-10);
      EXPECT_LE(difference.error, 1e-10)
          << name_of(backend) << " " << variant << ": " << difference.quantity;
    }
  }
}

TEST(Variants, AgreeOnEveryFeatureAtOnce) {
  Deck deck = step_case("boosted");
  deck.steps = 12, deck.Nm = 4, deck.shape = cubic_shape, deck.open_r = true, deck.n_damp_r = 4;
  deck.use_galilean = deck.filter_currents = false;
  deck.species[0].p_zmin = -3e-6, deck.species[0].density_profile = {},
  deck.species[0].track = true;
  deck.species[1].q = 0;
  expect_variants_to_agree(deck);
}

/// The kernels and library calls of the next step, on the emulator.
Index launches_in_step(Simulation& simulation) {
  Index launches = 0;
  emulator::observe_launches([&](const emulator::Launch&) { ++launches; });
  simulation.step();
  emulator::observe_launches({});
  return launches;
}

TEST(Graph, IsUsedOnlyWhereTheHostHasNoWorkWithinAStep) {
  const Deck plain = parse_deck(empty_box, "deck.toml");
  EXPECT_TRUE(Simulation(plain, {Backend::emulated}).uses_graph());
  EXPECT_FALSE(Simulation(plain, {.backend = Backend::emulated, .graph = false}).uses_graph());
  EXPECT_FALSE(Simulation(plain, {Backend::emulated, "baseline"}).uses_graph());
  EXPECT_FALSE(Simulation(plain, {Backend::cpu}).uses_graph());
  EXPECT_FALSE(Simulation(step_case("antenna"), {Backend::emulated}).uses_graph());
}

TEST(Graph, FollowsAWindowIntoAPlasmaAsPlainLaunchesDo) {
  // The species starts empty, so the graph gains a launch when the first particles are injected.
  const Deck deck = parse_deck(
      with(empty_box, "2\n", "20\n") +
          "n_guard = 12\nn_damp = { z = 4 }\nboundaries = { z = 'open' }\n[moving_window]\n" +
          electrons + lattice +
          "p_zmin = 1.0\nuz_m = 0.1\ndensity_profile = [[30e-6, 0], [31e-6, 1]]\n",
      "deck.toml");
  Simulation early(deck, {Backend::emulated});
  for (int step = 0; step < 3; ++step) early.step();
  EXPECT_EQ(early.particle_count(), 0);

  const State plain = final_state(deck, {.backend = Backend::emulated, .graph = false});
  EXPECT_GT(count_of(plain.species.at("electrons")), 0);
  EXPECT_EQ(compare_states(plain, final_state(deck, {Backend::emulated}), 0).error, 0);
}

TEST(Graph, StillNamesTheStepThatTurnedNonFinite) {
  Simulation simulation(parse_deck(empty_box + electrons + lattice, "deck.toml"),
                        {Backend::emulated});
  for (int step = 1; step <= 6; ++step) {
    const View<double> w = simulation.species()[0]["w"];
    if (step == 4) simulation.domain().machine.device().fill(w.data(), 0xFF, sizeof(double));
    simulation.step();
  }
  EXPECT_THAT([&] { simulation.state(); },
              ::testing::ThrowsMessage<WrongResult>(HasSubstr("non-finite in step 4")));
}

TEST(Graph, IsComparedWithARunThatHasNoMoreEventsOrWaits) {
  const Deck deck = parse_deck(empty_box + electrons + lattice, "deck.toml");
  const RunSettings timed = run(deck, {.backend = Backend::emulated, .graph = false}).settings;
  EXPECT_FALSE(timed.times_stages);
  EXPECT_TRUE(Simulation(deck, timed).runs_ahead());

  // The host has a clock, so it shows which stages were marked.
  const RunSettings undivided{.backend = Backend::cpu, .times_stages = false};
  Simulation simulation(deck, undivided);
  simulation.step();
  const StageSeconds seconds = simulation.domain().stages.take();
  for (const Stage stage : {Stage::advance_particles, Stage::boundaries})
    EXPECT_EQ(seconds.at(static_cast<std::size_t>(stage)), 0);
  EXPECT_THAT(run(deck, undivided).timing->phases,
              ::testing::Contains(::testing::Key("advance_particles")));
}

TEST(Launches, AreAsManyAsTheDocsSay) {
  const Deck deck = parse_deck(empty_box + electrons + lattice, "deck.toml");
  for (const auto& [variant, expected] : {std::pair{"fused", 9}, {"baseline", 145}}) {
    Simulation simulation(deck, {Backend::emulated, variant});
    simulation.step();
    EXPECT_EQ(launches_in_step(simulation), expected) << variant;
  }
}

TEST(Verify, PassesAPlasmaWhoseFieldsAreOnlyRounding) {
  Deck neutral = step_case("galilean");
  neutral.lasers.clear();
  EXPECT_LT(ReferenceRun(neutral).verify({Backend::cpu}).error, 1e-12);
}

TEST(Antenna, OnThePeriodicSeamEmitsAsAnywhereElse) {
  Deck inside = step_case("antenna");
  inside.open_z = false, inside.steps = 10, inside.species.clear();
  inside.lasers[0].z0_antenna = 0.2 * inside.dz(), inside.lasers[0].z0 = -1e-6;
  const Deck on_seam = inside;
  constexpr Index rows = 5;
  inside.zmin -= rows * on_seam.dz(), inside.zmax -= rows * on_seam.dz();
  expect_variants_to_agree(on_seam);

  const State expected = final_state(inside);
  State moved = final_state(on_seam);
  moved.zmin = expected.zmin;
  for (auto& [name, field] : moved.fields) {
    for (Index m = 0; m < inside.Nm; ++m) {
      const View<Complex, 2> mode = field.view<Complex, 3>().slice(m);
      std::rotate(mode.begin(), mode.end() - rows * inside.Nr, mode.end());
    }
  }
  EXPECT_LE(compare_states(expected, moved, 1e-10).error, 1e-10);
}

using Ids = InScratch;

TEST_F(Ids, SurviveSortAndExchangeBitForBit) {
  const std::string box =
      empty_box + "n_guard = 12\nn_damp = { z = 4 }\nboundaries = { z = 'open' }\n";
  State start = final_state(
      parse_deck(with(box, "2\n", "0\n") + electrons + lattice + "track = true\n", "start.toml"));
  HostParticles& particles = start.species.at("electrons");
  // As doubles these would be signalling NaNs. The weights tell the particles apart.
  constexpr std::uint64_t first_id = 0xFFF0000000000001;
  for (Index i = 0; i < count_of(particles); ++i) {
    particles["id"].view<std::uint64_t>()[i] = first_id + i;
    particles["w"].view<double>()[i] = static_cast<double>(i);
    particles["uz"].view<double>()[i] = i % 2 == 0 ? 5 : -5;
  }
  write_state(folder / "start.h5", start);
  const Deck deck =
      read_deck(write("deck.toml", with(box, "2\n", "20\n") + "initial_state = 'start.h5'\n" +
                                       electrons + "track = true\n"));
  for (const Backend backend : {Backend::cpu, Backend::emulated}) {
    const HostParticles end = final_state(deck, {backend}).species.at("electrons");
    EXPECT_GT(count_of(end), 0);
    EXPECT_LT(count_of(end), count_of(particles));
    for (Index i = 0; i < count_of(end); ++i) {
      ASSERT_EQ(end.at("id").view<std::uint64_t>()[i] - first_id, end.at("w").view<double>()[i]);
    }
  }
}

TEST(CompareStates, SeesAChangeInAnyQuantity) {
  for (const char* name : {"periodic_wave", "lwfa_small"}) {
    const auto load = [&] {
      return read_state(case_file(std::string("step/") + name + ".expected.h5"));
    };
    const State expected = load();
    EXPECT_EQ(compare_states(expected, load(), 1e-10).error, 0);
    const std::vector<std::function<void(State&)>> changes{
        [](State& s) { s.time *= 1 + 1e-8; },
        [](State& s) { s.fields["Bt"].view<Complex>()[7].im += 1e-3; },
        [](State& s) { s.fields["rho"].view<Complex>()[7].re = std::nan(""); },
        [](State& s) { s.species["electrons"]["x"].view<double>()[7] += 1e-13; },
        [](State& s) { s.species["electrons"] = select(s.species["electrons"], {0, 1}); },
    };
    for (const auto& change : changes) {
      State actual = load();
      change(actual);
      EXPECT_GT(compare_states(expected, actual, 1e-10).error, 1e-10)
          << name << " " << &change - changes.data();
    }
  }
}

}  // namespace
}  // namespace kassay::testing
