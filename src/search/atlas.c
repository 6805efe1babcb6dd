#include "search/atlas.h"

#include <math.h>

enum { MOST_ECHOES = 100000, MOST_REVIVALS = 12 };

static uint64_t spot_key(const address *where) {
    return hash_add(hash_add(where->room, (uint64_t)where->column), (uint64_t)where->row);
}

static uint64_t site_key(const address *where) {
    return hash_add(spot_key(where), where->mode);
}

static uint64_t place_key(const address *where) {
    return hash_add(site_key(where), where->layer);
}

static uint32_t number_in(const table *numbers, uint64_t key) {
    const uint32_t *number = table_find(numbers, key);
    return number ? *number : ATLAS_NONE;
}

uint32_t atlas_place_at(const atlas *map, const address *where) {
    return number_in(&map->place_numbers, place_key(where));
}

uint32_t atlas_spot_at(const atlas *map, const address *where) {
    return number_in(&map->spot_numbers, spot_key(where));
}

bool atlas_has_site(const atlas *map, const address *where) {
    return table_find(&map->sites, site_key(where)) != NULL;
}

static uint32_t add_to_spot(atlas *map, const walker *walk, const address *where) {
    bool added;
    uint32_t *number = table_put(&map->spot_numbers, spot_key(where), &added);
    if (added) {
        *number = (uint32_t)map->spots.count;
        LIST_PUSH(&map->spots, (spot){0});
    }
    spot *square = &map->spots.items[*number];
    uint32_t bits = (uint32_t)__builtin_popcountll(where->mode ^ walk->start.pose.mode);
    if (bits > square->most_mode_bits) square->most_mode_bits = bits;
    square->places++;
    return *number;
}

static uint32_t add_place(atlas *map, const walker *walk, const address *where) {
    bool first_of_site;
    uint32_t number = (uint32_t)map->places.count;
    uint32_t *site = table_put(&map->sites, site_key(where), &first_of_site);
    if (first_of_site) *site = number;
    if (!first_of_site && map->echoes == MOST_ECHOES) return *site;
    map->echoes += !first_of_site;
    uint32_t before = map->here == ATLAS_NONE ? map->farthest : map->here;
    place added = {.address = *where,
                   .spot = add_to_spot(map, walk, where),
                   .first_cell = ATLAS_NONE,
                   .steps = number ? map->places.items[before].steps + 1 : 0,
                   .left = INFINITY,
                   .right = -INFINITY,
                   .echo = !first_of_site};
    for (size_t kind = 0; kind < CELL_KINDS; kind++) added.cells[kind] = ATLAS_NONE;
    LIST_PUSH(&map->places, added);
    LIST_PUSH(&map->news, number);
    *table_put(&map->place_numbers, place_key(where), NULL) = number;
    return number;
}

void atlas_enter(atlas *map, const walker *walk, const address *where) {
    uint32_t from = map->here, number = atlas_place_at(map, where);
    map->here = number == ATLAS_NONE ? add_place(map, walk, where) : number;
    map->here_cell = ATLAS_NONE;
    place *places = map->places.items, *in = &places[map->here];
    in->visits++;
    if (from != ATLAS_NONE && places[from].steps + 1 < in->steps)
        in->steps = places[from].steps + 1;
    if (walk->now.grounded && !in->echo && in->steps > places[map->farthest].steps)
        map->farthest = map->here;
}

/* On the ground, speed counts too: a long run-up must not be merged with a standing start.
 * Even an echo keeps a state at rest, which can wait at an edge without sliding off. */
static uint32_t kind_of(const walker *walk, const place *in) {
    const pose *now = &walk->now;
    if (in->echo) return now->grounded ? 1 + (now->dx == 0) : 0;
    if (!now->grounded) return sign_class(now->dx) * 3 + sign_class(now->dy);
    double speed = fabsf(now->dx), usual = walk->speed_x;
    uint32_t gear = (uint32_t)((speed > 0.7 * usual) + (speed > 1.2 * usual) +
                               (speed > 1.7 * usual) + (speed > 2.5 * usual));
    return AIR_KINDS + sign_class(now->dx) + 3 * gear;
}

static void add_cell(atlas *map, walker *walk, uint32_t kind) {
    place *in = &map->places.items[map->here];
    cell added = {.at = walker_mark(walk),
                  .style = map->style,
                  .noted_resource = walk->now.resource,
                  .place = map->here,
                  .next = in->first_cell,
                  .depth = host_depth(walk->host)};
    map->here_cell = in->first_cell = in->cells[kind] = (uint32_t)map->cells.count;
    LIST_PUSH(&map->cells, added);
    if (!walk->now.grounded || in->ground) return;
    in->ground = map->spots.items[in->spot].ground = true;
    in->picks = 0;
    map->ground_found += !in->echo;
    LIST_PUSH(&map->news, map->here);
}

static bool is_better(walker *walk, const cell *old, bool arriving) {
    const pose *now = &walk->now, *kept = &old->at.pose;
    if (now->facts != kept->facts) return now->facts > kept->facts;
    if (now->resource != kept->resource) return now->resource > kept->resource;
    if (!arriving) return false;
    if (host_depth(walk->host) + 2 < old->depth) return true;
    /* A state that has been tried may be doomed, or badly timed. Let others have a turn. */
    return old->picks >= 2 && rng_one_in(&walk->random, 4);
}

static void replace(atlas *map, walker *walk, cell *old) {
    place *in = &map->places.items[old->place];
    double much = (walk->most_resource - walk->least_resource) / 16;
    bool richer = walk->now.facts > old->at.pose.facts;
    if ((richer || walk->now.resource > old->noted_resource + much) && in->picks &&
        in->revivals < MOST_REVIVALS) {
        in->revivals++;
        in->picks /= 2;
        old->noted_resource = walk->now.resource;
        LIST_PUSH(&map->news, old->place);
    }
    walker_release(walk, &old->at);
    old->at = walker_mark(walk);
    old->depth = host_depth(walk->host);
    old->style = map->style;
    old->picks = 0;
}

void atlas_offer(atlas *map, walker *walk) {
    place *in = &map->places.items[map->here];
    const pose *now = &walk->now;
    if (now->grounded && now->x < in->left) in->left = now->x;
    if (now->grounded && now->x > in->right) in->right = now->x;
    spot *square = &map->spots.items[in->spot];
    if (now->facts > square->most_facts) square->most_facts = now->facts;
    uint32_t kind = kind_of(walk, in), number = in->cells[kind];
    bool arriving = number != map->here_cell;
    map->here_cell = number;
    if (number == ATLAS_NONE) {
        add_cell(map, walk, kind);
    } else if (is_better(walk, &map->cells.items[number], arriving)) {
        replace(map, walk, &map->cells.items[number]);
    }
}

size_t atlas_bytes(const atlas *map) {
    return LIST_BYTES(&map->spots) + LIST_BYTES(&map->places) + LIST_BYTES(&map->cells) +
           LIST_BYTES(&map->news) + table_bytes(&map->spot_numbers) +
           table_bytes(&map->place_numbers) + table_bytes(&map->sites);
}

void atlas_free(atlas *map, walker *walk) {
    for (size_t i = 0; i < map->cells.count; i++) walker_release(walk, &map->cells.items[i].at);
    LIST_FREE(&map->spots);
    LIST_FREE(&map->places);
    LIST_FREE(&map->cells);
    LIST_FREE(&map->news);
    table_free(&map->spot_numbers);
    table_free(&map->place_numbers);
    table_free(&map->sites);
}
