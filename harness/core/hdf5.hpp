// The little of HDF5 that kassay's files need.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "kassay/entry/array.hpp"

namespace kassay::hdf5 {

/// Owns an HDF5 identifier.
class Handle {
 public:
  explicit Handle(std::int64_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Handle();
  operator std::int64_t() const { return id_; }

 private:
  std::int64_t id_;
};

/// Whatever its byte order, width or compression, data is read as float64, complex128, int64 or
/// uint64. Anything wrong throws InputError, which names the object but leaves the file to `read`.
/// HDF5 trusts the sizes and offsets in a file, so damage can crash it. The supervisor then blames
/// the file.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  bool has(const std::string& path) const;
  bool is_group(const std::string& path) const;
  /// The names in a group, which may be absent.
  std::vector<std::string> list(const std::string& group) const;
  Array dataset(const std::string& path) const;

  bool has_attribute(const std::string& path, const std::string& name) const;
  std::vector<double> numbers(const std::string& path, const std::string& attribute) const;
  double number(const std::string& path, const std::string& attribute) const;
  std::vector<std::string> texts(const std::string& path, const std::string& attribute) const;
  std::string text(const std::string& path, const std::string& attribute) const;

  /// Refuses a file whose format_version this program does not know.
  void require_version() const;

 private:
  std::string name_;
  Handle file_;
};

/// Whether the file has HDF5's signature.
bool is_hdf5(const std::filesystem::path& path);

/// Opens a file for `body`, and puts its name in front of any InputError.
void read(const std::filesystem::path& path, const std::function<void(const Reader&)>& body);

/// Groups are made as paths need them.
class Writer {
 public:
  explicit Writer(std::int64_t file) : file_(file) {}

  void group(const std::string& path) const;
  void dataset(const std::string& path, const Array& array) const;

  void attribute(const std::string& path, const std::string& name, Index value) const;
  void attribute(const std::string& path, const std::string& name, double value) const;
  void attribute(const std::string& path, const std::string& name, const std::string& text) const;
  void attribute(const std::string& path, const std::string& name, const Array& values) const;
  void attribute32(const std::string& path, const std::string& name, std::uint32_t value) const;
  /// Fixed-length strings, as openPMD wants them: one, or a list.
  void fixed_text(const std::string& path, const std::string& name, const std::string& text) const;
  void fixed_texts(const std::string& path, const std::string& name,
                   const std::vector<std::string>& texts) const;

 private:
  std::int64_t file_;
};

/// Writes a file that has format_version, and replaces `path` with it once it is whole.
void write(const std::filesystem::path& path, const std::function<void(const Writer&)>& body);

}  // namespace kassay::hdf5
