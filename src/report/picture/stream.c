#include "report/picture/stream.h"

#include <math.h>
#include <string.h>

#include "run/worker.h"

void stream_add_number(stream *out, double value) {
    float number = fabs(value) < 1e30 ? (float)value : NAN;
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    LIST_PUSH(out, bits);
}

void stream_add_patch(stream *out, uint32_t room, fh_box box) {
    LIST_PUSH(out, room);
    stream_add_number(out, box.x);
    stream_add_number(out, box.y);
    stream_add_number(out, box.w);
    stream_add_number(out, box.h);
}

void stream_add_text(stream *out, const char *string, size_t most) {
    size_t length = strnlen(string, most);
    for (size_t i = 0; i < length; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, string + i, length - i < sizeof word ? length - i : sizeof word);
        LIST_PUSH(out, word);
    }
}

void stream_send(stream_kind kind, const stream *words, size_t first) {
    text reply = {0};
    uint32_t head[2] = {kind, (uint32_t)(words->count - first)};
    WIRE_PUT(&reply, head);
    if (head[1]) text_add(&reply, words->items + first, head[1] * sizeof *words->items);
    worker_reply(&reply);
}

unsigned streams_receive(const text *reply, stream out[STREAM_KINDS]) {
    wire in = wire_open(reply);
    unsigned came = 0;
    for (uint32_t head[2]; WIRE_GET(&in, head);) {
        size_t bytes = head[1] * sizeof(uint32_t);
        if (head[0] >= STREAM_KINDS || bytes > in.left) break;
        stream *words = &out[head[0]];
        LIST_RESERVE(words, words->count + head[1] + 1);
        wire_get(&in, words->items + words->count, bytes);
        words->count += head[1];
        came |= 1u << head[0];
    }
    return came;
}

json_t *stream_to_json(const stream *words) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *bytes = (const unsigned char *)words->items;
    size_t size = words->count * sizeof *words->items;
    char *encoded = memory_new(size / 3 * 4 + 4, 1), *next = encoded;
    for (size_t i = 0; i < size; i += 3) {
        size_t have = size - i < 3 ? size - i : 3;
        uint32_t group = 0;
        for (size_t j = 0; j < have; j++) group |= (uint32_t)bytes[i + j] << (16 - 8 * j);
        for (size_t j = 0; j <= have; j++) *next++ = digits[group >> (18 - 6 * j) & 63];
    }
    json_t *string = json_stringn_nocheck(encoded, (size_t)(next - encoded));
    free(encoded);
    return string;
}
