#include "tiled/cells.h"

#include "tiled/decode.h"
#include "tiled/scalar.h"

#include <stdlib.h>
#include <string.h>

/* A rectangle of the grid: a whole layer, or one chunk. */
typedef struct patch {
    const tiled_node *holder;
    int column, row, columns, rows;
    uint32_t *gids;
    size_t count;
} patch;

static bool is_empty(const tiled_node *holder) {
    return !holder->first && holder->text[strspn(holder->text, TILED_SPACES)] == '\0';
}

/* Decodes the patch, and returns how many of its cells hold a tile. */
static size_t decode_patch(tiled_loader *loader, const tiled_node *data, patch *area) {
    if (!tiled_ok(loader) || is_empty(area->holder)) return 0;
    uint64_t count = (uint64_t)area->columns * (uint64_t)area->rows;
    loader->site = area->holder->site;
    loader->cells += count;
    if (loader->cells > TILED_MAX_CELLS) {
        tiled_fail(loader, FH_TILED_TOO_LARGE, loader->site,
                   "%d by %d cells take the map past its limit of %d in all layers", area->columns,
                   area->rows, TILED_MAX_CELLS);
        return 0;
    }
    area->gids = tiled_scratch(loader, (size_t)count, sizeof *area->gids);
    if (area->gids) tiled_decode(loader, data, area->holder, area->gids, (size_t)count);
    if (!area->gids || !tiled_ok(loader)) return 0;
    area->count = (size_t)count;
    size_t used = 0;
    for (size_t i = 0; i < area->count; i++) used += (area->gids[i] & TILED_GID_MASK) != 0;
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

static void sort_cells(tiled_loader *loader, tiled_site site, fh_tiled_cell *cells, size_t count) {
    qsort(cells, count, sizeof *cells, compare_cells);
    for (size_t i = 1; i < count; i++)
        if (compare_cells(&cells[i - 1], &cells[i]) == 0)
            tiled_fail(loader, FH_TILED_MALFORMED, site,
                       "two chunks put a tile at column %d, row %d", cells[i].column, cells[i].row);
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
    if (area_count > 1) sort_cells(loader, data->site, cells, used);
    layer->cells = cells;
    layer->cell_count = used;
}

const fh_tiled_cell *fh_tiled_cell_at(const fh_tiled_layer *layer, int column, int row) {
    if (layer->cell_count == 0) return NULL;
    fh_tiled_cell key = {.column = column, .row = row};
    return bsearch(&key, layer->cells, layer->cell_count, sizeof key, compare_cells);
}
