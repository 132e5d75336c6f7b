// Rewrites kernels and their launches.
#pragma once

#include <cstddef>
#include <string>

#include "emulator/rewriter/rewrite.hpp"
#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// `k<<<c>>>(a)` becomes `(configure(c), k(a))`. `open` is the first `<`.
void rewrite_launch(Tokens& tokens, std::size_t open);

/// The arguments of a kernel's attributes, in their parentheses.
struct KernelAttributes {
  std::string bounds = "()", cluster = "()";

  /// Removes the attribute at `i`, if there is one.
  bool take(Tokens& tokens, std::size_t i);
};

/// For the device, a kernel becomes a function that hands its body, as a closure, to `launch`. For
/// the host it is only declared, so that the linker binds its uses to that function. `attributes`
/// are those before the keyword.
void rewrite_kernel(Tokens& tokens, std::size_t keyword, KernelAttributes attributes,
                    const Pass& pass);

}  // namespace kassay::emulator
