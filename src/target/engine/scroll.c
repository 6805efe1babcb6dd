#include "target/engine/scroll.h"

#include <math.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/table.h"

enum {
    MOST_VOTERS = 64,
    MOST_ALIKE = 2,    /* shapes that look like a figure; any more are tiles or a crowd */
    FIGURE_WEIGHT = 4, /* of a vote for a scroll that puts a figure where the player is */
    LEAST_VOTES = 2    /* the figure itself casts one */
};

/* How a figure's size may differ from the player's box, and what tells against a guess at it. */
static const double least_size = 0.5, most_size = 6;
static const double per_screen_off_centre = 1.5, per_depth = 0.5;

typedef struct point {
    double x, y;
} point;

typedef struct ballot {
    point origin;
    size_t votes;
} ballot;

typedef LIST(fh_box) box_list;

static bool is_box(const fh_shape *shape) {
    return shape->kind == FH_SHAPE_RECT || shape->kind == FH_SHAPE_ELLIPSE;
}

static uint64_t look_of(const fh_shape *shape) {
    double size[] = {round(shape->numbers[2]), round(shape->numbers[3])};
    return hash_add(hash_bytes(size, sizeof size), shape->color);
}

static bool is_near_size(double drawn, double wanted) {
    return drawn >= least_size * wanted && drawn <= most_size * wanted;
}

/* The shapes that could be the player, back to front. */
static box_list find_figures(const screen_picture *picture, fh_box player) {
    box_list figures = {0};
    table alike = {0};
    const fh_shape *end = picture->shapes + picture->count;
    for (const fh_shape *shape = picture->shapes; shape < end; shape++) {
        bool added;
        uint32_t *count = table_put(&alike, look_of(shape), &added);
        *count = added ? 1 : *count + 1;
    }
    for (const fh_shape *shape = picture->shapes; shape < end; shape++) {
        const double *n = shape->numbers;
        if (is_box(shape) && is_near_size(n[2], player.w) && is_near_size(n[3], player.h) &&
            *table_put(&alike, look_of(shape), &(bool){false}) <= MOST_ALIKE)
            LIST_PUSH(&figures, (fh_box){n[0], n[1], n[2], n[3]});
    }
    table_free(&alike);
    return figures;
}

static bool shows_player(const box_list *figures, fh_box player, point origin) {
    double x = player.x + player.w / 2 - origin.x, y = player.y + player.h / 2 - origin.y;
    for (size_t i = 0; i < figures->count; i++) {
        fh_box box = figures->items[i];
        if (x >= box.x && x <= box.x + box.w && y >= box.y && y <= box.y + box.h) return true;
    }
    return false;
}

/* A player is drawn late and near the middle, with its feet at the bottom of its box. */
static point guess_origin(const screen_picture *picture, const box_list *figures, fh_box player) {
    point origin = {0, 0};
    if (shows_player(figures, player, origin)) return origin;
    double least = INFINITY;
    for (size_t i = 0; i < figures->count; i++) {
        fh_box box = figures->items[i];
        double middle = box.x + box.w / 2, feet = box.y + box.h;
        double doubt = fabs(log(box.w / player.w)) + fabs(log(box.h / player.h)) +
                       per_screen_off_centre *
                           hypot(middle / picture->width - 0.5, feet / picture->height - 0.5) +
                       per_depth * (1 - (double)(i + 1) / (double)figures->count);
        if (!(doubt < least)) continue;
        least = doubt;
        origin =
            (point){round(player.x + player.w / 2 - middle), round(player.y + player.h - feet)};
    }
    return origin;
}

static double distance(point a, point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static bool is_on_screen(const screen_picture *picture, fh_box player, point origin) {
    double x = player.x - origin.x, y = player.y - origin.y;
    /* A jump or a fall may leave it. */
    return x > -player.w && x < picture->width && y > -picture->height && y < 2 * picture->height;
}

static point find_origin(const scroll_memory *last, const screen_picture *picture, fh_box player) {
    LIST(ballot) ballots = {0};
    table numbers = {0};
    size_t voters = 0;
    for (size_t i = 0; i < picture->count; i += picture->count / MOST_VOTERS + 1) {
        const fh_shape *shape = &picture->shapes[i];
        if (!is_box(shape)) continue;
        voters++;
        uint64_t look = look_of(shape);
        for (const landmark *old = last->landmarks; old < last->landmarks + last->count; old++) {
            if (old->look != look) continue;
            /* Adding zero turns -0 into 0, for the hash. */
            point origin = {round(old->x - shape->numbers[0]) + 0.0,
                            round(old->y - shape->numbers[1]) + 0.0};
            bool added;
            uint32_t *number = table_put(&numbers, hash_bytes(&origin, sizeof origin), &added);
            if (added) {
                *number = (uint32_t)ballots.count;
                LIST_PUSH(&ballots, (ballot){origin, 0});
            }
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it has been added. */
            ballots.items[*number].votes++;
        }
    }

    box_list figures = find_figures(picture, player);
    point guess = guess_origin(picture, &figures, player), best = guess;
    size_t most = 0;
    for (size_t i = 0; i < ballots.count; i++) {
        ballot each = ballots.items[i];
        /* A sky that does not scroll can be a majority. */
        if (each.votes < LEAST_VOTES || !is_on_screen(picture, player, each.origin)) continue;
        /* A player may blink, so a majority needs no figure. */
        size_t score = shows_player(&figures, player, each.origin) ? FIGURE_WEIGHT * each.votes
                       : 2 * each.votes > voters                   ? each.votes
                                                                   : 0;
        bool is_nearer = distance(each.origin, guess) < distance(best, guess);
        if (score < most || (score == most && !is_nearer)) continue;
        most = score;
        best = each.origin;
    }
    LIST_FREE(&figures);
    LIST_FREE(&ballots);
    table_free(&numbers);
    return best;
}

void scroll_remember(scroll_memory *last, const screen_picture *picture, fh_box camera) {
    last->count = 0;
    for (size_t i = 0; i < picture->count && last->count < SCROLL_MOST_LANDMARKS; i++) {
        const fh_shape *shape = &picture->shapes[i];
        if (is_box(shape))
            last->landmarks[last->count++] = (landmark){
                look_of(shape), shape->numbers[0] + camera.x, shape->numbers[1] + camera.y};
    }
}

fh_box scroll_find_camera(scroll_memory *last, const screen_picture *picture, fh_box player) {
    point origin = find_origin(last, picture, player);
    fh_box camera = {origin.x, origin.y, picture->width, picture->height};
    scroll_remember(last, picture, camera);
    return camera;
}
