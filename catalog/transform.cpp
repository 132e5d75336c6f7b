#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const std::vector<Axis> fft_axes{
    {"Nz", {1, 2, 3, 16, 45, 64, 90, 131, 350}, {1024, 1120, 4096, 4416}},
    modes_axis(),
    {"Nr", {1, 2, 7, 8, 17}, {64, 256}}};

/// A prime length can be one plain sum of Nz terms.
template <class Transform>
Tolerance fft_tolerance(const Transform& a) {
  return reordered_sum(static_cast<double>(a.field.extent(1)), 32);
}

template <class Transform>
Cost fft_cost(const Transform& a) {
  return {.flops_per_item = 5 * std::log2(a.field.extent(1))};
}

const Registration fft = Entry<Fft>{
    .name = "transform.fft",
    .upstream = "FFT.transform",
    .doc = "The Fourier transform along z, batched over modes and radii.",
    .axes = fft_axes,
    .reference = reference::fft,
    .variants = on_cuda<cuda::fft>("baseline") + on_cpu<cpu::fft>("baseline"),
    .tolerance = fft_tolerance<Fft>,
    .case_tolerance = within(1e-13),
    .cost = fft_cost<Fft>,
    .domain = finite(),
};

const Registration ifft = Entry<InverseFft>{
    .name = "transform.ifft",
    .upstream = "FFT.inverse_transform",
    .doc = "The inverse Fourier transform along z, divided by Nz.",
    .axes = fft_axes,
    .reference = reference::ifft,
    .variants = baseline<cuda::ifft, cpu::ifft>(),
    .tolerance = fft_tolerance<InverseFft>,
    .case_tolerance = within(1e-13),
    .cost = fft_cost<InverseFft>,
    .domain = finite(),
};

const Registration hankel = Entry<Hankel>{
    .name = "transform.hankel",
    .upstream = "DHT.transform, DHT.inverse_transform",
    .doc = "The discrete Hankel transform along r, as one real matrix product per mode.",
    .axes = field_axes(),
    .reference = reference::hankel,
    .variants = baseline<cuda::hankel, cpu::hankel>(),
    .tolerance =
        [](const Hankel& a) {
          return reordered_sum(static_cast<double>(a.field.extent(2)))
              .with_terms(largest(a.field) * largest(a.matrix));
        },
    .case_tolerance = within(1e-14),
    .cost = [](const Hankel& a) { return Cost{.flops_per_item = 4.0 * a.field.extent(2)}; },
    .domain = finite(),
};

const Registration rt_to_pm = Entry<RtToPm>{
    .name = "transform.rt_to_pm",
    .upstream = "cuda_rt_to_pm",
    .doc = "Turns radial and azimuthal components into the (p, m) pair.",
    .axes = field_axes(),
    .reference = reference::rt_to_pm,
    .variants = baseline<cuda::rt_to_pm, cpu::rt_to_pm>(),
    .cost = Cost{.flops_per_item = 8},
    .domain = finite(),
};

const Registration pm_to_rt = Entry<PmToRt>{
    .name = "transform.pm_to_rt",
    .upstream = "cuda_pm_to_rt",
    .doc = "Turns the (p, m) pair into radial and azimuthal components.",
    .axes = field_axes(),
    .reference = reference::pm_to_rt,
    .variants = baseline<cuda::pm_to_rt, cpu::pm_to_rt>(),
    .cost = Cost{.flops_per_item = 4},
    .domain = finite(),
};

}  // namespace
}  // namespace kassay::catalog
