#include <fmt/format.h>

#include <cstring>

#include "harness/core/hdf5_types.hpp"
#include "harness/core/process/worker.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay::hdf5 {
namespace {

template <class Status>
Status checked(Status status, const std::string& what) {
  if (status < 0) throw InputError(fmt::format("{} cannot be read: {}", what, last_error()));
  return status;
}

Handle open_file(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw InputError("there is no such file");
  start_library();
  const Activity reading(Blame::input_file, path);
  Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (file < 0) throw InputError("expected a whole HDF5 file: " + last_error());
  return file;
}

ElementType element_type(hid_t type, const std::string& path) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_FLOAT) return ElementType::float64;
  if (kind == H5T_ENUM) return ElementType::int64;  // As h5py stores a bool.
  if (kind == H5T_INTEGER) {
    return H5Tget_sign(type) == H5T_SGN_NONE ? ElementType::uint64 : ElementType::int64;
  }
  if (kind == H5T_COMPOUND && H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "r") >= 0 &&
      H5Tget_member_index(type, "i") >= 0) {
    return ElementType::complex128;
  }
  throw InputError(path +
                   " does not hold numbers; expected reals, integers or a compound of r and i");
}

Shape shape_of(hid_t space, const std::string& what) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space), what));
  H5Sget_simple_extent_dims(space, extents.data(), nullptr);
  for (const hsize_t extent : extents) {
    if (extent >> 48 != 0) throw InputError(what + " has an extent above 2^48");
  }
  return {extents.begin(), extents.end()};
}

std::string attribute_name(const std::string& path, const std::string& name) {
  return path == "/" ? "attribute " + name : fmt::format("attribute {} of {}", name, path);
}

Handle open_attribute(hid_t file, const std::string& path, const std::string& name) {
  Handle attribute(H5Aopen_by_name(file, path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  if (attribute < 0) throw InputError(attribute_name(path, name) + " is missing");
  return attribute;
}

}  // namespace

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Reader::Reader(const std::filesystem::path& path) : name_(path), file_(open_file(path)) {}

bool Reader::has(const std::string& path) const {
  const Activity reading(Blame::input_file, name_);
  return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
}

bool Reader::is_group(const std::string& path) const {
  const Activity reading(Blame::input_file, name_);
  return Handle(H5Gopen2(file_, path.c_str(), H5P_DEFAULT)) >= 0;
}

std::vector<std::string> Reader::list(const std::string& group) const {
  const Activity reading(Blame::input_file, name_);
  std::vector<std::string> names;
  if (!has(group)) return names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names,
                             H5P_DEFAULT),
          "group " + group);
  return names;
}

Array Reader::dataset(const std::string& path) const {
  const Activity reading(Blame::input_file, name_);
  if (!has(path)) throw InputError(path + " is missing");
  const Handle dataset(checked(H5Dopen2(file_, path.c_str(), H5P_DEFAULT), path));
  const ElementType type = element_type(Handle(H5Dget_type(dataset)), path);
  const Shape shape = shape_of(Handle(H5Dget_space(dataset)), path);
  Array array;
  try {
    array = Array(type, shape);
  } catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
  }
  checked(H5Dread(dataset, memory_type(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, array.data()), path);
  return array;
}

bool Reader::has_attribute(const std::string& path, const std::string& name) const {
  const Activity reading(Blame::input_file, name_);
  return H5Aexists_by_name(file_, path.c_str(), name.c_str(), H5P_DEFAULT) > 0;
}

std::vector<double> Reader::numbers(const std::string& path, const std::string& attribute) const {
  const Activity reading(Blame::input_file, name_);
  const std::string what = attribute_name(path, attribute);
  const Handle opened = open_attribute(file_, path, attribute);
  const Array values = Array::of<double>(shape_of(Handle(H5Aget_space(opened)), what));
  if (H5Aread(opened, H5T_NATIVE_DOUBLE, values.data()) < 0)
    throw InputError(what + " is not a number");
  return {values.view<double>().begin(), values.view<double>().end()};
}

double Reader::number(const std::string& path, const std::string& attribute) const {
  const std::vector<double> values = numbers(path, attribute);
  if (values.size() != 1) throw InputError(attribute_name(path, attribute) + " is not one number");
  return values.front();
}

std::vector<std::string> Reader::texts(const std::string& path,
                                       const std::string& attribute) const {
  const Activity reading(Blame::input_file, name_);
  const std::string what = attribute_name(path, attribute);
  const Handle opened = open_attribute(file_, path, attribute);
  const Handle type(H5Aget_type(opened));
  if (H5Tget_class(type) != H5T_STRING) throw InputError(what + " is not text");
  const std::size_t count =
      checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(opened))), what);
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    checked(H5Aread(opened, type, static_cast<void*>(pointers.data())), what);
    for (char* characters : pointers) {
      texts.emplace_back(characters ? characters : "");
      H5free_memory(characters);
    }
    return texts;
  }
  const std::size_t width = H5Tget_size(type);
  std::string padded(count * width, '\0');
  checked(H5Aread(opened, type, padded.data()), what);
  for (std::size_t i = 0; i < count; ++i)
    texts.emplace_back(&padded[i * width], strnlen(&padded[i * width], width));
  return texts;
}

std::string Reader::text(const std::string& path, const std::string& attribute) const {
  const std::vector<std::string> values = texts(path, attribute);
  if (values.size() != 1) throw InputError(attribute_name(path, attribute) + " is not one string");
  return values.front();
}

void Reader::require_version() const {
  const double version = number("/", "format_version");
  if (version == format_version) return;
  throw InputError(
      fmt::format("attribute format_version is {}; expected {}{}", version, format_version,
                  version > format_version ? ", so this file needs a newer kassay" : ""));
}

bool is_hdf5(const std::filesystem::path& path) {
  start_library();
  return H5Fis_hdf5(path.c_str()) > 0;
}

void read(const std::filesystem::path& path, const std::function<void(const Reader&)>& body) {
  try {
    body(Reader(path));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

}  // namespace kassay::hdf5
