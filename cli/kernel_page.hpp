// The catalog, as documentation.
#pragma once

#include "harness/core/catalog.hpp"

namespace kassay {

/// Such as "cuda: baseline, shared_tile; cpu: baseline". It leaves out `reference`, which every
/// kernel has, and `emulated`, which has the variants of `cuda`.
std::string describe_variants(const CatalogEntry& kernel);

/// The Markdown of docs/kernels.md.
std::string kernel_page(const std::vector<const CatalogEntry*>& kernels);

}  // namespace kassay
