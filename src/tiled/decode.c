#include "tiled/decode.h"

#include "tiled/scalar.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Results of unpacking that are not sizes. */
#define TOO_MUCH SIZE_MAX
#define DAMAGED (SIZE_MAX - 1)

static void fail_count(tiled_loader *loader, tiled_site site, size_t found, size_t count) {
    if (found > count)
        tiled_fail(loader, FH_TILED_MALFORMED, site,
                   "the tile data has more than the %zu cells that its width and height call for",
                   count);
    else
        tiled_fail(
            loader, FH_TILED_MALFORMED, site,
            "the tile data ends after %zu of the %zu cells that its width and height call for",
            found, count);
}

static void decode_elements(tiled_loader *loader, const tiled_node *holder, uint32_t *gids,
                            size_t count) {
    size_t found = tiled_count(holder, "tile");
    if (found != count) {
        fail_count(loader, holder->site, found, count);
        return;
    }
    TILED_EACH(tile, holder, "tile") {
        *gids++ = tiled_get_gid(loader, tile, "gid");
    }
}

static const char *skip_spaces(const char *text, tiled_site *site) {
    for (; tiled_is_space(*text); text++) site->line += *text == '\n';
    return text;
}

/* Returns the number's end, or NULL. Some generators write 7 as 7.0. */
static const char *scan_gid(const char *text, uint32_t *gid) {
    const char *end = text;
    uint64_t value = 0;
    for (; *end >= '0' && *end <= '9' && value <= UINT32_MAX; end++)
        value = (value * 10) + (uint64_t)(*end - '0');
    if (end == text || value > UINT32_MAX) return NULL;
    if (*end == '.') end += 1 + strspn(end + 1, "0");
    *gid = (uint32_t)value;
    return *end == '\0' || *end == ',' || tiled_is_space(*end) ? end : NULL;
}

static void decode_csv(tiled_loader *loader, const tiled_node *holder, uint32_t *gids,
                       size_t count) {
    tiled_site site = holder->site;
    size_t found = 0;
    const char *text = skip_spaces(holder->text, &site);
    for (; *text && found < count; found++) {
        const char *end = scan_gid(text, &gids[found]);
        if (!end) {
            size_t length = strcspn(text, "," TILED_SPACES);
            tiled_fail(loader, FH_TILED_MALFORMED, site,
                       "cell %zu of the tile data is \"%.*s\", which is not a tile number",
                       found + 1, length < 40 ? (int)length : 40, text);
            return;
        }
        tiled_site after = site;
        text = skip_spaces(end, &site);
        if (*text && *text != ',') {
            tiled_fail(loader, FH_TILED_MALFORMED, after,
                       "a comma is missing after cell %zu of the tile data", found + 1);
            return;
        }
        if (*text) text = skip_spaces(text + 1, &site);
    }
    if (*text) fail_count(loader, site, TOO_MUCH, count);
    if (found < count) fail_count(loader, holder->site, found, count);
}

static int base64_value(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+') return 62;
    return c == '/' ? 63 : -1;
}

static const unsigned char *from_base64(tiled_loader *loader, const tiled_node *holder,
                                        size_t *size) {
    unsigned char *bytes = tiled_scratch(loader, (strlen(holder->text) / 4) + 1, 3);
    if (!bytes) return NULL;
    tiled_site site = holder->site;
    const char *text = skip_spaces(holder->text, &site);
    uint32_t bits = 0;
    for (int held = 0; base64_value(*text) >= 0; text = skip_spaces(text + 1, &site)) {
        bits = bits << 6 | (uint32_t)base64_value(*text);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes[(*size)++] = (unsigned char)(bits >> held);
    }
    if (text[strspn(text, "=" TILED_SPACES)] == '\0') return bytes;
    tiled_fail(loader, FH_TILED_MALFORMED, site, "the tile data is not base64 at \"%.10s\"", text);
    return NULL;
}

/* The unpackers never write more than `room`, so the layer's size bounds a small file's cost. */
static size_t unpack_deflate(const unsigned char *bytes, size_t size, void *out, size_t room) {
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)room};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return DAMAGED;
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END) return room - stream.avail_out;
    return status == Z_BUF_ERROR && stream.avail_in > 0 ? TOO_MUCH : DAMAGED;
}

static size_t unpack_zstd(const unsigned char *bytes, size_t size, void *out, size_t room) {
    size_t result = ZSTD_decompress(out, room, bytes, size);
    if (!ZSTD_isError(result)) return result;
    return ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall ? TOO_MUCH : DAMAGED;
}

static size_t unpack_plain(const unsigned char *bytes, size_t size, void *out, size_t room) {
    if (size > room) return TOO_MUCH;
    memcpy(out, bytes, size);
    return size;
}

static void decode_base64(tiled_loader *loader, const tiled_node *data, const tiled_node *holder,
                          uint32_t *gids, size_t count) {
    const char *method = tiled_get(data, "compression");
    size_t size = 0, room = count * sizeof *gids;
    const unsigned char *bytes = from_base64(loader, holder, &size);
    if (!bytes) return;
    if (!*method)
        size = unpack_plain(bytes, size, gids, room);
    else if (strcmp(method, "zlib") == 0 || strcmp(method, "gzip") == 0)
        size = unpack_deflate(bytes, size, gids, room);
    else if (strcmp(method, "zstd") == 0)
        size = unpack_zstd(bytes, size, gids, room);
    else
        tiled_fail_value(loader, data, "compression", method, "zlib, gzip or zstd");

    if (size == DAMAGED)
        tiled_fail(loader, FH_TILED_MALFORMED, holder->site, "the %s tile data is damaged", method);
    if (size != room) fail_count(loader, holder->site, size / sizeof *gids, count);
    for (size_t i = 0; i < count && tiled_ok(loader); i++) {
        const unsigned char *b = (const unsigned char *)&gids[i];
        gids[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
}

void tiled_decode(tiled_loader *loader, const tiled_node *data, const tiled_node *holder,
                  uint32_t *gids, size_t count) {
    const char *encoding = tiled_get(data, "encoding");
    if (!*encoding)
        decode_elements(loader, holder, gids, count);
    else if (strcmp(encoding, "csv") == 0)
        decode_csv(loader, holder, gids, count);
    else if (strcmp(encoding, "base64") == 0)
        decode_base64(loader, data, holder, gids, count);
    else
        tiled_fail_value(loader, data, "encoding", encoding, "csv or base64");
}
