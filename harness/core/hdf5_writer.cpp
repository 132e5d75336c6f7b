#include <algorithm>

#include "harness/core/hdf5_types.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace kassay::hdf5 {
namespace {

template <class Status>
Status checked(Status status) {
  if (status < 0) throw EnvironmentError(last_error());
  return status;
}

Handle space_of(const Shape& shape) {
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  return Handle(checked(H5Screate_simple(static_cast<int>(shape.size()), extents.data(), nullptr)));
}

Handle making_groups() {
  Handle properties(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(properties, 1);
  return properties;
}

void write_attribute(hid_t file, const std::string& path, const std::string& name, hid_t type,
                     const Shape& shape, const void* data) {
  const Handle attribute(
      checked(H5Acreate_by_name(file, path.c_str(), name.c_str(), type, space_of(shape),
                                H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, type, data));
}

void write_fixed_texts(hid_t file, const std::string& path, const std::string& name,
                       const std::vector<std::string>& texts, const Shape& shape) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded += text + std::string(width - text.size(), '\0');
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, width);
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  write_attribute(file, path, name, type, shape, padded.data());
}

}  // namespace

void Writer::group(const std::string& path) const {
  const Handle made(
      checked(H5Gcreate2(file_, path.c_str(), making_groups(), H5P_DEFAULT, H5P_DEFAULT)));
}

void Writer::dataset(const std::string& path, const Array& array) const {
  const Handle type = memory_type(array.type());
  const Handle dataset(checked(H5Dcreate2(file_, path.c_str(), type, space_of(array.shape()),
                                          making_groups(), H5P_DEFAULT, H5P_DEFAULT)));
  if (array.size() == 0) return;
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.data()));
}

void Writer::attribute(const std::string& path, const std::string& name, Index value) const {
  write_attribute(file_, path, name, H5T_NATIVE_INT64, {}, &value);
}

void Writer::attribute(const std::string& path, const std::string& name, double value) const {
  write_attribute(file_, path, name, H5T_NATIVE_DOUBLE, {}, &value);
}

void Writer::attribute(const std::string& path, const std::string& name,
                       const std::string& text) const {
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  const char* characters = text.c_str();
  write_attribute(file_, path, name, type, {}, static_cast<const void*>(&characters));
}

void Writer::attribute(const std::string& path, const std::string& name,
                       const Array& values) const {
  write_attribute(file_, path, name, memory_type(values.type()), values.shape(), values.data());
}

void Writer::attribute32(const std::string& path, const std::string& name,
                         std::uint32_t value) const {
  write_attribute(file_, path, name, H5T_NATIVE_UINT32, {}, &value);
}

void Writer::fixed_text(const std::string& path, const std::string& name,
                        const std::string& text) const {
  write_fixed_texts(file_, path, name, {text}, {});
}

void Writer::fixed_texts(const std::string& path, const std::string& name,
                         const std::vector<std::string>& texts) const {
  write_fixed_texts(file_, path, name, texts, {std::ssize(texts)});
}

void write(const std::filesystem::path& path, const std::function<void(const Writer&)>& body) {
  start_library();
  replace_file(path, [&](const std::filesystem::path& temporary) {
    // With no sieve buffer, a write fails when it is made, and not unseen when its dataset closes.
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_sieve_buf_size(access, 0);
    const Handle file(checked(H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)));
    const Writer writer(file);
    writer.attribute("/", "format_version", Index{format_version});
    body(writer);
    checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
  });
}

}  // namespace kassay::hdf5
