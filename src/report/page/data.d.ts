// The data that report/html.c puts in the page. docs/results.md describes most of it.

type Outcome = "pass" | "fail" | "unknown" | "skipped";
/** What a badge shows. */
type Sign = Outcome | "unwon";

interface Place { x: number; y: number; room?: number }
interface Area { x: number; y: number; w: number; h: number }
interface Patch extends Area { room: number }

interface DisplayRow {
    display: string;
    ticks_per_second: number | null;
    drift_per_frame: number | null;
    seconds_to_leave_bounds: number | null;
    bytes_per_tick: number | null;
    found: string | null;
}

interface Result {
    check: string;
    level: string | null;
    seed?: Seed;
    outcome: Outcome;
    kind: string;
    message: string;
    at?: Place;
    notes?: string[];
    approximated?: string[];
    log?: string;
    gap?: { direction: "left" | "right"; rise?: number; rise_elsewhere?: number };
    caused_by?: number;
    moment?: number;
    target?: string;
    targets?: number;
    targets_had?: number;
    nearest?: { dx: number; dy: number };
    box?: { x: number; y: number; w: number; h: number };
    no_return?: Place & { tick: number };
    displays?: DisplayRow[];
    bot?: string;
    wins?: number;
    runs?: number;
    endings?: (Place & { count: number; how: "died" | "stuck" })[];
    cell?: number;
    variant?: Record<string, number | string>;
    mutant?: string;
    named?: boolean;
    caught_by?: string;
    param?: string;
    direction?: "down" | "up";
    value?: number;
    holds?: number;
    fails?: number;

    title: string;
    /** The other seeds that have the same finding, whose results the page leaves out. */
    repeats?: Seed[];
    /** The command that plays its replay, and the one that checks it again. */
    command?: string;
    again?: string;
    /** The number of its picture, and the name there of its replay's run. */
    picture?: number;
    run?: string;
}

/** Won, tried and unknown. */
type Score = [number, number, number];

/** For each cell, the total and then each level. */
interface Measure { name: string; bot: boolean; cells: Score[][] }
interface Factor { name: string; values: string[]; default_label?: string }
interface Cause { kind: string; outcome: Outcome; message: string; label: string }
interface Answer { check?: string; bot?: string; message: string; outcome?: Outcome }
interface Change { from: number; to: number; of: number; clear: boolean; unsettled?: number }

interface Effect {
    bot?: string;
    check?: string;
    factor: string;
    value: string;
    alone: Change;
    with_others?: Change;
}

type Seed = number | string;

/** One check of one level, over all the seeds. */
interface SeedRow {
    check: string;
    level: string;
    bot?: string;
    cell?: number;
    variant?: Record<string, number | string>;
    passed: number;
    of: number;
    interval: [number, number];
    failed: Seed[];
    unknown: Seed[];
}

interface RunFacts {
    foothold: string;
    command: string;
    options: string | null;
    seconds: number;
    game: {
        name: string;
        params: Record<string, number | null>;
        seed: Seed;
        seeds?: string;
        build: string;
        tick_hz: number;
        y_up: boolean;
        unit: string;
    };
    tally: Record<Outcome, number>;
    bot_ran: boolean;
    causes?: Cause[];
    answers?: Answer[];
    warnings?: string[];
    shard?: { index: number; count: number };
    seeds?: SeedRow[];
    factors?: Factor[];
    effects?: Effect[];
    sweep?: { measures: Measure[]; levels: string[] };
}

/** Its strings are the streams of report/picture/stream.h. */
interface PackedPicture {
    goal: string;
    ground: string;
    air?: string;
    deaths?: string;
    targets: string;
    shapes: string;
    partial: boolean;
    explored: number;
    buttons: string[];
    trouble: string | null;
    runs: {
        name: string;
        end: string;
        /** The simulated display that it is on, in words. */
        display: string | null;
        track: string;
        twin: string;
        trap: string;
        frames: string;
    }[];
}

interface PageData { run: RunFacts; pictures: PackedPicture[]; results: Result[] }

// What picture.js makes of a packed picture.

interface Figure { kind: number; color: string; numbers: number[]; text: string; box: Area }
interface Sample extends Patch { tick: number; held: number }

interface Still {
    tick: number;
    player: Patch;
    camera: Area;
    backdrop: string;
    figures: Figure[];
    /** Those of its figures that are the player. */
    sprite: Set<Figure>;
}

interface Journey {
    name: string;
    end: string;
    display: string | null;
    track: Sample[];
    twin: Sample[];
    trap: Patch[];
    stills: Still[];
}

interface Target extends Patch { name: string }

/** The stills that between them show a room, and all that there is to see in it. */
interface RoomLayout { mosaic: Still[]; extent: Area; had?: Target[] }

interface Picture {
    goal: Patch[];
    ground: Patch[];
    air: Patch[];
    deaths: Patch[];
    targets: Target[];
    journeys: Journey[];
    /** By room, for those that have been looked at. */
    layouts: Map<number, RoomLayout>;
    buttons: string[];
    explored: number;
    /** The player's size. */
    unit: number;
    drawn: boolean;
    partial: boolean;
    whyUndrawn: string;
}

/** The results that are shown together: a level's, a mutant's, or a level's in a sweep's cell. */
interface Entry {
    id: string;
    title: string;
    outcome: Outcome;
    results: Result[];
    packed?: PackedPicture;
    picture?: Picture;
}

/** A line at the top of the page. */
interface Lead { words: string; sign?: Sign; entry?: Entry }

/** What a canvas shows. */
interface Scene {
    picture: Picture;
    results: Result[];
    /** The one whose run or place it is. */
    result?: Result;
    journey: Journey;
    /** An index into the journey's track. With one outside it, there is no player. */
    sample: number;
    room: number;
    hidden: Set<string>;
}

/** A canvas, with the way from the game's coordinates to its own. */
interface Easel {
    pen: CanvasRenderingContext2D;
    width: number;
    height: number;
    scale: number;
    /** How much is marked: 0 for a thumbnail, 1 for a map, 2 for a close view with labels. */
    detail: number;
    /** The labels that are asked for, and the parts of the canvas that they must leave clear. */
    labels: { words: string; x: number; y: number; side: number }[];
    taken: Area[];
    x(x: number): number;
    y(y: number): number;
    rect(area: Area): [number, number, number, number];
}

type Painter = (easel: Easel, scene: Scene) => void;
