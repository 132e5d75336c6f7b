// Catalog entries whose variant, and perhaps whose reference, is written in Python.
#pragma once

#include "harness/core/catalog.hpp"
#include "python/native/exchange.hpp"

namespace kassay::python {

/// `kernel` is a name in the catalog, or the definition of a kassay.Entry.
CatalogEntry entry_named(const Json& kernel, Callback callback);

/// The same for a request of kassay.verify, whose launcher is its one variant.
CatalogEntry entry_to_verify(const Json& request, Callback callback);

}  // namespace kassay::python
