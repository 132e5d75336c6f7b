#include "kassay/tuning_table.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "kernels/runtime/device.hpp"

namespace kassay {
namespace {

int tuning_value(const nlohmann::json& value, const std::string& name) {
  if (value.is_number_integer() && value >= 1 && value <= 1 << 20) return value;
  throw std::invalid_argument(name + " is " + value.dump() +
                              "; expected an integer from 1 to 2^20");
}

}  // namespace

TuningTable::TuningTable(std::string_view json, std::string_view device) try {
  const auto table = nlohmann::json::parse(json);
  if (table.at("format_version") != 1) {
    throw std::invalid_argument("format_version is " + table["format_version"].dump() +
                                "; expected 1");
  }
  std::string other_device;
  for (const auto& row : table.at("best")) {
    if (row.at("device") != device) {
      other_device = row["device"];
      continue;
    }
    Tuned& tuned = kernels_[row.at("kernel")].emplace_back(
        Tuned{row.at("input"), row.at("bytes"), tuning_value(row.at("threads"), "threads")});
    for (const auto& choice : row.at("variants")) {
      tuned.choices.push_back({choice.at("variant")});
      for (const auto& [name, value] : choice.at("tuning").items()) {
        tuned.choices.back().values[name] = tuning_value(value, name);
      }
    }
  }
  if (kernels_.empty()) {
    throw std::invalid_argument("the table has nothing for " + std::string(device) +
                                (other_device.empty() ? "" : "; it is for " + other_device));
  }
} catch (const nlohmann::json::exception& error) {
  throw std::invalid_argument(std::string("expected a table from `kassay tune`: ") + error.what());
}

const TuningTable::Choice* TuningTable::find(const Problem& problem, int threads) const {
  const auto kernel = kernels_.find(problem.kernel);
  if (kernel == kernels_.end()) return nullptr;
  const auto apart = [](double a, double b) { return std::abs(std::log((a + 1) / (b + 1))); };
  const Choice* nearest = nullptr;
  std::tuple<double, bool, double> least_distance;
  for (const Tuned& tuned : kernel->second) {
    const auto choice = std::ranges::find_if(tuned.choices, [&](const Choice& each) {
      return problem.variant.empty() || each.variant == problem.variant;
    });
    const std::tuple distance{apart(tuned.threads, threads), tuned.input != problem.input,
                              apart(tuned.bytes, problem.bytes)};
    if (choice == tuned.choices.end() || (nearest && distance >= least_distance)) continue;
    nearest = &*choice;
    least_distance = distance;
  }
  return nearest;
}

const TuningTable::Choice* TuningTable::apply(const Problem& problem, Context& context) const {
  context.clear_tuning();
  const Choice* choice = find(problem, context.threads);
  if (!choice) return nullptr;
  for (const auto& [name, value] : choice->values) context.tune(name, value);
  return choice;
}

std::string cpu::device_name() { return open_host()->describe().name; }

}  // namespace kassay
