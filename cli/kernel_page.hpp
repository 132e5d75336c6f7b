// The catalog, as documentation.
#pragma once

#include "harness/core/catalog.hpp"

namespace kassay {

/// Such as "baseline, shared_tile".
std::string variants_on(const CatalogEntry& kernel, Backend backend);

/// The Markdown of docs/kernels.md.
std::string kernel_page(const std::vector<const CatalogEntry*>& kernels);

}  // namespace kassay
