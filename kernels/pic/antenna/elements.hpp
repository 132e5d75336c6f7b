// The antenna kernels' work on one buffer element.
#pragma once

#include "kassay/pic/antenna.hpp"
#include "kernels/pic/node.hpp"

namespace kassay::pic {

constexpr void add_charge(const AddCharge& a, Node at) {
  a.rho(at.m, a.iz_min + at.j, at.n) += a.rho_buffer[at.flat];
}

constexpr void add_current(const AddCurrent& a, Node at) {
  add_charge({a.iz_min, a.Jr_buffer, a.Jr}, at);
  add_charge({a.iz_min, a.Jt_buffer, a.Jt}, at);
  add_charge({a.iz_min, a.Jz_buffer, a.Jz}, at);
}

}  // namespace kassay::pic
