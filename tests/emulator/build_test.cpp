// The two build steps: rewriting CUDA as C++, and isolating the result.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "emulator/rewriter/rewrite.hpp"
#include "tests/support/paths.hpp"

namespace kassay::testing {
namespace {

using emulator::rewrite;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

const std::string configured = "(::kassay::emulator::configure(1,2), ";

TEST(Rewriter, LeavesOrdinaryCodeAlone) {
  const std::string source = R"code(
    #pragma message "k<<<1, 2>>>() isn't code
    const char *a = "k<<<1, 2>>>(\")", *b = R"x(")__global__ )x", c = '"';
    int big = 1'000; A<B<C<int>>>(d); friend S& operator<<<T>(S&, T);
  )code";
  EXPECT_EQ(rewrite(source), source);
}

TEST(Rewriter, FindsWhereTheKernelExpressionStarts) {
  for (const std::string before : {"{ ", "{ return ", "{ if (a) ", "{ if (a > b) f(); else "}) {
    for (const std::string kernel : {"k", "::a::k<B<(1 > 2)>>", "(*k)", "t[i].k",
                                     "p->template k<1>", "pick(1)", "A<int>::k"}) {
      const std::string call = kernel + "(x)); }";
      EXPECT_EQ(rewrite(std::string(before).append(kernel).append("<<<1,2>>>(x); }")),
                std::string(before).append(configured).append(call));
    }
  }
}

TEST(Rewriter, KeepsEveryLineInPlace) {
  const std::string source =
      "__global__ void __launch_bounds__(1,\n2) k() {\n__shared__ int a,\nb[2];\n}\n"
      "void f() { k\n<<<1,\n2>>>\n(); asm(R\"(\nexit;\n)\"\n::); }\nint last;";
  const std::string output = rewrite(source);
  EXPECT_EQ(std::ranges::count(output, '\n'), std::ranges::count(source, '\n'));
  EXPECT_THAT(output, AllOf(HasSubstr("configure(1, 2)"), HasSubstr("launch_bounds(1, 2)")));
}

TEST(Rewriter, TellsDeviceFunctionsFromVariables) {
  EXPECT_THAT(rewrite("__device__ A<f(1)> operator+(A, A); auto l = [] __device__ { x; };"),
              AllOf(Not(HasSubstr("register_variable")), Not(HasSubstr("__device__"))));
  EXPECT_THAT(rewrite("__device__ A<1, 2> a = f<1, 2>(3), b[2] = {1 << 2}, c = 1 << 3;"),
              AllOf(HasSubstr("sizeof a,"), HasSubstr("sizeof b,"), HasSubstr("sizeof c,")));
}

TEST(Rewriter, NamesTheLineThatItCannotRewrite) {
  EXPECT_THAT([] { rewrite("# 7 \"k.cu\" 2\nint a;\n__shared__ int (p)[4];\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("k.cu:8: error")));
  EXPECT_THAT([] { rewrite("# 1 \"k.cu\"\n{ k<<<1, 2>>(); }"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("k.cu:1: error")));
}

TEST(Rewriter, RefusesWhatIsUnsupportedByName) {
  const auto expect_refusal = [](const std::string& line, const std::string& what) {
    EXPECT_THAT(
        [&] { rewrite("# 4 \"k.cu\"\nint cudaOwn(); void f() { cudaOwn();\n" + line + "\n}"); },
        ThrowsMessage<std::runtime_error>(
            HasSubstr("k.cu:5: error: the emulator does not support " + what)));
  };
  expect_refusal("check(cudaGraphicsMapResources(1, r));", "cudaGraphicsMapResources");
  expect_refusal("status = cusparseSpMV(h);", "cusparseSpMV");
  expect_refusal("cuMemAlloc(&p, 8);", "cuMemAlloc");
  EXPECT_THAT([] { rewrite("# 1 \"/opt/include/crt/host_defines.h\" 1\nint a;"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the toolkit's own headers")));
}

TEST(Rewriter, DropsTemplateArgumentsThatOnlyNvccTakes) {
  EXPECT_EQ(rewrite("template <class T> template <int N> void A<T>::f<N>() {}"),
            "template <class T> template <int N> void A<T>::f() {}");
  const std::string specialisation = "template <> template <> void A<int>::f<one>() {}";
  EXPECT_EQ(rewrite(specialisation), specialisation);
}

TEST(Rewriter, TellsPtxFromOtherAsm) {
  EXPECT_THAT(rewrite(R"({ asm volatile("exit;"); })"), HasSubstr("exit_thread()"));
  const std::string harmless = R"(int f() asm("g.1"); void h() {
    asm volatile("" ::: "memory"); asm("1: lock; xaddl %0, %1; jnz 1b;" : "+r"(a), "+m"(b)); })";
  EXPECT_EQ(rewrite(harmless), harmless);
}

TEST(Rewriter, LeavesARefusalInPlaceOfUnsupportedPtx) {
  const auto expect_refusal = [](const std::string& ptx, const std::string& what) {
    EXPECT_THAT(rewrite("{ asm(\"" + ptx + "\" : \"=r\"(x)); }"), HasSubstr("refuse(\"" + what));
  };
  expect_refusal("wgmma.fence.sync.aligned;", "the PTX instruction wgmma.fence.sync.aligned");
  expect_refusal("prmt.b32.f4e %0, 1, 2, 3;", "the PTX instruction prmt.b32.f4e");
  expect_refusal("min.f32 %0, 1.0, 2.0, 3.0;", "the PTX instruction min.f32");
  expect_refusal("mov.u32 %0, %%envreg1;", "the name %envreg1 in PTX");
  expect_refusal("bra elsewhere;", "a PTX branch out of its asm statement");
}

TEST(Isolation, LeavesOneGlobalSymbolAndNoSanitizerNames) {
  std::ifstream listing(shared_file("global_symbols.txt"));
  std::vector<std::string> defined, undefined;
  for (std::string line; std::getline(listing, line);) {
    const std::size_t space = line.find(' ');
    if (line.ends_with(':')) continue;  // The name of the archive's member.
    const bool is_undefined = line[space + 1] == 'U' || line[space + 1] == 'w';
    (is_undefined ? undefined : defined).push_back(line.substr(0, space));
  }
  EXPECT_THAT(defined, ::testing::ElementsAre("kassay_emulated_planted_faults"));
  EXPECT_THAT(undefined, ::testing::Contains("kassay_device_tsan_read8"));
  EXPECT_THAT(undefined,
              ::testing::Each(Not(::testing::ContainsRegex("^(__tsan|__ubsan|cuda|mem)"))));
}

}  // namespace
}  // namespace kassay::testing
