// Decks in which rounding decides whether a row of particles is made. Each count is that of
// FBPIC 0.26.1, from bench/peers/fbpic_step.py.
#include <fmt/format.h>

#include "tests/simulation/decks.hpp"

namespace kassay::testing {
namespace {

using namespace simulation;

struct Window {
  Index steps, Nz;
  double zmin, zmax, dt;
  Index n_guard, n_damp;
  double v;
};

Index final_count(const Window& w, const std::string& plasma) {
  const std::string text = fmt::format(
      "steps = {}\nNz = {}\nzmin = {}\nzmax = {}\ndt = {}\nn_guard = {}\nn_damp.z = {}\n"
      "moving_window.v = {}\nNr = 4\nrmax = 4.4e-6\nNm = 1\nboundaries.z = 'open'\n"
      "{}n = 1e24\np_nr = 1\np_nt = 2\n{}",
      w.steps, w.Nz, w.zmin, w.zmax, w.dt, w.n_guard, w.n_damp, w.v, electrons, plasma);
  return count_of(final_state(parse_deck(text, "deck.toml")).species.at("electrons"));
}

TEST(Injection, MakesFbpicsRowsWhereTheWindowGainsAWholeNumberOfThem) {
  // v dt is dz, and then 0.
  EXPECT_EQ(final_count({43, 32, 0, 6.4e-6, 6.671281903963041e-16, 17, 8, si::c},
                        "p_nz = 1\np_rmax = 2.75e-6\np_zmin = 3.7e-6"),
            240);
  EXPECT_EQ(final_count({37, 24, 0, 2.4e-6, 1.9498215923438e-16, 20, 11, 0},
                        "p_nz = 4\nux_m = 0.1\np_rmax = 3.85e-6\np_zmin = 8e-7"),
            714);
}

TEST(Injection, MakesFbpicsRowsWhereARangeOrAProfileEndsOnOne) {
  EXPECT_EQ(final_count({22, 24, -3e-6, 0, 3.414725596257861e-16, 12, 8, si::c / 2},
                        "p_nz = 1\np_rmax = 3.85e-6\np_zmin = -2.4375e-6"),
            240);
  EXPECT_EQ(final_count({14, 32, -2e-6, 7.6e-6, 5.00346142797228e-16, 17, 6, 269813212.2},
                        "p_nz = 1\np_rmax = 3e-6\ndensity_profile = [[-2e-6, 1], [10.75e-6, 0]]"),
            258);
}

}  // namespace
}  // namespace kassay::testing
