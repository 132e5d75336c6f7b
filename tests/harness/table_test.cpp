#include "harness/support/table.hpp"

#include <gtest/gtest.h>

#include "harness/support/text.hpp"

namespace kassay {
namespace {

Table with_row(const std::string& name) {
  Table table({{"name"}, {"unused"}, {"time", Table::figures}});
  table.add({name, "", "1 s"});
  table.add({"b", "", "100 ms"});
  return table;
}

TEST(Table, AlignsFiguresOnTheRightAndDropsEmptyColumns) {
  EXPECT_EQ(with_row("a").text(2), "  name    time\n  a        1 s\n  b     100 ms\n");
}

TEST(Table, GivesALongCellALineOfItsOwn) {
  const std::string name(98, 'a'), blank(91, ' ');
  EXPECT_EQ(with_row(name).text(), "name " + blank + "time\n" + name + "\n" + blank +
                                       "      1 s\nb  " + blank + "100 ms\n");
}

TEST(Table, KeepsWordsFromBeingFormulas) {
  EXPECT_EQ(with_row("=\"a\"").csv(), "name,unused,time\n\"'=\"\"a\"\"\",,1 s\n\"b\",,100 ms\n");
}

TEST(Wrapped, BreaksAtSpacesOrSlashesAndNeverInsideAWord) {
  const std::string word(60, 'a');
  EXPECT_EQ(wrapped(word + " " + word), word + "\n  " + word);
  EXPECT_EQ(wrapped(word + "/" + word), word + "/\n  " + word);
  EXPECT_EQ(wrapped("  " + word + word + " b"), "  " + word + word + "\n  b");
  EXPECT_EQ(wrapped(word + word), word + word);
}

}  // namespace
}  // namespace kassay
