// Texture and surface objects.
#include <cstdint>
#include <cstring>
#include <numeric>

#include "expect.cuh"

using Ints = std::vector<int>;
using Floats = std::vector<float>;

template <class T>
void fill_array(cudaArray_t array, std::vector<T> values) {
  cudaMemcpy3DParms copy = {};
  EXPECT_OK(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array));
  copy.extent.height += copy.extent.height == 0;
  copy.extent.depth += copy.extent.depth == 0;
  copy.srcPtr = make_cudaPitchedPtr(values.data(), copy.extent.width * sizeof(T), copy.extent.width,
                                    copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_OK(cudaMemcpy3D(&copy));
}

template <class T>
cudaResourceDesc array_of(cudaExtent extent, const std::vector<T>& values, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  EXPECT_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill_array(resource.res.array.array, values);
  return resource;
}

template <class Fetch>
__global__ void fetch_each(float* values, cudaTextureObject_t texture, Fetch fetch) {
  values[threadIdx.x] = fetch(texture, values[threadIdx.x]);
}

/// What `fetch` gives at each of these coordinates.
template <class Fetch>
Floats fetched(const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
               const Floats& places, Fetch fetch) {
  cudaTextureObject_t texture = 0;
  EXPECT_OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const Array<float> values(places);
  fetch_each<<<1, places.size()>>>(values.data(), texture, fetch);
  const Floats result = values.values();
  EXPECT_OK(cudaDestroyTextureObject(texture));
  return result;
}

cudaTextureDesc sampling(cudaTextureFilterMode filter,
                         cudaTextureAddressMode mode = cudaAddressModeClamp,
                         bool is_normalised = false) {
  cudaTextureDesc description = {{mode, mode, mode}, filter};
  description.normalizedCoords = is_normalised;
  return description;
}

void textures_of_one_dimension() {
  const cudaResourceDesc line = array_of<float>({4, 0, 0}, {10, 20, 30, 286});
  const auto at = [] __device__(cudaTextureObject_t t, float x) { return tex1D<float>(t, x); };
  const Floats outside = {-0.375F, -0.125F, 0.375F, 1.125F, 1.375F};
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeClamp, true), outside, at) ==
         Floats{10, 10, 20, 286, 286});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeBorder, true), outside, at) ==
         Floats{0, 0, 20, 0, 0});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeWrap, true), outside, at) ==
         Floats{30, 286, 20, 10, 20});
  EXPECT(fetched(line, sampling(cudaFilterModePoint, cudaAddressModeMirror, true), outside, at) ==
         Floats{20, 10, 20, 286, 30});
  // The weight of 2.6 is 26 / 256, not a tenth.
  EXPECT(fetched(line, sampling(cudaFilterModeLinear), {0.25F, 1, 1.75F, 2.6F}, at) ==
         Floats{10, 15, 22.5F, 56});

  cudaTextureDesc fractions = sampling(cudaFilterModePoint);
  fractions.readMode = cudaReadModeNormalizedFloat;
  EXPECT(fetched(array_of<signed char>({3, 0, 0}, {-128, 0, 127}), fractions, {0, 1, 2}, at) ==
         Floats{-1, 0, 1});

  const Array<short2> pairs({{1, -2}, {3, -4}});
  cudaResourceDesc linear = {cudaResourceTypeLinear};
  linear.res.linear = {pairs.data(), cudaCreateChannelDesc<short2>(), 2 * sizeof(short2)};
  const auto second = [] __device__(cudaTextureObject_t t, float i) -> float {
    return tex1Dfetch<short2>(t, static_cast<int>(i)).y;
  };
  EXPECT(fetched(linear, {}, {1, 0, 2}, second) == Floats{-4, -2, 0});
}

void textures_of_more_dimensions() {
  const Floats eight = {0, 1, 2, 3, 4, 5, 6, 7};
  const auto inside = [] __device__(cudaTextureObject_t t, float z) {
    return tex3D<float>(t, 1, 0.75F, z);
  };
  EXPECT(fetched(array_of({2, 2, 2}, eight), sampling(cudaFilterModeLinear), {0.5F, 1.25F},
                 inside) == Floats{1, 4});
  const auto layer = [] __device__(cudaTextureObject_t t, float i) {
    return tex2DLayered<float>(t, 1, 0.75F, static_cast<int>(i));
  };
  EXPECT(fetched(array_of({2, 2, 2}, eight, cudaArrayLayered), sampling(cudaFilterModeLinear),
                 {0, 1}, layer) == Floats{1, 5});
  const auto gather = [] __device__(cudaTextureObject_t t, float) {
    const float4 four = tex2Dgather<float4>(t, 1, 1);
    return 1000 * four.x + 100 * four.y + 10 * four.z + four.w;
  };
  EXPECT(fetched(array_of({2, 2, 0}, eight, cudaArrayTextureGather), sampling(cudaFilterModePoint),
                 {0}, gather) == Floats{2310});

  Floats faces(24);
  std::iota(faces.begin(), faces.end(), 0);
  const auto face = [] __device__(cudaTextureObject_t t, float number) {
    float direction[3] = {0.5F, 0.5F, 0.5F};
    direction[static_cast<int>(number) / 2] = static_cast<int>(number) % 2 == 0 ? 1 : -1;
    return texCubemap<float>(t, direction[0], direction[1], direction[2]);
  };
  EXPECT(fetched(array_of({2, 2, 6}, faces, cudaArrayCubemap),
                 sampling(cudaFilterModePoint, cudaAddressModeClamp, true), {0, 1, 2, 3, 4, 5},
                 face) == Floats{0, 5, 11, 13, 17, 20});

  cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  EXPECT_OK(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, {2, 2, 0}, 2));
  for (const int number : {0, 1}) {
    cudaArray_t level;
    EXPECT_OK(cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, number));
    fill_array(level, Floats(4, number == 0 ? 8 : 16));
  }
  cudaTextureDesc between = sampling(cudaFilterModePoint, cudaAddressModeClamp, true);
  between.mipmapFilterMode = cudaFilterModeLinear;
  between.maxMipmapLevelClamp = 1;
  between.disableTrilinearOptimization = 1;
  const auto at_level = [] __device__(cudaTextureObject_t t, float level) {
    return tex2DLod<float>(t, 0.25F, 0.25F, level);
  };
  EXPECT(fetched(mipmap, between, {0, 0.25F, 3}, at_level) == Floats{8, 10, 16});
  EXPECT_OK(cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap));
}

__global__ void use_surface(cudaSurfaceObject_t surface) {
  const int sum = surf2Dread<int>(surface, 40, 0, cudaBoundaryModeClamp) +
                  surf2Dread<int>(surface, 0, 2, cudaBoundaryModeZero);
  surf2Dwrite(10 * sum, surface, 0, 1);
  surf2Dwrite(-1, surface, 8, 0, cudaBoundaryModeZero);
}

void surfaces() {
  const cudaResourceDesc resource =
      array_of<int>({2, 2, 0}, {1, 2, 3, 4}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  EXPECT_OK(cudaCreateSurfaceObject(&surface, &resource));
  use_surface<<<1, 1>>>(surface);
  Ints back(4);
  EXPECT_OK(cudaMemcpy2DFromArray(back.data(), 8, resource.res.array.array, 0, 0, 8, 2,
                                  cudaMemcpyDeviceToHost));
  EXPECT(back == Ints{1, 2, 20, 4});
  EXPECT_OK(cudaDestroySurfaceObject(surface));
  EXPECT_OK(cudaFreeArray(resource.res.array.array));
}

int main() {
  require_device();
  textures_of_one_dimension();
  textures_of_more_dimensions();
  surfaces();
  return verdict();
}
