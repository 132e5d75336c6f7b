// Kinds of awkward values, for the input arrays that an entry leaves alone.
#pragma once

#include <span>

#include "kassay/entry/domain.hpp"
#include "kassay/entry/generator.hpp"

namespace kassay {

/// Where one element of a family is drawn.
struct Draw {
  Generator& random;
  bool is_single;
  /// Along the array's last axis.
  Index column, width;
};

struct Family {
  std::string name;
  /// An entry gets the family only if its domain has this value.
  double typical;
  /// Either may be null, and such arrays then get noise.
  double (*real)(const Draw&) = nullptr;
  Index (*integer)(const Draw&) = nullptr;
  /// Unless this is 0, an array is this multiple of the first one of its shape and type.
  int multiple_of_first = 0;
  /// No half holds such values, so they are no input for a kernel that rounds to one.
  bool is_beyond_half = false;

  bool is_beyond_noise() const { return !(std::abs(typical) <= 1); }

  /// The field with which an entry leaves the family out.
  std::string narrowing_line() const;
};

std::span<const Family> all_families();

/// Throws InputError if there is none.
const Family& family_named(const std::string& name);

/// Noise from -1 to 1, or from as near to that as the domain allows.
void fill_with_noise(const Array& array, const Domain& domain, Generator& random);

/// Replaces noise. Says whether the family is in the domain and has values for any of the arrays.
bool fill_with_family(const Family& family, const std::vector<Array>& arrays, const Domain& domain,
                      Generator& random);

}  // namespace kassay
