#include "search/core/archive.h"

#include <math.h>

/* Tuning. Judge a change by `test_search_obstacles 10` and `./dev bench`. */
enum {
    MOST_DUPLICATES = 100000,
    REVIVAL_DIVISOR = 16, /* a gain of this share of the resource's range revives a cell */
    MOST_REVIVALS = 12,
    LEAST_SAVING = 3, /* ticks by which a faster state replaces an elite */
    TRIED_PICKS = 2,  /* after these, an elite gives way to an equal state: */
    TURNOVER_ONE_IN = 4
};

static uint64_t tile_key(const address *where) {
    return hash_add(hash_add(where->room, (uint64_t)where->column), (uint64_t)where->row);
}

static uint64_t site_key(const address *where) {
    return hash_add(tile_key(where), where->mode);
}

static uint64_t cell_key(const address *where) {
    return hash_add(site_key(where), where->flag_set);
}

static uint32_t number_in(const table *numbers, uint64_t key) {
    const uint32_t *number = table_find(numbers, key);
    return number ? *number : ARCHIVE_NONE;
}

uint32_t archive_cell_at(const struct archive *archive, const address *where) {
    return number_in(&archive->cell_numbers, cell_key(where));
}

uint32_t archive_tile_at(const struct archive *archive, const address *where) {
    return number_in(&archive->tile_numbers, tile_key(where));
}

bool archive_has_site(const struct archive *archive, const address *where) {
    return table_find(&archive->sites, site_key(where)) != NULL;
}

/* Ranks the first cell of a site, and says whether it is of much use. One between the ranks that
 * its tile has is not. The lowest counts too, since a change for good may be a loss, as of health.
 */
static bool rank_site(struct archive *archive, tile *square, uint32_t number) {
    uint32_t rank = archive_rank(archive, number);
    if (rank > archive_rank(archive, archive->highest)) archive->highest = number;
    if (rank >= archive_rank(archive, square->highest)) square->highest = number;
    if (rank <= archive_rank(archive, square->lowest)) square->lowest = number;
    return !archive_is_collecting(archive) || number == square->highest || number == square->lowest;
}

static void measure_from(struct archive *archive, uint32_t before, uint32_t number) {
    cell *cells = archive->cells.items, *added = &cells[number];
    added->steps = cells[before].steps + 1;
    added->entry = cells[before].address.room == added->address.room ? cells[before].entry : number;
    const cell *entry = &cells[added->entry];
    double across = (double)added->address.column - (double)entry->address.column;
    double up = (double)added->address.row - (double)entry->address.row;
    added->distance = (uint32_t)fmin(entry->steps + sqrt(across * across + up * up), INT32_MAX);
}

static uint32_t add_cell(struct archive *archive, const address *where, uint32_t mode,
                         uint32_t counted) {
    bool first_of_site;
    uint32_t number = (uint32_t)archive->cells.count;
    uint32_t *site = table_put(&archive->sites, site_key(where), &first_of_site);
    if (first_of_site) *site = number;
    if (!first_of_site && archive->duplicates >= MOST_DUPLICATES) return *site;

    bool first_of_tile;
    uint32_t *tile_number = table_put(&archive->tile_numbers, tile_key(where), &first_of_tile);
    if (first_of_tile) {
        *tile_number = (uint32_t)archive->tiles.count;
        LIST_PUSH(&archive->tiles, ((tile){.highest = number, .lowest = number}));
    }
    LIST_PUSH(&archive->cells, ((cell){.address = *where,
                                       .tile = *tile_number,
                                       .first_elite = ARCHIVE_NONE,
                                       .mode = mode,
                                       .counter_steps = counted,
                                       .left = INFINITY,
                                       .right = -INFINITY}));
    cell *added = &archive->cells.items[number];
    for (size_t kind = 0; kind < ELITE_KINDS; kind++) added->elites[kind] = ARCHIVE_NONE;
    if (number)
        measure_from(archive, archive->here == ARCHIVE_NONE ? archive->farthest : archive->here,
                     number);
    added->duplicate =
        !first_of_site || !rank_site(archive, &archive->tiles.items[added->tile], number);
    if (counted > archive->most_counter_steps) archive->most_counter_steps = counted;
    archive->duplicates += added->duplicate;
    LIST_PUSH(&archive->news, number);
    *table_put(&archive->cell_numbers, cell_key(where), NULL) = number;
    return number;
}

void archive_enter(struct archive *archive, const struct stepper *stepper, const address *where) {
    uint32_t from = archive->here, number = archive_cell_at(archive, where);
    uint32_t mode =
        from == ARCHIVE_NONE || !archive->cells.count ? MODE_NONE : archive->cells.items[from].mode;
    if (number == ARCHIVE_NONE || archive->cells.items[number].mode != mode)
        mode = modes_enter(&archive->modes, mode, stepper->now.mode);
    archive->here = number == ARCHIVE_NONE
                        ? add_cell(archive, where, mode, stepper->now.counter_steps)
                        : number;
    archive->here_elite = ARCHIVE_NONE;
    cell *cells = archive->cells.items, *in = &cells[archive->here];
    in->visits++;
    if (from != ARCHIVE_NONE && cells[from].steps + 1 < in->steps)
        in->steps = cells[from].steps + 1;
    if (stepper->now.grounded && !in->duplicate && in->steps > cells[archive->farthest].steps)
        archive->farthest = archive->here;
}

/* On the ground, speed counts too: a long run-up must not be merged with a standing start.
 * Even a duplicate keeps a state at rest, which can wait at an edge without sliding off. */
static uint32_t kind_of(const struct stepper *stepper, const cell *in) {
    const pose *now = &stepper->now;
    if (in->duplicate) return now->grounded ? 1 + (now->dx == 0) : 0;
    if (!now->grounded) return sign_class(now->dx) * 3 + sign_class(now->dy);
    return AIR_KINDS + sign_class(now->dx) + 3 * speed_class(stepper, now);
}

/* Most elites are never picked. */
static checkpoint save(struct stepper *stepper) {
    return (checkpoint){store_save_lazily(stepper->target), stepper->now};
}

static void add_elite(struct archive *archive, struct stepper *stepper, uint32_t kind) {
    cell *in = &archive->cells.items[archive->here];
    elite added = {.at = save(stepper),
                   .style = archive->style,
                   .noted_resource = stepper->now.resource,
                   .cell = archive->here,
                   .next = in->first_elite,
                   .depth = target_depth(stepper->target)};
    archive->here_elite = in->first_elite = in->elites[kind] = (uint32_t)archive->elites.count;
    LIST_PUSH(&archive->elites, added);
    if (!stepper->now.grounded || in->ground) return;
    archive->ground_tiles += !archive->tiles.items[in->tile].ground;
    in->ground = archive->tiles.items[in->tile].ground = true;
    in->picks = 0;
    bool outdone =
        archive_is_collecting(archive) && archive->tiles.items[in->tile].highest != archive->here;
    archive->ground_found += !in->duplicate && !outdone;
    if (in->distance > archive->most_distance) archive->most_distance = in->distance;
    LIST_PUSH(&archive->news, archive->here);
}

static bool is_better(struct stepper *stepper, const elite *old, bool arriving) {
    const pose *now = &stepper->now, *kept = &old->at.pose;
    if (now->flags != kept->flags) return now->flags > kept->flags;
    if (now->resource != kept->resource) return now->resource > kept->resource;
    if (!arriving) return false;
    if (target_depth(stepper->target) + LEAST_SAVING <= old->depth) return true;
    /* A state that has been tried may be doomed, or badly timed. Let others have a turn. */
    return old->picks >= TRIED_PICKS && rng_one_in(&stepper->random, TURNOVER_ONE_IN);
}

static void replace(struct archive *archive, struct stepper *stepper, elite *old) {
    cell *in = &archive->cells.items[old->cell];
    double much = stepper_resource_range(stepper) / REVIVAL_DIVISOR;
    bool richer = stepper->now.flags > old->at.pose.flags;
    if ((richer || stepper->now.resource > old->noted_resource + much) && in->picks &&
        in->revivals < MOST_REVIVALS) {
        in->revivals++;
        in->picks /= 2;
        old->noted_resource = stepper->now.resource;
        LIST_PUSH(&archive->news, old->cell);
    }
    stepper_release(stepper, &old->at);
    old->at = save(stepper);
    old->depth = target_depth(stepper->target);
    old->style = archive->style;
    old->picks = 0;
}

void archive_offer(struct archive *archive, struct stepper *stepper) {
    cell *in = &archive->cells.items[archive->here];
    const pose *now = &stepper->now;
    if (now->grounded && now->x < in->left) in->left = now->x;
    if (now->grounded && now->x > in->right) in->right = now->x;
    tile *square = &archive->tiles.items[in->tile];
    if (now->flags > square->most_flags) square->most_flags = now->flags;
    uint32_t kind = kind_of(stepper, in), number = in->elites[kind];
    bool arriving = number != archive->here_elite;
    archive->here_elite = number;
    if (number == ARCHIVE_NONE) {
        add_elite(archive, stepper, kind);
    } else if (is_better(stepper, &archive->elites.items[number], arriving)) {
        replace(archive, stepper, &archive->elites.items[number]);
    }
}

size_t archive_bytes(const struct archive *archive) {
    return LIST_BYTES(&archive->tiles) + LIST_BYTES(&archive->cells) +
           LIST_BYTES(&archive->elites) + LIST_BYTES(&archive->news) +
           table_bytes(&archive->tile_numbers) + table_bytes(&archive->cell_numbers) +
           table_bytes(&archive->sites) + modes_bytes(&archive->modes);
}

void archive_free(struct archive *archive, struct stepper *stepper) {
    for (size_t i = 0; i < archive->elites.count; i++)
        stepper_release(stepper, &archive->elites.items[i].at);
    LIST_FREE(&archive->tiles);
    LIST_FREE(&archive->cells);
    LIST_FREE(&archive->elites);
    LIST_FREE(&archive->news);
    table_free(&archive->tile_numbers);
    table_free(&archive->cell_numbers);
    table_free(&archive->sites);
    modes_free(&archive->modes);
}
