// The last error, and the names of errors.
#include <cctype>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/include/emulated/cooperation.hpp"

using namespace kassay::emulator;

namespace {

struct ErrorText {
  const char* name;
  std::string description;
};

/// Such as "invalid device function", for cudaErrorInvalidDeviceFunction.
std::string words_of(std::string_view name) {
  std::string words;
  for (std::size_t i = std::string_view("cudaError").size(); i < name.size(); ++i) {
    if (!words.empty() && std::isupper(name[i]) && std::islower(name[i - 1])) words += ' ';
    words += static_cast<char>(std::tolower(name[i]));
  }
  return words;
}

std::map<cudaError_t, ErrorText> list_errors() {
#define ENTRY(name, value) {name, {#name, {}}},
  std::map<cudaError_t, ErrorText> texts = {KASSAY_ERRORS(ENTRY)};
  for (auto& [error, text] : texts) text.description = words_of(text.name);
  texts[cudaSuccess].description = "no error";
  texts[cudaErrorInvalidValue].description = "invalid argument";
  texts[cudaErrorMemoryAllocation].description = "out of memory";
  texts[cudaErrorIllegalAddress].description = "illegal memory access";
  texts[cudaErrorAssert].description = "an assertion failed on the device";
  texts[cudaErrorUnknown].description = "unknown error";
  return texts;
}

/// Never destroyed, since static objects may call CUDA.
const ErrorText* text_of(cudaError_t error) {
  static const auto& texts = *new std::map(list_errors());
  const auto entry = texts.find(error);
  return entry == texts.end() ? nullptr : &entry->second;
}

constexpr const char* unrecognised = "unrecognized error code";

}  // namespace

cudaError_t cudaPeekAtLastError() {
  return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t cudaGetLastError() {
  return sticky_error() != cudaSuccess ? sticky_error() : std::exchange(last_error, cudaSuccess);
}

const char* cudaGetErrorName(cudaError_t error) {
  const ErrorText* const text = text_of(error);
  return text != nullptr ? text->name : unrecognised;
}

const char* cudaGetErrorString(cudaError_t error) {
  const ErrorText* const text = text_of(error);
  return text != nullptr ? text->description.c_str() : unrecognised;
}

void kassay_refuse_call(const char* name) { refuse(name); }
