#include "harness/core/case_file.hpp"

#include "harness/core/hdf5.hpp"
#include "harness/support/errors.hpp"
#include "harness/verify/judge.hpp"
#include "harness/verify/verify.hpp"
#include "tests/support/scratch.hpp"

namespace kassay::testing {
namespace {

template <class T>
Array scalar(T value) {
  Array array = Array::of<T>({});
  array.view<T>()[0] = value;
  return array;
}

class SavedCase : public InScratch {
 protected:
  /// Saves a shipped case after an edit, and gives the error on reading it.
  std::string error_after(const std::string& name, const std::function<void(Case&)>& edit) const {
    Case problem = read_case(case_file("pic/" + name + ".h5"));
    edit(problem);
    write_case(path, problem, problem.expected, {"an edit", "baseline"});
    return message_of<InputError>([&] { read_case(path); });
  }

  const std::filesystem::path path = folder / "edited.h5";
  const std::string gather = "particles.gather.linear_edges_nm2";
};

TEST_F(SavedCase, OneAlteredValueFailsEveryCaseOnEveryBackEnd) {
  for (const auto& file : find_case_files({case_file("pic")})) {
    const Case problem = read_case(file);
    const auto has_elements = [](const auto& named) { return named.second.size() > 0; };
    const auto output = std::ranges::find_if(problem.expected, has_elements);
    if (output == problem.expected.end()) continue;
    const Array& values = output->second;
    if (values.type() == ElementType::int64 || values.type() == ElementType::uint64) {
      values.view<std::uint64_t>()[0] ^= 1;
    } else {
      const View<double> parts(values.view<double>().data(),
                               {static_cast<Index>(values.bytes() / 8)});
      parts[0] += 1e-10 * largest(parts) + 1e-300;
    }
    for (const Variant& variant : problem.kernel->variants) {
      if (!why_unavailable(variant.backend).empty()) continue;
      EXPECT_EQ(Judge(problem).check(variant, {}).outcome, Outcome::failed) << file;
    }
  }
}

TEST_F(SavedCase, ErrorsNameTheFileTheDatasetAndWhatWasExpected) {
  EXPECT_THAT(error_after(gather, [](Case& c) { c.inputs.erase("y"); }),
              AllOf(HasSubstr("edited.h5"), HasSubstr("/in/y is missing; expected float64")));
  EXPECT_THAT(error_after(gather, [](Case& c) { c.inputs["y"] = Array::of<double>({3}); }),
              HasSubstr("/in/y has shape (3); expected (N) = ("));
  EXPECT_THAT(
      error_after(gather, [](Case& c) { c.inputs["grid_Er"] = Array::of<Complex>({4, 4}); }),
      HasSubstr("/in/grid_Er has shape (4, 4); expected (Nm, Nz, Nr)"));
  EXPECT_THAT(error_after(gather, [](Case& c) { c.inputs["shape"] = scalar(1.5); }),
              HasSubstr("/in/shape holds float64; expected int64"));
  EXPECT_THAT(error_after(gather, [](Case& c) { c.inputs["z_min"] = scalar(0.0); }),
              HasSubstr("did you mean 'zmin'"));
  EXPECT_THAT(error_after(gather, [](Case& c) { c.expected.erase("Bz"); }),
              HasSubstr("/out/Bz is missing"));
  EXPECT_THAT(error_after(gather, [](Case& c) { c.expected["Bz"] = Array::of<double>({1}); }),
              HasSubstr("/out/Bz has shape (1)"));
}

TEST_F(SavedCase, ValuesOutsideTheirRangeAreRefused) {
  const auto set = [&](const std::string& name, const std::string& input, const Array& value) {
    return error_after(name, [&](Case& c) { c.inputs[input] = value; });
  };
  EXPECT_THAT(set(gather, "shape", scalar(Index{2})), HasSubstr("1 (linear) or 3 (cubic)"));
  EXPECT_THAT(set(gather, "dz", scalar(0.0)), HasSubstr("dz is not valid"));
  EXPECT_THAT(set(gather, "zmin", scalar(std::nan(""))),
              HasSubstr("zmin is not valid; expected a finite"));
  EXPECT_THAT(set("array.copy.f64_grow", "n", scalar(Index{100000})),
              HasSubstr("a range inside source"));
  EXPECT_THAT(
      set("array.copy_range.f64_inner", "source_start", scalar(std::numeric_limits<Index>::max())),
      HasSubstr("a range inside source"));
  EXPECT_THAT(set("particles.sort.long", "n_cells", scalar(Index{1})),
              HasSubstr("from 0 to n_cells - 1"));
  EXPECT_THAT(set("particles.sort.long", "n_cells", scalar(Index{-1})), HasSubstr("n_cells is -1"));
  EXPECT_THAT(set("particles.sort.long", "n_cells", scalar(Index{1} << 45)),
              AllOf(HasSubstr("GiB of memory"), HasSubstr("GiB is free")));
  EXPECT_THAT(set("exchange.split_particles.f64_both", "i_max", scalar(Index{0})),
              HasSubstr("i_max - i_min is -"));
  EXPECT_THAT(set("setup.psatd_coefficients.galilean_nm3", "V", scalar(299792458.0)),
              HasSubstr("below that of light"));
  EXPECT_THAT(error_after("particles.permute.f64",
                          [](Case& c) { c.inputs["order"].view<Index>()[0] = -1; }),
              HasSubstr("order is not valid"));
}

TEST_F(SavedCase, AnIntegerMayStandForAReal) {
  error_after(gather, [](Case& c) { c.inputs["zmin"] = scalar(Index{-2}); });
  EXPECT_EQ(read_case(path).inputs.at("zmin").view<double>()[0], -2.0);
}

TEST_F(SavedCase, AFileThatIsNotWholeIsRefused) {
  const std::string whole = read_file(case_file("pic/" + gather + ".h5"));
  for (const std::size_t length :
       {std::size_t{0}, std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
    const auto cut = write("cut.h5", whole.substr(0, length));
    EXPECT_THAT(message_of<InputError>([&] { read_case(cut); }),
                HasSubstr("cut.h5: expected a whole HDF5 file"));
  }
  EXPECT_THAT(message_of<InputError>([&] { read_case(folder / "absent.h5"); }),
              HasSubstr("no such file"));
}

TEST_F(SavedCase, AnUnknownKernelGetsASuggestion) {
  hdf5::write(path, [](const hdf5::Writer& file) {
    file.attribute("/", "kernel", std::string("particles.gahter"));
  });
  EXPECT_THAT(message_of<InputError>([&] { read_case(path); }),
              HasSubstr("did you mean 'particles.gather'"));
}

TEST_F(SavedCase, AGeneratedFailureIsSavedWithItsTuning) {
  const CatalogEntry& kernel = kernel_named("array.copy_range");
  const Row row{.kernel = &kernel,
                .variant = kernel.find(Backend::emulated),
                .point = {{"N", 7}},
                .config = {.tuning = {{"block", 48}}}};
  const Case problem = row.load(5);
  Check check = row.unchecked();
  Checker(5, {folder}).record_failure(check, row);
  const std::filesystem::path saved = folder / "array.copy_range.emulated_baseline.h5";
  EXPECT_EQ(check.repeat, "kassay verify --case " + saved.string() +
                              " --backend emulated --variant baseline --axis block=48");
  const Case loaded = read_case(saved);
  EXPECT_EQ(describe(open_case_files({saved}).front().tuning), "block:48");
  EXPECT_TRUE(loaded.expected.empty());
  for (const auto& [name, input] : problem.inputs) {
    EXPECT_EQ(compare(name, loaded.inputs.at(name), input, nullptr, identical()), std::nullopt);
  }
}

TEST_F(SavedCase, AWriteThatFailsLeavesTheEarlierFile) {
  write("edited.h5", "earlier");
  const auto twice = [](const hdf5::Writer& file) { file.group("/a"), file.group("/a"); };
  EXPECT_THAT(message_of<EnvironmentError>([&] { hdf5::write(path, twice); }),
              HasSubstr("cannot write"));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

}  // namespace
}  // namespace kassay::testing
