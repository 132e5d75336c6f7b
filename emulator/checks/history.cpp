#include "emulator/checks/history.hpp"

#include <boost/intrusive/list.hpp>

#include <utility>

namespace kassay::emulator {
namespace {

using Page = History::Page;

/// Beyond this, older pages are dropped or packed.
constexpr std::size_t bytes_of_open_pages = 64 << 20;

/// The pages with cells, by when the current or an earlier work first used them. Never destroyed,
/// since static objects may call CUDA.
auto& open_pages() {
  static auto& list =
      *new boost::intrusive::list<Page, boost::intrusive::constant_time_size<false>>;
  return list;
}

constinit std::size_t listed_bytes = 0;

void unlist(Page& page) {
  if (!page.is_linked()) return;
  page.unlink();
  listed_bytes -= page.cells.size() * sizeof(Cell);
}

bool is_finished(const Page& page) { return page.last_work < work_numbers.oldest_unfinished; }

std::span<std::uint64_t> words_of(std::vector<Cell>& cells) {
  return {&cells.front().write.stamp, cells.size() * 3};
}

/// A page that will not pack stays open, and off the list.
void close_oldest_page() {
  Page& page = open_pages().front();
  unlist(page);
  if (!is_finished(page)) {
    page.packed = pack(words_of(page.cells));
    if (page.packed.size == 0) return;
  }
  close_peepholes();
  page.key = 0;
  page.cells = std::vector<Cell>();
}

void split_cells(Page& page, std::size_t bytes, int shift) {
  close_peepholes();
  std::vector<Cell> cells(((bytes - 1) >> shift) + 1);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = page.cells[i >> (page.shift - shift)];
  page.cells = std::move(cells);
  page.shift = shift;
}

}  // namespace

History::Page::~Page() { unlist(*this); }

void History::open(std::size_t offset, int shift) {
  prepare();
  Page& page = page_at(offset);
  const std::size_t bytes = std::min(page_size, bytes_ - offset / page_size * page_size);
  unlist(page);
  if (listed_bytes > bytes_of_open_pages) {
    // Many at once, since each time closes the peepholes.
    while (listed_bytes > bytes_of_open_pages / 256 * 255) close_oldest_page();
  }
  if (page.last_work != work_numbers.current) page.unpackings = 0;
  if (page.last_work == 0 || is_finished(page)) {
    // What it holds can race with nothing, and is as good as zeros until time starts again.
    if (page.cells.empty() || page.shift != shift || page.last_work < work_numbers.first_of_era) {
      page.cells = std::vector<Cell>(((bytes - 1) >> shift) + 1);
    }
    page.shift = shift;
  } else if (page.cells.empty()) {
    page.cells.resize(page.packed.size / 3);
    unpack(page.packed, words_of(page.cells));
    ++page.unpackings;
  }
  page.packed = {};
  if (shift < page.shift) split_cells(page, bytes, shift);
  page.last_work = work_numbers.current;
  page.key = work_numbers.current + page.shift;
  // Work that keeps coming back to a page would spend all its time on packing.
  if (page.unpackings > 1) return;
  open_pages().push_back(page);
  listed_bytes += page.cells.size() * sizeof(Cell);
}

std::optional<Access> History::record(std::size_t offset, std::size_t size, Access access,
                                      const Order& order) {
  std::optional<Access> found;
  for_each_cell(offset, size, [&](Cell& cell) {
    if (const Access* rival = cell.rival(access.use(), order, order.horizons[0]); rival && !found) {
      found = *rival;
    }
    cell.record(access, order, order.horizons[0]);
  });
  return found;
}

void History::backdate(std::size_t offset, std::size_t size, Access access) {
  for_each_cell(offset, size, [&](Cell& cell) {
    Access& older = cell.others[cell.others[1].epoch() < cell.others[0].epoch()];
    Access& slot = access.use() == Use::write ? cell.write : older;
    if (slot.epoch() < access.epoch()) slot = access;
  });
}

}  // namespace kassay::emulator
