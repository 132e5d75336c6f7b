#include "kernels/runtime/nvtx.hpp"

#ifdef KASSAY_WITH_CUDA

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cctype>
#include <string>

namespace kassay::nvtx {
namespace {

nvtxDomainHandle_t domain() {
  static nvtxDomainHandle_t handle = nvtxDomainCreateA("kassay");
  return handle;
}

}  // namespace

Name::Name(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(plain, [](unsigned char c) { return !std::isalnum(c); }, '_');
  handle_ = nvtxDomainRegisterStringA(domain(), plain.c_str());
}

Range::Range(const Name& name) {
  nvtxEventAttributes_t event{};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = static_cast<nvtxStringHandle_t>(name.handle_);
  nvtxDomainRangePushEx(domain(), &event);
}

Range::~Range() { nvtxDomainRangePop(domain()); }

}  // namespace kassay::nvtx

#else

kassay::nvtx::Name::Name(std::string_view /*text*/) {}
kassay::nvtx::Range::Range(const Name& /*name*/) {}
kassay::nvtx::Range::~Range() = default;

#endif
