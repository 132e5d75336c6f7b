// Finds the kernels that a program knows.
#pragma once

#include "harness/core/arguments.hpp"
#include "harness/core/backend.hpp"
#include "kassay/entry/catalog.hpp"

namespace kassay {

/// The names of the kernels that the program has added, or added variants to.
std::vector<std::string> added_kernels();

/// The kernels that match any pattern, or all if there is none, in order of name. A pattern is a
/// name in which * is any text, or some words of a name. Throws InputError if one matches nothing.
std::vector<const CatalogEntry*> select_kernels(const std::vector<std::string>& patterns = {});

/// Throws InputError if there is no such kernel.
const CatalogEntry& kernel_named(const std::string& name);

const CatalogEntry& kernel_taking(std::type_index arguments);

/// Calls `body` while the catalog has this entry, in place of any other of its name.
void with_entry(const CatalogEntry& entry, const std::function<void()>& body);

}  // namespace kassay
