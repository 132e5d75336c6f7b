#include "kernels/bloch/schedule.hpp"

#include <algorithm>

namespace kassay::bloch {

Schedule::Schedule(const SimulateSpins& a) {
  double fastest = 0;  // The most that an exponent changes for each ms of TR, over its radius.
  for (Index s = 0; s < a.t1.size(); ++s) {
    const Tissue t = tissue_of(a, s);
    fastest = std::max({fastest, t.r1 / longitudinal_radius,
                        std::sqrt(t.r2 * t.r2 + t.omega * t.omega) / 2 / transverse_radius});
  }

  std::vector<double> sorted(a.tr.begin(), a.tr.end()), longest;
  std::ranges::sort(sorted);
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::upper_bound(first + 1, sorted.end(), *first + 2 / fastest);
    longest.push_back(*(end - 1));
    anchors.push_back((*first + longest.back()) / 2);
    first = end;
  }

  for (Index k = 0; k < a.tr.size(); ++k) {
    const Index anchor = std::ranges::lower_bound(longest, a.tr[k]) - longest.begin();
    steps.push_back({pulse_of(a, k), anchor, a.tr[k] - anchors[anchor]});
  }
}

}  // namespace kassay::bloch
