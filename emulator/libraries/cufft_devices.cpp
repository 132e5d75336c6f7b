// cuFFT's transforms across devices. The data is gathered, transformed and dealt out again.
#include <cstring>
#include <memory>
#include <utility>

#include "emulator/api/memory.hpp"
#include "emulator/api/operand.hpp"
#include "emulator/libraries/fft.hpp"

using namespace kassay::emulator;

namespace {

/// How dense data is dealt out: each device has a share of the middle of three axes.
class Shares {
 public:
  Shares(const FftPlan& plan, int format) : devices_(plan.devices.size()) {
    const FftShape& shape = *plan.shape;
    const bool is_by_columns =
        format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && shape.batch == 1 && shape.lengths.size() > 1;
    outer_ = is_by_columns ? shape.lengths[0] : 1;
    length_ = shape.batch > 1 ? shape.batch : shape.lengths[is_by_columns ? 1 : 0];
    inner_bytes_ = shape.data_bytes() / outer_ / length_;
  }

  size_t bytes_on(size_t device) const { return outer_ * run_on(device); }

  void gather(const cudaXtDesc& parts, void* whole) const {
    for_each_run(parts, &Operand::read, [&](const char* run, size_t offset, size_t bytes) {
      std::memcpy(static_cast<char*>(whole) + offset, run, bytes);
    });
  }
  void scatter(const void* whole, const cudaXtDesc& parts) const {
    for_each_run(parts, &Operand::write, [&](char* run, size_t offset, size_t bytes) {
      std::memcpy(run, static_cast<const char*>(whole) + offset, bytes);
    });
  }

 private:
  /// The first devices take what is left over.
  size_t run_on(size_t device) const {
    return (length_ + devices_ - 1 - device) / devices_ * inner_bytes_;
  }

  template <class Action>
  void for_each_run(const cudaXtDesc& parts, void (Operand::*check)(size_t, size_t) const,
                    Action action) const {
    for (size_t device = 0, start = 0; device < devices_; start += run_on(device++)) {
      char* const part = static_cast<char*>(parts.data[device]);
      (Operand("part", part, bytes_on(device)).*check)(0, bytes_on(device));
      for (size_t i = 0; i < outer_; ++i)
        action(part + i * run_on(device), i * length_ * inner_bytes_ + start, run_on(device));
    }
  }

  size_t devices_, outer_, length_, inner_bytes_;
};

template <class Action>
cufftResult with_shared_plan(const char* name, cufftHandle handle, Action action) {
  return with_plan(name, handle, [&](const FftPlan& plan) {
    if (!plan.shape || plan.devices.empty()) return CUFFT_INVALID_PLAN;
    if (plan.shape->has_real_input() || plan.shape->has_real_output() ||
        !plan.shape->in.extents.empty()) {
      throw unsupported("real or strided transforms across devices");
    }
    return action(plan);
  });
}

/// Runs after the default stream of each device, and the host waits for it.
void run_across(const char* name, const FftPlan& plan, std::function<void()> work) {
  if (is_capturing(library_stream(plan.stream)))
    throw unsupported("capturing a transform across devices");
  for (const int device : plan.devices) finish(enter(default_stream_of(device)).clock);
  submit(library_stream(plan.stream), task_named(name, cudaGraphNodeTypeMemcpy, std::move(work)));
  synchronise(library_stream(plan.stream));
}

template <class Real>
void transform_parts(const FftPlan& plan, const cudaLibXtDesc& in, cudaLibXtDesc& out,
                     int direction) {
  std::vector<Real> whole(2 * plan.shape->count());
  Shares(plan, in.subFormat).gather(*in.descriptor, whole.data());
  std::vector<double> dense(whole.begin(), whole.end());
  transform_dense(*plan.shape, direction, dense, dense.size());
  whole.assign(dense.begin(), dense.end());
  if (plan.shape->batch == 1) {
    out.subFormat = in.subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                        ? CUFFT_XT_FORMAT_INPLACE
                        : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  }
  Shares(plan, out.subFormat).scatter(whole.data(), *out.descriptor);
}

}  // namespace

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int* devices) {
  return with_plan(__func__, handle, [&](FftPlan& plan) {
    if (plan.shape) return CUFFT_INVALID_PLAN;
    if (count < 2 || count > most_devices) return CUFFT_INVALID_VALUE;
    if (!std::all_of(devices, devices + count, is_device)) return CUFFT_INVALID_DEVICE;
    plan.devices.assign(devices, devices + count);
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc** data, cufftXtSubFormat format) {
  return with_shared_plan(__func__, handle, [&](const FftPlan& plan) {
    if (format > CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
      throw unsupported("that format of a transform across devices");
    *data = new cudaLibXtDesc{.descriptor = new cudaXtDesc{}, .subFormat = format};
    cudaXtDesc& parts = *(*data)->descriptor;
    for (int& i = parts.nGPUs; std::cmp_less(i, plan.devices.size()); ++i) {
      parts.GPUs[i] = plan.devices[i];
      parts.size[i] = std::max(Shares(plan, CUFFT_XT_FORMAT_INPLACE).bytes_on(i),
                               Shares(plan, CUFFT_XT_FORMAT_INPLACE_SHUFFLED).bytes_on(i));
      const Buffer* const buffer = allocate_on(parts.GPUs[i], std::max<size_t>(parts.size[i], 1));
      if (buffer == nullptr) {
        cufftXtFree(std::exchange(*data, nullptr));
        return CUFFT_ALLOC_FAILED;
      }
      parts.data[i] = reinterpret_cast<void*>(buffer->start);
    }
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftXtFree(cudaLibXtDesc* data) {
  const std::unique_ptr<cudaLibXtDesc> owned(data);
  const std::unique_ptr<cudaXtDesc> parts(data->descriptor);
  const bool are_freed = std::all_of(parts->data, parts->data + parts->nGPUs,
                                     [](void* part) { return cudaFree(part) == cudaSuccess; });
  return are_freed ? CUFFT_SUCCESS : CUFFT_INTERNAL_ERROR;
}

/// A copy between devices restores the natural order.
cufftResult cufftXtMemcpy(cufftHandle handle, void* target, void* source, cufftXtCopyType kind) {
  return with_shared_plan(__func__, handle, [&](const FftPlan& plan) {
    if (kind > CUFFT_COPY_DEVICE_TO_DEVICE) return CUFFT_INVALID_VALUE;
    auto *const to = static_cast<cudaLibXtDesc*>(target), *const from =
                                                              static_cast<cudaLibXtDesc*>(source);
    run_across("cufftXtMemcpy", plan, [&] {
      if (kind == CUFFT_COPY_HOST_TO_DEVICE)
        return Shares(plan, to->subFormat).scatter(source, *to->descriptor);
      if (kind == CUFFT_COPY_DEVICE_TO_HOST)
        return Shares(plan, from->subFormat).gather(*from->descriptor, target);
      std::vector<char> whole(plan.shape->data_bytes());
      Shares(plan, from->subFormat).gather(*from->descriptor, whole.data());
      to->subFormat = CUFFT_XT_FORMAT_INPLACE;
      Shares(plan, to->subFormat).scatter(whole.data(), *to->descriptor);
    });
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftXtExecDescriptor(cufftHandle handle, cudaLibXtDesc* in, cudaLibXtDesc* out,
                                  int direction) {
  return with_shared_plan(__func__, handle, [&](const FftPlan& plan) {
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
    run_across("cufftXtExecDescriptor", plan, [&] {
      (plan.shape->is_double() ? transform_parts<double> : transform_parts<float>)(plan, *in, *out,
                                                                                   direction);
    });
    return CUFFT_SUCCESS;
  });
}
