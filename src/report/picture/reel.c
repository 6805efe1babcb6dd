#include "report/picture/reel.h"

#include <math.h>
#include <string.h>

#include "run/worker.h"

void reel_add_number(reel *out, double value) {
    float number = fabs(value) < 1e30 ? (float)value : NAN;
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    LIST_PUSH(out, bits);
}

void reel_add_patch(reel *out, uint32_t room, fh_box box) {
    LIST_PUSH(out, room);
    reel_add_number(out, box.x);
    reel_add_number(out, box.y);
    reel_add_number(out, box.w);
    reel_add_number(out, box.h);
}

void reel_send(reel_kind kind, const reel *words, size_t first) {
    text reply = {0};
    uint32_t head[2] = {kind, (uint32_t)(words->count - first)};
    WIRE_PUT(&reply, head);
    if (head[1]) text_add(&reply, words->items + first, head[1] * sizeof *words->items);
    worker_reply(&reply);
}

unsigned reels_receive(const text *reply, reel out[REELS]) {
    wire in = wire_open(reply);
    unsigned came = 0;
    for (uint32_t head[2]; WIRE_GET(&in, head);) {
        size_t bytes = head[1] * sizeof(uint32_t);
        if (head[0] >= REELS || bytes > in.left) break;
        reel *words = &out[head[0]];
        LIST_RESERVE(words, words->count + head[1] + 1);
        wire_get(&in, words->items + words->count, bytes);
        words->count += head[1];
        came |= 1u << head[0];
    }
    return came;
}

void reel_write_member(const reel *words, const char *name, text *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = (const unsigned char *)words->items;
    size_t size = words->count * sizeof *words->items;
    text_printf(out, "\"%s\":\"", name);
    LIST_RESERVE(out, out->count + size / 3 * 4 + 8);
    char *next = out->items + out->count;
    for (size_t i = 0; i < size; i += 3) {
        size_t have = size - i < 3 ? size - i : 3;
        uint32_t group = 0;
        for (size_t j = 0; j < have; j++) group |= (uint32_t)bytes[i + j] << (16 - 8 * j);
        for (size_t j = 0; j <= have; j++) *next++ = digits[group >> (18 - 6 * j) & 63];
    }
    out->count = (size_t)(next - out->items);
    text_printf(out, "\",");
}
