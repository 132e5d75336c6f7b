#include "python/native/entries.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/support/errors.hpp"

namespace kassay::python {
namespace {

Signature signature_from(const Json& arguments) {
  Signature signature{};
  for (const auto& [name, argument] : arguments.items()) {
    const std::string role = argument.at("role");
    const Parameter& added =
        signature.parameters.emplace_back(Parameter{.name = name,
                                                    .role = role == "Out"     ? Role::out
                                                            : role == "InOut" ? Role::in_out
                                                                              : Role::in,
                                                    .type = type_named(argument.at("type")),
                                                    .shape = argument.at("shape"),
                                                    .is_view = role != "value",
                                                    .offset = signature.bytes});
    signature.bytes += sizeof(Complex) + added.rank() * sizeof(Index);
  }
  return signature;
}

Value value_from(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_integer() ? Value(value.get<Index>()) : Value(value.get<double>());
}

std::vector<Axis> axes_from(const Json& values_by_name) {
  std::vector<Axis> axes;
  for (const auto& [name, values] : values_by_name.items())
    std::ranges::transform(values, std::back_inserter(axes.emplace_back(Axis{name}).checked),
                           value_from);
  return axes;
}

Tolerance tolerance_from(const Json& given) {
  const std::string rule = given.at("rule");
  const double bound = given.at("bound");
  const Tolerance tolerance = rule == "roundings"       ? roundings(bound)
                              : rule == "reordered_sum" ? reordered_sum(given.at("count"), bound)
                              : rule == "within"        ? within(bound)
                              : rule == "norm_within"   ? norm_within(bound)
                                                        : exact();
  return tolerance.with_terms(given.at("terms"));
}

void generate(const CatalogEntry& entry, Callback callback, void* arguments, Generator& generator) {
  Json point = Json::object();
  for (const Axis& axis : entry.axes) {
    const Value& kind = axis.checked.front();
    point[axis.name] = std::holds_alternative<Index>(kind)    ? Json(generator[axis.name])
                       : std::holds_alternative<double>(kind) ? Json(generator.number(axis.name))
                                                              : Json(generator.text(axis.name));
  }
  const Json inputs =
      call_back(callback, "generate", {{"point", point}, {"seed", generator.bits()}});
  ArgumentStruct filled(entry.signature);
  std::memcpy(filled.data(), arguments, entry.signature.bytes);
  for (const Parameter& parameter : entry.signature.parameters) {
    if (inputs.contains(parameter.name)) filled.set(parameter, array_at(inputs.at(parameter.name)));
  }
  std::memcpy(arguments, filled.data(), entry.signature.bytes);
}

CatalogEntry defined_entry(const Json& definition, Callback callback) {
  CatalogEntry entry{.name = definition.at("name"),
                     .type = typeid(void),
                     .signature = signature_from(definition.at("arguments")),
                     .axes = axes_from(definition.at("axes")),
                     .cost = [](const void*) { return Cost{}; },
                     .scratch_bytes = [](const void*) { return 0.0; },
                     .is_shipped = false};
  const auto call = [callback, signature = entry.signature](const char* function, const void* a) {
    return call_back_with(callback, function, signature, a);
  };
  entry.generate = [entry, callback](void* a, Generator& g) { generate(entry, callback, a, g); };
  entry.require = [call](const void* a) {
    if (!call("require", a).get<bool>()) throw InputError("its `require` is false");
  };
  entry.tolerance =
      entry.case_tolerance = [call](const void* a) { return tolerance_from(call("tolerance", a)); };
  entry.variants = {{.backend = Backend::reference,
                     .name = "baseline",
                     .function = [call](const void* a, Context&) { call("reference", a); }}};
  return entry;
}

Variant launcher(const Json& request, const Signature& signature, Callback callback) {
  std::vector<Tuning> tunings;
  for (const auto& [name, values] : request.at("tuning").items()) tunings.push_back({name, values});
  const auto launch = [=](const void* arguments, Context& context) {
    Json chosen = Json::object();
    for (const Tuning& tuning : tunings)
      chosen[tuning.name] = context.tuning(tuning.name, tuning.values.front());
    call_back_with(callback, "launch", signature, arguments,
                   {{"tuning", chosen}, {"stream", std::bit_cast<std::uintptr_t>(context.stream)}});
  };
  return {Backend::emulated, request.at("variant"), tunings, launch};
}

}  // namespace

CatalogEntry entry_named(const Json& kernel, Callback callback) {
  return kernel.is_string() ? kernel_named(kernel) : defined_entry(kernel, callback);
}

CatalogEntry entry_to_verify(const Json& request, Callback callback) {
  CatalogEntry entry = entry_named(request.at("kernel"), callback);
  entry.variants = {entry.variants.front(), launcher(request, entry.signature, callback)};
  entry.has_additions = true;
  // A sample needs a cpu variant for the other elements, and the package has none.
  entry.is_sampled = [](const void*) { return false; };
  if (const Json& domain = request.at("domain"); !domain.is_null())
    entry.domain = {domain.at("low"), domain.at("high"), domain.at("has_families")};
  return entry;
}

}  // namespace kassay::python
