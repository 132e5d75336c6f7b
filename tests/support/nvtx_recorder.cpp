// An NVTX tool, loaded as nsys would be, that prints each range as domain@outer/inner.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <deque>
#include <string>
#include <vector>

namespace {

// Never destroyed, since ranges can be named while the program shuts down.
auto& texts = *new std::deque<std::string>;
std::vector<std::string> open_ranges;

std::string* keep(const char* text) { return &texts.emplace_back(text); }

std::string* register_string(const std::string* /*domain*/, const char* text) { return keep(text); }

int push(const std::string* domain, const nvtxEventAttributes_t* event) {
  const bool registered = event->messageType == NVTX_MESSAGE_TYPE_REGISTERED;
  const std::string name =
      registered ? *reinterpret_cast<std::string*>(event->message.registered) : "unregistered";
  open_ranges.push_back((open_ranges.empty() ? *domain + "@" : open_ranges.back() + "/") + name);
  std::fprintf(stderr, "%s\n", open_ranges.back().c_str());
  return 0;
}

int pop(const std::string* /*domain*/) {
  if (open_ranges.empty()) return std::fputs("unbalanced\n", stderr);
  open_ranges.pop_back();
  return 0;
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size)) return 0;
  *table[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(keep);
  *table[NVTX_CBID_CORE2_DomainRegisterStringA] =
      reinterpret_cast<NvtxFunctionPointer>(register_string);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}
