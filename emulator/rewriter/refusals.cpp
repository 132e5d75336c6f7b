#include "emulator/rewriter/refusals.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace kassay::emulator {
namespace {

[[noreturn]] void refuse(Tokens& tokens, std::size_t i, const std::string& what) {
  throw std::runtime_error(tokens.location(i) + ": error: the emulator does not support " + what);
}

/// Such as cudaGraphicsMapResources, cusparseSpMV or cuMemAlloc.
bool looks_like_cuda(std::string_view word) {
  constexpr std::string_view prefixes[] = {"cu",    "cublas", "cuda",     "cudnn",
                                           "cufft", "curand", "cusolver", "cusparse",
                                           "nccl",  "nvrtc",  "nvtx"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return word.starts_with(prefix) && word.size() > prefix.size() &&
           std::isupper(word[prefix.size()]);
  });
}

bool is_call(Tokens& tokens, std::size_t i) {
  return tokens[i + 1].text == "(" &&
         is_any(tokens[i - 1], {";", "{", "}", "(", ",", "=", "+", "-", "return", "else"});
}

/// A name that is only ever called has no declaration.
void refuse_undeclared(Tokens& tokens) {
  std::set<std::string_view> declared;
  std::vector<std::size_t> calls;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (!tokens[i].is_word() || !looks_like_cuda(tokens[i].text)) continue;
    if (!is_call(tokens, i)) {
      declared.insert(tokens[i].text);
    } else if (!tokens[i].file->is_system) {
      calls.push_back(i);
    }
  }
  for (const std::size_t i : calls) {
    if (!declared.contains(tokens[i].text)) refuse(tokens, i, std::string(tokens[i].text));
  }
}

/// All of the runtime's headers bring in this one, which would define CUDA's keywords away.
void refuse_toolkit(std::string_view line_markers) {
  const std::size_t end = line_markers.find("/crt/host_defines.h\"");
  if (end == std::string_view::npos) return;
  const std::size_t start = line_markers.rfind('"', end) + 1;
  throw std::runtime_error(
      "error: the emulator does not support the toolkit's own headers, and this file includes one "
      "from " +
      std::string(line_markers.substr(start, end - start)));
}

}  // namespace

void refuse_unsupported(Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) refuse_toolkit(tokens[i].space);
  refuse_undeclared(tokens);
}

}  // namespace kassay::emulator
