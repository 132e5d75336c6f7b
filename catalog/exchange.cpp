#include "catalog/pic_inputs.hpp"

namespace kassay::catalog {
namespace {

const std::vector<Axis> buffer_axes{{"n", {0, 1, 2, 9, 32}, {32, 128}},
                                    {"Nc", {1, 3, 5}, {3}},
                                    modes_axis(),
                                    {"Nr", {1, 2, 7}, {64, 512}},
                                    sides_axis()};

template <class Arguments>
void give_fields(Arguments& a, Generator& g) {
  choose_sides(a, g);
  a.fields = g.random<Complex>(-1, 1, g["Nc"], g["Nm"], 2 * g["n"] + g.integer(0, 3), g["Nr"]);
}

template <class Arguments>
void expect_apart(const Arguments& a) {
  expect(2 * a.left.extent(2) <= a.fields.extent(2), "left", "at most Nz / 2 rows");
}

template <int BytesPerItem, class Arguments>
Cost buffer_cost(const Arguments& a) {
  const Index items = a.left.size() * (!!a.use_left + !!a.use_right);
  return {.items = items, .bytes = BytesPerItem * items};
}

const Registration pack = Entry<Pack>{
    .name = "exchange.pack",
    .upstream = "copy_scal_to_gpu_buffer, copy_vec_to_gpu_buffer, copy_pml_to_gpu_buffer",
    .doc = "Copies rows near either end of a stack of fields to buffers.",
    .axes = buffer_axes,
    .generate =
        [](Pack& a, Generator& g) {
          give_fields(a, g);
          a.offset = g.integer(0, a.fields.extent(2) - g["n"]);
        },
    .require =
        [](const Pack& a) {
          expect_range(a.offset, a.left.extent(2), a.fields.extent(2), "offset",
                       "the rows of fields");
        },
    .reference = reference::pack,
    .variants = baseline<cuda::pack, cpu::pack>(),
    .cost = buffer_cost<32, Pack>,
};

const Registration replace = Entry<ReplaceGuards>{
    .name = "exchange.replace",
    .upstream = "replace_*_from_gpu_buffer",
    .doc = "Overwrites the guard rows of a stack of fields from buffers.",
    .axes = buffer_axes,
    .generate = give_fields<ReplaceGuards>,
    .require = expect_apart<ReplaceGuards>,
    .reference = reference::replace_guards,
    .variants = baseline<cuda::replace_guards, cpu::replace_guards>(),
    .cost = buffer_cost<32, ReplaceGuards>,
};

const Registration add = Entry<AddGuards>{
    .name = "exchange.add",
    .upstream = "add_*_from_gpu_buffer",
    .doc = "Adds buffers to the outermost rows of a stack of fields.",
    .axes = buffer_axes,
    .generate = give_fields<AddGuards>,
    .require = expect_apart<AddGuards>,
    .reference = reference::add_guards,
    .variants = baseline<cuda::add_guards, cpu::add_guards>(),
    .cost = buffer_cost<48, AddGuards>,
};

const Registration route_particles = Entry<RouteParticles>{
    .name = "exchange.route_particles",
    .doc = "Turns cells into keys that sort the particles which leave a domain to its two ends.",
    .axes = {length_axis()},
    .generate =
        [](RouteParticles& a, Generator& g) {
          const View<double> z = g.zeros<double>(g["N"]);
          a.cell = g.zeros<Index>(g["N"]);
          a.z_left = -1, a.z_right = 2, a.n_cells = 100;
          for (double& position : z) position = 0.25 * g.integer(-6, 10);
          for (Index& cell : a.cell) cell = g.integer(0, a.n_cells - 1);
          a.z = z;
        },
    .reference = reference::route_particles,
    .variants = baseline<cuda::route_particles, cpu::route_particles>(),
};

const std::vector<Axis> leaver_axes{length_axis(), sides_axis()};

/// How many of the point's N particles leave on each side.
std::pair<Index, Index> count_leavers(Generator& g) {
  struct {
    Index use_left, use_right;
  } sides{};
  choose_sides(sides, g);
  const Index left = sides.use_left * g.integer(0, g["N"]);
  return {left, sides.use_right * g.integer(0, g["N"] - left)};
}

const Registration split_particles = Entry<SplitParticles>{
    .name = "exchange.split_particles",
    .upstream = "split_particles_to_buffers",
    .doc = "Cuts one attribute of sorted particles into those that go left, stay and go right.",
    .axes = leaver_axes,
    .generate =
        [](SplitParticles& a, Generator& g) {
          const auto [left, right] = count_leavers(g);
          a.i_min = left, a.i_max = g["N"] - right;
        },
    .reference = reference::split_particles,
    .variants = baseline<cuda::split_particles, cpu::split_particles>(),
    .cost = [](const SplitParticles& a) { return Cost{.items = a.array.size()}; },
};

const Registration merge_particles = Entry<MergeParticles>{
    .name = "exchange.merge_particles",
    .upstream = "add_buffers_gpu",
    .doc = "Joins one attribute of the particles that arrived and those that stayed.",
    .axes = leaver_axes,
    .generate =
        [](MergeParticles& a, Generator& g) {
          const auto [left, right] = count_leavers(g);
          a.left = g.random_words(left);
          a.stay = g.random_words(g["N"] - left - right);
          a.right = g.random_words(right);
        },
    .reference = reference::merge_particles,
    .variants = baseline<cuda::merge_particles, cpu::merge_particles>(),
};

}  // namespace
}  // namespace kassay::catalog
