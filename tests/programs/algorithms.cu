// The real Thrust and CUB, on enough items for several blocks. Sound use gives no finding.
#include <thrust/device_vector.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cub/device/device_run_length_encode.cuh>
#include <numeric>

#include "expect.cuh"

namespace {

using Numbers = std::vector<int>;
using OnDevice = thrust::device_vector<int>;

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

/// Thrust cannot tell that a radix sort would do, and so merges.
struct IsLess {
  __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};

Numbers on_host(const OnDevice& numbers) {
  Numbers copy(numbers.size());
  thrust::copy(numbers.begin(), numbers.end(), copy.begin());
  return copy;
}

void sort(const Numbers& numbers, const Numbers& sorted) {
  OnDevice by_radix = numbers, by_merging = numbers;
  thrust::sort(by_radix.begin(), by_radix.end());
  thrust::sort(by_merging.begin(), by_merging.end(), IsLess());
  EXPECT(on_host(by_radix) == sorted && on_host(by_merging) == sorted);
}

void scan(Numbers numbers) {
  OnDevice sums = numbers;
  thrust::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  EXPECT(on_host(sums) == numbers);
}

void select_in_place(Numbers sorted) {
  OnDevice even = sorted, distinct = sorted, keys = sorted, values = sorted;
  even.erase(thrust::remove_if(even.begin(), even.end(), IsOdd()), even.end());
  distinct.erase(thrust::unique(distinct.begin(), distinct.end()), distinct.end());
  values.erase(thrust::unique_by_key(keys.begin(), keys.end(), values.begin()).second,
               values.end());
  EXPECT(on_host(even).size() + std::count_if(sorted.begin(), sorted.end(), IsOdd()) ==
         sorted.size());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  EXPECT(on_host(distinct) == sorted && on_host(values) == sorted);
}

void find_runs(const Numbers& sorted) {
  const Array<int> in(sorted), starts(1000), lengths(1000), runs(1);
  const auto find = [&](void* scratch, size_t& bytes) {
    EXPECT_OK(cub::DeviceRunLengthEncode::NonTrivialRuns(scratch, bytes, in.data(), starts.data(),
                                                         lengths.data(), runs.data(),
                                                         static_cast<int>(sorted.size())));
  };
  size_t bytes = 0;
  find(nullptr, bytes);
  find(Array<char>(bytes).data(), bytes);
  EXPECT(runs.values()[0] == 1000 && lengths.values() == Numbers(1000, 20));
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  require_device();
  Numbers numbers(20000);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = i * 377 % 1000;
  Numbers sorted = numbers;
  std::sort(sorted.begin(), sorted.end());
  sort(numbers, sorted);
  scan(numbers);
  select_in_place(sorted);
  find_runs(sorted);
  return verdict();
}
