/* Snapshots of a whole process, under both ways of tracking pages, against plain copies of memory.
 * A process has one set of pages, so each case runs in a child. */
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"
#include "snapshot/arena.h"
#include "snapshot/image.h"
#include "snapshot/page_hash.h"
#include "snapshot/userfault.h"
#include "support/test.h"

enum { PAGE = 4096, WORD = sizeof(uint64_t), ARENA_BYTES = 2 << 20, SLOTS = 6 };
enum { SEEDS = 3, MOVES = 400, LONG_REST = 300 /* saves, after which any still page is closed */ };

static const uintptr_t arena_address = (uintptr_t)1 << 45;

static image memory;
static region_list regions;
static arena heap;
static page_tracking tracking;

typedef uint64_t child_body(uint64_t seed);

static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    if (!pages_touch(fault->si_addr, 1)) signal(number, SIG_DFL);
}

/* Returns what `body` does. */
static uint64_t in_child(child_body *body, page_tracking how, uint64_t seed) {
    uint64_t *shared = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        tracking = how;
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
                  NULL);
        *shared = body(seed);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    uint64_t result = *shared;
    munmap(shared, PAGE);
    return result;
}

static uint64_t try_userfaultfd(uint64_t seed) {
    (void)seed;
    return userfault_open();
}

static void need_userfaultfd(void) {
    if (!in_child(try_userfaultfd, TRACK_BY_EITHER, 0)) skip();
}

static char *map_pages(size_t count, int file) {
    char *pages = mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    assert_true(pages != MAP_FAILED);
    return pages;
}

static char *add_pages(char *start, size_t count) {
    LIST_PUSH(&regions, (region){start, count * PAGE, true, 0, false});
    return start;
}

static void open_image(void) {
    struct error error;
    if (!image_open(&memory, &regions, (image_options){true, tracking}, &error))
        fail_msg("%s", error.message);
}

static packed save(void) {
    packed now = image_pack(&memory);
    image_keep(&memory, now);
    return (packed){memory_copy(now.words, now.count * WORD), now.count};
}

static void release(packed saved) {
    image_release(&memory, saved);
    free((void *)saved.words);
}

static void rest(unsigned saves) {
    while (saves--) image_pack(&memory);
}

static size_t open_pages(void) {
    size_t count = 0;
    for (size_t i = 0; i < memory.hot->count; i++)
        count += memory.hot->states[memory.hot->items[i].place] != PAGE_CLOSED;
    return count;
}

/* The model: all regions end to end, with the arena last and at its largest. */

enum { MODEL_BYTES = ARENA_BYTES + 320 * PAGE };

static char *copy_all(void) {
    char *copy = memory_new(MODEL_BYTES, 1), *next = copy;
    for (size_t i = 0; i < regions.count; i++)
        next = mempcpy(next, regions.items[i].start, regions.items[i].size);
    return copy;
}

static size_t model_offset(const void *address) {
    size_t offset = 0, i = 0;
    for (; !region_holds(regions.items[i], address); i++) offset += regions.items[i].size;
    return offset + (size_t)((const char *)address - regions.items[i].start);
}

/* The kernel gives a range to only one userfaultfd, so ours will be refused. */
static void claim_for_another(char *start, size_t size) {
    int other = (int)syscall(SYS_userfaultfd, 1);
    struct uffdio_api api = {.api = UFFD_API};
    struct uffdio_register range = {{(uintptr_t)start, size}, UFFDIO_REGISTER_MODE_WP, 0};
    assert_int_equal(ioctl(other, UFFDIO_API, &api), 0);
    assert_int_equal(ioctl(other, UFFDIO_REGISTER, &range), 0);
}

static void fill(char *start, size_t size, rng *random) {
    for (size_t i = 0; i < size; i++) start[i] = (char)rng_next(random);
}

/* Returns a page that lies between regions and is no part of the state. */
static char *lay_out_regions(rng *random) {
    char *small = map_pages(16, -1), content[4 * PAGE];
    fill(small, 10 * (size_t)PAGE, random);
    add_pages(small + 6 * (size_t)PAGE, 2); /* out of order, and two that touch */
    add_pages(small, 1);
    add_pages(small + PAGE, 3);
    LIST_PUSH(&regions, (region){small + 8 * (size_t)PAGE + 40, PAGE + 800, true, 0, false});
    LIST_PUSH(&regions, (region){small + 11 * (size_t)PAGE - 24, 600, false, 0, false});
    char *refused = add_pages(small + 13 * (size_t)PAGE, 2);
    if (tracking == TRACK_BY_USERFAULTFD) claim_for_another(refused, 2 * (size_t)PAGE);

    int file = memfd_create("library", 0); /* its pages are not zero, although never touched */
    fill(content, sizeof content, random);
    assert_int_equal(write(file, content, sizeof content), sizeof content);
    add_pages(map_pages(sizeof content / PAGE, file), sizeof content / PAGE);
    fill(add_pages(map_pages(280, -1), 280), 20 * (size_t)PAGE, random);

    arena_open(&heap, &(arena_options){.address = arena_address, .most_bytes = ARENA_BYTES});
    fill(arena_allocate(&heap, 9000, 0), 9000, random);
    LIST_PUSH(&regions, arena_watch(&heap));
    return small + 5 * (size_t)PAGE;
}

/* Some whole words of a region, more often near its start, and never the arena's own. */
static region choose_words(rng *random) {
    region in = regions.items[rng_below(random, (uint32_t)regions.count)];
    if (in.grows_to)
        in = (region){.start = in.start + 2 * (size_t)PAGE, .size = heap.mapped - 2 * (size_t)PAGE};
    uint32_t words = (uint32_t)(in.size / WORD), first = rng_span(random, words) - 1;
    uint32_t count = rng_span(random, words - first < 1500 ? words - first : 1500);
    return (region){.start = in.start + (size_t)first * WORD, .size = (size_t)count * WORD};
}

static void change_memory(rng *random, const char *base) {
    region part = choose_words(random);
    char *page = part.start - (uintptr_t)part.start % PAGE;
    switch (rng_below(random, 6)) {
    case 0: /* back to the base */
        memcpy(part.start, base + model_offset(part.start), part.size);
        break;
    case 1: { /* by a system call, of which userfaultfd needs no warning */
        int source = memfd_create("source", 0);
        char *bytes = memory_new(part.size, 1);
        fill(bytes, part.size, random);
        assert_int_equal(write(source, bytes, part.size), part.size);
        if (tracking == TRACK_BY_MPROTECT) pages_touch(part.start, part.size);
        assert_int_equal(pread(source, part.start, part.size, 0), part.size);
        free(bytes);
        close(source);
        break;
    }
    case 2:
        pages_touch(page, PAGE);
        assert_int_equal(madvise(page, PAGE, MADV_DONTNEED), 0);
        break;
    case 3:
        if (heap.mapped < ARENA_BYTES / 2) arena_allocate(&heap, 3 * part.size, 0);
        break;
    default:
        fill(part.start, part.size, random);
    }
    LIST_LAST(&regions).size = heap.mapped;
}

/* Returns a hash of the list, having checked that it is exactly the words that differ. */
static uint64_t check_changes(const char *base) {
    state_changes changes = {0};
    image_changes(&memory, &changes);
    char *now = copy_all();
    uint64_t hash = 0;
    for (size_t i = 0; i < changes.count; i++) {
        state_change change = changes.items[i];
        assert_true(i == 0 || change.word > changes.items[i - 1].word);
        *(uint64_t *)(now + model_offset(image_word_address(&memory, change.word))) ^=
            change.flipped;
        hash = hash_add(hash_add(hash, change.word), change.flipped);
    }
    assert_true(memcmp(now, base, MODEL_BYTES) == 0);
    free(now);
    LIST_FREE(&changes);
    return hash;
}

/* Returns a hash of all that a search could see. */
static uint64_t play_at_random(uint64_t seed, const char *base, char *outside) {
    rng random = {seed};
    struct {
        packed saved;
        char *copy;
    } slots[SLOTS] = {0}, *slot;
    uint64_t seen = 0;
    for (unsigned move = 0; move < MOVES; move++) {
        *outside = (char)move;
        for (uint32_t count = rng_below(&random, 4); count; count--) change_memory(&random, base);
        slot = &slots[rng_below(&random, SLOTS)];
        uint32_t choice = rng_below(&random, 20);
        if (choice < 7 || !slot->copy) {
            if (slot->copy) release(slot->saved);
            free(slot->copy);
            slot->saved = save();
            slot->copy = copy_all();
            seen = hash_add(seen, hash_bytes(slot->saved.words, slot->saved.count * WORD));
        } else if (choice < 16) {
            image_unpack(&memory, slot->saved);
            char *now = copy_all();
            assert_true(memcmp(now, slot->copy, MODEL_BYTES) == 0);
            assert_int_equal(*outside, (char)move);
            free(now);
            if (choice == 7) {
                packed again = image_pack(&memory);
                assert_int_equal(again.count, slot->saved.count);
                assert_memory_equal(again.words, slot->saved.words, again.count * WORD);
            }
        } else if (choice < 19) {
            seen = hash_add(seen, check_changes(base));
        } else {
            rest(rng_span(&random, LONG_REST));
        }
        seen = hash_add(seen, image_bytes(&memory));
    }
    for (slot = slots; slot < slots + SLOTS; slot++) {
        if (slot->copy) release(slot->saved);
        free(slot->copy);
    }
    return seen;
}

static uint64_t play_once(uint64_t seed) {
    char *outside = lay_out_regions(&(rng){seed});
    open_image();
    size_t mapped = heap.mapped, bytes = image_bytes(&memory);
    packed start = save();
    char *base = copy_all();
    uint64_t seen = play_at_random(seed, base, outside);
    assert_true(heap.mapped > mapped);
    image_unpack(&memory, start);
    assert_int_equal(image_bytes(&memory), bytes);
    return seen;
}

static void mprotect_restores_what_was_saved(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) in_child(play_once, TRACK_BY_MPROTECT, seed);
}

static void userfaultfd_gives_the_same_words_and_sizes(void **state) {
    (void)state;
    need_userfaultfd();
    for (uint64_t seed = SEEDS + 1; seed <= 2 * (uint64_t)SEEDS; seed++)
        assert_int_equal(in_child(play_once, TRACK_BY_USERFAULTFD, seed),
                         in_child(play_once, TRACK_BY_MPROTECT, seed));
}

static uint64_t search_after(uint64_t earlier_pages) {
    char *pages = add_pages(map_pages(8, -1), 8);
    open_image();
    packed start = save();
    state_changes changes = {0};
    for (size_t i = 0; i < earlier_pages; i++) {
        pages[(7 - i) * PAGE] = 1;
        image_changes(&memory, &changes);
    }
    image_unpack(&memory, start);
    image_forget_numbers(&memory);

    pages[6 * (size_t)PAGE] = pages[2 * (size_t)PAGE + WORD] = 2;
    image_changes(&memory, &changes);
    assert_int_equal(changes.count, 2);
    assert_int_equal(changes.items[0].word, 1);
    assert_int_equal(changes.items[1].word, PAGE / WORD);
    packed now = save();
    return hash_add(hash_bytes(now.words, now.count * WORD), image_bytes(&memory));
}

static void earlier_searches_leave_no_trace(void **state) {
    (void)state;
    assert_int_equal(in_child(search_after, TRACK_BY_EITHER, 0),
                     in_child(search_after, TRACK_BY_EITHER, 7));
}

/* More runs of written pages than one scan returns. */
static uint64_t write_once_and_rest(uint64_t seed) {
    enum { COUNT = 2400 };
    char *pages = add_pages(map_pages(COUNT, -1), COUNT);
    open_image();
    packed start = save();
    for (size_t i = 0; i < COUNT; i += 2) fill(pages + i * PAGE, 200, &(rng){seed + i});
    uint64_t loaded_hash = hash_bytes(pages, (size_t)COUNT * PAGE);
    packed loaded = save();
    assert_int_equal(loaded.count, COUNT / 2);
    rest(LONG_REST);
    assert_true(open_pages() <= 1); /* this thread's own may follow the region */

    size_t before = image_bytes(&memory);
    pages[PAGE] = 1;
    save();
    assert_in_range(image_bytes(&memory) - before, 1, 200);
    image_unpack(&memory, start);
    assert_int_equal(image_pack(&memory).count, 0);
    image_unpack(&memory, loaded);
    assert_int_equal(hash_bytes(pages, (size_t)COUNT * PAGE), loaded_hash);
    return 0;
}

static void still_pages_are_closed_and_shared(void **state) {
    (void)state;
    in_child(write_once_and_rest, TRACK_BY_MPROTECT, 1);
    need_userfaultfd();
    in_child(write_once_and_rest, TRACK_BY_USERFAULTFD, 1);
}

static uint64_t count_closings(uint64_t saves) {
    volatile char *lock = add_pages(map_pages(4, -1), 1);
    open_image();
    uint64_t closings = 0;
    while (saves--) {
        *lock = 1;
        *lock = 0;
        image_pack(&memory);
        closings += open_pages() == 0;
    }
    return closings;
}

static void a_page_that_only_looks_still_is_seldom_closed(void **state) {
    (void)state;
    assert_in_range(in_child(count_closings, TRACK_BY_EITHER, 5000), 1, 8);
}

/* A compiler writes a function, which runs when its page is cold, open, closed and restored. */
static uint64_t run_compiled_code(uint64_t seed) {
    (void)seed;
#ifdef __x86_64__
    static const unsigned char returns_one[] = {0xB8, 1, 0, 0, 0, 0xC3};
    arena_open(&heap, &(arena_options){
                          .address = arena_address, .most_bytes = ARENA_BYTES, .executable = true});
    unsigned char *code =
        memcpy(arena_allocate(&heap, PAGE, PAGE), returns_one, sizeof returns_one);
    int (*function)(void);
    memcpy((void *)&function, (const void *)&code, sizeof code);
    LIST_PUSH(&regions, arena_watch(&heap));
    open_image();
    packed start = save();
    assert_int_equal(function(), 1);
    code[1] = 2;
    assert_int_equal(function(), 2);
    rest(LONG_REST);
    assert_int_equal(function(), 2);
    image_unpack(&memory, start);
    assert_int_equal(function(), 1);
    code = (unsigned char *)arena_allocate(&heap, ARENA_BYTES / 4, 0) + ARENA_BYTES / 8;
    memcpy(code, returns_one, sizeof returns_one);
    memcpy((void *)&function, (const void *)&code, sizeof code);
    assert_int_equal(function(), 1);
#endif
    return 0;
}

static void code_stays_executable(void **state) {
    (void)state;
    in_child(run_compiled_code, TRACK_BY_MPROTECT, 0);
    in_child(run_compiled_code, TRACK_BY_EITHER, 0);
}

/* Loads objects with an image after each, and returns how many pages an update of them writes. */
static uint64_t update_loaded_objects(uint64_t in_slabs) {
    enum { OBJECTS = 400, OBJECT_BYTES = 56, IMAGE_BYTES = 3000 };
    arena_open(&heap, &(arena_options){.address = arena_address,
                                       .most_bytes = 2 * (size_t)ARENA_BYTES,
                                       .in_slabs = in_slabs});
    char *objects[OBJECTS], *images[OBJECTS];
    for (size_t i = 0; i < OBJECTS; i++) {
        objects[i] = arena_allocate(&heap, OBJECT_BYTES, 0);
        images[i] = memset(arena_allocate(&heap, IMAGE_BYTES, 0), 1, IMAGE_BYTES);
    }
    LIST_PUSH(&regions, arena_watch(&heap));
    open_image();
    for (size_t i = 0; i < OBJECTS; i++) {
        assert_int_equal((uintptr_t)objects[i] % 16, 0);
        assert_null(memchr(objects[i], 2, OBJECT_BYTES));
        memset(objects[i], 2, OBJECT_BYTES);
    }
    for (size_t i = 0; i < OBJECTS; i++) assert_null(memchr(images[i], 2, IMAGE_BYTES));
    return image_pack(&memory).count;
}

static void slabs_keep_like_objects_on_few_pages(void **state) {
    (void)state;
    assert_in_range(in_child(update_loaded_objects, TRACK_BY_EITHER, false), 250, 400);
    assert_in_range(in_child(update_loaded_objects, TRACK_BY_EITHER, true), 7, 9);
}

static uint64_t grow_into_reserve(uint64_t seed) {
    (void)seed;
    void *place = mmap(NULL, ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    arena_open(
        &heap,
        &(arena_options){.address = (uintptr_t)place, .most_bytes = ARENA_BYTES, .reserved = true});
    LIST_PUSH(&regions, arena_watch(&heap));
    open_image();
    assert_in_range(image_bytes(&memory), 1, ARENA_BYTES / 4);
    packed start = save();
    char *last = (char *)arena_allocate(&heap, ARENA_BYTES / 4, 0) + ARENA_BYTES / 4 - 1;
    *last = 1;
    packed written = save();
    image_unpack(&memory, start);
    assert_int_equal(*last, 0);
    image_unpack(&memory, written);
    assert_int_equal(*last, 1);
    return 0;
}

static void reserved_memory_is_state_once_it_is_used(void **state) {
    (void)state;
    in_child(grow_into_reserve, TRACK_BY_MPROTECT, 0);
    in_child(grow_into_reserve, TRACK_BY_EITHER, 0);
}

/* Keys are made of these, so a search would otherwise depend on the processor. */
static void a_pages_hash_is_the_same_on_any_processor(void **state) {
    (void)state;
    char page[PAGE];
    fill(page, PAGE, &(rng){1});
    for (size_t size = WORD; size <= PAGE; size += WORD)
        assert_int_equal(page_hash(page + PAGE - size, size), hash_bytes(page + PAGE - size, size));
}

/* Stores a pointer into each part that lies elsewhere in each run of this program. */
static uint64_t list_pointers(uint64_t seed) {
    (void)seed;
    uint64_t *words = (uint64_t *)add_pages(map_pages(1, -1), 1);
    open_image();
    const uint64_t mark = (uint64_t)1 << 46, stack = getauxval(AT_RANDOM);
    const uint64_t program = (uintptr_t)&memory, brk_end = (uintptr_t)sbrk(0);
    const uint64_t two_integers = (uintptr_t)words >> 32 << 32 | 1;
    const uint64_t stored[][2] = {{(uintptr_t)words + 8, mark | 8},
                                  {program, program >> 40 ? mark | program % PAGE : program},
                                  {brk_end, brk_end >> 40 ? mark | brk_end % PAGE : brk_end},
                                  {stack - 0x1230, mark | 0xDD0},
                                  {(uint64_t)64 << 30, (uint64_t)64 << 30},
                                  {two_integers, two_integers},
                                  {0x400040, 0x400040}};
    for (size_t i = 0; i < COUNT_OF(stored); i++) words[i] = stored[i][0];
    state_changes changes = {0};
    image_changes(&memory, &changes);
    assert_int_equal(changes.count, COUNT_OF(stored));
    for (size_t i = 0; i < COUNT_OF(stored); i++)
        assert_int_equal(changes.items[i].flipped, stored[i][1]);
    return 0;
}

static void changes_hide_where_the_system_put_things(void **state) {
    (void)state;
    in_child(list_pointers, TRACK_BY_EITHER, 0);
}

static uint64_t next_descriptors(uint64_t opens_image) {
    add_pages(map_pages(1, -1), 1);
    if (opens_image) open_image();
    int first = dup(STDERR_FILENO);
    return hash_add((uint64_t)first, (uint64_t)dup(first));
}

static void no_low_descriptor_is_taken(void **state) {
    (void)state;
    assert_int_equal(in_child(next_descriptors, TRACK_BY_EITHER, true),
                     in_child(next_descriptors, TRACK_BY_EITHER, false));
}

/* With no descriptor to be had from 200 up, userfaultfd cannot be used. */
static uint64_t open_without_userfaultfd(uint64_t seed) {
    (void)seed;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 100});
    char *page = add_pages(map_pages(1, -1), 1);
    struct error error;
    if (!image_open(&memory, &regions, (image_options){true, tracking}, &error)) {
        assert_contains(error.message, "FOOTHOLD_PAGES");
        return false;
    }
    *page = 1;
    return image_pack(&memory).count == 1;
}

static void only_a_forced_way_can_fail(void **state) {
    (void)state;
    assert_true(in_child(open_without_userfaultfd, TRACK_BY_EITHER, 0));
    assert_false(in_child(open_without_userfaultfd, TRACK_BY_USERFAULTFD, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mprotect_restores_what_was_saved),
        cmocka_unit_test(userfaultfd_gives_the_same_words_and_sizes),
        cmocka_unit_test(earlier_searches_leave_no_trace),
        cmocka_unit_test(still_pages_are_closed_and_shared),
        cmocka_unit_test(a_page_that_only_looks_still_is_seldom_closed),
        cmocka_unit_test(code_stays_executable),
        cmocka_unit_test(slabs_keep_like_objects_on_few_pages),
        cmocka_unit_test(reserved_memory_is_state_once_it_is_used),
        cmocka_unit_test(a_pages_hash_is_the_same_on_any_processor),
        cmocka_unit_test(changes_hide_where_the_system_put_things),
        cmocka_unit_test(no_low_descriptor_is_taken),
        cmocka_unit_test(only_a_forced_way_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
