// Inline PTX, against values that are worked out from its manual.
#include <cstdint>

#include "check.cuh"

namespace {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// The result of an instruction, whose output has the constraint `out`.
#define PTX(T, out, text, ...)                     \
  [&] {                                            \
    T result;                                      \
    asm(text ";" : "=" out(result) : __VA_ARGS__); \
    return result;                                 \
  }()
#define WORD(text) PTX(u32, "r", text, )
#define LONG(text) PTX(u64, "l", text, )
#define HALF(text) PTX(u16, "h", text, )
#define REAL(text) PTX(float, "f", text, )

__global__ void integers() {
  CHECK(WORD("add.s32 %0, 2147483647, 1") == 0x80000000);
  CHECK(WORD("add.sat.s32 %0, 2147483647, 1") == 0x7FFFFFFF);
  CHECK(WORD("sub.sat.s32 %0, -2147483647, 5") == 0x80000000);
  CHECK(WORD("mul.hi.s32 %0, -2, 3") == 0xFFFFFFFF);
  CHECK(WORD("mul.hi.u32 %0, 0xFFFFFFFE, 3") == 2);
  CHECK(LONG("mul.wide.s32 %0, -65536, 65536") == 0xFFFFFFFF00000000);
  CHECK(LONG("mad.wide.u32 %0, 65536, 65536, 7") == 0x100000007);
  CHECK(LONG("mul.hi.u64 %0, 0x8000000000000000, 6") == 3);
  CHECK(WORD("mad24.lo.s32 %0, 0xFFFFFF, 5, 6") == 1);
  CHECK(WORD("div.s32 %0, -7, 2") == 0xFFFFFFFD && WORD("rem.s32 %0, -7, 2") == 0xFFFFFFFF);
  CHECK(WORD("abs.s32 %0, -5") == 5 && WORD("sad.u32 %0, 3, 10, 1") == 8);
  CHECK(WORD("min.s32 %0, -1, 1") == 0xFFFFFFFF && WORD("min.u32 %0, -1, 1") == 1);
  CHECK(WORD("dp4a.s32.u32 %0, 0x01FF0203, 0x0AFF0101, 1000") == 1000 + 10 - 255 + 2 + 3);
}

__global__ void bits() {
  CHECK(WORD("shl.b32 %0, 1, 32") == 0 && WORD("shr.s32 %0, -4, 40") == 0xFFFFFFFF);
  CHECK(WORD("shr.u32 %0, 0x80000000, 31") == 1);
  CHECK(WORD("shf.l.wrap.b32 %0, 0xA0000000, 1, 36") == 0x1A);
  CHECK(WORD("shf.r.clamp.b32 %0, 5, 6, 40") == 6);
  CHECK(WORD("bfe.u32 %0, 0xABCD, 4, 8") == 0xBC && WORD("bfe.s32 %0, 0xABCD, 4, 8") == 0xFFFFFFBC);
  CHECK(WORD("bfe.u32 %0, 0xF0000000, 28, 16") == 0xF && WORD("bfe.u32 %0, 7, 0, 0") == 0);
  CHECK(WORD("bfi.b32 %0, 0x12, 0xFFFF, 4, 4") == 0xFF2F);
  CHECK(WORD("bfind.u32 %0, 0x10") == 4 && WORD("bfind.s32 %0, -1") == 0xFFFFFFFF);
  CHECK(WORD("bfind.shiftamt.u32 %0, 0x10") == 27 && WORD("clz.b64 %0, 1") == 63);
  CHECK(WORD("brev.b32 %0, 6") == 0x60000000 && WORD("popc.b32 %0, -1") == 32);
  CHECK(WORD("prmt.b32 %0, 0x33221180, 0x77665544, 0x8071") == 0xFF807711);
  CHECK(WORD("lop3.b32 %0, 0xC, 0xA, 0x1, (0xF0 & 0xCC) | 0xAA") == 9);
  CHECK(WORD("bmsk.clamp.b32 %0, 4, 8") == 0xFF0);
}

__global__ void reals() {
  CHECK(REAL("add.rn.f32 %0, 1.0, 1e-10") == 1 &&
        REAL("add.rp.f32 %0, 1.0, 1e-10") == 1 + 0x1p-23f);
  CHECK(REAL("fma.rm.f32 %0, 0f3F800000, -1e-10, 1.0") == 1 - 0x1p-24f);
  CHECK(REAL("mul.sat.f32 %0, 3.0, 0.5") == 1 && REAL("add.ftz.f32 %0, 0f00000001, 0.0") == 0);
  CHECK(REAL("max.f32 %0, 0f7FFFFFFF, 2.0") == 2 && isnan(REAL("max.NaN.f32 %0, 0f7FFFFFFF, 2.0")));
  CHECK(fabsf(REAL("ex2.approx.ftz.f32 %0, 3.0") - 8) < 1e-5f);
  CHECK(REAL("copysign.f32 %0, -1.0, 2.0") == -2);
  CHECK(PTX(double, "d", "div.rz.f64 %0, %1, 10.0", "d"(1.0)) == 0x1.9999999999999p-4);
  CHECK(PTX(u32, "r", "fma.rn.f16x2 %0, %1, %1, %1", "r"(0x40003C00)) == 0x46004000);
  CHECK(WORD("set.ltu.u32.f32 %0, 0f7FFFFFFF, 1.0") == 0xFFFFFFFF);
  CHECK(WORD("set.ne.u32.f32 %0, 0f7FFFFFFF, 1.0") == 0);
}

__global__ void conversions() {
  CHECK(WORD("cvt.rni.s32.f32 %0, 2.5") == 2 && WORD("cvt.rmi.s32.f32 %0, -0.5") == 0xFFFFFFFF);
  CHECK(WORD("cvt.rzi.u32.f32 %0, -3.0") == 0 && WORD("cvt.rzi.s8.f32 %0, -300.0") == 0xFFFFFF80);
  CHECK(WORD("cvt.sat.u8.s32 %0, 300") == 255 && WORD("cvt.s32.s8 %0, 0x1FF") == 0xFFFFFFFF);
  CHECK(REAL("cvt.rp.f32.s32 %0, 16777217") == 16777218 && REAL("cvt.rpi.f32.f32 %0, 1.25") == 2);
  CHECK(HALF("cvt.rn.f16.f32 %0, 65520.0") == 0x7C00 &&
        HALF("cvt.rz.f16.f32 %0, 65520.0") == 0x7BFF);
  CHECK(WORD("cvt.rn.bf16x2.f32 %0, 1.0, -2.0") == 0x3F80C000);
  CHECK(WORD("cvt.rna.tf32.f32 %0, 0f3F801000") == 0x3F802000);
  CHECK(HALF("cvt.rn.satfinite.e4m3x2.f32 %0, 1000.0, 1.5") == 0x7E3C);
  CHECK(PTX(u32, "r", "mov.b64 {_, %0}, %1", "l"(0x500000003)) == 5);
  CHECK(PTX(u64, "l", "mov.b64 %0, {%1, %2}", "r"(-1), "r"(2)) == 0x2FFFFFFFF);
}

__global__ void statements(u32 count) {
  u32 low = 0xFFFFFFFF, high = 1;
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(low) : "n"(2));
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(high));
  CHECK(low == 1 && high == 2);
  asm("sub.cc.u32 %0, %0, 2; subc.u32 %1, %1, 0;" : "+r"(low), "+r"(high));
  CHECK(low == 0xFFFFFFFF && high == 1);

  u32 sum = 0;
  asm("{ .reg .pred %%p<2>; .reg .u32 i;  // Sums the odd numbers.\n"
      "  mov.u32 i, 0;\n"
      "again:\n"
      "  { .reg .u32 odd; and.b32 odd, i, 1; setp.eq.u32 %%p0, odd, 0; }\n"
      "  @!%%p0 add.u32 %0, %0, i;\n"
      "  add.u32 i, i, 1; setp.ge.u32 %%p0|%%p1, i, %1;\n"
      "  @%%p1 bra again; }"
      : "+r"(sum)
      : "r"(count));
  CHECK(sum == 25);

  asm volatile(".reg .u32 kept;");
  if (count != 0)
    asm volatile("mul.lo.u32 kept, %0, %0;" ::"r"(count));
  else
    __trap();
  asm volatile("mov.u32 %0, kept;" : "=r"(sum));
  CHECK(sum == 100);

  float hidden = 1.5f;
  asm volatile("" : "+f"(hidden));
  CHECK(hidden == 1.5f);

  if (count == 0) asm volatile("pmevent 1;");  // Unsupported, and not reached.
  asm volatile("exit;");
  CHECK(false);
}

__global__ void memory(u32* words) {
  __shared__ __align__(16) u32 tile[4];
  const auto shared = static_cast<u32>(__cvta_generic_to_shared(tile));
  u32 a, b, c, d;
  asm volatile("st.global.v4.u32 [%0], {1, 2, 3, 0x80};" ::"l"(words) : "memory");
  asm volatile("ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
               : "l"(words)
               : "memory");
  CHECK(a == 1 && b == 2 && c == 3 && d == 0x80);
  asm volatile("ld.s8 %0, [%1 + 3 * 4];" : "=r"(a) : "l"(words) : "memory");
  CHECK(a == 0xFFFFFF80);
  asm volatile("st.shared.u32 [%0 + %1], 7;" ::"r"(shared), "n"(8) : "memory");
  asm volatile("atom.shared.inc.u32 %0, [%1 + 8], 7;" : "=r"(a) : "r"(shared) : "memory");
  CHECK(a == 7 && tile[2] == 0);
  asm volatile("atom.acq_rel.gpu.cas.b32 %0, [%1], 1, 9; red.global.max.s32 [%1 + 4], -1;"
               : "=r"(a)
               : "l"(words)
               : "memory");
  CHECK(a == 1 && words[0] == 9 && words[1] == 2);
  CHECK(__isShared(tile) && __isGlobal(words) && !__isShared(words));
}

/// The first block waits for the second.
__global__ void handover(u32* words) {
  if (blockIdx.x == 1) {
    words[1] = 42;
    asm volatile("st.release.gpu.u32 [%0], 77;" ::"l"(words) : "memory");
    return;
  }
  for (u32 flag = 0; flag != 77;)  // NOLINT(bugprone-infinite-loop)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(flag) : "l"(words) : "memory");
  CHECK(words[1] == 42);
}

__global__ void threads() {
  const u32 lane = WORD("mov.u32 %0, %%laneid");
  CHECK(lane == threadIdx.x % 32 && WORD("mov.u32 %0, %%ntid.x") == 64);
  CHECK(WORD("mov.u32 %0, %%lanemask_lt") == (1U << lane) - 1);
  u32 value = 0, is_inside = 0;
  asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %2, 3, 0x181F, -1; selp.u32 %1, 1, 0, p; }"
               : "=r"(value), "=r"(is_inside)
               : "r"(lane));
  CHECK(is_inside == (lane % 8 < 5) && value == lane + 3 * is_inside);
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 4; vote.sync.ballot.b32 %0, !p, -1; }"
               : "=r"(value)
               : "r"(lane));
  CHECK(value == 0xFFFFFFF0);
  asm volatile("redux.sync.add.u32 %0, %1, -1;" : "=r"(value) : "r"(lane));
  CHECK(value == 496);

  __shared__ u32 passed[32];
  if (threadIdx.x >= 32) {
    passed[lane] = 2 * lane;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    CHECK(passed[31 - lane] == 62 - 2 * lane);
  }
}

__global__ void copies(const u32* words) {
  __shared__ __align__(16) u32 tile[8];
  __shared__ u64 barrier;
  const auto target = static_cast<u32>(__cvta_generic_to_shared(tile));
  const auto at = static_cast<u32>(__cvta_generic_to_shared(&barrier));
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16, 8; cp.async.commit_group; cp.async.wait_group "
      "0;" ::"r"(target),
      "l"(words)
      : "memory");
  CHECK(tile[1] == 42 && tile[2] == 0);
  asm volatile(
      "{ .reg .pred p; setp.eq.u32 p, 1, 1; cp.async.ca.shared.global [%0], [%1], 4, p; "
      "cp.async.wait_all; }" ::"r"(target),
      "l"(words)
      : "memory");
  CHECK(tile[0] == 0);
  asm volatile(
      "{ .reg .pred done;\n"
      "mbarrier.init.shared.b64 [%2], 1; fence.proxy.async;\n"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%2], 16;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0 + 16], [%1], 16, "
      "[%2];\n"
      "wait: mbarrier.try_wait.parity.shared.b64 done, [%2], 0; @!done bra wait; }" ::"r"(target),
      "l"(words), "r"(at)
      : "memory");
  CHECK(tile[4] == 77 && tile[7] == 0x80);
}

__device__ int a_at(int row, int k) { return (row * 3 + k) % 7 - 3; }
__device__ int b_at(int k, int column) { return (k * 5 + column * column) % 9 - 4; }

__global__ void matrices() {
  __shared__ __align__(16) u16 a[16][16], b[16][8];
  const int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) {
    asm("cvt.rn.f16.s32 %0, %1;" : "=h"(a[i / 16][i % 16]) : "r"(a_at(i / 16, i % 16)));
    if (i < 128) asm("cvt.rn.f16.s32 %0, %1;" : "=h"(b[i / 8][i % 8]) : "r"(b_at(i / 8, i % 8)));
  }
  __syncwarp();
  float d[4];
  asm volatile(
      "{ .reg .b32 a<4>, b<2>;\n"
      "ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%4];\n"
      "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {b0, b1}, [%5];\n"
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {a0, a1, a2, a3}, {b0, "
      "b1}, {%6, %6, %6, %6}; }"
      : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
      : "l"(&a[lane % 16][lane / 16 * 8]), "l"(b[lane % 16]), "f"(0.5f)
      : "memory");
  for (int i = 0; i < 4; ++i) {
    int sum = 0;
    for (int k = 0; k < 16; ++k)
      sum += a_at(lane / 4 + i / 2 * 8, k) * b_at(k, lane % 4 * 2 + i % 2);
    CHECK(d[i] == sum + 0.5f);
  }
}

}  // namespace

int main() {
  require_device();
  u32* words = nullptr;
  cudaMalloc(&words, 16);
  integers<<<1, 1>>>();
  bits<<<1, 1>>>();
  reals<<<1, 1>>>();
  conversions<<<1, 1>>>();
  statements<<<1, 2>>>(10);
  memory<<<1, 1>>>(words);
  handover<<<2, 1>>>(words);
  threads<<<1, 64>>>();
  copies<<<1, 1>>>(words);
  matrices<<<1, 32>>>();
  return verdict();
}
