#include "harness/core/case_file.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>
#include <set>
#include <sstream>

#include "harness/core/hdf5.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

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

/// One that only its name marks as HDF5 is damaged, which reading it will say.
bool is_case_file(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  if (entry.is_directory() || path.filename().string().starts_with('.')) return false;
  const std::string extension = boost::to_lower_copy(path.extension().string());
  return extension == ".h5" || extension == ".hdf5" ||
         (extension != temporary_extension && entry.is_regular_file() && hdf5::is_hdf5(path));
}

/// The last parts of a path: the stem, then the name, and then each folder before it.
std::string tail_of(const fs::path& file, int parts) {
  if (parts == 0) return file.stem();
  fs::path tail = file.filename(), rest = file.parent_path();
  for (; --parts > 0 && rest.has_filename(); rest = rest.parent_path())
    tail = rest.filename() / tail;
  return tail;
}

void label_distinctly(std::vector<CaseFile>& files) {
  std::vector<CaseFile*> unlabelled(files.size());
  std::iota(unlabelled.begin(), unlabelled.end(), files.data());
  for (int parts = 0; !unlabelled.empty(); ++parts) {
    std::map<std::pair<const CatalogEntry*, std::string>, int> uses;
    for (CaseFile* file : unlabelled) {
      file->label = "case:" + tail_of(fs::absolute(file->path), parts);
      ++uses[{file->kernel, file->label}];
    }
    std::erase_if(unlabelled,
                  [&](const CaseFile* file) { return uses.at({file->kernel, file->label}) == 1; });
  }
}

void require_only_known_groups(const hdf5::Reader& reader) {
  for (const std::string& name : reader.list("/")) {
    if (name != "in" && name != "out")
      throw InputError("/" + name + " is not part of a case; expected only /in and /out");
  }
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
      if (is_case_file(found)) files.push_back(found.path());
    }
    if (std::ssize(files) == earlier)
      throw InputError(path + ": expected HDF5 case files in this folder");
    std::sort(files.begin() + earlier, files.end());
  }
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) {
    return !seen.insert(fs::weakly_canonical(fs::absolute(file))).second;
  });
  return files;
}

std::vector<CaseFile> open_case_files(const std::vector<fs::path>& paths) {
  std::vector<CaseFile> files;
  for (const fs::path& path : paths) {
    hdf5::read(path, [&](const hdf5::Reader& reader) {
      files.push_back({.path = path, .kernel = &kernel_in(reader)});
      if (reader.has_attribute("/", "tuning"))
        files.back().tuning = parse_tuning(reader.text("/", "tuning"));
    });
  }
  label_distinctly(files);
  return files;
}

Case read_case(const fs::path& file, Expected expected) {
  Case problem{};
  hdf5::read(file, [&](const hdf5::Reader& reader) {
    const CatalogEntry& kernel = kernel_in(reader);
    require_only_known_groups(reader);
    problem = make_case(kernel, read_group(reader, "/in"));
    if (reader.has_attribute("/", "family"))
      problem.family = &family_named(reader.text("/", "family"));
    if (expected == Expected::read && !reader.list("/out").empty()) {
      set_expected(problem, read_group(reader, "/out"));
    }
  });
  problem.path = file;
  return problem;
}

void write_case(const fs::path& file, const Case& problem, const Arrays& outputs,
                const Provenance& provenance) {
  hdf5::write(file, [&](const hdf5::Writer& writer) {
    writer.attribute("/", "kernel", problem.kernel->name);
    writer.attribute("/", "source", provenance.source);
    writer.attribute("/", "variant", provenance.variant);
    if (!provenance.tuning.empty()) writer.attribute("/", "tuning", describe(provenance.tuning));
    if (problem.family) writer.attribute("/", "family", problem.family->name);
    if (provenance.seed) writer.attribute("/", "seed", static_cast<Index>(*provenance.seed));
    for (const auto& [name, array] : problem.inputs) writer.dataset("/in/" + name, array);
    for (const auto& [name, array] : outputs) writer.dataset("/out/" + name, array);
  });
}

}  // namespace kassay
