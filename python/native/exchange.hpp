// How the catalog and Python call each other: in JSON, with arrays by their addresses.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "harness/core/arguments.hpp"
#include "harness/support/json.hpp"

namespace kassay::python {

/// Its reply lasts until its next call.
using Callback = const char* (*)(const char* message);

/// Its text is the traceback.
struct PythonError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Calls the Python function of this name. Throws PythonError if that raises an exception.
Json call_back(Callback callback, const std::string& function, const Json& message);

/// The reply to a call from Python: what `work` gives, or the error that it throws.
const char* answer(const std::function<Json()>& work);

/// The array must outlive the message.
Json address_of(const Array& array);
Array array_at(const Json& address);

/// Calls back with a kernel's arguments added to the message.
Json call_back_with(Callback callback, const std::string& function, const Signature& signature,
                    const void* arguments, Json message = Json::object());

ElementType type_named(const std::string& name);

}  // namespace kassay::python
