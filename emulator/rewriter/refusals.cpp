#include "emulator/rewriter/refusals.hpp"

#include <cctype>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace kassay::emulator {
namespace {

/// Names that are better explained by their feature. Any other is refused as itself.
const std::map<std::string_view, std::string> features = {
    {"cudaTextureObject_t", "textures"},
    {"cudaResourceDesc", "textures"},
    {"cudaArray_t", "textures"},
    {"tex1Dfetch", "textures"},
    {"cudaSurfaceObject_t", "surfaces"},
    {"cudaLaunchCooperativeKernel", "grid-wide synchronisation"},
    {"cudaKernelNodeParams", "graphs that are built node by node"},
    {"cudaGraphCreate", "graphs that are built node by node"},
    {"CUdeviceptr", "the driver API"},
    {"CUresult", "the driver API"},
};

[[noreturn]] void refuse(Tokens& tokens, std::size_t i, const std::string& what) {
  throw std::runtime_error(tokens.location(i) + ": error: the emulator does not support " + what);
}

/// Such as cudaMalloc3D, cublasDaxpy or __fadd_rd.
bool looks_like_cuda(std::string_view word) {
  const auto continues = [&](std::string_view prefix) {
    return word.starts_with(prefix) && word.size() > prefix.size() &&
           std::isupper(word[prefix.size()]);
  };
  const auto ends = [&](std::string_view suffix) { return word.ends_with(suffix); };
  return continues("cuda") || continues("cublas") || continues("cufft") ||
         (word.starts_with("__") && (ends("_rd") || ends("_ru") || ends("_rz") || ends("_sync")));
}

bool is_call(Tokens& tokens, std::size_t i) {
  return tokens[i + 1].text == "(" &&
         is_any(tokens[i - 1], {";", "{", "}", "(", ",", "=", "+", "-", "return", "else"});
}

bool is_in(Tokens& tokens, std::size_t i, std::string_view space) {
  return i > 1 && tokens[i - 1].text == "::" && tokens[i - 2].text == space;
}

/// A name that is only ever called, or only taken from CUB, has no declaration.
void refuse_undeclared(Tokens& tokens) {
  std::set<std::string_view> declared;
  std::vector<std::size_t> uses;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    if (!tokens[i].is_word()) continue;
    if (is_in(tokens, i, "cub") || (looks_like_cuda(word) && is_call(tokens, i))) {
      uses.push_back(i);
    } else {
      declared.insert(word);
    }
  }
  for (const std::size_t i : uses) {
    if (declared.contains(tokens[i].text)) continue;
    refuse(tokens, i, (is_in(tokens, i, "cub") ? "cub::" : "") + std::string(tokens[i].text));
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
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    refuse_toolkit(tokens[i].space);
    if (const auto feature = features.find(tokens[i].text); feature != features.end()) {
      refuse(tokens, i, feature->second + " (" + std::string(feature->first) + ")");
    }
  }
  refuse_undeclared(tokens);
}

}  // namespace kassay::emulator
