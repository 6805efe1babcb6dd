#include "snapshot/delta.h"

#include <stdbool.h>
#include <string.h>

enum { LINE_WORDS = 8 };

static bool is_same_line(const uint64_t *live, const uint64_t *base) {
    uint64_t flipped = 0;
    for (size_t i = 0; i < LINE_WORDS; i++) flipped |= live[i] ^ base[i];
    return !flipped;
}

void delta_encode(const uint64_t *live, const uint64_t *base, size_t count, uint64_t first_block,
                  word_list *out) {
    for (size_t at = 0; at < count; at += DELTA_BLOCK_WORDS) {
        size_t words = count - at < DELTA_BLOCK_WORDS ? count - at : DELTA_BLOCK_WORDS;
        if (memcmp(live + at, base + at, words * sizeof *live) == 0) continue;
        LIST_RESERVE(out, out->count + words + 2);
        uint64_t *entry = out->items + out->count, *next = entry + 2, bitmap = 0;
        for (size_t i = 0; i < words; i++) {
            if (i % LINE_WORDS == 0 && i + LINE_WORDS <= words &&
                is_same_line(live + at + i, base + at + i)) {
                i += LINE_WORDS - 1;
                continue;
            }
            uint64_t differs = live[at + i] != base[at + i];
            *next = live[at + i];
            next += differs;
            bitmap |= differs << i;
        }
        entry[0] = first_block + at / DELTA_BLOCK_WORDS;
        entry[1] = bitmap;
        out->count = (size_t)(next - out->items);
    }
}

const uint64_t *delta_apply_block(const uint64_t *entry, uint64_t *block) {
    const uint64_t *next = entry + 2;
    for (uint64_t bitmap = entry[1]; bitmap; bitmap &= bitmap - 1)
        block[__builtin_ctzll(bitmap)] = *next++;
    return next;
}

void state_changes_between(const state_changes *first, const state_changes *second,
                           state_changes *out) {
    out->count = 0;
    for (size_t i = 0, j = 0; i < first->count || j < second->count;) {
        uint32_t first_word = i < first->count ? first->items[i].word : UINT32_MAX;
        uint32_t second_word = j < second->count ? second->items[j].word : UINT32_MAX;
        uint32_t word = first_word < second_word ? first_word : second_word;
        uint64_t flipped = first_word == word ? first->items[i++].flipped : 0;
        flipped ^= second_word == word ? second->items[j++].flipped : 0;
        if (flipped) LIST_PUSH(out, (state_change){word, flipped});
    }
}
