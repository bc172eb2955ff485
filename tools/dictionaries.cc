// Prints one of ICU's dictionaries for breaking words, a word to a line. In cjdict a tab and the word's cost follow.
// tools/dictionaries.sh builds and runs it.
#include <iostream>
#include <string>

#include <unicode/bytestrie.h>
#include <unicode/ucharstrie.h>
#include <unicode/udata.h>

// The places of a dictionary's header, from ICU's dictionarydata.h.
constexpr int kTrieOffset = 0, kTrieType = 4, kTransform = 5;

static std::string utf8(const icu::UnicodeString &word) {
  std::string bytes;
  return word.toUTF8String(bytes);
}

// A dictionary of one script spells each letter as a byte, which counts from the start of the script's block.
static icu::UnicodeString decode(icu::StringPiece bytes, UChar32 block) {
  icu::UnicodeString word;
  for (int i = 0; i < bytes.length(); i++) {
    const uint8_t byte = bytes.data()[i];
    word.append(byte == 0xFF ? 0x200D : byte == 0xFE ? 0x200C : block + byte);
  }
  return word;
}

int main(int argc, char **argv) {
  UErrorCode status = U_ZERO_ERROR;
  UDataMemory *file = udata_open("ICUDATA-brkitr", "dict", argv[argc - 1], &status);
  if (U_FAILURE(status)) {
    std::cerr << "usage: dictionaries cjdict|thaidict|laodict|khmerdict|burmesedict\n";
    return 2;
  }
  const auto *header = static_cast<const int32_t *>(udata_getMemory(file));
  const char *trie = reinterpret_cast<const char *>(header) + header[kTrieOffset];
  if (header[kTrieType] & 1) {
    icu::UCharsTrie::Iterator words(reinterpret_cast<const char16_t *>(trie), 0, status);
    while (words.next(status)) std::cout << utf8(words.getString()) << '\t' << words.getValue() << '\n';
  } else {
    icu::BytesTrie::Iterator words(trie, 0, status);
    while (words.next(status)) std::cout << utf8(decode(words.getString(), header[kTransform] & 0x1FFFFF)) << '\n';
  }
  return U_FAILURE(status);
}
