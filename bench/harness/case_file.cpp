#include "bench/harness/case_file.hpp"

#include <algorithm>
#include <sstream>

#include "bench/harness/errors.hpp"
#include "bench/harness/hdf5.hpp"

namespace kassay {

namespace fs = std::filesystem;

namespace {

const CatalogEntry& kernel_in(const hdf5::Reader& reader) {
  reader.require_version();
  return kernel_named(reader.text("/", "kernel"));
}

Arrays read_group(const hdf5::Reader& reader, const std::string& group) {
  Arrays arrays;
  for (const std::string& name : reader.list(group))
    arrays[name] = reader.dataset((group + '/').append(name));
  return arrays;
}

/// The inverse of describe(Point), with every value left as text.
Point parse_tuning(const std::string& text) {
  Point tuning;
  std::istringstream settings(text);
  for (std::string name, value;
       std::getline(settings, name, ':') && std::getline(settings, value, '/');) {
    tuning.push_back({name, value});
  }
  return tuning;
}

}  // namespace

std::vector<fs::path> find_case_files(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const auto earlier = std::ssize(files);
    for (const fs::directory_entry& found : fs::recursive_directory_iterator(path)) {
      const fs::path& entry = found.path();
      const bool hidden = entry.filename().string().starts_with('.');
      if (entry.extension() == ".h5" && !hidden) files.push_back(entry);
    }
    if (std::ssize(files) == earlier)
      throw InputError(path + ": expected .h5 case files in this folder");
    std::sort(files.begin() + earlier, files.end());
  }
  return files;
}

const CatalogEntry& kernel_of_case(const fs::path& file) {
  const CatalogEntry* kernel = nullptr;
  hdf5::read(file, [&](const hdf5::Reader& reader) { kernel = &kernel_in(reader); });
  return *kernel;
}

std::string case_label(const fs::path& file) { return "case:" + file.stem().string(); }

Case read_case(const fs::path& file, Expected expected) {
  Case problem{};
  hdf5::read(file, [&](const hdf5::Reader& reader) {
    const CatalogEntry& kernel = kernel_in(reader);
    problem = make_case(kernel, read_group(reader, "/in"));
    if (expected == Expected::read && !reader.list("/out").empty()) {
      set_expected(problem, read_group(reader, "/out"));
    }
    if (reader.has_attribute("/", "tuning"))
      problem.tuning = parse_tuning(reader.text("/", "tuning"));
  });
  problem.path = file;
  problem.label = case_label(file);
  return problem;
}

void write_case(const fs::path& file, const Case& problem, const Arrays& outputs,
                const Provenance& provenance) {
  hdf5::write(file, [&](const hdf5::Writer& writer) {
    writer.attribute("/", "kernel", problem.kernel->name);
    writer.attribute("/", "source", provenance.source);
    writer.attribute("/", "variant", provenance.variant);
    if (!provenance.tuning.empty()) writer.attribute("/", "tuning", describe(provenance.tuning));
    if (provenance.seed) writer.attribute("/", "seed", static_cast<Index>(*provenance.seed));
    for (const auto& [name, array] : problem.inputs) writer.dataset("/in/" + name, array);
    for (const auto& [name, array] : outputs) writer.dataset("/out/" + name, array);
  });
}

}  // namespace kassay
