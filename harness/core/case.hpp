// One input of one kernel, from a generator or a file.
#pragma once

#include "harness/core/catalog.hpp"
#include "harness/core/families.hpp"

namespace kassay {

struct Case {
  const CatalogEntry* kernel;
  /// The point that it was generated for, or its file's name.
  std::string label;
  Arrays inputs;
  /// Empty unless a file gave them.
  Arrays expected;
  /// The type and shape of every array that the kernel writes, with no elements.
  Arrays outputs;
  /// Where it came from, if from a file.
  std::string path;
  /// Null unless some of its inputs have a family's values.
  const Family* family = nullptr;

  /// A struct whose views are of the inputs. Those of plain outputs have shapes but no data.
  ArgumentStruct arguments() const;
  Cost cost() const;
  double bytes() const;
  double scratch_bytes() const;
};

/// Checks inputs against the kernel's signature and requirements. Throws InputError.
Case make_case(const CatalogEntry& kernel, const Arrays& inputs);

/// Gives a case the values to hold it to. Throws InputError unless they are its outputs exactly.
void set_expected(Case& problem, const Arrays& expected);

/// Such as "N:100/family:few".
std::string input_label(const Point& point, const Family* family);

/// The arrays that the entry leaves alone get noise, or the family's values.
Case generate_case(const CatalogEntry& kernel, const Point& point, std::uint64_t seed,
                   const Family* family = nullptr);

}  // namespace kassay
