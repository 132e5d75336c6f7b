// What python/kassay/_native.py calls to use the catalog. Each reply is JSON.
#include "emulator/checks/findings.hpp"
#include "emulator/runtime/functions.hpp"
#include "harness/verify/verify.hpp"
#include "python/native/entries.hpp"

namespace kassay::python {
namespace {

/// The harness reaches the emulator's device through this, as it does in any program.
const bool has_device = emulator::register_function("kassay::cuda::open_gpu",
                                                    reinterpret_cast<void (*)()>(cuda::open_gpu));

Json description_of(const CatalogEntry& kernel) {
  Json arguments = Json::object(), axes = Json::object();
  for (const auto& [name, role, type, shape, is_view, offset] : kernel.signature.parameters) {
    arguments[name] = {{"role", !is_view            ? "value"
                                : role == Role::in  ? "In"
                                : role == Role::out ? "Out"
                                                    : "InOut"},
                       {"type", name_of(type == ElementType::word ? ElementType::uint64 : type)},
                       {"shape", shape}};
  }
  for (const Axis& axis : kernel.axes) {
    for (const Value& value : axis.checked)
      axes[axis.name].push_back(std::visit([](const auto& each) { return Json(each); }, value));
  }
  return {{"name", kernel.name}, {"doc", kernel.doc}, {"arguments", arguments}, {"axes", axes}};
}

Json addresses_of(const Arrays& arrays) {
  Json addresses = Json::object();
  for (const auto& [name, array] : arrays) addresses[name] = address_of(array);
  return addresses;
}

Json verdict_on(const CatalogEntry& entry, const Json& request) {
  const Selection selection{.patterns = {entry.name},
                            .case_paths = request.at("cases"),
                            .backends = {Backend::emulated},
                            .pins = request.at("axes"),
                            .seed = request.at("seed"),
                            .stops_at_failure = true};
  Json checks = Json::array();
  for (const Check& check : verify(selection, {.folder = request.at("failures")})) {
    checks.push_back({{"label", check.label},
                      {"outcome", name_of(check.outcome)},
                      {"message", check.message},
                      {"case_file", check.case_file}});
  }
  return checks;
}

}  // namespace

extern "C" {

const char* kassay_kernels() {
  return answer([] {
    Json all = Json::array();
    for (const CatalogEntry* kernel : select_kernels()) all.push_back(description_of(*kernel));
    return all;
  });
}

const char* kassay_verify(const char* text, Callback callback) {
  return answer([&] {
    const Json request = Json::parse(text);
    const CatalogEntry entry = entry_to_verify(request, callback);
    Json checks;
    emulator::apart_from_program(
        [&] { with_entry(entry, [&] { checks = verdict_on(entry, request); }); });
    return checks;
  });
}

/// Calls back with its arrays, while they last.
const char* kassay_read_case(const char* text, Callback callback) {
  return answer([&] {
    const Json request = Json::parse(text);
    const auto read = [&] {
      const Case problem = read_case(request.at("path").get<std::string>());
      call_back(callback, "keep",
                {{"kernel", problem.kernel->name},
                 {"inputs", addresses_of(problem.inputs)},
                 {"expected", addresses_of(problem.expected)}});
    };
    request.contains("kernel") ? with_entry(entry_named(request.at("kernel"), callback), read)
                               : read();
    return Json();
  });
}

}  // extern "C"

}  // namespace kassay::python
