// How much of a room there is to show. An endless fall, or a place far from all the rest, is left
// out, or the level would shrink to a sliver beside it.
"use strict";

/** In player sizes: a gap that may part a level, and how far a last fall is followed. */
const [WIDE_GAP, FALL_SHOWN] = [30, 6];

/** @type {<T extends {room?: number}>(items: T[], room: number) => T[]} */
const inRoom = (items, room) => items.filter((item) => (item.room ?? 0) === room);

/** @param {Result[]} results @returns {Place[]} */
const placesOf = (results) => results.flatMap(({ at, endings = [] }) => [at ?? [], endings].flat());

/** In the order that they are come to. @type {(picture: Picture, results: Result[]) => number[]} */
function roomsOf({ journeys, ground }, results) {
    const all = [...journeys.flatMap(({ track }) => track), ...ground, ...placesOf(results)];
    return [...new Set(all.map(({ room }) => room ?? 0))];
}

/** @param {Journey} journey @returns {Sample[]} */
function beforeLastFall({ track, end }) {
    const down = DATA.run.game.y_up ? -1 : 1;
    let last = track.length - 1;
    while (end !== "won" && last > 0 && (track[last].y - track[last - 1].y) * down > 0) last--;
    return track.slice(0, last + 1);
}

/**
 * The largest cluster of `areas`, with all that is no farther from it than it is long.
 * @type {(areas: Area[], unit: number) => Area}
 */
function clusterOf(areas, unit) {
    let kept = areas.filter(isSomewhere);
    for (const [at, size] of /** @type {const} */ ([["x", "w"], ["y", "h"]])) {
        /** @type {Area[][]} */
        const groups = [];
        let end = -Infinity;
        for (const area of kept.sort((a, b) => a[at] - b[at])) {
            if (area[at] - end > WIDE_GAP * unit) groups.push([]);
            groups[groups.length - 1].push(area);
            end = Math.max(end, area[at] + area[size]);
        }
        const [core = areaAround([])] =
            groups.map(areaAround).sort((a, b) => b.w + b.h - a.w - a.h);
        const near = grown(core, Math.max(core.w, core.h));
        kept = groups.filter((group) => overlaps(near, areaAround(group))).flat();
    }
    return areaAround(kept);
}

/**
 * Stills that between them show all that these do.
 * @param {Still[]} stills
 */
function mosaicFrom(stills) {
    /** @type {Still[]} */
    const chosen = [];
    for (const still of stills) {
        const slack = Math.min(still.camera.w, still.camera.h) / 4;
        if (!chosen.some(({ camera }) => encloses(grown(camera, slack), still.camera))) {
            chosen.push(still);
        }
    }
    // That slack must not cost the far end, which is where a gap is.
    let covered = areaAround(chosen.map(({ camera }) => camera));
    for (const still of [...stills].reverse()) {
        if (encloses(grown(covered, covered.w / 1e4), still.camera)) continue;
        chosen.push(still);
        covered = areaAround([covered, still.camera]);
    }
    return chosen;
}

/** @param {Scene} scene @returns {RoomLayout} */
function layOut({ picture, results, room }) {
    const { unit, journeys, drawn } = picture;
    const [ground, goal] = [inRoom(picture.ground, room), inRoom(picture.goal, room)];
    const places = inRoom(placesOf(results), room).map(areaAt);
    const track = inRoom(journeys.flatMap((journey) => journey.track), room);
    const firm = [...ground, ...inRoom(journeys.flatMap(beforeLastFall), room)];
    const core = clusterOf(firm.length ? firm : [...track, ...places], unit);
    const near = grown(core, FALL_SHOWN * unit);
    // A place at the foot of a last fall goes with that fall.
    const around = grown(core, Math.max(core.w, core.h, WIDE_GAP * unit));
    const marked = places.filter((place) => overlaps(around, place) &&
        (overlaps(near, place) || !track.some((now) => overlaps(now, place))));

    const stills = drawn ? journeys.flatMap((journey) => journey.stills) : [];
    const mosaic = mosaicFrom(stills.filter(({ player }) =>
        player.room === room && overlaps(near, player)));
    if (mosaic.length) {
        const cameras = areaAround(mosaic.map(({ camera }) => camera));
        // A floor may go on for ever.
        const ledges = ground.filter((ledge) => encloses(grown(cameras, unit * 2), ledge));
        return { mosaic, extent: areaAround([cameras, ...marked, ...ledges]) };
    }
    const passed = [...track, ...inRoom(picture.air, room)].filter((each) => encloses(near, each));
    const aims = goal.filter((each) => overlaps(around, each));
    return { mosaic, extent: grown(areaAround([core, ...marked, ...aims, ...passed]), unit) };
}

/** @param {Scene} scene */
function layoutOf(scene) {
    const layout = scene.picture.layouts.get(scene.room) ?? layOut(scene);
    scene.picture.layouts.set(scene.room, layout);
    return layout;
}

/** @param {Scene} scene */
const extentOf = (scene) => layoutOf(scene).extent;
