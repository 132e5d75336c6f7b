#include "emulator/rewriter/ptx_table.hpp"

#include <map>

namespace kassay::emulator::ptx {
namespace {

// Parts of patterns.
#define SIGNED "s16|s32|s64"
#define INTEGER SIGNED "|u16|u32|u64"
#define BITS "b16|b32|b64"
#define REAL "f32|f64|f16|f16x2|bf16|bf16x2"
#define SCALAR INTEGER "|" BITS "|f32|f64"
#define NUMBER INTEGER "|s8|u8|f32|f64|f16|bf16"
#define PAIR "f16x2|bf16x2|e4m3x2|e5m2x2"
#define ROUNDED " ?rn|rz|rm|rp ?ftz"
#define COMPARISON " eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan ?ftz"
#define SPACE " ?global|shared|local|const"
#define SCOPE " ?cta ~cluster|gpu|sys"
#define UPDATE " and|or|xor|add|inc|dec|min|max|exch"
#define ORDER " ?relaxed|acquire|release|acq_rel" SCOPE
#define MBARRIER " =b64 ?shared ~relaxed|acquire|release ~cta|cluster"

std::vector<Rule> arithmetic() {
  return {
      {"add " INTEGER " ?sat|cc", "=@add($1, $2)"},
      {"sub " INTEGER " ?sat|cc", "=@sub($1, $2)"},
      {"addc " INTEGER " ?cc", "=@add($1, $2, #carry())"},
      {"subc " INTEGER " ?cc", "=@sub($1, $2, #carry())"},
      {"mul " INTEGER " lo|hi|wide", "=@mul($1, $2)"},
      {"mad " INTEGER " lo|hi|wide ?sat|cc", "=@mad($1, $2, $3)"},
      {"madc " INTEGER " lo|hi ?cc", "=@mad($1, $2, $3, #carry())"},
      {"mul24 s32|u32 lo|hi", "=@mad24($1, $2, 0)"},
      {"mad24 s32|u32 lo|hi", "=@mad24($1, $2, $3)"},
      {"div " INTEGER, "=@divide($1, $2)"},
      {"rem " INTEGER, "=@remainder($1, $2)"},
      {"sad " INTEGER, "=@sad($1, $2, $3)"},
      {"abs " SIGNED, "=@sad($1, 0, 0)"},
      {"neg " SIGNED, "=@sub(0, $1)"},
      {"dp4a s32|u32 s32|u32", "=@dp4a($1, $2, $3)"},
      {"dp2a s32|u32 s32|u32 lo|hi", "=@dp2a($1, $2, $3)"},
      {"min " INTEGER "|" REAL " ?ftz ?NaN|relu", "=@extreme(-1, $1, $2)"},
      {"max " INTEGER "|" REAL " ?ftz ?NaN|relu", "=@extreme(1, $1, $2)"},
      {"min =s16x2", "=::__vmins2($1, $2)"},
      {"min =u16x2", "=::__vminu2($1, $2)"},
      {"max =s16x2", "=::__vmaxs2($1, $2)"},
      {"max =u16x2", "=::__vmaxu2($1, $2)"},
      {"add =s16x2|u16x2", "=::__vadd2($1, $2)"},
      {"vabsdiff4 =u32 =u32 =u32 =add", "=::__vsadu4($1, $2) + $3.bits"},
      {"add " REAL ROUNDED " ?sat", "=@real(::kassay::emulator::Sum{}, $1, $2)"},
      {"sub " REAL ROUNDED " ?sat", "=@real(::kassay::emulator::Difference{}, $1, $2)"},
      {"mul " REAL ROUNDED " ?sat", "=@real(::kassay::emulator::Product{}, $1, $2)"},
      {"div f32|f64" ROUNDED " ~approx|full", "=@real(::kassay::emulator::Quotient{}, $1, $2)"},
      {"rcp f32|f64" ROUNDED " ~approx", "=@real(::kassay::emulator::Reciprocal{}, $1)"},
      {"sqrt f32|f64" ROUNDED " ~approx", "=@real(::kassay::emulator::Root{}, $1)"},
      {"fma " REAL ROUNDED " ?sat|relu", "=@fma($1, $2, $3)"},
      {"mad f32|f64" ROUNDED " ?sat", "=@fma($1, $2, $3)"},
      {"abs " REAL " ?ftz", "=@magnitude($1)"},
      {"neg " REAL " ?ftz", "=@negate($1)"},
      {"copysign f32|f64", "=#as<#$A>(__builtin_copysign(@as($2), @as($1)))"},
      {"rsqrt f32|f64 =approx ?ftz", "=@rsqrt($1)"},
      {"sin f32 =approx ?ftz", "=@sine($1)"},
      {"cos f32 =approx ?ftz", "=@cosine($1)"},
      {"lg2 f32 =approx ?ftz", "=@lg2($1)"},
      {"ex2 " REAL " =approx ?ftz", "=@ex2($1)"},
      {"tanh " REAL " =approx", "=@tanh($1)"},
  };
}

std::vector<Rule> logic() {
  return {
      {"and pred|" BITS, "=$1.bits & $2.bits"},
      {"or pred|" BITS, "=$1.bits | $2.bits"},
      {"xor pred|" BITS, "=$1.bits ^ $2.bits"},
      {"not pred", "=$1.bits ^ 1"},
      {"not " BITS, "=~$1.bits"},
      {"cnot " BITS, "=@as($1) == 0"},
      {"lop3 =b32", "=#lop3($1, $2, $3, $4)"},
      {"shl " BITS, "=@shl($1, $2)"},
      {"shr " BITS "|" INTEGER, "=@shr($1, $2)"},
      {"shf =b32 l|r ?clamp ~wrap", "=@shf($1, $2, $3)"},
      {"bfe " INTEGER, "=@bfe($1, $2, $3)"},
      {"bfi b32|b64", "=@bfi($1, $2, $3, $4)"},
      {"bfind " INTEGER " ?shiftamt", "=@bfind($1)"},
      {"bmsk =b32 ?clamp ~wrap", "=@bmsk($1, $2)"},
      {"brev b32|b64", "=@brev($1)"},
      {"clz b32|b64", "=@clz($1)"},
      {"popc b32|b64", "=::__popcll(@as($1))"},
      {"fns =b32", "=::__fns($1, $2, $3)"},
      {"prmt =b32", "=#prmt($1, $2, $3)"},
      {"setp " SCALAR "|f16|bf16" COMPARISON, "=@setp($1, $2)"},
      {"setp " SCALAR "|f16|bf16" COMPARISON " and|or|xor", "=@setp($1, $2, $3)"},
      {"set u32|s32|f32 " SCALAR "|f16|bf16" COMPARISON, "=@set($1, $2)"},
      {"set u32|s32|f32 " SCALAR "|f16|bf16" COMPARISON " and|or|xor", "=@set($1, $2, $3)"},
      {"selp " SCALAR, "=$3.bits % 2 != 0 ? $1 : $2"},
      {"slct " SCALAR " s32|f32 ?ftz", "=@slct($1, $2, $3)"},
      {"testp f32|f64 finite|infinite|number|notanumber|normal|subnormal", "=@testp($1)"},
      {"mov pred|" SCALAR, "=@mov($#, $1)"},
      {"cvt " NUMBER "|tf32 " NUMBER " ?rn|rz|rm|rp|rna|rni|rzi|rmi|rpi ?ftz ?sat ?relu ?satfinite",
       "=@cvt($1)"},
      {"cvt " PAIR " " PAIR " ?rn ?relu ?satfinite", "=@cvt($1)"},
      {"cvt " PAIR " f32 ?rn|rz ?relu ?satfinite", "=@cvt($1, $2)"},
  };
}

std::vector<Rule> memory() {
  return {
      {"ld " SCALAR "|b8|s8|u8" SPACE
       " ?v2|v4 ?volatile|relaxed|acquire ?nc ?cg|cv ~weak|mmio|ca|cs|lu" SCOPE,
       "=@ld($1)"},
      {"ldu " SCALAR "|b8|s8|u8" SPACE " ?v2|v4", "=@ld($1)"},
      {"st " SCALAR "|b8|s8|u8" SPACE
       " ?v2|v4 ?volatile|relaxed|release ~weak|mmio|wb|cg|cs|wt" SCOPE,
       "@st($0, $1)"},
      {"atom " SCALAR "|" REAL UPDATE SPACE ORDER " ~noftz", "=@atom($1, $2)"},
      {"atom " BITS " cas" SPACE ORDER, "=@atom($1, $2, $3)"},
      {"red " SCALAR "|" REAL UPDATE SPACE ORDER " ~noftz", "@atom($0, $1)"},
      {"fence ~sc|acq_rel|acquire|release" SCOPE " ~mbarrier_init|sync_restrict::shared",
       "@fence()"},
      {"membar ?cta ~gl|sys", "@fence()"},
      {"cvta =u32|u64 =to" SPACE, "=@address($1)"},
      {"cvta =u32|u64" SPACE, "=@pointer($1)"},
      {"isspacep global|shared|local|const", "=@isspacep($1)"},
      {"mapa =u32|u64 ?shared", "=@address(::__cluster_map_shared_rank(@pointer($1), $2))"},
      {"getctarank =u32|u64 ?shared", "=::__cluster_query_shared_rank(@pointer($1))"},
      // Caches and proxies change no result.
      {"fence =proxy ~alias|async|async::generic ~global|shared", ""},
      {"prefetch ~global|local", "#unused($0)"},
      {"prefetchu", "#unused($0)"},
      {"applypriority ~global", "#unused($0, $1)"},
      {"createpolicy =b64 =fractional", "=0"},
      {"createpolicy =b64 =fractional", "=(#unused($1), 0)"},

      {"cp =async =ca|cg shared =global",
       "::kassay::emulator::copy_async(@pointer($0), $1, #as<#u32>($2), #as<#u32>($2))"},
      {"cp =async =ca|cg shared =global",
       "::kassay::emulator::copy_async(@pointer($0), $1, #as<#u32>($2), #as<#u32>($3))"},
      {"cp =async =commit_group", "::kassay::emulator::commit_copies()"},
      {"cp =async =wait_group", "::kassay::emulator::wait_for_copies($0)"},
      {"cp =async =wait_all",
       "::kassay::emulator::commit_copies(), ::kassay::emulator::wait_for_copies(0)"},
      {"cp =b64 =async =mbarrier =arrive ?shared",
       "::kassay::emulator::end_copies_with(@pointer($0))"},
      {"cp =b64 =async =mbarrier =arrive =noinc ?shared",
       "::kassay::emulator::end_copies_with(@pointer($0)), @arrive($0, 1, false)"},
      {"cp =async =bulk shared =global =mbarrier::complete_tx::bytes",
       "::kassay::emulator::copy_in_bulk(@pointer($0), $1, #as<#u32>($2), @pointer($3))"},

      {"mbarrier" MBARRIER " =init", "::kassay::emulator::start_mbarrier(@pointer($0), $1)"},
      {"mbarrier" MBARRIER " =inval", "::kassay::emulator::end_mbarrier(@pointer($0))"},
      {"mbarrier" MBARRIER " =expect_tx",
       "::kassay::emulator::expect_at_mbarrier(@pointer($0), #as<#u32>($1))"},
      {"mbarrier" MBARRIER " =complete_tx",
       "::kassay::emulator::expect_at_mbarrier(@pointer($0), -#as<#s32>($1))"},
      {"mbarrier" MBARRIER " =arrive", "=@arrive($1, 1, false)"},
      {"mbarrier" MBARRIER " =arrive ~noComplete", "=@arrive($1, $2, false)"},
      {"mbarrier" MBARRIER " =arrive =expect_tx", "=@arrive($1, 1, false, $2)"},
      {"mbarrier" MBARRIER " =arrive_drop", "=@arrive($1, 1, true)"},
      {"mbarrier" MBARRIER " =arrive_drop ~noComplete", "=@arrive($1, $2, true)"},
      {"mbarrier" MBARRIER " =arrive_drop =expect_tx", "=@arrive($1, 1, true, $2)"},
      {"mbarrier" MBARRIER " =test_wait|try_wait ~parity",
       "=::kassay::emulator::test_mbarrier(@pointer($1), $2.bits % 2)"},
      {"mbarrier" MBARRIER " =try_wait ~parity",
       "=(#unused($3), ::kassay::emulator::test_mbarrier(@pointer($1), $2.bits % 2))"},
      {"mbarrier =b64 =pending_count", "=$1.bits >> 32"},
  };
}

std::vector<Rule> threads() {
  std::vector<Rule> rules = {
      {"shfl =b32 =sync idx|up|down|bfly", "=@shfl($1, $2, $3, $4)"},
      {"vote =b32 =sync =ballot", "=::__ballot_sync($2, $1.bits % 2)"},
      {"vote =pred =sync =any", "=::__any_sync($2, $1.bits % 2)"},
      {"vote =pred =sync =all", "=::__all_sync($2, $1.bits % 2)"},
      {"vote =pred =sync =uni", "=::__uni_sync($2, $1.bits % 2)"},
      {"match b32|b64 =sync =any", "=@match_any($1, $2)"},
      {"match b32|b64 =sync =all", "=@match_all($1, $2)"},
      {"redux b32|s32|u32 =sync add|min|max|and|or|xor", "=@redux($1, $2)"},
      {"activemask =b32", "=::__activemask()"},
      {"elect =sync", "=#elect($1)"},
      {"bar =warp =sync", "::__syncwarp($0)"},
      // Unless it is aligned, threads may meet at different instructions.
      {"barrier =sync ~cta", "#bar($0, false, 0)"},
      {"barrier =cluster =arrive ~release|relaxed ~aligned", "::__cluster_barrier_arrive()"},
      {"barrier =cluster =wait ~acquire ~aligned", "::__cluster_barrier_wait()"},
      {"nanosleep =u32", "::__nanosleep($0)"},
      {"exit", "::kassay::emulator::exit_thread()"},
      {"trap", "::__trap()"},
      {"brkpt", "::__trap()"},
      // Kernels run in order, and registers are plenty.
      {"griddepcontrol =launch_dependents|wait", ""},
      {"setmaxnreg =u32 =inc|dec =sync =aligned", "#unused($0)"},
      {"ldmatrix =b16 =sync =aligned =m8n8 x1|x2|x4 ?trans ?shared", "=@ldmatrix($1)"},
      {"stmatrix =b16 =sync =aligned =m8n8 x1|x2|x4 ?trans ?shared", "@stmatrix($0, $1)"},
      {"movmatrix =b16 =sync =aligned =m8n8 =trans", "=#movmatrix($1)"},
  };
  const std::string meet = "::kassay::emulator::meet_at_barrier";
  for (const std::string name : {"bar", "barrier"}) {
    const auto add = [&](const std::string& pattern, const std::string& code) {
      rules.push_back({name + pattern + " ~cta ~aligned", code});
    };
    add(" =sync", "#bar($0)");
    add(" =sync", meet + "($0, $1, true)");
    add(" =arrive", meet + "($0, $1, false)");
    add(" =u32 =red =popc", "=#bar($1, $2.bits % 2)");
    add(" =pred =red =or", "=#bar($1, $2.bits % 2) != 0");
    add(" =pred =red =and", "=#bar($1, $2.bits % 2 == 0) == 0");
    add(" =u32 =red =popc", '=' + meet + "($1, $2, true, $3.bits % 2)");
    add(" =pred =red =or", '=' + meet + "($1, $2, true, $3.bits % 2) != 0");
    add(" =pred =red =and", '=' + meet + "($1, $2, true, $3.bits % 2 == 0) == 0");
  }
  return rules;
}

std::vector<Rule> matrix_products() {
  std::vector<Rule> rules;
  const auto add = [&](int m, int k, const std::string& types, const std::string& word,
                       bool is_finite) {
    const std::string rows = std::to_string(m), depth = std::to_string(k),
                      element = ", ::kassay::emulator::Element::$";
    rules.push_back({"mma " + types + " =sync =aligned =row =col =m" + rows + "n8k" + depth +
                         (is_finite ? " =satfinite" : " ~rn"),
                     "=#mma<#" + word + ">({" + rows + ", 8, " + depth + element + 'A' + element +
                         'B' + element + 'C' + element + "D, " + (is_finite ? "true" : "false") +
                         "}, {$1}, {$2}, {$3})"});
  };
  for (const int m : {8, 16}) {
    for (const int k : {4, 8, 16, 32, 64}) {
      add(m, k, "f64 f64 f64 f64", "u64", false);
      add(m, k, "s32 s8|u8|s4|u4 s8|u8|s4|u4 s32", "u32", false);
      add(m, k, "s32 s8|u8|s4|u4 s8|u8|s4|u4 s32", "u32", true);
      // Halves with 8 rows have a layout of their own.
      if (m == 16)
        add(m, k, "f16|f32 f16|bf16|tf32|e4m3|e5m2 f16|bf16|tf32|e4m3|e5m2 f16|f32", "u32", false);
    }
  }
  return rules;
}

}  // namespace

std::vector<Rule> instructions() {
  std::vector<Rule> all;
  for (const auto& rules : {arithmetic(), logic(), memory(), threads(), matrix_products()}) {
    all.insert(all.end(), rules.begin(), rules.end());
  }
  return all;
}

std::string special_register(std::string_view name) {
  static const std::map<std::string_view, std::string> values = {
      {"%tid", "::threadIdx"},
      {"%ntid", "::blockDim"},
      {"%ctaid", "::blockIdx"},
      {"%nctaid", "::gridDim"},
      {"%clusterid", "::__clusterIdx()"},
      {"%nclusterid", "::__clusterGridDimInClusters()"},
      {"%cluster_ctaid", "::__clusterRelativeBlockIdx()"},
      {"%cluster_nctaid", "::__clusterDim()"},
      {"%cluster_ctarank", "::__clusterRelativeBlockRank()"},
      {"%cluster_nctarank", "::__clusterSizeInBlocks()"},
      {"%is_explicit_cluster", "::__clusterDimIsSpecified()"},
      {"%laneid", "::kassay::emulator::ptx::lane()"},
      {"%lanemask_eq", "(1U << ::kassay::emulator::ptx::lane())"},
      {"%lanemask_lt", "~(~0U << ::kassay::emulator::ptx::lane())"},
      {"%lanemask_le", "~(~1U << ::kassay::emulator::ptx::lane())"},
      {"%lanemask_gt", "(~1U << ::kassay::emulator::ptx::lane())"},
      {"%lanemask_ge", "(~0U << ::kassay::emulator::ptx::lane())"},
      {"%warpid", "(::kassay::emulator::thread_in_block() / 32)"},
      {"%nwarpid", "64"},
      {"WARP_SZ", "32"},
      {"%smid", "::kassay::emulator::ptx::multiprocessor()"},
      {"%nsmid", "::kassay::emulator::ptx::multiprocessors()"},
      {"%clock", "::clock64()"},
      {"%clock64", "::clock64()"},
      {"%globaltimer", "(::clock64() / 2)"},
  };
  const std::size_t dot = std::min(name.find('.'), name.size());
  const auto value = values.find(name.substr(0, dot));
  return value == values.end() ? "" : value->second + std::string(name.substr(dot));
}

}  // namespace kassay::emulator::ptx
