#include "bench/harness/errors.hpp"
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
      {empty_box + with(electrons, "electrons", "a/b"), "letters, digits and _"},
      {empty_box + electrons + "n = 1e24", "key species[0].p_nz is missing"},
      {empty_box + electrons + "density_profile = [[1, 1], [0, 1]]", "z increasing"},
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
  state.species["electrons"]["ux"].view<double>()[5] = std::nan("");
  write_state(folder / "state.h5", state);
  EXPECT_THAT(error_in(from_state + electrons), HasSubstr("/species/electrons/ux holds NaN"));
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
