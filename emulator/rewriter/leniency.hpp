// Ill-formed C++ that nvcc takes, and g++ does not even with -fpermissive.
#pragma once

#include <cstddef>

#include "emulator/rewriter/tokens.hpp"

namespace kassay::emulator {

/// Drops the second `<N>` of `template <class T> template <int N> void A<T>::f<N>()`.
void drop_repeated_arguments(Tokens& tokens, std::size_t keyword);

}  // namespace kassay::emulator
