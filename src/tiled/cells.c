/* The cells of a tile layer, out of every encoding and compression. Only those that hold a tile are
 * kept, so the chunks of an infinite map may lie any distance apart. */
#include "tiled/parts.h"
#include "tiled/scalar.h"

#include <stdlib.h>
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

static void decode_base64(tiled_loader *loader, const tiled_node *data, const tiled_node *holder,
                          uint32_t *gids, size_t count) {
    const char *method = tiled_get(data, "compression");
    size_t size = 0, room = count * sizeof *gids;
    const unsigned char *bytes = from_base64(loader, holder, &size);
    if (!bytes) return;
    if (!*method)
        memcpy(gids, bytes, size < room ? size : room);
    else if (strcmp(method, "zlib") == 0 || strcmp(method, "gzip") == 0)
        size = unpack_deflate(bytes, size, gids, room);
    else if (strcmp(method, "zstd") == 0)
        size = unpack_zstd(bytes, size, gids, room);
    else
        tiled_fail_value(loader, data, "compression", method, "zlib, gzip or zstd");

    if (size == DAMAGED)
        tiled_fail(loader, FH_TILED_MALFORMED, holder->site, "the %s tile data is damaged", method);
    if (size != room)
        fail_count(loader, holder->site, size > room ? TOO_MUCH : size / sizeof *gids, count);
    for (size_t i = 0; i < count && tiled_ok(loader); i++) {
        const unsigned char *b = (const unsigned char *)&gids[i];
        gids[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
}

/* A rectangle of the grid: a whole layer, or one chunk. */
typedef struct patch {
    const tiled_node *holder;
    int column, row, columns, rows;
    uint32_t *gids;
    size_t count;
} patch;

/* Decodes the patch, and returns how many of its cells hold a tile. `data` names the encoding. */
static size_t decode_patch(tiled_loader *loader, const tiled_node *data, patch *area) {
    const tiled_node *holder = area->holder;
    bool empty = !holder->first && holder->text[strspn(holder->text, TILED_SPACES)] == '\0';
    if (!tiled_ok(loader) || empty) return 0;
    loader->site = holder->site;
    loader->cells += (uint64_t)area->columns * (uint64_t)area->rows;
    if (loader->cells > TILED_MAX_CELLS) {
        tiled_fail(loader, FH_TILED_TOO_LARGE, loader->site,
                   "%d by %d cells take the map past its limit of %d in all layers", area->columns,
                   area->rows, TILED_MAX_CELLS);
        return 0;
    }
    size_t count = (size_t)area->columns * (size_t)area->rows;
    uint32_t *gids = area->gids = tiled_scratch(loader, count, sizeof *gids);
    if (!gids) return 0;

    const char *encoding = tiled_get(data, "encoding");
    if (strcmp(encoding, "csv") == 0)
        decode_csv(loader, holder, gids, count);
    else if (strcmp(encoding, "base64") == 0)
        decode_base64(loader, data, holder, gids, count);
    else if (*encoding)
        tiled_fail_value(loader, data, "encoding", encoding, "csv or base64");
    else if (tiled_count(holder, "tile") != count)
        fail_count(loader, holder->site, tiled_count(holder, "tile"), count);
    else
        TILED_EACH(tile, holder, "tile") *gids++ = tiled_get_gid(loader, tile, "gid");
    if (!tiled_ok(loader)) return 0;
    area->count = count;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) used += (area->gids[i] & TILED_GID_MASK) != 0;
    return used;
}

static fh_tiled_cell *add_cells(tiled_loader *loader, const patch *area, tiled_palette palette,
                                fh_tiled_cell *out) {
    for (size_t i = 0; i < area->count; i++) {
        uint32_t gid = area->gids[i];
        if ((gid & TILED_GID_MASK) == 0) continue;
        *out++ = (fh_tiled_cell){area->column + (int)(i % (size_t)area->columns),
                                 area->row + (int)(i / (size_t)area->columns),
                                 tiled_find_tile(loader, palette, gid, area->holder->site),
                                 gid >> TILED_FLIP_SHIFT};
    }
    return out;
}

/* The patch that `node` gives the place and size of, within `outer`. */
static patch read_patch(tiled_loader *loader, const tiled_node *node, patch outer) {
    patch area = {.holder = node};
    area.column = outer.column + tiled_get_int(loader, node, "x", 0);
    area.row = outer.row + tiled_get_int(loader, node, "y", 0);
    area.columns = tiled_get_count(loader, node, "width", outer.columns);
    area.rows = tiled_get_count(loader, node, "height", outer.rows);
    return area;
}

static int compare_cells(const void *left, const void *right) {
    const fh_tiled_cell *a = left, *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

void tiled_read_cells(tiled_loader *loader, const tiled_node *node, tiled_palette palette,
                      fh_tiled_layer *layer) {
    const tiled_node *data = tiled_child(node, "data");
    if (!data) return;
    patch whole =
        read_patch(loader, node, (patch){.columns = layer->map->columns, .rows = layer->map->rows});
    patch *areas = tiled_scratch(loader, tiled_count(data, "chunk") + 1, sizeof *areas);
    if (!areas) return;
    size_t area_count = 0, used = 0;
    TILED_EACH(chunk, data, "chunk") areas[area_count++] = read_patch(loader, chunk, whole);
    if (area_count == 0) {
        whole.holder = data;
        whole.column += tiled_get_int(loader, node, "startx", 0);
        whole.row += tiled_get_int(loader, node, "starty", 0);
        areas[area_count++] = whole;
    }
    for (size_t i = 0; i < area_count; i++) used += decode_patch(loader, data, &areas[i]);

    fh_tiled_cell *cells = tiled_keep(loader, used, sizeof *cells), *next = cells;
    if (!cells) return;
    for (size_t i = 0; i < area_count; i++) next = add_cells(loader, &areas[i], palette, next);
    if (area_count > 1) qsort(cells, used, sizeof *cells, compare_cells);
    for (size_t i = 1; i < used; i++)
        if (compare_cells(&cells[i - 1], &cells[i]) == 0)
            tiled_fail(loader, FH_TILED_MALFORMED, data->site,
                       "two chunks put a tile at column %d, row %d", cells[i].column, cells[i].row);
    layer->cells = cells;
    layer->cell_count = used;
}

const fh_tiled_cell *fh_tiled_cell_at(const fh_tiled_layer *layer, int column, int row) {
    if (layer->cell_count == 0) return NULL;
    fh_tiled_cell key = {.column = column, .row = row};
    return bsearch(&key, layer->cells, layer->cell_count, sizeof key, compare_cells);
}
