#include <set>

#include "harness/support/errors.hpp"
#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;

class Decks : public InScratch {
 protected:
  Deck deck(const std::string& text) const { return read_deck(write("deck.toml", text)); }

  std::string error_in(const std::string& text) const {
    return message_of<InputError>([&] { final_state(deck(text)); });
  }

  const std::string laser = "[[laser]]\na0 = 1\nwaist = 2e-6\ntau = 4e-15\nz0 = 8e-6\n";
  const std::string bunch =
      with(with(electrons, "species", "bunch"), "electrons", "beam") + "gamma0 = 10\n";
  const std::string gaussian =
      "shape = 'gaussian'\nsig_r = 1e-6\nsig_z = 1e-6\nn_physical_particles = 1\nn_macroparticles "
      "= 9\n";
  const std::string open = "boundaries = { z = 'open' }\n";
};

TEST_F(Decks, ErrorsNameTheFileTheKeyAndWhatWasExpected) {
  const std::vector<std::pair<std::string, std::string>> decks{
      {empty_box + "n_gaurd = 3", "line 8: unknown key n_gaurd (did you mean 'n_guard'?)"},
      {with(empty_box, "Nz", "nz"), "unknown key nz (did you mean 'Nz'?)"},
      {with(empty_box, "dt = 3e-15", ""), "key dt is missing; expected a finite number"},
      {with(empty_box, "16\n", "16.0\n"), "Nz is 16.0; expected an integer from 4"},
      {with(empty_box, "16\n", "3\n"), "Nz is 3; expected an integer from 4"},
      {with(empty_box, "3e-15", "nan"), "dt is nan; expected a finite number"},
      {with(empty_box, "3e-15", "'3e-15'"), "expected a finite number"},
      {with(empty_box, "3e-15", "true"), "dt is true"},
      {with(empty_box, "3e-15", "-1"), "expected a positive number"},
      {with(empty_box, "3e-15", "3,5"), "line 7: expected TOML"},
      {empty_box + "zmin = 1", "expected more than zmin"},
      {empty_box + "n_order = 3", "n_order is 3; expected -1, or a positive even order"},
      {empty_box + "particle_shape = 'quadratic'", R"(expected "linear" or "cubic")"},
      {empty_box + "boundaries = 'open'", "boundaries is 'open'; expected a table"},
      {empty_box + "v_comoving = 3e8", "below that of light"},
      {empty_box + "[moving_window]", "a window needs boundaries.z"},
      {empty_box + "[species]", "expected tables headed [[species]]"},
      {empty_box + electrons + electrons, "species[1].name"},
      {empty_box + with(electrons, "electrons", "a/b"), "no / or control character"},
      {empty_box + electrons + lattice + "ux_th = -1", "ux_th is -1; expected 0 or more"},
      {empty_box + electrons + lattice + "radial_profile = [[0, 0]]", "is 0 in all its cells"},
      {empty_box + bunch + "sig_r = 1e-6", R"(expected it only with shape = "gaussian")"},
      {empty_box + bunch + "n = 1e20", "key bunch[0].p_zmin is missing"},
      {empty_box + bunch + gaussian + "zf = 1", "bunch 'beam' has no particle in the box"},
      {empty_box + "gamma_boost = 2\n" + laser + "gamma_boost = 3", "since the deck has its own"},
      {empty_box + open + "gamma_boost = 2\n[moving_window]\nv = 0", "as fast as the frame"},
      {empty_box + "[diagnostics]\nperiod = 1\nselect = { uz = [1, 0] }", "with low < high"},
      {empty_box + "[diagnostics]\nperiod = 1\nselect = { uz = [nan, 0] }", "with low < high"},
      {empty_box + "[diagnostics]\nperiod = 1\n[checkpoints]\ndirectory = './diags/'",
       "another than"},
      {empty_box + electrons + "n = 1e24", "key species[0].p_nz is missing"},
      {empty_box + electrons + "density_profile = [[1, 1], [0, 1]]", "z increasing"},
      {empty_box + electrons, "key species[0].n is missing; expected it, or an initial_state"},
      {empty_box + electrons + "uz_m = 1", "species[0].uz_m is 1; expected it only with n"},
      {empty_box + "[diagnostics]\nperiod = 1\nfields = []", "a field or a species to write"},
      {with(empty_box, "Nm = 2", "Nm = 1") + laser, "at least 2 modes for a laser"},
      {empty_box + laser + "method = 'antenna'", "laser[0].z0_antenna is missing"},
      {empty_box + "[diagnostics]\nperiod = 1\nfields = ['F']", "names from: E, B, J, rho"},
      {empty_box + open + "n_guard = 6", "n_guard = 6 is too few"},
      {empty_box + open + "n_guard = 64\nn_damp = { z = 1 }",
       "Nz = 16 cells are too few for 1 rank"},
      {empty_box + open + "n_order = 32", "too few for the guard cells of n_order = 32"},
      {with(empty_box, "16\n", "16000000\n") + electrons +
           with(lattice, "p_nt = 4", "p_nt = 60000"),
       "GiB of memory, and "},
  };
  for (const auto& [text, expected] : decks) {
    EXPECT_THAT(error_in(text), AllOf(HasSubstr("deck.toml: "), HasSubstr(expected)));
  }
}

TEST_F(Decks, APlasmaOrALaserThatWouldNeverBeThereIsRefused) {
  const std::string plasma = electrons + lattice, window = open + "[moving_window]\n";
  const std::string never = "species 'electrons' would never have a particle";
  const std::string antenna = laser + "method = 'antenna'\n";
  const std::vector<std::pair<std::string, std::string>> decks{
      {plasma + "p_zmin = 9\np_zmax = 2", "p_zmin is 9; expected less than p_zmax"},
      {window + plasma + "p_zmin = 9\np_zmax = 2", "p_zmin is 9; expected less than p_zmax"},
      {plasma + "p_rmin = 2\np_rmax = 1", "p_rmax is 1; expected more than p_rmin"},
      {window + plasma + "p_rmin = 1", "p_rmin and p_rmax of species 'electrons' select no cell"},
      {plasma + "p_rmax = 0.4e-6", "select no cell"},
      {plasma + "p_zmin = 2", never},
      {plasma + "p_zmin = 0.6e-6\np_zmax = 1.4e-6", never},
      {plasma + "density_profile = [[20e-6, 0], [30e-6, 1]]", never},
      {window + plasma + "p_zmin = 2\ncontinuous_injection = false", never},
      {window + plasma + "density_profile = [[-2e-6, 1], [-1e-6, 0]]", never},
      {window + "v = 0\n" + plasma + "p_zmin = 2", never},
      {with(laser, "8e-6", "8"), "laser[0].z0 is 8; expected a pulse that is in the box"},
      {antenna + "z0_antenna = 1", "laser[0].z0_antenna is 1; expected a place that is in the box"},
      {with(antenna, "8e-6", "15e-6") + "z0_antenna = 1e-6", "has not yet passed its antenna"},
  };
  for (const auto& [text, expected] : decks)
    EXPECT_THAT(error_in(empty_box + text), AllOf(HasSubstr("deck.toml: "), HasSubstr(expected)));
  EXPECT_EQ(final_state(deck(empty_box + window + plasma + "p_zmin = 2")).iteration, 2);
}

TEST_F(Decks, TheDigestFollowsEverySettingAndNothingElse) {
  const std::string base = empty_box + open + "#root\n[moving_window]\n#window\n" + electrons +
                           lattice + "#species\n" + laser + "#laser\n";
  const std::string diagnostics = "[diagnostics]\nperiod = 2\n";
  const std::string lab = diagnostics +
                          "[diagnostics.lab_frame]\ngamma_boost = 2\nzmin = 0\nzmax = 1\n"
                          "interval = 1\nsnapshots = 1\n";
  write("a.h5", "one");
  write("b.h5", "another");
  write("copy of a.h5", "one");
  const std::map<std::string, std::vector<std::string>> changes{
      {"Nz = 16", {"Nz = 17"}},
      {"Nr = 4", {"Nr = 5"}},
      {"Nm = 2", {"Nm = 3"}},
      {"zmax = 16", {"zmax = 17"}},
      {"rmax = 4", {"rmax = 5"}},
      {"dt = 3", {"dt = 3.0000000001"}},
      {"z = 'open'", {"z = 'open', r = 'open'"}},
      {"#root",
       {"zmin = 1e-6", "n_order = 4", "n_guard = 20", "exchange_period = 20", "n_damp.z = 3",
        "n_damp.r = 3", "particle_shape = 'cubic'", "filter_currents = false", "v_comoving = 0",
        "use_galilean = false", "angles = 'aligned'", "initial_state = 'a.h5'",
        "initial_state = 'b.h5'", "restart = 'a.h5'", "gamma_boost = 2", "checkpoints = {}"}},
      {"#window", {"v = 1"}},
      {"q = -", {"q = "}},
      {"m = 9", {"m = 8"}},
      {"n = 1e24", {"n = 2e24"}},
      {"p_nz = 1", {"p_nz = 2"}},
      {"p_nr = 1", {"p_nr = 2"}},
      {"p_nt = 4", {"p_nt = 2"}},
      {"#species",
       {"p_zmin = 1", "p_zmax = 1", "p_rmin = 1", "p_rmax = 1", "ux_m = 1", "uy_m = 1", "uz_m = 1",
        "density_profile = [[0, 1]]", "continuous_injection = false", "track = true", "ux_th = 1",
        "uy_th = 1", "uz_th = 1", "radial_profile = [[0, 1]]", "parabolic_channel = 1",
        "positions = 'random'", "space_charge = true"}},
      {"a0 = 1", {"a0 = 2"}},
      {"waist = 2", {"waist = 3"}},
      {"tau = 4", {"tau = 5"}},
      {"z0 = 8", {"z0 = 7"}},
      {"#laser",
       {"zf = 1", "lambda0 = 1", "theta_pol = 1", "gamma_boost = 2",
        "method = 'antenna'\nz0_antenna = 0", diagnostics, diagnostics + "fields = ['E']",
        diagnostics + "species = []", with(diagnostics, "2", "3"), lab, lab + "v = 0",
        lab + "fields = ['E']", lab + "select.x = [0, 1]", diagnostics + "select.x = [0, 1]",
        bunch + gaussian + "zf = 0", bunch + gaussian + "zf = 1"}}};
  const auto digest = [&](const std::string& text) { return digest_of(deck(text)); };
  std::set<std::string> seen{digest(base)};
  for (const auto& [from, others] : changes) {
    for (const std::string& to : others)
      EXPECT_TRUE(seen.insert(digest(with(base, from, to))).second) << to;
  }

  EXPECT_EQ(digest(base), digest_of(parse_deck("# Note\n\n" + base, "elsewhere/other.toml")));
  EXPECT_EQ(digest(base), digest(with(base, "n = 1e24", "n   =   10.0e23")));
  EXPECT_EQ(digest(base), digest(with(base, "#root", "particle_shape = 'linear'")));
  EXPECT_EQ(digest(base), digest(with(base, "steps = 2", "steps = 3")));
  EXPECT_EQ(digest(base + diagnostics), digest(base + diagnostics + "directory = 'other'"));
  EXPECT_EQ(digest("initial_state = 'a.h5'\n" + base),
            digest("initial_state = 'copy of a.h5'\n" + base));
}

TEST_F(Decks, SavedOnWindowsGiveTheSameRun) {
  const std::string clean = empty_box + electrons + lattice + laser;
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : clean) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(compare_states(final_state(deck(clean)), final_state(deck(saved)), 0).error, 0);
}

TEST_F(Decks, AnInitialStateMustFitItsDeck) {
  const std::string from_state = empty_box + "initial_state = 'state.h5'\n";
  EXPECT_THAT(error_in(from_state), HasSubstr("state.h5: there is no such file"));
  State state = final_state(deck(empty_box + electrons + lattice));
  write_state(folder / "state.h5", state);
  EXPECT_THAT(error_in(from_state), HasSubstr("it holds the species 'electrons'"));
  EXPECT_THAT(error_in(from_state + electrons + lattice), HasSubstr("without n"));
  EXPECT_THAT(error_in(from_state + electrons + "track = true"),
              HasSubstr("/species/electrons/id is missing"));
  EXPECT_THAT(error_in(with(from_state, "Nr = 4", "Nr = 5") + electrons),
              HasSubstr("has shape (2, 16, 4); expected (2, 16, 5)"));
  EXPECT_THAT(error_in(with(from_state, "16e-6", "32e-6") + electrons),
              HasSubstr("state.h5: attribute dz is 1e-06; expected the deck's, 2e-06"));
  EXPECT_THAT(error_in(from_state + electrons + with(electrons, "electrons", "ions")),
              HasSubstr("state.h5: it has no species 'ions'"));
  state.species["electrons"]["ux"].view<double>()[5] = std::nan("");
  write_state(folder / "state.h5", state);
  EXPECT_THAT(error_in(from_state + electrons), HasSubstr("/species/electrons/ux holds NaN"));
}

TEST_F(Decks, NoPartOfAnInitialStateIsPassedOver) {
  const State whole = final_state(deck(empty_box + electrons + lattice));
  const auto error_after = [&](const std::function<void(State&)>& change) {
    State state = whole;
    change(state);
    write_state(folder / "state.h5", state);
    return error_in(empty_box + open + "initial_state = 'state.h5'\n" + electrons);
  };
  EXPECT_THAT(error_after([](State& s) { s.fields.erase("Br"); }),
              HasSubstr("state.h5: /fields/Br is missing; expected all of E and B"));
  EXPECT_THAT(error_after([](State& s) { s.fields["Btheta"] = s.fields.extract("Bt").mapped(); }),
              HasSubstr("state.h5: /fields/Btheta is unknown"));
  EXPECT_THAT(error_after([](State& s) { s.species["electrons"]["px"] = s.fields["Er"]; }),
              HasSubstr("/species/electrons/px is unknown"));
  EXPECT_THAT(error_after([](State& s) { s.zmin = 1; }),
              HasSubstr("state.h5: species 'electrons' lies from z = -1 to"));
  EXPECT_THAT(error_after([](State& s) { s.fields.clear(); }), HasSubstr("nothing was thrown"));
}

TEST_F(Decks, AStateFromAMovingWindowIsMovedToTheBox) {
  const std::string box = open + "n_guard = 12\nn_damp = { z = 4 }\n[moving_window]\n" + electrons;
  const State moved = final_state(deck(with(empty_box, "2\n", "60\n") + box + lattice));
  ASSERT_GT(moved.zmin, 3 * 16e-6);
  write_state(folder / "state.h5", moved);
  const std::string restart = "initial_state = 'state.h5'\n" + empty_box + box;

  const HostParticles& before = moved.species.at("electrons");
  const HostParticles after =
      final_state(deck(with(restart, "steps = 2", "steps = 0"))).species.at("electrons");
  ASSERT_EQ(count_of(after), count_of(before));
  for (Index i = 0; i < count_of(before); ++i)
    ASSERT_EQ(after.at("z").view<double>()[i], before.at("z").view<double>()[i] - moved.zmin);
  EXPECT_GT(count_of(final_state(deck(restart)).species.at("electrons")), 16 * 4 * 4);
}

TEST_F(Decks, ARunThatTurnsNonFiniteStopsWithItsStep) {
  const Deck overflowing =
      deck(empty_box + with(electrons, "-1.602176634e-19", "1e290") + lattice + "uz_m = 1");
  for (const char* variant : {"baseline", "fused"}) {
    for (const Backend backend : {Backend::cpu, Backend::emulated}) {
      EXPECT_THAT(message_of<WrongResult>([&] { run(overflowing, {backend, variant}); }),
                  HasSubstr("non-finite in step 1"));
    }
  }
}

TEST_F(Decks, AFiniteOrderSetsTheGuardCells) {
  Machine host({Backend::cpu});
  const std::string long_box = with(with(with(empty_box, "16\n", "2048\n"), "16e-6", "2048e-6"),
                                    "3e-15", "3.3356409519815e-15");
  EXPECT_NEAR(lay_out(deck(long_box + open + "n_order = 16"), 0, 1, host).guard, 45, 1);
  EXPECT_EQ(lay_out(deck(long_box + open), 0, 1, host).guard, 64);
  EXPECT_EQ(lay_out(deck(long_box + "n_order = 16"), 0, 1, host).guard, 0);
}

}  // namespace
}  // namespace kassay::testing
